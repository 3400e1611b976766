"""Totals and categories as tables."""

from facturas.cli.language import say, wording
from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy, counts_text, days_text, show_notices
from facturas.inbox.results.spending import Categories, Totals


def show_totals(result: Totals) -> None:
    what = say("Purchases") if result.direction == "received" else say("Sales")
    line(
        say(
            "{title} of {tax_id}, {days}",
            title=what,
            tax_id=result.own_tax_id,
            days=days_text(result.period),
        ),
        "bold",
    )
    marked = result.by == "category"
    rows = [
        (
            g.name
            + say(" ({proposed} proposed)", proposed=g.proposed) * (marked and g.proposed > 0),
            *(g.documents, g.base_amount, g.vat_amount, g.total, g.previous_total),
        )
        for g in result.groups
    ]
    whole = result.documents, result.base_amount, result.vat_amount, result.total
    table(
        "",
        [
            wording().term(result.by, capital=True),
            "Documents",
            "Base",
            "Tax",
            "Total",
            "Year before",
        ],
        [*rows, (say("All"), *whole, result.previous.total)],
    )
    line()
    for notice in result.notices:
        line(notice)
    show_notices(
        say("Left out: {excluded_counts}", excluded_counts=counts_text(result.excluded_counts)),
        result.excluded,
    )
    footer(result.index, result.next_cursor)


def show_categories(result: Categories) -> None:
    rows = [
        (c.name + say(" (yours)") * c.own, c.label, c.account, c.asset_account, c.code)
        for c in result.categories
    ]
    table("", ["Name", "Means", "Account", "As an asset", "AEAT"], rows)
    line(say("Give one with: facturas decide FILE --category NAME --for-supplier"))


SHOWN_BY: ShownBy = {Totals: show_totals, Categories: show_categories}
