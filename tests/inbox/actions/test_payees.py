"""What is refused when a person gives a payee's, a property's or a payroll's data."""

import pytest

from facturas.domain.errors import UsageError
from tests.books.records import BRITISH, IRISH, SELLER
from tests.books.returns.stated import ANA, NOA, SHOP, Books


@pytest.mark.parametrize(
    ("party", "given", "why"),
    [
        (ANA, {"name": " "}, "at least one"),
        ("99900003A", {"province": "28"}, "control character"),
        (BRITISH, {"name": "Ltd"}, "not a Spanish tax id"),
        (ANA, {"province": "Narnia"}, "not a province"),
        (ANA, {"key": "G09"}, "not a key"),
        (ANA, {"key": "A"}, "not a key"),
        (ANA, {"family": 4}, "from 1 to 3"),
        (ANA, {"birth_year": 90}, "year of birth"),
        (ANA, {"spouse": SELLER}, "a person's tax id"),
        (ANA, {"name": "x" * 201}, "over the limit"),
    ],
)
def test_a_payee(party, given, why):
    with pytest.raises(UsageError, match=why):
        Books().payee(party, **given)


def test_ids_and_codes_are_taken_as_people_type_them():
    books = Books()
    books.payee("ie 9990008-u", name=" Madeup Ltd ", disability=0)
    books.premises("99.900.003-d", "9872023 vh5797s 0001 wx", postcode="8001", street_type="av")
    assert [(fact.name, fact.shown) for fact in books.said] == [
        (IRISH, {"name": "Madeup Ltd", "disability": 0}),
        (f"{ANA} {SHOP}", {"postcode": "08001", "street_type": "AV"}),
    ]


@pytest.mark.parametrize(
    ("reference", "given", "why"),
    [
        (SHOP[:-1] + "Y", {"postcode": "28013"}, "not a cadastral reference"),
        ("U1234567", {}, "give the postcode too"),
        (SHOP, {"postcode": "53001"}, "not a postcode"),
        (SHOP, {"municipality_code": "079"}, "code for a municipality"),
        (SHOP, {"number": "3 bis"}, "house's number"),
        (SHOP, {"share": 101}, "percentage"),
    ],
)
def test_a_property(reference, given, why):
    with pytest.raises(UsageError, match=why):
        Books().premises(ANA, reference, **given)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("2026-Q3", 100, None, None, None, 1), "Give withheld too"),
        (("2026-Q3", 100, 10, None, NOA), "Give social security too"),
        (("2026-Q3", 100, 90, 10.01, NOA), "more taken off"),
        (("2026-Q3", 100, -1, 0, NOA), "negative"),
        (("2026-Q3", 100, 10, 5, NOA, 2), "either an employee"),
        (("2026-Q3", 100, 10), "number of people"),
        (("2026-Q3", 100, 10, 5, SELLER), "a person's tax id"),
        ((2026, 100, 10, None, None, 2), "lists each employee"),
    ],
)
def test_a_payroll(arguments, why):
    with pytest.raises(UsageError, match=why):
        Books().payroll(*arguments)
