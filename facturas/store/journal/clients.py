"""The clients of the office, and whose folder a path lies in."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from facturas.books import entered
from facturas.store import sql
from facturas.store.journal.file import JournalFile, add_event
from facturas.store.scope import ancestors


@dataclass(frozen=True, slots=True)
class Client:
    tax_id: str
    name: str
    activity: str | None = None
    folders: tuple[bytes, ...] = ()


def paths_in(joined: bytes) -> tuple[bytes, ...]:
    return tuple(filter(None, joined.split(b"\0")))


class Clients(JournalFile):
    def add_client(self, client: Client, who: str, removed: bool = False) -> None:
        with self._transaction() as db:
            number = sql.insert(
                db,
                "clients",
                tax_id=client.tax_id,
                name=client.name,
                activity=client.activity,
                folders=b"\0".join(client.folders),
                removed=removed,
            )
            add_event(db, "client", number, who)

    def clients(self) -> dict[str, Client]:
        rows = self._rows(
            """SELECT tax_id, name, activity, folders FROM clients WHERE NOT removed
            AND number IN (SELECT max(number) FROM clients GROUP BY tax_id) ORDER BY tax_id"""
        )
        return {
            row["tax_id"]: Client(
                row["tax_id"], row["name"], row["activity"], paths_in(row["folders"])
            )
            for row in rows
        }

    def folders_of(self, tax_id: str) -> tuple[bytes, ...]:
        """Empty unless it is a client."""
        query = "SELECT folders, removed FROM clients WHERE tax_id = ? ORDER BY number DESC LIMIT 1"
        rows = self._rows(query, tax_id)
        return paths_in(rows[0]["folders"]) if rows and not rows[0]["removed"] else ()

    def folders_ever_of(self, number: int) -> set[bytes]:
        """Every folder that the client of one registration has had."""
        query = "SELECT folders FROM clients WHERE tax_id = (SELECT tax_id FROM clients WHERE number = ?)"
        return {path for row in self._rows(query, number) for path in paths_in(row["folders"])}


class Owners:
    """Whose folder a path lies in. The clients are read once, when first needed."""

    def __init__(self, journal: Clients) -> None:
        self._journal = journal
        self.of = lru_cache(maxsize=1)(self._of)  # each row of a spreadsheet asks for its file's

    @cached_property
    def by_folder(self) -> dict[bytes, str]:
        return {folder: c.tax_id for c in self._journal.clients().values() for folder in c.folders}

    def _of(self, path: bytes) -> str:
        """The client of the nearest folder, which may be the path itself. Empty if it has none."""
        if entered.is_entered(path):  # an entry with no file is its taxpayer's
            return entered.owner_and_name(path)[0]
        owners = self.by_folder
        return (
            next((owners[f] for f in (path, *ancestors(path)) if f in owners), "") if owners else ""
        )
