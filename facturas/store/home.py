"""The private folder that holds all state, and the locks that processes share through it."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from facturas.domain.errors import FacturasError, cause_of
from facturas.store import replacing

_WRITE_PATIENCE = 120
_SILENCE = 20  # seconds without a heartbeat after which a process is taken to be stuck


def shipped(name: str) -> Path:
    """A folder of data: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parents[1]
    for folder in (package / name, package.parent / name):
        if folder.is_dir():
            return folder
    raise FacturasError(
        "This installation lacks its {name} folder. Install facturas again.", name=name
    )


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = path or os.environ.get("FACTURAS_HOME") or "~/.facturas"
        self.path = Path(chosen).expanduser().resolve()
        self.index = self.path / "index.db"
        self.journal = self.path / "decisions.db"
        self.config = self.path / "config.toml"
        self.rules = self.path / "rules.toml"
        self.backups = self.path / "backups"
        self.latest_backup = self.backups / "decisions-latest.db"
        self.events_seen = self.path / "decisions.seen"
        self.log = self.path / "service.log"
        self._locks = self.path / "locks"
        self._roots = self.path / "folders"

    def create(self) -> None:
        try:
            if not self._locks.is_dir():
                self.path.mkdir(0o700, parents=True, exist_ok=True)
                self.path.chmod(0o700)
                self._locks.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise FacturasError(
                "Cannot use {path} as the home folder: {cause}. Name another with --home.",
                path=self.path,
                cause=cause_of(error),
            ) from error

    def has_journal(self) -> bool:
        return self.journal.exists() and self.journal.stat().st_size > 0

    @contextmanager
    def writing_files(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._unwritable(error) from error

    def _unwritable(self, error: OSError) -> FacturasError:
        if isinstance(error, replacing.InUse):
            return FacturasError(error.sentence)
        return FacturasError(
            "Cannot write to {path}: {cause}. Free some disk space, or check its permissions.",
            path=self.path,
            cause=cause_of(error),
        )

    def roots(self) -> set[bytes]:
        """Kept outside the index, so that a rebuilt one covers the same folders."""
        if not self._roots.exists():
            return set()
        # While it is being replaced, Windows does not let it be read either.
        return set(replacing.patiently(self._roots, self._roots.read_bytes).split(b"\0")[:-1])

    def set_roots(self, roots: set[bytes]) -> None:
        """Call it under the write lock."""
        if roots != self.roots():
            draft = self._roots.with_suffix(".new")
            with self.writing_files():
                draft.write_bytes(b"".join(root + b"\0" for root in sorted(roots)))
                replacing.replace(draft, self._roots)

    def lock(self, name: str) -> BaseFileLock:
        self.create()
        return FileLock(self._locks / f"{name}.lock", thread_local=False, fallback_to_soft=False)

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        lock = self.lock("write")
        try:
            lock.acquire(_WRITE_PATIENCE, poll_interval=0.005)
        except Timeout as error:
            raise FacturasError(
                "Another facturas process is stuck writing to {path}. Stop it and try again.",
                path=self.path,
            ) from error
        except OSError as error:
            raise self._unwritable(error) from error
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def lease(self) -> Iterator[str]:
        """A name for this process's claims. A lock keeps it alive until the block or the process ends."""
        owner = f"{os.getpid()}-{secrets.token_hex(4)}"
        try:
            with self.lock(owner):
                yield owner
        finally:
            self._clear(owner)

    def is_alive(self, owner: str) -> bool:
        try:
            with self.lock(owner).acquire(blocking=False):
                pass
        except Timeout:
            return True
        self._clear(owner)
        return False

    def beat(self, owner: str) -> None:
        (self._locks / f"{owner}.beat").touch()

    def is_beating(self, owner: str) -> bool:
        try:
            silence = time.time() - (self._locks / f"{owner}.beat").stat().st_mtime
        except FileNotFoundError:
            return False
        return self.is_alive(owner) and silence < _SILENCE

    def _clear(self, owner: str) -> None:
        for ending in ("lock", "beat"):
            with suppress(OSError):
                (self._locks / f"{owner}.{ending}").unlink()
