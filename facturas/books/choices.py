"""What a decision can say, and how each of its settings is typed in and shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from facturas.books.corrections import Value, one_of, parse_fields
from facturas.domain.errors import FieldError, UsageError
from facturas.domain.money import as_typed, parse_exchange_rate, parse_percent
from facturas.domain.periods import parse_day

Nature = Literal["goods", "services", "rent"]
Reach = Literal["document", "supplier", "client"]  # the last two make a decision a default


@dataclass(frozen=True, slots=True)
class Choices:
    """The names are released: the journal stores them, and answers show them."""

    accept: bool = False
    exclude: bool = False
    fields: Mapping[str, Value] = field(default_factory=dict)  # corrections to what was read
    # The settings, each with a row in SETTINGS. None means that nobody has decided.
    deductible: int | None = None
    received: str | None = None
    paid: str | None = None
    nature: Nature | None = None
    capital_good: bool | None = None
    exchange_rate: str | None = None  # units of the invoice's currency for one euro, as 1.1721
    category: str | None = None
    irpf_share: int | None = None

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Choices":
        return cls(**{name: stored[name] for name in _NAMES if name in stored})

    def as_stored(self) -> dict[str, Any]:
        """Only what was decided, with amounts in cents and percentages in hundredths."""
        marks = {"accept": self.accept, "exclude": self.exclude, "fields": dict(self.fields)}
        return {name: value for name, value in marks.items() if value} | self.settings

    def as_shown(self) -> dict[str, Any]:
        """Only what was decided, with amounts in euros and percentages as people write them."""
        shown = {name: _in_units(value) for name, value in self.as_stored().items()}
        if self.fields:
            shown["fields"] = {name: _in_units(value) for name, value in self.fields.items()}
        return shown

    @property
    def settings(self) -> dict[str, Any]:
        """Those that have been decided."""
        return {name: value for name in SETTINGS if (value := getattr(self, name)) is not None}

    def updated_by(self, later: "Choices") -> "Choices":
        """With a later decision's corrections and settings over these."""
        return replace(self, fields={**self.fields, **later.fields}, **later.settings)


@dataclass(frozen=True, slots=True)
class Setting:
    parse: Callable[[str], object]
    typed_as: Literal["percent", "number", "date", "option", "text"]
    options: tuple[str, ...] = ()
    may_be_default: bool = False  # for a supplier or a client
    neutral: str = ""  # as typed, the value that has the same effect as no decision


def _day(typed: str) -> str:
    return str(parse_day(typed))


def _yes_or_no(typed: str) -> bool:
    return one_of("yes", "no", "true", "false")(typed) in ("yes", "true")


def _name(typed: str) -> str:
    return typed.strip().lower()


SETTINGS = {
    "deductible": Setting(parse_percent, "percent", may_be_default=True, neutral="100"),
    "received": Setting(_day, "date"),
    "paid": Setting(_day, "date"),
    "nature": Setting(one_of(*get_args(Nature)), "option", get_args(Nature), may_be_default=True),
    "capital_good": Setting(_yes_or_no, "option", ("yes", "no")),
    "exchange_rate": Setting(parse_exchange_rate, "number"),
    "category": Setting(_name, "text", may_be_default=True),
    "irpf_share": Setting(parse_percent, "percent", may_be_default=True),
}
_NAMES = ("accept", "exclude", "fields", *SETTINGS)


def _in_units(value: object) -> object:
    return value / 100 if type(value) is int else value


def parse_choices(
    fields: Mapping[str, object], settings: Mapping[str, object], accept: bool, exclude: bool
) -> Choices:
    """From values as a person or a program types them. A setting of None is not given."""
    if accept and exclude:
        raise UsageError("A document cannot be both accepted and excluded. Choose one.")
    corrections = parse_fields({name: as_typed(value) for name, value in fields.items()})
    parsed: dict[str, Any] = {}
    for name, value in settings.items():
        try:
            if value is not None:
                parsed[name] = SETTINGS[name].parse(str(value))
        except UsageError as error:
            raise FieldError(name, error) from error
    return Choices(bool(accept), bool(exclude), corrections, **parsed)


def check_default(choices: Choices) -> None:
    """Raises unless the choices can hold for other documents than the one at hand."""
    allowed = {name for name, setting in SETTINGS.items() if setting.may_be_default}
    if choices.as_stored().keys() - allowed:
        raise UsageError(
            "A default can set only the percentages, the nature and the category.", "bad_default"
        )
