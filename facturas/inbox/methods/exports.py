"""Writing files."""

from datetime import date

from facturas.domain.periods import ALL_TIME, Quarter
from facturas.inbox.access.arguments import period_between
from facturas.inbox.access.paths import StrPath
from facturas.inbox.exports import ledger, output, rows
from facturas.inbox.methods import Methods
from facturas.inbox.results.upkeep import (
    Exported,
)


class ExportMethods(Methods):
    def export_csv(
        self, output_path: StrPath, folder: StrPath | None = None, recursive: bool = True
    ) -> Exported:
        path = output.checked_path(self.workspace, output_path, (".csv",), anywhere=False)
        return self.workspace.answer(
            self.workspace.scope_of(folder, recursive),
            lambda view: rows.export_documents(view, path, None, False),
        )

    def export(
        self,
        output_path: StrPath,
        own_tax_id: str | None = None,
        quarter: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        by_rate: bool = False,
        recursive: bool = True,
    ) -> Exported:
        """CSV or XLSX, by the ending, at any path. With a tax id, that taxpayer's books."""
        period = period_between(quarter, from_, to) if quarter or from_ or to else None
        scope, path = (
            self.workspace.scope_of(None, recursive),
            output.checked_path(self.workspace, output_path, tuple(rows.WRITERS), anywhere=True),
        )
        if not own_tax_id:
            return self.workspace.answer(
                scope, lambda view: rows.export_documents(view, path, period, by_rate)
            )
        taxpayer = self._taxpayer(own_tax_id)
        return self.workspace.answer(
            scope,
            lambda view: rows.export_books(view, path, taxpayer, period or ALL_TIME, by_rate),
        )

    def export_ledger(
        self, output_path: StrPath, own_tax_id: str, quarter: str, anywhere: bool = False
    ) -> Exported:
        taxpayer, wanted = self._taxpayer(own_tax_id), Quarter.parse(quarter)
        path = output.checked_path(self.workspace, output_path, (".xlsx",), anywhere)
        return self.workspace.answer(
            self.workspace.scope_of(None),
            lambda view: ledger.export_ledger(view, path, taxpayer, wanted),
        )
