"""Whether a worksheet is an invoice that was made in it, and not a list of invoices or of anything else."""

import re
import unicodedata
from collections import defaultdict

_Place = tuple[int, int]
_NAME = (
    r"(?:auto)?fa[ck]?tura|fra|fact|fac|invoice|minuta|credit note|nota de (?:abono|credito)|abono"
    r"|recibo|ticket|tique|proforma"
)
_KIND = r"(?: (?:de|d|tax|venta|servicios|honorarios|honoraris|abono|rectificativa|simplificada|ordinaria|proforma))*"
_NUMBER = r"n|no|num|numero|nro|nr|number|zk|zenbakia|serie"
_VALUE = r"(?: (?:[a-z]{1,4} )?\w*\d\w*(?: \w+){0,8})?"
# A cell that says no more than `FACTURA`, `Factura nº 12` or `Nº de factura:`.
_HEADING = re.compile(
    rf"(?:(?:{_NUMBER}|tax|datos) (?:de )?(?:la )?)?(?:{_NAME}){_KIND}"
    rf"(?: (?:{_NAME}))?(?: (?:{_NUMBER}))?{_VALUE}"
)
_SUM = re.compile(r"\b(?:total|totales|base|importe|import|guztira|amount|pagar|iva|vat)\b")
_AMOUNT = re.compile(r"-?[\d.,]*\d[.,]\d\d(?: ?(?:€|eur))?", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-/.](?:\d{1,2}|[a-z]{3,4})[-/.]\d{2,4}", re.IGNORECASE)
_TAX_ID = re.compile(r"\b(?:es)?[a-z]?[- ]?\d{2}\.?\d{3}\.?\d{2,3}[- ]?[a-z]?\b", re.IGNORECASE)
_MOST_DATED_ROWS = 5  # of a worksheet with fewer than two tax ids; more are a day's takings each


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text[:120].lower().replace("º", " ").replace("ª", " "))
    words = " ".join(re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode()))
    return words.replace(" ", "") if re.fullmatch(r"(?:[a-z] ){4,}[a-z]", words) else words


def _by_row(texts: dict[_Place, str]) -> dict[int, dict[int, str]]:
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(texts.items()):
        rows[row][column] = text.strip()
    return rows


def _headings(rows: dict[int, dict[int, str]]) -> list[tuple[_Place, str]]:
    """The cells that name the paper or its number, outside the rows of any table of amounts."""
    return [
        ((row, column), folded)
        for row, cells in rows.items()
        if not _has_amounts(cells)
        for column, text in cells.items()
        for folded in map(_folded, text.splitlines()[:6])
        if _HEADING.fullmatch(folded) and not _heads_amounts(cells)
    ]


def _has_amounts(cells: dict[int, str]) -> bool:
    texts = cells.values()
    dated_figures = any(map(_DATE.match, texts)) and sum(t[:1].isdigit() for t in texts) > 2
    return dated_figures or any(map(_AMOUNT.fullmatch, texts))


def _heads_amounts(cells: dict[int, str]) -> bool:
    return len(cells) > 2 and any(_SUM.match(_folded(text)) for text in cells.values())


def _lists_invoices(rows: dict[int, dict[int, str]]) -> bool:
    """A table with a date in each row, and a column of invoice numbers or of tax ids."""
    for row, cells in rows.items():
        if not _heads_amounts(cells):
            continue
        dated = [c for r, c in rows.items() if r > row and any(map(_DATE.match, c.values()))]
        for column, text in cells.items():
            values = {each[column] for each in dated if column in each}
            numbers = _HEADING.fullmatch(_folded(text))
            if len(values) > 1 and (numbers or all(map(_TAX_ID.fullmatch, values))):
                return True
    return False


def is_form(texts: dict[_Place, str]) -> bool:
    """`texts` are the cells as they are shown."""
    rows = _by_row(texts)
    if not (headings := _headings(rows)) or not any(
        _SUM.search(_folded(t)) for t in texts.values()
    ):
        return False
    # Invoices one below another each have a strip of number, date and total, like a list's heading.
    first = min(row for (row, _), _ in headings)
    if _lists_invoices(rows) and not any(row > first + 8 for (row, _), _ in headings):
        return False
    tax_ids = {found.lower().strip() for text in texts.values() for found in _TAX_ID.findall(text)}
    dated = sum(_has_amounts(c) and any(map(_DATE.match, c.values())) for c in rows.values())
    return len(tax_ids) > 1 or dated <= _MOST_DATED_ROWS


def repeats(texts: dict[_Place, str], axis: int) -> set[int]:
    """The rows (axis 0) or columns (1) at which further invoices of the same design begin."""
    if not (headings := _headings(_by_row(texts))):
        return set()
    (first, words), other = headings[0], 1 - axis
    design = re.sub(r"\d+", "", words)
    lead = first[axis] - min(at[axis] for at in texts)
    return {
        at[axis] - lead
        for at, words in headings[1:]
        if at[other] == first[other]
        and at[axis] - first[axis] > max(lead, (8, 2)[axis])
        and re.sub(r"\d+", "", words) == design
    }
