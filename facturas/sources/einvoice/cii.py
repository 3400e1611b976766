"""UN/CEFACT Cross Industry Invoice, as in Factur-X. Second names are those of ZUGFeRD 1."""

from facturas.domain import places
from facturas.domain.content import Statement
from facturas.domain.invoice import Invoice, VatLine
from facturas.sources.einvoice.en16931 import Codes, european, legend_of
from facturas.sources.einvoice.fields import Node, by_rate, is_tax_id, only_totals, vat_in_euros
from facturas.sources.einvoice.meaning import Said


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
    issued = header.day("IssueDateTime/DateTimeString")
    operated, doubts = settlement.operation_day(
        issued, "ApplicableTradeTax/TaxPointDate/DateString"
    )
    if not operated and not doubts:
        operated, doubts = delivery.operation_day(
            issued, "ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString"
        )
    items = trade.all("IncludedSupplyChainTradeLineItem")
    invoice = Invoice(
        number=header.text("ID"),
        issue_date=issued,
        operation_date=operated,
        issuer_tax_id=_tax_id(seller),
        issuer_name=seller.text("Name"),
        recipient_tax_id=_tax_id(buyer),
        recipient_name=buyer.text("Name"),
        currency=currency,
        printed_euros=vat_in_euros(sums.all("TaxTotalAmount"), currency),
        vat=by_rate(map(_line, rows))
        or only_totals(sums.number("TaxBasisTotalAmount"), stated or 0),
        stated_vat_total=stated if rows else None,
        total=sums.number("GrandTotalAmount"),
        item_count=max(len(items), 8),
        issuer_country=_place(seller),
        issuer_province=_province(seller),
        recipient_country=_place(buyer),
        recipient_province=_province(buyer),
    )
    used = [row for row in rows if row.number("BasisAmount") != 0]
    codes = Codes(
        header.text("TypeCode") or "380",
        {row.text("CategoryCode") or "" for row in used},
        {row.text("ExemptionReasonCode") or "" for row in used},
        settlement.text("ApplicableTradeTax/DueDateTypeCode"),
        settlement.text("InvoiceReferencedDocument/IssuerAssignedID"),
    )
    products = [item.at("SpecifiedTradeProduct") for item in items[:200]]
    said = Said(
        header.texts("IncludedNote/Content")
        + [t for r in used for t in r.texts("ExemptionReason")],
        [product.words("Name", "Description") for product in products],
        {quantity.element.get("unitCode", "") for quantity in trade.all("*/*/BilledQuantity")},
        shipped=bool(
            agreement.first("ApplicableTradeDeliveryTerms/DeliveryTypeCode")
            or any(product.first("OriginTradeCountry") for product in products)
        ),
    )
    return european("CII", invoice, codes, said, doubts)


def _line(row: Node) -> VatLine:
    tax = row.number("CalculatedAmount") or 0
    rate = row.number("RateApplicablePercent", "ApplicablePercent")
    legend = legend_of(
        row.text("CategoryCode"), row.text("ExemptionReasonCode"), row.texts("ExemptionReason")
    )
    base = row.number("BasisAmount")
    return VatLine(rate, base, tax) if tax else VatLine(rate or 0, base, 0, legend=legend)


def _province(party: Node) -> str | None:
    address = party.at("PostalTradeAddress")
    return places.province_of_postcode(address.text("PostcodeCode"), address.text("CountryID"))


def _place(party: Node) -> str | None:
    address = party.at("PostalTradeAddress")
    return places.of_code(address.text("CountryID"), address.text("PostcodeCode"))


def _tax_id(party: Node) -> str | None:
    ids = party.all("SpecifiedTaxRegistration/ID")
    ids.sort(key=lambda node: node.element.get("schemeID") != "VA")
    if ids:
        return ids[0].tax_id()
    registered = party.tax_id("SpecifiedLegalOrganization/ID")
    return registered if registered and is_tax_id(registered) else None
