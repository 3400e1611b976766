"""An entry's category: what a person said of it, else of its party, else what its words suggest."""

import re
from collections.abc import Iterable, Mapping, Sequence

from facturas.books.decisions import Decision
from facturas.books.entered import is_entered
from facturas.books.entry import Entry
from facturas.books.facts import Fact
from facturas.domain import categories
from facturas.domain.categories import EXPENSE_CODES, INCOME_CODES, OTHER_ASSETS, Category
from facturas.domain.errors import UsageError
from facturas.domain.invoice import Invoice
from facturas.domain.places import plain

KIND = "category"
# A seller of these sells goods. Whatever else its words suggest is a service.
_GOODS = ("stock", "supplies", "office", "computers", "furniture", "machinery", "vehicles", "fuel")
_REACH = {"client": 0, "supplier": 1, "document": 2}


def known(facts: Iterable[Fact]) -> dict[str, Category]:
    """The shipped ones, with hers on top."""
    return categories.shipped() | {fact.name: Category(fact.name, **fact.value) for fact in facts}


def name_typed(text: str) -> str:
    return "_".join(re.split(r"[\s_-]+", plain(text).strip()))


def fact_for(
    name: str, account: str, code: str | None, asset: str | None, earlier: Mapping[str, Category]
) -> Fact:
    """`earlier` are all that have ever been, since entries keep the side that a name first had."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name := name_typed(name)) or name == "none":
        raise UsageError("A category's name is up to 40 letters, digits and blanks, such as toys.")
    before, account = earlier.get(name), account.strip()
    if not re.fullmatch(r"[67][0-9]{2,11}", account):
        raise UsageError("Give an account of group 6 or 7, such as 629, or its subaccount.")
    codes = INCOME_CODES if account[0] == "7" else EXPENSE_CODES
    if (code := (code or (before.code if before else "")).strip().upper()) not in codes:
        raise UsageError(
            "Give AEAT's concept for account {account}: one of {codes}.",
            account=account,
            codes=", ".join(codes),
        )
    if not re.fullmatch(
        r"2[0-9]{2,11}", asset := asset or (before.asset if before else OTHER_ASSETS)
    ):
        raise UsageError("A capital good's account is of group 2, such as 213.")
    if before and before.is_income != (code in INCOME_CODES):
        raise UsageError(
            "{name} cannot change between income and expense. Use another name.", name=name
        )
    value = {"account": account, "code": code, "asset": asset}
    return Fact(KIND, "", name, value, value)


def fits(decision: Decision, entry: Entry, ever: Mapping[str, Category]) -> bool:
    """An expense is the buyer's category, and an income the seller's."""
    category = ever.get(decision.choices.category or "")
    return bool(category and category.is_income == (entry.side == "issued"))


def categorised(
    entry: Entry, invoice: Invoice, said: Sequence[Decision], set_here: Sequence[int]
) -> Entry:
    """`said` are the decisions and defaults that give it a category.

    The narrowest wins, but a default that was set on this very invoice outranks what is older.
    """
    since = max(set_here, default=0)
    if invoice.topic and is_entered(entry.path):  # she typed it, so only a later word outranks it
        said = [d for d in said if d.reach == "document" or d.number >= since > 0]
        if not said:
            return entry._replace(category=invoice.topic)
    if said:
        chosen = max(said, key=lambda d: (d.number >= since, _REACH[d.reach], d.number))
        return entry._replace(category=chosen.choices.category or "")
    proposal = (
        _for_a_sale(entry, invoice) if entry.side == "issued" else _for_a_purchase(entry, invoice)
    )
    return entry._replace(category=proposal, proposed=True) if proposal else entry


def like_original(correction: Entry, original: Entry, applied: Iterable[Decision]) -> Entry:
    """It undoes part of its original, unless a person has said otherwise of this very document."""
    own = [d.choices for d in applied if d.reach == "document" or d.document == correction.document]
    if original.irpf_share is not None and all(said.irpf_share is None for said in own):
        correction = correction._replace(irpf_share=original.irpf_share)
    if is_given(correction) and (
        any(said.category for said in own) or is_entered(correction.path) or not is_given(original)
    ):
        return correction
    return correction._replace(category=original.category, proposed=original.proposed)


def is_given(entry: Entry) -> bool:
    """Whether its category comes from a person."""
    return bool(entry.category) and not entry.proposed


def _for_a_purchase(entry: Entry, invoice: Invoice) -> str | None:
    if entry.rent:
        return "rent"
    topics = invoice.topic, categories.suggested_by(entry.name or "")
    # The words of a vague service name no expense, but its withholding does.
    topic = next((each for each in topics if each and each != "services"), None)
    return topic or ("professionals" if entry.irpf else None)


def _for_a_sale(entry: Entry, invoice: Invoice) -> str | None:
    if entry.rent:
        return "rental_income"
    if entry.listed == "takings" or entry.regime in ("eu_goods", "export") or invoice.surcharge:
        return "sales"
    if entry.irpf or entry.regime == "eu_services":
        return "services"
    return invoice.topic and ("sales" if invoice.topic in _GOODS else "services")
