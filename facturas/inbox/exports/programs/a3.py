"""A3 (a3asesor Eco and Con): SUENLACE.DAT, after Wolters Kluwer's `Enlace contable de entrada` 9.80.

A3 makes an invoice's postings itself, from a header and a record for each account and rate. No
record of type C is written, since that would overwrite an account that she may have.
"""

from collections.abc import Iterator

from facturas.books.handover import wanted
from facturas.books.handover.vouchers import Item, Voucher
from facturas.books.ledger import invoice_kind
from facturas.domain import taxid
from facturas.domain.invoice import CANARIES, CEUTA_MELILLA
from facturas.domain.money import plain
from facturas.inbox.exports.programs import Batch, ImportFile, Program
from facturas.inbox.exports.programs.text import (
    compact_date,
    in_encoding,
    is_carried,
    label,
    text_file,
)

_ENCODING, _LENGTH = "latin-1", 510
_SOLD = {
    "domestic": "01",
    "exempt": "02",
    "eu_goods": "03",
    "eu_services": "03",
    "export": "06",
    "outside_eu": "08",
    "reverse_charge": "08",
    "not_subject": "08",
}
_WHY_UNTAXED = {"reverse_charge": "I", "outside_eu": "T", "not_subject": "O"}  # for subtype 08
_SELF_ASSESSED = {"eu_goods": "03", "eu_services": "08", "outside_eu": "04", "reverse_charge": "04"}
_BOUGHT = {"farm": "02", "import": "06"}
_IN_349 = {"eu_goods": "02", "eu_services": "11"}
_IN_190 = {"G01": "05", "G02": "12", "G03": "14", "G04": "44"}
_IN_190 |= {"H01": "07", "H02": "16", "H03": "18", "H04": "09"}
_KINDS = {"F2": "J", "F4": "J", "R1": "T"}
Fields = dict[tuple[int, int], str]  # by first and last position, counted from 1


def _refusals(voucher: Voucher) -> Iterator[str]:
    entry, booked = voucher.entry, voucher.booked
    if not is_carried(entry.number, 18 if _is_customs(voucher) else 60, _ENCODING):
        yield "number"
    if not is_carried(entry.counterparty, 14, _ENCODING):
        yield "tax_id"
    if any(item.rate is None for item in booked):
        yield "no_rate"
    if any(item.self_assessed and item.kind == "borne" for item in booked):
        yield "self_assessed_borne"
    if len(_why_untaxed(voucher)) > 1:
        yield "mixed_regimes"


def _warnings(voucher: Voucher) -> Iterator[str]:
    entry = voucher.entry
    if not is_carried(voucher.name, 40, _ENCODING):
        yield "name_changed"
    if entry.is_correction and not voucher.original:
        yield "original_missing"
    if entry.irpf and not voucher.is_sale:
        if not entry.rent and voucher.payee_key not in _IN_190:
            yield "payee_key"
        if sum(item.base for item in voucher.items if item.withheld) != entry.irpf_base:
            yield "withholding_base"


def _files(batch: Batch) -> list[ImportFile]:
    records = (record for voucher in batch.vouchers for record in _records(batch, voucher))
    return [text_file("SUENLACE.DAT", records, _ENCODING)]


def _records(batch: Batch, voucher: Voucher) -> Iterator[str]:
    entry = voucher.entry
    common = {(1, 1): "5", (2, 6): f"{batch.company:05}", (7, 14): compact_date(entry.day)}
    common[510, 510] = "N"
    # The short number is a reference. The header has the whole one.
    shared = common | {(59, 68): in_encoding(entry.number or "", _ENCODING)[-10:], (509, 509): "E"}
    shared[70, 99] = label(voucher.description(30), 30, _ENCODING)
    if voucher.is_invoice:
        lines = [_header(batch, voucher), *(_detail(batch, voucher, i) for i in voucher.items)]
    else:
        lines = [
            _account(batch, each.account)
            | {(15, 15): "0", (58, 58): "DH"[each.debit < 0], (100, 113): _amount(abs(each.debit))}
            for each in voucher.postings()
        ]
    for place, fields in zip("I" + "M" * (len(lines) - 2) + "U", lines, strict=True):
        yield _record(shared | fields | {(69, 69): place})
    if voucher.is_invoice and (more := _further(voucher)):
        yield _record(common | {(15, 15): "4"} | more)


def _record(fields: Fields) -> str:
    record = [" "] * _LENGTH
    for (first, last), text in fields.items():
        assert len(text) <= last - first + 1, "it would shift the fields after it"
        record[first - 1 : first - 1 + len(text)] = text
    return "".join(record)


def _amount(cents: int) -> str:
    return "+-"[cents < 0] + plain(abs(cents)).zfill(13)


def _rate(rate: int | None) -> str:
    return plain(rate or 0).zfill(5)


def _account(batch: Batch, account: wanted.Wanted) -> Fields:
    found = batch.chart.account(account)
    return {(16, 27): found.number, (28, 57): label(found.name, 30, _ENCODING)}


