"""Commands that give the returns what invoices lack."""

from typing import Any

import click

from facturas.cli import options
from facturas.cli.options import EVERY_FOLDER, ask

_party = click.argument("tax_id", metavar="ID")
_why = click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")


@click.command()
@_party
@options.own_tax_id
@click.option("--name", help="As the returns want it: a person's surnames first.")
@click.option("--province", help="Its name, its two digits or a postcode.")
@click.option("--key", metavar="KEY", help="Modelo 190's key and subkey, such as G03.")
@click.option("--birth-year", type=int, metavar="YEAR", help="An employee's.")
@click.option(
    "--family",
    type=int,
    metavar="N",
    help="1 single parent, 2 married to someone with almost no income, 3 any other or not told.",
)
@click.option("--spouse", metavar="ID", help="With --family 2.")
@click.option(
    "--contract",
    type=int,
    metavar="N",
    help="1 general, 2 under a year or an artist's, 3 another special one, 4 by the day.",
)
@click.option(
    "--disability",
    type=int,
    metavar="N",
    help="0 none, 1 from 33 %, 2 the same and needing help, 3 from 65 %.",
)
@_why
@options.reporting
def payee(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Give what modelos 190, 180 and 347 ask about a party or an employee."""
    ask(EVERY_FOLDER, home, as_json, lambda inbox: inbox.set_payee(**arguments))


@click.command()
@_party
@options.own_tax_id
@click.option("--reference", required=True, help="The cadastral reference, or `none`.")
@click.option("--street-type", metavar="CODE", help="INE's, such as CL, AV or PZ.")
@click.option("--street", metavar="NAME")
@click.option("--number", metavar="N", help="The house's, or S/N.")
@click.option("--floor")
@click.option("--door")
@click.option("--municipality", metavar="NAME")
@click.option("--municipality-code", metavar="CODE", help="INE's five digits, such as 28079.")
@click.option("--postcode")
@click.option(
    "--share",
    metavar="PERCENT",
    help="Its part of an invoice for several properties; 0 once it is no longer rented.",
)
@_why
@options.reporting
def premises(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Say which property is rented from the party ID, or let to it."""
    ask(EVERY_FOLDER, home, as_json, lambda inbox: inbox.set_premises(**arguments))


@click.command()
@options.own_tax_id
@options.quarter
@click.option("--month", metavar="MONTH", help="Such as 2026-07.")
@click.option("--year", type=int, help="A whole year, for one employee's row of modelo 190.")
@click.option("--employee", metavar="ID", help="Whose pay it is.")
@click.option("--people", type=int, metavar="N", help="Instead, how many the totals are for.")
@click.option("--gross", required=True, metavar="EUROS", help="0 if nothing was paid.")
@click.option("--withheld", metavar="EUROS", help="The IRPF.")
@click.option("--social-security", metavar="EUROS", help="The employee's own part.")
@_why
@options.reporting
def payroll(home: str | None, as_json: bool, **arguments: Any) -> None:
    """Give the wages of a period, for modelos 111 and 190."""
    ask(EVERY_FOLDER, home, as_json, lambda inbox: inbox.record_payroll(**arguments))


COMMANDS = [payee, premises, payroll]
