"""Document numbers and dates, each with its caption."""

from collections.abc import Iterator
from dataclasses import dataclass

from facturas.reader.captions import (
    NO_HEADING,
    NONE,
    Caption,
    Headings,
    caption_of,
    is_money,
    is_value,
    left_of,
)
from facturas.reader.layout import Phrase, Span
from facturas.reader.notations import DOCUMENT_NUMBER, SERIES
from facturas.reader.tokens import Text, Token

INVOICE_WORDS = ("invoice", "correction", "refund", "simplified", "exchange")
# The concepts that may name a number. With any other, it is the number of something else.
NUMBERING = frozenset({*INVOICE_WORDS, "number", "series", "document", "copy", "date", "ticket"})
# Words that may describe the invoice itself, as in `Factura de servicio 12`.
DESCRIBING = frozenset({"other_date", "issue", "rent", "goods"})
_NAMING = (*INVOICE_WORDS, "number", "document", "copy", "corrected", "replaced")
_OTHERS_NUMBERS = ("customer", "supplier", "contact", "reference", "address", "order", "tax_id")
_MOST = 400


@dataclass(slots=True, eq=False)
class Captioned:
    """A number or a date, with the one caption under which it is a candidate."""

    token: Token
    caption: Caption
    under: bool = False  # the caption is a column heading
    listed: bool = False  # one of several in its column
    printed: str = ""
    whole_cell: bool = True  # nothing but another captioned value follows it
    main: str = "invoice"  # the word by which this document calls itself
    near_number: bool = False
    level_with_number: bool = False
    after_original: bool = False  # in a grid, next to the number of the invoice corrected


def numbers_in(text: Text, headings: Headings) -> list[Captioned]:
    found: list[Captioned] = []
    # Most figures are nowhere near a word that could name them. A caption may take two lines.
    near = {
        (t.phrase.sheet, t.phrase.line + n) for t in text.labelled(*_NAMING) for n in range(-2, 3)
    }
    codes = [
        t
        for kind in ("code", "amount", "tax_id", "date")
        for t in text.all(kind)
        if not (t.kind == "amount" and t.value.currency)
        and (
            (t.phrase.sheet, t.phrase.line) in near
            or headings.of.get(t, NO_HEADING).caption.has(*_NAMING)
        )
    ]
    for token in sorted(codes, key=lambda t: t.place):
        heading = headings.of.get(token, NO_HEADING)
        if not token.phrase.sheet.margin and not (heading.caption.items and heading.row):
            found += _numbers_at(
                text,
                headings,
                token,
                heading.caption if not heading.row else NONE,
                heading.rows > 1 and not _labelled_below(text, token),
            )
        if len(found) > _MOST:
            break
    return found


def _labelled_below(text: Text, token: Token) -> bool:
    """A date, or a value with a label of its own, is another field and not a list's next row."""
    below = token.phrase.stacked(1, token.span, 4)
    return bool(below) and any(
        first.kind in ("label", "words", "date") and first.end > 3
        for first in text.of[below[0]][:1]
    )


