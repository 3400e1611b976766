import pytest

from facturas.books.returns.boxes import BOXES, in_units, parse_boxes
from facturas.books.returns.forms import FORMS
from facturas.domain.errors import UsageError


def parsed(form, typed):
    return parse_boxes(form, [pair.split("=") for pair in typed.split(";")])


@pytest.mark.parametrize(
    ("form", "typed", "boxes"),
    [
        ("303", "7=1.234,56;009=259.26;[71]=-500", {"07": 123456, "09": 25926, "71": -50000}),
        ("303", "7=1.000;07=1000 €", {"07": 100000}),
        ("303", "casilla 110=300;78=200;87=100", {"110": 30000, "78": 20000, "87": 10000}),
        ("111", "7=3;9=3", {"07": 3, "09": 300}),
        ("349", "i: ie 9990008u=300", {"I:IE9990008U": 30000}),
    ],
)
def test_boxes_are_taken_as_people_type_them(form, typed, boxes):
    assert parsed(form, typed) == boxes


@pytest.mark.parametrize(
    ("form", "typed", "says"),
    [
        ("115", "6=1", "no box '6'. It has 1-5"),
        ("303", "0=1", "no box"),
        ("303", "E:IE9990008U=1", "no box"),
        ("349", "E:IE9990008A=1", "valid id"),
        ("303", "71=12,345", "Box 71: .* not an amount"),
        ("303", "71=", "not an amount"),
        ("303", "72=-500", "no sign"),
        ("303", "7=1;07=2", "twice"),
        ("111", "07=1,5", "whole number"),
        ("303", "27=2100;45=1400;46=600", "gives 700.00 and not 600.00"),
    ],
)
def test_what_no_return_can_hold_is_refused(form, typed, says):
    with pytest.raises(UsageError, match=says):
        parsed(form, typed)


def test_a_count_is_shown_as_one():
    assert in_units("115", {"01": 2, "03": 2}) == {"01": 2, "03": 0.02}


@pytest.mark.parametrize("name", FORMS)
def test_every_box_of_a_draft_is_one_of_its_form(name):
    drafted = {box for row in FORMS[name].rows for box in row if box} | FORMS[name].sums.keys()
    assert [box for box in drafted if not BOXES[name].has(int(box))] == []
    assert BOXES[name].has(1)
