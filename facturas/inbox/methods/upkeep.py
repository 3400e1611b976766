"""Keeping the index and the journal."""

from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.paths import StrPath
from facturas.inbox.access.workspace import View
from facturas.inbox.actions import upkeep
from facturas.inbox.methods import Methods
from facturas.inbox.questions.status import index_status
from facturas.inbox.results.upkeep import (
    Backup,
    Forgotten,
    Indexed,
    IndexStatus,
    Reindexed,
    Restored,
)


class UpkeepMethods(Methods):
    def sync(self) -> Indexed:
        return upkeep.index(self.workspace)

    def reindex(self, dry_run: bool = False, full: bool = False) -> Reindexed:
        return upkeep.reindex(self.workspace, dry_run, full)

    def index_status(
        self, limit: int = DEFAULT_LIMIT, cursor: str | None = None, verify: bool = False
    ) -> IndexStatus:
        def question(view: View) -> IndexStatus:
            status = index_status(view, Pager(limit, cursor), verify)
            status.journal_missing = view.journal_lacks()
            return status

        return self.workspace.answer(self.workspace.scope, question, fresh=False)

    def forget(self, folder: StrPath) -> Forgotten:
        return self.workspace.retrying(lambda: upkeep.forget(self.workspace, folder))

    def backup(self, output: StrPath | None = None) -> Backup:
        return self.workspace.retrying(lambda: upkeep.backup(self.workspace, output))

    def restore(self, backup: StrPath | None = None, accept_loss: bool = False) -> Restored:
        """Puts a backup in the journal's place: the one named, else the fullest sound one.

        With `accept_loss`, what no backup holds stops being reported as missing.
        """
        return upkeep.restore(self.workspace, backup, accept_loss)
