"""A reading with lessons applied. They choose among printed values; then every check runs again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from facturas.books import picks
from facturas.books.corrections import Value, corrected
from facturas.books.lessons import (
    OF_THE_KIND,
    PICKED,
    Lesson,
    Pick,
    is_answered_by_pick,
    waiver_of,
)
from facturas.books.posting import is_receipt
from facturas.domain import rates
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import (
    INVOICE_TYPES,
    Evidence,
    Invoice,
    Layout,
    Option,
    Reading,
    compact,
)
from facturas.domain.money import parse_amount, percent_of

_SHARED = 2 / 3  # of the captions of the barer document, for two to have one layout
_CHECK_OF = {"type": "document_type", "issuer_tax_id": "parties", "recipient_tax_id": "parties"}


@dataclass(frozen=True, slots=True)
class Taught:
    reading: Reading
    lessons: tuple[int, ...] = ()  # those that made a difference
    fields: Mapping[str, int] = field(default_factory=dict)  # the lesson that chose each
    receipt: bool = False  # it counts although it is no invoice


def names_printed(reading: Reading) -> set[str]:
    options = (*reading.options.get("issuer_name", ()), *reading.options.get("recipient_name", ()))
    return {compact(option.value) for option in options} - {""}


def holds_for(lesson: Lesson, reading: Reading, client: str) -> bool:
    """Whether a document with the lesson's `parties` has its client, counterparty and layout."""
    layout, invoice = reading.layout or Layout(), reading.invoice or Invoice()
    if not lesson.recipient and lesson.client != client:
        return False
    if lesson.issuer not in lesson.layout.tax_ids and (
        compact(lesson.name) not in names_printed(reading)
        or layout.headings != lesson.layout.headings
    ):
        return False
    if lesson.sides:
        # Two firms that sell to each other may use one program. The order of the ids tells them.
        if layout.tax_ids != lesson.layout.tax_ids:
            return False
    elif (invoice.issuer_tax_id, invoice.recipient_tax_id) != (lesson.issuer, lesson.recipient):
        return False
    ours, theirs = set(layout.captions), set(lesson.layout.captions)
    return len(ours & theirs) >= _SHARED * max(1, min(len(ours), len(theirs))) or ours == theirs


def _is_same_kind(lesson: Lesson, reading: Reading) -> bool:
    """A supplier's quotes share the layout of its invoices, in all but the title."""
    layout = reading.layout or Layout()
    # With its amounts misread, an untitled invoice looks like any paper, and must not drop out.
    made_out_nothing = (
        reading.type == "other" and not reading.signals and lesson.type in INVOICE_TYPES
    )
    if layout.headings != lesson.layout.headings:
        return False
    if reading.type != lesson.type_as_read and not made_out_nothing:
        return False
    if reading.type in INVOICE_TYPES and lesson.type not in ("", *INVOICE_TYPES):
        return lesson.waived == {waiver_of(d) for d in reading.doubts if d.id == "document_type"}
    return True


@dataclass(slots=True)
class _Verdict:
    """What the lessons say of one reading."""

    reading: Reading
    values: dict[str, Value] = field(default_factory=dict)
    chosen_by: dict[str, int] = field(default_factory=dict)
    raised: list[Finding] = field(default_factory=list)
    used: set[int] = field(default_factory=set)

    def offer(self, name: str, offers: Mapping[int, Value]) -> None:
        """`offers` are the values by lesson, oldest first."""
        newest = max(offers)
        differing = [number for number, value in offers.items() if value != offers[newest]]
        if differing:
            self.doubt(name, "lessons_differ", differing[-1], newest)
        else:
            self.values[name], self.chosen_by[name] = offers[newest], newest

    def doubt(self, name: str, says: str, *lessons: int, caption: str | None = None) -> None:
        values = *map(str, lessons), *([] if caption is None else [caption or "-"])
        self.raised.append(failed(_CHECK_OF.get(name, name), says, *values))
        self.used.update(lessons)


