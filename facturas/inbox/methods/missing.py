"""What a client has not sent."""

from datetime import date

from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.paths import StrPath
from facturas.inbox.access.periods import one_period
from facturas.inbox.methods import Methods
from facturas.inbox.results.missing import Missing


class MissingMethods(Methods):
    def missing(
        self,
        own_tax_id: str,
        quarter: str | None = None,
        *,
        year: int | None = None,
        month: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        folder: StrPath | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
    ) -> Missing:
        """The answer ends in a message in Spanish for the client. Nothing is sent."""
        from facturas.inbox.questions.missing import answer

        taxpayer, period, pager = (
            self._taxpayer(own_tax_id),
            one_period(quarter, year, month, from_, to),
            Pager(limit, cursor),
        )
        return self.workspace.answer(
            self.workspace.scope_of(folder),
            lambda view: answer.missing(view, pager, taxpayer, period, date.today()),
        )
