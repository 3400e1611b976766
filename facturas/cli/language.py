"""The language of a command, and its words in that language."""

import locale
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from facturas.domain.errors import Sentence
from facturas.inbox.api import language_setting
from facturas.inbox.wording import Language, Wording, preferred

_in_use = Wording()


def language_for(args: Sequence[str]) -> Language:
    """A setting comes before the locale. With --json a program is reading, so nothing changes."""
    if "--json" in args:
        return "en"
    setting = os.environ.get("FACTURAS_LANGUAGE") or language_setting(_home_in(args))
    return preferred([setting, *_locales()])


def _home_in(args: Sequence[str]) -> str | None:
    """The language is needed before the arguments are parsed, for the help and its errors."""
    words = [word for arg in args for word in arg.split("=", arg.startswith("--home="))]
    return next((b for a, b in reversed(list(pairwise(words))) if a == "--home"), None)


def _locales() -> list[str]:
    """In gettext's order. Scripts set LC_ALL=C to have English whatever else is set."""
    env = os.environ
    if env.get("LC_ALL", "").partition(".")[0] in ("C", "POSIX"):
        return []
    named = env.get("LC_ALL") or env.get("LC_MESSAGES") or env.get("LANG") or _windows_locale()
    return [*env.get("LANGUAGE", "").split(":"), named]


def _windows_locale() -> str:
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    global _in_use
    before, _in_use = _in_use, Wording(language)
    try:
        yield
    finally:
        _in_use = before


def wording() -> Wording:
    return _in_use


def in_spanish() -> bool:
    return _in_use.language == "es"


def say(template: str, /, **values: object) -> str:
    return _in_use.sentence(Sentence(template, **values))


def many(count: int, noun: str) -> str:
    plural = noun + "s"
    return f"{count} {say(noun if count == 1 else plural)}"


def code(name: str | None) -> str:
    """English shows a code as --json has it."""
    return _in_use.code(name or "")


def field(name: str) -> str:
    """In Spanish with its own name too, which is what --set takes."""
    return name if code(name) == name else f"{code(name)} ({name})"


def when(text: str | None) -> str:
    """A day, a moment or a quarter."""
    return _in_use.when(text or "")
