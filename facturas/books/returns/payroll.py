"""Wages for modelos 111 and 190: from payslips where they cover a period, else as a person gave them.

Pay that is known only in part is never summed. It is asked for, with the part that is known.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from facturas.books.entered import is_entered
from facturas.books.entry import Entry
from facturas.books.payees import EVERYONE, PAYROLL, Pay, pay_in
from facturas.books.payslips import EXCLUDED, counting, misfiled
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Filing
from facturas.books.spans import span_of
from facturas.domain.money import plain
from facturas.domain.periods import (
    Period,
    filing_periods,
    is_month,
    is_year,
    month_of,
    name_of,
    year_period,
)

_REMEMBERED = timedelta(days=366)  # how long someone who was paid is expected to be paid again
_NAMED = 5  # employees, in one remark


@dataclass(slots=True)
class Wages:
    paid: list[Pay] = field(default_factory=list)  # one for each employee, or the staff's totals
    holds: list[Hold] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


class Payroll:
    def __init__(self, filing: Filing) -> None:
        history, self._taxpayer = filing.history, filing.taxpayer
        slips = history.payslips(filing.period.last.year)
        self.payslips = counting(slips)
        self._excluded = [slip for slip in slips if slip.has(EXCLUDED)]
        # Another client's payslip counts in its books. A stranger's may be this one's, misread.
        self._strangers = [s for s in misfiled(slips) if not history.is_client(s.counterparty)]
        filed = [
            Pay(period, EVERYONE, boxes["02"], boxes["03"], people=boxes["01"])
            for period, boxes in history.stated("111").items()
            if boxes.keys() >= {"01", "02", "03"}
        ]
        given = [*filed, *pay_in(history.facts(PAYROLL))]
        self._stated = {(pay.employee, pay.period): pay for pay in given}
        # What was stated of a period takes the place of its payslips and entered totals.
        read = (p for p in _each_once(self.payslips) if (p.employee, p.period) not in self._stated)
        self._known = [*self._stated.values(), *read]
        self.has_used_payslips = False

    def of_period(self, period: Period) -> Wages:
        """For a quarter or a month."""
        if totals := self._whole(EVERYONE, period):
            return Wages([totals], self._twice(period), self._included([totals], period))
        wages = Wages(holds=self._unidentified(period), remarks=self._left_out(period))
        for employee in self._expected(period):
            if pay := self._whole(employee, period):
                wages.paid.append(pay)
            else:
                wages.holds.append(self._asking(employee, period))
        wages.holds += self._unshared(period)
        wages.remarks += self._included(wages.paid, period)
        return wages

    def by_employee(self, year: Period) -> Wages:
        quarters = filing_periods(year.first.year, monthly=False)
        employed = {quarter: self._expected(quarter) for quarter in quarters}
        yearly = {employee for employee, period in self._stated if period == year}
        wages = Wages(remarks=self._left_out(year))
        for employee in sorted(yearly.union(*employed.values()) - {EVERYONE}):
            if employee in yearly:
                wages.paid.append(self._stated[employee, year])
                continue
            parts = [self._whole(employee, q) for q in quarters if employee in employed[q]]
            pay = _summed(employee, year, filter(None, parts))
            if all(parts) and pay.contributions is not None:
                wages.paid.append(pay)
            else:
                wages.holds.append(self._asking(employee, year))
        # Where the staff's totals are known, squaring the year shows whether anyone is missing.
        open_to = [quarter for quarter in quarters if not self._whole(EVERYONE, quarter)]
        wages.holds += [hold for quarter in open_to for hold in self._unidentified(quarter)]
        wages.holds += [self._asking(EVERYONE, q) for q in open_to if EVERYONE in employed[q]]
        return wages

    def _whole(self, employee: str, period: Period) -> Pay | None:
        if stated := self._stated.get((employee, period)):
            return stated
        if not is_month(period):
            months = [self._whole(employee, month) for month in _months(period)]
            found = _summed(employee, period, filter(None, months)) if all(months) else None
            doubtful = (s for s in self._slips(employee, period) if not s.operation_date)
            return None if next(doubtful, None) else found
        slips = self._slips(employee, period)
        if employee == EVERYONE:
            # Totals that were entered add up, but may or may not include an employee's own pay.
            named = any(s.counterparty and _may_be_of(s, period) for s in self.payslips)
            named = named or any(p.employee and p.gross for p in self._within(period))
            totals = _each_once(slips)
            people = sum(pay.people for pay in totals)
            whole = replace(_summed(EVERYONE, period, totals), people=people)
            return whole if totals and not named else None
        read = _each_once(slips)  # two for one month may add up or replace each other
        if len(read) != 1 or not all(slip.irpf_base for slip in slips):
            return None
        self.has_used_payslips = True
        return read.pop()

    def _slips(self, employee: str, period: Period) -> list[Entry]:
        own = (s for s in self.payslips if s.counterparty == employee and (employee or s.irpf_base))
        return [slip for slip in own if _may_be_of(slip, period)]

    def _expected(self, period: Period) -> list[str]:
        """Those with some pay in the period, and those who were still paid when it began."""
        known = [pay for pay in self._known if not is_year(pay.period)]
        found = {s.counterparty for s in self.payslips if s.counterparty and _may_be_of(s, period)}
        found |= {pay.employee for pay in known if _overlap(pay.period, period)}
        earlier = [p for p in known if period.first - _REMEMBERED <= p.period.last < period.first]
        last = {pay.employee: pay for pay in sorted(earlier, key=lambda p: p.period.last)}
        totals = last.pop(EVERYONE, None)
        since = totals.period.last if totals else date.min
        found |= {pay.employee for pay in last.values() if pay.gross and pay.period.last > since}
        superseded = any(pay.period.last > since for pay in last.values())
        if not found and totals and totals.gross and not superseded:
            return [EVERYONE]
        return sorted(found)

    def _within(self, period: Period) -> list[Pay]:
        """What is known of its months or its quarters. A year's pay is of none in particular."""
        return [p for p in self._known if not is_year(p.period) and _overlap(p.period, period)]

    def _widest(self, employee: str, period: Period) -> list[Pay]:
        """What was said of a quarter takes the place of its months."""
        within = [pay for pay in self._within(period) if pay.employee == employee]
        return [p for p in within if not any(_is_part(p.period, o.period) for o in within)]

    def _unshared(self, period: Period) -> list[Hold]:
        """Those whose pay is given for the year, while its periods fall short of it."""
        year = year_period(period.first.year)
        yearly = [pay for pay in self._stated.values() if pay.period == year]
        short = {
            pay: lacking
            for pay in yearly
            if (lacking := pay.gross - _gross(self._widest(pay.employee, year))) > 0
        }
        if not short or sum(short.values()) <= _gross(self._widest(EVERYONE, year)):
            return []
        asked = self._expected(period)
        return [
            Hold("data", "pay_by_year", (p.employee, name_of(period), self._command(period), cents))
            for p, cents in short.items()
            if p.employee not in asked and EVERYONE not in asked
        ]

    def _twice(self, period: Period) -> list[Hold]:
        """Two equal totals for a month are added up, and may be one that was entered twice."""
        totals = Counter(self._widest(EVERYONE, period))
        return [
            Hold(
                *("data", "totals_twice", (name_of(pay.period), pay.gross, str(count))),
                id=f"totals_twice:{name_of(pay.period)}:{pay.gross}:{count}",
                day=str(pay.period.first),
            )
            for pay, count in totals.items()
            if count > 1
        ]

    def _included(self, used: list[Pay], period: Period) -> list[Remark]:
        """Names the pay that is not added, since wider figures are taken to hold it."""
        remarks, whose = [], {pay.employee for pay in used}
        within = [pay for pay in self._within(period) if pay.gross]
        if EVERYONE in whose and (named := sorted({p.employee for p in within} - {EVERYONE})):
            more = ", …" * (len(named) > _NAMED)
            values = name_of(period), ", ".join(named[:_NAMED]) + more
            remarks.append(Remark("totals_include", values))
        months = {
            name_of(pay.period)
            for pay in within
            if _is_part(pay.period, period) and (pay.employee, period) in self._stated
            if pay.employee in whose
        }
        if months:
            remarks.append(Remark("quarter_includes", (name_of(period), ", ".join(sorted(months)))))
        return remarks

    def _left_out(self, period: Period) -> list[Remark]:
        excluded = {slip.document for slip in self._excluded if _may_be_of(slip, period)}
        excluded -= {slip.document for slip in self.payslips}  # a spare copy
        return [Remark("payslips_excluded", (str(len(excluded)), name_of(period)))] * bool(excluded)

    def _unidentified(self, period: Period) -> list[Hold]:
        employers = {slip.counterparty for slip in self._strangers if _may_be_of(slip, period)}
        return self._unread(period) + [
            Hold("data", "payslips_misfiled", (other, self._taxpayer), f"employer:{other}")
            for other in sorted(employers)
        ]

    def _unread(self, period: Period) -> list[Hold]:
        blank = (slip for slip in self.payslips if not slip.counterparty and not slip.irpf_base)
        if not (unread := {slip.document for slip in blank if _may_be_of(slip, period)}):
            return []
        values = str(len(unread)), name_of(period), self._command(period)
        return [Hold("data", "payslips_unread", values, f"payslips:{' '.join(sorted(unread))}")]

    def _asking(self, employee: str, period: Period) -> Hold:
        widest = self._widest(employee, period)
        part = _summed(employee, period, widest)
        amounts = part.gross, part.withheld, part.contributions
        figures = ["EUROS" if cents is None else plain(cents) for cents in amounts]
        if employee == EVERYONE:
            says = "totals_in_part" if widest else "totals_unknown"
            values = name_of(period), self._command(period), str(part.people), *figures[:2]
            return Hold("data", says, values)
        says = "pay_in_part" if widest else "pay_unknown"
        values = employee, name_of(period), self._command(period), *figures
        # A payslip with no date may be of another period, which only a person can tell.
        undated = [
            s for s in self._slips(employee, period) if not s.operation_date and not s.issue_date
        ]
        return Hold("data", says, values, f"pay:{employee}" if undated and not widest else "")

    def _command(self, period: Period) -> str:
        option = "month" if is_month(period) else "year" if is_year(period) else "quarter"
        return f"facturas payroll --own-tax-id {self._taxpayer} --{option} {name_of(period)}"


