import io

import pytest
from pypdf import PdfWriter

from examples.paper import lines, pdf
from tests.papers import bill, facturae, facturae_invoice, facturae_tax, read, read_all, said


def ubl(root="Invoice", seller="ESB12345674", category="S", rate="21", tax="21.00", total="121.00"):
    def party(tag, tax_id):
        return (
            f"<{tag}><Party><PartyName><Name>Ñandú</Name></PartyName><PartyTaxScheme>"
            f"<CompanyID>{tax_id}</CompanyID></PartyTaxScheme></Party></{tag}>"
        )

    return f"""<{root} xmlns="urn:example:ubl"><ID>U-1</ID><IssueDate>2026-11-15</IssueDate>
    <DocumentCurrencyCode>EUR</DocumentCurrencyCode>
    {party("AccountingSupplierParty", seller)}{party("AccountingCustomerParty", "ESB87654323")}
    <TaxTotal><TaxAmount currencyID="SEK">999.00</TaxAmount></TaxTotal>
    <TaxTotal><TaxAmount currencyID="EUR">{tax}</TaxAmount><TaxSubtotal><TaxableAmount>100.00</TaxableAmount>
    <TaxAmount>{tax}</TaxAmount><TaxCategory><ID>{category}</ID><Percent>{rate}</Percent></TaxCategory></TaxSubtotal></TaxTotal>
    <LegalMonetaryTotal><TaxInclusiveAmount>{total}</TaxInclusiveAmount><PayableAmount>1.00</PayableAmount>
    </LegalMonetaryTotal></{root}>""".encode()


def cii(code="380", rates=True):
    def party(tag, tax_id):
        return f'<{tag}><SpecifiedTaxRegistration><ID schemeID="VA">{tax_id}</ID></SpecifiedTaxRegistration></{tag}>'

    row = (
        "<CalculatedAmount>21</CalculatedAmount><BasisAmount>100</BasisAmount>"
        "<RateApplicablePercent>21</RateApplicablePercent>"
    )
    return f"""<CrossIndustryInvoice xmlns="urn:example:cii"><ExchangedDocument><ID>C-1</ID><TypeCode>{code}</TypeCode>
    <IssueDateTime><DateTimeString>20261115</DateTimeString></IssueDateTime></ExchangedDocument>
    <SupplyChainTradeTransaction><ApplicableHeaderTradeAgreement>
    {party("SellerTradeParty", "ESB12345674")}{party("BuyerTradeParty", "ESB87654323")}</ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement>{f"<ApplicableTradeTax>{row}</ApplicableTradeTax>" * rates}
    <SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>100</TaxBasisTotalAmount>
    <TaxTotalAmount>21</TaxTotalAmount><GrandTotalAmount>121</GrandTotalAmount>
    </SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
    </SupplyChainTradeTransaction></CrossIndustryInvoice>""".encode()


def hybrid(data, *attachments, ending="xml"):
    writer = PdfWriter(clone_from=io.BytesIO(data))
    for n, attachment in enumerate(attachments):
        writer.add_attachment(f"{n}.{ending}", attachment)
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "kind", "number", "total"),
    [
        (
            b"\xef\xbb\xbf" + facturae(facturae_invoice(), version="3.2"),
            "invoice",
            "F26-0450",
            48400,
        ),
        (ubl(), "invoice", "U-1", 12100),
        (ubl("CreditNote"), "credit_note", "U-1", -12100),
        (
            b"<StandardBusinessDocument>%b</StandardBusinessDocument>" % ubl(),
            "invoice",
            "U-1",
            12100,
        ),
        (ubl("SelfBilledInvoice"), "invoice", "U-1", 12100),
        (cii(), "invoice", "C-1", 12100),
        (cii(rates=False), "invoice", "C-1", 12100),
        (cii("381"), "credit_note", "C-1", -12100),
    ],
    ids=[
        "facturae",
        "ubl",
        "ubl credit",
        "peppol",
        "self-billed",
        "cii",
        "cii minimum",
        "cii credit",
    ],
)
def test_each_syntax(data, kind, number, total):
    reading = read(data, "a.xsig")
    invoice = reading.invoice
    assert (reading.status, reading.origin, reading.type, invoice.number, invoice.total) == (
        "ok",
        "xml",
        kind,
        number,
        total,
    )
    assert (invoice.issuer_tax_id, invoice.recipient_tax_id, invoice.vat[0].rate) == (
        "B12345674",
        "B87654323",
        2100,
    )


