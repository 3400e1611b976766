"""Documents that a return filed from other books has declared, or may have."""

from dataclasses import replace

from facturas.books.declared import deducts_more_than_drafted
from facturas.books.entry import Entry
from facturas.domain.periods import Quarter
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.causes import Cause, some_files
from facturas.store.declared import declared_of


def from_the_start(cause: Cause, since: str | None) -> Cause:
    """What turns up for a quarter that was drafted elsewhere is not missing from its return."""
    if not since or cause.says not in ("after_close", "after_last_close"):
        return cause
    left = [trigger for trigger in cause.triggers() if trigger.day >= since]
    return replace(cause, count=len(left), triggers=lambda: left, value=some_files(left, len(left)))


def maybe_deducted(account: Account) -> list[Entry]:
    """Those that were pending at their quarter's close are asked about already."""
    late = [
        entry
        for entry in account.books.settled.counted
        if entry.own_day and entry.vat and entry.deductible
        if entry.has("late") and not entry.has("pending_at_close")
    ]
    quarters = {Quarter.of_text(entry.own_day) for entry in late}
    unsure = {quarter for quarter in quarters if _was_filed_from_other_books(account, quarter)}
    return [entry for entry in late if Quarter.of_text(entry.own_day) in unsure]


def _was_filed_from_other_books(account: Account, quarter: Quarter) -> bool:
    journal, span = account.view.journal, quarter.period
    closes = [c for c in journal.closed_quarters_of(account.taxpayer) if c.quarter == quarter]
    if not closes:  # it has been reopened, and the purchase stays where a later close filed it
        return False
    declared = declared_of(journal, account.taxpayer, "303", closes)
    own = [each for period, each in declared.items() if span.first <= period.last <= span.last]
    verdict = deducts_more_than_drafted(own)
    if verdict is None:  # nothing says what was deducted, and an empty close cannot
        return not any(journal.frozen_entries(closed.number) for closed in closes)
    return verdict
