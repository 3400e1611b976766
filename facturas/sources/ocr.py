"""A picture's words: find the lines, see which way they run and bend, and read them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import numpy
from PIL import Image

from facturas.domain.content import Bend, Word
from facturas.sources.ocr_characters import GLANCE, Character, Recogniser
from facturas.sources.ocr_columns import leans_of
from facturas.sources.ocr_lines import Line, between, large_lines_in, lines_in
from facturas.sources.ocr_rows import Slopes, upright
from facturas.sources.ocr_watermarks import large_print_in
from facturas.sources.ocr_words import DOUBTFUL, Run, check, read_runs, runs_of

_SURE = 0.9
_CLEAR_LEAD = 0.5  # of one way up over the other, in the scores of lines
_SECOND_LOOKS = 40  # words of a page
_BENT = 25  # degrees by which paper may bend a row
_STAMP = 10  # degrees by which a stamp departs from the rows round it
_MARGIN_SKEW = 7  # degrees by which the reader lets a margin depart from a right angle
_WORD_HEIGHT = 0.82  # of a line: a word is then as tall as the same type in a PDF
_GRID = 17  # points a side at which the bend is kept


def words_in(
    picture: Image.Image, scale: float, known: Sequence[Word]
) -> tuple[tuple[Word, ...], Bend | None]:
    """The words that are not `known` already, in the page's units: `scale` of them to a pixel."""
    found = lines_in(picture)
    lines = [line for line in found if not _covered(line, scale, known)]
    if not lines or not any(line.is_long for line in found):
        return (), None
    recogniser = Recogniser(picture)
    angle = round(_main_angle(found, recogniser), 2) % 360
    along = [x.towards(angle) for x in found if x.is_long and _runs_along(x, angle, _BENT)]
    slopes = Slopes(along or found, angle)
    usual = median(line.height for line in along or found)
    runs, angles = _read(lines, recogniser, slopes, angle)
    across = [line for line, own in angles.items() if abs(between(2 * own, 2 * angle)) > 160]
    for run in runs:
        if run.is_code and angles[run.line] == angle and _is_cut_short(run, across, picture):
            run.sure = min(run.sure, DOUBTFUL)
    words = [_word(run, angles[run.line], usual, scale) for run in runs]
    for mark in _watermarks(picture, angle, scale):
        # The first pass may have read all of it, or a piece.
        if not any(word.angle != angle and mark.text in word.text for word in (*known, *words)):
            words = [w for w in words if w.angle == angle or w.text not in mark.text] + [mark]
    if len(known) > len(words):  # a typeset page is flat
        return tuple(words), None
    return tuple(words), _bend(slopes, along, angle, scale)


def _read(
    lines: list[Line], recogniser: Recogniser, slopes: Slopes, main: float
) -> tuple[list[Run], dict[Line, float]]:
    """With the angle to give each line's words: the page's own for all that follow its rows."""
    runs: list[Run] = []
    angles: dict[Line, float] = {}
    for line in lines:
        local = main + math.degrees(math.atan(slopes.at(upright(line.x, line.y, main))))
        if not line.is_long or _runs_along(line, local, _STAMP):
            line = _along_row(line, local)
            angles[line] = main
            runs += read_runs(line, recogniser)
        else:
            line, characters = _either_way(line, recogniser)
            angles[line] = _angle_across(line, main)
            runs += runs_of(line, characters)
    check(runs, recogniser, _SECOND_LOOKS)
    return [run for run in runs if run.characters], angles


def _watermarks(picture: Image.Image, main: float, scale: float) -> Iterator[Word]:
    if not (small := large_print_in(picture)):
        return
    recogniser = Recogniser(small)
    for line in large_lines_in(small):
        if line.is_long and not any(_runs_along(line, main + way, _STAMP) for way in (0, 90)):
            line, characters = _either_way(line, recogniser)
            for run in runs_of(line, characters) if _score(characters) > DOUBTFUL else ():
                angle = round(line.angle, 1) % 360
                yield _word(run, angle, line.height, scale * picture.width / small.width)


def _covered(line: Line, scale: float, known: Sequence[Word]) -> bool:
    for word in known:
        centre = complex(word.x0 + word.x1, word.top + word.bottom) / 2
        if abs(centre - complex(line.x, line.y) * scale) > line.length * scale + word.x1 - word.x0:
            continue
        for share in (-0.3, 0, 0.3):
            offset = complex(*line.point(share * line.length)) * scale - centre
            offset *= cmath.rect(2, -math.radians(word.angle))
            if abs(offset.real) <= word.x1 - word.x0 and abs(offset.imag) <= word.bottom - word.top:
                return True
    return False


