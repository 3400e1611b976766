"""Whether a worksheet is an invoice that was made in it, and not a list of invoices or of takings.

It is one if a cell calls it so, it has a total, and no table in it has an invoice in each row.
"""

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise

_Place = tuple[int, int]
_Row = dict[int, str]  # its texts by their columns
_NAME = (
    r"(?:(?:auto)?fa[ck]?tura|fra|fact|fac|invoice|minuta|credit note|nota de (?:abono|credito)"
    r"|abono|recibo|ticket|tique|proforma)"
)
_NUMBER = r"(?:n|no|num|numero|nro|nr|number|zk|zenbakia|serie|documento)"
# `FACTURA`, `Factura de julio` or `Nº de factura: 12`, but not `Facturas` or `Total factura`.
_HEADING = re.compile(rf"(?:(?:{_NUMBER}|tax|datos) (?:de )?(?:la )?)?{_NAME}(?: \w+){{0,10}}")
_HINT = re.compile(rf"^{_NUMBER}\b|\b{_NAME}\b")
_SUM = re.compile(r"\b(?:total|totales|base|importe|import|guztira|amount|pagar|iva|vat)\b")
_DATE_CAPTION = re.compile(r"(?:fecha|data|date)\b", re.IGNORECASE)
_FIGURE = re.compile(r"-? ?\d[\d.,]*(?: ?(?:€|eur))?", re.IGNORECASE)
_AMOUNT = re.compile(r"-? ?[\d.,]*\d[.,]\d\d(?: ?(?:€|eur))?", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-/.](?:\d{1,2}|[a-z]{3,4})[-/.]\d{2,4}", re.IGNORECASE)
_TAX_ID = re.compile(
    r"\b(?:ES)?(?:[A-Z][- ]?\d\d?\.?\d{3}\.?\d{3}[- ]?[A-Z]?|\d\d?\.?\d{3}\.?\d{3}[- ]?[A-Z])\b"
)
_MOST_DATED_ROWS = 5  # where fewer than two parties are named; more are a day's takings each


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text[:120].lower().replace("º", " ").replace("ª", " "))
    words = " ".join(re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode()))
    return words.replace(" ", "") if re.fullmatch(r"(?:[a-z] ){4,}[a-z]", words) else words


def _by_row(texts: dict[_Place, str]) -> dict[int, _Row]:
    rows: dict[int, _Row] = defaultdict(dict)
    for (row, column), text in sorted(texts.items()):
        rows[row][column] = text.strip()[:500]
    return rows


def _is_dated(cells: _Row) -> bool:
    """As a row of a list is, with no caption beside the date."""
    texts = cells.values()
    figures = (_FIGURE.fullmatch(text) for text in texts if not _DATE.match(text))
    return (
        any(map(_DATE.match, texts)) and any(figures) and not any(map(_DATE_CAPTION.match, texts))
    )


def _has_amounts(cells: _Row) -> bool:
    return any(map(_AMOUNT.fullmatch, cells.values())) or _is_dated(cells)


def _heads_amounts(cells: _Row) -> bool:
    return len(cells) > 2 and any(_SUM.match(_folded(text)) for text in cells.values())


def _headings(rows: dict[int, _Row]) -> list[tuple[_Place, str]]:
    """The cells that name the paper or its number, outside any table of amounts."""
    return [
        ((row, column), folded)
        for row, cells in rows.items()
        if not _has_amounts(cells)
        for column, text in cells.items()
        for folded in map(_folded, text.splitlines()[:6])
        if _HEADING.fullmatch(folded) and not _heads_amounts(cells)
    ]


def _lists_invoices(rows: list[_Row]) -> bool:
    """Two dated rows running, with different tax ids, or different numbers under that caption."""
    for index, (one, other) in enumerate(pairwise(rows)):
        if not (_is_dated(one) and _is_dated(other)):
            continue
        above = rows[max(0, index - 2) : index]  # a heading may take two rows
        for column in one.keys() & other.keys():
            captions = (_folded(each.get(column, "")) for each in above if len(each) > 2)
            ids = _TAX_ID.fullmatch(one[column]) and _TAX_ID.fullmatch(other[column])
            if one[column] != other[column] and (ids or any(map(_HEADING.fullmatch, captions))):
                return True
    return False


def is_form(texts: dict[_Place, str]) -> bool:
    """`texts` are the cells as they are shown."""
    rows = _by_row(texts)
    loose = [text for cells in rows.values() if not _is_dated(cells) for text in cells.values()]
    parties = {re.sub(r"\D", "", found) for text in loose for found in _TAX_ID.findall(text)}
    if 2 <= len(parties) <= 4:
        named = any(_HINT.search(_folded(text)) for text in loose)
    else:
        named = sum(map(_is_dated, rows.values())) <= _MOST_DATED_ROWS and bool(_headings(rows))
    return (
        named
        and any(_SUM.search(_folded(text)) for text in loose)
        and not _lists_invoices(list(rows.values()))
    )


def repeats(texts: dict[_Place, str], axis: int) -> set[int]:
    """The rows (axis 0) or columns (1) at which further invoices of the same design begin."""
    if not (headings := _headings(_by_row(texts))):
        return set()
    (first, words), other = headings[0], 1 - axis
    design = re.sub(r"\d+", "", words)
    lead = first[axis] - min(max(at[axis], 0) for at in texts)
    return {
        at[axis] - lead
        for at, words in headings[1:]
        if at[other] == first[other]
        and at[axis] - first[axis] > max(lead, (8, 2)[axis])
        and re.sub(r"\d+", "", words) == design
    }
