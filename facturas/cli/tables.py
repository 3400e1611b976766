"""Each result as tables for a person."""

from functools import singledispatch

from facturas.cli.screen import Names, footer, line, many, table
from facturas.inbox.results import Notice, Result, books, documents, upkeep
from facturas.inbox.vocabulary import FORMS, box_label
from facturas.inbox.wording import Wording


@singledispatch
def show(result: Result) -> None:
    table(
        "",
        ["", ""],
        [(name.replace("_", " ").capitalize(), _plain(value)) for name, value in result],
    )


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            f"{key} {_plain(each)}" if each is not True else key for key, each in value.items()
        )
    return (
        ", ".join(map(_plain, value))
        if isinstance(value, list)
        else ""
        if value is None
        else str(value)
    )


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.items() if count)


def _notices(title: str, notices: list[Notice], names: Names | None = None) -> None:
    name = names or Names(notice.path for notice in notices)
    table(
        title,
        ["File", "Code", "Reason"],
        [(name(n.path, n.part), n.code, n.reason) for n in notices],
    )
    if not names:
        name.explain()


@show.register
def _scan(result: documents.Scan) -> None:
    name = Names([result.folder + "/", *(row.path for row in result.documents)])
    line(
        f"{many(result.total_documents, 'document')}: {_counts(result.counts.by_status) or 'none'}",
        "bold",
    )
    table(
        "",
        ["File", "Type", "Status", "Number", "Date", "Total"],
        [
            (name(r.path, r.part), r.type, r.status, r.invoice_number, r.issue_date, r.total)
            for r in result.documents
        ],
    )
    table(
        "Failed checks",
        ["File", "Check"],
        [(name(r.path, r.part), check) for r in result.documents for check in r.failed_checks],
    )
    if result.counts.unsupported:
        line(
            f"{result.counts.unsupported} files are of kinds that are not read. List them with --status unsupported."
        )
    footer(result.index, result.next_cursor)


@show.register
def _hits(result: documents.Hits) -> None:
    name = Names(hit.path for hit in result.documents)
    table(
        "",
        ["File", "Number", "Date", "Issuer", "Total"],
        [
            (name(h.path, h.part), h.invoice_number, h.issue_date, h.issuer_name, h.total)
            for h in result.documents
        ],
    )
    if not result.documents:
        line("Nothing was found.")
    name.explain()
    footer(result.index, result.next_cursor)


@show.register
def _extraction(result: documents.Extraction) -> None:
    line(
        f"{result.path}{f' ({result.part})' if result.part else ''}: {result.document_type}, {result.status}",
        "bold",
    )
    if invoice := result.invoice:
        fields = [
            (name, value)
            for name, value in invoice
            if value and name not in ("vat", "checks", "status")
        ]
        table(
            "",
            ["", ""],
            [
                (
                    n,
                    f"{v:,.2f}"
                    if isinstance(v, float)
                    else _plain(dict(v) if isinstance(v, Result) else v),
                )
                for n, v in fields
            ],
        )
        table(
            "",
            ["Rate", "Base", "Tax", "Recargo"],
            [(v.rate, v.base, v.amount, v.surcharge) for v in invoice.vat],
        )
        table(
            "",
            ["Check", "", "Detail"],
            [(c.id, "passed" if c.passed else "FAILED", c.detail) for c in invoice.checks],
        )
    table(
        "Evidence",
        ["Field", "Printed", "Page", "Box", "Clues", "Runner-up"],
        [
            (
                name,
                e.text or f"= {e.formula}",
                e.page,
                " ".join(f"{x:.0f}" for x in e.box or ()),
                ", ".join(f"{c} {w:+}" for c, w in e.clues.items()),
                e.runner_up,
            )
            for name, e in (result.evidence or {}).items()
        ],
    )
    table(
        "Options",
        ["Field", "Value", "Caption", "Where", "Score"],
        [
            (name, o.value, o.untrusted_caption, o.relation, o.score)
            for name, options in (result.options or {}).items()
            for o in options
        ],
    )
    for text in (*result.warnings, *(result.signals or ())):
        line(text)
    line()


