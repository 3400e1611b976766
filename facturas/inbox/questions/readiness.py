"""Whether a figure is ready to be filed, and if not, what stands in its way."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, NamedTuple, get_args

from facturas.books import bearing, schemes
from facturas.books.dismissals import Dismissal
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.receipts import RECEIPT
from facturas.domain.periods import Period
from facturas.inbox.access.paths import shown
from facturas.inbox.questions.accounting import Account
from facturas.inbox.results import IndexState
from facturas.inbox.results.books import Blocker, BlockerCode
from facturas.store import folders
from facturas.store.documents import START

_FILES_NAMED, _LONGEST_NAME = 3, 60


class Mark(NamedTuple):
    """One thing that raises a blocker."""

    id: str  # what a dismissal remembers of it
    day: str = ""
    file: str = ""  # its name, where the blocker gives names


@dataclass(frozen=True, slots=True)
class Cause:
    """One reason for a blocker."""

    code: BlockerCode
    says: str  # a key of the catalogue's `blocker` section; its first value is the count
    count: int
    marks: Callable[[], Sequence[Mark]]  # called only if something was dismissed
    value: str = ""


def readiness(account: Account, state: IndexState, form: str | None = None) -> dict[str, Any]:
    """The fields of `Readied`, for a form or else for the IVA. `state` is the taxpayer's own."""
    standing, dismissed = [], []
    found = list(causes_of(account, state, form))
    in_force = account.view.journal.dismissals(account.taxpayer, account.period) if found else []
    for cause in found:
        if not (own := [each for _, each in in_force if each.code == cause.code]):
            standing.append(cause)
            continue
        marks = cause.marks()
        left = [mark for mark in marks if not _is_dismissed(mark, own, account.period)]
        if len(left) == len(marks):
            standing.append(cause)
            continue
        dismissed.append(replace(cause, count=cause.count - len(left)))
        if left:
            names = _some_files(left, len(left))
            standing.append(replace(cause, count=len(left), value=names or cause.value))
    return {
        "ready": not standing,
        "blockers": _blockers(account, standing),
        "dismissed": _blockers(account, dismissed),
    }


def _is_dismissed(mark: Mark, dismissals: Iterable[Dismissal], period: Period) -> bool:
    """What has no day stays until it is dismissed for the whole period, at once or by parts."""
    spans = sorted((d.period.first, d.period.last) for d in dismissals if mark.id in d.covers)
    if str(period.first) <= mark.day <= str(period.last):
        return bool(spans)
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
        )
        for code in (get_args(BlockerCode) if causes else ())
        if (own := [cause for cause in causes if cause.code == code])
    ]


def causes_of(account: Account, state: IndexState, form: str | None) -> Iterator[Cause]:
    """Dismissed or not."""
    bears, settled = bearing.BY_FORM.get(form or "", bearing.IVA), account.books.settled
    found = [*_gaps(account, state), *_waiting(account, bears), _unread(account)]
    if bears.needs_sales:
        purchases = bearing.purchases_with_no_sale(account.whole_period)
        found.append(_once("no_sales", "no_sales", purchases))
    found += [
        _on_documents("scheme", "scheme", shows, account.view.wording.say("scheme", kind))
        for kind, shows in schemes.shown_by(account.whole_period).items()
        if bears.deducts or kind in bears.schemes
    ]
    if bears.deducts:
        pending = [e for e in settled.counted if "pending_at_close" in e.notes and e.vat]
        found.append(_on_documents("waiting", "pending_at_close", pending))
    lacking = account.view.journal_lacks()
    found.append(_once("journal", "journal", lacking, mark=str(lacking)))
    return (cause for cause in found if cause.count)


def _once(code: BlockerCode, says: str, count: int, value: str = "", mark: str = "") -> Cause:
    return Cause(code, says, count, lambda: [Mark(f"{says}:{mark or value}")], value)


def _marks(entries: Iterable[Entry]) -> list[Mark]:
    return [Mark(entry.document, entry.day) for entry in entries]


def _on_documents(code: BlockerCode, says: str, entries: list[Entry], value: str = "") -> Cause:
    return Cause(code, says, len(entries), lambda: _marks(entries), value)


def _gaps(account: Account, state: IndexState) -> list[Cause]:
    found = [_once("incomplete", "offline", 1, path) for path in state.offline]
    if state.pending:
        found.append(_once("incomplete", "pending", state.pending, mark=str(state.pending)))
    if not state.complete and not found:
        found.append(_once("incomplete", "not_swept", 1))
    return [*found, _once("incomplete", "folder_elsewhere", _lost_outside(account))]


def _lost_outside(account: Account) -> int:
    """The client's folders that are gone and lay outside the scope, so that no answer names them."""
    view = account.view
    return sum(
        bool((state := folders.latest_state(view.db, folder)) and state.offline)
        or not os.path.isdir(folder)
        for folder in account.folders
        if not view.scope.touches(folder)
    )


def _waiting(account: Account, bears: bearing.Bearing) -> Iterator[Cause]:
    settled, unplaced = account.books.settled, account.unplaced
    could_hold = bears.could_hold or (lambda entry: True)

    def among(entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.code in TO_REVIEW and could_hold(entry)]

    own = among(settled.left_out)
    if bears.could_hold:
        others = unplaced.counts["unreadable"] + len(among(unplaced.unowned()))
    else:
        others = sum(count for code, count in unplaced.counts.items() if code in TO_REVIEW)
    yield Cause(
        "waiting",
        "waiting",
        len(own) + others,
        lambda: _marks([*own, *among(unplaced.unowned()), *unplaced.blank(START, -1, TO_REVIEW)]),
    )
    if receipts := [entry for entry in settled.left_out if entry.code == RECEIPT]:
        needed = [entry for entry in bears.needs_receipts(receipts, settled) if could_hold(entry)]
        yield _on_documents("waiting", "receipts", needed)


def _unread(account: Account) -> Cause:
    def marks(limit: int = -1) -> list[Mark]:
        return [
            Mark(entry.document, file=entry.part or os.path.basename(shown(entry.path)))
            for entry in account.unplaced.blank(START, limit, ["unsupported"])
        ]

    count = account.unplaced.counts["unsupported"]
    names = _some_files(marks(_FILES_NAMED), count) if count else ""
    return Cause("unread", "unread", count, marks, names)


def _some_files(marks: Sequence[Mark], count: int) -> str:
    names = [mark.file[-_LONGEST_NAME:] for mark in marks[:_FILES_NAMED] if mark.file]
    return ", ".join(names + ["..."] * (0 < len(names) < count))
