"""The heading of the column in which each value stands."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from facturas.reader.captions import NO_CAPTION, REACH, Caption, caption_of, is_caption, runs_on
from facturas.reader.layout import Phrase, Sheet
from facturas.reader.tokens import Text, Token, is_money

_OTHER_PAPERS = ("contract", "order", "delivery_note", "quote", "reference")
_VALUES = ("amount", "percent", "date", "page", "tax_id", "code")


@dataclass(slots=True)
class _Table:
    """The columns that one heading row opened. They close together, after a gap."""

    last_used: float
    items: bool


@dataclass(slots=True, eq=False)
class Column:
    heading: Phrase
    table: _Table
    upper: "Column | None"  # the first line of a heading that takes two
    caption: Caption | None = None
    rows: int = 0


class Heading(NamedTuple):
    caption: Caption
    row: int  # 0 for the cell right under it
    column: Column | None

    @property
    def rows(self) -> int:
        return self.column.rows if self.column else 0


NO_HEADING = Heading(NO_CAPTION, 0, None)


@dataclass(slots=True)
class Headings:
    """The column heading of each value. Cells may be empty, so position decides, never order."""

    text: Text
    of: dict[Token, Heading] = field(default_factory=dict)
    answers: dict[Hashable, Any] = field(default_factory=dict)  # see `once`

    def over(self, token: Token) -> Heading:
        return self.of.get(token, NO_HEADING)

    @classmethod
    def on(cls, text: Text) -> "Headings":
        headings = cls(text)
        for sheet in text.sheets:
            headings._walk(sheet)
        return headings

    @classmethod
    def joining(cls, pages: "list[Headings]") -> "Headings":
        whole = cls(Text.joining([page.text for page in pages]))
        for page in pages:
            whole.of |= page.of
        return whole

    def _walk(self, sheet: Sheet) -> None:
        columns: list[Column] = []
        tokens_of = self.text.of
        for line, middle in zip(sheet.lines, sheet.middles, strict=True):
            columns = [
                c
                for c in columns
                if middle - c.table.last_used < (9 if c.table.items else 4.5) * c.heading.size
            ]
            if columns:
                self._assign(line, columns, middle)
            captions = [p for p in line if is_caption(tokens_of[p])]
            if captions:
                columns = self._open(captions, len(captions) == len(line), columns, middle)
            for phrase in line:  # `Total: 121,00` ends the columns that it runs across
                if len(tokens := tokens_of[phrase]) > 1 and tokens[0].kind == "label":
                    for column in _crossed_by(phrase, columns):
                        if column.heading is not phrase:
                            columns.remove(column)

    def _open(
        self, captions: list[Phrase], only: bool, columns: list[Column], middle: float
    ) -> list[Column]:
        several = len(captions) > 1
        table = _Table(middle, several and any(map(self._heads_items, captions)))
        if only and several and sum([self.text.of[p][0].kind == "label" for p in captions]) > 1:
            # A new heading row: only its own upper line outlives it.
            recent = [c for c in columns if middle - c.heading.bottom < 1.2 * c.heading.size]
            table.items |= any(c.table.items and not c.rows for c in recent)
            for column in recent:
                inside = column.heading.x0 > captions[0].x0
                column.table.items |= table.items and inside and not column.rows
            left, right = captions[0].x0, captions[-1].x1
            columns = recent + [
                c
                for c in columns
                if c not in recent and not left < c.heading.x1 < right + 8 * c.heading.size
            ]
        for phrase in captions:
            upper = None
            if covered := _crossed_by(phrase, columns):
                for column in covered:
                    columns.remove(column)
                first = covered[0]
                tight = (
                    phrase.top - first.heading.bottom
                    < (2 if runs_on(phrase) else 0.45) * phrase.size
                )
                alike = first.heading.x1 - first.heading.x0 < 4 * (phrase.x1 - phrase.x0)
                if (
                    len(covered) == 1
                    and tight
                    and alike
                    and not first.rows
                    and not (first.upper and first.upper.upper)
                ):
                    upper = first if first.heading.size < 1.35 * phrase.size else None
            columns.append(
                Column(phrase, upper.table if upper and upper.table.items else table, upper)
            )
        return columns

    def _heads_items(self, phrase: Phrase) -> bool:
        """`Precio` heads a column of items, but `Precio total` may head the tax table's bases."""
        concepts = self.text.concepts(phrase)
        return "item" in concepts[:3] and "total" not in concepts and len(phrase.text) < 45

    def _assign(self, line: list[Phrase], columns: list[Column], middle: float) -> None:
        tokens_of = self.text.of
        under: dict[Column, list[Token]] = {}
        for token in [t for p in line for t in tokens_of[p][:REACH] if t.kind in _VALUES]:
            (x0, x1), phrase = token.span, token.phrase
            best, nearest = None, 7 * phrase.size
            shyness = 12 if is_money(token) else 3  # of a heading that lies wholly to its right
            for column in columns:
                heading = column.heading
                # Negative when they overlap. Figures are set right and their headings often left.
                past, short = x0 - heading.x1, (heading.x0 - x1) * shyness
                gap = past if past > short else short
                if gap < nearest and (gap < 0 or not _has_other_cell(heading, line, phrase)):
                    best, nearest = column, gap
            if best and best.heading.bottom < middle:
                under.setdefault(best, []).append(token)
        for column, cells in under.items():
            captions = self._shared(column, cells) if len(cells) > 1 else [self._caption(column)]
            for token, caption in zip(cells, captions, strict=True):
                self.of[token] = Heading(caption, column.rows, column)
            column.rows += 1
            column.table.last_used = middle

    def _caption(self, column: Column) -> Caption:
        if column.caption is None:
            tokens = self.text.of[column.heading][:REACH]
            has_value = self._has_value(column)
            own = NO_CAPTION if has_value else caption_of(tokens, column.heading)
            whole = self._caption(column.upper).then(own) if column.upper else own
            # An unknown line above must not spoil a heading that is clear by itself.
            clear = has_value or (own.concepts and whole.concepts == own.concepts)
            column.caption = _as_heading(own if clear else whole, column)
        return column.caption

    def _has_value(self, column: Column) -> bool:
        """`Factura 123` names its own number, and nothing below it."""
        last = self.text.of[column.heading][:REACH][-1]
        return last.kind in ("code", "amount") and (
            len(last.text) > 2 or "number" in self.text.concepts(column.heading)
        )

    def _shared(self, column: Column, cells: list[Token]) -> list[Caption]:
        """Headings set so close that they read as one phrase: each value takes those nearest it."""
        labels, whole = self.text.of[column.heading][:REACH], self._caption(column)
        one_cell = len({cell.phrase for cell in cells}) == 1
        if self._has_value(column) or (one_cell and len(labels) < 3):
            return [whole] * len(cells)
        middles = [sum(cell.span) for cell in cells]
        shares: list[list[Token]] = [[] for _ in cells]
        for label in labels:
            here = sum(label.span)
            gaps = [abs(middle - here) for middle in middles]
            shares[gaps.index(min(gaps))].append(label)
        for share in filter(None, shares) if one_cell else ():  # `Nº contrato / Fecha`
            share += [t for t in labels if t.concept in _OTHER_PAPERS and t not in share]
        return [
            _as_heading(caption_of(share, column.heading), column) if share else whole
            for share in shares
        ]


def _as_heading(caption: Caption, column: Column) -> Caption:
    return caption.above(column.table.items)


def _crossed_by(phrase: Phrase, columns: list[Column]) -> list[Column]:
    x0, x1 = phrase.x0, phrase.x1
    return [c for c in columns if c.heading.x0 < x1 and x0 < c.heading.x1]


def _has_other_cell(heading: Phrase, line: list[Phrase], own: Phrase) -> bool:
    x0, x1 = heading.x0, heading.x1
    for phrase in line:
        if x0 < phrase.x1 and phrase is not own:
            return phrase.x0 < x1  # the rest lie further to the right
    return False
