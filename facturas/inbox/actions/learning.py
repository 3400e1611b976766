"""What a decision takes from the lessons in force, and what it teaches in its turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from facturas.books import picks
from facturas.books.choices import Choices
from facturas.books.corrections import Value
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.lessons import PICKED, Lesson, parties_of
from facturas.books.taught import holds_for, with_lessons
from facturas.books.teaching import lesson_from
from facturas.domain.findings import Finding
from facturas.domain.invoice import Reading
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.document import OpenedDocument
from facturas.inbox.results.documents import Decided
from facturas.store.derive import Derived
from facturas.store.journal import Owners


def with_taught_values(choices: Choices, document: DecidedDocument, as_read: Reading) -> Choices:
    """She accepts the values that she sees, so they must outlive the lesson that chose them."""
    if not choices.accept:
        return choices
    now = {name: picks.typed_value(document.reading, name) for name in _taught_fields(document)}
    kept: dict[str, Value] = {n: v for n, v in now.items() if v != picks.typed_value(as_read, n)}
    if kept.keys() & {"issuer_tax_id", "recipient_tax_id"}:  # the names changed sides with them
        names = ("issuer_name", "recipient_name")
        kept |= {name: picks.typed_value(document.reading, name) for name in names}
    return replace(choices, fields={**kept, **choices.fields})


def _taught_fields(document: DecidedDocument) -> list[str]:
    return ["type" if name == "document_type" else name for name in document.taught]


def lesson_of(
    view: View, file: OpenedDocument, decision: Decision, after: Derived, known: Sequence[Lesson]
) -> Lesson | None:
    """None if it teaches nothing new. `known` are the lessons of the same call's other files."""
    choices, right = decision.choices, after.document.reading
    if not decision.teaches or not (choices.accept or choices.fields):
        return None
    earlier = [d for n in file.document.applied if (d := view.journal.decision(n))]
    withheld = {name for d in earlier if not d.teaches for name in d.choices.fields}
    if choices.accept:
        choices = replace(choices, fields=after.document.choices.fields)
    client, taught = after.location.client, _taught_fields(file.document)
    lesson = lesson_from(
        file.as_read, right, choices, client, withheld - decision.choices.fields.keys(), taught
    )
    if not lesson:
        return None
    standing = [each.lesson for each in view.journal.lessons_on(lesson.parties)]
    unsaved = [each for each in known if each.parties == lesson.parties]
    standing += [replace(each, number=-1) for each in unsaved]
    holding = [each for each in standing if holds_for(each, file.as_read, client)]
    mine = replace(lesson, number=decision.number)
    without, having = (with_lessons(file.as_read, each) for each in (holding, [*holding, mine]))
    is_new = replace(without.reading, evidence={}) != replace(having.reading, evidence={})
    return lesson if is_new or without.receipt != having.receipt else None


def in_words(view: View, file: OpenedDocument, decided: Decided, once: bool) -> Iterator[str]:
    """What it taught, or why it could not."""
    say, decision = view.wording.say, decided.decision
    if decision.unprinted:
        yield say("notice", "not_printed", ", ".join(decision.unprinted), decision.number)
    if once or decision.unprinted or not decision.choices.keys() & {"accept", "fields"}:
        return
    if _lacks_its_layout(file):
        yield say("notice", "too_old_to_teach")
    if decided.lesson:
        yield say("notice", "teaches", " ".join(decided.lesson.untrusted_teaches))
    left = _left_on_its_like(view, file)
    settled = decision.choices.get("fields", PICKED if decision.choices.get("accept") else ())
    if any(failure.says == "lessons_differ" for failure in left):
        yield say("notice", "teaches_against")
    elif names := sorted({failure.id for failure in left} & PICKED.keys() & {*settled}):
        yield say("notice", "not_learnt", ", ".join(say("field", name) for name in names))


def _left_on_its_like(view: View, file: OpenedDocument) -> list[Finding]:
    """What would still fail on a later invoice that is just like this one."""
    client = Owners(view.journal).of(file.path)
    if not (parties := parties_of(file.as_read, client)):
        return []
    standing = view.journal.lessons_on(parties)
    holding = [each.lesson for each in standing if holds_for(each.lesson, file.as_read, client)]
    taught = with_lessons(file.as_read, holding).reading
    return taught.failures if taught.status == "needs_review" else []


def _lacks_its_layout(file: OpenedDocument) -> bool:
    reading = file.as_read
    return reading.origin in ("text", "ocr") and bool(reading.invoice) and not reading.layout
