"""Doubts about who sold and who bought."""

from facturas.domain import taxid
from facturas.domain.invoice import compact
from facturas.reader.anchors import anchor_of
from facturas.reader.candidates.mentions import Party
from facturas.reader.captions import caption_of
from facturas.reader.choose.choices import Choices
from facturas.reader.choose.parties import anchor_of_party, solidity
from facturas.reader.clues import Weighed
from facturas.reader.doubts.grounds import Ground, Grounds
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, Token
from facturas.reader.weights import ENOUGH_FOR_LONE_ISSUER, FAIR, LEAD, LEAD_BETWEEN_PARTIES, STRONG


def _about(*parties: Weighed[Party]) -> Ground:
    return Ground(
        tuple(w.candidate.tax_id for w in parties), anchor_of_party(parties[-1].candidate)
    )


def one_party(choices: Choices) -> Grounds:
    """With one id there is nobody to compare it with: the other may be inside a picture."""
    found = [w for w in (choices.parties.issuer, choices.parties.recipient) if w]
    if (
        len(found) == 1
        and not choices.parties.others
        and -LEAD < found[0].score < ENOUGH_FOR_LONE_ISSUER
    ):
        yield _about(found[0])


def sides_unclear(choices: Choices) -> Grounds:
    issuer, recipient = choices.parties.issuer, choices.parties.recipient
    if issuer and recipient:
        close = issuer.score - recipient.score < LEAD_BETWEEN_PARTIES
        both_buyers = issuer.score < 0 and recipient.score > -STRONG
        if close or both_buyers or recipient.score >= STRONG:
            yield _about(issuer, recipient)


def _rivals_issuer(other: Weighed[Party], issuer: Weighed[Party] | None) -> bool:
    if not issuer:
        return False
    sounder = solidity(other.candidate) - solidity(issuer.candidate)
    return (other.score >= FAIR and sounder > 0) or (
        issuer.score - other.score < FAIR and sounder >= 0
    )


def two_issuers(choices: Choices) -> Grounds:
    issuer = choices.parties.issuer
    for other in choices.parties.others:
        if issuer and _rivals_issuer(other, issuer):
            yield _about(issuer, other)


def two_recipients(choices: Choices) -> Grounds:
    issuer, recipient = choices.parties.issuer, choices.parties.recipient
    for other in choices.parties.others:
        if recipient and not _rivals_issuer(other, issuer):
            sounder = solidity(other.candidate) - solidity(recipient.candidate)
            if not issuer or other.score - recipient.score - sounder < FAIR:
                yield _about(recipient, other)


def country_unknown(choices: Choices) -> Grounds:
    """An id of bare digits may be from the EU or from outside it, and the two are booked differently."""
    issuer = choices.parties.issuer
    if issuer and issuer.candidate.tax_id.isdigit() and not choices.parties.outside_eu:
        yield _about(issuer)


def id_caption_is_empty(choices: Choices) -> Grounds:
    """An id was lost, so those that are left may have moved into its place.

    Two ids with sound checksums leave no room for that, and a consumer's `NIF:` is often blank.
    """
    sides, text = (choices.parties.issuer, choices.parties.recipient), choices.text
    ids = [w.candidate.tax_id for w in sides if w]
    spanish_seller = bool(sides[0]) and taxid.country(ids[0]) == "ES"
    sound = all(map(taxid.is_valid, ids))
    if choices.type == "simplified_invoice" or (len(ids) == 2 and sound and spanish_seller):
        return
    buyer = [t.phrase for t in text.labelled("customer")[:12]] if sound and sides[0] else []
    for label in text.labelled("tax_id", "vat")[:40]:
        in_buyers_block = any(
            0 <= label.phrase.top - p.top < 9 * p.size and _level(p, label.phrase) for p in buyer
        )
        if _is_empty(text, label) and not in_buyers_block:
            caption = caption_of([label], label.phrase)
            yield Ground((label.text,), anchor_of(label, caption))
            return


def _level(heading: Phrase, line: Phrase) -> bool:
    return heading.sheet is line.sheet and abs(heading.x0 - line.x0) < 12 * line.size


def _is_empty(text: Text, label: Token) -> bool:
    phrase = label.phrase
    # `IVA:` announces an id only at the end of a longer caption.
    announces = label.concept == "tax_id" or (
        label.index and text.of[phrase][0].words and phrase.text.endswith(":")
    )
    rest = phrase.text[label.end :]
    beside = [cell for cell in phrase.rightwards()[:1] if cell.x0 - phrase.x1 < 16 * phrase.size]
    cells = beside + phrase.stacked(1, Span(phrase.x0, phrase.x1), 2.5)[:1]
    has_value = any(
        t.kind in ("tax_id", "code", "amount") and len(t.text) > 6
        for cell in cells
        for t in text.of[cell][:1]
    )
    return bool(announces) and not rest.strip(" .:") and not has_value


def buyers_id_lost(choices: Choices) -> Grounds:
    """An invoice to a firm carries its id, so in a picture OCR has missed it."""
    text, name = choices.text, choices.invoice.recipient_name
    if not name or choices.parties.recipient or choices.type == "simplified_invoice":
        return
    if text.from_ocr and any(piece.concept == "legal_form" for piece in text.pieces(name)):
        yield Ground((name,))


def id_left_over(choices: Choices) -> Grounds:
    """The buyer has no id, yet a sound one stands by itself, unused."""
    issuer = choices.parties.issuer
    if choices.parties.recipient or not issuer or choices.type == "simplified_invoice":
        return
    used = {issuer.candidate.tax_id, compact(choices.invoice.number or "")}
    for token in choices.text.all("tax_id")[:60]:
        alone = token.text == token.phrase.text and not token.phrase.sheet.margin
        if alone and token.name not in used and taxid.check_spanish(token.name).valid:
            yield Ground((token.name,))
            return


def self_billed(choices: Choices) -> Grounds:
    """The letterhead is the buyer's, so only a heading can tell the sides."""
    sides = (choices.parties.issuer, choices.parties.recipient)
    if choices.text.says("self_billed") and not any(
        w and abs(w.score) >= STRONG + FAIR for w in sides
    ):
        yield Ground()
