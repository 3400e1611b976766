"""Replacing and removing files, which Windows refuses for as long as anyone has them open.

Another process of ours, a virus scanner or a sync client lets go within moments, so we wait.
"""

import errno
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from facturas.domain.errors import Sentence

T = TypeVar("T")
PATIENCE = 3.0


class InUse(PermissionError):
    def __init__(self, path: Path) -> None:
        super().__init__(errno.EACCES, "Another program has it open", str(path))
        self.sentence = Sentence(
            "{path} is open in another program, or is read-only. Close it there, and try again.",
            path=path,
        )


def patiently(path: Path, action: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return action()
        except PermissionError as error:
            if sys.platform != "win32":
                raise
            if time.monotonic() > deadline:
                raise InUse(path) from error
        time.sleep(0.02)


def replace(draft: Path, target: Path) -> None:
    patiently(target, lambda: draft.replace(target))


def remove(path: Path) -> None:
    """It need not exist."""
    patiently(path, lambda: path.unlink(missing_ok=True))
