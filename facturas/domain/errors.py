"""The errors that reach a user. A bad document is a finding, never an error.

An error is raised with an English template and the values of its gaps, never with an f-string.
`str()` gives the English, and `inbox.wording` finds the Spanish by the template.
"""

from collections.abc import Iterable
from typing import Any


class Sentence:
    """English words with named gaps. A value may be another sentence, or an error."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        # With no values it may be any text, braces and all.
        return self.template.format(**self.values) if self.values else self.template


class Joined:
    """Values in a row, as in `a and b`, of which the separator has its Spanish too."""

    def __init__(self, separator: str, items: Iterable[object]) -> None:
        self.separator = separator
        self.items = tuple(items)

    def __str__(self) -> str:
        return self.separator.join(map(str, self.items))


class Term(str):
    """A code or a field's name among the values, which Spanish puts in its own words."""


class FacturasError(Exception):
    """Something could not be done. The message says what to do next."""

    def __init__(self, message: str | Sentence = "", /, **values: object) -> None:
        self.sentence = message if isinstance(message, Sentence) else Sentence(message, **values)
        super().__init__(str(self.sentence))


class NotFound(FacturasError):
    """No document of the allowed folders has this id, or its file has changed."""


class UsageError(FacturasError, ValueError):
    """An argument makes no sense. The message says how to mend the call."""

    def __init__(self, message: str | Sentence, says: str = "bad_value", **values: object) -> None:
        super().__init__(message, **values)
        self.says = says  # the kind of mistake, for a caller that tells them apart


class FieldError(UsageError):
    """A typed value makes no sense for its field."""

    def __init__(self, field: str | Sentence, cause: UsageError) -> None:
        super().__init__("{field}: {cause}", cause.says, field=field, cause=cause)
        self.field = str(field)
        self.cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.sentence.values["field"], self.cause)


def cause_of(error: Exception) -> Sentence:
    """What the system or SQLite said. The common causes have their Spanish."""
    return Sentence(getattr(error, "strerror", None) or str(error))
