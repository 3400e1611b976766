"""Aiming a decision at the copy and the client that she had in front of her."""

from dataclasses import replace

from facturas.books.choices import Choices
from facturas.books.decisions import Decision, Limit
from facturas.books.entry import ANYONE, BLANK, UNDATED, Entry
from facturas.books.payslips import counting
from facturas.domain.errors import UsageError
from facturas.domain.periods import Quarter
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.document import OpenedDocument
from facturas.store import documents, entries
from facturas.store.periods import live_books

_COPIES_NAMED = 3


def aimed(view: View, decision: Decision, file: OpenedDocument, client: str) -> Decision:
    """`client` is empty if she named none. The decision then goes by the folder's client."""
    taxpayers = {entry.taxpayer for entry in file.entries}
    if client and taxpayers and taxpayers.isdisjoint((client, ANYONE)):
        raise UsageError(
            "This document is not in the books of {client}.", "bad_client", client=client
        )
    if client and decision.choices.capital_good is not None:  # it is that party's alone
        decision = replace(decision, taxpayer=client)
    if decision.choices.accept:  # it takes back that client's exclusion
        client = client or decision.taxpayer
        return (
            replace(decision, taxpayer=client) if client in file.document.excluded_for else decision
        )
    if not decision.choices.exclude:
        return decision
    # A correction that came with it is about the invoice, so about every copy.
    alone = decision.choices == Choices(exclude=True)
    if alone and (kept := _copy_in_the_books(view, file, client or decision.taxpayer)):
        limit: Limit = "path" if kept.document == file.id else "bytes"
        return replace(decision, limited_to=limit, taxpayer=client or decision.taxpayer)
    if alone and _other_copies_of_payslip(view, file):
        return replace(decision, limited_to="path", taxpayer=client or decision.taxpayer)
    if client in taxpayers and client and taxpayers & view.clients.keys() - {client}:
        return replace(decision, limited_to="client", taxpayer=client)
    return decision


def _copies(view: View, file: OpenedDocument, client: str) -> list[tuple[Entry, list[Entry]]]:
    """This copy's entry for the client, else for each party, with that party's other copies.

    Each has the code that the books give it.
    """
    own = [entry for entry in file.entries if entry.taxpayer == client] if client else []
    found = []
    for entry in own or file.entries:
        if entry.day in (BLANK, UNDATED) or entry.side == "misfiled" or not entry.taxpayer:
            continue
        period = Quarter.of_text(entry.day).period
        settled = live_books(view.db, view.journal, view.scope, entry.taxpayer, period).settled
        coded = {each.place: each for each in (*settled.counted, *settled.left_out)}
        group = next(
            (g for g in settled.copies.values() if entry.place in [e.place for e in g]), []
        )
        others = [coded.get(e.place, e) for e in group if e.place != entry.place]
        found.append((coded.get(entry.place, entry), [e for e in others if e.code != "excluded"]))
    return found


def _other_copies_of_payslip(view: View, file: OpenedDocument) -> list[Entry]:
    """The files with the same bytes that count. A payslip has no key to find others by."""
    if file.document.reading.type != "payroll":
        return []
    paths = {path for path in documents.paths_of(view.db, file.id) if path != file.path}
    owners = {entry.taxpayer for entry in file.entries}
    return counting(
        entry
        for path in sorted(filter(view.scope.holds, paths))
        for entry in entries.of_file(view.db, path)
        if entry.document == file.id and entry.taxpayer in owners
    )


def _copy_in_the_books(view: View, file: OpenedDocument, client: str) -> Entry | None:
    """If this one is a spare copy, the one that stands for the invoice."""
    kept = None
    for entry, others in _copies(view, file, client):
        kept = next((other for other in others if other.code != "duplicate"), None)
        if entry.code != "duplicate" or not kept:
            return None
        # A client's own copy is no spare because another client's folder has a better one.
        if entry.folder_of == entry.taxpayer and kept.folder_of not in ("", entry.taxpayer):
            return None
    return kept


def reach_in_words(view: View, decision: Decision, file: OpenedDocument) -> list[str]:
    """What an exclusion takes with it, or leaves. Call it before the index applies it."""
    say = view.wording.say
    if not decision.choices.exclude:
        return []
    if file.document.reading.type == "payroll" and decision.limited_to != "client":
        kept = _other_copies_of_payslip(view, file)
        if kept and decision.limited_to:
            return [say("notice", "spare_payslip_excluded", shown(kept[0].path))]
        return [say("notice", "payslip_excluded")]
    if decision.limited_to in ("path", "bytes"):
        others = [
            e for _, copies in _copies(view, file, "") for e in copies if e.code != "duplicate"
        ]
        return [say("notice", "spare_excluded", shown(e.path)) for e in others[:1]]
    said = [say("notice", "client_excluded", decision.taxpayer)] * (decision.limited_to == "client")
    spares = {
        shown(other.path)
        for entry, others in _copies(view, file, decision.taxpayer)
        for other in others
        if other.code == "duplicate" and other.folder_of in ("", entry.folder_of, entry.taxpayer)
    }
    if spares:
        said.append(say("notice", "copies_excluded", ", ".join(sorted(spares)[:_COPIES_NAMED])))
    return said
