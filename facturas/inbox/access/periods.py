"""A period that a call may give in any of its forms, or not at all."""

from datetime import date

from facturas.domain.errors import Sentence, UsageError
from facturas.domain.periods import Period, month_period, year_period
from facturas.inbox.access.arguments import period_between

_ONE = Sentence("Give one period: a quarter, a year, a month, or a from and a to date.")


def optional_period(
    quarter: str | None,
    year: int | None,
    month: str | None,
    first: str | date | None,
    last: str | date | None,
) -> Period | None:
    if sum(map(bool, (quarter, year is not None, month, first or last))) > 1:
        raise UsageError(_ONE)
    if month:
        return month_period(month)
    if year is not None:
        return year_period(year)
    return period_between(quarter, first, last) if quarter or first or last else None


def one_period(
    quarter: str | None,
    year: int | None,
    month: str | None,
    first: str | date | None,
    last: str | date | None,
) -> Period:
    if not (period := optional_period(quarter, year, month, first, last)):
        raise UsageError(_ONE)
    return period
