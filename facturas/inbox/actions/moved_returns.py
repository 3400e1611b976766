"""Every quarter and return that a reindex moves.

The returns are drafted before and after a rehearsal of the moves, so the report says what
`tax_return` will, in a dry run too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.profile import Profile
from facturas.books.returns import Draft, DraftRow
from facturas.books.returns.forms import FORMS, Form
from facturas.books.swaps import SWAP_DAYS
from facturas.books.totals import Totals, totals_of
from facturas.domain.periods import YEARS, Period, Quarter, filing_periods, name_of, year_period
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions.rehearsal import deciding
from facturas.inbox.questions.labels import box_label
from facturas.inbox.questions.returns import history_of
from facturas.inbox.results.upkeep import BoxChange, QuarterChange, ReturnChange
from facturas.inbox.wording import Wording
from facturas.indexer.reindex import Move, Reindex
from facturas.store import affected, entries
from facturas.store.periods import live_books

# The taxpayers in one rehearsal, which keeps other writers waiting: those whose returns are
# drafted, and the others.
_FILERS_AT_ONCE, _OTHERS_AT_ONCE = 5, 100
# The furthest that one document makes another a copy, or takes its place.
_REACH = timedelta(SWAP_DAYS)

# A box or a row, and the part of that row, to the row and the figure.
_Boxes = dict[tuple[str, str], tuple[DraftRow | None, int | float]]


@dataclass(slots=True)
class _Touched:
    taxpayer: str
    moves: set[int] = field(default_factory=set)  # by their positions
    entries: list[Entry] = field(default_factory=list)
    files_here: bool = False  # whether its returns are this office's business


@dataclass(frozen=True, slots=True)
class _Figures:
    quarters: dict[Quarter, tuple[Totals, bool]]  # with whether it is closed
    drafts: dict[tuple[str, Period], _Boxes]


def what_moves(
    workspace: Workspace, reindex: Reindex, moves: list[Move]
) -> tuple[list[QuarterChange], list[ReturnChange]]:
    everyone = workspace.answer(workspace.scope, lambda view: _touched(view, moves), fresh=False)
    quarters: list[QuarterChange] = []
    returns: list[ReturnChange] = []
    groups = [*_groups(everyone)]
    for done, group in enumerate(groups):
        workspace.progress("returns", done, len(groups))
        with deciding(workspace, dry_run=True) as (writer, view):
            days = [_days(view, each) for each in group]
            before = [_figures(view, *pair) for pair in zip(group, days, strict=True)]
            positions = sorted({n for each in group for n in each.moves})
            reindex.rehearse(writer, [moves[n] for n in positions])
            for touched, its_days, old in zip(group, days, before, strict=True):
                new = _figures(view, touched, its_days)
                quarters += _quarter_changes(touched.taxpayer, old, new)
                returns += _return_changes(touched.taxpayer, old, new, view.wording)
    return sorted(quarters, key=lambda each: each.own_tax_id), returns


def _groups(everyone: list[_Touched]) -> Iterator[list[_Touched]]:
    for files_here, size in (True, _FILERS_AT_ONCE), (False, _OTHERS_AT_ONCE):
        alike = [each for each in everyone if each.files_here == files_here]
        yield from (alike[first : first + size] for first in range(0, len(alike), size))


def _touched(view: View, moves: list[Move]) -> list[_Touched]:
    found: dict[str, _Touched] = {}
    for position, move in enumerate(moves):
        parties = {entry.taxpayer for entry in move.entries}
        # Each party has books, but a supplier's are no news once one of the parties is a client.
        ours = parties.intersection(view.clients) or parties
        for entry in move.entries:
            if entry.taxpayer:
                touched = found.setdefault(entry.taxpayer, _Touched(entry.taxpayer))
                touched.moves.add(position)
                touched.entries.append(entry)
                touched.files_here |= entry.taxpayer in ours
    return [found[taxpayer] for taxpayer in sorted(found)]


def _days(view: View, touched: _Touched) -> set[date]:
    """Those on which its entries count on any form, or the invoices that they correct or replace."""
    days = {
        day
        for e in touched.entries
        for day in (e.day, e.own_day, e.issue_date, e.operation_date, e.withheld_on)
    }
    days.update(day for _, day in affected.days_of_related(view.db, view.scope, touched.entries))
    known = (date.fromisoformat(day) for day in days if day and day not in (BLANK, UNDATED))
    own = {day for day in known if day.year in YEARS}
    return own | {*_across_new_year(view, touched.taxpayer, own)}


def _across_new_year(view: View, taxpayer: str, days: set[date]) -> Iterator[date]:
    """For each neighbouring year that has an entry within reach of these days, the day of one."""
    for year in {day.year for day in days}:
        within = [day for day in days if day.year == year]
        for first, last in (
            (min(within) - _REACH, date(year - 1, 12, 31)),
            (date(year + 1, 1, 1), max(within) + _REACH),
        ):
            found = entries.last_day(view.db, view.scope, taxpayer, str(last))
            if found and found >= str(first) and int(found[:4]) in YEARS:
                yield date.fromisoformat(found)


def _figures(view: View, touched: _Touched, days: set[date]) -> _Figures:
    years, quarters = {day.year for day in days}, {}
    for quarter in (Quarter(year, number) for year in sorted(years) for number in range(1, 5)):
        books = live_books(view.db, view.journal, view.scope, touched.taxpayer, quarter.period)
        quarters[quarter] = totals_of(books.settled.counted), bool(books.closed_quarters)
    if not (touched.files_here and years):
        return _Figures(quarters, {})
    history, until = history_of(view, touched.taxpayer), max(date.today(), *days)
    drafts = {
        (name, period): _boxes(form, history.draft(name, period))
        for name, form in FORMS.items()
        for year in _years_of(form, years)
        if (profile := history.profile(year)).files(name)
        for period in _periods(form, year, profile)
        if period.first <= until
    }
    return _Figures(quarters, drafts)


def _years_of(form: Form, touched: set[int]) -> list[int]:
    """A credit, and a year's income, bear on the returns of the years that follow."""
    carries = form.deducts or form.cumulative
    later = range(min(touched), date.today().year + 1) if carries else ()
    return [year for year in sorted(touched.union(later)) if year >= form.first_year]


