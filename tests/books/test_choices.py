import json

import pytest

from facturas.books.choices import Choices, check_default, parse_choices
from facturas.domain.errors import FieldError, UsageError

EVERYTHING = Choices(
    accept=True,
    fields={"total": 121000, "invoice_number": "7", "issuer_name": None},
    deductible=5050,
    received="2026-10-02",
    paid="2026-10-03",
    nature="goods",
)


def test_typed_values_become_cents_hundredths_and_iso_days():
    fields = {"total": 1210.0, "invoice_number": 7, "issuer_name": None}
    settings = {"deductible": "50,5", "received": "2/10/26", "paid": "3/10/26", "nature": "Goods"}
    assert parse_choices(fields, settings, True, False) == EVERYTHING
    assert parse_choices({}, {"paid": None}, False, True) == Choices(exclude=True)


def test_they_are_stored_as_they_are_and_shown_in_units():
    assert Choices.from_stored(json.loads(json.dumps(EVERYTHING.as_stored()))) == EVERYTHING
    assert EVERYTHING.as_shown() == {
        "accept": True,
        "fields": {"total": 1210, "invoice_number": "7", "issuer_name": None},
        "deductible": 50.5,
        "received": "2026-10-02",
        "paid": "2026-10-03",
        "nature": "goods",
    }


def test_nothing_deductible_is_a_decision_too():
    assert Choices(exclude=True, deductible=0).as_stored() == {"exclude": True, "deductible": 0}
    assert Choices(deductible=5000).updated_by(Choices(deductible=0)).deductible == 0


def test_a_later_decision_changes_only_what_it_names():
    earlier = Choices(fields={"total": 1, "currency": "USD"}, nature="rent", deductible=10)
    later = earlier.updated_by(Choices(fields={"total": 2}, deductible=20))
    assert later == Choices(fields={"total": 2, "currency": "USD"}, nature="rent", deductible=20)


def test_accepting_and_excluding_at_once_is_refused():
    with pytest.raises(UsageError, match="both accepted and excluded"):
        parse_choices({}, {}, True, True)


def test_a_bad_setting_is_named():
    with pytest.raises(FieldError, match=r"^deductible: '101' is not a percentage") as caught:
        parse_choices({}, {"deductible": 101}, False, False)
    assert (caught.value.field, caught.value.says) == ("deductible", "bad_percent")


@pytest.mark.parametrize(
    "more", [{"accept": True}, {"exclude": True}, {"fields": {"total": 1}}, {"paid": "2026-01-01"}]
)
def test_a_default_sets_only_the_percentage_and_the_nature(more):
    check_default(Choices(deductible=0, nature="rent"))
    with pytest.raises(UsageError, match="A default can set only") as caught:
        check_default(Choices(deductible=0, **more))
    assert caught.value.says == "bad_default"
