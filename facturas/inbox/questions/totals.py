"""What a taxpayer spent or sold in a period, by party, month, category or rate."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from facturas.books import accrual, spending, swaps
from facturas.books.entered import is_cost
from facturas.books.entry import BLANK, Entry, Line
from facturas.books.kept import FILE_GONE
from facturas.books.repeated_costs import MAYBE_INVOICED, totals_of_others
from facturas.books.spending import NO_KEY, Grouping, Sum
from facturas.domain import taxid
from facturas.domain.invoice import compact
from facturas.domain.periods import Period
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.categories import category_named, label_of
from facturas.inbox.questions.gaps import folders_left_out
from facturas.inbox.questions.names import known_names
from facturas.inbox.questions.spent import as_of_today, spending_of
from facturas.inbox.questions.summary import place_of, reason_for
from facturas.inbox.results import Notice
from facturas.inbox.results.books import Dates, Direction
from facturas.inbox.results.spending import Group, Previous, Totals
from facturas.store.documents import START
from facturas.store.periods import live_books
from facturas.store.spending import booked_later


@dataclass(frozen=True, slots=True)
class Asked:
    taxpayer: str
    period: Period
    by: Grouping
    direction: Direction
    party: str = ""  # a tax id, or part of a name
    category: str = ""
    rate: int | None = None


@dataclass(frozen=True, slots=True)
class Spent:
    """One side of a period's documents."""

    account: Account
    summed: list[Entry]
    left_out: list[Entry]


def spent_in(view: View, taxpayer: str, period: Period, direction: Direction) -> Spent:
    """From today's documents, since a close freezes the IVA and not what each purchase was."""
    books = live_books(view.db, view.journal, view.scope, taxpayer, period)
    account = Account(view, taxpayer, period, books)
    found, _ = as_of_today(view, taxpayer, period, account.books)
    found.counted, found.left_out = (
        [entry for entry in each if entry.side == direction]
        for each in (found.counted, found.left_out)
    )
    standing = spending_of(view, taxpayer, period, found)
    summed, left_out = [], [entry for entry in standing.left_out if entry.side == direction]
    for entry in standing.counted:
        if entry.side != direction:
            continue
        if entry.day == entry.issue_date or not accrual.is_of_earlier_year(entry):
            summed.append(entry)
        elif (entry.issue_date or "") >= str(period.first):
            summed.append(accrual.in_its_own_year(entry))
        else:
            left_out.append(entry._replace(code=accrual.EARLIER_YEAR))
    return Spent(account, summed, left_out)


def totals(view: View, pager: Pager, asked: Asked) -> Totals:
    earlier = _a_year_before(asked.period)
    now, then = (
        spent_in(view, asked.taxpayer, p, asked.direction) for p in (asked.period, earlier)
    )
    wanted = line_filter(view, asked, [*now.summed, *then.summed])
    whole, groups = spending.summed(now.summed, asked.by, wanted)
    before, groups_before = spending.summed(then.summed, asked.by, wanted)
    if asked.by == "month":
        groups_before = {f"{int(key[:4]) + 1}{key[4:]}": s for key, s in groups_before.items()}

    def position(key: str) -> tuple[int, str]:
        return 0 if asked.by == "month" else -groups[key].total, key

    page = pager.pick("groups", groups, position, (-(2**62), ""))
    names = _names(view, asked, {key: groups[key] for key in page})
    unplaced = now.account.unplaced
    counts = Counter([entry.code for entry in now.left_out]) + unplaced.counts
    return Totals(
        **_amounts(whole),
        own_tax_id=asked.taxpayer,
        period=_dates(asked.period),
        by=asked.by,
        direction=asked.direction,
        groups=[
            Group(
                **_amounts(groups[key]),
                key=key,
                name=names[key],
                proposed=groups[key].proposed,
                previous_total=groups_before.get(key, Sum()).total / 100,
            )
            for key in page
        ],
        total_groups=len(groups),
        previous=Previous(**_amounts(before), period=_dates(earlier), left_out=len(then.left_out)),
        excluded=_excluded(view, pager, now),
        excluded_counts=dict(sorted(counts.items())),
        notices=_notices(view, asked, now, whole),
        next_cursor=pager.next_cursor,
        index=view.state(asked.taxpayer),
    )


def _a_year_before(period: Period) -> Period:
    def earlier(day: date) -> date:
        """The 29th of February gives the day after the 28th."""
        return day.replace(year=day.year - 1, day=1) + timedelta(day.day - 1)

    one = timedelta(1)  # so that a period that ends with February does so in both years
    return Period(
        earlier(period.first), max(earlier(period.first), earlier(period.last + one) - one)
    )


