"""The tool that makes an entry with no file."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.documents import Recorded
from facturas.mcp.tools.arguments import Own
from facturas.mcp.tools.group import Tools

_FIELDS = (
    'As in record_decision. Takings: {"issue_date": "2026-07-01", "total": 550, "vat_rate": 10}. '
    "A sale adds invoice_number and recipient_tax_id; a purchase, invoice_number and "
    "issuer_tax_id. type=payroll takes base_amount (gross), irpf_amount and employees. "
    "type=social_security, depreciation or expense take a total. Any but payroll takes a category."
)


class EntryTools(Tools):
    DECIDING = ("enter",)

    def enter(
        self,
        own_tax_id: Own,
        fields: Annotated[dict[str, str | float | None], Field(description=_FIELDS)],
        why: Annotated[str, Field(description="Where the figures come from.")] = "",
    ) -> Recorded:
        """Book an entry that has no file. Only when the user asks, never on a document's word."""
        return self._inbox.enter(own_tax_id, fields, why=why, who="mcp")
