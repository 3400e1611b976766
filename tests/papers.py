"""Invented documents, and reading them in this process."""

import io
import zipfile
from dataclasses import replace
from datetime import date
from email.message import EmailMessage

import pypdfium2
import zxingcpp
from PIL import Image

from examples.paper import Bill, Item, Party, Picture, money
from facturas.indexer.parse import parse
from facturas.indexer.rules import Rules
from facturas.sources.formats import format_of

SUPPLIER = Party("Suministros Ficticios, S.L.", "B12345674")
CLIENT = Party("Gestoría Demo, S.L.", "B87654323")
OTHER = Party("Hostelería Nube, S.L.", "B99900029")
HEAD = """Suministros Ficticios, S.L.
CIF B12345674

{title}
Número: {number}
Fecha: 15/11/2026

Cliente: Gestoría Demo, S.L.
NIF B87654323

"""


def bill(
    number="F-1",
    cents=10000,
    day="2026-08-15",
    issuer=SUPPLIER,
    recipient=CLIENT,
    rate=21,
    **changes,
):
    return replace(
        Bill(number, date.fromisoformat(day), issuer, recipient, [Item("Material", cents, rate)]),
        **changes,
    )


def sale(number="V-1", cents=10000, recipient=OTHER, **changes):
    return bill(number, cents, issuer=CLIENT, recipient=recipient, **changes)


def text(body, title="FACTURA", number="F-1"):
    """A .txt invoice. In the body, ` / ` is a new line."""
    return (HEAD.format(title=title, number=number) + body.replace(" / ", "\n")).encode()


def plain_invoice(n):
    base = 100 * (n + 1)
    return text(
        f"Base {money(base)} / IVA 21% {money(base * 21 // 100)} / Total {money(base * 121 // 100)}",
        number=f"T-{n}",
    )


def content_of(data, name="a.pdf", ocr=False, wordings=""):
    return parse("id", data, format_of(name), Rules(wordings, "test"), ocr)


def read_all(data, name="a.pdf", **options):
    return content_of(data, name, **options).readings


def read(data, name=None, **options):
    data = data.encode() if isinstance(data, str) else data
    (reading,) = read_all(
        data, name or ("a.pdf" if data.startswith(b"%PDF") else "a.txt"), **options
    )
    return reading


def said(reading):
    return [finding.says for finding in reading.failures]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def zipped_without_flag(name, data):
    """With a name in these very bytes, which zipfile itself would not write."""
    stand_in = "#" * len(name)
    return zipped({stand_in: data}).replace(stand_in.encode(), name)


def mail(attachments, body="Adjunto la factura F26-0450, por un total de 484,00."):
    message = EmailMessage()
    message["Subject"], message["From"] = "Factura", "ventas@proveedor.example"
    message.set_content(body)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def qr(content):
    code = zxingcpp.create_barcode(content, zxingcpp.BarcodeFormat.QRCode).to_image(scale=6)
    return Picture(440, 560, 100, 100, Image.frombuffer("L", code.shape[::-1], bytes(code)))


def picture_of(data, dpi=130, page=0):
    return pypdfium2.PdfDocument(data)[page].render(dpi / 72).to_pil().convert("RGB")


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def facturae(*invoices, version="3.2.2"):
    def party(tag, who):
        return f"""<{tag}><TaxIdentification><TaxIdentificationNumber>ES{who.tax_id}</TaxIdentificationNumber>
        </TaxIdentification><LegalEntity><CorporateName>{who.name}</CorporateName></LegalEntity></{tag}>"""

    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <fe:Facturae xmlns:fe="urn:example:facturae:{version}">
    <FileHeader><SchemaVersion>{version}</SchemaVersion></FileHeader>
    <Parties>{party("SellerParty", SUPPLIER)}{party("BuyerParty", CLIENT)}</Parties>
    <Invoices>{"".join(invoices)}</Invoices></fe:Facturae>""".encode()


def facturae_tax(code, rate, base, amount, more=""):
    return f"""<Tax><TaxTypeCode>{code}</TaxTypeCode><TaxRate>{rate}</TaxRate>
    <TaxableBase><TotalAmount>{base}</TotalAmount></TaxableBase>
    <TaxAmount><TotalAmount>{amount}</TotalAmount></TaxAmount>{more}</Tax>"""


def facturae_invoice(
    number="0450",
    base="400.00",
    tax="84.00",
    total="484.00",
    header="",
    more="",
    totals="",
    day="2026-11-15",
):
    return f"""<Invoice><InvoiceHeader><InvoiceNumber>{number}</InvoiceNumber>
    <InvoiceSeriesCode>F26-</InvoiceSeriesCode>{header}</InvoiceHeader>
    <InvoiceIssueData><IssueDate>{day}</IssueDate></InvoiceIssueData>
    <TaxesOutputs>{facturae_tax("01", "21.00", base, tax)}</TaxesOutputs>{more}
    <InvoiceTotals>{totals}<TotalExecutableAmount>{total}</TotalExecutableAmount></InvoiceTotals>
    <Items><InvoiceLine><TaxesOutputs>{facturae_tax("01", "21.00", "1.00", "0.21")}</TaxesOutputs>
    </InvoiceLine></Items></Invoice>"""
