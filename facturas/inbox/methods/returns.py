"""Summaries, returns and closed quarters."""

from datetime import date

from facturas.books.returns.forms import period_for
from facturas.domain.errors import UsageError
from facturas.domain.periods import Quarter, month_period
from facturas.inbox.access.arguments import period_between
from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager, ResponseFormat, pager_for
from facturas.inbox.access.paths import StrPath
from facturas.inbox.actions import quarters
from facturas.inbox.methods import Methods
from facturas.inbox.questions import closes, returns, summary
from facturas.inbox.questions.just_closed import as_closed
from facturas.inbox.results.books import TaxReturn, VatSummary
from facturas.inbox.results.closes import Closes


class ReturnMethods(Methods):
    def vat_summary(
        self,
        own_tax_id: str,
        quarter: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        folder: StrPath | None = None,
        recursive: bool = True,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        show: str | None = None,
        *,
        month: str | None = None,
        response_format: ResponseFormat = "detailed",
    ) -> VatSummary:
        if month is not None and (quarter or from_ or to):
            raise UsageError("Give a month (2026-07) alone, with no quarter and no dates.")
        taxpayer, period, pager = (
            self._taxpayer(own_tax_id),
            period_between(quarter, from_, to) if month is None else month_period(month),
            pager_for(limit, cursor, response_format, "included", "excluded"),
        )
        return self.workspace.answer(
            self.workspace.scope_of(folder, recursive),
            lambda view: summary.summary(view, pager, taxpayer, period, show),
        )

    def tax_return(
        self,
        form: str | int,
        own_tax_id: str,
        quarter: str | None = None,
        year: int | None = None,
        box: str | None = None,
        folder: StrPath | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        show: str | None = None,
        *,
        month: str | None = None,
        response_format: ResponseFormat = "detailed",
    ) -> TaxReturn:
        long_lists = ("excluded",) if box else ("excluded", "documents")
        taxpayer, period, pager = (
            self._taxpayer(own_tax_id),
            period_for(str(form), quarter, year, month),
            pager_for(limit, cursor, response_format, *long_lists),
        )
        return self.workspace.answer(
            self.workspace.scope_of(folder),
            lambda view: returns.tax_return(view, pager, str(form), taxpayer, period, box, show),
        )

    def close_quarter(self, own_tax_id: str, quarter: str, who: str | None = None) -> VatSummary:
        taxpayer, filed = self._taxpayer(own_tax_id), Quarter.parse(quarter)
        quarters.close(self.workspace, taxpayer, filed, who)
        return self.workspace.answer(
            self.workspace.scope,
            lambda view: as_closed(view, Pager(DEFAULT_LIMIT, None), taxpayer, filed),
        )

    def reopen_quarter(self, own_tax_id: str, quarter: str, who: str | None = None) -> VatSummary:
        quarters.reopen(self.workspace, self._taxpayer(own_tax_id), Quarter.parse(quarter), who)
        return self.vat_summary(own_tax_id, quarter)

    def list_closes(
        self, own_tax_id: str, limit: int = DEFAULT_LIMIT, cursor: str | None = None
    ) -> Closes:
        taxpayer, pager = self._taxpayer(own_tax_id), Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope, lambda view: closes.list_closes(view, pager, taxpayer)
        )
