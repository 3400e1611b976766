"""An invoice's fields, and the reading of a document that holds them."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Literal

from facturas.domain.findings import Anchor, Finding

DocumentType = Literal[
    "invoice",
    "credit_note",
    "simplified_invoice",
    "payroll",
    "tax_form",
    "bank_statement",
    "proforma",
    "quote",
    "delivery_note",
    "order",
    "other",
]
INVOICE_TYPES = ("invoice", "credit_note", "simplified_invoice")
Status = Literal["ok", "needs_review", "not_an_invoice", "unreadable"]
TaxSystem = Literal["IVA", "IGIC", "IPSI", "foreign", "none"]
Origin = Literal["xml", "text", "ocr", "typed", "sheet"]
# What the rows of a spreadsheet are.
ListKind = Literal["sales", "takings", "purchases"]
# What an invoice says of itself that bears on how it is booked.
Legend = Literal[
    "exempt",
    "not_subject",
    "export",
    "eu_goods",
    "reverse_charge",
    "cash_basis",
    "margin_scheme",
    "farm_scheme",
    "rent",
    "goods",
    "outside_eu",
    "customs",
    "services",
    "located_abroad",  # not subject, by the rules on the place of supply (LIVA 69 and 70)
    "one_stop_shop",  # the tax is another state's, and is declared in modelo 369
    "simplified_scheme",  # the seller pays IVA by módulos
    "travel_scheme",  # always beside `margin_scheme`
    "investment_gold",
    "group_scheme",  # grupo de entidades
    "triangular",
    "ticketbai",  # the seller reports to a Basque treasury
    "retailer_scheme",  # the seller says that it pays recargo de equivalencia itself
    "deferred_import",  # customs leaves the IVA to be paid in the importer's 303
    "asset",  # an item is a durable thing, which may be a capital good
]
# Places are ISO 3166 codes. These two are the ones it reserves for Spain outside the IVA area.
CANARIES, CEUTA_MELILLA = "IC", "EA"
# For a party abroad whose country is not stated.
SOME_EU_STATE, SOME_THIRD_COUNTRY = "EU", "ZZ"
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")


@dataclass(frozen=True, slots=True)
class VatLine:
    rate: int | None
    base: int | None
    amount: int
    surcharge_rate: int = 0
    surcharge: int = 0
    legend: Legend | None = None  # why it bears no tax, if the document says so line by line


@dataclass(frozen=True, slots=True)
class Corrects:
    number: str | None
    method: Literal["difference", "substitution"]
    base: int | None = None  # the original's figures, if a substitution prints them
    vat: int | None = None


@dataclass(frozen=True, slots=True)
class Payslip:
    """One employee's pay. The amounts are zero unless the page's own sums prove them."""

    employer: str | None
    employee: str
    name: str | None
    day: date | None  # the first of the month that it pays
    gross: int = 0
    withheld: int = 0
    net: int = 0  # what it lacks of the gross is the withholding and social security


@dataclass(frozen=True, slots=True)
class Invoice:
    number: str | None = None
    issue_date: date | None = None
    operation_date: date | None = None
    issuer_tax_id: str | None = None
    issuer_name: str | None = None
    recipient_tax_id: str | None = None
    recipient_name: str | None = None
    currency: str = "EUR"
    tax_system: TaxSystem = "IVA"
    vat: tuple[VatLine, ...] = ()  # untaxed bases are at rate 0, a line for each legend
    stated_vat_total: int | None = None  # printed apart from the rate rows
    irpf_rate: int | None = None
    irpf_base: int | None = None
    irpf: int = 0
    other: int = 0  # suplidos
    total: int | None = None
    corrects: Corrects | None = None
    replaces: str | None = None  # the ticket that a canje invoice stands in for
    legends: tuple[Legend, ...] = ()
    derived: tuple[str, ...] = ()  # which of base, vat and total were worked out, not printed
    item_count: int | None = None
    # Where each party's address is, if the document shows it. `ES` is the IVA area alone.
    issuer_country: str | None = None
    recipient_country: str | None = None
    series: str | None = None  # if an e-invoice gives it apart; the number begins with it
    # What the yearly returns ask about a party. A province is its two-digit code.
    issuer_province: str | None = None
    recipient_province: str | None = None
    premises: tuple[str, ...] = ()  # the cadastral references printed on an invoice for rent
    payee_key: str | None = None  # modelo 190's key and subkey, such as G03, if the page shows it
    payslip: Payslip | None = None
    # On an invoice in another currency, its amounts in euros: `base`, `vat`, `total` or uncaptioned.
    printed_euros: tuple[tuple[str, int], ...] = ()
    topic: str | None = None  # the category that its own words suggest

    @property
    def base(self) -> int | None:
        total = 0
        for line in self.vat:
            if line.base is None:
                return None
            total += line.base
        return total if self.vat else None

    @property
    def vat_total(self) -> int:
        return sum([line.amount for line in self.vat])

    @property
    def surcharge(self) -> int:
        return sum(line.surcharge for line in self.vat)

    def negated(self) -> "Invoice":
        return replace(
            self,
            vat=tuple(
                replace(v, base=v.base and -v.base, amount=-v.amount, surcharge=-v.surcharge)
                for v in self.vat
            ),
            stated_vat_total=self.stated_vat_total and -self.stated_vat_total,
            irpf_base=self.irpf_base and -self.irpf_base,
            irpf=-self.irpf,
            other=-self.other,
            total=self.total and -self.total,
        )


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where a value is printed, or how it was worked out, and why it was chosen."""

    text: str | None = None
    page: int | None = None
    box: tuple[float, float, float, float] | None = None  # points from the top left corner
    formula: str | None = None
    clues: tuple[tuple[str, int], ...] = ()
    runner_up: str | None = None


