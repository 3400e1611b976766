"""Commands that list, register and remove clients."""

from typing import Any

import click

from facturas.cli import options, profiles
from facturas.cli.language import say
from facturas.cli.options import ask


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
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.add_client(**arguments))


@clients.command()
@click.argument("tax_id", metavar="ID")
@options.reporting
def remove(tax_id: str, home: str | None, as_json: bool) -> None:
    """Stop listing a client. Decisions and closed quarters stay."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.remove_client(tax_id))
    click.echo(say("Removed from the clients."), err=True)


@clients.command()
@click.argument("path", metavar="SHEET")
@click.option("--year", type=int, help="From when the profiles hold, if no column says.")
@click.option("--dry-run", is_flag=True, help="Only say what it would do.")
@options.reporting
def load(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Register every client of a spreadsheet, with folders and profiles, or none."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.load_clients(**arguments))


COMMANDS = [clients, *profiles.COMMANDS]
