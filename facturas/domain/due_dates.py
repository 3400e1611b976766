"""The last day to file each return, from due_dates.toml."""

import calendar
import tomllib
from datetime import date, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from facturas.domain.periods import Period

_BY_MONTHS = {1: "month", 3: "quarter", 12: "year"}


@cache
def _rows() -> list[dict[str, Any]]:
    text = files(__package__).joinpath("due_dates.toml").read_text(encoding="utf-8")
    rows: list[dict[str, Any]] = tomllib.loads(text)["due"]
    return rows


def known_from() -> date:
    first: date = min(row["from"] for row in _rows())
    return first


@lru_cache(maxsize=256)
def due_date(form: str, period: Period) -> date | None:
    """None if the table does not say. A weekend moves it to the Monday.

    A holiday moves it too, but holidays differ by town and are not known here.
    """
    last = period.last
    kind = _BY_MONTHS[last.month - period.first.month + 1]
    for row in _rows():
        fits = row["period"] == kind and row.get("ending", last.month) == last.month
        if fits and form in row["forms"] and row["from"] <= period.first:
            years, month = divmod(last.month - 1 + row.get("after", 1), 12)
            length = calendar.monthrange(last.year + years, month + 1)[1]
            day = date(last.year + years, month + 1, min(row["day"], length))
            return day + timedelta(7 - day.weekday() if day.weekday() >= calendar.SATURDAY else 0)
    return None
