"""Facturae 3.1 to 3.2.2. One file may be a batch between the same two parties."""

from dataclasses import replace

from facturas.domain import legends, places, taxid
from facturas.domain.content import Statement
from facturas.domain.findings import failed
from facturas.domain.invoice import (
    SOME_EU_STATE,
    SOME_THIRD_COUNTRY,
    Corrects,
    DocumentType,
    Invoice,
    Legend,
    VatLine,
)
from facturas.sources.einvoice.facturae_amounts import with_amounts
from facturas.sources.einvoice.fields import Node, by_rate
from facturas.sources.einvoice.meaning import Said, interpreted
from facturas.sources.limits import Refused

_VOLUME_DISCOUNT = "03"  # it reduces, whatever its sign
_EVENTS: dict[str, Legend] = {"01": "exempt", "02": "not_subject"}
_RESIDENCES = {"U": SOME_EU_STATE, "E": SOME_THIRD_COUNTRY}
_UNITS = {"02": "HUR", "03": "KGM", "04": "LTR", "06": "XBX"}  # as UBL and CII name them
_REASON = "SpecialTaxableEvent/SpecialTaxableEventReason"


def statements(root: Node) -> tuple[Statement, ...]:
    seller, buyer = root.at("Parties/SellerParty"), root.at("Parties/BuyerParty")
    parties = Invoice(
        issuer_tax_id=_tax_id(seller),
        issuer_name=_name(seller),
        issuer_country=_place(seller),
        issuer_province=_province(seller),
        recipient_tax_id=_tax_id(buyer),
        recipient_name=_name(buyer),
        recipient_country=_place(buyer),
        recipient_province=_province(buyer),
    )
    syntax = f"Facturae {root.text('FileHeader/SchemaVersion') or ''}".strip()
    found = []
    for node in root.all("Invoices/Invoice"):
        try:
            found.append(_statement(node, parties, syntax))
        except Refused as refused:  # the rest of the batch is still good
            found.append(Statement("invoice", syntax, parties, (refused.finding,)))
    if not found:
        raise Refused("nothing_inside")
    return tuple(found)


def _name(party: Node) -> str | None:
    person = (
        party.text(f"Individual/{part}") for part in ("Name", "FirstSurname", "SecondSurname")
    )
    return party.text("LegalEntity/CorporateName") or " ".join(filter(None, person)) or None


def _province(party: Node) -> str | None:
    return places.province_of_postcode(party.text("*/AddressInSpain/PostCode"))


def _place(party: Node) -> str | None:
    if postcode := party.text("*/AddressInSpain/PostCode"):
        return places.of_code("ES", postcode)
    residence = party.text("TaxIdentification/ResidenceTypeCode") or ""
    return places.of_code(party.text("*/OverseasAddress/CountryCode")) or _RESIDENCES.get(residence)


def _tax_id(party: Node) -> str | None:
    """An EU number may come without its country's letters."""
    stated, place = party.tax_id("TaxIdentification/TaxIdentificationNumber"), _place(party)
    if not stated or taxid.is_valid(stated) or not places.in_other_eu_state(place):
        return stated
    whole = f"{'EL' if place == 'GR' else place}{stated}"
    return whole if taxid.is_valid(whole) else stated


def _number(header: Node) -> str | None:
    return (header.text("InvoiceSeriesCode") or "") + (header.text("InvoiceNumber") or "") or None


def _statement(node: Node, parties: Invoice, syntax: str) -> Statement:
    header, issue = node.at("InvoiceHeader"), node.at("InvoiceIssueData")
    issued, items = issue.day("IssueDate"), node.all("Items/InvoiceLine")
    operated, doubts = issue.operation_day(issued, "OperationDate")
    invoice = replace(
        parties,
        number=_number(header),
        series=header.text("InvoiceSeriesCode"),
        issue_date=issued,
        operation_date=operated,
        currency=issue.text("InvoiceCurrencyCode") or "EUR",
        item_count=max(len(items), 8),
    )
    invoice = _with_untaxed_apart(with_amounts(invoice, node), items)
    said = Said(
        node.texts(
            "LegalLiterals/LegalReference",
            "AdditionalData/InvoiceAdditionalInformation",
            "InvoiceIssueData/InvoiceDescription",
            f"Items/InvoiceLine/{_REASON}",
        ),
        [item.words("ItemDescription") for item in items[:200]],
        {_UNITS.get(item.text("UnitOfMeasure") or "", "") for item in items},
    )
    invoice = interpreted(invoice, {event for item in items if (event := _event(item))}, said)
    kind: DocumentType = (
        "simplified_invoice" if header.text("InvoiceDocumentType") == "FA" else "invoice"
    )
    if header.text("InvoiceClass") in ("OR", "CR") or (invoice.total or 0) < 0:
        corrective = header.at("Corrective")
        replaces = corrective.text("CorrectionMethod") == "01" and (invoice.total or 0) >= 0
        if corrective.text("CorrectionMethod") == _VOLUME_DISCOUNT and (invoice.total or 0) > 0:
            invoice = invoice.negated()
        corrects = Corrects(_number(corrective), "substitution" if replaces else "difference")
        kind, invoice = "credit_note", replace(invoice, corrects=corrects)
    if invoice.tax_system == "none":
        doubts.append(failed("amounts", "no_tax_shown"))
    return Statement(kind, syntax, invoice, tuple(doubts), " ".join(said.items))


def _event(item: Node) -> Legend | None:
    return _EVENTS.get(item.text("SpecialTaxableEvent/SpecialTaxableEventCode") or "")


def _with_untaxed_apart(invoice: Invoice, items: list[Node]) -> Invoice:
    """Only the items say why a base bears no tax. They part it if they add up to it."""
    parts = by_rate(
        VatLine(0, item.number("GrossAmount"), 0, legend=legend)
        for item in items
        if (event := _event(item)) and (legend := legends.why_untaxed(item.texts(_REASON)) or event)
    )
    untaxed = sum(line.base or 0 for line in invoice.vat if line.rate == 0)
    if len(parts) < 2 or sum(part.base or 0 for part in parts) != untaxed:
        return invoice
    return replace(invoice, vat=(*(line for line in invoice.vat if line.rate != 0), *parts))
