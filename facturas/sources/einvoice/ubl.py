"""UBL 2.1 invoices and credit notes."""

from dataclasses import replace

from facturas.domain import places
from facturas.domain.content import Statement
from facturas.domain.invoice import Invoice, VatLine
from facturas.sources.einvoice.en16931 import Codes, european, legend_of
from facturas.sources.einvoice.fields import Node, by_rate, is_tax_id, only_totals, vat_in_euros
from facturas.sources.einvoice.meaning import Said


def statement(root: Node, credit_note: bool) -> Statement:
    currency = root.text("DocumentCurrencyCode") or "EUR"
    # The tax total comes a second time when the tax is accounted in another currency.
    taxes = [
        t
        for t in root.all("TaxTotal")
        if t.at("TaxAmount").element.get("currencyID", currency) == currency
    ]
    rows = [row for total in taxes for row in total.all("TaxSubtotal")]
    stated = sum(total.number("TaxAmount") or 0 for total in taxes)
    sums = root.at("LegalMonetaryTotal", "RequestedMonetaryTotal")
    seller, buyer = (
        root.at("AccountingSupplierParty/Party"),
        root.at("AccountingCustomerParty/Party"),
    )
    issued, items = (
        root.day("IssueDate"),
        root.all("InvoiceLine", "CreditNoteLine", "DebitNoteLine"),
    )
    operated, doubts = root.operation_day(issued, "TaxPointDate", "Delivery/ActualDeliveryDate")
    invoice = Invoice(
        number=root.text("ID"),
        issue_date=issued,
        operation_date=operated,
        issuer_tax_id=_tax_id(seller),
        issuer_name=_name(seller),
        recipient_tax_id=_tax_id(buyer),
        recipient_name=_name(buyer),
        currency=currency,
        printed_euros=vat_in_euros(root.all("TaxTotal/TaxAmount"), currency),
        vat=by_rate(map(_line, rows)) or only_totals(sums.number("TaxExclusiveAmount"), stated),
        stated_vat_total=stated if rows else None,
        total=sums.number("TaxInclusiveAmount", "PayableAmount"),
        item_count=max(len(items), 8),
        issuer_country=_place(seller),
        issuer_province=_province(seller),
        recipient_country=_place(buyer),
        recipient_province=_province(buyer),
    )
    if (withheld := root.first("WithholdingTaxTotal")) and invoice.total is not None:
        invoice = _less_withholding(invoice, withheld, sums)
    used = [row for row in rows if row.number("TaxableAmount") != 0]
    codes = Codes(
        "381" if credit_note else root.text("InvoiceTypeCode") or "380",
        {row.text("TaxCategory/ID") or "" for row in used},
        {row.text("TaxCategory/TaxExemptionReasonCode") or "" for row in used},
        root.text("InvoicePeriod/DescriptionCode"),
        root.text("BillingReference/InvoiceDocumentReference/ID"),
    )
    said = Said(
        root.texts("Note") + [t for r in used for t in r.texts("TaxCategory/TaxExemptionReason")],
        [item.words("Item/Name", "Item/Description") for item in items[:200]],
        {
            quantity.element.get("unitCode", "")
            for quantity in root.all("*/InvoicedQuantity", "*/CreditedQuantity")
        },
        shipped=bool(root.first("DeliveryTerms/ID", "*/Item/OriginCountry")),
    )
    return european("UBL", invoice, codes, said, doubts)


def _line(row: Node) -> VatLine:
    tax = row.number("TaxAmount") or 0
    rate = row.number("TaxCategory/Percent", "Percent")
    legend = legend_of(
        row.text("TaxCategory/ID"),
        row.text("TaxCategory/TaxExemptionReasonCode"),
        row.texts("TaxCategory/TaxExemptionReason"),
    )
    base = row.number("TaxableAmount")
    return VatLine(rate, base, tax) if tax else VatLine(rate or 0, base, 0, legend=legend)


def _province(party: Node) -> str | None:
    address = party.at("PostalAddress")
    country = address.text("Country/IdentificationCode")
    return places.province_of_postcode(address.text("PostalZone"), country)


def _place(party: Node) -> str | None:
    address = party.at("PostalAddress")
    return places.of_code(address.text("Country/IdentificationCode"), address.text("PostalZone"))


def _less_withholding(invoice: Invoice, withheld: Node, sums: Node) -> Invoice:
    amount, row = withheld.number("TaxAmount") or 0, withheld.at("TaxSubtotal")
    amount = abs(amount) if (invoice.total or 0) >= 0 else -abs(amount)
    gross = sums.number("TaxInclusiveAmount")
    return replace(
        invoice,
        irpf=amount,
        irpf_rate=row.number("TaxCategory/Percent", "Percent"),
        irpf_base=row.number("TaxableAmount"),
        total=invoice.total if gross is None else gross - amount,
    )


def _tax_id(party: Node) -> str | None:
    schemes = sorted(party.all("PartyTaxScheme"), key=lambda s: s.text("TaxScheme/ID") != "VAT")
    found = next(filter(None, (scheme.tax_id("CompanyID") for scheme in schemes)), None)
    others = party.all("PartyLegalEntity/CompanyID", "PartyIdentification/ID", "EndpointID")
    return found or next(filter(is_tax_id, (other.tax_id() or "" for other in others)), None)


def _name(party: Node) -> str | None:
    person = " ".join(
        filter(None, (party.text("Person/FirstName"), party.text("Person/FamilyName")))
    )
    return party.text("PartyLegalEntity/RegistrationName", "PartyName/Name") or person or None
