"""Each result as tables for a person."""

from facturas.cli.tables import (
    books,
    clients,
    closes,
    decisions,
    documents,
    filing,
    handover,
    income_tax,
    missing,
    spending,
    upkeep,
)
from facturas.inbox.results import Result

_SHOWN_BY = {
    result: show
    for module in (
        books,
        spending,
        clients,
        closes,
        decisions,
        documents,
        filing,
        handover,
        income_tax,
        upkeep,
        missing,
    )
    for result, show in module.SHOWN_BY.items()
}


def show(result: Result) -> None:
    _SHOWN_BY[type(result)](result)
