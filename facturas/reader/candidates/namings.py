"""The names on a page, each with what stands around it."""

import re
from collections import Counter
from dataclasses import dataclass

from facturas.reader import places
from facturas.reader.candidates.mentions import Party
from facturas.reader.candidates.names import Name, names_in, with_next_line
from facturas.reader.candidates.sides import ANNOUNCES, Announced, announced_by, heading_of
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import squash
from facturas.reader.notations import POSTCODE
from facturas.reader.tokens import Text

_FORM = re.compile(r"(?:slu?|sau?|sll|slp|sc|cb|srl|ltd|inc|gmbh|bv)$")
_MOST = 24  # of each source of names


@dataclass(slots=True, eq=False)
class Naming:
    name: Name
    key: str  # equal for the spellings of one name
    heading: Announced | None
    opens_address: bool
    is_place: bool
    in_head: bool
    in_legal_notice: bool  # the line about the registry, the capital or data protection
    is_site: bool = False  # one word of a sentence, which is also the web domain
    times: int = 1

    @property
    def phrase(self) -> Phrase:
        return self.name.token.phrase


def namings_in(text: Text, parties: list[Party]) -> list[Naming]:
    postcodes = [t.phrase for t in text.all("amount")[:200] if POSTCODE.fullmatch(t.text)][:_MOST]
    postcodes += [t.phrase for t in text.all("code")[:100] if POSTCODE.match(t.text)][:4]
    item_headings = places.item_headings(text)  # below them, five digits alone are a reference
    postcodes = [p for p in postcodes if len(p.text) > 5 or not places.is_below(p, item_headings)]
    towns = {line: _towns(line) for line in postcodes}
    lines = dict.fromkeys(_likely_lines(text, parties, postcodes))
    names = [with_next_line(text, name) for line in lines for name in names_in(text, line)]
    found = [_naming(text, name, towns) for name in names]
    times = Counter(naming.key for naming in found)
    for naming in found:
        naming.times = times[naming.key]
    return found


def _likely_lines(text: Text, parties: list[Party], postcodes: list[Phrase]) -> list[Phrase]:
    lines = [name.token.phrase for p in parties for m in p.mentions for name in m.names]
    lines += [token.phrase for token in text.labelled("legal_form")[:_MOST]]
    for label in text.labelled(*ANNOUNCES, "name")[:_MOST]:
        phrase = label.phrase
        if label.concept == "name" or announced_by(text, phrase):
            lines += [phrase, *phrase.rightwards()[:1], *_lines(phrase, 1, 2, 2.2)]
    for town in postcodes:
        lines += _lines(town, -1, 5, 0.9)
    for notice in text.labelled("registry")[:4]:
        lines += _lines(notice.phrase, -1, 1, 0.9)
    return lines + [phrase for line in text.sheets[0].lines[:5] for phrase in line[:4]]


def _lines(phrase: Phrase, step: int, count: int, reach: float) -> list[Phrase]:
    return [line[0] for line in phrase.block(step, Span(phrase.x0, phrase.x1), reach, count)]


def _towns(line: Phrase) -> set[str]:
    """What follows a postcode, in its cell or in the next."""
    rest = POSTCODE.split(line.text[:120], maxsplit=1)[-1]
    rest = rest if squash(rest) else " ".join(cell.text for cell in line.rightwards()[:1])
    return {squash(piece) for piece in (rest, *re.split(r"[(),/]| - ", rest)[:3])}


def _naming(text: Text, name: Name, towns: dict[Phrase, set[str]]) -> Naming:
    """`towns` are by the lines that have a postcode."""
    phrase, key = name.token.phrase, squash(name.text)
    above, below = _lines(phrase, -1, 1, 0.9), _lines(phrase, 1, 4, 1.2)
    follows_town = any(line in towns and towns[line] != {""} for line in above)
    has_address = any(line in towns or "address" in text.concepts(line)[:1] for line in below)
    is_town = key in text.lexicon.places or any(key in named for named in towns.values())
    names_above = (names_in(text, line) for line in above if not announced_by(text, line))
    notice = text.concepts(phrase) + [c for line in below[:1] for c in text.concepts(line)]
    return Naming(
        name,
        _FORM.sub("", key) if name.is_firm else key,
        _heading(text, name),
        opens_address=has_address and not name.in_prose and (name.is_firm or not any(names_above)),
        is_place=not name.is_firm and (is_town or (follows_town and not has_address)),
        in_head=places.in_head(text, phrase),
        in_legal_notice=not {"registry", "capital", "privacy", "office"}.isdisjoint(notice),
    )


def _heading(text: Text, name: Name) -> Announced | None:
    """In its own line, to its left, or above it with at most a code between."""
    phrase = name.token.phrase
    if name.token.index and (own := announced_by(text, phrase, name.token.index)):
        return own
    for cell in phrase.leftwards()[:1]:
        is_label = (
            all(token.concept for token in text.of[cell]) and phrase.x0 - cell.x1 < 14 * cell.size
        )
        if is_label and (beside := announced_by(text, cell)):
            return beside
    for line in _lines(phrase, -1, 2, 2.2):
        if names_in(text, line):
            break
        # In a grid, `Vendedor` heads the salesperson.
        if (above := heading_of(text, [line])) and (above != "supplier" or len(line.row) < 4):
            return above
    return None


def site_names(text: Text, sites: list[str]) -> list[Naming]:
    """A firm whose name is only in its logo may still spell it in the small print."""
    domains = {part for site in sites[:6] for part in site.split(".") if len(part) > 5}
    found = []
    for phrase in [p for p in text.sheets[0].phrases if p.text[0].isupper()] if domains else ():
        for word in re.finditer(r"(?<![\w@./])[A-ZÑ]\w{5,}(?![\w@]|\.\w)", phrase.text[:300]):
            if squash(word[0]) in domains and text.of[phrase]:
                name = Name(
                    text.of[phrase][0], word[0], phrase.span(*word.span()), False, False, False
                )
                found.append(Naming(name, squash(word[0]), None, False, False, False, False, True))
    return found[:1]
