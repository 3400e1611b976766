"""What the yearly returns ask beyond an invoice's figures, where its words give it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from stdnum.es import referenciacatastral

from facturas.domain.invoice import Invoice
from facturas.domain.places import plain

# Twenty characters, which the land registry itself prints in groups.
_CADASTRAL = re.compile(r"(?<![A-Z\d])(?=(\d{5}(?:[ -]?[A-Z\d]){13}[ -]?[A-Z]{2})(?![A-Z\d]))")
# A rate of 7, 2 or 1 % has several keys in modelo 190. These words settle which (RIRPF 95).
_KEYS = (
    (700, "G03", r"inicio de (?:la )?actividad|inici d.activitat|nuevos? (?:autonomo|profesional)"),
    (200, "H03", r"actividad(?:es)? forestal"),
    (200, "H01", r"actividad(?:es)? (?:agricola|ganadera)"),
    (100, "H02", r"engorde de porcino|avicultura"),
    (100, "H04", r"estimacion objetiva|\b(?:por|en|de|regimen) modulos\b(?! [a-z])|\b95\.6\b"),
)


def with_particulars(invoice: Invoice, lines: Iterable[str]) -> Invoice:
    if not invoice.irpf and "rent" not in invoice.legends:
        return invoice
    words = list(lines)
    return replace(invoice, premises=_premises(words), payee_key=_key(words, invoice.irpf_rate))


def _premises(lines: Sequence[str]) -> tuple[str, ...]:
    """A reference's two check letters prove it, so it needs no caption."""
    printed = (found for line in lines for found in _CADASTRAL.findall(line.upper()))
    valid = filter(referenciacatastral.is_valid, printed)
    return tuple(sorted({referenciacatastral.compact(each) for each in valid}))


def _key(lines: Sequence[str], withheld_at: int | None) -> str | None:
    keys = [
        key
        for rate, key, words in _KEYS
        if rate == withheld_at and any(re.search(words, plain(line)) for line in lines)
    ]
    return keys[0] if len(keys) == 1 else None
