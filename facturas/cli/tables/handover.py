"""An export to an accounting program, and a loaded list of subaccounts."""

from facturas.cli.screen import Names, footer, line, many, table
from facturas.cli.tables.parts import ShownBy, counts_text, show_notices, show_readiness
from facturas.inbox.results.handover import HandedOver, LoadedAccounts, UsedAccount


def _show_accounts(title: str, accounts: list[UsedAccount]) -> None:
    rows = [(each.account, each.name, each.use) for each in accounts]
    table(title, ["Account", "Name", "Use"], rows)


def show_handed_over(result: HandedOver) -> None:
    show_readiness(result.ready, result.blockers)
    if result.ready:
        line("The period is ready.")
    for file in result.files:
        line(f"Wrote {many(file.rows, 'row')} to {file.path}", "bold")
    if result.files:
        figures = result.entries, result.debit, result.credit, result.output_vat, result.input_vat
        table("", ["Entries", "Debit", "Credit", "IVA charged", "IVA deducted"], [figures])
    _show_accounts("Invented accounts", result.invented_accounts)
    _show_accounts("The client's accounts that no tax id chose", result.matched_accounts)
    show_notices(f"Left out: {counts_text(result.excluded_counts)}", result.excluded)
    show_notices(f"To check after importing: {counts_text(result.warning_counts)}", result.warnings)
    name = Names(each.path for each in result.changes)
    table(
        "Changed since they were exported",
        ["File", "Number", "Name", "Change"],
        [(name(c.path, c.part), c.invoice_number, c.name, c.reason) for c in result.changes],
    )
    line()
    if result.changes_since_close:
        changes = many(result.changes_since_close, "change")
        line(f"Closed quarters are written as filed, without {changes}. `facturas vat` lists them.")
    for notice in result.notices:
        line(notice)
    footer(result.index)


def show_loaded_accounts(result: LoadedAccounts) -> None:
    line(
        f"{'Would load' if result.dry_run else 'Loaded'} {many(result.accounts, 'subaccount')} of "
        f"{result.account_digits} digits for {result.own_tax_id}: {result.new} new, "
        f"{result.changed} changed, {result.with_tax_id} with a tax id."
    )
    if result.skipped_rows:
        line(f"Skipped {many(result.skipped_rows, 'row')} of groups, totals or titles.")
    for notice in result.notices:
        line(notice, "yellow")
    if result.decision:
        line(f"`facturas undo {result.decision}` takes it back.")


SHOWN_BY: ShownBy = {HandedOver: show_handed_over, LoadedAccounts: show_loaded_accounts}
