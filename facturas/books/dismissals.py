"""A person's word that what keeps a period from being ready has been looked at."""

from dataclasses import dataclass

from facturas.domain.periods import Period


@dataclass(frozen=True, slots=True)
class Dismissal:
    code: str
    period: Period
    # What raised the blocker then: documents' ids, or a word for a cause with no document.
    # Whatever turns up later raises it again.
    covers: frozenset[str]