def _periods(form: Form, year: int, profile: Profile) -> list[Period]:
    if form.yearly:
        return [year_period(year)]
    monthly = profile.monthly_withholding if form.takes == "withheld" else profile.monthly
    return filing_periods(year, monthly and form.monthly)


def _boxes(form: Form, draft: Draft) -> _Boxes:
    figures = draft.counts | {box: cents / 100 for box, cents in draft.boxes.items()}
    boxes: _Boxes = {(box, ""): (None, figure) for box, figure in figures.items()}
    # The rows of the 390 only repeat the year's 303s.
    for row in draft.rows if form.lists_parties else ():
        for part, cents in {"": row.amount, **row.parts}.items():
            boxes[row.id, part] = row, cents / 100
    return boxes


def _quarter_changes(taxpayer: str, old: _Figures, new: _Figures) -> Iterator[QuarterChange]:
    for quarter, (before, closed) in old.quarters.items():
        # An exempt sale or a reverse charge moves the return, but not what is to pay.
        if before != (after := new.quarters[quarter][0]):
            yield QuarterChange(
                own_tax_id=taxpayer,
                quarter=str(quarter),
                before=before.net / 100,
                after=after.net / 100,
                documents_before=before.accrued.documents + before.deductible.documents,
                documents_after=after.accrued.documents + after.deductible.documents,
                closed=closed,
            )


def _return_changes(
    taxpayer: str, old: _Figures, new: _Figures, wording: Wording
) -> Iterator[ReturnChange]:
    for (form, period), before in old.drafts.items():
        after, boxes = new.drafts[form, period], []
        for (box, part), (row, _) in (after | before).items():
            was, now = (each.get((box, part), (None, 0.0))[1] for each in (before, after))
            if was != now:
                boxes.append(
                    BoxChange(
                        box=box,
                        part=part or None,
                        label=(row.name or "") if row else box_label(form, box, wording),
                        tax_id=row.tax_id if row else None,
                        before=was,
                        after=now,
                    )
                )
        if boxes:
            yield ReturnChange(own_tax_id=taxpayer, form=form, period=name_of(period), boxes=boxes)
