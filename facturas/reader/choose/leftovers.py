"""Which of the plainly labelled figures a breakdown leaves unexplained."""

from facturas.domain import rates
from facturas.reader.candidates.figures import Figure, comes_before
from facturas.reader.candidates.roles import TOTALS, Role
from facturas.reader.candidates.sums import Sums
from facturas.reader.choose import extras
from facturas.reader.choose.breakdown import Breakdown, cents_of
from facturas.reader.weights import WEIGHTS

_MOST = 60
_BARE_RATES = {*rates.USUAL_IVA, *rates.USUAL_SURCHARGES}


class Claims:
    """The figures to which the page gives a role in the sums."""

    def __init__(self, sums: Sums) -> None:
        claimed = [f for f in sums.figures if f.cents and f"leftover_{f.claim}" in WEIGHTS]
        self._figures = list({(f.claim, f.cents): f for f in claimed}.values())[-_MOST:]
        self._columns: dict[object, list[int]] = {}
        for figure in claimed:
            for key in ((figure.claim, figure.column), figure.claim):
                self._columns.setdefault(key, []).append(figure.cents)
        self._column_sums = {key: _sums_of(column) for key, column in self._columns.items()}
        # A line's description may say `a cuenta`, which does not rename the figures in its columns.
        named = [f for f in sums.figures if f.named("prepaid") and f.cents]
        self.prepaid = [f for f in named if f.under == "prepaid" or f.left.skipped < 2][:8]
        self._carried = extras.billed_before(sums)

    def prepayments(self, before: Figure | None = None) -> set[int]:
        """What may have been taken off a total: one of those printed before it, or all."""
        paid = [abs(f.cents) for f in self.prepaid if not before or comes_before(f, before)]
        return {0, *paid, sum(paid), sum(set(paid))}

    def left_by(self, breakdown: Breakdown) -> list[Figure]:
        known = self._booked(breakdown)
        unbooked = [f for f in self._figures if not _is_among(f, known[f.claim])]
        left = [f for f in unbooked if not self._is_part(f, breakdown, known[f.claim])]
        # Sections may be printed anywhere, so long as together they give a booked figure.
        for role in {figure.claim for figure in left}:
            rest = [figure.cents for figure in left if figure.claim == role]
            if len(rest) > 1 and _gives({sum(rest)}, len(rest), known[role]):
                left = [figure for figure in left if figure.claim != role]
        return left

    def _booked(self, breakdown: Breakdown) -> dict[Role, set[int]]:
        """For each role, the values that a figure may repeat."""
        bases, quotas, rows = _bases(breakdown), _quotas(breakdown), _rows(breakdown)
        totals, withholding = self._totals(breakdown), breakdown.withholding
        outlay, carried = cents_of(breakdown.outlay), (*self._carried, sum(self._carried))
        surcharges = {n for s in breakdown.surcharges if s for n in (s[0], s[1].cents)}
        return {
            "invoice_total": totals | rows,
            "payable": totals | {breakdown.sum + cents for cents in carried},
            "total": totals | bases | quotas | rows,
            "vat": quotas | bases | {p.rate or 0 for p in breakdown.pairs} | _gross(breakdown),
            "irpf": {breakdown.irpf, -breakdown.irpf, (withholding and withholding.rate) or 0},
            "surcharge": {breakdown.surcharge, *surcharges},
            "base": bases | {(withholding and withholding.base) or 0},
            "outlay": {outlay},
            "untaxed": {cents_of(breakdown.untaxed), outlay},
        }

    def _totals(self, breakdown: Breakdown) -> set[int]:
        gross = breakdown.base + breakdown.vat + breakdown.surcharge
        totals = {gross, gross + cents_of(breakdown.outlay), gross - breakdown.irpf, breakdown.sum}
        if breakdown.total:
            totals.add(breakdown.total.candidate.cents)
        sign = -1 if gross < 0 else 1
        totals |= {total - sign * paid for total in totals for paid in self.prepayments()}
        return totals | {-total for total in totals}  # `a su favor` drops the sign

    def _is_part(self, figure: Figure, breakdown: Breakdown, known: set[int]) -> bool:
        for key in ((figure.claim, figure.column), figure.claim):
            if _gives(self._column_sums[key], len(self._columns[key]), known):
                return True
        if figure.claim == "outlay":  # one of the lines that were added up
            return abs(figure.cents) < abs(cents_of(breakdown.outlay))
        if figure.claim in ("vat", "surcharge"):
            # A table of rates lists the unused ones too, under the plain heading `IVA` or `R.E.`.
            bare = not figure.currency and figure.claim == figure.under
            return bare and figure.cents in _BARE_RATES
        return figure.claim in TOTALS and _is_section(figure, breakdown)


