"""Decisions as tables."""

from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables.parts import ShownBy, as_text
from facturas.inbox.results.documents import DecisionRecord, Decisions, Recorded


def show_decisions(result: Decisions) -> None:
    name = Names(d.path for d in result.decisions)
    rows = [
        (d.number, d.at[:10], d.who, name(d.path, d.part), _choices_text(d), d.state, d.why)
        for d in result.decisions
    ]
    table("", ["N", "When", "Who", "File", "Decision", "State", "Why"], rows)
    if not rows:
        line("No decision has been recorded. See `facturas decide --help`.")
    name.explain()
    footer(None, result.next_cursor)


def _choices_text(decision: DecisionRecord) -> str:
    text = as_text(decision.choices).removeprefix("fields ")
    if decision.limited_to:
        return f"{text} (this {decision.limited_to} alone)"
    is_default = decision.applies_to in ("supplier", "client")
    return text + (f" (the {decision.applies_to}'s default)" if is_default else "")


def show_recorded(result: Recorded) -> None:
    decision = result.decision
    line(
        f"Decision {decision.number} {'undone' if decision.undone else 'recorded'}: {_choices_text(decision)}",
        "bold",
    )
    if document := result.document:
        if document.status != "not_an_invoice":  # its warnings then say whether it is booked
            status = document.status.replace("needs_review", "for review")
            line(f"The document is now {status}.")
        for warning in document.warnings:
            line(warning)
        for check in (
            document.invoice.checks if document.invoice and document.status != "ok" else ()
        ):
            line(f"{check.id}: {check.detail}")
    for notice in result.notices:
        line(notice)
    name = Names(moved.path for moved in result.other_documents)
    table(
        "",
        ["File", "Number", "Tax id", "Quarter", "Effect"],
        [
            (name(m.path, m.part), m.invoice_number, m.own_tax_id, m.quarter, m.effect)
            for m in result.other_documents
        ],
    )
    name.explain()


SHOWN_BY: ShownBy = {Decisions: show_decisions, Recorded: show_recorded}
