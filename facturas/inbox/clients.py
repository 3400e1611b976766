"""Clients: registering them, their quarter at a glance, and closing it."""

import os
from collections import Counter
from collections.abc import Iterable
from datetime import date

from facturas.books import flags
from facturas.books.closing import ClosedQuarter
from facturas.books.entry import TO_REVIEW
from facturas.books.flags import Flag
from facturas.books.ledger import parse_activity
from facturas.books.totals import totals_of
from facturas.domain import taxid
from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.domain.periods import Period, Quarter
from facturas.inbox.deciding import author
from facturas.inbox.extraction import own_id
from facturas.inbox.paging import Pager
from facturas.inbox.paths import StrPath, printable, resolved, shown
from facturas.inbox.results.books import ClientRecord, ClientRow, Overview, Suggestion
from facturas.inbox.workspace import View, Workspace
from facturas.store import documents, entries, folders, tally
from facturas.store.journal import Client
from facturas.store.periods import Books, books_of, live_books


def visible_clients(view: View) -> dict[str, Client]:
    """Those with a folder or a document in scope. With no folder named, that is all of them."""
    return {
        tax_id: client
        for tax_id, client in view.journal.clients().items()
        if view.workspace.unrestricted
        or any(map(view.scope.touches, client.folders))
        or entries.last_day(view.db, view.scope, tax_id, str(date.max))
    }


def record_of(workspace: Workspace, client: Client) -> ClientRecord:
    visible = [
        shown(f) for f in client.folders if workspace.unrestricted or workspace.scope.holds(f)
    ]
    return ClientRecord(
        tax_id=client.tax_id, name=client.name, activity=client.activity, folders=visible
    )


def add_client(
    workspace: Workspace,
    tax_id: str,
    name: str | None,
    places: Iterable[StrPath],
    activity: str | None,
) -> ClientRecord:
    """Registering a client again keeps what is not given, and adds the folders."""
    field = "tax_id"
    try:
        tax_id, field = own_id(tax_id), "activity"
        code, field = parse_activity(activity) if activity else None, "folder"
        paths = [_folder(workspace, folder) for folder in places]
        with workspace.store.writing() as writer:
            clients = writer.journal.clients()
            for other in clients.values():
                if other.tax_id != tax_id and set(paths) & set(other.folders):
                    raise UsageError(
                        f"That folder is already the one of {other.tax_id}. To free it, run "
                        f"`facturas clients remove {other.tax_id}` and add that client again.",
                        "bad_folder",
                    )
            old, field = clients.get(tax_id, Client(tax_id, "")), "name"
            name = " ".join(printable(name or old.name).split())
            if not 0 < len(name) <= 200:
                raise UsageError(
                    "Give the client a name of at most 200 characters.",
                    "bad_text" if name else "bad_empty",
                )
            client = Client(
                tax_id, name, code or old.activity, tuple(dict.fromkeys([*old.folders, *paths]))
            )
            writer.journal.add_client(client, author(None))
            workspace.home.set_roots({*workspace.home.roots(), *paths})
    except UsageError as error:
        raise FieldError(field, error) from error
    return record_of(workspace, client)


def _folder(workspace: Workspace, typed: StrPath) -> bytes:
    path = resolved(typed, b"" if workspace.unrestricted else workspace.folders[0])
    if not os.path.isdir(path) or not (workspace.unrestricted or workspace.allows(path)):
        raise UsageError(
            f"{shown(path)} is not a folder inside the allowed folders. Check its spelling.",
            "bad_folder",
        )
    return path


def remove_client(workspace: Workspace, tax_id: str) -> ClientRecord:
    with workspace.store.writing() as writer:
        client = visible_clients(View(writer.db, writer.journal, workspace.scope, workspace)).get(
            own_id(tax_id)
        )
        if not client:
            raise FacturasError(f"{tax_id} is not a client. `facturas clients` lists them.")
        writer.journal.add_client(client, author(None), removed=True)
    return record_of(workspace, client)


