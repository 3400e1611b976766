"""Commands about a taxpayer's books."""

from typing import Any, get_args

import click

from facturas.cli import options
from facturas.cli.language import say
from facturas.cli.options import ask, report
from facturas.hosting.demo import QUARTER, TAX_ID, demo_inbox
from facturas.inbox.results.books import BlockerCode
from facturas.inbox.vocabulary import FORMS, LISTS

_show = click.option(
    "--show", type=click.Choice(LISTS), help="List the documents behind this count."
)
_concise = click.option(
    "--concise",
    "response_format",
    flag_value="concise",
    default="detailed",
    help="Figures and counts, with no lists of documents.",
)
_month = click.option("--month", metavar="MONTH", help="Such as 2026-07.")


@click.command()
@options.reporting
def demo(home: str | None, as_json: bool) -> None:
    """Show the demo quarter, on a throw-away index."""
    with demo_inbox() as inbox, options.attended(inbox):
        result = inbox.vat_summary(TAX_ID, QUARTER)
    report(result, as_json)


@click.command()
@options.folders
@options.own_tax_id
@options.quarter
@_month
@options.dates
@options.recursive
@_show
@_concise
@options.paging
@options.reporting
def vat(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Sum a taxpayer's IVA for a quarter or a month, or between two dates."""
    ask(folders, home, as_json, lambda inbox: inbox.vat_summary(**arguments))


@click.command()
@click.argument("form", type=click.Choice(list(FORMS)))
@options.folders
@options.own_tax_id
@options.quarter
@click.option("--year", type=int, help="A whole year.")
@_month
@click.option("--box", help="List only the documents behind this box or row.")
@click.option("--output", metavar="FILE", help="Also write the file that AEAT's site imports.")
@click.option("--force", is_flag=True, help="Write that file even if the form is not ready.")
@_show
@_concise
@options.paging
@options.reporting
def modelo(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Draft a tax return, and write its file if asked."""
    output, force = arguments.pop("output"), arguments.pop("force")
    if output is None:
        if force:
            raise click.UsageError(say("--force goes with --output."))
        ask(folders, home, as_json, lambda inbox: inbox.tax_return(**arguments))
        return
    if any(arguments.pop(name) for name in ("box", "show", "cursor")):
        raise click.UsageError(
            say("--output writes the whole form, so --box, --show and --cursor do not go with it.")
        )
    arguments |= {"force": force, "anywhere": True}
    ask(folders, home, as_json, lambda inbox: inbox.export_return(output, **arguments))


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
@click.argument("code", type=click.Choice(get_args(BlockerCode)))
@options.folders
@options.own_tax_id
@options.quarter
@click.option("--year", type=int, help="A whole year.")
@_month
@options.dates
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")
@options.reporting
def dismiss(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Set aside a blocker of a period, once you have looked at it."""
    ask(folders, home, as_json, lambda inbox: inbox.dismiss_blocker(**arguments))


@click.command()
@options.folders
@options.own_tax_id
@options.one_quarter
@options.reporting
def close(
    folders: tuple[str, ...], own_tax_id: str, quarter: str, home: str | None, as_json: bool
) -> None:
    """Freeze a quarter that has been filed."""
    closed = ask(folders, home, as_json, lambda inbox: inbox.close_quarter(own_tax_id, quarter))
    if not closed.ready:
        click.echo(
            say("Closed, although it is not ready. `facturas reopen` takes that back."), err=True
        )
    if closed.index.stale:
        click.echo(
            say(
                "Closed with readings made under older rules. After `facturas reindex`, "
                "any difference is listed as a change since the close."
            ),
            err=True,
        )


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
@options.paging
@options.reporting
def closes(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """List a taxpayer's closes as they were filed, with those that were reopened."""
    ask(folders, home, as_json, lambda inbox: inbox.list_closes(**arguments))


@click.command()
@options.folders
@options.own_tax_id
@options.one_quarter
@click.option("--output", "output_path", required=True, metavar="FILE.xlsx", help="A new file.")
@click.option(
    "--type",
    "kind",
    type=click.Choice(["C", "T"], case_sensitive=False),
    default="C",
    help="C is for IVA alone. T is a sole trader's, for IVA and income tax.",
)
@options.reporting
def ledger(
    folders: tuple[str, ...], kind: str, home: str | None, as_json: bool, **arguments: Any
) -> None:
    """Write AEAT's libros registro, from 1 January to the end of a quarter."""
    arguments["anywhere"] = True
    if kind == "T":
        ask(folders, home, as_json, lambda inbox: inbox.export_unified_ledger(**arguments))
    else:
        ask(folders, home, as_json, lambda inbox: inbox.export_ledger(**arguments))


COMMANDS = [demo, vat, modelo, queue, dismiss, close, reopen, closes, ledger]
