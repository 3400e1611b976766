"""The IVA summary and the draft returns as tables."""

from facturas.cli.screen import Names, footer, line, many, table
from facturas.cli.tables.parts import counts_text, show_notices
from facturas.inbox.results.books import Accounted, Included, Share, TaxReturn, VatSummary
from facturas.inbox.vocabulary import FORMS, box_label
from facturas.inbox.wording import Wording


def _show_accounted(result: Accounted, included: list[Included] | list[Share]) -> None:
    name = Names(each.path for each in (*included, *result.excluded, *result.changes_since_close))
    withheld = isinstance(result, TaxReturn) and FORMS[result.form].takes == "withheld"
    rows = [
        (
            name(e.path, e.part),
            e.direction,
            e.invoice_number,
            e.issue_date,
            *(e.boxes.values() if withheld and isinstance(e, Share) else (e.total, e.vat_amount)),
            " ".join([*e.notes, *(f"decision {n}" for n in e.decisions)]),
        )
        for e in included
    ]
    amounts = ("Base", "Withheld") if withheld else ("Total", "IVA")
    table("Counted", ["File", "Side", "Number", "Date", *amounts, "Notes"], rows)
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
    for assumption in result.assumptions:
        line(
            f"Assumed: {assumption.detail}"
            + (f" ({many(assumption.documents, 'document')})" if assumption.documents else "")
        )
    line(result.disclaimer, "dim")
    footer(result.index, result.next_cursor)


def _heading(title: str, result: Accounted) -> None:
    line(
        f"{title} of {result.own_tax_id}, {result.period.from_} to {result.period.to}"
        + (" (closed)" if result.closed else ""),
        "bold",
    )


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
    _show_accounted(result, result.included)


def show_tax_return(result: TaxReturn) -> None:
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
    _show_accounted(result, result.documents)
