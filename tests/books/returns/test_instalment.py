"""Modelo 130's rules, each at its limit. The expected figures were worked out by hand."""

import os
from dataclasses import dataclass

import pytest

from facturas.books.entry import Line
from facturas.books.obligations import owes_130
from facturas.books.profile import Profile
from facturas.books.prorrata import ClientShare
from facturas.books.returns import Draft, Filing
from facturas.books.returns.instalment import draft_130, is_a_return
from facturas.domain.periods import Quarter
from tests.books.records import BUYER, entry
from tests.books.returns.stated import ANA, Books, held, payslip, period

DAYS = ("2026-02-10", "2026-05-12", "2026-08-14", "2026-11-16")
USUAL = {"income_tax": "normal", "previous_income": 2_000_000, "social_security": False}


@dataclass
class Trader(Books):
    code: str = ""
    share: ClientShare | None = None

    def activity(self):
        return self.code

    def client_share(self):
        return self.share


def sold(euros, quarter=1, withheld=0, **fields):
    cents = round(euros * 100)
    irpf = {"irpf": withheld * 100, "irpf_base": cents if withheld else 0}
    return entry(f"V{quarter}-{cents}", cents, DAYS[quarter - 1], side="issued", **irpf | fields)


def bought(euros, quarter=1, **fields):
    return entry(f"C{quarter}-{euros}", round(euros * 100), DAYS[quarter - 1], **fields)


def cost(euros, category="social_security", quarter=1):
    path = os.path.join("entered", ANA, f"{DAYS[quarter - 1]}-expense-{category}").encode()
    lines = (Line(0, euros * 100, 0),)
    return bought(euros, quarter, type="other", path=path, lines=lines, category=category)


def drafted(entries, quarter="2026-Q1", known=None, taxpayer=ANA, adjustment=0, **profile):
    settings = Profile(**USUAL | profile, stated=frozenset(profile))
    history, span = Trader(settings=settings, **known or {}), period(quarter)
    own = [each for each in entries if each.day <= str(span.last)]
    return draft_130(Filing(own, span, taxpayer=taxpayer, history=history, adjustment=adjustment))


def euros(draft, names):
    return [draft.boxes[name] / 100 for name in names.split()]


def filed(**quarters):
    def cents(boxes):
        return {box: round(float(v) * 100) for box, v in (b.split("=") for b in boxes.split())}

    return {"filed": {("130", f"2026-{name}"): cents(boxes) for name, boxes in quarters.items()}}


def said(draft):
    return [remark.says for remark in draft.remarks]


@pytest.mark.parametrize(
    ("net", "allowance"), [(-100, 0), (1_000, 50), (39_999.80, 1_999.99), (40_001, 2_000)]
)
def test_the_allowance_and_its_cap(net, allowance):
    entries = [sold(500 + net), bought(500)]
    assert drafted(entries, income_tax="simplified").boxes["02"] == 50_000 + round(allowance * 100)
    assert euros(drafted(entries), "02") == [500]


def test_the_allowance_was_7_percent_in_2023():
    for year, expected in ((2022, 50), (2023, 70), (2024, 50)):
        sale = sold(1_000)._replace(day=f"{year}-02-01")
        assert euros(drafted([sale], f"{year}-Q1", income_tax="simplified"), "02") == [expected]


@pytest.mark.parametrize(
    ("most", "box", "above"), [(9, 100, 75), (10, 75, 50), (11, 50, 25), (12, 25, 0)]
)
def test_box_13(most, box, above):
    assert euros(drafted([sold(1)], previous_income=most * 100_000), "13") == [box]
    assert euros(drafted([sold(1)], previous_income=most * 100_000 + 1), "13") == [above]


