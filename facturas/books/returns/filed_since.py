"""What has come apart since earlier 303s were filed, which the next one must not pass over."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from facturas.books.remarks import Hold
from facturas.books.returns import History, filed_303
from facturas.books.returns.credit import Link
from facturas.domain.periods import Period, is_year, name_of

_WATCHED = timedelta(days=366)  # by then a 390 has squared the period


def doubts(history: History, period: Period, links: Sequence[Link]) -> list[Hold]:
    """Each is asked once: a dismissal in an earlier period holds while its amounts stand."""
    found = [
        *_against_the_documents(history, period, links),
        *_in_the_credit(history, links),
        *_refunds_not_claimed(history, links),
    ]
    answered = history.dismissed_before(period) if found else ()
    return [hold for hold in found if hold.id not in answered]


def _against_the_documents(
    history: History, period: Period, links: Sequence[Link]
) -> Iterator[Hold]:
    """Recording a return freezes none of its documents, so one may since have come, gone or moved."""
    worked_out = {link.period: link.boxes for link in links}
    for earlier, stated in sorted(history.stated("303").items(), key=lambda pair: pair[0].last):
        if not period.first - _WATCHED <= earlier.last < period.first or is_year(earlier):
            continue
        since = history.profile(earlier.last.year).since or ""
        if str(earlier.first) < since or not history.has_documents_by(earlier.last):
            continue
        filed = worked_out.get(earlier) or filed_303.totals_in(stated, {})
        ours, adjusted = dict(history.totals_of_303(earlier)), stated.get("43", 0)
        ours |= {"45": ours["45"] + adjusted, "46": ours["46"] - adjusted}
        gaps = {box: ours[box] - filed[box] for box in ("27", "45", "46") if box in filed}
        if gaps := {box: gap for box, gap in gaps.items() if abs(gap) > filed_303.ROUNDING}:
            name, box = name_of(earlier), next(iter(gaps))
            values = name, box, ours[box], filed[box]
            yield Hold("data", "filed_not_as_documents", values, f"as filed:{name}:{gaps}")


def _in_the_credit(history: History, links: Sequence[Link]) -> Iterator[Hold]:
    """Where a return that was filed starts from another credit than is known to have been left."""
    stated, known = history.stated("303"), True
    for link in links:
        brought, was_filed = link.boxes["110"], link.source in ("filed", "closed")
        if was_filed and known and link.expected not in (None, brought):
            values = name_of(link.period), brought, link.expected or 0
            yield Hold("data", "credit_broken", values, f"credit:{values}")
        tells = filed_303.tells_credit_left(stated.get(link.period, {}))
        follows = known and link.expected is not None
        known = was_filed and (tells or follows or history.is_closed(link.period))


def _refunds_not_claimed(history: History, links: Sequence[Link]) -> Iterator[Hold]:
    for link in links:
        year, left = link.period.last.year, link.boxes["87"] + link.boxes.get("72", 0)
        ends_closed = link.source == "closed" and link.period.last.month == 12
        if ends_closed and left and history.profile(year).refund:
            values = name_of(link.period), left, str(year)
            yield Hold("data", "refund_after_close", values, f"refund:{values}")
