"""Where the lines of text lie in a picture, each with its own direction and curve."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import cv2
import numpy
from numpy.polynomial.polynomial import polyfit, polyval
from PIL import Image, ImageOps

from facturas.sources.ocr_ink import text_map_of_print
from facturas.sources.ocr_models import Array, text_map

_MOST_PIXELS = 1_500_000  # given to the detector, whose time grows with them
_NARROW_SIDE = 640  # a till roll has few letters to a line, and needs no more
_SMALL_LINE = 20  # in the detector's pixels: below this height it loses and joins lines
_TINY_LINE = 16
_ON_SPINE, _IS_TEXT = 0.25, 0.4  # probabilities: of each pixel of a line, and their mean
_FAINT = 0.04
_MARGIN = 1.6  # the detector was trained to mark a line shrunk by this ratio


@dataclass(frozen=True, slots=True)
class Line:
    x: float  # of the centre
    y: float
    length: float
    height: float
    angle: float  # clockwise, in degrees
    curve: tuple[float, ...] = (0,)  # a polynomial: how far it sinks, by distance from the centre

    def turned(self, degrees: int) -> "Line":
        angle = (self.angle + degrees) % 360
        if degrees % 180:
            return Line(self.x, self.y, self.height, self.length, angle)
        curve = tuple(term if power % 2 else -term for power, term in enumerate(self.curve))
        return replace(self, angle=angle, curve=curve)

    def towards(self, angle: float) -> "Line":
        """Turned round, if it runs against that direction."""
        return self.turned(180) if abs(between(self.angle, angle)) > 90 else self

    def point(self, along: Any, down: Any = 0) -> tuple[Any, Any]:
        """Takes numbers or arrays."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        down = down + polyval(along, self.curve)
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos

    def holds(self, x: float, y: float, beyond: float = 0) -> bool:
        """Whether a point lies on the line, or up to `beyond` past one of its ends."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        along = (x - self.x) * cos + (y - self.y) * sin
        if abs(along) > self.length / 2 + beyond:
            return False
        return math.dist(self.point(along), (x, y)) < self.height / 2

    @property
    def is_long(self) -> bool:
        """Whether its shape shows which way it runs. A lone digit is taller than it is wide."""
        return self.length > 2.2 * self.height


def between(angle: float, other: float) -> float:
    """The turn from `other` to `angle`, within half a circle either way."""
    return (angle - other + 180) % 360 - 180


def lines_in(picture: Image.Image) -> list[Line]:
    """A ticket that fills little of the picture is looked at again, from closer."""
    whole = (0, 0, picture.width, picture.height)
    lines = _lines(picture, whole, _zoom(whole))
    if long := [line for line in lines if line.is_long]:
        part = _around(lines, picture)
        small = median(line.height for line in long) * _zoom(whole) < _SMALL_LINE
        if small and _zoom(part) > 1.5 * _zoom(whole):
            return _lines(picture, part, _zoom(part))
    return lines


def large_lines_in(picture: Image.Image) -> list[Line]:
    """Without enlarging the picture."""
    return _lines(picture, (0, 0, picture.width, picture.height), 1, text_map)


_Box = tuple[int, int, int, int]


def _around(lines: list[Line], picture: Image.Image) -> _Box:
    xs, ys = zip(*(x.point(end * x.length) for x in lines for end in (-0.5, 0.5)), strict=True)
    margin = 3 * median(line.height for line in lines) + max(line.height for line in lines) / 2
    return (
        max(0, int(min(xs) - margin)),
        max(0, int(min(ys) - margin)),
        min(picture.width, int(max(xs) + margin)),
        min(picture.height, int(max(ys) + margin)),
    )


def _zoom(box: _Box) -> float:
    short, long = sorted((box[2] - box[0], box[3] - box[1]))
    wanted = _NARROW_SIDE / short if long > 2 * short else math.inf
    return min(wanted, math.sqrt(_MOST_PIXELS / (short * long)), max(1, _NARROW_SIDE / short))


def _lines(
    picture: Image.Image,
    box: _Box,
    zoom: float,
    detect: Callable[[Array], Array] = text_map_of_print,
) -> list[Line]:
    sides = numpy.array([box[2] - box[0], box[3] - box[1]])
    width, height = (32 * max(1, round(side * zoom / 32)) for side in sides.tolist())
    # Pillow is quick at whole factors, and OpenCV at the rest.
    reduced = numpy.asarray(picture.reduce(max(1, int(1 / zoom)), box))
    small = cv2.resize(reduced, (width, height), interpolation=cv2.INTER_CUBIC)
    likely = detect(numpy.asarray(ImageOps.autocontrast(Image.fromarray(small))))
    pixel = sides / (width, height)
    lines = list(_spines(likely, _ON_SPINE, _IS_TEXT, pixel, box))
    # The detector marks the smallest print faintly and in pieces, yet the issuer's id is in it.
    for faint in _spines(likely, _FAINT, 2 * _FAINT, pixel, box):
        if faint.height < _TINY_LINE * pixel[1] and faint.length > 12 * faint.height:
            pieces = [line for line in lines if faint.holds(line.x, line.y)]
            if sum(piece.length for piece in pieces) < 0.9 * faint.length:
                lines = [line for line in lines if line not in pieces] + [faint]
    return lines


def _spines(likely: Array, edge: float, mean: float, pixel: Array, box: _Box) -> Iterator[Line]:
    """A line for each patch that is more likely than `edge` all over, and `mean` on average."""
    patches = cv2.dilate((likely > edge).astype(numpy.uint8), numpy.ones((2, 2), numpy.uint8))
    _, labels, areas, _ = cv2.connectedComponentsWithStats(patches)
    for label, (left, top, wide, tall, area) in enumerate(areas[1:].tolist(), 1):
        if area <= 16 or min(wide, tall) <= 2:
            continue
        ys, xs = numpy.nonzero(labels[top : top + tall, left : left + wide] == label)
        weights = likely[ys + top, xs + left]
        if weights.mean() > mean:
            points = numpy.column_stack((xs + left, ys + top)) * pixel + box[:2]
            yield _through(points, weights, math.sqrt(pixel.prod()))


def _through(points: Array, weights: Array, pixel: float) -> Line:
    """The line whose spine covers these points, which lie `pixel` apart."""
    (x, y), (length, thickness), angle = cv2.minAreaRect(points.astype(numpy.float32))
    if thickness > length:
        length, thickness, angle = thickness, length, angle + 90
    curve = [0.0]
    if length > 3 * thickness:
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        along, down = ((points - (x, y)) @ numpy.array([[cos, -sin], [sin, cos]])).T
        thickness = min(thickness, len(points) * pixel**2 / (length + pixel))
        degree = 1 + sum(length > thickness * times for times in (16, 40, 80))
        curve = polyfit(along, down, degree, w=numpy.sqrt(weights)).tolist()
    margin = _MARGIN * length * thickness / (length + thickness)
    return Line(x, y, length + margin, thickness + margin, angle % 360, tuple(curve))
