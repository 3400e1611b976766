"""Closed quarters as tables."""

from facturas.cli.language import code, say, when
from facturas.cli.screen import footer, line, table
from facturas.cli.tables.parts import ShownBy
from facturas.inbox.results.closes import CloseRecord, Closes
from facturas.inbox.vocabulary import FORMS


def _results(close: CloseRecord) -> dict[str, float]:
    found = {
        name: boxes[box]
        for name, boxes in close.boxes.items()
        if (box := FORMS[name].result) and box in boxes
    }
    # A close by months, or by release 1.0.0, stored no result for the quarter's IVA.
    return found if "309" in found and "303" not in close.boxes else {"303": close.net_vat} | found


def show_closes(result: Closes) -> None:
    results = [_results(close) for close in result.closes]
    forms = [name for name in FORMS if any(name in each for each in results)]
    rows = [
        (
            *(when(c.quarter), when(c.at[:10]), c.who),
            *map(by_form.get, forms),
            c.documents,
            say("reopened {reopened}", reopened=when(c.reopened)) if c.reopened else code("closed"),
        )
        for c, by_form in zip(result.closes, results, strict=True)
    ]
    table("", ["Quarter", "When", "Who", *forms, "Documents", "State"], rows)
    if not rows:
        line(
            say(
                "No quarter of {own_tax_id} has been closed in these folders.",
                own_tax_id=result.own_tax_id,
            )
        )
    footer(None, result.next_cursor)


SHOWN_BY: ShownBy = {Closes: show_closes}
