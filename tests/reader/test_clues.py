"""For each clue, a page that is read right with it and not without it."""

import re

import pytest

from examples.paper import Mark, money, pdf
from facturas.reader import clues
from tests.papers import CLIENT, SUPPLIER, read_all

TABLES = [clues.TITLE, clues.PAIR, clues.TOTAL, clues.NUMBER, clues.DATE, clues.PARTY]
SELLER = "Suministros Ficticios, S.L.\nCIF B12345674"
BUYER = "Gestoría Demo, S.L.\nNIF B87654323"
PARTIES = f"Emisor:\n{SELLER}\n\nCliente:\n{BUYER}\n\n\n"
IDENTITY = "FACTURA\nNúmero: F-1\nFecha: 15/11/2026\n\n\n"
SUMS = "\n\nBase 100,00\nIVA 21% 21,00\nTotal 121,00\n"
THANKS = "Gracias por su confianza"
FAR = "\n" * 26
RIGHT = ("ok", "F-1", "2026-11-15", SUPPLIER.tax_id, CLIENT.tax_id, 2100, 12100)
NO_BUYER = (*RIGHT[:4], None, *RIGHT[5:])
NO_INVOICE = ("not_an_invoice",)


def marks(page):
    """Typewritten. A cell after ^ is large, after ^^ very large, and after | up the margin."""
    for n, line in enumerate(page.splitlines()):
        for cell in re.finditer(r"(\^*)(\|?)(\S+(?: \S+)*)", line):
            x, y = (12, 600) if cell[2] else (20 + 5.4 * cell.start(), 30 + 11 * n)
            yield Mark(x, y, cell[3], 9 + 4 * len(cell[1]), "Courier", angle=90 * len(cell[2]))


def printed(text):
    return pdf(*map(marks, text.split("\f")))


def to_the_right(block):
    return "\n".join(" " * 50 + line for line in block.splitlines())


def titled(text, expected=RIGHT):
    return text, expected


def summed(text):
    return IDENTITY + PARTIES + text, RIGHT


def numbered(text):
    return f"{text}\n\n\n\n\n\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}", RIGHT


def dated(head, below=""):
    return f"FACTURA\n{head}\n\n{PARTIES}{below}{SUMS}", RIGHT


def sided(text):
    """Both ids stand in mid page, where their place says nothing."""
    return f"{IDENTITY}{SUMS}\n\n\n{text}{FAR[:12]}{to_the_right(THANKS)}", RIGHT


def letterhead(head, foot=""):
    """The issuer's is the only id, which takes more evidence."""
    return f"{head}\n\n\n{IDENTITY}{SUMS}\n\n{foot}", NO_BUYER


TAXED_LINES = "".join(
    f"Material {n}      {money(cents):>6}     21%      {money(cents * 21 // 100)}\n"
    for n, cents in enumerate([500, 600, 700, 800, 900, 1100, 1200, 1300, 1400, 1500])
)
WITH_PHONE = f"{SELLER}\nTel. 910 000 000\n\n\n\n"

