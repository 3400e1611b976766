"""Something that a person states apart from any document, such as a client's profile."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Fact:
    """It is stored as a decision, so it is listed, undone and backed up like any other."""

    kind: str
    taxpayer: str  # empty if it holds for the whole office
    name: str  # which one of its kind: a year, a tax id, a currency
    value: Mapping[str, Any]  # as it is stored: JSON, with money in cents
    shown: Mapping[str, Any]  # the same for the list of decisions, with money in euros
    number: int = 0  # of its decision, once it is stored
