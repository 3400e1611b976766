"""The detector takes as long over blank paper as over print, so it is shown the print alone.

The blocks of print are packed into one smaller picture. One call for each block would not do:
the detector weighs every pixel against the whole of what it sees.
"""

from typing import NamedTuple

import cv2
import numpy
from numpy.lib.stride_tricks import sliding_window_view

from facturas.sources.ocr_models import Array, text_map

_CELL = 8  # pixels
_STEP = 4  # cells: the detector takes sides that are multiples of 32 pixels
_REACH = (3, 5)  # cells, down and across, of the paper that is kept with an inked one
_FAINTEST, _SURELY_INK = 2.5, 7  # strengths of a corner: black type on white gives about 100
_STRAIGHT = 0.15  # a slanted edge has steps, whose corners are weaker than this share of it
_FAR = 4  # times smaller, to see large type
_CROWDED = 6  # corners in a square of `_FAR` cells a side, which only small type has
_WORTH = 0.85  # of the picture: packing that saves less is not done


class _Block(NamedTuple):
    """In cells."""

    left: int
    top: int
    width: int
    height: int

    @property
    def pixels(self) -> tuple[slice, slice]:
        left, top, width, height = (side * _CELL for side in self)
        return slice(top, top + height), slice(left, left + width)


def text_map_of_print(rgb: Array) -> Array:
    """As `text_map`, with nothing on the blank paper."""
    likely = numpy.zeros(rgb.shape[:2], numpy.float32)
    if not (blocks := _blocks(_ink(rgb))):
        return likely
    widest = max(block.width for block in blocks)
    widths = range(_rounded(widest), rgb.shape[1] // _CELL + 1, 2 * _STEP)
    places = min((_packed(blocks, width) for width in widths), key=lambda p: numpy.prod(_size(p)))
    if numpy.prod(_size(places)) > _WORTH * likely.size:
        return text_map(rgb)
    paper = numpy.median(rgb[::_CELL, ::_CELL], axis=(0, 1))
    packed = numpy.full((*_size(places), 3), paper, numpy.uint8)
    for block, place in zip(blocks, places, strict=True):
        packed[place.pixels] = rgb[block.pixels]
    found = text_map(packed)
    for block, place in zip(blocks, places, strict=True):
        likely[block.pixels] = found[place.pixels]
    return likely


def _ink(rgb: Array) -> Array:
    """The cells that may hold print. Letters have corners, which rules, shadows and edges lack."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    ink = _corners(grey)
    # The corners of large type lie far apart, and its curves pass for straight from close by.
    far = _corners(cv2.resize(grey, None, fx=1 / _FAR, fy=1 / _FAR, interpolation=cv2.INTER_AREA))
    near = ink.reshape(len(far), _FAR, -1, _FAR).sum(axis=(1, 3)).astype(numpy.uint8)
    large = far & (cv2.dilate(near, numpy.ones((3, 3), numpy.uint8)) < _CROWDED)
    both: Array = ink | large.repeat(_FAR, axis=0).repeat(_FAR, axis=1)
    return both


def _corners(grey: Array) -> Array:
    """For each cell, whether it holds one that is stronger than the paper's grain."""
    dx, dy = (cv2.Sobel(grey, cv2.CV_32F, *way, scale=1 / 4) for way in ((1, 0), (0, 1)))
    xx, xy, yy = (
        cv2.resize(product, None, fx=1 / _CELL, fy=1 / _CELL, interpolation=cv2.INTER_AREA)
        for product in (dx * dx, dx * dy, dy * dy)
    )
    # How much the shade changes in the direction in which it changes most, and across that.
    mean, spread = (xx + yy) / 2, numpy.hypot((xx - yy) / 2, xy)
    strengths = numpy.sqrt((mean - spread - _STRAIGHT**2 * (mean + spread)).clip(0))
    grain = numpy.percentile(strengths, 20)
    ink: Array = strengths > numpy.clip(2 * grain, _FAINTEST, _SURELY_INK)
    return ink


def _blocks(ink: Array) -> list[_Block]:
    """Rectangles that hold all the ink and do not touch, so that no word is cut. Tallest first."""
    covered = cv2.dilate(ink.astype(numpy.uint8), numpy.ones(_REACH, numpy.uint8))
    while True:
        patches = cv2.connectedComponentsWithStats(covered, connectivity=4)[2][1:].tolist()
        if all(area == width * height for _, _, width, height, area in patches):
            return sorted((_Block(*patch[:4]) for patch in patches), key=lambda b: -b.height)
        for left, top, width, height, _ in patches:
            covered[top : top + height, left : left + width] = 1


def _packed(blocks: list[_Block], width: int) -> list[_Block]:
    """Each block in turn, as high up as there is room."""
    filled = numpy.zeros(width, int)
    places = []
    for block in blocks:
        tops = sliding_window_view(filled, block.width).max(axis=1)
        place = block._replace(left=int(tops.argmin()), top=int(tops.min()))
        filled[place.left : place.left + place.width] = place.top + place.height
        places.append(place)
    return places


def _size(places: list[_Block]) -> tuple[int, int]:
    """Height and width, in pixels."""
    height = max(place.top + place.height for place in places)
    width = max(place.left + place.width for place in places)
    return _rounded(height) * _CELL, _rounded(width) * _CELL


def _rounded(cells: int) -> int:
    return -(-cells // _STEP) * _STEP
