"""Tax ids, each with the block of text around it."""

import re
from dataclasses import dataclass, field

from facturas.domain import taxid
from facturas.reader.candidates.names import Name, names_in
from facturas.reader.candidates.sides import ANNOUNCES, Announced, announced_by, heading_of
from facturas.reader.captions import Caption, left_of
from facturas.reader.headings import Heading, Headings
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, Token, is_money, is_value

_PAPERS = ("number", "reference", "invoice", "order", "delivery_note")
_NOT_AN_ID = (*_PAPERS, "contract", "contact")
_MOST = 60


@dataclass(slots=True, eq=False)
class Mention:
    """One place where an id is printed."""

    token: Token
    caption: Caption
    labelled: bool
    above: list[Phrase] = field(default_factory=list)  # its block, nearest line first
    below: list[Phrase] = field(default_factory=list)
    heading: Announced | None = None
    on_row: Announced | None = None  # a heading further off, to the left
    concepts: frozenset[str] = frozenset()  # of the whole block
    webs: tuple[str, ...] = ()
    names: list[Name] = field(default_factory=list)  # in its block, the likeliest first

    @property
    def phrase(self) -> Phrase:
        return self.token.phrase

    @property
    def top(self) -> Phrase:
        return self.above[-1] if self.above else self.phrase

    @property
    def block(self) -> list[Phrase]:
        return [*self.above, self.phrase, *self.below]


@dataclass(slots=True, eq=False)
class Party:
    """One id with all its mentions, and the rest of the document for the clues to look at."""

    tax_id: str
    mentions: list[Mention]
    text: Text
    others: "list[Party]" = field(default_factory=list)
    withheld: bool = False  # the document withholds IRPF, and not on rent
    ticket: bool = False

    @property
    def name(self) -> Name | None:
        """The name that stands with the id. `choose.names` makes the final choice."""
        named = [mention for mention in self.mentions if mention.names]
        best = min(
            named, key=lambda m: (m.phrase.sheet.margin, len(m.phrase.text) > 60), default=None
        )
        return best.names[0] if best else None


def parties_in(headings: Headings, number: Token | None) -> list[Party]:
    text = headings.text
    parties: dict[str, Party] = {}
    for token, tax_id in _ids(text):
        heading = headings.over(token)
        caption = _caption(text, token, heading)
        labelled = _names_an_id(caption)
        if token is not number and (
            labelled or _stands_unlabelled(token, caption, heading.caption)
        ):
            party = parties.setdefault(tax_id, Party(tax_id, [], text))
            if len(party.mentions) < 4:
                party.mentions.append(_described(text, Mention(token, caption, labelled), tax_id))
    found = _without_prefixless_twins(parties)
    for party in found:
        party.others = [other for other in found if other is not party]
    return found


def _caption(text: Text, token: Token, heading: Heading) -> Caption:
    left = left_of(text, token.phrase, token.index, is_value)
    under_label = not token.index and not heading.row and heading.caption.has("tax_id")
    return heading.caption if under_label and not _names_an_id(left) else left


def _names_an_id(caption: Caption) -> bool:
    by_tax = caption.concepts[-1:] == ("vat",) or caption.concepts[-2:] == ("vat", "number")
    return not caption.skipped and (caption.has("tax_id") or by_tax)


def _stands_unlabelled(token: Token, left: Caption, head: Caption) -> bool:
    """It has an id's shape, and no caption makes it the code of something else."""
    if token.kind != "tax_id":
        return False
    with_country = token.text[:2].isalpha() and taxid.is_valid(token.name)
    if with_country and not left.has("invoice", "order", "delivery_note", "contract"):
        return True
    # Across the page, a caption is only level with it by chance.
    far = left.phrase and token.phrase.x0 - left.phrase.x1 > 16 * token.phrase.size
    captioned = not (left.noise or left.skipped or (far and taxid.is_valid(token.name)))
    if left.concepts and left.concepts[-1] in _NOT_AN_ID and captioned:
        return False
    if not token.index and head.has("item", *_PAPERS) and not (head.noise or head.has("customer")):
        return False
    alone = token.text == token.phrase.text and "/" not in token.text
    return alone or bool(taxid.is_valid(token.name))


def _ids(text: Text) -> list[tuple[Token, str]]:
    """Ids in a known shape, and any long code right after a tax-id label."""
    found = [(token, token.name) for token in text.all("tax_id")]
    codes = (*text.all("code"), *text.all("amount")) if text.says("tax_id") else ()
    for token in [t for t in codes if 8 <= t.end - t.start <= 18 and not is_money(t)]:
        before = text.before(token, 2) or _labels_around(text, token)
        prefix = before[-1].text if before and re.fullmatch("[A-Z]{2}", before[-1].text) else ""
        if before and before[0 if prefix else -1].concept == "tax_id":
            found.append((token, taxid.normalize(prefix + token.text)))
    return sorted(found, key=lambda pair: pair[0].place)[:_MOST]


