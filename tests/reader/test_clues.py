"""For each clue, a page that is read right with it and not without it."""

import re

import pytest

from examples.paper import Mark, money, pdf
from facturas.reader.clues import amounts, identity, kind, names, parties
from facturas.reader.weights import WEIGHTS
from tests.papers import CLIENT, SUPPLIER, read_all

TABLES = [
    kind.TITLE,
    kind.TILL,
    amounts.PAIR,
    amounts.TOTAL,
    identity.NUMBER,
    identity.DATE,
    parties.PARTY,
]
SELLER = "Suministros Ficticios, S.L.\nCIF B12345674"
BUYER = "Gestoría Demo, S.L.\nNIF B87654323"
PARTIES = f"Emisor:\n{SELLER}\n\nCliente:\n{BUYER}\n\n\n"
IDENTITY = "FACTURA\nNúmero: F-1\nFecha: 15/11/2026\n\n\n"
SUMS = "\n\nBase 100,00\nIVA 21% 21,00\nTotal 121,00\n"
THANKS = "Gracias por su confianza"
FAR = "\n" * 26
RIGHT = ("ok", "F-1", "2026-11-15", SUPPLIER.tax_id, CLIENT.tax_id, 2100, 12100)
NO_BUYER = (*RIGHT[:4], None, *RIGHT[5:])
IN_REVIEW = ("needs_review",)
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


