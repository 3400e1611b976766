"""Scans and photos. Until OCR has run, a picture is a page with no words."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from PIL import Image, ImageOps
from PIL.ExifTags import Base

from facturas.domain.content import Page
from facturas.sources.limits import PICTURE_MEGAPIXELS, Refused, check_pages

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP")
_LONG_SIDE = 8420  # a picture has no size on paper, so it is measured as if it were A4
_COPIABLE, _STRIP = 30_000_000, 2_000_000  # pixels
Image.MAX_IMAGE_PIXELS = None  # the limit below is checked before any pixel is decoded


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    formats: tuple[str, ...] = _FORMATS
    if data[4:8] == b"ftyp":  # an iPhone's HEIC
        import pi_heif  # type: ignore[import-untyped]

        pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats = ("HEIF",)
    try:
        with Image.open(io.BytesIO(data), formats=formats) as picture:
            yield picture
    except (OSError, SyntaxError, EOFError, ValueError, TypeError, RuntimeError) as error:
        raise Refused("picture_damaged") from error


def _frame(picture: Image.Image, number: int, pixels: int) -> Image.Image:
    if picture.format != "HEIF":  # which opens at its main picture, not always the first
        picture.seek(number - 1)
    area = picture.width * picture.height
    if area > PICTURE_MEGAPIXELS * 1_000_000:
        raise Refused("too_many_pixels", str(PICTURE_MEGAPIXELS))
    scale = min(1, math.sqrt(pixels / area))
    picture.draft("RGB", (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
    factor = int(math.sqrt(picture.width * picture.height / pixels))
    huge = picture.width * picture.height > _COPIABLE and factor > 1
    frame = ImageOps.exif_transpose(_reduced(picture, factor) if huge else picture)
    if frame.mode.startswith(("I", "F")):
        frame = _in_eight_bits(frame)
    if frame.has_transparency_data:  # a screenshot's clear background would turn black
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    frame = frame.convert("RGB")
    side = math.ceil(max(frame.size) * min(1, math.sqrt(pixels / (frame.width * frame.height))))
    frame.thumbnail((side, side))
    return frame


def _reduced(picture: Image.Image, factor: int) -> Image.Image:
    """Strip by strip, since a second copy of the whole picture would pass the memory limit."""
    deep = picture.mode.startswith(("I", "F"))
    mode = "F" if deep else "RGBA" if picture.has_transparency_data else "RGB"
    picture.load()  # which turns a TIFF upright, and so may swap its sides
    width, height = picture.size
    small = Image.new(mode, (math.ceil(width / factor), math.ceil(height / factor)))
    rows = factor * max(1, _STRIP // (width * factor))
    for top in range(0, height, rows):
        strip = picture.crop((0, top, width, min(top + rows, height)))
        small.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    small.getexif()[Base.Orientation] = picture.getexif().get(Base.Orientation, 1)
    return small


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