def _runs_along(line: Line, angle: float, within: float) -> bool:
    return abs(between(line.towards(angle).angle, angle)) < within


def _main_angle(lines: list[Line], recogniser: Recogniser) -> float:
    """The direction of most of the text. Which way is up is judged on parts of a few lines."""
    long = sorted((x for x in lines if x.is_long), key=lambda line: -line.length / line.height)
    rough = max(
        range(0, 180, 10),
        key=lambda angle: sum(x.length / x.height for x in long if _runs_along(x, angle, 15)),
    )
    along = [line.towards(rough) for line in long if _runs_along(line, rough, 15)]
    angle = rough + median(between(x.angle, rough) for x in along[: len(along) // 3 + 1])
    lead = 0.0
    for line in along[: len(along) // 2 + 1 : len(along) // 6 + 1]:
        part = (-4 * line.height, 4 * line.height)
        for sign, way in ((1, line), (-1, line.turned(180))):
            lead += sign * _score(recogniser.read(way, GLANCE, part))
        if abs(lead) > _CLEAR_LEAD:
            break
    return angle if lead >= 0 else angle + 180


def _along_row(line: Line, angle: float) -> Line:
    if line.is_long:
        return line.towards(angle)
    # The shape of a short word says little about its direction.
    return replace(
        line if _runs_along(line, angle, 45) else line.turned(90), angle=angle, curve=(0,)
    )


def _either_way(line: Line, recogniser: Recogniser) -> tuple[Line, list[Character]]:
    """A stamp may lie any way up, and the two margins of a page may run opposite ways."""
    characters = recogniser.read(line)
    if _score(characters) < _SURE or len(characters) < 20:
        other = recogniser.read(line.turned(180))
        if _score(other) > _score(characters):
            return line.turned(180), other
    return line, characters


def _score(characters: list[Character]) -> float:
    return sum(c.sure for c in characters if c.text.isalnum()) / (
        sum(c.text.isalnum() for c in characters) + 0.5
    )


def _angle_across(line: Line, main: float) -> float:
    """A stamp keeps its angle. A margin that perspective has tilted must not pass for one."""
    square = main + round(between(line.angle, main) / 90) * 90
    tilt = between(line.angle, square)
    if abs(tilt) < 2 * _MARGIN_SKEW and square != main:
        return round(square + max(-_MARGIN_SKEW, min(_MARGIN_SKEW, tilt)), 1) % 360
    return round(line.angle, 1) % 360


def _is_cut_short(run: Run, across: list[Line], picture: Image.Image) -> bool:
    """The edge of the picture, or print up the margin of a till roll, may hide a character."""
    line = run.line
    for end, outwards in ((run.start, -line.height), (run.end, line.height)):
        x, y = line.point(end + 0.35 * outwards)
        if not (0 <= x <= picture.width and 0 <= y <= picture.height):
            return True
        x, y = line.point(end + 0.15 * outwards)
        if any(margin.holds(x, y, beyond=2 * margin.height) for margin in across):
            return True
    return False


def _word(run: Run, angle: float, usual: float, scale: float) -> Word:
    line, half = run.line, (run.end - run.start) / 2
    height = _WORD_HEIGHT * (usual if 0.7 < line.height / usual < 1.3 else line.height)
    x, y = line.point(run.start + half)
    sides = (x - half, y - height / 2, x + half, y + height / 2)
    x0, top, x1, bottom = (round(float(side) * scale) for side in sides)
    return Word(run.text, x0, top, x1, bottom, angle, max(0, min(99, int(100 * run.sure))))


def _bend(slopes: Slopes, lines: list[Line], angle: float, scale: float) -> Bend | None:
    if not lines:
        return None
    xs, ys = numpy.linspace(slopes.low, slopes.high, _GRID).T
    sags = slopes.sag(numpy.stack(numpy.meshgrid(xs, ys), axis=-1))
    leans = leans_of(lines, angle, xs[0], xs[-1])
    if abs(sags).max() < 0.05 * median(line.height for line in lines) and not any(leans):
        return None
    x0, top, x1, bottom = (round(float(side) * scale) for side in (*slopes.low, *slopes.high))
    rows = (sags * scale).round().astype(int).tolist()
    return Bend(angle, x0, top, x1, bottom, tuple(map(tuple, rows)), leans)
