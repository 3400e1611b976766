"""The command for what a client has not sent."""

from typing import Any

import click

from facturas.cli import options


@click.command()
@options.folders
@options.own_tax_id
@options.quarter
@click.option("--year", type=int, help="A whole year.")
@click.option("--month", metavar="MONTH", help="Such as 2026-07.")
@options.dates
@options.paging
@options.reporting
def missing(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """List what a client has not sent, and draft a message that asks for it."""
    options.ask(folders, home, as_json, lambda inbox: inbox.missing(**arguments))


COMMANDS = [missing]
