"""Where one document ends and the next begins. Continuations, annexes and copies begin none."""

from dataclasses import dataclass, replace
from typing import Literal

from facturas.domain import taxid
from facturas.domain.checks import expected_total
from facturas.domain.findings import failed
from facturas.domain.invoice import INVOICE_TYPES, Invoice, Reading, compact
from facturas.reader.document import read_document
from facturas.reader.headings import Headings
from facturas.reader.tokens import Text, settle_decimal_mark

_Boundary = Literal["none", "clear", "unclear"]


@dataclass(slots=True)
class _Run:
    """Pages taken for one document, and what each says when it is read alone."""

    pages: list[Reading]
    unclear: bool = False  # whether it really is apart from the run before

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(page.pages[0] for page in self.pages)

    @property
    def invoice_number(self) -> str | None:
        return next(filter(None, map(_number, self.pages)), None)

    @property
    def totals(self) -> set[int | None]:
        return {_fields(page).total for page in self.pages if _is_whole(page)}

    @property
    def tax_ids(self) -> set[str]:
        return {tax_id for page in self.pages for tax_id in _tax_ids(page)}


def documents_in(texts: dict[int, Text]) -> list[Reading]:
    """`texts` are the pages by number."""
    settle_decimal_mark(texts.values())
    headed = {number: Headings.on(text) for number, text in texts.items()}
    whole = _read(headed, tuple(texts))
    if len(texts) == 1 or _plainly_one(whole, texts):
        return [whole]
    runs: list[_Run] = []
    for number in texts:
        page = _read(headed, (number,))
        boundary = _boundary_before(page, runs[-1]) if runs else "clear"
        if boundary == "none":
            runs[-1].pages.append(page)
        else:
            runs.append(_Run([page], boundary == "unclear"))
    if len(runs) == 1:
        return [whole]
    readings = [run.pages[0] if len(run.pages) == 1 else _read(headed, run.numbers) for run in runs]
    # The last page of a contract or a quote may have every amount of an invoice, but no number.
    if whole.type not in INVOICE_TYPES and not any(map(_number, readings)):
        return [whole]
    invoices = _invoices(runs, readings)
    # An annex may hold what the invoice lacks, such as a party's id.
    alone = invoices[0] if len(invoices) == 1 and whole.type in INVOICE_TYPES else None
    if (
        alone
        and _fields(alone).total == _fields(whole).total
        and len(whole.doubts) < len(alone.doubts)
    ):
        return [whole]
    return invoices or [whole]


def _read(headed: dict[int, Headings], pages: tuple[int, ...]) -> Reading:
    return read_document(Headings.joining([headed[n] for n in pages]), pages)


def _fields(reading: Reading) -> Invoice:
    return reading.invoice or Invoice()


def _tax_ids(reading: Reading) -> set[str]:
    invoice = _fields(reading)
    return {x for x in (invoice.issuer_tax_id, invoice.recipient_tax_id) if x and taxid.is_valid(x)}


def _number(page: Reading) -> str | None:
    number = _fields(page).number
    sure = page.type in INVOICE_TYPES and not any(d.says == "number_unsure" for d in page.doubts)
    return compact(number) if number and sure else None


def _is_whole(reading: Reading) -> bool:
    """It has a total that its own figures explain, and more than a carried-forward sum."""
    invoice = _fields(reading)
    expected = expected_total(invoice)
    if invoice.total is None or expected is None or invoice.tax_system == "none":
        return False
    return abs(expected - invoice.total) <= len(invoice.vat)


def _is_dated_whole(page: Reading) -> bool:
    """By itself, it would be an invoice with no doubt about its date."""
    sure = not any(doubt.id == "issue_date" for doubt in page.doubts)
    return sure and _is_titled(page) and _is_whole(page) and bool(_fields(page).issue_date)


def _is_titled(reading: Reading) -> bool:
    return any(signal.startswith(("title", "shape")) for signal in reading.signals)


def _plainly_one(whole: Reading, texts: dict[int, Text]) -> bool:
    """No second number, party or total anywhere: the pages need not be read one by one."""
    printed = {
        t.name for text in texts.values() for t in text.all("tax_id") if taxid.is_valid(t.name)
    }
    rivals = (whole.evidence.get(name) for name in ("invoice_number", "issue_date"))
    return (
        whole.type in INVOICE_TYPES
        and _is_whole(whole)
        and not whole.doubts
        and all(evidence and not evidence.runner_up for evidence in rivals)
        and printed <= _tax_ids(whole)
    )


def _boundary_before(page: Reading, run: _Run) -> _Boundary:
    if page.type not in INVOICE_TYPES:
        return "clear" if _is_titled(page) and run.totals else "none"
    if run.pages[0].type not in INVOICE_TYPES and _is_titled(run.pages[0]) and _is_titled(page):
        return "clear"
    number, before = _number(page), run.invoice_number
    stranger = bool(run.tax_ids) and _fields(page).issuer_tax_id in _tax_ids(page) - run.tax_ids
    another_total = bool(run.totals) and _is_whole(page) and _fields(page).total not in run.totals
    if number and before:
        if not (number.endswith(before) or before.endswith(number)):
            return "clear"
        # With one number it is a copy, unless a total, a party or a date says otherwise.
        days = {_fields(each).issue_date for each in run.pages if _is_dated_whole(each)}
        redated = _is_dated_whole(page) and bool(days) and _fields(page).issue_date not in days
        differs = (number != before and another_total) or (stranger and _is_whole(page)) or redated
        return "clear" if differs else "none"
    if not (run.totals and (another_total or number) and (_is_titled(page) or stranger)):
        return "none"
    if not another_total and not stranger and _is_whole(page):
        return "none"
    return "clear" if stranger or (_is_titled(page) and _fields(page).issue_date) else "unclear"


def _invoices(runs: list[_Run], readings: list[Reading]) -> list[Reading]:
    """The runs that are invoices. Any other is an annex of the invoice before it, or a cover."""
    found: list[Reading] = []
    cover: tuple[int, ...] = ()
    for run, reading in zip(runs, readings, strict=True):
        if reading.type not in INVOICE_TYPES:
            if found:
                found[-1] = replace(found[-1], pages=found[-1].pages + reading.pages)
            else:
                cover += reading.pages
            continue
        doubt = failed("pages", "boundary_unclear", str(reading.pages[0]))
        # A part with a number but no total may be the head or the tail of its neighbour.
        if found and (
            run.unclear or _fields(reading).total is None or _fields(found[-1]).total is None
        ):
            found[-1] = replace(found[-1], doubts=(*found[-1].doubts, doubt))
            reading = replace(reading, doubts=(*reading.doubts, doubt))
        found.append(replace(reading, pages=cover + reading.pages))
        cover = ()
    return found
