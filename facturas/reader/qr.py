"""VERI*FACTU and TicketBAI QR codes, compared with the page. Their address is never opened."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from facturas.domain import taxid
from facturas.domain.findings import Finding, failed, passed
from facturas.domain.invoice import INVOICE_TYPES, Evidence, Invoice, Reading, compact
from facturas.domain.money import hundredths

_TICKETBAI = re.compile(r"TBAI-(\w{9})-(\d\d)(\d\d)(\d\d)-")
_AMOUNT = re.compile(r"[-+]?\d{1,11}(?:\.\d{1,2})?")
_FROM_CODE = Evidence(formula="the QR code")
# The doubts that a code settles when it agrees on everything.
_SETTLED = ("invoice_number", "issue_date", "total", "sign")
_SETTLED_SIDES = ("one_party", "sides_unclear", "two_issuers", "untitled")


@dataclass(frozen=True, slots=True)
class TaxCode:
    issuer: str
    number: str
    day: date
    amount: int  # base + IVA + recargo, before any withholding


def tax_code_in(code: str) -> TaxCode | None:
    try:
        address = urlsplit(code)
        query = dict(parse_qsl(address.query))
        if "ValidarQR" in address.path:
            day, month, year = map(int, query["fecha"].split("-"))
            issuer, number, amount = query["nif"], query["numserie"], query["importe"]
        elif found := _TICKETBAI.match(query.get("id", "")):
            day, month, year = int(found[2]), int(found[3]), 2000 + int(found[4])
            issuer, number, amount = found[1], query.get("s", "") + query["nf"], query["i"]
        else:
            return None
        if not _AMOUNT.fullmatch(amount):
            return None
        cents = hundredths(Decimal(amount))
        return TaxCode(taxid.normalize(issuer)[:20], number[:60], date(year, month, day), cents)
    except (KeyError, ValueError, OverflowError):
        return None


def checked_by_codes(reading: Reading, codes: list[str]) -> Reading:
    tax_codes = list(dict.fromkeys(filter(None, map(tax_code_in, codes))))
    invoice = reading.invoice
    if not tax_codes or not invoice:
        return reading
    if reading.type not in INVOICE_TYPES:
        if reading.type != "other" or reading.signals:
            return reading
        reading = replace(reading, type="invoice", signals=("a tax QR code",))
    # With several codes, one that disagrees may belong to an invoice that was not told apart.
    against = [finding for coded in tax_codes for finding in _disagreements(invoice, coded)]
    if against:
        return replace(reading, checks=(against[0],))
    coded = tax_codes[0]
    missing = {
        "issuer_tax_id": invoice.issuer_tax_id,
        "invoice_number": invoice.number,
        "issue_date": invoice.issue_date,
    }
    invoice = replace(
        invoice,
        issuer_tax_id=coded.issuer,
        number=invoice.number or coded.number,
        issue_date=coded.day,
    )
    return replace(
        reading,
        invoice=invoice,
        checks=(passed("qr_code", "qr_agrees"),),
        doubts=tuple(
            d for d in reading.doubts if d.id not in _SETTLED and d.says not in _SETTLED_SIDES
        ),
        evidence=reading.evidence
        | {name: _FROM_CODE for name, value in missing.items() if not value},
    )


def _disagreements(invoice: Invoice, coded: TaxCode) -> list[Finding]:
    found = []
    read_as = invoice.issuer_tax_id or (coded.issuer == invoice.recipient_tax_id and "-")
    if read_as and read_as != coded.issuer:
        found.append(failed("qr_code", "qr_differs", coded.issuer, read_as))
    # The page may leave out the series, or the counter's leading zeros.
    on_page, in_code = (
        re.sub(r"(?<!\d)0+(?=\d)", "", compact(n)) for n in (invoice.number or "", coded.number)
    )
    if not in_code.endswith(on_page) and not compact(coded.number).endswith(
        compact(invoice.number or "")
    ):
        found.append(failed("qr_code", "qr_differs", coded.number, invoice.number or ""))
    if invoice.issue_date not in (None, coded.day):
        found.append(failed("qr_code", "qr_differs", str(coded.day), str(invoice.issue_date)))
    gross = (invoice.base or 0) + invoice.vat_total + invoice.surcharge
    if all(abs(coded.amount - amount) > 1 for amount in (gross, gross + invoice.other)):
        found.append(failed("qr_code", "qr_differs", coded.amount, gross))
    return found