def dated(head, below="", expected=RIGHT):
    return f"FACTURA\n{head}\n\n{PARTIES}{below}{SUMS}", expected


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
ONE_LINE = "Concepto    Precio    Tipo    IVA      Total\nMaterial    50,00     21%     10,50    60,50\n\n\n"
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
    "quota_named_vat named_total": summed("IVA 21,00\nTotal 121,00"),
    "quota_named_tax rate_printed": summed("Impuestos 21% 21,00\nTotal 121,00"),
    "named_invoice_total": summed("IVA 21,00\nTotal factura 121,00"),
    "named_payable": summed("IVA 21,00\nA pagar 121,00"),
    "total_among_other_words": summed("IVA 21,00\nTotal de la estancia 121,00"),
    "base_and_quota_in_one_row": summed(
        "Subtotal 100,01\nTrabajos 100,00    IVA 21,00\nTotal 121,00"
    ),
    "product_exact base_named_subtotal base_close_to_quota named_amount": summed(
        "Total 70,00\nImporte 100,00\nImpuestos 21,00\nImporte 121,00"
    ),
    "base_named": summed(
        "Base del trabajo hecho aquí mismo 100,00\nSubtotal 100,01\nIVA 21% 21,00\nTotal 121,00"
    ),
    "quota_in_item_line": summed(f"{ONE_LINE}Base 100,00\nImpuestos 21,00\nImporte 121,00"),
    "base_in_item_line": summed(f"{ONE_LINE}Subtotal 100,00\nIVA 21,00\nImporte 121,00"),
    "total_in_item_line": titled(
        f"{IDENTITY}{PARTIES}Concepto    IVA    Total\nMaterial    0%     121,00",
        (*RIGHT[:5], 0, 12100),
    ),
    "number_named_invoice": numbered("Factura: F-1"),
    "number_named_number": numbered("FACTURA\nNúmero: F-1"),
    "number_named_document": numbered("FACTURA\nDocumento: F-1"),
    "number_named_as_title": numbered("Factura simplificada: F-1\nFactura: A-77"),
    "number_of_something_else": numbered("FACTURA\nNúmero: F-1\nNº pedido: 771"),
    "number_in_a_sentence": numbered("Factura: F-1\nSu factura adjunta A-77"),
    "number_named_with_series": numbered("FACTURA\nSerie y número: F-1\nNº 14"),
    "number_of_a_ticket": numbered("^FACTURA\n\nNúmero: F-1\nNº factura simplificada: T-9"),
    "number_of_a_date": numbered("FACTURA\nNúmero: F-1\nFecha factura: 20261115"),
    "number_is_the_series": dated(
        "Número: 77\nFactura serie 26\nFecha: 15/11/2026", expected=("ok", "26 77", *RIGHT[2:])
    ),
    "number_followed_by_words": numbered("Factura: F-1\nFactura 24 cursos"),
    "number_starts_other_text": numbered("Factura: F-1\nNº factura:   28004 Madrid"),
    "number_in_the_title": numbered("^Factura F-1\n\n\nFactura de anticipo A-7"),
    "number_named_ticket": numbered("Ticket 5521\nFactura simplificada F-1"),
    "number_in_a_list number_beside_caption": numbered(
        "Factura: F-1\n\nNº factura    Estado\nF-801         Debida\nF-802         Debida"
    ),
    "date_named_issue": dated("Número: F-1\nFecha: 02/11/2026\nFecha de emisión: 15/11/2026"),
    "date_named_date": dated("Número: F-1", "Fecha: 15/11/2026\n\n20/11/2026"),
    "date_of_something_else": dated("Número: F-1\nFecha: 15/11/2026\nFecha de pago: 20/11/2026"),
    "date_with_unknown_words": dated(
        "Número: F-1\nFecha: 15/11/2026\nTarifa revisada con fecha 02/01/2026"
    ),
    "date_after_a_place": dated("Número: F-1", "Sevilla, a 15 de noviembre de 2026\n\n20/11/2026"),
    "date_in_a_list": dated(
        "Número: F-1",
        "Fecha: 15/11/2026\n\n\nFecha         Concepto    Precio\n02/11/2026    Material    100,00",
    ),
    "date_near_number date_level_with_number": dated(
        "Número: F-1      15/11/2026", f"{SUMS}\nFecha: 20/11/2026"
    ),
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
        f"Example Tools Inc.\nUnited States\n\n\n{BUYER}\n\n\n{IDENTITY}Subtotal 121,00\nTotal 121,00 €",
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
    "title_in_a_weak_place": titled(
        f"Número: F-1\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}\nABONO SOLO CON LA FACTURA"
    ),
    "title_after_other_words": titled(
        f"^Con su pedido\n\n\nNº factura: F-1\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}"
    ),
    "title_in_a_sentence": titled(
        f"^^Presupuesto gratis para toda obra mayor suya\n\n\nNº factura: F-1\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}"
    ),
    "title_with_a_price": titled(
        f"ABONO ORGÁNICO     100,00\n\nNº factura: F-1\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}"
    ),
    "title_heads_items": titled(
        f"^^Pedido        ^^Cantidad        ^^Precio\n\n\nNº factura: F-1\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}"
    ),
    "till_narrow_roll till_time_of_sale till_no_buyer": titled(
        f"{SELLER}\nNº F-1\n15/11/2026 10:31{SUMS}", NO_BUYER
    ),
    "till_words": titled(f"{SELLER}\nNº F-1\n15/11/2026{SUMS}Efectivo 130,00", NO_BUYER),
    "till_says_ticket": titled(f"{SELLER}\nNº F-1\n15/11/2026{SUMS}Guarde su ticket", NO_BUYER),
    "till_tax_included": titled(f"{SELLER}\nNº F-1\n15/11/2026{SUMS}Impuestos incluidos", NO_BUYER),
    "quota_one_of_many": summed(
        f"{TAXED_LINES.replace('21%', 'IVA 21%')}\n\n\nSubtotal 100,00\nImpuestos 21,00\nTotal 121,00"
    ),
    "number_near_date_or_title": numbered("FACTURA\nNúmero: F-1"),
    "number_right_under_caption": titled(
        f"Fecha: 15/11/2026\n\n\n\n\n\nFACTURA\nF-1\n\n{PARTIES}{SUMS}"
    ),
    "number_only_near_a_title": titled(
        f"Fecha: 15/11/2026\n\n\n\n\n\nFACTURA      28\n\n{PARTIES}{SUMS}", IN_REVIEW
    ),
    "number_in_brackets": dated("Número: F-1\nFecha: 15/11/2026\n\n\n\n\n\nFactura (TD24)"),
    "number_in_prose": numbered("Factura: F-1\nRecuerde llevar siempre consigo factura nº A-77"),
    "number_inside_other_text": titled(
        f"Nº factura\nComercial 0105\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}", IN_REVIEW
    ),
    "number_among_items": titled(
        f"{IDENTITY}{PARTIES}Concepto    Cantidad    Precio\n\n\n\nFactura: A-77{SUMS}\n\n\n\n{THANKS}"
    ),
    "number_in_a_weak_place": titled(f"{IDENTITY}{PARTIES}{SUMS}\n\nFactura: A-77"),
    "number_has_another_role": dated("Número: F-1\nFecha: 15/11/2026\nFactura: 1/2"),
    "number_has_another_role_and_no_caption": titled(
        f"{SELLER}\nFACTURA SIMPLIFICADA\n15/11/2026{SUMS}", ("ok", None, *NO_BUYER[2:])
    ),
    "number_is_a_year": numbered("FACTURA 2026\nNúmero: F-1"),
    "number_is_called_a_date": titled(
        f"Número: F-1\nFecha y nº factura: 15/11/2026\n\n{PARTIES}{SUMS}"
    ),
    "number_away_from_caption": numbered(f"Factura: F-1\nNº factura{' ' * 70}771"),
    "number_caption_is_taken": titled(
        f"Factura nº    F-1\n4471\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}"
    ),
    "date_follows_number": dated("Nº F-1 del 15/11/2026\nFecha: 20/12/2026 10:31"),
    "date_alone_in_the_head": titled(f"15/11/2026\n\n\n\n\n\nFactura nº F-1\n\n{PARTIES}{SUMS}"),
    "date_of_a_sale": titled(
        f"{SELLER}\nTicket F-1{SUMS}\n\n\nCaja 2   15/11/2026 10:31", NO_BUYER
    ),
    "date_in_a_weak_place": titled(
        f"Factura nº F-1\n\n\n\n\n\nFecha: 15/11/2026\n\n{PARTIES}{SUMS}\nFecha: 20/12/2026"
    ),
    "date_with_a_time": dated("Número: F-1\nFecha: 15/11/2026\nFecha: 20/12/2026 10:31"),
    "date_away_from_caption": dated(
        "Número: F-1\nFecha: 15/11/2026\nFactura nº  F-1    5,00    20/12/2026"
    ),
    "company_withheld_from": titled(
        f"{BUYER}\nTel. 910 000 000\n\n\n{IDENTITY}Base 100,00\nIVA 21% 21,00\nIRPF 15% -15,00\nTotal 106,00",
        IN_REVIEW,
    ),
    "in_the_grid_of_references": titled(
        f"FACTURA\n\nNúmero   Fecha        Cliente   NIF\nF-1      15/11/2026   430       B87654323{SUMS}\n\n\n"
        f"{SELLER}{FAR[:12]}{THANKS}"
    ),
    "beside_an_account_code": sided(f"{WITH_PHONE}430012\n{BUYER}"),
    "beside_registered_office": sided(
        f"{SELLER}\nDomicilio social: Soria\nTel. 910 000 000\n\n\n\n{BUYER}"
    ),
    "only_one_with_a_name_caption": sided(f"{WITH_PHONE}Razón social: {BUYER}"),
}
PAGE_OF = {name: case for names, case in CASES.items() for name in names.split()}

