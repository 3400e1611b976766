"""A date that Word or a spreadsheet fills in by itself is that of the file's last saving."""

from collections.abc import Sequence
from dataclasses import replace

from facturas.domain.content import Page
from facturas.domain.findings import failed
from facturas.domain.invoice import Reading, compact


def with_automatic_date_doubted(reading: Reading, pages: Sequence[Page]) -> Reading:
    evidence = reading.evidence.get("issue_date")
    printed = compact(evidence.text or "") if evidence else ""
    if printed and any(printed in compact(text) for page in pages for text in page.automatic):
        return replace(reading, doubts=(*reading.doubts, failed("issue_date", "date_automatic")))
    return reading
