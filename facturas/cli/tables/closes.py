"""Closed quarters as tables."""

from facturas.cli.language import code, say, when
from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy
from facturas.inbox.results.closes import Closes

_RESULTS = {"111": "30", "115": "05"}  # the box that holds what is paid


def show_closes(result: Closes) -> None:
    rows = [
        (
            *(when(c.quarter), when(c.at[:10]), c.who, c.net_vat),
            *(c.boxes.get(form, {}).get(box) for form, box in _RESULTS.items()),
            c.documents,
            say("reopened {reopened}", reopened=when(c.reopened)) if c.reopened else code("closed"),
        )
        for c in result.closes
    ]
    table("", ["Quarter", "When", "Who", "303", *_RESULTS, "Documents", "State"], rows)
    if not rows:
        line(
            say(
                "No quarter of {own_tax_id} has been closed in these folders.",
                own_tax_id=result.own_tax_id,
            )
        )
    footer(None, result.next_cursor)


SHOWN_BY: ShownBy = {Closes: show_closes}
