"""What a decision, or undoing one, moves: each quarter's result, and the other documents."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from facturas.books import profile, prorrata
from facturas.books.decisions import Decision
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.facts import Fact
from facturas.books.receipts import RECEIPT
from facturas.books.totals import totals_of
from facturas.books.waiting import QUEUED
from facturas.domain.periods import Quarter
from facturas.inbox.access.paging import DEFAULT_LIMIT
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.results.documents import (
    Decided,
    MovedDocument,
    MovedQuarter,
    Recorded,
)
from facturas.inbox.wording import Wording
from facturas.store import affected, entries, lists
from facturas.store.derive import Deriver
from facturas.store.documents import Place
from facturas.store.periods import live_withheld, open_books
from facturas.store.writer import IndexWriter


@dataclass(frozen=True, slots=True)
class _Figures:
    """One taxpayer's quarter, as today's documents give it."""

    counted: dict[Place, Entry]
    withheld: int
    closed: bool
    waiting: set[Place]
    adjustment: int  # box 44

    @property
    def net(self) -> int:
        return totals_of(self.counted.values()).net - self.adjustment

    def share(self, place: Place) -> int | None:
        return totals_of([self.counted[place]]).net if place in self.counted else None


@dataclass(slots=True)
class Effects:
    quarters: list[MovedQuarter] = field(default_factory=list)
    documents: list[MovedDocument] = field(default_factory=list)  # without the one at hand
    settled: int = 0  # other documents that no longer wait

    def in_words(self, wording: Wording) -> list[str]:
        said = []
        for moved in self.quarters:
            where = moved.own_tax_id, moved.quarter
            if moved.effect:
                key = "moves_closed" if moved.closed else "moves_result"
                said.append(wording.say("notice", key, *where, _signed(moved.effect, wording)))
            if moved.withheld_effect:
                key = "moves_closed_withheld" if moved.closed else "moves_withheld"
                said.append(
                    wording.say("notice", key, *where, _signed(moved.withheld_effect, wording))
                )
        if count := len({(each.path, each.part) for each in self.documents}):
            said.append(wording.say("notice", "moves_others", count))
        return said

    def recorded(
        self,
        view: View,
        decided: Sequence[Decided],
        notices: Iterable[str] = (),
        dry_run: bool = False,
    ) -> Recorded:
        rehearsed = [view.wording.say("notice", "dry_run")] * dry_run
        return Recorded(
            **dict(decided[0]),
            also=list(decided[1:]),
            dry_run=dry_run,
            quarters=self.quarters,
            other_documents=self.documents[:DEFAULT_LIMIT],
            other_documents_total=len(self.documents),
            settled=self.settled,
            notices=[*rehearsed, *notices, *self.in_words(view.wording)],
        )


def _signed(euros: float, wording: Wording) -> str:
    return "+" * (euros > 0) + wording.amount(euros)


def apply_and_measure(
    view: View, writer: IndexWriter, decisions: Sequence[Decision], at_hand: Collection[Place]
) -> Effects:
    """Call it when the journal has the decision, or its undoing, and the index does not yet."""
    touched, withholds = _quarters_touched(view, writer, decisions)
    earlier = {
        taxpayer: _profile_before(view, taxpayer, decisions) for taxpayer in {t for t, _ in touched}
    }
    touched = _with_year_ends(view, touched, earlier)
    before = [_figures(view, t, quarter, withholds, earlier[t]) for t, quarter in touched]
    writer.catch_up()
    effects = Effects()
    settled = {place for old in before for place in old.waiting}.difference(at_hand)
    for (taxpayer, quarter), old in zip(touched, before, strict=True):
        new = _figures(view, taxpayer, quarter, withholds)
        settled -= new.waiting
        if (old.net, old.withheld) != (new.net, new.withheld):
            effects.quarters.append(
                MovedQuarter(
                    own_tax_id=taxpayer,
                    quarter=str(quarter),
                    effect=(new.net - old.net) / 100,
                    withheld_effect=(new.withheld - old.withheld) / 100,
                    closed=new.closed,
                )
            )
        effects.documents += [
            MovedDocument(
                path=shown(entry.path),
                part=entry.part,
                id=entry.document,
                invoice_number=entry.number,
                own_tax_id=taxpayer,
                quarter=str(quarter),
                effect=((new.share(place) or 0) - (old.share(place) or 0)) / 100,
            )
            for place, entry in sorted((old.counted | new.counted).items())
            if place not in at_hand and old.share(place) != new.share(place)
        ]
    effects.settled = len(settled)
    return effects


def _quarters_touched(
    view: View, writer: IndexWriter, decisions: Sequence[Decision]
) -> tuple[list[tuple[str, Quarter]], bool]:
    """Each with its taxpayer, and whether any of the documents has withholding."""
    reached = {path for each in decisions for path in affected.by_decision(view.db, each)}
    only_defaults = all(each.reach in ("supplier", "client") for each in decisions)
    deriver, found = Deriver(view.journal), []
    for path in filter(view.scope.holds, reached):
        only = lists.ordinals_reached(view.db, path, decisions)
        found += entries.of_file(view.db, path, only)
        # A default moves no date or party.
        if not only_defaults:
            found += [e for each in writer.foresee(deriver, path, only) for e in each.entries]
    # Each party has books, but a supplier's are no news once one of the parties is a client.
    parties = {entry.taxpayer for entry in found} - {""}
    taxpayers = parties & {*view.clients, *(each.taxpayer for each in decisions)} or parties
    found = [entry for entry in found if entry.taxpayer in taxpayers]
    days = {(e.taxpayer, day) for e in found for day in (e.day, e.withheld_on or BLANK)}
    days |= affected.days_of_related(view.db, view.scope, found)
    touched = {(t, Quarter.of_text(day)) for t, day in days if day not in (BLANK, UNDATED)}
    return sorted(touched), any(entry.withheld_on for entry in found)


def _profile_before(view: View, taxpayer: str, decisions: Sequence[Decision]) -> list[Fact]:
    """Without those just recorded, and with those just undone."""
    numbers = {fact.number for fact in view.journal.facts(profile.KIND, taxpayer)}
    numbers ^= {decision.number for decision in decisions}
    ever = view.journal.facts(profile.KIND, taxpayer, undone_too=True)
    return [fact for fact in ever if fact.number in numbers]


def _with_year_ends(
    view: View, touched: list[tuple[str, Quarter]], earlier: dict[str, list[Fact]]
) -> list[tuple[str, Quarter]]:
    """Under a prorrata, any document of a year may move its last quarter."""
    ends = {
        (taxpayer, Quarter(year, 4))
        for taxpayer, year in {(taxpayer, quarter.year) for taxpayer, quarter in touched}
        for facts in (earlier[taxpayer], view.journal.facts(profile.KIND, taxpayer))
        if prorrata.applies(profile.profile_in(facts, year))
    }
    return sorted({*touched, *ends})


def _figures(
    view: View, taxpayer: str, quarter: Quarter, withholds: bool, facts: list[Fact] | None = None
) -> _Figures:
    db, scope, period = view.db, view.scope, quarter.period
    books, withheld = open_books(db, view.journal, scope, taxpayer, period, facts), 0
    if withholds:
        withheld = sum(entry.irpf for entry in live_withheld(db, scope, taxpayer, period).sound)
    counted = {entry.place: entry for entry in books.settled.counted}
    waiting = {e.place for e in books.settled.left_out if e.code in QUEUED or e.code == RECEIPT}
    return _Figures(counted, withheld, bool(books.closed_quarters), waiting, books.adjustment)
