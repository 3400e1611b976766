"""A search: its documents, how many they are, and what a taxpayer's add up to."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from functools import lru_cache

from facturas.books.entry import BLANK, OUTSIDE_IVA, UNDATED, Entry
from facturas.books.settle import Settled, settle
from facturas.books.totals import booked_total
from facturas.domain.invoice import compact
from facturas.domain.periods import ALL_TIME, Period
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.listing import row_fields
from facturas.inbox.results.books import Direction
from facturas.inbox.results.documents import Hit, Hits, HitSum
from facturas.store import documents, entries, receipts, search
from facturas.store.documents import START

MOST_COUNTED = 10_000
_LOOKED_AT, _SNIPPET = 5000, 140  # letters
_compacted = lru_cache(maxsize=4096)(compact)  # the hits of one search share most words


def find(view: View, pager: Pager, query: search.Query) -> Hits:
    if query.taxpayer:
        query = replace(query, taxpayers_folders=view.journal.folders_of(query.taxpayer))
    found = search.Matches(view.db, view.scope, query, MOST_COUNTED + 1)
    counted = len(found.latest) <= MOST_COUNTED
    result = Hits(
        documents=_page(view, pager, found, query.words or query.party or query.number),
        total_documents=len(found.latest) if counted else None,
        omitted=["documents"] * bool(pager.omitted),
        next_cursor=pager.next_cursor,
        index=view.state(query.taxpayer or None),
    )
    if not counted:
        result.notices.append(view.wording.say("search", "too_many", MOST_COUNTED))
    elif query.taxpayer:
        result.sums, result.not_summed = _sums(view, query.taxpayer, found.latest)
        result.notices += [view.wording.say("search", "as_invoiced")] * bool(result.sums)
        if unsearchable := search.count_unsearchable(view.db, view.scope, query):
            result.notices.append(view.wording.say("search", "unsearchable", unsearchable))
    return result


def _page(view: View, pager: Pager, found: search.Matches, sought: str) -> list[Hit]:
    """Matches come in windows, the latest indexed first, each in path order."""
    if not (position := pager.after("hits", (search.NEWEST, *START))):
        return []
    before, *after = position
    window = found.window(before)
    later = [match for match in window if match.place > tuple(after)]
    page = pager.take("hits", later, lambda match: (before, *match.place))
    if len(page) == len(later) and len(window) == search.WINDOW:
        pager.resume("hits", (min(match.rowid for match in window), *START))
    return [
        Hit(
            **row_fields(row, view.wording),
            issuer_name=row.issuer_name,
            recipient_name=row.recipient_name,
            untrusted_snippet=_snippet(
                search.text_of(view.db, id, row, _LOOKED_AT + _SNIPPET), sought
            ),
        )
        for _, id in page
        for row in [documents.by_rowid(view.db, id)]
    ]


def _snippet(text: str, sought: str) -> str:
    first = next(filter(None, map(compact, sought.split())), "")
    words = re.finditer(r"\S+", text[:_LOOKED_AT])
    found = (word.start() for word in words if first in _compacted(word[0]))
    start = text.rfind(" ", 0, max(0, next(found, 0) - 40)) + 1
    return " ".join(text[start : start + _SNIPPET].split())


def _sums(view: View, taxpayer: str, rowids: list[int]) -> tuple[list[HitSum], dict[str, int]]:
    """Every match is in a sum, or is counted under the reason why it is not."""
    found = search.entries_of(view.db, taxpayer, rowids)
    own = [entry for entry in found if entry.side != "misfiled" and entry.day != BLANK]
    settled, places = _settled(view, taxpayer, own), {entry.place for entry in own}
    # The copy that counts may lack the words that were sought, as an e-invoice beside its PDF does.
    spare = {entry.key for entry in settled.left_out if entry.code == "duplicate"}
    copies = {c.place: c for key in spare for c in settled.copies.get(key, ())}
    if others := [copy for place, copy in copies.items() if place not in places]:
        settled = _settled(view, taxpayer, own + others)
    reasons = Counter(
        e.code for e in settled.left_out if e.code not in OUTSIDE_IVA and e.place in places
    )
    reasons.update(
        "misfiled" if e.side == "misfiled" else e.code for e in found if e.place not in places
    )
    reasons["duplicate"] -= sum(entry.place not in places for entry in settled.sound)
    reasons["other_taxpayer"] = len(rowids) - len({entry.place for entry in found})
    sums = [_sum(side, settled.sound) for side in ("issued", "received")]
    return [each for each in sums if each.documents], dict(sorted((+reasons).items()))


def _settled(view: View, taxpayer: str, own: list[Entry]) -> Settled:
    days = [date.fromisoformat(entry.day) for entry in own if entry.day != UNDATED]
    span = Period(min(days), max(days)) if days else Period(ALL_TIME.first, ALL_TIME.first)
    own = receipts.counted_once(view.db, view.scope, taxpayer, own)
    return settle(own, entries.related(view.db, view.scope, taxpayer, span, own))


def _sum(side: Direction, sound: list[Entry]) -> HitSum:
    chosen = [entry for entry in sound if entry.side == side]
    charged = [line.vat for entry in chosen for line in entry.lines if not line.self_assessed]
    return HitSum(
        direction=side,
        documents=len(chosen),
        base_amount=sum(entry.base for entry in chosen) / 100,
        vat_amount=sum(charged) / 100,
        irpf_amount=sum(entry.irpf for entry in chosen) / 100,
        total=sum(booked_total(entry) or 0 for entry in chosen) / 100,
    )
