"""Commands about a client's profile, and its figures as filed."""

from typing import Any, get_args

import click

from facturas.cli import options
from facturas.cli.options import ask
from facturas.domain.errors import UsageError
from facturas.inbox.results.profiles import IncomeTax, Scheme
from facturas.inbox.vocabulary import FORMS


@click.command()
@click.argument("named", nargs=-1, metavar="ID [FOLDER]...")
@click.option("--own-tax-id", metavar="ID", help="Instead of the argument ID.")
@click.option("--year", type=int, help="From when it holds. To show it, the default is this year.")
@click.option(
    "--scheme",
    type=click.Choice(get_args(Scheme)),
    help="Of IVA. surcharge is recargo de equivalencia; other is any that is not covered.",
)
@click.option("--monthly/--quarterly", default=None, help="How often it files.")
@click.option("--prorrata", metavar="P", help="The provisional percentage. 100 ends it.")
@click.option("--final-prorrata", metavar="P", help="Of that year, and provisional in the next.")
@click.option("--opening-credit", metavar="EUROS", help="To offset on 1 January of that year.")
@click.option(
    "--credit-from",
    multiple=True,
    metavar="PERIOD=EUROS",
    help="When a part of that credit arose, for its expiry.",
)
@click.option(
    "--refund/--carry", default=None, help="What that year's last 303 does with a credit."
)
@click.option("--since", metavar="PERIOD", help="The first quarter or month drafted here.")
@click.option("--redeme/--no-redeme", default=None, help="In the register of monthly refunds.")
@click.option("--sii/--no-sii", default=None, help="Keeps its ledgers at AEAT by choice.")
@click.option("--cash-basis/--no-cash-basis", default=None, help="Under the criterio de caja.")
@click.option(
    "--exempt-from-390/--no-exempt-from-390", default=None, help="Files no yearly summary of IVA."
)
@click.option("--company-code", metavar="N", help="Its number in the accounting program.")
@click.option("--account-digits", metavar="N", help="The length of its subaccounts there.")
@click.option("--surnames", help="A person's, for AEAT's files.")
@click.option("--given-name", help="A person's, for AEAT's files.")
@click.option("--contact", metavar="NAME", help="Whom AEAT may ask about its returns.")
@click.option("--phone", help="The contact's.")
@click.option("--email", help="The contact's.")
@click.option("--iban", help="For refunds and direct debits.")
@click.option(
    "--direct-debit/--no-direct-debit", default=None, help="Pays its returns from that account."
)
@click.option(
    "--income-tax",
    type=click.Choice(get_args(IncomeTax)),
    help="A person's method. simplified and normal are estimación directa, and file the 130.",
)
@click.option("--previous-income", metavar="EUROS", help="The net income of the year before.")
@click.option(
    "--previous-withheld", metavar="P", help="The share of that year's income with withholding."
)
@click.option("--first-year/--no-first-year", default=None, help="No activity in the year before.")
@click.option("--home-loan/--no-home-loan", default=None, help="On a home bought before 2013.")
@click.option("--ceuta-melilla/--no-ceuta-melilla", default=None, help="Its income arises there.")
@click.option(
    "--letting-business/--no-letting-business",
    default=None,
    help="Its rents are a business, with a full-time employee.",
)
@click.option(
    "--social-security/--no-social-security",
    default=None,
    help="The owner pays it, or a mutual fund.",
)
@click.option("--clear", multiple=True, metavar="SETTING", help="Take it back, from that year on.")
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")
@options.reporting
def profile(
    named: tuple[str, ...],
    own_tax_id: str | None,
    year: int | None,
    credit_from: tuple[str, ...],
    clear: tuple[str, ...],
    why: str,
    home: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Record a client's facts from a year on. With no option, show them."""
    if not (typed := (own_tax_id, *named) if own_tax_id else named):
        raise UsageError(
            "Say whose profile: facturas profile ID, with a tax id or a client's name."
        )
    client, folders = typed[0], typed[1:] or options.EVERY_FOLDER
    settings["credit_from"] = ";".join(credit_from) or None
    if not clear and all(value is None for value in settings.values()):
        ask(folders, home, as_json, lambda inbox: inbox.client_profile(client, year))
        return
    if year is None:
        raise UsageError("Give --year: the first year for which this holds.")
    ask(
        folders,
        home,
        as_json,
        lambda inbox: inbox.set_profile(client, year, clear=clear, why=why, **settings),
    )


@click.command()
@click.argument("form", type=click.Choice(list(FORMS)))
@options.folders
@options.own_tax_id
@options.quarter
@click.option("--month", metavar="MONTH", help="Such as 2026-07.")
@click.option("--year", type=int, help="For a yearly form.")
@click.option("--box", "boxes", multiple=True, metavar="BOX=EUROS", help="Such as 71=1.234,56.")
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")
@options.reporting
def filed(
    folders: tuple[str, ...],
    boxes: tuple[str, ...],
    why: str,
    home: str | None,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Record what was really filed, here or elsewhere. With no box, show it."""
    named = folders or options.EVERY_FOLDER
    if not boxes:
        ask(named, home, as_json, lambda inbox: inbox.list_filed(**arguments))
        return
    if bad := [box for box in boxes if "=" not in box]:
        raise UsageError("Write {bad!r} as BOX=EUROS, such as 71=400.", bad=bad[0][:40])
    pairs = [box.partition("=")[::2] for box in boxes]
    ask(named, home, as_json, lambda inbox: inbox.record_filed(boxes=pairs, why=why, **arguments))


COMMANDS = [profile, filed]
