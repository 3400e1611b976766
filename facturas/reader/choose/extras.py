"""What may stand between the taxed bases and the total: surcharge, withholding, untaxed sums."""

from dataclasses import dataclass
from itertools import combinations

from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.reader.candidates.figures import (
    Figure,
    derived,
    percents_in_row,
    rates_in_row,
    same_row,
)
from facturas.reader.candidates.pairs import Pair
from facturas.reader.candidates.roles import Role
from facturas.reader.candidates.sums import Sums

_OPTIONS = 3  # of each kind


def _distinct(figures: list[Figure]) -> list[Figure]:
    seen: dict[int, Figure] = {}
    for figure in figures:
        if figure.cents:
            seen.setdefault(figure.cents, figure)
    return list(seen.values())


def _with_sum(figures: list[Figure], formula: str) -> list[Figure]:
    """Each figure by itself, the stated ones first, and all the lines together."""
    options = _distinct(sorted(figures, key=lambda f: (f.item, f.claim == "none", -abs(f.cents))))[
        :_OPTIONS
    ]
    for group in ([f for f in figures if f.item], [f for f in figures if not f.item]):
        if len(group) > 1:
            options.append(derived(sum(f.cents for f in group), formula))
    return _distinct(options)


def _last_in_rows(figures: list[Figure]) -> list[Figure]:
    return list({f.token.phrase.row[0]: f for f in figures if f.token and not f.piece}.values())


def _named(sums: Sums, *roles: Role) -> list[Figure]:
    by_column = [f for f in sums.figures if f.under in roles]
    return by_column + _last_in_rows(
        [f for f in sums.figures if f.beside in roles and f.under not in (*roles, "vat", "rate")]
    )


def outlays(sums: Sums) -> list[Figure]:
    found = _with_sum(_named(sums, "outlay"), "sum of the suplidos")
    fees = [figure for figure in _named(sums, "fee")[:20] if not _bears_tax(sums, figure)]
    return _distinct(found + _with_sum(fees, "sum of the fees"))


def _bears_tax(sums: Sums, fee: Figure) -> bool:
    """A fee whose line shows IVA, as an airport's does, is part of the base."""
    row = [figure for figure in sums.figures if same_row(fee, figure)][:8]
    legal = rates_in_row(sums.text, fee) & rates.ever("IVA")
    return any(
        quota.cents and percent_of(base.cents, rate) == quota.cents
        for rate in legal
        for base, quota in combinations(row, 2)
    )


def billed_before(sums: Sums) -> list[int]:
    """What is collected with this invoice but belongs to another, such as a phone's instalment."""
    rows = {label.phrase.row[0] for label in sums.text.labelled("billed_before")[:20]}
    found = [f for f in sums.figures if rows and f.token and f.token.phrase.row[0] in rows]
    return [figure.cents for figure in _last_in_rows(found)]


def untaxed_bases(sums: Sums) -> list[Figure]:
    found = _named(sums, "untaxed")
    for figure in sums.figures:
        if (
            figure.named("base", "vat", "amount", "fee")
            and not figure.item
            and figure.under not in ("vat", "tax", "rate")
            and _at_zero(sums, figure)
        ):
            found.append(figure)
    options = _with_sum(found, "sum of the untaxed lines")
    return _distinct(options + ([sums.by_rate[0]] if 0 in sums.by_rate else []))


def _at_zero(sums: Sums, figure: Figure) -> bool:
    assert figure.token
    row = sums.text.within(figure.token.phrase.row, 8)
    if any(token.concept in ("exempt", "not_subject") for token in row):
        return figure.under == "base" or figure.beside in ("base", "untaxed", "fee")
    printed = percents_in_row(sums.text, figure) or rates_in_row(sums.text, figure)
    return 0 in printed and not (printed & rates.ever("IVA")) - {0}


@dataclass(frozen=True, slots=True)
class Withholding:
    amount: Figure
    cents: int  # positive when withheld from a positive base
    rate: int | None
    base: int | None  # None: the whole base


def withholdings(sums: Sums) -> list[Figure]:
    named = [
        f for f in sums.figures if f.named("irpf") and f.under not in ("rate", "base", "other_base")
    ]
    # In `IRPF 307,32 15 % -46,10` the withholding is the last, or the negative, of the three.
    named = [
        f for f in named if f.alone or f.under == "irpf" or f.cents < 0 or _last_of_run(f, named)
    ]
    return _distinct(sorted(named, key=lambda f: (f.item, f.claim != "irpf", f.cents > 0)))[
        :_OPTIONS
    ]


def _last_of_run(figure: Figure, named: list[Figure]) -> bool:
    return not any(same_row(figure, f) and f.left.skipped > figure.left.skipped for f in named[:40])


def withholding_on(sums: Sums, amount: Figure, bases: list[int]) -> Withholding:
    """Finds the rate, and the part of the base that it was taken on."""
    whole = sum(bases)
    cents = abs(amount.cents) if whole >= 0 else -abs(amount.cents)
    legal = rates.ever("IRPF")
    stated = set(
        amount.left.rates if amount.beside == "irpf" else amount.head.rates
    ) or rates_in_row(sums.text, amount) & legal - {rates.GENERAL_IVA}
    others = [
        f.cents
        for f in sums.figures
        if not f.piece and (same_row(amount, f) or f.named("other_base", "subtotal", "base"))
    ][:40]
    anywhere = [f.cents for f in sums.figures[:400]] if stated else []
    for base in (whole, *bases, *others, *anywhere):
        for rate in sorted(stated) or rates.USUAL_IRPF:
            if abs(percent_of(base, rate) - cents) <= (
                sums.allowance if base == whole else 1
            ) and abs(base) <= abs(whole):
                return Withholding(amount, cents, rate, None if base == whole else base)
    return Withholding(amount, cents, min(stated) if stated else None, None)


def summed_surcharges(sums: Sums, pairs: list[Pair]) -> list[tuple[int, Figure] | None]:
    """Each pair's share of a recargo that is printed as one sum for all the rates."""
    chosen = [(rates.surcharges(p.rate or 0) or (0,))[0] for p in pairs]
    amounts = [percent_of(p.base.cents, rate) for p, rate in zip(pairs, chosen, strict=True)]
    if not any(f.named("surcharge") for f in sums.between(sum(amounts), sum(amounts))):
        return [None] * len(pairs)
    return [
        (rate, derived(cents, "base × surcharge rate"))
        for rate, cents in zip(chosen, amounts, strict=True)
    ]


def surcharge_on(sums: Sums, pair: Pair) -> tuple[int, Figure] | None:
    """The rate and amount of its recargo de equivalencia, if one is printed."""
    for rate in rates.surcharges(pair.rate or 0):
        expected = percent_of(pair.base.cents, rate)
        slack = min(sums.allowance, 1 + abs(expected) // 20)
        near = sorted(
            sums.between(expected - slack, expected + slack),
            key=lambda f: (abs(f.cents - expected), f.item),
        )
        for figure in near:
            if (
                figure.cents
                and figure.under != "rate"
                and (
                    figure.named("surcharge")
                    or (rate in percents_in_row(sums.text, figure) and not figure.item)
                )
            ):
                return rate, figure
    return None
