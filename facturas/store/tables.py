"""The tables of one stored workbook, each read with what the journal says of it."""

import os
from collections.abc import Sequence

from facturas.books import tills, told
from facturas.books.facts import Fact
from facturas.domain.invoice import Reading
from facturas.reader.lists.documents import TableDocuments
from facturas.reader.lists.listing import read_table, side_of
from facturas.reader.lists.tables import books_in
from facturas.store.contents import Content


def tab_of(documents: TableDocuments, stored: Content) -> str:
    """Names a table within its file, in a way that adding rows or tabs does not change."""
    side = side_of(documents.table, ())
    return f"{stored.members[documents.member].name or ''}#{documents.table.sheet.name}#{side}"


def tables_of(
    stored: Content, reading: Reading, path: bytes, client: str | None, facts: Sequence[Fact]
) -> list[TableDocuments]:
    """Those that may be books. `client` is empty if it has none, and None if nobody asks."""
    member = stored.members[reading.member]
    tables = books_in(member.sheets)[0] if reading.invoice else []
    folder, name = os.path.split(os.fsdecode(path))
    names = [os.path.basename(folder), name, *filter(None, (member.name or "").split("/"))]
    is_whole = len(tables) == 1 and reading.part == member.name
    has_tabs = len({table.sheet.name for table in tables}) > 1
    found = []
    for table in tables:
        own = [fact for fact in facts if fact.name == table.signature]
        meaning = told.meaning_for(own, path.hex(), side_of(table, names))
        kind, chosen = (meaning.value["kind"], meaning.value["columns"]) if meaning else (None, {})
        owner = client or (meaning.taxpayer if meaning else "")
        listing = read_table(table, owner, names, None if kind == "other" else kind, chosen)
        if kind == "other":
            listing.rows, listing.doubts = [], []
        prefix = f"{member.name}#" * bool(member.name) + f"{table.sheet.name}!" * has_tabs
        part = member.name if is_whole else f"{prefix}rows {table.body[0]}-{table.body[-1]}"
        identity = "" if is_whole else f"{stored.id}|{part}"
        documents = TableDocuments(
            table, listing, owner, names, reading.member, part, prefix, identity
        )
        choices = told.choices_on(own, path.hex(), stored.id, tab_of(documents, stored))
        doubts = [d for d in listing.doubts if client is not None or d.says != "sheet_no_client"]
        documents.doubts = told.unaccepted(doubts, choices)
        documents.apart = any(fact.value["choice"] == "apart" for fact in choices)
        if choices and choices[-1].value["choice"] == "exclude":
            documents.excluded_by = choices[-1].number
        found.append(documents)
    _note_tills([each for each in found if each.listing.is_unnumbered], path, facts)
    return found


def _note_tills(tables: Sequence[TableDocuments], path: bytes, facts: Sequence[Fact]) -> None:
    plain, known = tills.plain_tills(x.table.sheet.name for x in tables), told.tills_in(facts)
    for each in tables:
        if each.table.sheet.name in plain or tills.name_of(path, each.prefix) in known:
            each.listing.notes += (tills.TILL,)
            each.is_a_till = True