@dataclass(frozen=True, slots=True)
class Option:
    """A printed value that a field could have, under one of its captions."""

    value: str  # as the field would hold it: an ISO date, a normalised id, an amount as 1250.00
    anchor: Anchor
    score: int = 0
    named: bool = False  # the lexicon knows its caption
    spot: int = 0  # tells equal dates at different places apart
    blurred: bool = False  # OCR is not sure of it


@dataclass(frozen=True, slots=True)
class Layout:
    """What stays the same from one of a supplier's invoices to the next."""

    captions: tuple[str, ...] = ()  # of its values, outside the item lines
    headings: tuple[str, ...] = ()  # its titles and its large type
    tax_ids: tuple[str, ...] = ()  # in the order in which they are printed


@dataclass(frozen=True, slots=True)
class Listed:
    """Marks a reading as a row of a spreadsheet, or as a whole table that waits for a person."""

    kind: ListKind | Literal["sheet"]
    identity: str = ""  # stands in for the file's bytes in its id, so that it survives an edit
    owner: str = ""  # whose books it is of
    apart: bool = False  # a person said that no other sheet lists the same sales
    notes: tuple[str, ...] = ()  # what was assumed
    # Of a whole table: the first and the last day of its rows, their total, and who excluded it.
    days: tuple[date, ...] = ()
    total: int | None = None
    excluded_by: int = 0  # a decision's number


@dataclass(frozen=True, slots=True)
class Reading:
    """One document as it was read. A non-invoice keeps the fields that could be made out."""

    part: str | None = None
    type: DocumentType = "other"
    confidence: float = 0.0
    signals: tuple[str, ...] = ()
    alternative: DocumentType | None = None
    origin: Origin = "text"
    former_part: str | None = None  # its part in release 1.0.0, if that was another
    member: int = 0  # which member of the file it comes from
    pages: tuple[int, ...] = ()
    invoice: Invoice | None = None
    doubts: tuple[Finding, ...] = ()  # the reader's; the checks follow from the fields alone
    checks: tuple[Finding, ...] = ()
    problem: Finding | None = None
    evidence: dict[str, Evidence] = field(default_factory=dict)
    options: dict[str, tuple[Option, ...]] = field(default_factory=dict)  # by field, best first
    listed: Listed | None = None
    layout: Layout | None = None  # only what was read from a page has one

    @property
    def failures(self) -> list[Finding]:
        if self.problem:
            return [self.problem]
        return [finding for finding in (*self.checks, *self.doubts) if not finding.passed]

    @property
    def status(self) -> Status:
        if self.problem:
            return "unreadable"
        if self.type not in INVOICE_TYPES:
            return "not_an_invoice"
        return "needs_review" if self.failures else "ok"


@lru_cache(maxsize=256)  # each document's number is asked for several times
def compact(text: str) -> str:
    """Letters and digits only, in capitals without accents: how numbers and names compare."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text)).upper()
