"""The IVA summary and the draft returns as tables."""

from facturas.cli.screen import Names, footer, line, many, table
from facturas.cli.tables.parts import ShownBy, as_text, counts_text, show_notices, show_readiness
from facturas.inbox.results.books import Accounted, Included, Share, TaxReturn, VatSummary
from facturas.inbox.vocabulary import FORMS
from facturas.inbox.wording import Wording


def _show_counts(result: Accounted) -> None:
    counts = [
        ("Outside the period", "out_of_period", result.out_of_period),
        ("Not invoices", "not_invoices", result.not_invoices),
        ("In this client's folders, but made out to others", "misfiled", result.misfiled),
        ("Not on this form", "not_on_form", getattr(result, "not_on_form", 0)),
    ]
    if said := [f"{title}: {n} (--show {name})." for title, name, n in counts if n]:
        line(" ".join(said))


def _amounts(
    row: Included, withheld: bool, cumulative: bool, box: str | None
) -> list[float | None]:
    if isinstance(row, Share) and withheld:
        return [*list(row.boxes.values())[:2]]
    if isinstance(row, Share) and cumulative and not box:
        return [row.total, row.boxes.get("01", row.boxes.get("02"))]
    return [row.total, row.boxes.get(box) if box and isinstance(row, Share) else row.vat_amount]


def _show_accounted(result: Accounted, included: list[Included] | list[Share]) -> None:
    _show_counts(result)
    if result.listed:  # she asked for this list, so the others would only hide it
        show_notices("", result.listed)
        footer(result.index, result.next_cursor)
        return
    name = Names(each.path for each in (*included, *result.excluded, *result.changes_since_close))
    withheld = isinstance(result, TaxReturn) and FORMS[result.form].takes == "withheld"
    cumulative = isinstance(result, TaxReturn) and FORMS[result.form].cumulative
    box = result.box if isinstance(result, TaxReturn) and result.box in result.boxes else None
    rows = [
        (
            name(e.path, e.part),
            e.direction,
            e.invoice_number,
            e.issue_date,
            *_amounts(e, withheld, cumulative, box),
            " ".join([*e.notes, *(f"decision {n}" for n in e.decisions)]),
        )
        for e in included
    ]
    counted = f"In {box}" if box else "In 01 or 02" if cumulative else "IVA"
    amounts = ("Base", "Withheld") if withheld else ("Total", counted)
    table("Counted", ["File", "Side", "Number", "Date", *amounts, "Notes"], rows)
    if result.omitted and result.excluded_counts:
        line(f"Left out: {counts_text(result.excluded_counts)}")
    show_notices(f"Left out: {counts_text(result.excluded_counts)}", result.excluded, name)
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
    for blocker in result.dismissed:
        line(f"Dismissed: {blocker.code} ({blocker.count}). `facturas decisions` says by whom.")
    for assumption in result.assumptions:
        line(
            f"Assumed: {assumption.detail}"
            + (f" ({many(assumption.documents, 'document')})" if assumption.documents else "")
        )
    line(result.disclaimer, "dim")
    footer(result.index, result.next_cursor)


def _heading(title: str, result: Accounted) -> None:
    heading = f"{title} of {result.own_tax_id}, {result.period.from_} to {result.period.to}"
    show_readiness(result.ready, result.blockers, heading + " (closed)" * result.closed)


def show_summary(result: VatSummary) -> None:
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
    if result.prorrata_adjustment:
        rows.append(("Adjustment of the prorrata", None, None, result.prorrata_adjustment))
    table("", ["", "Documents", "Base", "IVA"], rows)
    line()
    line(
        f"Result: {result.net_vat:,.2f} {'to pay' if result.net_vat >= 0 else 'to carry forward or reclaim'}",
        "bold",
    )
    _show_accounted(result, result.included)


def show_tax_return(result: TaxReturn) -> None:
    _heading(f"Draft modelo {result.form}", result)
    table(
        "",
        ["Box", "", "Amount"],
        [(box, result.labels[box], value) for box, value in result.boxes.items()],
    )
    if result.outcome:
        line()
        line(f"{Wording().say('outcome', result.outcome)}: {abs(result.boxes['71']):,.2f}", "bold")
    parts = list(dict.fromkeys(part for row in result.rows for part in row.parts))
    details = ["Details"] * any(row.details for row in result.rows)
    table(
        "",
        ["Row", "Name", "Amount", *parts, *details],
        [
            (
                row.id,
                row.name,
                row.amount,
                *map(row.parts.get, parts),
                *[as_text(row.details)] * len(details),
            )
            for row in result.rows
        ],
    )
    name = Names(each.path for each in result.differences if each.path)
    table(
        "Differences from what was filed",
        ["Period", "Box", "Amount", "File", "Reason"],
        [
            (d.period, d.box, d.amount, d.path and name(d.path, d.part), d.reason)
            for d in result.differences
        ],
    )
    if not result.boxes and not result.rows and result.ready:
        line("There is nothing to declare.")
    _show_accounted(result, result.documents)


SHOWN_BY: ShownBy = {VatSummary: show_summary, TaxReturn: show_tax_return}
