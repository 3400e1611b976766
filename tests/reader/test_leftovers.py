"""What the sums prove raises no doubt; a figure that says they go on does."""

import pytest

from examples.paper import money
from tests.papers import read, said, text

SUMS = "Base imponible 100,00 / IVA 21% 21,00 / Total factura 121,00"
NETS = (1010, 1535, 2020, 2525, 2910)


def amounts(reading):
    invoice = reading.invoice
    return invoice.base, invoice.vat_total, invoice.total


def rows(template, nets=NETS):
    taxes = [(net, (net * 21 + 50) // 100) for net in nets]
    return " / ".join(template.format(*map(money, (net, tax, net + tax))) for net, tax in taxes)


@pytest.mark.parametrize(
    "body",
    [
        f"Partida    Neto     IVA / {rows('Obra       {:>5}    {:>4}')} /  / {SUMS}",
        f"Partida    Neto     IVA     Total / {rows('Obra       {:>5}    {:>4}    {:>5}')} /  / {SUMS}",
        f"{rows('Obra   {}   IVA 21% {}')} /  / {SUMS}",
        f"Partida    Neto     IVA / {rows('Obra       {:>5}    {:>4}', [100] * 100)} /  / {SUMS}",
        f"Partida    Neto     IVA / {rows('Obra       {:>5}    {:>5}', (1000, 3000, 6000))} /  / Total 121,00",
        f"Total 70,00 / {SUMS}",
        f"{SUMS} /  / Total 70,00",
        f"IVA 21% 3,15 / {SUMS}",
        f"{SUMS} /  / IVA 21% 3,15",
        f"Total IVA 6,30 / Total IVA 14,70 /  / {SUMS}",
        f"{SUMS} /  / A pagar 60,50 / A pagar 60,50",
        f"{SUMS} /  / Total 222,45 kWh / Recargos y otros 37,21",
        f"{SUMS} /  / {SUMS}",
        f"{SUMS} / Total factura anterior 98,00",
        "Base 100,00 / IVA 21% 21,00 / Montante 121,00",
        "Total 100,00 / IVA 21% 21,00 / TOTAL /  /  /  /  /  /  /                              121,00",
        "Trabajos 100,00 / Gravamen 21,00 / Total IVA incluido 121,00",
        "Concepto    Importe    IVA al 21%    Total / Material     100,00 /  / "
        "TOTAL:       100,00         21,00   121,00",
        "21,00 IVA 21%   121,00 / Total neto: 100,00 / Subtotal 121,00",
    ],
)
def test_what_the_sums_prove_raises_no_doubt(body):
    reading = read(text(body))
    assert (amounts(reading), said(reading)) == ((10000, 2100, 12100), [])


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        (f"{SUMS} / Menos a cta. Hacienda 15,00 / Total a pagar 106,00", "two_totals"),
        (f"{SUMS} / Menos a cta. Hacienda 15,00 / Nos deben 106,00", "withholding_unnamed"),
        (f"{SUMS} / Menos a cta. Hacienda 15,00", "withholding_unnamed"),
        (f"Base 40,00 / IVA 21% 8,40 / Total 48,40 /  / {SUMS}", "vat_left_over"),
        ("Base 1.000,00 / IVA 21% 210,00 / Anticipo -605,00 / Total factura 605,00", "total_wrong"),
        (
            "Base      Total factura / 100,00    121,00 / Vto.      121,00 /  / Exenta / Total 100,00",
            "base_left_over",
        ),
        (f"{SUMS} / Total 106,00", "two_totals"),
        (f"{SUMS} / Total 100,01", "two_totals"),
        (f"{SUMS} / Total 97,00", "two_totals"),
        (f"{SUMS} / Entrega 40,00 / Total 81,00", "two_totals"),
        (f"{SUMS} / Total 171,00", "two_totals"),
        (f"{SUMS} / IVA 10% 3,15", "vat_left_over"),
        (f"{SUMS} / IVA 21% 31,50", "vat_left_over"),
        (f"{SUMS} / IVA 21% 20,50", "vat_left_over"),
        (f"{SUMS} / Total IVA 3,15", "vat_total_wrong"),
        (f"{SUMS} / Recargo 5,20", "surcharge_left_over"),
        (
            "Base 100,00 / IVA 21% 21,00 / Montante 121,00 / Sellos 9,00 / Queda 130,00",
            "total_unsure",
        ),
        ("Base 100,00 / Total factura 121,00 / Envases exentos", "base_left_over"),
    ],
)
def test_a_figure_that_says_the_sums_go_on(body, doubt):
    assert doubt in said(read(text(body)))


