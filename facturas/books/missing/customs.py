"""Goods from outside the IVA area for which no customs document has come."""

from collections.abc import Iterable
from datetime import date

from facturas.books.entry import UNDATED, Entry

CODES = ("import_goods", "igic", "ipsi")
# How many days after the seller's invoice the goods may clear customs. A ship takes weeks.
_SOONEST, LATEST = -30, 120
# The customs value adds freight and duty to the price, at another exchange rate.
_LEAST_SHARE = 0.85


def is_import(entry: Entry) -> bool:
    is_goods = entry.code in CODES and entry.regime == "import"
    return is_goods and entry.day != UNDATED and (entry.total or 0) > 0


def _is_declaration(entry: Entry) -> bool:
    is_booked = entry.regime == "import" and not entry.code
    return entry.side == "received" and (entry.code == "customs" or is_booked)


def not_cleared(entries: Iterable[Entry]) -> list[Entry]:
    """A declaration names no invoice that can be read, so they are paired by value and date.

    One clears several invoices if its value holds them all.
    """
    listed = list(entries)
    imports = {entry.key: entry for entry in listed if is_import(entry)}
    declarations = {e.number or e.key: e for e in listed if _is_declaration(e)}
    pairs = sorted(
        (_unlike(goods, paper), abs(days), key, number)
        for key, goods in imports.items()
        for number, paper in declarations.items()
        if _SOONEST <= (days := _days(goods, paper)) <= LATEST
    )
    room: dict[str, float] = {}
    for is_first_round in (True, False):
        for *_, key, number in pairs:
            needed = _LEAST_SHARE * (imports[key].total or 0) if key in imports else None
            if needed and (number not in room if is_first_round else room[number] >= needed):
                room[number] = room.get(number, declarations[number].base) - needed
                del imports[key]
    return list(imports.values())


def _unlike(goods: Entry, paper: Entry) -> int:
    """0 if the declared value fits the price, 1 if it is unknown or far more, 2 if it is less."""
    share = paper.base / (goods.total or 1)
    return 0 if _LEAST_SHARE <= share <= 1.5 else 1 if share > 1 or not share else 2


def _days(goods: Entry, paper: Entry) -> int:
    if paper.day == UNDATED:
        return LATEST
    sold, cleared = (date.fromisoformat(e.issue_date or e.day) for e in (goods, paper))
    return (cleared - sold).days
