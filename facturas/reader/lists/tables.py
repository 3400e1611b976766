"""Finding the tables of a sheet, with their titles and headings, and which look like books."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, zip_longest
from typing import Literal

from facturas.domain.content import NO_VALUE, Cell, Sheet
from facturas.reader.lists.headings import heading_of, label_of, told_by, words_in
from facturas.reader.lists.values import is_amount, text_of, written_day

Cells = Sequence[Cell]
Nature = Literal["books", "undated", "bank_statement", "other"]
MONEY = frozenset({"base_amount", "vat_total", "total"})
_SAMPLE = 60
_TITLES = 12
# Headings of our own exports and of AEAT's ledger, which survive being saved by another program.
_OURS = ({"path", "status", "invoice number", "failed checks"}, {"autoliquidacion", "actividad"})


def cell_at(row: Cells, column: int) -> Cell:
    return row[column] if column < len(row) else ""


def letters_of(column: int) -> str:
    return (letters_of(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)


@dataclass
class Table:
    sheet: Sheet
    titles: list[str]
    labels: list[str]  # a heading for each column; none at all in some files
    body: list[int] = field(default_factory=list)  # the numbers of its rows, counted from 1

    def row(self, number: int) -> Cells:
        return self.sheet.rows[number - 1]

    @cached_property
    def sample(self) -> list[Cells]:
        """Some rows with figures, from all along it."""
        spread = map(self.row, self.body[:: 1 + len(self.body) // (2 * _SAMPLE)])
        return [row for row in spread if _has_figure(row)]

    @cached_property
    def keys(self) -> list[str]:
        """A name for each column that holds in later files, even if the columns are moved."""
        seen, keys = Counter[str](), []
        for column in range(max(map(len, [self.labels, *self.sample]))):
            label = " ".join(words_in(text_of(cell_at(self.labels, column))))
            seen[label] += 1
            keys.append(f"{label}#{seen[label]}" if label else f"@{column}")
        return keys

    @cached_property
    def signature(self) -> str:
        """The same for all tables with these headings."""
        named = sorted(key for key in self.keys if key[0] != "@") or self.keys
        return hashlib.sha256("|".join(named).encode()).hexdigest()[:12]

    @cached_property
    def fields(self) -> set[str]:
        return {name for label in self.labels for name in heading_of(label).fields}

    @cached_property
    def told_above(self) -> set[str]:
        """By its titles and its tab's name."""
        return told_by([self.sheet.name, *self.titles])

    @cached_property
    def dated_columns(self) -> list[int]:
        counts = Counter(c for row in self.sample for c, x in enumerate(row) if written_day(x))
        return sorted(column for column, count in counts.items() if 2 * count >= len(self.sample))

    @cached_property
    def figure_columns(self) -> list[int]:
        return sorted({c for row in self.sample for c, cell in enumerate(row) if _is_figure(cell)})

    @cached_property
    def nature(self) -> Nature:
        """`undated` may be a month's sales, or else the summary of a list beside it."""
        fields, told = self.fields, told_by(self.labels) | self.told_above
        billed = "invoice_number" in fields and bool(fields & MONEY)
        by_rate = any(heading_of(label).is_percent for label in self.labels)
        taxed = by_rate or bool(fields & {"vat_total", "vat_rate"})
        trades = bool(told & {"sales", "takings", "purchases"})
        if not taxed and self._is_statement():
            return "bank_statement"
        if not (self.figure_columns or self._is_unread_list()):
            return "other"
        if not billed and self._is_price_list():
            return "other"
        if self.dated_columns or "issue_date" in fields or billed:
            has_cents = any(_has_cents(cell) for row in self.sample for cell in row)
            return "books" if fields & MONEY or trades or has_cents or not fields else "other"
        return "undated" if trades or (taxed and fields & MONEY) else "other"

    def _is_unread_list(self) -> bool:
        """It has a list's headings, and rows in which no cell is understood as an amount."""
        if not (self.fields & MONEY and self.fields & {"issue_date", "invoice_number"}):
            return False
        money = [n for n, label in enumerate(self.labels) if MONEY & {*heading_of(label).fields}]
        cells = (text_of(cell_at(self.row(number), n)) for number in self.body for n in money)
        return any(character.isdigit() for text in cells for character in text)

    def _is_statement(self) -> bool:
        """A cash book has a balance too, and a savings bank is a `Caja`."""
        words = {word for label in self.labels for word in words_in(label)}
        above = {word for title in (self.sheet.name, *self.titles) for word in words_in(title)}
        if not self.dated_columns or words & {"ventas", "factura", "cliente"}:
            return False
        if {"valor"} & words and "sales" not in self.told_above:
            return True
        if {"extracto", "iban", "cuenta"} & above:
            return True
        told = told_by(self.labels) | self.told_above
        return "bank" in told and "takings" not in told and "sales" not in self.told_above

    def _is_price_list(self) -> bool:
        """Prices with a customer, a quantity, or several days are what was sold."""
        told = told_by(self.labels)
        if "prices" not in told | self.told_above or "takings" in told | self.told_above:
            return False
        days = {cell_at(row, column) for row in self.sample for column in self.dated_columns[:1]}
        sold = "quantity" in told or "name" in self.fields or len(days) > 1
        return "prices" in self.told_above or not (sold and "issue_date" in self.fields)


