"""What a check, a doubt or a refusal says, in a form that can be worded in any language."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Relation = Literal["left", "above", "wrapped", "margin", "footer", "none"]


@dataclass(frozen=True, slots=True)
class Anchor:
    """How to find a value again on another document of the same layout. It has no coordinates."""

    caption: str  # folded, and without its figures
    relation: Relation  # where the caption stands; with none, where the value does
    shape: str  # `A` for a run of letters and `9` for one of digits: F26-0450 is `A9-9`


@dataclass(frozen=True, slots=True)
class Finding:
    id: str  # the check's stable name
    passed: bool
    says: str  # a key of the message catalogue
    values: tuple[int | str, ...] = ()  # for the message's gaps; an integer is money, in cents
    anchor: Anchor | None = None  # of the printed value that a reader's doubt is about


@lru_cache(maxsize=256)  # most documents pass the same checks in the same words
def passed(check: str, says: str, *values: int | str) -> Finding:
    return Finding(check, True, says, values)


def failed(check: str, says: str, *values: int | str) -> Finding:
    return Finding(check, False, says, values)


def refusal(says: str, *values: int | str) -> Finding:
    """Why a file, or a member of one, could not be read."""
    return Finding("readable", False, says, values)
