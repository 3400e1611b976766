"""What was spent and sold, and its categories."""

from datetime import date
from typing import get_args

from facturas.books import categorising
from facturas.books.spending import Grouping
from facturas.domain.errors import UsageError
from facturas.domain.money import parse_percent
from facturas.inbox.access.arguments import checked_text
from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.periods import one_period
from facturas.inbox.actions.facts import record_facts
from facturas.inbox.methods import Methods
from facturas.inbox.questions import totals
from facturas.inbox.questions.categories import list_categories
from facturas.inbox.results.books import Direction
from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.spending import Categories, Totals
from facturas.store import categories


class SpendingMethods(Methods):
    def totals(
        self,
        own_tax_id: str,
        by: Grouping = "category",
        *,
        direction: Direction = "received",
        quarter: str | None = None,
        year: int | None = None,
        month: str | None = None,
        from_: str | date | None = None,
        to: str | date | None = None,
        party: str = "",
        category: str = "",
        rate: float | str | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
    ) -> Totals:
        """The category `none` asks for what has none."""
        if by not in get_args(Grouping) or direction not in get_args(Direction):
            raise UsageError("by is party, month, category or rate; direction issued or received.")
        asked = totals.Asked(
            self._taxpayer(own_tax_id),
            one_period(quarter, year, month, from_, to),
            by,
            direction,
            checked_text("party", party, 300).strip(),
            checked_text("category", category, 100).strip(),
            None if rate in (None, "") else parse_percent(str(rate)),
        )
        pager = Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope_of(None), lambda view: totals.totals(view, pager, asked)
        )

    def categories(self) -> Categories:
        return self.workspace.answer(self.workspace.scope, list_categories, fresh=False)

    def add_category(
        self,
        name: str,
        account: str,
        code: str | None = None,
        *,
        asset_account: str | None = None,
        why: str = "",
        who: str | None = None,
    ) -> Recorded:
        """For the whole office. With the name of one that exists, it changes that one."""
        earlier = self.workspace.answer(
            self.workspace.scope,
            lambda view: categories.ever(view.journal),
            fresh=False,
        )
        fact = categorising.fact_for(name, str(account), code, asset_account, earlier)
        return record_facts(self.workspace, [fact], why, who)
