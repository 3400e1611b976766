"""The rates and limits of a sole trader's income tax, from income_tax.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

FIRST_YEAR = 2019  # of the table, and of AEAT's design for modelo 130


@dataclass(frozen=True, slots=True)
class Figures:
    """Money is in cents and percentages in hundredths."""

    rate: int
    rate_in_ceuta_melilla: int
    allowance: int
    allowance_cap: int
    low_income: tuple[tuple[int, int], ...]
    home_loan: int
    home_loan_cap: int
    home_loan_income: int
    withheld_to_be_excused: int
    low_value: int


def _in_hundredths(value: Any) -> Any:
    return tuple(map(_in_hundredths, value)) if isinstance(value, list) else round(value * 100)


@cache
def figures_for(year: int) -> Figures:
    text = files(__package__).joinpath("income_tax.toml").read_text(encoding="utf-8")
    held: dict[str, Any] = {}
    for since, row in sorted(tomllib.loads(text).items()):
        if int(since) <= max(year, FIRST_YEAR):
            held |= row
    return Figures(**{name: _in_hundredths(value) for name, value in held.items()})
