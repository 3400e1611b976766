"""Answers that several searches ask for, worked out once for each document."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar


class _Document(Protocol):
    answers: dict[Hashable, Any]


D = TypeVar("D", bound=_Document)
K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def once(find: Callable[[D, K], T]) -> Callable[[D, K], T]:
    """The callers share the answer, so none may change it."""

    @wraps(find)
    def remembered(document: D, key: K) -> T:
        answers = document.answers
        if (question := (find, key)) not in answers:
            answers[question] = find(document, key)
        answer: T = answers[question]
        return answer

    return remembered
