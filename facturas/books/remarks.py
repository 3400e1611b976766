"""What the books or a draft have to say about a figure, apart from any one document."""

from typing import Literal, NamedTuple

# The values of a message. A whole number is in cents, and is worded as an amount.
Values = tuple[int | str, ...]
Code = Literal["incomplete", "waiting", "unread", "no_sales", "scheme", "journal", "data"]


class Remark(NamedTuple):
    """Something assumed, which an answer lists."""

    says: str  # a key of the catalogue's section `assumption`
    values: Values = ()


class Hold(NamedTuple):
    """A reason why the figure is not ready, which an answer gives as a blocker."""

    code: Code
    says: str  # a key of the catalogue's section `hold`
    values: Values = ()
    id: str = ""  # what a dismissal remembers of it; empty if it cannot be dismissed
    day: str = ""  # with one, a dismissal for any part of the period is enough
