"""Loading a client's subaccounts from the list that its accounting program exports."""

import os
from datetime import date

from facturas.books.facts import Fact
from facturas.books.handover.chart import KIND, LISTED, joined, listed_in
from facturas.books.handover.chart_list import chart_list
from facturas.domain.errors import UsageError
from facturas.inbox.access.paths import StrPath, resolved, shown
from facturas.inbox.access.spreadsheets import sheets_at
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions.facts import record_facts
from facturas.inbox.questions.clients import answer_about
from facturas.inbox.results.handover import LoadedAccounts
from facturas.store.profiles import Profiles

_NAMED = 10


def load_accounts(
    workspace: Workspace,
    typed: StrPath,
    taxpayer: str,
    dry_run: bool,
    who: str | None,
    confined: bool,
) -> LoadedAccounts:
    """It adds to the earlier lists. Loading the same one again changes nothing."""
    path = workspace.inside(typed, os.path.isfile, "file") if confined else resolved(typed)

    def known(view: View) -> tuple[list[Fact], int | None]:
        profile = Profiles(view.journal).of(taxpayer, date.max.year)
        return view.journal.facts(KIND, taxpayer), profile.account_digits

    facts, digits = answer_about(workspace, taxpayer, known, fresh=False)
    earlier = listed_in(facts)
    found = chart_list(
        sheets_at(workspace, path), digits or len(next(reversed(earlier), "")) or None
    )
    if not found.accounts:
        raise UsageError("It holds no subaccount of {digits} digits.", digits=found.digits)
    fresh = [a for a in found.accounts if joined(earlier.get(a.number), a) != earlier.get(a.number)]
    decision = None
    if fresh and not dry_run:
        fact = Fact(KIND, taxpayer, LISTED, {"accounts": fresh}, {"subaccounts": len(fresh)})
        why = f"From {os.path.basename(shown(path))}"
        decision = record_facts(workspace, [fact], why, who).decision.number
    say, new = workspace.wording.say, sum(each.number not in earlier for each in fresh)
    with_tax_id, notices = sum(bool(each.tax_id) for each in found.accounts), []
    if not with_tax_id:
        notices.append(say("handover", "no_tax_ids"))
    if unreadable := found.unreadable_ids:
        notices.append(
            say("handover", "wrong_ids", len(unreadable), ", ".join(unreadable[:_NAMED]))
        )
    return LoadedAccounts(
        own_tax_id=taxpayer,
        dry_run=dry_run,
        decision=decision,
        account_digits=found.digits,
        accounts=len(found.accounts),
        with_tax_id=with_tax_id,
        new=new,
        changed=len(fresh) - new,
        skipped_rows=found.skipped,
        notices=notices,
    )
