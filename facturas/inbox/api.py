"""`Inbox`: one method for each tool and command."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.access.paths import StrPath, shown
from facturas.inbox.access.workspace import NO_FOLDER, Workspace
from facturas.inbox.methods.clients import ClientMethods
from facturas.inbox.methods.deciding import DecidingMethods
from facturas.inbox.methods.documents import DocumentMethods
from facturas.inbox.methods.entries import EntryMethods
from facturas.inbox.methods.exports import ExportMethods
from facturas.inbox.methods.filing import FilingMethods
from facturas.inbox.methods.income_tax import IncomeTaxMethods
from facturas.inbox.methods.missing import MissingMethods
from facturas.inbox.methods.returns import ReturnMethods
from facturas.inbox.methods.spending import SpendingMethods
from facturas.inbox.methods.upkeep import UpkeepMethods
from facturas.inbox.questions import document
from facturas.inbox.results.documents import (
    Extraction,
)
from facturas.inbox.wording import Language
from facturas.indexer.settings import load_settings
from facturas.store.home import Home


def read(path: StrPath, *, force: bool = False, home: StrPath | None = None) -> list[Extraction]:
    """Every document of one file, in detail, with no index."""
    return list(read_many([path], home, detailed=True, force=force))


def read_many(
    paths: Iterable[StrPath],
    home: StrPath | None,
    detailed: bool,
    force: bool,
    language: Language = "en",
) -> Iterator[Extraction]:
    """As `read`, for the command line: each document is given as soon as it has been read."""
    return document.read_without_index(paths, home, detailed, force, language)


def report_progress(inbox: "Inbox", to: Callable[[str, int, int], None]) -> None:
    """Has long work call `to` with its stage, the files done and their total (0 if unknown)."""
    inbox.workspace.progress = to


def answer_in(inbox: "Inbox", language: Language) -> None:
    """As `speaking`, for the command line: the files that it writes do not follow the locale."""
    inbox.workspace.language = language


def language_setting(home: StrPath | None) -> str:
    """What config.toml says, or nothing. A fault in that file is left for the command to report."""
    try:
        return load_settings(Home(home)).language
    except (FacturasError, OSError):
        return ""


class Inbox(
    SpendingMethods,
    EntryMethods,
    UpkeepMethods,
    DocumentMethods,
    ReturnMethods,
    DecidingMethods,
    ClientMethods,
    ExportMethods,
    FilingMethods,
    MissingMethods,
    IncomeTaxMethods,
):
    """Answers about some folders. Each question first brings the index level with them.

    With no folders it takes FACTURAS_INBOX_DIRS, else config.toml, else all that the index holds.
    None asks for that last choice directly.
    """

    def __init__(
        self, folders: Iterable[StrPath] | StrPath | None = (), home: StrPath | None = None
    ) -> None:
        self.workspace = Workspace(
            [folders] if isinstance(folders, str | os.PathLike) else folders, home
        )

    @property
    def folders(self) -> list[str]:
        return [shown(folder) for folder in self.workspace.folders]

    def speaking(self, language: Language, *, on_page: bool = False) -> "Inbox":
        """The same inbox, wording its findings in `en` or `es`. The page names no commands."""
        other = copy.copy(self)
        other.workspace = copy.copy(self.workspace)
        other.workspace.language = other.workspace.export_language = language
        other.workspace.on_page = on_page
        return other

    @contextmanager
    def watching(self) -> Iterator["Inbox"]:
        """Follows the folders in the background, so that questions need not sweep them."""
        from facturas.indexer.watcher import Watcher

        if self.workspace.unrestricted and not self.workspace.folders:
            raise UsageError(NO_FOLDER)
        # A watcher retries after any error, so an unusable home has to be refused before it starts.
        self.index_status(limit=1)
        self.workspace.watcher = watcher = Watcher(
            self.workspace.store, self.workspace.settings, self.workspace.scope
        )
        watcher.start()
        try:
            yield self
        finally:
            self.workspace.watcher = None
            watcher.stop()
