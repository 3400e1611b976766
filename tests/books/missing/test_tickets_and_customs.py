import pytest

from facturas.books.entry import Line
from facturas.books.missing.customs import not_cleared
from facturas.books.missing.tickets import worth_swapping
from facturas.books.profile import Profile
from tests.books.records import entry, line


def ticket(number="T1", base=5000, day="2026-08-15", **fields):
    return entry(number, base, day, code="no_buyer", total=base * 121 // 100)._replace(**fields)


def gains(tickets, invoices=(), **profile):
    groups, small = worth_swapping(tickets, invoices, {2026: Profile(**profile)})
    return [group.gain for group in groups], small


@pytest.mark.parametrize(
    "fields, expected",
    [
        ({}, ([1050], 0)),
        ({"deductible": 5000, "prorrata": 6000}, ([315], 0)),
        ({"deductible": 0}, ([], 0)),
        ({"lines": ()}, ([1050], 0)),
        ({"lines": (Line(1000, 2000, 200),)}, ([200], 0)),
        ({"lines": (Line(1000, 1990, 199),)}, ([], 1)),
        ({"lines": (line(5000, 700),)}, ([], 0)),  # IGIC
        ({"counterparty": "PT999999990"}, ([], 0)),
    ],
)
def test_what_an_invoice_for_a_ticket_would_give(fields, expected):
    assert gains([ticket(**fields)]) == expected


@pytest.mark.parametrize("scheme", ["surcharge", "exempt"])
def test_who_deducts_nothing_gains_nothing(scheme):
    assert gains([ticket()], scheme=scheme) == ([], 0)


def test_small_tickets_add_up_by_seller_and_month_and_copies_do_not():
    small = [
        ticket("T1", 500),
        ticket("T1", 500),
        ticket("T2", 500),
        ticket("T3", 500, "2026-09-01"),
    ]
    assert gains(small) == ([210], 1)


def test_a_ticket_that_was_swapped_is_not_asked_for():
    one, other = ticket(), ticket("T2", 3000)
    assert gains([one, other], [entry("F1", refers=one.key)]) == ([630], 0)
    assert gains([one, other], [entry("F1", day="2026-09-02", total=6050)]) == ([630], 0)
    assert gains([one, other], [entry("F1", day="2026-08-31", total=9680)]) == ([], 0)
    assert gains([one, other], [entry("F1", day="2026-08-14", total=6050)]) == ([1680], 0)


def goods(number, total, day="2026-07-01"):
    return entry(number, total, day, code="import_goods", regime="import", total=total)


def uncleared(*entries):
    return [each.number for each in not_cleared(entries)]


def test_a_customs_document_clears_the_invoices_that_its_value_holds():
    large, small = goods("L", 500000), goods("S", 100000, "2026-08-10")
    assert uncleared(large, small) == ["L", "S"]
    assert uncleared(large, small, entry("D", 500000, regime="import")) == ["S"]
    assert uncleared(large, small, entry("D", 110000, code="customs")) == ["L"]
    assert uncleared(large, small, entry("D", 640000, code="customs")) == []


@pytest.mark.parametrize("day, left", [("2026-10-29", []), ("2026-10-30", ["L"]), ("?", [])])
def test_how_long_goods_may_take(day, left):
    assert uncleared(goods("L", 500000), entry("D", 500000, day, code="customs")) == left
