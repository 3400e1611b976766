"""The one door from a reading to a decided document and its entries.

The index's rows, the answers about one file and the preview of a decision all come through
`Deriver`, so they cannot disagree about what the journal says.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from facturas.books.applying import apply_decisions, apply_defaults
from facturas.books.closing import move_to_counting_day
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import Entry
from facturas.books.keys import invoice_key
from facturas.books.posting import Location, entries_of
from facturas.domain.invoice import Reading, compact
from facturas.domain.periods import Quarter
from facturas.store.contents import Content
from facturas.store.journal import Journal
from facturas.store.scope import ancestors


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

    @cached_property
    def _owners(self) -> dict[bytes, str]:
        return {folder: c.tax_id for c in self._journal.clients().values() for folder in c.folders}

    def client_of(self, path: bytes) -> str:
        owners = self._owners
        return next((owners[f] for f in ancestors(path) if f in owners), "") if owners else ""

    def derive(self, path: bytes, content: Content) -> list[Derived]:
        """Every document of a file, for the index's rows. Evidence and options may be missing."""
        client = self.client_of(path)
        return [
            self._derived(Location(path, ordinal, content.document_id(reading), client), reading)
            for ordinal, reading in enumerate(content.plain_readings)
        ]

    def derive_one(
        self, path: bytes, content: Content, ordinal: int, unsaved: Sequence[Decision] = ()
    ) -> Derived:
        """One document in full. `unsaved` decisions apply as if they were the journal's newest."""
        reading = content.readings[ordinal]
        location = Location(path, ordinal, content.document_id(reading), self.client_of(path))
        return self._derived(location, reading, unsaved)

    def _derived(
        self, location: Location, reading: Reading, unsaved: Sequence[Decision] = ()
    ) -> Derived:
        key = invoice_key(reading)
        decisions = [*self._journal.decisions_on(location.document, key), *unsaved]
        document = apply_decisions(location.document, reading, decisions)
        entries = entries_of(location, document)
        # Defaults are the buyer's, so they must not change the seller's entry.
        buyer = buyer_in(entries)
        if buyer and (defaults := self._defaults_for(buyer, supplier_of(document.reading))):
            document = apply_defaults(document, defaults)
            purchases = [e for e in entries_of(location, document) if e.side == "received"]
            entries = [e for e in entries if e.side != "received"] + purchases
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
        return move_to_counting_day(entry, closed, *self._journal.filed_day(entry))