@show.register
def _verdict(result: documents.TaxIdVerdict) -> None:
    line(
        f"{result.normalized} is a valid {result.kind}."
        if result.valid
        else f"{result.normalized} is not valid. {result.reason}"
    )


@show.register
def _decisions(result: documents.Decisions) -> None:
    name = Names(d.path for d in result.decisions)
    rows = [
        (d.number, d.at[:10], d.who, name(d.path, d.part), _decided(d), d.state, d.why)
        for d in result.decisions
    ]
    table("", ["N", "When", "Who", "File", "Decision", "State", "Why"], rows)
    if not rows:
        line("No decision has been recorded. See `facturas decide --help`.")
    name.explain()
    footer(None, result.next_cursor)


def _decided(decision: documents.DecisionRecord) -> str:
    text = _plain(decision.choices).removeprefix("fields ")
    return text + (
        f" (the {decision.applies_to}'s default)" if decision.applies_to != "document" else ""
    )


@show.register
def _recorded(result: documents.Recorded) -> None:
    decision = result.decision
    line(
        f"Decision {decision.number} {'undone' if decision.undone else 'recorded'}: {_decided(decision)}",
        "bold",
    )
    if document := result.document:
        line(
            f"The document is now {document.status.replace('needs_review', 'for review').replace('_', ' ')}."
        )
        for warning in document.warnings:
            line(warning)
        for check in (
            document.invoice.checks if document.invoice and document.status != "ok" else ()
        ):
            line(f"{check.id}: {check.detail}")


def _accounted(result: books.Accounted, included: list[books.Included] | list[books.Share]) -> None:
    name = Names(each.path for each in (*included, *result.excluded, *result.changes_since_close))
    withheld = isinstance(result, books.TaxReturn) and FORMS[result.form].takes == "withheld"
    rows = [
        (
            name(e.path, e.part),
            e.direction,
            e.invoice_number,
            e.issue_date,
            *(
                e.boxes.values()
                if withheld and isinstance(e, books.Share)
                else (e.total, e.vat_amount)
            ),
            " ".join([*e.notes, *(f"decision {n}" for n in e.decisions)]),
        )
        for e in included
    ]
    amounts = ("Base", "Withheld") if withheld else ("Total", "IVA")
    table("Counted", ["File", "Side", "Number", "Date", *amounts, "Notes"], rows)
    _notices(f"Left out: {_counts(result.excluded_counts)}", result.excluded, name)
    changes = [
        (name(c.path, c.part), c.invoice_number, c.reason, c.effect)
        for c in result.changes_since_close
    ]
    table(
        f"Changes since the close: {result.changes_effect:+,.2f}",
        ["File", "Number", "Change", "Effect"],
        changes,
    )
    line()
    name.explain()
    for assumption in result.assumptions:
        line(
            f"Assumed: {assumption.detail}"
            + (f" ({many(assumption.documents, 'document')})" if assumption.documents else "")
        )
    line(result.disclaimer, "dim")
    footer(result.index, result.next_cursor)


def _heading(title: str, result: books.Accounted) -> None:
    line(
        f"{title} of {result.own_tax_id}, {result.period.from_} to {result.period.to}"
        + (" (closed)" if result.closed else ""),
        "bold",
    )


@show.register
def _summary(result: books.VatSummary) -> None:
    _heading("IVA", result)
    rows: list[tuple[str, int | None, float | None, float]] = []
    for title, side in (("Repercutido", result.repercutido), ("Soportado", result.soportado)):
        rows.append((title, side.documents, side.base_amount, side.vat_amount))
        rows += [
            (
                f"  at {r.rate:g} %" if r.rate is not None else "  corrected",
                None,
                r.base_amount,
                r.vat_amount,
            )
            for r in side.by_rate
        ]
        rows += [("  recargo", None, None, side.surcharge_amount)] * bool(side.surcharge_amount)
    table("", ["", "Documents", "Base", "IVA"], rows)
    line()
    line(
        f"Result: {result.net_vat:,.2f} {'to pay' if result.net_vat >= 0 else 'to carry forward or reclaim'}",
        "bold",
    )
    line(f"Outside the period: {result.out_of_period}. Not invoices: {result.not_invoices}.")
    if result.misfiled:
        line(
            f"In this client's folders, but made out to others: {result.misfiled}. "
            f"See: facturas queue --own-tax-id {result.own_tax_id}"
        )
    _accounted(result, result.included)


