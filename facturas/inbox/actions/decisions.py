"""Recording and undoing decisions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from facturas.books import corrections, entered, entering, payslips
from facturas.books.choices import Choices, Reach, check_default, parse_choices
from facturas.books.decisions import MODEL, DecidedDocument, Decision
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.exchange import check_given
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.books.posting import is_receipt
from facturas.books.receipts import RECEIPT
from facturas.domain.categories import Category
from facturas.domain.errors import FacturasError, FieldError, Sentence, UsageError
from facturas.domain.invoice import INVOICE_TYPES, Invoice, compact
from facturas.domain.money import as_typed
from facturas.inbox.access.arguments import author, checked_text
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions import aiming, effects, learning
from facturas.inbox.actions.printed import printed_values
from facturas.inbox.actions.rehearsal import deciding
from facturas.inbox.questions.categories import category_named
from facturas.inbox.questions.decisions import decision_record, is_visible
from facturas.inbox.questions.document import OpenedDocument, extraction_of, open_document
from facturas.inbox.questions.lessons import lesson_record
from facturas.inbox.results.documents import Decided, Recorded
from facturas.store import receipts
from facturas.store.derive import Derived, Deriver, buyer_in, supplier_of
from facturas.store.exchange_rates import rates_of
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
    once: bool = False  # it teaches nothing
    dry_run: bool = False


def preview_decision(
    view: View, file: OpenedDocument, request: DecisionRequest
) -> tuple[Decision, Derived]:
    """The decision, not yet stored, and the document as it would leave it."""
    entering.check_correction(file.path, file.document.reading.type, request.fields)
    fields = entering.with_what_follows(file.path, file.document.reading.invoice, request.fields)
    choices = parse_choices(fields, request.settings, request.accept, request.exclude)
    if request.reach != "document":
        check_default(choices)
    corrections.check_fits(file.document.reading, choices.fields)
    if choices.category is not None:
        choices = replace(choices, category=_category(view, choices.category).name)
    choices = learning.with_taught_values(choices, file.document, file.as_read)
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


def _category(view: View, typed: str) -> Category:
    try:
        return category_named(view, typed)
    except UsageError as error:
        raise FieldError("category", error) from error


def _sale_categorised(view: View, decision: Decision, after: Derived) -> Entry | None:
    """The seller's entry, if the decision gives a category of income. Raises if none fits it."""
    if not decision.choices.category:
        return None
    sells = _category(view, decision.choices.category).is_income
    own = [e for e in after.entries if e.taxpayer == decision.taxpayer] or after.entries
    own = [e._replace(side="received") if entered.is_cost(e.path, e.type) else e for e in own]
    if not (fitting := [e for e in own if e.side == ("issued" if sells else "received")]):
        kind = (
            Sentence("that is an income, and this is a purchase.")
            if sells
            else Sentence("that is an expense, and this is a sale.")
        )
        raise FieldError("category", UsageError(kind, "bad_category_side"))
    return fitting[0] if sells else None


def _check_sense(choices: Choices, after: DecidedDocument, is_cost: bool) -> None:
    invoice = after.reading.invoice or Invoice()
    if choices == Choices():
        raise UsageError(
            "Say what was decided: set a field, accept, exclude, or give a deductible percentage, a date or a nature.",
            "bad_nothing",
        )
    if invoice.issue_date and choices.received and choices.received < str(invoice.issue_date):
        cause = UsageError(
            "an invoice cannot arrive before it was issued, on {issue_date}.",
            "bad_before_issue",
            issue_date=invoice.issue_date,
        )
        raise FieldError("received", cause)
    # An advance is paid before its invoice, but not years before. Such a date is a typing
    # mistake, and would take the withholding out of its modelo 111.
    if invoice.issue_date and choices.paid and choices.paid < str(invoice.issue_date - _YEAR):
        cause = UsageError(
            "that is over a year before the invoice was issued, on {issue_date}.",
            "bad_before_issue",
            issue_date=invoice.issue_date,
        )
        raise FieldError("paid", cause)
    accepted = invoice if choices.accept else None
    corrections.check_dates(choices.received, choices.paid, accepted, date.today())
    is_invoice = after.reading.type in INVOICE_TYPES and not after.reading.problem
    is_invoice = is_invoice or is_receipt(after.reading)
    allowed = {"category", "irpf_share"} if is_cost else set()
    if not is_invoice and (choices.accept or choices.settings.keys() - allowed):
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
            "This receipt pays invoice {number}, which is already in the books. If it is "
            "another expense, set type=invoice.",
            "bad_paid_invoice",
            number=number[:60],
        )


