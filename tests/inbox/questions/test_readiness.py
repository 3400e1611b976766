import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from examples.paper import Item, Party
from tests.papers import CLIENT, OTHER, bill, sale, text, zipped

ID, Q3 = CLIENT.tax_id, "2026-Q3"
ORDINARY = {"bar/compra.pdf": bill(), "bar/venta.pdf": sale(cents=50000)}
FORMS = ("303", "111", "115", "349", "347")
PERSON, IRISH = Party("Ana Ficticia", "99900006N"), Party("Madeup Ltd", "IE9990008U")


def codes(answer):
    assert answer.ready == (not answer.blockers)
    return {blocker.code: blocker.count for blocker in answer.blockers}


def draft(inbox, form):
    return inbox.tax_return(form, ID, **{"year": 2026} if form == "347" else {"quarter": Q3})


def held_back(inbox):
    return " ".join(form for form in FORMS if not draft(inbox, form).ready)


def row(inbox, tax_id=ID):
    return next(c for c in inbox.clients_overview(Q3).clients if c.tax_id == tax_id)


def saved_in(path, year, month):
    seconds = datetime(year, month, 20, tzinfo=UTC).timestamp()
    os.utime(path, (seconds, seconds))


@pytest.fixture
def bar(office):
    office.add(ORDINARY).add_client(ID, "Bar", ["bar"])
    return office


@pytest.fixture
def two(bar):
    bar.add({"nube/a.pdf": bill("N-1", recipient=OTHER)}).add_client(OTHER.tax_id, "Nube", ["nube"])
    return bar


def test_an_ordinary_quarter_has_no_warning(bar):
    ticket = bill("T-1", recipient=None, layout="roll")
    inbox = bar.add({"bar/copia.pdf": bill().pdf("2"), "bar/t.pdf": ticket, "bar/firma.p12": b"x"})
    assert (codes(bar.vat()), codes(row(inbox)), held_back(inbox)) == ({}, {}, "")
    printed = bar.run("vat", bar.folder, "--own-tax-id", ID, "--quarter", Q3).stdout
    assert printed.splitlines()[0] == f"IVA of {ID}, 2026-07-01 to 2026-09-30"


def test_a_bar_whose_takings_are_in_a_spreadsheet_is_told_so_first(office):
    inbox = office.add({"bar/compra.pdf": bill(), "bar/caja.xlsx": b"takings"})
    inbox.add_client(ID, "Bar", ["bar"])
    summary = office.vat()
    assert codes(summary) == codes(row(inbox)) == {"unread": 1, "no_sales": 1}
    assert "caja.xlsx" in summary.blockers[0].detail
    assert "exclúyalo" in inbox.speaking("es").vat_summary(ID, Q3).blockers[0].detail
    assert held_back(inbox) == " ".join(FORMS)
    period = (office.folder, "--own-tax-id", ID, "--quarter", Q3)
    for command in (("vat",), ("modelo", "303"), ("close",)):
        first = office.run(*command, *period).stdout.splitlines()[0]
        assert "NOT READY (unread)" in first
        assert "exclude it" in first
    assert office.vat().closed
    assert "NOT READY" in office.run("clients", "--quarter", Q3).stdout.splitlines()[0]


def test_an_unread_file_is_work_in_the_queue_until_it_is_settled(bar):
    inbox = bar.add({"bar/circular.doc": b"a", "bar/caja.xlsx": b"b"})
    for queue in (inbox.review_queue(), inbox.review_queue(ID, Q3)):
        assert (queue.total, {item.code for item in queue.documents}) == (2, {"unsupported"})
    assert (row(inbox).to_review, codes(bar.vat())) == (2, {"unread": 2})
    inbox.record_decision("bar/circular.doc", exclude=True)
    takings = {"type": "simplified_invoice", "issuer_tax_id": ID, "invoice_number": "CAJA-3T"}
    amounts = {"issue_date": "2026-09-30", "base_amount": 40000, "vat_total": 4000, "total": 44000}
    inbox.record_decision("bar/caja.xlsx", fields=takings | amounts)
    assert (bar.vat().net_vat, codes(bar.vat()), codes(bar.vat("2026-Q4"))) == (
        4084,
        {},
        {"unread": 1},
    )
    assert inbox.review_queue().total == inbox.review_queue(ID).total == 0
    bar.add({"bar/caja.xlsx": b"edited"})
    assert codes(bar.vat()) == {"unread": 1}


def test_a_file_with_no_date_holds_back_only_the_periods_that_it_could_belong_to(bar):
    undated = text("Base 100,00 / IVA 21% 21,00 / Total 121,00").replace(b"15/11/2026", b"")
    inbox = bar.add(
        {
            "bar/2024/caja.xlsx": b"a",
            "bar/2024/roto.pdf": b"%PDF-1.4",
            "bar/2024/sin fecha.txt": undated,
            "bar/2T 2026.zip": zipped({"caja.ods": b"b"}),
        }
    )
    summary = bar.vat()
    assert (codes(summary), summary.excluded, summary.out_of_period) == ({}, [], 4)
    assert (inbox.review_queue(ID, Q3).total, inbox.review_queue(ID).total) == (0, 4)
    assert codes(bar.vat("2026-Q2")) == {"unread": 1}
    assert codes(bar.vat("2024-Q1")) == {"waiting": 2, "unread": 1}
    assert codes(draft(inbox, "347")) == {"unread": 1}


