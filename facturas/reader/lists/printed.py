"""A list of sales or takings that was printed. Its rows are not read, so it must not pass unseen."""

import re
from collections.abc import Sequence
from operator import attrgetter

from facturas.domain.content import Page, Word
from facturas.domain.findings import refusal
from facturas.domain.invoice import INVOICE_TYPES, Reading
from facturas.reader.lists.headings import heading_of, told_by, words_in

_DATE = re.compile(r"\b(?:\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|20\d\d-\d\d-\d\d)\b")
_MONEY = re.compile(r"\d[.,]\d\d?\b(?![.,/-]\d)| \d{2,5}$")
_LISTS = frozenset({"listado", "libro", "relacion", "registro", "diario", "llistat"})
_FEWEST_ROWS, _TITLE_LINES = 2, 4


def _lines(page: Page) -> list[list[Word]]:
    lines: list[list[Word]] = []
    first = 0
    for word in sorted(page.words, key=attrgetter("top")):
        if not lines or word.top - first > (word.bottom - word.top) / 2:
            first = word.top
            lines.append([])
        lines[-1].append(word)
    return lines


def _text(line: list[Word]) -> str:
    return " ".join([word.text for word in sorted(line, key=attrgetter("x0", "text"))])


def _has_money(line: list[Word]) -> bool:
    return bool(_MONEY.search(_DATE.sub("", _text(line))))


def _is_list(pages: Sequence[Page], reading: Reading) -> bool:
    """An invoice may list dated deliveries too, but never with a column for the customer."""
    long = [w for page in pages for w in page.words if len(w.text) > 5 and not w.text.isalpha()]
    dates = [word for word in long if _DATE.search(word.text)]
    if len(dates) < _FEWEST_ROWS:
        return False
    dated = set(dates)
    lines = [line for page in pages for line in _lines(page)]
    rows = [n for n, line in enumerate(lines) if not dated.isdisjoint(line) and _has_money(line)]
    # They follow one another, but for a name that wraps. It takes more to overturn a sound invoice.
    more = _FEWEST_ROWS - 1 + (reading.status == "ok")
    first = next((n for n, m in zip(rows, rows[more:], strict=False) if m - n <= 2 * more), 0)
    if not (above := list(map(_text, lines[:first]))):
        return False
    header = " ".join(above[-2:])
    meanings, top = _meanings(header), told_by(above[:_TITLE_LINES])
    taxed = bool(meanings & {"vat", "base", "quota"})
    if "date" not in meanings or ("bank" in told_by([header]) and not taxed):
        return False
    own = _meanings(above[-1])
    if "date" in own and own & {"customer", "supplier"} and own & {"base", "vat", "total"}:
        return True
    if reading.type not in INVOICE_TYPES:
        trades = (top | told_by([header])) & {"sales", "takings", "purchases"}
        return taxed or bool(trades and reading.type == "other")
    is_titled = not _LISTS.isdisjoint(words_in(" ".join(above[:_TITLE_LINES])))
    is_unnumbered = reading.status != "ok" and not (reading.invoice and reading.invoice.number)
    return bool((is_titled or is_unnumbered) and top & {"sales", "takings"})


def _meanings(line: str) -> set[str]:
    return {meaning for word in words_in(line) for meaning in heading_of(word).meanings}


def with_lists_named(readings: Sequence[Reading], pages: Sequence[Page]) -> list[Reading]:
    def is_list(reading: Reading) -> bool:
        may_be = reading.type in (*INVOICE_TYPES, "other", "bank_statement")
        if reading.problem or reading.origin == "xml" or not may_be:
            return False
        return _is_list([pages[number - 1] for number in reading.pages], reading)

    return [
        Reading(problem=refusal("printed_list"), pages=r.pages, origin=r.origin)
        if is_list(r)
        else r
        for r in readings
    ]
