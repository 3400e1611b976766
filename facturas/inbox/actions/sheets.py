"""Decisions on a spreadsheet as a whole: what it lists, its columns, accepting and excluding it."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from facturas.books import tills, told
from facturas.books.facts import Fact
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period
from facturas.inbox.access.paths import StrPath, shown
from facturas.inbox.access.workspace import Workspace
from facturas.inbox.actions.decisions import DecisionRequest
from facturas.inbox.actions.facts import record_facts
from facturas.inbox.questions.document import OpenedDocument, open_file
from facturas.inbox.results.documents import Recorded
from facturas.sources.formats import format_of
from facturas.store import files
from facturas.store.journal import Owners
from facturas.store.lists import WithRows, is_row
from facturas.store.periods import live_books
from facturas.store.scope import Scope, outermost

if TYPE_CHECKING:
    from facturas.reader.lists.documents import TableDocuments

_TABLES_NAMED = 12


def decide_sheet(
    workspace: Workspace,
    path: StrPath,
    part: str | None,
    request: DecisionRequest,
    kind: str | None = None,
    columns: Mapping[str, str] | None = None,
    dry_run: bool = False,
) -> Recorded | None:
    """None if the request is about a row, or about a file that is no spreadsheet."""
    if kind or columns:
        file = open_file(workspace, path, None)
        facts = _meaning(workspace, file, part, request, kind, columns or {})
        return _record(workspace, file, facts, request, dry_run)
    names = [os.fspath(path), *(part or "").split("#")]
    is_sheet = any(format_of(name) == "sheet" for name in names) and not os.path.islink(path)
    if not is_sheet or is_row(part) or not _is_bare(request):
        return None
    file = open_file(workspace, path, None)
    tables = _tables(file, part)
    if request.accept:
        tables = [x for x in tables if x.doubts or x.excluded_by] or [*filter(_may_overlap, tables)]
    if not tables:
        return None
    return _record(workspace, file, _choices(workspace, file, tables, request), request, dry_run)


def decide_opened(
    workspace: Workspace, file: OpenedDocument, request: DecisionRequest
) -> Recorded | None:
    """As `decide_sheet`, for the document that stands for a table in the queue."""
    listed = file.as_read.listed
    if not listed or listed.kind != "sheet" or not _is_bare(request):
        return None
    own = [each for each in _tables(file, None) if each.part == file.as_read.part]
    choices = _choices(workspace, file, own, request)
    return _record(workspace, file, choices, request, False)


def _may_overlap(each: "TableDocuments") -> bool:
    """Whether accepting it can mean that it is another till's, and not that a row is right."""
    is_one_in_doubt = len(each.rows) == 1 and each.rows[0].failures()
    return each.listing.is_unnumbered and not is_one_in_doubt


def _is_bare(request: DecisionRequest) -> bool:
    return request.accept != request.exclude and not _sets_anything(request)


def _sets_anything(request: DecisionRequest) -> bool:
    settings = any(value not in (None, "", False) for value in request.settings.values())
    return bool(request.fields) or settings or request.reach != "document"


def _tables(file: OpenedDocument, part: str | None) -> "list[TableDocuments]":
    """All of them, or those named by their part, their tab or their file within an archive."""
    if not isinstance(content := file.content, WithRows):
        return []
    return [
        each
        for each in content.tables
        if not part
        or part in (each.part, each.table.sheet.name, content.members[each.member].name)
        or (is_row(part) and part in map(each.part_at, range(len(each))))
    ]


def _fact(
    file: OpenedDocument, each: "TableDocuments", owner: str, value: Any, said: Mapping[str, Any]
) -> Fact:
    about = {
        "file": os.path.basename(shown(file.path)),
        "headings": "; ".join(filter(None, each.table.labels))[:200],
    }
    value = {"path": file.path.hex(), **value}
    return Fact(told.FACT, owner, each.table.signature, value, {**said, **about})


