"""How the rows of a photographed page bend.

Each line shows the slope of the paper where it lies, and a smooth field of slopes is fitted to
them. Two cells that the field puts nearly level are then taken for one row, which pins the field
down across the blank between them. All places here are on the page turned upright.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy

from facturas.sources.ocr_lines import Line
from facturas.sources.ocr_models import Array

_WAVES = 7  # half waves across the text that the field can follow
# The slopes to expect on flat, slanted and curled paper. The lines decide which it is.
_SLOPES = (0.0005, 0.003, 0.012, 0.04)
# In heights of a line: the error of a rise measured along one line, and between two cells.
_ALONG_ERROR, _BETWEEN_ERROR = 0.035, 0.06
_ROUNDS = 4
_STEPS = 16  # in following a row across the page


def upright(x: Array | float, y: Array | float, angle: float) -> Array:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return numpy.stack([x * cos + y * sin, y * cos - x * sin], axis=-1)


class Slopes:
    """The slope of the rows everywhere, from lines that run roughly along `angle`."""

    def __init__(self, lines: Sequence[Line], angle: float) -> None:
        self._heights = numpy.array([line.height for line in lines])
        spines = [_spine(line, angle) for line in lines]
        margin = 2 * median(self._heights.tolist())
        self.low = numpy.concatenate(spines).min(axis=0) - margin
        self.high = numpy.concatenate(spines).max(axis=0) + margin
        width, height = self.high - self.low
        self._tall = min(2.5, max(0.3, height / width))
        self._across, self._down = numpy.arange(_WAVES), numpy.arange(2 + round(3.5 * self._tall))
        # A chord is two points of one row.
        long = [n for n, line in enumerate(lines) if line.length > 3 * line.height]
        owners = [n for n in long for _ in spines[n][1:]]
        chords = numpy.array([pair for n in long for pair in pairwise(spines[n])]).reshape(-1, 2, 2)
        errors = _ALONG_ERROR * self._heights[owners]
        self._fit(chords, errors)
        gaps, heights = self._neighbours(spines)
        for _ in range(_ROUNDS):
            level = self._are_level(gaps, heights)
            self._fit(
                numpy.concatenate([chords, gaps[level]]),
                numpy.concatenate([errors, _BETWEEN_ERROR * heights[level]]),
            )

    def at(self, points: Array) -> Array:
        slopes: Array = self._terms(points) @ self._weights
        return slopes

    def sag(self, points: Array) -> Array:
        """How far each point lies below the place where its row crosses the middle of the text."""
        step = ((self.low[0] + self.high[0]) / 2 - points[..., 0]) / _STEPS
        x, y = points[..., 0], points[..., 1]
        for _ in range(_STEPS):
            x, y = x + step, y + step * self.at(numpy.stack([x + step / 2, y], axis=-1))
        sunk: Array = points[..., 1] - y
        return sunk

    def _terms(self, points: Array) -> Array:
        # The waves reach past the text, so that the field need not flatten at its edges.
        shares = ((points - self.low) / (self.high - self.low)).clip(0, 1) * 0.7 + 0.15
        across = numpy.cos(math.pi * shares[..., 0, None] * self._across)
        down = numpy.cos(math.pi * shares[..., 1, None] * self._down)
        terms: Array = across[..., :, None] * down[..., None, :]
        return terms.reshape(*points.shape[:-1], len(self._across) * len(self._down))

    def _rises(self, chords: Array) -> tuple[Array, Array]:
        """What each term adds to the rise of each chord, and the rise that was measured."""
        start, run = chords[:, 0], chords[:, 1] - chords[:, 0]
        shares = (numpy.arange(6)[:, None, None] + 0.5) / 6
        return self._terms(start + shares * run).mean(axis=0) * run[:, :1], run[:, 1]

    def _fit(self, chords: Array, errors: Array) -> None:
        """Bayesian least squares. Chords far from the fit, such as handwriting, count for less."""
        terms, rises = self._rises(chords)
        waviness = self._across[:, None] ** 2 + (self._down / self._tall * 1.4) ** 2
        expected = numpy.exp(-waviness / 14).ravel()
        trust = numpy.ones(len(rises))
        for _ in range(3):
            scaled, measured = terms * (trust / errors)[:, None], rises * trust / errors
            fits = [_solved(scaled, measured, slope * expected) for slope in _SLOPES]
            _, self._weights, self._covariance = max(fits, key=lambda fit: fit[0])
            trust = (1 + ((terms @ self._weights - rises) / (2 * errors)) ** 2) ** -0.5

    def _neighbours(self, spines: list[Array]) -> tuple[Array, Array]:
        """From the end of each line to the start of the next one in about the same row."""
        starts, ends = (numpy.array([spine[end] for spine in spines]) for end in (0, -1))
        start_rows, end_rows = (points[:, 1] - self.sag(points) for points in (starts, ends))
        gaps, heights = [], []
        for end, row, height in zip(ends, end_rows, self._heights, strict=True):
            (near,) = numpy.nonzero(
                (starts[:, 0] > end[0])
                & (abs(start_rows - row) < 0.7 * height)
                & (abs(self._heights / height - 1) < 0.3)
            )
            for other in sorted(near, key=lambda n: starts[n, 0])[:2]:
                gaps.append((end, starts[other]))
                heights.append(height)
        return numpy.array(gaps).reshape(-1, 2, 2), numpy.array(heights)

    def _are_level(self, gaps: Array, heights: Array) -> Array:
        """Only where the field is sure enough to tell a row from the next."""
        terms, rises = self._rises(gaps)
        doubt = numpy.sqrt(((terms @ self._covariance) * terms).sum(axis=1)) / heights
        offset = abs(terms @ self._weights - rises) / heights
        level: Array = (doubt < 0.25) & (offset < numpy.minimum(0.4, 0.12 + 2.5 * doubt))
        return level


def _spine(line: Line, angle: float) -> Array:
    """Points along a line, about five heights apart."""
    half = max(0, line.length - line.height) / 2
    along = numpy.linspace(-half, half, 2 + int(half / line.height / 4))
    return upright(*line.point(along), angle)


def _solved(terms: Array, measured: Array, expected: Array) -> tuple[float, Array, Array]:
    """How well weights of the `expected` size explain what was measured, and those weights."""
    scaled = terms * expected
    precision = scaled.T @ scaled + numpy.eye(len(expected))
    covariance = numpy.linalg.inv(precision)
    weights = covariance @ scaled.T @ measured
    evidence = measured @ scaled @ weights - numpy.linalg.slogdet(precision)[1]
    return float(evidence), weights * expected, covariance * numpy.outer(expected, expected)
