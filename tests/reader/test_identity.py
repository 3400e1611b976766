"""The kind of document, its number and date, and who sold to whom."""

from datetime import date

import pytest

from examples.paper import Mark, lines, pdf
from facturas.domain.errors import FacturasError
from facturas.reader import lexicon
from tests.papers import read, said, text

SUMS = "Base 100,00 / IVA 21% 21,00 / Total 121,00"
PARTIES = "Emisor: Uno, S.L.\nCIF B12345674\n\nCliente: Dos, S.L.\nNIF B87654323\n\n"


def headed(head, tail=""):
    return read(f"{head}\n\n{PARTIES}" + f"{SUMS} / {tail}".replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("FACTURA PROFORMA", "proforma"),
        ("FACTURA\nPROFORMA", "proforma"),
        ("PRESUPUESTO", "quote"),
        ("PEDIDO", "order"),
        ("ALBARÁN VALORADO", "delivery_note"),
        ("JUSTIFICANTE DE PAGO", "other"),
        ("EXTRACTO DE CUENTA", "bank_statement"),
        ("NÓMINA", "payroll"),
    ],
)
def test_perfect_sums_do_not_make_an_invoice(title, kind):
    reading = read(text(SUMS, title))
    assert (reading.type, reading.status) == (kind, "not_an_invoice")


@pytest.mark.parametrize(
    "mention",
    [
        "Según presupuesto 88 y pedido 12",
        "Albarán 7731 de 03/11/2026",
        "Confección de nóminas y modelo 303",
    ],
)
def test_an_invoice_may_mention_other_papers(mention):
    reading = read(text(f"{mention} /  / {SUMS}"))
    assert (reading.type, reading.status, reading.invoice.number) == ("invoice", "ok", "F-1")


def test_a_quote_that_mentions_its_future_invoice_is_still_a_quote():
    assert (
        headed("Presupuesto nº 26-117\nFecha: 15/11/2026", "Resto contra factura.").type == "quote"
    )


def test_a_paper_with_iva_and_no_title_does_not_drop_out():
    assert "untitled" in said(headed("Número: 5\nFecha: 15/11/2026"))


@pytest.mark.parametrize(
    ("head", "number"),
    [
        ("FACTURA\nSerie: A     Número: 1342\nFecha: 15/11/2026", "A 1342"),
        ("Factura nº 26.862\nFecha: 15/11/2026", "26.862"),
        ("FACTURA\nE.S. Nº 31877\nSerie/Número: FC25 003318\nFecha: 15/11/2026", "FC25 003318"),
        (
            "FACTURA\nNúmero de la factura    INV-1184-2026-\n                        3071\nFecha: 15/11/2026",
            "INV-1184-2026-3071",
        ),
        (
            "FACTURA\n\nFECHA        NÚMERO\n15.11.26     41/26/103358\nVend. 7      Ruta 12",
            "41/26/103358",
        ),
        (
            "Factura de mantenimiento\nNúmero / Fecha\n7250418 / 15.11.2026\nNº contrato / Fecha\n4002187 / 14.03.2023",
            "7250418",
        ),
        ("FACTURA SIMPLIFICADA\nNº RECIBO: T-004918\nFECHA: 15/11/26", "T-004918"),
        ("Factura nº 9\nSevilla, a 15 de noviembre de 2026\nVencimiento: 15/12/2026", "9"),
        ("Factura: FAC2026R7\nSerie: R\nFecha: 15/11/2026", "FAC2026R7"),
        ("Factura\nFV26-01573\n15 de noviembre de 2026", "FV26-01573"),
        (
            "DOCUMENTO        NÚMERO      FECHA\nFactura       1   000347    15/11/2026",
            "1 000347",
        ),
        (
            "Factura nº 9\nPor el concierto ofrecido en la iglesia mayor el día 9 de agosto de 2026 en"
            "\n\n\n\n\nEn León, a 15 de noviembre de 2026",
            "9",
        ),
        (
            "DOCUMENTO   SERIE   NÚMERO    FECHA\nFactura     1       003917    15/11/2026",
            "1 003917",
        ),
        ("FACTURA\nCliente: 430 0266\n\n\nNúmero    Fecha\nAB/58     15/11/2026", "AB/58"),
        ("Factura      CIF B12345674\nNºFactura    187\nFECHA EXP.: 15-11-2026", "187"),
        (
            "FACTURA\n15/11/2026\n#R-9\n\n\n\n\n"
            "Factura rectificada    Fecha de factura\nFA-211                 24/02/2026",
            "R-9",
        ),
        ("Factura: 7\nFecha: 15/11/2026\nFecha original: 10/11/2026", "7"),
        (
            "FACTURA    FECHA         CLIENTE\nFV/7       15/11/2026    430\n\n"
            "Código    Descripción    Precio\nAlbarán Nº 4118 de fecha 03/11/2026",
            "FV/7",
        ),
        ("Invoice # 0042\nDate: Nov 15, 2026", "0042"),
        ("Factura: 7\nFecha: 15NOV2026", "7"),
    ],
)
def test_numbers_and_dates(head, number):
    invoice = (reading := headed(head)).invoice
    assert (invoice.number, invoice.issue_date, said(reading)) == (number, date(2026, 11, 15), [])