def _numbers_at(
    text: Text, headings: Headings, token: Token, head: Caption, listed: bool
) -> Iterator[Captioned]:
    phrase, tokens = token.phrase, text.of[token.phrase]
    index, start = _with_series(tokens, token)
    left = left_of(text, phrase, index, _ends_caption)
    if left.skipped and not (left.has("date") and left.has("number") and left.skipped == 1):
        left = NONE
    if left.phrase is not phrase and left.phrase and phrase.x0 - left.phrase.x1 > 30 * phrase.size:
        left = NONE
    if index and (left.phrase is phrase or tokens[0].value in _OTHERS_NUMBERS):
        head = NONE
    if left.phrase and head.concepts and _is_a_cell(text, left.phrase, head):
        left = NONE
    captions = [(c, under) for c, under in ((left, False), (head, True)) if c.concepts]
    printed = DOCUMENT_NUMBER.match(phrase.text, start)
    if not printed or not captions or ":" in token.text or printed[0].endswith(("ª", "º")):
        return
    number = printed[0] + _counter_cell(text, headings, token)
    dates = [
        t
        for t in tokens[token.index + 1 : token.index + 4]
        if t.kind == "date" and t.start < printed.end()
    ]
    if dates:
        number = phrase.text[start : dates[0].start].rstrip(" /-")
    rest = [t for t in tokens[token.index + 1 : token.index + 6] if t.start >= start + len(number)]
    whole = (
        not rest
        or rest[0].kind in ("label", "date")
        or phrase.text[start + len(number) : rest[0].start].strip() not in ("", ",")
    )
    for caption, under in captions:
        if token.kind == "date" and (caption.has("date", "issue") or not caption.has("number")):
            continue
        if is_money(token) and not caption.has("number"):
            continue
        yield Captioned(
            token,
            caption,
            under,
            listed and under,
            _series_cell(text, phrase, caption, start) + number,
            whole,
        )


def _is_a_cell(text: Text, caption: Phrase, head: Caption) -> bool:
    """`Factura` under the heading `Documento` is a value, and names nothing beside it."""
    above = caption.stacked(-1, Span(caption.x0, caption.x1), 1.5)
    return any(
        head.phrase in cell.row and text.concepts(cell)[:1] in (["document"], ["rate"])
        for cell in above
    )


def _ends_caption(token: Token) -> bool:
    return token.kind not in ("label", "words")


def _with_series(tokens: list[Token], token: Token) -> tuple[int, int]:
    """Where a number starts: capitals just before it are its series, as in `FAC 4/39`."""
    text, index, start = token.phrase.text, token.index, token.start
    start += text.startswith("-", start)
    glued = text[max(0, start - 5) : start].rpartition(": ")
    if glued[1] and glued[2] and " " not in glued[2]:  # all that follows a colon, as in `: N.37`
        start -= len(glued[2])
        return index - sum(t.start >= start for t in tokens[max(0, index - 3) : index]), start
    for _ in range(2):
        head = text[max(0, start - 8) : start].rstrip(" /-")
        word = head[len(head.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) :]
        at = max(0, start - 8) + len(head) - len(word)
        if (
            not 0 < len(word) <= 4
            or text[at - 1 : at].isalpha()
            or text[at - 1 : at] in (".", "º", "°")
        ):
            break
        covering = [t for t in tokens[max(0, index - 2) : index] if t.end > at]
        labels = [t for t in covering if t.kind == "label"]
        # `FRA 12` is a label and a number, unless another label has already announced it.
        if labels and (
            labels[0].start < at
            or labels[0].value in ("number", "reference", "series", "tax_id")
            or (len(word) > 2 and not _announced(token, at))
        ):
            break
        if word in ("DE", "DEL", "Y"):
            break
        index, start = index - sum(t.start >= at for t in covering), at
    return index, start


def _announced(token: Token, at: int) -> bool:
    return ":" in token.phrase.text[max(0, at - 3) : at] or (
        not at and bool(token.phrase.leftwards())
    )


def _counter_cell(text: Text, headings: Headings, token: Token) -> str:
    """A short series in figures, with the counter in the next cell under the same heading."""
    phrase = token.phrase
    for cell in phrase.rightwards()[:1] if len(phrase.text) <= 4 else ():
        if cell.text.isdigit() and len(cell.text) > 2 and cell.x0 - phrase.x1 < 4 * phrase.size:
            columns = [headings.of.get(t, NO_HEADING).column for t in (token, *text.of[cell])]
            return " " + cell.text if columns[0] in (None, columns[-1]) else ""
    return ""


def _series_cell(text: Text, phrase: Phrase, caption: Caption, start: int) -> str:
    """A series set in a cell of its own, under the same caption as the number."""
    before = phrase.leftwards()[:1]
    if start or not before or not caption.phrase or before[0] is caption.phrase:
        return ""
    cell = before[0]
    shares = caption.phrase in phrase.row or (
        cell.x1 > caption.phrase.x0 - 2 * cell.size and phrase.x0 - cell.x1 < 4 * cell.size
    )
    is_series = len(cell.text) <= 4 and cell.text.isupper() and not cell.text.startswith("N")
    return cell.text.strip("/- ") + " " if shares and is_series else ""


