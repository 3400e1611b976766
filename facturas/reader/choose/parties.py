"""Who sold and who bought. A swap shows in no sum, so it takes positive evidence."""

from dataclasses import dataclass, field

from facturas.domain import taxid
from facturas.domain.findings import Anchor
from facturas.domain.invoice import Option
from facturas.reader.anchors import anchor_of
from facturas.reader.candidates.mentions import Party
from facturas.reader.choose.notes import Notes
from facturas.reader.clues import Weighed, ranked
from facturas.reader.clues.parties import PARTY
from facturas.reader.tokens import Text
from facturas.reader.weights import FAIR, STRONG

_SMALL_PRINT = ("beside_registry_entry", "in_margin", "under_supplier_heading", "in_privacy_notice")


@dataclass(slots=True)
class ChosenParties:
    issuer: Weighed[Party] | None = None
    recipient: Weighed[Party] | None = None
    others: list[Weighed[Party]] = field(default_factory=list)  # that could be either
    outside_eu: bool = False  # the issuer plainly is


def choose_parties(text: Text, found: list[Party], notes: Notes) -> ChosenParties:
    found = [p for p in found if any(m.heading != "third_party" for m in p.mentions)]
    order = _without_second_ids(ranked(PARTY, found))
    chosen = _sides(order)
    _note("issuer_tax_id", chosen.issuer, order, 1, notes)
    _note("recipient_tax_id", chosen.recipient, order[::-1], -1, notes)
    chosen.outside_eu = _is_outside_eu(text, chosen)
    return chosen


def solidity(party: Party) -> int:
    """An id with a label and a sound checksum is a party's, and not some other code."""
    labelled = any(mention.labelled for mention in party.mentions)
    return FAIR * labelled + FAIR * bool(taxid.is_valid(party.tax_id))


def _without_second_ids(order: list[Weighed[Party]]) -> list[Weighed[Party]]:
    """A foreign seller that is registered for Spanish IVA prints its home country's id as well."""
    sellers = [w for w in order if w.score >= 0]
    registered = [w for w in sellers if _is_non_resident(w.candidate.tax_id)]
    at_home = [w for w in sellers if w not in registered and _is_foreign(w.candidate.tax_id)]
    return [w for w in order if w not in at_home] if registered else order


def _is_non_resident(tax_id: str) -> bool:
    country = taxid.country(tax_id)
    return bool(taxid.is_valid(tax_id)) and (
        country == "EU" or (country == "ES" and tax_id[0] in "NW")
    )


def _is_foreign(tax_id: str) -> bool:
    return taxid.country(tax_id) != "ES"


def _sides(order: list[Weighed[Party]]) -> ChosenParties:
    if not order:
        return ChosenParties()
    first = order[0]
    rest = [w for w in order[1:] if _may_be_recipient(w, first)]
    if not rest:
        return ChosenParties(issuer=first) if first.score > 0 else ChosenParties(recipient=first)
    last = min(rest, key=lambda w: w.score - solidity(w.candidate))
    if first.score <= -STRONG:  # both are customers' ids, such as the payer's and the holder's
        return ChosenParties(recipient=last, others=[first])
    return ChosenParties(first, last, [w for w in rest if w is not last])


def _may_be_recipient(other: Weighed[Party], issuer: Weighed[Party]) -> bool:
    """A second id in the issuer's own small print is its branch's, its parent's or its bank's."""
    if not solidity(other.candidate) and other.score > -STRONG:
        return False
    return other.score < STRONG or issuer.score - other.score < FAIR or not other.has(*_SMALL_PRINT)


def anchor_of_party(party: Party) -> Anchor:
    mention = party.mentions[0]
    return anchor_of(mention.token, mention.caption, party.tax_id)


def _note(
    name: str, chosen: Weighed[Party] | None, order: list[Weighed[Party]], sign: int, notes: Notes
) -> None:
    """The clues count for the issuer, so `sign` turns them round for the recipient."""
    notes.offer(name, (Option(p.tax_id, anchor_of_party(p), sign * score) for score, p, _ in order))
    if chosen:
        rival = next((w.candidate.tax_id for w in order if w is not chosen), None)
        clues = tuple((clue, sign * weight) for clue, weight in chosen.clues)
        notes.printed(name, chosen.candidate.mentions[0].token, clues, rival)


def _is_outside_eu(text: Text, chosen: ChosenParties) -> bool:
    if chosen.issuer and (country := taxid.country(chosen.issuer.candidate.tax_id)):
        return country != "ES" and country not in taxid.EU_PREFIXES
    buyer = chosen.recipient.candidate if chosen.recipient else None
    theirs = {phrase for mention in buyer.mentions for phrase in mention.block} if buyer else set()
    if buyer and (
        name := buyer.name
    ):  # the issuer's own line may stand right above the buyer's name
        theirs = {phrase for phrase in theirs if phrase.line >= name.token.phrase.line}
    labels = text.labelled("outside_eu")
    return any(label.phrase not in theirs and len(label.phrase.text) < 70 for label in labels)
