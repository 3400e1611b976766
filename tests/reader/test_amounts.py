import pytest

from examples.paper import Item, Mark, pdf
from tests.papers import bill, read, said, text


def amounts(reading):
    invoice = reading.invoice
    return invoice.base, invoice.vat_total, invoice.total


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "Base 100,00 / IVA 21% 21,00 / Total factura 121,00 / "
            "Pago a plazos del móvil  18,50 / Total a pagar 139,50",
            (10000, 2100, 12100),
        ),
        (
            "Concepto     Base      % IVA    Cuota IVA    Total / "
            "Tarifa       164,00    10,00    16,40        180,40 / "
            "Tasas        27,38     10,00    2,74         30,12 / "
            "Equipaje     38,18     10,00    3,82         42,00 / "
            "TOTAL        229,56             22,96        252,52",
            (22956, 2296, 25252),
        ),
        ("Base 1.250,00 / IVA 21% 262,50 / Total 1.512,50", (125000, 26250, 151250)),
        ("Base 1,250.00 / IVA 21% 262.50 / Total 1,512.50", (125000, 26250, 151250)),
        *(
            (f"Base 2{s}050,00 / IVA 21% 430,50 / Total 2{s}480,50 EUR", (205000, 43050, 248050))
            for s in " \xa0\u202f"
        ),
        (
            "Concepto    Cantidad  Precio  Importe / Cartucho 2 150,00 300,00 / "
            " / Base 300,00 / IVA 21% 63,00 / Total 363,00",
            (30000, 6300, 36300),
        ),
        (
            "Total albarán 7731: 60,00 / Suma y sigue 60,00\fBase 200,00 / IVA 21% 42,00 / Total 242,00",
            (20000, 4200, 24200),
        ),
        (
            "Subtotal 200,00 / Descuento 10% -20,00 / Base 180,00 / IVA 21% 37,80 / Total 217,80",
            (18000, 3780, 21780),
        ),
        (
            "Base 100,00 / IVA 21% 21,00 / Total 121,00 / Anticipo -50,00 / Pendiente 71,00",
            (10000, 2100, 12100),
        ),
        (
            "Base 100,00 / IVA 21% 21,00 / Anticipo -50,00 / Total a pagar 71,00",
            (10000, 2100, 12100),
        ),
        (
            "Importe total 519,05 / IVA 21 % s/519,05   109,00 / Total factura 628,05",
            (51905, 10900, 62805),
        ),
        ("Base 100,00 / IVA 21% 21,00 / Base exenta 40,00 / Total 161,00", (14000, 2100, 16100)),
        ("Subtotal 121,00 € / Total 121,00 € (incluye 21,00 € IVA)", (10000, 2100, 12100)),
        ("Total 110,00 € (includes 10,00 € 10% VAT)", (10000, 1000, 11000)),
        (
            "Total (base imponible)   92,6800 / IVA (21%)   19,4628 / Total a pagar 112,14",
            (9268, 1946, 11214),
        ),
        (
            "Base      I.V.A.     Total / 807,00    Exento     807,00 /  / Exenta según el art. 20",
            (80700, 0, 80700),
        ),
        (
            "Concepto         Base     % IVA    Cuota    Total / Cuota            1,24     21       0,26     1,50 / "
            "Peajes           27,72    21       5,82     33,54 / TOTAL FACTURA    28,96             6,08     35,04"
            "\fDetalle / Total dispositivo   33,54",
            (2896, 608, 3504),
        ),
        (
            "Recargo combustible 7,5 %   14,47 / Base 100,00 / IVA 21% 21,00 / Total 121,00",
            (10000, 2100, 12100),
        ),
        (
            "BASE            21% IVA         I.R.P.F.    TOTAL FACTURA / "
            "       1.276,40          268,04                          1.544,44",
            (127640, 26804, 154444),
        ),
        ("Base 1000 / IVA 21% 210 / Total 1210", (100000, 21000, 121000)),
        (
            "Base 1.000,00 / IVA 21% 210,00 / Retención 5% garantía -50,00 / Total a pagar 1.160,00",
            (100000, 21000, 121000),
        ),
        (
            "Base 100,00 / IVA 21% 21,00 / Total 121,00 / Capital social 3.000.000,00",
            (10000, 2100, 12100),
        ),
    ],
)
def test_ordinary_amounts(body, expected):
    reading = read(text(body))
    assert (amounts(reading), said(reading)) == (expected, [])


def test_rounding_line_by_line_is_ok_with_a_note():
    reading = read(bill(items=[Item("Pan", 245)] * 12, round_each_line=True).pdf())
    assert (reading.status, amounts(reading)) == ("ok", (2940, 612, 3552))
    assert "product_rounded" in [check.says for check in reading.checks]


def test_a_wrong_total_is_reported_as_printed():
    reading = read(text("Base 1.000,00 / IVA 21% 210,00 / Total 1.250,00"))
    assert (amounts(reading), said(reading)) == ((100000, 21000, 125000), ["total_wrong"])


def test_a_sum_that_balances_elsewhere_does_not_replace_the_labelled_total():
    reading = read(
        text("Base 100,00 / IVA 21% 21,00 / Total factura 131,00 / Vencimiento 30/11/2026  121,00")
    )
    assert reading.status == "needs_review"


def test_withholding_on_part_of_the_base_and_suplidos():
    body = (
        "Base imponible 1.200,00 / IVA 21% 252,00 / "
        "IRPF 15% sobre 1.000,00  -150,00 / Suplidos 86,40 / Total a pagar 1.388,40"
    )
    invoice = (reading := read(text(body))).invoice
    assert (invoice.irpf, invoice.irpf_base, invoice.other, said(reading)) == (
        15000,
        100000,
        8640,
        [],
    )


