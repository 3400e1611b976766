"""Sales that are missing: numbers that were skipped, and whole periods."""

from collections.abc import Iterator
from datetime import date

from facturas.books import flags
from facturas.books.bearing import SOLD
from facturas.books.entry import OUTSIDE_IVA, TO_REVIEW
from facturas.domain.periods import Period, filing_periods, is_month, year_period
from facturas.inbox.questions.missing.search import Find, Search, widened
from facturas.inbox.questions.missing.words import period_name
from facturas.store import entries, missing


def numbering_gaps(search: Search) -> Iterator[Find]:
    period = search.period
    waiting = [entry for entry in missing.undated_sales(*search.whose) if entry.number]
    for year in range(period.first.year, period.last.year + 1):  # numbers begin anew each year
        sales = entries.sales_numbers(*search.whose, year_period(year))
        start = str(max(period.first, date(year, 1, 1)))
        days = {(number, path): day for number, day, path in sales}
        sales += [(entry.number or "", start, entry.path) for entry in waiting]
        for gap in flags.numbering_gaps(sales, period):
            if day := days.get((gap.values[2], gap.path)):
                says = "numbering_gap" if gap.values[0] == "1" else "numbering_gaps"
                yield Find("numbering_gap", says, day[:7], gap.values, gap.path)


def periods_with_no_sale(search: Search, has_sheet_waiting: bool) -> Iterator[Find]:
    """The whole period, or else each return's period in it since the client began to sell."""
    period, undated = search.period, missing.undated_sales(*search.whose)
    if any(e.code in TO_REVIEW and e.place not in search.undated_elsewhere for e in undated):
        return  # a sale waits in the queue
    if _lacks_sales(search, period, whole=True):
        empty = [period]
    else:
        empty = [part for part in _parts(search) if _lacks_sales(search, part, whole=False)]
    for part in empty:
        month = f"{part.first:%Y-%m}" if is_month(part) else ""
        says = "no_sales_but_sheet" if has_sheet_waiting else "no_sales"
        yield Find("no_sales", says, month, (period_name(part),), asked=not has_sheet_waiting)


def _parts(search: Search) -> list[Period]:
    period = search.period
    return [
        part
        for year in range(period.first.year, period.last.year + 1)
        for part in filing_periods(year, search.profiles.of(search.taxpayer, year).monthly)
        if period.first <= part.first and part.last <= period.last and part != period
    ]


def _lacks_sales(search: Search, period: Period, whole: bool) -> bool:
    def has_sales(days: Period) -> bool:
        return bool(missing.one_on(*search.whose, days, "issued", SOLD | {""}))

    # A retailer need issue no invoice, and an exempt business's sales move no figure of the IVA.
    if not search.profiles.of(search.taxpayer, period.last.year).deducts or has_sales(period):
        return False
    dismissed = (each.period for each in search.dismissals if each.code == "no_sales")
    if any(each.first <= period.first and period.last <= each.last for each in dismissed):
        return False
    bought = bool(missing.one_on(*search.whose, period, "received", OUTSIDE_IVA | {""}))
    overdue = period.last < search.today and has_sales(widened(period, 366, 0))
    return bought or overdue if whole else bought and overdue
