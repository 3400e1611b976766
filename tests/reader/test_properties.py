import random
import sys

import pytest

from examples.paper import pdf
from facturas.domain.content import Member, Page
from facturas.reader import lexicon
from facturas.reader.member import read_members
from tests.layouts import Generated
from tests.papers import content_of, read, read_all


def outcome(readings):
    return [(r.type, r.status, r.invoice, r.doubts) for r in readings]


def test_nothing_is_wrong_but_ok_and_nearly_all_is_untouched():
    cases = {seed: (made := Generated(seed), read(made.pdf())) for seed in range(400)}
    ok = {
        seed: made.truth.matches(reading)
        for seed, (made, reading) in cases.items()
        if reading.status == "ok"
    }
    assert [seed for seed, right in ok.items() if not right] == []
    assert len(ok) >= 0.95 * len(cases)


@pytest.mark.parametrize("what", ["total", "tax", "issuer"])
def test_an_altered_digit_is_never_ok(what):
    passed = [
        seed
        for seed in range(120)
        for r in read_all(Generated(seed, what).pdf())
        if r.status == "ok"
    ]
    assert passed == []


@pytest.mark.parametrize("seed", range(0, 120, 20))
def test_shifting_scaling_or_reordering_changes_nothing(seed):
    for made in map(Generated, range(seed, seed + 12)):
        rng = random.Random(made.seed)
        content = content_of(made.pdf())
        dx, dy, scale = rng.randint(-90, 300), rng.randint(-90, 300), rng.choice([2, 3])
        moved = []
        for page in content.members[0].pages:
            words = [
                w._replace(
                    x0=w.x0 * scale + dx,
                    x1=w.x1 * scale + dx,
                    top=w.top * scale + dy,
                    bottom=w.bottom * scale + dy,
                )
                for w in page.words
            ]
            moved.append(
                Page(
                    page.number,
                    page.width * scale,
                    page.height * scale,
                    tuple(rng.sample(words, len(words))),
                )
            )
        assert outcome(read_members([Member(pages=tuple(moved))], lexicon.load())) == outcome(
            content.readings
        )
        redrawn = pdf(*(rng.sample(page, len(page)) for page in made.pages))
        assert outcome(read_all(redrawn)) == outcome(content.readings)


def steps(data):
    """Work counted in function calls, which no other process can disturb."""
    count = 0

    def tick(*_):
        nonlocal count
        count += 1

    sys.setprofile(tick)
    try:
        read_all(data.encode(), "a.txt")
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "unit",
    [
        "1",
        "1.",
        "1,00 ",
        "1,00  ",
        "Total 1,21\n",
        "IVA 21% 0,21  Base 1,00\n",
        "NIF B12345674 ",
        "Factura nº 1\n",
        "01/01/2026\n",
        "a@",
        "F A C T ",
        "Precio  Total\n1,00  2,00\n",
    ],
)
def test_hostile_text_takes_linear_time(unit):
    steps(unit)  # the lexicon is loaded once
    assert steps(unit * 2000) < 6 * steps(unit * 500) + 1000
