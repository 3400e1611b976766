"""A document's pages as pictures, and its bytes. A worker handles them, under its limits."""

import os
import threading
from collections.abc import Callable
from typing import TypeVar

from facturas.domain.errors import NotFound
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import Workspace
from facturas.inbox.questions.document import OpenedDocument
from facturas.indexer import disk, jobs
from facturas.indexer.warm_worker import WarmWorker
from facturas.indexer.workers import Failure
from facturas.sources.containers import without_copy_number

T = TypeVar("T")


_RENDERER = WarmWorker(300)


def warm_up(workspace: Workspace) -> None:
    """Starts the worker that draws pages, before the browser asks for one."""

    def start() -> None:
        with _RENDERER.worker(workspace.settings) as workers:
            workers.run(jobs.prepare_to_draw)

    threading.Thread(target=start, daemon=True).start()


def _run_on_file(
    workspace: Workspace,
    file: OpenedDocument,
    job: Callable[[disk.Loaded, str | None, T], bytes],
    argument: T,
) -> bytes:
    """Runs a job in the worker, if the file is no link and its bytes are still those indexed."""
    try:
        loaded = (
            disk.load(file.path, workspace.settings)
            if os.path.realpath(file.path) == file.path
            else None
        )
    except OSError:
        loaded = None
    if not loaded or loaded.id != file.content.id or not loaded.data:
        raise NotFound
    name = file.content.members[file.as_read.member].name
    with _RENDERER.worker(workspace.settings) as workers:
        result = workers.run(job, loaded, name, argument)
    if isinstance(result, Failure):
        raise NotFound
    return result


def page_picture(workspace: Workspace, file: OpenedDocument, page: int) -> bytes:
    if page not in file.as_read.pages:
        raise NotFound
    return _run_on_file(workspace, file, jobs.draw_page, page)


def original(workspace: Workspace, file: OpenedDocument) -> tuple[str, bytes]:
    """A file name and the document's bytes: only its own pages, if it shares a PDF with others."""
    reading = file.as_read
    member = file.content.members[reading.member]
    own, copy = without_copy_number(member.name) if member.name else (shown(file.path), "")
    stem, ending = os.path.splitext(os.path.basename(own))
    pages = reading.pages if len(reading.pages) < len(member.pages) else ()
    data = _run_on_file(workspace, file, jobs.cut_out, pages)
    if member.covering and data.lstrip().startswith(b"<"):
        ending = ".html"
    first = f" p{pages[0]}" if pages and data.startswith(b"%PDF") else ""
    return f"{stem}{copy}{first}{ending}", data
