"""Drafts of the tax returns, from the same entries as the summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from facturas.books.entry import Entry
from facturas.domain.periods import Period


@dataclass(frozen=True, slots=True)
class DraftRow:
    """One line of a return that lists counterparties, or one quarter of a year."""

    id: str
    amount: int
    key: str | None = None
    tax_id: str | None = None
    name: str | None = None
    parts: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Draft:
    boxes: dict[str, int] = field(default_factory=dict)  # in cents
    counts: dict[str, int] = field(default_factory=dict)  # the boxes that hold a number of people
    rows: list[DraftRow] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)  # keys of the message catalogue
    # What each document puts in each box or row.
    shares: list[tuple[Entry, dict[str, int]]] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)  # by this return's own rules

    def add(self, entry: Entry, share: dict[str, int]) -> None:
        self.shares.append((entry, share))
        for box, cents in share.items():
            self.boxes[box] = self.boxes.get(box, 0) + cents


@dataclass(frozen=True, slots=True)
class Filing:
    """All that a draft is made from."""

    entries: list[Entry]
    period: Period
    withheld_in_347: bool = False
    # The cash-basis invoices that accrued in the period by the general rule, paid or not.
    cash_basis: Sequence[Entry] = ()


def has_share_in(box: str, entry: Entry, share: Mapping[str, int]) -> bool:
    return box in share
