"""The two sides of a summary."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from facturas.books.entry import Entry
from facturas.domain.money import WHOLE, percent_of


@dataclass(slots=True)
class SideTotal:
    documents: int = 0
    surcharge: int = 0
    irpf: int = 0
    by_rate: dict[int | None, list[int]] = field(default_factory=dict)  # base and tax

    def add(self, rate: int | None, base: int, vat: int) -> None:
        pair = self.by_rate.get(rate) or self.by_rate.setdefault(rate, [0, 0])
        pair[0] += base
        pair[1] += vat

    @property
    def base(self) -> int:
        return sum(base for base, _ in self.by_rate.values())

    @property
    def vat(self) -> int:
        return sum(vat for _, vat in self.by_rate.values())


@dataclass(frozen=True, slots=True)
class Totals:
    accrued: SideTotal  # repercutido
    deductible: SideTotal  # soportado

    @property
    def net(self) -> int:
        return self.accrued.vat + self.accrued.surcharge - self.deductible.vat


def totals_of(counted: Iterable[Entry]) -> Totals:
    accrued, deductible = SideTotal(), SideTotal()
    for entry in counted:
        side = accrued if entry.side == "issued" else deductible
        side.documents += 1
        side.irpf += entry.irpf
        share, prorrata = entry.deductible, entry.prorrata
        for rate, base, vat, _, surcharge, self_assessed, _ in entry.lines:
            (accrued if self_assessed else side).surcharge += surcharge
            if self_assessed:
                accrued.add(rate, base, vat)
            if share != WHOLE:
                base, vat = percent_of(base, share), percent_of(vat, share)
            if prorrata != WHOLE:  # it cuts the tax, and leaves the base whole
                vat = percent_of(vat, prorrata)
            side.add(rate, base, vat)
    return Totals(accrued, deductible)


def booked_total(entry: Entry) -> int | None:
    """A substitution is booked as what it changes, and its total with it."""
    if entry.substitutes:
        return sum(line.charged for line in entry.lines) - entry.irpf
    return entry.total