@pytest.mark.parametrize(
    ("head", "doubt"),
    [
        ("FACTURA\nNúmero: 1\nFecha: 15/11/2026\nFecha: 15/09/2026", "two_dates"),
        ("FACTURA\nNº factura: 1\nNº factura: 2\nFecha: 15/11/2026", "two_numbers"),
        ("FACTURA      28\n\n\nNúmero    Fecha\nA-771     15/11/2026", "two_numbers"),
        ("FACTURA\nNúmero: 1", "date_missing"),
    ],
)
def test_a_tie_is_never_broken_in_silence(head, doubt):
    assert doubt in said(headed(head))


def test_the_buyers_id_is_not_given_to_a_supplier_who_prints_none():
    reading = read(
        "Nimbus Tools Inc., Delaware\nINVOICE 77\nDate: 15/11/2026\n\nBill to\n"
        "Gestoría Demo SL, ES VAT ESB87654323\n\nTotal 90,00 EUR\nReverse charge"
    )
    invoice = reading.invoice
    assert (invoice.issuer_tax_id, invoice.recipient_tax_id, reading.status) == (
        None,
        "B87654323",
        "ok",
    )


def test_nor_when_no_heading_names_the_buyer():
    reading = read(
        "INVOICE 77\nDate: 15/11/2026\nNimbus Tools Inc., Delaware\n"
        "Gestoría Demo SL, ES VAT ESB87654323\nTotal 90,00 EUR\nReverse charge"
    )
    assert (reading.invoice.issuer_tax_id, reading.invoice.recipient_tax_id) == (None, "B87654323")


def test_sides_need_positive_evidence():
    marks = lines(50, 60, ["FACTURA", "Número: 1", "Fecha: 15/11/2026"]) + lines(
        50, 600, SUMS.split(" / ")
    )
    marks += [Mark(50, 300, "B12345674"), Mark(150, 300, "B87654323")]
    assert "sides_unclear" in said(read(pdf(marks)))


def test_a_bad_checksum_is_flagged_with_the_right_character():
    reading = read(text(SUMS).replace(b"B12345674", b"B12345678"))
    assert [(f.says, f.values) for f in reading.failures] == [("id_control", ("B12345678", "4"))]


def test_a_sole_trader_is_named_by_her_own_name():
    page = text(SUMS).replace(
        b"Suministros Ficticios, S.L.\nCIF B12345674",
        b"FONTANERIA EL GRIFO\nMarta Ejemplo Ruiz\nNIF 12345678Z",
    )
    invoice = read(page).invoice
    assert (invoice.issuer_name, invoice.recipient_name) == (
        "Marta Ejemplo Ruiz",
        "Gestoría Demo, S.L.",
    )


def test_a_users_wording_joins_the_lexicon():
    page = text(SUMS).replace("Número".encode(), b"Correlativo")
    assert said(read(page)) == ["number_missing"]
    assert said(read(page, wordings='[wordings]\nnumber = ["Correlativo"]')) == []


@pytest.mark.parametrize(
    "rules", ["[wordings", '[wordings]\ntotl = ["x"]', '[wordings]\ntotal = "x"', 'total = ["x"]']
)
def test_a_bad_rules_file_says_how_to_mend_it(rules):
    with pytest.raises(FacturasError, match=r"rules\.toml.*(such as|Use one of)"):
        lexicon.load(rules)


@pytest.mark.parametrize(
    "head",
    [
        "FACTURA\nNúmero/Fecha\nF-471 / 15.11.2026\nNº de referencia/Fecha\nCM-88120 / 17.09.2024",
        "Nº Factura    Fecha\nF-471         15-11-2026\n\nAlbarán AV/312 Fecha 02-11-2026",
        "Ventas - Factura F-471\n15 de noviembre de 2026",
        "FRA. SIMPLIF. F-471\nPuesto 02    15/11/2026 13:47",
    ],
)
def test_the_numbers_and_dates_of_other_things_are_no_rivals(head):
    reading = read(
        text(SUMS).replace(b"FACTURA\nN\xc3\xbamero: F-1\nFecha: 15/11/2026", head.encode())
    )
    invoice = reading.invoice
    assert (said(reading), invoice.number, str(invoice.issue_date)) == ([], "F-471", "2026-11-15")


def test_a_landlords_recibo_is_an_invoice_when_it_says_so():
    page = text(SUMS).replace(
        b"FACTURA\nN\xc3\xbamero: F-1", "RECIBO DE ALQUILER - FACTURA Nº 10".encode()
    )
    assert (read(page).status, read(page).invoice.number) == ("ok", "10")
    assert said(read(text(SUMS, title="RECIBO DE ALQUILER"))) == ["untitled"]


