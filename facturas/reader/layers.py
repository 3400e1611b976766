"""A scanner's own text against what our OCR reads in the same picture.

Sums prove the amounts. Nothing proves the number or the date, nor that no tax id was lost, so
a scanner's text is never `ok` until OCR has read the same.
"""

from collections.abc import Iterator
from dataclasses import replace

from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import INVOICE_TYPES, Invoice, Reading, compact

_LETTERS_AS_DIGITS = str.maketrans("OILSB", "01158")


def reconciled(fresh: list[Reading], layered: list[Reading]) -> list[Reading]:
    """`fresh` are the readings of OCR's words, and `layered` those of the scanner's."""
    invoices = [reading for reading in layered if reading.type in INVOICE_TYPES]
    seen = {number for reading in fresh for number in reading.pages}
    found = [unchecked(r) for r in invoices if seen.isdisjoint(r.pages)]
    for reading in fresh:
        rivals = [r for r in invoices if not set(r.pages).isdisjoint(reading.pages)]
        # A rival that reaches into another reading's pages would be counted twice.
        within = [r for r in rivals if seen.intersection(r.pages) <= set(reading.pages)]
        sound = [rival for rival in rivals if rival.status == "ok"]
        if reading.type not in INVOICE_TYPES and within and (sound or reading.type == "other"):
            found += map(unchecked, within)
        elif reading.status == "needs_review" and len(sound) == 1 and sound == within:
            found.append(_vouched_for(sound[0], reading))
        else:
            found.append(_doubted(reading, *(d for r in sound for d in _disputes(r, reading))))
    return sorted(found, key=lambda reading: reading.pages)


def unchecked(reading: Reading) -> Reading:
    return _doubted(reading, failed("invoice_number", "layer_unchecked"))


def _doubted(reading: Reading, *doubts: Finding) -> Reading:
    return replace(reading, doubts=tuple(dict.fromkeys((*doubts, *reading.doubts))))


def _vouched_for(layer: Reading, fresh: Reading) -> Reading:
    """OCR stumbled where the scanner did not. The scanner's sums stand if OCR confirms the rest."""
    if layer.type != fresh.type or _unproved(layer) != _unproved(fresh):
        return _doubted(fresh, *_disputes(layer, fresh))
    kept = [
        doubt
        for doubt in fresh.doubts
        if doubt.id != "amounts" and (doubt.id, doubt.says) != ("total", "ocr_unsure")
    ]
    return _doubted(replace(layer, origin="ocr", pages=fresh.pages), *kept)


def _unproved(reading: Reading) -> dict[str, str | int]:
    """By the name of its check, each value that both readers must agree on."""
    invoice = reading.invoice or Invoice()
    return {
        "invoice_number": compact(invoice.number or ""),
        "issue_date": str(invoice.issue_date or ""),
        "issuer_tax_id": invoice.issuer_tax_id or "",
        "recipient_tax_id": invoice.recipient_tax_id or "",
        "total": invoice.total or 0,
    }


def _disputes(layer: Reading, fresh: Reading) -> Iterator[Finding]:
    """OCR wins without a doubt where the scanner lost a value, or took a digit for a letter."""
    ours = _unproved(fresh)
    for check, theirs in _unproved(layer).items():
        if theirs and not ours[check]:
            yield failed(check, "layer_unconfirmed", theirs)
        elif theirs and not _same_but_for_letters(str(ours[check]), str(theirs)):
            yield failed(check, "layer_differs", theirs, ours[check])


def _same_but_for_letters(ours: str, theirs: str) -> bool:
    return len(ours) == len(theirs) and all(
        one in (other, other.translate(_LETTERS_AS_DIGITS))
        for one, other in zip(ours, theirs, strict=True)
    )
