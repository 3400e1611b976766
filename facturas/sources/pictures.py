"""Scans and photos. Until OCR has run, a picture is a page with no words."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from PIL import Image, ImageOps

from facturas.domain.content import Page
from facturas.sources.limits import PICTURE_MEGAPIXELS, Refused, check_pages

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP")
_LONG_SIDE = 8420  # a picture has no size on paper, so it is measured as if it were A4
Image.MAX_IMAGE_PIXELS = None  # the limit below is checked before any pixel is decoded


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            yield picture
    except (OSError, SyntaxError, EOFError, ValueError, TypeError) as error:
        raise Refused("picture_damaged") from error


def _frame(picture: Image.Image, number: int, pixels: int) -> Image.Image:
    picture.seek(number - 1)
    area = picture.width * picture.height
    if area > PICTURE_MEGAPIXELS * 1_000_000:
        raise Refused("too_many_pixels", str(PICTURE_MEGAPIXELS))
    scale = min(1, math.sqrt(pixels / area))
    picture.draft("RGB", (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    frame = ImageOps.exif_transpose(picture)
    if frame.mode.startswith(("I", "F")):
        frame = _in_eight_bits(frame)
    if frame.has_transparency_data:  # a screenshot's clear background would turn black
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    frame = frame.convert("RGB")
    side = math.ceil(max(frame.size) * min(1, math.sqrt(pixels / (frame.width * frame.height))))
    frame.thumbnail((side, side))
    return frame


def _in_eight_bits(frame: Image.Image) -> Image.Image:
    """Pillow would cut deeper greys off at 255. Scanners fill 10 to 16 bits: white is the lightest."""
    deep = frame.convert("F")
    lightest = cast(float, deep.getextrema()[1]) or 1
    return deep.point(lambda grey: grey * (255 / lightest)).convert("L")


def picture_pages(data: bytes) -> tuple[Page, ...]:
    """Decodes each page, so that a file cut short is refused now and not by OCR later."""
    with _opened(data) as picture:
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        check_pages(count)
        sizes = [_frame(picture, number, 500_000).size for number in range(1, count + 1)]
    return tuple(
        Page(number, w * _LONG_SIDE // max(w, h), h * _LONG_SIDE // max(w, h), (), scanned=True)
        for number, (w, h) in enumerate(sizes, 1)
    )


def picture_of(data: bytes, number: int, pixels: int) -> Image.Image:
    with _opened(data) as picture:
        return _frame(picture, number, pixels)
