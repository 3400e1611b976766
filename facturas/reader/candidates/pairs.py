"""Bases paired with their cuotas, by arithmetic first and by labels where it fails."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from facturas.domain import rates
from facturas.domain.checks import rounding_allowance
from facturas.domain.money import WHOLE, net_of, percent_of, rate_text
from facturas.reader.candidates.figures import (
    TAXES,
    TOTALS,
    Figure,
    derived,
    lines_apart,
    percents_in_row,
    rates_in_row,
    same_row,
)
from facturas.reader.captions import NO_HEADING, Headings, is_money
from facturas.reader.tokens import Text

_QUOTAS = 60  # the most that are tried
_BASES = 6  # for one cuota at one rate
_USUAL = (2100, 1000, 400)  # without a printed rate, only today's three are believed


@dataclass(slots=True, eq=False)
class Pair:
    rate: int | None
    base: Figure
    quota: Figure
    rate_printed: bool = False  # in the row or the heading of either

    @property
    def gap(self) -> int:
        return abs(self.quota.cents - percent_of(self.base.cents, self.rate or 0))


@dataclass(slots=True)
class Sums:
    """The figures of a document, arranged for the search."""

    text: Text
    headings: Headings
    figures: list[Figure]
    item_count: int | None = None
    by_rate: dict[int, Figure] = field(default_factory=dict)  # the item lines, added up
    stated_rates: set[int] = field(default_factory=set)  # printed beside the name of the tax
    _sorted: list[Figure] = field(default_factory=list)
    _sizes: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        rows: dict[object, Figure] = {}  # the last amount of each item line
        for figure in self.figures:
            is_tax = figure.under in ("rate", "vat", "tax", "surcharge", "irpf")
            if (
                figure.item
                and figure.token
                and not (figure.piece or is_tax)
                and is_money(figure.token)
            ):
                rows[figure.token.phrase.row[0]] = figure
        # Few lines counted may mean few found, so the count only ever widens the allowance.
        self.item_count = len(rows) if len(rows) > 8 else None
        self.stated_rates = self._stated_rates()
        for figure in rows.values():
            if (rate := self._line_rate(figure)) is not None:
                summed = self.by_rate.setdefault(
                    rate, derived(0, f"item lines at {rate_text(rate)} %")
                )
                summed.cents += figure.cents
        self._sorted = sorted((*self.figures, *self.by_rate.values()), key=lambda f: f.cents)
        self._sizes = [figure.cents for figure in self._sorted]

    def between(self, low: int, high: int) -> list[Figure]:
        first = bisect_left(self._sizes, low)
        return self._sorted[first : min(bisect_right(self._sizes, high), first + 40)]

    @property
    def allowance(self) -> int:
        return rounding_allowance(self.item_count)

    def _stated_rates(self) -> set[int]:
        found = set()
        for token in self.text.all("percent"):
            heading = self.headings.of.get(token, NO_HEADING).caption
            near = self.text.of[token.phrase][max(0, token.index - 3) : token.index + 3]
            if len(near) == 1:
                near = [t for cell in token.phrase.leftwards()[:1] for t in self.text.of[cell][:4]]
            names = (*TAXES, "tax", "gross")
            if heading.has(*names) or any(t.kind == "label" and t.value in names for t in near):
                found.add(token.value)
        for token in self.text.all("amount"):
            heading = self.headings.of.get(token, NO_HEADING).caption
            if (
                heading.has("rate")
                and heading.has(*TAXES, "tax")
                and not (heading.rates or token.index)
            ):
                found.add(token.value.cents)
        return {rate for rate in found if 0 <= rate <= 2700}

    def _line_rate(self, figure: Figure) -> int | None:
        assert figure.token
        for cell in figure.token.phrase.row:
            for token in self.text.of[cell][:6]:
                heading = self.headings.of.get(token, NO_HEADING).caption
                if token.value in ("exempt", "not_subject"):
                    return 0
                if heading.has(*TAXES, "tax") or heading.concepts == ("rate",):
                    if token.kind == "percent":
                        return int(token.value)
                    if token.kind == "amount" and token.value.cents in rates.ever("IVA"):
                        return int(token.value.cents)
        percents = percents_in_row(self.text, figure) & rates.ever("IVA")
        return percents.pop() if len(percents) == 1 else None


def pairs_in(sums: Sums) -> list[Pair]:
    legal = rates.ever("IGIC") if sums.text.says("igic") else frozenset()
    possible = (legal | rates.ever("IVA") | sums.stated_rates) - {0}
    quotas = [f for f in sums.figures if f.cents and _could_be_quota(sums, f, possible)]
    quotas.sort(key=lambda f: (f.item, not f.named("vat")))
    found = []
    for quota in quotas[:_QUOTAS]:
        exact = list(_by_arithmetic(sums, quota, possible))
        found += exact
        if (
            quota.named("vat", "tax")
            and not quota.item
            and not any(p.base.token and p.rate_printed for p in exact)
        ):
            found += _by_labels(sums, quota, possible)
    return found + list(_without_quotas(sums))


def _could_be_quota(sums: Sums, figure: Figure, possible: frozenset[int]) -> bool:
    if figure.under == "rate" and figure.beside != "vat":
        return False
    if figure.named("vat", "tax"):
        return True
    if figure.item or figure.claim not in ("none", "amount", "total", "base", "subtotal"):
        return False
    printed = rates_in_row if sums.text.says(*TAXES, "tax", "gross") else percents_in_row
    return bool(printed(sums.text, figure) & possible)


def _by_arithmetic(sums: Sums, quota: Figure, possible: frozenset[int]) -> Iterator[Pair]:
    printed = rates_in_row(sums.text, quota)
    # A row that says 10 % is not read as 21 %, however well the figures fit.
    stated = set(quota.left.rates if quota.beside == "vat" else quota.head.rates) & possible
    stated = stated or percents_in_row(sums.text, quota) & sums.stated_rates & possible
    for rate in sorted(stated or possible):
        slack = min(sums.allowance, 1 + abs(quota.cents) // 20)
        low, high = ((quota.cents + side) * WHOLE // rate for side in (-slack - 1, slack + 1))
        bases = [b for b in sums.between(low, high) if b.token is not quota.token]
        bases.sort(key=lambda b: (not same_row(quota, b), b.item, not b.named("base")))
        for base in bases[:_BASES]:
            on_row = rate in printed or rate in base.left.rates + base.head.rates
            pair = Pair(rate, base, quota, on_row or base is sums.by_rate.get(rate))
            if pair.gap <= slack and (
                pair.rate_printed or rate in sums.stated_rates or rate in _USUAL
            ):
                yield pair


def _by_labels(sums: Sums, quota: Figure, possible: frozenset[int]) -> Iterator[Pair]:
    """A cuota that fits no printed base: one of the two is wrong, or the base is not printed."""
    printed = rates_in_row(sums.text, quota) & possible
    choices = printed & sums.stated_rates or printed or sums.stated_rates - {0}
    rate = next(iter(choices)) if len(choices) == 1 else None
    bases = [f for f in sums.figures if f.named("base", "subtotal") and not f.item and f.cents]
    bases += [
        f
        for f in sums.figures
        if f.beside == "vat"
        and not f.alone
        and same_row(f, quota)
        and abs(f.cents) > abs(quota.cents)
    ]
    bases = [base for base in bases if base.token is not quota.token]
    if bases:
        base = min(
            bases,
            key=lambda b: (not same_row(quota, b), not b.named("base"), lines_apart(quota, b)),
        )
        yield Pair(rate, base, quota, bool(printed))
    # A till prints the price with the tax in it.
    for tried in [rate] if rate else () if choices else _USUAL:
        low, high = (
            (quota.cents + side) * (WHOLE + tried) // tried
            for side in (-sums.allowance, sums.allowance)
        )
        for gross in sums.between(low, high):
            if gross.named(*TOTALS) or same_row(gross, quota) or not gross.token:
                base = derived(gross.cents - quota.cents, "price with tax - tax")
                yield Pair(tried, base, quota, bool(rate))


def _without_quotas(sums: Sums) -> Iterator[Pair]:
    """Rates whose cuota is not printed by itself: it follows from the base, or from the price."""
    bases = dict(sums.by_rate)
    for figure in sums.figures:
        stated = set(figure.left.rates + figure.head.rates) or percents_in_row(sums.text, figure)
        if figure.claim == "base" and len(stated) == 1:
            bases[stated.pop()] = figure
    taxed = {rate: base for rate, base in bases.items() if rate in rates.ever("IVA") and rate}
    if len(taxed) > 1:
        for rate, base in taxed.items():
            yield Pair(rate, base, derived(percent_of(base.cents, rate), "base × rate"), True)
    if any(f.claim == "vat" and f.cents for f in sums.figures):
        return
    stated = sums.stated_rates - {0}
    if len(stated) == 1 and sums.text.says("gross", "simplified"):
        grosses = [(min(stated), f) for f in sums.figures if f.claim in TOTALS][:3]
        grosses = grosses or [(min(stated), f) for f in sums.figures if f.claim == "amount"][:3]
    else:
        grosses = list(taxed.items()) if sums.text.says("gross", "simplified") else []
    for rate, gross in grosses:
        net = net_of(gross.cents, rate)
        quota = derived(gross.cents - net, "price with tax - base")
        yield Pair(rate, derived(net, "price with tax / (1 + rate)"), quota, True)