def test_a_folder_s_name_is_not_believed_if_the_period_s_invoices_lie_in_it(office):
    office.add({"2019/a.pdf": bill(), "2019/b.pdf": sale(), "2019/caja.xlsx": b"x"})
    assert codes(office.vat()) == {"unread": 1}


def test_an_old_file_is_ruled_out_only_if_the_times_on_its_disk_make_sense(bar):
    sheet = bar.put("bar/caja.xlsx", b"x")
    assert codes(bar.vat()) == {"unread": 1}  # the invoices claim to be as old as the sheet
    for name in ORDINARY:
        saved_in(bar.folder / name, 2026, 8)
    assert codes(bar.vat()) == {}
    saved_in(sheet, 2026, 1)
    assert codes(bar.vat()) == {"unread": 1}


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_linked_subfolder_is_said_however_old_the_link(bar):
    (bar.place / "elsewhere").mkdir()
    (link := bar.folder / "bar" / "ventas").symlink_to(bar.place / "elsewhere")
    os.utime(link, (1e9, 1e9), follow_symlinks=False)
    for name in ORDINARY:
        saved_in(bar.folder / name, 2026, 8)
    summary = bar.vat()
    assert (codes(summary), [Path(e.path) for e in summary.excluded]) == ({"waiting": 1}, [link])


def test_other_clients_files_and_stray_sheets_do_not_hold_a_client_back(two):
    inbox = two.add({"nube/caja.xlsx": b"a", "nube/roto.pdf": b"%PDF-1.4", "tarifas.xlsx": b"b"})
    assert (codes(two.vat()), two.vat().excluded, codes(row(inbox))) == ({}, [], {})
    assert codes(row(inbox, OTHER.tax_id)) == {"waiting": 1, "unread": 1, "no_sales": 2}
    assert inbox.clients_overview(Q3).unassigned == 1
    two.add({"entrada/de quién.pdf": bill("F-7", recipient=None)})
    assert codes(two.vat()) == codes(row(inbox)) == {"waiting": 1}


@pytest.mark.parametrize(
    ("paper", "forms"),
    [
        (bill("F-2", notes=["Régimen especial del criterio de caja"]), "303 347"),
        (sale("V-2", total=1), "303 347"),
        (bill("F-2", total=1), "303 111 115 347"),
        (bill("F-2", issuer=PERSON, irpf=15, currency="ARS"), "303 111 347"),
        (bill("F-2", issuer=IRISH, rate=0, currency="ARS", notes=["Reverse charge"]), "303 349"),
        (bill("F-2", day="2025-08-15", total=1), "303"),  # box 110 rests on the earlier ones
        (bill("F-2", day="2024-08-15", total=1), ""),
        (b"%PDF-1.4", " ".join(FORMS)),
    ],
)
def test_a_doubt_holds_back_the_forms_that_it_could_change(bar, paper, forms):
    assert held_back(bar.add({"bar/x.pdf": paper})) == forms


def test_no_sales_needs_purchases_and_no_sale_of_any_kind(office):
    inbox = office.add({"a.pdf": bill(), "b.pdf": bill("F-2"), "p.pdf": sale(title="PROFORMA")})
    assert (codes(office.vat()), codes(office.vat("2026-Q1"))) == ({"no_sales": 2}, {})
    assert held_back(inbox) == "303 347"
    office.add({"v.pdf": sale(total=1)})
    assert codes(office.vat()) == {"waiting": 1}
    inbox.record_decision("v.pdf", exclude=True)
    assert codes(office.vat()) == {"no_sales": 2}


@pytest.mark.parametrize(
    "paper",
    [
        bill("F-7", items=[Item("Pan", 10000, 21, 5.2)]),
        sale("V-2", rate=0, notes=["Operación exenta de IVA, art. 20 LIVA"]),
        bill("F-7", items=[Item("Furgoneta", 1800000, 21)]),
        sale("V-2", notes=["Régimen simplificado del IVA"]),
    ],
)
def test_a_scheme_that_documents_show_holds_back_the_iva_alone(bar, paper):
    inbox = bar.add({"bar/x.pdf": paper})
    assert (codes(bar.vat()), codes(row(inbox)), held_back(inbox)) == (
        {"scheme": 1},
        {"scheme": 1},
        "303",
    )


def test_a_triangular_sale_holds_back_modelo_349_too(bar):
    paper = sale("V-2", recipient=IRISH, rate=0, notes=["Operación triangular, exenta de IVA"])
    assert held_back(bar.add({"bar/x.pdf": paper})) == "303 349"


