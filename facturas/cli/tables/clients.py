"""The queue and the clients' overview as tables."""

from facturas.cli.screen import Names, footer, line, many, table
from facturas.cli.tables import profiles
from facturas.cli.tables.parts import ShownBy, counts_text, show_fields, show_notices
from facturas.inbox.results.books import ClientRecord, ClientRow, Overview, ReviewQueue


def show_queue(result: ReviewQueue) -> None:
    paths = [each.path for each in (*result.documents, *result.flags)]
    name = Names(paths + [group.path for group in result.groups])
    line(f"{many(result.total, 'document')} to review", "bold")
    table(
        "One decision settles each of these groups",
        ["IVA at stake", "Documents", "Party", "Decide"],
        [(g.vat_at_stake, g.documents, g.party, name(g.path, g.part)) for g in result.groups],
    )
    table(
        "",
        ["IVA at stake", "File", "Reason"],
        [(d.vat_at_stake, name(d.path, d.part), d.reason) for d in result.documents],
    )
    show_notices("Flags", result.flags, name)
    name.explain()
    footer(result.index, result.next_cursor)


def _forms_text(client: ClientRow, quarter: str) -> str:
    """Such as `111, 115 by 2027-01-20; 303 by 2027-02-01`."""
    by_day: dict[str, list[str]] = {}
    for each in client.forms:
        own_period = f" ({each.period})" * (each.period not in (quarter, quarter[:4]))
        when = "filed" if each.filed else f"by {each.due}"
        by_day.setdefault(when, []).append(each.form + own_period)
    return "; ".join(f"{', '.join(forms)} {when}" for when, forms in by_day.items()) or "none"


def show_overview(result: Overview) -> None:
    held = sum(not client.ready for client in result.clients)
    line(
        f"{many(result.total_clients, 'client')}, {result.quarter}"
        + f". NOT READY: {held}. See what to do with: facturas vat --own-tax-id ID --quarter {result.quarter}"
        * bool(held),
        "bold",
    )
    rows = [
        (
            c.tax_id,
            c.name,
            c.net_vat,
            "yes" if c.ready else "NO: " + ", ".join(blocker.code for blocker in c.blockers),
            c.to_review,
            c.vat_at_stake,
            _forms_text(c, result.quarter),
            ", ".join(
                filter(
                    None,
                    [
                        f"scheme {c.scheme}" * (c.scheme != "general"),
                        "closed" * c.closed,
                        counts_text(c.flags | {"changed since": c.changes_since_close}),
                    ],
                )
            ),
        )
        for c in result.clients
    ]
    table(
        "",
        ["Tax id", "Name", "Result", "Ready", "To review", "IVA at stake", "Forms", "Notes"],
        rows,
    )
    if rows:
        line(result.due_dates, "dim")
    table(
        "The most frequent tax ids",
        ["Tax id", "Name", "Documents"],
        [(s.tax_id, s.name, s.documents) for s in result.suggestions],
    )
    if not result.total_clients:
        line("Register a client with: facturas clients add ID --name NAME --folder FOLDER")
    elif result.unassigned or any(c.to_review or c.flags for c in result.clients):
        line(
            f"To review with no known client: {result.unassigned}. "
            f"See each client's with: facturas queue --own-tax-id ID --quarter {result.quarter}"
        )
    footer(result.index, result.next_cursor)


SHOWN_BY: ShownBy = {
    ReviewQueue: show_queue,
    Overview: show_overview,
    ClientRecord: show_fields,
    **profiles.SHOWN_BY,
}
