"""Tools that write a file."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.upkeep import Exported
from facturas.mcp.tools.arguments import Folder, From, Month, Own, Quarter, Recursive, To, Year
from facturas.mcp.tools.group import Tools


class ExportTools(Tools):
    WRITING = ("export_csv", "export_ledger")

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
            output_path, folder, recursive, own_tax_id, quarter, year, month, from_, to, by_rate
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
