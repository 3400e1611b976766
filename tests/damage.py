"""Pages damaged as scanners, phones and messengers damage them. A seed gives the same picture."""

import io
import math
import random

import numpy
import pypdfium2
from PIL import Image, ImageEnhance, ImageFilter

from tests.papers import picture_of, saved

_TABLE = (96, 80, 66)
_CELL = 24  # pixels within which a bent page is taken to be flat


def skew(page, rng):
    """By up to 2 degrees, with a scanner's noise."""
    page = page.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC, True, fillcolor="white")
    return _noisy(page.convert("L"), rng, 8).convert("RGB")


def perspective(page, rng):
    """On a table, seen from one side: each corner moves by up to 7 % of the page's width."""
    width, height = page.size
    own = [(0, 0), (width, 0), (width, height), (0, height)]
    reach = 0.07 * min(page.size)
    seen = [[value + reach + rng.uniform(-reach, reach) for value in corner] for corner in own]
    rows = []
    for (x, y), (to_x, to_y) in zip(seen, own, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -to_x * x, -to_x * y], [0, 0, 0, x, y, 1, -to_y * x, -to_y * y]]
    terms = numpy.linalg.solve(rows, numpy.ravel(own)).tolist()
    size = (round(width + 2 * reach), round(height + 2 * reach))
    return page.transform(
        size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC, fillcolor=_TABLE
    )


def curl(page, rng):
    """Rows bow by up to 3 % of the page's width, and differently at its top and its bottom."""
    width, height = page.size
    top, bottom = (rng.choice([-1, 1]) * rng.uniform(0.015, 0.03) * width for _ in range(2))
    phase, waves = rng.uniform(0, math.pi), rng.uniform(0.4, 0.7)
    margin = round(0.03 * width)

    def source(x, y):
        depth = top + (bottom - top) * y / height
        return x, y - margin + depth * math.sin(2 * math.pi * waves * x / width + phase)

    mesh = []
    for y in range(0, height + 2 * margin, _CELL):
        for x in range(0, width, _CELL):
            right, below = x + _CELL, y + _CELL
            quad = (*source(x, y), *source(x, below), *source(right, below), *source(right, y))
            mesh.append(((x, y, right, below), quad))
    size = (width, height + 2 * margin)
    return page.transform(
        size, Image.Transform.MESH, mesh, Image.Resampling.BICUBIC, fillcolor=_TABLE
    )


def shadow(page, rng):
    """The shadow of the hand that holds the phone, with a soft edge."""
    y, x = numpy.mgrid[-1 : 1 : page.height * 1j, -1 : 1 : page.width * 1j]
    way = rng.uniform(0, 2 * math.pi)
    beyond = x * math.cos(way) + y * math.sin(way) - rng.uniform(-0.4, 0.4)
    light = 0.92 - rng.uniform(0.4, 0.6) / (1 + numpy.exp(-30 * beyond))
    return _noisy(_picture(numpy.asarray(page) * light[..., None]), rng, 4)


def fading(page, rng):
    """Thermal paper: pale ink, paler in patches and where a dot of the print head is weak."""
    generator = numpy.random.default_rng(rng.getrandbits(32))
    patches = Image.fromarray(generator.uniform(0.15, 0.55, (8, 6)).astype("float32"))
    strength = numpy.asarray(patches.resize(page.size, Image.Resampling.BILINEAR))
    strength = strength * numpy.where(generator.random(page.width) < 0.04, 0.3, 1)
    ink = (255 - numpy.asarray(page)) * strength[..., None]
    return _noisy(_picture(240 - ink), rng, 4)


def messenger(page, rng):
    """A little out of focus, shrunk to 1,600 pixels and compressed hard."""
    page = ImageEnhance.Contrast(page.filter(ImageFilter.GaussianBlur(0.7))).enhance(0.85)
    page.thumbnail((1600, 1600))
    return Image.open(io.BytesIO(saved(page, "JPEG", quality=rng.randint(40, 60)))).convert("RGB")


def turn(page, rng):
    return page.rotate(rng.choice([0] * 6 + [90, 180, 270]), expand=True)


DAMAGES = {
    "scan": (skew, turn),
    "perspective": (perspective,),
    "curl": (curl,),
    "shadow": (shadow,),
    "fading": (fading,),
    "messenger": (messenger,),
    "photo": (curl, perspective, shadow, messenger),
}


def damaged(page, damage, seed):
    rng = random.Random(f"{damage} {seed}")
    for step in DAMAGES[damage]:
        page = step(page, rng)
    return page


def damaged_pdf(data, damage, seed):
    """Each page printed at 200 dpi and damaged, as a PDF of pictures."""
    first, *others = (
        damaged(picture_of(data, 200, number), damage, f"{seed} {number}")
        for number in range(len(pypdfium2.PdfDocument(data)))
    )
    return saved(first, "PDF", save_all=True, append_images=others, resolution=200, quality=70)


def _noisy(page, rng, deviation):
    pixels = numpy.asarray(page)
    noise = numpy.random.default_rng(rng.getrandbits(32)).normal(0, deviation, pixels.shape[:2])
    return _picture(pixels + (noise if pixels.ndim == 2 else noise[..., None]))


def _picture(pixels):
    return Image.fromarray(pixels.clip(0, 255).astype("uint8"))
