"""Whether a figure is ready to be filed, and if not, what stands in its way."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, get_args

from facturas.books import bearing, cash_basis
from facturas.books.dismissals import Dismissal
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.settle import Settled
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.paths import shown
from facturas.inbox.questions import holds, schemes
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.causes import (
    FILES_NAMED,
    Cause,
    Trigger,
    on_documents,
    some_files,
    triggers_of,
)
from facturas.inbox.questions.filed_elsewhere import from_the_start, maybe_deducted
from facturas.inbox.questions.gaps import gaps
from facturas.inbox.questions.strays import strays
from facturas.inbox.results import IndexState
from facturas.inbox.results.books import Blocker, BlockerCode
from facturas.store.cash_basis import paid_outside, unpaid_before
from facturas.store.documents import START
from facturas.store.periods import Books
from facturas.store.profiles import Profiles


def readiness(account: Account, state: IndexState, form: str | None = None) -> dict[str, Any]:
    """The fields of `Readied`, for a form or else for the IVA. `state` is the taxpayer's own."""
    standing, dismissed = [], []
    found = list(causes_of(account, state, form))
    in_force = account.view.journal.dismissals(account.taxpayer, account.period) if found else []
    for cause in found:
        if not (own := [each for _, each in in_force if each.code == cause.code]):
            standing.append(cause)
            continue
        triggers = cause.triggers()
        left = [trigger for trigger in triggers if not _is_dismissed(trigger, own, account.period)]
        if len(left) == len(triggers):
            standing.append(cause)
            continue
        dismissed.append(replace(cause, count=cause.count - len(left)))
        if left:
            names = some_files(left, len(left))
            standing.append(replace(cause, count=len(left), value=names or cause.value))
    return {
        "ready": not standing,
        "blockers": _blockers(account, standing),
        "dismissed": _blockers(account, dismissed),
    }


def _is_dismissed(trigger: Trigger, dismissals: Iterable[Dismissal], period: Period) -> bool:
    """What has no day stays until it is dismissed for the whole period, at once or by parts."""
    spans = sorted((d.period.first, d.period.last) for d in dismissals if trigger.id in d.covers)
    if str(period.first) <= trigger.day <= str(period.last):
        return bool(spans)
    return all(_is_covered(part, spans) for part in trigger.parts or [period])


def _is_covered(period: Period, spans: Iterable[tuple[date, date]]) -> bool:
    uncovered = period.first
    for first, last in spans:
        if first <= uncovered <= last:
            uncovered = last + timedelta(days=1)
    return uncovered > period.last


def _blockers(account: Account, causes: Sequence[Cause]) -> list[Blocker]:
    say = account.view.wording.say
    return [
        Blocker(
            code=code,
            count=sum(cause.count for cause in own),
            detail=" ".join(say("blocker", c.says, c.count, c.value) for c in own),
            subjects=[each for c in own for each in c.subjects or [(c.says, ())]],
            dismissable=any(cause.is_dismissable for cause in own),
        )
        for code in (get_args(BlockerCode) if causes else ())
        if (own := [cause for cause in causes if cause.code == code])
    ]


def causes_of(account: Account, state: IndexState, form: str | None) -> Iterator[Cause]:
    """Dismissed or not."""
    bears, settled = bearing.on_form(form), account.books.settled
    profiles = Profiles(account.view.journal)
    profile = profiles.of(account.taxpayer, account.period.last.year)
    if form and not profile.files(form):  # nothing else matters to a form that is not filed
        return iter([schemes.not_filed(account, profile, form)])
    found = [
        *gaps(account, state),
        *_waiting(account, bears),
        _unread(account),
        *(from_the_start(cause, profile.since) for cause in strays(account, bears)),
    ]
    where = account.view.db, account.view.scope, account.taxpayer, account.period
    # A retailer need issue no invoice, and an exempt business's sales move no figure of the IVA.
    if account.cumulative:
        found.append(_no_sales_in_last_quarter(account))
    elif bears.needs_sales and (profile.deducts or (form and profile.scheme == "exempt")):
        purchases = bearing.purchases_with_no_sale(account.whole_period)
        if purchases and not any(e.side == "issued" for e in paid_outside(*where)):
            found.append(Cause("no_sales", "no_sales", purchases, lambda: [Trigger("no_sales:")]))
    found += schemes.causes(account, profiles, bears, form)
    found += holds.causes(account, account.books.holds)
    if bears.deducts and profile.deducts:
        if not account.frozen:
            unpaid = unpaid_before(*where)
            found += holds.causes(account, cash_basis.to_ask_about(unpaid, account.period))
        pending = [e for e in settled.counted if e.has("pending_at_close") and e.vat]
        found.append(on_documents("waiting", "pending_at_close", pending))
        whose = f"{account.taxpayer} --year {account.period.last.year}"
        found.append(on_documents("waiting", "maybe_deducted", maybe_deducted(account), whose))
    return (cause for cause in found if cause.count)


def _no_sales_in_last_quarter(account: Account) -> Cause:
    last, whole = Quarter.of(account.period.last).period, account.whole_period
    counted, left_out = (
        [entry for entry in entries if entry.day >= str(last.first)]
        for entries in (whole.counted, whole.left_out)
    )
    purchases = bearing.purchases_with_no_sale(Settled(counted, left_out))
    return Cause("no_sales", "no_sales", purchases, lambda: [Trigger("no_sales:", parts=(last,))])


def _waiting(account: Account, bears: bearing.Bearing) -> Iterator[Cause]:
    settled, unplaced = account.books.settled, account.unplaced
    could_hold = bears.could_hold or (lambda entry: True)

    def among(entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.code in TO_REVIEW and could_hold(entry)]

    own = among(settled.left_out)
    unpaid = [entry for entry in own if entry.code == cash_basis.UNPAID]
    own = [entry for entry in own if entry.code != cash_basis.UNPAID]
    if bears.could_hold:
        others = unplaced.counts["unreadable"] + len(among(unplaced.unowned()))
    else:
        others = sum(count for code, count in unplaced.counts.items() if code in TO_REVIEW)
    yield Cause(
        "waiting",
        "waiting",
        len(own) + others,
        lambda: triggers_of(
            [*own, *among(unplaced.unowned()), *unplaced.blank(START, -1, TO_REVIEW)]
        ),
    )
    yield on_documents("waiting", "unpaid", unpaid)
    says = "receipts_for_130" if account.cumulative else "receipts"
    yield on_documents("waiting", says, bearing.receipts_for(bears, settled))


def _unread(account: Account) -> Cause:
    def triggers(limit: int = -1) -> list[Trigger]:
        return [
            Trigger(entry.document, file=entry.part or os.path.basename(shown(entry.path)))
            for entry in account.unplaced.blank(START, limit, ["unsupported"])
        ]

    count = account.unplaced.counts["unsupported"]
    names = some_files(triggers(FILES_NAMED), count) if count else ""
    if account.cumulative:
        return Cause("unread", "unread", count, lambda: _by_quarter(account, triggers()), names)
    return Cause("unread", "unread", count, triggers, names)


def _by_quarter(account: Account, unread: list[Trigger]) -> list[Trigger]:
    """Each file need be dismissed only for the quarters to which it could belong."""
    parts: dict[str, list[Period]] = {}
    for quarter in Quarter.within(account.period):
        own = Account(account.view, account.taxpayer, quarter.period, Books(Settled(), []))
        for entry in own.unplaced.blank(START, -1, ["unsupported"]):
            parts.setdefault(entry.document, []).append(quarter.period)
    return [each._replace(parts=tuple(parts.get(each.id, ()))) for each in unread]
