"""The unified ledger's answer as a table."""

from facturas.cli.language import many, say
from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy, counts_text, show_notices, show_readiness
from facturas.inbox.results.income_tax import UnifiedLedger


def show_unified_ledger(result: UnifiedLedger) -> None:
    show_readiness(result.ready, result.blockers)
    line(
        say(
            "Wrote {rows} to {output_path}",
            rows=many(result.rows, "row"),
            output_path=result.output_path,
        )
    )
    sums = [
        (say("Income"), result.income),
        (say("Expenses"), result.expenses),
        (say("Withheld"), result.withheld),
    ]
    table("", ["", "Amount"], sums)
    if result.excluded_counts:
        counts = counts_text(result.excluded_counts)
        line(
            say("Left out: {counts}. `facturas modelo 130` gives each one's reason.", counts=counts)
        )
    show_notices(
        say(
            "AEAT would refuse: {warning_counts}", warning_counts=counts_text(result.warning_counts)
        ),
        result.warnings,
    )
    for notice in result.notices:
        line(notice)
    footer(result.index)


SHOWN_BY: ShownBy = {UnifiedLedger: show_unified_ledger}
