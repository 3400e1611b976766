"""Dates, once under each of their captions."""

from dataclasses import dataclass

from facturas.reader import places
from facturas.reader.candidates.numbers import INVOICE_WORDS, Number
from facturas.reader.captions import Caption, caption_of, left_of, words_before
from facturas.reader.headings import Heading, Headings
from facturas.reader.tokens import Text, Token, is_value

_DATING = ("date", "issue", "due", "operation", "other_date", "corrected")
_MOST = 400


@dataclass(slots=True, eq=False)
class Dated:
    token: Token
    caption: Caption
    own_word: str  # the concept by which the document calls itself
    away: bool  # the caption is another value's, or this one has a better
    listed: bool  # one of several in its column
    in_range: bool  # `del 01/07 al 31/07`
    timed: bool  # a time of day stands beside it
    in_head: bool
    below_total: bool
    near_number: bool
    level_with_number: bool
    follows_number: bool  # `Nº 12 de 15/11/2026`
    after_original: bool  # in a grid, next to the number of the invoice corrected


def dates_in(
    headings: Headings,
    numbers: list[Number],
    number: Number | None,
    total: Token | None,
    own_word: str,
) -> list[Dated]:
    text, found = headings.text, []
    corrected = (n for n in numbers if n.caption.has("corrected") and not n.away)
    originals = {n.token.phrase for n in corrected if n.caption.relation == "above"}
    item_headings = places.item_headings(text)
    own = number.token.phrase if number else None
    for token in text.all("date")[:_MOST]:
        phrase, heading = token.phrase, headings.over(token)
        if number and token is number.token and len(text.all("date")) > 1:
            continue
        neighbours = text.before(token, 1) + text.after(token, 1)
        for caption, away in _captions(text, token, heading):
            dated = Dated(
                token,
                caption,
                own_word,
                away,
                listed=_is_listed(text, token, caption, heading),
                in_range=any(other.kind == "date" for other in neighbours),
                timed=_has_time(text, token),
                in_head=places.in_head(text, phrase) and not places.is_below(phrase, item_headings),
                below_total=total is not None and places.is_below(phrase, [total.phrase]),
                near_number=own is not None and places.lines_between(phrase, own) < 4.5,
                level_with_number=own is not None and phrase in own.row,
                follows_number=number is not None
                and number.serial.parts[-1] in text.before(token, 1),
                after_original=not originals.isdisjoint(phrase.leftwards()[:1]),
            )
            found.append(dated)
    return found


def _captions(text: Text, token: Token, heading: Heading) -> list[tuple[Caption, bool]]:
    """Each caption, and whether it is too far away to be this date's."""
    left, above = _left(text, token), heading.caption
    in_cell = left.phrase is token.phrase and bool(left.concepts)
    shared = left.has("date") and left.has("number")
    left_away = bool(left.skipped) and not in_cell and not shared
    plain_left = left.has(*_DATING) and not left.noise and (heading.row or left.has("date"))
    heads = above.has(*_DATING) and not in_cell and (left_away or not plain_left)
    found = [(left, left_away or heads)] if left.concepts else []
    found += [(above, not heads)] if above.concepts else []
    if all(away for _, away in found):
        unknown = words_before(text, token.phrase, token.index)
        found.append((unknown if unknown.phrase or above.concepts or heading.row else above, False))
    return found


def _left(text: Text, token: Token) -> Caption:
    before = text.before(token, 12)
    if (
        before
        and before[-1].concept
        and (before[-1].text[0].islower() or _heads_other_paper(before))
    ):
        return caption_of(before, token.phrase)  # `Albarán 77 de fecha ...` is one caption
    return left_of(text, token.phrase, token.index, is_value)


def _heads_other_paper(tokens: list[Token]) -> bool:
    """`Albarán 77 Fecha ...`, unlike `Pedido 77 Fecha factura ...`."""
    return tokens[0].concept in ("delivery_note", "order", "quote") and not any(
        token.concept in (*INVOICE_WORDS, "issue") for token in tokens
    )


def _is_listed(text: Text, token: Token, caption: Caption, heading: Heading) -> bool:
    if caption.relation != "above":
        return heading.caption.items and not caption.has(*_DATING)
    below = token.phrase.stacked(1, token.span, 1)[:1]
    date_below = [t.kind for t in text.within(below, 2)] == ["date"]
    return bool(heading.row) or caption.items or date_below


def _has_time(text: Text, token: Token) -> bool:
    after = text.after(token, 2) or text.within(token.phrase.rightwards()[:1], 2)
    return any(other.kind == "time" for other in (*text.before(token, 1), *after))
