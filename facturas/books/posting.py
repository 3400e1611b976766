"""A document to its entries: whose books it belongs in, on which day, and whether it may count."""

import json
import os
from dataclasses import dataclass, replace
from datetime import date

from facturas.books import payslips
from facturas.books.decisions import DecidedDocument
from facturas.books.entered import is_cost, is_entered, is_takings, with_payslip
from facturas.books.entry import ANYONE, BLANK, UNDATED, Entry, EntrySide, Line
from facturas.books.exchange import to_euros
from facturas.books.keys import figures_of, invoice_key, key_for
from facturas.books.receipts import KEY_START, RECEIPT
from facturas.books.treatment import treat_purchase, treat_sale
from facturas.books.waiting import NOT_IN_EUROS
from facturas.domain import rates, taxid
from facturas.domain.exchange_rates import ExchangeRates
from facturas.domain.findings import Finding
from facturas.domain.invoice import Invoice, Payslip, Reading
from facturas.domain.money import WHOLE, percent_of

PAPER = "paper"  # the code of what is no invoice and needs no reason: it is only counted
# Files that cannot hold an invoice or a day's takings.
_NO_DOCUMENT = (
    *(".url", ".webloc", ".ini", ".exe", ".dll", ".msi", ".keep", ".gitkeep", ".mp3", ".mp4"),
    *(".p12", ".pfx", ".cer", ".crt", ".p7s"),  # certificates, and an e-mail's signature
    *(".vcf", ".ics", ".css", ".xsl", ".xslt", ".xsd"),  # what comes with e-mails and e-invoices
    *(".n43", ".q43", ".ofx"),  # bank statements
    *(".303", ".111", ".115", ".130", ".180", ".190", ".347", ".349"),  # for AEAT's site
)
_ORIGINS = ("typed", "xml", "text", "ocr", "sheet")  # best source first
_SUMS = ("vat_math", "total_math", "vat_total_math")


@dataclass(frozen=True, slots=True)
class Location:
    """Where a document lies, and what its home knows that bears on it."""

    path: bytes
    ordinal: int
    document: str
    client: str = ""  # whose folder that is
    rates: ExchangeRates | None = None  # none if it must be read again before it is converted


def findings_text(findings: list[Finding]) -> str:
    return json.dumps([[f.id, f.says, *f.values] for f in findings]) if findings else ""


def findings_in(text: str) -> list[Finding]:
    return [Finding(row[0], False, row[1], tuple(row[2:])) for row in json.loads(text or "[]")]


def is_receipt(reading: Reading) -> bool:
    """No invoice, but it names who charges, who pays and how much, with no IVA."""
    invoice = reading.invoice
    if reading.type != "other" or not invoice or invoice.vat_total:
        return False
    untitled_rent = "rent" in invoice.legends and not reading.signals  # a lease has a title
    parties = {invoice.issuer_tax_id, invoice.recipient_tax_id} - {None}
    return len(parties) == 2 and bool(invoice.total or untitled_rent)


def entries_of(location: Location, document: DecidedDocument) -> list[Entry]:
    """At least one, and always one for the client in whose folder the document lies."""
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
        name = reading.part or os.fsdecode(location.path)
        holds_none = cause == "unsupported" and name.lower().endswith(_NO_DOCUMENT)
        if holds_none or reading.type == "bank_statement":
            return _papers(blank, Invoice())
        return [blank._replace(code=blank.code or cause)]
    if not invoice:
        return _papers(blank, Invoice())
    if reading.type == "payroll":
        return _payroll(blank, document, invoice)
    if is_cost(location.path, reading.type):
        return _entered_cost(blank, document, invoice)
    if invoice.currency == "EUR" or (status == "not_an_invoice" and not is_receipt(reading)):
        return _entries_in_euros(location, blank, document, invoice)
    invoice, conversion, waits = to_euros(invoice, document.choices.exchange_rate, location.rates)
    blank = blank._replace(conversion=str(conversion))
    entries = _entries_in_euros(location, blank, document, invoice)
    if waits:
        why = findings_text([waits])
        return [e._replace(findings=why) if e.code == "currency" else e for e in entries]
    return [e.noting("ecb_rate") if conversion.source == "ecb" else e for e in entries]


