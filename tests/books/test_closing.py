import pytest

from facturas import FacturasError
from tests.papers import CLIENT, bill, sale

ID = CLIENT.tax_id


def changes(summary):
    return sorted((change.code, change.effect) for change in summary.changes_since_close)


@pytest.fixture
def closed(office):
    inbox = office.add(
        {"sale.pdf": sale(cents=100000), "a.pdf": bill(), "wrong.pdf": bill("F-7", total=1)}
    )
    assert inbox.close_quarter(ID, "2026-Q3").closed
    return office


def test_a_late_purchase_moves_to_the_next_open_quarter_and_says_so(closed):
    closed.inbox.close_quarter(ID, "2026-Q4")
    closed.add({"late.pdf": bill("F-2", 20000), "copy.pdf": bill().pdf("copy")})
    later = closed.vat("2027-Q1")
    assert (later.net_vat, later.included[0].notes, later.assumptions[-1].code) == (
        -42,
        ["late"],
        "late",
    )
    assert (closed.vat().net_vat, changes(closed.vat())) == (189, [])
    closed.inbox.reopen_quarter(ID, "2026-Q3")
    assert (closed.vat().net_vat, closed.vat().closed, closed.vat("2027-Q1").net_vat) == (
        147,
        False,
        0,
    )


def test_a_purchase_settled_after_the_close_is_late_too(closed):
    assert closed.codes() == {"wrong.pdf": "needs_review"}
    closed.inbox.record_decision("wrong.pdf", fields={"total": 121})
    assert (closed.vat().net_vat, closed.vat("2026-Q4").net_vat) == (189, -21)


def test_changes_are_reported_with_their_effect_and_move_no_figure(closed):
    (closed.folder / "a.pdf").unlink()
    closed.add({"sale.pdf": sale(cents=110000), "late sale.pdf": sale("V-2")})
    summary = closed.vat()
    assert (summary.net_vat, changes(summary), summary.changes_effect) == (
        189,
        [("added", 21), ("changed", 21), ("removed", 21)],
        63,
    )
    assert closed.codes()["late sale.pdf"] == "after_close"
    assert closed.inbox.tax_return(303, ID, year=2026).boxes["46"] == 189


def test_a_filed_purchase_is_never_deducted_again(closed):
    closed.inbox.record_decision("a.pdf", received="2026-10-05")
    assert (closed.vat().net_vat, closed.vat("2026-Q4").net_vat) == (189, 0)


def test_a_move_a_lost_index_or_an_offline_folder_is_no_change(closed):
    inbox = closed.inbox
    (closed.folder / "a.pdf").rename(closed.folder / "b.pdf")
    (closed.home / "index.db").unlink()
    assert changes(closed.vat()) == []
    closed.folder.rename(closed.place / "away")
    summary = inbox.vat_summary(ID, "2026-Q3")
    assert (summary.closed, summary.index.complete, changes(summary)) == (True, False, [])
    with pytest.raises(FacturasError, match="offline"):
        inbox.close_quarter(ID, "2026-Q4")


def test_closing_twice_is_refused(closed):
    with pytest.raises(FacturasError, match="reopen"):
        closed.inbox.close_quarter(ID, "2026-Q3")


def test_after_four_years_nothing_is_deducted(office):
    office.add({"a.pdf": bill(day="2022-06-30")}).record_decision("a.pdf", received="2026-07-01")
    assert office.codes() == {"a.pdf": "expired"}
