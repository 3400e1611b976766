"""Holded: its templates for purchases and for sales, with a row for each line of an invoice.

Holded works the taxes out itself and makes its own postings, so it takes only the invoices for
which that gives the printed figures. The headings are those of public programs.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from facturas.books.handover.vouchers import Item, Voucher
from facturas.books.ledger import Cell, invoice_kind
from facturas.domain import taxid
from facturas.domain.money import percent_of
from facturas.inbox.exports import sheets
from facturas.inbox.exports.programs import Batch, ImportFile, Program
from facturas.inbox.exports.programs.text import one_line

_START = ("Fecha dd/mm/yyyy", "Fecha de vencimiento dd/mm/yyyy")
_LINE = (
    *("Dirección", "Población", "Código postal", "Provincia", "País", "Concepto"),
    *("Descripción del producto", "SKU", "Precio unidad", "Unidades", "Descuento %", "IVA %"),
    "Retención %",
)
_PAID = ("Cantidad cobrada", "Fecha de cobro", "Cuenta de pago", "Tags separados por -")
_END = ("Moneda", "Cambio de moneda", "Almacén")
_PURCHASES = (
    *("Num factura", *_START, "Fecha deducción dd/mm/yyyy", "Descripción", "Nombre del contacto"),
    *("NIF", *_LINE, "Inv. Suj. Pasivo (1/0)", "Operación", *_PAID),
    *("Nombre cuenta de gasto", "Num. Cuenta de gasto", *_END),
)
_SALES = (
    *("Num factura", "Formato de numeración", *_START, "Fecha operación dd/mm/yyyy", "Descripción"),
    *("Nombre del contacto", "NIF del contacto", *_LINE, "Rec. de eq. %", "Operación"),
    *("Forma de pago (ID)", *_PAID, "Nombre canal de venta", "Cuenta canal de venta", *_END),
)
_UNTAXED_SALES = {
    "domestic": "exento",
    "exempt": "exento",
    "eu_goods": "intra",
    "eu_services": "intra",
    "export": "impexp",
    "outside_eu": "nosujeto",
    "not_subject": "nosujeto",
}


def _refusals(voucher: Voucher) -> Iterator[str]:
    entry, booked = voucher.entry, voucher.booked
    if not voucher.is_invoice:
        yield "only_invoices"
    is_ticket = entry.code in ("no_buyer", "vat_not_itemised") or invoice_kind(entry) in (
        "F2",
        "F4",
    )
    if entry.is_correction or is_ticket:
        yield "own_template"
    if not entry.number or not (entry.counterparty or voucher.is_sale):
        yield "unidentified"
    if any(item.kind == "borne" or (item.surcharge and not voucher.is_sale) for item in booked):
        yield "not_deducted"
    if not all(_operation(voucher, item) for item in voucher.items):
        yield "operation"
    if any(item.rate is None for item in booked):
        yield "no_rate"
    if not all(_is_worked_out_alike(voucher, item) for item in voucher.items):
        yield "worked_out_otherwise"


def _is_worked_out_alike(voucher: Voucher, item: Item) -> bool:
    rates = item.rate or 0, item.surcharge_rate, voucher.withholding_rate if item.withheld else 0
    worked_out = [percent_of(item.base, rate) for rate in rates]
    return worked_out == [item.vat, item.surcharge, item.withheld]


def _warnings(voucher: Voucher) -> Iterator[str]:
    if any(item.regime == "eu_services" for item in voucher.booked):
        yield "kind_of_operation"
    if voucher.entry.capital_good and not voucher.is_sale:
        yield "capital_good"


def _operation(voucher: Voucher, item: Item) -> str | None:
    """None if the template has no word for it."""
    if not item.in_book:
        return "nosujeto"
    if voucher.is_sale and not item.rate:
        return _UNTAXED_SALES.get(item.regime)
    if item.regime in ("import", "farm"):
        return None
    if item.self_assessed and item.regime in ("eu_goods", "eu_services"):
        return "intra"
    return "receq" if item.surcharge else "general" if item.rate else "exento"


def _files(batch: Batch) -> list[ImportFile]:
    files = []
    for name, headings, is_sale in (("compras", _PURCHASES, False), ("ventas", _SALES, True)):
        own = [voucher for voucher in batch.vouchers if voucher.is_sale == is_sale]
        rows = [_row(batch, voucher, item) for voucher in own for item in voucher.items]
        if rows:
            cells = [[row.get(heading) for heading in headings] for row in rows]
            files.append(_template(name, batch.ending, [headings, *cells]))
    return files


def _template(name: str, ending: str, rows: Sequence[Sequence[Cell]]) -> ImportFile:
    def write(path: str) -> None:
        if ending == ".csv":
            dated = ([f"{c:%d/%m/%Y}" if isinstance(c, date) else c for c in row] for row in rows)
            sheets.write_csv(path, dated)
        else:
            sheets.write_xlsx(path, {name: rows}, 1, [18] * len(rows[0]))

    return ImportFile(name + ending, len(rows) - 1, write)


def _figure(hundredths: int | None) -> Decimal:
    return Decimal(hundredths or 0).scaleb(-2)


def _row(batch: Batch, voucher: Voucher, item: Item) -> dict[str, Cell]:
    """For both templates: each takes the columns that it has."""
    entry, account = voucher.entry, batch.chart.account(item.account)
    day, issued = date.fromisoformat(entry.day), date.fromisoformat(entry.issue_date or entry.day)
    tax_id, concept = taxid.as_in_vies(entry.counterparty) or None, one_line(account.name)
    operation = _operation(voucher, item)
    return {
        "Num factura": one_line(entry.number or ""),
        **dict.fromkeys(_START, issued),  # the due date is required, and is not read
        **dict.fromkeys(("Fecha deducción dd/mm/yyyy", "Fecha operación dd/mm/yyyy"), day),
        "Nombre del contacto": one_line(voucher.name),
        **dict.fromkeys(("NIF", "NIF del contacto"), tax_id),
        "País": taxid.iso_country(entry.counterparty),
        "Concepto": "Suplidos" if item.kind == "outlay" else concept or account.number,
        "Precio unidad": _figure(item.base),
        "Unidades": 1,
        "IVA %": _figure(item.rate),
        "Retención %": _figure(voucher.withholding_rate) if item.withheld else None,
        "Rec. de eq. %": _figure(item.surcharge_rate) if item.surcharge else None,
        "Inv. Suj. Pasivo (1/0)": int(item.self_assessed and operation != "intra"),
        "Operación": operation,
        "Cantidad cobrada": 0,
        **dict.fromkeys(("Nombre cuenta de gasto", "Nombre canal de venta"), concept),
        **dict.fromkeys(("Num. Cuenta de gasto", "Cuenta canal de venta"), account.number),
        "Moneda": "EUR",
        "Cambio de moneda": 1,
    }


HOLDED = Program("Holded", (".xlsx", ".csv"), _refusals, _warnings, _files)