def test_with_no_income_for_last_year_there_is_no_result():
    draft = drafted([sold(1_000)], previous_income=None)
    assert (list(draft.boxes)[-1], held(draft), is_a_return(draft)) == (
        "12",
        ["130_previous"],
        False,
    )
    last = {"filed": {("130", "2025-Q4"): {"03": 950_000}}}
    assert euros(drafted([sold(1_000)], known=last, previous_income=None), "13 19") == [75, 125]
    assert euros(drafted([sold(1_000)], previous_income=None, first_year=True), "13") == [100]


def test_a_negative_result_is_used_once_and_up_to_box_14():
    entries = [sold(100, 1), sold(650, 2), sold(1_000, 3), sold(1_000, 4)]
    found = [
        euros(drafted(entries, f"2026-Q{n}", previous_income=0), "05 14 15 19")
        for n in (1, 2, 3, 4)
    ]
    assert found == [[0, -80, 0, -80], [20, 30, 30, 0], [150, 100, 50, 50], [350, 100, 0, 100]]


def test_a_loss_pays_nothing_and_ceuta_pays_8_percent():
    assert euros(drafted([sold(100), bought(300)]), "03 04 19") == [-200, 0, 0]
    assert euros(drafted([sold(1_000, code="ipsi")], ceuta_melilla=True), "04") == [80]
    assert held(drafted([sold(1_000, code="ipsi")])) == ["130_ipsi"]


def test_the_home_loan():
    def box(*entries, quarter="2026-Q1"):
        return euros(drafted(entries, quarter, home_loan=True), "05 16 19")

    assert box(sold(8_251.79)) == [0, 165.04, 1_485.32]
    assert box(sold(8_251.80)) == [0, 0, 1_650.36]
    assert box(sold(5_000, withheld=970)) == [0, 30, 0]
    assert box(sold(5_000), sold(5_000, 2), quarter="2026-Q2") == [900, 200, 900]


def test_what_was_filed_wins_over_a_close_and_a_close_over_a_draft():
    entries = [sold(1_000), sold(1_000, 2)]
    assert "130_as_drafted" in said(draft := drafted(entries, "2026-Q2"))
    assert euros(draft, "05") == [200]
    known = {"frozen": {("130", period("2026-Q1")): drafted([sold(900)])}}
    assert euros(drafted(entries, "2026-Q2", known), "01 05") == [2_000, 180]
    assert euros(drafted(entries, "2026-Q2", known | filed(Q1="07=150")), "05 19") == [150, 250]


def test_a_filed_result_that_the_draft_does_not_give_needs_its_box_07():
    entries = [sold(1_000), sold(1_000, 2)]
    assert held(drafted(entries, "2026-Q2", filed(Q1="19=200"))) == []
    assert held(drafted(entries, "2026-Q2", filed(Q1="19=150"))) == ["130_filed"]


def test_earlier_quarters_must_have_their_documents():
    later = [sold(1_000, 2)]
    assert held(drafted(later, "2026-Q2")) == ["130_empty"]
    assert held(drafted(later, "2026-Q2", filed(Q1="01=5000 07=1000"))) == ["130_less"]
    begun = drafted(later, "2026-Q2", first_year=True, previous_income=None)
    assert (held(begun), euros(begun, "13 15 19")) == ([], [100, 0, 100])


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("01=10000 02=4300 06=600 07=540 19=540", [24_000, 9_750, 540, 1_500]),
        ("01=60000 02=12000 06=0 07=9600 19=9600", [74_000, 17_000, 9_600, 900]),
        ("01=1000 02=4000 06=0 07=0 19=0", [15_000, 9_300, 0, 900]),
    ],
)
def test_books_that_begin_during_the_year_open_with_what_was_filed(first, expected):
    entries = [sold(14_000, 2, withheld=900), bought(5_000, 2, category="stock")]
    profile = {"income_tax": "simplified", "since": "2026-04-01"}
    unknown = drafted(entries, "2026-Q2", **profile)
    assert (unknown.boxes, held(unknown)) == ({}, ["130_filed"])
    draft = drafted(entries, "2026-Q2", filed(Q1=first), **profile)
    assert (held(draft), euros(draft, "01 02 05 06")) == ([], expected)


