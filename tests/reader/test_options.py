"""Each field keeps its printed options, and each doubt the anchor of its cause."""

from facturas.domain.findings import Anchor
from facturas.inbox.wording import catalogue
from facturas.reader.doubts import DOUBTS
from tests.papers import read, text

SUMS = "Base 100,00 / IVA 21% 21,00 / Total factura 121,00"


def options(reading, field):
    return [(option.value, option.anchor) for option in reading.options[field]]


def test_a_value_is_kept_under_each_of_its_captions():
    head = b"\n       Documento\nN\xc2\xba:    F-1"
    found = options(read(text(SUMS).replace("Número: F-1".encode(), head)), "invoice_number")
    assert found[:2] == [
        ("F-1", Anchor("no", "left", "A-9")),
        ("F-1", Anchor("documento", "above", "A-9")),
    ]


def test_a_value_under_an_unknown_caption_is_an_option():
    page = text(SUMS).replace("Número".encode(), b"Zarvel").replace(b"Fecha", b"Pilmo")
    reading = read(page)
    assert ("F-1", Anchor("zarvel", "left", "A-9")) in options(reading, "invoice_number")
    assert options(reading, "issue_date") == [("2026-11-15", Anchor("pilmo", "left", "date"))]


def test_anchors_hold_from_one_invoice_of_a_supplier_to_the_next():
    longer = "Obra 1,00 / " * 30 + "Base 1.000,00 / IVA 21% 210,00 / Total factura 1.210,00"
    first, later = read(text(SUMS, number="F-9")), read(text(longer, number="F-1042"))
    for field in ("invoice_number", "issue_date", "total", "issuer_tax_id", "recipient_tax_id"):
        assert first.options[field][0].anchor == later.options[field][0].anchor


def test_a_doubt_points_to_its_cause():
    (doubt,) = read(text(f"{SUMS} / Total a pagar 171,00")).doubts
    assert (doubt.says, doubt.anchor) == ("two_totals", Anchor("total a pagar", "left", "amount"))


def test_every_doubt_has_its_message():
    assert {says for _, says, _ in DOUBTS} - catalogue()["finding"].keys() == set()


def closing_rows(*rows):
    """In the columns of the items, as many programs set them."""
    table = [
        ("Concepto", "Cantidad", "Importe"),
        ("Tornillos", "1", "60,00"),
        ("Tuercas", "1", "40,00"),
    ]
    table += [(caption, "", amount) for caption, amount in rows]
    return read(text("\n".join(f"{a:<30}{b:>10}{c:>14}" for a, b, c in table)))


def test_totals_under_unknown_captions_are_told_from_the_items_by_their_rate():
    reading = closing_rows(("Zarvel", "100,00"), ("Pilmo 21%", "21,00"), ("Nortusa", "121,00"))
    assert (reading.invoice.base, reading.invoice.vat_total, reading.invoice.total) == (
        10000,
        2100,
        12100,
    )
    assert ("121.00", Anchor("nortusa", "left", "amount")) in options(reading, "total")
    no_tax = closing_rows(("Zarvel", "100,00"), ("Pilmo 21%", "21,02"), ("Nortusa", "121,02"))
    assert not no_tax.invoice.vat_total


def test_a_layout_has_no_figures_months_or_items():
    def layout(month, number, items):
        body = f"Consumo de {month}: {number}7 / " + "Tornillo X12   1,00 / " * items + SUMS
        return read(text(body, number=f"F-{number}")).layout

    assert layout("enero", 1, 1) == layout("marzo", 204, 30)
    assert layout("enero", 1, 1).tax_ids == ("B12345674", "B87654323")
