"""Commands about what was spent and sold."""

from typing import Any

import click

from facturas.cli import options
from facturas.cli.options import ask


@click.command()
@options.folders
@options.own_tax_id
@click.option(
    "--by",
    type=click.Choice(["party", "month", "category", "rate"]),
    default="category",
    help="What to group by (default: category).",
)
@click.option(
    "--direction",
    type=click.Choice(["issued", "received"]),
    default="received",
    help="Sales, or purchases (the default).",
)
@options.quarter
@click.option("--year", type=int, metavar="Y", help="A whole year.")
@click.option("--month", metavar="M", help="Such as 2026-07.")
@options.dates
@click.option("--party", default="", metavar="NAME", help="Only this tax id, or part of a name.")
@click.option("--category", default="", metavar="NAME", help="Only this category, or `none`.")
@click.option("--rate", metavar="PERCENT", help="Only this tax rate.")
@options.paging
@options.reporting
def totals(folders: tuple[str, ...], home: str | None, as_json: bool, **arguments: Any) -> None:
    """Sum what was spent or sold, beside the year before."""
    ask(folders, home, as_json, lambda inbox: inbox.totals(**arguments))


@click.group(invoke_without_command=True)
@options.reporting
@click.pass_context
def categories(context: click.Context, home: str | None, as_json: bool) -> None:
    """List the categories of expense and income, or add one."""
    if not context.invoked_subcommand:
        ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.categories())


@categories.command()
@click.argument("name")
@click.option("--account", required=True, metavar="N", help="Of the PGC's group 6 or 7.")
@click.option("--code", metavar="CODE", help="AEAT's concept, such as G22.")
@click.option("--asset-account", metavar="N", help="The account if it is a capital good.")
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")
@options.reporting
def add(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Add a category for the whole office, or change one's account."""
    ask(options.EVERY_FOLDER, home, as_json, lambda inbox: inbox.add_category(**arguments))


COMMANDS = [totals, categories]
