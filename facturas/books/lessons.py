"""A lesson: what one decision teaches about a counterparty's other invoices in the same layout."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from facturas.domain.findings import Anchor, Finding
from facturas.domain.invoice import Invoice, Layout, Reading

# The doubts that a layout causes on every invoice, so that one accept can answer for all.
# Any other is about one document: a stamp, a blurred figure, a sign, an advance.
HARMLESS = frozenset(
    {"untitled", "two_types", "caption_without_value", "number_missing", "self_billed"}
    | {"one_party", "sides_unclear", "two_issuers", "two_recipients", "id_left_over"}
    | {"two_totals", "total_unsure", "vat_unsure", "withholding_unnamed", "scale_unclear"}
    | {"vat_left_over", "base_left_over", "irpf_left_over", "surcharge_left_over"}
    | {
        "country_unknown",
        "no_tax_shown",
        "two_taxes",
        "tax_unnamed",
        "whose_vat",
        "which_dollar",
        "may_not_be_euros",
    }
)
# The fields that a lesson finds by their anchors, and the doubts that finding them answers.
PICKED = {
    "invoice_number": (
        "two_numbers",
        "number_unsure",
        "number_is_something_else",
        "number_missing",
        "caption_without_value",
    ),
    "issue_date": ("two_dates", "date_unsure", "caption_without_value"),
    "total": ("total_unsure",),
}
OF_THE_KIND = ("document_type", "sign")  # checks that speak of what the document is

Waiver = tuple[str, str, str, str]  # a doubt's check, message, caption and constant values


@dataclass(frozen=True, slots=True)
class Pick:
    """Where a field is printed."""

    places: tuple[tuple[Anchor, ...], ...]  # each place that showed the value, by all its captions
    overrules: bool  # the reader had chosen another value

    @property
    def caption(self) -> str:
        return next((anchor.caption for place in self.places for anchor in place), "")


@dataclass(frozen=True, slots=True)
class Lesson:
    """It holds no amount, number or date: only where they are printed."""

    parties: str  # see `parties_of`
    client: str  # whose folder the document lay in
    layout: Layout
    issuer: str | None
    recipient: str | None
    name: str  # the issuer's, which must be printed if its id is not
    type_as_read: str
    type: str = ""  # empty unless she settled it
    sides: bool = False  # it says who sold, since the reader did not know
    names: Mapping[str, str] = field(default_factory=dict)  # by field
    restated: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # as read, and as it is
    picks: Mapping[str, Pick] = field(default_factory=dict)
    waived: frozenset[Waiver] = frozenset()
    receipt: bool = False  # it is no invoice, but it counts
    number: int = 0  # of its decision, once that is stored

    @property
    def taxpayers(self) -> set[str]:
        return {each for each in (self.client, self.issuer, self.recipient) if each}

    def as_stored(self) -> dict[str, Any]:
        stored = asdict(self) | {"waived": sorted(self.waived)}
        del stored["number"]
        return stored

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], number: int) -> "Lesson":
        picks = {
            name: Pick(
                tuple(tuple(Anchor(**anchor) for anchor in place) for place in pick["places"]),
                pick["overrules"],
            )
            for name, pick in stored["picks"].items()
        }
        typed = {
            "layout": Layout(**{name: tuple(each) for name, each in stored["layout"].items()}),
            "restated": {name: tuple(pair) for name, pair in stored["restated"].items()},
            "picks": picks,
            "waived": frozenset(map(tuple, stored["waived"])),
        }
        return cls(**{**stored, **typed}, number=number)


def parties_of(reading: Reading, client: str) -> str:
    """What a lesson and its documents have in common before it is applied. Empty if none can be.

    A ticket names only its seller, so its buyer is the folder's client.
    """
    if not reading.layout or reading.problem:
        return ""
    invoice = reading.invoice or Invoice()
    ids = sorted(filter(None, (invoice.issuer_tax_id, invoice.recipient_tax_id)))
    names_its_owner = invoice.recipient_tax_id or client in ids
    return "|".join(ids) + ("" if names_its_owner else f"@{client}")


def waiver_of(doubt: Finding) -> Waiver:
    constant = doubt.id in ("parties", "currency", *OF_THE_KIND)  # the others' values are amounts
    values = " ".join(map(str, doubt.values)) if constant else ""
    return doubt.id, doubt.says, doubt.anchor.caption if doubt.anchor else "", values


def may_be_harmless(doubt: Finding, reading: Reading) -> bool:
    if doubt.says == "number_missing":  # in a picture, it may have been lost
        return reading.origin != "ocr"
    if doubt.says == "two_types":  # with no anchor, a stamp or a series says so
        return bool(doubt.anchor) or doubt.values not in (("proforma",), ("credit_note",))
    return doubt.says in HARMLESS


def is_answered_by_pick(doubt: Finding, name: str) -> bool:

    return doubt.id == name and doubt.says in PICKED[name]
