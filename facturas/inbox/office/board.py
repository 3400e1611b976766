"""Every client's quarter, worked out by parts, since two hundred take longer than a screen may."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, get_args

from facturas.domain.invoice import compact
from facturas.domain.periods import Quarter
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.api import Inbox
from facturas.inbox.office.pulse import stamp_of
from facturas.inbox.questions import overview
from facturas.inbox.questions.clients import visible_clients
from facturas.inbox.questions.queue import everyones_queue
from facturas.inbox.results import IndexState
from facturas.inbox.results.books import ClientRow
from facturas.store import entries
from facturas.store.journal import Client

Standing = Literal["blocked", "ready", "done"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
PAGE = 50
_HURRIED_SECONDS = 0.06
_ALWAYS = 10  # clients that even a hurried answer works out, unless they are large
_LARGE = 20_000  # documents
_QUARTERS_KEPT = 8


def standing_of(row: ClientRow) -> Standing:
    """A closed quarter that has changed since is hers to look at again."""
    if not row.ready or row.changes_since_close:
        return "blocked"
    return "ready" if any(not form.filed for form in row.forms) else "done"


def _next_due(row: ClientRow) -> str | None:
    return min((form.due for form in row.forms if not form.filed), default=None)


@dataclass(frozen=True, slots=True)
class Line:
    tax_id: str
    name: str
    row: ClientRow | None  # None until it has been worked out from the index as it now stands

    @property
    def standing(self) -> Standing | None:
        return standing_of(self.row) if self.row else None


@dataclass(frozen=True, slots=True)
class Totals:
    standings: Counter[Standing]
    next_due: tuple[str, int] | None  # the first last day of an unfiled form, and how many share it
    to_review: int  # the whole queue: every client and period
    unassigned: int  # the quarter's documents to review that name no client


@dataclass(frozen=True, slots=True)
class Glance:
    quarter: Quarter
    clients: int
    matching: int
    page: int
    lines: list[Line]
    totals: Totals | None  # None until every client has been worked out
    due_dates: str
    index: IndexState


@dataclass(slots=True)
class _Worked:
    stamp: str
    earlier: dict[str, ClientRow]  # from an older index: they place a client, and are never shown
    rows: dict[str, ClientRow] = field(default_factory=dict)
    totals: Totals | None = None


class Board:
    """Keeps the rows that it has worked out for as long as nothing changes."""

    def __init__(self) -> None:
        self._worked: dict[tuple[Quarter, str], _Worked] = {}

    def glance(
        self,
        inbox: Inbox,
        quarter: Quarter | None = None,
        find: str = "",
        standing: str | None = None,
        page: int = 1,
        hurried: bool = False,
    ) -> Glance:
        """The most urgent first. If `hurried`, some lines may have no row yet."""

        def question(view: View) -> Glance:
            clients, state = visible_clients(view), view.state()
            wanted = quarter or overview.usual_quarter(view, clients)
            worked = self._for(wanted, view.wording.language, stamp_of(view, state))
            found = [client for client in clients.values() if _matches(client, find)]

            def listed() -> tuple[int, int, list[Client]]:
                known = worked.earlier | worked.rows
                kept = [c for c in found if _may_stand(known.get(c.tax_id), standing)]
                kept.sort(key=lambda client: _urgency(client, known.get(client.tax_id)))
                number = max(1, min(page, -(-len(kept) // PAGE)))
                return len(kept), number, kept[(number - 1) * PAGE : number * PAGE]

            in_turn = {client.tax_id: client for client in listed()[2]} | clients
            _work_out(view, worked, in_turn, wanted, hurried)
            matching, number, shown = listed()
            lines = [Line(c.tax_id, c.name, worked.rows.get(c.tax_id)) for c in shown]
            note = overview.note_on_due_dates(view, wanted)
            return Glance(wanted, len(clients), matching, number, lines, worked.totals, note, state)

        return inbox.workspace.answer(inbox.workspace.scope, question)

    def _for(self, quarter: Quarter, language: str, stamp: str) -> _Worked:
        worked = self._worked.get((quarter, language))
        if not worked or worked.stamp != stamp:
            worked = _Worked(stamp, worked.earlier | worked.rows if worked else {})
            # A new dict, since other threads may be reading the old one.
            latest = list(self._worked.items())[1 - _QUARTERS_KEPT :]
            self._worked = dict([*latest, ((quarter, language), worked)])
        return worked


def _matches(client: Client, find: str) -> bool:
    return all(compact(word) in compact(client.name) + client.tax_id for word in find.split())


def _may_stand(row: ClientRow | None, standing: str | None) -> bool:
    return not row or standing not in STANDINGS or standing_of(row) == standing


def _urgency(client: Client, row: ClientRow | None) -> tuple[bool, str, int, str, str]:
    rank = STANDINGS.index(standing_of(row)) if row else 0
    due = (row and _next_due(row)) or "9999"
    return STANDINGS[rank] == "done", due, rank, compact(client.name), client.tax_id


def _work_out(
    view: View,
    worked: _Worked,
    clients: dict[str, Client],
    quarter: Quarter,
    hurried: bool,
) -> None:
    if worked.totals:
        return
    deadline = time.monotonic() + _HURRIED_SECONDS
    rows = overview.Rows(view, quarter, clients)
    for number, client in enumerate([c for c in clients.values() if c.tax_id not in worked.rows]):
        if hurried and number >= _ALWAYS and time.monotonic() > deadline:
            return
        if not hurried or entries.count_dated(view.db, view.scope, client.tax_id) < _LARGE:
            worked.rows[client.tax_id] = rows.of(client)
        elif row := rows.kept(client):
            worked.rows[client.tax_id] = row
    if len(worked.rows) == len(clients):
        worked.totals = _totals(view, list(worked.rows.values()), quarter)


def _totals(view: View, rows: list[ClientRow], quarter: Quarter) -> Totals:
    days = Counter(form.due for row in rows for form in row.forms if not form.filed)
    return Totals(
        standings=Counter(map(standing_of, rows)),
        next_due=min(days.items(), default=None),
        to_review=everyones_queue(view, Pager(1, None)).total,
        unassigned=overview.unassigned(view, quarter),
    )
