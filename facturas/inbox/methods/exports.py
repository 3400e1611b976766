"""Writing files."""

from datetime import date

from facturas.domain.errors import UsageError
from facturas.domain.periods import ALL_TIME, Period, Quarter
from facturas.inbox.access.arguments import author
from facturas.inbox.access.paths import StrPath
from facturas.inbox.access.periods import optional_period
from facturas.inbox.exports import output, rows
from facturas.inbox.methods import Methods
from facturas.inbox.results.handover import HandedOver, LoadedAccounts
from facturas.inbox.results.upkeep import Exported
from facturas.store.scope import Scope


class ExportMethods(Methods):
    def export_csv(
        self,
        output_path: StrPath,
        folder: StrPath | None = None,
        recursive: bool = True,
        *,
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
        *,
        year: int | None = None,
        month: str | None = None,
        format: str | None = None,
        new: bool = False,
        trial: bool = False,
        first_number: int | None = None,
    ) -> Exported:
        """CSV or XLSX, by the ending, at any path. With a tax id, that taxpayer's books.

        With a `format`, it is `export_accounting` at any path.
        """
        if format is not None:
            if not own_tax_id:
                raise UsageError("Say whose books to export: give --own-tax-id.")
            if by_rate or not recursive:
                raise UsageError(
                    "--format writes one taxpayer's whole books. Give --own-tax-id, and neither "
                    "--by-rate nor --no-recursive."
                )
            return self.export_accounting(
                output_path,
                format,
                own_tax_id,
                quarter,
                year=year,
                month=month,
                from_=from_,
                to=to,
                new=new,
                trial=trial,
                first_number=first_number,
                anywhere=True,
            )
        if new or trial or first_number is not None:
            raise UsageError("--new, --trial and --first-number go with --format.")
        period = optional_period(quarter, year, month, from_, to)
        scope = self.workspace.scope_of(None, recursive)
        path = output.checked_path(self.workspace, output_path, tuple(rows.WRITERS), anywhere=True)
        return self._export_rows(scope, path, own_tax_id, period, by_rate)

    def export_accounting(
        self,
        output_path: StrPath,
        format: str,
        own_tax_id: str,
        quarter: str | None = None,
        *,
        year: int | None = None,
        month: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        new: bool = False,
        trial: bool = False,
        first_number: int | None = None,
        anywhere: bool = False,
        who: str | None = None,
    ) -> HandedOver:
        """An accounting program's import files. Unless it is a `trial`, the journal records them."""
        from facturas.inbox.exports import handover
        from facturas.inbox.exports.selection import Asked
        from facturas.inbox.exports.target import Target

        period = optional_period(quarter, year, month, from_, to) or ALL_TIME
        asked = Asked(self._taxpayer(own_tax_id), period, format, new, trial, first_number)
        target = Target(self.workspace, output_path, asked.program.endings, anywhere)
        return handover.hand_over(self.workspace, asked, target, author(who))

    def load_accounts(
        self,
        path: StrPath,
        own_tax_id: str,
        *,
        dry_run: bool = False,
        who: str | None = None,
        confined: bool = False,
    ) -> LoadedAccounts:
        """A client's subaccounts, from a spreadsheet. `confined` keeps it inside the folders."""
        from facturas.inbox.actions import accounts

        taxpayer = self._taxpayer(own_tax_id)
        return accounts.load_accounts(self.workspace, path, taxpayer, dry_run, who, confined)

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
        from facturas.inbox.exports import ledger

        taxpayer, wanted = self._taxpayer(own_tax_id), Quarter.parse(quarter)
        path = output.checked_path(self.workspace, output_path, (".xlsx",), anywhere)
        return self.workspace.answer(
            self.workspace.scope_of(None),
            lambda view: ledger.export_ledger(view, path, taxpayer, wanted),
        )
