"""Which receipts pay an invoice that the index holds."""

import json
from collections.abc import Collection, Iterable, Sequence
from sqlite3 import Connection

from facturas.books import bearing
from facturas.books.entry import UNDATED, Entry
from facturas.books.receipts import (
    INVOICED,
    KEY_START,
    RECEIPT,
    beside_its_invoice,
    invoices_paid,
    is_accepted,
)
from facturas.books.settle import settle
from facturas.store import documents, entries, search, sql
from facturas.store.scope import Scope


def _with_same_parties(
    db: Connection, scope: Scope, taxpayer: str, receipts: Sequence[Entry]
) -> list[Entry]:
    """The entries that these receipts could pay, and the other receipts that could pay those."""
    days = sorted(entry.day for entry in receipts)
    around = ("1", UNDATED)  # every day: one with no date may print the number of any invoice
    if days[-1] != UNDATED:
        around = str(int(days[0][:4]) - 1), str(int(days[-1][:4]) + 2)
    where = f"""entries e WHERE taxpayer = ? AND day BETWEEN ? AND ?
        AND counterparty IN (SELECT value FROM json_each(?)) AND {scope.sql("+path")}"""
    parties = json.dumps(list({entry.counterparty for entry in receipts}))
    return entries.select(db, where, taxpayer, *around, parties)


def _paid(db: Connection, among: Iterable[Entry]) -> dict[str, Entry]:
    def text_of(receipt: Entry) -> str:
        query = "SELECT id FROM documents WHERE path = ? AND ordinal = ?"
        id = sql.value(db, query, receipt.place)
        return search.text_of(db, id, documents.by_rowid(db, id))

    return invoices_paid(among, text_of)


def paid_by(
    db: Connection, scope: Scope, taxpayer: str, found: Iterable[Entry]
) -> dict[str, Entry]:
    """By key, the invoice that each unbooked receipt among one taxpayer's entries pays, if any."""
    if not (receipts := [entry for entry in found if entry.code == RECEIPT]):
        return {}
    paid = _paid(db, _with_same_parties(db, scope, taxpayer, receipts))
    return {entry.key: paid[entry.key] for entry in receipts if entry.key in paid}


def counted_once(db: Connection, scope: Scope, taxpayer: str, own: list[Entry]) -> list[Entry]:
    """The same entries, but an accepted receipt whose invoice has since come is left out."""
    if not (accepted := [entry for entry in own if is_accepted(entry)]):
        return own
    return _unbooked(own, _paid(db, _with_same_parties(db, scope, taxpayer, accepted)))


def _unbooked(own: Iterable[Entry], paid: dict[str, Entry]) -> list[Entry]:
    return [
        beside_its_invoice(e, paid[e.key]) if e.key in paid and is_accepted(e) else e for e in own
    ]


def to_review(db: Connection, scope: Scope, clients: Collection[str]) -> list[Entry]:
    """Each receipt that holds back a client's return. With no clients, that of whoever pays it."""
    where = f"""entries e INDEXED BY entries_receipts
        WHERE (code = '{RECEIPT}' OR key GLOB '{KEY_START}*') AND {scope.sql("+path")}"""
    by_taxpayer: dict[str, list[Entry]] = {}
    for entry in entries.select(db, where):
        if entry.taxpayer in clients if clients else entry.side == "received":
            by_taxpayer.setdefault(entry.taxpayer, []).append(entry)
    found: list[Entry] = []
    for taxpayer, receipts in by_taxpayer.items():
        near = _with_same_parties(db, scope, taxpayer, receipts)
        paid, places = _paid(db, near), {entry.place for entry in receipts}
        settled = settle(e for e in _unbooked(near, paid) if e.code != RECEIPT or e.key not in paid)
        waiting = [entry for entry in settled.left_out if entry.code == INVOICED]
        found += [e for e in waiting + bearing.receipts_needed(settled) if e.place in places]
    return list({entry.place: entry for entry in found}.values())


def invoice_paid_by(db: Connection, scope: Scope, own: Iterable[Entry]) -> str | None:
    """From one document's entries, the number of the invoice that it pays. None if it pays none."""
    for entry in own:
        if invoice := paid_by(db, scope, entry.taxpayer, [entry]).get(entry.key):
            return invoice.number or ""
    return None
