"""What was spent or sold, whether or not its tax was deducted, and its sums by any grouping."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from facturas.books.entry import OTHER_TAXES, OUTSIDE_IVA, Entry, Line
from facturas.books.exchange import Conversion
from facturas.domain.invoice import compact
from facturas.domain.money import rate_text

Grouping = Literal["party", "month", "category", "rate"]
NO_KEY = "none"  # of what has no party, category or rate


@dataclass(slots=True)
class Sum:
    base: int = 0
    vat: int = 0
    surcharge: int = 0
    documents: int = 0
    proposed: int = 0  # of those, how many have their category from their own words
    example: Entry | None = None
    _last: Entry | None = field(default=None, repr=False)

    @property
    def total(self) -> int:
        return self.base + self.vat + self.surcharge

    def add(self, entry: Entry, line: Line) -> None:
        if entry is not self._last:
            self.documents += 1
            self.proposed += entry.proposed
            self._last, self.example = entry, self.example or entry
        self.base += line.base
        self.vat += line.vat
        self.surcharge += line.surcharge


def why_not_summed(entry: Entry) -> str:
    """From a settled entry's code. Empty for one that gave no deduction, but was paid all the same."""
    if entry.code and entry.code not in OUTSIDE_IVA and entry.code != "no_buyer":
        return entry.code
    # These two codes hide the others.
    if entry.code == "no_buyer" and entry.findings:
        return "needs_review"
    if entry.conversion and not Conversion.parse(entry.conversion).source:
        return "currency"
    return ""


def lines_of(entry: Entry) -> Iterator[Line]:
    """As they were charged."""
    is_customs = entry.regime == "import" and not entry.code
    for line in entry.lines:
        if line.self_assessed:  # nobody was paid this tax
            yield Line(0, line.base, 0)
        elif is_customs:  # its base is the value of goods that have an invoice of their own
            yield line._replace(base=0)
        else:
            yield line


def _party(entry: Entry, line: Line) -> str:
    return entry.counterparty or compact(entry.name or "") or NO_KEY


def _rate(entry: Entry, line: Line) -> str:
    if line.rate is None:
        return NO_KEY
    tax = OTHER_TAXES.get(entry.code) if line.vat else None
    return f"{tax} {rate_text(line.rate)}" if tax else rate_text(line.rate)


KEY_OF: dict[Grouping, Callable[[Entry, Line], str]] = {
    "party": _party,
    "month": lambda entry, line: entry.day[:7],
    "category": lambda entry, line: entry.category or NO_KEY,
    "rate": _rate,
}


def summed(
    entries: Iterable[Entry], by: Grouping, wanted: Callable[[Entry, Line], bool]
) -> tuple[Sum, dict[str, Sum]]:
    """The whole, and each group. Both add the same lines, so every grouping gives the same whole."""
    whole, groups, key_of = Sum(), dict[str, Sum](), KEY_OF[by]
    for entry in entries:
        for line in lines_of(entry):
            if wanted(entry, line):
                whole.add(entry, line)
                key = key_of(entry, line)
                (groups.get(key) or groups.setdefault(key, Sum())).add(entry, line)
    return whole, groups
