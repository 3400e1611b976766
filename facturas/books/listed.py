"""The entries of a spreadsheet's rows, and of a table that waits for a person."""

from facturas.books.decisions import DecidedDocument
from facturas.books.entry import UNDATED, Entry
from facturas.books.posting import Location, findings_text
from facturas.domain.findings import failed
from facturas.domain.invoice import Invoice, Listed

CANCELLED, LISTED_ONLY = "cancelled", "listed_only"
APART = "apart"  # a note: a person said that no other sheet has the same sale


def as_listed(entries: list[Entry], location: Location, document: DecidedDocument) -> list[Entry]:
    """`entries` are what the document would have if it were no part of a list."""
    listed = document.reading.listed
    assert listed
    if listed.kind == "sheet":
        return entries if document.choices.fields else [_table(entries[0], listed)]
    if listed.kind == "purchases":
        return [_purchase(location, document, listed)]
    own = [entry for entry in entries if entry.taxpayer == listed.owner] or entries
    return [_sale(entry, document, listed) for entry in own]


def _table(entry: Entry, listed: Listed) -> Entry:
    """Its two dates are those of its first and last rows, so it waits in their periods alone."""
    first, last = map(str, listed.days) if listed.days else (None, None)
    entry = entry._replace(
        listed="sheet", issue_date=first, operation_date=last, total=listed.total, figures=""
    )
    if listed.excluded_by:
        return entry._replace(code="excluded", decisions=str(listed.excluded_by))
    return entry


def _sale(entry: Entry, document: DecidedDocument, listed: Listed) -> Entry:
    reading, choices = document.reading, document.choices
    notes = [*entry.notes.split(), *listed.notes]
    key = entry.key
    if listed.kind == "takings" or not entry.number:
        key = "#" + entry.document  # which the same row has in any other file
    # Accepting a row that fails its checks says nothing of other sheets.
    if listed.apart or (choices.accept and not choices.fields and not reading.failures):
        notes.append(APART)
    if listed.kind == "takings" and reading.invoice and "base" in reading.invoice.derived:
        notes.append("takings")
    entry = entry._replace(listed=listed.kind, key=key, notes=" ".join(notes))
    if entry.code == "needs_review" and any(f.id == CANCELLED for f in document.failures):
        # With figures that no copy has, it is in conflict with any that would count.
        return entry._replace(code=CANCELLED, findings="", figures=CANCELLED)
    return entry


def _purchase(location: Location, document: DecidedDocument, listed: Listed) -> Entry:
    """Only an invoice gives the right to deduct (LIVA 97), so it has no lines."""
    invoice = document.reading.invoice or Invoice()
    day = invoice.issue_date.isoformat() if invoice.issue_date else None
    party = invoice.issuer_name or invoice.issuer_tax_id
    named = failed(
        "listed",
        "listed_invoice",
        invoice.number or "-",
        party or "-",
        day or "-",
        invoice.total or 0,
    )
    return Entry(
        listed.owner, day or UNDATED, location.path, location.ordinal, "received",
        location.document, document.reading.part,
        code="excluded" if document.choices.exclude else LISTED_ONLY,
        findings=findings_text([named]),
        key="#" + location.document,
        number=invoice.number,
        issue_date=day,
        counterparty=invoice.issuer_tax_id or "",
        name=invoice.issuer_name,
        total=invoice.total,
        decisions=" ".join(map(str, document.applied)),
        folder_of=location.client,
        listed="purchases",
    )  # fmt: skip
