"""Readings, decisions and entries made by hand, so that a test of the books needs no file."""

from dataclasses import replace
from datetime import date

from facturas.books.choices import Choices
from facturas.books.corrections import corrected
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import Entry, Line
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.books.posting import Location, entries_of
from facturas.domain.checks import run_checks
from facturas.domain.invoice import Invoice, Reading, VatLine

SELLER, BUYER, THIRD = "B12345674", "B87654323", "B99900029"
IRISH, BRITISH = "IE9990008U", "GB980780684"
TAXED, UNTAXED = VatLine(2100, 10000, 2100), VatLine(0, 10000, 0)
INVOICE = Invoice(
    number="F-1",
    issue_date=date(2026, 8, 15),
    issuer_tax_id=SELLER,
    issuer_name="Vende",
    recipient_tax_id=BUYER,
    recipient_name="Compra",
    vat=(TAXED,),
    total=12100,
)


def reading(type="invoice", doubts=(), origin="text", **fields):
    """Of INVOICE with some fields changed. The total follows from them, unless it is given."""
    invoice = replace(INVOICE, **fields)
    if "total" not in fields:
        taxes = invoice.vat_total + invoice.surcharge - invoice.irpf
        invoice = replace(invoice, total=(invoice.base or 0) + taxes + invoice.other)
    checks = run_checks(invoice, type)
    return Reading(type=type, origin=origin, invoice=invoice, checks=checks, doubts=doubts)


def decision(number, on, document="doc", taxpayer="", reach="document", **choices):
    after = corrected(on, choices.get("fields", {}))
    return Decision(
        number=number,
        at="",
        who="",
        why="",
        reach=reach,
        choices=Choices(**choices),
        path=b"/a.pdf",
        part=None,
        document=document,
        key=invoice_key(on),
        figures=figures_of(on),
        key_after=invoice_key(after),
        figures_after=figures_of(after),
        recipient=recipient_of(on),
        taxpayer=taxpayer,
    )


def posted(found, client="", applied=(), outdated=(), excluded_by=(), **choices):
    """The entries of a reading, by their side."""
    document = DecidedDocument(found, Choices(**choices), applied, outdated, frozenset(excluded_by))
    entries = entries_of(Location(b"/a.pdf", 3, "doc", client), document)
    assert len({each.side for each in entries}) == len(entries)
    return {each.side: each for each in entries}


def line(base=10000, rate=2100, **fields):
    return Line(rate, base, base * rate // 10000)._replace(**fields)


def entry(number="F1", base=10000, day="2026-08-15", **fields):
    """BUYER's purchase from SELLER at 21 %, in a file of its own."""
    kind = "R" if fields.get("type") == "credit_note" else "F"
    return Entry(
        taxpayer=BUYER,
        day=day,
        path=f"/{number}.pdf".encode(),
        ordinal=0,
        side="received",
        document=f"doc {number}",
        part=None,
        code="",
        key=f"{SELLER}|{day[:4]}|{kind}|{number}",
        figures=f"{day}|{base}",
        type="invoice",
        number=number,
        issue_date=day,
        counterparty=SELLER,
        name="Vende",
        lines=(line(base),),
    )._replace(**fields)


def sale(*arguments, **fields):
    return entry(*arguments, side="issued", **fields)


def credit_note(number="R1", base=-1000, day="2026-09-01", of="F1", **fields):
    refers = of and f"{SELLER}|{day[:4]}|F|{of}"
    return entry(number, base, day, **{"type": "credit_note", "refers": refers} | fields)
