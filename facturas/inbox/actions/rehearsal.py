"""A dry run does all that the real one does, and then keeps none of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from facturas.inbox.access.workspace import View, Workspace
from facturas.store.writer import IndexWriter


class _Rehearsed(Exception):
    pass


@contextmanager
def deciding(workspace: Workspace, dry_run: bool) -> Iterator[tuple[IndexWriter, View]]:
    with suppress(_Rehearsed), workspace.store.writing() as writer:
        if dry_run:
            writer.journal.rehearse()
        yield writer, View(writer.db, writer.journal, workspace.scope, workspace)
        if dry_run:  # neither database commits
            raise _Rehearsed
