"""What a decision from the page would teach and settle, and whether it changes anything."""

from collections.abc import Sequence
from dataclasses import replace

from facturas.books.choices import SETTINGS
from facturas.books.entry import Entry
from facturas.inbox.access.workspace import View
from facturas.inbox.actions import learning
from facturas.inbox.actions.decisions import DecisionRequest, preview_decision
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.questions.lessons import lesson_record
from facturas.inbox.questions.standing import entries_in_view
from facturas.store import affected


def in_steps(request: DecisionRequest) -> list[DecisionRequest]:
    """A default holds for other documents, so it is stored apart from what is this one's alone."""
    if request.reach == "document":
        return [request]
    shared = {name: v for name, v in request.settings.items() if SETTINGS[name].may_be_default}
    own = {name: v for name, v in request.settings.items() if name not in shared}
    steps = [replace(request, fields={}, settings=shared, accept=False, exclude=False)]
    if request.fields or own or request.accept or request.exclude:
        steps.append(replace(request, settings=own, reach="document"))
    return steps


def lesson_ahead(
    view: View, file: OpenedDocument, request: DecisionRequest
) -> tuple[list[str], int]:
    """What it would teach, in words, and how many files it would reach. It takes no lock."""
    decision, after = preview_decision(view, file, request)
    decision = replace(decision, teaches=not request.once)
    decision = replace(decision, lesson=learning.lesson_of(view, file, decision, after, ()))
    if not (lesson := lesson_record(view, decision)):
        return [], 0
    return lesson.untrusted_teaches, len(set(affected.by_decision(view.db, decision)))


def substance(view: View, entries: Sequence[Entry], client: str) -> list[Entry]:
    """The entries without the marks that any decision leaves."""
    own = entries_in_view(view, entries, client)
    return [entry._replace(decisions="", rank=0) for entry in own]


def idle_settings(view: View, file: OpenedDocument, request: DecisionRequest) -> list[str]:
    """Those without which the books would be the same, such as a deductible share of a sale."""

    def with_only(names: Sequence[str]) -> list[Entry]:
        settings = {name: request.settings[name] for name in names}
        _, after = preview_decision(view, file, replace(request, settings=settings))
        return substance(view, after.entries, request.client)

    if not (given := list(request.settings)) or request.reach != "document":
        return []
    whole = with_only(given)
    return [name for name in given if with_only([n for n in given if n != name]) == whole]