@pytest.mark.parametrize(
    ("legend", "expected"),
    [
        ("Régimen especial del criterio de caja", ("cash_basis",)),
        ("Descuento no aplicable. Criterio de caja", ("cash_basis",)),
        ("No acogida al régimen especial del criterio de caja", ()),
        ("Criterio de caja: No", ()),
        ("Inversión del sujeto pasivo:    NO", ()),
    ],
)
def test_a_scheme_that_is_denied(legend, expected):
    assert read(text(f"{SUMS} / {legend}")).invoice.legends == expected


def test_delivery_notes_below_the_number_make_no_list_of_it():
    head = "Factura    Fecha\nF-471      15/11/2026\n                Artículo    Cantidad\nAlbarán 5500"
    page = text(SUMS).replace(b"FACTURA\nN\xc3\xbamero: F-1\nFecha: 15/11/2026", head.encode())
    assert (said(read(page)), read(page).invoice.number) == ([], "F-471")


@pytest.mark.parametrize("line", ["Original: F-88", "Corrección de la factura : F-88, 28/10/2026"])
def test_the_invoice_corrected(line):
    sums = "Base -100,00\nIVA 21% -21,00\nTotal -121,00"
    reading = read(f"Factura rectificativa R-1\n{line}\nFecha: 15/11/2026\n\n{PARTIES}{sums}")
    invoice = reading.invoice
    assert (invoice.corrects.number, invoice.issue_date.day, said(reading)) == ("F-88", 15, [])


def test_a_company_id_is_a_tax_id():
    assert (
        read(text(SUMS).replace(b"CIF B", b"Company ID : B")).invoice.issuer_tax_id == "B12345674"
    )


def test_the_block_under_the_letterhead_is_no_second_letterhead():
    head = "Distribuidora del Sur, S.L.\nCIF B12345674\n\n\nDos, S.L.\nNIF B87654323\n\n"
    reading = read(f"{head}Factura 9\nFecha: 15/11/2026\n" + SUMS.replace(" / ", "\n"))
    issuer = reading.invoice.issuer_tax_id, reading.invoice.issuer_name
    assert (issuer, said(reading)) == (("B12345674", "Distribuidora del Sur, S.L."), [])


@pytest.mark.parametrize(
    ("code", "doubts"), [("R.G.S.E.A.A. 40.018822", []), ("Sanitario A40018822", ["two_issuers"])]
)
def test_a_code_in_the_small_print_does_not_replace_a_labelled_issuer(code, doubts):
    reading = read(text(f"{SUMS} /  /  / Inscrita en el Registro Mercantil de Soria. {code}"))
    assert said(reading) == doubts
    assert doubts or reading.invoice.issuer_tax_id == "B12345674"


def test_a_company_is_not_named_after_its_department():
    page = text(f"{SUMS} /  / Gestoría Demo, S.L.").replace(
        "Cliente: Gestoría Demo, S.L.".encode(), b"Cliente: Dpto. Compras"
    )
    assert read(page).invoice.recipient_name == "Gestoría Demo, S.L."


@pytest.mark.parametrize(
    "page",
    [
        "Caja 3T 2026\nMes    Efectivo    Tarjeta    Total\nJulio    5.000,00    9.000,00    14.000,00",
        "Bar Uno\nMes    Base    IVA    Total\n3T    40000    4000    44000",
        "Recaudación del bar\njulio 14000\nagosto 16000",
        "CIERRE DE CAJA\nTotal 1.210,00",
    ],
)
def test_a_printed_table_of_takings_waits_for_her(page):
    reading = read(page)
    assert reading.status == "needs_review" and "takings" in said(reading)


@pytest.mark.parametrize("head", ["Recaudación municipal", "Caja de Ahorros", "Caja Rural"])
def test_a_tax_office_or_a_bank_has_no_takings(head):
    assert read(f"{head}\nImporte 310,00").status == "not_an_invoice"


def id_level_with(caption, gap):
    head = "Uno, S.L.\nCIF B12345674\n\nFACTURA\nNúmero: F-1\nFecha: 15/11/2026\n\n"
    buyer = f"{'':{gap}}Cliente:\n{'':{gap}}Dos\n{caption:{gap}}B87654323\n\n"
    return read(head + buyer + SUMS.replace(" / ", "\n"))


def test_a_caption_across_the_page_does_not_take_the_buyers_id():
    reading = id_level_with("Pedido", 70)
    assert (reading.invoice.recipient_tax_id, said(reading)) == ("B87654323", [])


def test_a_sound_id_that_nobody_has_is_doubted_when_the_buyer_has_none():
    reading = id_level_with("Pedido", 14)
    assert (reading.invoice.recipient_tax_id, said(reading)) == (None, ["id_left_over"])
