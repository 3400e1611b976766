"""One page of a document, for a second pair of eyes."""

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from facturas.domain.invoice import DocumentType, Status
from facturas.inbox.results import Result
from facturas.inbox.results.documents import Check, FieldOption, InvoiceFields


class DocumentPage(Result):
    path: str
    part: str | None
    id: str
    document_type: DocumentType
    status: Status
    page: int | None = Field(description="The one shown. Null if the document has no pages.")
    pages: list[int] = Field(description="The document's, numbered as in its file.")
    parts: list[str]
    invoice: InvoiceFields | None
    failed_checks: list[Check]
    options: dict[str, list[FieldOption]] = Field(
        description="For each field, the printed values that it could be, the likeliest first."
    )
    left_out: list[str] = Field(description="Why it does not count, beyond its failed checks.")
    flags: list[str] = Field(description="How it is unlike its party's other invoices.")
    warnings: list[str]
    decisions: list[int]
    untrusted_text: str | None = Field(description="Given only when there is no picture.")
    output_path: str | None = Field(
        default=None, description="Where the picture was written, if asked."
    )
    # A JPEG. A tool sends it beside the JSON, not inside.
    picture: SkipJsonSchema[bytes | None] = Field(None, exclude=True, repr=False)
