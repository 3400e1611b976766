"""The lessons that an answer may see, each in words."""

from collections.abc import Iterator

from facturas.books.decisions import Decision
from facturas.books.lessons import Lesson
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.decisions import decision_record, is_visible
from facturas.inbox.results.lessons import LessonRecord, Lessons
from facturas.inbox.wording import Wording
from facturas.store import taught
from facturas.store.journal import AFTER_ALL_DECISIONS


def list_lessons(view: View, pager: Pager, taxpayer: str) -> Lessons:
    """Newest first. With a taxpayer, those in which it is the client or a party."""

    def visible(before: int) -> Iterator[Decision]:
        while batch := view.journal.teaching_before(before, 500):
            for decision in batch:
                concerned = decision.lesson and taxpayer in {"", *decision.lesson.taxpayers}
                if concerned and is_visible(view, decision):
                    yield decision
            before = batch[-1].number

    (before,) = pager.after("lessons", (AFTER_ALL_DECISIONS,)) or (0,)
    page = pager.take("lessons", visible(before), lambda decision: (decision.number,))
    records = [record for decision in page if (record := lesson_record(view, decision))]
    return Lessons(lessons=records, next_cursor=pager.next_cursor)


def lesson_record(view: View, decision: Decision) -> LessonRecord | None:
    if not (lesson := decision.lesson):
        return None
    fields = [*lesson.picks, *lesson.names]
    fields += ["issuer_tax_id", "recipient_tax_id"] * lesson.sides
    fields += ["document_type"] * bool(lesson.type) + list(lesson.restated)
    return LessonRecord(
        decision=decision.number,
        at=decision.at,
        who=decision.who,
        path=decision_record(view, decision).path,
        part=decision.part,
        client=lesson.client or None,
        issuer_tax_id=lesson.issuer,
        issuer_name=lesson.name or None,
        recipient_tax_id=lesson.recipient,
        fields=fields,
        doubts=sorted({check for check, *_ in lesson.waived}),
        untrusted_teaches=list(dict.fromkeys(_in_words(lesson, view.wording))),
        applied=taught.times_applied(view.db, view.scope, lesson),
    )


def _in_words(lesson: Lesson, wording: Wording) -> Iterator[str]:
    def say(key: str, *values: object) -> str:
        return wording.say("lesson", key, *values)

    for name, pick in lesson.picks.items():
        field, caption = wording.say("field", name), pick.caption
        yield say("pick", field, caption) if caption else say("pick_by_shape", field)
    if lesson.sides:
        in_a_logo = lesson.issuer and lesson.issuer not in lesson.layout.tax_ids
        yield say("logo" if in_a_logo else "seller", lesson.issuer or lesson.name, lesson.name)
    if lesson.type:
        yield say("kind", wording.say("type", lesson.type))
    values = {**lesson.names, **{name: right for name, (_, right) in lesson.restated.items()}}
    yield from (say("value", wording.say("field", name), value) for name, value in values.items())
    if lesson.receipt:
        yield say("receipt")
    for check, _, caption, _ in sorted(lesson.waived):
        if check not in (*lesson.picks, "parties", "document_type"):
            field = wording.say("field", check)
            yield say("harmless_at", field, caption) if caption else say("harmless", field)
