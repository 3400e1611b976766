"""What waits for a person, the most IVA first."""

from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.posting import findings_in
from facturas.books.settle import Settled
from facturas.domain.periods import Period
from facturas.inbox.access.paging import Key, Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.overview import flags_of, with_folders_in
from facturas.inbox.questions.summary import reason_for
from facturas.inbox.results import Notice, euros
from facturas.inbox.results.books import QueueItem, ReviewQueue
from facturas.store import documents, entries
from facturas.store.documents import START
from facturas.store.journal import Client
from facturas.store.periods import books_of

_FIRST: Key = (-(2**62), *START)


def everyones_queue(view: View, pager: Pager) -> ReviewQueue:
    after = pager.after("queue", _FIRST)
    found = documents.to_review(view.db, view.scope, after, pager.limit + 1) if after else []
    items = [
        QueueItem(
            path=shown(row.path),
            part=row.part,
            id=row.document,
            code=code,
            reason=f"{view.wording.say('excluded', code)} {view.wording.findings(findings_in(row.findings))}".strip(),
            invoice_number=row.number,
            issue_date=row.issue_date,
            party=row.issuer_name or row.issuer_tax_id,
            total=euros(row.total),
            vat_at_stake=abs(row.vat or 0) / 100,
        )
        for row, code in pager.take(
            "queue", found, lambda pair: (-abs(pair[0].vat or 0), *pair[0].place)
        )
    ]
    total = documents.count_to_review(view.db, view.scope)
    return ReviewQueue(
        total=total, documents=items, flags=[], next_cursor=pager.next_cursor, index=view.state()
    )


def taxpayers_queue(view: View, pager: Pager, taxpayer: str, period: Period) -> ReviewQueue:
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    own = [entry for entry in books.settled.left_out if entry.code in TO_REVIEW]
    others = [
        e for e in entries.unowned(view.db, view.scope, taxpayer, period) if e.code in TO_REVIEW
    ]
    if after := pager.after("queue", _FIRST):  # unreadable files come last: they show no IVA
        place = after[1:] if after[0] == 0 else START
        others += entries.blank(view.db, view.scope, taxpayer, place, pager.limit + 1, "unreadable")
    page = pager.pick("queue", own + others, lambda entry: (-abs(entry.vat), *entry.place), _FIRST)
    unattributed = entries.count_unattributed(view.db, view.scope, taxpayer, period)
    clients = view.journal.clients()
    client = clients.get(taxpayer, Client(taxpayer, ""))
    flags = flags_of(view, books, client, period, with_folders_in(view, clients))
    return ReviewQueue(
        total=len(own) + sum(count for code, count in unattributed.items() if code in TO_REVIEW),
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
        vat_at_stake=abs(entry.vat) / 100,
    )
