"""The tool that writes a sole trader's ledger for IVA and income tax."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.income_tax import UnifiedLedger
from facturas.mcp.tools.arguments import Own
from facturas.mcp.tools.group import Tools


class IncomeTaxTools(Tools):
    WRITING = ("export_unified_ledger",)

    def export_unified_ledger(
        self,
        output_path: Annotated[
            str, Field(description="A new .xlsx file inside the allowed folders.")
        ],
        own_tax_id: Own,
        quarter: Annotated[str, Field(description="The last quarter included, such as 2026-Q3.")],
    ) -> UnifiedLedger:
        """Write a sole trader's libros registro of type T, for IVA and IRPF. It never overwrites."""
        return self._inbox.export_unified_ledger(output_path, own_tax_id, quarter)
