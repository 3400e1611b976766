"""Finding a value again by its anchors."""

import re
from collections.abc import Sequence

from facturas.books.corrections import Value
from facturas.books.lessons import Pick
from facturas.domain.findings import Anchor
from facturas.domain.invoice import Invoice, Option, Reading, compact
from facturas.domain.money import plain

_BESIDE = ("left", "above")  # the other relations change with the length of the page


def value_of(invoice: Invoice | None, name: str) -> str | None:
    """A field as an option would hold it."""
    invoice = invoice or Invoice()
    return {
        "invoice_number": invoice.number,
        "issue_date": str(invoice.issue_date) if invoice.issue_date else None,
        "total": None if invoice.total is None else plain(invoice.total),
    }[name]


def typed_value(reading: Reading, name: str) -> Value:
    """A field as a decision would hold it."""
    invoice = reading.invoice or Invoice()
    if name == "type":
        return reading.type
    if name in ("invoice_number", "issue_date"):
        return value_of(invoice, name)
    value: Value = getattr(invoice, name)
    return value


def same(name: str, one: str | None, other: str | None) -> bool:
    is_a_number = name == "invoice_number"
    return one == other or (is_a_number and compact(one or "") == compact(other or ""))


def _outline(shape: str) -> str:
    """A run of mixed letters and digits has no fixed order: `A9A-9` is as good as `9A9A-9`."""
    return re.sub("[A9]{2,}", "X", shape)


def _is_at(option: Option, anchor: Anchor) -> bool:
    own = option.anchor
    crosswise = own.relation != anchor.relation and {own.relation, anchor.relation} == {*_BESIDE}
    alike = own.caption == anchor.caption and not crosswise
    # A code of mixed letters and digits may happen to have only digits.
    taught = _outline(anchor.shape)
    all_digits = "9A9" in anchor.shape and own.shape == taught.replace("X", "9")
    return alike and (_outline(own.shape) == taught or all_digits)


def _agree(name: str, options: Sequence[Option]) -> bool:
    return all(same(name, option.value, options[0].value) for option in options)


def pick_for(reading: Reading, name: str, value: str) -> Pick | None:
    """None unless the page prints the value, under a caption that names no other."""
    options = reading.options.get(name, ())
    printed = [o for o in options if same(name, o.value, value)]
    # A due date may equal the date of issue. Its caption says that it is the lesser choice.
    best = max((o.score for o in printed), default=0)
    spots = {o.spot for o in printed if o.score == best}
    lesser = {o.spot for o in printed if o.named} - spots if name == "issue_date" else set()
    places: dict[int, list[Anchor]] = {}
    for option in printed:
        alone = _agree(name, [o for o in options if _is_at(o, option.anchor)])
        if alone and option.spot not in lesser:
            places.setdefault(option.spot, []).append(option.anchor)
    if not places or (name == "issue_date" and not spots <= places.keys()):
        return None
    # A value with no caption is found only by its shape, so that is the last resort.
    kept = [[a for a in anchors if a.caption] or anchors for anchors in places.values()]
    overrules = not same(name, value_of(reading.invoice, name), value)
    return Pick(tuple(dict.fromkeys(map(tuple, kept))), overrules)


def found_by(pick: Pick, reading: Reading, name: str) -> Option | None:
    """The one option that the anchors find. None if they find none, or several that differ."""
    options = reading.options.get(name, ())
    places = [[[o for o in options if _is_at(o, a)] for a in place] for place in pick.places]
    # Two dates may have been equal by chance, so neither stands in for the other.
    if name == "issue_date" and not all(map(any, places)):
        return None
    hits = [found for place in places for found in place if found]
    # A column's heading names many values. It has only to name this one too.
    sure = [option for found in hits if _agree(name, found) for option in found]
    if not sure or not _agree(name, sure):
        return None
    if not all(any(same(name, o.value, sure[0].value) for o in found) for found in hits):
        return None
    return max(sure, key=lambda option: (not option.blurred, option.score))
