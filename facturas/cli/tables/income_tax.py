"""The unified ledger's answer as a table."""

from facturas.cli.screen import footer, line, many, table
from facturas.cli.tables.parts import ShownBy, counts_text, show_notices, show_readiness
from facturas.inbox.results.income_tax import UnifiedLedger


def show_unified_ledger(result: UnifiedLedger) -> None:
    show_readiness(result.ready, result.blockers)
    line(f"Wrote {many(result.rows, 'row')} to {result.output_path}")
    sums = [("Income", result.income), ("Expenses", result.expenses), ("Withheld", result.withheld)]
    table("", ["", "Amount"], sums)
    if result.excluded_counts:
        counts = counts_text(result.excluded_counts)
        line(f"Left out: {counts}. `facturas modelo 130` gives each one's reason.")
    show_notices(f"AEAT would refuse: {counts_text(result.warning_counts)}", result.warnings)
    for notice in result.notices:
        line(notice)
    footer(result.index)


SHOWN_BY: ShownBy = {UnifiedLedger: show_unified_ledger}
