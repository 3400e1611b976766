"""One row's amounts to its lines of IVA. What the sheet leaves out is worked out, and marked so."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from facturas.domain import rates
from facturas.domain.checks import rounding_allowance
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import VatLine
from facturas.domain.money import net_of, percent_of
from facturas.reader.lists.columns import Columns

Values = Mapping[int, int | None]  # a row's cents and rates, by column


@dataclass(slots=True)
class Amounts:
    lines: list[VatLine] = field(default_factory=list)
    total: int | None = None
    stated_vat: int | None = None
    irpf: int = 0
    irpf_rate: int | None = None
    other: int = 0
    derived: set[str] = field(default_factory=set)
    doubts: list[Finding] = field(default_factory=list)


def rate_that_fits(base: int, amount: int, tax: str, allowance: int) -> int | None:
    usual = {"IVA": rates.USUAL_IVA, "IRPF": rates.USUAL_IRPF}.get(tax, ())
    for choices in ((0, *usual), sorted(rates.ever(tax))):
        nearest = min(choices, key=lambda rate: abs(percent_of(base, rate) - amount))
        if abs(percent_of(base, nearest) - amount) <= (allowance if nearest else 0):
            return nearest
    return None


class AmountReader:
    def __init__(self, columns: Columns, tax: str, item_count: int | None) -> None:
        self._columns, self._tax = columns, tax
        self._allowance = rounding_allowance(item_count)
        by_rate = columns.by_rate
        self._sold_at = [rate for rate, own in by_rate.items() if {"base", "total"} & set(own)]
        self._taxed_at = [rate for rate in by_rate if rate not in self._sold_at]
        # `Exento` beside `Base` is more that was sold. `Base 21 %` beside it is a part of it.
        self._is_itemised = any(self._sold_at)

    def _sum(self, values: Values, name: str, group: int | None = None) -> int | None:
        columns = self._columns.of.get(name, ())
        if group is not None:
            columns = columns[group : group + 1]
        if len(columns) < 2:
            return values[columns[0]] if columns else None
        found = [value for column in columns if (value := values[column]) is not None]
        return sum(found) if found else None

    def read(self, values: Values) -> Amounts:
        found = Amounts(total=self._sum(values, "total"))
        found.other = self._sum(values, "other_amount") or 0
        found.irpf = abs(self._sum(values, "irpf_amount") or 0)  # some lists print it negative
        found.irpf_rate = self._sum(values, "irpf_rate", 0) or None
        for rate in self._columns.by_rate if self._is_itemised else self._sold_at:
            own = {k: self._sum(values, name) for k, name in self._columns.by_rate[rate].items()}
            if any(own.values()):
                self._add(found, rate, own.get("base"), own.get("vat"), own.get("total"))
                self._add_surcharge(found, own.get("surcharge"), None)
        if self._is_itemised:
            self._compare_with_sums(found, values)
        else:
            for group in range(self._columns.groups):
                self._add_group(found, values, group if self._columns.groups > 1 else None)
        base = sum([line.base or 0 for line in found.lines])
        if found.irpf_rate and not found.irpf and "irpf_amount" not in self._columns.of:
            found.irpf = abs(percent_of(base, found.irpf_rate))
        found.irpf *= -1 if base < 0 else 1
        return found

    def _compare_with_sums(self, found: Amounts, values: Values) -> None:
        found.stated_vat = self._sum(values, "vat_total")
        if len(found.lines) == 1 and not found.lines[0].surcharge:
            self._add_surcharge(found, self._sum(values, "surcharge_amount"), None)
        stated, base = self._sum(values, "base_amount"), sum(x.base or 0 for x in found.lines)
        if stated is not None and abs(stated - base) > len(found.lines):
            found.doubts.append(failed("amounts", "bases_differ", stated, base))

    def _add_group(self, found: Amounts, values: Values, group: int | None) -> None:
        base, vat = self._sum(values, "base_amount", group), self._sum(values, "vat_total", group)
        rate = self._sum(values, "vat_rate", group or 0)
        rate = self._columns.rate if rate is None and vat != 0 else rate
        surcharge = self._sum(values, "surcharge_amount", group)
        if self._taxed_at:
            own = self._columns.by_rate
            taxes = {r: self._sum(values, own[r].get("vat", "")) for r in self._taxed_at}
            charged = [(r, cents) for r, cents in taxes.items() if cents]
            surcharge = surcharge or sum(
                self._sum(values, own[r].get("surcharge", "")) or 0 for r in self._taxed_at
            )
            if len(charged) == 1:
                rate, vat = charged[0]
            elif charged:  # the base of each rate is not known
                rate, vat = None, sum(cents for _, cents in charged)
            elif 0 in taxes.values():
                rate, vat = 0, 0
        gross = None
        if group is None and found.total is not None:
            withheld = found.irpf * (-1 if found.total < 0 else 1)
            gross = found.total + withheld - found.other - (surcharge or 0)
            gross -= sum([line.base or 0 for line in found.lines])
        if base or vat or gross:
            self._add(found, rate, base, vat, gross)
            self._add_surcharge(found, surcharge, self._sum(values, "surcharge_rate", group or 0))

    def _add(
        self, found: Amounts, rate: int | None, base: int | None, vat: int | None, gross: int | None
    ) -> None:
        if base is None and gross is not None and (vat is not None or rate is not None):
            base = gross - vat if vat is not None else net_of(gross, rate or 0)
            found.derived |= {"base"} if vat is not None else {"base", "vat"}
            vat = gross - base
        elif base is not None and vat is None and rate is not None:
            vat = percent_of(base, rate)
            found.derived.add("vat")
        elif base is not None and vat is None and gross is not None:
            vat = gross - base
        if rate is None and base is not None and vat is not None:
            rate = rate_that_fits(base, vat, self._tax, self._allowance)
        if rate is None and not vat:
            found.doubts.append(failed("amounts", "rate_missing"))
        elif self._is_itemised and base and gross and abs(base + (vat or 0) - gross) > 1:
            found.doubts.append(failed("amounts", "total_wrong", gross, base + (vat or 0)))
        found.lines.append(VatLine(rate, base, vat or 0))

    def _add_surcharge(self, found: Amounts, cents: int | None, rate: int | None) -> None:
        if not cents and not rate:
            return
        line = found.lines[-1]
        base = line.base or 0
        if cents is None and "surcharge_amount" not in self._columns.of:
            cents = percent_of(base, rate or 0)
        if cents:
            legal = rates.surcharges(line.rate or 0)
            rate = rate or min(legal, key=lambda r: abs(percent_of(base, r) - cents), default=0)
            found.lines[-1] = VatLine(line.rate, line.base, line.amount, rate, cents)
