"""Modelos 190 and 180: their rows, what they ask for, and how they square with the year's returns."""

import random

import pytest

from facturas.books.profile import Profile
from tests.books.records import BUYER, IRISH, SELLER, THIRD
from tests.books.returns.stated import (
    ADDRESS,
    ANA,
    FIELD,
    LUIS,
    SHOP,
    Books,
    amounts,
    fee,
    held,
    rent,
)

QUARTERS = [f"2026-Q{n}" for n in (1, 2, 3, 4)]


def explained(draft):
    return [
        (d.period, d.box, d.amount, d.says, d.entry and d.entry.number) for d in draft.differences
    ]


def test_the_190_has_a_row_for_each_payee_key_and_year_of_accrual():
    draft = Books(
        [
            fee("F1", "2026-02-01"),
            fee("F2", "2026-11-01", 50000),
            fee("F3", "2025-12-20", 20000, withheld_on="2026-01-10"),
            fee("F4", "2026-03-01", rate=700, party=LUIS, payee_key="G03", province="08"),
            fee("F5", "2026-04-01", rate=700, party=LUIS, province=""),
            fee("F6", "2026-12-20", withheld_on="2027-01-10"),
            fee("F7", "2026-05-01", party=IRISH),
            rent("A1", "2026-05-01"),
        ]
    ).of("190")
    assert [(r.id, r.amount, r.parts["withheld"], r.details) for r in draft.rows] == [
        (f"G01:{ANA}", 150000, 22500, {"province": "28"}),
        (f"G01:{ANA}:2025", 20000, 3000, {"province": "28", "accrued_in": "2025"}),
        (f"G03:{LUIS}", 200000, 14000, {"province": "08"}),
    ]
    assert (draft.counts, draft.boxes) == ({"01": 3}, {"02": 370000, "03": 39500})
    assert [(e.number, e.code) for e in draft.left_out] == [("F7", "non_resident")]
    assert (draft.holds, draft.differences) == ([], [])


@pytest.mark.parametrize(
    ("rate", "options"), [(700, "G03|G02|G04|G06|G07"), (200, "H01|H03"), (100, "H04|H02")]
)
def test_a_rate_with_several_subkeys_is_asked_about(rate, options):
    (hold,) = Books([fee("F1", "2026-02-01", rate=rate)]).of("190").holds
    assert hold.values[1] == f"facturas payee {ANA} --own-tax-id {BUYER} --key {options}"


def test_a_subkey_that_was_given_holds_only_at_its_own_rate():
    books = Books([fee("F1", "2026-02-01", rate=700), fee("F2", "2026-09-01")])
    books.payee(ANA, key="g 3")
    assert amounts(books.of("190")) == {f"G01:{ANA}": 100000, f"G03:{ANA}": 100000}
    books.payee(ANA, key="G05")
    assert amounts(books.of("190")) == {f"G03:{ANA}": 100000, f"G05:{ANA}": 100000}


def test_a_province_is_given_here_or_printed_or_given_for_another_client():
    books = Books([fee("F1", "2026-02-01", province="")])

    def province():
        return books.of("190").rows[0].details.get("province")

    assert (province(), held(books.of("190"))) == (None, ["province"])
    books.payee(ANA, client=THIRD, province="Sevilla")
    assert (province(), held(books.of("190"))) == ("41", [])
    books.entries += [fee("F3", "2026-04-01", province="08"), fee("F2", "2026-03-01")]
    assert province() == "08"
    books.payee(ANA, province="46001")
    assert province() == "46"


def test_a_refund_of_an_earlier_year_is_a_negative_row_with_no_withholding():
    refund = fee("R1", "2026-02-01", -40000, type="credit_note", refers=f"{SELLER}|2026|F|F0")
    books = Books([refund, fee("F1", "2026-03-01")], filed={("111", "2026-Q1"): {"09": 9000}})
    assert amounts(books.of("190")) == {f"G01:{ANA}": 60000}
    books.entries.append(fee("F0", "2025-11-01"))
    draft = books.of("190")
    assert amounts(draft) == {f"G01:{ANA}": 100000, f"G01:{ANA}:2025": -40000}
    assert (draft.boxes["03"], held(draft)) == (15000, [])
    assert explained(draft) == [("2026", "09", 6000, "earlier_year_refund", None)]
    assert held(Books([refund]).of("190")) == ["negative_payee"]


def test_each_change_since_a_close_is_a_difference_with_its_invoice():
    books = Books([fee("F1", "2026-02-01"), fee("F2", "2026-02-02", 30000)])
    books.close("2026-Q1")
    books.entries = [fee("F1", "2026-02-01", 120000), fee("F3", "2026-03-01", 50000)]
    draft = books.of("190")
    assert [each for each in explained(draft) if each[1] == "09"] == [
        ("2026-Q1", "09", 3000, "withheld_changed", "F1"),
        ("2026-Q1", "09", 7500, "withheld_not_filed", "F3"),
        ("2026-Q1", "09", -4500, "withheld_gone", "F2"),
    ]
    assert (draft.holds, draft.remarks) == ([], [("no_wages", ())])
    books.filed["111", "2026-Q1"] = {"08": 170000, "09": 25500}  # she amended it
    assert books.of("190").differences == []


