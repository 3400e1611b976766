"""Putting a backup in the journal's place. Nothing that the journal holds is thrown away."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from facturas.domain.errors import FacturasError
from facturas.store import backups, replacing, schema, seen_events, sql
from facturas.store.home import Home
from facturas.store.journal import STILL_CLOSED, Journal, add_event

# The table that an event adds a row to, and the event that another one reverses.
_TABLES = {"decision": "decisions", "client": "clients", "close": "closings"}
_REVERSES = {"undo": "decision", "reopen": "close"}
# The tables whose rows belong to a row of another, and the column that names that row.
_PARTS = {
    "closings": (("closed_keys", "closed_invoices", "closed_returns"), "closing"),
    "decisions": (("facts",), "decision"),
}


@dataclass(slots=True)
class Restoration:
    source: Path | None = None  # None if the journal was left as it was
    set_aside: Path | None = None
    recovered: int = 0
    carried_over: int = 0
    lost: int = 0


def restore(home: Home, chosen: Path | None, accept_loss: bool) -> Restoration:
    with home.write_lock(), home.writing_files(), Journal(home).guarded():
        seen, own = seen_events.seen(home), _tokens(home.journal) if home.has_journal() else None
        held, done = set(own or ()), Restoration()
        source = chosen or _best_backup(home, seen, own)
        if source:
            theirs = _tokens_of_chosen(source)
            done.source, done.recovered = source, len(theirs - held)
            # Naming a backup that adds nothing is going back on purpose.
            later = held - theirs if done.recovered else set()
            done.set_aside = _put_in_place(home, source, carry_over=bool(later))
            done.carried_over = len(later)
            seen, held = (seen | held) - later, set(backups.checked_tokens(home.journal))
        elif own is None and not accept_loss and (seen or home.journal.exists()):
            raise FacturasError(
                "There is no sound backup in {backups}. Name a copy kept elsewhere, as in "
                "`facturas restore FILE`, or run `facturas restore --accept-loss` to start "
                "again with no decisions, clients or closed quarters.",
                backups=home.backups,
            )
        elif own is None:
            done.set_aside = _set_aside(home)
            replacing.remove(home.journal)
        done.lost = len(seen - held)
        seen_events.write(home, sorted(held if accept_loss else seen | held), adding=False)
        # The list may have kept its size, so the index is told to compare again.
        _forget_comparison(home)
        return done


def _forget_comparison(home: Home) -> None:
    try:
        with closing(schema.connect(home.index)) as db:
            db.execute("DELETE FROM meta WHERE name = 'events_seen'")
    except sqlite3.Error:
        pass  # a missing or damaged index is rebuilt, and compares then


def _tokens(path: Path) -> list[str] | None:
    """None unless it is a sound journal."""
    try:
        return backups.checked_tokens(path)
    except (backups.Damaged, sqlite3.Error):
        return None


def _tokens_of_chosen(path: Path) -> set[str]:
    if not path.is_file():
        raise FacturasError("There is no file {path}. Nothing was changed.", path=path)
    if (tokens := _tokens(path)) is None:
        raise FacturasError(
            "{path} is not a sound copy of decisions.db. Nothing was changed.", path=path
        )
    return set(tokens)


def _best_backup(home: Home, seen: set[str], own: list[str] | None) -> Path | None:
    """The sound one that brings back the most of what is missing; of equals, the newest."""
    wanted = seen - set(own or ())
    if own is not None and not wanted:
        return None
    best, most = None, 0
    for path in sorted(home.backups.glob("*.db"), key=lambda p: -p.stat().st_mtime_ns):
        tokens = set(_tokens(path) or ())
        # If the list was lost with the journal, every event is worth having.
        if (count := len(tokens & wanted if seen else tokens)) > most:
            best, most = path, count
        if seen and most == len(wanted):
            break
    return best


def _set_aside(home: Home) -> Path | None:
    """Byte for byte, since it may be damaged."""
    kept = None
    if home.has_journal():
        shutil.copy(home.journal, kept := backups.new_name(home, "replaced"))
    # SQLite would roll an unfinished write of the old file back into the new one.
    replacing.remove(home.journal.with_name(home.journal.name + "-journal"))
    return kept


def _put_in_place(home: Home, source: Path, carry_over: bool) -> Path | None:
    with tempfile.TemporaryDirectory(dir=home.path, ignore_cleanup_errors=True) as place:
        restored = _migrated_copy(source, Path(place, "restored"))
        if carry_over:
            _carry_over(_migrated_copy(home.journal, Path(place, "present")), restored)
        kept = _set_aside(home)
        replacing.replace(restored, home.journal)
        return kept


def _migrated_copy(source: Path, folder: Path) -> Path:
    folder.mkdir()
    backups.copy(source, target := folder / "decisions.db")
    with closing(schema.connect(target)) as db:
        if sql.value(db, "PRAGMA user_version") > len(schema.migrations("decisions")):
            raise FacturasError(
                "{source} was written by a newer facturas. Upgrade facturas.", source=source
            )
    schema.migrate(target)
    return target


def _carry_over(present: Path, restored: Path) -> None:
    """Adds what was done since the loss to the restored journal, under new numbers."""
    with closing(schema.connect(present)) as old, closing(schema.connect(restored)) as new:
        new.execute("BEGIN")
        subjects = dict(new.execute("SELECT token, subject FROM events"))
        for event in sql.rows(old, "SELECT * FROM events ORDER BY sequence").fetchall():
            kind, token = event["kind"], event["token"]
            if token in subjects:
                continue
            if kind in _TABLES:
                subject = _copy_rows(old, new, _TABLES[kind], event["subject"])
            else:
                query = "SELECT token FROM events WHERE kind = ? AND subject = ?"
                subject = subjects[sql.value(old, query, (_REVERSES[kind], event["subject"]))]
                query = "SELECT 1 FROM events WHERE kind = ? AND subject = ?"
                if sql.value(new, query, (kind, subject)):
                    continue
            subjects[token] = subject
            sql.insert(new, "events", **{**event, "sequence": None, "subject": subject})
            # The quarter only looked open. Its first close stands, and this one is history.
            if kind == "close" and _was_closed(new, subject):
                add_event(new, "reopen", subject, "restore")
        new.commit()


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection, table: str, number: int) -> int:
    row = sql.rows(old, f"SELECT * FROM {table} WHERE number = ?", (number,)).fetchone()
    renumbered = sql.insert(new, table, **{**row, "number": None})
    parts, owner = _PARTS.get(table, ((), ""))
    for part in parts:
        for row in sql.rows(old, f"SELECT * FROM {part} WHERE {owner} = ?", (number,)):
            sql.insert(new, part, **{**row, owner: renumbered})
    return renumbered


def _was_closed(db: sqlite3.Connection, number: int) -> bool:
    query = f"""SELECT 1 FROM closings this JOIN closings other USING (taxpayer, quarter)
        WHERE this.number = ?1 AND other.number < ?1 AND {STILL_CLOSED.format("other.number")}"""
    return bool(sql.value(db, query, (number,)))
