"""Contasol: a workbook for each of its tables, with columns by position and no headings.

APU is the daybook, IVS and IVR the IVA borne and charged, and MAE the new accounts. Contasol
drops a row in silence if a text is over its limit. The columns are those of public programs.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from facturas.books.handover.vouchers import Item, Voucher
from facturas.books.ledger import Cell
from facturas.domain import taxid
from facturas.inbox.exports import sheets
from facturas.inbox.exports.programs import Batch, ImportFile, Program
from facturas.inbox.exports.programs.text import in_encoding, is_carried, label

_ENCODING = "cp1252"  # that of its database
_ROOM = 12  # for an invoice's number and for a tax id: the lower of the two limits that are quoted
_ORIGINS = {"import": 1, "export": 1, "eu_goods": 2, "eu_services": 2, "farm": 3}
# The first of three columns each, for base, rate, recargo's rate, IVA and recargo.
_RATE_COLUMNS = {"IVS": "JMPSV", "IVR": "ILORU"}
Row = dict[str, Cell]  # by the letters of their columns


def _book_rows(voucher: Voucher) -> list[list[Item]]:
    """A row is deductible or not as a whole, and of one kind of operation."""
    rows: dict[object, list[Item]] = {}
    for item in voucher.booked:
        rows.setdefault((item.kind, _ORIGINS.get(item.regime), item.self_assessed), []).append(item)
    return list(rows.values())


def _tax_id(voucher: Voucher) -> tuple[str, str]:
    """An EU supplier's prefix has a column of its own."""
    tax_id = in_encoding(taxid.as_in_vies(voucher.entry.counterparty), _ENCODING)
    is_split = not voucher.is_sale and taxid.in_other_eu_state(tax_id)
    return (tax_id[:2], tax_id[2:]) if is_split else ("", tax_id)


def _refusals(voucher: Voucher) -> Iterator[str]:
    # Outside the IVA books the number is only in the description.
    if not is_carried(voucher.entry.number, _ROOM if voucher.booked else 50, _ENCODING):
        yield "number"
    if voucher.booked and len(_tax_id(voucher)[1]) > _ROOM:
        yield "tax_id"
    if any(item.rate is None for item in voucher.booked):
        yield "no_rate"
    if any(len(row) > 3 for row in _book_rows(voucher)):
        yield "many_rates"


def _warnings(voucher: Voucher) -> Iterator[str]:
    if not is_carried(voucher.name, 40 if voucher.is_sale else 100, _ENCODING):
        yield "name_changed"
    if any(item.self_assessed for item in voucher.booked):
        yield "accrued_side"
    unmarked = ("eu_services", "outside_eu", "reverse_charge", "not_subject")
    if voucher.is_sale and any(item.regime in unmarked for item in voucher.booked):
        yield "kind_of_operation"
    if voucher.entry.capital_good and not voucher.is_sale:
        yield "capital_good"


def _numbers_taken(voucher: Voucher) -> int:
    return len(_book_rows(voucher)) or 1


def _files(batch: Batch) -> list[ImportFile]:
    tables: dict[str, list[Row]] = {"APU": [], "IVS": [], "IVR": []}
    number = batch.first_number
    for voucher in batch.vouchers:
        book, rows = "IVR" if voucher.is_sale else "IVS", _book_rows(voucher)
        tables["APU"] += _postings(batch, voucher, number, rows)
        for place, items in enumerate(rows):
            others = sum(item.owed for row in rows[1:] for item in row)
            total = sum(item.owed for item in items) if place else voucher.total - others
            row = _invoice(batch, voucher, items, number + place) | _rates(book, items)
            own = _sale if voucher.is_sale else _purchase
            tables[book].append(row | own(voucher, items, total))
        number += _numbers_taken(voucher)
    tables["MAE"] = [
        {"A": each.number, "B": label(each.name, 40, _ENCODING)} for each in batch.chart.invented
    ]
    return [_workbook(name, rows) for name, rows in tables.items() if rows]


def _workbook(name: str, rows: Sequence[Row]) -> ImportFile:
    cells = {name: list(map(_by_position, rows))}
    return ImportFile(
        f"{name}.xlsx", len(rows), lambda path: sheets.write_xlsx(path, cells, 0, [14] * 25)
    )