CASES = {
    "title_alone title_large title_first": titled(
        f"^ALBARÁN\n\n\nNº factura: F-1\n\n{PARTIES}{SUMS}", NO_INVOICE
    ),
    "title_very_large": titled(f"Nº factura: F-1\n\n\n^^PEDIDO\n\n\n{PARTIES}", NO_INVOICE),
    "title_with_number title_near_top": titled(
        f"Presupuesto nº 771\n\n{PARTIES}{SUMS}", NO_INVOICE
    ),
    "title_among_headings": titled(
        f"Pedido    Agente    Referencia    Vencimiento\n\n\n{PARTIES}{SUMS}{FAR}Factura F-1\nFecha: 15/11/2026"
    ),
    "title_among_items": titled(
        f"{PARTIES}Concepto      Cantidad    Precio\nAlbarán 771\nMaterial      1           100,00"
        f"{SUMS}{FAR}Factura nº F-1\nFecha: 15/11/2026"
    ),
    "title_on_later_page": titled(
        f"Factura nº F-1\nFecha: 15/11/2026\n\n{PARTIES}\f^^ALBARANES\n\n\nMaterial 100,00{SUMS}"
    ),
    "quota_named_tax base_named_subtotal base_close_to_quota product_exact": summed(
        "Subtotal 100,00\nImpuestos 21,00\nTotal 121,00"
    ),
    "quota_named_vat named_total": summed("Trabajos 100,00\nIVA 21,00\nTotal 121,00"),
    "rate_printed": summed("Trabajos 100,00\nImpuestos 21% 21,00\nTotal 121,00"),
    "named_invoice_total": summed("Base 100,00\nIVA 21% 21,00\nTotal factura 121,00"),
    "named_payable": summed("Base 100,00\nIVA 21% 21,00\nA pagar 121,00"),
    "total_among_other_words": summed("Base 100,00\nIVA 21% 21,00\nTotal de la estancia 121,00"),
    "base_named": summed("Base 100,00\nImpuestos 21,00\nTotal 121,00"),
    "base_and_quota_in_one_row": summed(
        "Trabajos    Impuestos    Total\n100,00      21,00        121,00"
    ),
    "quota_in_item_line base_in_item_line": summed(
        f"Concepto        Precio     Tipo     IVA\n{TAXED_LINES}\n\n\n"
        "Subtotal 100,00\nImpuestos 21,00\nTotal 121,00"
    ),
    "named_amount": summed("Base 100,00\nIVA 21% 21,00\nImporte 121,00"),
    "total_in_item_line": summed(
        "Concepto    Precio    Tipo    IVA      Total\nMaterial    100,00    21%     21,00    121,00"
    ),
    "number_named_invoice": numbered("Factura: F-1"),
    "number_named_number": numbered("FACTURA\nNúmero: F-1"),
    "number_named_document": numbered("FACTURA\nDocumento: F-1"),
    "number_named_as_title": numbered("Factura simplificada: F-1\nFactura: A-77"),
    "number_of_something_else": numbered("FACTURA\nNúmero: F-1\nNº pedido: 771"),
    "number_in_a_sentence": numbered("Factura: F-1\nRecuerde llevar siempre la factura A-77"),
    "number_named_with_series": numbered("FACTURA\nSerie y número: F-1\nNº 14"),
    "number_of_a_ticket": numbered("^FACTURA\n\nNúmero: F-1\nNº factura simplificada: T-9"),
    "number_of_a_date": numbered("FACTURA\nNúmero: F-1\nFecha factura: 20261115"),
    "number_is_the_series": numbered("Factura serie F-\nNúmero: F-1\nFactura serie 26"),
    "number_followed_by_words": numbered("Factura: F-1\nFactura 24 cursos"),
    "number_starts_other_text": numbered("FACTURA      28004 Madrid\nNúmero: F-1"),
    "number_in_the_title": numbered("^Factura F-1\n\n\nFactura de anticipo A-7"),
    "number_named_ticket": numbered("Ticket 5521\nFactura simplificada F-1"),
    "number_in_a_list number_beside_caption": numbered(
        "Factura: F-1\n\nNº factura    Estado\nF-801         Debida\nF-802         Debida"
    ),
    "date_named_issue": dated("Número: F-1\nFecha: 02/11/2026\nFecha de emisión: 15/11/2026"),
    "date_named_date": dated("Número: F-1", "Fecha: 15/11/2026\n\n20/11/2026"),
    "date_of_something_else": dated("Número: F-1\nFecha: 15/11/2026\nFecha de pago: 20/11/2026"),
    "date_in_a_sentence": dated(
        "Número: F-1\nFecha: 15/11/2026\nTarifa revisada con fecha 02/01/2026"
    ),
    "date_after_a_place": dated("Número: F-1", "Sevilla, a 15 de noviembre de 2026\n\n20/11/2026"),
    "date_in_a_list": dated(
        "Número: F-1",
        "Fecha: 15/11/2026\n\n\nFecha         Concepto    Precio\n02/11/2026    Material    100,00",
    ),
    "date_near_number date_level_with_number": dated("Número: F-1      15/11/2026", "20/11/2026"),
    "under_supplier_heading": sided(f"Emisor:\n{SELLER}\n\n\n\n{BUYER}"),
    "under_customer_heading": sided(f"{SELLER}\n\n\n\nCliente:\n{BUYER}"),
    "beside_registry_entry": sided(f"{SELLER}\nRegistro Mercantil de Soria\n\n\n\n{BUYER}"),
    "in_margin": sided(f"{BUYER}\n|Suministros Ficticios, S.L. CIF B12345674"),
    "person_withheld_from": titled(
        f"{IDENTITY}Base 100,00\nIVA 21% 21,00\nIRPF 15% -15,00\nTotal 106,00\n\n\n"
        f"{BUYER}\n\n\n\nAna Ejemplo\nNIF 00000023T",
        (*RIGHT[:3], "00000023T", CLIENT.tax_id, 2100, 10600),
    ),
    "only_id_on_a_ticket": titled(
        f"Factura simplificada F-1\nFecha: 15/11/2026\n{SUMS}\n\n\n{SELLER}", NO_BUYER
    ),
    "below_a_foreign_firm": titled(
        f"Example Tools Inc.\nUnited States\n\n\n{BUYER}\n\n\n{IDENTITY}Subtotal 121,00\nTotal 121,00",
        (*RIGHT[:3], None, CLIENT.tax_id, 0, 12100),
    ),
    "below_the_letterhead": titled(f"{SELLER}\n\n\n\n{IDENTITY}{BUYER}\nTel. 910 000 000{SUMS}"),
    "in_privacy_notice in_address_window": titled(
        f"{IDENTITY}{to_the_right(BUYER)}{SUMS}\n\nProtección de datos\n{SELLER}{FAR[:12]}Gracias"
    ),
    "in_footer in_footer_with_bank_account": titled(
        f"{IDENTITY}{SUMS}{FAR}{SELLER}    IBAN ES00 0000 0000 0000 0000 0000", NO_BUYER
    ),
    "in_letterhead with_contact_details": letterhead(WITH_PHONE),
    "only_one_with_a_telephone": titled(
        f"{IDENTITY}\n\n\nSuministros Ficticios, S.L.{' ' * 23}Gestoría Demo, S.L.\n"
        f"CIF B12345674{' ' * 37}NIF B87654323\n910 000 000{SUMS}"
    ),
    "alone_above_the_title": titled(f"{to_the_right(SELLER)}\n\n\n{IDENTITY}{BUYER}{SUMS}"),
    "name_in_web_address": letterhead(SELLER, "www.ficticios.example.com"),
    "name_in_small_print": letterhead(SELLER, "Suministros Ficticios cumple el RGPD"),
    "name_heads_the_page": letterhead(f"^{SELLER}"),
    "customer_is_elsewhere": letterhead(SELLER, "Cliente: Ana Ejemplo Muestra"),
    "under_delivery_heading": sided(f"{SELLER}\n\n\n\nDirección de entrega\n{BUYER}"),
    "customer_heading_in_row": sided(f"{WITH_PHONE}Cliente: ACME    NIF B87654323"),
    "beside_customer_number": sided(f"{WITH_PHONE}Nº cliente: 4300012\n{BUYER}"),
    "name_under_customer_heading": sided(f"{WITH_PHONE}Cliente: Gestoría Demo\n\n\n\n\n{BUYER}"),
}
PAGE_OF = {name: case for names, case in CASES.items() for name in names.split()}


def outcome(data):
    reading, *others = read_all(data)
    if others or reading.status != "ok":
        return tuple(r.status for r in (reading, *others))
    found = reading.invoice
    parties = found.issuer_tax_id, found.recipient_tax_id
    return "ok", found.number, str(found.issue_date), *parties, found.vat_total, found.total


@pytest.mark.parametrize("clue", [c for table in TABLES for c in table], ids=lambda c: c.name)
def test_a_page_needs_the_clue(clue):
    text, expected = PAGE_OF[clue.name]
    assert outcome(data := printed(text)) == expected
    (table,) = [table for table in TABLES if clue in table]
    del table[position := table.index(clue)]
    try:
        assert outcome(data) != expected
    finally:
        table.insert(position, clue)