@pytest.mark.parametrize(
    ("fields", "expense"),
    [
        ({"deductible": 5_000, "irpf_share": 10_000}, 1_105),
        ({"deductible": 5_000, "irpf_share": 5_000}, 500),
        ({"deductible": 5_000, "irpf_share": 3_000}, 300),
        ({"prorrata": 8_000}, 1_042),
        ({"code": "igic", "lines": (Line(700, 100_000, 7_000),)}, 1_070),
        ({"code": "no_buyer", "irpf_share": 10_000}, 1_210),
        ({"regime": "import", "prorrata": 5_000}, 105),
        ({"code": "import_goods", "regime": "import", "lines": (Line(0, 100_000, 0),)}, 1_000),
        ({"lines": (Line(2100, 100_000, 21_000, self_assessed=True),)}, 1_000),
        ({"lines": (Line(2100, -100_000, -21_000),), "prorrata": 8_000}, -1_042),
        ({"category": "computers", "lines": (Line(2100, 30_000, 6_300),)}, 300),
    ],
)
def test_what_a_purchase_costs(fields, expense):
    draft = drafted([bought(1_000, **fields)])
    assert (euros(draft, "02"), held(draft)) == ([expense], [])


@pytest.mark.parametrize(
    ("each", "code", "holds"),
    [
        (bought(1_000, deductible=5_000), "irpf_share_unknown", ["130_share"]),
        (bought(1_000, deductible=5_000, irpf_share=0), "not_an_expense", []),
        (bought(300.01, category="computers"), "durable", ["130_durable"]),
        (bought(9_000, notes="capital_good"), "durable", ["130_durable"]),
        (bought(9_000, capital_good=True, irpf_share=10_000), "capital_purchase", []),
        (bought(20, code="no_buyer"), "irpf_ticket", []),
        (sold(9_000, capital_good=True), "capital_sale", []),
        (sold(1_000, withheld=190, rent=True), "property_income", []),
        (sold(1_000, category="rental_income"), "property_income", []),
    ],
)
def test_what_does_not_count_is_listed(each, code, holds):
    draft = drafted([each])
    assert ([e.code for e in draft.left_out], held(draft)) == ([code], holds)
    assert euros(draft, "01 02 06") == [0, 0, 0]


@pytest.mark.parametrize(
    ("purchases", "asked"),
    [
        ([bought(1_000)], 0),
        ([bought(1_000.01)], 1),
        ([bought(25_000), bought(2_000), bought(90)], 1),
        ([bought(2_000), bought(2_100, counterparty=ANA)], 2),
        ([bought(6_000), bought(2_000), bought(2_500)], 0),
        ([bought(3_005.06, category="stock", proposed=True)], 0),
        ([bought(25_000, category="repairs", proposed=True)], 1),
        ([bought(25_000, category="stock", notes="capital_good")], 0),
        ([bought(25_000, irpf_share=10_000)], 0),
        ([bought(5_000, irpf=75_000)], 0),
        ([bought(5_000, lines=(Line(2100, 500_000, 105_000, 520, 26_000),))], 0),
    ],
)
def test_a_large_purchase_is_asked_about_once_for_its_supplier(purchases, asked):
    assert [hold.says for hold in drafted(purchases).holds] == ["130_large"] * asked


def test_rent_counts_if_letting_is_the_business():
    rent = sold(1_000, withheld=190, rent=True)
    assert euros(drafted([rent], letting_business=True), "01 06") == [1_000, 190]
    assert euros(drafted([rent._replace(category="services")]), "01") == [1_000]


def test_iva_that_no_303_settles_is_income_and_expense():
    stock = bought(1_000, deductible=0, lines=(Line(2100, 100_000, 21_000, 520, 5_200),))
    entries = [sold(2_000, code="retailer_sale"), stock, bought(100, deductible=0)]
    assert euros(drafted(entries, scheme="surcharge"), "01 02") == [2_420, 1_383]
    whole_client = {"share": ClientShare(1, 6_000)}
    assert euros(drafted([bought(1_000, deductible=6_000)], known=whole_client), "02") == [1_084]
    assert euros(drafted([bought(1_000, 4)], "2026-Q4", adjustment=-57_000), "02") == [1_570]


