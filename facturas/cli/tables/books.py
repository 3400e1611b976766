"""The IVA summary and the draft returns as tables."""

from facturas.cli.language import code, in_spanish, many, say, when, wording
from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables.parts import (
    ShownBy,
    as_text,
    counts_text,
    days_text,
    show_notices,
    show_readiness,
)
from facturas.inbox.results.books import Accounted, Included, Share, TaxReturn, VatSummary
from facturas.inbox.vocabulary import FORMS


def _show_counts(result: Accounted) -> None:
    counts = [
        (say("Outside the period"), "out_of_period", result.out_of_period),
        (say("Not invoices"), "not_invoices", result.not_invoices),
        (say("In this client's folders, but made out to others"), "misfiled", result.misfiled),
        (say("Not on this form"), "not_on_form", getattr(result, "not_on_form", 0)),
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
            code(e.direction),
            e.invoice_number,
            when(e.issue_date),
            *_amounts(e, withheld, cumulative, box),
            (", " if in_spanish() else " ").join(
                [*map(code, e.notes), *(say("decision {n}", n=n) for n in e.decisions)]
            ),
        )
        for e in included
    ]
    counted = say("In {box}", box=box) if box else say("In 01 or 02") if cumulative else "IVA"
    amounts = ("Base", say("Withheld")) if withheld else ("Total", counted)
    table(say("Counted"), ["File", "Side", "Number", "Date", *amounts, "Notes"], rows)
    if result.omitted and result.excluded_counts:
        line(
            say("Left out: {excluded_counts}", excluded_counts=counts_text(result.excluded_counts))
        )
    show_notices(
        say("Left out: {excluded_counts}", excluded_counts=counts_text(result.excluded_counts)),
        result.excluded,
        name,
    )
    changes = [
        (name(c.path, c.part), c.invoice_number, c.reason, c.effect)
        for c in result.changes_since_close
    ]
    table(
        say(
            "Changes since the close: {changes_effect:+,.2f}", changes_effect=result.changes_effect
        ),
        ["File", "Number", "Change", "Effect"],
        changes,
    )
    line()
    name.explain()
    for blocker in result.dismissed:
        line(
            say(
                "Dismissed: {code} ({count}). `facturas decisions` says by whom.",
                code=blocker.code,
                count=blocker.count,
            )
        )
    for assumption in result.assumptions:
        line(
            say("Assumed: {detail}", detail=assumption.detail)
            + (f" ({many(assumption.documents, 'document')})" if assumption.documents else "")
        )
    line(result.disclaimer, "dim")
    footer(result.index, result.next_cursor)


def _heading(title: str, result: Accounted) -> None:
    heading = say(
        "{title} of {tax_id}, {days}",
        title=title,
        tax_id=result.own_tax_id,
        days=days_text(result.period),
    )
    show_readiness(result.ready, result.blockers, heading + say(" (closed)") * result.closed)


def show_summary(result: VatSummary) -> None:
    _heading("IVA", result)
    rows: list[tuple[str, int | None, float | None, float]] = []
    for title, side in (("Repercutido", result.repercutido), ("Soportado", result.soportado)):
        rows.append((title, side.documents, side.base_amount, side.vat_amount))
        rows += [
            (
                say("  at {rate:g} %", rate=r.rate) if r.rate is not None else say("  corrected"),
                None,
                r.base_amount,
                r.vat_amount,
            )
            for r in side.by_rate
        ]
        rows += [("  recargo", None, None, side.surcharge_amount)] * bool(side.surcharge_amount)
    if result.prorrata_adjustment:
        rows.append((say("Adjustment of the prorrata"), None, None, result.prorrata_adjustment))
    table("", ["", "Documents", "Base", "IVA"], rows)
    line()
    line(
        say("Result: {net_vat:,.2f} to pay", net_vat=result.net_vat)
        if result.net_vat >= 0
        else say("Result: {net_vat:,.2f} to carry forward or reclaim", net_vat=result.net_vat),
        "bold",
    )
    _show_accounted(result, result.included)


def show_tax_return(result: TaxReturn) -> None:
    _heading(say("Draft modelo {form}", form=result.form), result)
    table(
        "",
        ["Box", "", "Amount"],
        [(box, result.labels[box], value) for box, value in result.boxes.items()],
    )
    if result.outcome:
        line()
        amount = wording().amount(abs(result.boxes["71"]))
        line(f"{wording().say('outcome', result.outcome)}: {amount}", "bold")
    parts = list(dict.fromkeys(part for row in result.rows for part in row.parts))
    details = [say("Details")] * any(row.details for row in result.rows)
    table(
        "",
        ["Row", "Name", "Amount", *(when(code(part)) for part in parts), *details],
        [
            (
                when(row.id),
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
        say("Differences from what was filed"),
        ["Period", "Box", "Amount", "File", "Reason"],
        [
            (when(d.period), d.box, d.amount, d.path and name(d.path, d.part), d.reason)
            for d in result.differences
        ],
    )
    if not result.boxes and not result.rows and result.ready:
        line(say("There is nothing to declare."))
    _show_accounted(result, result.documents)


SHOWN_BY: ShownBy = {VatSummary: show_summary, TaxReturn: show_tax_return}
