"""Commands that look after the index."""

import sys

import click

from facturas.cli import options
from facturas.cli.options import ask


@click.command()
@options.folders
@options.reporting
def index(folders: tuple[str, ...], home: str | None, as_json: bool) -> None:
    """Read the new and changed files of some folders, once."""
    ask(folders, home, as_json, lambda inbox: inbox.sync())


@click.command()
@options.folders
@click.option("--dry-run", is_flag=True, help="Report what would change, and change nothing.")
@click.option(
    "--full", is_flag=True, help="Read everything, from the files and not from the stored words."
)
@options.reporting
def reindex(
    folders: tuple[str, ...], dry_run: bool, full: bool, home: str | None, as_json: bool
) -> None:
    """Read again what new rules concern, and report each return that moves."""
    ask(folders, home, as_json, lambda inbox: inbox.reindex(dry_run, full))


@click.command()
@options.folders
@click.option(
    "--verify",
    is_flag=True,
    help="Hash every file again; exit with 1 if any differs from the index.",
)
@options.paging
@options.reporting
def status(
    folders: tuple[str, ...],
    verify: bool,
    limit: int,
    cursor: str | None,
    home: str | None,
    as_json: bool,
) -> None:
    """Show the state of the index and of each folder."""
    if ask(
        folders, home, as_json, lambda inbox: inbox.index_status(limit, cursor, verify)
    ).differences:
        sys.exit(1)


@click.command()
@click.argument("folder")
@options.reporting
def forget(folder: str, home: str | None, as_json: bool) -> None:
    """Drop a folder's rows from the index. Its files and decisions stay."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.forget(folder))


@click.command()
@click.option(
    "--output", metavar="FILE", help="A new file (default: one in the home's backups folder)."
)
@options.reporting
def backup(output: str | None, home: str | None, as_json: bool) -> None:
    """Write a checked copy of decisions.db."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.backup(output))


@click.command()
@click.argument("file", required=False, metavar="[FILE]")
@click.option("--accept-loss", is_flag=True, help="Go on without what no backup holds.")
@options.reporting
def restore(file: str | None, accept_loss: bool, home: str | None, as_json: bool) -> None:
    """Bring back a lost, damaged or older decisions.db from its backups, or from FILE."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.restore(file, accept_loss))


COMMANDS = [index, reindex, status, forget, backup, restore]
