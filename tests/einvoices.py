"""Invented UBL and CII invoices, from one description."""

from dataclasses import dataclass
from typing import NamedTuple


class Row(NamedTuple):
    category: str = "S"
    base: int = 100
    rate: int = 21
    code: str = ""
    reason: str = ""

    @property
    def tax(self):
        return self.base * self.rate // 100


class Who(NamedTuple):
    tax_id: str = ""
    country: str = ""
    postcode: str = ""
    registry: str = ""


def tag(path, content, attributes=""):
    """Nested elements, or nothing if there is no content."""
    if content == "":
        return ""
    *outer, name = path.split("/")
    element = f"<{name}{attributes}>{content}</{name}>"
    return tag("/".join(outer), element) if outer else element


@dataclass
class EInvoice:
    rows: tuple[Row, ...] = (Row(),)
    code: str = "380"
    seller: Who = Who("ESB12345674")  # noqa: RUF009
    buyer: Who = Who("ESB87654323")  # noqa: RUF009
    note: str = ""
    item: str = "Artículo"
    unit: str = "C62"
    on_payment: bool = False
    tax_point: str = ""
    delivered: str = ""
    delivered_format: str = "102"

    @property
    def total(self):
        return sum(row.base + row.tax for row in self.rows)

    def ubl(self):
        def party(who):
            address = tag("PostalZone", who.postcode) + tag(
                "Country/IdentificationCode", who.country
            )
            return (
                tag("PartyName/Name", "Ejemplo")
                + tag("PostalAddress", address)
                + tag("PartyTaxScheme/CompanyID", who.tax_id)
                + tag("PartyLegalEntity/CompanyID", who.registry)
            )

        def row(r):
            category = tag("ID", r.category) + tag("Percent", r.rate)
            category += tag("TaxExemptionReasonCode", r.code) + tag("TaxExemptionReason", r.reason)
            amounts = tag("TaxableAmount", r.base) + tag("TaxAmount", r.tax)
            return tag("TaxSubtotal", amounts + tag("TaxCategory", category))

        quantity = tag("InvoicedQuantity", 1, f' unitCode="{self.unit}"')
        taxes = tag("TaxAmount", sum(r.tax for r in self.rows)) + "".join(map(row, self.rows))
        parts = (
            tag("ID", "E-1") + tag("IssueDate", "2026-11-15") + tag("InvoiceTypeCode", self.code),
            tag("Note", self.note) + tag("TaxPointDate", self.tax_point),
            tag("InvoicePeriod/DescriptionCode", "432" * self.on_payment),
            tag("AccountingSupplierParty/Party", party(self.seller)),
            tag("AccountingCustomerParty/Party", party(self.buyer)),
            tag("Delivery/ActualDeliveryDate", self.delivered) + tag("TaxTotal", taxes),
            tag("LegalMonetaryTotal/TaxInclusiveAmount", self.total),
            tag("InvoiceLine", quantity + tag("Item/Name", self.item)),
        )
        return tag("Invoice", "".join(parts)).encode()

    def cii(self):
        def party(who):
            address = tag("PostcodeCode", who.postcode) + tag("CountryID", who.country)
            return (
                tag("Name", "Ejemplo")
                + tag("SpecifiedLegalOrganization/ID", who.registry)
                + tag("PostalTradeAddress", address)
                + tag("SpecifiedTaxRegistration/ID", who.tax_id, ' schemeID="VA"')
            )

        def row(r):
            fields = (
                tag("CalculatedAmount", r.tax) + tag("ExemptionReason", r.reason),
                tag("BasisAmount", r.base) + tag("CategoryCode", r.category),
                tag("ExemptionReasonCode", r.code) + tag("RateApplicablePercent", r.rate),
                tag("TaxPointDate/DateString", self.tax_point.replace("-", ""), ' format="102"'),
                tag("DueDateTypeCode", "72" * self.on_payment),
            )
            return tag("ApplicableTradeTax", "".join(fields))

        header = (
            tag("ID", "E-1") + tag("TypeCode", self.code) + tag("IncludedNote/Content", self.note)
        )
        header += tag("IssueDateTime/DateTimeString", "20261115")
        item = tag("SpecifiedTradeProduct/Name", self.item)
        item += tag("SpecifiedLineTradeDelivery/BilledQuantity", 1, f' unitCode="{self.unit}"')
        parties = tag("SellerTradeParty", party(self.seller))
        parties += tag("BuyerTradeParty", party(self.buyer))
        delivered = tag(
            "ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString",
            self.delivered.replace("-", ""),
            f' format="{self.delivered_format}"',
        )
        sums = tag("SpecifiedTradeSettlementHeaderMonetarySummation/GrandTotalAmount", self.total)
        trade = (
            tag("IncludedSupplyChainTradeLineItem", item)
            + tag("ApplicableHeaderTradeAgreement", parties)
            + tag("ApplicableHeaderTradeDelivery", delivered)
            + tag("ApplicableHeaderTradeSettlement", "".join(map(row, self.rows)) + sums)
        )
        whole = tag("ExchangedDocument", header) + tag("SupplyChainTradeTransaction", trade)
        return tag("CrossIndustryInvoice", whole).encode()
