"""What a page states of its scheme, its parties' places and its items."""

import pytest

from examples.paper import Item, Party
from tests.papers import CLIENT, SUPPLIER, bill, read, said

TAXED = "Base imponible 100,00 / IVA 21% 21,00 / Total 121,00"
UNTAXED = "Base imponible 1.000,00 / Total 1.000,00"
AT_HOME = "Dos, S.L. / NIF B12345674 / Calle Mayor 1 / 28013 Madrid"
DUTCH = "Jan de Vries / Damrak 1 / 1012 LG Amsterdam / Países Bajos"
FRENCH = "Marie Dupont / 4 rue de Nantes / 35000 Rennes / Francia"
GERMAN = "Anna Muster / Hauptstrasse 5 / 10115 Berlin / Alemania"


def sale_page(buyer=AT_HOME, body=TAXED, seller="Calle Sol 2 / 46001 Valencia"):
    head = f"Gestoría Demo, S.L. / CIF B87654323 / {seller} /  / FACTURA / Número: V-1"
    page = f"{head} / Fecha: 15/08/2026 /  / Cliente: {buyer} /  / {body}"
    return page.replace(" /  / ", "\n\n").replace(" / ", "\n").encode()


def sold(*arguments, **options):
    return read(sale_page(*arguments, **options))


@pytest.mark.parametrize(
    ("buyer", "body"),
    [
        (DUTCH, "Ventanilla única (OSS) / " + TAXED.replace("IVA", "IVA NL")),
        (DUTCH, TAXED + " / Operación acogida al régimen de ventanilla única"),
        (DUTCH, TAXED.replace("IVA", "IVA Países Bajos")),
        (DUTCH, TAXED.replace("IVA", "BTW")),
        ("Jan de Vries", TAXED.replace("21%", "21% (NL)")),
        (GERMAN, "Base imponible 100,00 / MwSt 19% 19,00 / Total 119,00"),
        (GERMAN, "Base imponible 100,00 / IVA DE 19% 19,00 / Total 119,00"),
    ],
)
def test_another_states_tax_on_a_sale_is_not_iva(buyer, body):
    reading = sold(buyer, body)
    invoice = reading.invoice
    assert (invoice.tax_system, invoice.legends, said(reading)) == (
        "foreign",
        ("one_stop_shop",),
        [],
    )


@pytest.mark.parametrize(
    ("buyer", "body"),
    [
        (DUTCH, TAXED),
        (FRENCH, TAXED.replace("IVA", "TVA")),
        (GERMAN, TAXED.replace("IVA", "CUOTA DE IVA DE")),
        (AT_HOME, TAXED + " / Empresa registrada en la ventanilla única (OSS)"),
        ("Ana Pérez / 41001 Sevilla", TAXED + " / Empresa registrada en la ventanilla única (OSS)"),
        (DUTCH, TAXED + " / Si usted reside en la UE, podrá aplicarse la ventanilla única"),
    ],
)
def test_iva_charged_to_a_consumer_stays_iva(buyer, body):
    invoice = sold(buyer, body).invoice
    assert (invoice.tax_system, invoice.legends) == ("IVA", ())


