"""Documents, or a taxpayer's books, as the rows of a spreadsheet."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal

from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.books.exchange import Conversion
from facturas.books.ledger import Cell
from facturas.books.totals import booked_total, totals_of
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.exports import sheets
from facturas.inbox.exports.output import new_file
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.listing import failed_checks
from facturas.inbox.questions.names import with_known_names
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.results.upkeep import Exported
from facturas.inbox.wording import Wording
from facturas.store import costs, documents
from facturas.store.documents import StoredDocument
from facturas.store.periods import books_of

# Each column with its width in a workbook.
_COLUMNS = {
    "path": 50, "type": 17, "status": 14, "invoice_number": 24, "issue_date": 12, "issuer_tax_id": 15,
    "recipient_tax_id": 17, "base_amount": 14, "vat_total": 12, "irpf_amount": 13, "total": 13,
    "failed_checks": 30, "part": 14, "issuer_name": 34, "recipient_name": 34, "operation_date": 15,
    "currency": 10, "tax_system": 12, "vat_rate": 10, "surcharge_amount": 18, "other_amount": 14,
}  # fmt: skip
_BOOK_COLUMNS = {"direction": 10, "quarter": 10, "deductible_vat": 15, "left_out_of_303": 18}
# These sum to the summary's two sides and its result. A self-assessed purchase is on both sides.
_SUMMED_COLUMNS = {"deductible_base": 16, "accrued_base": 14, "accrued_vat": 13, "net_vat": 12}


# By the file's ending. Each takes a file name, the rows and the columns' widths.
WRITERS: dict[str, Callable[[str, Iterable[list[Cell]], list[int]], None]] = {
    ".csv": lambda name, rows, _: sheets.write_csv(name, rows),
    ".xlsx": lambda name, rows, widths: sheets.write_xlsx(name, {"facturas": rows}, 1, widths),
}


def _money(cents: int | None) -> Decimal | None:
    return None if cents is None else Decimal(cents).scaleb(-2)


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


def _in_file(view: View) -> Wording:
    return Wording(view.workspace.export_language, view.wording.ocr)


def _cells(row: StoredDocument, wording: Wording, by_rate: bool) -> Iterator[list[Cell]]:
    """With a row for each rate, only the first has the invoice's total, so that the columns add up."""
    whole = row.lines[0][0] if len(row.lines) == 1 else None, row.base, row.vat, row.surcharge
    for position, (rate, base, vat, surcharge) in enumerate(
        row.lines if by_rate and row.lines else [whole]
    ):
        irpf, other, total = (None, None, None) if position else (row.irpf, row.other, row.total)
        yield [
            *(shown(row.path), row.type, row.status, row.number, _day(row.issue_date)),
            *(
                row.issuer_tax_id,
                row.recipient_tax_id,
                _money(base),
                _money(vat),
                _money(irpf),
                _money(total),
            ),
            *(
                " | ".join(failed_checks(row, wording)),
                row.part,
                row.issuer_name,
                row.recipient_name,
            ),
            *(
                _day(row.operation_date),
                row.currency,
                row.tax_system,
                _money(rate),
                _money(surcharge),
                _money(other),
            ),
        ]


def _write(
    view: View,
    path: bytes,
    columns: dict[str, int],
    rows: Iterable[list[Cell]],
    left_out: Counter[str],
) -> Exported:
    by_status: Counter[str] = Counter()

    def counted() -> Iterator[list[Cell]]:
        yield list(columns)
        for row in rows:
            by_status[str(row[2])] += 1
            yield row

    with new_file(path) as name:
        ending = os.fsdecode(path[path.rindex(b".") :]).lower()
        WRITERS[ending](name, counted(), list(columns.values()))
    return Exported(
        output_path=shown(path),
        rows=by_status.total(),
        by_status=by_status,
        excluded_counts=left_out,
        index=view.state(),
    )


def export_documents(view: View, path: bytes, period: Period | None, by_rate: bool) -> Exported:
    """Every document. With a period, one whose date is unknown is kept, since it may belong."""
    first, last = (str(period.first), str(period.last)) if period else ("", "9")
    rows = (
        row
        for row in documents.listed(view.db, view.scope)
        if first <= (row.issue_date or first) <= last
    )
    wording = _in_file(view)
    return _write(
        view,
        path,
        _COLUMNS,
        (cells for row in rows for cells in _cells(row, wording, by_rate)),
        Counter(),
    )


