"""The geometry of the charts, which templates draw as SVG."""

from dataclasses import dataclass

_TOP, _PLOT, _STEP = 22, 150, 90


@dataclass(frozen=True, slots=True)
class Bar:
    kind: str
    x: float
    y: float
    height: float
    value: float


@dataclass(frozen=True, slots=True)
class Chart:
    zero: float
    groups: list[tuple[str, float, list[Bar]]]  # a quarter, its middle, and its bars


def chart_of(quarters: list[tuple[str, float, float, float]]) -> Chart:
    """Each quarter comes with what was charged, what is deductible, and the result."""
    values = [value for _, *figures in quarters for value in figures]
    high, low = max(0, *values), min(0, *values)
    scale = _PLOT / (high - low) if high > low else 0
    zero = _TOP + (high * scale if scale else _PLOT)
    groups = []
    for position, (name, *figures) in enumerate(quarters):
        left = position * _STEP + 15
        kinds = zip(("accrued", "deductible", "result"), figures, strict=True)
        bars = [
            Bar(kind, left + 20 * n, zero - max(value, 0) * scale, abs(value) * scale, value)
            for n, (kind, value) in enumerate(kinds)
        ]
        groups.append((name, left + 29.0, bars))
    return Chart(zero, groups)


def bars_of(rows: list[tuple[float, ...]]) -> list[list[tuple[float, float]]]:
    """For each value, where its lying bar starts and its length, in hundredths of the width."""
    values = [0.0, *(value for row in rows for value in row)]
    low, scale = min(values), 100 / (max(values) - min(values) or 1)
    return [[((min(v, 0) - low) * scale, abs(v) * scale) for v in row] for row in rows]
