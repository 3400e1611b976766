"""Recording, listing and undoing decisions."""

import getpass
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from facturas.books import corrections
from facturas.books.decisions import DecidedDocument, Decision, Reach, apply_decisions
from facturas.books.entry import TO_REVIEW
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.domain.invoice import INVOICE_TYPES, Invoice
from facturas.domain.money import as_typed, parse_percent
from facturas.domain.periods import parse_day
from facturas.inbox.extraction import OpenedDocument, extraction_of, opened
from facturas.inbox.paging import Pager
from facturas.inbox.paths import shown
from facturas.inbox.results.documents import DecisionRecord, Decisions, Recorded
from facturas.inbox.workspace import View, Workspace, checked_text
from facturas.store import documents, entries
from facturas.store.derive import Deriver, supplier_of

_PARSERS: dict[str, Callable[[str], Any]] = {
    "deductible": parse_percent,
    "received": lambda typed: str(parse_day(typed)),
    "paid": lambda typed: str(parse_day(typed)),
    "nature": corrections.one_of("goods", "services", "rent"),
}
_LAST = 2**62


@dataclass(frozen=True, slots=True)
class DecisionRequest:
    """A decision as it was typed."""

    fields: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)  # by the names of _PARSERS
    accept: bool = False
    exclude: bool = False
    reach: Reach = "document"
    why: str = ""
    who: str | None = None


def author(who: str | None) -> str:
    with suppress(OSError, KeyError):  # a service may run under an account with no name
        return checked_text("who", who or getpass.getuser(), 200)
    return "unknown"


def _choices(request: DecisionRequest) -> dict[str, Any]:
    choices: dict[str, Any] = {
        name: True for name in ("accept", "exclude") if getattr(request, name)
    }
    if len(choices) == 2:
        raise UsageError("A document cannot be both accepted and excluded. Choose one.")
    if request.fields:
        typed = {name: as_typed(value) for name, value in request.fields.items()}
        choices["fields"] = corrections.parse_fields(typed)
    for name, value in request.settings.items():
        try:
            choices |= {name: _PARSERS[name](str(value))} if value is not None else {}
        except UsageError as error:
            raise FieldError(name, error) from error
    if request.reach != "document" and choices.keys() - {"deductible", "nature"}:
        raise UsageError(
            "A default can set only the deductible percentage and the nature.", "bad_default"
        )
    return choices


def preview_decision(
    view: View, file: OpenedDocument, request: DecisionRequest
) -> tuple[Decision, DecidedDocument]:
    """The decision, not yet stored, and the document as it would leave it."""
    reading, choices = file.as_read, _choices(request)
    corrections.check_fits(file.document.reading, choices.get("fields", {}))
    key, figures = invoice_key(reading), figures_of(reading)
    why = checked_text("why", request.why, 1000)
    decision = Decision(
        _LAST,
        "",
        author(request.who),
        why,
        request.reach,
        choices,
        file.path,
        reading.part,
        file.id,
        key,
        figures,
        "",
        "",
        recipient_of(reading),
        taxpayer=Deriver(view.journal).client_of(file.path),
    )
    earlier = view.journal.decisions_on(file.id, key)
    after = apply_decisions(file.id, reading, [*earlier, decision]).reading
    decision = replace(decision, key_after=invoice_key(after), figures_after=figures_of(after))
    return decision, apply_decisions(file.id, reading, [*earlier, decision])


def _check_sense(decision: Decision, after: DecidedDocument) -> None:
    invoice, choices = after.reading.invoice or Invoice(), decision.choices
    if not choices:
        raise UsageError(
            "Say what was decided: set a field, accept, exclude, or give a deductible percentage, a date or a nature.",
            "bad_nothing",
        )
    if invoice.issue_date and choices.get("received", "9") < str(invoice.issue_date):
        cause = UsageError(
            f"an invoice cannot arrive before it was issued, on {invoice.issue_date}.",
            "bad_before_issue",
        )
        raise FieldError("received", cause)
    # An advance may come first, but not by years: that is a slip, and would empty a modelo 111.
    if invoice.issue_date and choices.get("paid", "9") < str(invoice.issue_date - timedelta(366)):
        cause = UsageError(
            f"that is over a year before the invoice was issued, on {invoice.issue_date}.",
            "bad_before_issue",
        )
        raise FieldError("paid", cause)
    is_invoice = after.reading.type in INVOICE_TYPES and not after.reading.problem
    if not is_invoice and choices.keys() - {"exclude", "fields"}:
        raise UsageError(
            "This is not a readable invoice. Set its fields first, and type=invoice if it was read as something else.",
            "bad_incomplete",
        )
    party = invoice.issuer_tax_id or invoice.recipient_tax_id
    if "accept" in choices and not (
        invoice.issue_date and party and None not in (invoice.base, invoice.total)
    ):
        raise UsageError(
            "To be accepted it needs issue_date, a tax id, base_amount and total. Set those that are missing.",
            "bad_incomplete",
        )


