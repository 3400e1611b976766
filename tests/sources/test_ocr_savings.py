"""What OCR leaves out to save time must not be print, and what it reads quickly must be right."""

import itertools

import pytest
from PIL import Image, ImageDraw

pytest.importorskip("rapidocr", reason="the ocr extra is not installed")

import numpy

from examples.paper import Mark, lines, pdf
from facturas.sources import ocr_ink
from facturas.sources.ocr import words_in
from facturas.sources.ocr_characters import GLANCE, Character, Recogniser
from facturas.sources.ocr_lines import Line, lines_in
from facturas.sources.ocr_words import check, read_runs
from tests.damage import damaged
from tests.papers import picture_of


def page(*marks):
    return picture_of(pdf(list(marks)), 124).crop((0, 0, 1024, 1440))


def shown_of(picture):
    shown = numpy.zeros((picture.height, picture.width), bool)
    for block in ocr_ink._blocks(ocr_ink._ink(numpy.asarray(picture))):
        shown[block.pixels] = True
    return shown


@pytest.mark.parametrize("font", ["Helvetica", "Courier"])
@pytest.mark.parametrize("size", [5, 10, 30, 60])
@pytest.mark.parametrize("damage", [None, "fading", "shadow"])
def test_print_of_any_size_and_shade_is_shown_to_the_detector(font, size, damage):
    clean = page(Mark(30, 300, "1.701,10", size, font), Mark(30, 700, "Total", 10))
    shown = shown_of(damaged(clean, damage, 1) if damage else clean)
    assert shown[numpy.asarray(clean)[..., 0] < 128].all()
    assert shown.mean() < 0.15


def test_slanted_rules_are_blank_paper():
    picture = Image.new("RGB", (4096, 2048), "white")
    for y in range(200, 1900, 200):
        ImageDraw.Draw(picture).line((-40, y, 4140, y + 80), "black", 8)
    assert shown_of(picture.reduce(4)).mean() < 0.05


def test_packed_blocks_never_overlap():
    sides = numpy.random.default_rng(1).integers(1, 40, (60, 2)).tolist()
    places = ocr_ink._packed([ocr_ink._Block(0, 0, *pair) for pair in sides], 64)
    taken = numpy.zeros(ocr_ink._size(places), int)
    for place in places:
        taken[place.pixels] += 1
    assert taken.max() == 1
    assert taken.sum() == 64 * sum(width * height for width, height in sides)


def test_words_far_apart_are_found_where_they_lie():
    places = list(itertools.product((40, 260, 480), (60, 420, 780)))
    picture = page(*(Mark(x, y, f"Lote{x}-{y}", 10) for x, y in places))
    found = {word.text: word for word in words_in(picture, 72 / 124, ())[0]}
    assert len(found) == len(places)
    for x, y in places:
        word = found[f"Lote{x}-{y}"]
        assert (word.x0, word.bottom) == pytest.approx((x, y), abs=5)


@pytest.mark.parametrize("size", [60, 100, 130])
def test_a_number_seen_from_very_close_is_not_cut(size):
    picture = page(*lines(20, 200, ["1171-10", "Factura"], size))
    assert [word.text for word in words_in(picture, 1, ())[0]] == ["1171-10", "Factura"]


def test_a_glance_reads_spanish_and_repeated_digits():
    text = "Año 2026, Cañón de Ávila: F-0001110088 por 1.100,00 €"
    picture = page(Mark(30, 100, text, 11))
    (line,) = lines_in(picture)
    glance = Recogniser(picture).read(line.towards(0), GLANCE)
    assert "".join(character.text for character in glance).split() == text.split()


class Scripted:
    """Gives each reading in turn: a text, and how sure it is of every character."""

    def __init__(self, *readings):
        self.left = list(readings)

    def read(self, line, look=None, part=None):
        text, sure = self.left.pop(0)
        return [Character(letter, 10 * n, sure) for n, letter in enumerate(text)]


@pytest.mark.parametrize(
    ("readings", "legible"),
    [
        ([("F-2613", 0.999)], True),
        ([("F-2618", 0.9), ("F-2613", 0.999)], True),
        ([("F-2613", 0.98), ("F-2613", 0.98), ("F-2613", 0.98)], True),
        ([("F-2618", 0.98), ("F-2613", 0.98), ("F-2613", 0.98)], False),
        ([("F-2613", 0.7), ("F-2613", 0.8), ("F-2613", 0.96), ("F-2613", 0.96)], False),
    ],
)
def test_a_glance_in_doubt_is_read_again_and_keeps_its_vote(readings, legible):
    recogniser = Scripted(*readings)
    runs = read_runs(Line(0, 0, 200, 24, 0), recogniser)
    check(runs, recogniser, 1)
    assert [(run.text, run.sure >= 0.9) for run in runs] == [("F-2613", legible)]
    assert not recogniser.left
