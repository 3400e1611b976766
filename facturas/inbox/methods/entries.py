"""Entries with no file."""

from collections.abc import Mapping

from facturas.inbox.actions import entries
from facturas.inbox.methods import Methods
from facturas.inbox.results.documents import Recorded


class EntryMethods(Methods):
    def enter(
        self,
        own_tax_id: str,
        fields: Mapping[str, object],
        *,
        why: str = "",
        who: str | None = None,
    ) -> Recorded:
        """`record_decision` corrects it, by the path in the answer, and `undo` takes it back."""
        return entries.enter(self.workspace, self._taxpayer(own_tax_id), fields, why, who)
