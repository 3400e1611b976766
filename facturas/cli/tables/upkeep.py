"""The state of the index, its upkeep and the exports as text."""

from facturas.cli.language import code, many, say, when
from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables.parts import (
    ShownBy,
    as_text,
    counts_text,
    show_fields,
    show_notices,
    show_readiness,
    yes_or_no,
)
from facturas.inbox.results.upkeep import (
    Backup,
    Exported,
    Forgotten,
    Indexed,
    IndexStatus,
    Reindexed,
    Restored,
    ReturnChange,
)

_MOST_CHANGES = 1000


def show_indexed(result: Indexed) -> None:
    line(
        say(
            "{files}: {read} read, {removed} removed, {unsupported} more of unsupported kinds.",
            files=many(result.files, "file"),
            read=result.read,
            removed=result.removed,
            unsupported=result.unsupported,
        )
    )
    footer(result.index)


def show_reindexed(result: Reindexed) -> None:
    name = Names(change.path for change in result.changed)
    count = len({(change.path, change.part) for change in result.changed})
    documents = many(result.read_again, "document")
    line(
        say("{documents} read again; {count} would change.", documents=documents, count=count)
        if result.dry_run
        else say("{documents} read again; {count} changed.", documents=documents, count=count),
        "bold",
    )
    if result.derived_again:
        documents = many(result.derived_again, "document")
        line(say("Booked again from what was read before: {documents}.", documents=documents))
    if rest := result.documents - result.read_again - result.derived_again:
        line(say("Not read again, since no change of rules concerns them: {count}.", count=rest))
    table(
        "",
        ["File", "Field", "Before", "After"],
        [
            (
                name(c.path, c.part),
                code(c.field),
                as_text(c.before, c.field),
                as_text(c.after, c.field),
            )
            for c in result.changed[:_MOST_CHANGES]
        ],
    )
    _say_if_cut(len(result.changed))
    table(
        say("Quarters"),
        ["Tax id", "Quarter", "Before", "After", "Documents"],
        [
            (
                q.own_tax_id,
                when(q.quarter) + say(" (closed)") * q.closed,
                q.before,
                q.after,
                say("{before} to {after}", before=q.documents_before, after=q.documents_after),
            )
            for q in result.quarters
        ],
    )
    _show_returns(result.returns)
    name.explain()


def _show_returns(returns: list[ReturnChange]) -> None:
    rows = [
        (
            *(("", "", "") if position else (moved.own_tax_id, moved.form, when(moved.period))),
            f"{box.box} {when(code(box.part))}" if box.part else box.box,
            box.label,
            box.before,
            box.after,
        )
        for moved in returns
        for position, box in enumerate(moved.boxes)
    ]
    table(
        say("Returns that move"),
        ["Tax id", "Form", "Period", "Box", "", "Before", "After"],
        rows[:_MOST_CHANGES],
    )
    _say_if_cut(len(rows))


def _say_if_cut(count: int) -> None:
    if count > _MOST_CHANGES:
        changes = many(count - _MOST_CHANGES, "more change")
        line(say("And {changes}; --json lists all.", changes=changes))


def show_status(result: IndexStatus) -> None:
    if result.journal_missing:
        missing = many(result.journal_missing, "record")
        line(
            say(
                "The journal lacks {missing} that it once held. Run `facturas restore`.",
                missing=missing,
            ),
            "bold red",
        )
    if not result.folders:
        line(say("The index holds no folder. Add one with: facturas index FOLDER"))
        return
    line(
        f"{many(result.documents, 'document')}: "
        + (
            counts_text(result.counts.by_status | {"unsupported": result.counts.unsupported})
            or say("none")
        ),
        "bold",
    )
    rows = [
        (
            f.path,
            f.detail or code(f.state),
            yes_or_no(f.watched),
            f.files,
            f.pending,
            when(f.last_sweep),
        )
        for f in result.folders
    ]
    table("", ["Folder", "State", "Watched", "Files", "Pending", "Last sweep"], rows)
    show_notices(say("Could not be read"), result.unreadable)
    show_notices(
        say("Differences from the disk (`facturas index` mends them)"), result.differences or []
    )
    line()
    if result.differences == []:
        line(say("Every file matches the index."))
    if result.seconds_left:
        line(say("About {seconds_left} s left.", seconds_left=result.seconds_left))
    if result.rebuilt_at:
        line(
            say(
                "The index was rebuilt at {rebuilt_at}, under the rules of that day.",
                rebuilt_at=when(result.rebuilt_at),
            )
        )
    ocr = (
        say("OCR is on.")
        if result.ocr_installed
        else say("OCR is off: install the ocr extra to read scans.")
    )
    line(say("Rules {rules_version}. {ocr}", rules_version=result.rules_version, ocr=ocr))
    footer(result.index, result.next_cursor)


def show_restored(result: Restored) -> None:
    if result.restored_from:
        line(
            say(
                "Restored {restored_from}: {records} back.",
                restored_from=result.restored_from,
                records=many(result.recovered, "record"),
            ),
            "bold",
        )
    elif not result.missing and not result.set_aside:
        line(say("Nothing is missing from the journal, so it was left as it is."))
    if result.carried_over:
        line(
            say(
                "Kept {records} made since the loss, under new numbers.",
                records=many(result.carried_over, "record"),
            )
        )
    if result.set_aside:
        line(say("The journal that was replaced is now {set_aside}", set_aside=result.set_aside))
    if result.loss_accepted:
        line(
            say(
                "Going on without {records}. Check what was decided and closed.",
                records=many(result.missing, "record"),
            )
        )
    elif result.missing:
        line(
            say(
                "Still missing: {records}. Name a newer copy, or run `facturas restore "
                "--accept-loss` to go on without.",
                records=many(result.missing, "record"),
            ),
            "bold red",
        )


def show_exported(result: Exported) -> None:
    show_readiness(result.ready, result.blockers)
    line(
        say(
            "Wrote {rows} to {output_path}",
            rows=many(result.rows, "row"),
            output_path=result.output_path,
        )
    )
    counts = dict(result.excluded_counts)
    if costs := counts.pop("entered_cost", 0):
        line(
            say(
                "Costs with no invoice are left out: {costs}. `facturas totals` sums them.",
                costs=costs,
            )
        )
    if counts:
        line(
            say(
                "Left out: {excluded_counts}. `facturas vat` gives each one's reason.",
                excluded_counts=counts_text(counts),
            )
        )
    if result.changes_since_close:
        changes = many(result.changes_since_close, "change")
        line(
            say(
                "Closed quarters are written as filed, without {changes}. `facturas vat` lists them.",
                changes=changes,
            )
        )
    show_notices(
        say(
            "AEAT would refuse: {warning_counts}", warning_counts=counts_text(result.warning_counts)
        ),
        result.warnings,
    )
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
