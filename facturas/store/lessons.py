"""The lessons in force on a document."""

from collections.abc import Callable, Iterable, Sequence

from facturas.books.decisions import Decision
from facturas.books.taught import Taught, holds_for, with_lessons
from facturas.domain.invoice import Invoice, Reading
from facturas.domain.periods import Quarter
from facturas.store.journal import Journal, StandingLesson


class Lessons:
    """It caches what it reads of the journal, so make a new one for each transaction."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_parties: dict[str, list[StandingLesson]] = {}

    def applied(
        self,
        parties: str,
        client: str,
        document: str,
        decisions: Sequence[Decision],
        whole: Callable[[], Reading],
    ) -> Taught | None:
        """`whole` unpacks the reading with its options, which few documents need."""
        if parties not in self._by_parties:
            self._by_parties[parties] = self._journal.lessons_on(parties) if parties else []
        others = [each for each in self._by_parties[parties] if each.document != document]
        if not others or _stands_accepted(document, decisions):
            return None
        reading = whole()
        holding = [each for each in others if holds_for(each.lesson, reading, client)]
        taught = with_lessons(reading, [each.lesson for each in holding])
        if any(each.closed_before for each in holding):
            free = [e for e in holding if not self._was_closed(e, document, taught.reading)]
            taught = with_lessons(reading, [each.lesson for each in free])
        return taught if taught.lessons else None

    def _was_closed(self, standing: StandingLesson, document: str, taught: Reading) -> bool:
        """What waited at a close would turn up as a late purchase, and may have been filed by hand."""
        closes, invoice = standing.closed_before, taught.invoice or Invoice()
        days = filter(None, (invoice.issue_date, invoice.operation_date))
        return any(Quarter.of(day) in closes.values() for day in days) or any(
            day and close in closes
            for taxpayer in standing.lesson.taxpayers
            for close, day in self._journal.sightings(taxpayer, document)
        )


def _stands_accepted(document: str, decisions: Iterable[Decision]) -> bool:
    """An accept holds the values that lessons had chosen, and no later lesson may change them."""
    own = [
        d for d in decisions if d.document == document and (d.choices.accept or d.choices.fields)
    ]
    return bool(own) and own[-1].choices.accept
