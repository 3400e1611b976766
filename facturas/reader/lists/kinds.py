"""What the words in a row, and above it, say that it is when it is no plain sale."""

import re
from functools import lru_cache

from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import ListKind
from facturas.reader.lists.headings import said_by, told_by, words_in
from facturas.reader.lists.lines import Line, LineReader
from facturas.reader.lists.tables import cell_at
from facturas.reader.lists.values import plain, text_of

CORRECTION = frozenset({"correction", "refund"})
_LISTS_CORRECTIONS = re.compile(
    r"\b(?:abonos|abonaments|rectificativ[ae]s|devoluciones|refunds|notas de (?:credito|abono)"
    r"|credit notes)\b"
)
_AMONG_OTHERS = re.compile(r"\b(?:y|e|i|and|con|sin|menos|(?:in|ex)cl\w*)\b")
_LISTS_SALES = re.compile(r"\b(?:facturas|ventas)\b")
# `Abono` alone, in a description, may be a season ticket or a fertiliser.
_DESCRIBES_ONE = re.compile(
    r"(?:(?:factura|fra)\W+)?(?:rectific|nota de (?:credito|abono)|credit note|devolucion"
    r"|abono (?:\w+ ){0,2}(?:factura|fra)\b)"
)
_THEIR_SERIES = re.compile(r"(?:r|nc|abo?|abono|rect)[\W_]*\d", re.IGNORECASE)
_TYPE_WORDS = frozenset({"tipo", "tipus", "type", "clase", "documento", "doc", "operacion"})
_REMARKS = frozenset({"observaciones", "obs", "notas", "comentarios", "incidencias"})


def _lists_corrections(title: str) -> bool:
    """`Abonos emitidos` does, and `Facturas y abonos` does not."""
    text = plain(title).replace("_", " ")
    return bool(_LISTS_CORRECTIONS.search(text)) and not _AMONG_OTHERS.search(text)


@lru_cache(maxsize=1024)
def _describes_a_correction(text: str) -> bool:
    return bool(_DESCRIBES_ONE.match(plain(text[:60])))


class RowKinds:
    """Ask for the rows in order, since a title such as `Abonos` holds for those below it."""

    def __init__(self, lines: LineReader, kind: ListKind, file_name: str) -> None:
        self._lines, self._kind = lines, kind
        table, of = lines.table, lines.columns.of
        above = (file_name.rpartition(".")[0], table.sheet.name, *table.titles)
        self._title = next(filter(_lists_corrections, above), "")
        used = {column for found in of.values() for column in found}
        words = {n: set(words_in(x)) for n, x in enumerate(table.labels) if n not in used}
        spare = [n for n, own in words.items() if own & _TYPE_WORDS]
        self._types = [*of.get("type", ()), *of.get("status", ()), *spare]
        self._ticked = [n for n in words if said_by(table.labels[n]) & CORRECTION]
        texts = [n for n in words if n not in table.figure_columns]
        self._texts = [*of.get("description", ()), *of.get("type", ()), *of.get("name", ()), *texts]
        self._remarks = {n for n, x in enumerate(table.labels) if _REMARKS & {*words_in(x)}}
        self._has_series = self._corrections_have_a_series()

    def _corrections_have_a_series(self) -> bool:
        """A few rows numbered as `R-1`, in a list that shows no negative amount."""
        lines, sample = self._lines, self._lines.table.sample
        numbers = (lines.text(row, "series") + lines.text(row, "invoice_number") for row in sample)
        cells = (
            text_of(cell_at(row, n)) for row in sample for n in lines.columns.of.get("total", ())
        )
        few = 3 * sum(bool(_THEIR_SERIES.match(number)) for number in numbers) <= len(sample)
        return few and not any(text.startswith("-") for text in cells)

    def pass_title(self, text: str) -> None:
        if _lists_corrections(text):
            self._title = text
        elif self._title and _LISTS_SALES.search(plain(text)):
            self._title = ""

    def correction(self, line: Line, number: str, description: str) -> str:
        """The words by which a row is a credit note. Empty if there are none."""
        for column in self._types:
            if said_by(cell := cell_at(line.cells, column)) & CORRECTION:
                return text_of(cell)
        for column in self._ticked:
            if said_by(cell_at(line.cells, column)) == {"yes"}:
                return self._lines.table.labels[column]
        if description and _describes_a_correction(description):
            return description
        return self._title or (number if self._has_series and _THEIR_SERIES.match(number) else "")

    def movement(self, line: Line, total: int) -> tuple[bool, Finding | None]:
        """Of takings: whether the row surely only moves cash, and the doubt if it may."""
        for column in self._texts:
            text = text_of(cell_at(line.cells, column))
            if column in self._remarks and total > 0 and len(words_in(text)) > 3:
                continue  # a remark on a day's takings
            said = said_by(text)
            if "cash" in said or (said & {"payment", "purchase"} and "means" not in said):
                sells = "sales" in told_by([text]) or "sold" in said or said & CORRECTION
                if not sells and column not in self._remarks and ("cash" in said or total < 0):
                    return True, None
                return False, failed("document_type", "row_not_takings", text[:80])
        return False, None
