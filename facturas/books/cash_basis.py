"""The cash basis: IVA that counts when it is paid, and by the end of the next year (LIVA 163 terdecies)."""

from collections.abc import Iterator, Sequence

from facturas.books.choices import Choices
from facturas.books.entry import Entry
from facturas.books.remarks import Hold
from facturas.domain.periods import Period

UNPAID = "cash_basis"  # the code of an invoice whose day of payment nobody has given
_NAMED = 3


def accrual_day(entry: Entry) -> str:
    """By the general rule. In AEAT's mapping from the ledgers, a purchase goes by its invoice's date."""
    return (entry.side == "issued" and entry.operation_date) or entry.issue_date or ""


def last_day(entry: Entry) -> str:
    """On which it counts if it has not been paid."""
    return f"{int((entry.operation_date or entry.issue_date or entry.day)[:4]) + 1}-12-31"


def is_deferred(entry: Entry) -> bool:
    return entry.code == UNPAID or entry.has("cash_paid")


def is_by_its_buyer(entry: Entry) -> bool:
    """Whether it is an ordinary invoice, which waits for its payment only in its buyer's books."""
    return entry.has("buyer_on_cash")


def is_under_the_scheme(entry: Entry) -> bool:
    """Whether its seller is on the cash basis."""
    return (is_deferred(entry) or entry.has("cash_accrued")) and not is_by_its_buyer(entry)


def deducted_when_paid(purchase: Entry, choices: Choices) -> Entry:
    """For a buyer on the cash basis, whoever its supplier is.

    Imports, self-assessed purchases and farmers' receipts are outside it (LIVA 163 duodecies).
    """
    if purchase.code or is_deferred(purchase) or not (purchase.vat and purchase.deductible):
        return purchase
    if purchase.regime != "domestic" or any(line.self_assessed for line in purchase.lines):
        return purchase
    purchase = purchase.noting("buyer_on_cash")
    if not choices.paid:
        return purchase._replace(code=UNPAID)
    day = max(min(choices.paid, last_day(purchase)), choices.received or "")
    return purchase._replace(day=day).noting("cash_paid")


def to_ask_about(unpaid: Sequence[Entry], period: Period) -> Iterator[Hold]:
    """Earlier invoices with no payment, any of which may have been paid in this period.

    A deduction can wait, so a purchase is asked about only when its time runs out.
    """
    ending = [entry for entry in unpaid if last_day(entry) <= str(period.last)]
    for entry in ending:
        id = "" if entry.side == "issued" else f"unpaid at the end:{entry.document}"
        yield Hold("waiting", "cash_due", (_numbers([entry]), last_day(entry)), id)
    if sales := [e for e in unpaid if e.side == "issued" and last_day(e) > str(period.last)]:
        yield Hold("waiting", "cash_unpaid", (str(len(sales)), _numbers(sales)), "unpaid sales")


def _numbers(entries: Sequence[Entry]) -> str:
    names = [f"{(entry.number or '')[:40]} {entry.issue_date}".strip() for entry in entries]
    return ", ".join(names[:_NAMED] + ["..."] * (len(names) > _NAMED))
