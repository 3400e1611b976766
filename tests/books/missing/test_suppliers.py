from datetime import date, timedelta

import pytest

from facturas.books.missing.suppliers import absences
from tests.books.missing import histories
from tests.books.records import credit_note, entry


def bills(*days, total=12100):
    return [entry(f"F{n}", day=str(day), total=total) for n, day in enumerate(days)]


def monthly(*months, day=5, year=2026):
    return [date(year, month, day) for month in months]


def asked(entries, waiting=(), today="2026-10-20", horizon="2026-09-30"):
    found = absences(entries, waiting, today, horizon)
    return [month for each in found if not each.stopped for month in each.months if month > "2026"]


WITHOUT_AUGUST = monthly(1, 2, 3, 4, 5, 6, 7, 9)
FRIDAYS = [date(2026, 1, 2) + timedelta(7 * n) for n in range(39)]


@pytest.mark.parametrize(
    "days, months",
    [
        (monthly(*range(1, 10)), []),
        (WITHOUT_AUGUST, [8]),
        (monthly(5, 6, 7, 9), [8]),
        (monthly(6, 7, 9), []),
        (monthly(1, 2, 3, 4, 5, 6, 9), [7, 8]),
        (monthly(1, 2, 4, 5, 6, 7, 9), [3, 8]),
        (monthly(*range(1, 9)), [9]),
        (monthly(*range(1, 7)), [7, 8, 9]),
        (monthly(*range(1, 6)), []),  # it has stopped
        (monthly(11, year=2025) + monthly(1, 3, 5, 9), [7]),
        (monthly(1, 3, 5, 7, 9), []),
        (monthly(7, 10, year=2025) + monthly(1, 4), [7]),
        (monthly(4, 7, 10, year=2025) + monthly(1, 7), [4]),
        (monthly(1, 2, 5, 9), []),
        (monthly(1, 2, 3, 5, 8), []),
        (monthly(1, 2, 4, 5, 7), []),
        ([*WITHOUT_AUGUST, date(2026, 3, 19)], [8]),  # a repair
        (WITHOUT_AUGUST + monthly(1, 2, 3, 4, 5, 6, 7, 9, day=18), [8]),  # two contracts
        ([day for day in FRIDAYS if day.month != 8], [8]),
        ([d.replace(day=n) for d, n in zip(WITHOUT_AUGUST, (3, 25, 9, 20, 2, 27, 11, 19))], [8]),  # noqa: B905
        ([*monthly(3, 4, 5, 6, 7, 9, day=30), date(2026, 9, 3)], []),  # it slipped
        ([*monthly(3, 4, 5, 6, day=30), date(2026, 8, 2), date(2026, 9, 30)], [8]),
        ([*WITHOUT_AUGUST, date(2026, 9, 6)], []),  # it was issued with the next
        ([*WITHOUT_AUGUST, date(2026, 8, 24)], []),
        (monthly(6, 7, 9, 10, 11, 12, year=2025) + WITHOUT_AUGUST, []),  # it closes in August
    ],
)
def test_the_months_that_are_asked_for(days, months):
    assert asked(bills(*days)) == [f"2026-{month:02}" for month in months]


@pytest.mark.parametrize(
    "day, today, months",
    [(5, "09-30", []), (5, "10-01", ["2026-09"]), (28, "10-07", []), (28, "10-09", ["2026-09"])],
)
def test_a_month_is_asked_for_once_it_is_over_and_its_invoice_could_have_come(day, today, months):
    assert asked(bills(*monthly(*range(1, 9), day=day)), today=f"2026-{today}") == months


def test_a_supplier_has_stopped_when_other_papers_go_on_coming():
    (found,) = absences(bills(*monthly(*range(1, 7))), (), "2026-12-20", "2026-12-01")
    assert found.stopped


@pytest.mark.parametrize(
    "fields, fills",
    [
        ({"day": "?", "issue_date": None}, True),
        ({"counterparty": "", "name": "VENDE, S.L."}, True),
        ({"counterparty": "", "name": None, "total": 12100}, True),
        ({"counterparty": "", "name": "Otro"}, False),
        ({"counterparty": "", "day": "2026-06-05", "issue_date": "2026-06-05"}, False),
    ],
)
def test_an_invoice_that_waits_in_the_queue_is_not_asked_for(fields, fills):
    waiting = entry("X", day="2026-08-05", code="needs_review", key="#x")._replace(**fields)
    assert asked(bills(*WITHOUT_AUGUST), [waiting]) == ([] if fills else ["2026-08"])


def test_neither_a_copy_nor_a_credit_note_stands_for_an_absent_invoice():
    own = bills(*WITHOUT_AUGUST)
    assert asked([*own, own[-1], credit_note(day="2026-08-05")]) == ["2026-08"]


@pytest.mark.parametrize("fields", [{"code": "excluded"}, {"side": "misfiled"}])
def test_what_is_not_the_businesss_is_not_asked_for(fields):
    assert asked([each._replace(**fields) for each in bills(*WITHOUT_AUGUST)]) == []


def test_a_fixed_fee_may_be_billed_for_two_months_at_once():
    own = bills(*WITHOUT_AUGUST)
    assert asked([*own[:-1], own[-1]._replace(total=24200)]) == []


@pytest.mark.parametrize("a_year", [2, 4, 8, 12, 24, 52])
def test_suppliers_with_random_days_all_but_never_raise_an_alarm(a_year):
    assert histories.false_alarms(a_year, 300) <= 1


@pytest.mark.parametrize("every, slip", [(1, 0), (1, 4), (2, 4), (3, 4)])
def test_regular_suppliers_raise_an_alarm_only_for_a_lost_invoice(every, slip):
    alarms, noticed = histories.outcomes(every, slip, 100)
    assert alarms == 0
    assert noticed >= 95
