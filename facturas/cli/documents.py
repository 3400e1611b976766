"""Commands about documents."""

import os
import sys
from typing import Any

import click

from facturas.cli import options
from facturas.cli.options import ask, report
from facturas.inbox.api import Inbox, read_many
from facturas.inbox.vocabulary import STATUSES


@click.command()
@options.folders
@click.option("--status", type=click.Choice(STATUSES), help="List only these.")
@options.recursive
@options.paging
@options.reporting
def scan(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """List the documents of some folders."""
    ask(folders, home, as_json, lambda inbox: inbox.scan_folder(**arguments))


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--explain",
    is_flag=True,
    help="Add every check, and each field's page, box, clues and runner-up.",
)
@click.option("--force", is_flag=True, help="Extract from a document that is no invoice too.")
@options.reporting
def extract(
    files: tuple[str, ...], explain: bool, force: bool, home: str | None, as_json: bool
) -> None:
    """Read some files, with no index."""
    for result in read_many(files, home, explain, force):
        report(result, as_json)
    if not all(map(os.path.isfile, files)):
        sys.exit(1)


@click.command()
@click.argument("tax_id", metavar="ID")
@options.reporting
def taxid(tax_id: str, home: str | None, as_json: bool) -> None:
    """Check a NIF, NIE or CIF."""
    report(Inbox.validate_tax_id(tax_id), as_json)


@click.command()
@click.argument("words", nargs=-1, metavar="[WORDS]...")
@click.option("--folder", "folders", multiple=True, metavar="FOLDER", help="Search here only.")
@click.option("--party", default="", metavar="NAME_OR_ID", help="The issuer or the recipient.")
@click.option("--number", default="", help="The invoice number.")
@click.option("--amount", help="A total, a base or an IVA total.")
@options.dates
@options.paging
@options.reporting
def search(
    words: tuple[str, ...],
    folders: tuple[str, ...],
    home: str | None,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Find documents by words, party, number, amount or dates."""
    # Other commands take their folders as arguments, so a folder's path is taken as one here too.
    named = [
        word for word in words if os.sep in word and os.path.isdir(word) and word.strip(os.sep)
    ]
    query = " ".join(word for word in words if word not in named)
    ask([*folders, *named], home, as_json, lambda inbox: inbox.search_documents(query, **arguments))


@click.command()
@options.folders
@click.option(
    "--output", "output_path", required=True, metavar="FILE", help="A new .csv or .xlsx file."
)
@click.option(
    "--own-tax-id", metavar="ID", help="This taxpayer's invoices, each once, not every document."
)
@options.quarter
@options.dates
@click.option("--by-rate", is_flag=True, help="One row for each IVA rate of an invoice.")
@options.recursive
@options.reporting
def export(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Write the documents to a spreadsheet."""
    ask(folders, home, as_json, lambda inbox: inbox.export(**arguments))


COMMANDS = [scan, extract, taxid, search, export]