def test_facturae_total_is_after_withholding_and_suplidos_but_before_prepayments():
    withheld = f"<TaxesWithheld>{facturae_tax('04', '15', '400.00', '60.00')}</TaxesWithheld>"
    totals = (
        "<TotalPaymentsOnAccount>100.00</TotalPaymentsOnAccount>"
        "<TotalReimbursableExpenses>45.00</TotalReimbursableExpenses>"
    )
    reading = read(
        facturae(facturae_invoice(total="369.00", more=withheld, totals=totals)), "a.xml"
    )
    assert (reading.invoice.irpf, reading.invoice.other, reading.invoice.total, reading.status) == (
        6000,
        4500,
        46900,
        "ok",
    )


def test_our_checks_run_on_the_xmls_figures():
    refund = facturae_invoice(
        base="300.00", tax="-63.00", total="363.00", header="<InvoiceClass>OR</InvoiceClass>"
    )
    assert "signs_disagree" in said(read(facturae(refund), "a.xml"))


def test_a_batch_gives_a_document_each_and_survives_a_bad_one():
    batch = facturae(
        facturae_invoice("1"), facturae_invoice("2", total="mucho"), facturae_invoice("3")
    )
    found = [(r.part, r.status) for r in read_all(batch, "a.xml")]
    assert found == [("invoice 1", "ok"), ("invoice 2", "needs_review"), ("invoice 3", "ok")]


def test_a_foreign_reverse_charge():
    invoice = read(
        ubl(seller="IE9990008U", category="AE", rate="0", tax="0", total="100"), "a.xml"
    ).invoice
    assert (invoice.tax_system, invoice.legends) == ("foreign", ("reverse_charge",))


def test_an_attached_invoice_is_believed_unless_the_page_says_otherwise():
    reading = read(hybrid(bill("C-1").pdf(), cii()))
    assert (reading.origin, reading.invoice.number, reading.status) == ("xml", "C-1", "ok")
    assert said(read(hybrid(bill(cents=50000).pdf(), cii()))) == ["total_not_on_page"]
    assert said(read(hybrid(bill("Z-2").pdf(), cii()))) == ["other_invoice_on_page"]


def test_an_attached_invoice_that_cannot_be_read_is_said():
    reading = read(hybrid(bill().pdf(), b"<broken"))
    assert (reading.origin, reading.invoice.total) == ("text", 12100)
    assert said(reading) == ["einvoice_unread"]
    letter = pdf(lines(50, 60, ["Estimado cliente, le enviamos lo acordado."]))
    assert read(hybrid(letter, cii().replace(b">121<", b">mucho<"))).status == "unreadable"
    assert read(hybrid(bill().pdf(), b"<metadata/>")).status == "ok"


@pytest.mark.parametrize(
    ("later", "documents"),
    [
        ("FACTURA / Detalle / Fecha: 15/11/2026 / Base 50,00 / IVA 21% 10,50 / Total 60,50", 1),
        (
            "FACTURA / Número: 778 / Fecha: 01/01/2026 / Base 100,00 / IVA 21% 21,00 / Total 121,00",
            1,
        ),
        ("FACTURA / Número: 778 / Base 50,00 / IVA 21% 10,50 / Total 60,50", 2),
        ("Nube, S.L. / CIF B99900029 / FACTURA / Base 50,00 / IVA 21% 10,50 / Total 60,50", 2),
    ],
)
def test_a_later_page_is_another_invoice_only_with_something_of_its_own(later, documents):
    pages = pdf(bill("C-1").page(), lines(50, 60, later.split(" / ")))
    readings = read_all(hybrid(pages, cii()))
    assert (len(readings), readings[0].status) == (documents, "ok")
    assert [number for reading in readings for number in reading.pages] == [1, 2]


