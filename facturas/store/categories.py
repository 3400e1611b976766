"""The office's categories, and the one that each entry gets."""

from collections.abc import Callable, Sequence
from functools import cached_property

from facturas.books import categorising
from facturas.books.decisions import Decision
from facturas.books.entry import Entry
from facturas.books.following import was_taken_on
from facturas.domain.categories import Category
from facturas.domain.invoice import Reading, compact
from facturas.store.journal import Journal


def in_force(journal: Journal) -> dict[str, Category]:
    return categorising.known(journal.facts(categorising.KIND, ""))


def ever(journal: Journal) -> dict[str, Category]:
    """With those that were undone, which decisions may still name. What is in force wins."""
    undone_too = categorising.known(journal.facts(categorising.KIND, "", undone_too=True))
    return undone_too | in_force(journal)


class Categoriser:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal, defaults_of: Callable[[str], list[Decision]]) -> None:
        self._journal, self._defaults_of = journal, defaults_of

    @cached_property
    def _ever(self) -> dict[str, Category]:
        return ever(self._journal)

    def applied_to(self, entry: Entry, reading: Reading, decisions: Sequence[Decision]) -> Entry:
        if not reading.invoice or not entry.lines:
            return entry
        party = entry.counterparty or compact(entry.name or "")
        defaults = [
            default
            for default in self._defaults_of(entry.taxpayer)
            if default.choices.category and (default.reach == "client" or default.supplier == party)
        ]
        said = [d for d in (*decisions, *defaults) if d.choices.category]
        said = [d for d in said if categorising.fits(d, entry, self._ever)]
        here = [
            d.number
            for d in said
            if d.reach != "document" and was_taken_on(d, entry.document, reading)
        ]
        return categorising.categorised(entry, reading.invoice, said, here)
