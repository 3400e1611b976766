"""Clues for a document's number and for its date of issue."""

from facturas.reader import places
from facturas.reader.candidates.dates import Dated
from facturas.reader.candidates.numbers import DESCRIBING, INVOICE_WORDS, NUMBERING, Number
from facturas.reader.captions import Caption
from facturas.reader.clues import Clues
from facturas.reader.layout import Phrase

_PARTS_OF_A_NUMBER = {"rate", "tax_form_term"}  # `Tipo/Serie/Nº`, `Ejercicio/Nº factura`
_OTHER_DATES = frozenset(
    {"due", "payable", "prepaid", "other_date", "operation", "order", "delivery_note", "quote"}
    | {
        "contract",
        "reference",
        "registry",
        "receipt",
        "party_or_range",
        "addressee_or_range",
        "law",
    }
)


def names_this(caption: Caption, own_word: str) -> bool:
    """Whether a caption speaks of this document, and not of a ticket that it refers to."""
    if own_word == "simplified":  # on a simplified invoice, `Recibo nº` is its own number
        return caption.has(*INVOICE_WORDS, "receipt")
    return caption.has(*INVOICE_WORDS) and (caption.has(own_word) or not caption.has("simplified"))


def _weak_place(phrase: Phrase, own_word: str) -> bool:
    """A till prints its number and date anywhere."""
    weak = places.in_footer(phrase) or places.in_small_print(phrase)
    return phrase.sheet.margin or (weak and own_word != "simplified")


def _names_something_else(number: Number) -> bool:
    caption = number.caption
    if not (others := set(caption.concepts) - NUMBERING - DESCRIBING):
        return False
    if caption.has("number") and caption.has("series", *INVOICE_WORDS):
        others -= _PARTS_OF_A_NUMBER
    return bool(others - {"receipt"} if number.own_word == "simplified" else others)


def _in_the_title(number: Number) -> bool:
    phrase, title = number.token.phrase, number.caption.phrase
    if not title or title not in phrase.row:
        return False
    large = places.relative_size(phrase) > 1.15 and places.relative_size(title) > 1.15
    return large and names_this(number.caption, number.own_word)


def _only_near_a_title(number: Number) -> bool:
    """Anything may lie beside or under the word FACTURA."""
    caption = number.caption
    apart = caption.phrase and caption.phrase is not number.serial.phrase
    announced = caption.has("number") or (caption.phrase and caption.phrase.text.endswith(":"))
    return bool(apart) and not announced and not number.serial.phrase.text.startswith(":")


def _right_under_its_caption(number: Number) -> bool:
    """It stands in for a date or a title nearby, and never adds to one."""
    phrase, caption = number.serial.phrase, number.caption.phrase
    if number.near_date_or_title or not caption or number.printed != phrase.text:
        return False
    middle = (phrase.x0 + phrase.x1 - caption.x0 - caption.x1) / 2
    offset = min(map(abs, (phrase.x0 - caption.x0, middle, phrase.x1 - caption.x1)))
    return offset < 1.5 * phrase.size and caption in phrase.stacked(-1, number.serial.span, 1.2)


def _in_brackets(number: Number) -> bool:
    return f"({number.printed})" in number.serial.phrase.text


def _number_in_a_weak_place(number: Number) -> bool:
    phrase = number.token.phrase
    return _weak_place(phrase, number.own_word) and (
        phrase.sheet.margin or not number.near_date_or_title
    )


NUMBER: Clues[Number] = {
    "number_named_invoice": lambda n: names_this(n.caption, n.own_word),
    "number_named_number": lambda n: n.caption.has("number"),
    "number_named_document": lambda n: (
        n.caption.has("document") and not n.caption.has(*INVOICE_WORDS)
    ),
    "number_named_as_title": lambda n: n.own_word != "invoice" and n.caption.has(n.own_word),
    "number_named_with_series": lambda n: n.caption.has("series") and n.caption.has("number"),
    "number_in_the_title": _in_the_title,
    "number_beside_caption": lambda n: n.caption.concepts and n.caption.relation != "above",
    "number_near_date_or_title": lambda n: n.near_date_or_title,
    "number_right_under_caption": _right_under_its_caption,
    "number_in_brackets": _in_brackets,
    "number_only_near_a_title": _only_near_a_title,
    "number_named_ticket": lambda n: n.caption.has("ticket"),
    "number_of_a_ticket": lambda n: n.caption.has("simplified") and n.own_word != "simplified",
    "number_of_a_date": lambda n: n.caption.has("date") and not n.caption.has("number"),
    "number_is_the_series": lambda n: (
        n.caption.concepts[-1:] == ("series",) and not n.caption.has("number")
    ),
    "number_of_something_else": _names_something_else,
    "number_in_a_sentence": lambda n: (
        n.caption.concepts and (n.caption.noise or n.caption.has(*DESCRIBING))
    ),
    "number_in_prose": lambda n: n.caption.concepts and n.caption.noise > 2,
    "number_followed_by_words": lambda n: n.serial.followed,
    "number_starts_other_text": lambda n: n.serial.followed and not n.serial.first,
    "number_inside_other_text": lambda n: n.inside_text,
    "number_in_a_list": lambda n: n.listed,
    "number_among_items": lambda n: n.among_items and n.own_word != "simplified",
    "number_in_a_weak_place": _number_in_a_weak_place,
    "number_has_another_role": lambda n: n.other_role,
    "number_has_another_role_and_no_caption": lambda n: n.other_role and _only_near_a_title(n),
    "number_is_a_year": lambda n: n.is_a_year and not n.caption.has("number"),
    "number_is_called_a_date": lambda n: n.other_role == "date" and n.called_a_date,
    "number_away_from_caption": lambda n: n.away,
    "number_caption_is_taken": lambda n: n.caption_taken,
}


