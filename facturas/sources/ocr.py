"""A picture's words through rapidocr's two models: one finds the lines, the other reads them.

rapidocr's own pipeline gives one score a line and guesses which way is up line by line. Reading
the recogniser's output here gives a confidence and a place for every character.
"""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from statistics import median
from typing import Any

import numpy
from PIL import Image, ImageOps

from facturas.domain.content import Word

_DETECTION_SIDE = 1800
_HEIGHT = 48  # of the recogniser's input
_SURE = 0.9
_TYPE_HEIGHT = 0.72  # of a detected box, which has a margin round the letters


@dataclass(slots=True)
class _Line:
    x: float  # of the centre
    y: float
    length: float
    height: float
    angle: float  # clockwise, in degrees

    def turned(self, degrees: int) -> "_Line":
        sides = (self.height, self.length) if degrees % 180 else (self.length, self.height)
        return _Line(self.x, self.y, *sides, (self.angle + degrees) % 360)

    def point(self, along: float, down: float) -> tuple[float, float]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos


_Character = tuple[str, float, float]  # with its distance from the line's centre, and probability


@cache
def _models() -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported
    from rapidocr import RapidOCR

    # With the models' paths given, rapidocr neither checks nor downloads anything.
    models = files("rapidocr") / "models"
    engine = RapidOCR(
        params={
            "Global.use_cls": False,
            "Global.log_level": "error",
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    return engine._load_det_model(), engine._load_rec_model()


def words_in(picture: Image.Image, scale: float, known: Sequence[Word]) -> tuple[Word, ...]:
    """The words that are not `known` already, in the page's units: `scale` of them to a pixel."""
    lines = [line for line in _lines(picture) if not _covered(line, scale, known)]
    long = [line for line in lines if line.length > 2 * line.height]
    if not long:
        return ()
    # Long lines show the skew and which way is up; short ones are too noisy to vote.
    longest = sorted(long, key=lambda line: -line.length)
    skew = median((line.angle + 45) % 90 - 45 for line in longest[: len(longest) // 3 + 1])
    ways = {axis: _way(picture, [x for x in longest if _axis(x) == axis], axis) for axis in (0, 90)}
    main = max(ways, key=lambda axis: sum(x.length for x in long if _axis(x) == axis))
    usual = median(line.height for line in long)
    words: list[Word] = []
    for line in lines:
        if line.length < 2.4 * line.height and _axis(line) != main:
            line = line.turned(90)  # a lone digit is taller than it is wide
        if abs((line.angle - ways[_axis(line)] + 180) % 360 - 180) > 90:
            line = line.turned(180)
        line, characters = _either_way(picture, line, _axis(line) != main)
        angle = round(skew + round((line.angle - skew) / 90) * 90, 2) % 360
        height = usual if 0.7 < line.height / usual < 1.3 else line.height
        words += _words(line, characters, angle, height * _TYPE_HEIGHT, scale)
    return tuple(words)


def _lines(picture: Image.Image) -> Iterator[_Line]:
    shrink = min(1, _DETECTION_SIDE / math.sqrt(picture.width * picture.height * math.sqrt(2)))
    small = picture.resize([max(32, round(side * shrink)) for side in picture.size])
    boxes = _models()[0](numpy.asarray(ImageOps.autocontrast(small))[:, :, ::-1]).boxes
    for box in boxes if boxes is not None else ():
        a, b, c, d = box * [picture.width / small.width, picture.height / small.height]
        across, down, centre = (b - a + c - d) / 2, (d - a + c - b) / 2, (a + b + c + d) / 4
        angle = math.degrees(math.atan2(across[1], across[0])) % 360
        line = _Line(
            float(centre[0]), float(centre[1]), math.hypot(*across), math.hypot(*down), angle
        )
        if min(line.length, line.height) > 3:
            yield line if line.length >= line.height else line.turned(90)


def _covered(line: _Line, scale: float, known: Sequence[Word]) -> bool:
    points = [line.point(share * line.length, 0) for share in (-0.3, 0, 0.3)]
    return any(
        w.x0 <= x * scale <= w.x1 and w.top <= y * scale <= w.bottom
        for x, y in points
        for w in known
    )


def _axis(line: _Line) -> int:
    return round(line.angle / 90) % 2 * 90


def _way(picture: Image.Image, lines: list[_Line], axis: int) -> int:
    """Whether the lines along an axis run with it or against it, judged on a few short ones."""
    lead = 0.0
    for line in [x for x in lines if x.length > 4 * x.height][-4:]:
        line = line if abs((line.angle - axis + 180) % 360 - 180) < 90 else line.turned(180)
        lead += _score(_read(picture, line)) - _score(_read(picture, line.turned(180)))
    return axis if lead >= 0 else axis + 180


def _either_way(picture: Image.Image, line: _Line, margin: bool) -> tuple[_Line, list[_Character]]:
    """The two margins of a page may run opposite ways."""
    characters = _read(picture, line)
    if margin and _score(characters) < _SURE:
        other = _read(picture, line.turned(180))
        if _score(other) > _score(characters):
            return line.turned(180), other
    return line, characters


def _score(characters: list[_Character]) -> float:
    return sum(probability for _, _, probability in characters) / (len(characters) + 0.2)


def _read(picture: Image.Image, line: _Line) -> list[_Character]:
    half, side = line.length / 2 + line.height / 8, line.height / 2
    corners = (
        line.point(x, y) for x, y in ((-half, -side), (-half, side), (half, side), (half, -side))
    )
    width = min(6000, max(16, round(_HEIGHT * half / side)))
    quad = [value for corner in corners for value in corner]
    crop = picture.transform(
        (width, _HEIGHT), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC, fillcolor="white"
    )
    pixels = numpy.asarray(crop, dtype=numpy.float32)[:, :, ::-1].transpose(2, 0, 1) / 127.5 - 1
    recogniser = _models()[1]
    steps = recogniser.session(numpy.ascontiguousarray(pixels[numpy.newaxis]))[0]
    alphabet = recogniser.postprocess_op.character
    found: list[_Character] = []
    before = 0
    for step, index in enumerate(steps.argmax(axis=1).tolist()):
        probability = float(steps[step, index])
        if index and index == before:  # one character may last several steps
            found[-1] = (*found[-1][:2], max(found[-1][2], probability))
        elif index:
            found.append((alphabet[index], ((step + 0.5) / len(steps) * 2 - 1) * half, probability))
        before = index
    # The model knows Chinese too, and sees it in specks and rules.
    return [(text if text < "\u2e80" else " ", place, sure) for text, place, sure in found]


def _extents(runs: list[list[_Character]], height: float, pitch: float) -> list[list[float]]:
    """Where each word starts and ends. Only its characters' centres are known."""
    extents = [[run[0][1] - 0.3 * height, run[-1][1] + 0.3 * height] for run in runs]
    for before, after in pairwise(extents):
        # In bold or typewriter type one blank looks as wide as the gap between two cells.
        if 0.5 * height < after[0] - before[1] < max(0.85 * height, 2.4 * pitch - 0.6 * height):
            middle = (before[1] + after[0]) / 2
            before[1], after[0] = middle - 0.25 * height, middle + 0.25 * height
    return extents


def _words(
    line: _Line, characters: list[_Character], angle: float, height: float, scale: float
) -> Iterator[Word]:
    runs: list[list[_Character]] = [[]]
    # The model may leave out the blank between two cells. Wide capitals are no such gap.
    pitches = [b[1] - a[1] for a, b in pairwise(characters)]
    pitch = median(pitches) if len(pitches) > 3 else 0
    gap = max(1.25 * height, 1.7 * pitch)
    for character in characters:
        if character[0].isspace() or (runs[-1] and character[1] - runs[-1][-1][1] > gap):
            runs.append([])
        if not character[0].isspace():
            runs[-1].append(character)
    runs = [run for run in runs if run]
    for run, (start, end) in zip(runs, _extents(runs, height, pitch), strict=True):
        x, y = line.point((start + end) / 2, 0)
        sides = (x - (end - start) / 2, y - height / 2, x + (end - start) / 2, y + height / 2)
        x0, top, x1, bottom = (round(side * scale) for side in sides)
        sure = min((p for text, _, p in run if text.isalnum()), default=1)
        yield Word(
            "".join(text for text, _, _ in run),
            x0,
            top,
            x1,
            bottom,
            angle,
            min(99, int(100 * sure)),
        )