def test_a_scheme_that_is_only_in_print_holds_for_the_attached_invoice():
    page = bill("C-1", notes=["Régimen especial del criterio de caja"]).pdf()
    reading = read(hybrid(page, cii(rates=False)))
    assert (reading.origin, reading.invoice.legends) == ("xml", ("cash_basis",))


def test_an_attached_invoice_hides_no_other():
    pages = pdf(bill("C-1").page(), bill("U-1").page())

    def found(*attachments):
        readings = read_all(hybrid(pages, *attachments))
        return [(r.invoice.number, r.origin, r.pages, r.status) for r in readings]

    assert found(cii()) == [("C-1", "xml", (1,), "ok"), ("U-1", "text", (2,), "ok")]
    assert found(cii(), ubl(), ubl()) == [("C-1", "xml", (1,), "ok"), ("U-1", "xml", (2,), "ok")]


def test_a_pdf_attached_to_a_pdf_is_a_part():
    readings = read_all(hybrid(bill().pdf(), bill("F-2").pdf(), ending="pdf"))
    assert [(r.part, r.invoice.number) for r in readings] == [(None, "F-1"), ("0.pdf", "F-2")]


@pytest.mark.parametrize(
    ("more", "legends"),
    [
        ("Inversión del sujeto pasivo", ("reverse_charge",)),
        ("Exenta. Sujeto pasivo acogido al art. 20", ()),
        ("No acogido al régimen especial del criterio de caja", ()),
    ],
)
def test_facturae_legends_in_free_text(more, legends):
    more = f"<AdditionalData><InvoiceAdditionalInformation>{more}</InvoiceAdditionalInformation></AdditionalData>"
    assert read(facturae(facturae_invoice(more=more)), "a.xml").invoice.legends == legends


def test_a_volume_discount_reduces_however_it_is_signed():
    header = "<InvoiceClass>OR</InvoiceClass><Corrective><CorrectionMethod>03</CorrectionMethod></Corrective>"
    assert read(facturae(facturae_invoice(header=header)), "a.xml").invoice.vat_total == -8400


@pytest.mark.parametrize(("stated", "status"), [("84.00", "ok"), ("210.00", "needs_review")])
def test_facturae_total_of_taxes_must_be_that_of_its_rows(stated, status):
    totals = f"<TotalTaxOutputs>{stated}</TotalTaxOutputs>"
    assert read(facturae(facturae_invoice(totals=totals)), "a.xml").status == status


def test_an_exempt_base_is_not_self_assessed_with_a_reverse_charge():
    exempt = b"<TaxSubtotal><TaxableAmount>50</TaxableAmount><TaxCategory><ID>E</ID></TaxCategory></TaxSubtotal>"
    data = ubl(category="AE", rate="0", tax="0", total="150")
    mixed = data.replace(b"</TaxSubtotal>", b"</TaxSubtotal>" + exempt)
    reading = read(mixed, "a.xml")
    lines = [(line.legend, line.base) for line in reading.invoice.vat]
    assert (said(reading), lines) == ([], [("reverse_charge", 10000), ("exempt", 5000)])
    assert said(read(mixed.replace(b"<ID>E<", b"<ID>Z<"), "a.xml")) == ["partly_reversed"]


def test_other_xml_is_not_an_invoice():
    assert read(b'<!DOCTYPE html SYSTEM "absent.dtd"><html/>', "a.xml").status == "not_an_invoice"


def test_no_entity_is_loaded(tmp_path):
    (secret := tmp_path / "secret").write_text("x")
    assert said(
        read(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a>&e;</a>', "a.xml")
    ) == ["xml_entities"]
