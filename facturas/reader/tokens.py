"""Every phrase of a page as a run of labels, other words and values, each with its place."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from facturas.domain.content import Page
from facturas.reader import notations
from facturas.reader.layout import Phrase, Sheet, Span, sheets_of, stamps_of
from facturas.reader.lexicon import Lexicon
from facturas.reader.notations import Amount, Day
from facturas.reader.pieces import Piece, PieceKind, mended, pieces_of

_WITH_A_POINT = ("USD", "GBP", "JPY", "CNY", "KRW", "INR")  # their commas mark thousands


@dataclass(slots=True, eq=False)
class Token:
    """A `Piece` at its place on the page."""

    phrase: Phrase
    index: int
    kind: PieceKind
    start: int
    end: int
    concept: str
    words: int
    amount: Amount
    rate: int
    day: Day
    name: str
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


def is_money(token: Token) -> bool:
    return token.amount.is_money


def is_figure(token: Token) -> bool:
    """Money, or a quantity or unit price with decimals."""
    return token.amount.is_money or token.amount.places > 0


def is_value(token: Token) -> bool:
    return token.kind not in ("label", "words", "percent")


@dataclass(slots=True, eq=False)
class Text:
    """The tokens of some pages, in reading order."""

    lexicon: Lexicon
    sheets: list[Sheet] = field(default_factory=list)
    of: dict[Phrase, list[Token]] = field(default_factory=dict)
    values: dict[PieceKind, list[Token]] = field(default_factory=dict)
    labels: dict[str, list[Token]] = field(default_factory=dict)
    stamped: set[str] = field(default_factory=set)  # the concepts in stamps and watermarks
    # All that wordings were looked for in. `reindex` counts on it to know whom a new one concerns.
    seen: list[str] = field(default_factory=list)
    answers: dict[Hashable, Any] = field(default_factory=dict)  # see `once`

    def pieces(self, printed: str, from_ocr: bool = False) -> tuple[Piece, ...]:
        self.seen.append(printed)
        if from_ocr:
            self.seen.append(mended(printed, self.lexicon))
        return pieces_of(printed, self.lexicon, from_ocr)

    @property
    def from_ocr(self) -> bool:
        return any(phrase.words[0].confidence < 100 for phrase in self.of)

    def all(self, kind: PieceKind) -> list[Token]:
        return self.values.get(kind, [])

    def labelled(self, *concepts: str) -> list[Token]:
        return [token for concept in concepts for token in self.labels.get(concept, ())]

    def says(self, *concepts: str) -> bool:
        return not self.labels.keys().isdisjoint(concepts)

    def concepts(self, phrase: Phrase) -> list[str]:
        return [token.concept for token in self.of[phrase] if token.concept]

    def before(self, token: Token, count: int) -> list[Token]:
        """The tokens before it in its phrase, in reading order."""
        return self.of[token.phrase][max(0, token.index - count) : token.index]

    def after(self, token: Token, count: int) -> list[Token]:
        return self.of[token.phrase][token.index + 1 : token.index + 1 + count]

    def within(self, phrases: Iterable[Phrase], count: int) -> list[Token]:
        """The first tokens of each phrase."""
        return [token for phrase in phrases for token in self.of[phrase][:count]]

    @classmethod
    def joining(cls, texts: "list[Text]") -> "Text":
        if len(texts) == 1:
            return texts[0]
        whole = cls(texts[0].lexicon, seen=texts[0].seen)
        for text in texts:
            whole.sheets += text.sheets
            whole.of |= text.of
            whole.stamped |= text.stamped
            for kind, tokens in text.values.items():
                whole.values.setdefault(kind, []).extend(tokens)
            for concept, tokens in text.labels.items():
                whole.labels.setdefault(concept, []).extend(tokens)
        return whole


def tokenize(page: Page, lexicon: Lexicon) -> Text:
    text = Text(lexicon, sheets_of(page))
    for sheet in text.sheets:
        for phrase in sheet.phrases:
            tokens = text.of[phrase] = []
            if the_rest := notations.awaited_after(phrase.text):
                _complete(phrase, the_rest)
            for piece in text.pieces(phrase.text, phrase.words[0].confidence < 100):
                token = Token(phrase, len(tokens), *piece)
                kind = token.kind
                if kind != "currency":  # it neither names a value nor parts it from its caption
                    tokens.append(token)
                if kind == "label":
                    text.labels.setdefault(token.concept, []).append(token)
                elif kind != "words":
                    text.values.setdefault(kind, []).append(token)
    for stamp in stamps_of(page)[:50]:
        text.stamped.update(piece.concept for piece in text.pieces(stamp))
    return text


def _complete(phrase: Phrase, the_rest: re.Pattern[str]) -> None:
    for line in phrase.stacked(1, Span(phrase.x0, phrase.x1), 0.6)[:1]:
        if rest := the_rest.match(line.text):
            phrase.text += rest[0] if phrase.text.endswith(("-", "/")) else " " + rest[0]


def settle_decimal_mark(pages: Collection[Text]) -> None:
    """Reads every `12,300` by the mark that the other figures use: its page's, else its file's.

    Where none shows it, the amount keeps its `open_mark`, and is read as is usual in Spain.
    """
    votes = [Counter(_marks_shown(text)) for text in pages]
    overall = _majority(sum(votes, Counter()))
    for text, own in zip(pages, votes, strict=True):
        mark = _majority(own) or overall
        for token in text.all("amount"):
            if (amount := token.amount).open_mark:
                known = mark or ("." if amount.currency in _WITH_A_POINT else "")
                amount = amount.as_decimals() if amount.open_mark == (known or ",") else amount
                token.amount = amount._replace(open_mark="") if known else amount


def _marks_shown(text: Text) -> Iterator[str]:
    """A figure inside an item's description may be anything, such as a version or a model year."""
    for token in text.all("amount"):
        if token.amount.currency or token is text.of[token.phrase][-1]:
            yield token.amount.mark
    for token in text.all("percent"):
        yield "," if "," in token.text else "." if "." in token.text else ""


def _majority(marks: Counter[str]) -> str:
    return "" if marks[","] == marks["."] else "," if marks[","] > marks["."] else "."