def _is_figure(cell: Cell) -> bool:
    return cell == NO_VALUE or is_amount(cell)


def _has_cents(cell: Cell) -> bool:
    return is_amount(cell) and not text_of(cell).isdecimal()


def _has_figure(row: Cells) -> bool:
    """Apart from a rate, which may be a heading."""
    return any(
        (written_day(cell) or is_amount(cell)) and not heading_of(label_of(cell)).fields
        for cell in row
        if cell != ""
    )


def _is_dated_amount(row: Cells) -> bool:
    return any(map(written_day, row)) and any(map(_is_figure, row))


def _understood(labels: Sequence[str]) -> int:
    """How many different things its headings name. A row of bare rates is no header."""
    headings = [heading for heading in map(heading_of, labels) if heading.fields]
    named = {(heading.fields, heading.figure) for heading in headings}
    return len(named) if any(heading.meanings for heading in headings) else 0


def _labels(row: Cells) -> list[str]:
    return [] if _has_figure(row) else list(map(label_of, row))


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A header of two rows. A merged cell above spreads over the headings that repeat."""
    labels, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if below and lower.count(below) > 1 else "")
        both = f"{group} {below}".strip()
        labels.append(next((x for x in (both, below, above) if heading_of(x).fields), both))
    return labels


def _header_at(rows: Sequence[Cells], index: int) -> tuple[list[str], int]:
    """The headings that start in this row, and how many rows they take. None take 0."""
    if not (upper := _labels(rows[index])):
        return [], 0
    lower = _labels(rows[index + 1]) if index + 1 < len(rows) else []
    both = _joined(upper, lower) if sum(map(bool, upper)) > 1 and lower else []
    if _understood(both) > max(_understood(upper), _understood(lower), 1):
        return both, 2
    return (upper, 1) if _understood(upper) > max(1, _understood(lower)) else ([], 0)


def _texts(rows: Sequence[Cells]) -> list[str]:
    return [" ".join(map(text_of, row)).strip() for row in rows if row][-_TITLES:]


def _side(told: set[str]) -> set[str]:
    return told & {"purchases", "unbilled"} or ({"sales"} if told & {"sales", "takings"} else set())


def _unheaded(sheet: Sheet, end: int) -> Iterator[Table]:
    """The rows above the first known header, if they are a table and no mere title."""
    rows = sheet.rows[:end]
    dated = list(islice((n for n, row in enumerate(rows) if _is_dated_amount(row)), 3))
    if end < len(sheet.rows) and len(dated) < 3:
        return
    first = next(iter(dated), next((n for n, row in enumerate(rows) if _has_figure(row)), None))
    if first is None:
        return
    headers = [n for n in range(first) if sum(map(bool, _labels(rows[n]))) > 1]
    start = headers[-1] if headers else first
    body = [n + 1 for n in range(start + bool(headers), end) if rows[n]]
    yield Table(sheet, _texts(rows[:start]), _labels(rows[start]) if headers else [], body)


def tables_in(sheet: Sheet) -> list[Table]:
    """A header that is only repeated, as on each printed page, starts no new table."""
    rows, index = sheet.rows, 0
    tables: list[Table] = []
    table: Table | None = None
    since = 0  # the first row after the last one with figures
    while index < len(rows):
        labels, height = _header_at(rows, index)
        if labels and not table:
            tables += _unheaded(sheet, index)
            since = since if tables else 0
        # A lone `Compras` below the sales starts another table under the same headings.
        is_title = table and since < index and not labels and _is_dated_amount(rows[index])
        if labels or is_title:
            above = [row for row in rows[since:index] if labels or sum(map(bool, row)) == 1]
            new = Table(sheet, _texts(above), labels or (table.labels if table else []))
            side = _side(told_by(new.titles))
            if table and not any(_has_figure(table.row(number)) for number in table.body):
                new.titles[:0] = table.titles
            same_side = table and side in (set(), _side(table.told_above) or {"sales"})
            if not table or new.labels != table.labels or not same_side:
                tables.append(table := new)
        if not labels and table and rows[index]:
            table.body.append(index + 1)
        if labels or _has_figure(rows[index]):
            since = index + (height or 1)
        index += height or 1
    return tables if table else list(_unheaded(sheet, len(rows)))


def is_ours(sheet: Sheet) -> bool:
    top = {" ".join(words_in(text_of(cell))) for row in sheet.rows[:_TITLES] for cell in row}
    return any(headings <= top for headings in _OURS)


def books_in(sheets: Sequence[Sheet]) -> tuple[list[Table], Nature]:
    """The tables that look like books. If there are none, what else the file is."""
    tables = [table for sheet in sheets if not is_ours(sheet) for table in tables_in(sheet)]
    for nature in ("books", "undated"):
        if found := [table for table in tables if table.nature == nature]:
            return found, "books"
    is_statement = any(table.nature == "bank_statement" for table in tables)
    return [], "bank_statement" if is_statement else "other"
