import csv
import json
import shutil

import openpyxl
import pytest

import facturas
from facturas.domain.errors import FacturasError, UsageError
from tests.papers import CLIENT, OTHER, SUPPLIER, bill
from tests.papers import sale as sale_bill
from tests.web.test_requests import Site

OWN, Q3 = CLIENT.tax_id, "2026-Q3"
TAKINGS = {"issue_date": "2026-07-04", "total": 550, "vat_rate": 10}
PURCHASE = {
    "issue_date": "2026-08-15",
    "issuer_tax_id": SUPPLIER.tax_id,
    "invoice_number": "F-1",
    "base_amount": 100,
    "vat_rate": 21,
}


@pytest.fixture
def inbox(office):
    """With a purchase that deducts 42.00."""
    return office.add(
        {"demo/a.pdf": bill("F-7", 20000), "nube/b.pdf": bill("F-8", 700, recipient=OTHER)}
    )


def register(office):
    office.inbox.add_client(OWN, CLIENT.name, [office.folder / "demo"], "A05411")
    office.inbox.add_client(OTHER.tax_id, OTHER.name, [office.folder / "nube"])


def net(folder, office):
    return facturas.Inbox([folder], office.home).vat_summary(OWN, Q3).net_vat


def test_it_is_in_every_answer_and_in_a_rebuilt_index(office, inbox):
    register(office)
    made = inbox.enter(OWN, TAKINGS, why="till roll")
    path = made.document.path
    assert [(q.quarter, q.effect) for q in made.quarters] == [(Q3, 50)]
    assert (made.document.status, made.document.source) == ("ok", "typed")
    summary = office.vat()
    assert (summary.net_vat, summary.ready, summary.out_of_period) == (8, True, 0)
    assert office.vat("2026-Q2").out_of_period == 2
    assert inbox.tax_return("303", OWN, Q3).boxes["06"] == 50
    scan = inbox.scan_folder()
    assert (scan.total_documents, scan.documents[-1].path) == (3, path)
    assert [hit.path for hit in inbox.search_documents(amount=550).documents] == [path]
    assert inbox.extract_invoice(path, "detailed").evidence["base_amount"].formula
    for name, whose in (("all.csv", None), ("own.csv", OWN)):
        inbox.export_csv(output_path=office.folder / name, own_tax_id=whose, quarter=Q3)
        with (office.folder / name).open(encoding="utf-8-sig") as file:
            assert [row[10] for row in csv.reader(file, delimiter=";") if row[0] == path] == [
                "550,00"
            ]
    assert inbox.sync().files == 2
    office.assert_as_if_rebuilt()
    office.home.joinpath("index.db").unlink()
    assert office.vat().net_vat == 8


def test_it_is_corrected_excluded_and_undone(office, inbox):
    made = inbox.enter(OWN, PURCHASE | {"total": 125})
    path = made.document.path
    assert [(item.path, item.code) for item in inbox.review_queue().documents] == [
        (path, "needs_review")
    ]
    inbox.record_decision(path, fields={"total": 121}, deductible=50)
    assert office.vat().net_vat == -52.5
    excluded = inbox.record_decision(path, exclude=True)
    assert office.vat().net_vat == -42
    inbox.undo(excluded.decision.number)
    assert [q.effect for q in inbox.undo(made.decision.number).quarters] == [10.5]
    assert (office.vat().net_vat, office.vat().excluded) == (-42, [])
    with pytest.raises(FacturasError, match="no such file"):
        inbox.extract_invoice(path)
    office.assert_as_if_rebuilt()


def test_the_invoice_takes_its_place_when_it_arrives_and_one_with_other_figures_conflicts(
    office, inbox
):
    name = inbox.enter(OWN, PURCHASE).document.path.rpartition("-")[2]
    office.add({"demo/f1.pdf": bill()})
    assert office.vat().net_vat == -63
    assert [code for path, code in office.codes().items() if name in path] == ["duplicate"]
    other = inbox.enter(OWN, PURCHASE | {"invoice_number": "F-7"})
    assert "a.pdf" in other.notices[1]
    assert sorted(office.codes().values()) == ["conflict", "conflict", "duplicate"]


def test_the_same_takings_twice_wait_for_a_person(office, inbox):
    inbox.enter(OWN, TAKINGS)
    second = inbox.enter(OWN, TAKINGS)
    assert list(office.codes().values()) == ["look_alike"] * 2
    inbox.undo(second.decision.number)
    assert office.vat().net_vat == 8


def test_a_day_that_a_sheet_of_takings_holds_too_does_not_count_twice(office, inbox):
    register(office)
    inbox.enter(OWN, TAKINGS)
    sheet = (
        "Fecha;Ventas 10 % (IVA incluido);Total\n04/07/2026;550,00;550,00\n05/07/2026;11,00;11,00\n"
    )
    office.add({"demo/caja.csv": sheet.encode()})
    assert office.vat().repercutido.vat_amount <= 51
    assert set(office.codes().values()) & {"look_alike", "duplicate"}


