"""Which stored decisions reach one copy of a document."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from facturas.books.decisions import Decision
from facturas.books.entry import ANYONE
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.books.posting import Location
from facturas.books.twins import numbers_alike
from facturas.domain.invoice import Reading


def reaching(found: Iterable[Decision], location: Location, reading: Reading) -> Iterator[Decision]:
    """`found` share its id, its key or its figures. One taken on a twin comes with this key."""
    key = invoice_key(reading)
    for decision in found:
        same_bytes = decision.document == location.document
        if decision.limited_to in ("path", "bytes"):
            if same_bytes and (decision.limited_to == "bytes" or decision.path == location.path):
                yield decision
        elif same_bytes:
            if not _is_anothers_exclusion(decision, location, reading):
                yield decision
        elif key and key in (decision.key, decision.key_after):
            yield decision
        elif _is_on_a_twin(decision, reading, key):
            as_read = key if decision.key == decision.key_after else decision.key
            yield replace(decision, key=as_read, key_after=key)


def for_taught_copy(
    found: Iterable[Decision], as_read: Reading, taught: Reading
) -> Iterator[Decision]:
    """Decisions name a document as it was read. Here they get the name that lessons gave it.

    A misread number may be the same on all of a supplier's invoices, so that alone proves nothing.
    """
    key, figures = invoice_key(taught), figures_of(taught)
    for decision in found:
        is_a_copy = (decision.key, decision.figures) == (invoice_key(as_read), figures_of(as_read))
        if is_a_copy and decision.key and decision.key_after in (key, decision.key):
            yield replace(decision, key=key, figures=figures, key_after=key)
        else:
            yield decision


def was_taken_on(decision: Decision, document: str, reading: Reading) -> bool:
    """On this document, or on a copy of its invoice."""
    key = invoice_key(reading)
    version = decision.key_after, decision.figures_after
    return decision.document == document or (bool(key) and version == (key, figures_of(reading)))


def _is_anothers_exclusion(decision: Decision, location: Location, reading: Reading) -> bool:
    """A file that was not read names no party, so each client's copy is that client's alone."""
    others = location.client and decision.taxpayer not in (ANYONE, location.client)
    return bool(reading.problem and others and decision.choices.exclude)


def _is_on_a_twin(decision: Decision, reading: Reading, key: str) -> bool:
    """On the same invoice with its number spelt, or read at the time, in another way."""
    head, _, number = key.rpartition("|")
    their_head, _, theirs = decision.key_after.rpartition("|")
    # With no buyer, two tills may each have sold the same thing as tickets `12` and `B-12`.
    if not key or head != their_head or not (decision.recipient or recipient_of(reading)):
        return False
    if decision.invoice_number:
        printed = (reading.invoice and reading.invoice.number) or ""
        return numbers_alike(decision.invoice_number, printed) or numbers_alike(theirs, number)
    # Release 1.0.0 stored no number, and counted twins twice: excluding one was the remedy.
    # Its exclusions follow only a number whose series the reader did not then see.
    from_xml = reading.origin == "xml" or decision.path.lower().endswith((b".xml", b".xsig"))
    if decision.choices.exclude and (from_xml or not number.endswith(theirs)):
        return False
    return numbers_alike(theirs, number)
