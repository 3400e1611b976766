"""Bases paired with their cuotas, by arithmetic first and by labels where it fails."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from facturas.domain import rates
from facturas.domain.money import WHOLE, net_of, percent_of, rate_text
from facturas.reader.candidates.figures import (
    Figure,
    added_up,
    derived,
    lines_apart,
    percents_in_row,
    rates_in_row,
    same_row,
)
from facturas.reader.candidates.roles import TAXES, TOTALS
from facturas.reader.candidates.sums import HIGHEST_RATE, Sums

_QUOTAS = 60  # the most that are tried
_BASES = 6  # for one cuota at one rate
_MAY_BE_QUOTAS = ("none", "amount", "total", "base", "subtotal")  # a caption may have slipped


@dataclass(slots=True, eq=False)
class Pair:
    rate: int | None
    base: Figure
    quota: Figure
    rate_printed: bool = False  # in the row or the heading of either
    one_of_many: bool = False  # other rows of its table have the same rate

    @property
    def gap(self) -> int:
        return abs(self.quota.cents - percent_of(self.base.cents, self.rate or 0))


def pairs_in(sums: Sums) -> list[Pair]:
    legal = rates.ever("IGIC") if sums.text.says("igic") else frozenset()
    possible = (legal | rates.ever("IVA") | sums.stated_rates) - {0}
    quotas = [f for f in sums.figures if f.cents and _could_be_quota(sums, f, possible)]
    # Totals stand at the end, and a long table of lines must not use up the search before them.
    quotas = [f for f in quotas if not f.item][-_QUOTAS:] + [f for f in quotas if f.item][:_QUOTAS]
    found = []
    for quota in sorted(quotas, key=lambda f: (f.item, not f.named("vat"))):
        exact = list(_by_arithmetic(sums, quota, possible | _rates_in_own_column(sums, quota)))
        found += exact
        fits = any(pair.base.token and pair.rate_printed for pair in exact)
        if quota.named("vat", "tax") and not quota.item and not fits:
            found += _by_labels(sums, quota, possible)
    tables = _tables_of_lines(found)
    if not any(_is_proved(sums, pair) and not pair.one_of_many for pair in found):
        found += _by_proof_alone(sums, set(quotas))
    return [*found, *_added_up(sums, tables, found), *_without_quotas(sums)]


def _could_be_quota(sums: Sums, figure: Figure, possible: frozenset[int]) -> bool:
    if figure.under == "rate" and figure.beside != "vat":
        return False
    if figure.named("vat", "tax"):
        return True
    if figure.item or figure.claim not in _MAY_BE_QUOTAS:
        return False
    printed = rates_in_row if sums.text.says(*TAXES, "tax", "gross") else percents_in_row
    return bool(printed(sums.text, figure) & possible)


def _rates_in_own_column(sums: Sums, quota: Figure) -> set[int]:
    """A foreign rate under a plain `Taux`, in the row of a cuota that is named."""
    if not quota.token or not quota.named("vat", "tax"):
        return set()
    row = sums.text.within(quota.token.phrase.row, 1)
    found = (t.rate or t.amount.cents for t in row if sums.headings.over(t).caption.has("rate"))
    return {rate for rate in found if 0 < rate <= HIGHEST_RATE}


def _by_arithmetic(sums: Sums, quota: Figure, possible: frozenset[int]) -> Iterator[Pair]:
    printed = rates_in_row(sums.text, quota)
    # A row that says 10 % is not read as 21 %, however well the figures fit.
    stated = set(quota.left.rates if quota.beside == "vat" else quota.head.rates) & possible
    stated = stated or percents_in_row(sums.text, quota) & sums.stated_rates & possible
    slack = min(sums.allowance, 1 + abs(quota.cents) // 20)
    for rate in sorted(stated or possible):
        low, high = ((quota.cents + side) * WHOLE // rate for side in (-slack - 1, slack + 1))
        bases = [
            b for b in sums.between(low, high) if b.token is not quota.token and b.claim != "rate"
        ]
        bases.sort(key=lambda b: (not same_row(quota, b), b.item, not b.named("base")))
        for base in bases[:_BASES]:
            on_row = rate in printed or rate in base.left.rates + base.head.rates
            pair = Pair(rate, base, quota, on_row or base is sums.by_rate.get(rate))
            believed = pair.rate_printed or rate in sums.stated_rates or rate in rates.USUAL_IVA
            if pair.gap <= slack and believed:
                yield pair


def _is_proved(sums: Sums, pair: Pair) -> bool:
    """Base, cuota and their sum are all printed."""
    in_sums = pair.base.token and not pair.quota.item and pair.gap <= 1
    return bool(in_sums and sums.printed(pair.base.cents + pair.quota.cents))


def _by_proof_alone(sums: Sums, tried: set[Figure]) -> Iterator[Pair]:
    """A cuota whose caption is lost or unknown, on a page that names the tax."""
    if not sums.text.says(*TAXES, "gross", "tax"):
        return
    possible = frozenset(sums.stated_rates - {0} or rates.USUAL_IVA)
    others = [f for f in sums.figures if f.cents and not f.item and f.claim in _MAY_BE_QUOTAS]
    for figure in others[-_QUOTAS:]:
        if figure not in tried:
            yield from (p for p in _by_arithmetic(sums, figure, possible) if _is_proved(sums, p))


def _by_labels(sums: Sums, quota: Figure, possible: frozenset[int]) -> Iterator[Pair]:
    """A cuota that fits no printed base: one of the two is wrong, or the base is not printed."""
    printed = rates_in_row(sums.text, quota) & possible
    choices = printed & sums.stated_rates or printed or sums.stated_rates - {0}
    rate = next(iter(choices)) if len(choices) == 1 else None
    if base := _labelled_base(sums, quota):
        yield Pair(rate, base, quota, bool(printed))
    # A till prints the price with the tax in it.
    for each in [rate] if rate else () if choices else rates.USUAL_IVA:
        sides = (-sums.allowance, sums.allowance)
        for gross in sums.between(*((quota.cents + s) * (WHOLE + each) // each for s in sides)):
            if gross.named(*TOTALS) or same_row(gross, quota) or not gross.token:
                net = derived(gross.cents - quota.cents, "price with tax - tax")
                yield Pair(each, net, quota, bool(rate))


def _labelled_base(sums: Sums, quota: Figure) -> Figure | None:
    bases = [
        f
        for f in sums.figures
        if (f.named("base", "subtotal") and not f.item and f.cents)
        or (
            f.beside == "vat"
            and not f.alone
            and abs(f.cents) > abs(quota.cents)
            and same_row(f, quota)
        )
    ]
    return min(
        (base for base in bases if base.token is not quota.token),
        key=lambda b: (not same_row(quota, b), not b.named("base"), lines_apart(quota, b)),
        default=None,
    )


def _tables_of_lines(pairs: list[Pair]) -> list[list[Pair]]:
    """A table whose rows repeat a rate lists items or sections, whatever its headings say."""
    columns: dict[object, dict[Figure, Pair]] = {}
    for pair in pairs:
        is_line = same_row(pair.base, pair.quota) and pair.quota.beside not in TOTALS
        if pair.rate and pair.gap <= 1 and is_line:
            columns.setdefault((pair.rate, pair.quota.column), {}).setdefault(pair.quota, pair)
    tables = [_without_total_row(list(column.values())) for column in columns.values()]
    tables = [rows for rows in tables if len(rows) > 1]
    listed = {row.quota for rows in tables for row in rows}
    for pair in pairs:
        pair.one_of_many = pair.quota in listed
    return tables


def _added_up(sums: Sums, tables: list[list[Pair]], pairs: list[Pair]) -> Iterator[Pair]:
    """The sum of each table's rows, unless the page prints that too."""
    for rows in tables:
        formula = f"sum of the rows at {rate_text(rows[0].rate or 0)} %"
        base = added_up([row.base for row in rows], formula)
        quota = added_up([row.quota for row in rows], formula)
        if not any(p.quota.token and abs(p.quota.cents - quota.cents) <= len(rows) for p in pairs):
            quota = _printed_beside_its_rate(sums, rows, base, quota) or quota
            yield Pair(rows[0].rate, base, quota, rows[0].rate_printed)


