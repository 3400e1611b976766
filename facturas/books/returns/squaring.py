"""Why the year's documents and its filed 303s differ, period by period."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.books.remarks import Hold
from facturas.books.returns import Difference, Draft, Filing, credit, filed_303, iva
from facturas.books.returns.credit import Link
from facturas.domain.periods import Period, name_of

_TERMS = {"27": filed_303.ACCRUED, "45": filed_303.DEDUCTIBLE}


class _Gap(NamedTuple):
    period: Period
    box: str
    cents: int  # what the documents give, less what was filed
    draft: Draft  # from the period's documents


def squared(filing: Filing, links: Sequence[Link]) -> tuple[list[Difference], list[Hold]]:
    """The differences, and a hold for each period that has any or that cannot be squared."""
    gaps = [gap for link in links if link.source != "draft" for gap in _gaps(filing, link)]
    found = [_explained(gap, gaps, filing) for gap in gaps]
    found += [difference for link in links for difference in _in_the_credit(link)]
    found += _since_the_close(filing, links)
    holds: list[Hold] = []
    for link in links:
        name = name_of(link.period)
        own = [each for each in found if each.period == name and each.says != "rounding"]
        if link.source == "unknown" or (link.source == "filed" and "71" not in link.boxes):
            holds.append(Hold("data", "390_not_filed", (name,)))
        elif any(each.says == "no_documents" for each in own):
            holds.append(Hold("data", "390_no_documents", (name,)))
        elif own:
            amounts = " ".join(sorted(f"{each.box}={each.amount}" for each in own))
            holds.append(Hold("data", "390_differs", (name, str(len(own))), f"{name} {amounts}"))
    drafts = (link.period for link in links if link.source == "draft")
    holds += next(filter(None, (credit.not_ready(filing.history, each) for each in drafts)), [])
    return sorted(found, key=lambda each: each.period), holds


def _is_in(period: Period, entry: Entry) -> bool:
    return str(period.first) <= entry.day <= str(period.last)


def _drafted(filing: Filing, period: Period, entries: Sequence[Entry]) -> Draft:
    own = [entry for entry in entries if _is_in(period, entry)]
    adjustment = filing.adjustment if period.last == filing.period.last else 0
    return iva.from_documents(Filing(own, period, adjustment=adjustment))


def _gaps(filing: Filing, link: Link) -> Iterator[_Gap]:
    """In the narrowest boxes that were recorded."""
    stated = filing.history.stated("303").get(link.period, {})
    draft = _drafted(filing, link.period, filing.entries)
    ours = dict(draft.boxes)
    adjusted = stated.get("43", 0)  # no document gives it, and the 390 takes it as filed
    ours |= {"43": adjusted, "45": ours["45"] + adjusted, "46": ours["46"] - adjusted}
    rest = ours["46"] - link.boxes.get("46", ours["46"])
    for total, terms in _TERMS.items():
        if total not in link.boxes:
            continue
        gaps = {box: ours.get(box, 0) - stated[box] for box in terms if box in stated}
        rest -= (1 if total == "27" else -1) * (ours[total] - link.boxes[total])
        gaps[total] = ours[total] - link.boxes[total] - sum(gaps.values())
        yield from (_Gap(link.period, box, cents, draft) for box, cents in gaps.items() if cents)
    if rest:
        yield _Gap(link.period, "46", rest, draft)


def _part_in(box: str, share: Mapping[str, int]) -> int:
    return sum(sign * share.get(term, 0) for term, sign in iva.SUMS.get(box, {box: 1}).items())


def _only_document(draft: Draft, box: str, cents: int) -> Entry | None:
    """Two with the same amount would make it a guess."""
    alike = [entry for entry, share in draft.shares if _part_in(box, share) == cents]
    return alike[0] if len(alike) == 1 else None


def _explained(gap: _Gap, gaps: Sequence[_Gap], filing: Filing) -> Difference:
    period, box, cents, draft = gap
    found = Difference(name_of(period), box, cents, "unexplained")
    if abs(cents) <= filed_303.ROUNDING:
        return replace(found, says="rounding")
    if not draft.shares and not draft.left_out:
        return replace(found, says="no_documents")
    for other in gaps:
        if (other.box, other.cents) == (box, -cents):
            entry = _only_document(draft, box, cents) or _only_document(other.draft, box, -cents)
            return replace(found, says="other_period", values=(name_of(other.period),), entry=entry)
    if cents == _part_in(box, {"44": draft.boxes.get("44", 0)}):
        return replace(found, says="prorrata_not_filed")
    if entry := _only_document(draft, box, cents):
        return replace(found, says="not_filed", entry=entry)
    left_out = [entry for entry in filing.left_out if entry.code != "duplicate"]
    if entry := _only_document(_drafted(filing, period, left_out), box, -cents):
        return replace(found, says="filed_not_counted", values=(entry.code,), entry=entry)
    if entry := _only_document(draft, box, -cents):
        return replace(found, says="filed_twice", entry=entry)
    return found


def _in_the_credit(link: Link) -> Iterator[Difference]:
    """Where a filed return does not follow from the one before it, or from its own boxes."""
    name, boxes = name_of(link.period), link.boxes
    if link.source == "unknown":
        return
    if link.expected is not None and link.expected != boxes["110"]:
        values = link.expected, boxes["110"]
        yield Difference(name, "110", link.expected - boxes["110"], "credit", values)
    if gap := boxes["110"] - boxes["78"] - boxes["87"]:
        yield Difference(name, "87", gap, "credit_left")
    if "71" in boxes and (gap := boxes["46"] - boxes["78"] - boxes["71"]):
        yield Difference(name, "71", gap, "other_boxes")


def _since_the_close(filing: Filing, links: Sequence[Link]) -> Iterator[Difference]:
    """These are in neither the 390 nor a 303: a closed quarter counts as it was filed."""
    for change in filing.changes:
        for link in links:
            if change.effect and _is_in(link.period, change.entry):
                name = name_of(link.period)
                yield Difference(name, "46", change.effect, change.kind, entry=change.entry)
    if filing.year_end and (gap := filing.year_end.adjustment - filing.adjustment):
        yield Difference(name_of(links[-1].period), "44", gap, "prorrata_since")
