"""What decisions have taught."""

from facturas.inbox.results import Result


class LessonRecord(Result):
    decision: int  # undoing it removes the lesson
    at: str
    who: str
    path: str | None  # of the document that taught it
    part: str | None
    client: str | None
    issuer_tax_id: str | None
    issuer_name: str | None
    recipient_tax_id: str | None
    fields: list[str]  # those that it chooses
    doubts: list[str]  # the checks whose doubts it holds harmless
    untrusted_teaches: list[str]  # in words, which quote the page's captions
    applied: int  # to how many other documents


class Lessons(Result):
    lessons: list[LessonRecord]
    next_cursor: str | None