def _meaning(
    workspace: Workspace,
    file: OpenedDocument,
    part: str | None,
    request: DecisionRequest,
    kind: str | None,
    columns: Mapping[str, str],
) -> list[Fact]:
    from facturas.reader.lists.columns import parse_chosen
    from facturas.reader.lists.listing import ACCEPTABLE, read_table, side_of

    if request.accept or request.exclude or _sets_anything(request):
        raise UsageError("Say what a sheet lists in one decision, and anything else in another.")
    if kind and kind not in told.SHEET_KINDS:
        raise UsageError(
            "{kind!r} is not one of: {kinds}.",
            "bad_choice",
            kind=kind[:40],
            kinds=", ".join(told.SHEET_KINDS),
        )
    each = _one_table(file, part)
    side = side_of(each.table, each.names)
    with workspace.store.reading() as (_, journal):
        client = Owners(journal).of(file.path)
        owner = client or request.client or each.owner
        facts = journal.facts(told.FACT, owner, each.table.signature)
    if request.client not in ("", owner):
        raise UsageError("This sheet lies in the folder of {owner}.", "bad_client", owner=owner)
    if not owner and kind != "other":
        raise UsageError(workspace.wording.say("finding", "sheet_no_client"), "bad_client")
    earlier = told.meaning_for(facts, file.path.hex(), side)
    is_known = earlier or all(doubt.says != "sheet_unclear" for doubt in each.listing.doubts)
    if not (kind := kind or (each.listing.kind if is_known else None)):
        raise UsageError("Say what the sheet lists too: --as sales, takings or purchases.")
    chosen = dict(earlier.value["columns"]) if earlier and earlier.value["kind"] == kind else {}
    chosen |= parse_chosen(each.table, kind, columns)
    if kind != "other":
        listing = read_table(each.table, owner, each.names, kind, chosen)  # type: ignore[arg-type]
        if left := [d for d in listing.doubts if d.id == "sheet" and d.says not in ACCEPTABLE]:
            raise UsageError(workspace.wording.findings(left), "bad_sheet")
    value = {"kind": kind, "side": side, "columns": chosen}
    named = ", ".join(f"{name}={column}" for name, column in columns.items())[:500]
    return [_fact(file, each, owner, value, {"as": kind} | ({"columns": named} if named else {}))]


def _one_table(file: OpenedDocument, part: str | None) -> "TableDocuments":
    """Tabs with the same headings are settled together. Of several kinds, the one that waits."""
    from facturas.reader.lists.listing import side_of

    if not (tables := _tables(file, part)):
        if every := _tables(file, None):
            raise UsageError(
                "Give one of this file's tables as its part: {every}.", every=_named(every)
            )
        if (problem := file.as_read.problem) and problem.says == "sheet_decided_whole":
            raise UsageError("This file was typed in or excluded as a whole. Undo that first.")
        raise UsageError(
            "This is no spreadsheet with a table of dates and amounts. A bank statement, "
            "a price list, a ledger and an export of facturas never count."
        )
    tables = [each for each in tables if each.doubts and not each.excluded_by] or tables
    if len({(each.table.signature, side_of(each.table, each.names)) for each in tables}) > 1:
        raise UsageError(
            "It has several tables. Give one as its part: {tables}.", tables=_named(tables)
        )
    return tables[0]


def _named(tables: "Sequence[TableDocuments]") -> str:
    return ", ".join(repr(each.part or each.table.sheet.name) for each in tables[:_TABLES_NAMED])


