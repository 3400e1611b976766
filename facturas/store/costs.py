"""The costs that were entered with no invoice. They are among the papers, so no IVA sum sees them."""

from sqlite3 import Connection

from facturas.books import entered
from facturas.books.entry import Entry, Line
from facturas.domain.periods import Period
from facturas.store import entries
from facturas.store.scope import Scope


def entered_in(db: Connection, scope: Scope, taxpayer: str, period: Period) -> list[Entry]:
    """Each as a purchase with no tax."""
    where = f"""entries e INDEXED BY entries_papers WHERE code = 'paper' AND taxpayer = ?
        AND span BETWEEN ? AND ? AND {Scope((entered.ROOT,)).sql("+path")} AND {scope.sql("+path")}"""
    return [
        paper._replace(side="received", code="", day=day, lines=(Line(0, paper.total or 0, 0),))
        for paper in entries.select(db, where, taxpayer, str(period.first), str(period.last))
        if paper.category and (day := paper.issue_date)
    ]
