import pytest

from facturas.domain.content import Bend

SAGS = (10, 20, 60), (30, 50, 100), (70, 90, 200), (0, 0, 0)
BEND = Bend(0, x0=100, top=200, x1=300, bottom=500, sags=SAGS, leans=(0.1, 0.5))


@pytest.mark.parametrize(
    ("x", "y", "sag"),
    [
        (100, 200, 10),
        (200, 300, 50),
        (125, 200, 12.5),
        (250, 325, 92.5),
        (0, 0, 10),
        (900, 400, 200),
    ],
)
def test_the_sag_is_interpolated_on_its_grid_and_level_beyond_it(x, y, sag):
    assert BEND.sag(x, y) == pytest.approx(sag)


@pytest.mark.parametrize(("x", "y", "drift"), [(100, 450, 10), (250, 250, -40), (300, 350, 0)])
def test_a_column_drifts_by_its_lean_from_the_middle_of_the_text(x, y, drift):
    assert BEND.drift(x, y) == pytest.approx(drift)


def test_text_with_no_extent_divides_by_no_zero():
    point = Bend(0, 5, 5, 5, 5, ((1, 2), (3, 4)), (1, 2))
    assert (point.sag(5, 5), point.drift(5, 7)) == (1, 2)
