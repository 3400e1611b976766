"""The periods that a file with no known date could belong to, by its name, its folders and its age.

It could belong to any period that nothing rules out. Every doubt widens the span, since a file
that is wrongly ruled out is missing from a figure that claims to be ready.
"""

import os
import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from facturas.domain.periods import YEARS, Period, Quarter

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            *("enero ene january gener", "febrero feb february febrer", "marzo mar march"),
            *("abril abr april", "mayo may maig", "junio jun june juny", "julio jul july juliol"),
            *("agosto ago august agost", "septiembre setiembre sep sept september setembre"),
            *("octubre oct october", "noviembre nov november novembre"),
            "diciembre dic december desembre",
        ),
        1,
    )
    for name in names.split()
}
_ORDINALS = {"primer": 1, "segundo": 2, "tercer": 3, "cuarto": 4}
# A folder's name is believed only if it holds nothing but a period and these. `Bar 2020` is a bar.
_FILING_WORDS = frozenset(
    """facturas factures invoices fras compras ventas gastos ingresos emitidas recibidas iva caja
    tickets tiques documentos contabilidad ejercicio ano any year mes trimestre trim t q er o de del
    a al y""".split()  # noqa: SIM905
) | {*_MONTHS, *_ORDINALS}
# After these, four digits are a counter: IMG_2019.
_COUNTER = re.compile(
    r"\b(?:img|dscn?|scan|escaneo|foto|doc|documento|factura|fra|invoice|ticket|n[o]?|num|[a-z])"
    r" 20\d\d$"
)
_RUNNING = re.compile(r"\b(?:desde|hasta|since|from|until|acumulad[oa]s?|historico)\b")
_UP_TO_A_MONTH = re.compile(rf"\bal? (?:{'|'.join(_MONTHS)})\b")
_YEARLY = frozenset({"anual", "anuales", "annual", "yearly"})
_YEAR = r"20[1-9]\d"
_MONTH, _DAY = r"0[1-9]|1[0-2]", r"[0-2]\d|3[01]"
_DAYS = (
    re.compile(rf"\b(?P<year>{_YEAR}) ?(?P<month>{_MONTH}) ?(?P<day>{_DAY})\b"),
    re.compile(rf"\b(?P<day>{_DAY}) ?(?P<month>{_MONTH}) ?(?P<year>{_YEAR})\b"),
)
_NUMBERED_MONTHS = (
    re.compile(rf"\b(?P<year>{_YEAR}) ?(?P<month>{_MONTH})$"),
    re.compile(rf"(?<![\d] )\b(?P<month>{_MONTH}) (?P<year>{_YEAR})$"),
)
_QUARTER = re.compile(
    rf"\b(?:(?:[1-4]|{'|'.join(_ORDINALS)}) (?:er |o )?(?:t|q|trim|trimestre)"
    r"|(?:t|q|trim|trimestre) [1-4])\b(?: (?P<year>[1-3]\d)$)?"
)
SHEETS = (".xlsx", ".xls", ".xlsm", ".ods", ".csv")
_ALL_YEAR = (0, 1, 2, 3)
_QUARTERS_BACK = 16  # a return can be corrected for four years
_QUARTER_SECONDS = 365.25 * 24 * 3600 / 4
_QUARTERS_AHEAD = 4  # a year's rent invoices may all be written in January


class Span(NamedTuple):
    years: tuple[int, ...] = ()  # the first and the last; none if its names give none
    quarters: tuple[int, ...] = _ALL_YEAR  # from 0; -1 is the last of the year before
    saved: int = 0  # the quarter in which the file was last changed, counted from year 0

    def __str__(self) -> str:
        return "|".join(" ".join(map(str, part)) for part in (*self[:2], [self.saved]))

    def is_named_for(self, period: Period) -> bool:
        return _overlap(self.years, self.quarters, period.first, period.last)

    def pins(self, quarter: Quarter) -> bool:
        """Whether its names give that quarter and no other, with its year or with none."""
        return self.quarters == (quarter.number - 1,) and set(self.years) <= {quarter.year}

    def of_any_age(self) -> "Span":
        return self._replace(saved=4 * YEARS.stop)

    def is_older_than(self, period: Period) -> bool:
        return self.saved + _QUARTERS_AHEAD < _number(period.first)


@lru_cache(maxsize=4096)
def _overlap(years: tuple[int, ...], quarters: tuple[int, ...], first: date, last: date) -> bool:
    low, high = years or (first.year, last.year + 1)
    period = range(_number(first), _number(last) + 1)
    return any(4 * year + q in period for year in range(low, high + 1) for q in quarters)


@lru_cache(maxsize=4096)
def parsed(text: str) -> Span:
    years, quarters, (saved,) = (tuple(map(int, part.split())) for part in text.split("|"))
    return Span(years, quarters, saved)