def _printed_beside_its_rate(
    sums: Sums, rows: list[Pair], base: Figure, quota: Figure
) -> Figure | None:
    """A breakdown under unknown captions, whose cuota is rounded once and not on each row."""
    own = {figure.token for row in rows for figure in (row.base, row.quota)}
    near = sums.between(quota.cents - len(rows), quota.cents + len(rows))
    has_base = any(figure.token for figure in sums.between(base.cents, base.cents))
    for figure in near if has_base else ():
        is_apart = figure.token and figure.token not in own and figure.cents != quota.cents
        if is_apart and rows[0].rate in percents_in_row(sums.text, figure):
            return replace(quota, cents=figure.cents, token=figure.token)
    return None


def _without_total_row(rows: list[Pair]) -> list[Pair]:
    whole = sum(row.base.cents for row in rows)
    total = next((row for row in reversed(rows) if abs(whole - 2 * row.base.cents) <= 1), None)
    return [row for row in rows if row is not total]


def _without_quotas(sums: Sums) -> Iterator[Pair]:
    """Rates whose cuota is not printed by itself: it follows from the base, or from the price."""
    bases = dict(sums.by_rate)
    for figure in [f for f in sums.figures if f.claim == "base"]:
        stated = set(figure.left.rates + figure.head.rates) or percents_in_row(sums.text, figure)
        if len(stated) == 1:
            bases[stated.pop()] = figure
    taxed = {rate: base for rate, base in bases.items() if rate in rates.ever("IVA") and rate}
    if len(taxed) > 1:
        for rate, base in taxed.items():
            yield Pair(rate, base, derived(percent_of(base.cents, rate), "base × rate"), True)
    includes_tax = sums.text.says("gross") or any(
        t.index < 2 for t in sums.text.labelled("simplified")
    )
    if includes_tax and not any(f.claim == "vat" and f.cents for f in sums.figures):
        for rate, gross in _prices_with_tax(sums) or taxed.items():
            net = net_of(gross.cents, rate)
            quota = derived(gross.cents - net, "price with tax - base")
            yield Pair(rate, derived(net, "price with tax / (1 + rate)"), quota, True)


def _prices_with_tax(sums: Sums) -> list[tuple[int, Figure]]:
    """The totals, if the page states one rate for all."""
    stated = sums.stated_rates - {0}
    totals = [f for f in sums.figures if f.claim in TOTALS]
    totals = totals or [f for f in sums.figures if f.claim == "amount"]
    return [(min(stated), total) for total in totals[:3]] if len(stated) == 1 else []
