import shutil
import sqlite3
from contextlib import closing

import pytest

from examples.paper import Item, Party
from facturas import FacturasError, UsageError
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale, text

WRONG = bill(total=12500)
TYPED = {
    "invoice_number": "M-1",
    "issue_date": "3/7/26",
    "issuer_tax_id": "b-12.345.674",
    "recipient_tax_id": CLIENT.tax_id,
}


def test_decisions_survive_a_rename_a_copy_a_lost_index_and_new_rules(office):
    inbox = office.add({"a.pdf": WRONG})
    recorded = inbox.record_decision("a.pdf", fields={"total": "121,00"}, why="errata", who="Marta")
    assert (recorded.document.status, recorded.decision.who, recorded.decision.why) == (
        "ok",
        "Marta",
        "errata",
    )
    inbox.record_decision("a.pdf", deductible=50)
    (office.folder / "a.pdf").unlink()
    office.put("b.pdf", WRONG.pdf("other bytes"))
    (office.home / "index.db").unlink()
    assert office.vat().soportado.vat_amount == 10.5
    (office.home / "rules.toml").write_text('[wordings]\ntotal = ["Montante"]')
    assert office.inbox.reindex().changed == []
    summary = office.vat()
    assert (summary.soportado.base_amount, summary.net_vat, summary.included[0].decisions) == (
        50,
        -10.5,
        [1, 2],
    )


def test_a_decision_on_an_invoice_that_has_changed_is_flagged_not_applied(office):
    office.add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50)
    inbox = office.add({"a.pdf": bill(cents=30000)})
    assert (office.codes(), inbox.decisions().decisions[0].state) == (
        {"a.pdf": "decision_outdated"},
        "outdated",
    )
    inbox.record_decision("a.pdf", deductible=10)
    assert office.vat().net_vat == -6.3


def test_a_correction_goes_through_the_checks_again(office):
    inbox = office.add({"a.pdf": bill()})
    assert (
        inbox.record_decision("a.pdf", fields={"vat_total": 25}).document.status == "needs_review"
    )
    assert inbox.record_decision("a.pdf", accept=True).document.status == "ok"
    assert office.vat().net_vat == -25
    assert (
        inbox.record_decision("a.pdf", fields={"vat_total": 99}).document.status == "needs_review"
    )


@pytest.mark.parametrize(
    "amounts",
    [
        {"base_amount": "1.000", "vat_total": "100", "total": "1.100"},
        {"base_21": "100", "vat_21": "21", "base_10": 790, "vat_10": 79, "total": 990},
    ],
)
def test_a_file_that_cannot_be_read_is_typed_in(office, amounts):
    recorded = office.add({"foto.gif": b"x"}).record_decision("foto.gif", fields=TYPED | amounts)
    assert (
        recorded.document.status,
        recorded.document.source,
        office.vat().net_vat,
        office.codes(),
    ) == ("ok", "typed", -100, {})


def test_what_stays_out_until_someone_decides(office):
    customs = (
        "Documento Único Administrativo\nAduana de Valencia\nMRN 26ES001\n"
        "Importador: Gestoría Demo\nNIF B87654323\nFecha: 15/08/2026"
    )
    inbox = office.add(
        {
            "usd.pdf": bill(currency="ARS"),  # which the ECB does not quote
            "cash.pdf": bill("F-2", day="2026-03-01", notes=["Criterio de caja"]),
            "dua.txt": customs.encode(),
        }
    )
    assert office.codes() == {"usd.pdf": "currency", "dua.txt": "customs"}
    inbox.record_decision(
        "usd.pdf",
        fields={"currency": "eur", "base_amount": 90, "vat_total": "18,90", "total": "108,90"},
    )
    inbox.record_decision("cash.pdf", paid="2026-07-09")
    inbox.record_decision(
        "dua.txt", fields={"base_amount": 1000, "vat_total": 210, "total": 1210}, accept=True
    )
    boxes = inbox.tax_return(303, CLIENT.tax_id, "2026-Q3").boxes
    assert (boxes["29"], boxes["33"], office.codes()) == (39.9, 210, {})


def test_defaults_yield_to_the_more_particular_decision(office):
    inbox = office.add(
        {
            "a.pdf": bill(),
            "b.pdf": bill("F-2"),
            "c.pdf": bill(issuer=OTHER),
            "theirs.pdf": bill("F-9", recipient=OTHER),
        }
    )
    inbox.record_decision("c.pdf", deductible=10, applies_to="client")
    inbox.record_decision("a.pdf", deductible=50, applies_to="supplier")
    inbox.record_decision("b.pdf", deductible=100)
    office.add({"later.pdf": bill("F-3")})
    assert office.vat().soportado.vat_amount == pytest.approx(1.05 + 21 + 2.1 + 1.05)
    assert (
        office.vat(tax_id=OTHER.tax_id).soportado.vat_amount,
        office.vat(tax_id=SUPPLIER.tax_id).net_vat,
    ) == (21, 84)


