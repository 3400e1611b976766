"""An entry: one copy of one document in one taxpayer's books."""

from typing import Literal, NamedTuple

from facturas.domain.money import percent_of

EntrySide = Literal[
    "issued", "received", "misfiled"
]  # the last: in a folder whose client it does not name
Regime = Literal[
    "domestic",
    "eu_goods",
    "eu_services",
    "export",
    "outside_eu",  # services sold to, or bought from, outside the IVA area
    "reverse_charge",
    "exempt",
    "not_subject",
    "import",
    "farm",
]

ANYONE = ""  # as a taxpayer: the document does not say whose it is
UNDATED = "?"  # as a day
BLANK = ""  # as a day: neither a date nor a party is known

# An entry's `code` says why it is left out. These codes wait for a person.
TO_REVIEW = frozenset(
    {
        "needs_review",
        "unreadable",
        "conflict",
        "look_alike",
        "decision_outdated",
        "original_unknown",
    }
    | {"currency", "cash_basis", "customs", "recipient_unknown", "issuer_unknown", "margin_scheme"}
    | {"receipt_invoiced"}
)
# These mark valid invoices that have no place in modelo 303, but may have one in other returns.
OUTSIDE_IVA = frozenset(
    {"igic", "ipsi", "foreign_vat", "import_goods", "surcharge_regime", "vat_not_itemised"}
    | {"farm_scheme", "expired", "oss", "oss_purchase", "retailer_sale"}
)
# Of those, the ones that charge another tax than Spanish IVA, each with that tax.
OTHER_TAXES = {"igic": "igic", "ipsi": "ipsi"} | dict.fromkeys(
    ("foreign_vat", "oss", "oss_purchase"), "foreign"
)


class Line(NamedTuple):
    rate: int | None
    base: int
    vat: int
    surcharge_rate: int = 0
    surcharge: int = 0
    self_assessed: bool = False  # the buyer works out the tax, and both owes and deducts it
    regime: Regime | None = None  # its own, where an invoice's untaxed lines differ in theirs

    @property
    def charged(self) -> int:
        """What the seller asks for it, before any withholding."""
        return self.base + (0 if self.self_assessed else self.vat + self.surcharge)

    def negated(self) -> "Line":
        return self._replace(base=-self.base, vat=-self.vat, surcharge=-self.surcharge)


class Entry(NamedTuple):
    """Flat, with dates as ISO text, because a summary reads thousands within milliseconds.

    The index stores the fields in this order, and a closed quarter stores them by these names.
    """

    taxpayer: str
    day: str  # decides the quarter
    path: bytes
    ordinal: int  # of the document in its file
    side: EntrySide
    document: str
    part: str | None
    code: str  # why it is left out whatever other documents say; empty if it may count
    findings: str = ""  # the failed checks, as JSON
    key: str = ""  # the same for all copies of one invoice: see `keys`
    figures: str = ""  # what its copies must agree on; empty if its own sums fail
    rank: int = 0  # among copies of one invoice, the one with the lowest rank counts
    type: str = "other"
    number: str | None = None
    issue_date: str | None = None
    operation_date: str | None = None
    counterparty: str = ""
    name: str | None = None
    total: int | None = None
    lines: tuple[Line, ...] = ()
    regime: Regime = "domestic"
    deductible: int = 10_000
    irpf: int = 0
    irpf_base: int = 0
    withheld_on: str | None = None
    rent: bool = False
    refers: str | None = None  # the key of the ticket it replaces, or of the invoice it corrects
    # For a correction by substitution. `whole`: its lines are the new invoice, and the original
    # has still to be taken off. `stated`: it prints the original, which is its first line, negated.
    substitutes: Literal["", "whole", "stated"] = ""
    notes: str = ""  # what was assumed, as words with blanks between
    decisions: str = ""  # the numbers of those in force, with blanks between
    outdated: str = ""  # and of those taken when the invoice had other figures
    folder_of: str = ""  # the client in whose folder it lies
    own_day: str = ""  # its day before a closed quarter moved it; empty if none did
    series: str = ""  # the start of its number, if an e-invoice gives that apart
    country: str = ""  # the counterparty's, as in `Invoice`; empty in the IVA area, or if unknown
    was_receipt: bool = False  # a person said that it is an invoice, so no other receipt pays it
    capital_good: bool = False  # a person said that it buys or sells one (LIVA 108)
    prorrata: int = 10_000  # of a purchase's IVA, after `deductible`. It leaves the base whole
    province: str = ""  # the counterparty's, as its two-digit code, if the document shows it
    premises: str = ""  # the cadastral references on an invoice for rent, with blanks between
    payee_key: str = ""  # modelo 190's key and subkey, if the document shows them
    irpf_rate: int = 0  # as printed
    conversion: str = ""  # how it came to be in euros, if it was not: see `exchange.Conversion`
    listed: str = ""  # for a row of a spreadsheet its `ListKind`; "sheet" for a table that waits
    payees: int = 0  # for a payroll total that names no employee, how many it pays
    category: str = ""  # what was bought or sold; empty if nothing says
    proposed: bool = False  # the category comes from the invoice's words, and not from a person
    irpf_share: int | None = None  # of a purchase that is an expense, if a person has said

    @property
    def place(self) -> tuple[bytes, int]:
        return self.path, self.ordinal

    @property
    def base(self) -> int:
        return sum([line.base for line in self.lines])

    @property
    def vat(self) -> int:
        return sum([line.vat for line in self.lines])

    @property
    def is_correction(self) -> bool:
        return self.type == "credit_note"

    def regime_of(self, line: Line) -> Regime:
        return line.regime or self.regime

    def deducted(self, vat: int) -> int:
        """What may be deducted of some of its IVA (LIVA 95, 104)."""
        return percent_of(percent_of(vat, self.deductible), self.prorrata)

    def has(self, note: str) -> bool:
        return note in self.notes and note in self.notes.split()  # the first test is the quick one

    def noting(self, note: str) -> "Entry":
        return self._replace(notes=f"{self.notes} {note}".strip())
