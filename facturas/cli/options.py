"""What the commands share: options, exit statuses and opening the inbox."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import click

from facturas import __version__
from facturas.cli.language import language_for, speaking, wording
from facturas.cli.spanish_help import translated
from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.api import Inbox, answer_in, report_progress
from facturas.inbox.results import Result
from facturas.inbox.vocabulary import DEFAULT_LIMIT

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=Result)
EVERY_FOLDER = None  # all that the index holds, whatever the environment and config.toml name


class Commands(click.Group):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            "facturas", context_settings={"help_option_names": ["-h", "--help"]}, **options
        )
        click.version_option(__version__)(self)
        click.option(
            "--home",
            metavar="DIR",
            help="As for each command.",
            expose_value=False,
            callback=_remember_home,
        )(self)

    def main(self, args: Sequence[str] | None = None, *more: Any, **kwargs: Any) -> Any:
        _prepare_streams()
        language = language_for(sys.argv[1:] if args is None else args)
        with speaking(language), translated(self) if language == "es" else nullcontext():
            return super().main(args, *more, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FacturasError as error:
            failure = click.ClickException(wording().sentence(error))
            failure.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc]
            raise failure from error


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # a program with no window has none
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            # Windows would use its code page for a pipe.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _remember_home(ctx: click.Context, _: click.Parameter, value: str | None) -> str | None:
    """`--home` may come before or after a command's name."""
    ctx.meta["home"] = value or ctx.meta.get("home")
    return ctx.meta["home"]  # type: ignore[no-any-return]


def several(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


home = click.option(
    "--home",
    metavar="DIR",
    callback=_remember_home,
    help="Where state is kept (default: FACTURAS_HOME, else ~/.facturas).",
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, as the matching tool returns it."
)
folders = click.argument("folders", nargs=-1, metavar="[FOLDER]...")
own_tax_id = click.option(
    "--own-tax-id",
    required=True,
    metavar="ID",
    help="Whose books these are: a tax id, or a client's name.",
)
quarter = click.option("--quarter", metavar="Q", help="Such as 2026-Q3 or 3T2026.")
one_quarter = click.option(
    "--quarter", required=True, metavar="Q", help="Such as 2026-Q3 or 3T2026."
)
recursive = click.option(
    "--recursive/--no-recursive", default=True, help="Whether subfolders are included."
)
dates = several(
    click.option("--from", "from_", metavar="DATE", help="The first day."),
    click.option("--to", metavar="DATE", help="The last day."),
)
paging = several(
    click.option("--limit", default=DEFAULT_LIMIT, help="Rows in each list, up to 200."),
    click.option("--cursor", metavar="CURSOR", help="Where the last page ended."),
)
reporting = several(home, as_json)


@contextmanager
def opened(named: Iterable[str] | None, place: str | None) -> Iterator[Inbox]:
    inbox = Inbox(named, place)
    with attended(inbox):
        yield inbox


@contextmanager
def attended(inbox: Inbox) -> Iterator[None]:
    """Has it answer in the command's language, and show its progress on a terminal."""
    answer_in(inbox, wording().language)
    if not sys.stderr.isatty():
        yield
        return
    from facturas.cli.progress import Bar

    report_progress(inbox, bar := Bar())
    try:
        yield
    finally:
        bar.close()


def ask(
    named: Iterable[str] | None, place: str | None, wants_json: bool, question: Callable[[Inbox], R]
) -> R:
    with opened(named, place) as inbox:
        result = question(inbox)
    report(result, wants_json)
    return result


def report(result: Result, wants_json: bool) -> None:
    if wants_json:
        click.echo(result.model_dump_json())
    else:
        from facturas.cli.tables import show

        show(result)
