"""Tax ids: the Spanish NIF in its four forms (RGAT arts. 19-22), and foreign VAT numbers.

A checksum shows that an id is well formed, never that it was assigned.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from stdnum.es import cif, dni

TaxIdKind = Literal["DNI", "NIE", "NIF_KLM", "CIF"]

EU_PREFIXES = frozenset(
    {"AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "EL", "FI", "FR", "HR", "HU", "IE"}
    | {"IT", "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK", "XI"}
)
# The other member states by their ISO codes, as addresses have them.
EU_COUNTRIES = EU_PREFIXES - {"EL", "XI"} | {"GR"}
_SHAPES: dict[TaxIdKind, re.Pattern[str]] = {
    "DNI": re.compile(r"[0-9]{8}[A-Z]"),
    "NIE": re.compile(r"[XYZ][0-9]{7}[A-Z]"),
    "NIF_KLM": re.compile(r"[KLM][0-9]{7}[A-Z]"),
    "CIF": re.compile(r"[ABCDEFGHJNPQRSUVW][0-9]{7}[0-9A-Z]"),
}
# python-stdnum takes a digit or a letter from every entity; by convention these take only one.
_ENDS_IN_LETTER = "NPQRSW"
_ENDS_IN_DIGIT = "ABEH"


@dataclass(frozen=True, slots=True)
class Verdict:
    normalized: str
    valid: bool
    kind: TaxIdKind | None
    control: str | None = None  # what the last character should be, when it is wrong


def normalize(text: str) -> str:
    """Upper case, without separators or `ES`, and with leading zeros as the norm has them."""
    compact = re.sub(r"[\W_]", "", text).upper()
    if compact.startswith("ES") and len(compact) > 9:
        compact = compact[2:]
    if re.fullmatch(r"[0-9]{7}[A-Z]", compact):
        return "0" + compact
    if re.fullmatch(r"X0[0-9]{7}[A-Z]", compact):
        return "X" + compact[2:]
    return compact


@lru_cache(maxsize=4096)
def check_spanish(text: str) -> Verdict:
    nif = normalize(text)
    kind = next((kind for kind, shape in _SHAPES.items() if shape.fullmatch(nif)), None)
    if kind is None:
        return Verdict(nif, False, None)
    allowed = _controls(kind, nif[:8])
    if nif[8] not in allowed:
        return Verdict(nif, False, kind, " / ".join(allowed))
    # 00000000T and B00000000 pass the checksum, but programs print them for "no id".
    return Verdict(nif, bool(nif[kind != "DNI" : 8].strip("0")) or kind == "NIE", kind)


def _controls(kind: TaxIdKind, body: str) -> str:
    if kind == "CIF":
        both = cif.calc_check_digits(body)
        digit, letter = both[0], both[1]
        if body[0] in _ENDS_IN_LETTER:
            return letter
        return digit if body[0] in _ENDS_IN_DIGIT else digit + letter
    if kind == "NIE":
        return dni.calc_check_digit(str("XYZ".index(body[0])) + body[1:])
    return dni.calc_check_digit(body if kind == "DNI" else body[1:])


def as_in_vies(tax_id: str) -> str:
    """Greek VAT numbers start with EL, although many invoices print the ISO code GR."""
    return "EL" + tax_id[2:] if tax_id.startswith("GR") and tax_id[2:].isdigit() else tax_id


def country(tax_id: str) -> str | None:
    """`ES`, a foreign number's prefix (`EU` for the one-stop shop), or None if it shows none."""
    if check_spanish(tax_id).kind:
        return "ES"
    return as_in_vies(tax_id)[:2] if tax_id[:2].isalpha() and len(tax_id) > 6 else None


def iso_country(tax_id: str) -> str | None:
    """As `country`, but as an address would have it. A one-stop-shop number shows none."""
    prefix = country(tax_id)
    return {"EL": "GR", "XI": "GB", "EU": None}.get(prefix or "", prefix)


def in_other_eu_state(tax_id: str | None) -> bool:
    return tax_id is not None and country(tax_id) in EU_PREFIXES


def is_person(tax_id: str) -> bool:
    return check_spanish(tax_id).kind in ("DNI", "NIE", "NIF_KLM")


@lru_cache(maxsize=4096)
def is_valid(tax_id: str) -> bool | None:
    """Whether the checksum holds; None for an id whose scheme cannot be told."""
    prefix = country(tax_id)
    if prefix == "ES":
        return check_spanish(tax_id).valid
    if prefix == "CH":  # as a VAT number it would need its suffix, which is often left off
        from stdnum.ch import uid

        return uid.is_valid(tax_id[:12])
    if prefix in EU_PREFIXES or prefix in ("EU", "GB", "NO"):
        from stdnum import vatin
        from stdnum.eu import vat

        return vat.is_valid(as_in_vies(tax_id)) or vatin.is_valid(tax_id)
    return None