def test_a_derived_total_never_stands_against_a_printed_one():
    body = (
        "Anticipo según factura A-1 de 15/07/2026: base 1.000,00, IVA 210,00 / Base imponible 3.000,00 / "
        "IVA 21 % 630,00 / Total factura 3.630,00 / Anticipo -1.210,00 / Total a pagar 2.420,00"
    )
    reading = read(text(body))
    assert (amounts(reading), said(reading)) == ((300000, 63000, 363000), ["advance_invoiced"])


def test_an_advance_taken_off_the_base_needs_no_review():
    body = "Obra 3.000,00 / Anticipo según factura A-1  -1.000,00 / Base 2.000,00 / IVA 21% 420,00 / Total 2.420,00"
    reading = read(text(body))
    assert (amounts(reading), said(reading)) == ((200000, 42000, 242000), [])


@pytest.mark.parametrize(
    ("body", "expected", "doubts"),
    [
        (
            "Base imponible 12,300 € / IVA 21% 2,583 € / Total 14,883 €",
            (1230, 258, 1488),
            ["scale_unclear"],
        ),
        ("Base 12,300 € / IVA 21,00 % 2,583 € / Total 14,883 €", (1230, 258, 1488), []),
        (
            "Base 12.300 € / IVA 21% 2.583 € / Total 14.883 €",
            (1230000, 258300, 1488300),
            ["scale_unclear"],
        ),
        ("Base 12.300 € / IVA 21,00 % 2.583 € / Total 14.883 €", (1230000, 258300, 1488300), []),
        ("Base 12,300 € / IVA 21.00 % 2,583 € / Total 14,883 €", (1230000, 258300, 1488300), []),
        ("Base 1.000 € / IVA 21% 210 € / Total 1.210 €", (100000, 21000, 121000), []),
        ("Base 4.301,380 / IVA 21% 903,290 / Total 5.204,670", (430138, 90329, 520467), []),
        (
            "Motor 2.00 TDI / Base 100,000 / IVA 21% 21,000 / Total 121,000",
            (10000, 2100, 12100),
            ["scale_unclear"],
        ),
    ],
)
def test_one_notation_for_a_document(body, expected, doubts):
    reading = read(text(body))
    assert (amounts(reading), said(reading)) == (expected, doubts)


def test_a_lines_withholding_is_no_prepayment():
    body = (
        "Concepto         Base      IVA      IRPF / Pago a cuenta    100,00    21,00    -15,00 /  / "
        "Base 100,00 / IVA 21% 21,00 / Total 106,00"
    )
    reading = read(text(body))
    assert (reading.invoice.total, said(reading)) == (10600, ["total_wrong"])


def test_igic_at_a_withholdings_rate_is_no_withholding():
    assert said(read(text("Base 100,00 / IGIC 7% 7,00 / Total 107,00 / Importe 7,00"))) == []


def test_a_foreign_rate_under_a_plain_heading():
    body = "Base      Taux     Montant TVA / 62,25     20,00    12,45 /  / Montant TTC 74,70"
    reading = read(text(body).replace(b"B12345674", b"FR32123456789"))
    assert [(line.rate, line.amount) for line in reading.invoice.vat] == [(2000, 1245)]
