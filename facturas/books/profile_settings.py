"""How each setting of a profile is typed in, checked and shown."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any, TypeVar

from facturas.books.facts import Fact
from facturas.books.profile import KIND, SETTING_NAMES, IncomeTax, Profile, Scheme
from facturas.domain import taxid
from facturas.domain.errors import FieldError, Sentence, Term, UsageError
from facturas.domain.invoice import compact
from facturas.domain.money import as_typed, parse_amount, parse_percent
from facturas.domain.periods import name_of, parse_filing_period

_SCHEMES: dict[Scheme, str] = {
    "general": "GENERAL REGIMENGENERAL",
    "surcharge": "SURCHARGE RE RECARGO RECARGOEQUIVALENCIA RECARGODEEQUIVALENCIA",
    "exempt": "EXEMPT EXENTO EXENTA",
    "other": "OTHER OTRO OTROS SIMPLIFICADO REGIMENSIMPLIFICADO REAGP",
}
_INCOME_TAX: dict[IncomeTax, str] = {
    "simplified": "SIMPLIFIED SIMPLIFICADA DIRECTASIMPLIFICADA ESTIMACIONDIRECTASIMPLIFICADA EDS",
    "normal": "NORMAL DIRECTANORMAL ESTIMACIONDIRECTANORMAL EDN",
    "modules": "MODULES MODULOS OBJETIVA ESTIMACIONOBJETIVA EO",
    "none": "NONE NINGUNO NINGUNA SINACTIVIDAD",
    "other": "OTHER OTRO OTRA",
}
_YES, _NO = (
    ("YES", "Y", "SI", "S", "X", "1", "TRUE", "VERDADERO"),
    ("NO", "N", "0", "FALSE", "FALSO"),
)
_IN_HUNDREDTHS = (
    "prorrata",
    "final_prorrata",
    "opening_credit",
    "previous_income",
    "previous_withheld",
)
_Word = TypeVar("_Word", bound=str)


def _choice(spellings: Mapping[_Word, str]) -> Callable[[str], str]:
    def parse(typed: str) -> str:
        for choice, words in spellings.items():
            if compact(typed) in words.split():
                return choice
        raise UsageError(
            "{typed!r} is not one of: {spellings}.",
            "bad_choice",
            typed=typed,
            spellings=", ".join(spellings),
        )

    return parse


def _flag(typed: str) -> bool:
    if compact(typed) not in (*_YES, *_NO):
        raise UsageError("{typed!r} is neither yes nor no.", "bad_choice", typed=typed)
    return compact(typed) in _YES


def _monthly(typed: str) -> bool:
    words = {"MENSUAL": True, "MONTHLY": True, "TRIMESTRAL": False, "QUARTERLY": False}
    return words[compact(typed)] if compact(typed) in words else _flag(typed)


def _prorrata(typed: str) -> int:
    if (rate := parse_percent(typed)) % 100:
        raise UsageError(
            "A prorrata is a whole percentage, rounded up (LIVA 104): {typed} would be {rate}.",
            "bad_percent",
            typed=typed,
            rate=rate // 100 + 1,
        )
    return rate


def _credit(typed: str) -> int:
    if (cents := parse_amount(typed)) < 0:
        raise UsageError("Write a credit with no sign, as box 110 has it.", "bad_amount")
    return cents


def _credit_parts(typed: str) -> list[tuple[str, int]]:
    parts = {}
    for part in filter(str.strip, typed.split(";")):
        named, equals, amount = part.partition("=")
        if not equals:
            raise UsageError(
                "Write {part!r} as PERIOD=EUROS, such as 2025-Q4=300.", part=part.strip()
            )
        if (period := parse_filing_period(named)) in parts:
            raise UsageError("{period} is given twice.", period=name_of(period))
        parts[period] = _credit(amount)
    return [(name_of(period), parts[period]) for period in sorted(parts, key=lambda p: p.last)]


def _since(typed: str) -> str:
    """A spreadsheet turns a month into the date of its first day."""
    return str(parse_filing_period(re.sub(r"^(\d{4}-\d\d)-01$", r"\1", typed)).first)


def _number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(typed: str) -> int:
        if not (typed.isascii() and typed.isdigit() and lowest <= int(typed) <= highest):
            raise UsageError(
                "{typed!r} is not a whole number from {lowest} to {highest}.",
                typed=typed,
                lowest=lowest,
                highest=highest,
            )
        return int(typed)

    return parse


def _phone(typed: str) -> str:
    found = re.fullmatch(r"(?:\+34|0034|34)?([0-9]{9})", re.sub(r"[\s.()-]", "", typed))
    if not found:
        raise UsageError(
            "{typed!r} is not a Spanish phone number, which has 9 digits.", typed=typed
        )
    return found[1]


def _email(typed: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", typed):
        raise UsageError("{typed!r} is not an e-mail address.", typed=typed)
    return typed


def _iban(typed: str) -> str:
    from stdnum import iban

    if not iban.is_valid(number := compact(typed).removeprefix("IBAN")):
        raise UsageError("{typed!r} is not a valid IBAN. Check its digits.", typed=typed)
    return number


_PARSERS: dict[str, Callable[[str], object]] = {
    "scheme": _choice(_SCHEMES),
    "monthly": _monthly,
    "prorrata": _prorrata,
    "final_prorrata": _prorrata,
    "opening_credit": _credit,
    "credit_from": _credit_parts,
    "since": _since,
    **dict.fromkeys(("refund", "redeme", "cash_basis", "sii"), _flag),
    **dict.fromkeys(("exempt_from_390", "direct_debit"), _flag),
    "company_code": _number(1, 99_999),
    "account_digits": _number(4, 12),
    **dict.fromkeys(("surnames", "given_name", "contact"), str),
    "phone": _phone,
    "email": _email,
    "iban": _iban,
    "income_tax": _choice(_INCOME_TAX),
    "previous_income": parse_amount,
    "previous_withheld": parse_percent,
    **dict.fromkeys(("first_year", "home_loan", "ceuta_melilla"), _flag),
    **dict.fromkeys(("letting_business", "social_security"), _flag),
}


def parse_settings(typed: Mapping[str, object], clear: Iterable[str] = ()) -> dict[str, Any]:
    """As a profile's fact stores them. A value of None is not given."""
    given = {name: value for name, value in typed.items() if value is not None}
    cleared = [name.removeprefix("--").replace("-", "_") for name in clear]
    for name in (*given, *cleared):
        if name not in _PARSERS:
            raise UsageError(
                "A profile has no {name!r}. It has: {setting_names}.",
                "bad_field",
                name=name[:40],
                setting_names=", ".join(SETTING_NAMES),
            )
        if name in given and name in cleared:
            raise UsageError(
                "{name} cannot be both given and cleared. Choose one.", name=Term(name)
            )
    parsed = {name: _parsed(name, value) for name, value in given.items()}
    return parsed | dict.fromkeys(cleared)


