"""The help and click's own messages in Spanish, for as long as one command runs."""

import inspect
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click
from click import core, exceptions, formatting, parser, types

from facturas.inbox.wording.filling import in_spanish, table


def _message(text: str) -> str:
    return str(table("click").get(text, text))


def _counted_message(one: str, several: str, count: int) -> str:
    return _message(one if count == 1 else several)


def _placeholders(usage: str) -> str:
    return re.sub(r"[A-Z_]{2,}", lambda word: _message(word[0]), usage)


def contexts(
    command: click.Command, parent: click.Context | None = None
) -> Iterator[click.Context]:
    """One for the command, and for each that is under it."""
    context = click.Context(command, parent, **command.context_settings)
    yield context
    if isinstance(command, click.Group):
        for each in command.commands.values():
            yield from contexts(each, context)


def _translations(root: click.Command) -> Iterator[tuple[object, str, object]]:
    for context in contexts(root):
        command = context.command
        yield command, "help", in_spanish(inspect.cleandoc(command.help or ""))
        yield command, "options_metavar", _placeholders(command.options_metavar or "")
        if isinstance(command, click.Group):
            yield command, "subcommand_metavar", _placeholders(command.subcommand_metavar)
        for parameter in command.get_params(context):
            if isinstance(parameter, click.Option) and parameter.help:
                yield parameter, "help", in_spanish(parameter.help)
            if not isinstance(parameter.type, click.Choice):
                yield parameter, "metavar", _placeholders(parameter.make_metavar(context))
    # click asks gettext, which would need a compiled catalogue and would follow only the locale.
    for module in (core, exceptions, formatting, parser, types):
        yield module, "_", _message
        if hasattr(module, "ngettext"):
            yield module, "ngettext", _counted_message


@contextmanager
def translated(root: click.Command) -> Iterator[None]:
    with ExitStack() as undo:
        for owner, name, spanish in list(_translations(root)):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, spanish)
        yield
