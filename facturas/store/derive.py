"""The one door from a reading to a decided document and its entries.

The index's rows, the answers about one file and the preview of a decision all come through
`Deriver`, so they cannot disagree about what the journal says.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from facturas.books.applying import apply_decisions, apply_defaults, marked_as_taught
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import Entry
from facturas.books.following import for_taught_copy, reaching, was_taken_on
from facturas.books.groups import group_of
from facturas.books.keys import figures_of, invoice_key
from facturas.books.lessons import parties_of
from facturas.books.listed import as_listed
from facturas.books.payslips import EXCLUDED
from facturas.books.posting import PAPER, Location, entries_of
from facturas.books.prorrata import prorated
from facturas.domain.invoice import Reading, compact
from facturas.store.categories import Categoriser
from facturas.store.contents import Content, is_empty
from facturas.store.exchange_rates import rates_of
from facturas.store.formerly import read_by_first_release, with_advice
from facturas.store.journal import Journal, Owners
from facturas.store.lessons import Lessons
from facturas.store.lists import Lists
from facturas.store.profiles import Profiles
from facturas.store.recognising import Aliases, Filings

_MANY = 2000  # documents in one file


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
        self._categories = Categoriser(journal, self._defaults_of)
        self._lessons = Lessons(journal)
        self.missed_its_close = self._filings.missed_its_close
        self.client_of = Owners(journal).of
        self.with_rows = Lists(journal, self.client_of).with_rows
        self._rates = rates_of(journal.home)
        self._names_decided: set[str] | None = None

    def derive(
        self, path: bytes, content: Content, only: Iterable[int] | None = None
    ) -> Iterator[Derived]:
        """A file's documents, for the index's rows. Evidence and options may be missing.

        One at a time, since a spreadsheet's rows would fill the memory.
        """
        content = self.with_rows(path, content)
        readings = content.plain_readings
        ordinals = range(len(readings)) if only is None else list(only)
        if len(ordinals) > _MANY and self._names_decided is None:
            self._names_decided = self._journal.names_decided()
        for ordinal in ordinals:
            yield self._derived(path, content, ordinal, readings[ordinal])

    def derive_one(
        self, path: bytes, content: Content, ordinal: int, unsaved: Sequence[Decision] = ()
    ) -> Derived:
        """One document in full. `unsaved` decisions apply as if they were the journal's newest."""
        content = self.with_rows(path, content)
        return self._derived(path, content, ordinal, content.readings[ordinal], unsaved)

    @cached_property
    def _paths_decided(self) -> set[bytes]:
        return self._journal.paths_decided()

    def derives_alike(self, old: bytes, new: bytes, content: str) -> bool:
        """Whether a file of one name, and with no spreadsheet, gives the same in both places."""
        return (
            self.client_of(old) == self.client_of(new)
            and self._paths_decided.isdisjoint((old, new))
            and not is_empty(content)
        )

    def _derived(
        self,
        path: bytes,
        content: Content,
        ordinal: int,
        as_read: Reading,
        unsaved: Sequence[Decision] = (),
    ) -> Derived:
        # What release 1.0.0 read in another currency counts only after `reindex`, which says so.
        rates = None if read_by_first_release(content) else self._rates
        id, as_read = content.document_id(as_read, path), with_advice(as_read, path)
        location = Location(path, ordinal, id, self.client_of(path), rates)
        parties = parties_of(as_read, location.client)
        document, applied = self._decided(location, content, as_read, parties, unsaved)
        document, entries = self._posted(location, document)
        aliases = _aliases(as_read, applied)
        entries = [self._in_its_books(entry, document, applied, aliases) for entry in entries]
        group = group_of(document, parties)
        return Derived(location, invoice_key(as_read), document, entries, parties, group)

    def _decided(
        self,
        location: Location,
        content: Content,
        reading: Reading,
        parties: str,
        unsaved: Sequence[Decision],
    ) -> tuple[DecidedDocument, list[Decision]]:
        """Lessons first, and then the decisions, which come with it."""
        id, found = location.document, self._decisions_near(location, content, reading)
        taught = self._lessons.applied(
            *(parties, location.client, id, [*found, *unsaved]),
            lambda: content.readings[location.ordinal],
        )
        if taught:
            found = self._with_those_on_taught(found, reading, taught.reading)
            reading = taught.reading
        decisions = [*reaching(found, location, reading), *unsaved] if found else unsaved
        document = apply_decisions(id, reading, decisions)
        applied = [decision for decision in decisions if decision.number in document.applied]
        return marked_as_taught(document, taught) if taught else document, applied

    def _posted(
        self, location: Location, document: DecidedDocument
    ) -> tuple[DecidedDocument, list[Entry]]:
        """With its buyer's defaults, which must not change the seller's entry."""
        entries = entries_of(location, document)
        if document.reading.listed:
            return document, as_listed(entries, location, document)
        buyer = buyer_in(entries)
        if buyer and (defaults := self._defaults_for(buyer, supplier_of(document.reading))):
            id, reading = location.document, document.reading
            here = [d.number for d in defaults if was_taken_on(d, id, reading)]
            document = apply_defaults(document, defaults, here)
            purchases = [e for e in entries_of(location, document) if e.side == "received"]
            entries = [e for e in entries if e.side != "received"] + purchases
        return document, entries

    def _in_its_books(
        self, entry: Entry, document: DecidedDocument, applied: list[Decision], aliases: Aliases
    ) -> Entry:
        """As its own taxpayer's choices, profile and closed quarters leave it."""
        if entry.taxpayer in document.excluded_for:
            is_payslip = entry.type == "payroll" and entry.code == PAPER
            entry = entry.noting(EXCLUDED) if is_payslip else entry._replace(code="excluded")
        if entry.capital_good and not self._is_its_capital_good(entry, document, applied):
            entry = entry._replace(capital_good=False)
        entry = self._profiles.applied_to(entry, document)
        entry = self._categories.applied_to(entry, document.reading, applied)
        entry = self._filings.on_counting_day(_citing(entry, applied), aliases)
        # Last, as a late purchase takes the percentage of the day on which it counts.
        return prorated(entry, self._profiles.of)

    def _is_its_capital_good(
        self, entry: Entry, document: DecidedDocument, applied: list[Decision]
    ) -> bool:
        """The buyer's machine is the seller's stock."""
        number = document.set_by.get("capital_good")
        if whose := next((d.taxpayer for d in applied if d.number == number), ""):
            return whose == entry.taxpayer
        return entry.side == "received" or entry.taxpayer in self._journal.clients()

    def _decisions_near(
        self, location: Location, content: Content, reading: Reading
    ) -> list[Decision]:
        """Those on the document, or on its key or figures as they were read."""
        id, key = location.document, invoice_key(reading)
        names = id, key, figures_of(reading) if key else ""
        decided = self._names_decided
        if reading.listed and decided is not None and decided.isdisjoint(names):
            return []
        found = self._journal.decisions_on(*names)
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

    def _defaults_of(self, taxpayer: str) -> list[Decision]:
        if taxpayer not in self._defaults:
            self._defaults[taxpayer] = self._journal.defaults_of(taxpayer)
        return self._defaults[taxpayer]

    def _defaults_for(self, buyer: str, supplier: str) -> list[Decision]:
        """Those that bear on the tax. A category has its own way, since sales have one too."""
        found = (
            d for d in self._defaults_of(buyer) if d.reach == "client" or d.supplier == supplier
        )
        return [default for default in found if default.choices.settings.keys() != {"category"}]
