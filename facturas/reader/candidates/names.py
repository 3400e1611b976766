"""The stretches of a phrase that could be a party's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from facturas.reader.candidates.sides import ANNOUNCES, opens_a_name
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import fold, squash
from facturas.reader.once import once
from facturas.reader.tokens import Text, Token, is_value

_CAPTIONS = (*ANNOUNCES, "name", "privacy")
# What may follow a name on its line. After any other label of these kinds, the line is a caption.
_AFTER_A_NAME = frozenset({"tax_id", "address", "contact", "registry", "spain"})
_NOT_IN_NAMES = _AFTER_A_NAME | frozenset(
    {"invoice", "simplified", "correction", "date", "number", "page", "privacy", "due", "order"}
    | {"total", "item", "customer", "supplier", "delivery_note", "third_party", "document", "copy"}
    | {"delivery_address", "department", "vat", "amount", "payable", "prepaid", "reverse_charge"}
)
_BREAK = re.compile(r"[:·|•“\"«]| [-–—/] |\((?=[^)]*$)|(?<=[a-záéíóú]{5})\. |\b\d{5,}\b|^\d{3,} ?-")
_SECTION = re.compile(r"(?:datos|dades|dados|dati|informacio|detalle|condicion)")
_CONNECTORS = {"de", "del", "la", "las", "los", "y", "e", "i", "&", "di", "da", "do", "en", "+"}
_MOST_WORDS = 8
_MOST_TOKENS = 60


class Name(NamedTuple):
    token: Token  # its first
    text: str
    span: Span
    is_firm: bool  # it ends in a legal form
    captioned: bool  # as in `Razón social: ...`
    in_prose: bool

    @property
    def stem(self) -> str:
        return squash(" ".join(self.text.split()[:2]))

    def spells(self, sites: list[str]) -> bool:
        if not sites:
            return False
        words = [word for word in map(squash, self.text.split()) if len(word) > 4]
        return any(word in site for word in words for site in sites[:20])


@once
def names_in(text: Text, phrase: Phrase) -> list[Name]:
    """Each firm that a phrase names; failing that, the name that it starts with."""
    tokens = text.of[phrase][:_MOST_TOKENS]
    return list(_firms(text, phrase, tokens)) or list(_plain_name(text, phrase, tokens))


def _firms(text: Text, phrase: Phrase, tokens: list[Token]) -> Iterator[Name]:
    earliest = 0
    for form in [t for t in tokens if t.concept == "legal_form" and _is_written_as_a_form(t)]:
        if form.start < earliest:
            continue
        start = _start_of_firm(text, tokens, earliest, form)
        earliest = _end_of_form(tokens, form)
        name = _name(text, tokens, start, earliest, is_firm=True)
        if name and squash(phrase.text[start : form.start]):
            yield name


def _is_written_as_a_form(form: Token) -> bool:
    """`sa`, `ou` and `limited` are also ordinary words."""
    printed = form.phrase.text
    if re.match(r" ?-?\d", printed[form.end : form.end + 3]) and "." not in form.text:
        return False  # a road or a model: `BV 1201`
    return not form.text.islower() or "." in form.text or form.end + 1 >= len(printed) < 45


def _end_of_form(tokens: list[Token], form: Token) -> int:
    """`S.à r.l., Sucursal en España` is one form."""
    end = form.end
    for token in tokens[form.index + 1 : form.index + 4]:
        if token.concept == "legal_form" and token.start - end < 4:
            end = token.end
    return end + form.phrase.text.startswith(".", end)


def _start_of_firm(text: Text, tokens: list[Token], earliest: int, form: Token) -> int:
    printed = form.phrase.text
    before = tokens[: form.index]
    starts = [found.end() for found in _BREAK.finditer(printed[: max(0, form.start - 3)])]
    starts += [
        t.end
        for t in before
        if t.kind in ("tax_id", "web", "date") or t.concept in ("registry", "office")
    ]
    start = _after_captions(text, before, max([earliest, *starts]))
    words = list(re.finditer(r"\S+", printed[start : form.start]))
    lower = [word for word in words if word[0].islower() and word[0] not in _CONNECTORS]
    announced = any(word[0].lower() in ("por", "by") for word in words)
    if len(words) < _MOST_WORDS and not announced and not (lower and len(printed) > 60):
        return start
    # In a sentence, the name is the run of capitalised words before the form.
    run: list[re.Match[str]] = []
    for word in reversed(words[-_MOST_WORDS:]):
        if word in lower or word[0].lower() in ("por", "by") or (run and word[0].endswith(",")):
            break
        run.append(word)
    while run and run[-1][0].lower() in _CONNECTORS:
        run.pop()
    return start + run[-1].start() if run else form.start


def _after_captions(text: Text, tokens: list[Token], start: int) -> int:
    """Past `Vendido por` or `Titular`. `Empresa` starts a name unless a colon follows."""
    for token in [t for t in tokens if t.start >= start][:3]:
        if opens_a_name(text, token):
            break
        if token.concept not in _CAPTIONS or token.text.lower() == "empresa":
            break
        start = token.end
    return start


def _plain_name(text: Text, phrase: Phrase, tokens: list[Token]) -> Iterator[Name]:
    """A person, or a firm printed without its form."""
    printed = phrase.text
    if _SECTION.match(fold(printed[:12])) and ":" not in printed:
        return
    colon = printed.find(":") + 1
    announces = any(t.concept in _CAPTIONS and t.end < colon for t in tokens[:4])
    start = _after_captions(text, tokens, colon if announces else 0)
    if code := re.match(r"\W*\d{3,} ?-? ?(?=\D)", printed[start:]) if start else None:
        start += code.end()  # the customer's number
    own = [token for token in tokens if token.start >= start] if start else tokens
    stop = next((t for t in own if is_value(t) or t.concept in _NOT_IN_NAMES), None)
    end = stop.start if stop else len(printed)
    if not any(t.words and t.start < end for t in own):
        return
    if found := _BREAK.search(printed, start + 3):
        end = min(end, found.start())
    if stop and end == stop.start and not (stop.concept in _AFTER_A_NAME or stop.kind == "tax_id"):
        return  # a street with its number, or a caption such as `Área cliente`
    if not printed.startswith(":", end) and any(t.words and t.start < end for t in own):
        yield from filter(None, [_name(text, tokens, start, end, is_firm=False)])


def _name(text: Text, tokens: list[Token], start: int, end: int, is_firm: bool) -> Name | None:
    phrase = tokens[0].phrase
    stretch = phrase.text[start:end]
    name = stretch.lstrip(' :,.;-–—·|/()“"').rstrip(" :,;-–—·|/(")
    if not 3 <= len(name) <= 80 or len(name.split()) > _MOST_WORDS + 4:
        return None
    start += stretch.index(name)
    first = next((token for token in tokens if token.end > start), tokens[-1])
    caption = text.before(first, 2) or text.within(phrase.leftwards()[:1], 3)
    captioned = any(token.concept == "name" for token in caption) and not any(
        map(is_value, caption)
    )
    return Name(
        first, name, phrase.span(start, start + len(name)), is_firm, captioned, _is_prose(phrase)
    )


def _is_prose(phrase: Phrase) -> bool:
    """Many words in lower case, or one of a justified line's words set far apart."""
    words = phrase.words
    if len(words) > 11 or (len(phrase.row) > 7 and len(words) < 3):
        return True
    return len(words) > 4 and sum(w.text.islower() and w.text not in _CONNECTORS for w in words) > 4


def with_next_line(text: Text, name: Name) -> Name:
    """A long name is wrapped, which leaves its legal form on the line below."""
    phrase = name.token.phrase
    if name.is_firm or not phrase.text.endswith(name.text):
        return name
    for line in phrase.stacked(1, Span(phrase.x0, phrase.x1), 0.7)[:1]:
        tokens = text.of[line]
        only_form = bool(tokens) and all(t.concept in ("legal_form", "outside_eu") for t in tokens)
        goes_on = name.captioned or name.text.split()[-1].lower() in _CONNECTORS
        ends_firm = any(other.is_firm and other.text == line.text for other in names_in(text, line))
        if only_form or (goes_on and ends_firm):
            return name._replace(text=f"{name.text} {line.text}", is_firm=True)
    return name
