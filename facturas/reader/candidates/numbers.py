"""Codes that could be a document's number, once under each of their captions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from facturas.domain import taxid
from facturas.reader import places
from facturas.reader.candidates.serials import Serial, serial_at
from facturas.reader.captions import Caption, is_caption, left_of, words_before
from facturas.reader.headings import Headings
from facturas.reader.layout import Phrase, Span
from facturas.reader.pieces import PieceKind
from facturas.reader.tokens import Text, Token, is_money, is_value

INVOICE_WORDS = ("invoice", "correction", "refund", "simplified", "exchange")
# The concepts that may name a number. With any other, it is the number of something else.
NUMBERING = frozenset({*INVOICE_WORDS, "number", "series", "document", "copy", "date", "ticket"})
# Words that may describe the invoice itself, as in `Factura de servicio 12`.
DESCRIBING = frozenset({"other_date", "issue", "rent", "goods"})
_NAMING = (*INVOICE_WORDS, "number", "document", "copy", "corrected", "replaced", "receipt")
_KINDS: tuple[PieceKind, ...] = ("code", "amount", "tax_id", "date", "page")
_MOST = 400
_UNNAMED = 12  # codes that no known word names, kept so that a correction can point to them


@dataclass(slots=True, eq=False)
class Number:
    serial: Serial
    caption: Caption
    own_word: str  # the concept by which the document calls itself
    listed: bool  # one of several in its column
    among_items: bool
    away: bool  # other values, or half the page, lie between it and the caption
    caption_taken: bool  # the caption has another value, or is one
    inside_text: bool  # words come before it in its cell, and the caption is in another
    near_date_or_title: bool
    is_a_year: bool  # that of a date on the page, or the one before
    called_a_date: bool  # by any of its captions
    token: Token = field(init=False)
    printed: str = field(init=False)
    other_role: PieceKind | None = field(init=False)  # what else the whole of it reads as

    def __post_init__(self) -> None:
        token = self.token = self.serial.token
        self.printed = self.serial.printed
        is_id = token.kind == "tax_id" and taxid.is_valid(token.name)
        has_role = token.kind in ("date", "page") or is_money(token) or is_id
        self.other_role = token.kind if has_role and self.printed in token.text else None


def numbers_in(headings: Headings, own_word: str, title: Token | None) -> list[Number]:
    text = headings.text
    landmarks = [token.phrase for token in (*text.all("date")[:40], *filter(None, [title]))]
    days = [day for token in text.all("date")[:40] for day in token.day if day]
    years = {str(day.year - ago) for day in days for ago in (0, 1)}
    item_headings = places.item_headings(text)
    found: list[Number] = []
    for serial in _serials(headings):
        phrase, heading = serial.phrase, headings.over(serial.token)
        near = [other for other in landmarks if places.lines_between(phrase, other) < 4.5]
        captions = _captions(headings, serial)
        dated = any(caption.has("date") for caption in captions)
        among_items = heading.caption.items or _among_items(phrase, item_headings, title)
        for caption in captions:
            above = caption.relation == "above"
            number = Number(
                serial,
                caption,
                own_word,
                listed=above and heading.rows > 1 and _column_goes_on(text, serial),
                among_items=among_items,
                away=bool(heading.row) if above else _is_away(caption, phrase),
                caption_taken=_is_taken(headings, caption, serial),
                inside_text=caption.phrase is not phrase and _has_words_before(text, serial),
                is_a_year=serial.printed in years,
                called_a_date=dated,
                near_date_or_title=any(not _is_own(other, caption, serial) for other in near),
            )
            found.append(number)
    return found


def _serials(headings: Headings) -> Iterator[Serial]:
    """Most figures are nowhere near a word that could name them, and are not worth weighing."""
    text = headings.text
    lines = {(label.phrase.sheet, label.phrase.line) for label in text.labelled(*_NAMING)}
    near = {(sheet, line + step) for sheet, line in lines for step in (-1, 0, 1)}
    numbered = {label.phrase for label in text.labelled("number")}
    codes = [
        t for kind in _KINDS for t in text.all(kind) if _could_be_a_number(headings, t, numbered)
    ]
    named = [
        t
        for t in codes
        if (t.phrase.sheet, t.phrase.line) in near or headings.over(t).caption.has(*_NAMING)
    ]
    first_page = [t for t in codes[:_MOST] if t.phrase.sheet is text.sheets[0]]
    unnamed = [t for t in first_page if t.kind == "code" or _is_counter(t)]
    inside: set[Token] = set()  # the tail of a number is no number of its own
    for token in sorted({*named[:_MOST], *unnamed[:_UNNAMED]}, key=lambda t: t.place):
        if token not in inside and (serial := serial_at(headings, token)):
            inside.update(serial.parts)
            yield serial


def _could_be_a_number(headings: Headings, token: Token, numbered: set[Phrase]) -> bool:
    """An amount could only be one where the word `número` names it."""
    heading = headings.over(token)
    if (
        token.amount.currency
        or token.amount.has_unit
        or (heading.caption.items and heading.row > 2)
    ):
        return False
    if not is_money(token) or heading.caption.has("number"):
        return True
    return token.phrase in numbered or not numbered.isdisjoint(token.phrase.leftwards()[:1])


def _is_counter(token: Token) -> bool:
    return token.kind == "amount" and token.text.isdigit() and token.end == len(token.phrase.text)


def _captions(headings: Headings, serial: Serial) -> list[Caption]:
    text = headings.text
    left = left_of(text, serial.phrase, serial.first, lambda t: t.kind not in ("label", "words"))
    # Of two cells under one heading, only one may lie right below it.
    heads = [head for head in map(headings.over, serial.parts) if head.column]
    above = heads[0].caption if heads else None
    if heads[1:] and heads[0].column:  # the cells did not each take a part of it after all
        above = heads[0].column.caption
    if not left.concepts:
        left = words_before(text, serial.phrase, serial.first)
    return [caption for caption in (left, above) if caption and caption.phrase] or [left]


def _is_own(landmark: Phrase, caption: Caption, serial: Serial) -> bool:
    return landmark is caption.phrase is not serial.phrase or (
        landmark is serial.phrase and serial.token.kind == "date"
    )


def _among_items(phrase: Phrase, item_headings: list[Phrase], title: Token | None) -> bool:
    """Below the heading of the items, in a document that has its title above them."""
    title_above = title and not places.is_below(title.phrase, item_headings)
    return bool(title_above) and places.is_below(phrase, item_headings)


def _column_goes_on(text: Text, serial: Serial) -> bool:
    """A date, or a value with a label of its own, is another field and not a list's next row."""
    below = serial.phrase.stacked(1, serial.span, 4)[:1]
    first = text.within(below, 1)
    return bool(first) and not (first[0].kind in ("label", "words", "date") and first[0].end > 3)


