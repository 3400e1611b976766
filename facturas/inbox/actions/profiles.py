"""Recording a taxpayer's profile, and what was really filed."""

from collections.abc import Iterable, Mapping
from typing import Any

from facturas.books import declared, profile_settings
from facturas.books.profile import KIND, profile_in
from facturas.books.returns.boxes import in_units, parse_boxes
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period, Quarter, is_month, name_of
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions.facts import record_facts
from facturas.inbox.questions.clients import answer_about
from facturas.inbox.questions.profiles import client_profile, filed_returns
from facturas.inbox.questions.schemes import why_not_filed
from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.profiles import ProfileRecorded
from facturas.store.profiles import profile_of

_QUARTER_OF = {"opening_credit": 1, "credit_from": 1, "refund": 4}  # whose 303 each changes


def set_profile(
    workspace: Workspace,
    taxpayer: str,
    year: int,
    settings: Mapping[str, Any],
    why: str,
    who: str | None,
) -> ProfileRecorded:
    if not settings:
        raise UsageError("Give at least one setting of the profile.", "bad_nothing")
    fact = profile_settings.as_fact(taxpayer, year, settings)
    earlier = answer_about(
        workspace, taxpayer, lambda view: view.journal.facts(KIND, taxpayer), fresh=False
    )
    profile_settings.check_profile(profile_in([*earlier, fact], year), year)
    recorded = record_facts(workspace, [fact], why, who)
    now = workspace.answer(
        workspace.scope, lambda view: client_profile(view, taxpayer, year), fresh=False
    )
    recorded.notices += workspace.answer(
        workspace.scope, lambda view: _too_late(view, taxpayer, year, settings), fresh=False
    )
    return ProfileRecorded(**dict(now), **dict(recorded))


def _too_late(view: View, taxpayer: str, year: int, settings: Mapping[str, Any]) -> list[str]:
    """Where a setting belongs to a return that has been closed."""
    closed = {each.quarter for each in view.journal.closed_quarters_of(taxpayer)}
    numbers = sorted({number for name, number in _QUARTER_OF.items() if name in settings})
    quarters = (Quarter(year, number) for number in numbers)
    return [view.wording.say("notice", "profile_after_close", q) for q in quarters if q in closed]


def record_filed(
    workspace: Workspace,
    form: str,
    taxpayer: str,
    period: Period,
    typed: Iterable[tuple[object, object]],
    why: str,
    who: str | None,
) -> Recorded:
    if not (boxes := parse_boxes(form, typed)):
        raise UsageError("Give at least one box, such as 71=400.", "bad_nothing")
    answer_about(workspace, taxpayer, lambda view: None, fresh=False)
    fact = declared.as_fact(taxpayer, form, period, name_of(period), boxes, in_units(form, boxes))
    recorded = record_facts(workspace, [fact], why, who)
    recorded.notices += workspace.answer(
        workspace.scope, lambda view: _notices(view, form, taxpayer, period), fresh=False
    )
    return recorded


def _notices(view: View, form: str, taxpayer: str, period: Period) -> list[str]:
    """Where what was filed is not what the profile or the close would have her expect."""
    say, year = view.wording.say, period.last.year
    profile, said = profile_of(view.journal, taxpayer, year), []
    if not profile.files(form):
        said.append(why_not_filed(view.wording, form, taxpayer, profile, year)[1])
    elif form == "303" and is_month(period) != profile.monthly:
        key = "filed_by_quarter" if profile.monthly else "filed_by_month"
        said.append(say("notice", key, taxpayer, year))
    for filed in filed_returns(view, taxpayer, form, period).returns:
        if filed.period == name_of(period) and filed.differs:
            said.append(say("notice", "filed_differs", ", ".join(filed.differs)))
    return said
