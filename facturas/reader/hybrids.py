"""E-invoices, and the printed pages of the PDF that they may be attached to."""

from collections.abc import Sequence
from dataclasses import replace

from facturas.domain import legends
from facturas.domain.content import Statement
from facturas.domain.findings import failed
from facturas.domain.invoice import INVOICE_TYPES, Invoice, Legend, Reading, compact
from facturas.reader.tokens import Text

# An e-invoice's codes settle these. Any other legend may be only in print: the smaller
# profiles of Factur-X have no items and no notes.
_CODED: set[Legend] = {
    "reverse_charge",
    "exempt",
    "not_subject",
    "export",
    "eu_goods",
    "outside_eu",
}


def is_unread(statement: Statement) -> bool:
    """It stands for an attachment that could not be read, and its doubt says so."""
    return not statement.invoice and bool(statement.doubts)


def with_unread_said(readings: list[Reading], statements: Sequence[Statement]) -> list[Reading]:
    doubts = tuple(doubt for s in statements if is_unread(s) for doubt in s.doubts)[:1]
    if not doubts:
        return readings
    if not any(r.type in INVOICE_TYPES or r.problem for r in readings):
        return [replace(readings[0], problem=doubts[0]), *readings[1:]]
    return [r if r.origin == "xml" else replace(r, doubts=r.doubts + doubts) for r in readings]


def beside_pages(
    statements: list[Statement], printed: list[Reading], texts: dict[int, Text]
) -> tuple[list[Reading], list[Reading]]:
    """The e-invoices, and the other invoices in print. One stands in for its own pages alone."""
    unmatched = [r for r in printed if not any(_prints(r, s) for s in statements)]
    rival = next((r.invoice for r in unmatched if r.invoice and r.status == "ok"), None)
    others = [r for r in unmatched if _is_another(r, statements)]
    if len(printed) <= len(statements):
        others = []
    theirs = {number for reading in others for number in reading.pages}
    amounts = {abs(t.amount.cents) for text in texts.values() for t in text.all("amount")}
    found = []
    for statement in statements:
        own = [r for r in printed if _prints(r, statement)]
        pages = [number for reading in own for number in reading.pages]
        if len(statements) == 1 or not pages:
            pages = [number for number in texts if number not in theirs] or list(texts)
        reading = _stated(statement, own, tuple(pages), amounts)
        if rival and not own:
            doubt = failed("invoice_number", "other_invoice_on_page", rival.number or "")
            reading = replace(reading, doubts=reading.doubts or (doubt,))
        found.append(reading)
    return found, others


def _stated(
    statement: Statement, own: list[Reading], pages: tuple[int, ...], amounts: set[int]
) -> Reading:
    invoice, doubts = statement.invoice, statement.doubts
    if invoice and invoice.operation_date == invoice.issue_date:
        invoice = replace(invoice, operation_date=None)
    if invoice and own and own[0].invoice:
        invoice = _with_printed(invoice, own[0].invoice)
    total = invoice and "total" not in invoice.derived and invoice.total
    if total and amounts and abs(total) not in amounts:
        doubts += (failed("total", "total_not_on_page", total),)
    return Reading(
        type=statement.type,
        confidence=1,
        signals=(f"syntax: {statement.syntax}",),
        origin="xml",
        pages=pages,
        invoice=invoice,
        doubts=doubts,
    )


def _with_printed(invoice: Invoice, printed: Invoice) -> Invoice:
    invoice = replace(invoice, topic=invoice.topic or printed.topic)
    if invoice.tax_system == "foreign":  # its schemes are another country's
        added = {"goods", "services"}.intersection(printed.legends)
        found = {*invoice.legends, *(legend for legend in printed.legends if legend in added)}
        return replace(invoice, legends=legends.fitting(found, invoice))
    invoice = replace(
        invoice,
        legends=legends.fitting({*invoice.legends, *(set(printed.legends) - _CODED)}, invoice),
        recipient_country=invoice.recipient_country or printed.recipient_country,
        premises=invoice.premises or printed.premises,
        payee_key=invoice.payee_key or printed.payee_key,
    )
    named = printed.tax_system == "foreign" and "one_stop_shop" in printed.legends
    return legends.with_one_stop_shop(invoice, named)


def _prints(reading: Reading, statement: Statement) -> bool:
    """The page may leave out the series, or write it in another place."""
    one, other = reading.invoice, statement.invoice
    if not one or not other:
        return False
    shorter, longer = sorted((compact(i.number or "") for i in (one, other)), key=len)
    return shorter == longer or (
        abs(one.total or 0) == abs(other.total or 0)
        and (one.issue_date == other.issue_date or longer.endswith(shorter))
    )


def _is_another(reading: Reading, statements: list[Statement]) -> bool:
    """A later page may repeat the title and some sums. Another invoice has something of its own."""
    invoice, stated = reading.invoice or Invoice(), [s.invoice for s in statements if s.invoice]
    sums = {abs(amount or 0) for i in stated for amount in (i.total, i.base, 0)}
    parties = {None, *(x for i in stated for x in (i.issuer_tax_id, i.recipient_tax_id))}
    own_total = abs(invoice.total or 0) not in sums
    return (
        reading.status == "ok"
        or bool(invoice.number and (own_total or (invoice.issuer_tax_id and invoice.total)))
        or bool(invoice.total and invoice.issuer_tax_id not in parties)
    )
