"""Each client's quarter at a glance."""

import pickle
from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import date

from facturas.books import bearing, flags
from facturas.books.flags import Flag
from facturas.books.waiting import QUEUED, at_stake
from facturas.domain import taxid
from facturas.domain.due_dates import known_from
from facturas.domain.periods import Period, Quarter
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions import unprinted
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.clients import visible_clients
from facturas.inbox.questions.habits import unusual_invoices
from facturas.inbox.questions.obligations import forms_due
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.results import IndexState
from facturas.inbox.results.books import ClientRecord, ClientRow, Overview, Suggestion
from facturas.indexer.rules import current_rules
from facturas.store import documents, entries, revisions
from facturas.store.journal import Client
from facturas.store.periods import Books, books_of
from facturas.store.profiles import profile_of
from facturas.store.unplaced import Unplaced

_MOST_KEPT = 5000  # rows, of about 3 kB each


def client_record(workspace: Workspace, client: Client) -> ClientRecord:
    visible = [
        shown(f) for f in client.folders if workspace.unrestricted or workspace.scope.holds(f)
    ]
    return ClientRecord(
        tax_id=client.tax_id, name=client.name, activity=client.activity, folders=visible
    )


def with_folders_in(view: View, clients: dict[str, Client]) -> set[str]:
    return {c.tax_id for c in clients.values() if any(map(view.scope.touches, c.folders))}


def flags_of(
    view: View, books: Books, client: Client, period: Period, with_folders: set[str]
) -> list[Flag]:
    year = Period(period.first.replace(month=1, day=1), period.last.replace(month=12, day=31))
    sales = entries.sales_numbers(view.db, view.scope, client.tax_id, year)
    today = date.today()
    ahead = entries.in_period(view.db, view.scope, client.tax_id, flags.far_future(today))
    return [
        *flags.future_dates(ahead, today),
        *(Flag("folder_gone", folder, ()) for folder in view.missing_folders(client.tax_id)),
        *flags.filing_flags(books.settled, books.misfiled, with_folders),
        *flags.numbering_gaps(sales, period),
        *unusual_invoices(view, client.tax_id, books.settled.sound),
        *unprinted.flags(view, client.tax_id, period),
    ]


def usual_quarter(view: View, tax_ids: Iterable[str]) -> Quarter:
    """The one being filed: the last that has ended and has documents, else the current one."""
    current = Quarter.of(date.today())
    until = str(current.plus(-1).period.last)
    days = [
        day for tax_id in tax_ids if (day := entries.last_day(view.db, view.scope, tax_id, until))
    ]
    return Quarter.of_text(max(days)) if days else current


def overview(view: View, pager: Pager, quarter: Quarter | None) -> Overview:
    clients = visible_clients(view)
    frequent = [] if clients else documents.frequent_parties(view.db, view.scope)
    suggestions = [
        Suggestion(tax_id=i, name=n, documents=c)
        for i, n, c in frequent
        if taxid.check_spanish(i).valid
    ][:8]
    quarter = quarter or usual_quarter(view, [*clients, *(s.tax_id for s in suggestions)])
    page = pager.pick(
        "clients", clients.values(), lambda c: (c.name.casefold(), c.tax_id), ("", "")
    )
    return Overview(
        quarter=str(quarter),
        total_clients=len(clients),
        clients=list(map(Rows(view, quarter, clients).of, page)),
        unassigned=unassigned(view, quarter),
        suggestions=suggestions,
        ready_covers=view.wording.say("notice", "ready_covers"),
        due_dates=note_on_due_dates(view, quarter),
        next_cursor=pager.next_cursor,
        index=view.state(),
    )


def unassigned(view: View, quarter: Quarter) -> int:
    """How many documents to review name no client. Every client's queue lists them."""
    unowned = Unplaced(view.db, view.scope, "-", quarter.period, has_folders=False).counts
    return sum(unowned[code] for code in QUEUED)


def note_on_due_dates(view: View, quarter: Quarter) -> str:
    calendar = "due_dates" if quarter.first >= known_from() else "due_dates_unknown"
    return view.wording.say("notice", calendar, known_from().year)


class Rows:
    """Keeps each client's row until something that it rests on changes, since a decision or a new
    file seldom concerns more than one client.
    """

    def __init__(self, view: View, quarter: Quarter, clients: dict[str, Client]) -> None:
        self._view, self._quarter, self._state = view, quarter, view.state()
        self._with_folders = with_folders_in(view, clients)
        rules = current_rules(view.workspace.home).version
        self._shared = date.today(), rules, view.scope, view.journal_lacks()

    def of(self, client: Client) -> ClientRow:
        if row := self.kept(client):
            return row
        view, (key, grounds, state) = self._view, self._basis(client)
        row = _client_row(view, client, self._quarter, self._with_folders, state)
        # Whether an absent folder stays dismissed depends on the disk, which no mark follows.
        if not any(blocker.code == "incomplete" for blocker in row.dismissed):
            if len(kept := view.workspace.kept_rows) >= _MOST_KEPT:
                kept.clear()
            kept[key] = grounds, pickle.dumps(row)  # a caller may change the row
        return row

    def kept(self, client: Client) -> ClientRow | None:
        key, grounds, _ = self._basis(client)
        then, row = self._view.workspace.kept_rows.get(key, (None, b""))
        return pickle.loads(row) if then == grounds else None

    def _basis(self, client: Client) -> tuple[Hashable, object, IndexState]:
        view = self._view
        state = view.state(client.tax_id) if self._state.offline else self._state
        seen = state.complete, state.pending, state.stale, state.offline
        grounds = self._shared, seen, client, revisions.of(view.db, client.tax_id)
        return (client.tax_id, self._quarter, view.wording), grounds, state


def _client_row(
    view: View, client: Client, quarter: Quarter, with_folders: set[str], state: IndexState
) -> ClientRow:
    books = books_of(view.db, view.journal, view.scope, client.tax_id, quarter.period)
    account = Account(view, client.tax_id, quarter.period, books)
    books = account.books
    waiting = bearing.queued(books.settled)
    profile = profile_of(view.journal, client.tax_id, quarter.year)
    return ClientRow(
        **readiness(account, state),
        **dict(client_record(view.workspace, client)),
        net_vat=books.net / 100,
        documents=len(books.settled.counted),
        to_review=len(waiting) + sum(account.unplaced.counts[code] for code in QUEUED),
        vat_at_stake=sum(map(at_stake, waiting)) / 100,
        flags=dict(
            Counter(
                flag.code for flag in flags_of(view, books, client, quarter.period, with_folders)
            )
        ),
        closed=bool(books.closed_quarters),
        changes_since_close=len(books.changes),
        scheme=profile.scheme,
        forms=forms_due(view, client.tax_id, profile, quarter, books),
    )