def _payroll(blank: Entry, document: DecidedDocument, invoice: Invoice) -> list[Entry]:
    """A payslip is no invoice, but its employer declares it, in whichever folder it lies."""
    if is_entered(blank.path):
        blank = blank._replace(payees=invoice.item_count or 0)
        slip = with_payslip(blank.folder_of, invoice).payslip
    else:
        slip = payslips.corrected(invoice.payslip, document.choices.fields)
    papers = _papers(blank, invoice)
    if slip and slip.employer and _is_taxpayer(slip.employer):
        owners = sorted({slip.employer, blank.folder_of} - {ANYONE})
        papers = [papers[0]._replace(taxpayer=owner) for owner in owners]
    papers = [_with_pay(paper, slip) for paper in papers] if slip else papers
    return [p.noting(payslips.EXCLUDED) if _is_excluded(p, document) else p for p in papers]


def _with_pay(paper: Entry, slip: Payslip) -> Entry:
    paper = paper._replace(operation_date=_iso(slip.day))
    if slip.employer and paper.taxpayer not in (slip.employer, slip.employee):
        return paper._replace(counterparty=slip.employer).noting(payslips.MISFILED)
    paper = paper._replace(counterparty=slip.employee, name=slip.name)
    if slip.employer != paper.taxpayer or not slip.gross:
        return paper
    return paper._replace(irpf_base=slip.gross, irpf=slip.withheld, total=slip.net)


def _is_excluded(entry: Entry, document: DecidedDocument) -> bool:
    """When one client excludes a document, the other party's own copy of it still counts."""
    by_another = document.excluded_by.isdisjoint((ANYONE, entry.taxpayer))
    return bool(document.excluded_by) and not (by_another and entry.taxpayer == entry.folder_of)


def _entered_cost(blank: Entry, document: DecidedDocument, invoice: Invoice) -> list[Entry]:
    """A paper with a category, by which income tax finds it. An excluded one has none."""
    if not blank.code:
        blank = blank._replace(
            total=invoice.total,
            counterparty=invoice.issuer_tax_id or "",
            name=invoice.issuer_name,
            category=document.choices.category or invoice.topic or "",
            irpf_share=document.choices.irpf_share,
        )
    return _papers(blank, invoice)


def _entries_in_euros(
    location: Location, blank: Entry, document: DecidedDocument, invoice: Invoice
) -> list[Entry]:
    """`invoice` has the amounts to book. One that is still in another currency is left out."""
    reading, status = document.reading, document.status
    if status == "not_an_invoice":
        listed = _non_invoice_entries(blank, document, invoice)
        accounted = any(
            entry.taxpayer == location.client or not location.client for entry in listed
        )
        return listed if accounted else listed + _papers(blank, invoice)
    entry = _with_invoice_fields(blank, document, invoice)
    sides = _parties(location.client, invoice, status == "ok")
    if reading.listed:  # a seller's list is no invoice for the buyer
        sides = [("issued", reading.listed.owner)]
    elif is_entered(location.path):  # nor is what she entered in the other party's books
        sides = [(side, taxpayer) for side, taxpayer in sides if taxpayer == location.client]
        entry = _as_takings(entry, document) if is_takings(location.client, invoice) else entry
    entries = [_for_party(entry, document, invoice, side, taxpayer) for side, taxpayer in sides]
    if location.client and all(taxpayer != location.client for _, taxpayer in sides):
        day = UNDATED if _has_absurd_date(document) else entry.issue_date
        entries.append(entry._replace(side="misfiled", day=day or UNDATED))
    return entries


def _as_takings(entry: Entry, document: DecidedDocument) -> Entry:
    """A sheet of takings may hold the same day. Accepting the entry says that it does not."""
    entry = entry._replace(listed="takings")
    return entry.noting("apart") if document.choices.accept else entry


def _has_absurd_date(document: DecidedDocument) -> bool:
    """Such a document may be of any period, so it waits in all of them."""
    return any(failure.says == "date_absurd" for failure in document.failures)


