import pytest

from tests.layouts import Generated
from tests.papers import read, said
from tests.retyped import RETYPED


@pytest.mark.parametrize("name", RETYPED)
@pytest.mark.parametrize("seed", range(8))
def test_a_layout_reads_the_same_in_every_format(seed, name):
    made = Generated(seed)
    reading = read(RETYPED[name](made.pages), name)
    assert (said(reading), made.truth.matches(reading)) == ([], True)


@pytest.mark.parametrize("name", RETYPED)
@pytest.mark.parametrize("wrong", ["total", "tax", "issuer"])
def test_a_wrong_digit_is_never_ok(wrong, name):
    assert read(RETYPED[name](Generated(8, wrong).pages), name).status == "needs_review"
