"""How the columns of a page lean when it is photographed from one side."""

from collections.abc import Sequence
from statistics import median

import numpy

from facturas.sources.ocr_lines import Line
from facturas.sources.ocr_rows import upright

_LEANS = numpy.arange(-40, 41) * 0.005  # sideways for each step down
_FLUSH = 0.15  # in heights of a line: how exactly two edges of one column agree
_MOST_PAIRS = 500


def leans_of(lines: Sequence[Line], angle: float, left: float, right: float) -> tuple[float, float]:
    """The lean at the left and at the right under which most lines start or end flush."""
    height = median(line.height for line in lines)
    pairs = []
    for side in (-0.5, 0.5):
        # A line's margin grows with its height, so the edge of its type lies a little inside.
        xs, ys = numpy.array([x.point(side * (x.length - 0.4 * x.height)) for x in lines]).T
        edges = upright(xs, ys, angle)
        across, down = ((edges[None] - edges[:, None]) / height).transpose(2, 0, 1)
        near = (down > 1.5) & (down < 16) & (abs(across) < _LEANS[-1] * down + _FLUSH)
        shares = (edges[numpy.nonzero(near)[0], 0] - left) / (right - left)
        pairs.append(numpy.column_stack((across[near], down[near], shares)))
    found = numpy.concatenate(pairs)
    across, down, shares = found[:: len(found) // _MOST_PAIRS + 1].T
    # How far from flush each pair is left by each lean of one side, and what the other takes off.
    off = ((across - _LEANS[:, None] * (1 - shares) * down) / _FLUSH).astype(numpy.float32)
    taken = (_LEANS[:, None] * shares * down / _FLUSH).astype(numpy.float32)
    flush = numpy.array([numpy.exp(-0.5 * (row - taken) ** 2).sum(axis=1) for row in off])
    # A side with no column to show its lean follows the other.
    flush -= 20 * abs(_LEANS[:, None] - _LEANS[None])
    at_left, at_right = numpy.unravel_index(flush.argmax(), flush.shape)
    if flush.max() < 1.25 * flush[len(_LEANS) // 2, len(_LEANS) // 2] + 3:
        return 0, 0
    return round(float(_LEANS[at_left]), 3), round(float(_LEANS[at_right]), 3)
