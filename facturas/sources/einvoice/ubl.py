"""UBL 2.1 invoices and credit notes."""

from dataclasses import replace

from facturas.domain.content import Statement
from facturas.domain.invoice import Invoice, VatLine
from facturas.sources.einvoice.fields import Node, by_rate, european, only_totals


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
    invoice = Invoice(
        number=root.text("ID"),
        issue_date=root.day("IssueDate"),
        operation_date=root.day("TaxPointDate", "Delivery/ActualDeliveryDate"),
        issuer_tax_id=_tax_id(seller),
        issuer_name=_name(seller),
        recipient_tax_id=_tax_id(buyer),
        recipient_name=_name(buyer),
        currency=currency,
        vat=by_rate(map(_line, rows)) or only_totals(sums.number("TaxExclusiveAmount"), stated),
        stated_vat_total=stated if rows else None,
        total=sums.number("TaxInclusiveAmount", "PayableAmount"),
        item_count=max(len(root.all("InvoiceLine", "CreditNoteLine")), 8),
    )
    if (withheld := root.first("WithholdingTaxTotal")) and invoice.total is not None:
        invoice = _less_withholding(invoice, withheld, sums)
    return european(
        "UBL",
        invoice,
        "381" if credit_note else root.text("InvoiceTypeCode") or "380",
        {row.text("TaxCategory/ID") or "" for row in rows if row.number("TaxableAmount") != 0},
        seller.text("PostalAddress/Country/IdentificationCode"),
        root.text("BillingReference/InvoiceDocumentReference/ID"),
        root.words("*/Item/Name", "*/Item/Description"),
    )


def _line(row: Node) -> VatLine:
    tax = row.number("TaxAmount") or 0
    rate = row.number("TaxCategory/Percent", "Percent")
    return VatLine(rate if tax else rate or 0, row.number("TaxableAmount"), tax)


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
    return found or party.tax_id("PartyLegalEntity/CompanyID", "PartyIdentification/ID")


def _name(party: Node) -> str | None:
    person = " ".join(
        filter(None, (party.text("Person/FirstName"), party.text("Person/FamilyName")))
    )
    return party.text("PartyLegalEntity/RegistrationName", "PartyName/Name") or person or None
