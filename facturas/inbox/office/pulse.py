"""How things stand at this moment, which every screen asks again and again."""

import hashlib
from dataclasses import dataclass
from datetime import date

from facturas.domain.errors import FacturasError
from facturas.inbox.access.workspace import View
from facturas.inbox.api import Inbox
from facturas.inbox.results import IndexState
from facturas.indexer.rules import current_rules
from facturas.store import backups, meta, seen_events


@dataclass(frozen=True, slots=True)
class Pulse:
    stamp: str
    index: IndexState
    journal_lacks: int


def stamp_of(view: View, state: IndexState) -> str:
    """Changes whenever an answer may: with the index, the day, the rules or the folders."""
    rules = current_rules(view.workspace.home).version
    grounds = (
        meta.get(view.db, "revision"),
        date.today(),
        rules,
        view.scope,
        state.offline,
        view.workspace.home.path,
    )
    return hashlib.sha256(ascii(grounds).encode()).hexdigest()[:12]


def pulse(inbox: Inbox) -> Pulse:
    def question(view: View) -> Pulse:
        state = view.state()
        return Pulse(stamp_of(view, state), state, view.journal_lacks())

    return inbox.workspace.answer(inbox.workspace.scope, question, fresh=False)


def has_lost_its_journal(inbox: Inbox) -> bool:
    """Whether it is gone or damaged, so that nothing can be answered until it is restored."""
    home = inbox.workspace.home
    try:
        seen_events.refuse_if_gone(home)
        if home.has_journal():
            backups.checked_tokens(home.journal)
    except (FacturasError, backups.Damaged):
        return True
    return False