@pytest.mark.parametrize(
    ("words", "legends"),
    [
        ("Empresario acogido al régimen simplificado del IVA", {"simplified_scheme"}),
        ("Comerciante minorista sujeto al régimen de recargo de equivalencia", {"retailer_scheme"}),
        ("Régimen especial de las agencias de viajes", {"travel_scheme", "margin_scheme"}),
        ("Régimen especial del grupo de entidades", {"group_scheme"}),
        ("Régimen especial del oro de inversión", {"investment_gold"}),
        ("Operación triangular", {"triangular"}),
        ("TBAI-B87654323-150826-btFpwP8dcLGAF-237", {"ticketbai"}),
        (
            "Esta operación queda acogida al régimen especial / simplificado del IVA",
            {"simplified_scheme"},
        ),
        ("Gracias por su consulta. Régimen especial del criterio de caja", {"cash_basis"}),
        ("Factura simplificada en régimen general", set()),
        ("No acogido al régimen simplificado", set()),
        ("Régimen simplificado: No", set()),
        ("Régimen simplificado:        NO", set()),
        ("Si está acogido al recargo de equivalencia, comuníquenoslo", set()),
        ("Cliente acogido al recargo de equivalencia", set()),
        ("Pregúntenos por el criterio de caja", set()),
        ("Régimen especial de los bienes usados, en su caso", set()),
        (
            "Le recordamos que los clientes que lo deseen pueden / acogerse al régimen simplificado",
            set(),
        ),
    ],
)
def test_a_scheme_must_be_said_of_this_invoice(words, legends):
    assert set(sold(body=f"{TAXED} /  / {words}").invoice.legends) == legends


@pytest.mark.parametrize(
    ("item", "legends"),
    [
        ("Régimen simplificado, tercer trimestre", ()),
        ("Alta en la ventanilla única (OSS)", ()),
        ("Horno de convección", ("asset",)),
        ("Compra de furgoneta de reparto", ("asset",)),
        ("Reparación de horno", ()),
        ("Vehículo de sustitución, alquiler", ()),
        ("Aceite para máquina", ()),
    ],
)
def test_what_an_item_shows(item, legends):
    assert read(bill(items=[Item(item, 400000)]).pdf()).invoice.legends == legends


@pytest.mark.parametrize(
    ("words", "legends"),
    [
        ("Operación no sujeta, art. 69 LIVA", {"not_subject", "located_abroad", "services"}),
        ("No sujeta por reglas de localización", {"not_subject", "located_abroad"}),
        ("Exportación de servicios no sujeta", {"not_subject", "services"}),
        ("Exenta por exportación, art. 21 LIVA", {"exempt", "export"}),
        ("Exenta. Según el art. 21 de la LSSI no le enviaremos publicidad", {"exempt"}),
        ("Exenta, Art.º 21", {"exempt", "export"}),
        ("Exenta. Transporte de mercancías", {"exempt"}),
        ("Exenta. Prestación de servicios", {"exempt", "services"}),
    ],
)
def test_why_no_tax_is_charged(words, legends):
    assert set(sold(body=f"{UNTAXED} /  / {words}").invoice.legends) == legends


@pytest.mark.parametrize(
    ("items", "services"),
    [
        ("Consultoría de agosto      1.000,00", True),
        ("Servicios de diseño", True),
        ("Tornillos      900,00 / Servicio de montaje      100,00", False),
    ],
)
def test_services_are_plain_only_if_every_item_is_one(items, services):
    legends = sold(body=f"{items} / {UNTAXED} / No sujeta a IVA").invoice.legends
    assert ("services" in legends) == services


@pytest.mark.parametrize(
    ("buyer", "place"),
    [
        (AT_HOME, "ES"),
        ("Dos, S.L. / NIF B12345674 / Calle Triana 5 / 35002 Las Palmas de Gran Canaria", "IC"),
        ("Dos, S.L. / Calle Real 2, 38670 Armeñime / NIF B12345674", "IC"),
        ("Dos, S.L. / NIF B12345674 / 52001 Melilla", "EA"),
        ("Dos, S.L. / NIF B12345674 / Dirección de entrega: / 38002 Tenerife", None),
        ("Acme Inc. / 500 Market Street / San Francisco, CA 94105 / USA", "US"),
        ("Acme LLC", "ZZ"),
        (FRENCH, "FR"),
        ("Ana Pérez", None),
    ],
)
def test_where_the_buyer_is(buyer, place):
    invoice = sold(buyer).invoice
    assert (invoice.issuer_country, invoice.recipient_country) == ("ES", place)


