"""Applying decisions and defaults to a reading. Only `store.derive` calls this."""

from collections.abc import Iterable
from dataclasses import replace

from facturas.books.choices import Choices
from facturas.books.corrections import corrected
from facturas.books.decisions import DecidedDocument, Decision
from facturas.books.entry import ANYONE
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.domain.invoice import Reading

_Version = tuple[str, str]  # of an invoice: its key and its figures


def apply_decisions(
    document: str, reading: Reading, decisions: Iterable[Decision]
) -> DecidedDocument:
    """`decisions` are those in force on this document or its invoice key, oldest first."""
    recipient, choices = recipient_of(reading), Choices()
    excluded_by: set[str] = set()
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
        # One at a time, since a later decision may change the same amount through another field.
        reading = corrected(reading, decision.choices.fields)
        if decision.choices.exclude:
            excluded_by.add(decision.taxpayer)
        if decision.choices.accept:
            accepted = decision
            excluded_by -= {ANYONE, decision.taxpayer} if decision.taxpayer else excluded_by
        elif decision.choices.fields:
            accepted = None  # she accepted the earlier values, not the edited ones
        applied.append(decision.number)
        outdated.clear()  # she has seen today's figures, so the older decisions need no review
    if accepted and (accepted.key_after, accepted.figures_after) != _version_of(reading):
        applied.remove(accepted.number)
        outdated.append(accepted.number)
        accepted = None
    if accepted or excluded_by:
        choices = replace(choices, accept=accepted is not None, exclude=bool(excluded_by))
    return DecidedDocument(
        reading, choices, tuple(applied), tuple(outdated), frozenset(excluded_by)
    )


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


def apply_defaults(document: DecidedDocument, defaults: Iterable[Decision]) -> DecidedDocument:
    """The document's own decisions win, then its supplier's newest default, then its client's."""
    choices, applied = document.choices, list(document.applied)
    for default in sorted(defaults, key=lambda d: (d.reach == "client", -d.number)):
        offered = default.choices.settings
        if undecided := offered.keys() - choices.settings.keys():
            choices = replace(choices, **{name: offered[name] for name in undecided})
            applied.append(default.number)
    return replace(document, choices=choices, applied=tuple(sorted(applied)))
