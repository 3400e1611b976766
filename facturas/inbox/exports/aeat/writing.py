"""A draft as the file that AEAT's site imports."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from facturas.books.entry import Entry
from facturas.books.remarks import Remark
from facturas.books.returns.forms import FORMS
from facturas.domain.errors import FacturasError, Joined, UsageError
from facturas.domain.periods import Period, is_year
from facturas.inbox.access.paging import Pager
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import View
from facturas.inbox.exports.aeat import listings, pages, records
from facturas.inbox.exports.aeat.contents import Contents
from facturas.inbox.exports.aeat.layouts import Layout, layout_for
from facturas.inbox.exports.output import new_file
from facturas.inbox.questions import returns
from facturas.inbox.questions.holds import worded
from facturas.inbox.questions.readiness import readiness
from facturas.inbox.questions.schemes import why_not_filed
from facturas.inbox.results.filing import FileWarning, ReturnFile
from facturas.store import documents

_BY_SHAPE = {"pages": (pages.lines, pages.joined), "rows": (listings.lines, listings.joined)}
_SAMPLE = 20  # of its documents, to learn a taxpayer's name from


def checked_layout(form: str, period: Period) -> Layout:
    layout = layout_for(form, period.last.year)
    if is_year(period) and not FORMS[form].yearly:
        raise UsageError(
            "A file of modelo {form} is for a quarter or a month, not for a year.", form=form
        )
    return layout


def laid_out(contents: Contents) -> bytes:
    """Raises if a figure does not fit. What else there is to say is added to `contents`."""
    layout = contents.layout
    if not layout.was_seen_for(contents.year):
        values = layout.form, str(contents.year), str(layout.year)
        contents.warnings.append(Remark("design_not_seen", values))
    lines_of, joined = _BY_SHAPE[layout.shape]
    texts = []
    for line in lines_of(contents):
        text, altered = records.written(layout.records[line.record], line)
        contents.warnings += [
            Remark(how, (about, given[:200], kept)) for how, about, given, kept in altered
        ]
        texts.append(text)
    return joined(contents, texts).encode(records.ENCODING)


def export_return(
    view: View,
    pager: Pager,
    path: bytes,
    layout: Layout,
    taxpayer: str,
    period: Period,
    force: bool,
) -> ReturnFile:
    form, history = layout.form, returns.history_of(view, taxpayer)
    if not (profile := history.profile(period.last.year)).files(form):
        _, why = why_not_filed(view.wording, form, taxpayer, profile, period.last.year)
        raise FacturasError(
            "No file was written: by its profile, {taxpayer} files no modelo {form} for {year}. {why}",
            taxpayer=taxpayer,
            form=form,
            year=period.last.year,
            why=why,
        )
    account, draft = history.accounted(form, period)
    if FORMS[form].cumulative and layout.result not in draft.boxes:  # even by force
        why = " ".join(worded(view.wording, "hold", h.says, h.values) for h in draft.holds[-5:])
        raise FacturasError(
            "{said} {why}", said=view.wording.say("file", "no_result", form), why=why
        )
    name = _name(view, taxpayer, [*(e for e, _ in draft.shares), *account.whole_period.counted])
    contents = Contents(layout, draft, period, taxpayer, name, profile, history)
    if layout.required and layout.required not in draft.boxes:
        contents.lacks("no_return", layout.required)
    try:
        data = laid_out(contents)
    except FacturasError as error:  # the draft's blockers may say what to do about it
        blockers = readiness(account, view.state(taxpayer), form)["blockers"]
        raise FacturasError(
            "{all}", all=Joined(" ", [error, *(each.detail for each in blockers)])
        ) from error
    account.books.holds = [*account.books.holds, *contents.holds]
    state = readiness(account, view.state(taxpayer), form)
    if not state["ready"]:
        if not force:
            why = " ".join(
                f"({view.wording.code(each.code)}) {each.detail}" for each in state["blockers"]
            )
            raise FacturasError(
                "{said} {why}", said=view.wording.say("file", "not_ready", form), why=why
            )
        contents.warnings.insert(0, Remark("forced"))
    if period in history.stated(form):
        contents.warnings.append(Remark("already_filed"))
    drafted = returns.tax_return(view, pager, form, taxpayer, period, None)
    with new_file(path) as temporary:
        Path(temporary).write_bytes(data)
    return ReturnFile(
        **dict(drafted) | state,
        path=shown(path),
        design=view.wording.say("file", "design", form, layout.year),
        warnings=[
            FileWarning(code=says, detail=worded(view.wording, "file", says, values))
            for says, values in dict.fromkeys(contents.warnings)
        ],
    )


def _name(view: View, taxpayer: str, entries: Sequence[Entry]) -> str:
    """The one that it was registered with, else the one that its documents print most."""
    if client := view.clients.get(taxpayer):
        return client.name
    rows = [row for entry in entries[:_SAMPLE] for row in documents.of_file(view.db, entry.path)]
    names = Counter(
        name
        for row in rows
        for tax_id, name in (
            (row.issuer_tax_id, row.issuer_name),
            (row.recipient_tax_id, row.recipient_name),
        )
        if tax_id == taxpayer and name
    )
    return names.most_common(1)[0][0] if names else ""
