"""The characters along a line, each with its place and how sure the recogniser is of it."""

import math
import unicodedata
from functools import cache
from itertools import compress, pairwise
from typing import NamedTuple

import cv2
import numpy
from PIL import Image

from facturas.sources.ocr_lines import Line
from facturas.sources.ocr_models import (
    CHINESE,
    FULL,
    LOW,
    WIDE_FORMS,
    Array,
    alphabet,
    character_steps,
)

_WIDEST = 6000
_RIVAL = 0.01  # the least probability of a letter worth keeping
_LEAST_CONTRAST = 40  # of 255: stretching a flatter strip would turn its noise into letters
# The model knows Greek and Russian too, and may give their capitals for ours.
_SAME_SHAPE = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧАВЕКМНОРСТХ", "ABEZHIKMNOPTYXABEKMHOPCTX")


class Character(NamedTuple):
    text: str
    place: float  # its distance from the line's centre
    sure: float
    rivals: str = ""  # what else it may be


class Look(NamedTuple):
    """One way of showing a line to the recogniser."""

    stretch: float = 1
    height: float = 0.95  # as a share of the line's
    blur: float = 0
    pixels: int = FULL  # of the strip's height


# Tighter and wider, since a narrow character needs its own 8 pixels.
GLANCE = Look(stretch=1.08, height=0.85, pixels=LOW)


class Recogniser:
    """Reads the lines of one picture."""

    def __init__(self, picture: Image.Image) -> None:
        self._halvings = [numpy.asarray(picture)]

    def read(
        self, line: Line, look: Look | None = None, part: tuple[float, float] | None = None
    ) -> list[Character]:
        half = line.length / 2 + line.height / 8
        start, end = (max(part[0], -half), min(part[1], half)) if part else (-half, half)
        look = look or Look()
        steps = character_steps(self._strip(line, look, start, end))
        return [
            character._replace(place=start + (character.place + 0.5) / len(steps) * (end - start))
            for character in _decoded(steps, look.pixels)
        ]

    def _strip(self, line: Line, look: Look, start: float, end: float) -> Array:
        """The line straightened, and with black ink on white whatever the light was."""
        height = line.height * look.height
        width = min(_WIDEST, max(16, round(look.pixels * look.stretch * (end - start) / height)))
        along = numpy.linspace(start, end, width)
        down = numpy.linspace(-0.5, 0.5, look.pixels) * height
        # Sampling a much larger picture would skip thin strokes.
        times = max(0, round(math.log2(height / look.pixels)))
        while len(self._halvings) <= times:
            self._halvings.append(cv2.pyrDown(self._halvings[-1]))
        x, y = (
            (place / 2**times).astype(numpy.float32)
            for place in line.point(along[numpy.newaxis], down[:, numpy.newaxis])
        )
        strip: Array = cv2.remap(
            self._halvings[times], x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        if look.blur:
            strip = cv2.GaussianBlur(strip, (0, 0), look.blur)
        greys = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
        darker = numpy.bincount(greys.ravel()).cumsum()
        ink, paper = darker.searchsorted((0.01 * greys.size, 0.99 * greys.size))
        shades = 255 - (paper - numpy.arange(256)) * (255 / max(paper - ink, _LEAST_CONTRAST))
        return cv2.LUT(strip, shades.clip(0, 255).astype(numpy.uint8))


def _plain(text: str) -> str:
    """The model knows Chinese too, and sees it in specks and rules."""
    if text in WIDE_FORMS:
        text = unicodedata.normalize("NFKC", text)
    return text.translate(_SAME_SHAPE) if text < CHINESE else " "


def letter_of(text: str) -> str:
    return unicodedata.normalize("NFD", text)[0].upper()


class _Spellings(NamedTuple):
    """Each letter and digit with all its forms. Case and accents change no number and no id."""

    letters: dict[str, int]  # their columns in `sums`
    forms: list[int]  # places in the alphabet
    sums: Array  # 1 where a form is of a letter
    percent: int


@cache
def _spellings(pixels: int) -> _Spellings:
    of = {
        index: letter
        for index, text in enumerate(alphabet(pixels))
        if index and (letter := letter_of(_plain(text))).isascii() and letter.isalnum()
    }
    letters = {letter: column for column, letter in enumerate(dict.fromkeys(of.values()))}
    sums = numpy.eye(len(letters), dtype=numpy.float32)[[letters[x] for x in of.values()]]
    return _Spellings(letters, list(of), sums, alphabet(pixels).index("%"))


def _decoded(steps: Array, pixels: int) -> list[Character]:
    """Each character, placed at its first step."""
    letters, forms, sums, percent = _spellings(pixels)
    likely = numpy.column_stack((steps[:, forms] @ sums, steps[:, percent]))
    any_letter = likely[:, :-1].sum(axis=1).tolist()
    best = steps.argmax(axis=1).tolist()
    found: list[Character] = []
    for step, index in enumerate(best):
        if not index:
            continue
        text = _plain(alphabet(pixels)[index])
        own = letters.get(letter_of(text))
        # One mark taken for another changes no number; a digit taken for a mark does.
        sure = float(1 - any_letter[step] if own is None else likely[step, own])
        if step and index == best[step - 1]:  # one character may last several steps
            found[-1] = found[-1]._replace(sure=max(found[-1].sure, sure))
        else:
            rivals = compress([*letters, "%"], likely[step] > _RIVAL) if sure < 1 - _RIVAL else ()
            found.append(Character(text, step, sure, "".join(rivals)))
    # A faint character loses narrowly to "nothing here", and its neighbours show no sign of it.
    for position, (one, following) in enumerate(pairwise(found)):
        for step in range(int(one.place), int(following.place)):
            if not best[step] and 1 - any_letter[step] < found[position].sure:
                beside = {letter_of(one.text), letter_of(following.text)} & letters.keys()
                missed = any_letter[step] - sum(float(likely[step, letters[x]]) for x in beside)
                found[position] = one._replace(sure=min(found[position].sure, 1 - missed))
    return found
