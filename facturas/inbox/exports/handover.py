"""Handing a period over to an accounting program: its files, and then the journal's record."""

import os
from dataclasses import replace

from facturas.books.decisions import without_document
from facturas.books.facts import Fact
from facturas.books.handover import chart, marks
from facturas.domain.errors import FacturasError
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.exports.handover_answer import answer_to
from facturas.inbox.exports.programs import ImportFile
from facturas.inbox.exports.selection import Asked, Selection, facts_relied_on
from facturas.inbox.exports.target import Target
from facturas.inbox.questions.clients import answer_about
from facturas.inbox.results.handover import HandedOver


def hand_over(workspace: Workspace, asked: Asked, target: Target, who: str) -> HandedOver:
    """A file that cannot be written records nothing, and what cannot be recorded leaves no file."""

    def prepare(view: View) -> tuple[Selection, list[ImportFile], HandedOver]:
        selection = Selection(view, asked)
        files = asked.program.files(selection.batch(target.ending)) if selection.vouchers else []
        return selection, files, answer_to(view, selection, files, target)

    workspace.need_folders()
    # This only makes sure that the books are these folders' to export.
    answer_about(workspace, asked.taxpayer, lambda view: None, fresh=False)
    selection, files, answer = workspace.answer(workspace.scope, prepare)
    with target.written(files):
        if files and not asked.trial:
            answer.decision = _record(workspace, selection, target.path, who)
            answer.notices.append(workspace.wording.say("handover", "undo", answer.decision))
    return answer


def _record(workspace: Workspace, selection: Selection, path: bytes, who: str) -> int:
    """The accounts are a fact apart, so they stay as they are if the export is undone."""
    asked, facts = selection.asked, []
    if assigned := selection.chart.to_remember:
        value = {"accounts": assigned}
        facts.append(
            Fact(chart.KIND, asked.taxpayer, chart.ASSIGNED, value, {"subaccounts": len(assigned)})
        )
    exported = {"marks": selection.marks, "replaced": selection.replaced}
    summary = {
        "entries": len(selection.marks),
        "from": selection.marks[0].day,
        "to": selection.marks[-1].day,
    }
    after = {"next": selection.numbers.stop}
    facts.append(Fact(marks.KIND, asked.taxpayer, asked.format, exported | after, summary))
    blank = without_document(
        "fact", asked.taxpayer, b"", who, f"To {os.path.basename(shown(path))}"
    )
    with workspace.store.writing() as writer:
        if facts_relied_on(writer.journal, asked.taxpayer) != selection.relied_on:
            raise FacturasError(
                "This client's exports or subaccounts changed meanwhile, so nothing was written. "
                "Run it again."
            )
        return writer.journal.add_decisions([replace(blank, fact=fact) for fact in facts])[-1]
