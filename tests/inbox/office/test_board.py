"""The home screen's rows: their order, and that none is shown from an older index."""

from facturas.domain.periods import Quarter
from facturas.inbox.office import board
from tests.papers import CLIENT, OTHER, bill, sale, text

Q3 = Quarter.parse("2026-Q3")


def two_clients(office):
    inbox = office.add({"a/v.pdf": sale(), "z/c.pdf": bill("N-1", recipient=OTHER)})
    inbox.add_client(CLIENT.tax_id, "Álvaro", ["a"])
    inbox.add_client(OTHER.tax_id, "Zoe", ["z"])
    return inbox


def listed(glance):
    return [(line.name, line.standing) for line in glance.lines]


def test_what_is_blocked_comes_first_and_what_is_filed_last(office, monkeypatch):
    inbox, rows = two_clients(office), board.Board()
    glance = rows.glance(inbox, Q3)
    assert listed(glance) == [("Zoe", "blocked"), ("Álvaro", "ready")]
    assert glance.totals.next_due == ("2026-10-20", 2)
    assert listed(rows.glance(inbox, Q3, find="alva b876")) == [("Álvaro", "ready")]
    inbox.close_quarter(CLIENT.tax_id, str(Q3))
    assert listed(rows.glance(inbox, Q3, standing="done")) == [("Álvaro", "done")]
    monkeypatch.setattr(board, "PAGE", 1)
    assert listed(rows.glance(inbox, Q3, page=9)) == [("Álvaro", "done")]


def test_a_hurried_answer_gives_no_figure_rather_than_an_old_one(office, monkeypatch):
    inbox, rows = two_clients(office), board.Board()
    inbox.sync()
    inbox.workspace.waits = False
    monkeypatch.setattr(board, "_LARGE", 0)
    assert [line.row for line in rows.glance(inbox, Q3, hurried=True).lines] == [None, None]
    whole = rows.glance(inbox, Q3)
    assert rows.glance(inbox, Q3, hurried=True) == whole and whole.lines[1].row.net_vat == 21
    office.add({"a/w.pdf": sale("V-2")}).sync()
    hurried = rows.glance(inbox, Q3, hurried=True)
    assert listed(hurried) == [("Zoe", None), ("Álvaro", None)] and not hurried.totals
    assert rows.glance(inbox, Q3).lines[1].row.net_vat == 42


def test_the_counts_to_review_are_those_of_the_queues(office):
    inbox = two_clients(office)
    ticket = text("Base 10,00 / IVA 21% 2,10 / Total 99,00").replace(b"NIF B87654323", b"")
    office.add({"t.txt": ticket.replace(b"15/11", b"15/08"), "a/x.pdf": bill(total=1)})
    glance = board.Board().glance(inbox, Q3)
    counts = {line.tax_id: line.row.to_review for line in glance.lines}
    assert counts == {CLIENT.tax_id: 2, OTHER.tax_id: 1}
    assert counts == {id: inbox.review_queue(id, str(Q3)).total for id in counts}
    assert (glance.totals.to_review, glance.totals.unassigned) == (inbox.review_queue().total, 1)
