"""UN/CEFACT Cross Industry Invoice, as in Factur-X. Second names are those of ZUGFeRD 1."""

from facturas.domain.content import Statement
from facturas.domain.invoice import Invoice, VatLine
from facturas.sources.einvoice.fields import Node, by_rate, european, only_totals


def statement(root: Node) -> Statement:
    header = root.at("ExchangedDocument", "HeaderExchangedDocument")
    trade = root.at("SupplyChainTradeTransaction", "SpecifiedSupplyChainTradeTransaction")
    agreement, delivery, settlement = (
        trade.at(f"ApplicableHeaderTrade{name}", f"ApplicableSupplyChainTrade{name}")
        for name in ("Agreement", "Delivery", "Settlement")
    )
    sums = settlement.at(
        "SpecifiedTradeSettlementHeaderMonetarySummation",
        "SpecifiedTradeSettlementMonetarySummation",
    )
    currency = settlement.text("InvoiceCurrencyCode") or "EUR"
    totals = (
        t for t in sums.all("TaxTotalAmount") if t.element.get("currencyID", currency) == currency
    )
    stated = next((total.number() for total in totals), None)
    rows = settlement.all("ApplicableTradeTax")
    seller, buyer = agreement.at("SellerTradeParty"), agreement.at("BuyerTradeParty")
    invoice = Invoice(
        number=header.text("ID"),
        issue_date=header.day("IssueDateTime/DateTimeString"),
        operation_date=delivery.day(
            "ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString"
        ),
        issuer_tax_id=_tax_id(seller),
        issuer_name=seller.text("Name"),
        recipient_tax_id=_tax_id(buyer),
        recipient_name=buyer.text("Name"),
        currency=currency,
        vat=by_rate(map(_line, rows))
        or only_totals(sums.number("TaxBasisTotalAmount"), stated or 0),
        stated_vat_total=stated if rows else None,
        total=sums.number("GrandTotalAmount"),
        item_count=max(len(trade.all("IncludedSupplyChainTradeLineItem")), 8),
    )
    return european(
        "CII",
        invoice,
        header.text("TypeCode") or "380",
        {row.text("CategoryCode") or "" for row in rows if row.number("BasisAmount") != 0},
        seller.text("PostalTradeAddress/CountryID"),
        settlement.text("InvoiceReferencedDocument/IssuerAssignedID"),
        trade.words("*/SpecifiedTradeProduct/Name"),
    )


def _line(row: Node) -> VatLine:
    tax = row.number("CalculatedAmount") or 0
    rate = row.number("RateApplicablePercent", "ApplicablePercent")
    return VatLine(rate if tax else rate or 0, row.number("BasisAmount"), tax)


def _tax_id(party: Node) -> str | None:
    ids = party.all("SpecifiedTaxRegistration/ID")
    ids.sort(key=lambda node: node.element.get("schemeID") != "VA")
    return ids[0].tax_id() if ids else None
