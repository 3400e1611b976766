"""What a bank's statement says of one account."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

# How the key of every refusal of a statement begins.
REFUSED = "bank_"


class Movement(NamedTuple):
    day: date
    cents: int  # negative if money went out
    kind: str  # the two digits by which all banks class it
    text: str
    foreign_cents: int = 0  # its amount in another currency, if it was made in one


@dataclass(frozen=True, slots=True)
class BankAccount:
    number: str  # bank, branch and account, with no check digits
    holder: str  # cut at 26 characters
    first: date
    last: date
    in_euros: bool
    movements: tuple[Movement, ...]
