"""What a bookkeeper decided, and a document as it stands with her decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from facturas.books.corrections import corrected
from facturas.books.entry import ANYONE
from facturas.books.keys import figures_of, invoice_key, recipient_of
from facturas.domain.findings import Finding
from facturas.domain.invoice import INVOICE_TYPES, Reading, Status

Nature = Literal["goods", "services", "rent"]
Reach = Literal["document", "supplier", "client"]


@dataclass(frozen=True, slots=True)
class Decision:
    number: int
    at: str
    who: str
    why: str
    reach: Reach
    # Any of: fields (a mapping), accept, exclude, deductible, received, paid, nature.
    choices: dict[str, Any]
    path: bytes
    part: str | None
    document: str
    # The invoice's key and figures as they were read, and as this decision left them.
    key: str
    figures: str
    key_after: str
    figures_after: str
    recipient: str = ""  # as it was read, if it was a valid id
    supplier: str = ""  # of a default
    taxpayer: str = ""  # whose default it is, or else in whose folder the file lay
    undone: str = ""  # when, and by whom


@dataclass(frozen=True, slots=True)
class DecidedDocument:
    reading: Reading  # with the corrections
    choices: dict[str, Any] = field(default_factory=dict)
    applied: tuple[int, ...] = ()
    outdated: tuple[int, ...] = ()  # taken on this invoice when it showed other figures
    excluded_by: frozenset[str] = frozenset()  # the clients in whose folders that was decided

    @property
    def failures(self) -> list[Finding]:
        return [] if self.choices.get("accept") else self.reading.failures

    @property
    def status(self) -> Status:
        if self.reading.type not in INVOICE_TYPES or self.reading.problem:
            return self.reading.status
        return "needs_review" if self.failures else "ok"


def apply_decisions(
    document: str, reading: Reading, decisions: Iterable[Decision]
) -> DecidedDocument:
    """`decisions` are those in force on this document or its invoice key, oldest first."""
    identity = invoice_key(reading), figures_of(reading)
    recipient = recipient_of(reading)
    choices: dict[str, Any] = {}
    excluded_by: set[str] = set()
    applied: list[int] = []
    outdated: list[int] = []
    accepted: Decision | None = None
    known = {identity}  # a copy that was corrected to match may then be decided on as the other
    for decision in decisions:
        states = {(decision.key, decision.figures), (decision.key_after, decision.figures_after)}
        buyers = decision.recipient, decision.choices.get("fields", {}).get("recipient_tax_id")
        is_copy = any(key for key, _ in states & known) and (
            not recipient or not decision.recipient or recipient in buyers
        )
        if decision.document != document and not is_copy:
            outdated.append(decision.number)
            continue
        known |= states
        fields = choices.get("fields", {}) | decision.choices.get("fields", {})
        choices |= decision.choices | {"fields": fields}
        # One after another, since a later one may say the same thing through other fields.
        reading = corrected(reading, decision.choices.get("fields", {}))
        if decision.choices.get("exclude"):
            excluded_by.add(decision.taxpayer)
        if decision.choices.get("accept"):
            accepted = decision
            excluded_by -= {ANYONE, decision.taxpayer} if decision.taxpayer else excluded_by
        elif decision.choices.get("fields"):
            accepted = None  # what was accepted is no longer what stands
        applied.append(decision.number)
        outdated.clear()  # a later decision was taken with today's figures in sight
    if accepted and (accepted.key_after, accepted.figures_after) != (
        invoice_key(reading),
        figures_of(reading),
    ):
        applied.remove(accepted.number)
        outdated.append(accepted.number)
        accepted = None
    choices |= {"accept": accepted is not None, "exclude": bool(excluded_by)}
    return DecidedDocument(
        reading, choices, tuple(applied), tuple(outdated), frozenset(excluded_by)
    )


def apply_defaults(document: DecidedDocument, defaults: Iterable[Decision]) -> DecidedDocument:
    """A document's own decisions come before its supplier's default, and that before its client's."""
    choices, applied = dict(document.choices), list(document.applied)
    for default in sorted(defaults, key=lambda d: (d.reach == "client", -d.number)):
        if new := default.choices.keys() - choices.keys():
            choices |= {name: default.choices[name] for name in new}
            applied.append(default.number)
    return replace(document, choices=choices, applied=tuple(sorted(applied)))
