"""Applying decisions and defaults to a reading. Only `store.derive` calls this."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from facturas.books.choices import SETTINGS, Choices
from facturas.books.corrections import corrected
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import ANYONE
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.books.taught import Taught
from facturas.domain.invoice import Reading
from facturas.domain.money import percent_of

_Version = tuple[str, str]  # of an invoice: its key and its figures


def apply_decisions(
    document: str, reading: Reading, decisions: Collection[Decision]
) -> DecidedDocument:
    """`decisions` are those in force on this document or its invoice key, oldest first."""
    if not decisions:
        return DecidedDocument(reading)
    recipient, choices = recipient_of(reading), Choices()
    excluded_by: set[str] = set()
    excluded_for: set[str] = set()
    set_by: dict[str, int] = {}
    applied: list[int] = []
    outdated: list[int] = []
    accepted: Decision | None = None
    # Once a correction makes this copy equal to another, that one's decisions apply here too.
    versions = {_version_of(reading)}
    for decision in decisions:
        if decision.document != document and not _is_on_a_copy(decision, versions, recipient):
            outdated.append(decision.number)
            continue
        versions |= _versions_in(decision)
        choices = choices.updated_by(decision.choices)
        set_by |= dict.fromkeys(decision.choices.settings, decision.number)
        # One at a time, since a later decision may change the same amount through another field.
        reading = corrected(reading, decision.choices.fields)
        if decision.choices.exclude:
            (excluded_for if decision.limited_to == "client" else excluded_by).add(
                decision.taxpayer
            )
        if decision.choices.accept:
            accepted = decision
            excluded_by -= {ANYONE, decision.taxpayer} if decision.taxpayer else excluded_by
            excluded_for -= {decision.taxpayer}
        elif decision.choices.fields:
            accepted = None  # she accepted the earlier values, not the edited ones
        applied.append(decision.number)
        outdated.clear()  # she has seen today's figures, so the older decisions need no review
    if accepted and not _still_holds(accepted, reading):
        applied.remove(accepted.number)
        outdated.append(accepted.number)
        accepted = None
    if accepted or excluded_by or excluded_for:
        excluded = bool(excluded_by or excluded_for)
        choices = replace(choices, accept=accepted is not None, exclude=excluded)
    return DecidedDocument(
        *(reading, choices, tuple(applied), tuple(outdated)),
        *(frozenset(excluded_by), frozenset(excluded_for), set_by),
    )


def marked_as_taught(document: DecidedDocument, taught: Taught) -> DecidedDocument:
    """A value that she typed is hers, whatever a lesson had chosen."""
    typed = {"document_type" if name == "type" else name for name in document.choices.fields}
    books_it = taught.receipt and not typed and not document.choices.exclude
    return replace(
        document,
        choices=replace(document.choices, accept=True) if books_it else document.choices,
        lessons=taught.lessons,
        taught={name: number for name, number in taught.fields.items() if name not in typed},
    )


def _still_holds(accepted: Decision, reading: Reading) -> bool:
    """She accepted its issuer, kind and figures. New rules may read its number in another way."""
    heads = {key.rpartition("|")[0] for key in (accepted.key_after, invoice_key(reading)) if key}
    return accepted.figures_after == figures_of(reading) and len(heads) < 2


def _version_of(reading: Reading) -> _Version:
    return invoice_key(reading), figures_of(reading)


def _versions_in(decision: Decision) -> set[_Version]:
    return {(decision.key, decision.figures), (decision.key_after, decision.figures_after)}


def _is_on_a_copy(decision: Decision, versions: set[_Version], recipient: str) -> bool:
    """Whether it was taken on another file with the same invoice, figures and buyer."""
    buyers = decision.recipient, decision.choices.fields.get("recipient_tax_id")
    return any(key for key, _ in _versions_in(decision) & versions) and (
        not recipient or not decision.recipient or recipient in buyers
    )


def apply_defaults(
    document: DecidedDocument, defaults: Iterable[Decision], set_here: Collection[int] = ()
) -> DecidedDocument:
    """The document's own decisions win, then its supplier's newest default, then its client's.

    `set_here` are the defaults that were set on this invoice. They outrank what is older.
    """
    choices, applied = document.choices, set(document.applied)
    oldest_first = sorted(defaults, key=lambda default: default.number)
    for name in SETTINGS:
        offers = [default for default in oldest_first if name in default.choices.settings]
        since = max((d.number for d in offers if d.number in set_here), default=0)
        if not offers or document.set_by.get(name, 0) > since:
            continue
        newest = list({default.reach: default for default in offers}.values())
        value: Any
        if name == "deductible" and len(newest) == 2:
            # The client's prorrata applies to what is left of a partly private expense (LIVA 104).
            value = percent_of(*(default.choices.settings[name] for default in newest))
        else:
            newest = [max(newest, key=lambda d: (d.number >= since, d.reach == "supplier"))]
            value = newest[0].choices.settings[name]
        choices = replace(choices, **{name: value})
        applied.update(default.number for default in newest)
    return replace(document, choices=choices, applied=tuple(sorted(applied)))
