"""What in the index a decision or a close bears on."""

from sqlite3 import Connection

from facturas.books.entry import ANYONE, BLANK, TO_REVIEW, UNDATED
from facturas.domain.periods import Period
from facturas.store.scope import Scope

_MAY_BE_INVOICES = ", ".join(
    f"'{code}'" for code in sorted(TO_REVIEW | {"unsupported", "no_buyer"})
)


def unassigned(db: Connection, scope: Scope, taxpayer: str, period: Period) -> set[str]:
    """The ids of the documents that lack a date or a party, and may be this taxpayer's then."""
    query = f"""SELECT document FROM entries e CROSS JOIN documents USING (path, ordinal)
        WHERE taxpayer = ? AND day BETWEEN ? AND ? AND code IN ({_MAY_BE_INVOICES})
        AND {scope.sql("+e.path")}"""
    days = str(period.first), str(period.last)
    ranges = [(taxpayer, BLANK, BLANK), (ANYONE, BLANK, BLANK), (ANYONE, UNDATED, UNDATED)]
    return {id for values in (*ranges, (ANYONE, *days)) for (id,) in db.execute(query, values)}
