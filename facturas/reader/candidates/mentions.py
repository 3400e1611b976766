"""Tax ids, each with the block of text around it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from facturas.domain import taxid
from facturas.reader.captions import (
    NO_HEADING,
    Caption,
    Headings,
    caption_of,
    is_money,
    is_value,
    left_of,
)
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import squash
from facturas.reader.tokens import Text, Token

Side = Literal["supplier", "customer", "delivery_address", "third_party", "customer_number"]
_SIDES: dict[str, Side] = {
    "supplier": "supplier",
    "party_or_range": "supplier",
    "customer": "customer",
    "addressee_or_range": "customer",
    "delivery_address": "delivery_address",
    "third_party": "third_party",
}
_NOT_AN_ID = ("number", "reference", "invoice", "order", "delivery_note", "contract", "contact")
_MOST = 60
Name = tuple[Token, str, bool]  # where it starts, its text, and whether it ends in a legal form


@dataclass(slots=True, eq=False)
class Mention:
    """One place where an id is printed."""

    token: Token
    caption: Caption
    labelled: bool
    above: list[Phrase] = field(default_factory=list)  # its block, nearest line first
    below: list[Phrase] = field(default_factory=list)
    heading: Side | None = None
    on_row: Side | None = None  # a heading further off, to the left
    concepts: frozenset[str] = frozenset()  # of the whole block
    webs: tuple[str, ...] = ()
    name: Token | None = None
    name_text: str | None = None

    @property
    def phrase(self) -> Phrase:
        return self.token.phrase

    @property
    def top(self) -> Phrase:
        return self.above[-1] if self.above else self.phrase


@dataclass(slots=True, eq=False)
class Party:
    """One id with all its mentions, and the rest of the document for the clues to look at."""

    tax_id: str
    mentions: list[Mention]
    text: Text
    others: "list[Party]" = field(default_factory=list)
    withheld: bool = False  # the document withholds IRPF
    ticket: bool = False

    @property
    def named(self) -> Mention | None:
        named = [m for m in self.mentions if m.name_text]
        return min(
            named, key=lambda m: (m.phrase.sheet.margin, len(m.phrase.text) > 60), default=None
        )


def side_of(text: Text, phrase: Phrase, before: int | None = None) -> Side | None:
    """Which party a phrase announces, if it is a heading and not a sentence that names one."""
    tokens = text.of[phrase][:before]
    for position, token in enumerate(tokens[:5]):
        if (token.kind == "words" and (position or token.value > 1)) or is_value(token):
            return None
        if token.kind != "label" or token.value not in _SIDES:
            continue
        if _opens_a_name(text, token):
            return None
        earlier = {t.value for t in tokens[:position] if t.kind == "label"}
        rest = tokens[position + 1 : position + 3]
        if earlier - {"number", "reference", "name", "address", "tax_id", "invoice"}:
            return None
        if token.value.endswith("_or_range") and (position or any(map(is_value, rest))):
            return None
        if position and tokens[0].kind == "words" and rest:
            return None
        numbered = earlier & {"number", "reference"} or (
            len(rest) > 0
            and all(
                t.kind in ("amount", "code") or t.value in ("number", "reference") for t in rest
            )
        )
        if numbered and "tax_id" not in earlier:
            return "customer_number" if token.value == "customer" else None
        return _SIDES[token.value]
    return None


def _opens_a_name(text: Text, token: Token) -> bool:
    """`Distribuidora del Sur, S.A.` is a firm; `Distribuidora: Redes, S.A.` is a third party."""
    phrase = token.phrase
    return (
        token.value == "third_party"
        and ":" not in phrase.text
        and "legal_form" in text.concepts(phrase)
    )


def parties_in(text: Text, headings: Headings, number: Token | None) -> list[Party]:
    parties: dict[str, Party] = {}
    for token, tax_id in _ids(text):
        caption = left_of(text, token.phrase, token.index, is_value)
        head = headings.of.get(token, NO_HEADING)
        if (
            not caption.has("tax_id")
            and not token.index
            and not head.row
            and head.caption.has("tax_id")
        ):
            caption = head.caption
        labelled = not caption.skipped and (
            caption.has("tax_id")
            or "vat" in caption.concepts[-1:]
            or caption.concepts[-2:] == ("vat", "number")
        )
        if token is number or not (
            labelled or _stands_unlabelled(token, tax_id, caption, head.caption)
        ):
            continue
        party = parties.setdefault(tax_id, Party(tax_id, [], text))
        if len(party.mentions) < 4:
            party.mentions.append(_described(text, Mention(token, caption, labelled), tax_id))
    found = _without_prefixless_twins(parties)
    for party in found:
        party.others = [other for other in found if other is not party]
    return found


def _stands_unlabelled(token: Token, tax_id: str, caption: Caption, head: Caption) -> bool:
    coded = (
        caption.concepts[-1:]
        and caption.concepts[-1] in _NOT_AN_ID
        and not caption.noise
        and not caption.skipped
    )
    if (
        coded
        or token.kind != "tax_id"
        or (
            not token.index
            and head.has("item", *_NOT_AN_ID[:5])
            and not head.noise
            and not head.has("customer")
        )
    ):
        return False
    return bool(taxid.is_valid(tax_id)) or (
        token.index == 0 and token.text == token.phrase.text and "/" not in token.text
    )


def _ids(text: Text) -> list[tuple[Token, str]]:
    """Ids in a known shape, and any long code right after a tax-id label."""
    found = [(token, token.value) for token in text.all("tax_id")]
    labelled = [
        t
        for t in (*text.all("code"), *text.all("amount"))
        if 8 <= t.end - t.start <= 18 and not is_money(t)
    ]
    for token in labelled if text.says("tax_id") else ():
        before = text.of[token.phrase][max(0, token.index - 2) : token.index]
        if not before:
            cells = token.phrase.leftwards()[:1] + token.phrase.stacked(-1, token.span, 1)[:1]
            before = [
                text.of[c][-1] for c in cells if text.of[c] and not any(map(is_value, text.of[c]))
            ]
            before.sort(key=lambda t: t.value == "tax_id")
        prefix = before[-1].text if before and re.fullmatch("[A-Z]{2}", before[-1].text) else ""
        if before and before[-1 if not prefix else 0].value == "tax_id":
            found.append((token, taxid.normalize(prefix + token.text)))
    return sorted(found, key=lambda pair: pair[0].place)[:_MOST]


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
    for line in phrase.block(-1, span, 2.2, 9) if not mention.heading else ():
        if _holds_other_id(text, line, tax_id):
            break
        if len(mention.above) > 1 and max(p.x0 for p in line) < span.x0 - 14 * phrase.size:
            break  # the end of a long line of the block beside this one
        mention.heading = _heading(text, line)
        near = (mention.top.top - line[0].bottom) < 1.5 * phrase.size
        if mention.heading or not near:
            mention.above += line if near else []
            break
        mention.above += line[::-1]
    for line in phrase.block(1, span, 0.9, 5):
        if _holds_other_id(text, line, tax_id) or side_of(text, line[0]) in (
            "customer",
            "supplier",
        ):
            break
        mention.below += line
    for cell in phrase.leftwards()[:4]:
        if _holds_other_id(text, [cell], tax_id):
            break
        mention.on_row = mention.on_row or side_of(text, cell)
    block = [
        token for p in (*mention.above, beside, phrase, *mention.below) for token in text.of[p][:40]
    ]
    mention.concepts = frozenset(token.value for token in block if token.kind == "label")
    mention.webs = tuple(token.value for token in block if token.kind == "web")
    _name(text, mention, taxid.is_person(tax_id))
    return mention


def _own_side(text: Text, mention: Mention) -> Side | None:
    """`NIF cliente: ...` and `Cliente: Ejemplo SL, NIF ...` need no block."""
    caption = mention.caption
    sides = [_SIDES[c] for c in caption.concepts if c in _SIDES and not c.endswith("_range")]
    if (
        sides
        and not caption.noise
        and not caption.skipped
        and not caption.has("number", "reference")
    ):
        return sides[-1]
    return side_of(text, mention.phrase, mention.token.index)


def _holds_other_id(text: Text, line: list[Phrase], tax_id: str) -> bool:
    return any(t.kind == "tax_id" and t.value != tax_id for p in line for t in text.of[p][:40])


def _heading(text: Text, line: list[Phrase]) -> Side | None:
    for phrase in line:
        if side := side_of(text, phrase):
            return side
    # `Cliente:` may hang to the left of the block's first line.
    for cell in line[0].leftwards()[:1]:
        bare = not caption_of(text.of[cell], cell).noise and not any(map(is_value, text.of[cell]))
        under = cell.stacked(1, Span(cell.x0, cell.x1), 1)
        if bare and line[0].x0 - cell.x1 < 8 * cell.size and (not under or text.concepts(under[0])):
            return side_of(text, cell)
    return None


def _name(text: Text, mention: Mention, is_person: bool) -> None:
    phrase = mention.phrase
    if (
        len(mention.phrase.row) > 3
        and mention.phrase.text == mention.token.text
        and not mention.on_row
        and mention.caption.phrase not in phrase.row
    ):
        return  # a cell of a grid: what surrounds it is other fields
    lines = [*phrase.leftwards()[:2], *mention.above[::-1], *mention.below[:2]]
    own = name_in(text, phrase, mention.token.index)
    names = [found for line in lines if (found := name_in(text, line))]
    if own and (own[2] or not mention.above or (mention.heading and side_of(text, phrase))):
        names.insert(0, own)
    in_block = [n for n in names if n[2] or n[0].phrase not in phrase.row or not mention.above]
    if in_block:
        # A legal form marks a name; the nearest to the id is the party's own, not its brand.
        firms = [n for n in in_block if n[2] and n[0].phrase not in phrase.leftwards()] or [
            n for n in in_block if n[2] and not mention.above
        ]
        # A sole trader's block opens with the shop's sign, and gives the holder's name below.
        people = [n for n in in_block if is_person and _has_given_name(text, n[1])]
        mention.name, mention.name_text, _ = (people or firms or in_block)[0]


def _has_given_name(text: Text, name: str) -> bool:
    return any(squash(word) in text.given_names for word in name.split())


def name_in(text: Text, phrase: Phrase, before: int | None = None) -> Name | None:
    """The name that a phrase starts with, less its label."""
    tokens = text.of[phrase][:before][:24]
    start = 0
    while (
        start < len(tokens)
        and tokens[start].kind == "label"
        and tokens[start].value in (*_SIDES, "name", "privacy")
        and not _opens_a_name(text, tokens[start])
    ):
        start += 1
    if (
        start
        and tokens[start - 1].value == "name"
        and not side_of(text, phrase)
        and ":" not in phrase.text
        and start < len(tokens)
    ):
        start = 0  # `Empresa Ejemplo SL`
    first = tokens[start - 1].end if start else 0
    tokens = tokens[start:]
    form = next(
        (n for n, t in enumerate(tokens) if t.kind == "label" and t.value == "legal_form" and n),
        None,
    )
    if form is not None:
        ends = [
            t
            for t in tokens[:form]
            if (is_value(t) and t.end - t.start > 4) or t.value in ("registry", "privacy")
        ]
        first = ends[-1].end if ends else first
        end = tokens[form].end
        end += len(phrase.text[end : end + 4].partition(" ")[0].rstrip(",:;)-"))
    else:
        stop = next(
            (n for n, t in enumerate(tokens) if is_value(t) or t.value in _NOT_IN_NAMES),
            len(tokens),
        )
        words = [t for t in tokens[:stop] if t.kind == "words"]
        if not words or (stop < len(tokens) and tokens[stop].kind in ("amount", "code")):
            return None
        end = tokens[stop].start if stop < len(tokens) else tokens[-1].end
    name = re.split(
        r" [·|•–—] |: | \((?=[^)]*$)", phrase.text[first:end].strip(" :,-–—·|/(").lstrip(". ")
    )
    chosen = name[-1] if form is not None else name[0]
    if (
        not 3 <= len(chosen) <= 70
        or phrase.text.endswith(":")
        or (form is None and (chosen[0].islower() or _is_prose(phrase)))
        or not squash(chosen)
    ):
        return None
    return tokens[0], chosen.strip(), form is not None


def _is_prose(phrase: Phrase) -> bool:
    return sum(word.text.islower() for word in phrase.words[:12]) > 6


_NOT_IN_NAMES = frozenset(
    {
        "tax_id",
        "address",
        "contact",
        "registry",
        "invoice",
        "simplified",
        "correction",
        "date",
        "number",
        "page",
        "privacy",
        "spain",
    }
    | {
        "due",
        "order",
        "reference",
        "total",
        "item",
        "customer",
        "supplier",
        "delivery_note",
        "third_party",
    }
)
