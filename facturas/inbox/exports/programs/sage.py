"""Sage (ContaPlus and Sage 50): XDiario.txt, a line for each posting, and XSubCta.txt.

The layout is that of public programs which write it, since Sage's own protocol was not found.
"""

import re
from collections.abc import Iterator, Mapping

from facturas.books.handover.chart import Subaccount
from facturas.books.handover.vouchers import Item, Posting, Voucher
from facturas.domain import taxid
from facturas.domain.money import plain
from facturas.inbox.exports.programs import Batch, ImportFile, Program
from facturas.inbox.exports.programs.text import (
    compact_date,
    in_encoding,
    is_carried,
    label,
    text_file,
)

_ENCODING = "cp1252"
# Each field's type and length: C text, N whole, M two decimals, X six, D date and L logical.
_LAYOUT = """
    N6 D8 C12 C12 M16 C25 M16 N8 M16 M5     M5 C10 C3 C6 C1 N6 N1 N6 X16 M16
    M16 C1 C1 C4 C5 M16 C1 M16 M16 M16      L1 C10 C1 N8 M16 M16 L1 D8 C1 L1
    N6 L1 C6 C6 L1 D8 D8 C5 C10 M5          M5 N6 M16 C100 C50 C50 C1 N8 C40 C40
    N1 C15 C40 C9 L1 C10 L1 L1 M16 C12      N1 C40 C1 C1 C40 L1 N4 C15 C12 D8
    M16 C40 C12 D8 M16 C40 N2 L1 N1 C25     N1 N2 N2 L1 D8 M16 C32 M16
"""
_ACCOUNT_LAYOUT = "C12 C40 C15 C35 C25 C20 C5 L1 C5 L1 L1 C1"
_UNUSED = {"C": "", "D": "", "L": "F", "N": "0", "M": "0.00", "X": "0.000000"}
Fields = dict[int, str]  # by their number, from 1


def _refusals(voucher: Voucher) -> Iterator[str]:
    if not is_carried(voucher.entry.number, 40, _ENCODING):
        yield "number"
    if not is_carried(voucher.entry.counterparty, 15, _ENCODING):
        yield "tax_id"
    if any(item.rate is None for item in voucher.booked):
        yield "no_rate"


def _warnings(voucher: Voucher) -> Iterator[str]:
    if not is_carried(voucher.name, 40, _ENCODING):
        yield "name_changed"
    if not all(_is_ordinary(item) for posting in voucher.postings() for item in posting.items):
        yield "kind_of_operation"


def _is_ordinary(item: Item) -> bool:
    """Sage's letter for any other kind of operation is not known."""
    return bool(item.rate) and not item.self_assessed and item.regime not in ("import", "farm")


def _files(batch: Batch) -> list[ImportFile]:
    lines = [
        _line(_LAYOUT, _fields(batch, voucher, posting) | {1: str(number)})
        for number, voucher in enumerate(batch.vouchers, batch.first_number)
        for posting in voucher.postings()
    ]
    files = [text_file("XDiario.txt", lines, _ENCODING)]
    if new := batch.chart.invented:
        files.append(text_file("XSubCta.txt", map(_account_line, new), _ENCODING))
    return files


def _line(layout: str, fields: Mapping[int, str]) -> str:
    texts = []
    for number, field in enumerate(layout.split(), 1):
        kind, length = field[0], int(field[1:])
        text = fields.get(number, _UNUSED[kind])
        assert len(text) <= length, "it would shift the fields after it"
        texts.append(text.rjust(length) if kind in "NMX" else text.ljust(length))
    return "".join(texts)


def _account_line(account: Subaccount) -> str:
    name, tax_id = label(account.name, 40, _ENCODING), in_encoding(account.tax_id, _ENCODING)
    return _line(_ACCOUNT_LAYOUT, {1: account.number, 2: name, 3: tax_id})


def _fields(batch: Batch, voucher: Voucher, posting: Posting) -> Fields:
    entry = voucher.entry
    number = in_encoding(entry.number or "", _ENCODING)
    fields = {
        2: compact_date(entry.day),
        3: batch.chart.number(posting.account),
        6: label(voucher.description(25), 25, _ENCODING),
        12: number if len(number) <= 10 else "",
        27: "2",  # euros
        28: plain(max(posting.debit, 0)),
        29: plain(max(-posting.debit, 0)),
        39: "E",
    }
    feeds_book = posting.role in ("input", "output")
    if feeds_book or (posting.role == "party" and voucher.is_invoice):
        fields |= _invoice(voucher, number)
    if feeds_book:
        item, is_output = posting.items[0], posting.role == "output"
        fields |= {
            4: batch.chart.number(voucher.party),
            10: plain(item.rate or 0),
            11: plain(item.surcharge_rate if is_output else 0),
            30: plain(sum(each.base for each in posting.items)),
            37: "T" if entry.is_correction else "F",
            71: "2" if entry.capital_good else "1",
            73: "E" if is_output else "R",
            74: ("G" if is_output else "O") if _is_ordinary(item) else "",
        }
    return fields


def _invoice(voucher: Voucher, number: str) -> Fields:
    entry, tax_id = voucher.entry, taxid.as_in_vies(voucher.entry.counterparty)
    runs = re.findall(r"[0-9]+", number)
    paper = (
        "1" if taxid.country(tax_id) == "ES" else "2" if taxid.in_other_eu_state(tax_id) else "6"
    )
    return {
        # A reference of digits alone. Field 72 has the whole number.
        8: next((str(int(n)) for n in ("".join(runs), *runs[-1:]) if 0 < len(n) <= 8), "0"),
        46: compact_date(entry.operation_date or entry.issue_date),
        47: compact_date(entry.issue_date),
        61: paper if tax_id else "0",
        62: in_encoding(tax_id, _ENCODING),
        63: label(voucher.name, 40, _ENCODING),
        72: number,
    }


SAGE = Program("Sage", (".txt",), _refusals, _warnings, _files, numbers_taken=lambda voucher: 1)
