"""Every phrase as a run of labels, other words and values, each with its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal

from facturas.domain import taxid
from facturas.domain.content import Page
from facturas.reader import notations
from facturas.reader.layout import Phrase, Sheet, Span, sheets_of
from facturas.reader.lexicon import ATOM, Lexicon, fold

Kind = Literal["label", "words", "amount", "percent", "date", "tax_id", "code", "web", "currency"]
_Piece = tuple[Kind, int, int, Any]
_HAS_DIGIT = re.compile(r"\d").search
_OFTEN_GLUED = frozenset(
    {"total", "invoice", "base", "vat", "quota", "amount", "date", "issue", "number", "payable"}
    | {"customer", "due", "irpf", "gross", "net", "order", "delivery_note", "rate"}
)
_ORDINALS = str.maketrans("º°", "  ")
_GLUED = re.compile(r"([a-z]{2,12})(\d{1,2})")


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    start: int
    end: int
    # By kind: a concept, how many other words, an Amount, a rate, a Day, an id, whether the code
    # is a figure with many decimals, a web domain, a currency.
    value: Any
    phrase: Phrase
    index: int
    _span: Span | None = None

    @property
    def text(self) -> str:
        return self.phrase.text[self.start : self.end]

    @property
    def span(self) -> Span:
        if self._span is None:
            self._span = self.phrase.span(self.start, self.end)
        return self._span

    @property
    def place(self) -> tuple[int, bool, int, float, int]:
        return *self.phrase.place, self.start


@dataclass(slots=True, eq=False)
class Text:
    """The tokens of some pages, in reading order."""

    sheets: list[Sheet] = field(default_factory=list)
    of: dict[Phrase, list[Token]] = field(default_factory=dict)
    values: dict[Kind, list[Token]] = field(default_factory=dict)
    labels: dict[str, list[Token]] = field(default_factory=dict)
    given_names: frozenset[str] = frozenset()

    def all(self, kind: Kind) -> list[Token]:
        return self.values.get(kind, [])

    def labelled(self, *concepts: str) -> list[Token]:
        return [token for concept in concepts for token in self.labels.get(concept, ())]

    def says(self, *concepts: str) -> bool:
        return any(concept in self.labels for concept in concepts)

    def concepts(self, phrase: Phrase) -> list[str]:
        return [token.value for token in self.of[phrase] if token.kind == "label"]

    @classmethod
    def joining(cls, texts: "list[Text]") -> "Text":
        if len(texts) == 1:
            return texts[0]
        whole = cls()
        for text in texts:
            whole.sheets += text.sheets
            whole.of |= text.of
            whole.given_names = text.given_names
            for kind, tokens in text.values.items():
                whole.values.setdefault(kind, []).extend(tokens)
            for concept, tokens in text.labels.items():
                whole.labels.setdefault(concept, []).extend(tokens)
        return whole


def tokenize(page: Page, lexicon: Lexicon) -> Text:
    text = Text(sheets_of(page), given_names=lexicon.given_names)
    for sheet in text.sheets:
        for phrase in sheet.phrases:
            tokens = text.of[phrase] = []
            if cut := notations.CUT_SHORT.search(phrase.text, max(0, len(phrase.text) - 24)):
                _complete(phrase, notations.WRAPPED[(cut.lastindex or 1) - 1][1])
            for kind, start, end, value in _pieces(phrase.text, lexicon):
                token = Token(kind, start, end, value, phrase, len(tokens))
                if kind != "currency":  # it neither names a value nor parts one from its caption
                    tokens.append(token)
                if kind == "label":
                    text.labels.setdefault(value, []).append(token)
                elif kind != "words":
                    text.values.setdefault(kind, []).append(token)
    for token in [t for t in text.all("code") if t.value and _is_a_sum(text, t)][:40]:
        text.values["code"].remove(token)
        token.kind, token.value = "amount", notations.rounded(token.text)
        text.values.setdefault("amount", []).append(token)
    return text


def _is_a_sum(text: Text, token: Token) -> bool:
    """Phone companies print the base and the IVA with four decimals, like a unit price."""
    phrase = token.phrase
    if not notations.FOUR_DECIMALS.fullmatch(token.text) or phrase is not phrase.row[-1]:
        return False
    cells = [phrase] if token.index else phrase.leftwards()[:1]
    before = [t for cell in cells for t in text.of[cell][:8] if t is not token]
    return all(t.kind in ("label", "percent") for t in before) and any(
        t.value in ("base", "vat", "igic", "net") for t in before
    )


def _complete(phrase: Phrase, the_rest: re.Pattern[str]) -> None:
    for line in phrase.stacked(1, Span(phrase.x0, phrase.x1), 0.6)[:1]:
        if rest := the_rest.match(line.text):
            phrase.text += rest[0] if phrase.text.endswith(("-", "/")) else " " + rest[0]


@cache
def _pattern(lexicon: Lexicon) -> re.Pattern[str]:
    return notations.value_pattern(lexicon.months)


def _pieces(original: str, lexicon: Lexicon) -> tuple[_Piece, ...]:
    # A supplier's captions and small print come back on every invoice.
    return (_remembered if len(original) < 300 else _cut)(original, lexicon)


def _cut(original: str, lexicon: Lexicon) -> tuple[_Piece, ...]:
    text = fold(original)
    pieces: list[_Piece] = []
    position = 0
    # In `nº2026` the ordinal sign ends a word, although it is read as a letter.
    parted = text if original.isascii() else fold(original.translate(_ORDINALS))
    for value in _values(parted, original, lexicon):
        if value[1] > position:
            _add_labels(pieces, text, position, value[1], lexicon)
        pieces.append(value)
        position = value[2]
    if position < len(text):
        _add_labels(pieces, text, position, len(text), lexicon)
    return tuple(pieces)


_remembered = lru_cache(maxsize=8192)(_cut)


def _values(text: str, original: str, lexicon: Lexicon) -> Iterator[_Piece]:
    position = 0
    if "@" in text or "www." in text or "://" in text:
        for found in notations.WEB_ADDRESS.finditer(text):
            yield from _figures(text, original, position, found.start(), lexicon)
            yield "web", found.start(), found.end(), found[1]
            position = found.end()
    if _HAS_DIGIT(text, position):
        yield from _figures(text, original, position, len(text), lexicon)


def _figures(text: str, original: str, start: int, end: int, lexicon: Lexicon) -> Iterator[_Piece]:
    search = _pattern(lexicon).search
    while found := search(text, start, end):
        first, start = found.span()
        kind = found.lastgroup
        if kind == "amount":
            amount = notations.amount_of(found)
            if text == f"({found[0]})" and amount.decimals:  # the accountant's minus
                amount = amount._replace(cents=-amount.cents)
            yield "amount", first, start, amount
        elif kind in ("percent", "glued_percent"):
            yield "percent", first, start, notations.percent_in(found[0])
        elif kind == "date" and (day := notations.day_of(found[0], lexicon.months)):
            yield "date", first, start, day
        elif kind == "tax_id" and _could_be_id(original[first:start], original[first - 1 : first]):
            yield "tax_id", first, start, taxid.normalize(found[0])
        elif kind == "tax_id" and not found[0][0].isdigit():
            start = first + 1  # the letter was a word; what follows may still be an id
        elif (glued := _GLUED.fullmatch(found[0])) and lexicon.concepts.get(glued[1]) in (
            ("vat",),
            ("igic",),
            ("irpf",),
        ):  # IVA21, IGIC7%
            digits = first + len(glued[1])
            start += text.startswith("%", start)
            yield "percent", digits, start, int(glued[2]) * 100
        elif found[0][:3] in ("cif", "nif") and len(found[0]) > 11:
            start = first + 3
        else:
            yield "code", first, start, bool(notations.DECIMAL.fullmatch(found[0]))


def _could_be_id(printed: str, before: str) -> bool:
    """In `de 1 a 12345678` the `a` is a word: an id's letter is a capital, or joins its digits."""
    if before == "." and printed[1:3] == ". ":  # the end of `R.G.S.E.A.A. 40.018822`
        return False
    return printed == printed.upper() or " " not in printed


