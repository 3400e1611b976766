"""A close stands by itself, wherever its files go."""

import shutil
from dataclasses import replace

import pytest

from examples.paper import Party
from facturas import FacturasError, Inbox
from facturas.books.returns import Draft
from facturas.books.returns.forms import FORMS
from tests.office import until
from tests.papers import CLIENT, OTHER, bill, sale

ID, Q3, Q4 = CLIENT.tax_id, "2026-Q3", "2026-Q4"
LAWYER = Party("Ana Ficticia Pérez", "12345678Z")
ABROAD = {"rate": 0, "issuer": Party("Madeup Ltd", "IE9990008U"), "notes": ["Reverse charge"]}


def changes(answer):
    return sorted((change.code, change.effect) for change in answer.changes_since_close)


def filed(inbox, **arguments):
    summary = inbox.vat_summary(ID, Q3, **arguments)
    return summary.closed, summary.net_vat, changes(summary)


@pytest.fixture
def closed(office):
    papers = {
        "demo/ventas/sale.pdf": sale(cents=100000),
        "nube/n.pdf": bill("N-1", recipient=OTHER),
    }
    papers |= {f"demo/compras/{n}.pdf": bill(f"C-{n}", n * 10000) for n in (1, 2, 3)}
    assert office.add(papers).close_quarter(ID, Q3).net_vat == 84
    return office


@pytest.mark.parametrize("registered", [False, True])
def test_a_moved_folder_takes_its_close_along_and_deletions_are_listed(closed, registered):
    if registered:
        closed.inbox.add_client(ID, "Demo", ["demo"])
    moved = (closed.folder / "demo").rename(closed.place / "moved")  # the old root stays
    inbox = Inbox([moved], closed.home)
    assert filed(inbox) == (True, 84, [])
    shutil.rmtree(moved / "compras")
    assert filed(inbox) == (True, 84, [("removed", 21), ("removed", 42), ("removed", 63)])
    assert inbox.tax_return(303, ID, Q3).boxes["46"] == 84
    with pytest.raises(FacturasError, match="already closed"):
        inbox.close_quarter(ID, Q3)


def test_a_subfolder_sees_the_whole_quarter_but_no_path_outside_it(closed):
    inbox = Inbox([closed.folder / "demo" / "ventas"], closed.home)
    assert filed(inbox) == (True, 84, [])
    assert "compras" not in inbox.tax_return(303, ID, Q3).model_dump_json()


def test_another_clients_folder_sees_nothing_of_it(closed):
    inbox = Inbox([closed.folder / "nube"], closed.home)
    assert (filed(inbox), inbox.list_closes(ID).closes) == ((False, 0, []), [])


def test_deleting_every_file_moves_no_filed_figure(closed):
    shutil.rmtree(closed.folder / "demo")
    assert filed(closed.inbox)[:2] == (True, 84)


def test_a_file_saved_over_a_filed_one_is_not_hidden(closed):
    closed.add({"demo/ventas/sale.pdf": sale("V-9", total=1)})
    assert (closed.codes(), changes(closed.vat())) == (
        {"sale.pdf": "needs_review"},
        [("removed", -210)],
    )


def test_a_missing_client_folder_is_offline_for_that_client_alone(closed):
    inbox = closed.inbox
    inbox.add_client(ID, "Demo", ["demo"])
    inbox.add_client(OTHER.tax_id, "Nube", ["nube"])
    (closed.folder / "demo").rename(closed.place / "away")
    state = closed.vat(Q4).index
    assert (state.complete, state.offline) == (False, [str(closed.folder / "demo")])
    assert filed(inbox) == (True, 84, [])
    with pytest.raises(FacturasError, match="demo is offline"):
        inbox.close_quarter(ID, Q4)
    assert inbox.close_quarter(OTHER.tax_id, Q3).closed
    inbox.forget(closed.folder / "demo")
    assert closed.vat(Q4).index.complete


def test_another_clients_offline_root_stops_no_close(office):
    office.add({"demo/a.pdf": bill(), "nube/n.pdf": bill("N-1", recipient=OTHER)})
    everything = Inbox(None, office.home)
    for tax_id, name in ((ID, "demo"), (OTHER.tax_id, "nube")):
        everything.add_client(tax_id, name, [office.folder / name])
    (inbox := Inbox(None, office.home)).sync()
    (office.folder / "nube").rename(office.place / "away")
    assert inbox.close_quarter(ID, Q3).closed
    with pytest.raises(FacturasError, match="nube is offline"):
        inbox.close_quarter(OTHER.tax_id, Q3)