def _of_something_else(day: Dated) -> bool:
    """The first specific word decides: `Fecha factura / entrega` is the invoice's date."""
    concepts = day.caption.concepts
    of_original = day.after_original and not day.level_with_number
    if day.in_range or of_original or day.caption.has("corrected", "replaced"):
        return True
    for position, concept in enumerate(concepts):
        if concept in INVOICE_WORDS or concept == "issue":
            of_a_ticket = concept == "simplified" and day.own_word != "simplified"
            return of_a_ticket or "due" in concepts[position:]
        if concept in _OTHER_DATES:
            return concept != "receipt" or day.own_word != "simplified"
    return False


def _after_a_place(day: Dated) -> bool:
    """A letter's `Sevilla, a 16 de marzo de 2026`."""
    text = day.token.phrase.text
    place = text[: day.token.start].rstrip()
    like_a_place = len(place) < 45 and place[:1].isupper() and place.endswith((",", " a", " A"))
    return like_a_place and len(text) - day.token.end < 2 and not day.caption.concepts[1:]


def _with_unknown_words(day: Dated) -> bool:
    """`Fecha embarque` or `Tarifa`, but not the town in `Fecha: Soria 15/11/2026`."""
    caption = day.caption
    if day.follows_number:
        return False
    if caption.skipped and not caption.has("number", *INVOICE_WORDS):  # `F. 1ª matr.`
        return not _of_a_sale(day)
    if not caption.noise or _after_a_place(day) or _of_a_sale(day):
        return False
    label = next((t for t in reversed(caption.tokens) if t.concept == "date"), None)
    if label:
        stands_apart = (
            label.text[0].isupper() and label.phrase.text[label.end :].lstrip(". ")[:1] == ":"
        )
        return not stands_apart or caption.noise > 3
    own_cell = caption.phrase is day.token.phrase
    return own_cell or bool(caption.phrase and caption.phrase.text.endswith(":"))


def _of_a_sale(day: Dated) -> bool:
    return day.own_word == "simplified" and (day.timed or day.token.text == day.token.phrase.text)


def _alone_in_the_head(day: Dated) -> bool:
    alone = day.token.text == day.token.phrase.text and day.caption.relation != "above"
    return alone and day.in_head and not day.near_number and not day.caption.has("date", "issue")


def _date_in_a_weak_place(day: Dated) -> bool:
    """A utility's bill opens with its total, so below it only a date that is not called the invoice's is weak."""
    named = day.caption.has("issue", *INVOICE_WORDS) or day.own_word == "simplified"
    phrase = day.token.phrase
    stamped = day.timed and not phrase.line and day.own_word != "simplified"
    weak = _weak_place(phrase, day.own_word) or stamped or (day.below_total and not named)
    return weak and not day.near_number and not _after_a_place(day)


DATE: Clues[Dated] = {
    "date_named_issue": lambda d: (
        d.caption.has("issue", "document") or names_this(d.caption, d.own_word)
    ),
    "date_named_date": lambda d: d.caption.has("date", "issue"),
    "date_after_a_place": _after_a_place,
    "date_near_number": lambda d: d.near_number,
    "date_level_with_number": lambda d: d.level_with_number,
    "date_follows_number": lambda d: d.follows_number and not d.caption.has("date", "issue"),
    "date_alone_in_the_head": _alone_in_the_head,
    "date_of_a_sale": _of_a_sale,
    "date_of_something_else": _of_something_else,
    "date_with_unknown_words": _with_unknown_words,
    "date_in_a_list": lambda d: d.listed,
    "date_in_a_weak_place": _date_in_a_weak_place,
    # Programs stamp the moment of printing on the page.
    "date_with_a_time": lambda d: d.timed and d.own_word != "simplified",
    "date_away_from_caption": lambda d: d.away,
}
