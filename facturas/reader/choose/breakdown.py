"""One complete account of a document's amounts."""

from dataclasses import dataclass, field

from facturas.reader.candidates.figures import Figure
from facturas.reader.candidates.pairs import Pair
from facturas.reader.choose.extras import Withholding
from facturas.reader.clues import Weighed


def cents_of(figure: Figure | None) -> int:
    return figure.cents if figure else 0


@dataclass(slots=True)
class Breakdown:
    weighed_pairs: tuple[Weighed[Pair], ...]
    surcharges: list[tuple[int, Figure] | None]  # for each pair, a rate and its amount
    untaxed: Figure | None
    outlay: Figure | None
    withholding: Withholding | None
    total: Weighed[Figure] | None = None
    adds_up: bool = False
    total_derived: bool = False  # the printed one is before withholding or after a prepayment
    score: int = 0
    leftovers: list[Figure] = field(default_factory=list)  # plainly labelled, yet unexplained
    pairs: list[Pair] = field(init=False)
    base: int = field(init=False)
    vat: int = field(init=False)
    surcharge: int = field(init=False)
    irpf: int = field(init=False)
    sum: int = field(init=False)

    def __post_init__(self) -> None:
        self.pairs = [weighed.candidate for weighed in self.weighed_pairs]
        self.base = sum([pair.base.cents for pair in self.pairs]) + cents_of(self.untaxed)
        self.vat = sum([pair.quota.cents for pair in self.pairs])
        self.surcharge = sum([s[1].cents for s in self.surcharges if s])
        self.irpf = self.withholding.cents if self.withholding else 0
        self.sum = self.base + self.vat + self.surcharge + cents_of(self.outlay) - self.irpf

    @property
    def is_rounded(self) -> bool:
        """The printed total is a cent or two off."""
        return bool(
            self.total and not self.total_derived and self.total.candidate.cents != self.sum
        )

    @property
    def proved(self) -> bool:
        """Printed bases give printed cuotas, and together they give another printed figure."""
        if not self.adds_up or not self.total:
            return False
        if not self.pairs:
            return bool(
                self.untaxed and self.untaxed.token not in (None, self.total.candidate.token)
            )
        return all(pair.rate and pair.base.printed and pair.quota.printed for pair in self.pairs)

    @property
    def outcome(self) -> tuple[object, ...]:
        """What would be booked. Two breakdowns with one outcome are no rivals."""
        by_rate: dict[int | None, int] = {}
        for pair in self.pairs:
            by_rate[pair.rate] = by_rate.get(pair.rate, 0) + pair.quota.cents
        return sorted(by_rate.items(), key=str), self.surcharge, self.irpf, self.sum