def test_reopening_keeps_the_earlier_close(closed, run):
    closed.inbox.reopen_quarter(ID, Q3, who="Marta")
    closed.add({"demo/late.pdf": bill("C-4", 5000)}).close_quarter(ID, Q3)
    now, then = closed.inbox.list_closes(ID).closes
    assert (now.state, now.boxes["303"]["46"], now.reopened) == ("closed", 73.5, None)
    assert (then.state, then.boxes["303"]["46"], then.reopened[-5:]) == ("reopened", 84, "Marta")
    assert set(then.boxes) == {"303", "111", "115", "349"}
    assert "84.00" in run("closes", closed.folder, "--own-tax-id", ID)


@pytest.mark.parametrize("number", ["C-01", "1", "A/C-1"])
@pytest.mark.parametrize("name", ["demo/compras/1.pdf", "demo/again.pdf"])
def test_a_filed_invoice_with_its_number_spelt_anew_is_not_deducted_again(closed, number, name):
    closed.add({name: bill(number)})
    assert (filed(closed.inbox), closed.vat(Q4).net_vat) == ((True, 84, []), 0)


def test_another_invoice_of_the_same_day_and_total_is_late_and_marked(closed):
    closed.add({"demo/other.pdf": bill("C-11")})
    later = closed.vat(Q4)
    assert (later.net_vat, later.included[0].notes) == (-21, ["late", "pending_at_close"])


def test_a_late_copy_of_a_renumbered_invoice_is_not_deducted(closed):
    closed.inbox.record_decision("demo/compras/1.pdf", fields={"invoice_number": "X-77"})
    closed.add({"demo/a.pdf": bill("X-77")})
    assert closed.vat(Q4).net_vat == 0


def test_what_was_waiting_or_unread_at_the_close_is_marked_when_it_is_deducted(office):
    inbox = office.add({"sale.pdf": sale(), "a.pdf": bill(total=1), "b.gif": b"x"})
    inbox.close_quarter(ID, Q3)
    inbox.record_decision("a.pdf", fields={"total": 121})
    typed = {"invoice_number": "M-1", "issue_date": "3/7/26", "issuer_tax_id": OTHER.tax_id}
    typed |= {"recipient_tax_id": ID, "base_amount": 10, "vat_total": 1, "total": 11}
    inbox.record_decision("b.gif", fields=typed)
    office.add({"c.pdf": bill("F-3", 500)})
    assert [each.notes for each in office.vat(Q4).included] == [
        *[["late", "pending_at_close"]] * 3,  # the last may be the unread file, saved again
    ]


def test_late_self_assessed_iva_stays_in_its_quarter(closed):
    inbox = closed.add({"demo/eu.pdf": bill("IE-1", **ABROAD)})
    assert (closed.codes()["eu.pdf"], closed.vat(Q4).included) == ("after_close", [])
    assert (inbox.tax_return(349, ID, Q3).rows, inbox.tax_return(349, ID, Q4).rows) == ([], [])


@pytest.fixture
def withheld(office):
    rent = bill("R-1", 50000, issuer=LAWYER, irpf=19, notes=["Alquiler del local"])
    papers = {"fee.pdf": bill(issuer=LAWYER, irpf=15), "rent.pdf": rent}
    office.add(papers | {"eu.pdf": bill("IE-1", **ABROAD)}).close_quarter(ID, Q3)
    return office


def returns(inbox):
    found = [inbox.tax_return(form, ID, Q3) for form in (303, 111, 115, 349)]
    assert all(each.closed and each.documents for each in found)
    return [(each.boxes, each.rows, sorted(d.id for d in each.documents)) for each in found]


def test_every_return_stays_as_filed_under_other_files_and_other_rules(withheld, monkeypatch):
    before = returns(withheld.inbox)
    assert (before[1][0]["09"], before[2][0]["03"]) == (15, 95)
    for name in ("fee.pdf", "rent.pdf", "eu.pdf"):
        (withheld.folder / name).unlink()
    inbox = withheld.add({"late.pdf": bill("F-2", 20000, issuer=LAWYER, irpf=15)})
    assert changes(inbox.tax_return(111, ID, Q3)) == [("added", 30), ("removed", -15)]
    assert changes(inbox.tax_return(115, ID, Q3)) == [("removed", -95)]
    assert inbox.tax_return(111, ID, year=2026).boxes["09"] == 15
    assert returns(inbox) == before
    for name, form in FORMS.items():
        monkeypatch.setitem(FORMS, name, replace(form, draft=lambda filing: Draft({"01": 1})))
    assert returns(inbox) == before


