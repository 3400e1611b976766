"""Doubts about the amounts: only where the sums do not prove them, or a figure says they go on."""

from collections.abc import Iterator

from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.reader.candidates.figures import Figure, comes_before, lines_apart
from facturas.reader.candidates.roles import TOTALS, Role
from facturas.reader.choose.amounts import Amounts, anchor_of_figure, states_vat_total
from facturas.reader.choose.choices import Choices
from facturas.reader.doubts.grounds import Ground, Grounds
from facturas.reader.places import is_illegible
from facturas.reader.weights import FAIR, LEAD, STRONG, WEAK


def _about(choices: Choices, figure: Figure, *values: int | str) -> Ground:
    return Ground(values or (figure.cents,), anchor_of_figure(choices.text, figure))


def _left_over(choices: Choices, *roles: Role) -> list[Figure]:
    """On a page that prints cents, a bare whole number under a caption is a quantity or a code."""
    total = choices.amounts.total
    prints_cents = bool(total and total.token and total.token.amount.places)
    found = [figure for figure in choices.amounts.best.leftovers if figure.claim in roles]
    return [f for f in found if not prints_cents or f.claim == "irpf" or not _is_bare(f)]


def _is_bare(figure: Figure) -> bool:
    return bool(figure.token and not figure.token.amount.places and not figure.currency)


def two_totals(choices: Choices) -> Grounds:
    best = choices.amounts.best
    for figure in _left_over(choices, *TOTALS) if best.adds_up else ():
        if not _is_a_running_total(choices.amounts, figure):
            yield _about(choices, figure, best.sum, figure.cents)


def _is_a_running_total(amounts: Amounts, figure: Figure) -> bool:
    """A plain `Total` of some of the lines. If the difference is printed too, it is what remains to pay."""
    best = amounts.best
    if figure.claim != "total" or not best.proved or best.total_derived:
        return False
    if not 0 < figure.cents / (best.base or 1) <= 1:
        return False
    difference = abs(best.sum - figure.cents)
    withheld = {abs(percent_of(best.base, rate)) for rate in rates.ever("IRPF")}
    return difference not in withheld and not amounts.sums.printed(difference)


def total_unsure(choices: Choices) -> Grounds:
    amounts = choices.amounts
    best, total = amounts.best, amounts.best.total
    if not total or not best.adds_up or total.score >= FAIR:
        return
    if best.proved and best.pairs:
        unsure = any(_later_sums(amounts, total.candidate))
    else:  # a bare `Importe` will do where it has no rival
        unsure = total.score < WEAK or bool(amounts.rivals)
    if unsure:
        yield _about(choices, total.candidate)


def _later_sums(amounts: Amounts, total: Figure) -> Iterator[Figure]:
    """Figures after a total that nothing names, and that are that total with another one added."""
    unnamed = (
        f for f in amounts.sums.figures[-60:] if not f.item and not f.named("aside", "prepaid")
    )
    for figure in unnamed:
        larger = comes_before(total, figure) and abs(figure.cents) > abs(total.cents)
        if larger and amounts.sums.printed(figure.cents - total.cents):
            yield figure


def total_illegible(choices: Choices) -> Grounds:
    total = choices.amounts.total
    unguarded = not any(pair.quota.printed for pair in choices.amounts.best.pairs)
    if unguarded and total and total.token and is_illegible([total.token.phrase], total.token.span):
        yield _about(choices, total, total.token.text)


def two_breakdowns(choices: Choices) -> Grounds:
    """A tax that printed figures prove is never passed over, however it is labelled."""
    best = choices.amounts.best
    for rival in choices.amounts.rivals if best.adds_up else ():
        hidden_tax = not best.pairs and rival.pairs and rival.proved and rival.sum == best.sum
        if hidden_tax or best.score - rival.score < LEAD:
            yield Ground((best.vat, best.sum, rival.vat, rival.sum))
            return


def vat_unsure(choices: Choices) -> Grounds:
    best = choices.amounts.best
    for score, pair, _ in best.weighed_pairs if not best.proved else ():
        weak = score < (WEAK if pair.quota.item else STRONG)
        if pair.quota.printed and (
            weak or (pair.rate is None and choices.invoice.tax_system == "foreign")
        ):
            yield _about(choices, pair.quota)


def vat_left_over(choices: Choices) -> Grounds:
    """A printed IVA total that disagrees is a failed check, so it is not repeated here."""
    best = choices.amounts.best
    for figure in _left_over(choices, "vat"):
        if not (best.vat and states_vat_total(figure)) and not _is_one_lines_tax(choices, figure):
            yield _about(choices, figure)


