"""Recording what a person states apart from any document."""

from collections.abc import Sequence
from dataclasses import replace

from facturas.books.decisions import without_document
from facturas.books.facts import Fact
from facturas.inbox.access.arguments import author, checked_text
from facturas.inbox.access.workspace import Workspace
from facturas.inbox.actions import effects
from facturas.inbox.actions.rehearsal import deciding
from facturas.inbox.questions.decisions import decision_record
from facturas.inbox.results.documents import Decided, Recorded


def record_facts(
    workspace: Workspace,
    facts: Sequence[Fact],
    why: str = "",
    who: str | None = None,
    dry_run: bool = False,
) -> Recorded:
    """All are stored, or none. The answer names the last, and says what they all moved."""
    why, who = checked_text("why", why, 1000), author(who)
    decisions = [
        replace(without_document("fact", fact.taxpayer, b"", who, why), fact=fact) for fact in facts
    ]
    with deciding(workspace, dry_run) as (writer, view):
        numbers = writer.journal.add_decisions(decisions)
        stored = [decision for n in numbers if (decision := writer.journal.decision(n))]
        moved = effects.apply_and_measure(view, writer, stored, ())
        last = Decided(decision=decision_record(view, stored[-1]), document=None)
        return moved.recorded(view, [last], dry_run=dry_run)