def _is_taxpayer(tax_id: str | None) -> bool:
    return bool(tax_id and taxid.check_spanish(tax_id).valid)


def _named_sides(invoice: Invoice) -> list[tuple[EntrySide, str]]:
    ids: dict[str | None, EntrySide] = {
        invoice.issuer_tax_id: "issued",
        invoice.recipient_tax_id: "received",
    }
    return [(side, tax_id) for tax_id, side in ids.items() if tax_id and _is_taxpayer(tax_id)]


def _papers(blank: Entry, invoice: Invoice) -> list[Entry]:
    """It is the paper of the folder's client, else of those whom it names, else of anyone."""
    owners = [blank.folder_of] if blank.folder_of else [i for _, i in _named_sides(invoice)]
    # It is on neither side. As a purchase it would take its owner's defaults.
    paper = blank._replace(side="issued", code=PAPER, issue_date=_iso(invoice.issue_date))
    if paper.type == "bank_statement":  # the first of the days that it covers
        paper = paper._replace(operation_date=_iso(invoice.operation_date))
    return [paper._replace(taxpayer=owner) for owner in owners or [ANYONE]]


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _non_invoice_entries(blank: Entry, document: DecidedDocument, invoice: Invoice) -> list[Entry]:
    """Those that are listed with a reason, so that nobody misses them."""
    if is_receipt(document.reading):
        return _receipt_entries(blank, document, invoice)
    entry = blank._replace(
        day=_iso(invoice.issue_date) or UNDATED,
        issue_date=_iso(invoice.issue_date),
        number=invoice.number,
        total=invoice.total,
    )
    if "customs" in invoice.legends:
        # The importer deducts it. It waits for the folder's client too, in case it was misread.
        entry = entry._replace(code=blank.code or "customs", lines=_lines(invoice))
        named = [i for side, i in _named_sides(invoice) if side == "received"]
        owners = sorted({*named, blank.folder_of} - {ANYONE}) or [ANYONE]
        return [entry._replace(taxpayer=owner) for owner in owners]
    if not invoice.vat_total or blank.type in ("tax_form", "bank_statement"):
        return []
    entry = entry._replace(code=blank.code or "not_an_invoice")  # a proforma or the like
    return [entry._replace(taxpayer=i, side=side) for side, i in _named_sides(invoice)]


def _receipt_entries(blank: Entry, document: DecidedDocument, invoice: Invoice) -> list[Entry]:
    """A receipt counts once it is accepted. Its number may be a policy's, the same every month."""
    key = KEY_START + (
        f"{invoice.issuer_tax_id}|{invoice.issue_date}|{_printed_total(document.reading)}|{invoice.number}"
    )
    entry = _with_invoice_fields(blank, document, invoice)._replace(
        key=key if invoice.issue_date else blank.key,
        code=blank.code or ("" if document.choices.accept else RECEIPT),
    )
    found = [_for_party(entry, document, invoice, *party) for party in _named_sides(invoice)]
    return [e._replace(regime="exempt") if e.regime == "domestic" else e for e in found]


def _printed_total(reading: Reading) -> int | None:
    """In its own currency, so that a key does not change with an exchange rate."""
    return reading.invoice.total if reading.invoice else None


def _lines(invoice: Invoice) -> tuple[Line, ...]:
    return tuple(
        [Line(v.rate, v.base or 0, v.amount, v.surcharge_rate, v.surcharge) for v in invoice.vat]
    )


def _parties(client: str, invoice: Invoice, sound: bool) -> list[tuple[EntrySide, str]]:
    """The parties with a Spanish tax id. An unknown party is taken for the folder's client, or anyone."""
    ids: dict[EntrySide, str | None] = {
        "issued": invoice.issuer_tax_id,
        "received": invoice.recipient_tax_id,
    }
    if "customs" in invoice.legends:  # it has no seller, and the agent sells nothing by it
        del ids["issued"]
    named = {tax_id: side for side, tax_id in ids.items() if tax_id and _is_taxpayer(tax_id)}
    found = [(side, tax_id) for tax_id, side in named.items()]
    unknown = [
        side for side, tax_id in ids.items() if not tax_id or taxid.is_valid(tax_id) is False
    ]
    if (
        sound and "issued" in unknown and "outside_eu" in invoice.legends
    ):  # such a seller needs no id
        unknown.remove("issued")
    if "customs" in invoice.legends and client:  # a misread importer must not lose it in silence
        unknown = ["received"]
    if unknown and client not in named:
        found.append((unknown[-1], client or ANYONE))
    return found


