"""Facturae's other taxes, optional amounts, currencies and foreign parties."""

import pytest

from tests.einvoices import tag
from tests.papers import facturae, facturae_tax, read, said

IVA = facturae_tax("01", "21.00", "100.00", "21.00")
SELLER, BUYER = b"ESB12345674", b"ESB87654323"


def invoice(taxes=IVA, total="121.00", totals="", currency="", items=""):
    issue = tag("IssueDate", "2026-11-15") + tag("InvoiceCurrencyCode", currency)
    return facturae(
        tag(
            "Invoice",
            tag("InvoiceHeader", tag("InvoiceNumber", "155") + tag("InvoiceSeriesCode", "01"))
            + tag("InvoiceIssueData", issue)
            + tag("TaxesOutputs", taxes)
            + tag("InvoiceTotals", totals + tag("TotalExecutableAmount", total))
            + tag("Items", items),
        )
    )


def figures(data):
    reading = read(data, "a.xml")
    i = reading.invoice
    return said(reading), i.base, i.vat_total, i.surcharge, i.other, i.total


def abroad(data, tax_id, new, residence, country=""):
    stated = b"<TaxIdentificationNumber>%b" % tax_id
    head, tail = data.split(stated)
    address = tag("OverseasAddress/CountryCode", country).encode()
    identity = f"{tag('ResidenceTypeCode', residence)}<TaxIdentificationNumber>{new}".encode()
    return head + identity + tail.replace(b"</CorporateName>", b"</CorporateName>" + address, 1)


def test_the_series_is_kept_apart_too():
    found = read(invoice(), "a.xml").invoice
    assert (found.series, found.number) == ("01", "01155")


def test_an_excise_inside_the_base_counts_once():
    taxes = facturae_tax("07", "5.01", "102.00", "5.11") + facturae_tax(
        "01", "21", "107.11", "22.49"
    )
    totals = tag("TotalGrossAmountBeforeTaxes", "102.00") + tag("TotalTaxOutputs", "27.60")
    assert figures(invoice(taxes, "129.60", totals)) == ([], 10711, 2249, 0, 0, 12960)
    assert figures(invoice(taxes, "130.60", totals))[0] == ["total_wrong"]


def test_a_levy_outside_the_base_stays_beside_an_excise():
    taxes = IVA + facturae_tax("07", "5", "95.24", "4.76") + facturae_tax("05", "2", "100", "2.00")
    assert figures(invoice(taxes, "123.00")) == ([], 10000, 2100, 0, 200, 12300)


def test_a_recargo_written_as_another_tax():
    taxes = IVA + facturae_tax("05", "5.20", "100.00", "5.20")
    data = invoice(taxes, "126.20", tag("TotalTaxOutputs", "26.20"))
    assert figures(data) == ([], 10000, 2100, 520, 0, 12620)


def test_a_payment_in_kind_does_not_lower_the_total():
    data = invoice(total="71.00", totals=tag("PaymentInKind/PaymentInKindAmount", "50.00"))
    assert figures(data) == ([], 10000, 2100, 0, 0, 12100)


@pytest.mark.parametrize(
    ("stated", "doubts"), [("21.00", []), ("12.00", ["vat_total_wrong"]), ("", ["vat_not_printed"])]
)
def test_a_tax_with_no_amount_needs_the_total_of_taxes(stated, doubts):
    bare = IVA.replace("<TaxAmount><TotalAmount>21.00</TotalAmount></TaxAmount>", "")
    data = invoice(bare, totals=tag("TotalTaxOutputs", stated))
    assert figures(data) == (doubts, 10000, 2100, 0, 0, 12100)


def test_dollars_count_by_their_stated_equivalent():
    def in_euros(taxes, dollars, euros):
        amount = f"<TotalAmount>{dollars}</TotalAmount>"
        return taxes.replace(amount, amount + tag("EquivalentInEuros", euros))

    half = in_euros(IVA, "100.00", "90.00")
    whole = in_euros(half, "21.00", "18.90")
    assert figures(invoice(whole, currency="USD")) == ([], 9000, 1890, 0, 0, 10890)
    currencies = [
        read(data, "a.xml").invoice.currency
        for data in (
            invoice(whole, currency="USD"),
            invoice(half, currency="USD"),
            invoice(whole, "150.00", currency="USD"),
        )
    ]
    assert currencies == ["EUR", "USD", "USD"]


UNTAXED = invoice(facturae_tax("01", "0", "100.00", "0"), "100.00")


@pytest.mark.parametrize(
    ("party", "tax_id", "place"),
    [
        (("123456789", "E", "USA"), "123456789", "US"),
        (("123456789", "E", "KAZ"), "123456789", "ZZ"),
        (("123456789", "E"), "123456789", "ZZ"),
        (("11999999998", "U", "FRA"), "FR11999999998", "FR"),
        (("FR11999999998", "U"), "FR11999999998", "EU"),
    ],
)
def test_a_buyer_abroad(party, tax_id, place):
    found = read(abroad(UNTAXED, BUYER, *party), "a.xml").invoice
    assert (found.recipient_tax_id, found.recipient_country) == (tax_id, place)


@pytest.mark.parametrize(("residence", "legends"), [("E", ("outside_eu",)), ("U", ())])
def test_a_seller_abroad_is_known_by_its_residence(residence, legends):
    reading = read(abroad(UNTAXED, SELLER, "123456789", residence), "a.xml")
    found = reading.invoice
    assert (reading.status, found.tax_system, found.legends) == ("ok", "foreign", legends)


def test_items_part_the_untaxed_base_if_they_add_up_to_it():
    def item(amount, code, reason):
        event = tag("SpecialTaxableEventCode", code) + tag("SpecialTaxableEventReason", reason)
        return tag("InvoiceLine", tag("GrossAmount", amount) + tag("SpecialTaxableEvent", event))

    def lines(goods):
        items = item(goods, "01", "Art. 25 LIVA") + item(30, "02", "Inversión del sujeto pasivo")
        data = invoice(facturae_tax("01", "0", "100.00", "0"), "100.00", items=items)
        return [(line.legend, line.base) for line in read(data, "a.xml").invoice.vat]

    assert lines(70) == [("eu_goods", 7000), ("reverse_charge", 3000)]
    assert lines(75) == [(None, 10000)]
