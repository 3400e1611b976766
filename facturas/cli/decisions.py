"""Commands that record, list and undo decisions."""

import os
from typing import Any

import click

from facturas.cli import options
from facturas.cli.language import say
from facturas.cli.options import ask
from facturas.inbox.api import Inbox
from facturas.inbox.vocabulary import SETTINGS


def _pairs(pairs: tuple[str, ...], form: str) -> dict[str, str]:
    if odd := next((pair for pair in pairs if "=" not in pair), None):
        raise click.UsageError(say("Write {form}, not {odd!r}.", form=form, odd=odd))
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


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
@click.option(
    "--own-tax-id",
    metavar="ID",
    help="Whose books it is excluded from, if both parties are clients.",
)
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")
@options.reporting
@click.argument("more", nargs=-1, metavar="[FILE]...")
@click.option("--once", is_flag=True, help="Teach nothing about this supplier's other invoices.")
@click.option("--dry-run", is_flag=True, help="Show the effect in euros, and store nothing.")
@click.option(
    "--capital-good/--no-capital-good",
    default=None,
    help="Whether it buys or sells a bien de inversión.",
)
@click.option("--exchange-rate", metavar="RATE", help="Units of its currency for one euro: 1.1721.")
@click.option(
    "--as",
    "as_",
    type=click.Choice(["sales", "takings", "purchases", "other"]),
    help="What a spreadsheet lists. Later ones with its headings follow.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=COLUMN",
    help="Which column holds a field, by its heading or its letter.",
)
@click.option("--category", metavar="NAME", help="What it is, of those that `categories` lists.")
@click.option("--irpf-share", metavar="PERCENT", help="The share that is an expense for IRPF.")
def decide(
    file: str,
    more: tuple[str, ...],
    pairs: tuple[str, ...],
    applies_to: Any,
    home: str | None,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Record a decision on one document or several."""
    fields = _pairs(pairs, say("--set as FIELD=VALUE, such as total=1210"))
    arguments["columns"] = _pairs(
        arguments["columns"], say("--column as FIELD=COLUMN, such as total=F")
    )
    real = [os.path.realpath(each) for each in (file, *more)]
    # A decision may move figures in any folder. If a file is not there its folder may be
    # offline, and the index may still know it.
    named: list[str] | None = options.EVERY_FOLDER
    if present := [os.path.dirname(path) for path in real if os.path.exists(path)]:
        named = [*dict.fromkeys(present), *Inbox(options.EVERY_FOLDER, home).folders]
    first, *others = (
        os.path.abspath(each) if os.path.islink(each) else path
        for each, path in zip((file, *more), real, strict=True)
    )
    ask(
        named,
        home,
        as_json,
        lambda inbox: inbox.record_decision(
            first, fields=fields, applies_to=applies_to or "document", paths=others, **arguments
        ),
    )


@click.command()
@options.folders
@click.option("--own-tax-id", metavar="ID", help="Only this taxpayer's.")
@options.paging
@options.reporting
def lessons(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """List what decisions have taught, newest first."""
    ask(folders, home, as_json, lambda inbox: inbox.lessons(**arguments))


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
    """Reverse a decision, and its lesson."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.undo(number))


COMMANDS = [decide, decisions, lessons, undo]
