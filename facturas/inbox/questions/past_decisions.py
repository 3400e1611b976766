"""Decisions as the page lists them: each with its client, its document and its lesson."""

from facturas.books import entered
from facturas.books.decisions import Decision
from facturas.inbox.access.paging import DEFAULT_LIMIT
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.decisions import decision_record, is_visible
from facturas.inbox.questions.lessons import lesson_record
from facturas.inbox.results.settling import History, PastDecision
from facturas.store import documents
from facturas.store.journal import AFTER_ALL_DECISIONS

_MOST_BATCHES = 20  # that one page looks through for a client's, so that it stays quick
_BATCH = 100


def past_decisions(view: View, before: int | None, taxpayer: str, only_lessons: bool) -> History:
    """Newest first."""
    older = view.journal.teaching_before if only_lessons else view.journal.decisions_before
    before = min(before or AFTER_ALL_DECISIONS, AFTER_ALL_DECISIONS)
    found: list[PastDecision] = []
    for _ in range(_MOST_BATCHES):
        batch = older(before, _BATCH)
        for decision in batch:
            if _concerns(decision, taxpayer) and is_visible(view, decision):
                if len(found) == DEFAULT_LIMIT:
                    return History(found, before)
                found.append(_past(view, decision))
            before = decision.number
        if len(batch) < _BATCH:
            return History(found, None)
    return History(found, before)


def _concerns(decision: Decision, taxpayer: str) -> bool:
    taught = decision.lesson.taxpayers if decision.lesson else ()
    return taxpayer in ("", decision.taxpayer, decision.recipient, *taught)


def _past(view: View, decision: Decision) -> PastDecision:
    copies = documents.copies(view.db, view.scope, decision.document, decision.key_after)
    copies.sort(key=lambda row: row.document != decision.document)
    if decision.fact and decision.fact.kind == entered.KIND:
        copies = documents.of_file(view.db, decision.path)
    named = next((row.issuer_name for row in copies if row.issuer_tax_id == decision.supplier), "")
    return PastDecision(
        record=decision_record(view, decision),
        document=copies[0].document if copies else "",
        taxpayer=decision.taxpayer,
        party=named or decision.supplier,
        fact=decision.fact.kind if decision.fact else "",
        lesson=lesson_record(view, decision),
    )