@pytest.mark.parametrize(
    ("boxes", "difference"),
    [
        ({"09": 15001}, ("09", -1, "withheld_filed_otherwise")),
        ({"30": 20000}, ("30", -5000, "withheld_filed_otherwise")),
        ({"15": 700, "28": 15700}, ("15", -700, "filed_on_other_income")),
    ],
)
def test_a_filed_figure_that_no_document_explains_holds_the_year_back(boxes, difference):
    draft = Books([fee("F1", "2026-02-01")], filed={("111", "2026-Q1"): boxes}).of("190")
    assert explained(draft) == [("2026-Q1", *difference, None)]
    assert held(draft) == ["withholding_not_squared"]


def test_the_invoice_that_a_filed_111_lacks_is_named():
    fees = [fee("F1", "2026-02-01"), fee("F2", "2026-03-01", 40000)]
    draft = Books(fees, filed={("111", "2026-Q1"): {"08": 100000, "09": 15000}}).of("190")
    named = [(each.box, each.amount, each.entry.number) for each in draft.differences]
    assert (named, held(draft)) == (
        [("08", 40000, "F2"), ("09", 6000, "F2")],
        ["withholding_lacks"],
    )


def test_an_invoice_filed_a_quarter_late_is_shown_and_holds_nothing_back():
    filed = {("111", "2026-Q1"): {"09": 0}, ("111", "2026-04"): {"09": 15000}}
    draft = Books([fee("F1", "2026-03-30")], filed=filed).of("190")
    assert [each[:3] for each in explained(draft)] == [
        ("2026-Q1", "09", 15000),
        ("2026-04", "09", -15000),
    ]
    assert draft.holds == []


def test_periods_that_were_not_recorded_are_named_and_those_filed_elsewhere_are_asked_for():
    books = Books([fee("F1", "2026-08-01")], settings=Profile(since="2026-04-01"))
    draft = books.of("190")
    assert draft.remarks[1:] == [("squared_with_drafts", ("111", "2026-Q3"))]
    assert [hold.values[1] for hold in draft.holds] == ["2026-Q1"]
    books.filed["111", "2026-Q1"] = {"08": 0, "09": 0}
    assert books.of("190").holds == []


@pytest.mark.parametrize("seed", range(30))
def test_the_differences_add_up_to_the_year_less_what_was_filed(seed):
    dice, books = random.Random(seed), Books()

    def invoice(number):
        day = f"2026-{dice.randint(1, 12):02}-15"
        return fee(f"F{number}", day, dice.randrange(1, 9999) * 100, party=dice.choice((ANA, LUIS)))

    books.entries = [invoice(n) for n in range(12)]
    for quarter in dice.sample(QUARTERS, 3):
        books.close(quarter)
    books.entries = books.entries[:6] + [invoice(n) for n in range(8, 15)]
    books.filed["111", dice.choice(QUARTERS)] = {"09": dice.randrange(99999)}
    draft = books.of("190")
    for yearly, box in (("02", "08"), ("03", "09")):
        filed = [books.of("111", q).boxes | books.filed.get(("111", q), {}) for q in QUARTERS]
        differences = sum(each.amount for each in draft.differences if each.box == box)
        assert draft.boxes[yearly] - sum(boxes[box] for boxes in filed) == differences


def test_the_180_has_a_row_for_each_property_with_its_last_rate():
    books = Books(
        [
            rent("A2", "2026-06-01", rate=760),
            rent("A1", "2026-01-01"),
            rent("B1", "2026-01-01", 30000, premises=FIELD),
            rent("C1", "2026-01-01", party=LUIS),
            fee("F1", "2026-02-01"),
        ]
    )
    assert held(books.of("180")) == ["premises_address"]
    books.premises(ANA, SHOP, **ADDRESS)  # which holds for its other owner too
    books.premises(ANA, FIELD, **ADDRESS)
    draft = books.of("180")
    assert [(r.id, r.amount, r.parts["withheld"], r.details["rate"]) for r in draft.rows] == [
        (f"{LUIS}:{SHOP}", 100000, 19000, "19.00"),
        (f"{ANA}:{FIELD}", 30000, 5700, "19.00"),
        (f"{ANA}:{SHOP}", 200000, 26600, "7.60"),
    ]
    assert (draft.boxes, draft.holds) == ({"02": 330000, "03": 51300}, [])


def test_a_rent_that_names_no_property_is_for_the_landlord_s_only_one():
    books = Books([rent("A1", "2026-01-01", premises="")])
    assert held(books.of("180")) == ["premises_unknown"]
    books.entries.append(rent("A2", "2026-02-01"))
    assert amounts(books.of("180")) == {f"{ANA}:{SHOP}": 200000}


def test_one_rent_for_two_properties_is_split_by_their_shares_to_the_cent():
    books = Books([rent("A1", "2026-01-01", 100001, premises=f"{FIELD} {SHOP}")])
    books.premises(ANA, SHOP, share=50, **ADDRESS)
    assert held(books.of("180")) == ["premises_shares"]
    books.premises(ANA, FIELD, share=50, **ADDRESS)
    draft = books.of("180")
    assert amounts(draft) == {f"{ANA}:{FIELD}": 50001, f"{ANA}:{SHOP}": 50000}
    assert (draft.boxes["03"], draft.holds) == (19000, [])


def test_the_180_is_squared_against_the_115s():
    books = Books([rent("A1", "2026-01-01")], filed={("115", "2026-Q1"): {"05": 38000}})
    assert explained(books.of("180")) == [
        ("2026-Q1", "05", -19000, "withheld_filed_otherwise", None)
    ]
