"""A taxpayer's IVA for a period, with everything that was left out."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from operator import attrgetter
from typing import Any

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.flags import noting_same_amounts
from facturas.books.posting import findings_in
from facturas.books.returns.iva import by_quarter
from facturas.books.settle import Settled
from facturas.books.totals import SideTotal, totals_of
from facturas.domain.money import WHOLE
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions import holds
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.results import Notice, euros
from facturas.inbox.results.books import (
    Assumption,
    ChangeSinceClose,
    Dates,
    Included,
    RateTotal,
    Side,
    VatSummary,
)
from facturas.inbox.wording import Wording
from facturas.store import entries
from facturas.store.documents import START
from facturas.store.periods import books_of
from facturas.store.profiles import profile_of

# Entry.place, but quicker over thousands of entries.
place_of = attrgetter("path", "ordinal")
_COPIES_NAMED = 3
WITHHOLDING_NOTES = ["paid_assumed", "withheld_alike", "rent_mentioned", "rent_assumed"]


def summary(
    view: View, pager: Pager, taxpayer: str, period: Period, show: str | None = None
) -> VatSummary:
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    counted = noting_same_amounts(books.settled.counted)
    totals = totals_of(counted)
    included = pager.pick("included", counted, place_of, START)
    general = ["in_full"] * deducts_in_full(counted)
    profile = profile_of(view.journal, taxpayer, period.last.year)
    if not profile.deducts and not totals.deductible.vat:  # a close may have frozen some
        general.append(f"under_{profile.scheme}")
    assumed = assumptions(view.wording, counted, general, WITHHOLDING_NOTES)
    assumed += holds.remarks(view.wording, books.remarks, taxpayer)
    return VatSummary(
        repercutido=_side(totals.accrued),
        soportado=_side(totals.deductible),
        net_vat=(totals.net - books.adjustment) / 100,
        prorrata_adjustment=books.adjustment / 100,
        included=[
            Included(**included_fields(entry, books.settled, WITHHOLDING_NOTES))
            for entry in included
        ],
        **accounted_fields(Account(view, taxpayer, period, books), pager, assumed, show),
    )


def deducts_in_full(counted: Iterable[Entry]) -> bool:
    return any(
        e.side == "received" and e.deductible == e.prorrata == WHOLE and e.vat for e in counted
    )


def _side(total: SideTotal) -> Side:
    by_rate = sorted(total.by_rate.items(), key=lambda pair: -(pair[0] or 0))
    return Side(
        documents=total.documents,
        base_amount=total.base / 100,
        vat_amount=total.vat / 100,
        surcharge_amount=total.surcharge / 100,
        irpf_amount=total.irpf / 100,
        by_rate=[
            RateTotal(rate=euros(rate), base_amount=base / 100, vat_amount=vat / 100)
            for rate, (base, vat) in by_rate
        ],
    )


def _source(entry: Entry, wording: Wording) -> str:
    return shown(entry.path) + (f" ({wording.part(entry.part)})" if entry.part else "")


def _other_copies(entry: Entry, settled: Settled) -> list[Entry]:
    copies = sorted(settled.copies.get(entry.key, ()), key=lambda copy: (copy.rank, copy.place))
    return [copy for copy in copies if copy.place != entry.place][:_COPIES_NAMED]


def included_fields(entry: Entry, settled: Settled, unrelated: list[str]) -> dict[str, Any]:
    return {
        "path": shown(entry.path),
        "part": entry.part,
        "id": entry.document,
        "direction": entry.side,
        "invoice_number": entry.number,
        "issue_date": entry.issue_date,
        "counterparty": entry.name or entry.counterparty or None,
        "total": euros(entry.total),
        "vat_amount": entry.vat / 100,
        "notes": [note for note in entry.notes.split() if note not in unrelated],
        "decisions": list(map(int, entry.decisions.split())),
        "other_sources": [_source(each, Wording()) for each in _other_copies(entry, settled)]
        if entry.key in settled.copies
        else [],
    }


@lru_cache(maxsize=1024)  # the same few findings fill most lists
def _worded(wording: Wording, findings: str) -> str:
    return wording.findings(findings_in(findings))


def reason_for(entry: Entry, wording: Wording, settled: Settled) -> str:
    reason = wording.say("excluded", entry.code)
    if entry.code in ("needs_review", "unreadable", "unsupported", "listed_only", "currency"):
        reason += " " + _worded(wording, entry.findings)
    elif entry.code in ("duplicate", "conflict", "look_alike") and (
        others := _other_copies(entry, settled)
    ):
        reason += " " + wording.say("notice", "see_also", _source(others[0], wording))
    elif entry.code == "not_an_invoice":
        reason += f" ({wording.say('type', entry.type)})"
    elif entry.code in ("excluded", "decision_outdated"):
        numbers = entry.decisions if entry.code == "excluded" else entry.outdated
        reason += "".join(f" (#{number})" for number in numbers.split()[-1:])
    return reason


def assumptions(
    wording: Wording, counted: Iterable[Entry], general: list[str], unrelated: list[str]
) -> list[Assumption]:
    notes = Counter(
        note
        for entry in counted
        if entry.notes
        for note in entry.notes.split()
        if note not in unrelated
    )
    codes = dict.fromkeys(general, 0) | dict(sorted(notes.items()))
    return [
        Assumption(code=code, documents=count, detail=wording.say("assumption", code))
        for code, count in codes.items()
    ]


def _notice(entry: Entry, reason: str) -> Notice:
    return Notice(
        path=shown(entry.path), part=entry.part, id=entry.document, code=entry.code, reason=reason
    )


def _why_listed(entry: Entry, wording: Wording) -> str:
    if entry.code != "other_period":
        return wording.say("listed", entry.code, wording.say("type", entry.type))
    if entry.day not in (BLANK, UNDATED):
        return wording.say("listed", "other_period", entry.day)
    dated_paper = entry.day == BLANK and entry.issue_date
    return wording.say("listed", "other_paper" if dated_paper else "other_span", entry.issue_date)


def accounted_fields(
    account: Account,
    pager: Pager,
    assumed: list[Assumption],
    show: str | None,
    form: str | None = None,
) -> dict[str, Any]:
    """The fields of `Accounted`. Call it after paging the answer's other lists."""
    view, taxpayer, period, books = account.view, account.taxpayer, account.period, account.books
    settled, wording = books.settled, view.wording
    after = pager.after("excluded", START)
    left_out = account.left_out(after, pager.limit + 1) if after else []
    excluded = [
        _notice(entry, reason_for(entry, wording, settled))
        for entry in pager.pick("excluded", left_out, place_of, START)
    ]
    listed = []
    if show and (after := pager.after("listed", START)):
        behind = pager.pick("listed", account.behind(show, after, pager.limit + 1), place_of, START)
        listed = [_notice(entry, _why_listed(entry, wording)) for entry in behind]
    changes = [
        ChangeSinceClose(
            path=shown(change.entry.path),
            part=change.entry.part,
            id=change.entry.document,
            code=change.kind,
            reason=wording.say("notice", change.kind),
            invoice_number=change.entry.number,
            effect=change.effect / 100,
        )
        for change in pager.pick(
            "changes", books.changes, lambda c: (*c.entry.place, c.kind), (*START, "")
        )
    ]
    if not settled.counted and not entries.last_day(view.db, view.scope, taxpayer, str(date.max)):
        assumed = assumptions(wording, (), ["no_documents"], []) + assumed
    state = view.state(taxpayer)
    return {
        **readiness(account, state, form),
        **account.counts(),
        "listed": listed,
        "own_tax_id": taxpayer,
        "period": Dates.model_validate({"from": str(period.first), "to": str(period.last)}),
        "excluded": excluded,
        "excluded_counts": dict(sorted(account.left_out_counts.items())),
        "assumptions": assumed,
        "closed": account.frozen,
        "changes_since_close": changes,
        "changes_effect": sum(change.effect for change in books.changes) / 100,
        "omitted": pager.omitted,
        "next_cursor": pager.next_cursor,
        "disclaimer": wording.say("notice", "disclaimer"),
        "index": state,
    }


def quarterly_results(
    view: View, taxpayer: str, period: Period
) -> list[tuple[str, float, float, float]]:
    """Each quarter with what was charged, what is deductible, and the result."""
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    rows = by_quarter(books.settled.counted, Quarter.within(period), books.adjustments)
    return [
        (row.id, row.parts["27"] / 100, row.parts["45"] / 100, row.amount / 100) for row in rows
    ]
