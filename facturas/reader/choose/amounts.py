"""The winning account of the amounts as an invoice's fields, with its doubts."""

from collections import Counter
from dataclasses import replace

from facturas.domain.invoice import Invoice, VatLine
from facturas.domain.money import rate_text
from facturas.reader.candidates.figures import TAXES, TOTALS, Figure
from facturas.reader.candidates.pairs import Sums
from facturas.reader.captions import Headings
from facturas.reader.choose.choice import Notes
from facturas.reader.choose.closing import Closing, Search
from facturas.reader.clues import FAIR, STRONG, WEAK
from facturas.reader.tokens import Text


def choose_amounts(
    text: Text, headings: Headings, figures: list[Figure], notes: Notes
) -> tuple[Invoice, Closing]:
    currency = _currency(text, figures)
    # An invoice in dollars may repeat its totals in euros, for information.
    sums = Sums(text, headings, [f for f in figures if f.currency in (None, currency)])
    closings = Search(sums).best_first()
    best = closings[0]
    rival = next((c for c in closings if c.closes and c.outcome != best.outcome), None)
    _note_doubts(best, rival, notes)
    _note_evidence(best, rival, notes)
    total = best.total.candidate.cents if best.total else None
    pairs = [w.candidate for w in best.pairs]
    worked_out = {
        "base": (
            any(not p.base.token for p in pairs)
            and all(not p.base.token and "item" not in (p.base.formula or "") for p in pairs)
        )
        or (not pairs and best.untaxed is not None and not best.untaxed.token),
        "vat": any(not p.quota.token for p in pairs),
        "total": best.total_derived,
    }
    invoice = Invoice(
        currency=currency,
        vat=_lines(best),
        stated_vat_total=_stated_vat_total(best, sums),
        other=best.outlay.cents if best.outlay else 0,
        total=best.sum if best.total_derived else total,
        derived=tuple(name for name, holds in worked_out.items() if holds),
        item_count=sums.item_count,
    )
    if best.withholding:
        withholding = best.withholding
        invoice = replace(
            invoice, irpf=withholding.cents, irpf_rate=withholding.rate, irpf_base=withholding.base
        )
    return invoice, best


def _currency(text: Text, figures: list[Figure]) -> str:
    totals = [f.currency for f in figures if f.claim in TOTALS and f.currency]
    counts = Counter(f.currency for f in figures if f.currency)
    if not counts:  # named once, in a heading or beside the total
        counts = Counter(token.value for token in text.all("currency"))
    return max(sorted(totals or counts), key=lambda code: counts[code], default="EUR")


def _lines(closing: Closing) -> tuple[VatLine, ...]:
    lines: dict[int | None, VatLine] = {}
    for (_, pair, _), surcharge in zip(closing.pairs, closing.surcharges, strict=True):
        line = lines.get(pair.rate, VatLine(pair.rate, 0, 0))
        lines[pair.rate] = VatLine(
            pair.rate,
            (line.base or 0) + pair.base.cents,
            line.amount + pair.quota.cents,
            surcharge[0] if surcharge else line.surcharge_rate,
            line.surcharge + (surcharge[1].cents if surcharge else 0),
        )
    if closing.untaxed:
        lines[0] = VatLine(0, closing.untaxed.cents, 0)
    return tuple(sorted(lines.values(), key=lambda line: -(line.rate or 0)))


def _stated_vat_total(closing: Closing, sums: Sums) -> int | None:
    """A printed sum of the cuotas, apart from those that were paired."""
    used = {w.candidate.quota.token for w in closing.pairs}
    stated = [
        f
        for f in sums.figures
        if f.claim in ("vat", "tax") and f.token not in used and f.cents and not f.left.rates
    ]
    wrong = [f for f in closing.unexplained if f in stated and f.says("total")]
    right = [f for f in stated if f.cents == closing.vat]
    return next((f.cents for f in wrong + right), None) if closing.pairs else None


def _note_doubts(best: Closing, rival: Closing | None, notes: Notes) -> None:
    for figure in best.unexplained:
        if figure.claim in TOTALS and best.closes:
            notes.doubt("total", "two_totals", best.sum, figure.cents)
        elif figure.claim in ("vat", "irpf", "surcharge") and not (
            figure.claim == "vat" and figure.says("total") and best.pairs and not figure.left.rates
        ):
            notes.doubt("amounts", f"{figure.claim}_left_over", figure.cents)
    if best.closes and rival and best.score - rival.score < WEAK + WEAK:
        notes.doubt("amounts", "two_breakdowns", best.vat, best.sum, rival.vat, rival.sum)
    # A bare `Importe` will do where printed figures add up to it, or where it has no rival.
    proved = (
        any(w.candidate.quota.token and w.candidate.base.token for w in best.pairs) or not rival
    )
    if best.total and best.closes and best.total.score < (WEAK if proved else FAIR):
        notes.doubt("total", "total_unsure", best.total.candidate.cents)
    for score, pair, _ in best.pairs:
        if pair.quota.token and score < (STRONG if not pair.quota.item else WEAK):
            notes.doubt("amounts", "vat_unsure", pair.quota.cents)
    if not best.pairs and best.total and best.total.candidate.token:
        notes.must_be_legible("total", best.total.candidate.token)


def _note_evidence(best: Closing, rival: Closing | None, notes: Notes) -> None:
    def note(
        name: str,
        figure: Figure | None,
        clues: tuple[tuple[str, int], ...] = (),
        other: str | None = None,
    ) -> None:
        if figure and figure.token:
            notes.printed(name, figure.token, clues, other)
        elif figure:
            notes.derived(name, figure.formula)

    for (_, pair, clues), surcharge in zip(best.pairs, best.surcharges, strict=True):
        rate = rate_text(pair.rate) if pair.rate is not None else "?"
        rivals = (
            [w.candidate for w in rival.pairs if w.candidate.quota.cents != pair.quota.cents]
            if rival
            else []
        )
        note(
            f"base_{rate}",
            pair.base,
            clues,
            rivals[0].base.token.text if rivals and rivals[0].base.token else None,
        )
        note(
            f"vat_{rate}",
            pair.quota,
            clues,
            rivals[0].quota.token.text if rivals and rivals[0].quota.token else None,
        )
        note(f"surcharge_{rate}", surcharge[1] if surcharge else None)
    note("base_0", best.untaxed)
    note("other_amount", best.outlay)
    note("irpf_amount", best.withholding.amount if best.withholding else None)
    if best.total_derived:
        notes.derived("total", "base + tax + surcharge + suplidos - withholding")
    elif best.total:
        others = [f for f in best.unexplained if f.claim in TOTALS] + (
            [rival.total.candidate] if rival and rival.total else []
        )
        note(
            "total",
            best.total.candidate,
            best.total.clues,
            next((f.token.text for f in others if f.token), None),
        )


def tax_names(closing: Closing, text: Text) -> set[str]:
    """Which of IVA, IGIC and IPSI the cuotas are called; failing that, which the page names."""
    captions = [c for _, p, _ in closing.pairs for f in (p.quota, p.base) for c in (f.left, f.head)]
    named = {name for caption in captions for name in TAXES if caption.has(name)}
    return named if len(named) == 1 else {name for name in TAXES if text.says(name)}
