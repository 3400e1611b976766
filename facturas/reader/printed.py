"""Whether a document's text prints a value, in any notation that the reader knows."""

from dataclasses import dataclass

from facturas.domain.invoice import compact
from facturas.reader import lexicon
from facturas.reader.pieces import pieces_of

_LONGEST = 12  # words that one number or name may take


@dataclass(frozen=True, slots=True)
class Printed:
    amounts: set[int]  # without their signs
    days: set[str]
    tax_ids: set[str]
    words: list[str]

    def has_text(self, text: str) -> bool:
        """As whole words, so that `45` is not found inside `F-0450`."""
        wanted = compact(text)
        for start, word in enumerate(self.words):
            if wanted.startswith(word):
                runs = ("".join(self.words[start : start + n + 1]) for n in range(_LONGEST))
                if wanted in runs:
                    return True
        return False


def printed_in(text: str, from_ocr: bool) -> Printed:
    words = text.replace(":", ": ").replace("º", "º ").replace("#", " ").split()
    # Stored text has lost its cells, so `2 150,00` is tried as one figure and as two.
    pieces = [
        piece for part in (text, *words) for piece in pieces_of(part, lexicon.load(), from_ocr)
    ]
    amounts = [piece.amount for piece in pieces if piece.kind == "amount"]
    amounts += [amount.as_decimals() for amount in amounts if amount.open_mark]
    return Printed(
        {abs(amount.cents) for amount in amounts},
        {str(day) for piece in pieces for day in piece.day if day},
        {piece.name for piece in pieces if piece.kind == "tax_id"},
        list(filter(None, map(compact, words))),
    )
