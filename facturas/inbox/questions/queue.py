"""What waits for a person, the most IVA first."""

from datetime import timedelta

from facturas.books import bearing
from facturas.books.entry import Entry
from facturas.books.posting import findings_in
from facturas.books.returns.counterparties import lacks_its_buyer
from facturas.books.settle import Settled
from facturas.books.waiting import QUEUED, at_stake, known_stake, urgency
from facturas.domain.periods import Period
from facturas.inbox.access.paging import Key, Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.overview import flags_of, with_folders_in
from facturas.inbox.questions.summary import reason_for
from facturas.inbox.results import Notice, euros
from facturas.inbox.results.books import QueueItem, ReviewQueue
from facturas.store import documents, receipts
from facturas.store.documents import START, StoredDocument
from facturas.store.journal import Client
from facturas.store.periods import books_of

_FIRST: Key = (-(2**62), *START)
_YEAR = timedelta(days=364)  # from its first day to its last


def everyones_queue(view: View, pager: Pager) -> ReviewQueue:
    # Whether a receipt waits depends on other documents, so the index cannot mark it.
    waiting = receipts.to_review(view.db, view.scope, view.clients)
    found: list[tuple[Key, QueueItem]] = []
    if after := pager.after("queue", _FIRST):
        rows = documents.to_review(view.db, view.scope, after, pager.limit + 1)
        found = [((-stake, *row.place), _row(view, row, code, stake)) for row, code, stake in rows]
        found += [(_position(entry), _item(view, entry, Settled())) for entry in waiting]
    items = [item for _, item in pager.pick("queue", found, lambda pair: pair[0], _FIRST)]
    total = documents.count_to_review(view.db, view.scope) + len(waiting)
    return ReviewQueue(
        total=total, documents=items, flags=[], next_cursor=pager.next_cursor, index=view.state()
    )


def _position(entry: Entry) -> Key:
    return -urgency(entry), *entry.place


def _row(view: View, row: StoredDocument, code: str, stake: int) -> QueueItem:
    return QueueItem(
        path=shown(row.path),
        part=row.part,
        id=row.document,
        code=code,
        reason=_reason(view, code, row.findings),
        invoice_number=row.number,
        issue_date=row.issue_date,
        party=row.issuer_name or row.issuer_tax_id,
        total=euros(row.total),
        vat_at_stake=known_stake(stake) / 100,
    )


def _reason(view: View, code: str, findings: str) -> str:
    causes = "" if code == "unsupported" else view.wording.findings(findings_in(findings))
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
        others += unplaced.blank(after[1:] if after[0] == 0 else START, pager.limit + 1, QUEUED)
    page = pager.pick("queue", own + others, _position, _FIRST)
    clients = view.clients
    client = clients.get(taxpayer, Client(taxpayer, ""))
    flags = flags_of(view, books, client, period, with_folders_in(view, clients))
    return ReviewQueue(
        total=len(own) + sum(unplaced.counts[code] for code in QUEUED),
        documents=[_item(view, entry, books.settled) for entry in page],
        flags=[
            Notice(
                path=shown(flag.path),
                code=flag.code,
                reason=view.wording.say("notice", flag.code, *flag.values),
            )
            for flag in pager.pick(
                "flags", flags, lambda f: (f.path, f.code, " ".join(f.values)), (b"", "", "")
            )
        ],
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
