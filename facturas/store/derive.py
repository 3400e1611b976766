"""The one door from a reading to a decided document and its entries.

The index's rows, the answers about one file and the preview of a decision all come through
`Deriver`, so they cannot disagree about what the journal says.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from facturas.books import twins
from facturas.books.applying import apply_decisions, apply_defaults
from facturas.books.closing import move_to_counting_day
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import Entry
from facturas.books.following import reaching, was_taken_on
from facturas.books.keys import figures_of, invoice_key
from facturas.books.posting import Location, entries_of
from facturas.domain.invoice import Reading, compact
from facturas.domain.periods import Quarter
from facturas.store.contents import Content
from facturas.store.journal import Journal
from facturas.store.scope import ancestors

_AFTER_ALL_RANKS = 100


@dataclass(frozen=True, slots=True)
class Derived:
    location: Location
    key_as_read: str
    document: DecidedDocument
    entries: list[Entry]


def supplier_of(reading: Reading) -> str:
    invoice = reading.invoice
    return (invoice.issuer_tax_id or compact(invoice.issuer_name or "")) if invoice else ""


def buyer_in(entries: Sequence[Entry]) -> str:
    return next((entry.taxpayer for entry in entries if entry.side == "received"), "")


class Deriver:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._defaults: dict[str, list[Decision]] = {}
        self._closed: dict[str, set[Quarter]] = {}
        self._filed: dict[int, dict[object, list[Entry]]] = {}

    @cached_property
    def _owners(self) -> dict[bytes, str]:
        return {folder: c.tax_id for c in self._journal.clients().values() for folder in c.folders}

    def client_of(self, path: bytes) -> str:
        owners = self._owners
        return next((owners[f] for f in ancestors(path) if f in owners), "") if owners else ""

    def derive(self, path: bytes, content: Content) -> list[Derived]:
        """Every document of a file, for the index's rows. Evidence and options may be missing."""
        return [
            self._derived(path, content, ordinal, reading)
            for ordinal, reading in enumerate(content.plain_readings)
        ]

    def derive_one(
        self, path: bytes, content: Content, ordinal: int, unsaved: Sequence[Decision] = ()
    ) -> Derived:
        """One document in full. `unsaved` decisions apply as if they were the journal's newest."""
        return self._derived(path, content, ordinal, content.readings[ordinal], unsaved)

    def _derived(
        self,
        path: bytes,
        content: Content,
        ordinal: int,
        reading: Reading,
        unsaved: Sequence[Decision] = (),
    ) -> Derived:
        id, key = content.document_id(reading, path), invoice_key(reading)
        location = Location(path, ordinal, id, self.client_of(path))
        found = self._journal.decisions_on(id, key, figures_of(reading) if key else "")
        if reading.problem and (shared := content.document_id(reading)) != id:
            # In release 1.0.0 all empty files had one id.
            older = self._journal.decisions_on(shared, "")
            found[:0] = [replace(d, document=id) for d in older if d.path == path]
        decisions = [*reaching(found, location, reading), *unsaved] if found else unsaved
        document = apply_decisions(id, reading, decisions)
        entries = entries_of(location, document)
        # Defaults are the buyer's, so they must not change the seller's entry.
        buyer = buyer_in(entries)
        if buyer and (defaults := self._defaults_for(buyer, supplier_of(document.reading))):
            here = [d.number for d in defaults if was_taken_on(d, id, document.reading)]
            document = apply_defaults(document, defaults, here)
            purchases = [e for e in entries_of(location, document) if e.side == "received"]
            entries = [e for e in entries if e.side != "received"] + purchases
        if excluded := document.excluded_for:
            entries = [
                e._replace(code="excluded") if e.taxpayer in excluded else e for e in entries
            ]
        return Derived(location, key, document, [self._on_counting_day(e) for e in entries])

    def _defaults_for(self, buyer: str, supplier: str) -> list[Decision]:
        if buyer not in self._defaults:
            self._defaults[buyer] = self._journal.defaults_of(buyer)
        return [d for d in self._defaults[buyer] if d.reach == "client" or d.supplier == supplier]

    def _on_counting_day(self, entry: Entry) -> Entry:
        if entry.taxpayer not in self._closed:
            closed_quarters = self._journal.closed_quarters_of(entry.taxpayer)
            self._closed[entry.taxpayer] = {each.quarter for each in closed_quarters}
        if not (closed := self._closed[entry.taxpayer]):
            return move_to_counting_day(entry, (), None, False)
        filed_on, seen = self._journal.filed_day(entry)
        if not filed_on:
            filed, saw_alike = self._filed_under_another_number(entry)
            if filed:
                entry, filed_on = entry._replace(key=filed.key), filed.day
            seen = seen or saw_alike
        moved = move_to_counting_day(entry, closed, filed_on, seen)
        # Where one copy was filed and another came late, the late one must not be the one to count.
        late = moved.own_day and not filed_on
        return moved._replace(rank=moved.rank + _AFTER_ALL_RANKS) if late else moved

    def _filed_under_another_number(self, entry: Entry) -> tuple[Entry | None, bool]:
        """The filed entry of the same invoice, and whether a close saw its party, date and total.

        One that it saw may be this invoice too, with its number misread then or now.
        """
        closes = self._journal.closes_with_alike(entry) if entry.side != "misfiled" else []
        alike = []
        for number in [number for number, counted in closes if counted]:
            if number not in self._filed:
                self._filed[number] = {}
                for filed in self._journal.frozen_entries(number):
                    self._filed[number].setdefault(twins.likeness(filed), []).append(filed)
            alike += self._filed[number].get(twins.likeness(entry), [])
        return twins.twin_among(entry, alike), bool(closes)