ONE, TWO = "Suministros Ficticios, S.L.", "Gestoría Demo, S.L."
SHOP, STREET = "Bar La Quimera", "Calle Supuesta 4\n42001 Soria"
REGISTRY = "Inscrita en el Registro Mercantil, CIF B12345674"


def named(head, middle, foot, expected):
    return f"{head}\n\n\n{IDENTITY}{middle}{SUMS}{FAR[:12]}{foot}", expected


NAME_CASES = {
    "name_under_its_heading": named(SELLER, f"Cliente: {SHOP}", "", (ONE, SHOP)),
    "name_beside_its_id name_opens_an_address": named(
        SELLER, f"{SHOP}\n{STREET}\nNIF B87654323", "", (ONE, SHOP)
    ),
    "name_captioned": named(SELLER, f"Nombre: {SHOP}\nNIF B87654323", "", (ONE, SHOP)),
    "name_has_legal_form": named(SELLER, BUYER, "", (ONE, TWO)),
    "name_of_a_person": named(SELLER, "Ana Ejemplo\nNIF 00000023T", "", (ONE, "Ana Ejemplo")),
    "name_in_address_window": named(SELLER, to_the_right(f"{SHOP}\n{STREET}"), "", (ONE, SHOP)),
    "name_opens_the_page": named(f"{SHOP}\n{STREET}", "", REGISTRY, (SHOP, None)),
    "name_signs_the_page": named("", "", f"{SHOP}\n{REGISTRY}", (SHOP, None)),
    "name_is_the_site name_spells_the_site": named(
        "", "Exija el sello de QUIMERAS", f"www.quimeras.example\n{REGISTRY}", ("QUIMERAS", None)
    ),
    "name_only_firm_left": named(SELLER, f"NIF cliente: B87654323\n\n\n{TWO}", "", (ONE, TWO)),
    "name_repeated": named(
        SELLER, f"NIF cliente: B87654323\n\n\n{TWO}\n\n\nOtra, S.A.\n\n\n{TWO}", "", (ONE, TWO)
    ),
    "name_is_one_word": named(SELLER, f"Almacén\n{STREET}\nNIF B87654323", "", (ONE, None)),
    "name_with_no_party": named(SELLER, f"Banco Ejemplo, S.A.\n{STREET}", "", (ONE, None)),
    "name_of_a_firm_for_a_person": named(
        SELLER, f"NIF cliente: 00000023T\n\n\nBanco Ejemplo, S.A.\n{STREET}", "", (ONE, None)
    ),
    "name_of_the_other_party": named(
        "", f"Cliente: {TWO}\n\n\nEntregar a:\nObras Demo, S.L.\n{STREET}", REGISTRY, (None, TWO)
    ),
    "name_of_a_third_party": named(
        "", f"Transportista:\nEnvíos Veloces, S.A.\n{STREET}", REGISTRY, (None, None)
    ),
    "name_is_a_place": named(SELLER, "Cliente:\nCiudad Real\nNIF B87654323", "", (ONE, None)),
    "name_is_prose": named(
        SELLER, "Cliente:\nPuede ejercer sus derechos cuando quiera usted mismo", "", (ONE, None)
    ),
}
NAME_PAGE_OF = {name: case for names, case in NAME_CASES.items() for name in names.split()}


