"""Drafts of the tax returns, from the same entries as the summary."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from facturas.books.entry import Entry
from facturas.books.facts import Fact
from facturas.books.profile import Profile
from facturas.books.prorrata import ClientShare, YearEnd
from facturas.books.remarks import Code, Hold, Remark, Values
from facturas.domain.categories import Category, shipped
from facturas.domain.periods import Period

if TYPE_CHECKING:
    from facturas.books.closing import Change


@dataclass(frozen=True, slots=True)
class DraftRow:
    """One line of a return that lists counterparties, or one quarter of a year."""

    id: str
    amount: int
    key: str | None = None
    tax_id: str | None = None
    name: str | None = None
    parts: dict[str, int] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)  # what is no amount, such as a province


@dataclass(frozen=True, slots=True)
class Difference:
    """One reason why a yearly return does not square with what was filed for a period."""

    period: str
    box: str  # of the period's return
    amount: int  # what the documents give, less what was filed
    says: str  # a key of the catalogue's section `difference`
    values: Values = ()
    entry: Entry | None = None  # the document that accounts for it, if one does


@dataclass(slots=True)
class Draft:
    boxes: dict[str, int] = field(default_factory=dict)  # in cents
    counts: dict[str, int] = field(default_factory=dict)  # the boxes that hold a number of people
    rows: list[DraftRow] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)  # keys of the message catalogue
    # What each document puts in each box or row.
    shares: list[tuple[Entry, dict[str, int]]] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)  # by this return's own rules
    remarks: list[Remark] = field(default_factory=list)  # listed whatever documents there are
    holds: list[Hold] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)

    def add(self, entry: Entry, share: dict[str, int]) -> None:
        self.shares.append((entry, share))
        for box, cents in share.items():
            self.boxes[box] = self.boxes.get(box, 0) + cents


class History:
    """The taxpayer's other periods and facts, read only when a draft asks.

    As it stands here it is that of a taxpayer of whom nothing else is known.
    """

    def profile(self, year: int) -> Profile:
        return Profile()

    def stated(self, form: str) -> Mapping[Period, Mapping[str, int]]:
        """The boxes that a person says were filed, for each period that has any."""
        return {}

    def draft(self, form: str, period: Period) -> Draft:
        """As `tax_return` gives it: the frozen one if its quarter is closed."""
        return Draft()

    def blockers(self, form: str, period: Period) -> list[Code]:
        """The codes of what keeps that draft from being ready."""
        return []

    def is_closed(self, period: Period) -> bool:
        return False

    def closed_draft(self, form: str, period: Period) -> Draft | None:
        """The boxes and rows that a close stored. Release 1.0.0 stored none."""
        return None

    def counted(self, period: Period) -> list[Entry]:
        """The entries of the IVA summary."""
        return []

    def totals_of_303(self, period: Period) -> Mapping[str, int]:
        """Boxes 27, 45 and 46 of that period's draft, which need no other period's."""
        return dict.fromkeys(("27", "45", "46"), 0)

    def eu_sales(self, period: Period) -> Sequence[Entry]:
        """With perhaps a few other sales."""
        return []

    def dismissed_before(self, period: Period) -> Collection[str]:
        """What was dismissed for periods that end before this one."""
        return ()

    def client_share(self) -> ClientShare | None:
        return None

    def activity(self) -> str:
        """Its code, if it is a registered client that has one."""
        return ""

    def is_client(self, tax_id: str) -> bool:
        return False

    def categories(self) -> Mapping[str, Category]:
        return shipped()

    def has_documents_by(self, day: date) -> bool:
        return False

    def facts(self, kind: str) -> list[Fact]:
        return []

    def office_facts(self, kind: str) -> list[Fact]:
        """Those of every taxpayer."""
        return []

    def payslips(self, year: int) -> list[Entry]:
        """Its papers of that type around a year, and those with no date."""
        return []

    def originals(self, corrections: Sequence[Entry]) -> dict[str, Entry]:
        """By a correction's key, the invoice that it corrects, if the books hold it."""
        return {}


@dataclass(frozen=True, slots=True)
class Filing:
    """All that a draft is made from."""

    entries: list[Entry]
    period: Period
    withheld_in_347: bool = False
    # The cash-basis invoices that accrued in the period by the general rule, paid or not.
    cash_basis: Sequence[Entry] = ()
    taxpayer: str = ""
    history: History = field(default_factory=History)
    adjustment: int = 0  # box 44 of the 303, as filed if the quarter is closed
    year_end: YearEnd | None = None  # of the prorrata, if the period ends a year that has one
    left_out: Sequence[Entry] = ()  # the period's other entries
    changes: "Sequence[Change]" = ()  # since its quarters were closed

    @property
    def profile(self) -> Profile:
        return self.history.profile(self.period.last.year)


def has_share_in(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    return box in share