def _add_labels(pieces: list[_Piece], text: str, start: int, end: int, lexicon: Lexicon) -> None:
    atoms = list(ATOM.finditer(text, start, end))
    concepts, beginnings = lexicon.concepts, lexicon.beginnings
    index, count = 0, len(atoms)
    while index < count:
        wording, last, found, matched = atoms[index][0], index, None, index
        while wording in beginnings:
            # Wordings compare without blanks, but `total a pagar` does not start with `totala`.
            stray = (
                wording in lexicon.whole_words
                and last == index + 1
                and len(atoms[last][0]) == 1 < len(wording) - 3
            )
            if wording in concepts and not (stray and text[atoms[last].start() - 1] == " "):
                found, matched = concepts[wording], last
            last += 1
            if last == count or text.startswith((":", ", "), atoms[last - 1].end()):
                break
            wording += atoms[last][0]
        first, after = atoms[index].start(), atoms[matched].end()
        if atoms[index][0] in notations.CURRENCY_CODES and matched == index:
            pieces.append(("currency", first, after, notations.CURRENCIES[atoms[index][0]]))
        elif found and found[0] == "filler":  # but `DE` and `PARA:` head the two parties
            if found[1:] and not first and text[after : after + 1] in ("", ":"):
                pieces.append(("label", first, after, found[1]))
        elif found:
            pieces += [("label", first, after, name) for name in found]
        elif after - first > 7 and (glued := _unglued(atoms[index][0], lexicon)):
            pieces += [("label", first, after, name) for name in glued]
        elif pieces and pieces[-1][0] == "words":
            pieces[-1] = "words", pieces[-1][1], after, pieces[-1][3] + 1
        elif wording != "+":
            pieces.append(("words", first, after, 1))
        index = matched + 1


def _unglued(word: str, lexicon: Lexicon) -> list[str]:
    """OCR drops blanks: `TOTALFACTURA` is two labels if known wordings cover all of it."""
    found = ["number"] if word.startswith("no") else []  # `NºFactura`
    word = word.removeprefix("no")
    while word and word not in notations.CURRENCY_CODES:
        if word[:3] not in lexicon.beginnings or len(word) > 40:
            return []
        end = next((n for n in range(len(word), 2, -1) if word[:n] in lexicon.concepts), 0)
        if not end or lexicon.concepts[word[:end]][0] not in _OFTEN_GLUED:
            return []
        found += lexicon.concepts[word[:end]]
        word = word[end:].removeprefix("de") if len(word) > end + 5 else word[end:]
    return found
