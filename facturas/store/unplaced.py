"""The entries that do not say their day or their taxpayer, as one taxpayer's period sees them."""

import json
from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime, time
from functools import cached_property
from sqlite3 import Connection

from facturas.books import spans
from facturas.books.entry import ANYONE, BLANK, UNDATED, Entry
from facturas.books.posting import PAPER
from facturas.domain.periods import Period, Quarter
from facturas.store import entries, sql, tally
from facturas.store.documents import Place
from facturas.store.scope import SEPARATOR, Scope, bounds

_UNDATED = "entries e INDEXED BY entries_undated WHERE span IS NOT NULL AND code != 'paper'"
_PAPERS = "entries e INDEXED BY entries_papers WHERE code = 'paper' AND taxpayer = ?"
_SAMPLE = 30  # of the period's documents, to see whether folder names and file times mean anything


class Unplaced:
    """Counted from SQL indexes alone, since there can be tens of thousands.

    `has_folders` says that the taxpayer is a client with folders of its own. Spreadsheets and
    papers that lie outside them and name nobody are then not its own.
    """

    def __init__(
        self, db: Connection, scope: Scope, taxpayer: str, period: Period, has_folders: bool
    ) -> None:
        self._db, self._scope, self._taxpayer, self._period = db, scope, taxpayer, period
        self._days = str(period.first), str(period.last)
        self._in_scope = scope.sql("+path")
        self._not_ours = "unsupported" if has_folders else PAPER
        self.paper_owners = (taxpayer,) if has_folders else (taxpayer, ANYONE)
        # By code, those that could belong to the period and are in nobody's `Books`.
        self.counts: Counter[str] = Counter()
        self.own: Counter[str] = Counter()  # those of them that lie in its own folders
        self.elsewhere = 0  # how many cannot belong to it
        self.ruled_out: set[str] = set()  # and their spans
        query = f"""SELECT code, span, count(*), sum(day = '' OR taxpayer = '') FROM {_UNDATED}
            AND taxpayer = ?1 AND (?1 != '' OR (counterparty != ?2 AND code != ?3))
            AND {self._in_scope} GROUP BY code, span"""
        for owner in (taxpayer, ANYONE):
            for code, span, count, apart in db.execute(query, (owner, taxpayer, self._not_ours)):
                if self._rules_out(spans.parsed(span)):
                    self.ruled_out.add(span)
                    self.elsewhere += count
                elif apart:
                    self.counts[code] += apart
                    self.own[code] += apart if owner else 0
        query = f"SELECT code, count(*) FROM {self._unowned} GROUP BY code"
        self.counts.update(dict(db.execute(query, (*self._days, taxpayer))))

    @property
    def _unowned(self) -> str:
        """Documents that name one party at most, and so may be this taxpayer's."""
        return f"""entries e WHERE taxpayer = '' AND day BETWEEN ? AND ? AND counterparty != ?
            AND {self._in_scope}"""

    def _rules_out(self, span: spans.Span, part: Period | None = None) -> bool:
        period = part or self._period
        return (not span.is_named_for(period) and self._names_hold) or (
            span.is_older_than(period) and self._times_hold
        )

    @cached_property
    def _sample(self) -> list[tuple[bytes, float]]:
        on_disk = Scope(self._scope.folders, self._scope.recursive)
        query = f"""SELECT e.path, modified FROM entries e CROSS JOIN files f ON f.path = e.path
            WHERE taxpayer = ? AND day BETWEEN ? AND ? AND {on_disk.sql("+e.path")} LIMIT ?"""
        return self._db.execute(query, (self._taxpayer, *self._days, _SAMPLE)).fetchall()

    @cached_property
    def _names_hold(self) -> bool:
        """Not if most of the period's own documents lie in folders named for another."""
        folders = Counter([path[: path.rfind(SEPARATOR)] for path, _ in self._sample])
        astray = sum(
            count
            for folder, count in folders.items()
            if not spans.span_of_folder(folder).is_named_for(self._period)
        )
        return 2 * astray <= len(self._sample)

    @cached_property
    def _times_hold(self) -> bool:
        """Only if most of the period's own documents were saved after it began."""
        began = datetime.combine(self._period.first, time(), UTC).timestamp()
        return 2 * sum(modified >= began for _, modified in self._sample) > len(self._sample)

    def undated_elsewhere(self) -> set[Place]:
        """The taxpayer's own documents with no date that cannot belong to the period."""
        query = "SELECT path, ordinal, span FROM entries WHERE taxpayer = ? AND day = ?"
        found = self._db.execute(query, (self._taxpayer, UNDATED)) if self.ruled_out else ()
        return {(path, ordinal) for path, ordinal, span in found if span in self.ruled_out}

    def papers(self) -> tuple[int, int]:
        """Of those that are no invoice, how many are undated or of the period, and how many not."""
        query = f"""SELECT count(*) FROM {_PAPERS} AND span BETWEEN ? AND ? AND {self._in_scope}"""
        here = everywhere = 0
        for owner in self.paper_owners:
            if count := tally.counts(self._db, self._scope, f"blank:{owner}:")[PAPER]:
                everywhere += count
                here += sql.value(self._db, query, (owner, *self._days))
        here += self._undated_papers.total() if everywhere else 0
        return here, everywhere - here

    @cached_property
    def _undated_papers(self) -> Counter[str]:
        """Those that could belong to the period, by span."""
        query = f"""SELECT span, count(*) FROM {_PAPERS} AND span > '{UNDATED}'
            AND {self._in_scope} GROUP BY span"""
        found: Counter[str] = Counter()
        for owner in self.paper_owners:
            for span, count in self._db.execute(query, (owner,)).fetchall():
                if not self._rules_out(spans.parsed(span.removeprefix(UNDATED))):
                    found[span] += count
        return found

    def typed_in(self) -> list[tuple[Entry, list[Quarter]]]:
        """Files that were typed in for one quarter, with the period's others that they could hold."""
        rest = f"entries e INDEXED BY entries_typed WHERE taxpayer = ? AND {self._in_scope}"
        query = f"SELECT DISTINCT typed_span FROM {rest} AND typed_span IS NOT NULL"
        found = []
        for (text,) in self._db.execute(query, (self._taxpayer,)).fetchall():
            span = spans.parsed(text)
            if self._rules_out(span):
                continue
            open_to = [
                q for q in Quarter.within(self._period) if not self._rules_out(span, q.period)
            ]
            for entry in entries.select(
                self._db, f"{rest} AND typed_span = ?", self._taxpayer, text
            ):
                typed = Quarter.of_text(entry.day)
                if not span.pins(typed) and (others := [q for q in open_to if q != typed]):
                    found.append((entry, others))
        return found

    def blank(self, after: Place, limit: int, codes: Collection[str]) -> list[Entry]:
        """Files with neither a date nor a party: up to `limit` for each owner and folder."""
        where = f"""entries e NOT INDEXED WHERE taxpayer = ?1 AND day = '' AND (path, ordinal) > (?2, ?3)
            AND path < ?4 AND {self._in_scope} AND code IN (SELECT value FROM json_each(?5))
            AND span NOT IN (SELECT value FROM json_each(?6)) ORDER BY path, ordinal LIMIT ?7"""
        found, ruled_out = [], json.dumps(list(self.ruled_out))
        for owner in (ANYONE, self._taxpayer):
            held = tally.counts(self._db, self._scope, f"blank:{owner}:")
            wanted = [
                c for c in codes if held[c] and self.counts[c] and (owner or c != self._not_ours)
            ]
            for low, high in map(bounds, self._scope.folders if wanted else ()):
                values = owner, *max(after, (low, 0)), high, json.dumps(wanted), ruled_out, limit
                found += entries.select(self._db, where, *values)
        return found

    def unowned(self, after: Place = (b"", -1), limit: int = -1) -> list[Entry]:
        """Documents that name no buyer or no seller: up to `limit` dated and undated ones each."""
        where = f"""{self._unowned} AND (span IS NULL OR span NOT IN (SELECT value FROM json_each(?)))
            AND (+path, ordinal) > (?, ?) ORDER BY +path, ordinal LIMIT ?"""
        rest = self._taxpayer, json.dumps(list(self.ruled_out)), *after, limit
        return [
            entry
            for days in (self._days, (UNDATED, UNDATED))
            for entry in entries.select(self._db, where, *days, *rest)
        ]

    def list_papers(self, after: Place, limit: int) -> list[Entry]:
        where = f"""{_PAPERS} AND {self._in_scope}
            AND (span BETWEEN ? AND ? OR span IN (SELECT value FROM json_each(?)))
            AND (+path, ordinal) > (?, ?) ORDER BY +path, ordinal LIMIT ?"""
        rest = *self._days, json.dumps(list(self._undated_papers)), *after, limit
        return [
            entry
            for owner in self.paper_owners
            for entry in entries.select(self._db, where, owner, *rest)
        ]

    def list_elsewhere(self, after: Place, limit: int) -> list[Entry]:
        """All that is of another period, dated or not: up to `limit` for each owner."""
        where = f"""entries e WHERE taxpayer = ?1 AND (?1 != '' OR day IN ('{BLANK}', '{UNDATED}'))
            AND CASE WHEN span IS NULL THEN day NOT BETWEEN ?2 AND ?3
                WHEN code = 'paper' THEN ?4 AND span NOT BETWEEN ?2 AND ?3
                    AND span NOT IN (SELECT value FROM json_each(?11))
                ELSE span IN (SELECT value FROM json_each(?5))
                    AND (?1 != '' OR (counterparty != ?6 AND code != ?7)) END
            AND {self._in_scope} AND (+path, ordinal) > (?8, ?9) ORDER BY +path, ordinal LIMIT ?10"""
        rest = json.dumps(list(self.ruled_out)), self._taxpayer, self._not_ours, *after, limit
        papers = json.dumps(list(self._undated_papers))
        return [
            entry
            for owner in (self._taxpayer, ANYONE)
            for entry in entries.select(
                self._db, where, owner, *self._days, owner in self.paper_owners, *rest, papers
            )
        ]
