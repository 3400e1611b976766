"""Totals and categories as tables."""

from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy, counts_text, show_notices
from facturas.inbox.results.spending import Categories, Totals


def show_totals(result: Totals) -> None:
    what = "Purchases" if result.direction == "received" else "Sales"
    line(f"{what} of {result.own_tax_id}, {result.period.from_} to {result.period.to}", "bold")
    marked = result.by == "category"
    rows = [
        (
            g.name + f" ({g.proposed} proposed)" * (marked and g.proposed > 0),
            *(g.documents, g.base_amount, g.vat_amount, g.total, g.previous_total),
        )
        for g in result.groups
    ]
    whole = result.documents, result.base_amount, result.vat_amount, result.total
    table(
        "",
        [result.by.capitalize(), "Documents", "Base", "Tax", "Total", "Year before"],
        [*rows, ("All", *whole, result.previous.total)],
    )
    line()
    for notice in result.notices:
        line(notice)
    show_notices(f"Left out: {counts_text(result.excluded_counts)}", result.excluded)
    footer(result.index, result.next_cursor)


def show_categories(result: Categories) -> None:
    rows = [
        (c.name + " (yours)" * c.own, c.label, c.account, c.asset_account, c.code)
        for c in result.categories
    ]
    table("", ["Name", "Means", "Account", "As an asset", "AEAT"], rows)
    line("Give one with: facturas decide FILE --category NAME --for-supplier")


SHOWN_BY: ShownBy = {Totals: show_totals, Categories: show_categories}
