"""AEAT's ledger of type T: the rows of the IVA's ledger, with their columns for income tax.

Comments give the numbers of AEAT's validations, in the sheets of issued and of received invoices.
"""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from facturas.books import accrual, income, ledger
from facturas.books.entered import is_cost
from facturas.books.entry import OTHER_TAXES, Entry, Line
from facturas.books.income import Assessed
from facturas.books.income_year import IncomeYear
from facturas.books.ledger import Cell, Column
from facturas.books.payees import Pay
from facturas.books.profile import Profile

Row = list[Cell]
# A payment with no invoice names its payee (received 15).
_SOCIAL_SECURITY = "Q2827003A", "TESORERIA GENERAL DE LA SEGURIDAD SOCIAL"
_NEEDS_NO_PAYEE = ("G02", "G39", *income.DEPRECIATION)
# For a sale that modelo 303 does not take, its scheme and its qualification.
_SALES = {
    "retailer_sale": ("18", "S1"),
    "igic": ("08", "N2"),
    "ipsi": ("08", "N2"),
    "oss": ("17", "N2"),
    "foreign_vat": ("17", "N2"),
}
_NOT_IMPORTED = ("07", "15")  # schemes that AEAT's mapping to modelo 130 passes over


def _places(columns: list[Column], **headings: str) -> dict[str, int]:
    names = [group or heading for group, heading, _ in columns]
    common = {
        "kind": "Tipo de Factura",
        "scheme": "Clave de Operación",
        "total": "Total Factura",
        "base": "Base Imponible",
        "rate": "Tipo de IVA",
        "surcharge_rate": "Tipo de Recargo Eq.",
        "surcharge": "Cuota Recargo Eq.",
        "paid": "Importe",
        "irpf_rate": "Tipo Retención del IRPF",
        "irpf": "Importe Retenido del IRPF",
    }
    return {name: names.index(heading) for name, heading in (common | headings).items()}


_ISSUED = _places(
    ledger.ISSUED,
    concept="Concepto de Ingreso",
    amount="Ingreso Computable",
    vat="Cuota IVA Repercutida",
    qualification="Calificación de la Operación",
    exemption="Operación Exenta",
)
_RECEIVED = _places(
    ledger.RECEIVED,
    concept="Concepto de Gasto",
    amount="Gasto Deducible",
    vat="Cuota IVA Soportado",
    deducted="Cuota Deducible",
    position="Número Recepción",
)


def _with(row: Row, places: dict[str, int], **cells: Any) -> Row:
    """Whole numbers are hundredths."""
    changed = list(row)
    for name, value in cells.items():
        changed[places[name]] = Decimal(value).scaleb(-2) if isinstance(value, int) else value
    return changed


def written(year: IncomeYear) -> list[Assessed]:
    """All that counts for either tax, in order."""
    found = (each for each in year.assessed if not each.code or has_iva(each.entry))
    return sorted(found, key=lambda each: (each.entry.day, each.entry.key))


def has_iva(entry: Entry) -> bool:
    return not entry.code and not accrual.has_iva_later(entry)


def for_iva(entry: Entry) -> Entry:
    """What the columns of the IVA can hold of an invoice that modelo 303 does not take."""
    is_later = accrual.has_iva_later(entry)  # the next year's ledger has its IVA
    if not entry.code and not is_later:
        return entry
    if is_later or entry.code in OTHER_TAXES:  # their tax has no column
        entry = entry._replace(lines=tuple(Line(0, line.base, 0) for line in entry.lines))
    return entry._replace(deductible=0, regime="domestic")


def _with_income_tax(
    each: Assessed, rows: list[Row], places: dict[str, int], tax: str
) -> list[Row]:
    """The amount may not pass the base, so tax that counts has a row of its own (13).

    That row has no base and no IVA, and so adds nothing to modelo 303.
    """
    entry = each.entry
    if not each.code and not income.is_customs(entry):
        rows = [
            _with(row, places, concept=each.concept, amount=line.base)
            for row, line in zip(rows, each.lines, strict=True)
        ]
    if cents := sum(line.tax for line in each.lines):
        zeros = dict.fromkeys(places.keys() & {"total", "base", "rate", "vat", "deducted"}, 0)
        blanks = dict.fromkeys(("surcharge_rate", "surcharge", "paid"))
        rows.append(_with(rows[0], places, concept=tax, amount=cents, **zeros, **blanks))
    is_elsewhere = each.code == accrual.EARLIER_YEAR or (each.is_income and each.code)
    if rows and entry.irpf and not is_elsewhere:  # once for an invoice (7)
        rows[0] = _with(rows[0], places, irpf_rate=entry.irpf_rate or None, irpf=entry.irpf)
    return rows


