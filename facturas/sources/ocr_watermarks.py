"""A large word across a page. The detector overlooks it behind the text, so the text is erased."""

import cv2
import numpy
from PIL import Image

_SIDE = 800  # at which the strokes of ordinary type are thinner than `_STROKE`
_STROKE, _WIDEST_STROKE = 4, 41
_SHRINK = 2
_PALEST = 0.06  # ink, as a share of the paper's light
_LEAST_INK = 0.003  # of the page


def large_print_in(picture: Image.Image) -> Image.Image | None:
    """A small picture of the thick strokes alone, in black on white. None if there are few."""
    zoom = _SIDE / max(picture.size)
    size = [max(_STROKE, round(side * zoom)) for side in picture.size]
    # A coloured stamp is darkest in one of the channels.
    grey = numpy.asarray(picture.resize(size, reducing_gap=1)).min(axis=2)
    thick, paper = (
        cv2.morphologyEx(grey, cv2.MORPH_CLOSE, numpy.ones((side, side), numpy.uint8)) + 1.0
        for side in (_STROKE, _WIDEST_STROKE)
    )
    ink = 1 - thick / paper
    if (ink > _PALEST).mean() < _LEAST_INK:
        return None
    shown = 255 * (1 - ink / numpy.median(ink[ink > _PALEST])).clip(0, 1)
    return Image.fromarray(shown.astype(numpy.uint8)).reduce(_SHRINK).convert("RGB")
