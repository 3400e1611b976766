"""What one entry is for a sole trader's income tax: income, an expense, or neither and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from facturas.books import accrual
from facturas.books.categorising import is_given
from facturas.books.entry import Entry, Line
from facturas.books.profile import Profile
from facturas.domain.categories import Category
from facturas.domain.money import WHOLE, percent_of

# AEAT's concepts that are used by name.
TRADING, RETAILERS_IVA = "I01", "I05"
WAGES, STAFF_SOCIAL_SECURITY, TAX_AS_COST, OTHER_EXPENSE = "G04", "G05", "G25", "G37"
OWN_SOCIAL_SECURITY = ("G45", "G46")
DEPRECIATION = ("GY8", "G38", *(f"G{n}" for n in range(27, 34)))
# The codes of a purchase that counts once a person gives its share.
SHARE_UNKNOWN, DURABLE, TICKET = "irpf_share_unknown", "durable", "irpf_ticket"
_DURABLE_CATEGORIES = ("computers", "furniture", "machinery", "vehicles")


class Amounts(NamedTuple):
    """What one line adds to income or to expenses."""

    base: int = 0
    tax: int = 0  # IVA that is a cost, or that a retailer keeps


@dataclass(frozen=True, slots=True)
class Assessed:
    entry: Entry
    concept: str = ""  # empty if it does not count
    lines: tuple[Amounts, ...] = ()  # one for each of the entry's
    code: str = ""  # why it does not count

    @property
    def amount(self) -> int:
        return sum([line.base + line.tax for line in self.lines])

    @property
    def is_income(self) -> bool:
        return self.entry.side == "issued"


@dataclass(frozen=True, slots=True)
class Rules:
    """What bears on all the entries of one taxpayer's year."""

    profile: Profile
    categories: Mapping[str, Category]
    low_value: int
    client_share: int | None = None  # an IVA share for all purchases, which stands for a prorrata

    def assessed(self, entry: Entry, original: Entry | None = None) -> Assessed:
        """For an invoice that stands. It has a code if modelo 303 has no place for it."""
        return self._sale(entry) if entry.side == "issued" else self._purchase(entry, original)

    def _concept(self, entry: Entry, otherwise: str) -> str:
        category = self.categories.get(entry.category)
        fits = category and category.is_income == (entry.side == "issued")
        return category.code if category and fits else otherwise

    def _sale(self, entry: Entry) -> Assessed:
        if entry.capital_good:  # a capital gain or loss (LIRPF 28.2)
            return Assessed(entry, code="capital_sale")
        # Letting is a business only with a full-time employee (LIRPF 27.2).
        if is_letting(entry) and not self.profile.letting_business:
            return Assessed(entry, code="property_income")
        keeps_iva = entry.code == "retailer_sale"
        lines = tuple(Amounts(line.base, line.vat * keeps_iva) for line in entry.lines)
        return Assessed(entry, self._concept(entry, TRADING), lines)

    def _purchase(self, entry: Entry, original: Entry | None) -> Assessed:
        if accrual.is_of_earlier_year(entry):
            return Assessed(entry, code=accrual.EARLIER_YEAR)
        if entry.capital_good:
            return Assessed(entry, code="capital_purchase")
        share = entry.irpf_share
        if share is None and (code := self._doubt_on(entry, original)):
            return Assessed(entry, code=code)
        if share == 0:
            return Assessed(entry, code="not_an_expense")
        lines = tuple(_cost(entry, line, share or WHOLE) for line in entry.lines)
        return Assessed(entry, self._concept(entry, OTHER_EXPENSE), lines)

    def _doubt_on(self, entry: Entry, original: Entry | None) -> str:
        """Why the whole of a purchase cannot be taken for an expense while nobody has said so."""
        if entry.code == "no_buyer":  # it does not show whose expense it is (LGT 106.4)
            return TICKET
        if is_durable(original or entry, self.low_value):
            return DURABLE
        # Half of a car's IVA is deducted, yet none of its cost if it has any private use (RIRPF
        # 22.4). A home office has a third figure. So the share for IVA says only that there is doubt.
        by_scheme = not self.profile.deducts or any(line.surcharge for line in entry.lines)
        return "" if by_scheme or entry.deductible in (WHOLE, self.client_share) else SHARE_UNKNOWN


def is_durable(purchase: Entry, low_value: int) -> bool:
    """A category that a person gave outweighs the invoice's words."""
    if purchase.category in _DURABLE_CATEGORIES:
        return abs(purchase.base) > low_value
    return purchase.has("capital_good") and not is_given(purchase)


def is_letting(sale: Entry) -> bool:
    """A category that a person gave outweighs the invoice's words."""
    return sale.category == "rental_income" if is_given(sale) else sale.rent


def is_customs(entry: Entry) -> bool:
    return entry.regime == "import" and not entry.code


def _cost(entry: Entry, line: Line, share: int) -> Amounts:
    """Of the tax, the business's share less what the 303 gave back."""
    deducted = 0 if entry.code else entry.deducted(line.vat)
    borne = percent_of(line.vat + line.surcharge, share)
    tax = borne - deducted if abs(borne) > abs(deducted) else 0
    # A customs document's base is the value of goods that have an invoice of their own.
    return Amounts(0 if is_customs(entry) else percent_of(line.base, share), tax)
