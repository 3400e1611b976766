"""Recognising an entry as one that a closed quarter filed, or saw."""

from collections.abc import Iterable
from dataclasses import dataclass

from facturas.books import twins
from facturas.books.closing import FILED_RANK, move_to_counting_day, reuses_number
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.domain.periods import YEARS, Quarter
from facturas.store.journal import UNREAD, Journal
from facturas.store.profiles import Profiles


@dataclass(frozen=True, slots=True)
class Aliases:
    """What else a document has been known as, before and through its decisions."""

    documents: list[str]  # the copies on which those were taken
    versions: list[tuple[str, str]]  # keys, each with its figures


class Filings:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._profiles = Profiles(journal)
        self._closed: dict[str, dict[Quarter, bool]] = {}  # and whether files were unread then
        self._frozen: dict[int, dict[object, list[Entry]]] = {}

    def on_counting_day(self, entry: Entry, aliases: Aliases) -> Entry:
        if not (closed := self._closed_quarters(entry.taxpayer)):
            return move_to_counting_day(entry, (), None, False)
        sightings = self._journal.sightings(entry.taxpayer, entry.document)
        filed_on, seen = max((day for _, day in sightings if day), default=None), bool(sightings)
        if not filed_on:
            namesake = next(iter(self._filed_as(entry.taxpayer, entry.key)), None)
            reused = namesake is not None and reuses_number(entry, namesake)
            alike = self._journal.closes_with_alike(entry) if entry.side != "misfiled" else []
            filed = (
                (None if reused else namesake)
                or self._filed_under_an_alias(entry.taxpayer, aliases)
                or twins.twin_among(entry, self._alike(entry, alike))
            )
            if filed:
                entry, filed_on = entry._replace(key=filed.key), filed.day
            elif reused:
                entry = entry._replace(code=entry.code or "conflict")
            else:  # one of the same party, date and total may be this invoice, misread then or now
                seen = seen or bool(alike or self._journal.sightings(entry.taxpayer, entry.key))
        # One from before the books began here may have been deducted elsewhere, so it is never late.
        since = self._profiles.of(entry.taxpayer, YEARS[0]).since or ""
        moved = move_to_counting_day(entry, closed if entry.day >= since else (), filed_on, seen)
        if filed_on:
            return moved._replace(rank=moved.rank + FILED_RANK)
        # A file that could not be read at the close may have been saved again as this one.
        if moved.own_day and not seen and closed[Quarter.of_text(moved.own_day)]:
            return moved.noting("pending_at_close")
        return moved

    def missed_its_close(self, entry: Entry) -> bool:
        """Whether a derived entry could count in a closed quarter that did not file it."""
        closed = self._closed_quarters(entry.taxpayer)
        if not closed or entry.code or entry.side == "misfiled" or entry.day in (BLANK, UNDATED):
            return False
        return Quarter.of_text(entry.day) in closed and entry.rank >= 0  # see FILED_RANK

    def _closed_quarters(self, taxpayer: str) -> dict[Quarter, bool]:
        if taxpayer not in self._closed:
            closes = self._journal.closed_quarters_of(taxpayer)
            unread = {n for n, _ in self._journal.sightings(taxpayer, UNREAD)} if closes else ()
            self._closed[taxpayer] = {each.quarter: each.number in unread for each in closes}
        return self._closed[taxpayer]

    def _in_close(self, number: int, name: object) -> list[Entry]:
        """Its entries with this key, document or likeness."""
        if number not in self._frozen:
            self._frozen[number] = {}
            for filed in self._journal.frozen_entries(number):
                for each in (filed.key, filed.document, twins.likeness(filed)):
                    self._frozen[number].setdefault(each, []).append(filed)
        return self._frozen[number].get(name, [])

    def _filed_as(self, taxpayer: str, name: str) -> list[Entry]:
        closes = [number for number, day in self._journal.sightings(taxpayer, name) if day]
        return [filed for number in closes for filed in self._in_close(number, name)]

    def _filed_under_an_alias(self, taxpayer: str, aliases: Aliases) -> Entry | None:
        found = [filed for id in aliases.documents for filed in self._filed_as(taxpayer, id)]
        for key, figures in aliases.versions:
            found += [filed for filed in self._filed_as(taxpayer, key) if filed.figures == figures]
        return next(iter(found), None)

    def _alike(self, entry: Entry, closes: Iterable[tuple[int, bool]]) -> list[Entry]:
        numbers = [number for number, counted in closes if counted]
        return [e for number in numbers for e in self._in_close(number, twins.likeness(entry))]
