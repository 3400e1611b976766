"""Categories: what was bought or sold, with its account, and the one that some words suggest."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from facturas.domain.places import plain

# AEAT's concepts of income and expense in the ledgers for IRPF. G06 ended in 2024; G21 never was.
INCOME_CODES = tuple(f"I{n:02}" for n in range(1, 10))
EXPENSE_CODES = (*(f"G{n:02}" for n in range(1, 47) if n not in (6, 21)), "GY4", "GY8")
OTHER_ASSETS = "219"
_LONGEST = 5  # words in one expression
_MOST_ITEMS = 60
_UNACCENTED = tuple(zip("áàéèíóòúü", "aaeeioouu", strict=True))
_WORD = re.compile(r"[a-z]+")


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    account: str
    code: str
    asset: str = OTHER_ASSETS

    @property
    def is_income(self) -> bool:
        return self.code in INCOME_CODES


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("categories.toml").read_text(encoding="utf-8"))


@cache
def shipped() -> dict[str, Category]:
    return {
        name: Category(name, row["account"], row["code"], row.get("asset", OTHER_ASSETS))
        for name, row in _data().items()
    }


def _stems(text: str) -> tuple[str, ...]:
    """So that `porte` and `portes`, or `taller` and `talleres`, are one word."""
    words = _WORD.findall(plain(text))
    return tuple([w.removesuffix("s").removesuffix("e") if len(w) > 3 else w for w in words])


@cache
def _expressions() -> dict[tuple[str, ...], str]:
    listed = ((name, row.get("words", "")) for name, row in _data().items())
    return {_stems(each): name for name, words in listed for each in words.split(",") if each}


@cache
def _terms() -> list[tuple[str, str]]:
    listed = ((name, row.get("terms", "")) for name, row in _data().items())
    return [(term.strip(), name) for name, terms in listed for term in terms.split(",") if term]


def _matches(text: str) -> Iterator[str]:
    words = _stems(text[:200])
    for start in range(len(words)):
        runs = (words[start : start + length] for length in range(_LONGEST, 0, -1))
        if name := next(filter(None, map(_expressions().get, runs)), None):
            yield name


@lru_cache(maxsize=4096)  # a supplier's name and items come back on every invoice
def suggested_by(text: str) -> str | None:
    """The first word says what it is: `Reparación del portátil` is a repair.

    `Servicio de limpieza` is cleaning, though, since a service may be anything.
    """
    found = list(_matches(text))
    return next((name for name in found if name != "services"), found[0] if found else None)


def topic_of(items: Iterable[str], page: str = "") -> str | None:
    """The category of most items, if that is a third of them and no other has as many.

    One line for carriage among twenty of goods says nothing of the invoice.
    """
    folded = " ".join(page.lower().split())
    for accented, letter in _UNACCENTED:  # far quicker on a whole page than `plain` or `translate`
        folded = folded.replace(accented, letter)
    if len(by_terms := {name for term, name in _terms() if term in folded}) == 1:
        return by_terms.pop()
    listed = list(items)[:_MOST_ITEMS]
    votes = Counter(filter(None, map(suggested_by, listed)))
    if len(listed) > 1:  # carriage and a vague service go along with whatever else is sold
        for minor in ("transport", "services"):
            if votes[minor] < len(listed):
                del votes[minor]
    (first, most), (_, second) = [*votes.most_common(2), (None, 0), (None, 0)][:2]
    return first if most > second and 3 * most >= len(listed) else None
