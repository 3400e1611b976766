"""Values by whatever words stand beside them, known or not: what a lesson can point to."""

from collections.abc import Iterator
from dataclasses import replace

from facturas.domain import taxid
from facturas.domain.invoice import Layout, Option
from facturas.domain.money import plain
from facturas.reader import places
from facturas.reader.anchors import MONTH_FIRST, folded, option_of
from facturas.reader.candidates.mentions import Party
from facturas.reader.candidates.serials import serial_at
from facturas.reader.captions import Caption, caption_of, words_before
from facturas.reader.choose.amounts import Amounts
from facturas.reader.choose.choices import Choices
from facturas.reader.choose.notes import Notes
from facturas.reader.headings import Headings
from facturas.reader.layout import Phrase
from facturas.reader.tokens import Text, Token, is_money

_CODES, _DATES, _AMOUNTS, _CAPTIONS, _HEADINGS = 16, 8, 5, 16, 6  # the most that are kept
_CHOSEN = ("invoice_number", "issue_date", "total")
_NO_INVOICE = ("quote", "proforma", "disclaimer")
_SEARCHED = 400
_LARGE = 1.25  # times the body text

_Captioned = list[tuple[Token, Caption]]


def offer_captioned(headings: Headings, choices: Choices, notes: Notes) -> Layout:
    """Adds them to the options, and gives the layout that their captions make."""
    text, parties = headings.text, choices.all_parties
    codes = _fields(text, [t for kind in ("code", "amount", "tax_id") for t in text.all(kind)])
    days = _fields(text, text.all("date"))
    ids = {party.tax_id for party in parties}
    others = [pair for pair in codes if pair[0].name not in ids]
    notes.add("invoice_number", _numbers(headings, others[:_CODES]))
    notes.add("issue_date", _days(choices, days[:_DATES]))
    notes.add("total", _totals(text, choices.amounts))
    fixed = [
        folded(caption)
        for token, caption in (*days, *codes)
        if _stands_out(token, caption) and _is_on_first_page(text, token)
    ]
    chosen = [o.anchor.caption for name in _CHOSEN for o in notes.options.get(name, ())[:1]]
    captions = [*chosen, *list(dict.fromkeys(fixed))[:_CAPTIONS]]
    return Layout(
        tuple(sorted(set(captions) - {""})), _headings(text, notes), _tax_ids(text, parties)
    )


def _is_wordy(text: Text, phrase: Phrase) -> bool:
    return bool(text.of[phrase]) and all(t.kind in ("label", "words") for t in text.of[phrase])


def _captions(text: Text, token: Token) -> Iterator[Caption]:
    phrase = token.phrase
    left = words_before(text, phrase, token.index)
    if left.phrase:
        yield left
    if left.phrase is not phrase or len(phrase.text) - len(token.text) < 5:  # at most a series
        for above in phrase.stacked(-1, token.span, 1.2)[:1]:
            if _is_wordy(text, above) and len(above.text) < 40:
                yield caption_of(text.of[above], above).above()


def _has_colon(token: Token, caption: Caption) -> bool:
    last = caption.tokens[-1]
    return ":" in last.phrase.text[last.end : token.start if last.phrase is token.phrase else None]


def _stands_out(token: Token, caption: Caption) -> bool:
    """It is a form's caption, and not the street before a house number."""
    return caption.phrase is not token.phrase or _has_colon(token, caption)


def _fields(text: Text, tokens: list[Token]) -> _Captioned:
    """Those that are no cell of an item line, the plainest captions first."""
    priced = {(t.phrase.sheet, t.phrase.line) for t in text.all("amount") if is_money(t)}

    def is_priced(token: Token) -> bool:
        return (token.phrase.sheet, token.phrase.line) in priced

    plain = [t for t in tokens if not is_money(t) and not t.amount.has_unit]
    plain = [t for t in plain if _is_on_first_page(text, t) or not is_priced(t)]
    found = [
        (token, caption)
        for token in sorted(plain, key=lambda t: t.place)[:_SEARCHED]
        for caption in _captions(text, token)
        if caption.relation == "above" or _has_colon(token, caption) or not is_priced(token)
    ]
    return sorted(found, key=lambda pair: not _stands_out(*pair))


def _is_on_first_page(text: Text, token: Token) -> bool:
    return token.phrase.sheet.page is text.sheets[0].page


def _numbers(headings: Headings, codes: _Captioned) -> Iterator[Option]:
    for token, caption in codes:
        if serial := serial_at(headings, token):
            if serial.first < token.index and caption.phrase is token.phrase:  # after its series
                caption = words_before(headings.text, serial.phrase, serial.first)
            yield option_of(token, caption, serial.printed, printed=serial.printed)


def _days(choices: Choices, days: _Captioned) -> Iterator[Option]:
    for token, caption in days:
        yield (option := choices.dates.option(choices.text, token, caption))
        if choices.may_be_month_first and (day := token.day.month_first):
            yield replace(option, value=str(day), anchor=replace(option.anchor, shape=MONTH_FIRST))


def _totals(text: Text, amounts: Amounts) -> Iterator[Option]:
    """The total is among the largest figures, even when it has been altered."""
    printed = [f for f in amounts.sums.figures if f.token and not f.piece]
    # Under an unknown caption, a total in the items' column passes for one more item.
    first_sum = next(
        (n for n, f in enumerate(printed) if not f.item and f.claim != "none"), len(printed)
    )
    figures = [f for n, f in enumerate(printed) if not f.item or n > first_sum]
    largest = sorted(figures, key=lambda figure: abs(figure.cents))[-_AMOUNTS:]
    for figure in (*filter(None, [amounts.total]), *largest):
        if (token := figure.token) and (figure is amounts.total or figure.claim == "none"):
            yield from (option_of(token, c, plain(figure.cents)) for c in _captions(text, token))


def _headings(text: Text, notes: Notes) -> tuple[str, ...]:
    titles = [option.anchor.caption for option in notes.options.get("document_type", ())]
    large = [
        folded(caption_of(text.of[phrase], phrase))
        for phrase in text.sheets[0].phrases
        if places.relative_size(phrase) > _LARGE
    ]
    # Where there is no title, a sentence may be all that tells a quote from an invoice.
    spoken_of = [f"says {concept}" for concept in _NO_INVOICE if text.says(concept)]
    return tuple(sorted({*titles, *large[:_HEADINGS], *spoken_of} - {""}))


def _tax_ids(text: Text, parties: list[Party]) -> tuple[str, ...]:
    """The parties', and any other that is sound."""
    printed = [(mention.token, party.tax_id) for party in parties for mention in party.mentions]
    printed += [(t, t.name) for t in text.all("tax_id")[:60] if taxid.is_valid(t.name)]
    return tuple(dict.fromkeys(name for _, name in sorted(printed, key=lambda pair: pair[0].place)))
