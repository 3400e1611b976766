"""Recording and undoing decisions."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from facturas.books import corrections
from facturas.books.choices import Choices, Reach, check_default, parse_choices
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.books.posting import is_receipt
from facturas.books.receipts import RECEIPT
from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.domain.invoice import INVOICE_TYPES, Invoice
from facturas.inbox.access.arguments import author, checked_text
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions import aiming, effects
from facturas.inbox.questions.decisions import decision_record, is_visible
from facturas.inbox.questions.document import OpenedDocument, extraction_of, open_document
from facturas.inbox.results.documents import Recorded
from facturas.store import receipts
from facturas.store.derive import Derived, Deriver, buyer_in, supplier_of
from facturas.store.journal import AFTER_ALL_DECISIONS
from facturas.store.scope import Scope, is_within

_YEAR = timedelta(days=366)


@dataclass(frozen=True, slots=True)
class DecisionRequest:
    """A decision as it was typed."""

    fields: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)  # by the names of SETTINGS
    accept: bool = False
    exclude: bool = False
    reach: Reach = "document"
    why: str = ""
    who: str | None = None
    client: str = ""  # whose books she had in view, if she said so


def preview_decision(
    view: View, file: OpenedDocument, request: DecisionRequest
) -> tuple[Decision, Derived]:
    """The decision, not yet stored, and the document as it would leave it."""
    choices = parse_choices(request.fields, request.settings, request.accept, request.exclude)
    if request.reach != "document":
        check_default(choices)
    corrections.check_fits(file.document.reading, choices.fields)
    reading, deriver = file.as_read, Deriver(view.journal)
    decision = Decision(
        number=AFTER_ALL_DECISIONS,
        at="",
        why=checked_text("why", request.why, 1000),
        who=author(request.who),
        reach=request.reach,
        choices=choices,
        path=file.path,
        part=reading.part,
        document=file.id,
        key=invoice_key(reading),
        figures=figures_of(reading),
        key_after="",
        figures_after="",
        recipient=recipient_of(reading),
        taxpayer=deriver.client_of(file.path),
    )
    # Twice: an accept holds only for the figures that it leaves, which the first pass finds.
    after = deriver.derive_one(file.path, file.content, file.ordinal, [decision]).document.reading
    decision = replace(
        decision,
        key_after=invoice_key(after),
        figures_after=figures_of(after),
        invoice_number=(after.invoice and after.invoice.number) or "",
    )
    return decision, deriver.derive_one(file.path, file.content, file.ordinal, [decision])


def _check_sense(choices: Choices, after: DecidedDocument) -> None:
    invoice = after.reading.invoice or Invoice()
    if choices == Choices():
        raise UsageError(
            "Say what was decided: set a field, accept, exclude, or give a deductible percentage, a date or a nature.",
            "bad_nothing",
        )
    if invoice.issue_date and choices.received and choices.received < str(invoice.issue_date):
        cause = UsageError(
            f"an invoice cannot arrive before it was issued, on {invoice.issue_date}.",
            "bad_before_issue",
        )
        raise FieldError("received", cause)
    # An advance is paid before its invoice, but not years before. Such a date is a typing
    # mistake, and would take the withholding out of its modelo 111.
    if invoice.issue_date and choices.paid and choices.paid < str(invoice.issue_date - _YEAR):
        cause = UsageError(
            f"that is over a year before the invoice was issued, on {invoice.issue_date}.",
            "bad_before_issue",
        )
        raise FieldError("paid", cause)
    accepted = invoice if choices.accept else None
    corrections.check_dates(choices.received, choices.paid, accepted, date.today())
    is_invoice = after.reading.type in INVOICE_TYPES and not after.reading.problem
    is_invoice = is_invoice or is_receipt(after.reading)
    if not is_invoice and (choices.accept or choices.settings):
        raise UsageError(
            "This is not a readable invoice. Set its fields first, and type=invoice if it was read as something else.",
            "bad_incomplete",
        )
    party = invoice.issuer_tax_id or invoice.recipient_tax_id
    if choices.accept and not (
        invoice.issue_date and party and None not in (invoice.base, invoice.total)
    ):
        raise UsageError(
            "To be accepted it needs issue_date, a tax id, base_amount and total. Set those that are missing.",
            "bad_incomplete",
        )


def _check_pays_no_invoice(view: View, accepted: list[Entry]) -> None:
    waiting = [entry._replace(code=RECEIPT) for entry in accepted]
    if (number := receipts.invoice_paid_by(view.db, view.scope, waiting)) is not None:
        raise UsageError(
            f"This receipt pays invoice {number[:60]}, which is already in the books. "
            "If it is another expense, set type=invoice.",
            "bad_paid_invoice",
        )


def record(workspace: Workspace, file: OpenedDocument, request: DecisionRequest) -> Recorded:
    if request.exclude or request.reach != "document":
        _look_for_neighbours(workspace, file.path)
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        decision, after = preview_decision(view, file, request)
        _check_sense(decision.choices, after.document)
        if request.accept and is_receipt(after.document.reading):
            _check_pays_no_invoice(view, after.entries)
        if request.reach != "document":
            decision = _as_default(decision, after)
        else:
            decision = aiming.aimed(view, decision, file, request.client)
        stored = writer.journal.decision(writer.journal.add_decisions([decision])[0])
        assert stored
        notices = aiming.reach_in_words(view, stored, file)
        moved = effects.apply_and_measure(view, writer, [stored], [(file.path, file.ordinal)])
        now = open_document(view, file.path, file.content, file.ordinal)
        document = extraction_of(now, workspace.wording)
        # A document that passes its checks may still not count, for want of a payment date, say.
        codes = {entry.code for entry in now.entries}
        waiting = sorted(codes & TO_REVIEW - {"needs_review", "unreadable"})
        document.warnings += [workspace.wording.say("excluded", code) for code in waiting]
        return moved.recorded(view, decision_record(view, stored), document, notices)


def _look_for_neighbours(workspace: Workspace, path: bytes) -> None:
    """What it means depends on copies and other invoices, which may not have been read yet."""
    roots = workspace.home.roots()
    if any(is_within(path, root) for root in roots):  # a stray file's folder is not taken in
        workspace.answer(Scope((os.path.dirname(path),)), lambda view: None)


def _as_default(decision: Decision, after: Derived) -> Decision:
    buyer = buyer_in(after.entries)
    supplier = supplier_of(after.document.reading) if decision.reach == "supplier" else ""
    if not buyer or (decision.reach == "supplier" and not supplier):
        raise UsageError(
            "A default is set on a purchase that names its supplier and its buyer.", "bad_default"
        )
    return replace(decision, taxpayer=buyer, supplier=supplier)


def undo(workspace: Workspace, number: int, who: str | None) -> Recorded:
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        decision = writer.journal.decision(number) if 0 < number < AFTER_ALL_DECISIONS else None
        if not decision or not is_visible(view, decision):
            raise FacturasError(f"There is no decision {number}. `facturas decisions` lists them.")
        if decision.undone:
            raise FacturasError(f"Decision {number} was already undone ({decision.undone}).")
        writer.journal.reverse("undo", number, author(who))
        moved = effects.apply_and_measure(view, writer, [decision], ())
        # Those that it was taken on are no other documents.
        moved.documents = [each for each in moved.documents if each.id != decision.document]
        return moved.recorded(
            view, decision_record(view, writer.journal.decision(number) or decision)
        )
