"""Nothing proves the kind, the sign, the number or the date, so each needs positive evidence."""

from dataclasses import replace
from datetime import date

import pytest

from examples.paper import Mark, Party, lines, pdf
from facturas.domain.content import Member
from facturas.reader import lexicon
from facturas.reader.member import read_members
from tests.papers import bill, content_of, read, read_all, said, text

SUMS = "Base 100,00 / IVA 21% 21,00 / Total 121,00"
PARTIES = "Emisor: Uno, S.L.\nCIF B12345674\n\nCliente: Dos, S.L.\nNIF B87654323\n\n"
DAY = "Fecha: 15/11/2026"


def page(head, foot=""):
    body = f"{SUMS} /  /  / {foot}".replace(" / ", "\n")
    return read(f"{head}\n\n\n\n\n{PARTIES}{body}")


@pytest.mark.parametrize(
    "notice",
    [
        "PARA ABONO O CAMBIO PRESENTAR FACTURA",
        "ABONO O CAMBIO SOLO CON LA FACTURA",
        "Conserve la factura /  / ABONO",
        "PARA    ABONO O CAMBIO PRESENTAR FACTURA",
    ],
)
def test_a_notice_in_the_footer_turns_no_sign(notice):
    reading = page(f"Número: 77\n{DAY}", notice)
    assert (reading.type, reading.invoice.total, said(reading)) == ("invoice", 12100, [])


@pytest.mark.parametrize("title", ["ABONO", "NOTA DE CRÉDITO", "FACTURA DE ABONO", "Abono nº 77"])
def test_a_plain_title_turns_the_signs(title):
    reading = page(f"{title}\nNúmero: 77\n{DAY}")
    assert (reading.type, reading.invoice.total, said(reading)) == ("credit_note", -12100, [])


@pytest.mark.parametrize(
    "head",
    [
        f"ABONO MENSUAL PARKING\nNúmero: 77\n{DAY}",
        f"Nº abono: 5\nFactura nº 77\n{DAY}",
        f"Factura nº 77\n{DAY}\nAbono",
    ],
)
def test_a_subscription_is_no_refund(head):
    reading = page(head)
    assert reading.invoice.total == 12100 or reading.status == "needs_review"


@pytest.mark.parametrize(
    ("head", "foot", "total", "doubts"),
    [
        ("Motivo: devolución de material", "", -12100, []),
        ("", "Motivo: devolución de material", -12100, []),
        ("Motivo: incremento del precio", "", 12100, []),
        ("", "No se admiten devoluciones", 12100, ["sign_unclear"]),
        ("Abono mediante transferencia", "", 12100, ["sign_unclear"]),
        ("Motivo: devolución e incremento", "", -12100, ["sign_unclear"]),
    ],
)
def test_a_positive_correction_needs_its_reason(head, foot, total, doubts):
    reading = page(f"FACTURA RECTIFICATIVA\nNúmero: R-1\n{DAY}\n{head}", foot)
    assert (reading.invoice.total, said(reading)) == (total, doubts)


@pytest.mark.parametrize("credit", ["{}CR", "{} CR", "{} € CR", "{} €-", "({})"])
def test_other_ways_to_print_a_minus(credit):
    rows = zip(("Base", "IVA 21%", "Total"), ("100,00", "21,00", "121,00"), strict=True)
    reading = read(text(" / ".join(f"{name}   {credit.format(x)}" for name, x in rows)))
    assert (reading.type, reading.invoice.total, said(reading)) == ("credit_note", -12100, [])


@pytest.mark.parametrize(
    "stamp",
    ["Fecha: 20/12/2026 10:31", "Fecha: 20/12/2026", "20/12/2026 10:31", "Impreso el 20/12/2026"],
)
@pytest.mark.parametrize("day", [DAY, "15/11/2026", "Plaza y fecha:   Soria 15-11-2026"])
def test_the_date_of_printing_never_beats_the_date_of_issue(day, stamp):
    reading = page(f"FACTURA\nNúmero: 77\n{day}", stamp)
    assert reading.invoice.issue_date == date(2026, 11, 15)
    assert reading.status == "ok" or day == "15/11/2026"


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        ("", "Tarifa 01/01/2021"),
        ("Tarifa 01/01/2021", ""),
        ("Fecha embarque: 01/01/2026", ""),
        ("F.1a.Matr. 12.04.2021", ""),
        ("", "Fecha: 20/12/2026 10:31"),
        ("Fecha:\n\nTarifa    01/01/2021", ""),
    ],
)
def test_a_date_that_nothing_names_is_in_doubt(head, foot):
    assert {f.id for f in page(f"FACTURA\nNúmero: 77\n{head}", foot).failures} == {"issue_date"}