def record(workspace: Workspace, file: OpenedDocument, request: DecisionRequest) -> Recorded:
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        decision, after = preview_decision(view, file, request)
        _check_sense(decision, after)
        if request.reach != "document":
            decision = _as_default(view, file, decision, after)
        (number,) = writer.journal.add_decisions([decision])
        writer.catch_up()
        stored = writer.journal.decision(number)
        assert stored
        now = opened(view, file.path, file.content, file.ordinal)
        document = extraction_of(now, workspace.wording)
        # A sound reading may still wait for something else, such as the day it was paid.
        codes = {e.code for e in entries.of_file(writer.db, file.path) if e.ordinal == file.ordinal}
        waiting = sorted(codes & TO_REVIEW - {"needs_review", "unreadable"})
        document.warnings += [workspace.wording.say("excluded", code) for code in waiting]
        return Recorded(decision=record_of(view, stored), document=document)


def _as_default(
    view: View, file: OpenedDocument, decision: Decision, after: DecidedDocument
) -> Decision:
    derived = Deriver(view.journal).derive(file.path, file.content)[file.ordinal]
    buyer = next((entry.taxpayer for entry in derived.entries if entry.side == "received"), "")
    supplier = supplier_of(after.reading) if decision.reach == "supplier" else ""
    if not buyer or (decision.reach == "supplier" and not supplier):
        raise UsageError(
            "A default is set on a purchase that names its supplier and its buyer.", "bad_default"
        )
    return replace(decision, taxpayer=buyer, supplier=supplier)


def _is_visible(view: View, decision: Decision) -> bool:
    if view.workspace.unrestricted or view.scope.holds(decision.path):
        return True
    return bool(documents.copies(view.db, view.scope, decision.document, decision.key_after))


def record_of(view: View, decision: Decision) -> DecisionRecord:
    copies = documents.copies(view.db, view.scope, decision.document, decision.key_after)
    holding = [
        row for row in copies if decision.number in row.decisions or decision.reach != "document"
    ]
    known = view.workspace.unrestricted or view.scope.holds(decision.path)
    path = (holding or copies)[0].path if copies else decision.path if known else None
    state: Any = (
        "in_force"
        if holding or decision.reach != "document"
        else "outdated"
        if copies
        else "document_gone"
    )
    choices = dict(decision.choices)
    if "fields" in choices:  # stored in cents and hundredths
        choices["fields"] = {
            k: v / 100 if isinstance(v, int) else v for k, v in choices["fields"].items()
        }
    if "deductible" in choices:
        choices["deductible"] /= 100
    return DecisionRecord(
        number=decision.number,
        at=decision.at,
        who=decision.who,
        why=decision.why,
        applies_to=decision.reach,
        path=shown(path) if path else None,
        part=decision.part,
        choices=choices,
        state="undone" if decision.undone else state,
        undone=decision.undone or None,
    )


def listed(view: View, pager: Pager) -> Decisions:
    """Newest first."""

    def visible(before: int) -> Iterator[Decision]:
        while batch := view.journal.decisions_before(before, 500):
            yield from (decision for decision in batch if _is_visible(view, decision))
            before = batch[-1].number

    (before,) = pager.after("decisions", (_LAST,)) or (0,)
    page = pager.take("decisions", visible(before), lambda decision: (decision.number,))
    return Decisions(
        decisions=[record_of(view, decision) for decision in page], next_cursor=pager.next_cursor
    )


def undo(workspace: Workspace, number: int, who: str | None) -> Recorded:
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        decision = writer.journal.decision(number) if 0 < number < _LAST else None
        if not decision or not _is_visible(view, decision):
            raise FacturasError(f"There is no decision {number}. `facturas decisions` lists them.")
        if decision.undone:
            raise FacturasError(f"Decision {number} was already undone ({decision.undone}).")
        writer.journal.reverse("undo", number, author(who))
        writer.catch_up()
        return Recorded(
            decision=record_of(view, writer.journal.decision(number) or decision), document=None
        )
