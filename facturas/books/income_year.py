"""A sole trader's income and expenses from 1 January, and what is plainly missing from them.

Modelo 130 and the unified ledger are both made from this, so they cannot disagree.
"""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

from facturas.books import accrual, income, large_purchases, swaps
from facturas.books.entered import is_cost, is_entered
from facturas.books.entry import Entry
from facturas.books.income import Assessed, Rules
from facturas.books.payees import Pay
from facturas.books.profile import Profile
from facturas.books.receipts import is_accepted
from facturas.books.remarks import Hold, Remark
from facturas.books.repeated_costs import MAYBE_INVOICED, totals_of_others
from facturas.books.returns import Filing
from facturas.books.returns.payroll import Payroll
from facturas.domain import taxid
from facturas.domain.income_tax import figures_for
from facturas.domain.periods import Period, Quarter

_OF_MODULES_OR_FARMING = (100, 200)  # the rates at which their customers withhold (RIRPF 95)
_SOCIAL_SECURITY = (*income.OWN_SOCIAL_SECURITY, income.STAFF_SOCIAL_SECURITY)


@dataclass(slots=True)
class IncomeYear:
    quarters: list[Quarter]
    assessed: list[Assessed]
    wages: list[Pay] = field(default_factory=list)
    adjustment: int = 0  # box 44 of the 303: more IVA deducted is less expense
    holds: list[Hold] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    def until(self, quarter: Quarter) -> tuple[int, int, int]:
        """Income, expenses and what customers withheld, to the end of a quarter."""
        last = quarter.period.last
        day, earned, spent, withheld = str(last), 0, 0, 0
        for each in self.assessed:
            if each.code or each.entry.day > day:
                continue
            if each.is_income:
                earned += each.amount
                withheld += each.entry.irpf
            else:
                spent += each.amount
        spent += sum(pay.gross for pay in self.wages if pay.period.last <= last)
        return earned, spent - self.adjustment * (quarter.number == 4), withheld

    def active(self) -> set[Quarter]:
        """The quarters with a sale or a purchase."""
        return set(map(Quarter.of_text, {each.entry.day for each in self.assessed}))

    def with_concept(self, *concepts: str) -> list[Assessed]:
        return [each for each in self.assessed if each.concept in concepts]


def span_for(quarter: Quarter, profile: Profile) -> Period:
    """The days whose documents are summed. Quarters drafted elsewhere come in by their 130."""
    year_so_far = Quarter.within(Period(date(quarter.year, 1, 1), quarter.period.last))
    here = [each for each in year_so_far if str(each.first) >= (profile.since or "")]
    return Period((here or year_so_far)[0].first, quarter.period.last)


def not_filed(taxpayer: str, profile: Profile, year: int) -> Hold:
    """For one whose profile does not put it on direct assessment."""
    if not taxid.is_person(taxpayer):
        return Hold("scheme", "130_entity", (taxpayer,))
    if profile.income_tax is None:
        return Hold("data", "130_method", (taxpayer, str(year)))
    return Hold("scheme", f"130_{profile.income_tax}", (taxpayer, str(year)))


def not_covered(filing: Filing) -> Hold | None:
    """Why no figure can be given at all."""
    profile, taxpayer, year = filing.profile, filing.taxpayer, filing.period.last.year
    if not (taxid.is_person(taxpayer) and profile.files("130")):
        return not_filed(taxpayer, profile, year)
    sales = [entry for entry in filing.entries if entry.side == "issued"]
    shown = {sign for sale in sales for sign in (sale.code, *sale.notes.split())}
    if "farm_scheme" in shown or filing.history.activity().startswith("B"):
        return Hold("scheme", "130_farming")
    values = taxpayer, str(year)
    if profile.scheme == "other" and not profile.ceuta_melilla:
        return Hold("scheme", "130_iva_unknown", values)
    if "scheme" not in profile.stated or profile.scheme == "other":  # else she has denied them
        for sign in ("foral", "simplified_scheme", "igic"):
            if sign in shown:
                return Hold("scheme", f"130_{sign}", values)
    return None


