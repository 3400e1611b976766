"""The state of the index and of each folder."""

import math

from facturas.books.posting import findings_in
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View, timestamp
from facturas.inbox.questions.listing import counts_of, page_of_rows
from facturas.inbox.results import Notice
from facturas.inbox.results.upkeep import (
    FolderStatus,
    IndexStatus,
)
from facturas.indexer.rules import current_rules, has_ocr
from facturas.indexer.sweep import check_folder
from facturas.store import files, folders, meta, tally
from facturas.store.scope import Scope, is_within


def index_status(view: View, pager: Pager, verify: bool) -> IndexStatus:
    wording, state, counts = view.wording, view.state(), counts_of(view)
    listed = [_folder_status(view, folder, state.offline) for folder in view.scope.folders]
    state.offline = sorted(
        {*state.offline, *(folder.path for folder in listed if folder.state == "offline")}
    )
    state.complete &= not state.offline
    unreadable = [
        Notice(
            path=shown(row.path),
            part=row.part,
            id=row.document,
            code=found[0].says,
            reason=wording.findings(found),
        )
        for row in page_of_rows(view, pager, "unreadable")
        for found in [findings_in(row.findings)]
    ]
    return IndexStatus(
        folders=listed,
        documents=sum(counts.by_status.values()),
        counts=counts,
        seconds_left=_seconds_left(view, state.pending),
        ocr_installed=has_ocr(view.workspace.settings),
        rules_version=current_rules(view.workspace.home).version,
        rebuilt_at=timestamp(float(meta.get(view.db, "rebuilt_at") or 0)),
        unreadable=unreadable,
        next_cursor=pager.next_cursor,
        differences=_differences(view) if verify else None,
        index=state,
    )


def _folder_status(view: View, folder: bytes, all_offline: list[str]) -> FolderStatus:
    state, scope = folders.latest_state(view.db, folder), Scope((folder,))
    offline = check_folder(view.db, folder)[1]
    inside = [path for path in all_offline if is_within(path.encode(), shown(folder).encode())]
    detail = view.wording.say("notice", "holds_offline", ", ".join(inside[:3])) if inside else None
    return FolderStatus(
        path=shown(folder),
        state="offline" if offline else "online" if state and state.swept_at else "not_swept",
        detail=view.wording.say("notice", offline) if offline else detail,
        watched=bool(view.workspace.watcher)
        or any(
            is_within(folder, path) for path in view.workspace.watched(view.db, even_by_sweeps=True)
        ),
        files=tally.counts(view.db, scope, tally.FILE).total(),
        pending=files.count_pending(view.db, scope),
        last_sweep=timestamp(state.swept_at if state else None),
    )


def _seconds_left(view: View, pending: int) -> int | None:
    """From the seconds a file last took. None until that has been measured."""
    plain = files.count_pending(view.db, view.scope)
    paces = [
        (count, meta.get(view.db, name))
        for count, name in ((plain, "pace"), (pending - plain, "ocr_pace"))
        if count
    ]
    return (
        math.ceil(sum(count * float(pace) for count, pace in paces))
        if all(pace for _, pace in paces)
        else None
    )


def _differences(view: View) -> list[Notice]:
    from facturas.indexer.verify import differences

    found = differences(
        view.db, view.workspace.store, view.workspace.settings, view.scope, view.workspace.progress
    )
    return [
        Notice(path=shown(path), code=code, reason=view.wording.say("notice", code))
        for path, code in found
    ]
