"""Modelos 190 and 180: who was paid in the year, and what was withheld from each."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from facturas.books.entry import Entry
from facturas.books.payees import Pay, Payee, Payees
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Difference, Draft, DraftRow, Filing, withholding
from facturas.books.returns.payee_squaring import BOXES_111, BOXES_115, square
from facturas.books.returns.payroll import Payroll
from facturas.books.returns.premises import UNKNOWN, Rented
from facturas.domain import rates
from facturas.domain.money import WHOLE, divide, percent_of, plain, rate_text

ROWS, PAID, WITHHELD = "01", "02", "03"  # the boxes of both forms' summary
WAGES, NO_KEY = "A", "?"
# The keys of modelo 190 for invoices, each with its rates (RIRPF 95, 101), the likeliest first.
# The second rate of G01 and G03 is that of Ceuta, Melilla and La Palma.
KEY_RATES: dict[str, tuple[int, ...]] = {
    "G01": (1500, 600),
    "G03": (700, 280),
    "G02": (700,),
    "G04": (700,),
    "G05": (1500,),
    "G06": (700,),
    "G07": (700, 1500),
    "G08": (2400,),
    "H01": (200,),
    "H03": (200,),
    "H04": (100,),
    "H02": (100,),
    "I01": (2400,),
    "I02": (1500,),
    "I03": (1900,),
}
_ORDINARY, _REDUCED_BY_PLACE = "G01", (600, 280)
_OF_EMPLOYEE = {"birth_year": "YEAR", "family": "1|2|3", "contract": "1|2|3|4"}


@dataclass(slots=True)
class _Row:
    tax_id: str
    key: str | None
    details: dict[str, str]
    entries: list[Entry] = field(default_factory=list)
    paid: int = 0
    withheld: int = 0


class _Summary:
    """Either form, while its rows are gathered."""

    def __init__(self, filing: Filing, of_periods: Draft) -> None:
        self.filing, self.year = filing, filing.period.first.year
        self.entries = sorted((e for e, _ in of_periods.shares), key=lambda e: e.withheld_on or "")
        self.payees = Payees.known_to(filing.history)
        self.draft = Draft(left_out=of_periods.left_out)
        self.rows: dict[str, _Row] = {}
        self._originals = filing.history.originals([e for e in self.entries if e.is_correction])

    def add(
        self, entry: Entry, key: str | None, parts: Mapping[str, tuple[int, int]], **details: str
    ) -> None:
        """`parts` are what was paid and withheld, by property."""
        share = {PAID: entry.irpf_base, WITHHELD: entry.irpf}
        details |= self._accrued_in(entry)
        for reference, (paid, withheld) in parts.items():
            names = key, entry.counterparty, reference, details.get("accrued_in")
            id = ":".join(filter(None, names))
            row = self.rows.setdefault(id, _Row(entry.counterparty, key, {}))
            row.details |= details | ({"reference": reference} if reference else {})
            row.entries.append(entry)
            row.paid += paid
            row.withheld += withheld
            share[id] = paid
        self.draft.shares.append((entry, share))

    def _accrued_in(self, entry: Entry) -> dict[str, str]:
        """What was earned in an earlier year has a row of its own, and so has its refund."""
        earned = self._originals.get(entry.key, entry)
        year = (earned.operation_date or earned.issue_date or "9999")[:4]
        return {"accrued_in": year} if int(year) < self.year else {}

    def ask(self, says: str, tax_id: str, options: str, *values: str) -> None:
        command = f"facturas payee {tax_id} --own-tax-id {self.filing.taxpayer} {options}"
        self.draft.holds.append(Hold("data", says, (tax_id, command, *values)))

    def finished(self, withheld_box: str) -> Draft:
        draft, of_party = self.draft, dict[str, list[Entry]]()
        for row in self.rows.values():
            of_party.setdefault(row.tax_id, []).extend(row.entries)
        for id, row in sorted(self.rows.items()):
            if not row.paid and not row.withheld:
                continue
            self._mind_the_sign(row, withheld_box)
            province = self.payees.province(row.tax_id, of_party[row.tax_id])
            if not province and row.key != WAGES:
                self.ask("province", row.tax_id, "--province PROVINCE")
            name = self.payees.name(row.tax_id, of_party[row.tax_id])
            details = ({"province": province} if province else {}) | row.details
            parts = {"withheld": row.withheld}
            draft.rows.append(DraftRow(id, row.paid, row.key, row.tax_id, name, parts, details))
        draft.counts[ROWS] = len(draft.rows)
        draft.boxes[PAID] = sum(row.amount for row in draft.rows)
        draft.boxes[WITHHELD] = sum(row.parts["withheld"] for row in draft.rows)
        return draft

    def _mind_the_sign(self, row: _Row, box: str) -> None:
        if row.paid < 0 and "accrued_in" in row.details:
            # The 190's design gives such a refund no withholding, and the 180's has no sign for it.
            values = row.tax_id, row.details["accrued_in"]
            found = Difference(str(self.year), box, -row.withheld, "earlier_year_refund", values)
            self.draft.differences += [found] * bool(row.withheld)
            row.withheld = 0
        elif row.paid < 0 or row.withheld < 0:
            self.draft.holds.append(Hold("data", "negative_payee", (row.tax_id,)))


def draft_190(filing: Filing) -> Draft:
    summary = _Summary(filing, withholding.invoices_of_111(filing))
    printed: dict[tuple[str, int], str] = {
        (e.counterparty, withholding_rate(e)): e.payee_key for e in summary.entries if e.payee_key
    }
    for entry in summary.entries:
        rate, tax_id = withholding_rate(entry), entry.counterparty
        key = key_of(rate, summary.payees.of(tax_id), printed.get((tax_id, rate)))
        if not key:
            likely = [each for each, own in KEY_RATES.items() if rate in own]
            says = "key_or_rent" if rate in rates.RENT_IRPF_RATES else "key"
            summary.ask(says, tax_id, f"--key {'|'.join(likely) or 'KEY'}", rate_text(rate))
        reduced = {"reduced_by_place": "yes"} if rate in _REDUCED_BY_PLACE else {}
        summary.add(entry, key or NO_KEY, {"": (entry.irpf_base, entry.irpf)}, **reduced)
    payroll = Payroll(filing)
    wages = payroll.by_employee(filing.period)
    summary.draft.holds += wages.holds
    summary.draft.remarks += wages.remarks
    for pay in wages.paid:
        if pay.gross:
            _add_employee(summary, pay, payroll.payslips)
    draft = summary.finished(BOXES_111.withheld)
    if any(pay.gross for pay in wages.paid):
        draft.remarks.append(Remark("plain_wages"))
    elif draft.rows and not wages.holds:
        draft.remarks.append(Remark("no_wages"))
    square(draft, filing, BOXES_111, wages)
    return draft


def withholding_rate(entry: Entry) -> int:
    """As printed. Else the legal one that gives its figure, if one does."""
    if entry.irpf_rate:
        return entry.irpf_rate
    legal = [r for r in sorted(rates.ever("IRPF")) if percent_of(entry.irpf_base, r) == entry.irpf]
    return legal[0] if len(legal) == 1 else abs(divide(entry.irpf * WHOLE, entry.irpf_base or 1))


def key_of(rate: int, payee: Payee, printed: str | None) -> str | None:
    """A new professional's key does not follow her into the year in which she charges 15 %."""
    is_some_keys = any(rate in own for own in KEY_RATES.values())
    given = [key for key in payee.keys if rate in KEY_RATES[key] or not is_some_keys]
    usual = _ORDINARY if rate in KEY_RATES[_ORDINARY] else None
    return given[0] if given else printed or usual


