"""AEAT's ledger of type T, for IVA and income tax, as a workbook."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from facturas.books import income, ledger_checks, unified_ledger
from facturas.books.entry import Entry
from facturas.books.income_year import IncomeYear, income_year, not_covered
from facturas.books.remarks import Remark
from facturas.books.returns import Draft, Filing
from facturas.books.unified_ledger import Row
from facturas.domain.errors import FacturasError
from facturas.domain.periods import Quarter
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.exports.ledger import activity_of, listed_warnings, write_sheets
from facturas.inbox.questions import instalment
from facturas.inbox.questions.holds import worded
from facturas.inbox.questions.names import with_known_names
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.questions.returns import history_of
from facturas.inbox.results.income_tax import UnifiedLedger


def export_unified_ledger(
    view: View, path: bytes, taxpayer: str, quarter: Quarter
) -> UnifiedLedger:
    history = history_of(view, taxpayer)
    whole, books, filing = instalment.gathered(history, quarter)
    if hold := not_covered(filing):
        why = worded(view.wording, "hold", hold.says, hold.values)
        raise FacturasError("{said} {why}", said=view.wording.say("unified", "refused"), why=why)
    activity = activity_of(view, taxpayer)
    filing.entries[:] = with_known_names(view, taxpayer, filing.entries)
    year = income_year(filing)
    issued = list(unified_ledger.income_rows(year, activity))
    received = list(unified_ledger.expense_rows(year, activity, filing.profile))
    write_sheets(path, {"EXPEDIDAS_INGRESOS": issued, "RECIBIDAS_GASTOS": received})
    # What has a row for its IVA alone is not left out of this file.
    absent = [
        e.entry._replace(code=e.code)
        for e in year.assessed
        if e.code and not unified_ledger.has_iva(e.entry)
    ]
    books.holds += year.holds
    account = instalment.IncomeAccount(whole, books, Draft(left_out=absent))
    refused, state = list(_refused(year)), view.state(taxpayer)
    earned, spent, withheld = year.until(quarter)
    remarks = [*_differences(year, filing, [*issued, *received]), *year.remarks]
    if history.close_of(quarter):
        draft = history.draft(instalment.FORM, quarter.period)
        moved = any(r.says == "130_moved" for r in draft.remarks)
        remarks[:0] = [Remark("unified_130_moved")] * moved
    return UnifiedLedger(
        output_path=shown(path),
        rows=len(issued) + len(received),
        by_status={"ok": len(issued) + len(received)},
        changes_since_close=len(filing.changes),
        excluded_counts=account.left_out_counts,
        warnings=listed_warnings(view, refused),
        warning_counts=Counter(code for _, code in refused),
        index=state,
        income=earned / 100,
        expenses=spent / 100,
        withheld=withheld / 100,
        notices=[worded(view.wording, "assumption", *remark) for remark in remarks],
        **_for_both_taxes(readiness(account, state, instalment.FORM), readiness(whole, state)),
    )


def _for_both_taxes(income_tax: dict[str, Any], iva: dict[str, Any]) -> dict[str, Any]:
    """Most causes hold back both, so of two blockers with one code the first is kept."""
    codes = {blocker.code for blocker in income_tax["blockers"]}
    blockers = [*income_tax["blockers"], *(b for b in iva["blockers"] if b.code not in codes)]
    return income_tax | {"ready": not blockers, "blockers": blockers}


def _refused(year: IncomeYear) -> Iterator[tuple[Entry, str]]:
    today = date.today()
    for each in sorted(unified_ledger.written(year), key=lambda each: each.entry.place):
        if not unified_ledger.has_no_invoice(each.entry):
            codes = ledger_checks.warnings_on(unified_ledger.for_iva(each.entry), today)
            yield from ((each.entry, code) for code in codes)
        elif each.amount and unified_ledger.lacks_payee(each):
            yield each.entry, "payee"


def _differences(year: IncomeYear, filing: Filing, rows: list[Row]) -> Iterator[Remark]:
    """Where AEAT's import of it would not give the returns that were drafted here."""
    if filing.profile.income_tax == "simplified":
        yield Remark("unified_allowance")
    if year.quarters[0].number > 1:
        yield Remark("unified_in_part", (str(year.quarters[0]),))
    counts = {
        "unified_changes": len(filing.changes),
        "unified_passed_over": sum(map(unified_ledger.is_passed_over, rows)),
        "unified_uncategorised": sum(
            not each.entry.category and not income.is_customs(each.entry)
            for each in year.with_concept(income.OTHER_EXPENSE)
        ),
        "unified_staff": sum(not pay.employee for pay in year.wages),
        "unified_assets": sum(
            each.entry.capital_good or each.concept in income.DEPRECIATION for each in year.assessed
        ),
    }
    yield from (Remark(says, (str(count),)) for says, count in counts.items() if count)
