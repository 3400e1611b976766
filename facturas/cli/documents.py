"""Commands about documents."""

import os
import sys
from typing import Any, get_args

import click

from facturas.cli import options
from facturas.cli.language import wording
from facturas.cli.options import ask, report
from facturas.inbox.api import Inbox, read_many
from facturas.inbox.results.handover import ProgramName
from facturas.inbox.vocabulary import STATUSES

_any_period = options.several(
    options.quarter,
    click.option("--year", type=int, metavar="YEAR", help="A whole year."),
    click.option("--month", metavar="MONTH", help="Such as 2026-07."),
    options.dates,
)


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
    for result in read_many(files, home, explain, force, wording().language):
        report(result, as_json)
    if not all(map(os.path.isfile, files)):
        sys.exit(1)


@click.command()
@click.argument("file", metavar="FILE")
@click.option("--folder", "folders", multiple=True, metavar="FOLDER", help="The folders in use.")
@click.option("--part", help="One document of a file that holds several.")
@click.option("--page", type=int, metavar="N", help="As numbered in the file (default: its first).")
@click.option("--output", "output_path", metavar="FILE", help="A new .jpg file for its picture.")
@options.reporting
def view(
    file: str, folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any
) -> None:
    """Show a document as it stands in the books, with each field's options and its failed checks."""
    path = os.path.abspath(file) if os.path.exists(file) else file
    ask(folders, home, as_json, lambda inbox: inbox.view_document(path, **arguments))


@click.command()
@click.argument("tax_id", metavar="ID")
@options.reporting
def taxid(tax_id: str, home: str | None, as_json: bool) -> None:
    """Check a NIF, NIE or CIF."""
    report(Inbox.validate_tax_id(tax_id, language=wording().language), as_json)


@click.command()
@click.argument("words", nargs=-1, metavar="[WORDS]...")
@click.option("--folder", "folders", multiple=True, metavar="FOLDER", help="Search here only.")
@click.option("--party", default="", metavar="NAME_OR_ID", help="The issuer or the recipient.")
@click.option("--number", default="", help="The invoice number.")
@click.option("--amount", help="A total, a base or an IVA total.")
@click.option("--own-tax-id", metavar="ID", help="Only this taxpayer's, with their sums.")
@_any_period
@click.option(
    "--concise",
    "response_format",
    flag_value="concise",
    default="detailed",
    help="The count and the sums, with no list.",
)
@options.paging
@options.reporting
def search(
    words: tuple[str, ...],
    folders: tuple[str, ...],
    home: str | None,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Find documents by words, party, number, amount, dates or taxpayer."""
    # Other commands take their folders as arguments, so a folder's path is taken as one here too.
    paths = (word for word in words if {"/", os.sep} & set(word) and word.strip("/" + os.sep))
    named = list(filter(os.path.isdir, paths))
    query = " ".join(word for word in words if word not in named)
    ask([*folders, *named], home, as_json, lambda inbox: inbox.search_documents(query, **arguments))


@click.command()
@options.folders
@click.option(
    "--output",
    "output_path",
    required=True,
    metavar="FILE",
    help="A new .csv or .xlsx file. With --format, a folder or that program's kind of file.",
)
@click.option(
    "--own-tax-id", metavar="ID", help="This taxpayer's invoices, each once, not every document."
)
@_any_period
@click.option("--by-rate", is_flag=True, help="One row for each IVA rate of an invoice.")
@click.option(
    "--format",
    type=click.Choice(get_args(ProgramName), case_sensitive=False),
    help="The files that this accounting program imports.",
)
@click.option("--new", is_flag=True, help="Only what has not been exported in that format.")
@click.option("--trial", is_flag=True, help="Write those files, but do not record the export.")
@click.option("--first-number", type=int, metavar="N", help="Of the first entry (Sage, Contasol).")
@options.recursive
@options.reporting
def export(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Write the documents to a spreadsheet, or the books for an accounting program."""
    ask(folders, home, as_json, lambda inbox: inbox.export(**arguments))


@click.command()
@click.argument("path", metavar="SHEET")
@options.own_tax_id
@click.option("--dry-run", is_flag=True, help="Only say what it would do.")
@options.reporting
def accounts(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Load a client's subaccounts, from a list that its accounting program exported."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.load_accounts(**arguments))


COMMANDS = [scan, extract, view, taxid, search, export, accounts]
