"""A document number as it is printed: with its series, and in one cell or several."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from facturas.domain.invoice import compact
from facturas.reader.captions import is_caption
from facturas.reader.headings import Headings
from facturas.reader.layout import Phrase, Span
from facturas.reader.notations import DOCUMENT_NUMBER, SERIES
from facturas.reader.once import once
from facturas.reader.places import lines_between
from facturas.reader.tokens import Text, Token, is_money

_MARKS = ("/", "-", "//")
_PUNCTUATION = re.compile(r"[^\w\s,]")
_HANGING_ON = re.compile(r"[^\s\w]{1,2}\d")
_SERIES_CELL = re.compile(r"[A-MO-Z][A-Z0-9]{0,3}(?: ?[/-]{1,2})?")


class Serial(NamedTuple):
    token: Token  # the first with a digit
    printed: str
    span: Span
    phrase: Phrase  # where it starts
    first: int  # the index of its first token there
    parts: tuple[Token, ...]
    followed: bool  # by words that are no caption
    cut_short: bool  # more characters hang on to it, after a mark that no number has


@once
def serial_at(headings: Headings, token: Token) -> Serial | None:
    text, phrase = headings.text, token.phrase
    index, start = _start_with_series(text, token)
    found = DOCUMENT_NUMBER.match(phrase.text, start)
    if not found or found[0].endswith(("ª", "º")):
        return None
    following, last = text.after(token, 8), found.end()
    ends = [t.start for t in following if t.kind in ("date", "time") and t.start < last]
    printed = phrase.text[start : ends[0] if ends else last].rstrip(" /-")
    end = start + len(printed)
    parts = (token, *[t for t in following if t.start < end])
    rest = following[len(parts) - 1 :]
    followed = (
        bool(rest)
        and rest[0].kind not in ("label", "date", "time")
        and not _PUNCTUATION.search(phrase.text, end, rest[0].start)
    )
    cut_short = not ends and bool(_HANGING_ON.match(phrase.text, end))
    serial = Serial(
        token, printed, phrase.span(start, end), phrase, index, parts, followed, cut_short
    )
    if is_money(token) and cut_short:  # the whole of `121,00`, so that it is seen to be an amount
        return serial._replace(printed=token.text, span=token.span, cut_short=False)
    if not rest and token.kind != "date":
        serial = _with_next_cells(headings, serial, phrase.text[end:].strip())
    return _with_cell_before(headings, serial) if not start else serial


def _start_with_series(text: Text, token: Token) -> tuple[int, int]:
    """Where a number starts: capitals just before it are its series, as in `FAC 4/39`."""
    printed, index, start = token.phrase.text, token.index, token.start
    start += printed.startswith("-", start)
    if not start:
        return index, start
    _, colon, glued = printed[max(0, start - 5) : start].rpartition(": ")
    if colon and glued and " " not in glued:  # all that follows a colon, as in `: N.37`
        start -= len(glued)
        return index - sum(t.start >= start for t in text.before(token, 3)), start
    for _ in range(2):
        head = printed[max(0, start - 8) : start].rstrip(" /-")
        word = head[len(head.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) :]
        if not word:
            break
        at = max(0, start - 8) + len(head) - len(word)
        covering = [t for t in text.of[token.phrase][max(0, index - 2) : index] if t.end > at]
        if not _is_series(token.phrase, word, at, covering):
            break
        index, start = index - sum(t.start >= at for t in covering), at
    return index, start


def _is_series(phrase: Phrase, word: str, at: int, covering: list[Token]) -> bool:
    before = phrase.text[at - 1 : at] if at else ""
    if not 0 < len(word) <= 4 or word in ("DE", "DEL", "Y") or before.isalpha():
        return False
    label = next((token for token in covering if token.concept), None)
    if before in (".", "°") or not label:
        return before not in (".", "°")
    # `FRA 12` is a label and a number, unless another label has already announced it.
    announced = ":" in phrase.text[max(0, at - 3) : at] or (not at and bool(phrase.leftwards()))
    names_it = label.concept in ("number", "reference", "series", "tax_id")
    return label.start >= at and not names_it and (len(word) <= 2 or announced)


def _with_next_cells(headings: Headings, serial: Serial, mark: str) -> Serial:
    """`25 /   3.329`, `1   009277` and `118   A`: one number set in several cells of one column."""
    text, cell = headings.text, serial.token.phrase
    column = headings.over(serial.token).column
    for after in cell.rightwards()[:4] if mark in ("", *_MARKS) else ():
        tokens = text.of[after]
        if after.x0 - cell.x1 > 4.5 * cell.size:
            break
        if column and {headings.over(token).column for token in tokens} - {None, column}:
            break
        rest = after.text.lstrip("/- ")
        mark, cell = mark or after.text[: len(after.text) - len(rest)].strip(), after
        if _runs_into_a_caption(serial, tokens):
            printed = f"{serial.printed}{mark or ' '}{tokens[0].text.lstrip('-')}"
            span = Span(serial.span.x0, tokens[0].span.x1)
            return serial._replace(printed=printed, span=span, parts=(*serial.parts, tokens[0]))
        if rest and not _goes_on(headings, serial, mark, after):
            break
        if rest:
            printed = f"{serial.printed}{mark or ' '}{rest.rstrip('/- ')}"
            span, parts = Span(serial.span.x0, after.x1), (*serial.parts, *tokens)
            serial = serial._replace(printed=printed, span=span, parts=parts)
            mark = rest[len(rest.rstrip("/- ")) :].strip()
    return serial


def _goes_on(headings: Headings, serial: Serial, mark: str, cell: Phrase) -> bool:
    piece, tokens = cell.text.strip("/- "), headings.text.of[cell]
    if any(t.kind in ("date", "time", "page") or is_money(t) for t in tokens):
        return False
    if _SERIES_CELL.fullmatch(piece):
        return bool(mark) or headings.over(serial.token).caption.has("series")
    return _is_counter(serial, piece) or bool(mark and DOCUMENT_NUMBER.fullmatch(piece))


def _is_counter(series: Serial, piece: str) -> bool:
    return len(series.printed) <= 4 and len(piece) > 2 and piece.replace(".", "").isdigit()


def _runs_into_a_caption(series: Serial, cell: Sequence[Token]) -> bool:
    """The counter in `1   009277 Pág. 1`, where the next caption is set, or scanned, close to it."""
    if len(cell) < 2 or cell[0].kind == "date" or not _is_counter(series, cell[0].text):
        return False
    return cell[1].kind == "page" or cell[1].concept in ("page", "date")


def _with_cell_before(headings: Headings, serial: Serial) -> Serial:
    """A series of letters in a cell of its own, after the number's caption or under it."""
    text, phrase = headings.text, serial.phrase
    cells = [cell for cell in phrase.leftwards()[:3] if cell.text not in _MARKS][:2]
    if not cells or not _SERIES_CELL.fullmatch(cells[0].text):
        return serial
    cell, heading = cells[0], headings.over(serial.token).caption.phrase
    close = phrase.x0 - cell.x1 < 4.5 * cell.size
    under_heading = heading and close and cell.x1 > heading.x0 - 2 * cell.size
    after_caption = cells[1:] and {"number", "invoice"} & set(text.concepts(cells[1]))
    if not under_heading and not after_caption:
        return serial
    printed = f"{cell.text.strip('/- ')} {serial.printed}"
    return serial._replace(
        printed=printed, span=Span(cell.x0, serial.span.x1), phrase=cell, first=0
    )