def _each_once(slips: Sequence[Entry]) -> list[Pay]:
    """Files that say the same are copies, also of what was entered. No entry copies another."""
    entered = [slip for slip in slips if is_entered(slip.path) or not slip.counterparty]
    return list((Counter(dict.fromkeys(_read(slips), 1)) | Counter(_read(entered))).elements())


def _gross(pay: Iterable[Pay]) -> int:
    return sum(each.gross for each in pay)


def _read(slips: Iterable[Entry]) -> Iterator[Pay]:
    for slip in slips:
        if slip.irpf_base and slip.operation_date:
            month = month_of(date.fromisoformat(slip.operation_date))
            contributions = slip.irpf_base - slip.irpf - slip.total if slip.total else None
            figures = slip.irpf_base, slip.irpf, contributions
            yield Pay(month, slip.counterparty, *figures, people=slip.payees or 1)


def _may_be_of(slip: Entry, period: Period) -> bool:
    if day := slip.operation_date or slip.issue_date:
        return str(period.first) <= day <= str(period.last)
    return span_of(slip.path, slip.part, 0).is_named_for(period)


def _months(period: Period) -> list[Period]:
    return [month for month in filing_periods(period.first.year, True) if _overlap(month, period)]


def _overlap(one: Period, other: Period) -> bool:
    return one.first <= other.last and other.first <= one.last


def _is_part(part: Period, whole: Period) -> bool:
    return part != whole and whole.first <= part.first and part.last <= whole.last


def _summed(employee: str, period: Period, parts: Iterable[Pay]) -> Pay:
    """Totals do not say who was paid, so the staff is taken to be that of the largest part."""
    pay = list(parts)
    contributions = [each.contributions for each in pay]
    return Pay(
        period,
        employee,
        sum(each.gross for each in pay),
        sum(each.withheld for each in pay),
        None if None in contributions else sum(filter(None, contributions)),
        max((each.people for each in pay), default=0),
    )