def test_with_no_date_of_issue_the_one_beside_the_number_is_offered():
    reading = page("FACTURA\nNúmero: 77\nFecha de envío: 15/11/2026")
    assert (reading.invoice.issue_date, said(reading)) == (date(2026, 11, 15), ["date_unsure"])


@pytest.mark.parametrize(
    "head",
    [
        "FACTURA\nNúmero: 15/11/2026",
        "FACTURA\nNº factura: 15/11/2026",
        "FACTURA\nNúmero: 121,00",
        "FACTURA\nNº factura: 121,00",
        "FACTURA\nNº factura: 1/2",
        "FACTURA\nNº factura: B12345674",
        "FACTURA\nComercial 0105 Ficticia",
        "FACTURA     Comercial 0105 Ficticia",
        "Nº factura:     28004 Madrid",
        "Nº factura: 2430:5864",
        "FACTURA\nNº 1 de 2",
        "FACTURA NOVIEMBRE 2026",
        "Nº factura:\nNúmero: 4471",
    ],
)
def test_one_token_has_one_role(head):
    assert "invoice_number" in {finding.id for finding in page(f"{head}\n{DAY}").failures}


def test_a_correction_does_not_take_its_originals_number():
    sums = "Base -100,00 / IVA 21% -21,00 / Total -121,00"
    reading = read(text(f"Nº factura: F-88 /  / {sums}", "FACTURA RECTIFICATIVA", "R-1"))
    assert said(reading) == ["two_numbers"]


def test_a_line_item_is_not_the_number():
    items = "Descripción    Cantidad    Precio\nFactura #TPD01# interna\nMaterial       1           100,00"
    reading = page(
        f"FACTURA\n\nNúmero documento    Fecha\n556                 15/11/2026\n\n{items}"
    )
    assert (reading.invoice.number, said(reading)) == ("556", [])


@pytest.mark.parametrize(
    ("head", "number"),
    [
        ("Serie/NºFactura\n 25 /  3.329", "25/3.329"),
        ("Serie/Número\n 25   /   3329", "25/3329"),
        ("Número // Serie\n   118      A", "118 A"),
        ("Nº factura:   A   /   412", "A 412"),
        ("Factura Nº     1     009277", "1 009277"),
        ("Factura Nº     1     009277 Pág. 1", "1 009277"),
        ("Factura Nº     1     009277 Hoja 1 de 1", "1 009277"),
        ("Factura Nº     12     28004 Madrid", "12"),
        ("Nº Factura    : 8281\nSerie         : FA", "FA 8281"),
        ("Serie: A      Nº factura: 20260012", "A 20260012"),
        ("Serie     Número\n          3013", "3013"),
        ("Serie: 471    Nº factura: 598591278961309", "598591278961309"),
        ("Nº factura: 0/0(041)0010/0331", "0/0(041)0010/0331"),
        ("Tipo/Serie/Nº Factura\n FC I25 0918", "FC I25 0918"),
        ("Código de factura: A-12", "A-12"),
        ("Factura nº 12/11/2026", "12/11/2026"),
        ("Invoice      ES2024\nNumber:", "ES2024"),
        ("Nº factura: 26.05", "26.05"),
        ("Número de la\nfactura         ES-77", "ES-77"),
    ],
)
def test_a_number_is_read_whole(head, number):
    reading = page(f"FACTURA\n{DAY}\n\n{head}")
    assert (reading.invoice.number, said(reading)) == (number, [])


def test_a_page_marker_neither_numbers_nor_splits_an_invoice():
    def sheet(marker, body):
        head = f"FACTURA\n{marker}\n\nNúmero    Fecha\n7741      15/11/2026\n\n{PARTIES}"
        return head + body.replace(" / ", "\n")

    (reading,) = read_all(
        f"{sheet('1/2', 'Material 60,00')}\f{sheet('2/2', SUMS)}".encode(), "a.txt"
    )
    assert (reading.invoice.number, reading.pages, said(reading)) == ("7741", (1, 2), [])


TILL = "Bar Ficticio\nCIF B12345674\n{}\n15/11/2026 13:47\nMenú   11,00\nTOTAL   11,00\n{}\nEfectivo   20,00"


@pytest.mark.parametrize(
    ("head", "number"),
    [
        ("Mesa 4", None),
        ("FACTURA Nº 77", "77"),
        ("RECIBO   T001-464", "T001-464"),
        ("C4-Op: 8-Fra:0023/1", "0023/1"),
    ],
)
def test_a_ticket_is_known_by_its_shape(head, number):
    reading = read(TILL.format(head, "IVA 10% incluido"))
    assert (reading.type, reading.invoice.number, said(reading)) == (
        "simplified_invoice",
        number,
        [],
    )


