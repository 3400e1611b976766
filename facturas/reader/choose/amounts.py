"""The winning breakdown as an invoice's fields."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from facturas.domain.findings import Anchor
from facturas.domain.invoice import Invoice, Option, VatLine
from facturas.domain.money import plain, rate_text
from facturas.reader.anchors import anchor_of, option_of
from facturas.reader.candidates.figures import Figure, figures_in
from facturas.reader.candidates.originals import Original, original_in
from facturas.reader.candidates.roles import TAXES, TOTALS
from facturas.reader.candidates.sums import Sums
from facturas.reader.captions import Caption, words_before
from facturas.reader.choose.breakdown import Breakdown
from facturas.reader.choose.euros import in_euros, printed_euros
from facturas.reader.choose.notes import Notes
from facturas.reader.choose.search import Search
from facturas.reader.clues import Weighed
from facturas.reader.headings import Headings
from facturas.reader.tokens import Text, Token


@dataclass(slots=True)
class Amounts:
    invoice: Invoice  # with its amounts alone
    sums: Sums
    best: Breakdown
    rivals: list[Breakdown]  # those that add up to something else, best first
    original: Original | None

    @property
    def total(self) -> Figure | None:
        return self.best.total.candidate if self.best.total else None

    @property
    def taxed(self) -> bool:
        paired = any(pair.quota.named("vat") or self.best.adds_up for pair in self.best.pairs)
        # One figure may be lost. A stated rate with any of the others still shows a tax.
        summed = self.total or any(figure.claim == "vat" for figure in self.best.leftovers)
        return paired or bool(summed and self.sums.stated_rates - {0})

    def tax_names(self) -> set[str]:
        """Which of IVA, IGIC and IPSI the cuotas are called; failing that, which the page names."""
        figures = [figure for pair in self.best.pairs for figure in (pair.quota, pair.base)]
        named = {name for name in TAXES if any(figure.says(name) for figure in figures)}
        return named if len(named) == 1 else {name for name in TAXES if self.sums.text.says(name)}


def choose_amounts(headings: Headings, notes: Notes) -> Amounts:
    figures = figures_in(headings)
    if original := original_in(headings.text, figures):
        figures = [figure for figure in figures if figure not in original.figures]
    currency = _currency(headings.text, figures)
    # An invoice in dollars may repeat its totals in euros, for information.
    euros = in_euros(headings.text, figures, currency)
    sums = Sums(headings, [f for f in figures if f.currency in (None, currency) and f not in euros])
    search = Search(sums)
    best, *others = search.best_first()
    outcome = best.outcome
    rivals = [other for other in others if other.adds_up and other.outcome != outcome]
    _note_evidence(best, rivals[0] if rivals else None, notes)
    notes.offer("total", _options(headings.text, best, search.totals))
    repeated = printed_euros(euros, best.total.candidate if best.total else None)
    return Amounts(_invoice(best, sums, currency, repeated), sums, best, rivals, original)


def _currency(text: Text, figures: list[Figure]) -> str:
    totals = [f.currency for f in figures if f.claim in TOTALS and f.currency]
    counts = Counter(f.currency for f in figures if f.currency)
    # Else it is named once, in a heading or beside the total, or only with the unit prices.
    counts = counts or Counter(token.name for token in text.all("currency"))
    counts = counts or Counter(filter(None, (t.amount.currency for t in text.all("amount"))))
    return max(sorted(totals or counts), key=lambda code: counts[code], default="EUR")


def _invoice(
    best: Breakdown, sums: Sums, currency: str, euros: tuple[tuple[str, int], ...]
) -> Invoice:
    printed_total = best.total.candidate.cents if best.total else None
    bases = [pair.base for pair in best.pairs] or list(filter(None, [best.untaxed]))
    from_lines = bool(best.pairs) and any(base in sums.by_rate.values() for base in bases)
    worked_out = {
        "base": bases and not from_lines and not any(base.printed for base in bases),
        "vat": not all(pair.quota.printed for pair in best.pairs),
        "total": best.total_derived,
    }
    rows = max([pair.quota.rows for pair in best.pairs], default=0)
    invoice = Invoice(
        currency=currency,
        vat=_lines(best),
        stated_vat_total=_stated_vat_total(best, sums),
        other=best.outlay.cents if best.outlay else 0,
        total=best.sum if best.total_derived else printed_total,
        derived=tuple(name for name, holds in worked_out.items() if holds),
        item_count=sums.item_count or (rows if rows > 8 else None),
        printed_euros=euros,
    )
    if held := best.withholding:
        return replace(invoice, irpf=held.cents, irpf_rate=held.rate, irpf_base=held.base)
    return invoice


def _lines(breakdown: Breakdown) -> tuple[VatLine, ...]:
    lines: dict[int | None, VatLine] = {}
    for pair, surcharge in zip(breakdown.pairs, breakdown.surcharges, strict=True):
        line = lines.get(pair.rate, VatLine(pair.rate, 0, 0))
        lines[pair.rate] = VatLine(
            pair.rate,
            (line.base or 0) + pair.base.cents,
            line.amount + pair.quota.cents,
            surcharge[0] if surcharge else line.surcharge_rate,
            line.surcharge + (surcharge[1].cents if surcharge else 0),
        )
    if breakdown.untaxed:
        lines[0] = VatLine(0, breakdown.untaxed.cents, 0)
    return tuple(sorted(lines.values(), key=lambda line: -(line.rate or 0)))


def states_vat_total(figure: Figure) -> bool:
    return figure.claim == "vat" and figure.says("total") and not figure.left.rates


def _stated_vat_total(breakdown: Breakdown, sums: Sums) -> int | None:
    """A printed sum of the cuotas, apart from those that were paired."""
    used = {pair.quota.token for pair in breakdown.pairs}
    stated = [f for f in sums.figures if f.claim in ("vat", "tax") and f.token not in used]
    right = [f for f in stated if f.cents == breakdown.vat and not f.left.rates]
    wrong = list(filter(states_vat_total, breakdown.leftovers))
    return next((figure.cents for figure in wrong + right), None) if breakdown.vat else None


def anchor_of_figure(text: Text, figure: Figure) -> Anchor | None:
    token = figure.token
    return anchor_of(token, _caption(text, figure, token)) if token else None


def _caption(text: Text, figure: Figure, token: Token) -> Caption:
    by_heading = figure.beside == "none" and figure.head.phrase and not figure.head.items
    caption = figure.head if by_heading else figure.left
    return caption if caption.phrase else words_before(text, token.phrase, token.index)


def _options(text: Text, best: Breakdown, totals: list[Weighed[Figure]]) -> Iterator[Option]:
    for score, figure, _ in (*filter(None, [best.total]), *totals):
        if token := figure.token:
            yield option_of(token, _caption(text, figure, token), plain(figure.cents), score)


def _note(
    notes: Notes,
    name: str,
    figure: Figure | None,
    clues: tuple[tuple[str, int], ...] = (),
    rival: Figure | None = None,
) -> None:
    if figure and figure.token:
        notes.printed(
            name, figure.token, clues, rival.token.text if rival and rival.token else None
        )
    elif figure:
        notes.derived(name, figure.formula)


def _note_evidence(best: Breakdown, rival: Breakdown | None, notes: Notes) -> None:
    for (_, pair, clues), surcharge in zip(best.weighed_pairs, best.surcharges, strict=True):
        rate = rate_text(pair.rate) if pair.rate is not None else "?"
        others = (p for p in (rival.pairs if rival else ()) if p.quota.cents != pair.quota.cents)
        other = next(others, None)
        _note(notes, f"base_{rate}", pair.base, clues, other.base if other else None)
        _note(notes, f"vat_{rate}", pair.quota, clues, other.quota if other else None)
        _note(notes, f"surcharge_{rate}", surcharge[1] if surcharge else None)
    _note(notes, "base_0", best.untaxed)
    _note(notes, "other_amount", best.outlay)
    _note(notes, "irpf_amount", best.withholding.amount if best.withholding else None)
    if best.total_derived:
        notes.derived("total", "base + tax + surcharge + suplidos - withholding")
    elif best.total:
        totals = [figure for figure in best.leftovers if figure.claim in TOTALS]
        totals += [rival.total.candidate] if rival and rival.total else []
        _note(notes, "total", best.total.candidate, best.total.clues, next(iter(totals), None))
