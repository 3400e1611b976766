"""Making an entry with no file."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from facturas.books import entered, entering
from facturas.books.corrections import check_dates
from facturas.books.decisions import without_document
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.domain.errors import UsageError
from facturas.domain.periods import Quarter
from facturas.inbox.access.arguments import author, checked_text
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions import effects
from facturas.inbox.questions.categories import category_named
from facturas.inbox.questions.decisions import decision_record
from facturas.inbox.questions.document import extraction_of, open_document
from facturas.inbox.questions.summary import reason_for
from facturas.inbox.results.documents import Decided, Recorded
from facturas.store import entries
from facturas.store.entered import lodge
from facturas.store.periods import books_of
from facturas.store.scope import Scope


def enter(
    workspace: Workspace, taxpayer: str, fields: Mapping[str, object], why: str, who: str | None
) -> Recorded:
    """One that fails a check is kept, and waits in the queue as a file would."""
    why, who = checked_text("why", why, 1000), author(who)
    token = secrets.token_hex(3)
    category = None
    if named := str(fields.get("category") or "").strip():
        category = workspace.answer(workspace.scope, lambda v: category_named(v, named), False)
    reading = entering.reading_of(entering.fact_for(taxpayer, fields, (), token, category))
    check_dates(None, None, reading.invoice, date.today())
    # It may repeat an invoice whose file has not been read yet.
    folders = workspace.answer(
        workspace.scope, lambda view: _folders_for(view, taxpayer), bool(workspace.folders)
    )
    fact = entering.fact_for(taxpayer, fields, folders, token, category)
    path = entered.path_of(fact)
    decision = replace(without_document("fact", taxpayer, path, who, why), fact=fact)
    with workspace.store.writing() as writer:
        stored = writer.journal.decision(writer.journal.add_decisions([decision])[0])
        assert stored
        content = lodge(writer, fact)
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        moved = effects.apply_and_measure(view, writer, [stored], [(path, 0)])
        now = open_document(view, path, content, 0)
        notices = [_what_it_is(view, now.entries[0]), *_why_left_out(view, now.entries[0])]
        document = extraction_of(now, view.wording, force=True)
        if document.invoice and document.status == "not_an_invoice":  # those are an invoice's
            document.invoice.checks = []
        decided = Decided(decision=decision_record(view, stored), document=document)
        return moved.recorded(view, [decided], notices)


def _folders_for(view: View, taxpayer: str) -> tuple[bytes, ...]:
    """Those whose answers will hold it, for as long as the taxpayer has no registered folder."""
    unrestricted = view.workspace.unrestricted
    if own := view.journal.folders_of(taxpayer):
        if not unrestricted and not any(map(view.scope.touches, own)):
            raise UsageError(
                "The books of {taxpayer} are not in the allowed folders.",
                "bad_client",
                taxpayer=taxpayer,
            )
        return own
    holding = tuple(
        folder
        for folder in view.scope.folders
        if entries.has_books(view.db, Scope((folder,)), taxpayer)
    )
    return holding or (() if unrestricted else view.scope.folders)


def _what_it_is(view: View, entry: Entry) -> str:
    if entry.type == "payroll":
        kind = "payroll"
    elif entered.is_cost(entry.path, entry.type):
        kind = "cost"
    elif entry.side == "received":
        kind = "purchase"
    else:
        kind = entry.listed or "sale"
    return view.wording.say("entered", kind, entry.taxpayer, shown(entry.path))


def _why_left_out(view: View, entry: Entry) -> list[str]:
    if entry.day in (BLANK, UNDATED) or entry.code == "needs_review":  # its checks say why
        return []
    period = Quarter.of_text(entry.day).period
    settled = books_of(view.db, view.journal, view.scope, entry.taxpayer, period).settled
    left_out = (each for each in settled.left_out if each.place == entry.place)
    return [reason_for(each, view.wording, settled) for each in left_out]
