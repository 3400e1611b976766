"""Where each party is, by the address that stands with its id, its name or its heading."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from facturas.domain import places, taxid
from facturas.domain.invoice import SOME_THIRD_COUNTRY, Invoice
from facturas.reader.candidates.mentions import Party
from facturas.reader.candidates.sides import announced_by
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, is_money

_ADDRESS_LINES = 6
Block = list[Phrase]


def with_countries(
    text: Text, invoice: Invoice, issuer: Party | None, recipient: Party | None
) -> Invoice:
    buyers = [*_beside_id(text, recipient), *_under_name(text, invoice)]
    taken = {phrase for block in buyers for phrase in block}
    sellers = [[p for p in block if p not in taken] for block in _beside_id(text, issuer)]
    buyer = _place(buyers, invoice.recipient_tax_id)
    if not buyer and not recipient and any("outside_eu" in text.concepts(p) for p in taken):
        buyer = SOME_THIRD_COUNTRY  # by a legal form such as `LLC`
    seller = _place(sellers, invoice.issuer_tax_id)
    return replace(
        invoice,
        issuer_country=seller,
        recipient_country=buyer,
        issuer_province=(
            _province(sellers) if seller in places.SPAIN else _in_letterhead(text, invoice, taken)
        ),
        recipient_province=_province(buyers) if buyer in places.SPAIN else None,
    )


def _in_letterhead(text: Text, invoice: Invoice, buyers: set[Phrase]) -> str | None:
    """For a Spanish seller whose id is in the small print, away from its name and address."""
    name, blocks = invoice.issuer_name, []
    if not name or taxid.country(invoice.issuer_tax_id or "") != "ES":
        return None
    for top in [phrase for phrase in text.of if phrase.text == name][:1]:
        span = Span(top.x0, max(top.x1, top.x0 + 6 * top.size))
        below = (line[0] for line in top.block(1, span, 1.2, _ADDRESS_LINES))
        own = takewhile(
            lambda p: p not in buyers and _goes_on(text, p, invoice.recipient_tax_id), below
        )
        blocks.append(list(own))
    return _province(blocks) if _place(blocks, invoice.issuer_tax_id) in places.SPAIN else None


def _province(blocks: list[Block]) -> str | None:
    """None if its addresses disagree: only one of them is its tax domicile."""
    found = {places.province_of_address([p.text for p in block]) for block in blocks} - {None}
    return found.pop() if len(found) == 1 else None


def _place(blocks: list[Block], tax_id: str | None) -> str | None:
    spanish = taxid.country(tax_id or "") == "ES"
    found = (places.of_address([phrase.text for phrase in block], spanish) for block in blocks)
    return next(filter(None, found), None)


def _beside_id(text: Text, party: Party | None) -> Iterator[Block]:
    for mention in party.mentions if party else ():
        if mention.heading == "delivery_address":
            continue
        # Above its name, the block may run into the other party's address.
        first = min((name.token.phrase.line for name in mention.names[:1]), default=0)
        above = [phrase for phrase in mention.above[::-1] if phrase.line >= first]
        yield [*above, mention.phrase, *takewhile(lambda p: _goes_on(text, p), mention.below)]


def _under_name(text: Text, invoice: Invoice) -> Iterator[Block]:
    """For a buyer with no id, or whose id is printed away from its address."""
    headings = [
        label.phrase
        for label in text.labelled("customer")[:10]
        if announced_by(text, label.phrase) == "customer"
    ]
    name = invoice.recipient_name
    named = [phrase for phrase in text.of if name and name in phrase.text][:2]
    for top in dict.fromkeys(headings[:2] + named):
        if any(announced_by(text, p) == "delivery_address" for p in _above(top)):
            continue
        span = Span(top.x0, max(top.x1, top.x0 + 6 * top.size))
        below = (line[0] for line in top.block(1, span, 1.2, _ADDRESS_LINES))
        yield [top, *takewhile(lambda p: _goes_on(text, p, invoice.issuer_tax_id), below)]


def _above(phrase: Phrase) -> Block:
    return [phrase, *phrase.stacked(-1, Span(phrase.x0, phrase.x1), 1.2)]


def _goes_on(text: Text, phrase: Phrase, other_id: str | None = None) -> bool:
    """An address ends at another heading, at the other party's id, or where the items begin."""
    return announced_by(text, phrase) in (None, "customer_number") and not any(
        is_money(token) or (token.kind == "tax_id" and token.name == other_id)
        for token in text.of[phrase]
    )