@pytest.mark.parametrize(
    "title", ["FACTURA ORIGINAL", "CONTRATO\n\nDetalle de la factura\nFactura"]
)
def test_an_invoice_does_not_drop_out_for_its_other_headings(title):
    assert page(f"{title}\nNúmero: 77\n{DAY}\nNº pedido: 2519").type == "invoice"


def test_a_time_that_ocr_glued_to_the_date():
    reading = read(TILL.format("Mesa 4", "IVA 10% incluido").replace("2026 13", "202613"))
    assert (reading.invoice.issue_date, said(reading)) == (date(2026, 11, 15), [])


def test_capitals_of_a_series_do_not_spoil_the_date_after_it():
    assert said(page("FACTURA\nnº FPR 7/26 del 15/11/2026")) == []


def test_a_card_slip_is_no_ticket():
    assert read(TILL.format("Venta con tarjeta", "")).status == "not_an_invoice"


@pytest.mark.parametrize(
    ("head", "doubt"),
    [
        ("Fra. simplificada nº:\nMesa libre", "caption_without_value"),
        ("Trx: T-4471", "number_missing"),
    ],
)
def test_a_ticket_whose_number_was_lost_is_in_doubt(head, doubt):
    assert doubt in said(read(TILL.format(head, "IVA 10% incluido")))


@pytest.mark.parametrize(
    ("mark", "doubts"),
    [
        (Mark(150, 500, "ANULADA", 70, angle=35), ["cancelled"]),
        (Mark(150, 500, "A N U L A D A", 50, angle=35), ["cancelled"]),
        (Mark(150, 500, "FACTURA ANULADA", 40), ["cancelled"]),
        (Mark(150, 500, "BORRADOR", 70, angle=35), ["two_types"]),
        (Mark(150, 500, "PAGADA", 70, angle=35), []),
        (Mark(50, 600, "La garantía queda anulada si se abre el equipo"), []),
    ],
)
def test_a_stamp_across_the_page(mark, doubts):
    assert said(read(bill(extras=[mark]).pdf())) == doubts


@pytest.mark.parametrize(
    "legend", ["Operación no sujeta a IVA", "No sujeta a IVA", "OPERACION NO SUJETA"]
)
def test_a_spelt_out_no_is_no_number_sign(legend):
    reading = read(text(f"Total 100,00 / {legend}"))
    assert (reading.invoice.legends, said(reading)) == (("not_subject",), [])


def test_what_is_not_exempt_gives_no_reason_for_charging_nothing():
    assert said(read(text("Total 100,00 / Operación no exenta"))) == ["no_tax_shown"]


def test_a_sender_under_a_logo_is_not_taken_for_the_buyer():
    buyer = lines(
        240, 40, ["Razón social", "Dos, S.L.", "B87654323", "Calle Supuesta 4", "08001 Barcelona"]
    )
    seller = lines(40, 130, ["Uno, S.L.", "Calle Inventada 3", "B12345674", "ventas@uno.example"])
    rest = lines(40, 260, ["Factura nº 7", DAY]) + [
        Mark(555, 400 + 14 * n, row, right=True) for n, row in enumerate(SUMS.split(" / "))
    ]
    reading = read(pdf(buyer + seller + rest))
    assert (reading.invoice.issuer_tax_id, said(reading)) == ("B12345674", [])


def test_a_foreign_seller_is_known_by_its_spanish_id():
    foot = "Ejemplo B.V.  NIF NL000099998B57  Capital social 18.000 EUR"
    reading = read(text(f"{SUMS} /  /  /  / {foot}").replace(b"B12345674", b"N9990001A"))
    assert (reading.invoice.issuer_tax_id, said(reading)) == ("N9990001A", [])


def test_a_greek_id_may_start_with_its_countrys_letters():
    reading = read(text("Total 100,00 / IVA 0%").replace(b"NIF B87654323", b"GR094259216"))
    assert reading.invoice.recipient_tax_id.endswith("094259216")


@pytest.mark.parametrize(
    ("buyer", "doubts"), [("Dos, S.L.", ["buyers_id_lost"]), ("Ana Ejemplo", [])]
)
def test_in_a_picture_a_firm_with_no_id_is_in_doubt(buyer, doubts):
    (page,) = content_of(bill(recipient=Party(buyer)).pdf()).members[0].pages
    seen = replace(page, words=tuple(word._replace(confidence=99) for word in page.words))
    assert said(read_members([Member(pages=(seen,))], lexicon.load())[0]) == doubts


def test_a_foreign_id_with_no_country_is_in_doubt():
    assert said(read(text("Total 100,00").replace(b"B12345674", b"02347664769"))) == [
        "country_unknown"
    ]
