"""Sentences that are written in English where they arise, worded in Spanish or for the page."""

import re
import tomllib
from collections.abc import Callable
from datetime import date
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from facturas.domain.errors import FacturasError, Joined, Sentence, Term
from facturas.domain.periods import Quarter

SPANISH_MARKS = str.maketrans(",.", ".,")
_FOLDER = Path(__file__).with_name("sentences")


@cache
def table(name: str) -> dict[str, Any]:
    """The files of one folder of `sentences`, by English template."""
    entries: dict[str, Any] = {}
    for path in sorted((_FOLDER / name).glob("*.toml")):
        entries |= tomllib.loads(path.read_text(encoding="utf-8"))
    return entries


def in_spanish(template: str) -> str:
    """Text that the catalogue lacks, such as a system's rarer messages, stays as it is."""
    return table("spanish").get(template, template)  # type: ignore[no-any-return]


def spanish_term(code: str) -> str:
    if per_rate := re.fullmatch(r"(base|vat|surcharge|total)_([\d.]+)", code):
        return f"{spanish_term(per_rate[1])} al {per_rate[2].replace('.', ',')} %"
    return str(table("terms").get(code.replace(" ", "_"), code.replace("_", " ")))


class Filler(Formatter):
    """Fills a sentence's gaps, with what is nested in them worded in the same way."""

    def __init__(self, reword: Callable[[str], str], spanish: bool) -> None:
        self._reword = reword
        self._spanish = spanish

    def format_field(self, value: object, format_spec: str = "") -> str:
        if isinstance(value, FacturasError):
            value = value.sentence
        if isinstance(value, Sentence):
            template = self._reword(value.template)
            return self.vformat(template, (), value.values) if value.values else template
        if isinstance(value, Joined):
            return self._reword(value.separator).join(map(self.format_field, value.items))
        if self._spanish and isinstance(value, Term):
            return spanish_term(value)
        if self._spanish and isinstance(value, int | float):
            return format(value, format_spec).translate(SPANISH_MARKS)
        if self._spanish and isinstance(value, date):
            return f"{value:%d/%m/%Y}"
        if self._spanish and isinstance(value, Quarter):
            return f"{value.number}T {value.year}"
        return format(value, format_spec)

    def convert_field(self, value: object, conversion: str | None) -> object:
        if self._spanish and conversion == "r" and isinstance(value, str):
            return f"«{repr(value)[1:-1]}»"
        return super().convert_field(value, conversion)