def with_folders_in(view: View, clients: dict[str, Client]) -> set[str]:
    return {c.tax_id for c in clients.values() if any(map(view.scope.touches, c.folders))}


def flags_of(
    view: View, books: Books, client: Client, period: Period, with_folders: set[str]
) -> list[Flag]:
    year = Period(period.first.replace(month=1, day=1), period.last.replace(month=12, day=31))
    sales = entries.sales_numbers(view.db, view.scope, client.tax_id, year)
    # An offline share is reported by the index's state, and may take long to answer.
    state = {f: folders.latest_state(view.db, f) for f in client.folders if view.scope.holds(f)}
    gone = [f for f, word in state.items() if word and not word.offline and not os.path.isdir(f)]
    return [
        *(Flag("folder_gone", folder, ()) for folder in gone),
        *flags.filing_flags(books.settled, books.misfiled, with_folders),
        *flags.numbering_gaps(sales, period),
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
    unowned = entries.count_unattributed(view.db, view.scope, "-", quarter.period)
    return Overview(
        quarter=str(quarter),
        total_clients=len(clients),
        clients=[_row(view, client, quarter, with_folders) for client in page],
        unassigned=sum(count for code, count in unowned.items() if code in TO_REVIEW),
        suggestions=suggestions,
        next_cursor=pager.next_cursor,
        index=view.state(),
    )


def _row(view: View, client: Client, quarter: Quarter, with_folders: set[str]) -> ClientRow:
    books = books_of(view.db, view.journal, view.scope, client.tax_id, quarter.period)
    waiting = [entry for entry in books.settled.left_out if entry.code in TO_REVIEW]
    blank = tally.counts(view.db, view.scope, f"blank:{client.tax_id}:")
    return ClientRow(
        **dict(record_of(view.workspace, client)),
        net_vat=totals_of(books.settled.counted).net / 100,
        documents=len(books.settled.counted),
        to_review=len(waiting) + blank["unreadable"],
        vat_at_stake=sum(abs(entry.vat) for entry in waiting) / 100,
        flags=dict(
            Counter(
                flag.code for flag in flags_of(view, books, client, quarter.period, with_folders)
            )
        ),
        closed=bool(books.closed_quarters),
        changes_since_close=len(books.changes),
    )


def close(workspace: Workspace, taxpayer: str, quarter: Quarter, who: str | None) -> None:
    workspace.need_folders()
    caught_up = workspace.answer(workspace.scope, lambda view: view.caught_up)
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace, caught_up)
        books = live_books(writer.db, writer.journal, workspace.scope, taxpayer, quarter.period)
        if books.closed_quarters:
            raise FacturasError(
                f"{quarter} is already closed for {taxpayer}. Use `facturas reopen` first."
            )
        if not (state := view.state()).complete:
            cause = (
                f"{state.offline[0]} is offline"
                if state.offline
                else "some files have not been read yet"
            )
            raise FacturasError(
                f"{quarter} cannot be closed while the index is not complete: {cause}. See `facturas status`."
            )
        if not entries.last_day(writer.db, workspace.scope, taxpayer, str(date.max)) and (
            taxpayer not in with_folders_in(view, writer.journal.clients())
        ):
            raise FacturasError(workspace.wording.say("assumption", "no_documents"))
        closed = ClosedQuarter(0, taxpayer, quarter, workspace.scope.folders, "", author(who))
        writer.journal.close_quarter(closed, books.settled.counted, books.settled.left_out)


def reopen(workspace: Workspace, taxpayer: str, quarter: Quarter, who: str | None) -> None:
    with workspace.store.writing() as writer:
        closed_quarters = live_books(
            writer.db, writer.journal, workspace.scope, taxpayer, quarter.period
        ).closed_quarters
        if not closed_quarters:
            raise FacturasError(f"{quarter} is not closed for {taxpayer} in these folders.")
        for closed in closed_quarters:
            writer.journal.reverse("reopen", closed.number, author(who))
