"""The words by which a document might be calling itself."""

from dataclasses import dataclass

from facturas.domain.invoice import DocumentType
from facturas.reader import places
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, Token, is_money

TYPES: dict[str, DocumentType] = {
    "proforma": "proforma",  # first: it overrides any other word of the same title
    "correction": "credit_note",
    "refund": "credit_note",
    "exchange": "invoice",
    "simplified": "simplified_invoice",
    "invoice": "invoice",
    "quote": "quote",
    "order": "order",
    "delivery_note": "delivery_note",
    "receipt": "other",
    "contract": "other",
    "payslip": "payroll",
    "statement": "bank_statement",
}
_OF_A_TITLE = (*TYPES, "number", "copy", "series", "document", "date", "ticket")
_MOST = 200


@dataclass(slots=True, eq=False)
class Title:
    token: Token
    concept: str
    rest: list[Token]  # what follows it in its phrase
    opens: bool  # it starts its phrase, or follows a number label or a separator
    extra_words: int
    numbered: bool
    priced: bool  # an amount stands beside it
    on_first_page: bool
    in_head: bool
    row_labels: list[str]  # the first concept of each other caption in its row
    among_items: bool
    first: bool = False

    @property
    def type(self) -> DocumentType:
        return TYPES[self.concept]

    @property
    def bare(self) -> bool:
        return not self.extra_words and not self.numbered

    @property
    def size(self) -> float:
        return places.relative_size(self.token.phrase)


def titles_in(text: Text) -> list[Title]:
    """In reading order, and one for a phrase: `FACTURA ALBARÁN` is not also a delivery note."""
    item_headings = places.item_headings(text)
    found: dict[Phrase, Title] = {}
    for token in sorted(text.labelled(*TYPES), key=lambda t: t.place)[:_MOST]:
        earlier, opens = found.get(token.phrase), _opens(text, token)
        if not earlier or (opens and not earlier.opens):
            found[token.phrase] = _title(text, token, opens, item_headings)
    return list(found.values())


def _title(text: Text, token: Token, opens: bool, item_headings: list[Phrase]) -> Title:
    phrase, rest = token.phrase, text.after(token, 7)
    extra_words = sum(t.words or t.concept not in ("", *_OF_A_TITLE) for t in rest)
    beside = text.within(phrase.rightwards(), 2) if extra_words else []
    row = [cell for cell in phrase.row if cell is not phrase and cell.size > 0.85 * phrase.size]
    return Title(
        token,
        _concept(text, token, rest),
        rest,
        opens,
        extra_words,
        numbered=_is_numbered(text, token, rest),
        priced=any(map(is_money, (*rest, *beside))),
        on_first_page=phrase.sheet.page is text.sheets[0].page,
        in_head=places.in_head(text, phrase),
        row_labels=[concept for cell in row for concept in text.concepts(cell)[:1]],
        among_items=places.is_below(phrase, item_headings),
    )


def _opens(text: Text, token: Token) -> bool:
    before, printed = text.before(token, 9), token.phrase.text
    if not before:  # `Datos del contrato` heads a section, but `Datos de la factura` says enough
        return token.concept == "invoice" or not any(map(str.isalpha, printed[: token.start]))
    if all(t.concept in ("number", "copy", "series", "document") for t in before):
        return True
    between = printed[before[-1].end : token.start]
    return token.index < 9 and any(mark in between for mark in (*"|·—–*", " - "))


def _is_numbered(text: Text, token: Token, rest: list[Token]) -> bool:
    if any(t.concept == "number" for t in text.before(token, 1) + rest[:1]):
        return True
    others = (t for t in rest if t.concept not in _OF_A_TITLE and (not t.words or len(t.text) > 2))
    following = next(others, None)
    return bool(
        following and following.kind in ("code", "amount", "page") and not is_money(following)
    )


def _concept(text: Text, token: Token, rest: list[Token]) -> str:
    """FACTURA is only half a title when PROFORMA or RECTIFICATIVA follows, even on the next line."""
    phrase = token.phrase
    concepts = [token.concept] + [t.concept for t in rest[:2] if t.concept in TYPES]
    if token.concept == "invoice" and not rest:
        below = phrase.stacked(1, Span(phrase.x0, phrase.x1), 1)
        alone = [
            line for line in below if line.size > 0.8 * phrase.size and len(text.of[line]) == 1
        ]
        qualifiers = ("proforma", "correction", "simplified")
        concepts += [t.concept for t in text.within(alone, 1) if t.concept in qualifiers]
    if token.concept == "invoice" or "proforma" in concepts:
        return min(concepts, key=list(TYPES).index)
    return token.concept
