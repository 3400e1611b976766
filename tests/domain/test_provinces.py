"""A party's province, as the yearly returns name it."""

import pytest

from facturas.domain import places


@pytest.mark.parametrize(
    ("address", "province"),
    [
        ("Calle Mayor, 3 / 28100 Alcobendas", "28"),
        ("C/ Toledo 4, 08001 Barcelona", "08"),
        ("Av. del Mar 1 / Valencia 46001", "46"),
        ("Polígono Sur / C.P. 41001", "41"),
        ("38700 Santa Cruz de La Palma", "53"),
        ("38800 San Sebastián de La Gomera", "38"),
        ("28001 Madrid / Registro Mercantil, Tomo 12345 Folio 6, Hoja M-45678 Sección 8", "28"),
        ("Colegiado 15234 ICAM", None),
        ("Cliente 10234 Tienda", None),
        ("10234", None),
        ("28001 Barcelona", None),
        ("28001 Madrid / 08001 Barcelona", None),
        ("Madrid", None),
    ],
)
def test_an_address_shows_its_province_by_a_postcode_that_nothing_contradicts(address, province):
    assert places.province_of_address(address.split(" / ")) == province


@pytest.mark.parametrize(
    ("typed", "province"),
    [
        *[("8", "08"), ("08", "08"), ("8001", "08"), ("08001", "08"), ("BARCELONA", "08")],
        *[("A Coruña", "15"), ("Las Palmas", "35"), ("La Palma", "53"), ("53", "53")],
        *[("0", None), ("54", None), ("280", None), ("99001", None), ("Canarias", None)],
        ("", None),
    ],
)
def test_a_province_is_typed_as_its_code_its_name_or_a_postcode(typed, province):
    assert places.province_of(typed) == province


def test_a_postcode_abroad_is_no_province():
    assert places.province_of_postcode("35000", "ESP") == "35"
    assert places.province_of_postcode("35000", "FR") is None
    assert places.province_of_postcode("35000", None) is None