def income_year(filing: Filing) -> IncomeYear:
    """The filing's entries are all that stand in its `span_for`, with the entered costs."""
    history, profile, last = filing.history, filing.profile, filing.period.last
    share = history.client_share()
    low_value = figures_for(last.year).low_value
    rules = Rules(profile, history.categories(), low_value, share.percentage if share else None)
    quarters = Quarter.within(span_for(Quarter.of(last), profile))
    originals = history.originals([entry for entry in filing.entries if entry.is_correction])
    year = IncomeYear(quarters, [rules.assessed(e, originals.get(e.key)) for e in filing.entries])
    year.adjustment = filing.adjustment
    payroll = Payroll(filing)
    for quarter in quarters:
        wages = payroll.of_period(quarter.period)
        year.wages += [pay for pay in wages.paid if pay.gross]
        year.holds += [hold._replace(day=str(quarter.first)) for hold in wages.holds]
        year.remarks += wages.remarks
    year.holds += [
        *_unsaid(year, originals),
        *_large(year),
        *_twice(year),
        *_on_sales(year, filing),
    ]
    year.holds += _social_security(year, filing)
    year.remarks += _remarks(year)
    return year


def _unsaid(year: IncomeYear, originals: Mapping[str, Entry]) -> Iterator[Hold]:
    """A supplier's share is asked for once, and a durable thing's for each invoice."""
    by_supplier: dict[str, list[Entry]] = {}
    for each in year.assessed:
        entry = each.entry
        if each.code == income.SHARE_UNKNOWN:
            by_supplier.setdefault(entry.counterparty or entry.name or "", []).append(entry)
        elif each.code == income.DURABLE:
            yield _durable(originals.get(entry.key, entry))
    for first, *others in by_supplier.values():
        share = f"{first.deductible / 100:g}"
        yield Hold("data", "130_share", (_party(first), str(1 + len(others)), share))


def _durable(entry: Entry) -> Hold:
    if entry.number and (entry.name or entry.counterparty):
        return Hold("data", "130_durable", (_party(entry), entry.number, entry.base))
    return Hold("data", "130_durable_unnamed", (_path(entry), entry.day, entry.base))


def _large(year: IncomeYear) -> Iterator[Hold]:
    """They count meanwhile, since most turn out to be expenses."""
    spent = (each.entry for each in year.assessed if not each.is_income and not each.code)
    for entry in large_purchases.unexplained(e for e in spent if not income.is_customs(e)):
        values = _party(entry), entry.day, entry.base
        yield Hold("data", "130_large", values, f"130_large:{entry.key}", entry.day)


def _party(entry: Entry) -> str:
    return (entry.name or entry.counterparty)[:60] or _path(entry)


def _path(entry: Entry) -> str:
    """An entry with no file goes by its whole path, which `decide` takes."""
    path = entry.path if is_entered(entry.path) else os.path.basename(entry.path)
    return path.decode(errors="replace")


def _social_security(year: IncomeYear, filing: Filing) -> Iterator[Hold]:
    taxpayer, paid = filing.taxpayer, year.with_concept(*_SOCIAL_SECURITY)
    own, staff = (
        {Quarter.of_text(each.entry.day) for each in paid if each.concept in concepts}
        for concepts in (income.OWN_SOCIAL_SECURITY, [income.STAFF_SOCIAL_SECURITY])
    )
    trading = (year.active() | {year.quarters[-1]}) if filing.profile.social_security else set()
    for says, lacking in (
        ("130_social_security", trading - own),
        ("130_staff", {Quarter.of(pay.period.last) for pay in year.wages} - staff),
    ):
        if lacking:
            named = ", ".join(sorted(map(str, lacking)))
            yield Hold("data", says, (named, taxpayer, str(filing.period.last.year)))