def test_a_close_freezes_it_and_a_later_purchase_counts_in_the_next_quarter(office, inbox):
    made = inbox.enter(OWN, TAKINGS)
    inbox.close_quarter(OWN, Q3)
    assert [q.quarter for q in inbox.enter(OWN, PURCHASE).quarters] == ["2026-Q4"]
    inbox.undo(made.decision.number)
    summary = office.vat()
    assert (summary.net_vat, [c.code for c in summary.changes_since_close]) == (8, ["removed"])


@pytest.mark.parametrize("registered", [True, False])
def test_only_its_taxpayers_folders_see_it(office, inbox, registered):
    if registered:
        register(office)
    sale = TAKINGS | {"invoice_number": "V-1", "recipient_tax_id": OTHER.tax_id}
    made = inbox.enter(OWN, sale)
    assert net(office.folder / "demo", office) == 8
    assert office.vat(tax_id=OTHER.tax_id).soportado.documents == 1
    if registered:  # an invoice that names the taxpayer gives no sight of its entries
        office.add({"nube/c.pdf": sale_bill(day="2025-01-15")})
    theirs = facturas.Inbox([office.folder / "nube"], office.home)
    assert (theirs.scan_folder().total_documents, theirs.decisions().decisions) == (
        1 + registered,
        [],
    )
    assert theirs.vat_summary(OWN, Q3).net_vat == 0
    for refused in (lambda: theirs.extract_invoice(made.document.path), lambda: theirs.undo(1)):
        with pytest.raises(FacturasError, match=r"no such file|no decision"):
            refused()
    if registered:
        with pytest.raises(UsageError, match="not in the allowed folders"):
            theirs.enter(OWN, TAKINGS)


@pytest.mark.parametrize("registered", [True, False])
def test_no_sweep_move_or_forgetting_loses_it(office, inbox, registered):
    if registered:
        register(office)
    inbox.enter(OWN, TAKINGS)
    inbox.reindex(full=True)
    moved = shutil.move(office.folder, office.place / "elsewhere")
    assert net(moved, office) == 8
    facturas.Inbox(None, office.home).forget(office.folder)
    assert net(moved, office) == 8


def test_a_restored_journal_brings_it_back(office, inbox):
    inbox.enter(OWN, TAKINGS)
    office.home.joinpath("decisions.db").unlink()
    inbox.restore()
    assert office.vat().net_vat == 8


def test_the_command_needs_no_folder_and_decide_takes_the_path_that_it_prints(office, run):
    pairs = [f"--set={name}={value}" for name, value in TAKINGS.items()]
    path = json.loads(run("enter", "--own-tax-id", OWN, *pairs, "--json"))["document"]["path"]
    run("decide", path, "--set", "issue_date=2026-10-04", "--set", "total=660")
    assert (office.vat().net_vat, office.vat("2026-Q4").net_vat) == (0, 60)
    assert "set twice" in run("enter", "--own-tax-id", OWN, *pairs, "--set=total=1", status=2)
    assert "vat_rate" in run("enter", "--own-tax-id", OWN, *pairs[:2], status=2)


def test_a_payroll_total_fills_modelo_111_and_stays_out_of_the_iva(office, inbox):
    pay = {"type": "payroll", "base_amount": 4000, "irpf_amount": 480, "employees": 2}
    paths = [
        inbox.enter(OWN, pay | {"issue_date": f"2026-0{m}-28"}).document.path for m in (7, 8, 9)
    ]
    inbox.record_decision(paths[1], fields={"irpf_amount": 500})
    boxes = inbox.tax_return("111", OWN, Q3).boxes
    assert ([boxes[box] for box in ("01", "02", "03")], office.vat().net_vat) == (
        [2, 12000, 1460],
        -42,
    )
    assert not inbox.tax_return("190", OWN, year=2026).ready
    inbox.record_decision(paths[1], exclude=True)
    assert not inbox.tax_return("111", OWN, Q3).ready  # a month is missing


def test_the_ledger_and_the_overview_hold_it(office, inbox):
    register(office)
    inbox.enter(OWN, TAKINGS)
    inbox.export_ledger(own_tax_id=OWN, quarter=Q3, output_path=office.folder / "libro.xlsx")
    sales = openpyxl.load_workbook(office.folder / "libro.xlsx").worksheets[0]
    assert any({500, 50, 550} <= set(row) for row in sales.values)
    assert [row.net_vat for row in inbox.clients_overview(Q3).clients if row.tax_id == OWN] == [8]


def test_the_page_shows_it_and_corrects_it(office, inbox):
    address = "/document/" + inbox.enter(OWN, PURCHASE).document.id
    site = Site(office)
    assert 'value="121,00"' in site.ask(address).text
    site.ask(address, {"action": "save", "deductible": "0"})
    assert office.vat().net_vat == -42