def _labels_around(text: Text, token: Token) -> list[Token]:
    """The last word of the cell to its left and of the one above, a tax-id label last."""
    phrase = token.phrase
    beside = [cell for cell in phrase.leftwards()[:1] if phrase.x0 - cell.x1 < 16 * phrase.size]
    cells = beside + phrase.stacked(-1, token.span, 1)[:1]
    words = [text.of[c][-1] for c in cells if text.of[c] and not any(map(is_value, text.of[c]))]
    return sorted(words, key=lambda word: word.concept == "tax_id")


def _without_prefixless_twins(parties: dict[str, Party]) -> list[Party]:
    """A foreign firm prints its number both with and without its country's letters."""
    for tax_id in list(parties):
        fuller = next((p for p in parties.values() if p.tax_id[2:] == tax_id), None)
        if fuller:
            fuller.mentions += parties.pop(tax_id).mentions
    return list(parties.values())


def _described(text: Text, mention: Mention, tax_id: str) -> Mention:
    phrase, label = mention.phrase, mention.caption.phrase
    beside = label if label and mention.labelled and label in phrase.row else phrase
    span = Span(beside.x0, max(phrase.x1, beside.x0 + 6 * phrase.size))
    mention.heading = _own_side(text, mention)
    if not mention.heading:
        _add_lines_above(text, mention, span, tax_id)
    for line in phrase.block(1, span, 0.9, 5):
        another = announced_by(text, line[0]) in ("customer", "supplier")
        if another or _holds_other_id(text, line, tax_id):
            break
        mention.below += line
    for cell in phrase.leftwards()[:4]:
        if _holds_other_id(text, [cell], tax_id):
            break
        mention.on_row = mention.on_row or announced_by(text, cell)
    block = text.within((beside, *mention.block), 40)
    mention.concepts = frozenset(token.concept for token in block if token.concept)
    mention.webs = tuple(token.name for token in block if token.kind == "web")
    mention.names = _names(text, mention)
    return mention


def _add_lines_above(text: Text, mention: Mention, span: Span, tax_id: str) -> None:
    phrase = mention.phrase
    for line in phrase.block(-1, span, 2.2, 9):
        # Far to the left, it is the end of a long line of the block beside this one.
        beside = len(mention.above) > 1 and max(p.x0 for p in line) < span.x0 - 14 * phrase.size
        if beside or _holds_other_id(text, line, tax_id):
            return
        mention.heading = heading_of(text, line)
        near = mention.top.top - line[0].bottom < 1.5 * phrase.size
        mention.above += line[::-1] if near else []
        if mention.heading or not near:
            return


def _own_side(text: Text, mention: Mention) -> Announced | None:
    """`NIF cliente: ...` and `Cliente: Ejemplo SL, NIF ...` need no block."""
    caption = mention.caption
    sides = [ANNOUNCES[c] for c in caption.concepts if c in ANNOUNCES and not c.endswith("_range")]
    if sides and not (caption.noise or caption.skipped or caption.has("number", "reference")):
        return sides[-1]
    return announced_by(text, mention.phrase, mention.token.index)


def _holds_other_id(text: Text, line: list[Phrase], tax_id: str) -> bool:
    return any(t.kind == "tax_id" and t.name != tax_id for t in text.within(line, 40))


def in_a_grid(mention: Mention) -> bool:
    """It is one cell of a row of values under a row of headings."""
    phrase = mention.phrase
    own_caption = mention.on_row or mention.caption.phrase in phrase.row
    return len(phrase.row) > 3 and phrase.text == mention.token.text and not own_caption


def _names(text: Text, mention: Mention) -> list[Name]:
    if in_a_grid(mention):
        return []
    phrase = mention.phrase
    own = [name for name in names_in(text, phrase) if name.token.index < mention.token.index][-1:]
    # Under a heading of its own, the id may have its name on the line above.
    above = mention.above or phrase.stacked(-1, Span(phrase.x0, phrase.x1), 0.9)[:1]
    block = [name for line in (*above[::-1], *mention.below[:2]) for name in names_in(text, line)]
    beside = [] if mention.above else [n for p in phrase.leftwards()[:2] for n in names_in(text, p)]
    found = [name for name in (*own, *block, *beside) if name.is_firm or not name.in_prose]
    return sorted(found, key=lambda name: not name.is_firm)
