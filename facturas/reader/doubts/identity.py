"""Doubts about the number and the dates."""

from facturas.domain.findings import Anchor
from facturas.reader.anchors import anchor_of
from facturas.reader.candidates.dates import Dated
from facturas.reader.candidates.numbers import INVOICE_WORDS, NUMBERING, Number
from facturas.reader.captions import Caption, caption_of
from facturas.reader.choose.choices import Choices
from facturas.reader.choose.number import anchor_of_number
from facturas.reader.clues.identity import names_this
from facturas.reader.doubts.grounds import Ground, Grounds
from facturas.reader.layout import Phrase
from facturas.reader.places import is_illegible
from facturas.reader.tokens import Text
from facturas.reader.weights import ENOUGH_FOR_DATE, ENOUGH_FOR_NUMBER, LEAD


def two_numbers(choices: Choices) -> Grounds:
    """A figure that only lies near the title does not overrule one that is called the number."""
    value, best, rival = choices.number.value, choices.number.best, choices.number.rival
    if value and best and rival:
        better_named = best.has("number_only_near_a_title") and rival.has("number_named_number")
        # A correction also prints its original's number, often under a plain `Factura`.
        unmarked = choices.type == "credit_note" and not best.has(
            "number_named_as_title", "number_in_the_title"
        )
        may_be_original = (
            unmarked and best.has("number_named_invoice") and not rival.has("number_named_invoice")
        )
        if better_named or may_be_original or best.score - rival.score < LEAD:
            yield Ground((value, rival.candidate.printed), anchor_of_number(rival.candidate))


def number_unsure(choices: Choices) -> Grounds:
    best = choices.number.best
    if best and (best.score < ENOUGH_FOR_NUMBER or best.candidate.serial.cut_short):
        yield Ground((best.candidate.printed,), anchor_of_number(best.candidate))


def number_has_another_role(choices: Choices) -> Grounds:
    """One token has one role. `26.05` may be a number, so long as it is no amount of this invoice."""
    if not (best := choices.number.best) or not (role := best.candidate.other_role):
        return
    token, invoice = best.candidate.token, choices.invoice
    amounts = {abs(cents or 0) for cents in (invoice.base, invoice.vat_total, invoice.total)}
    if role == "amount" and token.amount.mark == "." and abs(token.amount.cents) not in amounts:
        return
    if role == "date" and _is_apart_from_the_dates(choices, best.candidate):
        return
    if role != "tax_id" or token.name in (invoice.issuer_tax_id, invoice.recipient_tax_id):
        yield Ground((token.text,), anchor_of_number(best.candidate))


def _is_apart_from_the_dates(choices: Choices, number: Number) -> bool:
    """Counter, month and year make a number like `12/04/2024`, beside a date of issue that is named."""
    issued, caption = choices.dates.best, number.caption
    announced = (
        caption.phrase is number.token.phrase and caption.has("number") and caption.has("invoice")
    )
    elsewhere = (t.day for t in choices.text.all("date") if t.text != number.token.text)
    named = (
        issued
        and issued.has("date_named_date")
        and issued.candidate.token.text != number.token.text
    )
    return bool(announced and named) and number.token.day not in elsewhere


def _bare_captions(text: Text, concept: str, used: set[Phrase | None]) -> list[Caption]:
    """Phrases of the first page that are labels alone, and that no value has for its caption."""
    phrases = dict.fromkeys(t.phrase for t in text.labelled(concept)[:40])
    own = [p for p in phrases if p.sheet is text.sheets[0] and p not in used]
    return [caption_of(text.of[p], p) for p in own if all(t.concept for t in text.of[p])]


def _empty(caption: Caption) -> Ground:
    assert caption.phrase
    return Ground((caption.phrase.text,), anchor_of(caption.tokens[0], caption))