def _choices(
    workspace: Workspace,
    file: OpenedDocument,
    tables: "Sequence[TableDocuments]",
    request: DecisionRequest,
) -> list[Fact]:
    from facturas.reader.lists.listing import ACCEPTABLE
    from facturas.store.tables import tab_of

    if any(each.owner for each in tables):  # a copy beside it may not have been read yet
        workspace.answer(Scope((os.path.dirname(file.path),)), lambda view: None)
    with workspace.store.reading() as (db, _):
        # What is said of one copy of a file must not take the other copy's sales with it.
        content = "" if files.paths_holding(db, file.content.id)[1:] else file.content.id
    facts = []
    for each in tables:
        doubts = [doubt for doubt in each.doubts if doubt.id == "sheet"] if request.accept else []
        left = [doubt for doubt in doubts if doubt.says not in ACCEPTABLE]
        if left and not each.excluded_by:
            raise UsageError(workspace.wording.findings(left), "bad_sheet")
        choice = (
            "exclude" if request.exclude else "accept" if doubts or each.excluded_by else "apart"
        )
        value: dict[str, Any] = {
            "choice": choice,
            "content": content,
            "tab": tab_of(each, file.content),
            "doubts": [told.as_seen(doubt) for doubt in doubts if not each.excluded_by],
        }
        if choice == "apart":
            value |= _as_a_till(workspace, file, each, tables)
        said = {"exclude" if request.exclude else "accept": True}
        facts.append(_fact(file, each, each.owner, value, said))
    return facts


def _as_a_till(
    workspace: Workspace,
    file: OpenedDocument,
    each: "TableDocuments",
    accepted: "Sequence[TableDocuments]",
) -> dict[str, Any]:
    """If names tell it from the sheets that it waits beside, the accept holds for later months."""
    days = [day for row in each.rows if (day := row.invoice.issue_date)]
    if not days or not each.owner:
        return {}
    with workspace.store.reading() as (db, journal):
        period = Period(min(days), max(days))
        scope = Scope(outermost([*journal.folders_of(each.owner), os.path.dirname(file.path)]))
        waiting = live_books(db, journal, scope, each.owner, period).settled.left_out
    rivals = tills.rivals_of((file.path, each.prefix), waiting)
    own = tills.name_of(file.path, each.prefix)
    if not rivals or own in rivals:
        return {}
    settled = {tills.name_of(file.path, other.prefix) for other in accepted}
    unknown = {name for name, is_known in rivals.items() if not is_known} - settled
    if len(unknown) > 1:  # one of those may be an outdated copy of another
        return {"tills": [own]}
    return {"choice": "till", "tills": sorted({own, *unknown})}


def _record(
    workspace: Workspace,
    file: OpenedDocument,
    facts: Sequence[Fact],
    request: DecisionRequest,
    dry_run: bool,
) -> Recorded:
    """The answer says how each table is read now, so that a wrong column shows at once."""
    recorded = record_facts(workspace, facts, request.why, request.who, dry_run)
    if not dry_run:
        now = open_file(workspace, os.fsdecode(file.path), None)
        tables = [x for x in _tables(now, None) if x.table.signature in {f.name for f in facts}]
        recorded.notices[:0] = [_state(workspace, each) for each in tables[:_TABLES_NAMED]]
    return recorded


def _state(workspace: Workspace, each: "TableDocuments") -> str:
    from facturas.reader.lists.tables import letters_of

    wording, listing = workspace.wording, each.listing
    if each.excluded_by:
        said = wording.say("finding", "sheet_excluded")
    elif each.rows:
        found = sorted(listing.columns.of.items(), key=lambda pair: pair[1])
        columns = ", ".join(f"{name}={'+'.join(map(letters_of, own))}" for name, own in found)
        said = wording.say("notice", f"sheet_read_as_{listing.kind}", len(each.rows), columns)
        apart = wording.say("notice", "sheet_apart") if each.apart else ""
        apart = wording.say("notice", "sheet_of_a_till") if each.is_a_till else apart
        said = " ".join(filter(None, (said, apart, wording.findings(each.doubts))))
    else:
        said = wording.findings(each.doubts) or wording.say("notice", "sheet_not_books")
    return f"{each.part}: {said}" if each.part else said
