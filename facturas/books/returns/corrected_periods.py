"""Modelo 349's corrections of earlier periods: each gives that period's old and new total (RIVA 80)."""

from collections.abc import Sequence
from datetime import date, timedelta

from facturas.books.entry import Entry
from facturas.books.remarks import Hold
from facturas.books.returns import Filing
from facturas.domain.periods import Period, Quarter, filing_period, is_month, name_of

_DAY = timedelta(days=1)


class CorrectedPeriods:
    def __init__(self, filing: Filing, corrections: Sequence[Entry]) -> None:
        self._filing, self._monthly = filing, is_month(filing.period)
        self._originals = filing.history.originals(corrections)
        quarter = Quarter.of(filing.period.first).period
        # A close of release 1.0.0 stored no 349. Its draft netted them, and must not move.
        history = filing.history
        self._nets = history.is_closed(quarter) and not history.closed_draft("349", quarter)

    def _day(self, correction: Entry) -> str | None:
        """A correction's operation date is that of its original."""
        original = self._originals.get(correction.key)
        return original.day if original else correction.operation_date

    def is_undated(self, correction: Entry) -> bool:
        """Whether nothing shows which period it corrects."""
        return not self._nets and not self._day(correction)

    def of(self, correction: Entry) -> Period | None:
        """The period that it corrects, if that is an earlier one."""
        day = self._day(correction)
        if self._nets or not day or day >= str(self._filing.period.first):
            return None
        return self._filed_with(date.fromisoformat(day))

    def _filed_with(self, day: date) -> Period:
        """The month or the quarter, by what was recorded as filed. Else it is like this return."""
        like, other = (filing_period(day, each) for each in (self._monthly, not self._monthly))
        stated = self._filing.history.stated("349")
        return other if other in stated and like not in stated else like

    def declared(self, row: str, period: Period) -> int | None:
        """That period's total for a row, after the corrections of the periods in between."""
        total = self._as_filed(row, period)
        later = self._filed_with(period.last + _DAY)
        while later.last < self._filing.period.first:
            corrected = self._as_filed(f"{row}:{name_of(period)}", later)
            total = total if corrected is None else corrected
            later = self._filed_with(later.last + _DAY)
        return total

    def _as_filed(self, row: str, period: Period) -> int | None:
        history = self._filing.history
        if (said := history.stated("349").get(period, {}).get(row)) is not None:
            return said
        return next((r.amount for r in history.draft("349", period).rows if r.id == row), None)

    def is_declared_known(self, row: str, period: Period, corrections: Sequence[Entry]) -> bool:
        """Books that lack the invoice corrected cannot tell what its period declared."""
        history = self._filing.history
        if row in history.stated("349").get(period, {}):
            return True
        return all(entry.key in self._originals for entry in corrections)

    def asking(self, row: str, period: Period) -> Hold:
        option = f"--{'month' if is_month(period) else 'quarter'} {name_of(period)}"
        command = f"facturas filed 349 --own-tax-id {self._filing.taxpayer} {option}"
        return Hold("data", "declared_349", (name_of(period), f"{command} --box {row}=EUROS"))
