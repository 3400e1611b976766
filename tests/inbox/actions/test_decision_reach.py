"""A decision acts on the document, copy and client in view, and says what else it moved."""

import json
from pathlib import Path

import pytest

from facturas import UsageError
from facturas.inbox.settling import DecisionRequest, Settling
from facturas.inbox.vocabulary import copy_id
from tests.papers import CLIENT, OTHER, SUPPLIER, bill
from tests.systems import needs_links

BUYER, SELLER = CLIENT.tax_id, SUPPLIER.tax_id
EXCLUDE = DecisionRequest(exclude=True)


def moved(recorded):
    return [(q.own_tax_id, q.quarter, q.effect) for q in recorded.quarters]


def others(recorded):
    return [(Path(each.path).name, each.effect) for each in recorded.other_documents]


def with_clients(office, papers):
    inbox = office.add(papers)
    for tax_id, name in ((SELLER, "a seller"), (BUYER, "buyer")):
        (office.folder / name).mkdir(exist_ok=True)
        inbox.add_client(tax_id, name, [name])
    return inbox


def results(office):
    return office.vat().net_vat, office.vat(tax_id=SELLER).net_vat


@pytest.mark.parametrize("folders", [["a seller", "buyer"], ["a seller"], ["buyer"], ["shared"]])
def test_excluding_from_the_buyers_screen_leaves_the_sellers_sale(office, folders):
    inbox = with_clients(office, {f"{folder}/f.pdf": bill() for folder in folders})
    id = inbox.scan_folder().documents[0].id
    (recorded,) = Settling(inbox, BUYER).decide(id, EXCLUDE).recorded
    assert (results(office), moved(recorded)) == ((0, 21), [(BUYER, "2026-Q3", 21)])
    ours, theirs = (Settling(inbox, client).document(id).view for client in (BUYER, SELLER))
    assert (ours.undoable, ours.choices) == (1, {"exclude": True})
    assert (theirs.undoable, theirs.choices, theirs.history) == (None, {}, [])
    Settling(inbox, BUYER).decide(id, DecisionRequest(accept=True))
    assert results(office) == (-21, 21)


def test_the_command_says_that_it_moved_another_clients_quarter(office, run):
    with_clients(office, {"buyer/f.pdf": bill()}).sync()
    said = run("decide", office.folder / "buyer" / "f.pdf", "--exclude")
    assert f"{SELLER}, 2026-Q3: the IVA result changes by -21.00 €." in said
    assert len(json.loads(run("undo", 1, "--json"))["quarters"]) == 2
    run("decide", office.folder / "buyer" / "f.pdf", "--exclude", "--own-tax-id", BUYER)
    assert results(office) == (0, 21)
    with pytest.raises(UsageError, match="not in the books"):
        office.inbox.record_decision("buyer/f.pdf", exclude=True, own_tax_id=OTHER.tax_id)


@pytest.mark.parametrize(("data", "same_client"), [(b"", "unreadable"), (b"cut", "excluded")])
def test_an_unread_file_is_excluded_for_its_own_client_alone(office, data, same_client):
    inbox = with_clients(
        office, dict.fromkeys(["buyer/1.pdf", "buyer/2.pdf", "a seller/3.pdf"], data)
    )
    inbox.record_decision("buyer/1.pdf", exclude=True)
    assert office.codes() == {"1.pdf": "excluded", "2.pdf": same_client}
    assert office.codes(tax_id=SELLER) == {"3.pdf": "unreadable"}


@pytest.mark.parametrize("spare", [bill(), bill().pdf("other bytes"), bill("F-01")])
def test_excluding_a_spare_copy_leaves_the_invoice(office, spare):
    inbox = office.add({"a.pdf": bill(), "b.pdf": spare})
    assert office.codes() == {"b.pdf": "duplicate"}
    recorded = inbox.record_decision("b.pdf", exclude=True)
    assert (office.vat().net_vat, office.codes()) == (-21, {"b.pdf": "excluded"})
    assert (moved(recorded), recorded.decision.limited_to) == ([], "copy")
    assert "a.pdf; to leave it out" in recorded.notices[0]


@pytest.mark.parametrize("spare", [bill(), bill().pdf("other bytes"), bill("F-01")])
def test_excluding_the_copy_that_counts_takes_the_others_and_says_so(office, spare):
    inbox = office.add({"a.pdf": bill(), "b.pdf": spare})
    inbox.sync()
    recorded = inbox.record_decision("a.pdf", exclude=True)
    assert (office.vat().net_vat, "b.pdf" in recorded.notices[0]) == (0, True)
    assert (BUYER, "2026-Q3", 21) in moved(recorded)
    inbox.undo(1)
    assert office.codes() == {"b.pdf": "duplicate"}