def _sign(voucher: Voucher) -> int:
    """In a correction, a reduction is positive."""
    return -1 if voucher.entry.is_correction else 1


def _header(batch: Batch, voucher: Voucher) -> Fields:
    entry, tax_id = voucher.entry, taxid.as_in_vies(voucher.entry.counterparty)
    operated = voucher.original.issue_date if voucher.original else entry.operation_date
    fields = _account(batch, voucher.party) | {
        (15, 15): "2" if entry.is_correction else "1",
        (58, 58): "1" if voucher.is_sale else "3" if entry.capital_good else "2",
        (100, 113): _amount(_sign(voucher) * voucher.total),
        (176, 189): in_encoding(tax_id, _ENCODING),
        (190, 229): label(entry.name or "", 40, _ENCODING),
        (237, 244): compact_date(operated or entry.issue_date),
        (245, 252): compact_date(entry.issue_date),
        (253, 312): in_encoding(entry.number or "", _ENCODING),
    }
    if tax_id and (country := taxid.iso_country(tax_id)) != "ES":
        kind = "02" if taxid.in_other_eu_state(tax_id) else "06"
        fields |= {(374, 375): in_encoding(country or "", _ENCODING), (376, 377): kind}
    return fields


def _detail(batch: Batch, voucher: Voucher, item: Item) -> Fields:
    sign, number = _sign(voucher), batch.chart.number
    is_opposite = sign * (item.base or item.vat) < 0
    sign *= -1 if is_opposite else 1
    fields = _account(batch, item.account) | {
        (15, 15): "9",
        (58, 58): "A" if is_opposite else "C",
        (100, 101): _subtype(voucher, item),
        (102, 115): _amount(sign * item.base),
        (116, 120): _rate(item.rate),
        (121, 134): _amount(sign * item.vat),
        (135, 139): _rate(item.surcharge_rate),
        (140, 153): _amount(sign * item.surcharge),
        (154, 158): _rate(voucher.withholding_rate if item.withheld else 0),
        (159, 172): _amount(sign * item.withheld),
        (173, 174): _yearly_return(voucher, item),
        (175, 175): "S" if item.in_book else "N",
    }
    if item.vat and item.kind == "deducted":
        fields[192, 203] = number(item.iva_account(True))
    if item.surcharge and not voucher.is_sale:  # a recargo is never deducted
        fields[204, 215] = number(item.account)
    if item.withheld:
        fields[216, 227] = number(wanted.withholding(voucher.entry))
    if voucher.is_sale or item.self_assessed:
        if item.vat:
            fields[228, 239] = number(item.iva_account(False))
        if item.surcharge:
            fields[240, 251] = number(wanted.surcharge(item.surcharge_rate))
    return fields


def _subtype(voucher: Voucher, item: Item) -> str:
    if voucher.is_sale:
        is_spanish = item.regime == "export" and voucher.entry.country in (CANARIES, CEUTA_MELILLA)
        return "05" if is_spanish else _SOLD[item.regime]
    if item.kind == "borne":
        return "07"
    return _SELF_ASSESSED[item.regime] if item.self_assessed else _BOUGHT.get(item.regime, "01")


def _yearly_return(voucher: Voucher, item: Item) -> str:
    entry = voucher.entry
    if item.regime in _IN_349 and (voucher.is_sale or item.self_assessed):
        return _IN_349[item.regime]
    if item.withheld and not voucher.is_sale:
        return "03" if entry.rent else _IN_190.get(voucher.payee_key, "")
    is_spanish = taxid.country(entry.counterparty) == "ES"
    is_trade = item.kind != "outlay" and not {item.regime, entry.regime} & {"export", "import"}
    return "01" if is_spanish and is_trade else ""  # modelo 347


def _is_customs(voucher: Voucher) -> bool:
    return any(item.regime == "import" for item in voucher.booked)


def _why_untaxed(voucher: Voucher) -> set[str]:
    sold = voucher.booked if voucher.is_sale else ()
    return {_WHY_UNTAXED[item.regime] for item in sold if item.regime in _WHY_UNTAXED}


def _further(voucher: Voucher) -> Fields:
    """The record of type 4, which a correction must have."""
    entry, original = voucher.entry, voucher.original
    fields: Fields = {}
    if why := _why_untaxed(voucher):
        fields[355, 355] = why.pop()
    if (kind := invoice_kind(entry)) in _KINDS or entry.is_correction:
        fields[157, 157] = _KINDS.get(kind, "")
    if original and is_carried(original.number, 60, _ENCODING):
        fields[59, 66] = compact_date(original.issue_date)
        fields[67, 126] = in_encoding(original.number or "", _ENCODING)
    if _is_customs(voucher):
        fields[127, 144] = in_encoding(entry.number or "", _ENCODING)
    return fields


A3 = Program("A3", (".dat",), _refusals, _warnings, _files, range(6, 13), needs_company=True)
