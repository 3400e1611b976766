"""AEAT's record designs, as dated data: designs/FORM-YEAR.toml holds from that year on.

A record lists its fields as `[start, length, kind, name]`, counting from 1. Every other position
is blank. The name is a box of the draft, or a value that `pages.py` or `listings.py` gives.
A field with no name is one that we never fill.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from facturas.domain.errors import UsageError

DESIGNS = Path(__file__).with_name("designs")
#   is          a constant, which stands in the name's place
#   text        a name or a street, cut to fit
#   code        an id or a mark, which is never cut
#   number      digits, with amounts in cents
#   signed      the same, but a negative one starts with N
#   sign_apart  N or a blank, and then the digits
Kind = Literal["is", "text", "code", "number", "signed", "sign_apart"]


class Field(NamedTuple):
    start: int
    length: int
    kind: Kind
    name: str = ""


class Record(NamedTuple):
    length: int
    fields: tuple[Field, ...]


@dataclass(frozen=True, slots=True)
class Layout:
    form: str
    year: int
    records: Mapping[str, Record]
    shape: Literal["pages", "rows"]  # pages of boxes, or a record for the filer and for each row
    seen_until: int  # the last year for which AEAT is known to have kept it
    fits_earlier_years: bool = True  # False if an earlier design is known to differ
    # The rest is for pages.
    result: str = ""  # the box that decides the kind of return
    negative: str = "N"  # the kind for a negative result
    negative_at_year_end: str = ""  # if it is another
    refund: str = ""  # the box that asks for it back
    not_written: tuple[str, ...] = ()
    required: str = ""  # a box that only a draft which can be filed has
    same_as: Mapping[str, str] = field(default_factory=dict)  # for a box that a draft lacks

    def has(self, name: str) -> bool:
        fields = (each for record in self.records.values() for each in record.fields)
        return any(each.name == name and each.kind != "is" for each in fields)

    def was_seen_for(self, year: int) -> bool:
        return self.year <= year <= self.seen_until


def load(path: Path) -> Layout:
    form, year = path.stem.split("-")
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    data["records"] = {
        name: Record(record["length"], tuple(Field(*each) for each in record["fields"]))
        for name, record in data["records"].items()
    }
    return Layout(form, int(year), **data)


@cache
def every_layout() -> tuple[Layout, ...]:
    """By form, the oldest first."""
    return tuple(map(load, sorted(DESIGNS.glob("*.toml"))))


def layout_for(form: str, year: int) -> Layout:
    """The last one made by that year, else the first that we have."""
    if not (known := [layout for layout in every_layout() if layout.form == form]):
        forms = ", ".join(sorted({layout.form for layout in every_layout()}))
        raise UsageError(
            "There is no file for modelo {form}. There is one for: {forms}.", form=form, forms=forms
        )
    layout = next((each for each in reversed(known) if each.year <= year), known[0])
    if year < layout.year and not layout.fits_earlier_years:
        raise UsageError(
            "We have the design of modelo {form} for {known}, and that of {year} puts the "
            "boxes elsewhere, so no file is written. Type the draft into AEAT's site.",
            form=form,
            known=layout.year,
            year=year,
        )
    return layout
