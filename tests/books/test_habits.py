import random
from datetime import date

import pytest

from facturas.books.habits import Habits, Sample, days_compared, without_a_like
from facturas.domain.periods import Period, Quarter
from tests.books.records import entry

USUAL = [f"F26-04{n}0" for n in range(5)]


def sample(key, number="F26-0999", total=12100, side="received", type="invoice"):
    return Sample(str(key), "2026-08-15", side, type, number, total)


def codes(others, names_its_original=False, **this):
    habits = Habits([*others, sample("this", **this)])
    return [oddity.code for oddity in habits.oddities("this", names_its_original)]


def numbered(numbers):
    return [sample(n, number) for n, number in enumerate(numbers)]


def costing(totals):
    return [sample(n, total=total) for n, total in enumerate(totals)]


@pytest.mark.parametrize(
    ("this", "code"),
    [
        ({"number": "28004"}, "odd_number"),
        ({"total": 1_210_000}, "odd_amount"),
        ({"total": -12100, "type": "credit_note"}, "odd_sign"),
        ({"side": "issued"}, "odd_direction"),
    ],
)
def test_five_others_make_a_habit_and_four_or_their_copies_do_not(this, code):
    others = numbered(USUAL)
    assert codes(others, **this) == [code]
    assert codes(others[:4], **this) == codes(others[:4] * 2, **this) == []
    assert codes([*others, sample("second", **this)], **this) == []


@pytest.mark.parametrize(
    ("others", "number", "odd"),
    [
        (USUAL, "F27-0001", False),  # a new year
        (USUAL, "FV/26/451", False),
        (USUAL, "F260451", False),  # as an e-invoice joins it
        (USUAL, "0451", True),  # its series is lost
        (USUAL, "F26-045100", False),
        (USUAL, "F26-0451000", True),
        ([f"2026/045{n}" for n in range(5)], "15/11/2026", True),
        ([f"2026045{n}" for n in range(5)], "7", True),
        (["5", "6", "7", "8", "9"], "104", False),
        (["5", "60", "700", "8000", "9000"], "12345678", False),  # no usual length
        ([*USUAL[:3], "7", "8"], "A-1-B", False),  # no usual shape
        ([*USUAL, *map(str, range(5))], "A-1-B", True),  # two series
        ([*USUAL, *USUAL[:4], "7"], "A-1-B", True),  # one in ten may be odd itself
        ([*USUAL, *USUAL[:3], "7"], "A-1-B", False),
    ],
)
def test_a_number_of_another_shape(others, number, odd):
    assert codes(numbered(others), number=number) == ["odd_number"] * odd


def test_a_ticket_has_a_series_of_its_own():
    assert codes(numbered(USUAL), number="0001-T-77", type="simplified_invoice") == []


@pytest.mark.parametrize(
    ("least", "most", "total", "odd"),
    [
        (10_000, 12_000, 120_000, True),
        (10_000, 12_000, 119_999, False),
        (1_000, 30_000, 900_000, True),  # they range over 30 times
        (1_000, 30_000, 899_999, False),
        (100, 100_000, 10_000_000, True),  # 100 times the largest is odd for anyone
        (100, 100_000, 9_999_999, False),
        (50_000, 60_000, 1_000, True),
        (50_000, 60_000, 1_001, False),
        (200, 300, 10_300, True),
        (200, 300, 10_299, False),  # under 100 euros apart
    ],
)
def test_an_amount_far_outside_the_usual(least, most, total, odd):
    assert codes(costing([least] * 4 + [most]), total=total) == ["odd_amount"] * odd


def test_an_ordinary_correction_is_not_odd():
    refund = {"total": -500, "type": "credit_note"}
    assert codes(numbered(USUAL), names_its_original=True, **refund) == []
    assert codes(numbered(USUAL), number="R26-0001", **refund) == []
    assert codes(costing([-500] * 5), total=500) == ["odd_sign"]


def test_a_customer_is_judged_by_its_direction_alone():
    sales = [each._replace(side="issued") for each in numbered(USUAL)]
    assert codes(sales, side="issued", number="7", total=-9_000_000) == []
    assert codes(sales) == ["odd_direction"]


def test_irregular_suppliers_seldom_raise_a_flag():
    """Half of their orders are under a third, or over three times, the median."""
    rng, flagged, judged = random.Random(1), 0, 0
    for _ in range(300):
        samples = [
            sample(n, f"{rng.getrandbits(40):X}", round(rng.lognormvariate(9.5, 1.6)) + 1)
            for n in range(rng.randint(6, 24))
        ]
        habits, judged = Habits(samples), judged + len(samples)
        flagged += sum(any(habits.oddities(each.key, False)) for each in samples)
    assert flagged < judged / 200


def test_what_is_set_aside_as_having_a_like_is_never_odd():
    rng, odd, set_aside = random.Random(2), 0, 0
    for _ in range(300):
        entries = [
            entry(
                f"{rng.choice(['F26-'] * 12 + ['', 'F26-000'])}{n + 10}",
                total=rng.choice([*[20_000] * 12, 199_999, 200_000, 400, -500, 0]),
                side=rng.choice(["received"] * 12 + ["issued"]),
            )
            for n in range(8)
        ]
        habits = Habits([Sample(e.key, e.day, e.side, e.type, e.number, e.total) for e in entries])
        flagged = {e for e in entries if any(habits.oddities(e.key, False))}
        kept = without_a_like(entries)
        assert flagged <= set(kept)
        odd, set_aside = odd + len(flagged), set_aside + len(entries) - len(kept)
    assert odd > 100 and set_aside > 1000


def test_a_quarter_is_compared_with_the_five_before_and_the_two_after():
    assert days_compared(Quarter(2026, 3)) == Period(date(2025, 4, 1), date(2027, 3, 31))
