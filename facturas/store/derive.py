"""The one door from a reading to a decided document and its entries.

The index's rows, the answers about one file and the preview of a decision all come through
`Deriver`, so they cannot disagree about what the journal says.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from facturas.books.applying import apply_decisions, apply_defaults, marked_as_taught
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import Entry
from facturas.books.following import for_taught_copy, reaching, was_taken_on
from facturas.books.groups import group_of
from facturas.books.keys import figures_of, invoice_key
from facturas.books.lessons import parties_of
from facturas.books.posting import Location, entries_of
from facturas.domain.invoice import Reading, compact
from facturas.store.contents import Content
from facturas.store.journal import Journal, Owners
from facturas.store.lessons import Lessons
from facturas.store.profiles import Profiles
from facturas.store.recognising import Aliases, Filings


@dataclass(frozen=True, slots=True)
class Derived:
    location: Location
    key_as_read: str
    document: DecidedDocument
    entries: list[Entry]
    parties: str = ""  # by which a lesson finds it
    group: str = ""  # the same for all that one decision would settle


def supplier_of(reading: Reading) -> str:
    invoice = reading.invoice
    return (invoice.issuer_tax_id or compact(invoice.issuer_name or "")) if invoice else ""


def buyer_in(entries: Sequence[Entry]) -> str:
    return next((entry.taxpayer for entry in entries if entry.side == "received"), "")


def _aliases(as_read: Reading, applied: Sequence[Decision]) -> Aliases:
    versions = [(d.key, d.figures) for d in applied] + [
        (d.key_after, d.figures_after) for d in applied
    ]
    if applied:
        versions.append((invoice_key(as_read), figures_of(as_read)))
    return Aliases([decision.document for decision in applied], list(dict.fromkeys(versions)))


def _citing(entry: Entry, applied: Sequence[Decision]) -> Entry:
    """An excluded entry's reason cites the last of its decisions, so that is the exclusion."""
    if entry.code != "excluded":
        return entry
    order = {
        str(d.number): (True, d.taxpayer == entry.taxpayer) for d in applied if d.choices.exclude
    }
    numbers = sorted(entry.decisions.split(), key=lambda number: order.get(number, (False, False)))
    return entry._replace(decisions=" ".join(numbers))


class Deriver:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._defaults: dict[str, list[Decision]] = {}
        self._filings = Filings(journal)
        self._profiles = Profiles(journal)
        self._lessons = Lessons(journal)
        self.missed_its_close = self._filings.missed_its_close
        self.client_of = Owners(journal).of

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
        found = self._decisions_near(location, content, reading)
        parties, as_read = parties_of(reading, location.client), reading
        taught = self._lessons.applied(
            parties, location.client, id, [*found, *unsaved], lambda: content.readings[ordinal]
        )
        if taught:
            reading = taught.reading
            found = self._with_those_on_taught(found, as_read, reading)
        decisions = [*reaching(found, location, reading), *unsaved] if found else unsaved
        document = apply_decisions(id, reading, decisions)
        if taught:
            document = marked_as_taught(document, taught)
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
        applied = [decision for decision in decisions if decision.number in document.applied]
        aliases = _aliases(as_read, applied)
        entries = [self._profiles.applied_to(e, document) for e in entries]
        entries = [self._filings.on_counting_day(_citing(e, applied), aliases) for e in entries]
        return Derived(location, key, document, entries, parties, group_of(document, parties))

    def _decisions_near(
        self, location: Location, content: Content, reading: Reading
    ) -> list[Decision]:
        """Those on the document, or on its key or figures as they were read."""
        id, key = location.document, invoice_key(reading)
        found = self._journal.decisions_on(id, key, figures_of(reading) if key else "")
        if reading.problem and (shared := content.document_id(reading)) != id:
            # In release 1.0.0 all empty files had one id.
            older = self._journal.decisions_on(shared, "")
            found[:0] = [replace(d, document=id) for d in older if d.path == location.path]
        return found

    def _with_those_on_taught(
        self, found: list[Decision], as_read: Reading, taught: Reading
    ) -> list[Decision]:
        key, figures = invoice_key(taught), figures_of(taught)
        if (key, figures) == (invoice_key(as_read), figures_of(as_read)):
            return found
        more = self._journal.decisions_on("", key, figures) if key else []
        by_number = {d.number: d for d in (*more, *for_taught_copy(found, as_read, taught))}
        return [by_number[number] for number in sorted(by_number)]

    def _defaults_for(self, buyer: str, supplier: str) -> list[Decision]:
        if buyer not in self._defaults:
            self._defaults[buyer] = self._journal.defaults_of(buyer)
        return [d for d in self._defaults[buyer] if d.reach == "client" or d.supplier == supplier]