def export_books(view: View, path: bytes, taxpayer: str, period: Period, by_rate: bool) -> Exported:
    """A taxpayer's invoices, each once, with the amounts as they are booked."""
    books = books_of(view.db, view.journal, view.scope, taxpayer, period)
    account = Account(view, taxpayer, period, books)
    settled = account.books.settled
    left_out = Counter(entry.code for entry in settled.left_out if entry.code not in OUTSIDE_IVA)
    left_out += account.unplaced.counts
    left_out += Counter(entered_cost=len(costs.entered_in(view.db, view.scope, taxpayer, period)))
    # These follow their files, for as long as they have one.
    outside = [entry for entry in (*settled.left_out, *books.kept) if entry.code in OUTSIDE_IVA]
    named = with_known_names(view, taxpayer, settled.counted, books.closed_quarters)
    named += with_known_names(view, taxpayer, outside)
    rows = (
        cells
        for entry in sorted(named, key=lambda e: e.place)
        for cells in _booked(view, entry, by_rate)
    )
    written = _write(view, path, _COLUMNS | _BOOK_COLUMNS | _SUMMED_COLUMNS, rows, left_out)
    state = view.state(taxpayer)
    known = {"changes_since_close": len(books.changes), "index": state}
    return written.model_copy(update=known | readiness(account, state))


def _booked(view: View, entry: Entry, by_rate: bool) -> Iterator[list[Cell]]:
    # A filed invoice stays in its closed quarter even when its file is gone.
    filed = _row_from(entry)
    live = documents.in_file(view.db, entry.path, entry.document)
    row = live if live and _identity(live) == _identity(filed) else filed
    is_sale = entry.side == "issued"
    row = row._replace(
        issuer_name=row.issuer_name if is_sale else entry.name,
        recipient_name=entry.name if is_sale else row.recipient_name,
        status="ok",
        findings="",
        base=entry.base,
        vat=entry.vat,
        surcharge=sum(line.surcharge for line in entry.lines),
        irpf=entry.irpf,
        total=booked_total(entry),
        lines=[(line.rate, line.base, line.vat, line.surcharge) for line in entry.lines],
    )
    if entry.conversion and Conversion.parse(entry.conversion).source:  # it is booked in euros
        charged = sum(line.charged for line in entry.lines)
        other = row.other and (entry.total or 0) - charged + entry.irpf
        row = row._replace(currency="EUR", other=other)
    parts = [entry._replace(lines=(line,)) for line in entry.lines if by_rate] or [entry]
    for cells, part in zip(_cells(row, _in_file(view), by_rate), parts, strict=True):
        totals = totals_of([] if entry.code else [part])
        bought, accrues = entry.side == "received", bool(totals.accrued.by_rate)
        yield [
            *cells,
            entry.side,
            str(Quarter.of_text(entry.day)),
            _money(totals.deductible.vat if bought else None),
            entry.code,
            _money(totals.deductible.base if bought else None),
            _money(totals.accrued.base if accrues else None),
            _money(totals.accrued.vat if accrues else None),
            _money(totals.net),
        ]


def _identity(row: StoredDocument) -> tuple[str | None, ...]:
    return row.number, row.issue_date, row.issuer_tax_id, row.recipient_tax_id


def _row_from(entry: Entry) -> StoredDocument:
    """What an entry alone tells of its document. The caller fills in the amounts."""
    ours, theirs = (entry.taxpayer, None), (entry.counterparty or None, entry.name)
    issuer, recipient = (ours, theirs) if entry.side == "issued" else (theirs, ours)
    (issuer_tax_id, issuer_name), (recipient_tax_id, recipient_name) = issuer, recipient
    return StoredDocument(
        path=entry.path, ordinal=entry.ordinal, document=entry.document, part=entry.part,
        type=entry.type, confidence=1.0, status="ok", origin="text", findings="", decisions=(),
        number=entry.number, issue_date=entry.issue_date, operation_date=entry.operation_date,
        issuer_tax_id=issuer_tax_id, issuer_name=issuer_name,
        recipient_tax_id=recipient_tax_id, recipient_name=recipient_name,
        currency="EUR", tax_system="IVA",
        base=0, vat=0, surcharge=0, irpf=0, other=None, total=0, lines=[],
    )  # fmt: skip
