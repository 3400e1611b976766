"""Whether a worksheet is an invoice that was made in it, and not a list of invoices or of takings.

It is one if a cell calls it so, it has a total, and no table in it has an invoice in each row.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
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
# The headings of a list's columns.
_DAY_COLUMN = re.compile(r"\b(?:fecha|fec|data|date|dia|day)\b|^f \w+")
_NUMBER_COLUMN = re.compile(rf"(?:{_NUMBER} (?:de )?)?(?:{_NAME}|doc|{_NUMBER})(?: {_NUMBER})?")
_PARTY_COLUMN = re.compile(
    r"\b(?:cliente?|customer|destinatario|proveedor|supplier|tercero|razon|n ?i ?f|c ?i ?f|dni)\b"
)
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


def _columns(cells: _Row, heading: Callable[[str], object]) -> list[int]:
    """Those with such a heading, if the row heads a table of amounts."""
    if not _heads_amounts(cells) or any(map(_FIGURE.fullmatch, cells.values())):
        return []
    return [column for column, text in cells.items() if heading(_folded(text))]


def _heads_a_list(cells: _Row) -> bool:
    """An invoice's own items have no column for the customer."""
    return bool(_columns(cells, _PARTY_COLUMN.search)) and bool(
        _columns(cells, _NUMBER_COLUMN.fullmatch) or _columns(cells, _DAY_COLUMN.search)
    )


def _listed_rows(rows: dict[int, _Row]) -> set[int]:
    """Those with a date, and those that stand under a list's headings whatever their cells hold."""
    found: set[int] = set()
    header: _Row = {}
    days: list[int] = []
    is_list = False
    for row, cells in rows.items():
        if _columns(cells, _DAY_COLUMN.search) or _heads_a_list(cells):
            header, days, is_list = cells, _columns(cells, _DAY_COLUMN.search), _heads_a_list(cells)
            continue
        in_days = (cells.get(column, "") for column in days)
        has_day = any(re.search(r"\d", text) and not _TAX_ID.search(text) for text in in_days)
        fills_it = len(cells) > 2 and 2 * len(cells.keys() & header.keys()) >= len(header)
        if _is_dated(cells) or (fills_it and (is_list or has_day)):
            found.add(row)
    return found


def _lists_invoices(by_number: dict[int, _Row], listed: set[int]) -> bool:
    """Two listed rows running, with different tax ids, or different numbers under that caption."""
    rows = list(by_number.values())
    for index, pair in enumerate(pairwise(by_number)):
        if not listed.issuperset(pair):
            continue
        one, other = rows[index : index + 2]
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
    if any(map(_heads_a_list, rows.values())) and not _headings(rows):
        return False
    listed = _listed_rows(rows)
    loose = [text for row, cells in rows.items() if row not in listed for text in cells.values()]
    parties = {re.sub(r"\D", "", found) for text in loose for found in _TAX_ID.findall(text)}
    if 2 <= len(parties) <= 4:
        named = any(_HINT.search(_folded(text)) for text in loose)
    else:
        named = len(listed) <= _MOST_DATED_ROWS and bool(_headings(rows))
    return (
        named
        and any(_SUM.search(_folded(text)) for text in loose)
        and not _lists_invoices(rows, listed)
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
