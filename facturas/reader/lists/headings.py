"""What a column's heading may mean, and what the words around a table tell of it."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from facturas.domain import rates
from facturas.domain.content import Cell
from facturas.reader.lists.values import plain, text_of

_TOKEN = re.compile(r"[a-z]+|[%#]|\d+(?:[.,]\d+)?")
_CREDIT_NOTE = re.compile(r"\b(?:n(?:otas?)?\W+(?:de )?credito?|credit (?:note|memo)s?|n/c)\b")
_NAMED_RATES = {
    "general": rates.GENERAL_IVA,
    "reducido": rates.REDUCED_IVA,
    "superreducido": rates.SUPER_REDUCED_IVA,
}
_OF_A_TAX = "charged borne invoice"
_PARTY = "customer supplier"
# The fields that a heading may be, the meanings that it must have, and those that it may have too.
# Of two columns that claim one field, the earlier rule wins. Of several fields, the sums choose.
_RULES = (
    ("issue_date", "date", "invoice document ticket takings"),
    ("operation_date", "date operation", ""),
    ("first_ticket", "first", "ticket number"),
    ("last_ticket", "last", "ticket number"),
    ("corrects_number", "corrected", "invoice number"),
    ("invoice_number", "invoice", "number series ticket charged borne supplier id"),
    ("invoice_number", "ticket number", ""),
    ("invoice_number", "document", "number"),
    ("invoice_number", "number", "series"),
    ("invoice_number", "ticket", ""),
    ("series", "series", "invoice"),
    ("issuer_tax_id", "id issuer", "number"),
    ("tax_id", "id", f"{_PARTY} number vat name"),
    ("tax_id", "vat number", _PARTY),
    ("name", "name", f"{_PARTY} issuer"),
    ("name", "customer", "supplier"),
    ("name", "supplier", ""),
    ("base_amount", "base", f"amount vat net exempt takings {_OF_A_TAX}"),
    ("base_amount", "excluded vat", "amount total takings base"),
    ("base_amount", "exempt", "amount takings vat"),
    ("base_amount", "base total", ""),
    ("base_amount total", "net", "amount total"),
    ("vat_rate", "vat percent", f"kind {_OF_A_TAX}"),
    ("vat_rate", "vat kind", _OF_A_TAX),
    ("vat_rate", "percent", "kind"),
    ("vat_total", "quota", f"vat amount {_OF_A_TAX}"),
    ("vat_total", "vat amount", _OF_A_TAX),
    ("vat_total vat_rate", "vat", _OF_A_TAX),
    ("vat_total", "vat total", "quota"),
    ("surcharge_rate", "surcharge percent", "kind"),
    ("surcharge_rate", "surcharge kind", ""),
    ("surcharge_amount surcharge_rate", "surcharge", "quota amount total"),
    ("irpf_rate", "irpf percent", "kind"),
    ("irpf_rate", "irpf kind", ""),
    ("irpf_amount irpf_rate", "irpf", "quota amount total"),
    ("other_amount", "outlays", "amount total"),
    ("total", "included vat", "total amount takings invoice date"),
    ("total", "total", "amount invoice document ticket takings date"),
    ("total base_amount", "takings", "amount date vat"),
    ("total base_amount", "amount", "invoice document ticket"),
    ("type vat_rate", "kind", "invoice document"),
    ("status", "status", "invoice"),
    ("void", "void", "invoice"),
    ("currency", "currency", ""),
    ("country", "country", _PARTY),
    ("province", "province", _PARTY),
    ("description", "description", ""),
)
_PARSED = [(tuple(f.split()), set(n.split()), set(f"{n} {m}".split())) for f, n, m in _RULES]


class Heading(NamedTuple):
    fields: tuple[str, ...] = ()  # what it may be, the likeliest first
    rank: int = 0
    figure: int | None = None  # in hundredths: the rate of `Base 21 %`, or the 2 of `Base 2`
    meanings: frozenset[str] = frozenset()
    is_percent: bool = False  # whether its figure is surely a rate


@cache
def _meanings(section: str) -> dict[str, str]:
    data = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    return {word: meaning for meaning, words in data[section].items() for word in words.split()}


def words_in(text: str) -> list[str]:
    """`I.V.A.` is one word, and `BaseImponible` two."""
    text = plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text[:300]))
    return _TOKEN.findall(re.sub(r"(?<![a-z])([a-z])\.(?=[a-z](?![a-z]))", r"\1", text))


def label_of(cell: Cell) -> str:
    """A heading typed as `21 %` is stored as a number."""
    return f"{cell * 100:g} %" if isinstance(cell, float) and 0 < cell < 1 else text_of(cell)


@lru_cache(maxsize=1024)
def heading_of(label: str) -> Heading:
    words, known = words_in(label), _meanings("heading")
    figures = [round(100 * float(w.replace(",", "."))) for w in words if w[0].isdigit()]
    named = [_NAMED_RATES[word] for word in words if word in _NAMED_RATES]
    meanings = {known.get(w, "?") for w in words if w not in _NAMED_RATES and not w[0].isdigit()}
    meanings.discard("filler")
    figure = next(iter(figures + named), 0 if "exempt" in meanings else None)
    is_percent = figure is not None and (not figures or bool(re.search(r"\d ?%", label)))
    if is_percent:
        meanings.discard("percent")
    if len(figures) > 1:
        return Heading()
    if figure in rates.ever("IVA") and meanings <= {"kind"}:
        fields = "total", "base_amount", "vat_total"
        return Heading(fields, len(_PARSED), figure, frozenset(), is_percent)
    for rank, (claimed, needed, allowed) in enumerate(_PARSED):
        if needed <= meanings <= allowed:
            return Heading(claimed, rank, figure, frozenset(meanings), is_percent)
    return Heading()


def told_by(texts: Iterable[str]) -> set[str]:
    """The keys of `[telling]` that these words have."""
    telling = _meanings("telling")
    return {telling[word] for text in texts for word in words_in(text) if word in telling}


@lru_cache(maxsize=1024)
def said_by(cell: Cell) -> frozenset[str]:
    """The keys of `[cell]` that a cell's words have."""
    said = _meanings("cell")
    text = _CREDIT_NOTE.sub("creditnote", plain(text_of(cell)[:100]).replace("·", ""))
    words = re.findall(r"[a-z\d]+", text)
    return frozenset(said[word] for word in words if word in said)
