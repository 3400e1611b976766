"""The index's own state, and the jobs that maintain it."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from facturas.books.posting import findings_in
from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.listing import counts_of, failed_checks, page_of_rows
from facturas.inbox.paging import Pager
from facturas.inbox.paths import StrPath, resolved, shown
from facturas.inbox.results import Notice, euros
from facturas.inbox.results.upkeep import (
    Backup,
    FieldChange,
    FolderStatus,
    Forgotten,
    Indexed,
    IndexStatus,
    QuarterChange,
    Reindexed,
)
from facturas.inbox.wording import Wording
from facturas.inbox.workspace import View, Workspace, timestamp
from facturas.indexer.rules import current_rules, has_ocr
from facturas.indexer.sweep import check_folder
from facturas.store import files, folders, meta, tally
from facturas.store.documents import StoredDocument
from facturas.store.scope import Scope, is_within

_AMOUNTS = {
    "base": "base_amount",
    "vat": "vat_total",
    "surcharge": "surcharge_amount",
    "irpf": "irpf_amount",
    "other": "other_amount",
    "total": "total",
}
_TEXTS = (
    "type",
    "status",
    "issue_date",
    "operation_date",
    "issuer_tax_id",
    "issuer_name",
    "recipient_tax_id",
    "recipient_name",
    "currency",
    "tax_system",
)


def index(workspace: Workspace) -> Indexed:
    workspace.need_folders()
    done = workspace.retrying(lambda: workspace.sync(workspace.scope))

    def report(view: View) -> Indexed:
        count = tally.counts(view.db, view.scope, "read").total()
        return Indexed(
            files=count,
            unsupported=counts_of(view).unsupported,
            read=done.read,
            removed=done.removed,
            index=view.state(),
        )

    return workspace.answer(workspace.scope, report, fresh=False)


def reindex(workspace: Workspace, dry_run: bool, full: bool) -> Reindexed:
    from facturas.indexer.reindex import Reindex

    workspace.need_folders()
    report = workspace.retrying(
        lambda: Reindex(workspace.store, workspace.settings, workspace.scope, full, dry_run).run(
            workspace.progress
        )
    )
    if full and not dry_run:  # a picture that has become readable goes to OCR
        workspace.retrying(lambda: workspace.sync(workspace.scope))
    return Reindexed(
        dry_run=dry_run,
        documents=report.documents,
        changed=[
            change for pair in report.changed for change in _changes(*pair, workspace.wording)
        ],
        quarters=[
            QuarterChange(own_tax_id=t, quarter=str(q), before=a / 100, after=b / 100)
            for t, q, a, b in report.quarters
        ],
    )


def _compared(row: StoredDocument | None, wording: Wording) -> dict[str, Any]:
    if row is None:
        return {}
    return {
        **{name: getattr(row, name) for name in _TEXTS},
        "invoice_number": row.number,
        **{name: euros(getattr(row, field)) for field, name in _AMOUNTS.items()},
        "vat": [
            {"rate": euros(rate), "base": euros(base), "amount": vat / 100}
            for rate, base, vat, _ in row.lines
        ],
        "corrects": [v / 100 if isinstance(v, int) else v for v in row.corrects],
        "legends": list(row.legends),
        "failed_checks": failed_checks(row, wording),
    }


def _changes(
    old: StoredDocument | None, new: StoredDocument | None, wording: Wording
) -> Iterator[FieldChange]:
    row = new or old
    assert row
    before, after = _compared(old, wording), _compared(new, wording)
    for name in before | after:
        if (before.get(name) or None) != (after.get(name) or None):
            yield FieldChange(
                path=shown(row.path),
                part=row.part,
                field=name,
                before=before.get(name),
                after=after.get(name),
            )


def status(view: View, pager: Pager, verify: bool) -> IndexStatus:
    wording, state, counts = view.wording, view.state(), counts_of(view)
    listed = [_folder_status(view, folder) for folder in view.scope.folders]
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


def _folder_status(view: View, folder: bytes) -> FolderStatus:
    word, scope = folders.latest_state(view.db, folder), Scope((folder,))
    offline = check_folder(view.db, folder)[1]
    return FolderStatus(
        path=shown(folder),
        state="offline" if offline else "online" if word and word.swept_at else "not_swept",
        detail=view.wording.say("notice", offline) if offline else None,
        watched=bool(view.workspace.watcher)
        or any(
            is_within(folder, path) for path in view.workspace.watched(view.db, even_by_sweeps=True)
        ),
        files=tally.counts(view.db, scope, tally.FILE).total(),
        pending=files.count_pending(view.db, scope),
        last_sweep=timestamp(word.swept_at if word else None),
    )


def _seconds_left(view: View, pending: int) -> int | None:
    """At the pace last measured. None until there is one."""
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


def forget(workspace: Workspace, typed: StrPath) -> Forgotten:
    from facturas.indexer import sync

    folder = resolved(typed)
    with workspace.store.reading() as (db, _):
        known = folders.get(db, folder) or tally.holds_files(db, folder)
        known = known or folder in workspace.home.roots()
    if not known or not (workspace.unrestricted or workspace.allows(folder)):
        raise FacturasError(
            f"The index holds no folder {shown(folder)}. `facturas status` lists those it does."
        )
    return Forgotten(folder=shown(folder), removed=sync.forget(workspace.store, folder))


def backup(workspace: Workspace, output: StrPath | None) -> Backup:
    with workspace.store.reading() as (_, journal):
        if output and os.path.isdir(output):
            raise UsageError(
                f"Name a new file in that folder, such as {Path(output, 'decisions.db')}."
            )
        try:
            return Backup(
                output_path=shown(
                    os.fsencode(journal.backup(Path(output).absolute() if output else None))
                )
            )
        except OSError as error:
            raise FacturasError(
                f"Cannot write the backup: {error.strerror}. Name a new file in an existing folder."
            ) from error
