"""Clues for a document's title, and for the shape of a till ticket."""

from facturas.domain import taxid
from facturas.domain.invoice import INVOICE_TYPES
from facturas.reader import places
from facturas.reader.candidates.titles import Title
from facturas.reader.clues import Clues
from facturas.reader.tokens import Text


def _in_a_sentence(title: Title) -> bool:
    token = title.token
    opens_page = not token.start and (token.phrase.line < 3 or token.text.isupper())
    stands_out = (
        title.size >= 1.15
        or token.phrase.text.isupper()
        or (opens_page and title.type in INVOICE_TYPES)
    )
    return not title.numbered and title.extra_words > (4 if stands_out else 0)


def _in_a_weak_place(title: Title) -> bool:
    """A few words in capitals are a notice, not a title, unless they stand at the top."""
    phrase = title.token.phrase
    low = title.among_items or not title.in_head or places.in_small_print(phrase)
    at_the_foot = places.in_footer(phrase) and not title.numbered and title.concept != "simplified"
    return title.size < 1.2 and (at_the_foot or (bool(title.extra_words) and low))


def _heads_items(title: Title) -> bool:
    """A column of the items, or a dated delivery note above its own lines."""
    if len(title.row_labels) > 1 and "item" in title.row_labels:
        return True
    dated = any(token.kind == "date" for token in title.rest)
    return title.among_items and title.concept == "delivery_note" and dated


def _among_items(title: Title) -> bool:
    refers = title.numbered and title.type not in INVOICE_TYPES
    return title.among_items and title.size < 1.2 and refers


TITLE: Clues[Title] = {
    "title_alone": lambda t: t.bare,
    "title_with_number": lambda t: t.numbered,
    "title_large": lambda t: t.size > 1.2,
    "title_very_large": lambda t: t.size > 1.6,
    "title_near_top": lambda t: t.in_head,
    "title_first": lambda t: t.first and len(t.row_labels) < 2,
    "title_among_headings": lambda t: len(t.row_labels) > 1 and t.bare and t.size < 1.2,
    "title_among_items": _among_items,
    "title_on_later_page": lambda t: not t.on_first_page,
    "title_in_a_weak_place": _in_a_weak_place,
    "title_after_other_words": lambda t: not t.opens,
    "title_in_a_sentence": _in_a_sentence,
    "title_with_a_price": lambda t: t.priced,  # `abono` is also fertiliser, and a season ticket
    "title_heads_items": _heads_items,
}


def _is_roll(text: Text) -> bool:
    """A till prints 32 to 56 characters a line."""
    sheet = text.sheets[0]
    return sheet.right - sheet.left < 32 * sheet.size


def names_no_buyer(text: Text) -> bool:
    return len({token.name for token in text.all("tax_id") if taxid.is_valid(token.name)}) < 2


def _says_ticket(text: Text) -> bool:
    """Not in a sentence, since the small print of any invoice may ask for the ticket."""
    return any(len(label.phrase.text) < 35 for label in text.labelled("simplified")[:20])


TILL: Clues[Text] = {
    "till_narrow_roll": _is_roll,
    "till_words": lambda text: _is_roll(text) and text.says("till"),
    "till_says_ticket": _says_ticket,
    "till_time_of_sale": lambda text: text.all("time"),
    "till_no_buyer": names_no_buyer,
    "till_tax_included": lambda text: text.says("gross"),
}
