import pytest

from facturas.books.client_names import meant_by
from facturas.books.profile import SETTING_NAMES, Profile, profile_in
from facturas.books.profile_settings import as_fact, check_profile, parse_settings
from facturas.domain.errors import UsageError
from facturas.inbox.results.profiles import ClientProfile

IBAN = "ES9121000418450200051332"


def said(year, clear=(), **settings):
    return as_fact("B87654323", year, parse_settings(settings, clear))


def test_a_setting_holds_from_its_year_until_another_replaces_it():
    facts = [said(2027, scheme="general"), said(2025, scheme="surcharge", company_code=7)]
    assert [profile_in(facts, year).scheme for year in range(2024, 2029)] == [
        *("general", "surcharge", "surcharge", "general", "general")
    ]
    assert (profile_in(facts, 2024), profile_in(facts, 2030).company_code) == (Profile(), 7)


def test_the_credit_the_refund_and_the_final_prorrata_are_of_one_year():
    facts = [said(2026, credit_from="2025-Q4=300", refund=True, prorrata=80, final_prorrata=61)]
    this, next = (profile_in(facts, year) for year in (2026, 2027))
    assert (this.opening_credit, this.refund, this.prorrata, this.final_prorrata) == (
        *(30000, True, 8000, 6100),
    )
    assert next == Profile(prorrata=6100, stated=frozenset({"prorrata"}))
    assert profile_in([said(2027, prorrata=70), *facts], 2027).prorrata == 7000


def test_a_cleared_setting_is_gone_from_that_year_on():
    facts = [said(2025, iban=IBAN, prorrata=80), said(2026, ["--iban"])]
    assert [profile_in(facts, year).iban for year in (2025, 2026, 2027)] == [IBAN, None, None]
    assert profile_in(facts, 2027).stated == {"prorrata"}


def test_the_first_period_drafted_here_is_known_in_every_year():
    facts = [said(2026, since="3T2026"), said(2026, since="2026-10")]
    assert {profile_in(facts, year).since for year in (2024, 2026, 2028)} == {"2026-10-01"}


def test_monthly_refunds_make_the_iva_monthly_but_not_the_withholding():
    refunds, large = (profile_in([said(2026, **{n: True})], 2026) for n in ("redeme", "monthly"))
    assert (refunds.monthly, refunds.monthly_withholding) == (True, False)
    assert (large.monthly, large.monthly_withholding) == (True, True)


@pytest.mark.parametrize(
    ("name", "typed", "stored"),
    [
        ("scheme", "Recargo de Equivalencia", "surcharge"),
        ("scheme", "R.E.", "surcharge"),
        ("monthly", "Trimestral", False),
        ("monthly", "Sí", True),
        ("prorrata", "60 %", 6000),
        ("prorrata", 0, 0),
        ("opening_credit", "1.234,56 €", 123456),
        ("opening_credit", 1234.5, 123450),
        ("credit_from", "4T2025=200; 2024-06=100,5", [("2024-06", 10050), ("2025-Q4", 20000)]),
        ("company_code", "00042", 42),
        ("phone", "+34 600 11 22 33", "600112233"),
        ("phone", 600112233.0, "600112233"),
        ("iban", "IBAN es91 2100 0418 4502 0005 1332", IBAN),
    ],
)
def test_settings_are_taken_as_people_type_them(name, typed, stored):
    assert parse_settings({name: typed}) == {name: stored}


@pytest.mark.parametrize(
    ("name", "typed", "says"),
    [
        ("scheme", "módulos", "not one of"),
        ("monthly", "a veces", "neither yes nor no"),
        ("prorrata", "60,1", "would be 61"),
        ("prorrata", "101", "from 0 to 100"),
        ("opening_credit", "-1", "no sign"),
        ("credit_from", "300", "PERIOD=EUROS"),
        ("credit_from", "2025-Q4=1;4T2025=2", "twice"),
        ("account_digits", 13, "from 4 to 12"),
        ("iban", IBAN[:-1] + "3", "not a valid IBAN"),
        ("phone", "60011223", "9 digits"),
        ("contact", " ", "empty"),
        ("contact", "x" * 201, "200 characters"),
        ("prorata", "60", "has no 'prorata'"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(name, typed, says):
    with pytest.raises(UsageError, match=says):
        parse_settings({name: typed})


def test_the_parts_of_a_credit_are_earlier_and_no_more_than_it():
    def check(**settings):
        check_profile(profile_in([said(2026, **settings)], 2026), 2026)

    check(opening_credit=300, credit_from="2025-12=300")
    with pytest.raises(UsageError, match="over the opening credit"):
        check(opening_credit=300, credit_from="2025-12=300,01")
    with pytest.raises(UsageError, match="cannot have arisen"):
        check(credit_from="2026-01=300")


def test_every_setting_can_be_typed_and_is_shown():
    assert parse_settings({}, SETTING_NAMES).keys() == set(SETTING_NAMES)
    assert ClientProfile.model_fields.keys() > set(SETTING_NAMES)


NAMES = {
    "1": "Papelería Muñoz, S.L.U.",
    "2": "Talleres García S.L.",
    "3": "Talleres García, S.A.",
    "4": "Talleres García Hermanos, Sociedad Limitada",
    "5": "Pérez Gil, Ana",
    "6": "Casa Rosa",
}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("PAPELERIA MUNOZ", "1"),
        ("papelería muñoz sl", "1"),
        ("Muñoz", "1"),
        ("ana perez gil", "5"),
        ("Talleres García", "23"),
        ("talleres garcia sa", "3"),
        ("García", "234"),
        ("garcia hermanos, s. l.", "4"),
        ("rosa", "6"),
        ("Casa Ro", ""),
        ("Ana Pérez López", ""),
        (" , ", ""),
    ],
)
def test_a_name_means_its_closest_clients(typed, meant):
    assert "".join(meant_by(typed, NAMES)) == meant
