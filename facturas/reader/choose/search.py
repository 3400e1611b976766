"""The search for the amounts: combine the pairs, then look for the total that they add up to.

Arithmetic is evidence, never a filter. A breakdown that adds up wins only if it also accounts for
what the page plainly labels; a labelled total that fits nothing is kept as printed.
"""

import math
from collections.abc import Iterator
from itertools import combinations, product

from facturas.reader.candidates.figures import Figure, comes_before, derived
from facturas.reader.candidates.pairs import Pair, pairs_in
from facturas.reader.candidates.sums import Sums
from facturas.reader.choose import extras
from facturas.reader.choose.breakdown import Breakdown, cents_of
from facturas.reader.choose.leftovers import Claims
from facturas.reader.clues import Weighed, ranked
from facturas.reader.clues.amounts import PAIR, TOTAL
from facturas.reader.weights import FAIR, STRONG, WEIGHTS

_PAIRS = 8  # the most that are combined
_RATES = 5  # in one breakdown
_TOTALS = 60
_Pairs = tuple[Weighed[Pair], ...]
_Surcharges = list[tuple[int, Figure] | None]


class Search:
    def __init__(self, sums: Sums) -> None:
        self.sums, self.claims = sums, Claims(sums)
        weighed = ranked(TOTAL, (figure for figure in sums.figures if figure.cents))
        self.totals = [total for total in weighed if total.score > 0][:_TOTALS]
        self.outlays = extras.outlays(sums)
        self.untaxed = extras.untaxed_bases(sums)
        self.withholdings = extras.withholdings(sums)
        self._pairs = _likeliest_pairs(sums)
        self._surcharge = {pair: extras.surcharge_on(sums, pair) for _, pair, _ in self._pairs}

    def best_first(self) -> list[Breakdown]:
        """All that add up, and any other that could have won."""
        found = [each for pairs in self._combinations() for each in self._breakdowns(pairs)]
        best = max([self._settle(each) for each in found if each.adds_up], default=-math.inf)
        # Leftovers only lower a score, and are dear to find.
        found = [each for each in found if each.adds_up or each.score >= best]
        for breakdown in found:
            if not breakdown.adds_up:
                self._settle(breakdown)
        return sorted(found, key=lambda breakdown: -breakdown.score)

    def _combinations(self) -> Iterator[_Pairs]:
        for size in range(min(len(self._pairs), _RATES) + 1):
            yield from filter(_go_together, combinations(self._pairs, size))

    def _breakdowns(self, pairs: _Pairs) -> Iterator[Breakdown]:
        used = {f.token for _, pair, _ in pairs for f in (pair.base, pair.quota)} - {None}
        surcharges = [self._surcharge[pair] for _, pair, _ in pairs]
        if len(pairs) > 1 and not any(surcharges):
            surcharges = extras.summed_surcharges(self.sums, [w.candidate for w in pairs])
        untaxed: list[Figure | None] = [None, *(f for f in self.untaxed if f.token not in used)]
        if not pairs:
            untaxed = [*self._whole_bases()]
        yield from self._adding_up(pairs, surcharges, untaxed)
        if len(pairs) < 4:  # the figures as labelled, although they do not add up
            stated = [
                next((f for f in kind if f and f.claim != "none" and f.token not in used), None)
                for kind in (untaxed, self.outlays, self.withholdings)
            ]
            breakdown = self._breakdown(pairs, surcharges, *stated)
            others = [t for t in self.totals if t.candidate.token not in used]
            totals = [t for t in others if t.candidate.cents != breakdown.base] or self.totals
            best = [total for total in totals if total.score == totals[0].score]
            nearest = min(best, key=lambda t: abs(t.candidate.cents - breakdown.sum), default=None)
            yield self._scored(breakdown, nearest)

    def _adding_up(
        self, pairs: _Pairs, printed: _Surcharges, untaxed: list[Figure | None]
    ) -> Iterator[Breakdown]:
        none: _Surcharges = [None] * len(pairs)
        taxed = sum([pair.base.cents + pair.quota.cents for _, pair, _ in pairs])
        for surcharges, free, outlay, withheld in product(
            [printed, none] if any(printed) else [none],
            untaxed,
            [None, *self.outlays],
            [None, *self.withholdings],
        ):
            if free and outlay and free.cents == outlay.cents:
                continue
            gross = taxed + sum([s[1].cents for s in surcharges if s]) + cents_of(free)
            irpf = abs(cents_of(withheld)) * (-1 if (taxed if pairs else gross) < 0 else 1)
            for total, is_derived in self._totals_for(gross + cents_of(outlay) - irpf, irpf, pairs):
                breakdown = self._breakdown(pairs, surcharges, free, outlay, withheld)
                breakdown.adds_up, breakdown.total_derived = True, is_derived
                yield self._scored(breakdown, total)

    def _whole_bases(self) -> list[Figure]:
        """With no tax there is one base: a printed one, else the total itself."""
        named = [f for f in self.sums.figures if f.named("base", "untaxed", "subtotal")]
        named = [figure for figure in named if figure.cents and not figure.piece]
        named.sort(key=lambda f: (f.item, f.claim not in ("base", "untaxed")))
        options = {f.cents: f for f in reversed((named[:4] + self.untaxed)[:8])}
        for _, total, _ in self.totals[:2]:
            for withheld in (0, *(abs(f.cents) for f in self.withholdings[:1])):
                cents, formula = (
                    total.cents + withheld,
                    "total + withholding" if withheld else "total",
                )
                options.setdefault(cents, derived(cents, formula))
        return list(options.values())[::-1]

    def _breakdown(
        self,
        pairs: _Pairs,
        surcharges: _Surcharges,
        untaxed: Figure | None,
        outlay: Figure | None,
        withheld: Figure | None,
    ) -> Breakdown:
        bases = [w.candidate.base.cents for w in pairs] + ([untaxed.cents] if untaxed else [])
        withholding = extras.withholding_on(self.sums, withheld, bases) if withheld else None
        return Breakdown(pairs, surcharges, untaxed, outlay, withholding)

    def _totals_for(
        self, amount: int, irpf: int, pairs: _Pairs
    ) -> Iterator[tuple[Weighed[Figure], bool]]:
        """Each printed figure that confirms a sum, and whether the total is derived from it."""
        near = [t for t in self.totals if abs(t.candidate.cents - amount) <= len(pairs)]
        if near:
            yield min(near, key=lambda t: (t.candidate.cents != amount, -t.score)), False
            return
        # The total's caption is unknown, a picture or far away.
        unlabelled = [f for f in self.sums.between(amount, amount) if f.token][-1:] if pairs else []
        if unlabelled and all(_is_a_subtotal(t, pairs) for t in self.totals if t.score > FAIR):
            yield Weighed(0, unlabelled[0], ()), False
        for total in self.totals:
            rest = amount - total.candidate.cents
            if total.score >= FAIR and rest and (rest == -irpf or self._is_prepaid(rest, total)):
                yield total, True
                return

    def _is_prepaid(self, rest: int, total: Weighed[Figure]) -> bool:
        """Whether a total is what remains to pay. It is not, if the payment is taken off it again."""
        printed = total.candidate
        if printed.claim == "invoice_total" or (rest < 0) != (printed.cents + rest < 0):
            return False
        taken_off = any(t.candidate.cents == printed.cents - rest for t in self.totals)
        return abs(rest) in self.claims.prepayments(printed) and not taken_off

    def _scored(self, breakdown: Breakdown, total: Weighed[Figure] | None) -> Breakdown:
        breakdown.total = total
        pairs, untaxed = breakdown.pairs, breakdown.untaxed
        counts = {
            "breakdown_adds_up": breakdown.adds_up,
            "breakdown_untaxed_base_printed": bool(not pairs and untaxed and untaxed.token),
            "breakdown_total_rounded": breakdown.adds_up and breakdown.is_rounded,
            "breakdown_total_derived": breakdown.total_derived,
            "breakdown_product_wrong": any(pair.gap > self.sums.allowance for pair in pairs),
            "breakdown_extra_sum": bool(breakdown.outlay) + bool(pairs and untaxed),
            "breakdown_suplido_named": self._suplido_or_base(breakdown.outlay),
        }
        breakdown.score = (
            (total.score if total else 0)
            + min([min(w.score, 2 * STRONG) for w in breakdown.weighed_pairs], default=0)
            + sum([WEIGHTS[name] * count for name, count in counts.items()])
        )
        return breakdown

    def _settle(self, breakdown: Breakdown) -> int:
        """Charges it for what it leaves unexplained, and gives its final score."""
        breakdown.leftovers = self.claims.left_by(breakdown)
        breakdown.score += sum([WEIGHTS[f"leftover_{f.claim}"] for f in breakdown.leftovers])
        return breakdown.score

    def _suplido_or_base(self, outlay: Figure | None) -> int:
        """An untaxed sum is a suplido if the page says so. A fee that is not subject is a base."""
        if not outlay or all(figure.cents != outlay.cents for figure in self.untaxed):
            return 0
        return 1 if self.sums.text.says("outlay") else -1


