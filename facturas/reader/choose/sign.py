"""The sign of a corrective invoice: negative when it reduces, however it is printed."""

from dataclasses import replace

from facturas.domain.invoice import Corrects, Invoice
from facturas.reader import places
from facturas.reader.choose.amounts import Amounts
from facturas.reader.choose.kind import ChosenKind
from facturas.reader.tokens import Text, Token
from facturas.reader.weights import ENOUGH_TO_TURN_SIGNS


def as_correction(
    text: Text, invoice: Invoice, kind: ChosenKind, amounts: Amounts, corrected: str | None
) -> tuple[Invoice, bool]:
    """The invoice with what it corrects, and whether its sign is certain."""
    total, original = invoice.total or 0, amounts.original
    if text.says("substitution") and total >= 0:
        figures = (original.base, original.vat) if original else (None, None)
        return replace(invoice, corrects=Corrects(corrected, "substitution", *figures)), True
    invoice = replace(invoice, corrects=Corrects(corrected, "difference"))
    if total <= 0:
        return invoice, True
    reduces = (
        _is_titled_refund(kind)
        or _gives_reason(text, amounts, "reduction")
        or (kind.own_word == "correction" and _gives_reason(text, amounts, "refund"))
        or any(f.says("in_your_favour") and f.cents == total for f in amounts.sums.figures)
    )
    adds = _gives_reason(text, amounts, "increase")
    return invoice.negated() if reduces else invoice, reduces != adds


def _is_titled_refund(kind: ChosenKind) -> bool:
    """`Abono` is also a payment and a subscription, so only a plain, prominent title turns signs."""
    if kind.own_word != "refund" or not kind.title:
        return False
    score, title, _ = kind.title
    if len(title.token.text.split()) > 1:  # `Nota de crédito` and `Factura de abono` mean one thing
        return not title.among_items
    stands_out = title.size > 1.2
    invoices = [t.score for t in kind.titles if t.candidate.concept == "invoice"]
    rivalled = any(other >= score or not (title.bare or stands_out) for other in invoices)
    return score >= ENOUGH_TO_TURN_SIGNS and (stands_out or not title.extra_words) and not rivalled


def _gives_reason(text: Text, amounts: Amounts, *concepts: str) -> bool:
    """A returns policy in the small print, or `abono por transferencia`, says nothing of this invoice."""
    total = amounts.total.token if amounts.total else None
    for label in text.labelled(*concepts)[:40]:
        phrase = label.phrase
        beside = [
            t.concept for t in text.within([phrase, *phrase.leftwards()[:1]], 30) if t is not label
        ]
        above_total = not total or label.place < total.place
        weak = places.in_small_print(phrase) or len(phrase.text) > 90 or "due" in beside
        if "reason" in beside or (above_total and not weak and not _is_a_payment(label, beside)):
            return True
    return False


def _is_a_payment(label: Token, beside: list[str]) -> bool:
    """In a sentence, `abono` is a reason only with another word of correction."""
    corrects = {"correction", "corrected", "reduction", "invoice", "discount"}.intersection(beside)
    return label.concept == "refund" and not corrects and label.text != label.phrase.text
