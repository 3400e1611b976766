"""Seeded random suppliers, to measure false alarms: python -m tests.books.missing.histories"""

import calendar
import random
from datetime import date, timedelta

from facturas.books.missing.rhythm import month_text, silences

FIRST, DAYS, TODAY = date(2025, 1, 1), 850, "2027-05-01"


def asked_for(days):
    """The months of 2026 that would be asked for."""
    found = silences(sorted(map(str, days)), TODAY, TODAY)
    months = (month_text(m) for each in found if not each.has_stopped for m in each.months)
    return [month for month in months if month.startswith("2026")]


def irregular(rng, a_year):
    """Its invoices come on any day, so many a year on average."""
    days, day = [], rng.expovariate(a_year / 365)
    while day < DAYS:
        days.append(FIRST + timedelta(int(day)))
        day += rng.expovariate(a_year / 365)
    return days


def regular(rng, every, slip):
    """By month, each invoice on the usual day or up to `slip` days later."""
    usual, days = rng.randint(1, 31), {}
    for n in range(rng.randrange(every), 28, every):
        year, month = 2025 + n // 12, n % 12 + 1
        due = date(year, month, min(usual, calendar.monthrange(year, month)[1]))
        days[f"{due:%Y-%m}"] = due + timedelta(rng.randint(0, slip))
    return days


def false_alarms(a_year, count):
    rng = random.Random(a_year)
    return sum(bool(asked_for(irregular(rng, a_year))) for _ in range(count))


def outcomes(every, slip, count):
    """Of so many regular suppliers: alarms with nothing lost, and lost invoices that are noticed."""
    rng, alarms, noticed = random.Random(10 * every + slip), 0, 0
    for _ in range(count):
        days = regular(rng, every, slip)
        alarms += bool(asked_for(days.values()))
        del days[rng.choice([month for month in days if "2026-02" <= month <= "2026-11"])]
        noticed += len(asked_for(days.values())) == 1
    return alarms, noticed


if __name__ == "__main__":
    for a_year in (2, 4, 8, 12, 24, 52):
        print(f"{a_year} a year at random: {false_alarms(a_year, 5000)} false alarms in 5,000")
    for every, slip in ((1, 0), (1, 4), (1, 9), (2, 4), (3, 4)):
        alarms, noticed = outcomes(every, slip, 1000)
        print(f"every {every}, up to {slip} days late: {alarms} false, {noticed} noticed in 1,000")
