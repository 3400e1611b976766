"""Worker processes with limits on time and memory. They exist only while there is work."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import types
from collections.abc import Callable, Hashable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from multiprocessing import connection, parent_process
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import TYPE_CHECKING, Any, Self, TypeVar, TypeVarTuple
from weakref import WeakSet

from facturas.domain.errors import FacturasError
from facturas.indexer.retrying import limits_of
from facturas.indexer.settings import Settings

if TYPE_CHECKING:  # most commands start no worker, and need neither it nor psutil
    import pebble

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_OUT_OF_MEMORY = 77  # a worker's exit code
_TRIES = 3  # a worker may be killed from outside, through no fault of the file
_STARTING = threading.Lock()
_JOINING: WeakSet[threading.Thread] = WeakSet()


@dataclass(frozen=True, slots=True)
class Failure:
    cause: tuple[str, ...]  # a key of the message catalogue, and its values


@dataclass(slots=True)
class _Job:
    function: Callable[..., object]
    arguments: tuple[Any, ...]
    seconds: float
    future: "Future[Any]"
    crashes: int = 0


def _start(megabytes: float, background: bool) -> None:
    import psutil

    signal.signal(
        signal.SIGTERM, signal.SIG_DFL
    )  # a Python handler would never run inside stuck C code
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    if background and sys.platform == "win32":
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    elif background:
        psutil.Process().nice(19)
    # A page is thousands of objects that all live until it is read, so looking sooner frees nothing.
    gc.set_threshold(30_000, 3, 3)
    # Loaded now, so that the time it takes does not count against the first job's limit.
    import facturas.indexer.parse  # noqa: F401

    gc.freeze()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    threading.Thread(target=_end_past, args=(megabytes * 2**20,), daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
    os._exit(1)


def _end_past(limit: float) -> None:
    """Ends the worker if it uses too much memory. Only Linux has a limit to set."""
    import psutil

    process = psutil.Process()
    while process.memory_info().rss <= limit:
        time.sleep(0.05)
    os._exit(_OUT_OF_MEMORY)


class _Process(SpawnProcess):
    def start(self) -> None:
        # A spawned child runs its parent's main script again, which a user's script may not survive.
        with _STARTING:
            main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _Context(SpawnContext):
    def __init__(self) -> None:
        self.processes: list[_Process] = []

    def Process(self, **options: Any) -> _Process:  # type: ignore[override]
        self.processes.append(_Process(**options))
        return self.processes[-1]

    def started(self) -> list[_Process]:
        return [process for process in self.processes if process.pid]

    def lost_one(self) -> bool:
        return bool(connection.wait([process.sentinel for process in self.started()], 0))


def worker_count(settings: Settings) -> int:
    cores = os.cpu_count()
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return settings.workers or min(cores or 1, 8)


class Workers:
    """Runs the functions of `jobs`. Use it from one thread."""

    def __init__(self, settings: Settings, size: int, ocr: bool = False) -> None:
        self._size, self._ocr = size, ocr
        self._seconds, self._limits = settings.parse_seconds, limits_of(settings)
        self._megabytes = settings.ocr_memory_mb if ocr else settings.parse_memory_mb
        self._pool: pebble.ProcessPool | None = None
        self._context = _Context()
        self._jobs: dict[Hashable, _Job] = {}
        self._false_starts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(
        self,
        key: Hashable,
        job: Callable[[*Arguments], object],
        *arguments: *Arguments,
        seconds: float | None = None,
    ) -> None:
        seconds = seconds or self._seconds
        self._jobs[key] = _Job(job, arguments, seconds, self._scheduled(job, arguments, seconds))

    def run(
        self, job: Callable[[*Arguments], T], *arguments: *Arguments, seconds: float | None = None
    ) -> T | Failure:
        self.submit(None, job, *arguments, seconds=seconds)
        while not (done := self.finished(1)):
            pass
        result: T | Failure = done[0][1]
        return result

    def _scheduled(
        self, job: Callable[..., object], arguments: tuple[Any, ...], seconds: float
    ) -> "Future[Any]":
        if self._pool is None:
            import pebble

            self._context = _Context()
            context: Any = self._context  # pebble's protocol describes only Unix's pipes
            self._pool = pebble.ProcessPool(
                self._size, 0, _start, (self._megabytes, self._ocr), context
            )
        try:
            return self._pool.schedule(job, arguments, timeout=seconds)
        except RuntimeError:  # it has broken; `finished` starts another
            return Future()

    def finished(self, seconds: float, enough: int = 1) -> list[tuple[Any, Any]]:
        """Waits for any job, or for the oldest `enough`. Each result is a value or a Failure."""
        futures = [job.future for job in self._jobs.values()]
        if enough > 1:
            wait(futures[:enough], seconds)
        else:
            wait(futures, seconds, FIRST_COMPLETED)
        # A worker that dies may take the pool's channel lock with it, so all are replaced.
        broken = self._pool is not None and (self._context.lost_one() or not self._pool.active)
        if broken:
            time.sleep(0.3)  # lets pebble mark the dead worker's job as failed
        done = {key: job.future for key, job in self._jobs.items() if job.future.done()}
        results = [(key, result) for key in done if (result := self._outcome(key)) is not None]
        if broken or any(key in self._jobs and future.exception() for key, future in done.items()):
            self._restart()
        return results

    def _outcome(self, key: Hashable) -> Any:
        job = self._jobs[key]
        import pebble

        error = job.future.exception()
        result: Any = None
        if error is None:
            result = job.future.result()
        elif isinstance(error, TimeoutError):
            result = Failure(("too_slow", f"{job.seconds:g}", self._limits))
        elif isinstance(error, MemoryError) or getattr(error, "exitcode", 0) == _OUT_OF_MEMORY:
            result = Failure(("too_much_memory", f"{self._megabytes:g}", self._limits))
        elif isinstance(error, pebble.ProcessExpired):
            job.crashes += 1
            result = Failure(("crashed",)) if job.crashes == _TRIES else None
        elif self._pool and self._pool.active:
            result = Failure(("fault", type(error).__name__))
        if result is not None:
            del self._jobs[key]
            self._false_starts = 0
        return result

    def _restart(self) -> None:
        self._false_starts += 1
        jobs = self._jobs
        self.stop()
        if self._false_starts > 3 * _TRIES:
            raise FacturasError(
                "The worker processes keep dying. Check the free memory, or install facturas again."
            )
        for job in jobs.values():
            job.future = self._scheduled(job.function, job.arguments, job.seconds)
        self._jobs = jobs

    def stop(self) -> None:
        self._jobs = {}
        if pool := self._pool:
            self._pool = None
            pool.stop()  # type: ignore[no-untyped-call]
            for process in self._context.started():
                process.kill()
            # pebble's threads take a moment to notice, and nobody needs to wait for them.
            _JOINING.add(thread := threading.Thread(target=pool.join, daemon=True))
            thread.start()


@atexit.register
def _let_pools_end() -> None:
    """A thread cut off while it frees a pool's semaphores leaves a warning on the terminal."""
    for thread in list(_JOINING):
        if thread.is_alive():
            thread.join(0.3)