def outcome(data):
    reading, *others = read_all(data)
    if others or reading.status != "ok":
        return tuple(r.status for r in (reading, *others))
    found = reading.invoice
    parties = found.issuer_tax_id, found.recipient_tax_id
    return "ok", found.number, str(found.issue_date), *parties, found.vat_total, found.total


def both_names(data):
    invoice = read_all(data)[0].invoice
    return invoice.issuer_name, invoice.recipient_name


@pytest.mark.parametrize("clue", [clue for table in (*TABLES, names.NAME) for clue in table])
def test_a_page_needs_the_clue(clue, monkeypatch):
    pages, read = (NAME_PAGE_OF, both_names) if clue in names.NAME else (PAGE_OF, outcome)
    text, expected = pages[clue]
    assert read(data := printed(text)) == expected
    monkeypatch.setitem(WEIGHTS, clue, 0)
    assert read(data) != expected


def test_every_weight_belongs_to_a_clue_or_a_search():
    clues = {clue for table in (*TABLES, names.NAME) for clue in table}
    others = {name.partition("_")[0] for name in WEIGHTS.keys() - clues}
    assert others == {"kind", "breakdown", "leftover"}


def test_a_leftover_never_raises_a_score():
    """The search passes over a breakdown that loses even without them."""
    assert max(weight for name, weight in WEIGHTS.items() if name.startswith("leftover_")) < 0
