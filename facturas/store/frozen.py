"""Entries and drafts as a closed quarter stores them.

Field names are stored too, so that a later release can add fields and still read this.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict

from facturas.books.entry import Entry, Line
from facturas.books.remarks import Remark
from facturas.books.returns import Draft, DraftRow

_PATH, _LINES = Entry._fields.index("path"), Entry._fields.index("lines")


def entries_text(entries: Sequence[Entry]) -> str:
    rows = [entry._replace(path=entry.path.hex()) for entry in entries]  # type: ignore[arg-type]
    return json.dumps({"fields": Entry._fields, "rows": rows})


def entries_in(text: str) -> list[Entry]:
    frozen = json.loads(text)
    entries = []
    is_current = tuple(frozen["fields"]) == Entry._fields
    for row in frozen["rows"]:
        if is_current:  # which spares a year's totals some milliseconds
            row[_PATH] = bytes.fromhex(row[_PATH])
            row[_LINES] = tuple([Line(*x) for x in row[_LINES]])
            entries.append(Entry._make(row))
            continue
        named = dict(zip(frozen["fields"], row, strict=True))
        named.update(
            path=bytes.fromhex(named["path"]), lines=tuple([Line(*x) for x in named["lines"]])
        )
        entries.append(Entry(**named))
    return entries


def draft_text(draft: Draft) -> str:
    return json.dumps(
        {
            "boxes": draft.boxes,
            "counts": draft.counts,
            "rows": [asdict(row) for row in draft.rows],
            "shares": [(entry.document, entry.notes, share) for entry, share in draft.shares],
            "remarks": draft.remarks,
            "lacked": any(hold.code == "data" for hold in draft.holds),
        }
    )


def draft_in(text: str, entries: Sequence[Entry]) -> Draft:
    """With the shares of these entries."""
    stored = json.loads(text)
    by_document = {entry.document: entry for entry in entries}
    return Draft(
        boxes=stored["boxes"],
        counts=stored["counts"],
        rows=[DraftRow(**row) for row in stored["rows"]],
        shares=[
            (by_document[document]._replace(notes=notes), share)
            for document, notes, share in stored["shares"]
            if document in by_document
        ],
        remarks=[Remark(says, tuple(values)) for says, values in stored.get("remarks", ())],
    )