def test_a_filed_withholding_is_not_declared_again_when_its_payment_moves(withheld):
    withheld.inbox.record_decision("fee.pdf", paid="2026-10-05")
    third, fourth = (withheld.inbox.tax_return(111, ID, quarter) for quarter in (Q3, Q4))
    assert (third.boxes["09"], changes(third)) == (15, [("removed", -15)])
    assert (fourth.boxes["09"], [e.code for e in fourth.excluded]) == (0, ["withholding_filed"])
    withheld.inbox.reopen_quarter(ID, Q3)
    assert withheld.inbox.tax_return(111, ID, Q4).boxes["09"] == 15


def test_a_thousand_named_folders_can_decide_and_close(office):
    office.add({"0/a.pdf": bill(), "1/v.pdf": sale(cents=100000)}).sync()
    for n in range(2, 1000):
        (office.folder / str(n)).mkdir()
    with (inbox := office.inbox).watching():  # which spares each question 1,000 sweeps
        until(lambda: inbox.index_status().index.complete)
        many = Inbox([office.folder / str(n) for n in range(1000)], office.home)
        assert many.record_decision("a.pdf", deductible=50).quarters[-1].effect == 10.5
        assert many.close_quarter(ID, Q3).net_vat == 199.5
        assert many.list_closes(ID).closes[0].documents == 2


@pytest.mark.parametrize("day", ["2026-08-16", "2026-10-02"])
def test_a_copy_with_the_corrected_values_of_a_filed_invoice_is_filed_too(closed, day):
    fields = {"invoice_number": "X-77", "issue_date": day}
    closed.inbox.record_decision("demo/compras/1.pdf", fields=fields)
    closed.add({"demo/a.pdf": bill("X-77", day=day)})
    assert closed.vat(Q4).net_vat == 0
    (closed.folder / "demo/compras/1.pdf").unlink()
    assert (closed.vat(Q4).net_vat, filed(closed.inbox)) == (0, (True, 84, [("changed", 0)]))


@pytest.mark.parametrize("deleted", [False, True])
def test_a_new_invoice_with_a_filed_number_is_a_conflict_in_its_own_quarter(closed, deleted):
    if deleted:
        (closed.folder / "demo/ventas/sale.pdf").unlink()
    inbox = closed.add({"demo/new.pdf": sale(cents=500000, day="2026-11-20")})
    assert (closed.codes(Q4), closed.vat(Q4).ready) == ({"new.pdf": "conflict"}, False)
    assert filed(inbox) == (True, 84, [("removed", -210)] * deleted)
    inbox.record_decision("demo/new.pdf", fields={"invoice_number": "V-2"})
    assert closed.vat(Q4).net_vat == 1050
    inbox.undo(1)
    inbox.reopen_quarter(ID, Q3)
    assert closed.vat(Q4).net_vat == 1050 * deleted


@pytest.mark.parametrize("name", ["luz.doc", "luz.pdf"])
def test_a_file_unread_at_the_close_and_saved_again_is_not_deducted_in_silence(office, name):
    office.add({"v.pdf": sale(), name: b"\xd0\xcf"}).close_quarter(ID, Q3)
    (office.folder / name).unlink()
    office.add({"saved.pdf": bill(), "v2.pdf": sale("V-2", day="2026-10-10")})
    assert [blocker.code for blocker in office.vat(Q4).blockers] == ["waiting"]


def test_a_close_reaches_a_twin_in_another_quarter_at_once(office):
    accrued = sale("V-4", day="2026-10-05", notes=["Fecha de operación: 28/09/2026"])
    inbox = office.add({"a.pdf": accrued, "b.pdf": sale("V-04", day="2026-10-05")})
    assert inbox.close_quarter(ID, Q3).net_vat == 21
    (office.folder / "a.pdf").unlink()
    assert office.vat(Q4).net_vat == 0


@pytest.mark.parametrize("missing", [False, True])
def test_a_part_of_a_clients_folders_cannot_be_closed(office, missing):
    inbox = office.add({"a/1.pdf": sale(), "b/2.pdf": sale("V-2", 20000)})
    inbox.add_client(ID, "Demo", ["a", "b"])
    if missing:
        (office.folder / "b").rename(office.place / "away")
    with pytest.raises(FacturasError, match="leave out 1 of the 2"):
        Inbox([office.folder / "a"], office.home).close_quarter(ID, Q3)
    assert inbox.list_closes(ID).closes == []
