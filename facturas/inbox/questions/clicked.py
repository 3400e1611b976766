"""The value that a word of a page is part of, as the reader would read it."""

import re
from datetime import date
from typing import Literal

Wanted = Literal["amount", "percent", "date", "tax_id", "currency"]


def value_at(before: str, word: str, after: str, wanted: Wanted) -> int | date | str | None:
    """`before` and `after` are the words beside it. Amounts and percentages are in hundredths."""
    from facturas.reader import lexicon
    from facturas.reader.pieces import pieces_of

    text = f"{before} {word} {after}".strip()
    start = len(f"{before} ".lstrip())
    for piece in pieces_of(text, lexicon.load()):
        if piece.end <= start or piece.start >= start + len(word):
            continue
        if (piece.kind, wanted) == ("amount", "amount"):
            bracketed = text[: piece.start].endswith("(") and re.match(r" ?\)", text[piece.end :])
            return -abs(piece.amount.cents) if bracketed else piece.amount.cents
        if wanted == "percent" and piece.kind in ("percent", "amount"):
            return piece.rate or abs(piece.amount.cents)
        if wanted == "currency" and piece.amount.currency:
            return piece.amount.currency
        if piece.kind == wanted:
            return piece.name or piece.day.day_first or piece.day.month_first
    return None
