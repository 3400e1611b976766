"""The words by which a document might be calling itself."""

from dataclasses import dataclass

from facturas.domain.invoice import INVOICE_TYPES, DocumentType
from facturas.reader.captions import is_money
from facturas.reader.layout import Span
from facturas.reader.tokens import Text, Token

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
_BESIDE_A_TITLE = ("number", "copy", "series", "document", "date", "ticket")


@dataclass(slots=True, eq=False)
class Title:
    token: Token
    concept: str
    bare: bool  # nothing else in its phrase
    numbered: bool  # a number follows it
    size: float  # against the body text
    depth: float  # lines from the top of the first page
    among_headings: bool
    among_items: bool
    first: bool = False

    @property
    def type(self) -> DocumentType:
        return TYPES[self.concept]


def titles_in(text: Text) -> list[Title]:
    found, seen = [], set()
    item_headings = [
        t.phrase
        for t in text.labelled("item")[:20]
        if len(t.phrase.text) < 25 and len(t.phrase.row) > 2
    ]
    for token in sorted(text.labelled(*TYPES), key=lambda t: t.place)[:200]:
        phrase, tokens = token.phrase, text.of[token.phrase]
        if phrase in seen or token.index > 8 or not _opens(tokens, token):
            continue
        seen.add(phrase)
        rest = tokens[token.index + 1 : token.index + 8]
        after = [
            t
            for t in rest
            if t.value not in (*TYPES, *_BESIDE_A_TITLE)
            and (t.kind != "words" or t.end - t.start > 2)
        ]
        numbered = any(t.kind in ("code", "amount") and not is_money(t) for t in after[:1]) or any(
            t.value == "number" for t in tokens[max(0, token.index - 1) : token.index + 2]
        )
        words = sum(
            t.value if t.kind == "words" else 1
            for t in rest
            if t.kind in ("words", "label") and t.value not in (*TYPES, *_BESIDE_A_TITLE)
        )
        size = phrase.size / phrase.sheet.size
        opens_page = (
            TYPES[token.value] in INVOICE_TYPES
            and not token.start
            and (phrase.line < 3 or token.text.isupper())
        )
        stands_out = size >= 1.15 or phrase.text.isupper() or opens_page
        if (words > (4 if stands_out else 0) and not numbered) or any(map(is_money, rest)):
            continue
        if words and any(is_money(t) for cell in phrase.rightwards() for t in text.of[cell][:2]):
            continue  # an item: `abono` is also fertiliser, and a season ticket
        sheet = phrase.sheet
        depth = sheet.depth(phrase) if sheet.page is text.sheets[0].page else 1000
        neighbours = [
            p
            for p in phrase.row
            if p is not phrase and text.concepts(p) and p.size > 0.85 * phrase.size
        ]
        if any("item" in text.concepts(p) for p in neighbours) and len(neighbours) > 1:
            continue  # a column of the items
        among_items = any(h.sheet is sheet and h.line < phrase.line for h in item_headings)
        if among_items and token.value == "delivery_note" and any(t.kind == "date" for t in rest):
            continue  # it heads a group of lines
        found.append(
            Title(
                token,
                _concept(text, token, rest),
                not words and not numbered,
                numbered,
                size,
                depth,
                len(neighbours) > 1,
                among_items,
            )
        )
    if found:
        found[0].first = True
    return found


def _opens(tokens: list[Token], token: Token) -> bool:
    """A title starts its phrase, or follows a number label or a separator."""
    before = tokens[: token.index]
    if not before:  # `Datos del contrato` heads a section, but `Datos de la factura` says enough
        return token.value == "invoice" or not any(
            map(str.isalpha, token.phrase.text[: token.start])
        )
    if all(t.value in ("number", "copy", "series", "document") for t in before):
        return True
    return any(mark in token.phrase.text[before[-1].end : token.start] for mark in "|·—–*") or (
        " - " in token.phrase.text[before[-1].end : token.start]
    )


def _concept(text: Text, token: Token, rest: list[Token]) -> str:
    """FACTURA is only half a title when PROFORMA or RECTIFICATIVA follows, even on the next line."""
    phrase = token.phrase
    concepts = [token.value] + [t.value for t in rest[:2] if t.kind == "label" and t.value in TYPES]
    if token.value == "invoice" and not rest:
        for line in phrase.stacked(1, Span(phrase.x0, phrase.x1), 1):
            if line.size > 0.8 * phrase.size:
                concepts += [
                    t.value
                    for t in text.of[line][:1]
                    if t.value in ("proforma", "correction", "simplified")
                    and len(text.of[line]) == 1
                ]
    if token.value == "invoice" or "proforma" in concepts:
        return str(min(concepts, key=list(TYPES).index))
    return str(token.value)