def test_a_link_opens_the_very_copy_that_was_listed(office):
    inbox = office.add({"a.pdf": bill(), "b.pdf": bill()})
    (spare,) = office.vat().excluded
    Settling(inbox, BUYER, copy=copy_id(spare.path)).decide(spare.id, EXCLUDE)
    assert (office.vat().net_vat, office.codes()) == (-21, {"b.pdf": "excluded"})


def test_of_two_invoices_with_one_number_each_shows_its_own_decisions(office):
    inbox = office.add({"a.pdf": bill(), "b.pdf": bill(cents=30000)})
    inbox.sync()
    recorded = inbox.record_decision("a.pdf", exclude=True)
    assert ("b.pdf", -63) in others(recorded)
    other = inbox.extract_invoice("b.pdf")
    view = Settling(inbox).document(other.id).view
    assert (other.warnings, view.history, view.undoable) == ([], [], None)
    (office.folder / "a.pdf").unlink()
    inbox.sync()
    assert Settling(inbox).document(other.id).view.undoable == 1


@pytest.fixture
def monthly(office):
    papers = {
        "may.pdf": bill("F-5", day="2026-05-01"),
        "aug.pdf": bill(),
        "sep.pdf": bill("F-9", 20000),
    }
    office.add(papers).sync()
    return office.inbox


def test_a_default_reaches_the_open_invoice_and_names_what_else_it_moves(office, monthly):
    monthly.record_decision("aug.pdf", deductible=80)
    recorded = monthly.record_decision("aug.pdf", deductible=50, applies_to="supplier")
    assert moved(recorded) == [(BUYER, "2026-Q2", 10.5), (BUYER, "2026-Q3", 27.3)]
    assert others(recorded) == [("may.pdf", 10.5), ("sep.pdf", 21)]
    assert office.vat().net_vat == -31.5
    assert moved(monthly.undo(2)) == [(BUYER, "2026-Q2", -10.5), (BUYER, "2026-Q3", -27.3)]


def test_a_default_is_undone_only_from_the_invoice_that_it_was_set_on(monthly):
    monthly.record_decision("sep.pdf", nature="goods")
    monthly.record_decision("may.pdf", deductible=50, applies_to="supplier")
    ids = [monthly.extract_invoice(name).id for name in ("may.pdf", "aug.pdf", "sep.pdf")]
    assert [Settling(monthly).document(id).view.undoable for id in ids] == [2, None, 1]


def test_it_says_that_a_closed_quarter_stays_as_filed(monthly):
    monthly.close_quarter(BUYER, "2026-Q2")
    recorded = monthly.speaking("es").record_decision("aug.pdf", deductible=0, applies_to="client")
    assert [q.closed for q in recorded.quarters] == [True, False]
    assert "2T2026 está cerrado" in recorded.notices[0]
    assert monthly.vat_summary(BUYER, "2026-Q2").net_vat == -21


def test_a_date_moves_iva_or_withholding_between_quarters(office):
    inbox = with_clients(office, {"buyer/a.pdf": bill(issuer=OTHER, irpf=15)})
    assert moved(inbox.record_decision("buyer/a.pdf", received="2026-10-02")) == [
        *((BUYER, "2026-Q3", 21), (BUYER, "2026-Q4", -21))
    ]
    paid = inbox.record_decision("buyer/a.pdf", paid="2026-12-01")
    assert [(q.effect, q.withheld_effect) for q in paid.quarters] == [(0, -15), (0, 15)]


@needs_links
def test_a_link_that_is_not_followed_can_be_excluded(office, run):
    (office.place / "elsewhere").mkdir()
    (office.folder / "linked").symlink_to(office.place / "elsewhere")
    assert office.codes() == {"linked": "unreadable"}
    run("decide", office.folder / "linked", "--exclude")
    assert office.codes() == {"linked": "excluded"}


def test_an_excluded_invoice_cites_its_exclusion_not_a_later_default(office, monthly):
    monthly.record_decision("aug.pdf", exclude=True)
    monthly.record_decision("sep.pdf", deductible=50, applies_to="supplier")
    assert office.vat().excluded[0].reason.endswith("(#1)")


def test_accepting_a_receipt_says_that_it_is_booked(office, run):
    parties = f"Arrendador: Ficticios, S.L.\nCIF {SELLER}\n\nArrendatario: Demo, S.L.\nNIF {BUYER}"
    office.add(
        {"r.txt": f"RECIBO DE ALQUILER\nFecha: 01/08/2026\n\n{parties}\n\nTotal 900,00".encode()}
    )
    said = run("decide", office.folder / "r.txt", "--accept")
    assert ("booked as exempt" in said, "force" in said, "is now" in said) == (True, False, False)