def _likeliest_pairs(sums: Sums) -> list[Weighed[Pair]]:
    distinct: dict[object, Weighed[Pair]] = {}
    for weighed in ranked(PAIR, pairs_in(sums)):
        pair = weighed.candidate
        key = pair.rate, pair.base.cents, pair.quota.cents, pair.quota.printed
        distinct.setdefault(key, weighed)
    return list(distinct.values())[:_PAIRS]


def _go_together(pairs: _Pairs) -> bool:
    """No figure serves twice, and the cuotas are all printed or all worked out."""
    figures = {f.token or f for _, pair, _ in pairs for f in (pair.base, pair.quota)}
    if len(figures) < 2 * len(pairs):
        return False
    quotas = {(pair.rate, pair.quota.cents) for _, pair, _ in pairs}
    printed = {pair.quota.printed for _, pair, _ in pairs}
    lines = [pair.rate for _, pair, _ in pairs if pair.one_of_many]
    if len(lines) > len(set(lines)):  # their table is offered as one sum
        return False
    return len(quotas) == len(pairs) and len(printed) < 2


def _is_a_subtotal(total: Weighed[Figure], pairs: _Pairs) -> bool:
    """A plain `Total` of the lines, of the bases or of the cuotas."""
    figure = total.candidate
    bases, quotas = ([getattr(p, name).cents for _, p, _ in pairs] for name in ("base", "quota"))
    return figure.claim == "total" and (
        figure.cents in (sum(bases), sum(quotas))
        or all(comes_before(figure, pair.quota) for _, pair, _ in pairs)
    )