def line_filter(view: View, asked: Asked, entries: list[Entry]) -> Callable[[Entry, Line], bool]:
    category = asked.category
    if category and category != NO_KEY:
        category = category_named(view, category).name
    # A party is found by any of its spellings, and then with all its invoices.
    words, tax_id = [compact(word) for word in asked.party.split()], taxid.normalize(asked.party)
    key_of, blank = spending.KEY_OF["party"], Line(0, 0, 0)
    parties = {
        key_of(entry, blank)
        for entry in (entries if asked.party else ())
        if entry.counterparty == tax_id or all(w in compact(entry.name or "") for w in words)
    }

    def wanted(entry: Entry, line: Line) -> bool:
        return (
            (not asked.party or key_of(entry, line) in parties)
            and (not category or (entry.category or NO_KEY) == category)
            and asked.rate in (None, line.rate)
        )

    return wanted


def _amounts(of: Sum) -> dict[str, Any]:
    return {
        "documents": of.documents,
        "base_amount": of.base / 100,
        "vat_amount": of.vat / 100,
        "surcharge_amount": of.surcharge / 100,
        "total": of.total / 100,
    }


def _dates(period: Period) -> Dates:
    return Dates.model_validate({"from": str(period.first), "to": str(period.last)})


def _names(view: View, asked: Asked, groups: dict[str, Sum]) -> dict[str, str]:
    say = view.wording.say
    printed = {key: each.example and each.example.name for key, each in groups.items()}
    known = (
        known_names(view, asked.taxpayer, [*groups], asked.period) if asked.by == "party" else {}
    )

    def rate(key: str) -> str:
        tax, _, percent = key.rpartition(" ")
        return say("totals", f"rate_{tax or 'iva'}", percent)

    namers: dict[Grouping, Callable[[str], str]] = {
        "party": lambda key: known.get(key) or printed[key] or key,
        "month": lambda key: f"{say('totals', 'months').split()[int(key[5:]) - 1]} {key[:4]}",
        "category": lambda key: label_of(key, view.wording),
        "rate": rate,
    }
    return {
        key: say("totals", f"no_{asked.by}") if key == NO_KEY else namers[asked.by](key)
        for key in groups
    }


def _excluded(view: View, pager: Pager, spent: Spent) -> list[Notice]:
    """Whatever the filters, since what was not read may be anything."""
    unplaced, found = spent.account.unplaced, spent.left_out
    if unplaced.counts and (after := pager.after("excluded", START)):
        found = found + unplaced.blank(after, pager.limit + 1, unplaced.counts)
        found += unplaced.unowned(after, pager.limit + 1)
    settled = spent.account.books.settled
    return [
        Notice(
            path=shown(entry.path),
            part=entry.part,
            id=entry.document,
            code=entry.code,
            reason=view.wording.say("totals", "whose_ticket")
            if entry.code == "no_buyer" and entry.day != BLANK
            else reason_for(entry, view.wording, settled),
        )
        for entry in pager.pick("excluded", found, place_of, START)
    ]


def _notices(view: View, asked: Asked, spent: Spent, whole: Sum) -> list[str]:
    summed = spent.summed
    say, by_category = view.wording.say, asked.by == "category" or bool(asked.category)
    entered = [e for e in summed if is_cost(e.path, e.type)]
    later = set()
    if asked.direction == "received":
        later = booked_later(view.db, view.scope, asked.taxpayer, asked.period)
    counts = {
        "partial": len(folders_left_out(view, asked.taxpayer)),
        "booked_later": len(later and later - {e.key for e in (*summed, *spent.left_out)}),
        "file_gone": sum(e.has(FILE_GONE) for e in summed),
        "proposed": whole.proposed * by_category,
        "uncategorised": sum(not e.category for e in summed) * bool(asked.category),
        "late": sum(bool(e.own_day) for e in summed),
        "iva_later": sum(e.has(accrual.IVA_LATER) for e in summed),
        "maybe_replaced": sum(e.has(swaps.MAYBE_REPLACED) for e in summed),
        "maybe_invoiced": sum(e.has(MAYBE_INVOICED) for e in entered),
        "total_too": len(list(totals_of_others(entered))),
        "entered_costs": len(entered),
        "capital_goods": sum(e.capital_good for e in summed),
    }
    found = [say("totals", f"basis_{asked.direction}")]
    return found + [say("totals", name, count) for name, count in counts.items() if count]
