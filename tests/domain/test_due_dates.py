import pytest

from facturas.books.returns.forms import FORMS
from facturas.domain.due_dates import due_date
from facturas.domain.periods import parse_filing_period, year_period


def due(form, period):
    day = due_date(
        form, year_period(period) if type(period) is int else parse_filing_period(period)
    )
    return day and str(day)


@pytest.mark.parametrize(
    ("form", "period", "day"),
    [
        ("303", "2026-Q3", "2026-10-20"),
        ("303", "2025-Q4", "2026-01-30"),
        ("303", "2026-Q4", "2027-02-01"),  # the 30th is a Saturday
        ("303", "2025-Q2", "2025-07-21"),  # the 20th is a Sunday
        ("303", "2026-06", "2026-07-30"),
        ("303", "2025-01", "2025-02-28"),
        ("303", "2028-01", "2028-02-29"),
        ("309", "2025-Q4", "2026-01-30"),
        ("111", "2026-Q4", "2027-01-20"),
        ("115", "2026-07", "2026-08-20"),
        ("349", "2025-Q4", "2026-01-30"),
        ("349", "2027-07", "2027-09-20"),
        ("349", "2025-12", "2026-01-30"),
        ("349", "2026-09", "2026-10-20"),
        ("390", 2025, "2026-01-30"),
        ("190", 2024, "2025-01-31"),
        ("180", 2025, "2026-02-02"),
        ("347", 2025, "2026-03-02"),
        ("303", "2018-Q1", "2018-04-20"),
        ("303", "2017-Q4", None),
        ("309", "2026-07", None),
    ],
)
def test_the_last_day(form, period, day):
    assert due(form, period) == day


@pytest.mark.parametrize("name", FORMS)
def test_every_form_has_its_dates(name):
    assert due(name, 2026 if FORMS[name].yearly else "2026-Q1")
    assert bool(due(name, "2026-02")) == FORMS[name].monthly
