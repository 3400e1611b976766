"""Closed quarters as tables."""

from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy
from facturas.inbox.results.closes import Closes

_RESULTS = {"111": "30", "115": "05"}  # the box that holds what is paid


def show_closes(result: Closes) -> None:
    rows = [
        (
            *(c.quarter, c.at[:10], c.who, c.net_vat),
            *(c.boxes.get(form, {}).get(box) for form, box in _RESULTS.items()),
            c.documents,
            f"reopened {c.reopened}" if c.reopened else "closed",
        )
        for c in result.closes
    ]
    table("", ["Quarter", "When", "Who", "303", *_RESULTS, "Documents", "State"], rows)
    if not rows:
        line(f"No quarter of {result.own_tax_id} has been closed in these folders.")
    footer(None, result.next_cursor)


SHOWN_BY: ShownBy = {Closes: show_closes}
