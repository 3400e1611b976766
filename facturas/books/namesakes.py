"""A party's names: which is its usual one, and whether it may be a client under a wrong tax id."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from facturas.domain.invoice import compact

_LEGAL_FORM = re.compile(r"[\s,]+(?:S\W*[AL](?:\W*[ULP])?|S\W*C(?:OOP)?|C\W*B)\W*$", re.IGNORECASE)


class Spelling(NamedTuple):
    name: str
    invoices: int  # that print it so
    latest: str  # the day of the last of them


def usual_name(printed: Sequence[Spelling], registered: str = "") -> str:
    """The name on most invoices, in its commonest spelling. Between equals, the latest.

    A client may be registered under a nickname, so that name only chooses among those printed.
    """
    if registered:
        printed = [each for each in printed if same_name(each.name, registered)] or printed
    if len(printed) < 2:
        return printed[0].name if printed else registered
    votes: Counter[tuple[str, ...]] = Counter()
    for each in printed:
        votes[tuple(_words(each.name))] += each.invoices
    return max(printed, key=lambda s: (votes[tuple(_words(s.name))], s.invoices, s.latest, s.name))[
        0
    ]


def same_name(printed: str | None, registered: str) -> bool:
    """Whatever its legal form and the order of its words: `Pérez, Ana` is `Ana Pérez`."""
    return bool(words := _words(printed or "")) and words == _words(registered)


def _words(name: str) -> list[str]:
    return sorted(filter(None, map(compact, re.split(r"[\s,-]+", _LEGAL_FORM.sub("", name)))))


def one_slip_apart(printed: str | None, own: str) -> bool:
    """One character is wrong, or two neighbours are swapped."""
    if not printed or len(printed) != len(own):
        return False
    wrong = [n for n, (a, b) in enumerate(zip(printed, own, strict=True)) if a != b]
    swapped = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(printed) == sorted(own)
    return len(wrong) == 1 or swapped
