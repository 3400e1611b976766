"""Closed quarters, as they were filed."""

from collections.abc import Collection, Mapping, Sequence

from facturas.books.closing import ClosedQuarter, FiledReturn
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.returns import Draft
from facturas.domain.periods import Quarter
from facturas.store import frozen, sql
from facturas.store.journal.clients import paths_in
from facturas.store.journal.file import STILL_CLOSED, JournalFile, add_event

UNREAD = "#unread"  # among the keys that a close saw, if some file had not been read
# Stored as a return with no boxes: what stood at the close, though modelo 303 had no place for it.
OUTSIDE_303 = "outside 303"

_CLOSED_QUARTERS = """SELECT number, taxpayer, quarter, folders, made.at AS at, made.who AS who,
    coalesce(reopen.at || ' ' || reopen.who, '') AS reopened
    FROM closings CROSS JOIN events made ON made.kind = 'close' AND made.subject = number
    LEFT JOIN events reopen ON reopen.kind = 'reopen' AND reopen.subject = number"""


class Closes(JournalFile):
    def close_quarter(
        self,
        closed: ClosedQuarter,
        counted: Sequence[Entry],
        left_out: Sequence[Entry],
        returns: Mapping[str, FiledReturn],
        unassigned: Collection[str] = (),
    ) -> None:
        """`unassigned` are the ids of the documents that may yet prove to be of this quarter."""
        days: dict[str, str | None] = dict.fromkeys(unassigned)
        days |= {key: None for e in left_out for key in (e.key, e.document)}
        days |= {key: e.day for e in counted for key in (e.key, e.document)}
        invoices = [*counted, *(entry for entry in left_out if entry.code in TO_REVIEW)]
        with self._transaction() as db:
            number = sql.insert(
                db,
                "closings",
                taxpayer=closed.taxpayer,
                quarter=str(closed.quarter),
                folders=b"\0".join(closed.folders),
                entries=frozen.entries_text(counted),
            )
            add_event(db, "close", number, closed.who)
            db.executemany(
                "INSERT INTO closed_keys (taxpayer, key, closing, day) VALUES (?, ?, ?, ?)",
                [(closed.taxpayer, key, number, day) for key, day in days.items()],
            )
            db.executemany(
                """INSERT OR IGNORE INTO closed_invoices
                (taxpayer, issue_date, total, counterparty, counted, closing)
                VALUES (?, ?, ?, ?, ?, ?)""",
                [
                    (closed.taxpayer, e.issue_date, e.total, e.counterparty, not e.code, number)
                    for e in invoices
                ],
            )
            for form, filed in returns.items():
                sql.insert(
                    db,
                    "closed_returns",
                    closing=number,
                    form=form,
                    draft=frozen.draft_text(filed.draft),
                    entries=None if filed.entries is None else frozen.entries_text(filed.entries),
                )

    def _closed_quarters(self, condition: str, value: object) -> list[ClosedQuarter]:
        return [
            ClosedQuarter(
                number=row["number"],
                taxpayer=row["taxpayer"],
                quarter=Quarter.parse(row["quarter"]),
                folders=paths_in(row["folders"]),
                at=row["at"],
                who=row["who"],
                reopened=row["reopened"],
            )
            for row in self._rows(f"{_CLOSED_QUARTERS} WHERE {condition}", value)
        ]

    def closed_quarter(self, number: int) -> ClosedQuarter:
        return self._closed_quarters("number = ?", number)[0]

    def closed_quarters_of(self, taxpayer: str) -> list[ClosedQuarter]:
        return self._closed_quarters("taxpayer = ? AND reopen.at IS NULL", taxpayer)

    def every_close_of(self, taxpayer: str) -> list[ClosedQuarter]:
        """Those that were reopened too."""
        return self._closed_quarters("taxpayer = ?", taxpayer)

    def keys_seen_by(self, closed: ClosedQuarter) -> list[str]:
        """The invoice keys and the ids of its documents, counted or not."""
        query = "SELECT key FROM closed_keys WHERE taxpayer = ? AND closing = ?"
        return [row["key"] for row in self._rows(query, closed.taxpayer, closed.number)]

    def frozen_entries(self, number: int) -> list[Entry]:
        (closed,) = self._rows("SELECT entries FROM closings WHERE number = ?", number)
        return frozen.entries_in(closed["entries"])

    def filed_entries(self, number: int, form: str) -> list[Entry] | None:
        """Those of a form that does not follow the IVA. None if the close stored no such form."""
        query = "SELECT entries FROM closed_returns WHERE closing = ? AND form = ?"
        rows = self._rows(query, number, form)
        return frozen.entries_in(rows[0]["entries"]) if rows and rows[0]["entries"] else None

    def entries_outside_303(self, number: int) -> list[Entry]:
        """Release 1.0.0 stored none."""
        return self.filed_entries(number, OUTSIDE_303) or []

    def filed_draft(self, number: int, form: str, entries: Sequence[Entry] = ()) -> Draft | None:
        """With the shares of these entries. None if the close stored no such form."""
        query = "SELECT draft FROM closed_returns WHERE closing = ? AND form = ?"
        rows = self._rows(query, number, form)
        return frozen.draft_in(rows[0]["draft"], entries) if rows else None

    def stored_forms(self, number: int) -> dict[str, bool]:
        """The names under which a close stored drafts, each with whether it lacked some data."""
        query = """SELECT form, json_extract(draft, '$.lacked') AS lacked FROM closed_returns
            WHERE closing = ?"""
        return {row["form"]: bool(row["lacked"]) for row in self._rows(query, number)}

    def sightings(self, taxpayer: str, name: str) -> list[tuple[int, str | None]]:
        """The standing closes that saw a key or a document, each with the day if it counted."""
        query = f"""SELECT closing, day FROM closed_keys WHERE taxpayer = ? AND key = ?
            AND {STILL_CLOSED.format("closing")}"""
        return [(row["closing"], row["day"]) for row in self._rows(query, taxpayer, name)]

    def invoices_seen_by(self, closed: ClosedQuarter) -> list[tuple[str, int]]:
        """The date and total of each that it counted or left waiting."""
        query = "SELECT issue_date, total FROM closed_invoices WHERE taxpayer = ? AND closing = ?"
        rows = self._rows(query, closed.taxpayer, closed.number)
        return [(row["issue_date"], row["total"]) for row in rows]

    def closes_with_alike(self, entry: Entry) -> list[tuple[int, bool]]:
        """Those that saw an invoice of the same party, date and total, and whether it counted."""
        query = f"""SELECT closing, counted FROM closed_invoices WHERE taxpayer = ? AND issue_date = ?
            AND total = ? AND counterparty = ? AND {STILL_CLOSED.format("closing")}"""
        rows = self._rows(query, entry.taxpayer, entry.issue_date, entry.total, entry.counterparty)
        return [(row["closing"], bool(row["counted"])) for row in rows]
