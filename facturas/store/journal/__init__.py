"""decisions.db: decisions, clients and closed quarters. Rows are added, and never changed."""

from facturas.store.journal.clients import Client, Clients, Owners
from facturas.store.journal.closes import UNREAD, Closes
from facturas.store.journal.decisions import AFTER_ALL_DECISIONS, Decisions, StandingLesson
from facturas.store.journal.file import STILL_CLOSED, EventKind, add_event, way_back

__all__ = [
    "AFTER_ALL_DECISIONS",
    "STILL_CLOSED",
    "UNREAD",
    "Client",
    "EventKind",
    "Journal",
    "Owners",
    "StandingLesson",
    "add_event",
    "way_back",
]


class Journal(Decisions, Clients, Closes):
    """One connection to all of it."""
