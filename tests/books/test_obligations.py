from dataclasses import dataclass
from datetime import date

import pytest

from facturas.books.obligations import owed
from facturas.books.profile import Profile
from facturas.domain.periods import Quarter, name_of
from tests.books.records import entry, line, sale

FROM_FRANCE = entry(regime="eu_goods", lines=(line(self_assessed=True),))


@dataclass
class Known:
    withheld: tuple = ()
    sold: tuple = ()
    over_347: bool = False

    def withholding(self, period):
        return [(form, day) for form, day in self.withheld if period.first <= day <= period.last]

    def eu_sales(self, period):
        return [each for each in self.sold if str(period.first) <= each.day <= str(period.last)]

    def has_a_row_of_347(self, year):
        return self.over_347


def forms(quarter=3, counted=(), known=None, **profile):
    found = owed(Profile(**profile), Quarter(2026, quarter), counted, known or Known())
    return sorted({f"{form} {name_of(period)}" for form, period in found})


def to_france(cents, day):
    return sale(day, cents, day, regime="eu_goods", lines=(line(cents, 0),))


def test_the_scheme_decides_the_form_of_the_iva():
    assert forms() == ["303 2026-Q3"]
    assert forms(monthly=True) == ["303 2026-07", "303 2026-08", "303 2026-09"]
    for scheme in ("surcharge", "exempt"):
        assert forms(4, [entry()], scheme=scheme) == []
        assert forms(3, [FROM_FRANCE], scheme=scheme) == ["309 2026-Q3", "349 2026-Q3"]
    assert forms(3, [FROM_FRANCE], scheme="other") == ["349 2026-Q3"]


def test_the_last_quarter_brings_the_summaries_of_the_whole_year():
    known = Known((("111", date(2026, 2, 1)), ("115", date(2026, 10, 1))), over_347=True)
    assert forms(3, known=known) == ["303 2026-Q3"]
    assert forms(4, known=known) == [
        *("115 2026-Q4", "180 2026", "190 2026", "303 2026-Q4", "347 2026", "390 2026")
    ]
    assert "390 2026" not in forms(4, exempt_from_390=True)
    large = forms(4, known=known, monthly=True, monthly_withholding=True)
    assert [each for each in large if "303" not in each] == ["115 2026-10", "180 2026", "190 2026"]


@pytest.mark.parametrize(
    ("in_august", "before", "periods"),
    [
        (4_000_000, (5_000_000, "2026-06-30"), ["2026-Q3"]),
        (4_000_001, (0, "2026-06-30"), ["2026-08", "2026-09"]),
        (100, (5_000_001, "2025-07-01"), ["2026-07", "2026-08", "2026-09"]),
        (100, (5_000_001, "2025-06-30"), ["2026-Q3"]),
    ],
)
def test_the_349_is_monthly_once_sales_pass_the_limit(in_august, before, periods):
    sales = [to_france(1_000_000, "2026-07-10"), to_france(in_august, "2026-08-10")]
    counted = [*sales, FROM_FRANCE._replace(day="2026-09-10")]
    found = forms(3, counted, Known(sold=(to_france(*before),)))
    assert [each[4:] for each in found if each.startswith("349")] == periods
