"""The state of the index, its upkeep and the exports as text."""

from facturas.cli.screen import Names, footer, line, many, table
from facturas.cli.tables.parts import (
    ShownBy,
    as_text,
    counts_text,
    show_fields,
    show_notices,
    show_readiness,
)
from facturas.inbox.results.upkeep import (
    Backup,
    Exported,
    Forgotten,
    Indexed,
    IndexStatus,
    Reindexed,
    Restored,
)

_MOST_CHANGES = 1000


def show_indexed(result: Indexed) -> None:
    line(
        f"{many(result.files, 'file')}: {result.read} read, {result.removed} removed, "
        f"{result.unsupported} more of unsupported kinds."
    )
    footer(result.index)


def show_reindexed(result: Reindexed) -> None:
    name = Names(change.path for change in result.changed)
    count = len({(change.path, change.part) for change in result.changed})
    line(
        f"{many(result.documents, 'document')} read again; {count} {'would change' if result.dry_run else 'changed'}.",
        "bold",
    )
    table(
        "",
        ["File", "Field", "Before", "After"],
        [
            (name(c.path, c.part), c.field, as_text(c.before), as_text(c.after))
            for c in result.changed[:_MOST_CHANGES]
        ],
    )
    if len(result.changed) > _MOST_CHANGES:
        line(f"And {many(len(result.changed) - _MOST_CHANGES, 'more change')}; --json lists all.")
    table(
        "Quarters",
        ["Tax id", "Quarter", "Before", "After", "Documents"],
        [
            (
                q.own_tax_id,
                q.quarter,
                q.before,
                q.after,
                f"{q.documents_before} to {q.documents_after}",
            )
            for q in result.quarters
        ],
    )
    name.explain()


def show_status(result: IndexStatus) -> None:
    if result.journal_missing:
        missing = many(result.journal_missing, "record")
        line(f"The journal lacks {missing} that it once held. Run `facturas restore`.", "bold red")
    if not result.folders:
        line("The index holds no folder. Add one with: facturas index FOLDER")
        return
    line(
        f"{many(result.documents, 'document')}: "
        + (
            counts_text(result.counts.by_status | {"unsupported": result.counts.unsupported})
            or "none"
        ),
        "bold",
    )
    rows = [
        (
            f.path,
            f.detail or f.state,
            "yes" if f.watched else "no",
            f.files,
            f.pending,
            f.last_sweep,
        )
        for f in result.folders
    ]
    table("", ["Folder", "State", "Watched", "Files", "Pending", "Last sweep"], rows)
    show_notices("Could not be read", result.unreadable)
    show_notices(
        "Differences from the disk (`facturas index` mends them)", result.differences or []
    )
    line()
    if result.differences == []:
        line("Every file matches the index.")
    if result.seconds_left:
        line(f"About {result.seconds_left} s left.")
    if result.rebuilt_at:
        line(f"The index was rebuilt at {result.rebuilt_at}, under the rules of that day.")
    line(
        f"Rules {result.rules_version}. "
        f"OCR is {'on' if result.ocr_installed else 'off: install the ocr extra to read scans'}."
    )
    footer(result.index, result.next_cursor)


def show_restored(result: Restored) -> None:
    if result.restored_from:
        line(f"Restored {result.restored_from}: {many(result.recovered, 'record')} back.", "bold")
    elif not result.missing and not result.set_aside:
        line("Nothing is missing from the journal, so it was left as it is.")
    if result.carried_over:
        line(f"Kept {many(result.carried_over, 'record')} made since the loss, under new numbers.")
    if result.set_aside:
        line(f"The journal that was replaced is now {result.set_aside}")
    if result.loss_accepted:
        line(
            f"Going on without {many(result.missing, 'record')}. Check what was decided and closed."
        )
    elif result.missing:
        line(
            f"Still missing: {many(result.missing, 'record')}. Name a newer copy, or run "
            "`facturas restore --accept-loss` to go on without.",
            "bold red",
        )


def show_exported(result: Exported) -> None:
    show_readiness(result.ready, result.blockers)
    line(f"Wrote {many(result.rows, 'row')} to {result.output_path}")
    if result.excluded_counts:
        line(
            f"Left out: {counts_text(result.excluded_counts)}. `facturas vat` gives each one's reason."
        )
    if result.changes_since_close:
        changes = many(result.changes_since_close, "change")
        line(f"Closed quarters are written as filed, without {changes}. `facturas vat` lists them.")
    show_notices(f"AEAT would refuse: {counts_text(result.warning_counts)}", result.warnings)
    footer(result.index)


SHOWN_BY: ShownBy = {
    Indexed: show_indexed,
    Reindexed: show_reindexed,
    IndexStatus: show_status,
    Exported: show_exported,
    Forgotten: show_fields,
    Backup: show_fields,
    Restored: show_restored,
}