def income_rows(year: IncomeYear, activity: str) -> Iterator[Row]:
    for each in written(year):
        if not each.is_income:
            continue
        rows = list(ledger.issued_rows([for_iva(each.entry)], activity))
        if each.entry.code:
            scheme, qualification = _SALES[each.entry.code]
            codes = {"scheme": scheme, "qualification": qualification, "exemption": None}
            rows = [_with(row, _ISSUED, **codes) for row in rows]
        yield from _with_income_tax(each, rows, _ISSUED, income.RETAILERS_IVA)


def expense_rows(year: IncomeYear, activity: str, profile: Profile) -> Iterator[Row]:
    spent = [each for each in written(year) if not each.is_income]
    spent = sorted([*spent, *map(_wages, year.wages)], key=lambda each: each.entry.day)
    numbers: Counter[bool] = Counter()  # rows with no invoice are numbered apart (37)
    for each in spent:
        entry, apart = each.entry, has_no_invoice(each.entry)
        if apart and not each.amount:
            continue
        numbers[apart] += 1
        cells = {"position": "SF-" * apart + str(numbers[apart])}
        if apart:
            entry, cells["kind"] = _with_payee(each), "SF"
        elif entry.code == "no_buyer":
            cells["kind"] = "R5" if entry.is_correction else "F2"
        if entry.code in ("igic", "ipsi"):
            cells["scheme"] = "08"
        rows = list(ledger.received_rows([for_iva(entry)], activity))
        if profile.scheme == "surcharge" and rows and rows[0][_RECEIVED["scheme"]] == "01":
            cells.setdefault("scheme", "01" if income.is_customs(entry) else "18")  # 28
        rows = [_with(row, _RECEIVED, **cells) for row in rows]
        yield from _with_income_tax(each, rows, _RECEIVED, income.TAX_AS_COST)
    adjustments = {year.quarters[-1].year: year.adjustment} if year.adjustment else {}
    for row in ledger.adjustment_rows(adjustments, activity):  # 2
        position = f"SF-{numbers[True] + 1}"
        cells = {"concept": income.TAX_AS_COST, "position": position}
        yield _with(row, _RECEIVED, amount=-year.adjustment, **cells)


def has_no_invoice(entry: Entry) -> bool:
    return entry.type == "payroll" or is_cost(entry.path, entry.type)


def _with_payee(each: Assessed) -> Entry:
    entry = each.entry
    if entry.counterparty or each.concept not in ("G45", income.STAFF_SOCIAL_SECURITY):
        return entry
    return entry._replace(counterparty=_SOCIAL_SECURITY[0], name=_SOCIAL_SECURITY[1])


def _wages(pay: Pay) -> Assessed:
    day = str(pay.period.last)
    entry = Entry(
        "", day, b"", 0, "received", "", None, "", type="payroll", issue_date=day
    )._replace(
        counterparty=pay.employee,
        name="NOMINAS",
        lines=(Line(0, pay.gross, 0),),
        irpf=pay.withheld,
    )
    return Assessed(entry, income.WAGES, (income.Amounts(pay.gross),))


def is_passed_over(row: Row) -> bool:
    """Whether it holds an amount that AEAT's import would leave out of modelo 130."""
    places = _ISSUED if len(row) == len(ledger.ISSUED) else _RECEIVED
    return bool(row[places["amount"]]) and row[places["scheme"]] in _NOT_IMPORTED


def lacks_payee(each: Assessed) -> bool:
    named = _with_payee(each).counterparty
    return has_no_invoice(each.entry) and not named and each.concept not in _NEEDS_NO_PAYEE
