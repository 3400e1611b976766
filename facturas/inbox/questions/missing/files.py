"""Files that came and could not be read."""

import os
import re
from collections.abc import Iterator

from facturas.books import spans
from facturas.books.entry import Entry
from facturas.books.missing.debits import folded
from facturas.books.posting import findings_in
from facturas.domain.periods import Period
from facturas.inbox.access.paths import shown
from facturas.inbox.questions.missing.search import Find, Search
from facturas.sources.formats import format_of
from facturas.store import missing
from facturas.store.documents import START

# The causes that only the client can mend, by what to ask. The office can mend all others itself.
_ASKED = {
    "unread_damaged": (
        *("empty", "blank", "not_pdf", "not_text", "not_mail", "not_html", "pdf_damaged"),
        *("xml_damaged", "xml_value", "zip_damaged", "picture_damaged", "office_damaged"),
        *("archive_damaged", "mail_damaged", "sheet_damaged", "attachment_elsewhere"),
    ),
    "unread_password": ("password",),
    "unread_illegible": ("illegible",),
    "unread_format": ("unsupported",),
    "unread_statement": (
        *("bank_not_statement", "bank_damaged", "bank_cut_short", "bank_balance", "bank_sums"),
    ),
}
_ASKED_FOR = {cause: says for says, causes in _ASKED.items() for cause in causes}
_READ_HERE = (("until_reindex",), ("no_columns",))
_MONTHS = (
    *("ENERO", "FEBRERO", "MARZO", "ABRIL", "MAYO", "JUNIO", "JULIO", "AGOSTO", "SEPTIEMBRE"),
    *("OCTUBRE", "NOVIEMBRE", "DICIEMBRE"),
)
# `Julio Pérez` is a person, and `hasta agosto` has July too.
_OF_A_MONTH = re.compile(
    rf"(?:(?!\b(?:AL?|HASTA|DESDE|Y)\b).)*\b({'|'.join(_MONTHS)})(?: DE)?[ \d]*"
)


def unread_files(search: Search) -> list[Entry]:
    """Those that could belong to the period, and that nobody has set aside."""
    db, scope, _ = search.whose
    found = search.unplaced.blank(START, -1, ["unreadable", "unsupported"])
    for owner in search.unplaced.paper_owners:
        found += [
            entry
            for entry, span in missing.unread_papers(db, scope, owner)
            if _is_statement(entry)
            and spans.parsed(span).is_named_for(search.period)
            and not is_excluded(search, entry)
        ]
    found = [entry for entry in found if not _is_of_another_month(entry, search.period)]
    dismissed = {id for each in search.dismissals for id in each.covers}
    once = {e.document: e for e in reversed(found) if search.is_its_own(e)}
    return [entry for id, entry in once.items() if id not in dismissed]


def _is_of_another_month(entry: Entry, period: Period) -> bool:
    """Spans go by quarters, and a list may hold more than its name says."""
    if period.first.year != period.last.year or is_sheet(entry) or _is_statement(entry):
        return False
    stem = folded(os.path.splitext(os.path.basename(entry.part or shown(entry.path)))[0])
    named = _OF_A_MONTH.fullmatch(stem)
    if not named or sum(month in stem for month in _MONTHS) > 1:
        return False
    first, last, month = period.first.month, period.last.month, _MONTHS.index(named[1]) + 1
    # If its name gives another quarter and it is here all the same, its folder gave this one.
    is_in_its_quarter = (first - 1) // 3 <= (month - 1) // 3 <= (last - 1) // 3
    return is_in_its_quarter and not first <= month <= last


def is_excluded(search: Search, paper: Entry) -> bool:
    decisions = (search.view.journal.decision(int(number)) for number in paper.decisions.split())
    return any(decision and decision.choices.exclude for decision in decisions)


def is_sheet(entry: Entry) -> bool:
    return bool(entry.listed) or format_of(entry.part or shown(entry.path)) == "sheet"


def _is_statement(paper: Entry) -> bool:
    return paper.type == "bank_statement" or format_of(paper.part or shown(paper.path)) == "bank"


def finds_on(unread: list[Entry]) -> Iterator[Find]:
    causes = {text: findings_in(text) for text in {entry.findings for entry in unread}}
    for entry in unread:
        findings = causes[entry.findings]
        is_ours = not findings or entry.listed or findings[0].values in _READ_HERE
        says = "unread" if is_ours else _ASKED_FOR.get(findings[0].says, "unread")
        # The client knows an attachment by its own name, whatever it came in.
        name = (entry.part or "").rpartition("/")[2].partition("#")[0]
        name = name if "." in name else shown(os.path.basename(entry.path))
        values = name, lambda wording, findings=findings: wording.findings(findings)
        yield Find("unread", says, "", values, entry.path, entry.part, asked=says != "unread")
