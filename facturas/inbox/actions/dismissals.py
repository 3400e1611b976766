"""Dismissing what keeps a period from being ready."""

from dataclasses import replace
from typing import get_args

from facturas.books.decisions import without_document
from facturas.books.dismissals import Dismissal
from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.periods import Period
from facturas.inbox.access.arguments import author, checked_text
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.decisions import decision_record
from facturas.inbox.questions.readiness import causes_of
from facturas.inbox.questions.returns import causes
from facturas.inbox.results.books import BlockerCode
from facturas.inbox.results.documents import Recorded
from facturas.store.periods import books_of
from facturas.store.profiles import profile_of


def dismiss(
    workspace: Workspace, code: str, taxpayer: str, period: Period, why: str, who: str | None
) -> Recorded:
    if code not in (codes := get_args(BlockerCode)):
        raise UsageError(
            "There is no blocker {code!r}. Use one of: {codes}.",
            code=code[:40],
            codes=", ".join(codes),
        )
    why, who = checked_text("why", why, 1000), author(who)
    scope = workspace.scope_of(None)
    covers = workspace.answer(scope, lambda view: _covers(view, taxpayer, period, code))
    if not covers:
        raise FacturasError(
            "{taxpayer} has no blocker {code} from {first} to {last}. `facturas vat` lists those that it has.",
            taxpayer=taxpayer,
            code=code,
            first=period.first,
            last=period.last,
        )
    decision = replace(
        without_document("period", taxpayer, scope.folders[0], who, why),
        dismissal=Dismissal(code, period, frozenset(covers)),
    )
    with workspace.store.writing() as writer:
        (number,) = writer.journal.add_decisions([decision])
        stored = writer.journal.decision(number)
        assert stored
        view = View(writer.db, writer.journal, scope, workspace)
        return Recorded(decision=decision_record(view, stored), document=None)


def _covers(view: View, taxpayer: str, period: Period, code: str) -> set[str]:
    """The blocker's triggers on any form, and in the summary of one who files no 303."""
    if profile_of(view.journal, taxpayer, period.last.year).files("303"):
        return causes(view, taxpayer, period, code)
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    found = causes_of(Account(view, taxpayer, period, books), view.state(taxpayer), None)
    own = [cause for cause in found if cause.code == code]
    covers = {trigger.id for cause in own for trigger in cause.triggers()}
    if own and not covers:
        detail = view.wording.say("blocker", own[0].says, own[0].count, own[0].value)
        raise FacturasError(
            "{said} {detail}", said=view.wording.say("notice", "not_dismissable"), detail=detail
        )
    return covers | causes(view, taxpayer, period, code)