def _sums_of(column: list[int]) -> set[int]:
    """The sum of its rows, less the last if that is their total."""
    whole, last = sum(column), column[-1]
    has_total = len(column) > 2 and _gives({whole - last}, len(column), {last})
    return set() if len(column) < 2 else {whole, last} if has_total else {whole}


def _gives(sums: set[int], rows: int, known: set[int]) -> bool:
    """Each row may be rounded by half a cent."""
    return any(abs(s - value) <= (rows + 1) // 2 for s in sums for value in known if value)


def _is_among(figure: Figure, values: set[int]) -> bool:
    pieces = figure.token.amount.pieces if figure.token else None
    return figure.cents in values or bool(pieces and pieces[1] in values)


def _by_rate(breakdown: Breakdown, cents: list[int]) -> set[int]:
    """Each pair's own figure, and their sum for each rate."""
    sums: dict[int | None, int] = {}
    for pair, own in zip(breakdown.pairs, cents, strict=True):
        sums[pair.rate] = sums.get(pair.rate, 0) + own
    return {*cents, *sums.values()}


def _bases(breakdown: Breakdown) -> set[int]:
    base, untaxed, outlay = breakdown.base, cents_of(breakdown.untaxed), cents_of(breakdown.outlay)
    taxed = _by_rate(breakdown, [pair.base.cents for pair in breakdown.pairs])
    return {base, base + outlay, base - untaxed, untaxed, outlay, *taxed}


def _quotas(breakdown: Breakdown) -> set[int]:
    taxes = breakdown.vat + breakdown.surcharge
    each = _by_rate(breakdown, [pair.quota.cents for pair in breakdown.pairs])
    return {breakdown.vat, taxes, taxes - breakdown.irpf, *each}


def _rows(breakdown: Breakdown) -> set[int]:
    return {
        pair.base.cents + pair.quota.cents + (surcharge[1].cents if surcharge else 0)
        for pair, surcharge in zip(breakdown.pairs, breakdown.surcharges, strict=True)
    }


def _gross(breakdown: Breakdown) -> set[int]:
    """In `0,71 IVA 10%  7,80` the price with tax stands beside the tax's name."""
    return {breakdown.sum} if breakdown.pairs else set()


def _is_section(figure: Figure, breakdown: Breakdown) -> bool:
    """A plain `Total` above the tax breakdown sums a part of the lines."""
    total = breakdown.total.candidate.token if breakdown.total else None
    if not figure.token or not total:
        return False
    if figure.claim != "total":  # `Líquido` may also mean net of discounts
        return figure.cents == breakdown.base and figure.token.place[1:] < total.place[1:]
    if figure.token.phrase.sheet.page is not total.phrase.sheet.page:
        return abs(figure.cents) <= abs(breakdown.base)
    if not breakdown.pairs and not breakdown.proved:  # nothing shows which of the two is the whole
        return False
    quotas = [pair.quota.token.place for pair in breakdown.pairs if pair.quota.token]
    return figure.token.place < min(quotas, default=total.place) <= total.place
