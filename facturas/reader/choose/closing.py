"""The search for the amounts: combine the pairs, then close on a total.

Arithmetic is evidence, never a filter. A reading that closes wins only if it also accounts for
what the page plainly labels; a labelled total that fits nothing is kept as printed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from facturas.reader import clues
from facturas.reader.candidates.figures import TOTALS, Figure, derived
from facturas.reader.candidates.pairs import Pair, Sums, pairs_in
from facturas.reader.choose import extras
from facturas.reader.choose.extras import Withholding
from facturas.reader.clues import FAIR, STRONG, WEAK, Weighed

_PAIRS = 8  # the most that are combined
_RATES = 5  # in one reading
_CLAIMS = 60
# What it costs a reading to leave a plainly labelled figure unaccounted for.
_COSTS = {
    "invoice_total": 2 * STRONG,
    "payable": STRONG,
    "total": FAIR + WEAK,
    "vat": STRONG,
    "irpf": STRONG,
    "surcharge": FAIR,
    "base": FAIR,
    "outlay": WEAK + WEAK,
    "untaxed": WEAK + WEAK,
}


@dataclass(slots=True)
class Closing:
    """One complete account of the amounts."""

    pairs: tuple[Weighed[Pair], ...]
    surcharges: list[tuple[int, Figure] | None]
    untaxed: Figure | None
    outlay: Figure | None
    withholding: Withholding | None
    total: Weighed[Figure] | None = None
    closes: bool = False
    total_derived: bool = False  # the printed one is before withholding or after a prepayment
    score: int = 0
    unexplained: list[Figure] = field(default_factory=list)

    @property
    def base(self) -> int:
        return sum([w.candidate.base.cents for w in self.pairs]) + _cents(self.untaxed)

    @property
    def vat(self) -> int:
        return sum([w.candidate.quota.cents for w in self.pairs])

    @property
    def surcharge(self) -> int:
        return sum([s[1].cents for s in self.surcharges if s])

    @property
    def irpf(self) -> int:
        return self.withholding.cents if self.withholding else 0

    @property
    def sum(self) -> int:
        return self.base + self.vat + self.surcharge + _cents(self.outlay) - self.irpf

    @property
    def outcome(self) -> tuple[object, ...]:
        """What would be booked. Two readings with one outcome are no rivals."""
        by_rate: dict[int | None, int] = {}
        for _, pair, _ in self.pairs:
            by_rate[pair.rate] = by_rate.get(pair.rate, 0) + pair.quota.cents
        return sorted(by_rate.items(), key=str), self.surcharge, self.irpf, self.sum


def _cents(figure: Figure | None) -> int:
    return figure.cents if figure else 0


class Search:
    def __init__(self, sums: Sums) -> None:
        self.sums = sums
        self.totals = [
            w for w in clues.ranked(clues.TOTAL, sums.figures) if w.score > 0 and w.candidate.cents
        ][:_CLAIMS]
        claims = {(f.claim, f.cents): f for f in sums.figures if f.cents and f.claim in _COSTS}
        self.claims = list(claims.values())[-_CLAIMS:]
        prepaid = [abs(f.cents) for f in sums.figures if f.named("prepaid") and f.cents][:8]
        self.prepayments = {0, *prepaid, sum(prepaid), sum(set(prepaid))}
        self.carried = extras.billed_before(sums)
        self.outlays = extras.outlays(sums)
        self.untaxed = extras.untaxed_bases(sums)
        self.withholdings = extras.withholdings(sums)

    def best_first(self) -> list[Closing]:
        found = [
            self._scored(closing)
            for pairs in self._combinations()
            for closing in self._closings(pairs)
        ]
        return sorted(found, key=lambda closing: -closing.score)

    def _combinations(self) -> Iterator[tuple[Weighed[Pair], ...]]:
        distinct: dict[object, Weighed[Pair]] = {}
        for weighed in clues.ranked(clues.PAIR, pairs_in(self.sums)):
            pair = weighed.candidate
            distinct.setdefault(
                (pair.rate, pair.base.cents, pair.quota.cents, not pair.quota.token), weighed
            )
        pairs = list(distinct.values())[:_PAIRS]
        for size in range(min(len(pairs), _RATES) + 1):
            for chosen in combinations(pairs, size):
                parts = [f.token or f for _, p, _ in chosen for f in (p.base, p.quota)]
                values = {(p.rate, p.quota.cents) for _, p, _ in chosen}
                if (
                    len(set(parts)) == 2 * size
                    and len(values) == size
                    and len({not p.quota.token for _, p, _ in chosen}) < 2
                ):
                    yield chosen

    def _closings(self, pairs: tuple[Weighed[Pair], ...]) -> Iterator[Closing]:
        plain = tuple(w.candidate for w in pairs)
        used = {f.token for p in plain for f in (p.base, p.quota)} - {None}
        found = extras.surcharges_on(self.sums, plain)
        none: list[tuple[int, Figure] | None] = [None] * len(pairs)
        untaxed: list[Figure | None] = [None, *(f for f in self.untaxed if f.token not in used)]
        if not pairs:
            untaxed = [*self._whole_bases()]
        taxed = sum([p.base.cents + p.quota.cents for p in plain])
        sign = -1 if taxed < 0 else 1
        for surcharges, free, outlay, withheld in product(
            [found, none] if any(found) else [none],
            untaxed,
            [None, *self.outlays],
            [None, *self.withholdings],
        ):
            if free and outlay and free.cents == outlay.cents:
                continue
            gross = taxed + sum([s[1].cents for s in surcharges if s]) + _cents(free)
            irpf = abs(_cents(withheld)) * (sign if pairs else -1 if gross < 0 else 1)
            for total, is_derived in self._totals_for(
                gross + _cents(outlay) - irpf, irpf, _cents(outlay), len(pairs)
            ):
                closing = self._closing(pairs, surcharges, free, outlay, withheld)
                yield replace(closing, total=total, closes=True, total_derived=is_derived)
        # The figures as labelled, although they do not add up.
        if len(pairs) < 4:
            stated = [
                next((f for f in kind if f and f.claim != "none" and f.token not in used), None)
                for kind in (untaxed, self.outlays, self.withholdings)
            ]
            closing = self._closing(pairs, found, *stated)
            totals = [
                t
                for t in self.totals
                if t.candidate.token not in used and t.candidate.cents != closing.base
            ] or self.totals
            best = [t for t in totals if t.score == totals[0].score]
            yield replace(
                closing,
                total=min(best, key=lambda t: abs(t.candidate.cents - closing.sum), default=None),
            )

    def _whole_bases(self) -> list[Figure]:
        """With no tax there is one base: a printed one, else the total itself."""
        named = [
            f
            for f in self.sums.figures
            if f.named("base", "untaxed", "subtotal") and f.cents and not f.piece
        ]
        named.sort(key=lambda f: (f.item, f.claim not in ("base", "untaxed")))
        options = {f.cents: f for f in reversed((named[:4] + self.untaxed)[:8])}
        for _, total, _ in self.totals[:2]:
            for withheld in (0, *(abs(f.cents) for f in self.withholdings[:1])):
                cents = total.cents + withheld
                options.setdefault(
                    cents, derived(cents, "total + withholding" if withheld else "total")
                )
        return list(options.values())[::-1]

    def _closing(
        self,
        pairs: tuple[Weighed[Pair], ...],
        surcharges: list[tuple[int, Figure] | None],
        untaxed: Figure | None,
        outlay: Figure | None,
        withheld: Figure | None,
    ) -> Closing:
        bases = [w.candidate.base.cents for w in pairs] + ([untaxed.cents] if untaxed else [])
        withholding = extras.withholding_on(self.sums, withheld, bases) if withheld else None
        return Closing(pairs, surcharges, untaxed, outlay, withholding)

    def _totals_for(
        self, amount: int, irpf: int, outlay: int, rates: int
    ) -> Iterator[tuple[Weighed[Figure], bool]]:
        near = [t for t in self.totals if abs(t.candidate.cents - amount) <= rates]
        if near:
            yield min(near, key=lambda t: (t.candidate.cents != amount, -t.score)), False
            return
        if rates and not any(
            t.score > FAIR for t in self.totals
        ):  # its label is unknown, or a picture
            for figure in [f for f in self.sums.between(amount, amount) if f.token][-1:]:
                yield Weighed(0, figure, ()), False
        sign = -1 if amount < 0 else 1
        for total in self.totals:
            rest = amount - total.candidate.cents
            if (
                total.score >= FAIR
                and rest
                and (rest == -irpf or (sign * rest in self.prepayments))
            ):
                yield total, True
                return

    def _scored(self, closing: Closing) -> Closing:
        known = self._accounted(closing)
        closing.unexplained = [f for f in self.claims if not self._explains(closing, known, f)]
        pairs = [w.score for w in closing.pairs]
        added = [f for f in (closing.outlay, closing.untaxed if pairs else None) if f]
        closing.score = (
            (closing.total.score if closing.total else 0)
            + (STRONG + FAIR if closing.closes else 0)
            + (
                min(*pairs, 2 * STRONG)
                if pairs
                else FAIR
                if closing.untaxed and closing.untaxed.token
                else 0
            )
            - sum([_COSTS[f.claim] for f in closing.unexplained])
            - FAIR * closing.total_derived
            - STRONG * any(w.candidate.gap > self.sums.allowance for w in closing.pairs)
            - len(added)
            + WEAK * self._suplido_or_base(closing.outlay)
        )
        return closing

    def _suplido_or_base(self, outlay: Figure | None) -> int:
        """An untaxed sum is a suplido if the page says so. A fee that is not subject is a base."""
        if not outlay or all(figure.cents != outlay.cents for figure in self.untaxed):
            return 0
        return 1 if self.sums.text.says("outlay") else -1

    def _accounted(self, closing: Closing) -> dict[str, set[int]]:
        pairs = [w.candidate for w in closing.pairs]
        base, vat, surcharge, outlay = (
            closing.base,
            closing.vat,
            closing.surcharge,
            _cents(closing.outlay),
        )
        gross = base + vat + surcharge
        totals = {gross, gross + outlay, gross - closing.irpf, closing.sum}
        if closing.total:
            totals.add(closing.total.candidate.cents)
        sign = -1 if gross < 0 else 1
        totals |= {total - sign * paid for total in totals for paid in self.prepayments}
        totals |= {-total for total in totals}  # `a su favor` drops the sign
        by_rate = {rate: [p for p in pairs if p.rate == rate] for rate in {p.rate for p in pairs}}
        bases = {
            base,
            base + outlay,
            base - _cents(closing.untaxed),
            _cents(closing.untaxed),
            outlay,
        }
        bases |= {p.base.cents for p in pairs} | {
            sum(p.base.cents for p in group) for group in by_rate.values()
        }
        quotas = (
            {vat, vat + surcharge, vat + surcharge - closing.irpf}
            | {p.quota.cents for p in pairs}
            | {sum(p.quota.cents for p in group) for group in by_rate.values()}
        )
        rows = {
            p.base.cents + p.quota.cents + (s[1].cents if s else 0)
            for p, s in zip(pairs, closing.surcharges, strict=True)
        }
        withheld_on = closing.withholding.base if closing.withholding else None
        return {
            "invoice_total": totals | rows,
            "payable": totals | {closing.sum + c for c in (*self.carried, sum(self.carried))},
            "total": totals | bases | quotas | rows,
            "vat": quotas | {p.rate or 0 for p in pairs} | bases,
            "irpf": {
                closing.irpf,
                -closing.irpf,
                (closing.withholding and closing.withholding.rate) or 0,
            },
            "surcharge": {surcharge}
            | {n for s in closing.surcharges if s for n in (s[0], s[1].cents)},
            "base": bases | {withheld_on or 0},
            "outlay": {outlay},
            "untaxed": {_cents(closing.untaxed), outlay},
        }

    def _explains(self, closing: Closing, known: dict[str, set[int]], figure: Figure) -> bool:
        values = known[figure.claim]
        pieces = figure.token.value.pieces if figure.token else None
        if figure.cents in values or (pieces and pieces[1] in values):
            return True
        if figure.claim == "outlay":  # one of the lines that were added up
            return abs(figure.cents) < abs(_cents(closing.outlay))
        if figure.claim in ("vat", "surcharge") and figure.cents in self._bare_rates(figure):
            return True
        return figure.claim in TOTALS and self._is_section(closing, figure)

    def _bare_rates(self, figure: Figure) -> set[int]:
        """A table of rates lists the unused ones too, under the plain heading `IVA` or `R.E.`."""
        if figure.currency or figure.claim != figure.under:
            return set()
        return {2100, 1000, 400, 520, 140, 50}

    def _is_section(self, closing: Closing, figure: Figure) -> bool:
        """A plain `Total` above the tax breakdown sums a part of the lines."""
        quotas = [w.candidate.quota.token for w in closing.pairs if w.candidate.quota.token]
        total = closing.total.candidate.token if closing.total else None
        if not figure.token or not total:
            return False
        if figure.claim != "total":  # `Líquido` may also mean net of discounts
            return figure.cents == closing.base and figure.token.place[1:] < total.place[1:]
        if figure.token.phrase.sheet.page is not total.phrase.sheet.page:
            return abs(figure.cents) <= abs(closing.base)
        first = min((quota.place for quota in quotas), default=total.place)
        return figure.token.place < first <= total.place
