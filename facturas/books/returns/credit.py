"""The credit that one 303 leaves to the next (LIVA 99.Cinco): boxes 110, 78, 87, 72 and 73.

It is followed from return to return, by the period in which each part arose. The oldest is used
first, as in AEAT's examples.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal, NamedTuple

from facturas.books.profile import Profile
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import History, filed_303
from facturas.domain.periods import Period, filing_period, name_of, parse_filing_period

FIRST_YEAR = 2025  # of the 303 whose boxes we know
_YEARS_TO_OFFSET = 4
_DAY = timedelta(days=1)
# Where a return's figures come from:
#   filed      a person gave them
#   closed     a close stored them
#   old_close  a close stored its result alone, as closes did before credit was carried
#   draft      today's documents
#   unknown    nowhere: it was filed elsewhere, and nobody has said with which figures
Source = Literal["filed", "closed", "old_close", "draft", "unknown"]


class Part(NamedTuple):
    arose: Period
    cents: int
    dated: bool = True  # if not, `arose` is only the latest in which it can have

    @property
    def usable_until(self) -> Period:
        """The return that is filed four years after its own."""
        day = self.arose.last.replace(year=self.arose.last.year + _YEARS_TO_OFFSET, day=1)
        return filing_period(day, self.arose.first.month == self.arose.last.month)


@dataclass(slots=True)
class Link:
    """One return in the chain."""

    period: Period
    source: Source
    boxes: dict[str, int]  # 110, 78 and 87; and those of 27, 45, 46, 71, 72 and 73 that are known
    expected: int | None  # the credit that the returns before it left, if they are known
    used: list[Part]


@dataclass(slots=True)
class Credit:
    """What there is to offset on some day, and the returns that it comes through."""

    parts: list[Part] = field(default_factory=list)  # oldest first
    links: list[Link] = field(default_factory=list)
    stated_on: int | None = None  # the year whose opening credit it starts from
    remarks: list[Remark] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)  # since the last return that tells the credit

    @property
    def total(self) -> int:
        return sum(part.cents for part in self.parts)

    def take(self, cents: int) -> list[Part]:
        taken, left = [], []
        for part in self.parts:
            some = min(part.cents, cents)
            cents -= some
            taken += [part._replace(cents=some)] * bool(some)
            left += [part._replace(cents=part.cents - some)] * (some < part.cents)
        self.parts = left
        return taken

    def expire(self, period: Period) -> list[Part]:
        """Takes out what is too old for this period's return."""
        expired = [part for part in self.parts if part.usable_until.last < period.last]
        self.parts = [part for part in self.parts if part not in expired]
        return expired


def asks_refund(period: Period, profile: Profile) -> bool:
    """Only the year's last return may, or any under the register of monthly refunds (LIVA 115, 116)."""
    return profile.redeme or (profile.refund and period.last.month == 12)


def offset(result: int, credit: int, refund: bool) -> dict[str, int]:
    """The boxes that follow from a period's own result and the credit that it starts with."""
    used = credit if refund else min(credit, max(result, 0))
    boxes = {"110": credit, "78": used, "87": credit - used}
    boxes |= dict.fromkeys(("69", "71"), result - used)
    if result < used:
        boxes["73" if refund else "72"] = used - result
    return boxes


def brought_to(history: History, period: Period) -> Credit:
    """What a return starts with, with remarks on where it comes from and on its expiry."""
    credit = follow(history, period.first, period.first)
    if period.first.month == 1 and credit.stated_on:
        _compare_with_last_year(history, credit, period.first)
    for part in credit.expire(period):
        credit.remarks.append(Remark("credit_expired", (part.cents, name_of(part.arose))))
    credit.remarks[:0] = _origin(credit, period)
    return credit


def follow(history: History, until: date, at_least_from: date) -> Credit:
    """Through the returns that end before a day. It goes back as far as the credit needs."""
    returns = _returns_before(history, until, at_least_from)
    start = returns[0][0].first if returns else until
    credit = _opening(history.profile(start.year), start) if _opens(history, start) else Credit()
    for period, source in returns:
        _pass_through(history, credit, period, source)
    return credit


def _opens(history: History, day: date) -> bool:
    return (day.month, day.day) == (1, 1) and history.profile(day.year).opening_credit is not None


def _opening(profile: Profile, day: date) -> Credit:
    parts = [Part(parse_filing_period(name), cents) for name, cents in profile.credit_from]
    credit = Credit(sorted(parts, key=lambda part: part.arose.last), stated_on=day.year)
    _set_total(credit, profile.opening_credit or 0, day)
    return credit


