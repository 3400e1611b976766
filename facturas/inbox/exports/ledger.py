"""AEAT's libros registro, as a workbook."""

import os
from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import chain

from facturas.books import ledger, ledger_checks
from facturas.books.entry import Entry
from facturas.books.ledger import Cell
from facturas.domain.errors import FacturasError, Sentence
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.exports import sheets
from facturas.inbox.exports.output import new_file
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.names import with_known_names
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.results import Notice
from facturas.inbox.results.upkeep import Exported
from facturas.store.periods import books_of

_LEDGER_BYTES = 4 * 1024 * 1024
_WARNINGS_LISTED = 50


def activity_of(view: View, taxpayer: str) -> str:
    client = view.journal.clients().get(taxpayer)
    if not client or not client.activity:
        name = "" if client else Sentence(" --name NAME")
        raise FacturasError(
            "The ledger needs the activity code of {taxpayer}. Give it with: facturas clients "
            "add {taxpayer}{name} --activity CODE (such as A036533).",
            taxpayer=taxpayer,
            name=name,
        )
    return client.activity


def write_sheets(path: bytes, rows: Mapping[str, list[list[Cell]]]) -> None:
    """By their names, the sheet of sales and then that of purchases."""
    designs = zip(rows.items(), (ledger.ISSUED, ledger.RECEIVED), strict=True)
    pages = {name: chain(zip(*columns, strict=True), own) for (name, own), columns in designs}
    with new_file(path) as temporary:
        sheets.write_xlsx(temporary, pages, 3, [16] * len(ledger.RECEIVED))
        if os.path.getsize(temporary) > _LEDGER_BYTES:
            raise FacturasError(
                "The ledger would pass AEAT's limit of 4 MB. Use `facturas export` for these books."
            )


def listed_warnings(view: View, refused: list[tuple[Entry, str]]) -> list[Notice]:
    return [
        Notice(
            path=shown(entry.path),
            part=entry.part,
            id=entry.document,
            code=code,
            reason=view.wording.say("ledger", code),
        )
        for entry, code in refused[:_WARNINGS_LISTED]
    ]


def export_ledger(view: View, path: bytes, taxpayer: str, quarter: Quarter) -> Exported:
    activity = activity_of(view, taxpayer)
    period = Period(date(quarter.year, 1, 1), quarter.period.last)
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    account = Account(view, taxpayer, period, books)
    settled = account.books.settled
    counted = with_known_names(view, taxpayer, settled.counted, books.closed_quarters)
    issued = list(ledger.issued_rows(counted, activity))
    received = list(ledger.received_rows(counted, activity))
    received += ledger.adjustment_rows(books.adjustments, activity)
    write_sheets(path, {"EXPEDIDAS": issued, "RECIBIDAS": received})
    rows, state, today = len(issued) + len(received), view.state(taxpayer), date.today()
    refused = [
        (entry, code)
        for entry in sorted(settled.counted, key=lambda entry: entry.place)
        for code in ledger_checks.warnings_on(entry, today)
    ]
    return Exported(
        output_path=shown(path),
        rows=rows,
        by_status={"ok": rows},
        changes_since_close=len(books.changes),
        excluded_counts=account.left_out_counts,
        warnings=listed_warnings(view, refused),
        warning_counts=Counter(code for _, code in refused),
        index=state,
        **readiness(account, state),
    )
