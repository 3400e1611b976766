"""A document's pages as pictures, and its bytes. A worker handles them, under its limits."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from facturas.domain.errors import FacturasError, NotFound
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import Workspace
from facturas.inbox.questions.document import OpenedDocument
from facturas.indexer import disk, jobs
from facturas.indexer.opening import open_to_read
from facturas.indexer.warm_worker import WarmWorker
from facturas.indexer.workers import Failure
from facturas.sources.containers import without_copy_number

T = TypeVar("T")
_WITHOUT_BYTES = (("link",), ("not_available",), (disk.UNOPENABLE,))
_LARGEST_DOWNLOAD_MB = 200
_RENDERER = WarmWorker(300)


def warm_up(workspace: Workspace) -> None:
    """Starts the worker that draws pages, before the browser asks for one."""

    def start() -> None:
        with _RENDERER.worker(workspace.settings) as workers:
            workers.run(jobs.prepare_to_draw)

    threading.Thread(target=start, daemon=True).start()


def _loaded(workspace: Workspace, file: OpenedDocument) -> disk.Loaded:
    """Only if the file is no link, and its bytes are still those indexed."""
    with suppress(OSError):
        if os.path.realpath(file.path) == file.path:
            loaded = disk.load(file.path, workspace.settings)
            if loaded.id == file.content.id and loaded.cause[:1] not in _WITHOUT_BYTES:
                return loaded
    raise NotFound


def _run(
    workspace: Workspace,
    file: OpenedDocument,
    loaded: disk.Loaded,
    job: Callable[[disk.Loaded, str | None, T], bytes],
    argument: T,
) -> bytes | None:
    """None if the worker could not do it."""
    if not loaded.data:
        return None
    name = file.content.members[file.as_read.member].name
    with _RENDERER.worker(workspace.settings) as workers:
        result = workers.run(job, loaded, name, argument)
    return None if isinstance(result, Failure) else result


def page_picture(workspace: Workspace, file: OpenedDocument, page: int) -> bytes:
    if page in file.as_read.pages and (
        picture := _run(workspace, file, _loaded(workspace, file), jobs.draw_page, page)
    ):
        return picture
    raise NotFound


def original(workspace: Workspace, file: OpenedDocument) -> tuple[str, bytes]:
    """A file name and the document's bytes: only its own pages, if it shares a PDF with others.

    What cannot be taken out of its file, as from a damaged archive, comes with the whole file.
    """
    reading, loaded = file.as_read, _loaded(workspace, file)
    member = file.content.members[reading.member]
    pages = reading.pages if len(reading.pages) < len(member.pages) else ()
    is_whole = reading.problem and not member.name and not pages
    if is_whole or not (data := _run(workspace, file, loaded, jobs.cut_out, pages)):
        return os.path.basename(shown(file.path)), loaded.data or _bytes_of(file.path)
    own, copy = without_copy_number(member.name) if member.name else (shown(file.path), "")
    stem, ending = os.path.splitext(os.path.basename(own))
    if member.covering and data.lstrip().startswith(b"<"):
        ending = ".html"
    first = f" p{pages[0]}" if pages and data.startswith(b"%PDF") else ""
    return f"{stem}{copy}{first}{ending}", data


def _bytes_of(path: bytes) -> bytes:
    """Of a file that the index does not load: one of an unknown kind, or too large to read."""
    try:
        with open_to_read(path) as opened:
            if os.fstat(opened.fileno()).st_size > _LARGEST_DOWNLOAD_MB * 1_000_000:
                raise FacturasError(
                    "This file is over {limit} MB. Open it from its folder.",
                    limit=_LARGEST_DOWNLOAD_MB,
                )
            return opened.read()
    except OSError as error:
        raise NotFound from error
