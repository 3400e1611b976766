"""For each value that a decision types in, whether the document prints it."""

from collections.abc import Mapping

from facturas.books.corrections import Value
from facturas.inbox.questions.document import OpenedDocument

# These are judgements, or are seldom printed as they are typed.
_NEVER_PRINTED = ("type", "currency", "tax_system", "corrects_method", "_rate", "_country")


def printed_values(file: OpenedDocument, fields: Mapping[str, Value]) -> dict[str, bool]:
    """A value that is cleared, or zero, has nothing to print and is left out."""
    given = {n: v for n, v in fields.items() if v and not n.endswith(_NEVER_PRINTED)}
    if not given:
        return {}
    from facturas.reader.printed import printed_in

    page = printed_in(_text(file), file.as_read.origin == "ocr")

    def is_printed(name: str, value: Value) -> bool:
        if isinstance(value, int):
            return abs(value) in page.amounts
        if any(value == option.value for option in file.as_read.options.get(name, ())):
            return True
        if name.endswith("_date"):
            return value in page.days
        return value in page.tax_ids or page.has_text(value or "")

    return {name: is_printed(name, value) for name, value in given.items()}


def _text(file: OpenedDocument) -> str:
    """An e-invoice or a spreadsheet's row has no page. It prints what it states."""
    text, invoice = file.content.texts[file.ordinal], file.as_read.invoice
    if not invoice or file.as_read.layout:
        return text
    cents = [amount for v in invoice.vat for amount in (v.base, v.amount, v.surcharge)]
    cents += [invoice.base, invoice.vat_total, invoice.irpf, invoice.other, invoice.total]
    stated = [
        *(invoice.number, invoice.issue_date, invoice.operation_date),
        *(invoice.issuer_tax_id, invoice.issuer_name),
        *(invoice.recipient_tax_id, invoice.recipient_name),
        *(f"{amount / 100:.2f}" for amount in cents if amount),
    ]
    return " | ".join([text, *(str(value) for value in stated if value)])
