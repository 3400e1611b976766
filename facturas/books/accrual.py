"""A purchase's IVA may be deducted in a later year, but it is an expense of its own (LIS 11.1)."""

from facturas.books.entry import Entry

EARLIER_YEAR = "earlier_year"  # its code in the year of its IVA
IVA_LATER = "iva_later"  # its note in its own year


def is_of_earlier_year(entry: Entry) -> bool:
    """It came after a close, or was received later. On the cash basis it counts when paid."""
    issued = entry.issue_date
    if not issued or issued[:4] >= entry.day[:4] or not entry.day[:4].isdigit():
        return False
    return entry.side == "received" and not entry.has("cash_paid")


def in_its_own_year(entry: Entry) -> Entry:
    return entry._replace(day=entry.issue_date or entry.day, own_day="").noting(IVA_LATER)


def has_iva_later(entry: Entry) -> bool:
    return entry.has(IVA_LATER)