def _is_one_lines_tax(choices: Choices, figure: Figure) -> bool:
    """It is a small part of a cuota that is named, proved, and all that the total has room for."""
    best = choices.amounts.best
    named = all(pair.quota.claim in ("vat", "tax") for pair in best.pairs)
    if not (best.proved and best.total and best.total.score > FAIR and named):
        return False
    # With a base and a total of its own, it may be a second invoice on the page.
    wholes = (r for r in choices.amounts.rivals if r.proved and r.total and r.total.score > FAIR)
    if any(pair.quota.cents == figure.cents for rival in wholes for pair in rival.pairs):
        return False
    stated = set(figure.left.rates + figure.head.rates)
    return any(
        stated <= {pair.rate} and 0 < figure.cents / pair.quota.cents < 0.95 for pair in best.pairs
    )


def base_left_over(choices: Choices) -> Grounds:
    """With no tax found, another base shows that it was missed, and so does this base with IVA added."""
    best, sums = choices.amounts.best, choices.amounts.sums
    if not best.adds_up or best.pairs or not best.untaxed:
        return
    with_tax = (best.base + percent_of(best.base, rate) for rate in rates.USUAL_IVA)
    if any(
        f.named(*TOTALS) and f.cents != best.sum for cents in with_tax for f in sums.printed(cents)
    ):
        yield _about(choices, best.untaxed)
    elif not best.proved:
        yield from (_about(choices, figure) for figure in _left_over(choices, "base"))


def irpf_left_over(choices: Choices) -> Grounds:
    return (_about(choices, figure) for figure in _left_over(choices, "irpf"))


def surcharge_left_over(choices: Choices) -> Grounds:
    """`Recargo` names many charges. Beside proved sums, only one at a legal rate can be the tax."""
    best = choices.amounts.best
    legal = [percent_of(p.base.cents, r) for p in best.pairs for r in rates.surcharges(p.rate or 0)]
    for figure in _left_over(choices, "surcharge"):
        fits = any(abs(abs(cents) - abs(figure.cents)) <= 5 for cents in (*legal, sum(legal)))
        if fits or not (best.proved and best.pairs):
            yield _about(choices, figure)


def withholding_unnamed(choices: Choices) -> Grounds:
    """A usual share of the base is printed, whatever it is called: after the total, or with the rest."""
    best, sums, total = choices.amounts.best, choices.amounts.sums, choices.amounts.total
    for rate in rates.USUAL_IRPF if best.adds_up and not best.irpf else ():
        withheld = percent_of(best.base, rate)
        shares = [
            f for f in sums.printed(withheld) if not f.named("prepaid", "vat", "rate", "aside")
        ]
        # Small shares match too much by chance.
        follows = rate in (*rates.PROFESSIONAL_IRPF, rates.RENT_IRPF) and any(
            total and comes_before(total, share) and lines_apart(total, share) < 5
            for share in shares
        )
        if (
            withheld not in (0, best.vat)
            and shares
            and (follows or sums.printed(best.sum - withheld))
        ):
            yield _about(choices, shares[0], abs(withheld))


def advance_invoiced(choices: Choices) -> Grounds:
    """An advance with IVA of its own is taken off after the tax, so that IVA would count twice."""
    best, figures = choices.amounts.best, choices.amounts.sums.figures
    booked = {pair.quota.token for pair in best.pairs}
    taxes = [f for f in figures if f.named("vat") and f.cents and f.token not in booked][:20]
    for paid in [f for f in figures if f.claim == "prepaid" and abs(f.cents) < abs(best.sum)][:8]:
        for tax in taxes:
            base = abs(paid.cents) - abs(tax.cents)
            fits = any(abs(percent_of(base, p.rate or 0) - abs(tax.cents)) <= 1 for p in best.pairs)
            if fits and choices.amounts.sums.printed(best.sum - abs(paid.cents)):
                yield _about(choices, paid, abs(paid.cents), abs(tax.cents))
                return


def scale_unclear(choices: Choices) -> Grounds:
    """Sums hold just as well for 12,300 as for twelve thousand three hundred."""
    best, total = choices.amounts.best, choices.amounts.total
    figures = [total, best.untaxed, *(f for pair in best.pairs for f in (pair.base, pair.quota))]
    tokens = [figure.token for figure in figures if figure and figure.token]
    if total and tokens and all(token.amount.open_mark for token in tokens):
        yield _about(choices, total, tokens[0].text)