def number_caption_is_empty(choices: Choices) -> Grounds:
    """Its value was lost, so the number that was found under a poorer caption is another thing's."""
    best, own_word = choices.number.best, choices.kind.own_word
    if best and best.has("number_named_invoice") and not best.has("number_only_near_a_title"):
        return
    if not best and choices.type != "simplified_invoice":
        return  # the missing number is a failed check already
    found = [n for n in choices.all_numbers if not (n.away or n.inside_text or n.other_role)]
    used = {token.phrase for number in found for token in number.caption.tokens}
    for concept in ("number", *INVOICE_WORDS):
        for caption in _bare_captions(choices.text, concept, {None, *used}):
            announces = concept == "number" or (
                caption.phrase and caption.phrase.text.endswith(":")
            )
            own = names_this(caption, own_word) or not best
            if (
                announces
                and own
                and NUMBERING.issuperset(caption.concepts)
                and not caption.has("date")
            ):
                yield _empty(caption)
                return


def ticket_number_lost(choices: Choices) -> Grounds:
    """A ticket may print no number. But OCR may have lost it, or its caption may be unknown."""
    if choices.type != "simplified_invoice" or choices.number.best:
        return
    total = choices.amounts.total.token if choices.amounts.total else None
    announced = (n for n in choices.all_numbers if not total or n.token.place < total.place)
    if any(map(_is_announced, announced)) or choices.text.from_ocr:
        yield Ground()


def _is_announced(number: Number) -> bool:
    caption, phrase = number.caption, number.serial.phrase
    if (
        (number.other_role and not caption.has("number"))
        or number.away
        or len(number.printed) < 4
        or not caption.tokens
    ):
        return False
    last = caption.tokens[-1]
    by_colon = len(last.text) > 1 and last.phrase.text[last.end :].lstrip(". ")[:1] == ":"
    unknown = by_colon and last.words and caption.phrase in phrase.row
    return bool(
        unknown or (caption.has("number", "order") and not caption.has("address", "customer"))
    )


def number_illegible(choices: Choices) -> Grounds:
    if best := choices.number.best:
        serial = best.candidate.serial
        if is_illegible([serial.phrase, *(part.phrase for part in serial.parts)], serial.span):
            yield Ground((serial.printed,), anchor_of_number(best.candidate))


def _anchor(dated: Dated) -> Anchor:
    return anchor_of(dated.token, dated.caption)


def two_dates(choices: Choices) -> Grounds:
    dates = choices.dates
    if not dates.best:
        return
    day = dates.best.candidate.token.day
    if dates.rival and (
        dates.best.score - dates.rival.score < LEAD or dates.rival.has("date_of_a_sale")
    ):
        rival = dates.rival.candidate
        yield Ground((str(dates.issued), str(dates.day_of(rival))), _anchor(rival))
    elif choices.may_be_month_first and day.month_first not in (None, day.day_first):
        yield Ground((str(day.day_first), str(day.month_first)), _anchor(dates.best.candidate))


def date_unsure(choices: Choices) -> Grounds:
    if (best := choices.dates.best) and best.score < ENOUGH_FOR_DATE:
        yield Ground((best.candidate.token.text,), _anchor(best.candidate))


def date_caption_is_empty(choices: Choices) -> Grounds:
    """Its value was lost, so a date that nothing names is another thing's."""
    best = choices.dates.best
    if not best or best.has("date_named_date", "date_named_issue", "date_of_a_sale"):
        return
    used = {token.phrase for dated in choices.all_dates for token in dated.caption.tokens}
    for caption in _bare_captions(choices.text, "date", {None, *used}):
        in_items = caption.phrase and any(
            "item" in choices.text.concepts(p) for p in caption.phrase.row
        )
        if {"date", "issue", "invoice", "document"}.issuperset(caption.concepts) and not in_items:
            yield _empty(caption)
            return


def _illegible(dated: Dated | None) -> Grounds:
    if dated and is_illegible([dated.token.phrase], dated.token.span):
        yield Ground((dated.token.text,), _anchor(dated))


def date_illegible(choices: Choices) -> Grounds:
    return _illegible(choices.dates.best.candidate if choices.dates.best else None)


def operation_date_illegible(choices: Choices) -> Grounds:
    return _illegible(choices.dates.operation)
