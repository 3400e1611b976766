"""The decisions that an answer may see, and the state of each."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal

from facturas.books import entered
from facturas.books.decisions import Decision
from facturas.books.facts import Fact
from facturas.domain.errors import Sentence
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.clients import is_elsewhere
from facturas.inbox.results.documents import DecisionRecord, Decisions, DecisionState
from facturas.inbox.wording import Wording
from facturas.store import affected, documents, entries, lists
from facturas.store.journal import AFTER_ALL_DECISIONS

_LIMITS: dict[str, Literal["copy", "client"]] = {
    "path": "copy",
    "bytes": "copy",
    "client": "client",
}


def is_visible(view: View, decision: Decision) -> bool:
    if fact := decision.fact:
        return _is_fact_visible(view, fact, decision.path)
    if decision.dismissal:
        return view.workspace.unrestricted or _knows(view, decision.taxpayer)
    if view.workspace.unrestricted or view.scope.holds(decision.path):
        return True
    return bool(documents.copies(view.db, view.scope, decision.document, decision.key_after))


def _knows(view: View, taxpayer: str) -> bool:
    return any(map(view.scope.touches, view.journal.folders_of(taxpayer))) or bool(
        entries.last_day(view.db, view.scope, taxpayer, str(date.max))
    )


def _is_fact_visible(view: View, fact: Fact, path: bytes) -> bool:
    """A taxpayer that is only named on an invoice here keeps its facts to its own folders."""
    if not fact.taxpayer or view.workspace.unrestricted:
        return True
    if fact.kind != entered.KIND:
        return not is_elsewhere(view, fact.taxpayer)
    return (
        view.scope.holds(path)
        or any(map(view.scope.touches, view.journal.folders_of(fact.taxpayer)))
        or any(map(view.scope.holds, entered.folders_of(fact)))
    )


def _twins_holding(view: View, decision: Decision) -> list[documents.StoredDocument]:
    """Its document is gone, but it may hold for the same invoice under another spelling."""
    paths = set(affected.by_decision(view.db, decision)) if decision.reach == "document" else ()
    rows: list[documents.StoredDocument] = []
    for path in sorted(paths):
        if (only := lists.ordinals_reached(view.db, path, [decision])) is None:
            rows += documents.of_file(view.db, path)
        else:
            rows += filter(None, (documents.at(view.db, (path, ordinal)) for ordinal in only))
    return [row for row in rows if view.scope.holds(row.path) and decision.number in row.decisions]


def _why(decision: Decision, wording: Wording) -> str:
    """Loading a sheet stores its own reason, in English. Any other is in the user's words."""
    loaded = decision.fact and re.fullmatch(r"From (.+\.\w{3,4})", decision.why)
    return wording.sentence(Sentence("From {name}", name=loaded[1])) if loaded else decision.why


def decision_record(view: View, decision: Decision) -> DecisionRecord:
    copies = documents.copies(view.db, view.scope, decision.document, decision.key_after)
    copies = copies or _twins_holding(view, decision)
    copies.sort(key=lambda row: (row.document != decision.document, row.path != decision.path))
    holding = [
        row for row in copies if decision.number in row.decisions or decision.reach != "document"
    ]
    known = view.workspace.unrestricted or view.scope.holds(decision.path)
    path = (holding or copies)[0].path if copies else decision.path if known else None
    choices = decision.choices.as_shown()
    if dismissal := decision.dismissal:
        days = {"from": str(dismissal.period.first), "to": str(dismissal.period.last)}
        path, choices = None, {"dismiss": dismissal.code, "own_tax_id": decision.taxpayer, **days}
    if fact := decision.fact:
        whose = {"own_tax_id": fact.taxpayer} if fact.taxpayer else {}
        path = decision.path if fact.kind == entered.KIND else None
        choices = {fact.kind: fact.name, **whose, **fact.shown}
    state: DecisionState
    if decision.undone:
        state = "undone"
    elif holding or decision.reach != "document":
        state = "in_force"
    else:
        state = "outdated" if copies else "document_gone"
    return DecisionRecord(
        number=decision.number,
        at=decision.at,
        who=decision.who,
        why=_why(decision, view.wording),
        applies_to=decision.reach,
        path=shown(path) if path else None,
        part=decision.part,
        choices=choices,
        state=state,
        undone=decision.undone or None,
        limited_to=_LIMITS.get(decision.limited_to),
        teaches=bool(decision.lesson),
        unprinted=decision.unprinted.split(),
    )


def list_decisions(view: View, pager: Pager) -> Decisions:
    """Newest first."""

    def visible(before: int) -> Iterator[Decision]:
        while batch := view.journal.decisions_before(before, 500):
            yield from (decision for decision in batch if is_visible(view, decision))
            before = batch[-1].number

    (before,) = pager.after("decisions", (AFTER_ALL_DECISIONS,)) or (0,)
    page = pager.take("decisions", visible(before), lambda decision: (decision.number,))
    return Decisions(
        decisions=[decision_record(view, decision) for decision in page],
        next_cursor=pager.next_cursor,
    )
