"""A professional whose customers withhold on most of the income files no modelo 130 (RIRPF 109)."""

from collections.abc import Iterable

from facturas.books.entry import Entry
from facturas.books.income import is_letting
from facturas.books.profile import Profile
from facturas.domain.income_tax import figures_for
from facturas.domain.money import WHOLE

_PROFESSIONS = ("A04", "A05")  # as activity codes


def may_be_professional(activity: str) -> bool:
    return not activity or activity.startswith(_PROFESSIONS)


def withheld_share(entries: Iterable[Entry]) -> int:
    """Of the income among these entries, rounded down."""
    sales = [e for e in entries if e.side == "issued" and not (e.capital_good or is_letting(e))]
    earned = sum(sale.base for sale in sales)
    withheld = sum(sale.irpf_base for sale in sales if sale.irpf)
    return min(WHOLE, WHOLE * withheld // earned) if earned > 0 else 0


def is_excused(profile: Profile, activity: str, year: int, in_quarter: Iterable[Entry]) -> bool:
    """It goes by last year's share, and in the first year by each quarter's own."""
    if not may_be_professional(activity):
        return False
    share = withheld_share(in_quarter) if profile.first_year else profile.previous_withheld or 0
    return share >= figures_for(year).withheld_to_be_excused