def with_lessons(reading: Reading, lessons: Sequence[Lesson]) -> Taught:
    """`lessons` hold for the reading, and come oldest first."""
    of_its_kind = [lesson for lesson in lessons if _is_same_kind(lesson, reading)]
    verdict = _Verdict(reading)
    for name in PICKED:
        _pick(verdict, name, [lesson for lesson in lessons if name in lesson.picks])
    for name, offers in _constants(reading, lessons, of_its_kind).items():
        verdict.offer(name, offers)
    _drop_what_a_code_denies(verdict)
    doubts = [d for d in reading.doubts if not _is_answered(verdict, d, lessons, of_its_kind)]
    changes = {n: v for n, v in verdict.values.items() if v != picks.typed_value(reading, n)}
    after = corrected(_with_sides_turned(reading, changes), changes)
    doubts += [doubt for doubt in after.doubts if doubt not in reading.doubts]
    answered = {doubt.id for doubt in reading.doubts if doubt not in doubts}
    fields = {
        "document_type" if name == "type" else name: number
        for name, number in verdict.chosen_by.items()
        if name in changes or _CHECK_OF.get(name, name) in answered
    }
    after = replace(
        after,
        doubts=(*verdict.raised, *doubts),
        checks=tuple(dict.fromkeys((*after.checks, *_passed_by_a_code(reading)))),
        evidence=after.evidence | {n: Evidence(text=_printed(changes, n)) for n in changes},
    )
    booking = [lesson.number for lesson in of_its_kind if lesson.receipt][-1:]
    counts = bool(booking) and _is_a_sound_receipt(after)
    used = {*verdict.used, *fields.values(), *(booking if counts else ())}
    return Taught(after if used else reading, tuple(sorted(used)), fields, counts)


def _printed(changes: Mapping[str, Value], name: str) -> str | None:
    value = changes[name]
    return f"{value / 100:.2f}" if isinstance(value, int) else value


def _pick(verdict: _Verdict, name: str, lessons: Iterable[Lesson]) -> None:
    reading = verdict.reading
    read = picks.value_of(reading.invoice, name)
    offers: dict[int, Value] = {}
    lost = None  # the newest lesson that should have found it, and that no newer one makes good
    for lesson in lessons:
        pick = lesson.picks[name]
        option = picks.found_by(pick, reading, name)
        if option and picks.same(name, option.value, read):
            offers[lesson.number], lost = picks.typed_value(reading, name), None
        elif option and not option.blurred and not _has_a_new_rival(lesson, reading, name):
            if not pick.overrules and name != "total" and _is_sure(reading, name):
                return verdict.doubt(name, "lesson_contradicted", lesson.number)
            value = parse_amount(option.value) if name == "total" else option.value
            offers[lesson.number], lost = value, None
        elif option:
            return verdict.doubt(name, "lesson_contradicted", lesson.number)
        elif pick.overrules or name == "total" or _took_a_stand_in(pick, reading, name):
            lost = lesson
    if lost and not offers:
        verdict.doubt(name, "lesson_not_found", lost.number, caption=lost.picks[name].caption)
    elif offers:
        verdict.offer(name, offers)
    return None


def _is_sure(reading: Reading, name: str) -> bool:
    return not any(failure.id == name for failure in reading.failures)


def _readers_choice(reading: Reading, name: str) -> list[Option]:
    read = picks.value_of(reading.invoice, name)
    return [o for o in reading.options.get(name, ()) if picks.same(name, o.value, read)][:1]


def _has_a_new_rival(lesson: Lesson, reading: Reading, name: str) -> bool:
    """The reader's choice has a proper caption, which the document that she decided did not show."""
    chosen = _readers_choice(reading, name) if name != "total" else []
    return any(o.named and o.anchor.caption not in lesson.layout.captions for o in chosen)


def _took_a_stand_in(pick: Pick, reading: Reading, name: str) -> bool:
    """The taught value is lost, and the reader trusts another that no known caption names."""
    taught = {anchor.caption for place in pick.places for anchor in place}
    chosen = _readers_choice(reading, name) if _is_sure(reading, name) else []
    return any(not o.named and o.anchor.caption not in taught for o in chosen)


