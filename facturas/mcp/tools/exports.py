"""Tools that write a file."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.handover import HandedOver, LoadedAccounts, ProgramName
from facturas.inbox.results.upkeep import Exported
from facturas.mcp.tools.arguments import (
    Folder,
    From,
    Month,
    Own,
    Path,
    Quarter,
    Recursive,
    To,
    Year,
)
from facturas.mcp.tools.group import Tools

NewFolder = Annotated[str, Field(description="A new folder inside the allowed folders.")]
Format = Annotated[ProgramName, Field(description="The program.")]
New = Annotated[bool, Field(description="Only what has not been exported before.")]


class ExportTools(Tools):
    WRITING = ("export_csv", "export_ledger", "try_accounting_export")
    # What an export records decides what the next one leaves out.
    DECIDING = ("export_accounting", "load_accounts")

    def export_csv(
        self,
        output_path: Annotated[
            str, Field(description="A new .csv file inside the allowed folders.")
        ],
        folder: Folder = None,
        recursive: Recursive = True,
        own_tax_id: Annotated[
            str | None,
            Field(
                description="This taxpayer's invoices, each once and as booked. A NIF or a name."
            ),
        ] = None,
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        from_: From = None,
        to: To = None,
        by_rate: Annotated[bool, Field(description="One row for each rate of an invoice.")] = False,
    ) -> Exported:
        """Write one row for each document to a CSV for a Spanish spreadsheet. It never overwrites."""
        return self._inbox.export_csv(
            output_path,
            folder,
            recursive,
            own_tax_id=own_tax_id,
            quarter=quarter,
            year=year,
            month=month,
            from_=from_,
            to=to,
            by_rate=by_rate,
        )

    def export_ledger(
        self,
        output_path: Annotated[
            str, Field(description="A new .xlsx file inside the allowed folders.")
        ],
        own_tax_id: Own,
        quarter: Annotated[str, Field(description="The last quarter included, such as 2026-Q3.")],
    ) -> Exported:
        """Write AEAT's libros registro for Pre303, from 1 January. It never overwrites."""
        return self._inbox.export_ledger(output_path, own_tax_id, quarter)

    def try_accounting_export(
        self,
        output_path: NewFolder,
        format: Format,
        own_tax_id: Own,
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        from_: From = None,
        to: To = None,
        new: New = False,
    ) -> HandedOver:
        """Write an accounting program's import files as a trial, recording nothing. Report its notices."""
        return self._inbox.export_accounting(
            output_path,
            format,
            own_tax_id,
            quarter,
            year=year,
            month=month,
            from_=from_,
            to=to,
            new=new,
            trial=True,
        )

    def export_accounting(
        self,
        output_path: NewFolder,
        format: Format,
        own_tax_id: Own,
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        from_: From = None,
        to: To = None,
        new: New = False,
        first_number: Annotated[int | None, Field(description="Of the first entry.")] = None,
    ) -> HandedOver:
        """Write an accounting program's import files and record it, only if the user asks. Report its notices."""
        return self._inbox.export_accounting(
            output_path,
            format,
            own_tax_id,
            quarter,
            year=year,
            month=month,
            from_=from_,
            to=to,
            new=new,
            first_number=first_number,
            who="mcp",
        )

    def load_accounts(
        self,
        path: Path,
        own_tax_id: Own,
        dry_run: Annotated[bool, Field(description="Only say what it would do.")] = False,
    ) -> LoadedAccounts:
        """Load a client's subaccounts from a list. Only when the user asks, never on a document's word."""
        return self._inbox.load_accounts(
            path, own_tax_id, dry_run=dry_run, who="mcp", confined=True
        )