def record(
    workspace: Workspace, files: Sequence[OpenedDocument], request: DecisionRequest
) -> Recorded:
    """The same decision on each file: all are stored, or none."""
    files = list({(file.id, file.path): file for file in files}.values())
    if len({file.id for file in files}) > 1 and request.fields.get("invoice_number"):
        raise UsageError("One number cannot be given to several documents.", "bad_several_files")
    if request.exclude or request.reach != "document":
        for folder in dict.fromkeys(os.path.dirname(file.path) for file in files):
            _look_for_neighbours(workspace, folder)
    typed = corrections.parse_fields({n: as_typed(v) for n, v in request.fields.items()})
    printed = [printed_values(file, typed) for file in files]
    with deciding(workspace, request.dry_run) as (writer, view):
        made: list[Decision] = []
        for file, on_page in zip(files, printed, strict=True):
            with naming(shown(file.path), len(files) > 1):
                made.append(_decision_on(view, file, request, on_page, made))
        numbers = writer.journal.add_decisions(made)
        stored = [decision for n in numbers if (decision := writer.journal.decision(n))]
        pairs = list(zip(stored, files, strict=True))
        notices = [said for pair in pairs for said in aiming.reach_in_words(view, *pair)]
        moved = effects.apply_and_measure(
            view, writer, stored, {(f.path, f.ordinal) for f in files}
        )
        decided = [_decided(view, *pair, each) for pair, each in zip(pairs, printed, strict=True)]
        for file, each in zip(files, decided, strict=True):
            once = request.once or _stays_a_payslip(file, request)
            notices += learning.in_words(view, file, each, once)
            notices += _as_payslip(view, file) if request.fields and not request.exclude else []
        return moved.recorded(view, decided, dict.fromkeys(notices), request.dry_run)


@contextmanager
def naming(path: str, among_several: bool) -> Iterator[None]:
    """An error then says which file it is about."""
    try:
        yield
    except FacturasError as error:
        if not among_several:
            raise
        said = Sentence("{path}: {error} Nothing was stored.", path=path, error=error)
        raise (
            UsageError(said, error.says) if isinstance(error, UsageError) else FacturasError(said)
        ) from error


def _decision_on(
    view: View,
    file: OpenedDocument,
    request: DecisionRequest,
    printed: Mapping[str, bool],
    before: Sequence[Decision],
) -> Decision:
    """`before` are those of the same call, which are not stored yet."""
    decision, after = preview_decision(view, file, request)
    is_cost = entered.is_cost(after.location.path, after.document.reading.type)
    _check_sense(decision.choices, after.document, is_cost)
    if (given := decision.choices.exchange_rate) and (invoice := after.document.reading.invoice):
        check_given(invoice, given, rates_of(view.workspace.home))
    if request.accept and is_receipt(after.document.reading):
        _check_pays_no_invoice(view, after.entries)
    sale = _sale_categorised(
        view, replace(decision, taxpayer=request.client or decision.taxpayer), after
    )
    if request.reach != "document":
        return _as_sales_default(decision, sale) if sale else _as_default(decision, after)
    unprinted = [name for name, found in printed.items() if not found and decision.who == MODEL]
    decision = replace(
        aiming.aimed(view, decision, file, request.client),
        unprinted=" ".join(unprinted),
        teaches=not (request.once or unprinted or _stays_a_payslip(file, request)),
    )
    known = [earlier.lesson for earlier in before if earlier.lesson]
    return replace(decision, lesson=learning.lesson_of(view, file, decision, after, known))