def _constants(
    reading: Reading, lessons: Iterable[Lesson], of_its_kind: Sequence[Lesson]
) -> dict[str, dict[int, Value]]:
    """The fields that are the same on every invoice, each with its value by lesson."""
    found: dict[str, dict[int, Value]] = {}
    for lesson in lessons:
        said: dict[str, Value] = {}
        if lesson.sides:
            said |= {"issuer_tax_id": lesson.issuer, "recipient_tax_id": lesson.recipient}
        for name, (misread, right) in lesson.restated.items():
            # A dollar that the page names as the American one is that.
            is_open = name != "currency" or any(doubt.id == name for doubt in reading.doubts)
            if is_open and misread == picks.typed_value(reading, name):
                said[name] = right
        if lesson.type and lesson in of_its_kind:
            said["type"] = lesson.type
        for name, value in said.items():
            found.setdefault(name, {})[lesson.number] = value
        for name, text in lesson.names.items():  # no figure hangs on these, so the newest wins
            if compact(text) in names_printed(reading):
                found[name] = {lesson.number: text}
    return found


def _passed_by_a_code(reading: Reading) -> list[Finding]:
    return [check for check in reading.checks if check.id == "qr_code" and check.passed]


def _drop_what_a_code_denies(verdict: _Verdict) -> None:
    """A tax QR code that agrees with the reading outweighs a lesson."""
    if _passed_by_a_code(verdict.reading):
        for name in ("issuer_tax_id", *PICKED):
            if name in verdict.values and verdict.values[name] != picks.typed_value(
                verdict.reading, name
            ):
                del verdict.values[name]
                verdict.doubt(name, "lesson_contradicted", verdict.chosen_by.pop(name))


def _is_answered(
    verdict: _Verdict, doubt: Finding, lessons: Sequence[Lesson], of_its_kind: Sequence[Lesson]
) -> bool:
    if any(name in verdict.values and is_answered_by_pick(doubt, name) for name in PICKED):
        return True
    if doubt.says == "two_totals" and _differ_by_a_tax(verdict.reading, doubt):
        return False
    able = of_its_kind if doubt.id in OF_THE_KIND else lessons
    waiving = [lesson.number for lesson in able if waiver_of(doubt) in lesson.waived]
    verdict.used.update(waiving[-1:])
    return bool(waiving)


def _differ_by_a_tax(reading: Reading, totals: Finding) -> bool:
    """A lower total may lack a withholding that was not read, and a higher one have more IVA."""
    booked, other = (abs(int(value)) for value in totals.values)
    invoice = reading.invoice or Invoice()
    bases = {invoice.base, *(line.base for line in invoice.vat)}
    taxes = rates.ever("IRPF") if other < booked else rates.USUAL_IVA
    shares = (abs(percent_of(base, rate)) for base in bases if base for rate in taxes if rate)
    return any(abs(share - abs(booked - other)) <= 1 for share in shares)


def _with_sides_turned(reading: Reading, changes: Mapping[str, Value]) -> Reading:
    """When the ids change sides, what stands with each goes along."""
    invoice = reading.invoice
    if not invoice or not invoice.issuer_tax_id:
        return reading
    if changes.get("recipient_tax_id") != invoice.issuer_tax_id:
        return reading
    facts = [n.removeprefix("issuer_") for n in Invoice.__slots__ if n.startswith("issuer_")]
    turned = {
        f"{side}_{fact}": getattr(invoice, f"{other}_{fact}", None)
        for side, other in (("issuer", "recipient"), ("recipient", "issuer"))
        for fact in facts
        if fact != "tax_id" and hasattr(invoice, f"{side}_{fact}")
    }
    return replace(reading, invoice=replace(invoice, **turned))  # type: ignore[arg-type]


def _is_a_sound_receipt(reading: Reading) -> bool:
    """A receipt needs no number. Whatever else fails is for her to see."""
    return is_receipt(reading) and all(f.says == "number_missing" for f in reading.failures)
