"""rapidocr's two models, called directly: one finds text, the other reads a line of it.

rapidocr's own pipeline takes lines for straight, gives one score a line and guesses which way is
up line by line. The models' raw output shows curves, and a confidence for every character.
"""

import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import cv2
import numpy
from numpy.typing import NDArray

from facturas.sources.ocr_quick import quick_form

Array = NDArray[Any]

FULL, LOW = 48, 32  # the heights of a strip for the recogniser as it comes, and for its quick form
CHINESE = "\u2e80"  # and all that follows, but for the wide forms of our own characters
WIDE_FORMS = frozenset(map(chr, range(0xFF01, 0xFF5F)))


def _shipped(name: str) -> bytes:
    """Found without importing rapidocr, none of whose code is needed."""
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}.onnx")
    return Path(str(path)).read_bytes()


def _session(model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported
    import onnxruntime

    cv2.setNumThreads(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # a plan for each size of input, and hardly two are alike
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


@cache
def _detector() -> Any:
    return _session(_shipped("PP-OCRv6_det_small"))


@cache
def _recogniser(height: int) -> tuple[Any, list[str]]:
    """With its alphabet."""
    model = _shipped("PP-OCRv6_rec_small")
    if height == FULL:
        session = _session(model)
        listed = session.get_modelmeta().custom_metadata_map["character"]
        return session, ["", *listed.splitlines(), " "]
    every = alphabet(FULL)
    kept = [n for n, text in enumerate(every) if text < CHINESE or text in WIDE_FORMS]
    return _session(quick_form(model, height, kept)), [every[n] for n in kept]


def _run(session: Any, rgb: Array) -> Array:
    pixels = numpy.ascontiguousarray(rgb[:, :, ::-1].transpose(2, 0, 1), numpy.float32)
    found: Array = session.run(None, {"x": pixels[numpy.newaxis] / 127.5 - 1})[0][0]
    return found


def text_map(rgb: Array) -> Array:
    """For each pixel, how likely it lies on the spine of a line. Sides are multiples of 32."""
    found: Array = _run(_detector(), rgb)[0]
    return found


def character_steps(rgb: Array) -> Array:
    """For every 8 pixels of a strip, the probability of each character of its height's `alphabet`."""
    return _run(_recogniser(len(rgb))[0], rgb)


def alphabet(height: int) -> list[str]:
    """The first entry stands for no character."""
    return _recogniser(height)[1]