def _twice(year: IncomeYear) -> Iterator[Hold]:
    """A cost that may count twice: entered again, or with its receipt, its parts or its ticket."""
    untitled = [e.entry for e in year.assessed if e.entry.type == "other" and e.amount]
    costs = [entry for entry in untitled if is_cost(entry.path, entry.type)]
    receipts = {(e.day[:7], e.base) for e in untitled if is_accepted(e) and e.side == "received"}
    for (day, category, cents), count in Counter(
        (e.day, e.category, e.base) for e in costs
    ).items():
        if count > 1 or (day[:7], cents) in receipts:
            id = f"130_twice:{day}:{category}:{cents}:{count}"
            yield Hold("data", "130_twice", (cents, day), id, day)
    for cost in (cost for cost in costs if cost.has(MAYBE_INVOICED)):
        values = _path(cost), cost.day, cost.base
        yield Hold("data", "130_invoiced", values, f"130_invoiced:{cost.key}", cost.day)
    for whole in totals_of_others(costs):
        values = _path(whole), whole.day, whole.base
        yield Hold("data", "130_total_too", values, f"130_total_too:{whole.key}", whole.day)
    for ticket in (each.entry for each in year.assessed if not each.code):
        if ticket.has(swaps.MAYBE_REPLACED):
            values = _party(ticket), ticket.day, ticket.total or 0
            yield Hold("data", "130_swap", values, f"130_swap:{ticket.key}", ticket.day)


def _on_sales(year: IncomeYear, filing: Filing) -> Iterator[Hold]:
    profile, values = filing.profile, (filing.taxpayer, str(filing.period.last.year))
    sales = [each.entry for each in year.assessed if each.is_income and not each.code]
    day = str(year.quarters[-1].first)
    if "ceuta_melilla" not in profile.stated and any(sale.code == "ipsi" for sale in sales):
        yield Hold("data", "130_ipsi", values)
    if profile.cash_basis or any(sale.has("cash_paid") for sale in sales):
        yield Hold("scheme", "130_cash_basis", (), "130_cash_basis", day)
    if any(sale.irpf and sale.irpf_rate in _OF_MODULES_OR_FARMING for sale in sales):
        yield Hold("scheme", "130_low_rate", values, "130_low_rate", day)


def _remarks(year: IncomeYear) -> Iterator[Remark]:
    def total(*concepts: str) -> int:
        return sum(each.amount for each in year.with_concept(*concepts))

    def left_out(code: str) -> list[Entry]:
        return [each.entry for each in year.assessed if each.code == code]

    wages = sum(pay.gross for pay in year.wages)
    yield Remark("130_no_invoice", (total(*_SOCIAL_SECURITY), wages, total(*income.DEPRECIATION)))
    spent = [each for each in year.assessed if not each.is_income and not each.code]
    if any(each.entry.irpf_share is None and each.entry.number for each in spent):
        yield Remark("130_in_full")
    if tax := sum(line.tax for each in spent for line in each.lines):
        yield Remark("130_tax_as_cost", (tax,))
    if year.adjustment:
        yield Remark("130_adjustment", (-year.adjustment,))
    if tickets := left_out(income.TICKET):
        yield Remark("130_tickets", (str(len(tickets)), sum(e.total or 0 for e in tickets)))
    if rents := left_out("property_income"):
        yield Remark("130_rent", (sum(entry.base for entry in rents),))
    if earlier := left_out(accrual.EARLIER_YEAR):
        yield Remark("130_other_year", (str(len(earlier)), sum(entry.base for entry in earlier)))
    if late := [each for each in spent if accrual.has_iva_later(each.entry)]:
        yield Remark("130_iva_later", (str(len(late)), sum(each.amount for each in late)))
    first = str(year.quarters[0].year)
    if older := [each for each in spent if _operated(each.entry) < first]:
        yield Remark("130_earlier_year", (str(len(older)), sum(each.amount for each in older)))


def _operated(entry: Entry) -> str:
    """A correction repeats the operation date of its original."""
    operated = None if entry.is_correction else entry.operation_date
    return operated or entry.issue_date or entry.day
