"""The characters along a line, each with its place and how sure the recogniser is of it."""

import math
import unicodedata
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy
from PIL import Image

from facturas.sources.ocr_lines import Line
from facturas.sources.ocr_models import Array, alphabet, character_steps

_HEIGHT = 48  # of the recogniser's input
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


class Recogniser:
    """Reads the lines of one picture."""

    def __init__(self, picture: Image.Image) -> None:
        self._halvings = [numpy.asarray(picture)]

    def read(
        self, line: Line, look: Look | None = None, part: tuple[float, float] | None = None
    ) -> list[Character]:
        half = line.length / 2 + line.height / 8
        start, end = (max(part[0], -half), min(part[1], half)) if part else (-half, half)
        steps = character_steps(self._strip(line, look or Look(), start, end))
        return [
            character._replace(place=start + (character.place + 0.5) / len(steps) * (end - start))
            for character in _decoded(steps)
        ]

    def _strip(self, line: Line, look: Look, start: float, end: float) -> Array:
        """The line straightened, and with black ink on white whatever the light was."""
        height = line.height * look.height
        width = min(_WIDEST, max(16, round(_HEIGHT * look.stretch * (end - start) / height)))
        along, down = numpy.linspace(start, end, width), numpy.linspace(-0.5, 0.5, _HEIGHT) * height
        # Sampling a much larger picture would skip thin strokes.
        times = max(0, round(math.log2(height / _HEIGHT)))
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
        ink, paper = numpy.percentile(greys, (1, 99))
        shades = 255 - (paper - numpy.arange(256)) * (255 / max(paper - ink, _LEAST_CONTRAST))
        return cv2.LUT(strip, shades.clip(0, 255).astype(numpy.uint8))


def _plain(text: str) -> str:
    """The model knows Chinese too, and sees it in specks and rules."""
    if "\uff01" <= text <= "\uff5e":  # the wide forms of our own characters
        text = unicodedata.normalize("NFKC", text)
    return text.translate(_SAME_SHAPE) if text < "\u2e80" else " "


def letter_of(text: str) -> str:
    return unicodedata.normalize("NFD", text)[0].upper()


@cache
def _spellings() -> dict[str, list[int]]:
    """Each letter and digit with all its forms. Case and accents change no number and no id."""
    found: dict[str, list[int]] = {}
    for index, text in enumerate(alphabet()):
        if index and (letter := letter_of(_plain(text))).isascii() and letter.isalnum():
            found.setdefault(letter, []).append(index)
    return found


def _decoded(steps: Array) -> list[Character]:
    """Each character, placed at its first step."""
    letters = {letter: steps[:, forms].sum(axis=1) for letter, forms in _spellings().items()}
    any_letter: Array = numpy.sum(list(letters.values()), axis=0)
    likely = letters | {"%": steps[:, alphabet().index("%")]}
    best = steps.argmax(axis=1).tolist()
    found: list[Character] = []
    for step, index in enumerate(best):
        if not index:
            continue
        text = _plain(alphabet()[index])
        own = letters.get(letter_of(text))
        # One mark taken for another changes no number; a digit taken for a mark does.
        sure = float(1 - any_letter[step] if own is None else own[step])
        if step and index == best[step - 1]:  # one character may last several steps
            found[-1] = found[-1]._replace(sure=max(found[-1].sure, sure))
        else:
            rivals = [x for x in likely if likely[x][step] > _RIVAL] if sure < 1 - _RIVAL else []
            found.append(Character(text, step, sure, "".join(rivals)))
    # A faint character loses narrowly to "nothing here", and its neighbours show no sign of it.
    for position, (one, following) in enumerate(pairwise(found)):
        blank = [n for n in range(int(one.place), int(following.place)) if not best[n]]
        beside = {letter_of(one.text), letter_of(following.text)} & letters.keys()
        missed = any_letter[blank] - sum(letters[letter][blank] for letter in beside)
        found[position] = one._replace(sure=min(one.sure, 1 - float(missed.max(initial=0))))
    return found