def series_near(text: Text, number: Captioned) -> str | None:
    """A series printed under a label of its own, close to the number."""
    here = number.token.phrase
    for label in text.labelled("series")[:20]:
        phrase, tokens = label.phrase, text.of[label.phrase]
        if phrase.sheet is not here.sheet or abs(phrase.top - here.top) > 5 * here.size:
            continue
        following = tokens[label.index + 1 : label.index + 2]
        if (
            following
            and following[0].value in ("number", "invoice")
            and following[0].start - label.end < 6
            and ":" not in phrase.text[label.end : following[0].start]
        ):
            if len(tokens) > label.index + 2 or following[0].value == "number":
                if not SERIES.search(phrase.text[label.end : following[0].start].replace("Y", "")):
                    continue
            else:
                label = following[0]
        rest = phrase.text[label.end :].lstrip(" :.")
        cells = [
            p.text
            for p in phrase.rightwards()[:1]
            if not any(
                (t.kind == "label" and t.end - t.start > 3) or t.value == "number"
                for t in text.of[p]
            )
        ]
        cells += [
            p.text
            for p in phrase.stacked(1, Span(phrase.x0 - phrase.size, phrase.x1 + phrase.size), 1.5)[
                :1
            ]
            if p is not here
        ]
        for value in [rest] if rest else cells:
            series = SERIES.match(value)
            if series and (rest or series.end() == len(value)) and series[0] != number.printed:
                return series[0]
    return None


def dates_in(text: Text, headings: Headings) -> list[Captioned]:
    found = []
    for token in text.all("date")[:_MOST]:
        left = left_of(text, token.phrase, token.index, is_value)
        tokens = text.of[token.phrase][max(0, token.index - 12) : token.index]
        if (
            left.skipped
            and left.phrase is not token.phrase
            and not (left.has("date") and left.has("number"))
        ):
            left = NONE
        elif (
            tokens
            and tokens[-1].kind == "label"
            and (tokens[-1].text[0].islower() or _heads_other_paper(tokens))
        ):
            left = caption_of(tokens, token.phrase)  # `Albarán 77 de fecha ...` is one caption
        heading = headings.of.get(token, NO_HEADING)
        head = (
            NONE
            if token.index and left.phrase is token.phrase and left.concepts
            else heading.caption
        )
        listed = (heading.rows > 1 and bool(heading.row)) or head.items
        if _in_range(text, token):
            found.append(Captioned(token, Caption(("other_date",))))
        elif _dates(head) and not (
            _dates(left) and not left.noise and (heading.row or left.has("date"))
        ):
            found.append(Captioned(token, head, True, listed or _column_of_dates(text, token)))
        else:
            found.append(Captioned(token, left, False, head.items and not _dates(left)))
    return found


def _heads_other_paper(tokens: list[Token]) -> bool:
    """`Albarán 77 Fecha ...`, unlike `Pedido 77 Fecha factura ...`."""
    return tokens[0].value in ("delivery_note", "order", "quote") and not any(
        token.value in (*INVOICE_WORDS, "issue") for token in tokens
    )


def _dates(caption: Caption) -> bool:
    return caption.has("date", "issue", "due", "operation", "other_date", "corrected")


def _column_of_dates(text: Text, token: Token) -> bool:
    below = token.phrase.stacked(1, token.span, 1)
    return bool(below) and [t.kind for t in text.of[below[0]]] == ["date"]


def _in_range(text: Text, token: Token) -> bool:
    """`del 01/07 al 31/07`: two dates with nothing named between them."""
    tokens = text.of[token.phrase]
    return any(
        t.kind == "date" and t is not token
        for t in tokens[max(0, token.index - 1) : token.index + 2]
    )