def _by_position(row: Mapping[str, Cell]) -> list[Cell]:
    from openpyxl.utils import column_index_from_string

    cells = {column_index_from_string(letters): cell for letters, cell in row.items() if cell != ""}
    return [cells.get(column) for column in range(1, max(cells) + 1)]


def _figure(hundredths: int | None) -> Decimal:
    return Decimal(hundredths or 0).scaleb(-2)


def _postings(batch: Batch, voucher: Voucher, number: int, rows: list[list[Item]]) -> Iterator[Row]:
    entry = voucher.entry
    document = in_encoding(entry.number or "", _ENCODING)
    codes = {item: code for code, items in enumerate(rows, number) for item in items}
    postings = [each for each in voucher.postings() if each.debit or each.role == "party"]
    for line, posting in enumerate(postings, 1):
        row: Row = {
            "A": 1,
            "B": date.fromisoformat(entry.day),
            "C": number,
            "D": line,
            "E": batch.chart.number(posting.account),
            "F": 0,
            "G": label(voucher.description(60), 60, _ENCODING),
            "H": document if len(document) <= _ROOM else "",
            "I": _figure(max(posting.debit, 0)),
            "J": _figure(max(-posting.debit, 0)),
            "K": "E",
            "L": 0,
        }
        if rows:
            code = codes[posting.items[0]] if posting.items else number
            row |= {"M": "R" if voucher.is_sale else "S", "N": code}
        yield row


def _invoice(batch: Batch, voucher: Voucher, items: list[Item], code: int) -> Row:
    return {
        "A": code,
        "B": 1,
        "C": date.fromisoformat(voucher.entry.day),
        "D": batch.chart.number(voucher.party),
        "E": in_encoding(voucher.entry.number or "", _ENCODING),
        "F": label(voucher.name, 40 if voucher.is_sale else 100, _ENCODING),
        "G": _tax_id(voucher)[1],
        "H": _ORIGINS.get(items[0].regime, 0),
    }


def _rates(book: str, items: list[Item]) -> Row:
    row: Row = {}
    for place, item in enumerate(items):
        figures = item.base, item.rate, item.surcharge_rate, item.vat, item.surcharge
        for first, figure in zip(_RATE_COLUMNS[book], figures, strict=True):
            row[chr(ord(first) + place)] = _figure(figure)
    return row


def _withholding(voucher: Voucher, items: list[Item], rate: str, amount: str) -> Row:
    cents = sum(item.withheld for item in items)
    return {rate: _figure(voucher.withholding_rate), amount: _figure(cents)} if cents else {}


def _is_in_347(voucher: Voucher, items: list[Item]) -> bool:
    is_abroad = items[0].regime in ("import", "export")
    return taxid.country(voucher.entry.counterparty) == "ES" and not is_abroad


def _sale(voucher: Voucher, items: list[Item], total: int) -> Row:
    row: Row = {"X": _figure(total), "AQ": int(_is_in_347(voucher, items))}
    return row | _withholding(voucher, items, "AR", "AS")


def _purchase(voucher: Voucher, items: list[Item], total: int) -> Row:
    entry, prefix = voucher.entry, _tax_id(voucher)[0]
    row: Row = {
        "I": int(items[0].kind == "borne"),
        "Y": _figure(total),
        "AS": int(_is_in_347(voucher, items) and not entry.irpf),
        "BB": _operation(voucher, items),
        "BC": 2 if prefix else 1 if taxid.country(entry.counterparty) == "ES" else "",
        "BS": prefix,
    }
    outlays = sum(item.base for item in voucher.items if item.kind == "outlay")
    if outlays and items[0] == voucher.booked[0]:
        row["BT"] = _figure(outlays)
    if entry.issue_date and entry.issue_date != entry.day:
        row["BV"] = f"Factura del {date.fromisoformat(entry.issue_date):%d/%m/%Y}"
    return row | _withholding(voucher, items, "AT", "AU")


def _operation(voucher: Voucher, items: list[Item]) -> int:
    if items[0].self_assessed:
        return 17 if items[0].regime == "eu_goods" else 8
    return 4 if voucher.entry.is_correction else 3 if items[1:] else 0


_FAR_FROM_HERS = 50_001  # a number must be new in the company, and hers are not known
CONTASOL = Program(
    "Contasol",
    (".xlsx",),
    _refusals,
    _warnings,
    _files,
    range(4, 11),
    numbers_taken=_numbers_taken,
    first_number=_FAR_FROM_HERS,
)
