"""Which returns a taxpayer owes for a quarter, by its profile and its documents."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import accumulate
from typing import Protocol

from facturas.books.entry import Entry
from facturas.books.excuse import is_excused
from facturas.books.ledger import LANDLORDS
from facturas.books.profile import Profile
from facturas.books.returns.counterparties import MONTHLY_349
from facturas.books.returns.occasional import is_declared
from facturas.domain.periods import Period, Quarter, filing_period, filing_periods, year_period

_IN_THE_EU = ("eu_goods", "eu_services")
_SUMMARY_OF = {"111": "190", "115": "180"}


class Evidence(Protocol):
    """What lies beyond the quarter's own entries. Each is asked for only when it matters."""

    def withholding(self, period: Period) -> Collection[tuple[str, date]]:
        """The form, and the day of each payment or payroll that goes on it."""

    def eu_sales(self, period: Period) -> Sequence[Entry]: ...

    def has_a_row_of_347(self, year: Period) -> bool: ...


def owed(
    profile: Profile, quarter: Quarter, counted: Sequence[Entry], evidence: Evidence
) -> Iterator[tuple[str, Period]]:
    """With the last quarter come the yearly ones."""
    span, year, ends_year = quarter.period, year_period(quarter.year), quarter.number == 4
    if profile.scheme == "general":  # even for a period with nothing in it (RIVA 71.1)
        periods = filing_periods(quarter.year, profile.monthly)
        yield from (("303", period) for period in periods if Quarter.of(period.first) == quarter)
    elif not profile.deducts and any(map(is_declared, counted)):
        yield "309", span
    withheld = evidence.withholding(year if ends_year else span)
    for form, day in sorted(withheld):
        if day >= span.first:
            yield form, filing_period(day, profile.monthly_withholding)
    yield from (("349", period) for period in _periods_of_349(quarter, counted, evidence))
    if not ends_year:
        return
    # Every monthly filer keeps its ledgers at AEAT (RIVA 62.6), and so files neither 390 nor 347.
    if profile.scheme == "general" and not (profile.monthly or profile.exempt_from_390):
        yield "390", year
    yield from ((_SUMMARY_OF[form], year) for form, _ in sorted(withheld))
    if not profile.monthly and evidence.has_a_row_of_347(year):
        yield "347", year


def owes_130(profile: Profile, activity: str, quarter: Quarter, sound: Sequence[Entry]) -> bool:
    """For a person. Until the profile says, anyone but a landlord is taken to owe it."""
    if profile.income_tax is None:
        on_direct_assessment = not activity.startswith(LANDLORDS) and profile.scheme != "other"
    else:
        on_direct_assessment = profile.files("130")
    return on_direct_assessment and not is_excused(profile, activity, quarter.year, sound)


def _eu_base(entry: Entry) -> int:
    return sum(
        line.base
        for line in entry.lines
        if entry.regime_of(line) in _IN_THE_EU and (line.self_assessed or not line.vat)
    )


def _periods_of_349(quarter: Quarter, counted: Sequence[Entry], evidence: Evidence) -> list[Period]:
    """It is monthly once this quarter's sales, or those of one of the four before, pass the limit."""
    trade = [e for e in counted if e.regime != "domestic" and _eu_base(e)]
    if not trade:
        return []
    sold: Counter[Quarter] = Counter()
    for sale in evidence.eu_sales(Period(quarter.plus(-4).first, quarter.plus(-1).period.last)):
        sold[Quarter.of_text(sale.day)] += _eu_base(sale)
    by_month: Counter[date] = Counter()
    for entry in trade:
        month = date.fromisoformat(entry.day).replace(day=1)
        by_month[month] += _eu_base(entry) if entry.side == "issued" else 0
    months = sorted(by_month)
    if all(base <= MONTHLY_349 for base in sold.values()):
        # The months before the one that passes the limit are filed together with it.
        running = list(accumulate(by_month[month] for month in months))
        passing = next((n for n, base in enumerate(running) if base > MONTHLY_349), None)
        if passing is None:
            return [quarter.period]
        months = months[passing:]
    return [filing_period(month, monthly=True) for month in months]