class Series(NamedTuple):
    printed: str
    comes_first: bool


def series_apart(text: Text, serial: Serial) -> Series | None:
    """A series printed under a label of its own, close to the number and not already in it."""
    for label in text.labelled("series")[:20]:
        if lines_between(label.phrase, serial.phrase) < 5 and not _shares_caption(text, label):
            series = _value_of(text, label, serial)
            if series and not _holds_series(serial.printed, series):
                return Series(series, label.place < serial.token.place)
    return None


def _shares_caption(text: Text, label: Token) -> bool:
    """`Serie/Número` and `Nº y serie` name one value."""
    printed = label.phrase.text
    between = [printed[t.end : label.start] for t in text.before(label, 1) if t.concept == "number"]
    between += [printed[label.end : t.start] for t in text.after(label, 1) if t.concept == "number"]
    return any(":" not in gap and not SERIES.search(gap.replace("Y", "")) for gap in between)


def _value_of(text: Text, label: Token, serial: Serial) -> str | None:
    phrase = label.phrase
    of_invoice = [t for t in text.after(label, 1) if t.concept == "invoice" and len(t.text) > 4]
    if rest := phrase.text[(of_invoice or [label])[0].end :].lstrip(" :."):
        found = SERIES.match(rest)
        return found[0] if found else None
    beside = [cell for cell in phrase.rightwards()[:2] if cell.text != ":"][:1]
    cells = [cell for cell in beside if not _is_a_label(text, cell)]
    cells += phrase.stacked(1, Span(phrase.x0 - phrase.size, phrase.x1 + phrase.size), 2.5)[:1]
    own = {token.phrase for token in serial.parts}
    values = (cell.text.lstrip(": ") for cell in cells if cell not in own)
    return next(filter(SERIES.fullmatch, values), None)


def _is_a_label(text: Text, cell: Phrase) -> bool:
    tokens = text.of[cell]
    named = any(t.concept == "number" or (t.concept and len(t.text) > 3) for t in tokens)
    return named and is_caption(tokens)


def _holds_series(number: str, series: str) -> bool:
    """`FAC2025R7` has its series R inside, but 1342 does not have the series 1."""
    if series.isdigit() and number.isdigit():
        return number == series
    number, series = compact(number), compact(series)
    return number.startswith(series) or series in re.findall(r"[A-Z]+|\d+", number)[:-1]
