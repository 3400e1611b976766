import pytest

from facturas import FacturasError, Inbox
from tests.papers import CLIENT, SUPPLIER, bill, sale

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


def test_a_close_reaches_the_taxpayers_next_folder_but_no_unrelated_one(office):
    def inbox(name):
        return Inbox([office.folder / name], office.home)

    office.add({"3T/a.pdf": bill(), "4T/late.pdf": bill("F-2", 20000, "2026-09-28")})
    inbox("3T").close_quarter(ID, "2026-Q3")
    assert (office.vat().net_vat, office.vat("2026-Q4").net_vat) == (-21, -42)
    apart = inbox("4T").vat_summary(ID, "2026-Q3")
    assert (apart.closed, apart.net_vat, apart.out_of_period) == (False, -42, 0)
    assert inbox("4T").vat_summary(ID, "2026-Q4").net_vat == 0
    office.inbox.add_client(ID, "Demo", [office.folder])
    assert inbox("4T").vat_summary(ID, "2026-Q4").net_vat == -42


def test_a_close_follows_a_renamed_folder(closed):
    closed.add({"late.pdf": bill("F-2", 20000)})
    (renamed := closed.folder.rename(closed.place / "renamed")).joinpath("a.pdf").unlink()
    inbox = Inbox([renamed], closed.home)
    summary = inbox.vat_summary(ID, "2026-Q3")
    assert (summary.closed, summary.net_vat, changes(summary)) == (True, 189, [("removed", 21)])
    assert inbox.vat_summary(ID, "2026-Q4").net_vat == -42


def test_the_other_returns_follow_what_happens_after_a_close(closed):
    inbox = closed.add({"late.pdf": bill("F-2", irpf=15), "late sale.pdf": sale("V-2", 500000)})
    inbox.record_decision("sale.pdf", fields={"recipient_tax_id": SUPPLIER.tax_id})
    assert changes(closed.vat()) == [("added", 1050), ("changed", 0)]
    assert [row.amount for row in inbox.tax_return(347, ID, year=2026).rows] == [6050]
    filed = inbox.tax_return(111, ID, "2026-Q3")
    assert (filed.boxes["09"], changes(filed)) == (0, [("added", 15)])


def test_with_no_folder_named_a_lost_index_keeps_its_folders(office):
    office.add({"a/1.pdf": sale(), "b/2.pdf": sale("V-2")})
    Inbox([office.folder / "a", office.folder / "b"], office.home).sync()
    (office.home / "index.db").unlink()
    assert Inbox(home=office.home).vat_summary(ID, "2026-Q3").net_vat == 42
    (office.home / "index.db").unlink()
    (office.folder / "b").rename(office.place / "away")
    with pytest.raises(FacturasError, match="offline"):
        Inbox(home=office.home).close_quarter(ID, "2026-Q3")
    Inbox(home=office.home).forget(office.folder / "b")
    assert Inbox(home=office.home).close_quarter(ID, "2026-Q3").net_vat == 21
