"""The figures of the invoice that a correction by substitution replaces (RF 15.5)."""

from dataclasses import dataclass

from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.reader.candidates.figures import Figure
from facturas.reader.candidates.roles import TOTALS
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, is_money

_MARKS = frozenset({"corrected", "replaced", "copy"})  # `original` is also what a copy is not
_MOST = 30


@dataclass(frozen=True, slots=True)
class Original:
    base: int
    vat: int
    figures: frozenset[Figure]  # all that belong to it, and so not to this invoice's sums


def original_in(text: Text, figures: list[Figure]) -> Original | None:
    if not text.says("substitution"):
        return None
    marked = [f for f in figures if f.cents > 0 and not f.piece and _is_marked(text, f)][:_MOST]
    totals = {f.cents for f in figures if f.named(*TOTALS)}
    if not any(f.named("base", "subtotal", "untaxed", "vat") and f not in marked for f in figures):
        return None  # the sentence that names the original stands above this invoice's own sums
    for base in marked:
        for vat in marked:
            fits = any(
                abs(percent_of(base.cents, r) - vat.cents) <= 1 for r in rates.ever("IVA") if r
            )
            gross = base.cents + vat.cents
            # Some programs call the new figures `rectificadas`: then no other total is printed.
            if (
                fits
                and totals - {gross, base.cents, vat.cents}
                and not _is_last_total(figures, marked, gross)
            ):
                own = frozenset(f for f in marked if f.cents in (base.cents, vat.cents, gross))
                return Original(base.cents, vat.cents, own)
    return None


def _is_last_total(figures: list[Figure], marked: list[Figure], gross: int) -> bool:
    return any(f.cents == gross and f.claim in TOTALS and f not in marked for f in figures)


def _is_marked(text: Text, figure: Figure) -> bool:
    """By its caption, by its sentence, or by the heading of its short block."""
    assert figure.token
    phrase = figure.token.phrase
    if figure.says(*_MARKS) or _MARKS.intersection(text.concepts(phrase)):
        return True
    start = figure.left.phrase or phrase
    above = start.block(-1, Span(start.x0, start.x1), 1, 3)
    return any(_heads_original(text, line[0]) for line in above)


def _heads_original(text: Text, phrase: Phrase) -> bool:
    return "corrected" in text.concepts(phrase) and not any(map(is_money, text.of[phrase]))
