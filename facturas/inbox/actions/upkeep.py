"""The jobs that maintain the index and the journal."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from facturas.domain.errors import FacturasError, UsageError, cause_of
from facturas.inbox.access.arguments import author
from facturas.inbox.access.paths import StrPath, check_name, resolved, shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions.listing import counts_of, failed_checks
from facturas.inbox.results import euros
from facturas.inbox.results.upkeep import (
    Backup,
    FieldChange,
    Forgotten,
    Indexed,
    Reindexed,
    Restored,
)
from facturas.inbox.wording import Wording
from facturas.store import folders, tally
from facturas.store.documents import StoredDocument
from facturas.store.journal import Journal
from facturas.store.scope import is_within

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
    from facturas.inbox.actions.moved_returns import what_moves
    from facturas.indexer.reindex import Reindex

    workspace.need_folders()

    def run() -> Reindexed:
        scope = workspace.answer(workspace.scope, lambda view: view.scope, fresh=False)
        job = Reindex(workspace.store, workspace.settings, scope, full, dry_run)
        report = job.compare(workspace.progress)
        quarters, returns = what_moves(workspace, job, report.moves)
        job.finish()
        unread = {old.path for old, _ in report.changed if old and old.status == "unsupported"}
        wording = workspace.wording
        return Reindexed(
            dry_run=dry_run,
            documents=report.documents,
            changed=[c for pair in report.changed for c in _changes(*pair, unread, wording)],
            quarters=quarters,
            returns=returns,
            read_again=report.read,
            derived_again=report.derived,
        )

    result = workspace.retrying(run)
    if full and not dry_run:  # new rules may have found pictures that need OCR
        workspace.retrying(lambda: workspace.sync(workspace.scope))
    return result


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
    old: StoredDocument | None, new: StoredDocument | None, unread: set[bytes], wording: Wording
) -> Iterator[FieldChange]:
    row = new or old
    assert row
    before, after = _compared(old, wording), _compared(new, wording)
    # Every field of every document in a file that is read at last would hide the real changes.
    if row.path in unread and (not old or old.status == "unsupported"):
        before, after = ({k: each.get(k) for k in ("status", "total")} for each in (before, after))
    for name in before | after:
        if (before.get(name) or None) != (after.get(name) or None):
            yield FieldChange(
                path=shown(row.path),
                part=row.part,
                field=name,
                before=before.get(name),
                after=after.get(name),
            )


def forget(workspace: Workspace, typed: StrPath) -> Forgotten:
    from facturas.indexer import sync

    folder = resolved(typed)
    with workspace.store.reading() as (db, _):
        known = folders.get(db, folder) or tally.holds_files(db, folder)
        known = known or folder in workspace.home.roots()
    if not known or not (workspace.unrestricted or workspace.allows(folder)):
        raise FacturasError(
            "The index holds no folder {folder}. `facturas status` lists those it does.",
            folder=shown(folder),
        )
    _free_missing_folders(workspace, folder)
    return Forgotten(folder=shown(folder), removed=sync.forget(workspace.store, folder))


def _free_missing_folders(workspace: Workspace, forgotten: bytes) -> None:
    """A client's folder that is gone for good would keep that client offline."""
    with workspace.store.writing() as writer:
        for client in writer.journal.clients().values():
            kept = tuple(
                f for f in client.folders if not is_within(f, forgotten) or os.path.isdir(f)
            )
            if kept != client.folders:
                writer.journal.add_client(replace(client, folders=kept), author(None))


def backup(workspace: Workspace, output: StrPath | None) -> Backup:
    if output and os.path.isdir(output):
        raise UsageError(
            "Name a new file in that folder, such as {output}.", output=Path(output, "decisions.db")
        )
    if output:
        check_name(os.path.basename(output))
    # Otherwise the index is left alone, since a read-only home cannot open it.
    if not workspace.home.has_journal():
        with workspace.store.reading():
            pass
    with closing(Journal(workspace.home)) as journal:
        try:
            written = journal.backup(Path(output).absolute() if output else None)
        except OSError as error:
            raise FacturasError(
                "Cannot write the backup: {cause}. Name a new file in an existing folder.",
                cause=cause_of(error),
            ) from error
    return Backup(output_path=shown(os.fsencode(written)))


def restore(workspace: Workspace, source: StrPath | None, accept_loss: bool) -> Restored:
    from facturas.store import restoring

    chosen = Path(os.fsdecode(resolved(source))) if source else None
    done = restoring.restore(workspace.home, chosen, accept_loss)
    workspace.answer(workspace.scope, lambda view: None, fresh=False)  # the index applies it
    return Restored(
        restored_from=shown(os.fsencode(done.source)) if done.source else None,
        set_aside=shown(os.fsencode(done.set_aside)) if done.set_aside else None,
        recovered=done.recovered,
        carried_over=done.carried_over,
        missing=done.lost,
        loss_accepted=accept_loss and bool(done.lost),
    )
