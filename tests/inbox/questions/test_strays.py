import pytest

from examples.paper import Party
from tests.inbox.questions.test_readiness import ID, ORDINARY, Q3, codes, draft, held_back, row
from tests.papers import CLIENT, OTHER, bill, sale

Q2, Q4 = "2026-Q2", "2026-Q4"


@pytest.fixture
def bar(office):
    office.add(ORDINARY).add_client(ID, CLIENT.name, ["bar"])
    return office


def type_in(office, name, day):
    takings = {"type": "simplified_invoice", "issuer_tax_id": ID, "invoice_number": f"Z{day[5:7]}"}
    amounts = {"issue_date": day, "base_amount": 400, "vat_total": 40, "total": 440}
    office.inbox.record_decision(f"bar/{name}", fields=takings | amounts)


def test_a_sheet_typed_in_for_one_quarter_is_still_unread_in_its_others(bar):
    inbox = bar.add({"bar/caja 2026.xlsx": b"a"})
    inbox.dismiss_blocker("unread", ID, "2026-Q1")
    type_in(bar, "caja 2026.xlsx", "2026-09-30")
    quarters = ("2025-Q4", "2026-Q1", Q2, Q3)
    assert [codes(bar.vat(q)) for q in quarters] == [{}, {}, {"unread": 1}, {}]
    assert "caja 2026.xlsx" in bar.vat(Q2).blockers[0].detail
    inbox.dismiss_blocker("unread", ID, Q2)
    assert held_back(inbox) == "347"
    inbox.dismiss_blocker("unread", ID, Q4)
    assert held_back(inbox) == ""


def test_typing_in_a_second_quarter_holds_back_the_one_that_it_replaces(bar):
    bar.add({"bar/caja 2026.xlsx": b"a"}).dismiss_blocker("unread", ID, Q3)
    for day in ("2026-09-30", "2026-06-30"):
        type_in(bar, "caja 2026.xlsx", day)
    assert (codes(bar.vat(Q2)), codes(bar.vat())) == ({}, {"unread": 1})
    bar.inbox.record_decision("bar/caja 2026.xlsx", exclude=True)
    assert codes(bar.vat()) == {}


@pytest.mark.parametrize("name", ["caja 3T.xlsx", "2026/3T/caja.xlsx", "roto.pdf"])
def test_a_file_named_for_the_typed_quarter_or_a_broken_invoice_is_settled(bar, name):
    inbox = bar.add({f"bar/{name}": b"a"})
    type_in(bar, name, "2026-09-30")
    assert (held_back(inbox), codes(bar.vat(Q4)), codes(bar.vat("2027-Q3"))) == ("", {}, {})


@pytest.mark.parametrize(("name", "blockers"), [("luz.doc", {}), ("luz.xlsx", {"unread": 1})])
def test_a_word_invoice_that_is_typed_in_is_asked_about_once(bar, name, blockers):
    parties = {"type": "invoice", "issuer_tax_id": OTHER.tax_id, "recipient_tax_id": ID}
    amounts = {"issue_date": "2026-09-30", "base_amount": 100, "vat_total": 21, "total": 121}
    inbox = bar.add({f"bar/2026/{name}": b"a"})
    inbox.record_decision(f"bar/2026/{name}", fields=parties | amounts | {"invoice_number": "L-1"})
    assert (codes(bar.vat()), codes(bar.vat(Q2))) == ({}, blockers)


def test_a_sale_that_turns_up_after_the_close_waits_there_and_in_the_next_open_quarter(bar):
    bar.inbox.close_quarter(ID, Q3)
    inbox = bar.add({"bar/copia.pdf": sale(cents=50000).pdf("2")})
    assert codes(bar.vat()) == codes(bar.vat(Q4)) == {}
    bar.add({"bar/tarde.pdf": sale("V-9")})
    assert codes(bar.vat()) == codes(bar.vat(Q4)) == codes(row(inbox)) == {"waiting": 1}
    assert (held_back(inbox), codes(bar.vat("2027-Q1"))) == ("303", {})
    assert "tarde.pdf" in inbox.tax_return("303", ID, Q4).blockers[0].detail
    inbox.close_quarter(ID, Q4)
    assert (codes(bar.vat(Q4)), codes(bar.vat("2027-Q1"))) == ({}, {"waiting": 1})
    inbox.dismiss_blocker("waiting", ID, Q3)
    assert codes(bar.vat()) == codes(bar.vat("2027-Q1")) == {}


def test_the_next_quarter_can_dismiss_a_late_sale_and_reopening_settles_it(bar):
    bar.inbox.close_quarter(ID, Q3)
    inbox = bar.add({"bar/tarde.pdf": sale("V-9")})
    inbox.dismiss_blocker("waiting", ID, Q4)
    assert bar.vat(Q4).ready
    bar.add({"bar/otra.pdf": sale("V-10", 700)})
    assert codes(bar.vat(Q4)) == {"waiting": 1}
    inbox.reopen_quarter(ID, Q3)
    assert codes(bar.vat()) == codes(bar.vat(Q4)) == {}


@pytest.mark.parametrize(
    ("parties", "forms"),
    [
        ({"issuer": Party(CLIENT.name, "99900006N"), "recipient": OTHER}, "303 347"),
        ({"recipient": Party("Otro Nombre, S.A.", "A" + ID[1:])}, "303 347"),
        ({"recipient": OTHER}, ""),
    ],
)
def test_a_misfiled_invoice_waits_if_a_party_looks_like_the_client(bar, parties, forms):
    inbox = bar.add({"bar/x.pdf": bill("F-9", **parties)})
    assert (bar.vat().misfiled, held_back(inbox)) == (1, forms)
    inbox.record_decision("bar/x.pdf", exclude=True)
    assert held_back(inbox) == ""


def test_purchases_with_one_supplier_date_and_total_are_noted_and_still_count(bar):
    inbox = bar.add({"bar/b.pdf": bill("F-77"), "bar/c.pdf": bill("F-78", 500)})
    summary, form = bar.vat(), draft(inbox, "303")
    for answer, listed in ((summary, summary.included), (form, form.documents)):
        assert sum("same_amount" in each.notes for each in listed) == 2
        assert {a.code: a.documents for a in answer.assumptions}["same_amount"] == 2
        assert answer.ready
