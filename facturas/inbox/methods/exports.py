"""Writing files."""

from datetime import date

from facturas.domain.periods import ALL_TIME, Period, Quarter
from facturas.inbox.access.paths import StrPath
from facturas.inbox.access.periods import optional_period
from facturas.inbox.exports import ledger, output, rows
from facturas.inbox.methods import Methods
from facturas.inbox.results.upkeep import Exported
from facturas.store.scope import Scope


class ExportMethods(Methods):
    def export_csv(
        self,
        output_path: StrPath,
        folder: StrPath | None = None,
        recursive: bool = True,
        own_tax_id: str | None = None,
        quarter: str | None = None,
        year: int | None = None,
        month: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        by_rate: bool = False,
    ) -> Exported:
        """As `export`, but only a CSV, and only inside the allowed folders."""
        period = optional_period(quarter, year, month, from_, to)
        path = output.checked_path(self.workspace, output_path, (".csv",), anywhere=False)
        scope = self.workspace.scope_of(folder, recursive)
        return self._export_rows(scope, path, own_tax_id, period, by_rate)

    def export(
        self,
        output_path: StrPath,
        own_tax_id: str | None = None,
        quarter: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        by_rate: bool = False,
        recursive: bool = True,
        year: int | None = None,
        month: str | None = None,
    ) -> Exported:
        """CSV or XLSX, by the ending, at any path. With a tax id, that taxpayer's books."""
        period = optional_period(quarter, year, month, from_, to)
        scope = self.workspace.scope_of(None, recursive)
        path = output.checked_path(self.workspace, output_path, tuple(rows.WRITERS), anywhere=True)
        return self._export_rows(scope, path, own_tax_id, period, by_rate)

    def _export_rows(
        self,
        scope: Scope,
        path: bytes,
        own_tax_id: str | None,
        period: Period | None,
        by_rate: bool,
    ) -> Exported:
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