@show.register
def _tax_return(result: books.TaxReturn) -> None:
    _heading(f"Draft modelo {result.form}", result)
    table(
        "",
        ["Box", "", "Amount"],
        [
            (box, box_label(result.form, box, Wording()), value)
            for box, value in result.boxes.items()
        ],
    )
    parts = list(result.rows[0].parts) if result.rows else []
    table(
        "",
        ["Row", "Name", "Amount", *parts],
        [(row.id, row.name, row.amount, *row.parts.values()) for row in result.rows],
    )
    if not result.boxes and not result.rows:
        line("There is nothing to declare.")
    _accounted(result, result.documents)


@show.register
def _queue(result: books.ReviewQueue) -> None:
    name = Names(each.path for each in (*result.documents, *result.flags))
    line(f"{many(result.total, 'document')} to review", "bold")
    table(
        "",
        ["IVA at stake", "File", "Reason"],
        [(d.vat_at_stake, name(d.path, d.part), d.reason) for d in result.documents],
    )
    _notices("Flags", result.flags, name)
    name.explain()
    footer(result.index, result.next_cursor)


@show.register
def _overview(result: books.Overview) -> None:
    line(f"{many(result.total_clients, 'client')}, {result.quarter}", "bold")
    rows = [
        (
            c.tax_id,
            c.name,
            c.net_vat,
            c.to_review,
            c.vat_at_stake,
            ", ".join(
                filter(
                    None,
                    [
                        "closed" * c.closed,
                        _counts(c.flags | {"changed since": c.changes_since_close}),
                    ],
                )
            ),
        )
        for c in result.clients
    ]
    table("", ["Tax id", "Name", "Result", "To review", "IVA at stake", "Notes"], rows)
    table(
        "The most frequent tax ids",
        ["Tax id", "Name", "Documents"],
        [(s.tax_id, s.name, s.documents) for s in result.suggestions],
    )
    if not result.total_clients:
        line("Register a client with: facturas clients add ID --name NAME --folder FOLDER")
    elif result.unassigned or any(c.to_review or c.flags for c in result.clients):
        line(
            f"To review with no known client: {result.unassigned}. "
            f"See each client's with: facturas queue --own-tax-id ID --quarter {result.quarter}"
        )
    footer(result.index, result.next_cursor)


@show.register
def _indexed(result: upkeep.Indexed) -> None:
    line(
        f"{many(result.files, 'file')}: {result.read} read, {result.removed} removed, "
        f"{result.unsupported} more of unsupported kinds."
    )
    footer(result.index)


@show.register
def _reindexed(result: upkeep.Reindexed) -> None:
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
            (name(c.path, c.part), c.field, _plain(c.before), _plain(c.after))
            for c in result.changed
        ],
    )
    table(
        "Quarters",
        ["Tax id", "Quarter", "Before", "After"],
        [(q.own_tax_id, q.quarter, q.before, q.after) for q in result.quarters],
    )
    name.explain()


@show.register
def _status(result: upkeep.IndexStatus) -> None:
    if not result.folders:
        line("The index holds no folder. Add one with: facturas index FOLDER")
        return
    line(
        f"{many(result.documents, 'document')}: "
        + (_counts(result.counts.by_status | {"unsupported": result.counts.unsupported}) or "none"),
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
    _notices("Could not be read", result.unreadable)
    _notices("Differences from the disk (`facturas index` mends them)", result.differences or [])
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


@show.register
def _exported(result: upkeep.Exported) -> None:
    line(f"Wrote {many(result.rows, 'row')} to {result.output_path}")
    if result.excluded_counts:
        line(
            f"Left out: {_counts(result.excluded_counts)}. `facturas vat` gives each one's reason."
        )
    if result.changes_since_close:
        changes = many(result.changes_since_close, "change")
        line(f"Closed quarters are written as filed, without {changes}. `facturas vat` lists them.")
    footer(result.index)
