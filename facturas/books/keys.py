"""When two documents are one invoice."""

from facturas.domain import taxid
from facturas.domain.invoice import INVOICE_TYPES, Reading, compact


def key_for(issuer: str, year: int, credit_note: bool, number: str) -> str:
    return f"{issuer}|{year}|{'R' if credit_note else 'F'}|{compact(number)}"


def invoice_key(reading: Reading) -> str:
    """Issuer, year, kind and number. Empty if one is unknown: then only equal files merge."""
    invoice = reading.invoice
    if not invoice or reading.type not in INVOICE_TYPES or not invoice.issue_date:
        return ""
    issuer = invoice.issuer_tax_id or compact(invoice.issuer_name or "")
    if not issuer or not compact(invoice.number or ""):
        return ""
    return key_for(
        issuer, invoice.issue_date.year, reading.type == "credit_note", invoice.number or ""
    )


def recipient_of(reading: Reading) -> str:
    """The buyer's tax id, if it is valid. A missing or misread one must not tell copies apart."""
    tax_id = reading.invoice and reading.invoice.recipient_tax_id
    return tax_id if tax_id and taxid.is_valid(tax_id) else ""


def figures_of(reading: Reading) -> str:
    """What copies of one invoice agree on. The same key with other figures is a conflict."""
    if not (invoice := reading.invoice):
        return ""
    return f"{invoice.issue_date}|{invoice.base}|{invoice.vat_total}|{invoice.total}"
