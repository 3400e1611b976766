"""The legal rates of rates.toml, by tax and date."""

import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

GENERAL_IVA = 2100
_IPSI = range(50, 1001)


@dataclass(frozen=True, slots=True)
class _Dated:
    rate: int
    surcharges: tuple[int, ...]
    first: date
    last: date


@cache
def _table() -> dict[str, list[_Dated]]:
    data = tomllib.loads(files(__package__).joinpath("rates.toml").read_text(encoding="utf-8"))
    return {
        tax: [
            _Dated(
                round(row["rate"] * 100),
                tuple(round(rate * 100) for rate in row.get("surcharges", ())),
                row.get("from", date.min),
                row.get("to", date.max),
            )
            for row in rows
        ]
        for tax, rows in data.items()
    }


@cache
def ever(tax: str) -> frozenset[int]:
    """Every rate that the tax has had."""
    return frozenset(row.rate for row in _table()[tax])


def in_force(tax: str, rate: int, first: date, last: date) -> bool:
    """Whether the rate applied on any day of the range."""
    if tax == "IPSI":
        return rate == 0 or rate in _IPSI
    return any(r.rate == rate and r.first <= last and first <= r.last for r in _table()[tax])


@cache
def surcharges(rate: int) -> tuple[int, ...]:
    """The recargos de equivalencia that go with an IVA rate."""
    return next((row.surcharges for row in _table()["IVA"] if row.rate == rate), ())
