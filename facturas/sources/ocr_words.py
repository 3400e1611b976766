"""A line's characters as words, and a second look at those that no sum will prove."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from facturas.domain.invoice import compact
from facturas.sources.ocr_characters import GLANCE, Character, Look, Recogniser
from facturas.sources.ocr_lines import Line
from facturas.sources.ocr_models import LOW
from facturas.sources.ocr_spelling import respelled

DOUBTFUL = 0.7  # well below what the reader takes for legible
_LETTER_HEIGHT = 0.72  # of a line, which has a margin round the letters
_SURE = 0.9
_CERTAIN = 0.995  # above this, a second look is not worth its time
_PROSE = 30  # a line of more heights than this is small print, with no caption in it
# From close by and blurred, which joins the dots of a till's type; then from further off.
_OTHER_LOOKS = (Look(stretch=1.15, height=0.8, blur=0.6), Look(stretch=1.2, height=1.15))
_OTHER_GLANCES = (Look(1.3, 0.8, 0.4, LOW), Look(1.45, 1.05, 0, LOW))  # for a word with no digit
_AMOUNT = re.compile(r"\W*\d[\d.,]*[.,]\d\d\W*").fullmatch
_GLUED_CAPTION = re.compile(r".*[^\W\d]\W?:(?=.*\d)").match
# In many typefaces these letters are drawn like 0 and 1, so the model only guesses from context.
_LETTER_AMONG_DIGITS = re.compile(r"\d[Oo]+(\d|\W*$)|\d[Il]+\d|(^|\W)[Ool]\d").search

# No number holds these, but the left half of a broken 8 looks like one. A time has its colons.
_SPECK_AMONG_DIGITS = re.compile(r"\d[;!|]+\d|\d:\d{3}").search


@dataclass(slots=True)
class Run:
    """One word of a line."""

    line: Line
    characters: list[Character]
    sure: float
    start: float = 0  # along the line
    end: float = 0
    earlier: tuple[list[Character], ...] = ()  # readings, which have a vote if it is read again

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)

    @property
    def is_code(self) -> bool:
        """It may be a number, a date or an id."""
        return any(map(str.isdigit, self.text)) and not _AMOUNT(self.text)


def read_runs(line: Line, recogniser: Recogniser) -> list[Run]:
    """At a glance, and again with care if that leaves a figure in doubt."""
    glance = recogniser.read(line, GLANCE)
    runs = runs_of(line, glance)
    if _is_prose(line) or not any(map(_is_unsure_figure, runs)):
        return runs
    runs = runs_of(line, recogniser.read(line))
    for run in runs:
        run.earlier = (_within(run, glance),) if run.is_code else ()
    return runs


def _is_prose(line: Line) -> bool:
    return line.length >= _PROSE * line.height


def _is_unsure_code(run: Run) -> bool:
    return run.is_code and len(run.characters) > 3 and run.sure < _CERTAIN


def _is_unsure_figure(run: Run) -> bool:
    return _is_unsure_code(run) or (_is_hard(run) and any(map(str.isdigit, run.text)))


def _is_hard(run: Run) -> bool:
    return run.sure < _SURE and len(run.characters) > 2 and not _is_prose(run.line)


def runs_of(line: Line, characters: list[Character]) -> list[Run]:
    height = line.height * _LETTER_HEIGHT
    groups: list[list[Character]] = [[]]
    # The model may leave out the blank between two cells. Wide capitals are no such gap.
    pitches = [b.place - a.place for a, b in pairwise(characters)]
    pitch = median(pitches) if len(pitches) > 3 else 0
    gap = max(1.25 * height, 1.7 * pitch)
    for character in characters:
        blank = character.text.isspace()
        if blank or (groups[-1] and character.place - groups[-1][-1].place > gap):
            groups.append([])
        if not blank:
            groups[-1].append(character)
    # Only the characters' centres are known.
    runs = [
        Run(
            line, group, _sure(group), group[0].place - 0.3 * height, group[-1].place + 0.3 * height
        )
        for group in groups
        if group
    ]
    for before, after in pairwise(runs):
        # In bold or typewriter type one blank looks as wide as the gap between two cells.
        if 0.5 * height < after.start - before.end < max(0.85 * height, 2.4 * pitch - 0.6 * height):
            middle = (before.end + after.start) / 2
            before.end, after.start = middle - 0.25 * height, middle + 0.25 * height
    return runs


def _value(characters: list[Character]) -> list[Character]:
    """Without a caption that is glued to it, as in `Fra:0023`."""
    caption = _GLUED_CAPTION("".join(character.text for character in characters))
    return characters[caption.end() :] if caption else characters


def _value_text(characters: list[Character]) -> str:
    return "".join(character.text for character in _value(characters))


def _spelling(characters: list[Character]) -> str:
    return compact(_value_text(characters))


def _sure(characters: list[Character]) -> float:
    return min((character.sure for character in _value(characters)), default=0)


def check(runs: list[Run], recogniser: Recogniser, most: int) -> None:
    """Reads again, at most `most` of them, the codes and the words that were hard to read."""
    codes = [run for run in runs if _is_unsure_code(run)]
    hard = [run for run in runs if _is_hard(run) and run.sure > 0.3]
    chosen = {id(run): run for run in [*sorted(codes, key=lambda run: run.sure), *hard]}
    for run in list(chosen.values())[:most]:
        _look_again(run, recogniser)
    for run in runs:
        read = _value_text(run.characters)
        run.characters = respelled(run.characters)
        value = _value_text(run.characters)
        mended = value != read and run.is_code
        if mended or _LETTER_AMONG_DIGITS(value) or _SPECK_AMONG_DIGITS(value):
            run.sure = min(run.sure, DOUBTFUL)


def _look_again(run: Run, recogniser: Recogniser) -> None:
    """The looks vote. They share their mistakes, so agreement adds nothing to their confidence."""
    readings = [run.characters, *run.earlier]
    for reading in _other_readings(run, recogniser):
        readings.append(reading)
        if _spelling(reading) == _spelling(run.characters) and min(map(_sure, readings)) > 0.95:
            break

    def support(reading: list[Character]) -> float:
        return sum(_sure(other) for other in readings if _spelling(other) == _spelling(reading))

    run.characters = max(readings, key=support)
    run.sure = support(run.characters) / len(readings)


def _other_readings(run: Run, recogniser: Recogniser) -> Iterator[list[Character]]:
    context = 0.8 * run.line.height
    for look in _OTHER_LOOKS if any(map(str.isdigit, run.text)) else _OTHER_GLANCES:
        part = (run.start - context, run.end + context)
        yield _within(run, recogniser.read(run.line, look, part))


def _within(run: Run, characters: list[Character]) -> list[Character]:
    return [c for c in characters if run.start <= c.place <= run.end and not c.text.isspace()]
