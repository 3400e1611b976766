"""The clients that the folders suggest: a client is the party that all its documents name."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from facturas.domain import taxid
from facturas.domain.invoice import compact
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.api import Inbox
from facturas.store import documents, files, tally
from facturas.store.folder_parties import Parties, some_parties, subfolders
from facturas.store.scope import Scope, ancestors

_SAMPLE = 12
_DEEPEST = 3  # as in Clientes/2026/Sociedades/Bar
_SHARE = 0.8  # of a folder's invoices, since a few are always misfiled or misread
_NAMES_COMPARED = 4


@dataclass(slots=True)
class Proposal:
    tax_id: str  # empty if the folder's documents show none
    name: str
    folders: list[str] = field(default_factory=list)
    files: int = 0
    sure: bool = False
    registered: bool = False  # it is a client already, so only the folders would be added


def proposals(inbox: Inbox) -> list[Proposal]:
    """For the folders that are no client's. Those that she need not check come first."""
    return inbox.workspace.answer(inbox.workspace.scope, lambda view: _Search(view).proposals())


def folders_of_nobody(inbox: Inbox) -> list[str]:
    """Directly inside the watched ones."""

    def question(view: View) -> list[str]:
        search = _Search(view)
        roots = [root for root in view.scope.folders if not search.is_owned(root)]
        inside = [folder for root in roots for folder in subfolders(view.db, root)]
        return [shown(f) for f in inside if not search.is_owned(f) and f not in search.above_owned]

    return inbox.workspace.answer(inbox.workspace.scope, question)


def _words(text: str) -> set[str]:
    return {word for word in map(compact, re.split(r"[\W_]+", text)) if len(word) > 2}


class _Search:
    def __init__(self, view: View) -> None:
        self._view = view
        self._owned = {folder for client in view.clients.values() for folder in client.folders}
        self.above_owned = {above for folder in self._owned for above in ancestors(folder)}

    def is_owned(self, folder: bytes) -> bool:
        return not self._owned.isdisjoint((folder, *ancestors(folder)))

    def proposals(self) -> list[Proposal]:
        merged: dict[str, Proposal] = {}
        for each in (p for root in self._view.scope.folders for p in self._within(root, 0)):
            first = merged.setdefault(each.tax_id if each.sure else each.folders[0], each)
            if first is not each:
                first.folders += each.folders
                first.files += each.files
        found = sorted(merged.values(), key=lambda p: (not p.sure, not p.tax_id, compact(p.name)))
        if not self._view.clients and not any(each.sure for each in found):
            found += self._without_folders({each.tax_id for each in found})
        return found

    def _without_folders(self, taken: set[str]) -> list[Proposal]:
        """For an office that keeps all its clients' papers together."""
        return [
            Proposal(tax_id, name or "", files=count)
            for tax_id, name, count in documents.frequent_parties(self._view.db, self._view.scope)
            if tax_id not in taken and taxid.check_spanish(tax_id).valid
        ][:8]

    def _within(self, folder: bytes, depth: int) -> Iterator[Proposal]:
        db = self._view.db
        if self.is_owned(folder) or not tally.holds_files(db, folder):
            return
        inside = subfolders(db, folder)
        if folder not in self.above_owned:
            own = self._proposal(folder, some_parties(db, folder, _SAMPLE))
            if own.tax_id and self._is_one_clients(inside, own.tax_id, watched=not depth):
                yield own
                return
            if depth and (not inside or depth == _DEEPEST or not some_parties(db, folder, _SAMPLE)):
                if self._is_read(folder):
                    yield Proposal("", _name_of(folder), own.folders, own.files)
                return
        for each in inside:
            yield from self._within(each, depth + 1)

    def _is_one_clients(self, subfolders: list[bytes], tax_id: str, watched: bool) -> bool:
        """A watched folder is mostly the whole office's, so it takes more to give it to a client."""
        samples = (some_parties(self._view.db, folder, 3) for folder in subfolders)
        if watched:
            return len(subfolders) != 1 and all(_names(each, tax_id) for each in samples)
        # One invoice may be misfiled, and a ticket names no buyer.
        invoices = ([p for p in each if p.issuer and p.recipient] for each in samples)
        return all(len(each) < 2 or _names(each, tax_id) for each in invoices)

    def _is_read(self, folder: bytes) -> bool:
        return not files.any_pending(self._view.db, Scope((folder,)))

    def _proposal(self, folder: bytes, sample: list[Parties]) -> Proposal:
        held = tally.counts(self._view.db, Scope((folder,)), tally.FILE).total()
        found = Proposal("", _name_of(folder), [shown(folder)], held)
        # One that names only its issuer may be a ticket, so it counts only if there is no other.
        telling = [each for each in sample if each.recipient] or sample
        counts = Counter(tax_id for each in telling for tax_id in {*each[1:]} if tax_id)
        most = max(counts.values(), default=0)
        rivals = [i for i, n in counts.items() if n == most and taxid.check_spanish(i).valid]
        if not rivals or most < _SHARE * len(telling):
            return found
        names = {tax_id: self._printed_name(tax_id, sample, found.name) for tax_id in rivals}

        def fit(tax_id: str) -> tuple[bool, int, bool]:
            shared = len(_words(names[tax_id]) & _words(found.name))
            return tax_id in compact(found.name), shared, telling[0].recipient == tax_id

        *others, best = sorted(rivals, key=fit)
        alone = not others and most > 1 and bool(telling[0].recipient) and self._is_read(folder)
        by_name = fit(best)[:2] > (fit(others[-1])[:2] if others else (False, 0))
        client = self._view.clients.get(best)
        name = client.name if client else names[best] or found.name
        return Proposal(best, name, found.folders, held, alone or by_name, bool(client))

    def _printed_name(self, tax_id: str, sample: list[Parties], folder_name: str) -> str:
        """The one most like the folder's, else the commonest."""
        naming = [each.rowid for each in sample if tax_id in each[1:]]
        rows = [documents.by_rowid(self._view.db, rowid) for rowid in naming[:_NAMES_COMPARED]]
        names = [r.issuer_name if r.issuer_tax_id == tax_id else r.recipient_name for r in rows]
        wanted = _words(folder_name)
        return max(
            filter(None, names), key=lambda n: (len(_words(n) & wanted), names.count(n)), default=""
        )


def _names(sample: list[Parties], tax_id: str) -> bool:
    return any(tax_id in each[1:] for each in sample)


def _name_of(folder: bytes) -> str:
    return shown(os.path.basename(folder))