def _add_employee(summary: _Summary, pay: Pay, payslips: Sequence[Entry]) -> None:
    slips = [slip for slip in payslips if slip.counterparty == pay.employee]
    said = asdict(summary.payees.of(pay.employee))
    lacking = {name: hint for name, hint in _OF_EMPLOYEE.items() if said[name] is None}
    lacking |= {"spouse": "ID"} if said["family"] == 2 and not said["spouse"] else {}
    lacking |= {} if summary.payees.province(pay.employee, slips) else {"province": "PROVINCE"}
    lacking |= {} if summary.payees.name(pay.employee, slips) else {"name": "'SURNAMES NAME'"}
    if lacking:
        options = (f"--{name.replace('_', '-')} {hint}" for name, hint in lacking.items())
        summary.ask("employee", pay.employee, " ".join(options))
    details = {n: str(said[n]) for n in (*_OF_EMPLOYEE, "spouse", "disability") if said[n]}
    details["social_security"] = plain(pay.contributions or 0)
    row = _Row(pay.employee, WAGES, details, slips, pay.gross, pay.withheld)
    summary.rows[f"{WAGES}:{pay.employee}"] = row


def draft_180(filing: Filing) -> Draft:
    summary = _Summary(filing, withholding.draft_115(filing))
    rented = Rented(filing.history, filing.taxpayer, summary.entries)
    for entry in summary.entries:  # by day, so a row keeps its last rate, as the design asks
        paid, withheld = rented.split(entry, entry.irpf_base), rented.split(entry, entry.irpf)
        parts = {reference: (paid[reference], withheld[reference]) for reference in paid}
        summary.add(entry, None, parts, rate=plain(withholding_rate(entry)))
    for row in summary.rows.values():
        if row.paid or row.withheld:
            reference = row.details.get("reference", UNKNOWN)
            row.details |= rented.address(row.tax_id, reference)
            summary.draft.holds += rented.holds(row.tax_id, reference)
    draft = summary.finished(BOXES_115.withheld)
    square(draft, filing, BOXES_115)
    return draft


def is_behind(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    return box == ROWS or box in share
