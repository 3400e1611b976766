"""Which column holds which field: the ways in which the headings can be read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product

from facturas.domain import rates
from facturas.domain.errors import UsageError
from facturas.domain.invoice import ListKind
from facturas.domain.money import parse_percent, rate_text
from facturas.reader.lists.headings import Heading, heading_of, words_in
from facturas.reader.lists.tables import Table, letters_of
from facturas.reader.lists.values import plain

# A person's choices: for a field, the keys of its columns; for a setting, its value.
Chosen = Mapping[str, Sequence[str]]
AMOUNTS = ("base_amount", "vat_total", "surcharge_amount", "irpf_amount", "other_amount", "total")
FIELDS = (
    *("issue_date", "operation_date", "invoice_number", "series", "tax_id", "name", *AMOUNTS),
    *("vat_rate", "surcharge_rate", "irpf_rate", "type", "status", "void", "currency", "country"),
    *("province", "description", "corrects_number", "first_ticket", "last_ticket", "issuer_tax_id"),
)
_ALIASES = {
    "date": "issue_date", "number": "invoice_number", "base": "base_amount", "vat": "vat_total",
    "vat_amount": "vat_total", "rate": "vat_rate", "irpf": "irpf_amount", "nif": "tax_id",
    "surcharge": "surcharge_amount", "recipient_tax_id": "tax_id", "recipient_name": "name",
    "issuer_name": "name", "recipient_country": "country", "customer": "name", "supplier": "name",
}  # fmt: skip
_PER_RATE = {"base_amount": "base", "vat_total": "vat", "total": "total"}
_PER_RATE_FIELD = re.compile(r"(base|vat|total|surcharge)_(\d{1,2}(?:[.,]\d{1,2})?)")
# These may come several times in a row, once for each rate of an invoice.
_REPEATED = ("base_amount", "vat_rate", "vat_total", "surcharge_rate", "surcharge_amount")
_MOST_WAYS = 64
_RATE_ABOVE = re.compile(r"\biva\b\D{0,20}(\d\d?) ?%|(\d\d?) ?% (?:de )?iva\b")


@dataclass
class Columns:
    of: dict[str, tuple[int, ...]] = field(default_factory=dict)  # by field
    rate: int | None = None  # of the rows that state none
    date_order: str = ""
    credit_notes: str = ""  # whether those in positive `add` or `subtract`, if a person has said
    rivals: bool = False  # two columns claim one field

    @cached_property
    def by_rate(self) -> dict[int, dict[str, str]]:
        """For each rate with columns of its own, its fields by `base`, `vat` and so on."""
        found: dict[int, dict[str, str]] = defaultdict(dict)
        for name in self.of:
            if match := _PER_RATE_FIELD.fullmatch(name):
                found[parse_percent(match[2])][match[1]] = name
        return dict(sorted(found.items(), reverse=True))

    @cached_property
    def amounts(self) -> list[int]:
        names = [*AMOUNTS, *(name for own in self.by_rate.values() for name in own.values())]
        return sorted({column for name in names for column in self.of.get(name, ())})

    @cached_property
    def groups(self) -> int:
        """How many times a row repeats its base, rate and IVA. Other columns are added up."""
        bases, rated, taxes = (len(self.of.get(name, ())) for name in _REPEATED[:3])
        return bases if bases > 1 and bases in (rated, taxes) else 1

    def lacking(self, kind: ListKind) -> list[str]:
        """The fields without which no row can be read."""
        of, sums = self.of, {"base_amount", "total"} & set(self.of)
        rated = self.rate is not None or self.by_rate or {"vat_rate", "vat_total"} & set(of)
        lacks = {
            "issue_date": "issue_date" not in of,
            "total": not sums
            and not any({"base", "total"} & set(x) for x in self.by_rate.values()),
            "vat_rate": not rated and len(sums) < 2 and kind != "purchases",
        }
        return [name for name, lacking in lacks.items() if lacking]


def _claims(heading: Heading, kind: ListKind, numbered: bool) -> tuple[str, ...]:
    """`numbered` says that figures count the groups of columns, as in `Base 1` and `Base 2`."""
    fields, figure = heading.fields, heading.figure
    if kind == "takings" and fields[:2] == ("total", "base_amount"):
        fields = ("total",)  # takings include their IVA
    if figure is None or (numbered and not heading.is_percent) or fields[:1] == ("irpf_amount",):
        return fields
    if fields[:1] == ("surcharge_amount",):
        of_rate = [rate for rate in rates.USUAL_IVA if figure in (rate, *rates.surcharges(rate))]
        return tuple(f"surcharge_{rate_text(rate)}" for rate in of_rate[:1])
    if figure >= 100 * 100:  # a year
        return fields
    if fields[:1] in (("vat_total",), ("vat_rate",)):  # `IVA 10 %` may head what was sold at it
        fields = ("vat_total", "total") if kind == "takings" else ("vat_total",)
    return tuple(f"{_PER_RATE[name]}_{rate_text(figure)}" for name in fields if name in _PER_RATE)


def _rate_above(table: Table) -> int | None:
    found = _RATE_ABOVE.findall(plain(" ".join([table.sheet.name, *table.titles])))
    named = {100 * int(before or after) for before, after in found}
    return named.pop() if len(named) == 1 else None


def ways_to_read(table: Table, kind: ListKind, chosen: Chosen) -> Iterator[Columns]:
    """The likeliest first. Columns that are headed alike are read alike."""
    own = {
        name: tuple(table.keys.index(key) for key in keys if key in table.keys)
        for name, keys in chosen.items()
    }
    taken = {column for columns in own.values() for column in columns}
    headings = {n: heading_of(label) for n, label in enumerate(table.labels) if n not in taken}
    numbered = any(each.figure == 100 and not each.is_percent for each in headings.values())
    claims = {n: found for n, each in headings.items() if (found := _claims(each, kind, numbered))}
    # `IVA` twice is a rate and an amount, but `IVA 1` and `IVA 2` are the same thing.
    alike = {n: n if headings[n].figure is None else headings[n].meanings for n in claims}
    counts = {alike[n]: len(claims[n]) for n in claims}
    stated = chosen.get("rate")
    for picks in islice(product(*map(range, counts.values())), _MOST_WAYS):
        pick = dict(zip(counts, picks, strict=True))
        fields = {n: found[min(pick[alike[n]], len(found) - 1)] for n, found in claims.items()}
        columns = _columns(fields, headings)
        columns.of = {name: found for name, found in (columns.of | own).items() if found}
        if "issue_date" not in columns.of and "issue_date" not in chosen:
            dated = [n for n in table.dated_columns if n not in taken]
            columns.of |= {"issue_date": (dated[0],)} if len(dated) == 1 else {}
        columns.rate = int(stated[0]) if stated else _rate_above(table)
        columns.date_order = "".join(chosen.get("date_order", ()))
        columns.credit_notes = "".join(chosen.get("credit_notes", ()))
        yield columns


def _columns(fields: Mapping[int, str], headings: Mapping[int, Heading]) -> Columns:
    columns = Columns()
    for name in dict.fromkeys(fields.values()):
        claiming = [n for n, claimed in fields.items() if claimed == name]
        best = min(headings[n].rank for n in claiming)
        columns.of[name] = tuple(n for n in claiming if headings[n].rank == best)
    grouped = _REPEATED if Columns(columns.of).groups > 1 else ()
    for name, found in columns.of.items():
        if len(found) > 1 and name not in (*grouped, "description", "status"):
            columns.of[name] = found[:1]
            columns.rivals |= name not in ("name", "province", "country", "tax_id")
    return columns


def parse_chosen(table: Table, kind: str, typed: Mapping[str, str]) -> dict[str, list[str]]:
    """A column is named by its heading or its letter, and `A+B` adds two. Nothing clears it."""
    chosen: dict[str, list[str]] = {}
    for given, text in typed.items():
        name, text = given.strip().lower(), str(text).strip()
        name = "tax_id" if (name, kind) == ("issuer_tax_id", "purchases") else name
        name = _ALIASES.get(name, name)
        if found := _PER_RATE_FIELD.fullmatch(name):
            name = f"{found[1]}_{rate_text(parse_percent(found[2]))}"
        elif name not in (*FIELDS, "date_order", "credit_notes"):
            raise UsageError(
                "There is no field {given!r}. Use one of: {fields}, date_order, or a rate's "
                "own, such as base_21, vat_21 and total_21.",
                "bad_field",
                given=given[:40],
                fields=", ".join(FIELDS),
            )
        if name == "date_order":
            if text.lower() not in ("dmy", "mdy"):
                raise UsageError("date_order is dmy (the day first) or mdy.", "bad_choice")
            chosen[name] = [text.lower()]
        elif name == "credit_notes":
            if text.lower() not in ("subtract", "add"):
                raise UsageError(
                    "{typed!r} is not one of: {choices}.",
                    "bad_choice",
                    typed=text[:40],
                    choices="subtract, add",
                )
            chosen[name] = [text.lower()]
        elif name == "vat_rate" and re.fullmatch(r"[\d.,]+ ?%?", text):
            chosen |= {"vat_rate": [], "rate": [str(_legal_rate(text))]}
        else:
            whole = _keys_named(table, text)
            chosen[name] = whole or [_key_of(table, part) for part in text.split("+") if text]
    return chosen


def _legal_rate(text: str) -> int:
    if (rate := parse_percent(text)) not in rates.ever("IVA"):
        raise UsageError(
            "{text!r} is not an IVA rate. Write 21, 10, 4 or 0.", "bad_rate", text=text
        )
    return rate


def _keys_named(table: Table, text: str) -> list[str]:
    label = " ".join(words_in(text))
    keys = [key for key in table.keys if label and key.rpartition("#")[0] == label]
    if len(keys) > 1:
        raise UsageError(
            "Several columns are headed {text!r}. Name one by its letter.", text=text[:40]
        )
    return keys


def _key_of(table: Table, text: str) -> str:
    letters = [letters_of(column) for column in range(len(table.keys))]
    if named := _keys_named(table, text):
        return named[0]
    if (letter := text.strip().upper()) in letters:
        return table.keys[letters.index(letter)]
    known = [
        f"{x} {label[:40]!r}" for x, label in zip(letters, table.labels, strict=False) if label
    ]
    raise UsageError(
        "There is no column {text!r}. Give a heading or a letter: {known}.",
        text=text[:40],
        known=", ".join((known or letters)[:40]),
    )
