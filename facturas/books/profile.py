"""What a person has said of a taxpayer, as it stands in one year."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from facturas.books.facts import Fact

KIND = "profile"  # of its facts, each named for the year from which it holds
Scheme = Literal["general", "surcharge", "exempt", "other"]
# Direct assessment by either method; módulos; no business activity; or one that is not covered.
IncomeTax = Literal["simplified", "normal", "modules", "none", "other"]
# These say what happened in one year. Every other setting holds until another replaces it.
OF_ONE_YEAR = frozenset(
    {"final_prorrata", "opening_credit", "credit_from", "refund"}
    | {"previous_income", "previous_withheld", "first_year"}
)
_ON_THE_303 = ("303", "390")


@dataclass(frozen=True, slots=True)
class Profile:
    """Money is in cents and percentages in hundredths. The journal stores these names."""

    scheme: Scheme = "general"
    monthly: bool = False
    # The provisional percentage: the one given for this year, else the last earlier one, final or not.
    prorrata: int | None = None
    final_prorrata: int | None = None
    opening_credit: int | None = None  # to offset on 1 January; None if nobody has said
    # The parts of it whose origin is known, oldest first: a quarter or a month, and cents.
    credit_from: tuple[tuple[str, int], ...] = ()
    refund: bool = False  # the year's last 303 asks for its credit back
    since: str | None = None  # the first day whose returns are drafted here, not elsewhere
    redeme: bool = False  # in the register of monthly refunds
    cash_basis: bool = False
    sii: bool = False  # it keeps its ledgers at AEAT by choice
    exempt_from_390: bool = False
    company_code: int | None = None  # in the accounting program
    account_digits: int | None = None
    surnames: str | None = None
    given_name: str | None = None
    contact: str | None = None
    phone: str | None = None
    email: str | None = None
    iban: str | None = None
    direct_debit: bool = False
    income_tax: IncomeTax | None = None  # a person's; None if nobody has said
    previous_income: int | None = None  # the net income of last year's activities
    previous_withheld: int | None = None  # the share of last year's income that bore withholding
    first_year: bool = False  # it had no activity last year
    home_loan: bool = False  # it pays off a home bought before 2013
    ceuta_melilla: bool = False
    letting_business: bool = False  # its rents are a business, having a full-time employee
    social_security: bool = True  # the owner pays it, or a mutual fund
    # These two follow from the settings above.
    stated: frozenset[str] = frozenset()  # those that are not mere defaults
    monthly_withholding: bool = False  # as a large firm's is, but not for REDEME or SII alone

    @property
    def deducts(self) -> bool:
        """A retailer under recargo does not (LIVA 154), nor does an exempt business (LIVA 94)."""
        return self.scheme not in ("surcharge", "exempt")

    def files(self, form: str) -> bool:
        """False for a form that its scheme rules out. Who files no 303 pays with the 309 (RIVA 71)."""
        if form in _ON_THE_303:
            return self.deducts
        if form == "130":
            return self.income_tax in ("simplified", "normal")
        return form != "309" or self.scheme != "general"


SETTING_NAMES = tuple(field.name for field in fields(Profile))[:-2]


def profile_in(facts: Sequence[Fact], year: int) -> Profile:
    """From one taxpayer's facts, oldest first. A value of None takes a setting back."""
    by_year: dict[int, dict[str, Any]] = {}
    for fact in facts:
        by_year.setdefault(int(fact.name), {}).update(fact.value)
    held: dict[str, Any] = {}
    for since, said in sorted(by_year.items()):
        if since == year:
            held |= said
        elif since < year:
            held |= {name: value for name, value in said.items() if name not in OF_ONE_YEAR}
            if said.get("final_prorrata") is not None:  # the next provisional one (LIVA 105.Uno)
                held["prorrata"] = said["final_prorrata"]
    # The day on which the books began here matters as much to the years before it.
    starts = [fact.value["since"] for fact in facts if "since" in fact.value]
    held["since"] = starts[-1] if starts else None
    held = {name: held[name] for name in SETTING_NAMES if held.get(name) is not None}
    if "credit_from" in held:
        held["credit_from"] = tuple(map(tuple, held["credit_from"]))
        held.setdefault("opening_credit", sum(cents for _, cents in held["credit_from"]))
    stated, large = frozenset(held), held.get("monthly", False)
    if held.get("redeme") or held.get("sii"):  # either makes the returns monthly (RIVA 71.3)
        held["monthly"] = True
    return Profile(**held, stated=stated, monthly_withholding=large)