def _decided(
    view: View, decision: Decision, file: OpenedDocument, printed: dict[str, bool]
) -> Decided:
    now = open_document(view, file.path, file.content, file.ordinal)
    document = extraction_of(now, view.wording)
    # A document that passes its checks may still not count, for want of a payment date, say.
    codes = {entry.code for entry in now.entries}
    waiting = sorted(codes & TO_REVIEW - {"needs_review", "unreadable"})
    document.warnings += [view.wording.say("excluded", code) for code in waiting]
    return Decided(
        decision=decision_record(view, decision),
        document=document,
        printed=printed,
        lesson=lesson_record(view, decision),
    )


def _stays_a_payslip(file: OpenedDocument, request: DecisionRequest) -> bool:
    """It then teaches nothing: lessons choose among an invoice's values, and never reach pay."""
    return file.document.reading.type == "payroll" and "type" not in request.fields


def _as_payslip(view: View, file: OpenedDocument) -> list[str]:
    """How a corrected payslip now counts, which neither its status nor the IVA shows."""
    document = Deriver(view.journal).derive_one(file.path, file.content, file.ordinal).document
    reading, typed, wording = document.reading, document.choices.fields, view.wording
    if reading.type != "payroll" or not reading.invoice or entered.is_entered(file.path):
        return []
    if lacking := payslips.lacks(reading.invoice.payslip, typed):
        return [wording.say("notice", "payslip_lacks", ", ".join(lacking))]
    slip = payslips.corrected(reading.invoice.payslip, typed)
    assert slip, "it lacks nothing"
    amounts = wording.amount(slip.gross / 100), wording.amount(slip.withheld / 100)
    whose = slip.employer, slip.employee, str(slip.day)[:7]
    return [wording.say("notice", "payslip_corrected", *whose, *amounts)]


def _look_for_neighbours(workspace: Workspace, folder: bytes) -> None:
    """What it means depends on copies and other invoices, which may not have been read yet."""
    roots = workspace.home.roots()
    if any(is_within(folder, root) for root in roots):  # a stray file's folder is not taken in
        workspace.answer(Scope((folder,)), lambda view: None)


def _as_default(decision: Decision, after: Derived) -> Decision:
    buyer = buyer_in(after.entries)
    supplier = supplier_of(after.document.reading) if decision.reach == "supplier" else ""
    if not buyer or (decision.reach == "supplier" and not supplier):
        raise UsageError(
            "A default is set on a purchase that names its supplier and its buyer.", "bad_default"
        )
    return replace(decision, taxpayer=buyer, supplier=supplier)


def _as_sales_default(decision: Decision, sale: Entry) -> Decision:
    """Its `supplier` is the customer."""
    customer = sale.counterparty or compact(sale.name or "") if decision.reach == "supplier" else ""
    alone = decision.choices.settings.keys() == {"category"}
    if not alone or not sale.taxpayer or (decision.reach == "supplier" and not customer):
        raise UsageError(
            "A default on a sale sets only its category, for a customer that it names or for all.",
            "bad_default",
        )
    return replace(decision, taxpayer=sale.taxpayer, supplier=customer)


def undo(workspace: Workspace, number: int, who: str | None) -> Recorded:
    with deciding(workspace, dry_run=False) as (writer, view):
        decision = writer.journal.decision(number) if 0 < number < AFTER_ALL_DECISIONS else None
        if not decision or not is_visible(view, decision):
            raise FacturasError(
                "There is no decision {number}. `facturas decisions` lists them.", number=number
            )
        if decision.undone:
            raise FacturasError(
                "Decision {number} was already undone ({undone}).",
                number=number,
                undone=decision.undone,
            )
        writer.journal.reverse("undo", number, author(who))
        moved = effects.apply_and_measure(view, writer, [decision], ())
        # Those that it was taken on are no other documents.
        moved.documents = [each for each in moved.documents if each.id != decision.document]
        undone = decision_record(view, writer.journal.decision(number) or decision)
        return moved.recorded(view, [Decided(decision=undone, document=None)])