def _set_total(credit: Credit, total: int, day: date) -> None:
    """To what a person or a return says that there was on a day."""
    if total > credit.total:
        credit.parts.insert(0, Part(filing_period(day - _DAY, True), total - credit.total, False))
    credit.take(credit.total - total)


def source_of(history: History, period: Period) -> Source:
    if period in history.stated("303"):
        return "filed"
    if str(period.last) < (history.profile(period.last.year).since or ""):
        return "unknown"
    if not history.is_closed(period):
        return "draft"
    return "old_close" if was_closed_without_credit(history, period) else "closed"


def was_closed_without_credit(history: History, period: Period) -> bool:
    return history.is_closed(period) and "110" not in _closed_boxes(history, period)


def _closed_boxes(history: History, period: Period) -> Mapping[str, int]:
    draft = history.closed_draft("303", period)
    return draft.boxes if draft else {}


def _returns_before(
    history: History, day: date, at_least_from: date
) -> list[tuple[Period, Source]]:
    """Oldest first. Behind one that tells the credit, filed ones are still read for its age."""
    found: list[tuple[Period, Source]] = []
    stated, told = history.stated("303"), False
    while day > at_least_from or not _opens(history, day):
        profile = history.profile((day - _DAY).year)
        period = filed_303.period_ending(day - _DAY, profile, stated)
        source = source_of(history, period)
        if day <= at_least_from:
            if source != "filed" and not _can_draft(history, period, source):
                break
            too_old = period.last.year < at_least_from.year - _YEARS_TO_OFFSET
            if told and (too_old or source not in ("filed", "closed")):
                break
        found.append((period, source))
        if source == "unknown" and period.first <= at_least_from:
            break
        day = period.first
        if day <= at_least_from:
            told |= source == "closed" or filed_303.tells_credit_left(stated.get(period, {}))
    return found[::-1]


def _can_draft(history: History, period: Period, source: Source) -> bool:
    """False before anything that is known of the taxpayer's 303s."""
    year = period.last.year
    if year < FIRST_YEAR or not history.profile(year).files("303"):
        return False
    return (
        source == "unknown"
        or history.has_documents_by(period.last)
        or any(other.last < period.first for other in history.stated("303"))
        or any(_opens(history, date(each, 1, 1)) for each in range(FIRST_YEAR, year + 1))
    )


def _pass_through(history: History, credit: Credit, period: Period, source: Source) -> None:
    after_a_gap = credit.links[-1].source == "unknown" if credit.links else not credit.stated_on
    unexpired = sum(p.cents for p in credit.parts if p.usable_until.last >= period.last)
    expected = None if after_a_gap or credit.holds else unexpired
    boxes = _BOXES[source](history, credit, period)
    _set_total(credit, boxes["110"], period.first)
    used = credit.take(boxes["78"])
    _set_total(credit, boxes["87"], period.first)
    credit.parts += [Part(period, boxes["72"])] if boxes.get("72") else []
    credit.links.append(Link(period, source, boxes, expected, used))


def _as_closed(history: History, credit: Credit, period: Period) -> dict[str, int]:
    credit.holds, credit.remarks = [], []
    return dict(_closed_boxes(history, period))


def _as_unknown(history: History, credit: Credit, period: Period) -> dict[str, int]:
    credit.holds = [Hold("data", "credit_unknown", (name_of(period),))]
    return dict.fromkeys(("110", "78", "87"), 0)


def _as_recounted(history: History, credit: Credit, period: Period) -> dict[str, int]:
    for part in credit.expire(period):
        credit.remarks.append(Remark("credit_expired", (part.cents, name_of(part.arose))))
    own = {"46": 0} | history.draft("303", period).boxes
    refund = asks_refund(period, history.profile(period.last.year))
    totals = {box: own[box] for box in ("27", "45", "46") if box in own}
    return totals | offset(own["46"], credit.total, refund)


def _as_drafted(history: History, credit: Credit, period: Period) -> dict[str, int]:
    name, boxes = name_of(period), _as_recounted(history, credit, period)
    if not credit.holds:  # the first that is not ready is the one to mend
        credit.holds = not_ready(history, period)
    if credit.total and not credit.holds and not history.has_documents_by(period.last):
        credit.holds = [Hold("data", "credit_over_empty", (name,), f"empty:{name}")]
    return boxes


def not_ready(history: History, period: Period) -> list[Hold]:
    """An earlier draft holds back what rests on it, under the codes of its own blockers."""
    codes = history.blockers("303", period)
    return [Hold(code, "earlier", (name_of(period), ", ".join(codes))) for code in codes[:1]]


