import pytest

from facturas.domain import taxid
from facturas.domain.taxid import Verdict


@pytest.fixture(autouse=True)
def nothing_remembered():
    taxid.check_spanish.cache_clear()
    taxid.is_valid.cache_clear()


@pytest.mark.parametrize(
    ("typed", "normalized"),
    [
        ("es b-12.345_674", "B12345674"),
        ("ESB12345674", "B12345674"),
        ("ES1234567L", "01234567L"),
        ("ES1234567", "ES1234567"),
        ("1234567-L", "01234567L"),
        ("X01234567L", "X1234567L"),
    ],
)
def test_one_spelling(typed, normalized):
    assert taxid.normalize(typed) == normalized


@pytest.mark.parametrize(
    ("body", "kind", "controls"),
    [
        ("12345678", "DNI", "Z"),
        ("X1234567", "NIE", "L"),
        ("Y1234567", "NIE", "X"),
        ("Z1234567", "NIE", "R"),
        ("X0000000", "NIE", "T"),
        ("K1234567", "NIF_KLM", "L"),
        ("B1234567", "CIF", "4"),
        ("Q1234567", "CIF", "D"),
        ("G1234567", "CIF", "4D"),
    ],
)
def test_the_control_character(body, kind, controls):
    for control in controls:
        assert taxid.check_spanish(body + control) == Verdict(body + control, True, kind)
    assert taxid.check_spanish(body + "A") == Verdict(body + "A", False, kind, " / ".join(controls))


@pytest.mark.parametrize(
    ("tax_id", "country", "valid", "in_eu", "person"),
    [
        ("B12345674", "ES", True, False, False),
        ("12345678Z", "ES", True, False, True),
        ("Y1234567X", "ES", True, False, True),
        ("K1234567L", "ES", True, False, True),
        ("B00000000", "ES", False, False, False),
        ("IE9990008U", "IE", True, True, False),
        ("IE9990008A", "IE", False, True, False),
        ("RO18547", "RO", True, True, False),
        ("GB980780684", "GB", True, False, False),
        ("CHE100155212MWST", "CH", True, False, False),
        ("US123456789", "US", None, False, False),
        ("DE1234", None, None, False, False),
        ("123456789", None, None, False, False),
        ("A1234567890", None, None, False, False),
    ],
)
def test_what_an_id_says_of_its_holder(tax_id, country, valid, in_eu, person):
    assert (taxid.country(tax_id), taxid.is_valid(tax_id)) == (country, valid)
    assert (taxid.in_other_eu_state(tax_id), taxid.is_person(tax_id)) == (in_eu, person)


def test_a_greek_number_is_of_the_eu_under_either_prefix():
    for printed in ("GR094259216", "EL094259216"):
        assert taxid.in_other_eu_state(printed) and taxid.is_valid(printed)
        assert (taxid.as_in_vies(printed), taxid.iso_country(printed)) == ("EL094259216", "GR")
    assert taxid.is_valid("GR094259217") is False
    assert taxid.as_in_vies("GRUPO1234") == "GRUPO1234"
