"""What a person says of a payee, a rented property or a payroll, checked and made into a fact."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from stdnum.es import referenciacatastral

from facturas.books.facts import Fact
from facturas.books.payees import EVERYONE, NO_REFERENCE, PAYEE, PAYROLL, PREMISES
from facturas.books.returns.payee_rows import KEY_RATES
from facturas.domain import places, taxid
from facturas.domain.errors import Joined, Sentence, Term, UsageError
from facturas.domain.invoice import compact
from facturas.domain.money import as_typed, parse_amount, parse_percent
from facturas.domain.periods import YEARS, Period, is_year, name_of
from facturas.inbox.access.arguments import checked_text, own_id

Amount = str | int | float
Check = Callable[[str], Any]
_FORAL = ("01", "20", "31", "48")  # these provinces keep land registries of their own
_NO_HOUSE_NUMBER = ("SN", "SINNUMERO")


def _refused(typed: str, what: Sentence) -> UsageError:
    return UsageError("{typed!r} is not {what}.", typed=typed[:60], what=what)


def _matching(pattern: str, what: Sentence) -> Callable[[str], str]:
    def check(typed: str) -> str:
        if not re.fullmatch(pattern, typed.upper()):
            raise _refused(typed, what)
        return typed.upper()

    return check


def _between(low: int, high: int, what: Sentence) -> Callable[[str], int]:
    def check(typed: str) -> int:
        if not re.fullmatch("[0-9]{1,7}", typed) or not low <= int(typed) <= high:
            raise _refused(
                typed, Sentence("{what}, from {low} to {high}", what=what, low=low, high=high)
            )
        return int(typed)

    return check


def _province(typed: str) -> str:
    if not (code := places.province_of(typed)):
        raise _refused(typed, Sentence("a province. Give its name, its two digits or a postcode"))
    return code


def _key(typed: str) -> str:
    key = compact(typed)
    if (key := key[:1] + key[1:].zfill(2)) not in KEY_RATES:
        raise _refused(
            typed,
            Sentence(
                "a key of modelo 190 for invoices: {key_rates}",
                key_rates=", ".join(sorted(KEY_RATES)),
            ),
        )
    return key


def _person(typed: str) -> str:
    if not taxid.is_person(tax_id := own_id(typed)):
        raise _refused(typed, Sentence("a person's tax id"))
    return tax_id


def _five_digits(what: Sentence) -> Check:
    """A postcode and a municipality's code both begin with their province's."""

    def check(typed: str) -> str:
        code = typed.zfill(5)
        if not re.fullmatch("[0-9]{4,5}", typed) or not places.province_of_postcode(code):
            raise _refused(
                typed,
                Sentence("{what}: five digits, of which the first two are the province", what=what),
            )
        return code

    return check


def _house(typed: str) -> str:
    if compact(typed) in _NO_HOUSE_NUMBER:
        return "S/N"
    return _matching("[0-9]{1,5}", Sentence("a house's number: up to five digits, or S/N"))(typed)


_OF_PAYEE: dict[str, Check] = {
    "name": str,
    "province": _province,
    "key": _key,
    "birth_year": _between(1900, YEARS[-1], Sentence("a year of birth")),
    "family": _between(1, 3, Sentence("a family situation")),
    "spouse": _person,
    "contract": _between(1, 4, Sentence("a kind of contract")),
    "disability": _between(0, 3, Sentence("a degree of disability")),
}
_OF_PREMISES: dict[str, Check] = {
    "share": parse_percent,
    "street_type": _matching(
        "[A-ZÑ]{2,5}", Sentence("INE's code for a kind of street, such as CL or AV")
    ),
    "street": str,
    "number": _house,
    "floor": str,
    "door": str,
    "municipality": str,
    "municipality_code": _five_digits(Sentence("INE's code for a municipality")),
    "postcode": _five_digits(Sentence("a postcode")),
}


def _checked(given: Mapping[str, object], checks: Mapping[str, Check]) -> dict[str, Any]:
    texts = {name: checked_text(name, as_typed(v), 200).strip() for name, v in given.items()}
    return {name: checks[name](text) for name, text in texts.items() if text}


def _party(typed: str) -> str:
    tax_id = taxid.as_in_vies(taxid.normalize(checked_text("tax_id", typed, 100)))
    return tax_id if taxid.in_other_eu_state(tax_id) and taxid.is_valid(tax_id) else own_id(typed)


def payee_fact(taxpayer: str, party: str, given: Mapping[str, object]) -> Fact:
    tax_id = _party(party)
    if not (value := _checked(given, _OF_PAYEE)):
        raise UsageError("Give at least one of: {of_payee}.", of_payee=", ".join(_OF_PAYEE))
    return Fact(PAYEE, taxpayer, tax_id, value, value)


def premises_fact(taxpayer: str, party: str, reference: str, given: Mapping[str, object]) -> Fact:
    tax_id, value = own_id(party), _checked(given, _OF_PREMISES)
    provinces = {value[name][:2] for name in ("postcode", "municipality_code") if name in value}
    # A few villages get their post from the next province, so two provinces are no error.
    reference = _reference(reference, is_foral=not provinces.isdisjoint(_FORAL))
    shown = value | ({"share": value["share"] / 100} if "share" in value else {})
    stored = {"party": tax_id, "reference": reference, **value}
    return Fact(PREMISES, taxpayer, f"{tax_id} {reference}", stored, shown)


def _reference(typed: str, is_foral: bool) -> str:
    reference = compact(checked_text("reference", typed, 100))
    if reference.lower() == NO_REFERENCE:
        return NO_REFERENCE
    if referenciacatastral.is_valid(reference):
        return reference
    if is_foral and re.fullmatch("[A-Z0-9]{1,20}", reference):
        return reference
    raise UsageError(
        "{typed!r} is not a cadastral reference: it has 20 characters, and the last two check "
        "the rest. For a Basque or Navarrese one, give the postcode too. If it has none, give "
        "{no_reference!r}.",
        typed=typed[:60],
        no_reference=NO_REFERENCE,
    )


def payroll_fact(
    taxpayer: str,
    period: Period,
    employee: str | None,
    people: int | None,
    amounts: Mapping[str, Amount | None],
) -> Fact:
    """`amounts` are `gross`, `withheld` and `social_security`, in euros."""
    cents = {name: parse_amount(as_typed(v)) for name, v in amounts.items() if v is not None}
    if "gross" not in cents:
        raise UsageError("Give the gross pay. It is 0 if nothing was paid.")
    gross, needed = cents["gross"], ["withheld", *["social_security"] * bool(employee)]
    if lacking := [name for name in needed if gross and name not in cents]:
        names = Joined(" and ", (Term(name.replace("_", " ")) for name in lacking))
        raise UsageError("Give {names} too, even if it is 0.", names=names)
    withheld, contributions = cents.get("withheld", 0), cents.get("social_security", 0)
    if min(cents.values()) < 0 or withheld + contributions > gross:
        raise UsageError(
            "No amount of a payroll is negative, nor is more taken off than the gross."
        )
    if employee and people is not None:
        raise UsageError("Give either an employee, or the number of people in the staff's totals.")
    if not employee and is_year(period):
        raise UsageError("A year's pay is for modelo 190, which lists each employee. Give one.")
    if not employee and gross:
        people = _between(1, 999_999, Sentence("the number of people paid"))(as_typed(people))
    who = _person(employee) if employee else EVERYONE
    value = {
        "period": [str(period.first), str(period.last)],
        "employee": who,
        "gross": gross,
        "withheld": withheld,
        "contributions": contributions,
        "people": 1 if employee else people or 0,
    }
    shown = {name: each / 100 for name, each in cents.items()} | (
        {"people": people} if people else {}
    )
    return Fact(PAYROLL, taxpayer, f"{name_of(period)} {who}".strip(), value, shown)
