"""Doubts about what the document is, and about its sign."""

from facturas.domain.invoice import INVOICE_TYPES
from facturas.reader import places
from facturas.reader.anchors import anchor_of
from facturas.reader.captions import caption_of
from facturas.reader.choose.choices import Choices
from facturas.reader.doubts.grounds import Ground, Grounds
from facturas.reader.notations import PROFORMA_NUMBER
from facturas.reader.tokens import Token
from facturas.reader.weights import LEAD


def _because_of(label: Token, *values: str) -> Ground:
    caption = caption_of([label], label.phrase)._replace(relation="none")
    return Ground(values, anchor_of(label, caption))


def untitled(choices: Choices) -> Grounds:
    """With no title it must speak of an invoice somewhere, and never of a quote or a proforma."""
    text, kind = choices.text, choices.kind
    spoken_of = text.says("invoice", "simplified", "correction") and not text.says(
        "quote", "proforma"
    )
    if kind.type in INVOICE_TYPES and kind.only_by_amounts and kind.lead >= 0 and not spoken_of:
        yield Ground()


def takings(choices: Choices) -> Grounds:
    signals = choices.kind.signals
    if choices.type in INVOICE_TYPES and any(s.says.startswith("takings") for s in signals):
        yield Ground()


def close_to_another_kind(choices: Choices) -> Grounds:
    kind = choices.kind
    if kind.type in INVOICE_TYPES and kind.alternative and kind.lead < LEAD:
        titles = [t.candidate.token for t in kind.titles if t.candidate.type == kind.alternative]
        yield _because_of(titles[0], kind.alternative) if titles else Ground((kind.alternative,))


def marked_proforma(choices: Choices) -> Grounds:
    """Some programs show it only in the number, as a stamp or as the way of payment."""
    text = choices.text
    if choices.type not in INVOICE_TYPES:
        return
    if "proforma" in text.stamped or PROFORMA_NUMBER.match(choices.number.value or ""):
        yield Ground(("proforma",))
    for label in text.labelled("proforma", "disclaimer")[:10]:
        after = text.after(label, 3) or text.within(label.phrase.rightwards()[:1], 1)
        refers = any(token.kind in ("code", "amount") for token in after)
        alone = all(token.concept for token in text.of[label.phrase])
        if label.concept == "disclaimer" or (alone and not refers):
            yield _because_of(label, "proforma")


def cancelled(choices: Choices) -> Grounds:
    """A stamp, or the word by itself. `Factura anulada: F-7` names the one that a correction cancels."""
    text = choices.text
    if "cancelled" in text.stamped:
        yield Ground()
    for label in text.labelled("cancelled")[:10]:
        phrase = label.phrase
        alone = {t.concept for t in text.of[phrase]} <= {
            "cancelled",
            "corrected",
            "invoice",
            "document",
        }
        heads_a_value = phrase.text.endswith(":") or (
            choices.type == "credit_note" and places.relative_size(phrase) < 1.5
        )
        if alone and not heads_a_value:
            yield _because_of(label)


def hints_at_a_correction(choices: Choices) -> Grounds:
    """It is read as an ordinary invoice, but a title or its total says that it gives money back."""
    text, total = choices.text, choices.amounts.total
    if choices.type not in ("invoice", "simplified_invoice"):
        return
    titles = [t.candidate for t in choices.kind.titles if t.candidate.type == "credit_note"]
    labels = [
        title.token for title in titles if title.bare and title.in_head and not title.among_items
    ]
    labels += [
        t
        for t in text.labelled("correction")
        if not t.start and not places.in_small_print(t.phrase)
    ]
    if labels:
        yield _because_of(labels[0], "credit_note")
    elif text.stamped & {"refund", "correction"} or (total and total.says("in_your_favour")):
        yield Ground(("credit_note",))


def sign_unclear(choices: Choices) -> Grounds:
    if not choices.sign_is_certain:
        title = choices.kind.title
        yield _because_of(title.candidate.token) if title else Ground()
