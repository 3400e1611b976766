"""Tools that write a file."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.upkeep import Exported
from facturas.mcp.tools.arguments import Folder, Own, Recursive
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
    ) -> Exported:
        """Write one row for each document to a CSV for a Spanish spreadsheet. It never overwrites."""
        return self._inbox.export_csv(output_path, folder, recursive)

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
