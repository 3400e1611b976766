"""The chain of 303s, and the 390 that sums them, on entries made by hand."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facturas.books import prorrata
from facturas.books.profile import Profile
from facturas.books.returns import Filing, History
from facturas.books.returns.forms import FORMS
from facturas.domain.periods import filing_periods, parse_filing_period, year_period
from tests.books.records import entry, line, sale

SURCHARGED, ASSESSED = (line(surcharge_rate=520, surcharge=520),), (line(self_assessed=True),)


class Years(History):
    """A taxpayer's entries, profiles and filed returns, in memory."""

    def __init__(self, entries=(), profiles=None, filed=None):
        self.entries, self.profiles, self.closed, self.drafts = (
            list(entries),
            profiles or {},
            {},
            {},
        )
        self.filed = {parse_filing_period(name): boxes for name, boxes in (filed or {}).items()}

    def profile(self, year):
        return self.profiles.get(year, Profile())

    def stated(self, form):
        return self.filed

    def counted(self, period):
        return [e for e in self.entries if str(period.first) <= e.day <= str(period.last)]

    def draft(self, form, period):
        if (form, period) not in self.drafts:
            self.drafts[form, period] = FORMS[form].draft(
                Filing(self.counted(period), period, history=self)
            )
        return self.drafts[form, period]

    def totals_of_303(self, period):
        return self.draft("303", period).boxes

    def is_closed(self, period):
        return period in self.closed

    def closed_draft(self, form, period):
        return self.closed.get(period)

    def has_documents_by(self, day):
        return any(e.day <= str(day) for e in self.entries)

    def of(self, name):
        return self.draft("303", parse_filing_period(name))


def says(found):
    return [each.says for each in found]


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ({"71": 400}, 0),
        ({"71": -500}, 800),
        ({"72": 500}, 800),
        ({"73": 800}, 0),
        ({"71": -500, "87": 0}, 500),
        ({"110": 1000, "78": 200}, 800),
        ({"110": 1000, "46": 200}, 800),
        ({"110": 1000, "78": 0, "71": 200}, 1000),  # she may choose to pay and keep it
        ({"87": 70}, 70),
        ({"46": 100}, 200),
        ({"46": 100, "71": 0}, 200),
        ({"27": 100, "45": 150}, 350),
        ({"09": 900, "29": 100}, 0),
        ({"71": 0}, None),
        ({"110": 1000}, None),
        ({"45": 150}, None),
    ],
)
def test_the_credit_follows_from_whichever_boxes_she_typed(typed, left):
    second = Years([], {2026: Profile(opening_credit=300)}, {"2026-Q1": typed}).of("2026-Q2")
    contradicts = "110" in typed or typed.get("87") == 0  # the 300 that the year opened with
    unknown = ["credit_unknown"] * (left is None)
    assert says(second.holds) == unknown + ["credit_broken"] * contradicts
    assert left in (None, second.boxes["110"])


def test_a_draft_says_that_it_was_filed_with_another_result():
    assert "filed_otherwise" in says(Years(filed={"2026-Q1": {"71": 5}}).of("2026-Q1").remarks)
    assert "filed_otherwise" not in says(Years(filed={"2026-Q1": {"71": 0}}).of("2026-Q1").remarks)


def test_credit_expires_after_the_same_period_four_years_on_and_the_oldest_goes_first():
    parts = (("2022-Q2", 5000), ("2023-Q1", 1000))
    years = Years([sale(day="2026-02-01")], {2026: Profile(opening_credit=6500, credit_from=parts)})
    first, second, third = map(years.of, ("2026-Q1", "2026-Q2", "2026-Q3"))
    assert [each.boxes["110"] for each in (first, second, third)] == [6500, 4400, 1000]
    assert ("credit_expiring", (3400, "2022-Q2", "2026-Q2")) in second.remarks
    assert ("credit_expired", (3400, "2022-Q2")) in third.remarks
    assert years.draft("390", year_period(2026)).boxes["85"] == 2100


