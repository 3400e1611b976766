"""The general prorrata: the part of its IVA that a business with exempt sales deducts.

LIVA 102 to 105. A provisional percentage holds during the year. The last return deducts its own
purchases at the final one, and brings the earlier ones to it in box 44.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.profile import Profile
from facturas.books.remarks import Hold, Remark
from facturas.domain.money import WHOLE, percent_of
from facturas.domain.periods import Period, filing_period, name_of


class Turnover(NamedTuple):
    """A year's sales before IVA: the two terms of the percentage (LIVA 104.Dos)."""

    with_right: int  # to deduct
    total: int

    @property
    def percentage(self) -> int | None:
        """Rounded up to a whole number. None if there were no sales."""
        if self.total <= 0:
            return None
        return 100 * min(100, max(0, -(-100 * self.with_right // self.total)))


class ClientShare(NamedTuple):
    """A deductible share for all of a client's purchases. Before profiles, it stood for a prorrata."""

    decision: int
    percentage: int


class EarlierPeriod(NamedTuple):
    """One of the year's returns before the last."""

    period: Period
    purchases: Sequence[Entry]  # as filed, if its quarter is closed
    deducted: int | None  # what a person says that its return deducted
    elsewhere: bool  # it was filed elsewhere, so its documents may not all be here


@dataclass(slots=True)
class YearEnd:
    percentage: int  # at which the last period deducts
    turnover: Turnover | None  # None if some of the year's sales are not here
    adjustment: int = 0  # box 44
    remarks: list[Remark] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)


def applies(profile: Profile) -> bool:
    return profile.deducts and (profile.prorrata, profile.final_prorrata) != (None, None)


def provisional(profile: Profile) -> int:
    return WHOLE if profile.prorrata is None else profile.prorrata


def last_period(year: int, profile: Profile) -> Period:
    return filing_period(date(year, 12, 31), profile.monthly)


def as_text(percentage: int) -> str:
    return f"{percentage / 100:g}"


def prorated(entry: Entry, profile_of: Callable[[str, int], Profile]) -> Entry:
    """A purchase with the percentage of the day on which it counts."""
    if entry.side != "received" or not entry.taxpayer or entry.day in (BLANK, UNDATED):
        return entry
    year = int(entry.day[:4])
    if not applies(profile := profile_of(entry.taxpayer, year)):
        return entry
    if profile.final_prorrata is not None and entry.day >= str(last_period(year, profile).first):
        return entry._replace(prorrata=profile.final_prorrata)
    return entry._replace(prorrata=provisional(profile))


def at_percentage(entries: Iterable[Entry], period: Period, percentage: int) -> list[Entry]:
    """The same entries, with the period's purchases at another percentage."""
    first, last = str(period.first), str(period.last)
    return [
        e._replace(prorrata=percentage) if _is_of_its_year(e) and first <= e.day <= last else e
        for e in entries
    ]


def _is_of_its_year(entry: Entry) -> bool:
    """Whether it is a purchase that takes the percentage of the year in which it counts."""
    return entry.side == "received" and not entry.has("original_prorrata")


def gives_back(entry: Entry) -> bool:
    return entry.side == "received" and entry.is_correction and entry.vat < 0


def like_its_original(
    correction: Entry, original: Entry | None, profile_of: Callable[[int], Profile]
) -> Entry:
    """It gives back no more than was deducted in an earlier year (LIVA 114).

    Within one year, box 44 brings both to the same percentage.
    """
    bought = original.day if original else correction.operation_date
    if not bought or bought[:4] >= correction.day[:4]:
        return correction
    then, now = profile_of(int(bought[:4])), profile_of(int(correction.day[:4]))
    if not (applies(then) or applies(now)):
        return correction
    percentage = provisional(then) if then.final_prorrata is None else then.final_prorrata
    return correction._replace(prorrata=percentage).noting("original_prorrata")


def turnover_of(counted: Iterable[Entry]) -> Turnover:
    """Capital goods sold and operations that are not subject are in neither term (LIVA 104.Tres)."""
    with_right = exempt = 0
    for sale in counted:
        for line in sale.lines if sale.side == "issued" and not sale.capital_good else ():
            regime = "domestic" if line.vat or line.rate else sale.regime_of(line)
            if regime == "exempt" and not sale.has("margin_scheme"):
                exempt += line.base
            elif regime != "not_subject":
                with_right += line.base
    return Turnover(with_right, with_right + exempt)


def year_end(
    year: int,
    profile: Profile,
    counted: Sequence[Entry],
    earlier: Sequence[EarlierPeriod],
    shares_today: Mapping[str, int],
) -> YearEnd:
    """Until a person gives the final percentage, the one that the year's sales give stands in.

    `shares_today` are the deductible shares, by key, of filed purchases that have changed since.
    """
    turnover = None if any(each.elsewhere for each in earlier) else turnover_of(counted)
    proposed = turnover.percentage if turnover else None
    final = proposed if profile.final_prorrata is None else profile.final_prorrata
    end = YearEnd(provisional(profile) if final is None else final, turnover)
    if end.percentage == provisional(profile) == WHOLE and proposed in (None, WHOLE):
        return end  # it has no exempt sales any more
    if turnover and proposed is not None:
        says = "prorrata_proposed" if proposed == final else "prorrata_differs"
        end.remarks.append(Remark(says, (as_text(proposed), *turnover, as_text(end.percentage))))
    if turnover:
        end.holds += _assets_sold(counted, turnover)
    if final is None:
        end.holds.append(Hold("scheme", "final_unknown", (str(year),)))
        return end
    if profile.final_prorrata is None:
        end.holds.append(Hold("scheme", "final_proposed", (str(year), as_text(final))))
    amounts = [_borne_and_deducted(each, profile, shares_today, end) for each in earlier]
    borne, deducted = (sum(pair[n] for pair in amounts) for n in (0, 1))
    at_final = all(
        e.prorrata == final
        for each in earlier
        for e in each.purchases
        if e.vat and _is_of_its_year(e)
    )
    if not (at_final and final == provisional(profile)):  # or only rounding would be left
        end.adjustment = percent_of(borne, final) - deducted
    end.remarks.append(Remark("prorrata_final", (as_text(final), borne, deducted, end.adjustment)))
    return end


def _assets_sold(counted: Sequence[Entry], turnover: Turnover) -> list[Hold]:
    """Asks about the sales that may be of capital goods, if they move the percentage."""
    sold = [entry for entry in counted if entry.has("asset_sold")]
    without = turnover_of(e for e in counted if not e.has("asset_sold")).percentage
    if without is None or without == turnover.percentage:
        return []
    numbers = ", ".join((entry.number or entry.day)[:40] for entry in sold[:3])
    id = "assets sold:" + " ".join(sorted(entry.document for entry in sold))
    return [Hold("scheme", "assets_sold", (str(len(sold)), numbers, as_text(without)), id)]


def _borne_and_deducted(
    earlier: EarlierPeriod, profile: Profile, shares_today: Mapping[str, int], end: YearEnd
) -> tuple[int, int]:
    """Its IVA after what LIVA 95 and 96 bar, and what its return took of that."""
    borne = deducted = given_back = 0
    for entry in earlier.purchases:
        if not _is_of_its_year(entry):
            given_back += sum(entry.deducted(line.vat) for line in entry.lines)
            continue
        share = entry.deductible
        if entry.prorrata == WHOLE:  # it may have been filed with the prorrata inside its share
            share = max(share, shares_today.get(entry.key, 0))
        borne += sum(percent_of(line.vat, share) for line in entry.lines)
        deducted += sum(entry.deducted(line.vat) for line in entry.lines)
    name, stated, rate = name_of(earlier.period), earlier.deducted, provisional(profile)
    if earlier.elsewhere and (stated is None or not (rate or borne)):
        end.holds.append(Hold("data", "deducted_unknown", (name,)))
        return 0, 0
    if stated is None or stated - given_back == deducted:
        return borne, deducted
    stated -= given_back
    if rate and stated != borne:
        borne = (2 * stated * WHOLE + rate) // (2 * rate)
    end.remarks.append(Remark("prorrata_as_filed", (name, stated, borne)))
    return borne, stated