def _parsed(name: str, value: object) -> object:
    if name == "credit_from" and isinstance(value, Mapping):  # as an answer gives it
        value = ";".join(f"{period}={as_typed(euros)}" for period, euros in value.items()) or ";"
    whole = isinstance(value, float) and value.is_integer()
    text = " ".join((f"{value:.0f}" if whole else as_typed(value)).split())
    try:
        if not text:
            raise UsageError("It is empty. To take it back, clear it.", "bad_empty")
        if len(text) > 200 or not text.isprintable():
            raise UsageError("Write one line of at most 200 characters.", "bad_text")
        return _PARSERS[name](text)
    except UsageError as error:
        raise FieldError(name, error) from error


def check_profile(profile: Profile, year: int) -> None:
    """Raises if its settings contradict each other."""
    if profile.first_year and (profile.previous_income or profile.previous_withheld):
        problem = Sentence(
            "If {year} is its first year, it had no income in {before}. Clear one of them.",
            year=year,
            before=year - 1,
        )
        raise FieldError("first_year", UsageError(problem))
    for period, _ in profile.credit_from:
        if parse_filing_period(period).last >= date(year, 1, 1):
            problem = Sentence(
                "The credit on 1 January {year} cannot have arisen in {period}.",
                year=year,
                period=period,
            )
            raise FieldError("credit_from", UsageError(problem))
    if (known := sum(cents for _, cents in profile.credit_from)) > (profile.opening_credit or 0):
        problem = Sentence(
            "Its parts add up to {known:.2f}, which is over the opening credit of {credit:.2f}.",
            known=known / 100,
            credit=(profile.opening_credit or 0) / 100,
        )
        raise FieldError("credit_from", UsageError(problem))


def shown(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With amounts in euros, and percentages as people write them."""
    found = dict(settings)
    for name in _IN_HUNDREDTHS:
        if found.get(name) is not None:
            found[name] /= 100
    if found.get("credit_from") is not None:
        found["credit_from"] = {period: cents / 100 for period, cents in found["credit_from"]}
    return found


def as_fact(taxpayer: str, year: int, settings: Mapping[str, Any]) -> Fact:
    if settings.get("income_tax") not in (None, "none") and not taxid.is_person(taxpayer):
        problem = Sentence(
            "{taxpayer} is not a person, so it pays no IRPF and files no modelo 130.",
            taxpayer=taxpayer,
        )
        raise FieldError("income_tax", UsageError(problem))
    listed = {name: value for name, value in shown(settings).items() if value is not None}
    if cleared := [name for name, value in settings.items() if value is None]:
        listed["clear"] = cleared
    return Fact(KIND, taxpayer, str(year), settings, listed)
