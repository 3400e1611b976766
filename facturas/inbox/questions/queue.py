"""What waits for a person, in groups that one decision would settle, the most IVA first."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from facturas.books import bearing
from facturas.books.entry import Entry
from facturas.books.flags import Flag
from facturas.books.posting import findings_in
from facturas.books.receipts import RECEIPT
from facturas.books.returns.counterparties import lacks_its_buyer
from facturas.books.settle import Settled
from facturas.books.waiting import QUEUED, at_stake, known_stake, urgency
from facturas.domain.periods import Period
from facturas.inbox.access.paging import Key, Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions import unprinted
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.overview import flags_of, with_folders_in
from facturas.inbox.questions.summary import reason_for
from facturas.inbox.results import Notice, euros
from facturas.inbox.results.books import QueueGroup, QueueItem, ReviewQueue
from facturas.store import documents, entries, overlapping, queue, receipts
from facturas.store.documents import START, Place, StoredDocument
from facturas.store.journal import Client
from facturas.store.periods import books_of

_FIRST: Key = (-(2**62), *START, -(2**62), *START)
_YEAR = timedelta(days=364)  # from its first day to its last
_GROUPED = ("needs_review", RECEIPT)


@dataclass(frozen=True, slots=True)
class _Waiting:
    place: Place
    urgency: int
    group: str
    item: Callable[[], QueueItem]  # only those on the page are worded


def _page(pager: Pager, waiting: list[_Waiting]) -> tuple[list[QueueItem], list[QueueGroup]]:
    """The group with the most at stake first. A document by itself is a group of one."""
    groups: dict[object, list[_Waiting]] = {}
    for each in sorted(waiting, key=lambda w: (-w.urgency, w.place)):
        groups.setdefault(each.group or each.place, []).append(each)
    keyed = []
    for members in groups.values():
        head = -sum(w.urgency for w in members), *min(w.place for w in members)
        keyed += [((*head, -w.urgency, *w.place), w) for w in members]
    page = [w for _, w in pager.pick("queue", keyed, lambda pair: pair[0], _FIRST)]
    shared = {w.group: groups[w.group] for w in page if w.group and len(groups[w.group]) > 1}
    items = [w.item() for w in page]
    for item, each in zip(items, page, strict=True):
        item.group = each.group if each.group in shared else None
    return items, [_group(members) for members in shared.values()]


def _group(members: list[_Waiting]) -> QueueGroup:
    first = members[0].item()
    return QueueGroup(
        id=members[0].group,
        documents=len(members),
        vat_at_stake=sum(known_stake(each.urgency) for each in members) / 100,
        party=first.party,
        path=first.path,
        part=first.part,
    )


def _of_entry(view: View, entry: Entry, settled: Settled) -> _Waiting:
    group = queue.group_at(view.db, entry.place) if entry.code in _GROUPED else ""
    return _Waiting(entry.place, urgency(entry), group, partial(_item, view, entry, settled))


def _of_row(view: View, found: queue.Waiting) -> _Waiting:
    def item() -> QueueItem:
        return _row(view, documents.by_rowid(view.db, found.rowid), found.code, found.stake)

    return _Waiting(found.place, found.stake, found.group, item)


def everyones_queue(view: View, pager: Pager) -> ReviewQueue:
    # Whether a receipt or takings wait depends on other documents, so the index cannot mark it.
    unbooked = receipts.to_review(view.db, view.scope, view.clients)
    unbooked += overlapping.to_review(view.db, view.journal, view.scope, view.clients)
    waiting = [_of_entry(view, entry, Settled()) for entry in unbooked]
    if after := pager.after("queue", _FIRST):
        # The first of each may be the one on which the last page ended.
        rows = queue.ungrouped(view.db, view.scope, after[:3], pager.limit + 2)
        rows += queue.grouped(view.db, view.scope, after[:2], pager.limit + 2)
        waiting += [_of_row(view, row) for row in rows]
    items, groups = _page(pager, waiting)
    return ReviewQueue(
        total=queue.count(view.db, view.scope) + len(unbooked),
        documents=items,
        groups=groups,
        flags=_notices(view, pager, unprinted.flags(view)),
        next_cursor=pager.next_cursor,
        index=view.state(),
    )


def _notices(view: View, pager: Pager, flags: Iterable[Flag]) -> list[Notice]:
    page = pager.pick("flags", flags, lambda f: (f.path, f.code, " ".join(f.values)), (b"", "", ""))
    return [
        Notice(
            path=shown(flag.path),
            part=flag.part,
            id=flag.document,
            code=flag.code,
            reason=view.wording.say("notice", flag.code, *flag.values),
        )
        for flag in page
    ]


def _row(view: View, row: StoredDocument, code: str, stake: int) -> QueueItem:
    findings = row.findings
    if code == "currency":  # the reading is sound, and only its entry knows what it lacks
        own = entries.of_file(view.db, row.path, [row.ordinal])
        findings = next((entry.findings for entry in own if entry.code == code), "")
    return QueueItem(
        path=shown(row.path),
        part=row.part,
        id=row.document,
        code=code,
        reason=_reason(view, code, findings),
        invoice_number=row.number,
        issue_date=row.issue_date,
        party=row.issuer_name or row.issuer_tax_id,
        total=euros(row.total),
        vat_at_stake=known_stake(stake) / 100,
    )


def _reason(view: View, code: str, findings: str) -> str:
    causes = view.wording.findings(findings_in(findings))
    return f"{view.wording.say('excluded', code)} {causes}".strip()


def taxpayers_queue(view: View, pager: Pager, taxpayer: str, period: Period) -> ReviewQueue:
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    account = Account(view, taxpayer, period, books)
    books, unplaced = account.books, account.unplaced
    own = bearing.queued(books.settled)
    if period.last - period.first >= _YEAR:  # these hold back modelo 347 alone, which is yearly
        unnamed = filter(lacks_its_buyer, books.settled.counted)
        own += [entry._replace(code="recipient_unknown") for entry in unnamed]
    others = [entry for entry in unplaced.unowned() if entry.code in QUEUED]
    if after := pager.after("queue", _FIRST):  # unread files come last: they show no IVA
        others += unplaced.blank(after[1:3] if after[0] == 0 else START, pager.limit + 1, QUEUED)
    items, groups = _page(pager, [_of_entry(view, e, books.settled) for e in own + others])
    clients = view.clients
    client = clients.get(taxpayer, Client(taxpayer, ""))
    flags = flags_of(view, books, client, period, with_folders_in(view, clients))
    return ReviewQueue(
        total=len(own) + sum(unplaced.counts[code] for code in QUEUED),
        documents=items,
        groups=groups,
        flags=_notices(view, pager, flags),
        next_cursor=pager.next_cursor,
        index=view.state(),
    )


def _item(view: View, entry: Entry, settled: Settled) -> QueueItem:
    return QueueItem(
        path=shown(entry.path),
        part=entry.part,
        id=entry.document,
        code=entry.code,
        reason=reason_for(entry, view.wording, settled),
        invoice_number=entry.number,
        issue_date=entry.issue_date,
        party=entry.name or entry.counterparty or None,
        total=euros(entry.total),
        vat_at_stake=at_stake(entry) / 100,
    )
