"""Which waiting documents one decision would settle together."""

import hashlib

from facturas.books.decisions import DecidedDocument
from facturas.books.lessons import PICKED, is_answered_by_pick, may_be_harmless, waiver_of
from facturas.books.posting import is_receipt
from facturas.domain.findings import Finding
from facturas.domain.invoice import Reading, compact

# Checks that fail for want of a value, which a lesson can point to.
_MISSING = ("number_missing", "date_missing", "total_missing", "id_missing")


def group_of(document: DecidedDocument, parties: str) -> str:
    """The same for documents of one counterparty, title and doubts. Empty if no lesson would do."""
    reading = document.reading
    if not parties or not reading.layout or not reading.invoice or document.choices.accept:
        return ""
    if document.status != "needs_review" and not is_receipt(reading):
        return ""
    causes = {_cause(failure, reading) for failure in reading.failures}
    if None in causes:
        return ""
    invoice = reading.invoice
    seller = invoice.issuer_tax_id or compact(invoice.issuer_name or "")
    marks = parties, seller, reading.type, reading.layout.headings, sorted(map(repr, causes))
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:12] if seller else ""


def _cause(failure: Finding, reading: Reading) -> object:
    """None if it is this document's own."""
    if failure.says in _MISSING or any(is_answered_by_pick(failure, name) for name in PICKED):
        return failure.id
    return waiver_of(failure) if may_be_harmless(failure, reading) else None