def _as_closed_without_credit(history: History, credit: Credit, period: Period) -> dict[str, int]:
    name, boxes = name_of(period), _as_recounted(history, credit, period)
    if used := boxes["78"]:  # taken as used, so that it cannot be used twice
        credit.holds.append(Hold("data", "credit_old_close", (name, used), f"used:{name}:{used}"))
    return boxes


def _as_filed(history: History, credit: Credit, period: Period) -> dict[str, int]:
    """Her boxes, with those that she left out worked out from them."""
    stated, closed = history.stated("303")[period], _closed_boxes(history, period)
    name, told = name_of(period), filed_303.tells_credit_left(stated) or "110" in closed
    doubtful = credit.total if credit.holds else 0
    if "110" not in stated:
        credit.expire(period)
    before = stated.get("110", closed.get("110", credit.total - doubtful))
    unknown = bool(credit.holds) or not (credit.links or credit.stated_on)
    if told or credit.holds:
        credit.holds, credit.remarks = [], []
    if unknown and not told:
        credit.remarks.append(Remark("credit_untold", (name,)))
    boxes, result = filed_303.totals_in(stated, closed), filed_303.result_in(stated)
    refund = asks_refund(period, history.profile(period.last.year))
    refund = bool(stated.get("73")) or (refund and not stated.get("72"))
    used = _used_in(stated, before, boxes.get("46"), result, refund)
    if result is None and used is not None and "46" in boxes:
        result = boxes["46"] - used
    says_outcome = result is not None or not {"87", "78", "72", "73"}.isdisjoint(stated)
    if used is None or not says_outcome or (doubtful and not told):
        credit.holds.append(Hold("data", "credit_unknown", (name,)))
    used = before if used is None else used
    left = stated.get("87", max(0, before - used))
    if result is not None:
        boxes = {"46": result + used, "71": result} | boxes
        boxes |= {"73" if refund else "72": -result} if result < 0 else {}
    return boxes | {"110": stated.get("110", used + left), "78": used, "87": left}


def _used_in(
    stated: Mapping[str, int], before: int, own: int | None, result: int | None, refund: bool
) -> int | None:
    """Box 78, from the credit before the return, its own result and its final one."""
    if "78" in stated:
        return stated["78"]
    if "87" in stated and "110" in stated:
        return max(0, before - stated["87"])
    if own is not None:
        return offset(own, before, refund)["78"] if result is None else max(0, own - result)
    if result and result < 0 and not refund:
        return 0
    if result or not before or "87" in stated:
        return max(0, before - stated.get("87", 0))
    return None


_BOXES = {
    "filed": _as_filed,
    "closed": _as_closed,
    "old_close": _as_closed_without_credit,
    "draft": _as_drafted,
    "unknown": _as_unknown,
}


def _compare_with_last_year(history: History, credit: Credit, day: date) -> None:
    """The opening credit wins, but not in silence over a return that was filed."""
    eve, stated = day - _DAY, history.stated("303")
    last = filed_303.period_ending(eve, history.profile(eve.year), stated)
    if (source := source_of(history, last)) not in ("filed", "closed"):
        return
    _pass_through(history, left := Credit(), last, source)
    if left.total != credit.total and not (left.holds or left.remarks):
        values = credit.total, name_of(last), left.total
        credit.holds.append(Hold("data", "opening_differs", values, f"opening:{values}"))


def _origin(credit: Credit, period: Period) -> Iterable[Remark]:
    drafts: list[Link] = []
    for link in reversed(credit.links):
        if link.source != "draft":
            if link.source != "unknown":
                says = "credit_filed" if link.source == "filed" else "credit_closed"
                yield Remark(says, (name_of(link.period),))
            break
        drafts.insert(0, link)
    else:
        if credit.stated_on:
            yield Remark("credit_opening", (str(credit.stated_on),))
        elif drafts:
            yield Remark("credit_none_before", (name_of(drafts[0].period),))
    if drafts:
        ends = dict.fromkeys(name_of(link.period) for link in (drafts[0], drafts[-1]))
        yield Remark("credit_drafts", (" .. ".join(ends),))
        for link in drafts:
            if link.period.last.month == 12 and link.boxes["87"] + link.boxes.get("72", 0):
                yield Remark("credit_not_refunded", (str(link.period.last.year),))


def on_what_is_left(credit: Credit, boxes: Mapping[str, int], period: Period) -> Iterable[Remark]:
    """Remarks on the older credit that a return leaves unused."""
    left = Credit(credit.parts.copy())
    left.take(boxes["78"])
    for part in left.parts:
        if not part.dated:
            yield Remark("credit_undated", (part.cents,))
        elif part.usable_until.last.year == period.last.year:
            yield Remark(
                "credit_expiring", (part.cents, name_of(part.arose), name_of(part.usable_until))
            )
