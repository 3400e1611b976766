"""Loading many clients, with their folders and profiles, from one spreadsheet."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from facturas.books import profile_settings
from facturas.books.client_list import Row, client_list, text_of
from facturas.books.decisions import without_document
from facturas.books.facts import Fact
from facturas.books.profile import KIND, profile_in
from facturas.domain.errors import FacturasError, FieldError, Joined, Sentence, UsageError
from facturas.domain.periods import YEARS
from facturas.inbox.access.arguments import author, own_id
from facturas.inbox.access.paths import StrPath, printable, resolved, shown
from facturas.inbox.access.spreadsheets import sheets_at
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.actions.clients import checked_client, checked_folders
from facturas.inbox.results.profiles import LoadedClient, LoadedClients


def load_clients(
    workspace: Workspace,
    typed: StrPath,
    year: int | None,
    dry_run: bool,
    who: str | None,
    confined: bool,
    bases: Sequence[bytes] = (),
) -> LoadedClients:
    """All the rows are stored, or none. Loading the same sheet again changes nothing."""
    path = workspace.inside(typed, os.path.isfile, "file") if confined else resolved(typed)
    listed, who = client_list(sheets_at(workspace, path)), author(who)
    if year is None and listed.needs_a_year():
        raise UsageError("Say from which year its profiles hold: give --year, or a column Año.")
    with workspace.store.writing() as writer:
        view = View(writer.db, writer.journal, workspace.scope, workspace)
        plan = _Plan(view, bases or [os.path.dirname(path)], year, confined)
        if faults := [fault for row in listed.rows if (fault := plan.fault_in(row))]:
            raise UsageError(
                "Nothing was loaded. Rows to mend: {count}.\n{faults}",
                count=len(faults),
                faults=Joined("\n", faults),
            )
        clients = [c for c in plan.clients.values() if c != view.clients.get(c.tax_id)]
        facts, why = plan.facts(), f"From {os.path.basename(shown(path))}"
        if not dry_run:
            with writer.journal.together():
                for client in clients:
                    writer.journal.add_client(client, who)
                writer.journal.add_decisions(
                    [
                        replace(without_document("fact", fact.taxpayer, b"", who, why), fact=fact)
                        for fact in facts
                    ]
                )
            workspace.home.set_roots({*workspace.home.roots(), *plan.folders})
    say = workspace.wording.say
    left = {"columns_ignored": listed.ignored, "sheets_skipped": listed.skipped}
    changed = plan.changes(facts)
    return LoadedClients(
        dry_run=dry_run,
        clients=changed,
        unchanged=len(plan.named) - len(changed),
        notices=[
            say("notice", key, ", ".join(names)[:500]) for key, names in left.items() if names
        ],
    )


class _Plan:
    """The clients and their profiles as the rows so far would leave them."""

    def __init__(
        self, view: View, bases: Sequence[bytes], year: int | None, confined: bool
    ) -> None:
        self._view, self._bases, self._year, self._confined = view, bases, year, confined
        self.clients = dict(view.clients)
        self.folders: set[bytes] = set()
        self.named: dict[str, dict[str, Any]] = {}  # with the name and activity that rows gave
        self._settings: dict[tuple[str, int], dict[str, Any]] = {}

    def fault_in(self, row: Row) -> Sentence | None:
        """Takes the row in, unless it has one."""
        try:
            self._add(row)
        except FacturasError as error:
            whose = next((text_of(cell) for name, cell in row.cells if name == "name"), "")
            return Sentence(
                "{place}{named}: {error}",
                place=row.place,
                named=printable(f" ({whose[:40]})") * bool(whose),
                error=error,
            )
        return None

    def _add(self, row: Row) -> None:
        values = row.values()
        typed, name, activity, year = (
            text_of(values.pop(column, "")) for column in ("tax_id", "name", "activity", "year")
        )
        if not typed:
            raise UsageError("It has no tax id.")
        tax_id = own_id(typed)
        folders = [os.fsdecode(self._found(folder)) for folder in row.folders()]
        paths = checked_folders(self._view.workspace, folders, self._confined)
        client = checked_client(
            self._view, self.clients, tax_id, name, paths, activity, self._confined
        )
        own = {"name": name and client.name, "activity": activity and client.activity}
        said = _joined(self.named.get(tax_id, {}), {k: v for k, v in own.items() if v})
        if settings := profile_settings.parse_settings(values):
            key = tax_id, self._year_in(year)
            settings = _joined(self._settings.get(key, {}), settings)
            facts = [
                *self._view.journal.facts(KIND, tax_id),
                profile_settings.as_fact(*key, settings),
            ]
            profile_settings.check_profile(profile_in(facts, key[1]), key[1])
            self._settings[key] = settings
        self.clients[tax_id], self.named[tax_id] = client, said
        self.folders.update(paths)

    def _found(self, folder: str) -> bytes:
        """A relative folder starts at the first base that has it."""
        paths = [resolved(folder, base) for base in self._bases]
        return next(filter(os.path.isdir, paths), paths[0])

    def _year_in(self, cell: str) -> int:
        if not cell and self._year is not None:
            return self._year
        if cell not in map(str, YEARS):
            problem = (
                Sentence("{cell!r} is not a year.", cell=cell[:40])
                if cell
                else Sentence("A profile holds from a year on.")
            )
            raise FieldError(
                "year", UsageError("{problem} Give a column Año, or --year.", problem=problem)
            )
        return int(cell)

    def facts(self) -> list[Fact]:
        """Only of the settings that the journal does not already hold for that year."""
        found = []
        for (tax_id, year), settings in self._settings.items():
            earlier = self._view.journal.facts(KIND, tax_id, str(year))
            held = profile_settings.shown({k: v for f in earlier for k, v in f.value.items()})
            wanted = profile_settings.shown(settings)
            if new := {k: v for k, v in settings.items() if held.get(k) != wanted[k]}:
                found.append(profile_settings.as_fact(tax_id, year, new))
        return found

    def changes(self, facts: list[Fact]) -> list[LoadedClient]:
        settings: dict[str, dict[str, Any]] = {}
        for fact in facts:
            settings.setdefault(fact.taxpayer, {}).update(fact.value)
        return [
            LoadedClient(
                tax_id=tax_id,
                name=now.name,
                new=before is None,
                folders_added=len(now.folders) - len(before.folders if before else ()),
                settings=list(settings.get(tax_id, ())),
            )
            for tax_id in self.named
            for now, before in [(self.clients[tax_id], self._view.clients.get(tax_id))]
            if now != before or tax_id in settings
        ]


def _joined(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """A client may take several rows, for its folders or its years, as long as they agree."""
    for name, value in later.items():
        if earlier.get(name, value) != value:
            raise FieldError(name, UsageError("An earlier row with this tax id gives another."))
    return earlier | later
