"""Results about documents."""

from typing import Any, Literal

from pydantic import Field

from facturas.domain.findings import Relation
from facturas.domain.invoice import DocumentType, Origin, Status, TaxSystem
from facturas.domain.taxid import TaxIdKind
from facturas.inbox.results import IndexState, Result
from facturas.inbox.results.exchange import InEuros
from facturas.inbox.results.lessons import LessonRecord

DecisionState = Literal["in_force", "undone", "outdated", "document_gone"]


class DocumentRow(Result):
    path: str
    part: str | None
    id: str
    type: DocumentType
    confidence: float
    status: Status | Literal["unsupported"]
    invoice_number: str | None
    issue_date: str | None
    issuer_tax_id: str | None
    recipient_tax_id: str | None
    base_amount: float | None
    vat_total: float | None
    irpf_amount: float | None
    total: float | None
    failed_checks: list[str]
    source: Origin
    decisions: list[int]


class Counts(Result):
    by_status: dict[str, int]
    by_type: dict[str, int]
    unsupported: int


class Scan(Result):
    folder: str
    total_documents: int
    documents: list[DocumentRow]
    next_cursor: str | None
    counts: Counts
    index: IndexState


class Classification(Result):
    path: str
    part: str | None
    pages: int
    has_text_layer: bool
    type: DocumentType
    confidence: float
    signals: list[str]
    alternative: DocumentType | None
    warnings: list[str]


class Check(Result):
    id: str
    passed: bool
    detail: str


class VatRow(Result):
    rate: float | None
    base: float | None
    amount: float
    surcharge: float


class Corrected(Result):
    number: str | None
    method: Literal["difference", "substitution"]
    base_amount: float | None
    vat_amount: float | None


class InvoiceFields(Result):
    invoice_number: str | None
    issue_date: str | None
    operation_date: str | None
    issuer_tax_id: str | None
    issuer_name: str | None
    recipient_tax_id: str | None
    recipient_name: str | None
    recipient_country: str | None = None
    currency: str
    tax_system: TaxSystem
    base_amount: float | None
    vat: list[VatRow]
    vat_total: float | None
    surcharge_amount: float
    irpf_rate: float | None
    irpf_amount: float
    other_amount: float
    total: float | None
    corrects: Corrected | None
    legends: list[str]
    checks: list[Check]
    status: Status


class FieldEvidence(Result):
    text: str | None
    page: int | None
    box: list[float] | None
    formula: str | None
    clues: dict[str, int]
    runner_up: str | None
    lesson: int | None = None  # the decision whose lesson chose it


class FieldOption(Result):
    value: str
    untrusted_caption: str
    relation: Relation
    shape: str
    score: int


class Extraction(Result):
    path: str
    part: str | None
    id: str
    document_type: DocumentType
    status: Status
    source: Origin
    pages: list[int]
    invoice: InvoiceFields | None
    warnings: list[str]
    parts: list[str]
    decisions: list[int]
    lessons: dict[str, int] = Field(
        default_factory=dict, description="Each field that a lesson chose, with its decision."
    )
    category: str | None = None
    category_proposed: bool = Field(default=False, description="From its words, not by a person.")
    in_euros: InEuros | None = None
    signals: list[str] | None = None
    evidence: dict[str, FieldEvidence] | None = None
    options: dict[str, list[FieldOption]] | None = None
    untrusted_text_preview: str | None = None


class TaxIdVerdict(Result):
    input: str
    normalized: str
    valid: bool
    kind: TaxIdKind | None
    reason: str | None


class Hit(DocumentRow):
    issuer_name: str | None
    recipient_name: str | None
    untrusted_snippet: str


class HitSum(Result):
    direction: Literal["issued", "received"]
    documents: int
    base_amount: float
    vat_amount: float
    irpf_amount: float
    total: float


class Hits(Result):
    documents: list[Hit]
    total_documents: int | None = Field(
        default=None, description="On all pages. Null if too many to count."
    )
    sums: list[HitSum] | None = Field(
        default=None, description="Of a taxpayer's invoices, each once."
    )
    not_summed: dict[str, int] = Field(
        default_factory=dict, description="The other matches, by reason."
    )
    notices: list[str] = Field(default_factory=list)
    omitted: list[str] = Field(default_factory=list, description="Lists left empty by `concise`.")
    next_cursor: str | None
    index: IndexState


class DecisionRecord(Result):
    number: int
    at: str
    who: str
    why: str
    applies_to: Literal["document", "supplier", "client", "period", "fact"]
    path: str | None
    part: str | None
    choices: dict[str, Any]
    state: DecisionState
    undone: str | None
    limited_to: Literal["copy", "client"] | None = None  # an exclusion of less than the invoice
    teaches: bool = False
    unprinted: list[str] = Field(default_factory=list)  # a model's values that the page lacks


class Decisions(Result):
    decisions: list[DecisionRecord]
    next_cursor: str | None


class MovedQuarter(Result):
    own_tax_id: str
    quarter: str
    # On its IVA result from today's documents. If it is closed, the filed one has not moved.
    effect: float
    withheld_effect: float
    closed: bool


class MovedDocument(Result):
    path: str
    part: str | None
    id: str
    invoice_number: str | None
    own_tax_id: str
    quarter: str
    effect: float


class Decided(Result):
    decision: DecisionRecord
    document: Extraction | None
    printed: dict[str, bool] = Field(
        default_factory=dict, description="For each value given, whether the page prints it."
    )
    lesson: LessonRecord | None = None


class Recorded(Decided):
    also: list[Decided] = Field(default_factory=list, description="For each further document.")
    dry_run: bool = False
    quarters: list[MovedQuarter] = Field(default_factory=list)
    other_documents: list[MovedDocument] = Field(default_factory=list)  # the first 50
    other_documents_total: int = 0
    settled: int = 0  # other documents that no longer wait for review
    notices: list[str] = Field(default_factory=list)  # what it moved, in words


class PageView(Result):
    number: int
    width: float
    height: float
    words: list[tuple[str, float, float, float, float, float]]  # text, box and angle


class DocumentView(Result):
    """All that the review page shows of one document."""

    extraction: Extraction
    findings: list[str]
    choices: dict[str, Any]
    pages: list[PageView]
    pictured: bool  # its pages can be rendered
    history: list[DecisionRecord]
    undoable: int | None  # the last decision taken on this document, for this client
    copies: list[DocumentRow]