def test_a_total_before_withholding_is_derived_and_says_so():
    reading = read(
        text("Base 1.000,00 / IVA 21% 210,00 / Total factura 1.210,00 / Retención 15% 150,00")
    )
    assert (reading.invoice.total, reading.evidence["total"].box) == (106000, None)
    assert reading.evidence["total"].formula


def test_import_vat_among_the_suplidos_is_not_the_invoices_own():
    body = """Conceptos                 Suplidos      Honorarios
Aranceles s/DUA             100,00
IVA importación s/DUA       500,00
Despacho                                    100,00
 / Total suplidos 600,00 / Base imponible 100,00 / IVA 21% 21,00 / Total factura 721,00"""
    reading = read(text(body))
    assert (reading.invoice.other, amounts(reading), said(reading)) == (
        60000,
        (10000, 2100, 72100),
        [],
    )


def test_a_fee_marked_not_subject_is_an_untaxed_base():
    body = """Concepto              Importe    IVA
Agua                    50,00    10%
Tasa de basuras         41,25    No suj.
 / IVA 10 % sobre 50,00   5,00 / TOTAL A PAGAR 96,25"""
    invoice = read(text(body)).invoice
    assert (invoice.base, invoice.other) == (9125, 0)


def test_a_ticket_with_the_tax_inside_derives_its_base():
    reading = read(
        "Bar Ficticio\nCIF B12345674\nFRA. SIMPLIF.: T-77\n15/11/2026\nTOTAL 11,00\nIVA 10% incluido"
    )
    assert (reading.type, reading.status, amounts(reading)) == (
        "simplified_invoice",
        "ok",
        (1000, 100, 1100),
    )
    assert {"base", "vat"} <= set(reading.invoice.derived)


@pytest.mark.parametrize(
    ("title", "body", "total", "doubts"),
    [
        (
            "FACTURA RECTIFICATIVA, abono por devolución",
            "Base 300,00 / IVA 63,00 / Total a su favor 363,00",
            -36300,
            [],
        ),
        ("FACTURA", "Base -300,00 / IVA 21% -63,00 / Total -363,00", -36300, []),
        ("FACTURA RECTIFICATIVA", "Base 300,00- / IVA 21% 63,00- / Total 363,00-", -36300, []),
        (
            "FACTURA RECTIFICATIVA",
            "Base 300,00 / IVA 21% 63,00 / Total 363,00",
            36300,
            ["sign_unclear"],
        ),
    ],
)
def test_a_credit_note_reduces_however_it_is_printed(title, body, total, doubts):
    reading = read(text(body, title))
    assert (reading.type, reading.invoice.total, said(reading)) == ("credit_note", total, doubts)


@pytest.mark.parametrize(
    "original",
    [
        "Factura rectificada: A-088 / Base rectificada 1.000,00 / Cuota rectificada 210,00",
        "Rectifica la factura A-088 de 15/06/2026 (base 1.000,00, IVA 210,00)",
        "Factura original: A-088 / Base imponible 1.000,00 / IVA 21% 210,00 / Total 1.210,00",
    ],
)
def test_a_substitution_keeps_its_own_figures_and_the_originals(original):
    body = f"Rectificación por sustitución / {original} /  /  /  / Base 800,00 / IVA 21% 168,00 / Total 968,00"
    reading = read(text(body, "FACTURA RECTIFICATIVA", "R-7"))
    corrects = reading.invoice.corrects
    assert (corrects.number, corrects.method, corrects.base, corrects.vat) == (
        "A-088",
        "substitution",
        100000,
        21000,
    )
    assert (amounts(reading), said(reading)) == ((80000, 16800, 96800), [])


@pytest.mark.parametrize(
    ("body", "system", "currency", "legend"),
    [
        ("Base 100,00 / IGIC 7% 7,00 / Total 107,00", "IGIC", "EUR", None),
        ("Base 100,00 / IPSI 4% 4,00 / Total 104,00", "IPSI", "EUR", None),
        ("Base 100,00 USD / IVA 21% 21,00 USD / Total 121,00 USD", "IVA", "USD", None),
        (
            "Base 100,00 / Total 100,00 / Inversión del sujeto pasivo",
            "IVA",
            "EUR",
            "reverse_charge",
        ),
        ("Base 100,00 / Total 100,00 / Exenta según art. 25 LIVA", "IVA", "EUR", "eu_goods"),
        (
            "Base 100,00 / IVA 21% 21,00 / Total 121,00 / Régimen especial del criterio de caja",
            "IVA",
            "EUR",
            "cash_basis",
        ),
    ],
)
def test_taxes_currencies_and_legends(body, system, currency, legend):
    invoice = (reading := read(text(body))).invoice
    assert (reading.status, invoice.tax_system, invoice.currency) == ("ok", system, currency)
    assert legend in invoice.legends if legend else not invoice.legends


def test_no_tax_and_no_reason_is_for_review():
    assert said(read(text("Total 100,00"))) == ["no_tax_shown"]


def test_evidence_gives_the_page_the_box_and_the_clues():
    reading = read(pdf([Mark(50, 50, "Condiciones generales")], bill().page()))
    total = reading.evidence["total"]
    assert (total.page, total.text, dict(total.clues)) == (2, "121,00 €", {"named_total": 5})
    assert total.box[0] < 530 < total.box[2] and total.box[1] < 357 < total.box[3]


def test_a_substitutions_own_sums_are_not_those_of_its_original():
    body = "Rectifica la factura F-1 por sustitución / Base 800,00 / IVA 21% 168,00 / IRPF 15% 120,00 / Total 848,00"
    reading = read(text(body, "FACTURA RECTIFICATIVA", "R-1"))
    assert (amounts(reading), said(reading)) == ((80000, 16800, 84800), [])
