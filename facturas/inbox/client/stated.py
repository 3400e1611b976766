"""What has been stated of a client apart from its documents, to be shown and changed."""

from dataclasses import asdict, dataclass
from typing import Any

from facturas.books import payees
from facturas.books.handover import chart, marks
from facturas.books.returns.payee_rows import KEY_RATES
from facturas.domain.periods import name_of
from facturas.inbox.access.workspace import View
from facturas.inbox.exports.programs.table import PROGRAMS
from facturas.inbox.questions.returns import history_of
from facturas.inbox.results import euros

KEYS = {key: [rate / 100 for rate in rates] for key, rates in sorted(KEY_RATES.items())}
PROGRAM_NAMES = {format: program.name for format, program in PROGRAMS.items()}
_EXPORTS_LISTED = 5


@dataclass(frozen=True, slots=True)
class Accounting:
    accounts: int  # the subaccounts that were loaded
    exports: list[dict[str, Any]]  # the last few, the latest first


def payees_of(view: View, taxpayer: str) -> dict[str, dict[str, Any]]:
    """By tax id, in the terms of `set_payee`."""
    stated = payees.Payees.known_to(history_of(view, taxpayer)).stated
    return {
        tax_id: asdict(payee) | {"key": next(iter(payee.keys), None)}
        for tax_id, payee in sorted(stated.items())
    }


def premises_of(view: View, taxpayer: str) -> list[dict[str, Any]]:
    """In the terms of `set_premises`."""
    stated = payees.premises_in(view.journal.facts(payees.PREMISES, taxpayer))
    return [asdict(each) | {"share": euros(each.share)} for each in stated]


def pay_of(view: View, taxpayer: str, year: int) -> list[dict[str, Any]]:
    """In the terms of `record_payroll`."""
    stated = payees.pay_in(view.journal.facts(payees.PAYROLL, taxpayer))
    return [
        {
            "period": name_of(pay.period),
            "employee": pay.employee,
            "people": pay.people,
            "gross": euros(pay.gross),
            "withheld": euros(pay.withheld),
            "social_security": euros(pay.contributions),
        }
        for pay in sorted(stated, key=lambda pay: (pay.period.last, pay.employee))
        if pay.period.last.year == year
    ]


def accounting_of(view: View, taxpayer: str) -> Accounting:
    exports = view.journal.facts(marks.KIND, taxpayer)[::-1][:_EXPORTS_LISTED]
    return Accounting(
        len(chart.listed_in(view.journal.facts(chart.KIND, taxpayer))),
        [{"format": fact.name, "decision": fact.number, **fact.shown} for fact in exports],
    )
