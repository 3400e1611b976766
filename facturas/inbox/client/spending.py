"""Totals and what is missing, each with the way to its documents."""

import os
from dataclasses import dataclass
from datetime import date

from facturas.books import spending
from facturas.books.entry import Entry, Line
from facturas.books.spending import Grouping
from facturas.domain.periods import Period
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.client.lists import Lists
from facturas.inbox.questions import totals
from facturas.inbox.questions.missing.answer import missing
from facturas.inbox.questions.totals import Asked
from facturas.inbox.results import Notice
from facturas.inbox.results.missing import Missing, MissingItem
from facturas.inbox.results.spending import Totals
from facturas.store import documents
from facturas.store.documents import START

__all__ = ["Asked", "Grouping"]


@dataclass(frozen=True, slots=True)
class Spent:
    """One document's part in a group, in euros."""

    path: str
    part: str | None
    id: str
    issue_date: str | None
    invoice_number: str | None
    counterparty: str | None
    proposed: bool
    base_amount: float
    vat_amount: float
    total: float


def totals_of(view: View, taxpayer: str, asked: Asked, lists: Lists) -> Totals:
    return totals.totals(view, lists, asked)


def group_of(
    view: View, taxpayer: str, asked: Asked, key: str, lists: Lists
) -> tuple[list[Spent], spending.Sum]:
    """A page of a group's documents, and the sum of them all in cents."""
    entries = totals.spent_in(view, taxpayer, asked.period, asked.direction).summed
    passes, key_of = totals.line_filter(view, asked, entries), spending.KEY_OF[asked.by]

    def wanted(entry: Entry, line: Line) -> bool:
        return key_of(entry, line) == key and passes(entry, line)

    def spent(entry: Entry) -> Spent:
        own, _ = spending.summed([entry], asked.by, wanted)
        return Spent(
            *(shown(entry.path), entry.part, entry.document, entry.issue_date, entry.number),
            counterparty=entry.name or entry.counterparty,
            proposed=bool(entry.proposed),
            base_amount=own.base / 100,
            vat_amount=(own.vat + own.surcharge) / 100,
            total=own.total / 100,
        )

    within = [e for e in entries if any(wanted(e, line) for line in spending.lines_of(e))]
    page = lists.pick("documents", within, lambda entry: (entry.day, *entry.place), ("", *START))
    return list(map(spent, page)), spending.summed(within, asked.by, wanted)[0]


def missing_of(
    view: View, taxpayer: str, period: Period, lists: Lists
) -> tuple[Missing, list[Notice | None]]:
    """With the file that shows each item, if one does."""
    result = missing(view, lists, taxpayer, period, date.today())
    return result, [_file_of(view, item) for item in result.items]


def _file_of(view: View, item: MissingItem) -> Notice | None:
    if not item.path:
        return None
    rows = documents.of_file(view.db, os.fsencode(item.path))
    id = next((row.document for row in rows if item.part in (row.part, None)), None)
    return Notice(path=item.path, part=item.part, id=id, code=item.code, reason=item.detail)
