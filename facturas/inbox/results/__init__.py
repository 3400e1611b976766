"""What the tools, the commands and the Python API return. Amounts are in euros, dates are ISO."""

from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    # Schemas are built on first use, which keeps a command's start short.
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True, validate_by_name=True)


class UnopenedFolder(Result):
    """One of the offline folders that is there, and why it does not open."""

    path: str
    code: str
    reason: str


class IndexState(Result):
    complete: bool
    pending: int
    stale: int
    offline: list[str]
    last_sweep: str | None
    unopened: list[UnopenedFolder] = []


class Notice(Result):
    """Something said of one document: a stable code, and the same in words."""

    path: str
    part: str | None = None
    id: str | None = None
    code: str
    reason: str


def euros(cents: int | None) -> float | None:
    return None if cents is None else cents / 100
