"""The table of tax forms. The commands, the tools and the Python API all offer what it holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from facturas.books.entry import Entry
from facturas.books.returns import (
    Draft,
    Filing,
    counterparties,
    has_share_in,
    instalment,
    iva,
    occasional,
    payee_rows,
    withholding,
    yearly_iva,
)
from facturas.books.returns.credit import FIRST_YEAR
from facturas.domain import income_tax
from facturas.domain.errors import Sentence, Term, UsageError
from facturas.domain.periods import YEARS, Period, Quarter, month_period, year_period

# Which entries a form is drafted from:
#   counted   those of the IVA summary, as filed if their quarter is closed
#   withheld  the purchases with withholding, by the day on which they were paid
#   sound     every invoice that stands today, whether or not modelo 303 has a place for it
#   income    those from 1 January, with the costs that have no invoice
Selection = Literal["counted", "withheld", "sound", "income"]


@dataclass(frozen=True, slots=True)
class Form:
    draft: Callable[[Filing], Draft]
    takes: Selection
    # Whether a document, with its share of the draft, is among those behind a box or a row.
    is_behind: Callable[[str, Entry, Mapping[str, int]], bool] = has_share_in
    result: str | None = None  # the box that it comes to; one that only lists parties has none
    yearly: bool = False
    monthly: bool = False  # it may be filed for a month, as well as for a quarter
    deducts: bool = False  # it declares IVA by the general scheme, with its prorrata
    lists_parties: bool = False  # so each is given its one known name
    first_year: int = YEARS[0]  # of the design whose boxes we know
    before_then: Sentence | None = None  # what to use for an earlier year
    rows: tuple[tuple[str | None, str | None], ...] = ()  # a base's box beside its tax's
    # For each box that sums others, those others and their signs.
    sums: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    is_stored: Callable[[Draft], bool] | None = None  # by a close; None if every draft is

    @property
    def cumulative(self) -> bool:
        return self.takes == "income"

    def with_part_in(self, box: str | None, share: Mapping[str, int]) -> dict[str, int]:
        """A document's share, with what it adds to `box` if that is a sum of other boxes."""
        if not box or not (terms := self.sums.get(box)):
            return dict(share)
        return {**share, box: sum(sign * share.get(term, 0) for term, sign in terms.items())}


FORMS = {
    "303": Form(
        iva.draft_303,
        "counted",
        iva.is_behind,
        result="71",
        monthly=True,
        deducts=True,
        first_year=FIRST_YEAR,
        before_then=Sentence("Use the IVA summary, which gives the same figures by rate."),
        rows=iva.ROWS,
        sums=iva.SUMS,
    ),
    "111": Form(
        withholding.draft_111,
        "withheld",
        withholding.is_behind,
        result="30",
        monthly=True,
        rows=withholding.ROWS_111,
        sums=withholding.SUMS_111,
    ),
    "115": Form(
        withholding.draft_115,
        "withheld",
        withholding.is_behind,
        result="05",
        monthly=True,
        sums=withholding.SUMS_115,
    ),
    "349": Form(counterparties.draft_349, "counted", monthly=True, lists_parties=True),
    "347": Form(counterparties.draft_347, "sound", yearly=True, lists_parties=True),
    "309": Form(
        occasional.draft_309,
        "counted",
        occasional.is_behind,
        result="24",
        first_year=occasional.FIRST_YEAR,
        before_then=Sentence("Use the IVA summary, which gives the same figures by rate."),
        rows=occasional.ROWS,
        sums=occasional.SUMS,
    ),
    "390": Form(
        yearly_iva.draft_390,
        "counted",
        yearly_iva.is_behind,
        result="86",
        yearly=True,
        deducts=True,
        first_year=yearly_iva.DESIGN,
        before_then=Sentence("Use the IVA summary for the year, which gives its figures by rate."),
        rows=yearly_iva.ROWS,
        sums=yearly_iva.SUMS,
    ),
    "190": Form(
        payee_rows.draft_190,
        "withheld",
        payee_rows.is_behind,
        result="03",
        yearly=True,
        lists_parties=True,
    ),
    "180": Form(
        payee_rows.draft_180,
        "withheld",
        payee_rows.is_behind,
        result="03",
        yearly=True,
        lists_parties=True,
    ),
    "130": Form(
        instalment.draft_130,
        "income",
        instalment.is_behind,
        result=instalment.RESULT,
        first_year=income_tax.FIRST_YEAR,
        before_then=Sentence("Use facturas totals, which gives the year's sales and purchases."),
        rows=instalment.ROWS,
        sums=instalment.SUMS,
        is_stored=instalment.is_a_return,
    ),
}


def period_for(
    name: str, quarter: str | None, year: int | None, month: str | None = None
) -> Period:
    """Raises unless there is such a form, and it can be drafted for that period."""
    if not (form := FORMS.get(name)):
        raise UsageError(
            "There is no draft of modelo {name!r}. Use one of: {forms}.",
            name=name,
            forms=", ".join(FORMS),
        )
    if [quarter, year, month].count(None) != 2:
        raise UsageError("Give either a quarter (2026-Q3) or a year (2026), or a month (2026-07).")
    if year is not None and form.cumulative:
        raise UsageError(
            "Modelo {name} runs from 1 January. For the whole year, give {year}-Q4.",
            name=name,
            year=year,
        )
    if year is not None:
        period = year_period(year)
    elif form.yearly:
        given = "quarter" if month is None else "month"
        raise UsageError(
            "Modelo {name} is yearly. Give a year, not a {given}.", name=name, given=Term(given)
        )
    elif month is None:
        period = Quarter.parse(quarter or "").period
    elif form.monthly:
        period = month_period(month)
    else:
        raise UsageError(
            "Modelo {name} is not filed by the month. Give a quarter (2026-Q3).", name=name
        )
    if period.first.year < form.first_year:
        raise UsageError(
            "Modelo {name} had other boxes before {first_year}. {before_then}",
            name=name,
            first_year=form.first_year,
            before_then=form.before_then,
        )
    return period
