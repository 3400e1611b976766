"""The taxpayers' profiles, from the journal."""

from functools import partial
from sqlite3 import Connection

from facturas.books.decisions import DecidedDocument
from facturas.books.entry import ANYONE, BLANK, UNDATED, Entry
from facturas.books.facts import Fact
from facturas.books.profile import KIND, Profile, profile_in
from facturas.books.profiled import under_profile
from facturas.store import sql
from facturas.store.journal import Journal

_GENERAL = profile_in([], 0)


def profile_of(journal: Journal, taxpayer: str, year: int) -> Profile:
    """With nothing said, that of the general scheme."""
    return profile_in(journal.facts(KIND, taxpayer), year)


class Profiles:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._facts: dict[str, list[Fact]] = {}
        self._by_year: dict[tuple[str, int], Profile] = {}

    def _facts_of(self, taxpayer: str) -> list[Fact]:
        if taxpayer not in self._facts:
            self._facts[taxpayer] = self._journal.facts(KIND, taxpayer)
        return self._facts[taxpayer]

    def of(self, taxpayer: str, year: int) -> Profile:
        if not self._facts_of(taxpayer):
            return _GENERAL
        if (taxpayer, year) not in self._by_year:
            self._by_year[taxpayer, year] = profile_in(self._facts_of(taxpayer), year)
        return self._by_year[taxpayer, year]

    def applied_to(self, entry: Entry, document: DecidedDocument) -> Entry:
        """By the scheme of its own year, so call it before a close moves the entry."""
        if entry.taxpayer == ANYONE or entry.day in (BLANK, UNDATED):
            return entry
        if not self._facts_of(entry.taxpayer):
            return entry
        return under_profile(entry, partial(self.of, entry.taxpayer), document)


def has_entries(db: Connection, taxpayer: str) -> bool:
    """In any folder. A profile may be given before any document has come."""
    return bool(sql.value(db, "SELECT 1 FROM entries WHERE taxpayer = ? LIMIT 1", (taxpayer,)))
