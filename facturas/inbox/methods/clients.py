"""The clients of the office."""

from collections.abc import Iterable

from facturas.domain.periods import Quarter
from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.paths import StrPath
from facturas.inbox.actions import clients
from facturas.inbox.methods import Methods
from facturas.inbox.questions import overview
from facturas.inbox.results.books import ClientRecord, Overview


class ClientMethods(Methods):
    def clients_overview(
        self, quarter: str | None = None, limit: int = DEFAULT_LIMIT, cursor: str | None = None
    ) -> Overview:
        wanted, pager = Quarter.parse(quarter) if quarter else None, Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope, lambda view: overview.overview(view, pager, wanted)
        )

    def tax_id_of(self, client: str) -> str:
        """A tax id, normalised, or that of the one client in scope with this name."""
        return self._taxpayer(client)

    def add_client(
        self,
        tax_id: str,
        name: str | None = None,
        folders: Iterable[StrPath] = (),
        activity: str | None = None,
        who: str | None = None,
        confined: bool = False,
    ) -> ClientRecord:
        return clients.add_client(self.workspace, tax_id, name, folders, activity, who, confined)

    def remove_client(self, tax_id: str) -> ClientRecord:
        return clients.remove_client(self.workspace, self._taxpayer(tax_id))
