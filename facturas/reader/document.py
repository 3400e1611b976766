"""One document's tokens through the searches, to a reading."""

from dataclasses import replace

from facturas.domain import rates
from facturas.domain.categories import topic_of
from facturas.domain.invoice import INVOICE_TYPES, DocumentType, Reading
from facturas.domain.particulars import with_particulars
from facturas.reader.candidates.dates import dates_in
from facturas.reader.candidates.mentions import parties_in
from facturas.reader.candidates.numbers import numbers_in
from facturas.reader.choose.amounts import choose_amounts
from facturas.reader.choose.captioned import offer_captioned
from facturas.reader.choose.choices import Choices
from facturas.reader.choose.countries import with_countries
from facturas.reader.choose.customs import customs_fields
from facturas.reader.choose.dates import choose_dates
from facturas.reader.choose.items import items_in
from facturas.reader.choose.kind import choose_kind
from facturas.reader.choose.names import choose_names
from facturas.reader.choose.notes import Notes
from facturas.reader.choose.number import choose_number, referred_number
from facturas.reader.choose.parties import choose_parties
from facturas.reader.choose.payslips import payslip_in
from facturas.reader.choose.sign import as_correction
from facturas.reader.choose.treatment import legends_in, with_tax_system
from facturas.reader.doubts import doubts_about
from facturas.reader.headings import Headings


def read_document(headings: Headings, pages: tuple[int, ...]) -> Reading:
    """The fields and the reader's doubts. The checks come afterwards."""
    notes = Notes()
    choices = _choose(headings, notes)
    kind = choices.kind
    layout = offer_captioned(headings, choices, notes)
    return Reading(
        type=choices.type,
        confidence=kind.confidence,
        signals=tuple(signal.says for signal in kind.signals),
        alternative=kind.alternative,
        pages=pages,
        invoice=customs_fields(choices) or choices.invoice,
        doubts=doubts_about(choices),
        evidence=notes.evidence,
        options=notes.options,
        layout=layout,
    )


def _choose(headings: Headings, notes: Notes) -> Choices:
    text = headings.text
    amounts = choose_amounts(headings, notes)
    kind = choose_kind(text, amounts.taxed, amounts.total is not None, notes)
    numbers = numbers_in(
        headings, kind.own_word, kind.title.candidate.token if kind.title else None
    )
    number = choose_number(text, numbers, notes)
    own = number.best.candidate if number.best else None
    all_dates = dates_in(
        headings, numbers, own, amounts.total.token if amounts.total else None, kind.own_word
    )
    dates = choose_dates(text, all_dates, notes)
    ids = parties_in(headings, own.token if own else None)
    for party in ids:
        party.withheld = bool(amounts.invoice.irpf) and amounts.invoice.irpf_rate != rates.RENT_IRPF
        party.ticket = kind.type == "simplified_invoice"
    parties = choose_parties(text, ids, notes)
    issuer, recipient = (w.candidate if w else None for w in (parties.issuer, parties.recipient))
    issuer_name, recipient_name = choose_names(text, issuer, recipient, notes)
    invoice = replace(
        amounts.invoice,
        number=number.value,
        issue_date=dates.issued,
        operation_date=dates.operated,
        issuer_tax_id=issuer.tax_id if issuer else None,
        issuer_name=issuer_name,
        recipient_tax_id=recipient.tax_id if recipient else None,
        recipient_name=recipient_name,
    )
    invoice = with_countries(text, invoice, issuer, recipient)
    items = items_in(text, invoice)
    invoice = replace(
        invoice,
        legends=legends_in(text, invoice, items, parties.outside_eu),
        topic=topic_of((item.text for item in items), " ".join([p.text for p in text.of])),
    )
    invoice = with_tax_system(text, invoice, amounts)
    if kind.type == "payroll":
        invoice = replace(invoice, payslip=payslip_in(text))
    else:
        invoice = with_particulars(invoice, (phrase.text for phrase in text.of))
    reduces = kind.type in INVOICE_TYPES and (invoice.total or 0) < 0
    type: DocumentType = "credit_note" if reduces else kind.type
    certain = True
    if type == "credit_note":
        corrected = referred_number(
            numbers, number.value, "corrected", "replaced", "invoice", "copy"
        )
        invoice, certain = as_correction(text, invoice, kind, amounts, corrected)
    elif type == "invoice" and (ticket := referred_number(numbers, number.value, "simplified")):
        invoice = replace(invoice, replaces=ticket)
    return Choices(
        text, type, invoice, kind, amounts, number, dates, parties, certain, numbers, all_dates, ids
    )