def test_the_age_of_a_credit_is_found_behind_the_returns_that_carried_it():
    filed = {
        f"{y}-Q{n}": {"110": 900, "87": 900, "71": 0}
        for y in range(2022, 2027)
        for n in (1, 2, 3, 4)
    }
    years = Years(filed=filed | {"2022-Q1": {"110": 0, "71": -900}})
    assert [years.of(name).boxes["110"] for name in ("2026-Q1", "2026-Q2")] == [900, 0]
    undated = Years(filed={"2026-Q1": {"87": 900}}).of("2026-Q2")
    assert ("credit_undated", (900,)) in undated.remarks


def test_no_credit_is_recounted_or_carried_over_what_was_filed_elsewhere():
    entries = [entry(day="2026-05-01"), sale(day="2026-08-01")]
    profile = Profile(opening_credit=300, since="2026-07-01")
    third = Years(entries, {2026: profile}).of("2026-Q3")
    assert third.boxes["110"] == 0
    assert [hold[:3] for hold in third.holds] == [("data", "credit_unknown", ("2026-Q2",))]
    third = Years(entries, {2026: profile}, {"2026-Q2": {"72": 50}}).of("2026-Q3")
    assert (third.boxes["110"], third.holds, "credit_untold" in says(third.remarks)) == (
        50,
        [],
        True,
    )
    unsaid = Years(entries[1:], {2026: replace(profile, since=None)}).of("2026-Q3")
    assert says(unsaid.holds) == ["credit_over_empty"]


def test_an_opening_credit_that_is_not_what_last_year_left_is_questioned():
    def holds(cents):
        profiles = {2026: Profile(opening_credit=cents)}
        return says(Years([], profiles, {"2025-Q4": {"87": 100, "72": 50}}).of("2026-Q1").holds)

    assert (holds(150), holds(100)) == ([], ["opening_differs"])


def test_a_close_that_stored_no_credit_keeps_its_result_and_is_taken_to_have_used_it():
    years = Years([entry(day="2026-02-01"), sale(base=5000, day="2026-05-01")])
    years.closed = dict.fromkeys(filing_periods(2026, False)[:2])
    assert (years.of("2026-Q2").boxes["71"], "78" in years.of("2026-Q2").boxes) == (1050, False)
    third = years.of("2026-Q3")
    assert (third.boxes["110"], says(third.holds)) == (1050, ["credit_old_close"])


@pytest.mark.parametrize(("then", "due"), [(9000, False), (8900, True)])
def test_box_43_is_named_when_the_prorrata_has_moved_over_ten_points(then, due):
    bought = entry(base=400000, day="2025-03-01", capital_good=True)
    years = Years([bought], {2025: Profile(final_prorrata=then)})
    assert says(years.of("2026-Q4").holds) == ["box_43"] * due
    assert not years.of("2026-Q3").holds


def test_box_43_is_named_when_a_capital_good_is_sold_under_the_prorrata():
    sold = [sale(capital_good=True)]
    assert says(Years(sold, {2026: Profile(prorrata=8000)}).of("2026-Q3").holds) == ["box_43_sale"]
    assert not Years(sold).of("2026-Q3").holds


def test_the_terms_of_the_prorrata():
    def untaxed(regime):
        return sale(lines=(line(rate=0),), regime=regime)

    entries = [sale(), sale(capital_good=True), entry()]
    entries += map(untaxed, ("export", "eu_goods", "outside_eu", "exempt", "not_subject"))
    assert prorrata.turnover_of(entries) == (40000, 50000)
    terms = ((80, 100), (8001, 10000), (0, 5), (7, 5), (0, 0))
    assert [prorrata.Turnover(*each).percentage for each in terms] == [8000, 8100, 0, 10000, None]


