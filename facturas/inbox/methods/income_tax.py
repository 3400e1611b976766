"""A sole trader's ledger for IVA and income tax."""

from facturas.domain.periods import Quarter
from facturas.inbox.access.paths import StrPath
from facturas.inbox.exports import output
from facturas.inbox.methods import Methods
from facturas.inbox.questions.clients import answer_about
from facturas.inbox.results.income_tax import UnifiedLedger


class IncomeTaxMethods(Methods):
    def export_unified_ledger(
        self, output_path: StrPath, own_tax_id: str, quarter: str, *, anywhere: bool = False
    ) -> UnifiedLedger:
        """As `export_ledger`, but of type T."""
        from facturas.inbox.exports.unified_ledger import export_unified_ledger

        taxpayer, wanted = self._taxpayer(own_tax_id), Quarter.parse(quarter)
        path = output.checked_path(self.workspace, output_path, (".xlsx",), anywhere)
        return answer_about(
            self.workspace,
            taxpayer,
            lambda view: export_unified_ledger(view, path, taxpayer, wanted),
        )
