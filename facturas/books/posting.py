"""A document to its entries: whose books it belongs in, on which day, and whether it may count."""

import json
from dataclasses import dataclass
from datetime import date

from facturas.books.decisions import DecidedDocument
from facturas.books.entry import ANYONE, BLANK, UNDATED, Entry, EntrySide, Line
from facturas.books.keys import figures_of, invoice_key, key_for
from facturas.books.treatment import treat_purchase, treat_sale
from facturas.domain import rates, taxid
from facturas.domain.findings import Finding
from facturas.domain.invoice import Invoice
from facturas.domain.money import WHOLE, percent_of

_ORIGINS = ("typed", "xml", "text", "ocr")  # best source first
_SUMS = ("vat_math", "total_math", "vat_total_math")


@dataclass(frozen=True, slots=True)
class Location:
    """Where a document lies."""

    path: bytes
    ordinal: int
    document: str
    client: str = ""  # whose folder that is


def findings_text(findings: list[Finding]) -> str:
    return json.dumps([[f.id, f.says, *f.values] for f in findings]) if findings else ""


def findings_in(text: str) -> list[Finding]:
    return [Finding(row[0], False, row[1], tuple(row[2:])) for row in json.loads(text or "[]")]


def entries_of(location: Location, document: DecidedDocument) -> list[Entry]:
    reading, status = document.reading, document.status
    blank = Entry(
        location.client, BLANK, location.path, location.ordinal, "received", location.document, reading.part,
        code="excluded" if document.excluded_by else "",
        findings=findings_text(document.failures) if status != "not_an_invoice" else "",
        key="#" + location.document,
        type=reading.type,
        decisions=" ".join(map(str, document.applied)),
        folder_of=location.client,
    )  # fmt: skip
    invoice = reading.invoice
    if reading.problem:
        cause = "unsupported" if reading.problem.says == "unsupported" else "unreadable"
        return [blank._replace(code=blank.code or cause)]
    if not invoice:
        return []
    if status == "not_an_invoice":
        return _non_invoice_entries(blank, invoice)
    entry = _with_invoice_fields(blank, document, invoice)
    sides = _parties(location.client, invoice, status == "ok")
    entries = [_for_party(entry, document, invoice, side, taxpayer) for side, taxpayer in sides]
    if location.client and all(taxpayer != location.client for _, taxpayer in sides):
        entries.append(entry._replace(side="misfiled", day=entry.issue_date or UNDATED))
    return entries


def _is_taxpayer(tax_id: str | None) -> bool:
    return bool(tax_id and taxid.check_spanish(tax_id).valid)


def _non_invoice_entries(blank: Entry, invoice: Invoice) -> list[Entry]:
    """A proforma or the like never counts. If it shows IVA it is listed, so that nobody misses it."""
    customs = "customs" in invoice.legends
    if not customs and (
        not invoice.vat_total or blank.type in ("payroll", "tax_form", "bank_statement")
    ):
        return []
    entry = blank._replace(
        code=blank.code or ("customs" if customs else "not_an_invoice"),
        day=str(invoice.issue_date or UNDATED),
        number=invoice.number,
        total=invoice.total,
    )
    named: dict[str | None, EntrySide] = {
        invoice.issuer_tax_id: "issued",
        invoice.recipient_tax_id: "received",
    }
    found = [
        entry._replace(taxpayer=i, side=side) for i, side in named.items() if i and _is_taxpayer(i)
    ]
    return found or ([entry] if customs else [])


def _parties(client: str, invoice: Invoice, sound: bool) -> list[tuple[EntrySide, str]]:
    """The parties with a Spanish tax id. An unknown party is taken for the folder's client, or anyone."""
    ids: dict[EntrySide, str | None] = {
        "issued": invoice.issuer_tax_id,
        "received": invoice.recipient_tax_id,
    }
    named = {tax_id: side for side, tax_id in ids.items() if tax_id and _is_taxpayer(tax_id)}
    found = [(side, tax_id) for tax_id, side in named.items()]
    unknown = [
        side for side, tax_id in ids.items() if not tax_id or taxid.is_valid(tax_id) is False
    ]
    if (
        sound and "issued" in unknown and "outside_eu" in invoice.legends
    ):  # such a seller needs no id
        unknown.remove("issued")
    if unknown and client not in named:
        found.append((unknown[-1], client or ANYONE))
    return found


