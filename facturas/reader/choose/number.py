"""The document's number, and the numbers of the documents that it refers to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from facturas.domain.findings import Anchor
from facturas.domain.invoice import Option, compact
from facturas.reader.anchors import anchor_of, option_of
from facturas.reader.candidates.numbers import INVOICE_WORDS, Number
from facturas.reader.candidates.serials import series_apart
from facturas.reader.choose.notes import Notes
from facturas.reader.clues import Weighed, ranked
from facturas.reader.clues.identity import NUMBER
from facturas.reader.notations import SERIAL
from facturas.reader.tokens import Text
from facturas.reader.weights import OFFERED_NUMBER

_LONGEST_COUNTER = 6
_LONGEST_AFTER_A_SERIES = 11


@dataclass(slots=True)
class ChosenNumber:
    value: str | None = None
    best: Weighed[Number] | None = None
    rival: Weighed[Number] | None = None


def choose_number(text: Text, numbers: list[Number], notes: Notes) -> ChosenNumber:
    weighed = ranked(NUMBER, numbers)
    notes.offer("invoice_number", _options(text, weighed))
    referred = {
        compact(n.printed) for n in _captioned(numbers) if n.caption.has("corrected", "replaced")
    }
    offered = [w for w in weighed if w.score >= OFFERED_NUMBER]
    offered = [w for w in offered if compact(w.candidate.printed) not in referred] or offered
    offered = offered or [w for w in weighed if _looks_like_a_number(text, w.candidate)][:1]
    if not offered:
        return ChosenNumber()
    best = offered[0]
    value = _with_series(text, best.candidate)
    # The page may repeat a piece of it: its series, its counter, or an end wrapped to the next line.
    same = {compact(piece) for piece in (value, best.candidate.printed, *re.split("[ /-]", value))}
    rivals = (w for w in offered if compact(w.candidate.printed) not in same)
    rival = next((w for w in rivals if not w.candidate.other_role), None)
    serial = best.candidate.serial
    runner_up = rival.candidate.printed if rival else None
    notes.printed(
        "invoice_number", serial.token, best.clues, runner_up, serial.printed, serial.span
    )
    return ChosenNumber(value, best, rival)


def _captioned(numbers: list[Number]) -> list[Number]:
    return [n for n in numbers if not (n.away or n.inside_text or n.caption_taken or n.other_role)]


def _looks_like_a_number(text: Text, number: Number) -> bool:
    """A series and a counter with no caption is offered, though never trusted."""
    unnamed = not any(token.concept for token in text.before(number.token, 4))
    return unnamed and number.own_word != "simplified" and bool(SERIAL.fullmatch(number.token.text))


def _with_series(text: Text, number: Number) -> str:
    """A series belongs to its counter. A long number is whole, unless the series is set before it."""
    length = len(compact(number.printed).lstrip("0"))
    series = series_apart(text, number.serial) if length <= _LONGEST_AFTER_A_SERIES else None
    if series and (length <= _LONGEST_COUNTER or series.comes_first):
        return f"{series.printed} {number.printed}"
    return number.printed


def anchor_of_number(number: Number) -> Anchor:
    return anchor_of(number.token, number.caption, number.printed)


def _options(text: Text, weighed: list[Weighed[Number]]) -> Iterator[Option]:
    """The likely ones, and then those that stand near the date or the title."""
    possible = [w for w in weighed if not (w.candidate.away or w.candidate.inside_text)]
    possible = [w for w in possible if not w.candidate.other_role or w.score > 0]
    possible.sort(key=lambda w: (w.score < OFFERED_NUMBER, not w.candidate.near_date_or_title))
    for score, number, _ in possible[:10]:
        value = _with_series(text, number)
        yield option_of(number.token, number.caption, value, score, number.printed)


def referred_number(numbers: list[Number], own: str | None, *concepts: str) -> str | None:
    """The number of the invoice corrected, or of the ticket replaced."""
    others = [
        n
        for n in _captioned(numbers)
        if compact(n.printed) != compact(own or "")
        and not n.caption.has("date", "law", "total", "base")
        and len(n.printed) > 1
    ]
    for concept in concepts:
        for number in others:
            in_prose = concept in INVOICE_WORDS and number.caption.noise >= 6
            if number.caption.has(concept) and not in_prose:
                return number.printed
    return None
