"""rapidocr's two models, called directly: one finds text, the other reads a line of it.

rapidocr's own pipeline takes lines for straight, gives one score a line and guesses which way is
up line by line. The models' raw output shows curves, and a confidence for every character.
"""

import os
from functools import cache
from importlib.resources import files
from typing import Any

import numpy
from numpy.typing import NDArray

Array = NDArray[Any]


@cache
def _models() -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    # With the models' paths given, rapidocr neither checks nor downloads anything.
    models = files("rapidocr") / "models"
    engine = RapidOCR(
        params={
            "Global.use_cls": False,
            "Global.log_level": "error",
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    return engine._load_det_model(), engine._load_rec_model()


def _batch(rgb: Array) -> Array:
    pixels = rgb[:, :, ::-1].transpose(2, 0, 1).astype(numpy.float32) / 127.5 - 1
    return numpy.ascontiguousarray(pixels[numpy.newaxis])


def text_map(rgb: Array) -> Array:
    """For each pixel, how likely it lies on the spine of a line. Sides are multiples of 32."""
    found: Array = _models()[0].session(_batch(rgb))[0, 0]
    return found


def character_steps(rgb: Array) -> Array:
    """For every 8 pixels of a strip 48 high, the probability of each character of `alphabet`."""
    found: Array = _models()[1].session(_batch(rgb))[0]
    return found


def alphabet() -> list[str]:
    """The first entry stands for no character."""
    found: list[str] = _models()[1].postprocess_op.character
    return found
