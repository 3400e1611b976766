"""The progress bar, on stderr. It appears only if the work lasts."""

import time

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from facturas.cli.language import wording
from facturas.domain.errors import Sentence

_STAGES = {
    "sweep": Sentence("Looking for files"),
    "read": Sentence("Reading"),
    "ocr": Sentence("Reading pictures"),
    "reindex": Sentence("Reading again"),
    "returns": Sentence("Comparing the returns"),
    "verify": Sentence("Hashing"),
}


class Bar:
    def __init__(self) -> None:
        columns = (
            TextColumn("{task.description}"),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
        )
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
        self._tasks: dict[str, TaskID] = {}
        self._shown_from = time.monotonic() + 0.3

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self._shown_from:
            return
        if stage not in self._tasks:
            for task in self._tasks.values():
                self._bar.remove_task(task)
            self._tasks = {
                stage: self._bar.add_task(wording().sentence(_STAGES[stage]), total=None)
            }
            self._bar.start()
        self._bar.update(self._tasks[stage], completed=done, total=max(total, done) or None)

    def close(self) -> None:
        if self._tasks:
            self._bar.stop()
