"""Which receipts pay an invoice that the index holds."""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from facturas.books.entry import UNDATED, Entry
from facturas.books.receipts import RECEIPT, invoices_paid
from facturas.store import entries, search, sql
from facturas.store.scope import Scope


def paid_by(
    db: Connection, scope: Scope, taxpayer: str, found: Iterable[Entry]
) -> dict[str, Entry]:
    """By key, the invoice that each receipt among one taxpayer's entries pays, if there is one."""
    if not (receipts := [entry for entry in found if entry.code == RECEIPT]):
        return {}

    def text_of(receipt: Entry) -> str:
        query = "SELECT id FROM documents WHERE path = ? AND ordinal = ?"
        return search.text_of(db, sql.value(db, query, receipt.place))

    days = sorted(entry.day for entry in receipts)
    around = ("1", UNDATED)  # every day: one with no date may print the number of any invoice
    if days[-1] != UNDATED:
        around = str(int(days[0][:4]) - 1), str(int(days[-1][:4]) + 2)
    where = f"""entries e WHERE taxpayer = ? AND day BETWEEN ? AND ?
        AND counterparty IN (SELECT value FROM json_each(?)) AND {scope.sql("+path")}"""
    parties = json.dumps(list({entry.counterparty for entry in receipts}))
    return invoices_paid(entries.select(db, where, taxpayer, *around, parties), text_of)


def invoice_paid_by(db: Connection, scope: Scope, own: Iterable[Entry]) -> str | None:
    """From one document's entries, the number of the invoice that it pays. None if it pays none."""
    for entry in own:
        if invoice := paid_by(db, scope, entry.taxpayer, [entry]).get(entry.key):
            return invoice.number or ""
    return None
