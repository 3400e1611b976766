"""A spreadsheet's table as it was typed, and as a choice of columns would read it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from facturas.books import told
from facturas.domain.errors import NotFound
from facturas.domain.money import rate_text
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.results import euros
from facturas.inbox.results.settling import Grid, ReadRow, SheetChoice, SheetPreview
from facturas.inbox.wording import Wording
from facturas.store.journal import Owners
from facturas.store.lists import WithRows

if TYPE_CHECKING:
    from facturas.reader.lists.documents import TableDocuments
    from facturas.reader.lists.invoices import Row
    from facturas.reader.lists.listing import Listing

_ROWS_SHOWN, _NEIGHBOURS, _MOST_COLUMNS = 8, 6, 60
_PER_RATE = [f"{cell}_{rate}" for rate in (21, 10, 4, 0) for cell in ("total", "base", "vat")]
_PER_RATE += [f"surcharge_{rate}" for rate in (21, 10, 4)]


def is_table(file: OpenedDocument) -> bool:
    return bool(file.as_read.listed and file.as_read.listed.kind == "sheet")


def table_of(file: OpenedDocument) -> "tuple[TableDocuments, tuple[int, ...]] | None":
    """The table that the document is or lies in, and the numbers of its own rows."""
    reading = file.as_read
    tables = file.content.tables if isinstance(file.content, WithRows) else []
    for each in (table for table in tables if table.member == reading.member):
        if not reading.listed or (is_table(file) and each.part == reading.part):
            return each, ()
        if found := re.fullmatch(re.escape(each.prefix) + r"row (\d+)", reading.part or ""):
            number = int(found[1])
            if row := next((row for row in each.rows if row.numbers[0] == number), None):
                return each, row.numbers
    return None


def grid_of(each: "TableDocuments", own: tuple[int, ...]) -> Grid:
    """Its first rows, or those around `own`."""
    from facturas.reader.lists.tables import cell_at, letters_of

    table = each.table
    numbers = table.body[:_ROWS_SHOWN]
    if own:
        at = table.body.index(own[0])
        numbers = sorted({*table.body[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1], *own[:50]})
    columns = range(min(len(table.keys), _MOST_COLUMNS))
    return Grid(
        titles=[title for title in (table.sheet.name, *table.titles) if title],
        letters=[letters_of(column) for column in columns],
        labels=[str(cell_at(table.labels, column)) for column in columns],
        rows=[(n, [cell_at(table.row(n), column) for column in columns]) for n in numbers],
        own=own,
        total_rows=len(table.body),
    )


def _fields(listing: "Listing") -> list[str]:
    from facturas.reader.lists.columns import FIELDS

    return list(dict.fromkeys([*FIELDS, *_PER_RATE, *listing.columns.of]))


def as_typed(each: "TableDocuments", choice: SheetChoice) -> dict[str, str]:
    """As `decide --column` takes it. A field with no column is cleared: she saw it unused."""
    from facturas.reader.lists.tables import letters_of

    typed: dict[str, str] = {}
    if choice.columns is not None:
        for column, name in enumerate(choice.columns):
            if name:
                typed[name] = "+".join(filter(None, (typed.get(name), letters_of(column))))
        # Of a very wide table she sees only the first columns.
        unseen = [n for n, own in each.listing.columns.of.items() if min(own) >= _MOST_COLUMNS]
        typed |= {name: "" for name in _fields(each.listing) if name not in (*typed, *unseen)}
    if choice.rate and not typed.get("vat_rate"):
        typed = {"vat_rate": ""} | typed | {"vat_rate": f"{choice.rate}%"}
    return ({"date_order": choice.date_order} if choice.date_order else {}) | typed


def _kind_in_force(view: View, file: OpenedDocument, each: "TableDocuments") -> str:
    from facturas.reader.lists.listing import side_of

    facts = view.journal.facts(told.FACT, each.owner, each.table.signature)
    if said := told.meaning_for(facts, file.path.hex(), side_of(each.table, each.names)):
        return str(said.value["kind"])
    return "" if any(d.says == "sheet_unclear" for d in each.listing.doubts) else each.listing.kind


def sheet_preview(view: View, file: OpenedDocument, choice: SheetChoice | None) -> SheetPreview:
    """With no choice, as the table is read now."""
    from facturas.reader.lists.columns import parse_chosen
    from facturas.reader.lists.listing import ACCEPTABLE, read_table

    if not (found := table_of(file)):
        raise NotFound
    each, grid = found[0], grid_of(found[0], ())
    listing, doubts = each.listing, each.doubts
    if choice is None:
        choice = SheetChoice(_kind_in_force(view, file, each), owner=each.owner)
    elif choice.kind in told.SHEET_KINDS and choice.kind != "other":
        chosen = parse_chosen(each.table, choice.kind, as_typed(each, choice))
        owner = choice.owner or each.owner
        listing = read_table(each.table, owner, each.names, choice.kind, chosen)  # type: ignore[arg-type]
        doubts = listing.doubts
    field_at = {column: name for name, own in listing.columns.of.items() for column in own}
    rate, rows = listing.columns.rate, [] if choice.kind == "other" else listing.rows
    choice = replace(
        choice,
        columns=tuple(field_at.get(column, "") for column in range(len(grid.letters))),
        rate=choice.rate or ("" if rate is None else rate_text(rate)),
        date_order=choice.date_order or listing.columns.date_order,
    )
    held = [doubt.says for doubt in each.doubts if doubt.id == "sheet"]
    return SheetPreview(
        id=file.id,
        path=shown(file.path),
        part=each.part,
        grid=grid,
        choice=choice,
        fields=_fields(listing),
        rows=_read_rows(rows[:_ROWS_SHOWN], listing.kind, view.wording),
        documents=len(rows),
        total=sum(row.invoice.total or 0 for row in rows) / 100,
        doubts=[] if choice.kind == "other" else list(map(view.wording.finding, doubts)),
        needs_owner=not Owners(view.journal).of(file.path),
        is_waiting=is_table(file) and not each.excluded_by,
        may_accept=is_table(file) and bool(held) and ACCEPTABLE.issuperset(held),
        excluded_by=each.excluded_by,
    )


def _read_rows(rows: "Sequence[Row]", kind: str, wording: Wording) -> list[ReadRow]:
    return [
        ReadRow(
            number=row.numbers[0],
            issue_date=i.issue_date.isoformat() if i.issue_date else None,
            invoice_number=i.number,
            party=(i.issuer_name or i.issuer_tax_id)
            if kind == "purchases"
            else (i.recipient_name or i.recipient_tax_id),
            base=euros(i.base),
            vat=i.vat_total / 100,
            total=euros(i.total),
            failure="" if kind == "purchases" else wording.findings(row.failures()[:1]),
        )
        for row in rows
        for i in [row.invoice]
    ]
