"""An export to an accounting program, and a loaded list of subaccounts."""

from facturas.cli.language import many, say
from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables.parts import ShownBy, counts_text, show_notices, show_readiness
from facturas.inbox.results.handover import HandedOver, LoadedAccounts, UsedAccount


def _show_accounts(title: str, accounts: list[UsedAccount]) -> None:
    rows = [(each.account, each.name, each.use) for each in accounts]
    table(title, ["Account", "Name", "Use"], rows)


def show_handed_over(result: HandedOver) -> None:
    show_readiness(result.ready, result.blockers)
    if result.ready:
        line(say("The books are ready."))
    for file in result.files:
        line(say("Wrote {rows} to {path}", rows=many(file.rows, "row"), path=file.path), "bold")
    if result.files:
        figures = result.entries, result.debit, result.credit, result.output_vat, result.input_vat
        table("", ["Entries", "Debit", "Credit", "IVA charged", "IVA deducted"], [figures])
    _show_accounts(say("Invented accounts"), result.invented_accounts)
    _show_accounts(say("The client's accounts that no tax id chose"), result.matched_accounts)
    show_notices(
        say("Left out: {excluded_counts}", excluded_counts=counts_text(result.excluded_counts)),
        result.excluded,
    )
    show_notices(
        say(
            "To check after importing: {warning_counts}",
            warning_counts=counts_text(result.warning_counts),
        ),
        result.warnings,
    )
    name = Names(each.path for each in result.changes)
    table(
        say("Changed since they were exported"),
        ["File", "Number", "Name", "Change"],
        [(name(c.path, c.part), c.invoice_number, c.name, c.reason) for c in result.changes],
    )
    line()
    if result.changes_since_close:
        changes = many(result.changes_since_close, "change")
        line(
            say(
                "Closed quarters are written as filed, without {changes}. `facturas vat` lists them.",
                changes=changes,
            )
        )
    for notice in result.notices:
        line(notice)
    footer(result.index)


def show_loaded_accounts(result: LoadedAccounts) -> None:
    verb = say("Would load") if result.dry_run else say("Loaded")
    line(
        say(
            "{verb} {subaccounts} of {account_digits} digits for {own_tax_id}: {new} new, "
            "{changed} changed, {with_tax_id} with a tax id.",
            verb=verb,
            subaccounts=many(result.accounts, "subaccount"),
            account_digits=result.account_digits,
            own_tax_id=result.own_tax_id,
            new=result.new,
            changed=result.changed,
            with_tax_id=result.with_tax_id,
        )
    )
    if result.skipped_rows:
        line(
            say(
                "Skipped {rows} of groups, totals or titles.", rows=many(result.skipped_rows, "row")
            )
        )
    for notice in result.notices:
        line(notice, "yellow")
    if result.decision:
        line(say("`facturas undo {decision}` takes it back.", decision=result.decision))


SHOWN_BY: ShownBy = {HandedOver: show_handed_over, LoadedAccounts: show_loaded_accounts}
