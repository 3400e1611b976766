"""What a check, a doubt or a refusal says, in a form that can be worded in any language."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    id: str  # the check's stable name
    passed: bool
    says: str  # a key of the message catalogue
    values: tuple[int | str, ...] = ()  # for the message's gaps; an integer is money, in cents


def passed(check: str, says: str, *values: int | str) -> Finding:
    return Finding(check, True, says, values)


def failed(check: str, says: str, *values: int | str) -> Finding:
    return Finding(check, False, says, values)


def refusal(says: str, *values: int | str) -> Finding:
    """Why a file, or a member of one, could not be read."""
    return Finding("readable", False, says, values)
