"""What a decision teaches: the difference between a reading and the document as she left it."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from facturas.books import picks
from facturas.books.choices import Choices
from facturas.books.corrections import FIELDS
from facturas.books.lessons import (
    PICKED,
    Lesson,
    Pick,
    Waiver,
    may_be_harmless,
    parties_of,
    waiver_of,
)
from facturas.books.posting import is_receipt
from facturas.books.taught import names_printed
from facturas.domain.invoice import INVOICE_TYPES, Invoice, Reading, compact

_IDS = ("issuer_tax_id", "recipient_tax_id")
_ABOUT_AMOUNTS = ("amounts", "sign", "total")
_SUMS = ("vat_math", "vat_total_math", "total_math", "irpf_math", "surcharge_math")


def lesson_from(
    as_read: Reading,
    after: Reading,
    choices: Choices,
    client: str,
    withheld: Collection[str] = (),
    taught: Collection[str] = (),
) -> Lesson | None:
    """None if it teaches nothing.

    `withheld` are the fields that earlier decisions on the document set without teaching, and
    `taught` those that other lessons chose.
    """
    read, right = as_read.invoice or Invoice(), after.invoice or Invoice()
    if choices.exclude or not as_read.layout or not (parties := parties_of(as_read, client)):
        return None
    recounted = _amounts(read) != _amounts(right)
    # If the reader had no doubt of amounts that were wrong, it must not pass the next ones either.
    if recounted and not any(f.id in (*_ABOUT_AMOUNTS, *_SUMS) for f in as_read.failures):
        return None
    restated = {n: (getattr(read, n), getattr(right, n)) for n in ("tax_system", "currency")}
    restated = {name: pair for name, pair in restated.items() if pair[0] != pair[1]}
    if "currency" in restated and not any(doubt.id == "currency" for doubt in as_read.doubts):
        return None
    if {"type", *restated, *_IDS} & set(withheld):
        return None
    settled = _doubts_settled(as_read, choices)
    kind = after.type if after.type != as_read.type or "document_type" in settled else ""
    lesson = Lesson(parties, client, as_read.layout, None, None, "", as_read.type, kind)
    if not (sided := _with_sides(lesson, as_read, right, choices.fields, "parties" in settled)):
        return None
    if after.type not in INVOICE_TYPES and as_read.type in INVOICE_TYPES:
        return _of_another_kind(sided, as_read)
    confirmed = {*choices.fields, *(PICKED if choices.accept else ())} - set(withheld)
    found = {n: pick for n in PICKED if n in confirmed and (pick := _pick(as_read, right, n))}
    changed = {n for n in PICKED if _differs(read, right, n) and n not in (*found, *taught)}
    # A value that the page does not show where we could find it again leaves its doubts standing.
    if changed and not any(_is_about(f.id, changed) for f in as_read.failures):
        return None
    unsettled = changed | set(_ABOUT_AMOUNTS if recounted else ())
    if _ids(right) != (sided.issuer, sided.recipient):
        unsettled.add("parties")
    lesson = replace(
        sided,
        picks=found,
        restated=restated,
        waived=_waived(as_read, after, settled - unsettled),
        receipt=choices.accept and is_receipt(after),
    )
    return lesson if _says_something(lesson, as_read) else None


def _amounts(invoice: Invoice) -> tuple[object, ...]:
    lines = [(line.rate, line.base, line.amount, line.surcharge) for line in invoice.vat]
    return lines, invoice.irpf, invoice.other


def _ids(invoice: Invoice) -> tuple[str | None, str | None]:
    return invoice.issuer_tax_id, invoice.recipient_tax_id


def _differs(read: Invoice, right: Invoice, name: str) -> bool:
    return not picks.same(name, picks.value_of(read, name), picks.value_of(right, name))


def _is_about(check: str, names: Collection[str]) -> bool:
    return check.removesuffix("_math") in names


def _pick(as_read: Reading, right: Invoice, name: str) -> Pick | None:
    value = picks.value_of(right, name)
    pick = picks.pick_for(as_read, name, value) if value else None
    if pick and name == "total" and not pick.overrules:
        # Sums prove a total under a known caption, and the reader sees by itself if it is altered.
        named = any(option.named for option in as_read.options[name][:1])
        return None if named and not any(d.says == "total_unsure" for d in as_read.doubts) else pick
    return pick


def _with_sides(
    lesson: Lesson,
    as_read: Reading,
    right: Invoice,
    typed: Mapping[str, object],
    was_in_doubt: bool,
) -> Lesson | None:
    """None if nothing printed tells this counterparty from another."""
    read, printed = as_read.invoice or Invoice(), (None, *lesson.layout.tax_ids)
    issuer, recipient = _ids(right)
    if recipient not in printed:
        if read.recipient_tax_id:
            return None
        recipient = None  # she may add the buyer to one ticket, but we must not to the next
    names = {
        name: value
        for name in ("issuer_name", "recipient_name")
        if isinstance(value := typed.get(name), str) and compact(value) in names_printed(as_read)
    }
    swapped = bool(recipient) and recipient == read.issuer_tax_id
    seller, buyer = (read.issuer_name, read.recipient_name)[:: -1 if swapped else 1]
    name = right.issuer_name if "issuer_name" in typed else seller
    if issuer not in printed[1:]:  # it is in a logo, or the seller is abroad and has none
        is_printed = compact(name or "") in names_printed(as_read) - {compact(buyer or "")}
        if not is_printed or not set(_ids(read)) <= {None, recipient}:
            return None
    return replace(
        lesson,
        issuer=issuer,
        recipient=recipient,
        name=name or "",
        names=names,
        sides=was_in_doubt or (issuer, recipient) != _ids(read),
    )


def _of_another_kind(lesson: Lesson, as_read: Reading) -> Lesson | None:
    """A paper that was read as an invoice with no doubt looks just like the real ones."""
    doubts = [doubt for doubt in as_read.doubts if doubt.id == "document_type"]
    return replace(lesson, waived=frozenset(map(waiver_of, doubts))) if doubts else None


def _doubts_settled(as_read: Reading, choices: Choices) -> set[str]:
    """Their checks. A typed total settles the sign of this document alone."""
    typed = {check for name in choices.fields if name in FIELDS for check in FIELDS[name][1]}
    return {d.id for d in as_read.doubts if choices.accept or d.id in typed - {"sign"}}


def _waived(as_read: Reading, after: Reading, checks: Collection[str]) -> frozenset[Waiver]:
    gives_back = after.type == "credit_note" != as_read.type  # so the doubt was right
    return frozenset(
        waiver_of(doubt)
        for doubt in as_read.doubts
        if doubt.id in checks
        and may_be_harmless(doubt, as_read)
        and not (gives_back and doubt.id == "sign")
    )


def _says_something(lesson: Lesson, as_read: Reading) -> bool:
    doubted = {doubt.id for doubt in as_read.doubts}
    return bool(
        any(pick.overrules or name in doubted for name, pick in lesson.picks.items())
        or (lesson.issuer, lesson.recipient) != _ids(as_read.invoice or Invoice())
        or lesson.type
        or lesson.waived
        or lesson.names
        or lesson.restated
        or lesson.receipt
    )