def span_of(path: bytes, part: str | None, modified: float) -> Span:
    folder, name = os.path.split(path)
    names = [os.fsdecode(name), *(part or "").split("/")]
    span = _joined([*_in_folders(folder), *map(_in_file_name, names)])
    return span._replace(saved=1970 * 4 + int(modified // _QUARTER_SECONDS))


def span_between(first: str, last: str) -> Span:
    """The quarters from one ISO day to another."""
    start, end = (_number(date.fromisoformat(day)) for day in (first, last))
    year = start // 4
    return Span((year, year), tuple(range(start - 4 * year, end - 4 * year + 1))).of_any_age()


@lru_cache(maxsize=4096)
def span_of_folder(folder: bytes) -> Span:
    return _joined(_in_folders(folder))


class _Named(NamedTuple):
    """What one name says."""

    years: tuple[int, ...] = ()
    quarters: tuple[int, ...] = ()


def _number(day: date) -> int:
    """Of its quarter, counted from year 0."""
    return 4 * day.year + (day.month - 1) // 3


def _joined(names: Sequence[_Named]) -> Span:
    """Where names disagree, any of them may be right."""
    years = [year for name in names for year in name.years]
    quarters = {quarter for name in names for quarter in name.quarters}
    return Span((min(years), max(years)) if years else (), tuple(sorted(quarters)) or _ALL_YEAR)


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z]+|\d+", plain)


@lru_cache(maxsize=4096)
def _in_folders(folder: bytes) -> tuple[_Named, ...]:
    return tuple(
        _in_words(words, is_folder=True)
        for words in map(_words, os.fsdecode(folder).split(os.sep))
        if all(word.isdigit() or word in _FILING_WORDS for word in words)
    )


def _in_file_name(name: str) -> _Named:
    stem, ending = os.path.splitext(name)
    words = _words(stem)
    if _RUNNING.search(" ".join(words)):
        return _Named((2010, 2099), _ALL_YEAR)
    if _COUNTER.search(" ".join(words)) and not _QUARTER.search(" ".join(words)):
        return _Named()
    named = _in_words(words, is_sheet=ending.lower() in SHEETS)
    # `caja 2026` runs all year, even if it lies in the first quarter's folder.
    return named._replace(quarters=_ALL_YEAR) if named.years and not named.quarters else named


def _in_words(words: list[str], is_folder: bool = False, is_sheet: bool = False) -> _Named:
    text, dated = _without_days(" ".join(words))
    years, quarters = list(dated.years), list[int]()
    for found in re.finditer(rf"\b({_YEAR})\b(?: (\d\d)\b)?", text):
        years.append(year := int(found[1]))
        years += [year + 1] * (found[2] == str(year + 1)[2:])  # 2025-26
    if named := list(_QUARTER.finditer(text)):  # then every lone number is one: `1-3T`
        numbers = [_ORDINALS.get(word) or word for word in text.split()]
        quarters += [int(number) - 1 for number in numbers if str(number) in ("1", "2", "3", "4")]
        years += [2000 + int(found["year"]) for found in named if found["year"]]
    months = _months_in(words)
    # On any other file, `2026-07` may as well be invoice 7 of 2026.
    for pattern in _NUMBERED_MONTHS if is_folder or is_sheet else ():
        for found in pattern.finditer(text):
            years.append(int(found["year"]))
            months.append(int(found["month"]))
    quarters += [(month - 1) // 3 for month in months]
    if quarters != sorted(quarters) or len(set(years)) > 1:  # it runs into another year
        return _Named(tuple(years), _ALL_YEAR)
    has_year_apart = len(years) > len(dated.years)
    if not _YEARLY.isdisjoint(words) or (dated.years and has_year_apart and not quarters):
        quarters += _ALL_YEAR
    if is_sheet and len(dated.years) == 1 and not has_year_apart and not named and not months:
        quarters.append(-_QUARTERS_BACK)  # its day says where it ends, not where it begins
    if len(months) == 1 and _UP_TO_A_MONTH.search(text):
        quarters.append(0)
    # A folder's month may be the one in which the client brought the last quarter's papers.
    if is_folder and months and months[0] % 3 == 1:
        quarters.append(months[0] // 3 - 1)
    quarters += dated.quarters
    return _Named(tuple(years), tuple(range(min(quarters), max(quarters) + 1)) if quarters else ())


def _without_days(text: str) -> tuple[str, _Named]:
    """A day may be that of scanning or exporting, which comes after the quarter."""
    years, quarters = [], []
    for pattern in _DAYS:
        for found in pattern.finditer(text):
            day, month = int(found["day"]), int(found["month"])
            years.append(int(found["year"]))
            quarters += [(month - 1) // 3 - 1, (month - 1) // 3]
            quarters += _ALL_YEAR * ((day, month) == (31, 12))
            if found.start("day") < found.start("year") and 0 < day < month:
                quarters.append((day - 1) // 3)  # `01-09 2026` may be January to September
        text = pattern.sub("", text).strip()
    return text, _Named(tuple(years), tuple(quarters))


def _months_in(words: list[str]) -> list[int]:
    """None unless one is surely a month: `Julio Pérez` is a person, and `Bar del Mar` a bar."""
    sure = any(
        word in _MONTHS and word != "mar" and (following.isdigit() or following in _FILING_WORDS)
        for word, following in pairwise([*words, "0"])
    )
    return [_MONTHS[word] for word in words if sure and word in _MONTHS]
