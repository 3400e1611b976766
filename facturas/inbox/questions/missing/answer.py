"""Puts the searches together."""

from collections import Counter
from datetime import date
from typing import get_args

from facturas.domain.periods import Period
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.questions.gaps import folders_left_out
from facturas.inbox.questions.missing import bank, files, purchases, sales
from facturas.inbox.questions.missing.message import message_for
from facturas.inbox.questions.missing.search import Find, Note, Search
from facturas.inbox.questions.missing.words import worded
from facturas.inbox.results import euros
from facturas.inbox.results.books import Dates
from facturas.inbox.results.missing import Missing, MissingCode, MissingItem, MissingNote
from facturas.inbox.wording import Wording
from facturas.store import entries

_ORDER = {code: n for n, code in enumerate(get_args(MissingCode))}


def missing(view: View, pager: Pager, taxpayer: str, period: Period, today: date) -> Missing:
    search, state = Search(view, taxpayer, period, today), view.state(taxpayer)
    if not state.complete or folders_left_out(view, taxpayer):
        search.notes.append(Note("incomplete"))
    if not entries.last_day(*search.whose, str(date.max)):
        search.notes.append(Note("no_documents"))
    finds = sorted(_finds(search), key=lambda find: (_ORDER[find.code], find.month))
    if not search.has_folders and any(f.code in ("unread", "ticket", "bank_debit") for f in finds):
        search.notes.append(Note("not_registered"))
    page = pager.pick("items", enumerate(finds), lambda pair: pair[:1], (-1,))
    return Missing(
        own_tax_id=taxpayer,
        period=Dates.model_validate({"from": str(period.first), "to": str(period.last)}),
        total_items=len(finds),
        counts=Counter([find.code for find in finds]),
        items=[_item(view.wording, find) for _, find in page],
        notes=[
            MissingNote(code=note.says, detail=worded(view.wording, "missing_note", *note))
            for note in search.notes
        ],
        next_cursor=pager.next_cursor,
        index=state,
        message=message_for(finds, period),
    )


def _finds(search: Search) -> list[Find]:
    absent, unread = list(purchases.absent_months(search)), files.unread_files(search)
    return [
        *absent,
        *sales.numbering_gaps(search),
        *files.finds_on(sorted(unread, key=lambda entry: entry.place)),
        *purchases.left_out_purchases(search),
        *bank.bank_debits(search, absent),
        *sales.periods_with_no_sale(search, any(map(files.is_sheet, unread))),
    ]


def _item(wording: Wording, find: Find) -> MissingItem:
    return MissingItem(
        code=find.code,
        party=find.party or None,
        month=find.month or None,
        detail=worded(
            wording, "missing", "unread" if find.code == "unread" else find.says, find.values
        ),
        name=find.name or None,
        amount=euros(find.cents),
        vat_amount=euros(find.vat),
        path=shown(find.path) or None,
        part=find.part,
    )
