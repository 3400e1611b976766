"""The categories that can be given, and finding one by what was typed."""

from facturas.books.categorising import name_typed
from facturas.domain.categories import Category, shipped
from facturas.domain.errors import UsageError
from facturas.inbox.access.workspace import View
from facturas.inbox.results.spending import Categories, CategoryRecord
from facturas.inbox.wording import Wording, catalogue
from facturas.store import categories


def label_of(name: str, wording: Wording) -> str:
    is_ours = name in catalogue()["category"]
    return wording.say("category", name) if is_ours else name.replace("_", " ").capitalize()


def category_named(view: View, typed: str) -> Category:
    """By its name, or by its label in either language."""
    known, wanted = categories.in_force(view.journal), name_typed(typed)
    labels = {
        name_typed(text): name for name in shipped() for text in catalogue()["category"][name]
    }
    if found := known.get(wanted) or known.get(labels.get(wanted, "")):
        return found
    raise UsageError(
        "There is no category {typed!r}. Use one of: {known}. `facturas categories add` makes a new one.",
        "bad_choice",
        typed=typed[:40],
        known=", ".join(known),
    )


def list_categories(view: View) -> Categories:
    records = [
        CategoryRecord(
            name=name,
            label=label_of(name, view.wording),
            direction="issued" if category.is_income else "received",
            account=category.account,
            asset_account=None if category.is_income else category.asset,
            code=category.code,
            own=category != shipped().get(name),
        )
        for name, category in categories.in_force(view.journal).items()
    ]
    return Categories(categories=records)