def test_social_security_is_needed_for_each_quarter_with_activity():
    def lacking(*costs):
        draft = drafted([sold(1_000), sold(1_000, 2), *costs], "2026-Q2", social_security=True)
        return [hold.values[0] for hold in draft.holds]

    assert lacking() == ["2026-Q1, 2026-Q2"]
    assert lacking(cost(900, quarter=2)) == ["2026-Q1"]
    assert lacking(cost(0), cost(900, quarter=2)) == []


def test_wages_count_and_need_the_employers_social_security():
    staff = {"papers": [payslip(f"2026-0{month}") for month in (1, 2, 3)]}
    assert held(drafted([], known=staff)) == ["130_staff"]
    draft = drafted([cost(1_500, "staff_social_security")], known=staff)
    assert (held(draft), euros(draft, "02")) == ([], [6_300])
    assert "pay_in_part" in held(drafted([], known={"papers": staff["papers"][:2]}))


def test_a_cost_that_counts_twice_is_asked_about():
    receipt = bought(300, type="other", key="receipt|1", lines=cost(300).lines)
    assert held(drafted([cost(300), cost(300)])) == ["130_twice"]
    assert held(drafted([cost(300), receipt])) == ["130_twice"]
    assert held(drafted([cost(300), cost(300, "depreciation")])) == []
    assert held(drafted([cost(300), cost(900)])) == ["130_total_too"]
    assert held(drafted([cost(300), cost(900, quarter=2)], "2026-Q2")) == []
    assert held(drafted([cost(300), cost(320)])) == []


@pytest.mark.parametrize(
    ("sale", "arguments", "says"),
    [
        ({}, {"taxpayer": BUYER}, "entity"),
        ({}, {"income_tax": None}, "method"),
        ({}, {"income_tax": "modules"}, "modules"),
        ({}, {"known": {"code": "B01"}}, "farming"),
        ({}, {"scheme": "other"}, "iva_unknown"),
        ({"code": "farm_scheme"}, {}, "farming"),
        ({"code": "igic"}, {}, "igic"),
        ({"notes": "foral"}, {}, "foral"),
        ({"notes": "simplified_scheme"}, {}, "simplified_scheme"),
    ],
)
def test_what_is_not_covered_gets_no_figure(sale, arguments, says):
    draft = drafted([sold(1_000, **sale)], **arguments)
    assert (draft, held(draft)) == (Draft(holds=draft.holds), [f"130_{says}"])
    assert not draft.holds[0].id


def test_the_excuse_for_withholding():
    def owed(activity="A05731", sales=(), **profile):
        return owes_130(Profile(**USUAL | profile), activity, Quarter(2026, 1), sales)

    assert (owed(previous_withheld=6_999), owed(previous_withheld=7_000)) == (True, False)
    assert owed("A036732", previous_withheld=10_000)
    fee = sold(700, withheld=105)
    assert owed(sales=[fee])
    assert not owed(sales=[fee, sold(300), sold(900, rent=True)], first_year=True)
    assert owed(sales=[fee, sold(300.01)], first_year=True)
    assert [owed(code, income_tax=None) for code in ("A05731", "D")] == [True, False]
    assert not owed(income_tax="modules")
    assert "130_may_be_excused" in said(drafted([fee]))
    assert not is_a_return(drafted([fee], previous_withheld=7_000))
    # The excused quarter paid nothing, so nothing is taken off for it.
    draft = drafted([fee, sold(1_000, 2)], "2026-Q2", first_year=True, previous_income=None)
    assert euros(draft, "04 05 06 15 19") == [340, 0, 105, 0, 135]