def test_a_client_s_missing_folder_is_incomplete_for_that_client_alone(two):
    two.inbox.sync()
    shutil.move(two.folder / "bar", two.place / "away")
    summary, inbox = two.vat(), two.inbox
    assert codes(summary) == codes(row(inbox)) == {"incomplete": 1}
    assert str(two.folder / "bar") in summary.blockers[0].detail
    assert "incomplete" not in codes(row(inbox, OTHER.tax_id))
    assert str(two.folder / "bar") in two.status().folders[0].detail


def test_a_folder_that_moved_with_its_tree_is_missing_too(bar):
    shutil.move(bar.folder, moved := bar.place / "moved")
    bar.folder = moved
    assert codes(bar.vat()) == {"incomplete": 1}
    assert "clientes" not in bar.vat().blockers[0].detail.replace(str(bar.place), "")


def test_an_older_journal_is_a_blocker(bar):
    shutil.copy(bar.home / "decisions.db", older := bar.place / "older.db")
    bar.inbox.record_decision("bar/compra.pdf", deductible=50)
    shutil.copy(older, bar.home / "decisions.db")
    assert (codes(bar.vat()), held_back(bar.inbox)) == ({"journal": 1}, " ".join(FORMS))
    assert "facturas restore" in bar.vat().blockers[0].detail


def test_a_purchase_that_was_pending_at_the_close_may_have_been_deducted_already(bar):
    inbox = bar.add({"bar/x.pdf": bill("F-2", total=1), "bar/v.pdf": sale("V-2", day="2026-10-05")})
    assert codes(inbox.close_quarter(ID, Q3)) == {"waiting": 1}
    inbox.record_decision("bar/x.pdf", fields={"total": 121})
    later = bar.vat("2026-Q4")
    assert (later.net_vat, codes(later)) == (0, {"waiting": 1})
    assert "declared then" in later.blockers[0].detail
    inbox.dismiss_blocker("waiting", ID, "2026-Q4")
    assert bar.vat("2026-Q4").ready


def test_a_dismissal_covers_its_period_and_what_she_saw(bar):
    inbox = bar.add({"bar/caja.xlsx": b"a"})
    number = inbox.dismiss_blocker("unread", ID, Q3).decision.number
    summary = bar.vat()
    assert (summary.ready, [(b.code, b.count) for b in summary.dismissed]) == (
        True,
        [("unread", 1)],
    )
    assert (codes(bar.vat("2026-Q4")), held_back(inbox)) == ({"unread": 1}, "347")
    for quarter in ("2026-Q1", "2026-Q2", "2026-Q4"):
        inbox.dismiss_blocker("unread", ID, quarter)
    assert held_back(inbox) == ""
    bar.add({"bar/otra.xlsx": b"b"})
    assert codes(bar.vat()) == {"unread": 1}
    assert "otra.xlsx" in bar.vat().blockers[0].detail
    inbox.undo(number)
    assert codes(bar.vat()) == {"unread": 2}


def test_a_dismissal_holds_for_the_returns_and_the_overview(office):
    inbox = office.add({"a.pdf": bill(), "b.pdf": bill("F-2", total=1)})
    inbox.add_client(ID, "Bar", [office.folder])
    for code in ("no_sales", "waiting"):
        inbox.dismiss_blocker(code, ID, Q3)
    assert (codes(row(inbox)), held_back(inbox)) == ({}, "347")
    assert codes(draft(inbox, "347")) == {"no_sales": 1}


def test_an_assumption_is_listed_only_where_it_changes_something(office):
    def assumed(answer):
        return [assumption.code for assumption in answer.assumptions]

    inbox = office.add({"v.pdf": sale()})
    assert [assumed(a) for a in (office.vat(), draft(inbox, "111"))] == [[], []]
    assert assumed(draft(inbox, "303")) == ["no_credit"]
    office.add({"c.pdf": bill(cents=90000)})
    assert assumed(office.vat()) == assumed(draft(inbox, "303")) == ["in_full"]
    assert assumed(draft(inbox, "347")) == ["over_threshold"]


def test_the_queue_puts_first_the_iva_that_is_due_but_not_shown(office):
    american = Party("Madeup Inc", "", ("Austin, TX, USA",))
    inbox = office.add(
        {
            "small.pdf": bill(total=1),
            "dollars.pdf": bill("F-2", 500000, issuer=IRISH, rate=0, currency="ARS"),
            "doubtful.pdf": bill("", 90000, issuer=american, rate=0, currency="ARS"),
        }
    )
    inbox.add_client(ID, "Bar", [office.folder])
    for queue in (inbox.review_queue(), inbox.review_queue(ID, Q3)):
        assert [item.vat_at_stake for item in queue.documents] == [1050, 189, 21]
    assert row(inbox).vat_at_stake == 1260


def test_what_only_a_return_leaves_waiting_can_be_dismissed_too(office):
    inbox = office.add({"v.pdf": sale(cents=900000, recipient=None, layout="roll")})
    inbox.record_decision("v.pdf", fields={"type": "invoice"}, accept=True)
    assert (codes(office.vat()), codes(draft(inbox, "347"))) == ({}, {"waiting": 1})
    inbox.dismiss_blocker("waiting", ID, year=2026)
    assert draft(inbox, "347").ready
