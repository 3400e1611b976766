"""A table's documents: one for each row, and one for the table itself while it waits."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat

from facturas.domain.content import Member
from facturas.domain.findings import Finding, failed, refusal
from facturas.domain.invoice import Invoice, Listed, Reading, compact
from facturas.reader.lists.invoices import Row
from facturas.reader.lists.listing import BESIDE_THE_ROWS, Listing
from facturas.reader.lists.tables import Table, books_in
from facturas.reader.lists.values import text_of

MOST_TABLES = 400  # a tab for each day of a year
_ROWS_SHOWN = 15  # in the text of a whole table


def stored_reading(member: Member) -> tuple[Reading, bool]:
    """All that can be said of a workbook without knowing whose it is, and whether it is books."""
    tables, nature = books_in(member.sheets)
    reading = Reading(origin="sheet", listed=Listed("sheet"))
    if len(tables) > MOST_TABLES:
        return Reading(problem=refusal("too_many_tables", str(MOST_TABLES))), True
    if tables:
        doubt = failed("sheet", "sheet_needs_index")
        return replace(reading, type="invoice", invoice=Invoice(), doubts=(doubt,)), True
    return replace(reading, type="bank_statement") if nature == "bank_statement" else reading, False


@dataclass
class TableDocuments:
    """Its own document comes first, if it has one. Readings are made when they are asked for."""

    table: Table
    listing: Listing
    owner: str
    names: Sequence[str]  # its folder's and its file's
    member: int
    part: str | None  # of the table's own document
    prefix: str  # of its rows' parts
    identity: str  # of the table's own document; empty if that is the whole file
    doubts: list[Finding] = field(default_factory=list)  # those that nobody has accepted
    excluded_by: int = 0
    apart: bool = False
    is_a_till: bool = False  # it is one of several

    @cached_property
    def rows(self) -> list[Row]:
        held = any(d.id == "sheet" and d.says not in BESIDE_THE_ROWS for d in self.doubts)
        return [] if held or self.excluded_by else self.listing.rows

    @cached_property
    def _own(self) -> int:
        return int(bool(self.doubts or self.excluded_by))

    def __len__(self) -> int:
        return self._own + len(self.rows)

    @cached_property
    def _identities(self) -> list[str]:
        """From what a row says, never from where it stands. Equal rows are counted off."""
        seen, found = Counter[bytes](), []
        for row in self.rows:
            i = row.invoice
            lines = [(x.rate, x.base, x.amount, x.surcharge) for x in i.vat]
            said = (
                *(self.owner, self.listing.kind, row.type, str(i.issue_date), i.number, lines),
                *(i.issuer_tax_id, i.recipient_tax_id, i.irpf, i.total, i.currency),
                "" if i.number else compact(f"{i.issuer_name}{i.recipient_name}{row.description}"),
                [(doubt.says, doubt.values[1:]) for doubt in row.doubts],
            )
            digest = hashlib.sha256(repr(said).encode()).digest()[:12]
            seen[digest] += 1
            found.append(f"{digest.hex()}:{seen[digest]}")
        return found

    @cached_property
    def _hidden(self) -> frozenset[int]:
        return frozenset(self.table.sheet.hidden_rows)

    def part_at(self, index: int) -> str | None:
        if index < self._own:
            return self.part
        return f"{self.prefix}row {self.rows[index - self._own].numbers[0]}"

    def reading_at(self, index: int) -> Reading:
        if index < self._own:
            return self._whole()
        row, kind = self.rows[index - self._own], self.listing.kind
        hidden = self._hidden and not self._hidden.isdisjoint(row.numbers)
        return Reading(
            part=self.part_at(index),
            type=row.type,
            confidence=1.0,
            origin="sheet",
            member=self.member,
            invoice=row.invoice,
            doubts=row.doubts,
            checks=row.checks(),
            listed=Listed(
                kind,
                self._identities[index - self._own],
                self.owner,
                apart=self.apart,
                notes=(*self.listing.notes, "hidden_row") if hidden else self.listing.notes,
            ),
        )

    def _whole(self) -> Reading:
        return Reading(
            part=self.part,
            type="invoice",
            origin="sheet",
            member=self.member,
            invoice=Invoice(),
            doubts=tuple(self.doubts or [failed("sheet", "sheet_excluded")]),
            listed=Listed(
                "sheet",
                self.identity,
                self.owner,
                days=self.listing.days,
                total=None if self.rows else self.listing.total,
                excluded_by=self.excluded_by,
            ),
        )

    def text_at(self, index: int) -> str:
        table = self.table
        if index < self._own:
            top = [table.labels, *map(table.row, table.body[:_ROWS_SHOWN])]
            return "\n".join([*table.titles, *(" | ".join(map(text_of, row)) for row in top)])
        return "\n".join(map(self._row_text, self.rows[index - self._own].numbers))

    def _row_text(self, number: int) -> str:
        named = zip(chain(self._captions, repeat("")), self.table.row(number), strict=False)
        return "; ".join([caption + text_of(cell) for caption, cell in named if cell != ""])

    @cached_property
    def _captions(self) -> list[str]:
        return [f"{label}: ".lstrip(": ") for label in self.table.labels]
