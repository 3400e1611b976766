"""Printing to a terminal. Text from documents never becomes markup or an escape sequence."""

import os
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from facturas.cli.language import many, say, wording
from facturas.inbox.results import IndexState

Value = str | int | float | None


def _console() -> Console:
    console = Console(highlight=False)
    return console if console.is_terminal else Console(highlight=False, width=200)


def _text(value: Value, style: str = "") -> Text:
    text = (
        "" if value is None else wording().amount(value) if isinstance(value, float) else str(value)
    )
    return Text("".join(c if c.isprintable() else " " for c in text), style)


def line(text: str = "", style: str = "") -> None:
    _console().print(_text(text, style), soft_wrap=True)


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """Nothing at all if there are no rows. Headings are in English, and figures are set right."""
    listed = list(rows)
    if not listed:
        return
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(headings))
    for heading, column in zip(headings, zip(*listed, strict=True), strict=True):
        figures = any(isinstance(value, int | float) for value in column)
        short = max(len(_text(value)) for value in column) < 18
        grid.add_column(
            say(heading),
            justify="right" if figures else "left",
            no_wrap=figures or short,
            overflow="fold",
        )
    for row in listed:
        grid.add_row(*map(_text, row))
    line()
    if title:
        line(title, "bold")
    with (console := _console()).capture() as capture:
        console.print(grid)
    console.file.write("".join(text.rstrip() + "\n" for text in capture.get().splitlines()))


_ENTERED = "entered" + os.sep


class Names:
    """Paths without the folder that they all share."""

    def __init__(self, paths: Iterable[str | None]) -> None:
        # An entry with no file has a relative path, which is shown whole.
        ordered = sorted(p for p in paths if p and not p.startswith(_ENTERED)) or [""]
        ends = (
            n + 1
            for n, c in enumerate(ordered[0])
            if c == os.sep and ordered[-1].startswith(ordered[0][: n + 1])
        )
        self._folder = ordered[0][: max(ends, default=0)]

    def explain(self) -> None:
        if self._folder:
            line(say("Files are in {folder}", folder=self._folder), "dim")

    def __call__(self, path: str | None, part: str | None = None) -> str:
        return (path or "").removeprefix(self._folder) + (
            f" ({wording().part(part)})" if part else ""
        )


def footer(state: IndexState | None, next_cursor: str | None = None) -> None:
    if next_cursor:
        line()
        line(say("There is more. Add: --cursor {next_cursor}", next_cursor=next_cursor))
    if state and not state.complete:
        causes = [say("{files} still to be read", files=many(state.pending, "file"))] * bool(
            state.pending
        )
        causes += [say("{path} is offline", path=path) for path in state.offline]
        line(
            say(
                "Not complete: {causes}.",
                causes="; ".join(causes) or say("the folders have not been swept yet"),
            ),
            "bold red",
        )
        for folder in state.unopened:
            line(f"{folder.path}: {folder.reason}", "red")
    if state and state.stale:
        line(
            say(
                "Read under older rules: {documents}. Run `facturas reindex --dry-run` to see what would change.",
                documents=many(state.stale, "document"),
            ),
            "yellow",
        )
