"""What the returns need to know of a taxpayer's counterparties and staff, beyond the invoices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from facturas.books.entry import Entry
from facturas.books.facts import Fact
from facturas.books.returns import History
from facturas.domain.periods import Period

PAYEE, PREMISES, PAYROLL = "payee", "premises", "payroll"  # the kinds of their facts
EVERYONE = ""  # as an employee: the figures are the totals of the whole staff
NO_REFERENCE = "none"  # of a property to which the land registry has given none


@dataclass(frozen=True, slots=True)
class Payee:
    """What a person has said of one counterparty or employee. The journal stores these names."""

    name: str | None = None  # as the returns want it: a person's surnames first
    province: str | None = None
    keys: tuple[str, ...] = ()  # of modelo 190, the latest first: each holds at its own rates
    # An employee's, with the codes of modelo 190.
    birth_year: int | None = None
    family: int | None = None
    spouse: str | None = None
    contract: int | None = None
    disability: int | None = None


@dataclass(frozen=True, slots=True)
class Premises:
    """A property that the taxpayer rents from a party, or lets to it."""

    party: str
    reference: str  # in the land registry
    share: int | None = None  # of the rent on an invoice that covers several properties
    street_type: str | None = None
    street: str | None = None
    number: str | None = None
    floor: str | None = None
    door: str | None = None
    municipality: str | None = None
    municipality_code: str | None = None
    postcode: str | None = None


@dataclass(frozen=True, slots=True)
class Pay:
    """Wages paid in a period, in cents."""

    period: Period
    employee: str
    gross: int
    withheld: int
    contributions: int | None = 0  # the employee's own social security; None if it is not known
    people: int = 1


@dataclass(frozen=True, slots=True)
class Payees:
    stated: Mapping[str, Payee]  # by tax id
    elsewhere: Mapping[str, Payee]  # a name or a province that was given for any client

    @classmethod
    def known_to(cls, history: History) -> "Payees":
        return cls(_payees_in(history.facts(PAYEE)), _payees_in(history.office_facts(PAYEE)))

    def of(self, tax_id: str) -> Payee:
        return self.stated.get(tax_id, Payee())

    def name(self, tax_id: str, entries: Sequence[Entry]) -> str | None:
        """The one given, else the last one printed."""
        printed = _latest(entries, "name")
        return self.of(tax_id).name or self.elsewhere.get(tax_id, Payee()).name or printed

    def province(self, tax_id: str, entries: Sequence[Entry]) -> str | None:
        printed = _latest(entries, "province")
        return self.of(tax_id).province or printed or self.elsewhere.get(tax_id, Payee()).province


def _latest(entries: Sequence[Entry], what: str) -> str | None:
    showing = [entry for entry in entries if getattr(entry, what)]
    last = max(showing, key=lambda e: (e.issue_date or e.day, e.key), default=None)
    return getattr(last, what) if last else None


def _payees_in(facts: Iterable[Fact]) -> dict[str, Payee]:
    """From facts, oldest first. A later one adds to those before it."""
    said: dict[str, dict[str, Any]] = {}
    for fact in facts:
        held, value = said.setdefault(fact.name, {}), dict(fact.value)
        if key := value.pop("key", None):
            value["keys"] = (key, *held.get("keys", ()))
        held.update(value)
    return {tax_id: Payee(**held) for tax_id, held in said.items()}


def premises_in(facts: Iterable[Fact]) -> list[Premises]:
    """From facts, oldest first, each named for a party and a reference."""
    said: dict[str, dict[str, Any]] = {}
    for fact in facts:
        said.setdefault(fact.name, {}).update(fact.value)
    return [Premises(**held) for held in said.values()]


def pay_in(facts: Iterable[Fact]) -> list[Pay]:
    """The last word on each employee and period."""
    found = []
    for value in {fact.name: dict(fact.value) for fact in facts}.values():
        first, last = map(date.fromisoformat, value.pop("period"))
        found.append(Pay(Period(first, last), **value))
    return found