def _with_invoice_fields(blank: Entry, document: DecidedDocument, invoice: Invoice) -> Entry:
    reading = document.reading
    key = invoice_key(reading)
    if not key and not document.choices.accept and invoice.issue_date and invoice.issuer_tax_id:
        # With no number, documents of one issuer, day and total may be copies: they share a key.
        key = f"?{invoice.issuer_tax_id}|{invoice.issue_date}|{invoice.total}"
    adds_up = not any(failure.id in _SUMS for failure in document.failures)
    # A lawyer's fee may mention a lease, so a professional's withholding rate outweighs the word.
    says_rent, fee = "rent" in invoice.legends, invoice.irpf_rate in rates.PROFESSIONAL_IRPF
    nature = document.choices.nature
    unsettled = 2 * bool(document.failures) + (not document.applied)
    return blank._replace(
        key=key or blank.key,
        figures=figures_of(reading) if adds_up else "",
        rank=unsettled * len(_ORIGINS) + _ORIGINS.index(reading.origin),
        number=invoice.number,
        issue_date=invoice.issue_date.isoformat() if invoice.issue_date else None,
        operation_date=invoice.operation_date.isoformat() if invoice.operation_date else None,
        total=invoice.total,
        lines=tuple(
            [
                Line(v.rate, v.base or 0, v.amount, v.surcharge_rate, v.surcharge)
                for v in invoice.vat
            ]
        ),
        irpf=invoice.irpf,
        irpf_base=(invoice.irpf_base or invoice.base or 0) if invoice.irpf else 0,
        rent=nature == "rent" if nature else says_rent and not fee,
        notes="rent_mentioned" if says_rent and fee and not nature else "",
        outdated=" ".join(map(str, document.outdated)),
    )


def _for_party(
    entry: Entry, document: DecidedDocument, invoice: Invoice, side: EntrySide, taxpayer: str
) -> Entry:
    choices, sale = document.choices, side == "issued"
    other = invoice.recipient_tax_id if sale else invoice.issuer_tax_id
    entry = entry._replace(
        taxpayer=taxpayer,
        side=side,
        day=_day(invoice, sale, choices.received, choices.paid),
        counterparty=other or "",
        name=invoice.recipient_name if sale else invoice.issuer_name,
        deductible=WHOLE if sale or choices.deductible is None else choices.deductible,
    )
    # A substitution that withholds nothing may cancel its original's withholding, so it is dated too.
    if not sale and (
        entry.irpf or (invoice.corrects and invoice.corrects.method == "substitution")
    ):
        entry = entry._replace(withheld_on=choices.paid or entry.issue_date or UNDATED)
        entry = entry if choices.paid else entry.noting("paid_assumed")
    if taxpayer == entry.folder_of and document.excluded_by.isdisjoint((ANYONE, taxpayer)):
        # When one client excludes an invoice, the other party's own copy of it still counts.
        entry = entry._replace(code="")
    if entry.code:
        return entry
    named = taxpayer == (invoice.issuer_tax_id if sale else invoice.recipient_tax_id)
    if not named and not sale and entry.type == "simplified_invoice":
        return entry._replace(code="no_buyer")
    if document.failures:
        return entry._replace(code="needs_review")
    if not named and sale:  # it was accepted without its issuer
        return entry._replace(code="issuer_unknown" if taxpayer else "no_issuer")
    if not named:
        return entry._replace(code="recipient_unknown")
    entry = _with_reference(entry, invoice)
    return (treat_sale if sale else treat_purchase)(entry, invoice, choices)


def _day(invoice: Invoice, sale: bool, received: str | None, paid: str | None) -> str:
    if not invoice.issue_date:
        return UNDATED
    accrued = invoice.operation_date or invoice.issue_date
    if (
        "cash_basis" in invoice.legends and paid
    ):  # at the latest, the end of the next year (LIVA 163 terdecies)
        return min(paid, str(date(accrued.year + 1, 12, 31)))
    if not sale:
        return received or str(invoice.issue_date)
    # A correction repeats the original's operation date, but counts when it is issued.
    return str(invoice.issue_date if invoice.corrects or (invoice.total or 0) < 0 else accrued)


def _with_reference(entry: Entry, invoice: Invoice) -> Entry:
    """Notes which document it corrects or replaces. `originals` nets them, once both are known."""
    issuer, corrects = invoice.issuer_tax_id or "", invoice.corrects
    year = (invoice.operation_date or invoice.issue_date or date.min).year
    if invoice.replaces:
        return entry._replace(refers=key_for(issuer, year, False, invoice.replaces))
    if not corrects or not entry.is_correction:
        return entry
    if corrects.number:
        entry = entry._replace(refers=key_for(issuer, year, False, corrects.number))
    if corrects.method != "substitution":
        return entry
    if corrects.base is None or corrects.vat is None:
        return entry._replace(substitutes="whole", code="" if entry.refers else "original_unknown")
    like = entry.lines[0] if len(entry.lines) == 1 else Line(None, 0, 0)
    surcharge = percent_of(corrects.base, like.surcharge_rate)
    original = Line(like.rate, corrects.base, corrects.vat, like.surcharge_rate, surcharge)
    return entry._replace(substitutes="stated", lines=(original.negated(), *entry.lines))
