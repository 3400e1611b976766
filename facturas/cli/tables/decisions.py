"""Decisions as tables."""

import os

from facturas.cli.language import code, say, when
from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables.parts import ShownBy, as_text
from facturas.inbox.results.documents import Decided, DecisionRecord, Decisions, Recorded
from facturas.inbox.results.lessons import Lessons


def show_decisions(result: Decisions) -> None:
    name = Names(d.path for d in result.decisions)
    rows = [
        (
            d.number,
            when(d.at[:10]),
            d.who,
            name(d.path, d.part),
            _choices_text(d),
            code(d.state),
            d.why,
        )
        for d in result.decisions
    ]
    table("", ["N", "When", "Who", "File", "Decision", "State", "Why"], rows)
    if not rows:
        line(say("No decision has been recorded. See `facturas decide --help`."))
    name.explain()
    footer(None, result.next_cursor)


def _choices_text(decision: DecisionRecord) -> str:
    text = as_text(decision.choices).removeprefix(code("fields") + " ")
    if decision.limited_to:
        alone = (
            say("this copy alone") if decision.limited_to == "copy" else say("this client alone")
        )
        return f"{text} ({alone})"
    if decision.applies_to in ("supplier", "client"):
        return say("{text} (the {whose}'s default)", text=text, whose=code(decision.applies_to))
    return text


def show_lessons(result: Lessons) -> None:
    name = Names(each.path for each in result.lessons)
    rows = [
        (
            each.decision,
            each.issuer_name or each.issuer_tax_id,
            each.recipient_tax_id or each.client,
            " ".join(each.untrusted_teaches),
            each.applied,
            name(each.path, each.part),
        )
        for each in result.lessons
    ]
    table("", ["Decision", "Seller", "Buyer", "Teaches", "Applied", "Learnt from"], rows)
    line(say("`facturas undo N` removes one.") if rows else say("Nothing has been learnt yet."))
    name.explain()
    footer(None, result.next_cursor)


def _show_decided(result: Decided, dry_run: bool, among_several: bool) -> None:
    decision = result.decision
    done = (
        say("Decision {number} undone", number=decision.number)
        if decision.undone
        else say("Decision {number} recorded", number=decision.number)
    )
    line(f"{say('It would record') if dry_run else done}: {_choices_text(decision)}", "bold")
    if missing := [code(name) for name, found in result.printed.items() if not found]:
        line(say("Not printed on the page: {missing}.", missing=", ".join(missing)))
    if document := result.document:
        if document.status != "not_an_invoice":  # its warnings then say whether it is booked
            status = code(document.status).replace("needs_review", "for review")
            which = os.path.basename(document.path) if among_several else say("The document")
            line(
                say("{which} would be {status}.", which=which, status=status)
                if dry_run
                else say("{which} is now {status}.", which=which, status=status)
            )
        for warning in document.warnings:
            line(warning)
        for check in (
            document.invoice.checks if document.invoice and document.status != "ok" else ()
        ):
            line(f"{code(check.id)}: {check.detail}")


def show_recorded(result: Recorded) -> None:
    for decided in (result, *result.also):
        _show_decided(decided, result.dry_run, bool(result.also))
    for notice in result.notices:
        line(notice)
    name = Names(moved.path for moved in result.other_documents)
    table(
        "",
        ["File", "Number", "Tax id", "Quarter", "Effect"],
        [
            (name(m.path, m.part), m.invoice_number, m.own_tax_id, when(m.quarter), m.effect)
            for m in result.other_documents
        ],
    )
    name.explain()


SHOWN_BY: ShownBy = {Decisions: show_decisions, Lessons: show_lessons, Recorded: show_recorded}
