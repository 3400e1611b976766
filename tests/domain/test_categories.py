"""The table of categories, and what an invoice's words suggest."""

import pytest

from facturas.domain.categories import EXPENSE_CODES, INCOME_CODES, shipped, suggested_by, topic_of
from facturas.inbox.wording import catalogue


def test_each_has_a_label_and_a_code_of_its_accounts_side():
    assert shipped().keys() == catalogue()["category"].keys()
    for category in shipped().values():
        assert category.code in {"6": EXPENSE_CODES, "7": INCOME_CODES}[category.account[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GASÓLEO A 45,3 l", "fuel"),
        ("Reparación del portátil", "repairs"),
        ("Servicio de limpieza", "cleaning"),
        ("Estación de Servicio Niebla", "fuel"),
        ("Talleres Bruma, S.L.", "repairs"),
        ("Portes", "transport"),
        ("Soportes de pared", None),
        ("Comisión de mantenimiento", "bank"),
    ],
)
def test_the_first_whole_word_that_says_something(text, expected):
    assert suggested_by(text) == expected


def test_a_third_of_the_items_must_agree_and_no_others_as_much():
    assert topic_of(["Tóner", "X", "Y"]) == "office"
    assert topic_of(["Tóner", "X", "Y", "Z"]) is None
    assert topic_of(["Tóner", "Cerveza"]) is None
    assert topic_of(["Portes", "Cerveza"]) == "stock"
    assert topic_of(["Portes", "Flete"]) == "transport"


def test_a_utilitys_own_terms_outweigh_its_items():
    assert topic_of(["Alquiler del contador"], "Término de  POTENCIA 4,6 kW") == "electricity"
