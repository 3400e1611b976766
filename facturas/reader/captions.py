"""What a value is called by the words to its left."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from facturas.domain.findings import Relation
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import fold
from facturas.reader.tokens import Text, Token

REACH = 16  # the most tokens and cells that a caption is searched in
_OPEN_ENDS = (" de", " del", " la", " of", " y", " a", "/")


class Caption(NamedTuple):
    concepts: tuple[str, ...] = ()
    noise: int = 0  # words that are no label
    lead: int = 0  # those of them that come before the first label
    rates: tuple[int, ...] = ()
    tokens: tuple[Token, ...] = ()
    phrase: Phrase | None = None
    relation: Relation = "none"
    skipped: int = 0  # values between the caption and this one
    items: bool = False  # it heads a column of the table of items

    def has(self, *concepts: str) -> bool:
        for concept in self.concepts:  # noqa: SIM110  (it is called too often for a generator)
            if concept in concepts:
                return True
        return False

    def above(self, items: bool = False) -> "Caption":
        """The same words, as a heading."""
        return Caption(*self[:6], "above", self.skipped, items)

    def then(self, other: "Caption") -> "Caption":
        """This caption continued by another, as when it wraps to a second line."""
        return other._replace(
            concepts=self.concepts + other.concepts,
            noise=self.noise + other.noise,
            lead=self.lead if self.concepts else self.noise + other.lead,
            rates=self.rates + other.rates,
            tokens=self.tokens + other.tokens,
            relation="wrapped",
        )


NO_CAPTION = Caption()


def is_caption(tokens: list[Token]) -> bool:
    """Words, with no value of their own."""
    wordy = False
    for token in tokens:
        if token.kind in ("label", "words"):
            wordy = True
        elif token.amount.is_money or token.kind in ("date", "tax_id"):
            return False
    return wordy


def caption_of(tokens: Sequence[Token], phrase: Phrase, skipped: int = 0) -> Caption:
    concepts, rates, noise, lead = [], [], 0, 0
    for token in tokens:
        if token.concept:
            concepts.append(token.concept)
        elif token.words:
            noise += token.words
            lead += 0 if concepts else token.words
        elif token.kind == "percent":
            rates.append(token.rate)
    return Caption(
        tuple(concepts), noise, lead, tuple(rates), tuple(tokens), phrase, "left", skipped
    )


def left_of(text: Text, phrase: Phrase, index: int, ends: Callable[[Token], bool]) -> Caption:
    """The caption before token `index` of a phrase. It reaches back to a token that `ends` it."""
    found: list[Token] = []
    skipped = noise = 0
    named: Phrase | None = None
    tokens = text.of[phrase][max(0, index - REACH) : index]
    for cell in (phrase, *phrase.leftwards()[:REACH]):
        for token in reversed(tokens if cell is phrase else text.of[cell][-REACH:]):
            if token.words:
                noise += token.words
            elif token.concept:
                aside = token.concept == "rate" or (
                    token.concept == "copy" and ":" not in cell.text
                )
                named = cell if named or not aside else None
            elif ends(token):
                if named or noise > 1:
                    return caption_of(found[::-1], cell, skipped)
                skipped += 1
            found.append(token)
        if named or noise > 2:
            return _with_other_line(text, caption_of(found[::-1], cell, skipped), cell)
    return NO_CAPTION


def words_before(text: Text, phrase: Phrase, index: int) -> Caption:
    """The few words right before a token, whether or not the lexicon knows any of them."""
    cell = phrase if index else (phrase.leftwards() or [phrase])[0]
    tokens = text.of[cell][max(0, index - 4) : index] if cell is phrase else text.of[cell][-4:]
    first = len(tokens)
    while first and tokens[first - 1].kind in ("label", "words"):
        first -= 1
    return caption_of(tokens[first:], cell) if first < len(tokens) else NO_CAPTION


def runs_on(phrase: Phrase) -> bool:
    return phrase.text[0].islower() or phrase.text[0] == "("


def _is_cut_short(phrase: Phrase) -> bool:
    return fold(phrase.text[-4:]).endswith(_OPEN_ENDS)


def _with_other_line(text: Text, caption: Caption, cell: Phrase) -> Caption:
    """A caption that takes two lines is one caption, whichever of them its value is level with."""
    span = Span(cell.x0, cell.x1)
    for above in cell.stacked(-1, span, 0.6)[:1]:
        if (runs_on(cell) or _is_cut_short(above)) and _names_no_value(text, above, cell):
            return caption_of(text.of[above], cell).then(caption)
    if caption.concepts and not caption.noise and is_caption(text.of[cell]):
        for below in cell.stacked(1, span, 0.45)[:1]:
            rest = caption_of(text.of[below][:REACH], cell, caption.skipped)
            fits = runs_on(below) and len(below.text) < 3 * len(cell.text) and not rest.noise
            closes = (
                below.text.endswith(":") and ":" not in cell.text and rest.has("number", "invoice")
            )
            if (fits or closes or _is_cut_short(cell)) and _names_no_value(text, below, cell):
                return caption.then(rest)
    return caption


def _names_no_value(text: Text, line: Phrase, cell: Phrase) -> bool:
    after = [p for p in line.rightwards()[:1] if p not in cell.row]
    return is_caption(text.of[line]) and all(is_caption(text.of[p]) for p in after)
