"""What a client has not sent, and last the message, ready to be copied."""

from facturas.cli.language import code, many, say
from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy, days_text
from facturas.inbox.results.missing import Missing


def show_missing(result: Missing) -> None:
    found = many(result.total_items, "item") if result.total_items else say("nothing found")
    days = days_text(result.period)
    line(
        say(
            "Missing for {own_tax_id}, {days}: {found}",
            own_tax_id=result.own_tax_id,
            days=days,
            found=found,
        ),
        "bold",
    )
    rows = [(code(item.code), item.party, item.month, item.detail) for item in result.items]
    table("", ["Code", "Party", "Month", "Detail"], rows)
    if result.notes:
        line()
    for note in result.notes:
        line(note.detail, "bold red" if note.code == "incomplete" else "yellow")
    footer(result.index, result.next_cursor)
    line()
    line(say("A message for the client. Nothing has been sent."), "bold")
    line()
    for text in result.message.split("\n"):
        line(text)


SHOWN_BY: ShownBy = {Missing: show_missing}