@pytest.mark.parametrize(
    ("found", "share"),
    [
        (sale(capital_good=True), {"05": 10000, "06": 2100, "99": 10000, "107": 10000}),
        (sale(lines=SURCHARGED), {"05": 10000, "06": 2100, "601": 10000, "602": 520, "99": 10000}),
        (sale(base=-100, type="credit_note"), {"29": -100, "30": -21, "99": -100}),
        (sale(notes="cash_paid"), {"647": 10000, "648": 2100}),
        (sale(lines=(line(rate=0),), regime="eu_services"), {"103": 10000}),
        (entry(lines=(line(rate=750),)), {"697": 10000, "698": 750, "48": 10000, "49": 750}),
        (entry(regime="import", capital_good=True), {"625": 10000, "626": 2100, "54": 10000, "55": 2100}),
        (entry(regime="farm"), {"60": 10000, "61": 2100}),
        (entry(type="credit_note"), {"639": 10000, "62": 2100}),
        (entry(lines=ASSESSED, regime="eu_goods"),
         {"25": 10000, "26": 2100, "629": 10000, "630": 2100, "56": 10000, "57": 2100}),
        (entry(lines=ASSESSED, regime="eu_services", deductible=0), {"551": 10000, "552": 2100}),
        (entry(lines=ASSESSED, regime="outside_eu", deductible=0), {"27": 10000, "28": 2100}),
    ],
)  # fmt: skip
def test_the_boxes_of_the_390(found, share):
    assert Years([found]).draft("390", year_period(2026)).shares == [(found, share)]


def test_the_390_reports_the_cash_basis_by_accrual_and_a_rate_that_has_no_row():
    unpaid, odd = sale("V1", code="cash_basis"), entry(lines=(line(rate=1600),))
    draft = FORMS["390"].draft(Filing([odd], year_period(2026), cash_basis=[unpaid]))
    assert [draft.boxes[box] for box in ("653", "654", "655", "108", "47")] == [
        10000,
        10000,
        2100,
        10000,
        0,
    ]
    assert says(draft.holds) == ["390_no_rate"]


KINDS = (
    {"side": "issued"},
    {"side": "issued", "type": "credit_note"},
    {},
    {"capital_good": True},
    {"deductible": 5000, "prorrata": 6100},
    {"regime": "import"},
    {"type": "credit_note"},
    {"regime": "eu_goods"},
    {"regime": "eu_services", "deductible": 0},
    {"regime": "reverse_charge"},
)


@st.composite
def entries(draw):
    kind, day = draw(st.sampled_from(KINDS)), draw(st.dates(date(2025, 1, 1), date(2026, 12, 31)))
    base = draw(st.integers(100, 10**6)) * (-1 if "type" in kind else 1)
    assessed = kind.get("regime", "import") != "import"
    lines = (line(base, draw(st.sampled_from((400, 1000, 2100))), self_assessed=assessed),)
    return entry(f"{day} {base}", day=str(day), lines=lines, **kind)


profiles = st.builds(Profile, monthly=st.booleans(), refund=st.booleans()) | st.just(
    Profile(monthly=True, redeme=True)
)
# How each return is then known: not at all, by its close, or by the boxes that she types.
RECORDS = (
    None,
    "close",
    ("46",),
    ("27", "45", "110", "78", "87", "71", "72", "73"),
    ("46", "71", "73"),
)


@given(
    st.lists(entries(), min_size=4, max_size=30),
    profiles,
    profiles,
    st.integers(0, 300_000),
    st.randoms(use_true_random=False),
)
def test_over_any_years_the_390_squares_and_credit_is_neither_lost_nor_used_twice(
    found, first, second, opening, random
):
    found.append(sale("first", day="2025-01-01"))
    years = Years(found, {2025: replace(first, opening_credit=opening), 2026: second})
    balance = opening  # what the taxpayer is owed, by plain addition
    for year in (2025, 2026):
        owed = deducted = 0
        for period in filing_periods(year, years.profile(year).monthly):
            draft = years.draft("303", period)
            boxes = draft.boxes
            assert (boxes["110"], draft.holds) == (balance, [])
            balance += max(boxes["71"], 0) - boxes.get("73", 0) - boxes["46"]
            assert balance == boxes["87"] + boxes.get("72", 0) >= 0
            assert boxes["71"] <= 0 or not balance  # nobody pays while there is credit to use
            owed, deducted = owed + boxes["27"], deducted + boxes["45"]
            if (record := random.choice(RECORDS)) == "close":
                years.closed[period] = draft
            elif record:
                years.filed[period] = {box: boxes[box] for box in record if box in boxes}
        yearly = years.draft("390", year_period(year))
        box = {"96": 0} | yearly.boxes
        assert (box["47"], box["64"], yearly.differences, yearly.holds) == (owed, deducted, [], [])
        assert box["86"] == box["95"] - box["96"] - box["97"] - box["98"] - box["662"]
