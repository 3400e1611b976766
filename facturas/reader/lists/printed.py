"""A list of sales or takings that was printed. Its rows are not read, so it must not pass unseen."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from facturas.domain.content import Page
from facturas.domain.findings import refusal
from facturas.domain.invoice import INVOICE_TYPES, Reading
from facturas.reader.lists.headings import heading_of, told_by, words_in

_DATE = re.compile(r"\b(?:\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|20\d\d-\d\d-\d\d)\b")
_MONEY = re.compile(r"\d[.,]\d\d?\b(?![.,/-]\d)| \d{2,5}$")
_LISTS = frozenset({"listado", "libro", "relacion", "registro", "diario", "llistat"})
_FEWEST_ROWS = 2


def _lines(page: Page) -> list[str]:
    words, lines, top = sorted(page.words, key=lambda word: word.top), [], None
    for word in words:
        if top is None or word.top - top > (word.bottom - word.top) / 2:
            top = word.top
        lines.append((top, word.x0, word.text))
    return [" ".join(x[2] for x in line) for _, line in groupby(sorted(lines), lambda x: x[0])]


def _is_list(pages: Sequence[Page], is_invoice: bool) -> bool:
    """An invoice may list dated deliveries too, but never with a column for the customer."""
    if sum(bool(_DATE.search(w.text)) for page in pages for w in page.words) < _FEWEST_ROWS:
        return False
    lines = [line for page in pages for line in _lines(page)]
    rows = [n for n, x in enumerate(lines) if _DATE.search(x) and _MONEY.search(_DATE.sub("", x))]
    if len(rows) < _FEWEST_ROWS:
        return False
    above, header = lines[: rows[0]], " ".join(lines[max(0, rows[0] - 2) : rows[0]])
    meanings = {meaning for word in words_in(header) for meaning in heading_of(word).meanings}
    told, taxed = told_by(above), bool(meanings & {"vat", "base", "quota"})
    if "date" not in meanings or ("bank" in told_by([header]) and not taxed):
        return False
    own = {m for word in words_in(above[-1]) for m in heading_of(word).meanings}
    by_party = "date" in own and own & {"customer", "supplier"} and own & {"base", "vat", "total"}
    titled = told & {"sales", "takings", "purchases"}
    if is_invoice:
        listed = not _LISTS.isdisjoint(words_in(" ".join(above[:3])))
        return bool(by_party or (listed and told_by(above[:3]) & {"sales", "takings"}))
    return bool(by_party or titled or taxed)


def with_lists_named(readings: Sequence[Reading], pages: Sequence[Page]) -> list[Reading]:
    """A sound invoice, or a paper of a known kind, is no list."""

    def is_list(reading: Reading) -> bool:
        if reading.problem or not reading.pages or reading.origin == "xml":
            return False
        is_invoice = reading.type in INVOICE_TYPES
        if not is_invoice and reading.type not in ("other", "bank_statement"):
            return False
        # One that names a single issuer and buyer, and adds up, is what it seems.
        whole = is_invoice and reading.invoice and reading.invoice.issuer_tax_id
        return _is_list([pages[number - 1] for number in reading.pages], bool(whole))

    return [
        replace(Reading(problem=refusal("printed_list")), pages=r.pages, origin=r.origin)
        if is_list(r)
        else r
        for r in readings
    ]