def _with_invoice_fields(blank: Entry, document: DecidedDocument, invoice: Invoice) -> Entry:
    reading = document.reading
    key = invoice_key(reading)
    if not key and not document.choices.accept and invoice.issue_date and invoice.issuer_tax_id:
        # With no number, documents of one issuer, day and total may be copies: they share a key.
        key = f"?{invoice.issuer_tax_id}|{invoice.issue_date}|{_printed_total(reading)}"
    adds_up = not any(failure.id in _SUMS for failure in document.failures)
    # A lawyer's fee may mention a lease, so a professional's withholding rate outweighs the word.
    says_rent, fee = "rent" in invoice.legends, invoice.irpf_rate in rates.PROFESSIONAL_IRPF
    nature = document.choices.nature
    retyped = "type" in document.choices.fields and reading.origin != "typed"
    unsettled = 2 * bool(document.failures) + (not document.applied)
    if is_entered(blank.path):  # the invoice itself says more than what was typed of it
        unsettled += 4
    return blank._replace(
        key=key or blank.key,
        figures=figures_of(reading) if adds_up else "",
        rank=unsettled * len(_ORIGINS) + _ORIGINS.index(reading.origin),
        number=invoice.number,
        issue_date=_iso(invoice.issue_date),
        operation_date=_iso(invoice.operation_date),
        total=invoice.total,
        lines=_lines(invoice),
        irpf=invoice.irpf,
        irpf_base=(invoice.irpf_base or invoice.base or 0) if invoice.irpf else 0,
        irpf_rate=invoice.irpf_rate or 0,
        premises=" ".join(invoice.premises),
        payee_key=invoice.payee_key or "",
        rent=nature == "rent" if nature else says_rent and not fee,
        notes="rent_mentioned" if says_rent and fee and not nature else "",
        outdated=" ".join(map(str, document.outdated)),
        was_receipt=retyped and is_receipt(replace(reading, type="other")),
    )


def _for_party(
    entry: Entry, document: DecidedDocument, invoice: Invoice, side: EntrySide, taxpayer: str
) -> Entry:
    choices, sale = document.choices, side == "issued"
    other = invoice.recipient_tax_id if sale else invoice.issuer_tax_id
    undated = _has_absurd_date(document)
    entry = entry._replace(
        taxpayer=taxpayer,
        side=side,
        day=UNDATED if undated else _day(invoice, sale, choices.received, choices.paid),
        counterparty=other or "",
        name=invoice.recipient_name if sale else invoice.issuer_name,
        province=(invoice.recipient_province if sale else invoice.issuer_province) or "",
        deductible=WHOLE if sale or choices.deductible is None else choices.deductible,
        irpf_share=None if sale else choices.irpf_share,
        capital_good=bool(choices.capital_good),
    )
    # A substitution that withholds nothing may cancel its original's withholding, so it is dated too.
    if not sale and (
        entry.irpf or (invoice.corrects and invoice.corrects.method == "substitution")
    ):
        issued = None if undated else entry.issue_date
        entry = entry._replace(withheld_on=choices.paid or issued or UNDATED)
        entry = entry if choices.paid else entry.noting("paid_assumed")
    if document.excluded_by and not _is_excluded(entry, document):
        waits = is_receipt(document.reading) and not choices.accept
        entry = entry._replace(code=RECEIPT if waits else "")
    if entry.code:
        return entry
    named = taxpayer == (invoice.issuer_tax_id if sale else invoice.recipient_tax_id)
    if not named and not sale and entry.type == "simplified_invoice":
        return entry._replace(code="no_buyer")
    if document.failures:
        entry = entry if invoice.currency == "EUR" else entry.noting(NOT_IN_EUROS)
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
