"""Clues for a name as one party's."""

from dataclasses import dataclass

from facturas.domain import taxid
from facturas.reader import places
from facturas.reader.candidates.mentions import Party
from facturas.reader.candidates.namings import Naming
from facturas.reader.clues import Clues
from facturas.reader.lexicon import squash
from facturas.reader.tokens import Text


@dataclass(slots=True)
class Seat:
    """The issuer's or the recipient's place, which one name is to fill."""

    text: Text
    is_issuer: bool
    party: Party | None
    sites: list[str]
    beside_id: set[str]  # the keys of the names in the blocks of its id
    beside_other_id: set[str]
    firms: set[str]  # the keys of all firms but the other party

    @property
    def is_company(self) -> bool:
        tax_id = self.party.tax_id if self.party else ""
        return taxid.check_spanish(tax_id).kind == "CIF" and tax_id[0] in "AB"

    @property
    def is_person(self) -> bool:
        return bool(self.party and taxid.is_person(self.party.tax_id))


Seated = tuple[Naming, Seat]


def _under_its_heading(seated: Seated) -> bool:
    naming, seat = seated
    return naming.heading == ("supplier" if seat.is_issuer else "customer")


def _beside_its_id(seated: Seated) -> bool:
    return seated[0].key in seated[1].beside_id


def _of_a_person(seated: Seated) -> bool:
    """A sole trader's block opens with the shop's sign, and gives the holder's name below."""
    naming, seat = seated
    if naming.name.is_firm or not seat.is_person:
        return False
    return not seat.text.lexicon.given_names.isdisjoint(map(squash, naming.name.text.split()))


def _in_address_window(seated: Seated) -> bool:
    naming, seat = seated
    addressed = naming.heading in ("delivery_address", "customer_number") or (
        naming.in_head and naming.phrase.sheet.across(naming.phrase.x0) > 0.42
    )
    return not seat.is_issuer and naming.opens_address and addressed


def _opens_the_page(seated: Seated) -> bool:
    naming, seat = seated
    phrase = naming.phrase
    at_top = naming.in_head and phrase.sheet.depth(phrase) < 5 and not naming.heading
    stands_out = phrase.sheet.across(phrase.x0) < 0.42 or places.relative_size(phrase) > 1.2
    return seat.is_issuer and at_top and stands_out


def _signs_the_page(seated: Seated) -> bool:
    naming, seat = seated
    phrase = naming.phrase
    at_an_edge = naming.name.is_firm and (phrase.sheet.margin or places.in_footer(phrase))
    return seat.is_issuer and (naming.in_legal_notice or at_an_edge) and not naming.heading


def _only_firm_left(seated: Seated) -> bool:
    naming, seat = seated
    return seat.firms == {naming.key} and seat.is_company


def _with_no_party(seated: Seated) -> bool:
    """Many documents name no buyer, so a name needs a reason to be one's."""
    unannounced = not _under_its_heading(seated) and not _in_address_window(seated)
    return not seated[1].is_issuer and not seated[1].party and unannounced


def _of_the_other_party(seated: Seated) -> bool:
    naming, seat = seated
    theirs = (
        ("customer", "delivery_address", "customer_number") if seat.is_issuer else ("supplier",)
    )
    beside_theirs = naming.key in seat.beside_other_id - seat.beside_id
    return naming.heading in theirs or (beside_theirs and not _under_its_heading(seated))


def _is_prose(seated: Seated) -> bool:
    """A name in lower case is believed only under its heading."""
    name = seated[0].name
    uncapitalised = name.text[0].islower() and not _under_its_heading(seated)
    return not name.is_firm and (name.in_prose or uncapitalised)


NAME: Clues[Seated] = {
    "name_under_its_heading": _under_its_heading,
    "name_beside_its_id": _beside_its_id,
    "name_captioned": lambda s: s[0].name.captioned and s[0].in_head,
    "name_has_legal_form": lambda s: s[0].name.is_firm,
    "name_of_a_person": _of_a_person,
    "name_opens_an_address": lambda s: s[0].opens_address,
    "name_in_address_window": _in_address_window,
    "name_opens_the_page": _opens_the_page,
    "name_signs_the_page": _signs_the_page,
    "name_is_the_site": lambda s: s[0].is_site,
    "name_only_firm_left": _only_firm_left,
    "name_spells_the_site": lambda s: s[1].is_issuer and s[0].name.spells(s[1].sites),
    "name_repeated": lambda s: s[0].times > 1,
    "name_is_one_word": lambda s: " " not in s[0].name.text,
    "name_with_no_party": _with_no_party,
    "name_of_a_firm_for_a_person": lambda s: s[0].name.is_firm and s[1].is_person,
    "name_of_the_other_party": _of_the_other_party,
    "name_of_a_third_party": lambda s: s[0].heading == "third_party",
    "name_is_a_place": lambda s: s[0].is_place,
    "name_is_prose": _is_prose,
}
