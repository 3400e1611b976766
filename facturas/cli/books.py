"""Commands about a taxpayer's books."""

import os
from typing import Any

import click

from facturas.cli import options
from facturas.cli.options import ask, report
from facturas.inbox.api import Inbox
from facturas.inbox.demo import QUARTER, TAX_ID, demo_inbox
from facturas.inbox.vocabulary import FORMS, SETTINGS


@click.command()
@options.reporting
def demo(home: str | None, as_json: bool) -> None:
    """Show the demo quarter, on a throw-away index."""
    with demo_inbox() as inbox, options.progress_bar(inbox):
        result = inbox.vat_summary(TAX_ID, QUARTER)
    report(result, as_json)


@click.command()
@options.folders
@options.own_tax_id
@options.quarter
@options.dates
@options.recursive
@options.paging
@options.reporting
def vat(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Sum a taxpayer's IVA for a quarter, or between two dates."""
    ask(folders, home, as_json, lambda inbox: inbox.vat_summary(**arguments))


@click.command()
@click.argument("form", type=click.Choice(list(FORMS)))
@options.folders
@options.own_tax_id
@options.quarter
@click.option("--year", type=int, help="A whole year.")
@click.option("--box", help="List only the documents behind this box or row.")
@options.paging
@options.reporting
def modelo(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Draft a tax return."""
    ask(folders, home, as_json, lambda inbox: inbox.tax_return(**arguments))


@click.command()
@options.folders
@click.option(
    "--own-tax-id", metavar="ID", help="Only this taxpayer's, with the flags on its folders."
)
@options.quarter
@options.paging
@options.reporting
def queue(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """List the documents to review, the most IVA first."""
    ask(folders, home, as_json, lambda inbox: inbox.review_queue(**arguments))


@click.command()
@click.argument("file")
@click.option("--part", help="Which document, if the file holds several.")
@click.option(
    "--set",
    "pairs",
    multiple=True,
    metavar="FIELD=VALUE",
    help="Correct a field, such as total=1.210,00.",
)
@click.option("--accept", is_flag=True, help="Count it as it stands, despite its failed checks.")
@click.option("--exclude", is_flag=True, help="Leave it out of every total.")
@click.option("--deductible", metavar="PERCENT", help="The share of its IVA that may be deducted.")
@click.option(
    "--received", metavar="DATE", help="When it arrived, which decides a purchase's quarter."
)
@click.option(
    "--paid", metavar="DATE", help="When it was paid, which decides the withholding's quarter."
)
@click.option(
    "--nature", type=click.Choice(SETTINGS["nature"].options), help="What was bought or sold."
)
@click.option(
    "--for-supplier",
    "applies_to",
    flag_value="supplier",
    help="Make it this supplier's default for this buyer.",
)
@click.option(
    "--for-client",
    "applies_to",
    flag_value="client",
    help="Make it the default for all this buyer's purchases.",
)
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")
@options.reporting
def decide(
    file: str,
    pairs: tuple[str, ...],
    applies_to: Any,
    home: str | None,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Record a decision on a document."""
    if odd := next((pair for pair in pairs if "=" not in pair), None):
        raise click.UsageError(f"Write --set as FIELD=VALUE, such as total=1210, not {odd!r}.")
    fields = {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}
    path = os.path.realpath(file)
    # If the file is not there its folder may be offline, and the index may still know it.
    named = [os.path.dirname(path)] if os.path.exists(path) else options.EVERY_FOLDER
    ask(
        named,
        home,
        as_json,
        lambda inbox: inbox.record_decision(
            path, fields=fields, applies_to=applies_to or "document", **arguments
        ),
    )


@click.command()
@options.folders
@options.paging
@options.reporting
def decisions(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """List the decisions, newest first."""
    ask(folders, home, as_json, lambda inbox: inbox.decisions(**arguments))


@click.command()
@click.argument("number", type=int, metavar="N")
@options.reporting
def undo(number: int, home: str | None, as_json: bool) -> None:
    """Reverse a decision."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.undo(number))


class _Clients(click.Group):
    """With no subcommand, the arguments are those of `list`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "-h", "--help")
        return super().parse_args(ctx, args if named else ["list", *args])


@click.group(cls=_Clients)
def clients() -> None:
    """Show each client's quarter, or register a client."""


@clients.command("list")
@options.folders
@options.quarter
@options.paging
@options.reporting
def list_clients(
    folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any
) -> None:
    """One row for each client. This is what `facturas clients` does by itself."""
    ask(folders, home, as_json, lambda inbox: inbox.clients_overview(**arguments))


@clients.command()
@click.argument("tax_id", metavar="ID")
@click.option("--name", help="Needed the first time.")
@click.option(
    "--folder",
    "folders",
    multiple=True,
    metavar="FOLDER",
    help="A folder of this client's documents.",
)
@click.option(
    "--activity",
    metavar="CODE",
    help="For the ledger: class, type and IAE heading, such as A036533.",
)
@options.reporting
def add(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Register a client, or add to what is known of one."""
    report(Inbox(options.EVERY_FOLDER, home).add_client(**arguments), as_json)


@clients.command()
@click.argument("tax_id", metavar="ID")
@options.reporting
def remove(tax_id: str, home: str | None, as_json: bool) -> None:
    """Stop listing a client. Decisions and closed quarters stay."""
    report(Inbox(options.EVERY_FOLDER, home).remove_client(tax_id), as_json)
    click.echo("Removed from the clients.", err=True)


@click.command()
@options.folders
@options.own_tax_id
@options.one_quarter
@options.reporting
def close(
    folders: tuple[str, ...], own_tax_id: str, quarter: str, home: str | None, as_json: bool
) -> None:
    """Freeze a quarter that has been filed."""
    ask(folders, home, as_json, lambda inbox: inbox.close_quarter(own_tax_id, quarter))


@click.command()
@options.folders
@options.own_tax_id
@options.one_quarter
@options.reporting
def reopen(
    folders: tuple[str, ...], own_tax_id: str, quarter: str, home: str | None, as_json: bool
) -> None:
    """Let a closed quarter follow its documents again."""
    ask(folders, home, as_json, lambda inbox: inbox.reopen_quarter(own_tax_id, quarter))


@click.command()
@options.folders
@options.own_tax_id
@options.one_quarter
@click.option("--output", "output_path", required=True, metavar="FILE.xlsx", help="A new file.")
@options.reporting
def ledger(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Write AEAT's libros registro, from 1 January to the end of a quarter."""
    ask(folders, home, as_json, lambda inbox: inbox.export_ledger(anywhere=True, **arguments))


COMMANDS = [demo, vat, modelo, queue, decide, decisions, undo, clients, close, reopen, ledger]
