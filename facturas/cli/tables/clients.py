"""The queue and the clients' overview as tables."""

from facturas.cli.language import code, many, say, when
from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables import profiles
from facturas.cli.tables.parts import ShownBy, counts_text, show_fields, show_notices
from facturas.inbox.results.books import ClientRecord, ClientRow, Overview, ReviewQueue


def show_queue(result: ReviewQueue) -> None:
    paths = [each.path for each in (*result.documents, *result.flags)]
    name = Names(paths + [group.path for group in result.groups])
    line(say("{documents} to review", documents=many(result.total, "document")), "bold")
    table(
        say("One decision settles each of these groups"),
        ["IVA at stake", "Documents", "Party", "Decide"],
        [(g.vat_at_stake, g.documents, g.party, name(g.path, g.part)) for g in result.groups],
    )
    table(
        "",
        ["IVA at stake", "File", "Reason"],
        [(d.vat_at_stake, name(d.path, d.part), d.reason) for d in result.documents],
    )
    show_notices(say("Flags"), result.flags, name)
    name.explain()
    footer(result.index, result.next_cursor)


def _forms_text(client: ClientRow, quarter: str) -> str:
    """Such as `111, 115 by 2027-01-20; 303 by 2027-02-01`."""
    by_day: dict[str, list[str]] = {}
    for each in client.forms:
        own_period = f" ({when(each.period)})" * (each.period not in (quarter, quarter[:4]))
        due = say("filed") if each.filed else say("by {due}", due=when(each.due))
        by_day.setdefault(due, []).append(each.form + own_period)
    return "; ".join(f"{', '.join(forms)} {due}" for due, forms in by_day.items()) or say("none")


def show_overview(result: Overview) -> None:
    held = sum(not client.ready for client in result.clients)
    line(
        f"{many(result.total_clients, 'client')}, {when(result.quarter)}"
        + say(
            ". NOT READY: {held}. See what to do with: facturas vat --own-tax-id ID --quarter {quarter}",
            held=held,
            quarter=when(result.quarter),
        )
        * bool(held),
        "bold",
    )
    rows = [
        (
            c.tax_id,
            c.name,
            c.net_vat,
            say("yes")
            if c.ready
            else "NO: " + ", ".join(code(blocker.code) for blocker in c.blockers),
            c.to_review,
            c.vat_at_stake,
            _forms_text(c, result.quarter),
            ", ".join(
                filter(
                    None,
                    [
                        say("scheme {scheme}", scheme=code(c.scheme)) * (c.scheme != "general"),
                        code("closed") * c.closed,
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
        line(result.ready_covers, "dim")
        line(result.due_dates, "dim")
    table(
        say("The most frequent tax ids"),
        ["Tax id", "Name", "Documents"],
        [(s.tax_id, s.name, s.documents) for s in result.suggestions],
    )
    if not result.total_clients:
        line(say("Register a client with: facturas clients add ID --name NAME --folder FOLDER"))
    elif result.unassigned or any(c.to_review or c.flags for c in result.clients):
        line(
            say(
                "To review with no known client: {unassigned}. See each client's with: facturas"
                " queue --own-tax-id ID --quarter {quarter}",
                unassigned=result.unassigned,
                quarter=when(result.quarter),
            )
        )
    footer(result.index, result.next_cursor)


SHOWN_BY: ShownBy = {
    ReviewQueue: show_queue,
    Overview: show_overview,
    ClientRecord: show_fields,
    **profiles.SHOWN_BY,
}
