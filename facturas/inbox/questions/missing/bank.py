"""Debits in the client's Norma 43 statements that no invoice explains."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import get_args

from facturas.books.entry import ANYONE, OUTSIDE_IVA, Entry
from facturas.books.missing.debits import Debit, Reason, days_not_covered, name_words, to_explain
from facturas.books.missing.payments import Payments, party_of
from facturas.books.payslips import counting
from facturas.domain.bank import BankAccount
from facturas.domain.periods import Period
from facturas.inbox.questions.missing.files import is_excluded
from facturas.inbox.questions.missing.search import Find, Note, Search, said
from facturas.store import contents, documents, entries, missing, payslips

Held = tuple[Entry, BankAccount]  # with the statement that it is in


def bank_debits(search: Search, asked: Sequence[Find]) -> Iterator[Find]:
    """`asked` are the invoices that the message asks for already."""
    held = _accounts(search)
    if not _note_coverage(search, [account for _, account in held]):
        return
    held = [(paper, account) for paper, account in held if account.in_euros]
    accounts = [account for _, account in held]
    if not accounts:
        return
    db, scope, taxpayer = search.whose
    years = range(search.period.first.year, search.period.last.year + 1)
    slips = [
        slip for year in years for slip in counting(payslips.around(db, scope, taxpayer, year))
    ]
    # Debits of other periods take their own invoices first.
    first = search.around.first
    debits, others = (
        [debit for debit in each if first <= debit.day <= search.around.last]
        for each in to_explain(accounts, _own_name(search), slips)
    )
    search.notes += _set_aside([debit for debit in others if search.holds(str(debit.day))])
    unowned = [] if search.has_folders else entries.in_period(db, scope, ANYONE, search.around)
    bills = [*search.books_around, *unowned]
    covered = Period(max(first, min(a.first for a in accounts)), max(a.last for a in accounts))
    payments = Payments(bills, covered)
    by_party = {party_of(entry): entry for entry in bills}
    months = {(find.party or find.name, find.month) for find in asked}
    for debit in payments.unexplained(debits, others):
        if search.holds(str(debit.day)):
            named = [by_party[party] for party in payments.parties.named_in(debit.text)]
            yield _find(debit, held[debit.source][0], named[0] if len(named) == 1 else None, months)


def _set_aside(debits: Sequence[Debit]) -> Iterator[Note]:
    for why in get_args(Reason):
        if own := [debit.cents for debit in debits if debit.why == why]:
            yield Note("set_aside", (said("set_aside", why), str(len(own)), sum(own)))


def _find(debit: Debit, paper: Entry, party: Entry | None, asked: set[tuple[str, str]]) -> Find:
    tax_id, name = (party.counterparty, party.name or "") if party else ("", "")
    months = [f"{debit.day - timedelta(days):%Y-%m}" for days in (0, 20)]
    # One absent invoice accounts for one debit, which the message then need not ask about.
    same = [key for month in months if (key := (tax_id or name, month)) in asked][:1]
    asked.difference_update(same)
    values = debit.text or said("missing", "no_text"), debit.day, debit.cents, debit.account[-4:]
    return Find(
        "bank_debit", "bank_debit", months[0], values, paper.path, paper.part, tax_id, name,
        debit.cents, asked=not same,
    )  # fmt: skip


def _accounts(search: Search) -> list[Held]:
    db, scope, _ = search.whose
    held = []
    for owner in search.unplaced.paper_owners:
        papers = {p.document: p for p in missing.statements(db, scope, owner, search.around)}
        for paper in papers.values():
            content = None if is_excluded(search, paper) else contents.of_file(db, paper.path)
            # A spreadsheet's rows shift the ordinals in an archive, so it is found by its part.
            for reading in content.plain_readings if content else ():
                if content and reading.part == paper.part:
                    held += [(paper, each) for each in content.members[reading.member].accounts]
    if search.has_folders or not held or not missing.holds_other_buyers(*search.whose):
        return held
    # A statement has no tax id, and one client must never be shown another's debits.
    own = name_words(_own_name(search))
    its_own = [(paper, account) for paper, account in held if _is_holder(own, account.holder)]
    for holder in sorted({a.holder for _, a in held} - {a.holder for _, a in its_own}):
        search.notes.append(Note("other_holder", (holder,)))
    return its_own


def _is_holder(name: Sequence[str], holder: str) -> bool:
    """The bank may put the surnames first, and cut the last word short."""
    words = name_words(holder)
    fits = all(any(own.startswith(word) for own in name) for word in words)
    return fits and len(words) >= min(2, len(name)) > 0


def _own_name(search: Search) -> str:
    if client := search.view.clients.get(search.taxpayer):
        return client.name
    for side in ("issued", "received"):
        entry = missing.one_on(*search.whose, search.around, side, OUTSIDE_IVA | {""})
        row = documents.at(search.view.db, entry.place) if entry else None
        if row and (name := row.issuer_name if side == "issued" else row.recipient_name):
            return name
    return ""


def _note_coverage(search: Search, accounts: Sequence[BankAccount]) -> bool:
    """Says which days were not checked. False if none was."""
    period = Period(search.period.first, min(search.period.last, search.today))
    if not any(a.first <= search.period.last and period.first <= a.last for a in accounts):
        search.notes.append(Note("no_statement"))
        return False
    for number in sorted({account.number for account in accounts}):
        own = [account for account in accounts if account.number == number]
        if not own[0].in_euros:
            search.notes.append(Note("not_in_euros", (number[-4:],)))
            continue
        for gap in days_not_covered(own, period):
            search.notes.append(Note("not_covered", (number[-4:], gap.first, gap.last)))
    return True
