"""Each client's quarter at a glance."""

from collections import Counter
from collections.abc import Iterable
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
from facturas.store import documents, entries
from facturas.store.journal import Client
from facturas.store.periods import Books, books_of
from facturas.store.profiles import profile_of
from facturas.store.unplaced import Unplaced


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
    with_folders = with_folders_in(view, clients)
    page = pager.pick(
        "clients", clients.values(), lambda c: (c.name.casefold(), c.tax_id), ("", "")
    )
    state = view.state()
    return Overview(
        quarter=str(quarter),
        total_clients=len(clients),
        clients=[client_row(view, client, quarter, with_folders, state) for client in page],
        unassigned=unassigned(view, quarter),
        suggestions=suggestions,
        ready_covers=view.wording.say("notice", "ready_covers"),
        due_dates=note_on_due_dates(view, quarter),
        next_cursor=pager.next_cursor,
        index=state,
    )


def unassigned(view: View, quarter: Quarter) -> int:
    """How many documents to review name no client. Every client's queue lists them."""
    unowned = Unplaced(view.db, view.scope, "-", quarter.period, has_folders=False).counts
    return sum(unowned[code] for code in QUEUED)


def note_on_due_dates(view: View, quarter: Quarter) -> str:
    calendar = "due_dates" if quarter.first >= known_from() else "due_dates_unknown"
    return view.wording.say("notice", calendar, known_from().year)


def client_row(
    view: View, client: Client, quarter: Quarter, with_folders: set[str], state: IndexState
) -> ClientRow:
    books = books_of(view.db, view.journal, view.scope, client.tax_id, quarter.period)
    account = Account(view, client.tax_id, quarter.period, books)
    books = account.books
    waiting = bearing.queued(books.settled)
    profile = profile_of(view.journal, client.tax_id, quarter.year)
    return ClientRow(
        **readiness(account, view.state(client.tax_id) if state.offline else state),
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
