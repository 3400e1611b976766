"""What a document's sentences and items say of its tax, on paper and in an e-invoice alike."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Literal, cast

from facturas.domain import places, taxid
from facturas.domain.invoice import Invoice, Legend
from facturas.domain.places import plain

_SENTENCE_END = re.compile(r"(?<=\w{4}|\w\w\w\))[.;] |\n")
_REACH = 120  # characters
# Goods for the EU are under reverse charge too, so the narrower legend comes first.
_FOR_A_BASE: tuple[Legend, ...] = ("margin_scheme", "eu_goods", "export", "reverse_charge")


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("legends.toml").read_text(encoding="utf-8"))


def _pattern(lines: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z\d])(?:{'|'.join(lines.splitlines())})(?![a-z\d])")


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {name: _pattern(lines) for name, lines in _tables()[table].items()}


@cache
def _any_of(table: str) -> re.Pattern[str]:
    return _pattern("\n".join(_tables()[table].values()))


def is_asserted(before: str, after: str) -> bool:
    """Whether the words around a legend leave it said of this invoice, and not just mentioned."""
    words = _patterns("words")
    sentence = _SENTENCE_END.split(plain(before[-_REACH:]))[-1]
    rest = _SENTENCE_END.split(plain(after[:_REACH]))[0]
    return not (
        words["denial"].search(sentence)
        or words["mention"].search(sentence)
        or words["disclaimer"].match(rest)
    )


def _asserted(table: Literal["schemes", "reasons"], texts: Iterable[str]) -> set[Legend]:
    said = plain("\n".join([" ".join(text.split()) for text in texts]))
    if not (first := _any_of(table).search(said)):  # most pages state none, and one pass shows it
        return set()
    return {
        cast(Legend, name)
        for name, pattern in _patterns(table).items()
        for found in pattern.finditer(said, first.start())
        if is_asserted(
            said[max(0, found.start() - _REACH) : found.start()],
            said[found.end() : found.end() + _REACH],
        )
    }


def schemes_in(texts: Iterable[str]) -> set[Legend]:
    found = _asserted("schemes", texts)
    return found | {"margin_scheme"} if "travel_scheme" in found else found


def reasons_in(texts: Iterable[str]) -> set[Legend]:
    """Why a base bears no tax."""
    return _asserted("reasons", texts)


def of_items(descriptions: Sequence[str]) -> set[Legend]:
    """One item is enough to show rent, goods or an asset. `services` takes all of them."""
    words, items = _patterns("words"), [plain(item[:200]) for item in descriptions]
    shown: dict[Legend, bool] = {
        "rent": any(map(words["rent"].search, items)),
        "goods": any(map(words["goods"].search, items)),
        "services": bool(items) and all(map(words["services"].search, items)),
        "asset": any(words["asset"].search(i) and not words["upkeep"].search(i) for i in items),
    }
    return {legend for legend, holds in shown.items() if holds}


def why_untaxed(texts: Sequence[str]) -> Legend | None:
    """The one legend of a base, from the reason that is given for it."""
    found = schemes_in(texts) | reasons_in(texts)
    return next((legend for legend in _FOR_A_BASE if legend in found), None)


def fitting(found: set[Legend], invoice: Invoice) -> tuple[Legend, ...]:
    """Without those that its amounts rule out."""
    ruled_out: dict[Legend, bool] = {
        "one_stop_shop": not invoice.vat_total,
        "retailer_scheme": bool(invoice.surcharge),  # then it is the buyer's scheme
        "services": all(line.amount for line in invoice.vat),  # it only places an untaxed base
        "deferred_import": True,  # only customs can state it
    }
    return tuple(sorted(legend for legend in found if not ruled_out.get(legend)))


def with_one_stop_shop(invoice: Invoice, names_other_state: bool = False) -> Invoice:
    """A Spanish seller's tax is another state's if it names that state, or the scheme and such a buyer.

    A shop prints that it is in the scheme on every invoice, also on those for buyers at home.
    """
    buyer = invoice.recipient_country or taxid.iso_country(invoice.recipient_tax_id or "")
    taxed = bool(invoice.vat_total) and invoice.tax_system == "IVA"
    stated = "one_stop_shop" in invoice.legends
    rest = set(invoice.legends) - {"one_stop_shop"}
    if taxed and (names_other_state or (stated and places.in_other_eu_state(buyer))):
        return replace(
            invoice, tax_system="foreign", legends=tuple(sorted({*rest, "one_stop_shop"}))
        )
    if (taxed and not buyer) or invoice.legends == tuple(sorted(rest)):
        return invoice
    return replace(invoice, legends=tuple(sorted(rest)))