def test_a_seller_in_the_canaries_lends_its_buyer_no_address():
    invoice = sold("Dos, S.L. / NIF B12345674", seller="38002 Santa Cruz de Tenerife").invoice
    assert (invoice.issuer_country, invoice.recipient_country) == ("IC", None)


def test_the_buyers_address_on_a_typeset_page():
    buyer = Party("Isla Ficticia, S.L.", CLIENT.tax_id, ("Calle Triana, 5", "35002 Las Palmas"))
    invoice = read(bill(recipient=buyer).pdf()).invoice
    assert (invoice.issuer_country, invoice.recipient_country) == ("ES", "IC")


CUSTOMS = "Documento Único Administrativo\nAduana de Valencia\nMRN 26ES00461130000017\nFecha: 15/08/2026\n\n"
IMPORTER = f"8 Destinatario: Gestoría Demo, S.L. ES{CLIENT.tax_id}\n"
AGENT = f"14 Declarante: Tránsitos Ficticios, S.L. ES{SUPPLIER.tax_id}\n"


@pytest.mark.parametrize(
    ("parties", "importer"),
    [
        (IMPORTER + AGENT, CLIENT.tax_id),
        (AGENT + IMPORTER, CLIENT.tax_id),
        ((IMPORTER + AGENT).replace(": ", "\n").replace(" ES", "\nES"), CLIENT.tax_id),
        (AGENT + f"Importador            ES{CLIENT.tax_id}\n", CLIENT.tax_id),
        (AGENT, None),
        (f"NIF {CLIENT.tax_id}\n", CLIENT.tax_id),
        (f"NIF {CLIENT.tax_id}\nNIF {SUPPLIER.tax_id}\n", None),
    ],
)
def test_a_customs_document_is_the_importers(parties, importer):
    invoice = read(CUSTOMS + parties).invoice
    assert (invoice.issuer_tax_id, invoice.recipient_tax_id) == (None, importer)
    assert (invoice.number, invoice.legends) == ("26ES00461130000017", ("customs",))


@pytest.mark.parametrize(
    ("rows", "figures"),
    [
        (["1.000,00    21,00    210,00"], (100000, 21000)),
        (["1.000,00    21 %    210,00", "500,00    21 %    105,00"], (150000, 31500)),
        (
            ["100,00   21 %   21,00", "200,00   21 %   42,00", "300,00   21 %   63,00"],
            (30000, 6300),
        ),
        (["1.000,00    21 %    210,00"] * 2, (None, 0)),
        (["1.000,00    21 %    200,00"], (None, 0)),
    ],
)
def test_its_iva_is_read_where_the_sums_prove_it(rows, figures):
    duties = "".join(f"B00    {row}\n" for row in rows)
    reading = read(f"{CUSTOMS}{IMPORTER}\nA00    900,00    4 %    36,00\n{duties}\nIVA diferido")
    invoice = reading.invoice
    assert (reading.type, invoice.legends) == ("tax_form", ("customs", "deferred_import"))
    assert (invoice.base, invoice.vat_total) == figures


@pytest.mark.parametrize(
    "dates",
    [
        "Fecha de levante: 15/08/2026",
        "Fecha factura: 20/06/2026\nFecha de levante        15/08/2026",
        "Fecha de levante: 17/08/2026\nFecha de admisión\n15/08/2026",
        "Valencia 15/08/2026",
    ],
)
def test_its_date_is_that_of_its_admission_or_release(dates):
    invoice = read(CUSTOMS.replace("Fecha: 15/08/2026", dates) + IMPORTER).invoice
    assert str(invoice.issue_date) == "2026-08-15"


@pytest.mark.parametrize("between", [" ", "        ", "\n"])
def test_an_item_with_no_price_is_known_by_its_caption(between):
    sums = "Base imponible 18.000,00 / IVA 21% 3.780,00 / Total 21.780,00"
    body = f"Concepto:{between}Furgoneta\n\n\n\n\n{sums}"
    assert sold(body=body).invoice.legends == ("asset",)