def _is_away(caption: Caption, phrase: Phrase) -> bool:
    shared = caption.skipped == 1 and caption.has("date") and caption.has("number")
    if (caption.skipped and not shared) or not (label := caption.phrase):
        return bool(caption.skipped)
    gap = (phrase.x0 - label.x1) / phrase.size
    announces = caption.has("number") or label.text.endswith(":")
    return gap > (30 if announces else 16) or (gap > 8 and _in_a_block_of_its_own(phrase, label))


def _in_a_block_of_its_own(phrase: Phrase, label: Phrase) -> bool:
    """It is a line of an address: the lines aligned with it have no captions where it has one."""
    span = Span(phrase.x0, phrase.x1)
    lines = [line[0] for step in (-1, 1) for line in phrase.block(step, span, 1.2, 2)]
    aligned = [line for line in lines if abs(line.x0 - phrase.x0) < 0.5 * phrase.size]
    cells = [cell for line in aligned for cell in line.leftwards()[:1] if cell is not label]
    captioned = any(
        cell.x0 < label.x1 and label.x0 < cell.x1 and not cell.text[-1].isdigit() for cell in cells
    )
    return len(aligned) > 1 and not captioned


def _has_words_before(text: Text, serial: Serial) -> bool:
    before = text.of[serial.phrase][max(0, serial.first - 6) : serial.first]
    return any(token.words or token.concept for token in before)


def _is_taken(headings: Headings, caption: Caption, serial: Serial) -> bool:
    text, phrase = headings.text, caption.phrase
    if not phrase or phrase is serial.phrase:
        return False
    if caption.relation == "above":  # `Factura nº   12` names nothing below it
        beside = [cell for cell in phrase.rightwards()[:1] if cell.x0 - phrase.x1 < 10 * cell.size]
        announces = caption.has("number") or phrase.text.endswith(":")
        return announces and any(
            is_value(t) and not is_caption(text.of[t.phrase]) for t in text.within(beside, 1)
        )
    # `Factura` under the heading `Documento` is a value, and names nothing beside it.
    heading = headings.over(serial.token).caption
    return bool(heading.concepts) and any(
        heading.phrase in cell.row and text.concepts(cell)[:1] in (["document"], ["rate"])
        for cell in phrase.stacked(-1, Span(phrase.x0, phrase.x1), 1.5)
    )
