"""What an answer could not see: folders, files, today's rules, or a part of the journal."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from facturas.books.entered import is_entered
from facturas.books.entry import Entry
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.causes import Cause, Trigger
from facturas.inbox.questions.clients import is_elsewhere
from facturas.inbox.results import IndexState
from facturas.indexer.rules import current_rules
from facturas.store import folders, rulesets, seen_events, tally
from facturas.store.scope import Scope, ancestors, outermost


def gaps(account: Account, state: IndexState) -> Iterator[Cause]:
    """What only waiting or a reindex can mend has no triggers, so no dismissal covers it."""
    view, taxpayer = account.view, account.taxpayer
    unopened = {folder.path: folder.code for folder in state.unopened}
    for path in state.offline:
        yield _on_absent_folders(view, unopened.get(path, "offline"), [os.fsencode(path)], path)
    yield Cause("incomplete", "pending", state.pending)
    if not (state.complete or state.offline or state.pending):
        yield Cause("incomplete", "not_swept", 1)
    left_out = _not_held_whole(view, account.folders)
    lost = [f for f in left_out if not view.scope.touches(f) and _is_absent(view, f)]
    yield _on_absent_folders(view, "folder_elsewhere", lost)
    if not account.frozen:  # what was filed shows whole, whatever the folders and the rules
        there = [folder for folder in left_out if folder not in lost]
        yield Cause(
            "incomplete",
            "partial",
            len(there),
            lambda: [_trigger("partial", folder, view.scope) for folder in there],
        )
        if not left_out and is_elsewhere(view, taxpayer) and view.journal.has_facts(taxpayer):
            yield Cause("incomplete", "partial", 1)
        if state.stale:
            settled = account.whole_period
            stale = stale_readings(view, taxpayer, [*settled.counted, *settled.left_out])
            yield Cause("incomplete", "stale", stale)
    yield Cause("journal", "journal", view.journal_lacks(), lambda: _events_lost(view))


def folders_left_out(view: View, taxpayer: str) -> list[bytes]:
    """The client's folders that the scope does not hold whole. They may lie outside the allowed."""
    return _not_held_whole(view, view.journal.folders_of(taxpayer))


def _not_held_whole(view: View, own: Iterable[bytes]) -> list[bytes]:
    asked = set(view.scope.folders)

    def is_held(folder: bytes) -> bool:
        if view.scope.recursive:
            return folder in asked or not asked.isdisjoint(ancestors(folder))
        return folder in asked and tally.folders_below(view.db, folder) <= asked

    return [folder for folder in own if not is_held(folder)]


def stale_readings(view: View, taxpayer: str, entries: Iterable[Entry]) -> int:
    """Those in the client's folders, whose very date may be wrong, and `entries` elsewhere."""
    version, scope = current_rules(view.workspace.home).version, view.scope
    own = [f for f in view.journal.folders_of(taxpayer) if scope.touches(f)]
    if own and not folders_left_out(view, taxpayer):
        scope = Scope(outermost(own))
    fresh = {*rulesets.as_good_as(view.db, version), None}
    return rulesets.count_stale(view.db, scope, version) + sum(
        rulesets.version_of_file(view.db, entry.path) not in fresh
        for entry in entries
        if not scope.holds(entry.path)
        and entry.code != "unsupported"
        and not is_entered(entry.path)
    )


def _is_absent(view: View, folder: bytes) -> bool:
    state = folders.latest_state(view.db, folder)
    return bool(state and state.offline) or not os.path.isdir(folder)


def _on_absent_folders(view: View, says: str, absent: list[bytes], value: str = "") -> Cause:
    def triggers() -> list[Trigger]:
        return [_trigger("absent", folder, _last_seen(view, folder)) for folder in absent]

    return Cause("incomplete", says, len(absent), triggers, value)


def _last_seen(view: View, folder: bytes) -> tuple[float | None, int]:
    """What stays the same while a folder is away, and differs the next time that it is."""
    state = folders.latest_state(view.db, folder)
    held = tally.counts(view.db, Scope((folder,)), tally.FILE).total()
    if state and state.offline:  # a root is checked at every sweep, others when they change
        return state.swept_at if state.root else state.checked_at, held
    for parent in ancestors(folder):  # no sweep saw it go, but that changed its parent
        with suppress(OSError):
            return os.stat(parent).st_mtime, held
    return None, held


def _trigger(kind: str, *facts: object) -> Trigger:
    """As a digest, so that a dismissal names no folder."""
    return Trigger(f"{kind}:{hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]}")


def _events_lost(view: View) -> list[Trigger]:
    lost = seen_events.seen(view.workspace.home).difference(view.journal.tokens_after(""))
    return [Trigger(f"event:{token}") for token in sorted(lost)]