def test_nature_and_rate_change_a_self_assessment(office):
    inbox = office.add(
        {"a.pdf": bill(rate=0, issuer=Party("Madeup Ltd", "IE9990008U"), notes=["Reverse charge"])}
    )
    inbox.record_decision("a.pdf", nature="goods", fields={"self_assessed_rate": 10}, deductible=50)
    assert (office.vat().net_vat, inbox.tax_return(349, CLIENT.tax_id, "2026-Q3").rows[0].key) == (
        5,
        "A",
    )


@pytest.mark.parametrize(
    "decision",
    [
        {},
        {"fields": {"totl": 1}},
        {"fields": {"total": "mucho"}},
        {"fields": {"issuer_tax_id": "B12345678"}},
        {"fields": {"issue_date": "31/2/26"}},
        {"fields": {"base_amount": 1}},
        {"deductible": 150},
        {"received": "2026-01-01"},
        {"nature": "cars"},
        {"accept": True, "exclude": True},
        {"paid": "2026-09-01", "applies_to": "supplier"},
    ],
    ids=str,
)
def test_nonsense_is_refused_and_nothing_is_stored(office, decision):
    inbox = office.add({"a.pdf": bill(items=[Item("a", 100), Item("b", 100, 10)])})
    with pytest.raises(UsageError):
        inbox.record_decision("a.pdf", **decision)
    assert inbox.decisions().decisions == []


def test_what_cannot_be_booked_cannot_be_accepted(office):
    inbox = office.add({"a.txt": text("Nada"), "b.pdf": b""})
    for name in ("a.txt", "b.pdf"):
        with pytest.raises(UsageError, match="Set"):
            inbox.record_decision(name, accept=True)


def test_undo_is_recorded_and_the_journal_only_grows(office):
    inbox = office.add({"a.pdf": bill()})
    inbox.undo(inbox.record_decision("a.pdf", exclude=True).decision.number)
    assert (office.vat().net_vat, inbox.decisions().decisions[0].state) == (-21, "undone")
    with pytest.raises(FacturasError, match="already undone"):
        inbox.undo(1)
    with (
        closing(sqlite3.connect(office.home / "decisions.db")) as db,
        pytest.raises(sqlite3.IntegrityError),
    ):
        db.execute("DELETE FROM decisions")


def test_a_restored_backup_takes_effect(office):
    inbox = office.add({"a.pdf": bill()})
    inbox.record_decision("a.pdf", deductible=50)
    copy = inbox.backup().output_path
    inbox.record_decision("a.pdf", exclude=True)
    shutil.copy(copy, office.home / "decisions.db")
    assert office.vat().net_vat == -10.5


def test_the_later_of_two_corrections_wins_whichever_fields_it_uses(office):
    inbox = office.add({"a.pdf": bill()})
    inbox.record_decision("a.pdf", fields={"base_21": 200, "vat_21": 42, "total": 242})
    inbox.record_decision("a.pdf", fields={"base_amount": 300, "vat_total": 63, "total": 363})
    assert office.vat().net_vat == -63


def test_calling_it_a_credit_note_leaves_its_sign_in_doubt(office):
    office.add({"a.pdf": bill()}).record_decision("a.pdf", fields={"type": "credit_note"})
    assert office.codes() == {"a.pdf": "needs_review"}
    office.inbox.record_decision("a.pdf", fields={"base_21": -100, "vat_21": -21, "total": -121})
    assert office.vat().net_vat == 21


def test_a_number_with_three_decimals_is_not_taken_for_thousands(office):
    with pytest.raises(UsageError, match="not an amount"):
        office.add({"a.pdf": bill()}).record_decision("a.pdf", fields={"vat_total": 21.005})


def test_an_accepted_sale_with_no_issuer_stays_in_sight(office):
    inbox = office.add({"c/a.pdf": bill(issuer=Party(CLIENT.name), recipient=OTHER)})
    inbox.record_decision("c/a.pdf", accept=True)
    assert (office.codes(), inbox.review_queue().total) == ({"a.pdf": "no_issuer"}, 0)
    inbox.add_client(CLIENT.tax_id, "Demo", ["c"])
    assert (office.codes(), inbox.review_queue().total) == ({"a.pdf": "issuer_unknown"}, 1)


@pytest.mark.parametrize("twin", [sale(recipient=SUPPLIER), sale(cents=20000, day="2026-10-01")])
def test_renumbering_one_of_two_invoices_settles_both(office, twin):
    inbox = office.add({"a.pdf": sale(), "b.pdf": twin})
    inbox.record_decision("b.pdf", fields={"invoice_number": "V-2"})
    assert [row.invoice_number for row in inbox.scan_folder().documents] == ["V-1", "V-2"]
    assert (office.codes(), inbox.review_queue().total) == ({}, 0)


@pytest.mark.parametrize("reach", ["supplier", "client"])
def test_one_file_and_a_list_agree_about_a_default(office, reach):
    inbox = office.add({"a.pdf": bill(), "b.pdf": bill("F-2"), "sale.pdf": sale()})
    recorded = inbox.record_decision("a.pdf", deductible=50, applies_to=reach)
    listed = [row.decisions for row in inbox.scan_folder().documents]
    alone = [inbox.extract_invoice(name).decisions for name in ("a.pdf", "b.pdf", "sale.pdf")]
    assert alone == listed == [[1], [1], []]
    assert recorded.document.decisions == [1]
