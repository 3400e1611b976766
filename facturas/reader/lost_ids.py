"""A buyer's id that OCR misread is no id at all, so no checksum fails. These are its traces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from facturas.domain import taxid
from facturas.domain.content import Word
from facturas.domain.findings import failed
from facturas.domain.invoice import Reading, compact

_SURE = 90
_ID_SHAPED = re.compile(r"(?:ES)?(\w\d{6,8}\w)").fullmatch
_LETTERS_LIKE = {"8": "B", "4": "A"}  # as the first character of a company's id


def with_lost_id_doubted(reading: Reading, words: Sequence[Word]) -> Reading:
    invoice = reading.invoice
    # A trace says more than the bare doubt that a firm's id is lost.
    clean = replace(reading, doubts=tuple(d for d in reading.doubts if d.says != "buyers_id_lost"))
    if not invoice or invoice.recipient_tax_id or clean.status != "ok":
        return reading
    booked = {invoice.issuer_tax_id, compact(invoice.number or "")}
    # A ticket seldom names its buyer, and prints many codes that nobody needs.
    traces = _traces(words, blurred_too=reading.type != "simplified_invoice")
    if lost := next((code for code in traces if code not in booked), None):
        return replace(reading, doubts=(failed("recipient_tax_id", "id_misread", lost),))
    return reading


def _traces(words: Sequence[Word], blurred_too: bool) -> Iterator[str]:
    for word in words:
        shaped = word.confidence < 100 and _ID_SHAPED(compact(word.text.rpartition(":")[2]))
        if not shaped or taxid.check_spanish(code := shaped[1]).valid:
            continue
        mended = _LETTERS_LIKE.get(code[0], code[0]) + code[1:]
        if taxid.check_spanish(mended).valid or (blurred_too and word.confidence < _SURE):
            yield code
