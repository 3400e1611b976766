"""What one cell says: an amount, a rate or a date, however it was typed or saved."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache

from facturas.domain.content import Cell
from facturas.domain.money import LARGEST_AMOUNT, WHOLE, hundredths
from facturas.reader import lexicon
from facturas.reader.notations import Day, day_of

_NOTHING = frozenset({"", "-", "--"})
_EUROS = re.compile(r"euros?|eur|€|\s")
_GROUPED = {
    mark: re.compile(rf"(\d+|[1-9]\d{{0,2}}(?:[{other}']\d{{3}})+)?(?:[{mark}](\d+))?", re.ASCII)
    for mark, other in (",.", ".,")
}
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e[-+]?\d\d?", re.ASCII)
_TIME = re.compile(r"[t ,]+\d{1,2}:\d\d.*$")
_NUMERIC_DAY = re.compile(r"\d{1,4} ?([-/. ]) ?\d{1,2} ?\1 ?\d{1,4}", re.ASCII)
_WEEKDAY = re.compile(r"^[a-z]+[., ]+(?=\d+[-/.]\d|\d+ (?:de )?[a-z]|[a-z]{3})")
_IN_A_DATE = frozenset({"de", "del", "d", "of", "st", "nd", "rd", "th"})
_TWO_FIGURES = re.compile(r"\d\D+\d")
_DAY_ZERO = date(1899, 12, 30)  # spreadsheets count days from here
_SERIALS = range(36_526, 73_050)  # 2000 to 2099


class Unreadable(ValueError):
    """The cell holds something else."""


class TwoWays(Unreadable):
    """`1.234`, where nothing shows whether the point marks thousands or decimals."""


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def plain(text: str) -> str:
    return lexicon.fold(text if text.isascii() else unicodedata.normalize("NFKC", text))


def _unsigned(text: str) -> tuple[int, str]:
    text = _EUROS.sub("", plain(text))
    if len(text) > 1 and (text[0] == "-" or text[-1] == "-" or text[0] + text[-1] == "()"):
        return -1, text.strip("-()")
    return 1, re.sub(r"'(?=\d\d?$)", ",", text.removeprefix("+"))


def _read_with(figure: str, mark: str) -> Decimal | None:
    found = _GROUPED[mark].fullmatch(figure)
    if not found or not figure:
        return None
    return Decimal(re.sub(r"\D", "", found[1] or "0") + "." + (found[2] or "0"))


def decimal_mark(cells: Iterable[Cell]) -> str:
    """The one that a table's amounts show. Empty if they show none, or both."""
    shown: Counter[str] = Counter()
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell):
            fits = [mark for mark in ",." if _GROUPED[mark].fullmatch(_unsigned(cell)[1])]
            shown.update(fits if len(fits) == 1 else ())
    return next(iter(shown)) if len(shown) == 1 else ""


@lru_cache(maxsize=4096)
def _cents_in(text: str, mark: str) -> int | None:
    sign, figure = _unsigned(text)
    if figure in _NOTHING:
        return None
    if _EXPONENT.fullmatch(figure):
        return sign * hundredths(Decimal(figure.replace(",", ".")))
    if len(figure) > 40:
        raise Unreadable
    ways = {each: value for each in ",." if (value := _read_with(figure, each)) is not None}
    if not ways:
        raise Unreadable
    if len(set(ways.values())) > 1 and not mark:
        raise TwoWays
    return sign * hundredths(ways.get(mark, next(iter(ways.values()))))


def cents_of(cell: Cell, mark: str = "") -> int | None:
    """None for an empty cell."""
    if isinstance(cell, str):
        cents = _cents_in(cell, mark) if cell else None
    elif not math.isfinite(cell) or abs(cell) > LARGEST_AMOUNT:
        raise Unreadable
    else:  # the margin rounds 1.005 up, as the spreadsheet shows it
        cents = int(abs(cell) * 100 + 0.500001) * (-1 if cell < 0 else 1)
    if cents and abs(cents) >= LARGEST_AMOUNT // 100:
        raise Unreadable
    return cents


def is_amount(cell: Cell) -> bool:
    try:
        return cents_of(cell, ",") is not None
    except Unreadable:
        return False


@lru_cache(maxsize=256)
def rate_of(cell: Cell, usual: frozenset[int]) -> int | None:
    """21, `21 %` or 0.21. The `usual` rates tell 0.5 % from 50 %."""
    text = re.sub(r"\b(?:iva|igic|irpf|vat|tipo|general|(?:super)?reducido)\b|[\s()]", "",
                  plain(text_of(cell)))  # fmt: skip
    if text in _NOTHING:
        return None
    if re.fullmatch(r"exent[oa]|exempt[ae]?|nosujet[oa]", text):
        return 0
    if not (found := re.fullmatch(r"-?(\d*[.,]?\d+(?:e[-+]?\d\d?)?)(%?)", text, re.ASCII)):
        raise Unreadable
    value = Decimal(found[1].replace(",", "."))
    if value > 100:
        raise Unreadable
    rate = hundredths(value)
    is_fraction = value < 1 and not found[2] and rate not in usual
    return min(hundredths(100 * value), WHOLE) if is_fraction else rate


@cache
def months() -> Mapping[str, int]:
    return lexicon.load().months


@lru_cache(maxsize=4096)
def written_day(cell: Cell) -> Day | None:
    """A whole date. A number is none, unless it stands in a column of dates."""
    if not isinstance(cell, str) or not 6 <= len(cell) <= 50 or not _TWO_FIGURES.search(cell):
        return None
    text = _TIME.sub("", plain(cell))
    return _day_in(text) or _day_in(_WEEKDAY.sub("", text))  # `mar` is March, or else Tuesday


def _day_in(text: str) -> Day | None:
    words = [word for word in re.findall(r"[a-z]+", text) if word not in _IN_A_DATE]
    figures = re.findall(r"[0-9]+", text)
    named = len(words) == 1 and words[0] in months() and len(figures) == 2
    if not (named or _NUMERIC_DAY.fullmatch(text)) or max(map(len, figures)) > 4:
        return None
    return day_of(text, months())


def day_in_column(cell: Cell) -> Day | None:
    """Also 20260701, and the bare count of days that a cell shows when it loses its format."""
    if day := written_day(cell):
        return day
    if not (found := re.fullmatch(r"(\d{5}|20\d{6})(?:[.,]\d+)?", text_of(cell), re.ASCII)):
        return None
    if len(figures := found[1]) == 8:
        return written_day(f"{figures[:4]}-{figures[4:6]}-{figures[6:]}")
    return Day(_DAY_ZERO + timedelta(int(figures))) if int(figures) in _SERIALS else None
