"""Where an export may go. It is always a new, private file, which appears whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from facturas.domain.errors import FacturasError, Joined, UsageError, cause_of
from facturas.inbox.access.paths import StrPath, check_name, resolved, shown
from facturas.inbox.access.workspace import Workspace
from facturas.store import replacing


def checked_path(
    workspace: Workspace, typed: StrPath, endings: tuple[str, ...], anywhere: bool
) -> bytes:
    """Where to write. A tool writes only inside the allowed folders; a command, wherever it is told."""
    folder, name = os.path.split(os.fspath(typed))
    if not name.lower().endswith(endings) or not name.isprintable():
        raise UsageError(
            "The output's name must end in {endings}.", endings=Joined(" or ", endings)
        )
    parent = (
        resolved(folder or ".")
        if anywhere
        else workspace.inside(folder or ".", os.path.isdir, "folder")
    )
    check_name(name)
    path = os.path.join(parent, os.fsencode(name))
    if os.path.lexists(path):
        raise _exists_error(path)
    return path


def _exists_error(path: bytes) -> FacturasError:
    return FacturasError(
        "{path} already exists, and is never overwritten. Choose another name.", path=shown(path)
    )


@contextmanager
def new_file(path: bytes) -> Iterator[str]:
    """Gives a temporary name to write to, and moves it into place afterwards."""
    if os.path.lexists(path):
        raise _exists_error(path)
    temporary = None
    try:
        descriptor, temporary = tempfile.mkstemp(b".tmp", b".facturas-", os.path.dirname(path))
        os.close(descriptor)
        yield os.fsdecode(temporary)
        with open(temporary, "rb+") as written:
            os.fsync(written.fileno())
        # Takes the name only if it is still free. A hard link would too, but shares have none.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        try:
            replacing.replace(Path(os.fsdecode(temporary)), Path(os.fsdecode(path)))
        except OSError:
            _discard(path)
            raise
    except FileExistsError as error:
        raise _exists_error(path) from error
    except OSError as error:
        raise FacturasError(
            "Cannot write {path}: {cause}.", path=shown(path), cause=cause_of(error)
        ) from error
    finally:
        if temporary:
            _discard(temporary)


def _discard(path: bytes) -> None:
    with suppress(OSError):  # the first error is the one to report
        replacing.remove(Path(os.fsdecode(path)))
