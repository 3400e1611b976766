"""One document's tokens through the searches, to a reading."""

from dataclasses import replace

from facturas.domain.invoice import INVOICE_TYPES, Invoice, Reading
from facturas.reader.candidates.figures import figures_in
from facturas.reader.candidates.mentions import parties_in
from facturas.reader.candidates.numbers import dates_in, numbers_in
from facturas.reader.candidates.originals import original_in
from facturas.reader.captions import Headings
from facturas.reader.choose.amounts import choose_amounts
from facturas.reader.choose.choice import Notes
from facturas.reader.choose.identity import choose_dates, choose_number, referred_number
from facturas.reader.choose.kind import choose_kind
from facturas.reader.choose.parties import choose_parties
from facturas.reader.choose.treatment import as_correction, legends_in, tax_system
from facturas.reader.notations import PROFORMA_NUMBER


def read_document(headings: Headings) -> Reading:
    """The fields and the reader's doubts. The checks come afterwards."""
    notes, text = Notes(), headings.text
    figures = figures_in(text, headings)
    if original := original_in(text, figures):
        figures = [figure for figure in figures if figure not in original.figures]
    invoice, closing = choose_amounts(text, headings, figures, notes)
    taxed = any(w.candidate.quota.named("vat") or closing.closes for w in closing.pairs)
    kind = choose_kind(text, taxed, closing.total is not None, notes)

    numbers = numbers_in(text, headings)
    number, number_token = choose_number(text, numbers, kind.word, notes)
    if number and kind.type in INVOICE_TYPES and PROFORMA_NUMBER.match(number):
        notes.doubt("document_type", "two_types", "proforma")
    candidates = parties_in(text, headings, number_token)
    for party in candidates:
        # Companies suffer withholding only on rent, at 19 %.
        party.withheld = bool(invoice.irpf) and invoice.irpf_rate != 1900
        party.ticket = kind.type == "simplified_invoice"
    parties = choose_parties(text, candidates, notes)
    american = parties.outside_eu or invoice.currency == "USD"
    issued, operated = choose_dates(
        dates_in(text, headings), numbers, number_token, kind.word, american, notes
    )

    invoice = replace(
        invoice,
        number=number,
        issue_date=issued,
        operation_date=operated,
        issuer_tax_id=parties.issuer_tax_id,
        issuer_name=parties.issuer_name,
        recipient_tax_id=parties.recipient_tax_id,
        recipient_name=parties.recipient_name,
        legends=legends_in(text, invoice, parties.outside_eu),
    )
    invoice = replace(invoice, tax_system=tax_system(text, invoice, closing, notes))
    document_type = kind.type
    if document_type in ("invoice", "simplified_invoice") and (invoice.total or 0) < 0:
        document_type = "credit_note"
    if document_type == "credit_note":
        corrected = referred_number(numbers, number, "corrected", "replaced", "invoice", "copy")
        invoice = as_correction(text, invoice, kind.word, corrected, original, notes)
    elif document_type == "invoice":
        total = closing.total.candidate if closing.total else None
        announced = any(not token.start for token in text.labelled("correction"))
        if announced or (total and total.says("in_your_favour")):
            notes.doubt("sign", "two_types", "credit_note")
        invoice = replace(invoice, replaces=referred_number(numbers, number, "simplified"))
    if (
        document_type == "tax_form"
        and any(s.startswith("terms") for s in kind.signals)
        and len(text.labelled("customs")) > 2
        and not text.says("form")
    ):
        invoice = Invoice(
            issue_date=issued,
            recipient_tax_id=parties.recipient_tax_id or parties.issuer_tax_id,
            legends=("customs",),
        )
    return Reading(
        type=document_type,
        confidence=kind.confidence,
        signals=kind.signals,
        alternative=kind.alternative,
        invoice=invoice,
        doubts=tuple(dict.fromkeys(notes.doubts)),
        evidence=notes.evidence,
    )
