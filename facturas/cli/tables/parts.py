"""What several kinds of table share."""

from collections.abc import Callable
from typing import Any

from facturas.cli.screen import Names, line, table
from facturas.inbox.results import Notice, Result
from facturas.inbox.results.books import Blocker

ShownBy = dict[type[Result], Callable[[Any], None]]


def as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            f"{key} {as_text(each)}" if each is not True else key for key, each in value.items()
        )
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return "" if value is None else str(value)


def counts_text(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.items() if count)


def show_notices(title: str, notices: list[Notice], names: Names | None = None) -> None:
    name = names or Names(notice.path for notice in notices)
    table(
        title,
        ["File", "Code", "Reason"],
        [(name(n.path, n.part), n.code, n.reason) for n in notices],
    )
    if not names:
        name.explain()


def show_readiness(ready: bool | None, blockers: list[Blocker], heading: str = "") -> None:
    """An answer's first line. A figure that is ready needs no word beyond its heading."""
    if heading and (ready or not blockers):
        line(heading, "bold")
    first = f"{heading} is NOT READY" if heading else "NOT READY"
    for number, blocker in enumerate(() if ready else blockers):
        line(f"{'Also' if number else first} ({blocker.code}): {blocker.detail}", "bold red")


def show_fields(result: Result) -> None:
    """A small result, one field a line."""
    rows = [(name.replace("_", " ").capitalize(), as_text(value)) for name, value in result]
    table("", ["", ""], rows)
