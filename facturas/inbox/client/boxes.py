"""What a box of a draft is made of: its documents, other boxes, and what comes from neither."""

from dataclasses import dataclass, field

from facturas.books.returns import Draft, Filing
from facturas.books.returns.forms import FORMS
from facturas.books.returns.payroll import Payroll
from facturas.domain.periods import Period
from facturas.inbox.questions.history import StoredHistory

# Boxes that follow from others and have no documents of their own, with the signs of those others.
_FROM_BOXES: dict[str, dict[str, dict[str, int]]] = {
    "303": {"87": {"110": 1, "78": -1}, "72": {"71": -1}, "73": {"71": -1}},
    "130": {
        "04": {},
        "07": {"04": 1, "05": -1, "06": -1},
        "12": {"07": 1},
        "14": {"12": 1, "13": -1},
        "16": {},
        "17": {"14": 1, "15": -1, "16": -1},
        "19": {"17": 1},
    },
}
# The credit that a result takes off what its documents give.
_CREDIT = {("303", "69"): "78", ("303", "71"): "78", ("390", "86"): "85"}
_WAGES = {"02": "gross", "03": "withheld"}  # of modelo 111


@dataclass(slots=True)
class Makeup:
    """In euros. `from_documents`, `from_boxes`, `wages` and `rest` add up to `figure`."""

    figure: float
    is_count: bool = False  # of people or rows, so there is nothing to add up
    documents: int = 0
    from_documents: float = 0
    from_boxes: dict[str, float] = field(default_factory=dict)
    wages: dict[str, float] = field(default_factory=dict)  # by employee; "" is the whole staff
    rest: float = 0


def is_from_boxes(form: str, box: str) -> bool:
    return box in _FROM_BOXES.get(form, {})


def makeup(history: StoredHistory, name: str, period: Period, box: str) -> Makeup:
    form, draft = FORMS[name], history.draft(name, period)
    shares = [share for entry, share in draft.shares if form.is_behind(box, entry, share)]
    if box in draft.counts:
        return Makeup(draft.counts[box], is_count=True, documents=len(shares))
    figure = (draft.boxes | {row.id: row.amount for row in draft.rows})[box]
    if is_from_boxes(name, box):
        shares = []
    documents = sum(form.with_part_in(box, share).get(box, 0) for share in shares)
    others = _other_boxes(name, box, draft)
    wages = _wages(history, period, _WAGES[box]) if name == "111" and box in _WAGES else {}
    return Makeup(
        figure / 100,
        documents=len(shares),
        from_documents=documents / 100,
        from_boxes={other: cents / 100 for other, cents in others.items()},
        wages={employee: cents / 100 for employee, cents in wages.items()},
        rest=(figure - documents - sum(others.values()) - sum(wages.values())) / 100,
    )


def _other_boxes(name: str, box: str, draft: Draft) -> dict[str, int]:
    """What each adds beyond its documents."""
    if is_from_boxes(name, box):
        signs = _FROM_BOXES[name][box]
        return {term: sign * draft.boxes.get(term, 0) for term, sign in signs.items()}
    terms = FORMS[name].sums.get(box, {})
    beyond = {term: draft.boxes.get(term, 0) for term in terms}
    for _, share in draft.shares if terms else ():
        for term in share.keys() & beyond.keys():
            beyond[term] -= share[term]
    found = {term: terms[term] * cents for term, cents in beyond.items()}
    if credit := _CREDIT.get((name, box)):
        found[credit] = -draft.boxes.get(credit, 0)
    return {term: cents for term, cents in found.items() if cents}


def _wages(history: StoredHistory, period: Period, amount: str) -> dict[str, int]:
    payroll = Payroll(Filing([], period, taxpayer=history.taxpayer, history=history))
    return {pay.employee: getattr(pay, amount) for pay in payroll.of_period(period).paid}
