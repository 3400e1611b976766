"""The dates of issue and of the operation."""

from dataclasses import dataclass, replace
from datetime import date

from facturas.domain.invoice import Option
from facturas.reader.anchors import MONTH_FIRST, option_of
from facturas.reader.candidates.dates import Dated
from facturas.reader.captions import Caption
from facturas.reader.choose.notes import Notes
from facturas.reader.clues import Weighed, ranked
from facturas.reader.clues.identity import DATE
from facturas.reader.tokens import Text, Token


@dataclass(slots=True)
class ChosenDates:
    # Whether the month comes first, if some date of the document can be read only one way.
    month_first: bool | None
    best: Weighed[Dated] | None = None
    rival: Weighed[Dated] | None = None
    operation: Dated | None = None

    def day_of(self, dated: Dated) -> date:
        return self._day(dated.token)

    def option(self, text: Text, token: Token, caption: Caption, score: int = 0) -> Option:
        option = option_of(token, caption, str(self._day(token)), score)
        shape = MONTH_FIRST if self.month_first else option.anchor.shape
        anchor = replace(option.anchor, shape=shape)
        return replace(option, anchor=anchor, spot=text.all("date").index(token))

    def _day(self, token: Token) -> date:
        day = token.day
        found = (day.month_first if self.month_first else None) or day.day_first or day.month_first
        assert found
        return found

    @property
    def issued(self) -> date | None:
        return self.day_of(self.best.candidate) if self.best else None

    @property
    def operated(self) -> date | None:
        return self.day_of(self.operation) if self.operation else None


def choose_dates(text: Text, dates: list[Dated], notes: Notes) -> ChosenDates:
    chosen = ChosenDates(_month_comes_first([dated.token for dated in dates]))
    weighed = ranked(DATE, dates)
    own = [w for w in weighed if not w.candidate.away]
    notes.offer(
        "issue_date", (chosen.option(text, d.token, d.caption, score) for score, d, _ in own)
    )
    offered = [w for w in weighed if w.score > 0] or [w for w in own if _may_stand_in(w.candidate)][
        :1
    ]
    if not offered:
        return chosen
    chosen.best = offered[0]
    chosen.rival = next((w for w in offered if chosen.day_of(w.candidate) != chosen.issued), None)
    runner_up = chosen.rival.candidate.token.text if chosen.rival else None
    notes.printed("issue_date", chosen.best.candidate.token, chosen.best.clues, runner_up)
    operation = next(filter(_is_of_the_operation, dates), None)
    if operation and chosen.day_of(operation) != chosen.issued:
        chosen.operation = operation
        notes.printed("operation_date", operation.token)
    return chosen


def _month_comes_first(tokens: list[Token]) -> bool | None:
    in_figures = [
        t.day for t in tokens if not t.text[:4].isdigit() and not any(map(str.isalpha, t.text))
    ]
    if any(not day.month_first for day in in_figures):
        return False
    return True if any(not day.day_first for day in in_figures) else None


def _may_stand_in(dated: Dated) -> bool:
    """With no date of issue, the one printed with the number is offered, though never trusted."""
    plainly_other = dated.in_range or dated.caption.has("due", "payable", "corrected", "replaced")
    return dated.near_number and not plainly_other


def _is_of_the_operation(dated: Dated) -> bool:
    caption = dated.caption
    plain = not caption.noise and not caption.has("corrected", "reference", "number")
    return caption.has("operation") and plain and not (dated.away or dated.listed or dated.in_range)
