"""Exports to accounting programs, from documents to files and to what the journal keeps of them."""

import json
import shutil
from pathlib import Path

import pytest

import facturas
from examples import make_office
from examples.paper import Party
from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.exports import handover, sheets
from tests.inbox.exports.programs.readers import READERS, lettered
from tests.inbox.worked_quarter import BREZO, worked_quarter
from tests.mcp.client import Stdio
from tests.papers import CLIENT, SUPPLIER, bill, sale
from tests.workbooks import csv

OWN = CLIENT.tax_id
CHART = csv(
    "Cuenta;Nombre;NIF", f"410000007;Suministros;{SUPPLIER.tax_id}", "472000000;IVA soportado;"
)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    source = Path(make_office.__file__).parent / "office"
    place = shutil.copytree(source, tmp_path_factory.mktemp("handover") / "office")
    inbox = facturas.Inbox([place / "clientes"], place / "home")
    for client in (
        facturas.Inbox(None, place / "home").load_clients(place / "clientes.csv", 2026).clients
    ):
        inbox.set_profile(client.tax_id, 2026, company_code=12)
    inbox.record_decision("Talleres Utopia/compras/2T/MF-88.pdf", capital_good=True)
    inbox.close_quarter("Academia Espejismo", "2026-Q1")
    return inbox


@pytest.mark.parametrize("format", READERS)
@pytest.mark.parametrize("client", ["Marta Ejemplo", "Quimera", "Talleres", "Pilar", "Academia"])
def test_the_example_office_agrees_with_its_303(example, client, format, tmp_path):
    result = example.export(tmp_path, client, "2026-Q4", format=format, trial=True)
    found = READERS[format](tmp_path)
    assert len(found) == result.entries
    assert [sum(read.postings.values()) for read in found] == [0] * len(found)
    in_file = [
        sign * sum(r.on(group) for r in found) / 100 for group, sign in (("477", -1), ("472", 1))
    ]
    assert in_file == [result.output_vat, result.input_vat]
    refused = result.excluded_counts.get("not_carried", 0)
    assert refused == len([each for each in result.excluded if each.code == "not_carried"])
    assert bool(refused) == (format == "holded" and client != "Talleres")
    if not refused:
        boxes = example.tax_return("303", client, "2026-Q4").boxes
        assert in_file == ([0, 0] if client == "Pilar" else [boxes["27"], boxes["45"]])
        assert ("44" in boxes) == (client == "Academia")


def test_the_worked_quarter_has_the_figures_that_were_worked_out_apart(office):
    inbox = office.add(worked_quarter())
    inbox.add_client(BREZO, "Brezo", [office.folder])
    inbox.set_profile(BREZO, 2026, company_code=3)
    inbox.record_decision("EQ-5512.pdf", received="2026-07-03")
    for format in ("a3", "sage", "contasol"):
        inbox.export(office.place / format, BREZO, "2026-Q3", format=format)
        found = {read.number: read for read in READERS[format](office.place / format)}
        sums = [sum(read.on(group) for read in found.values()) for group in ("477", "472", "4751")]
        assert (len(found), sums) == (15, [-110166, 114034, -64800])
        totals = [found[number].total for number in ("2026-31", "R-7", "T-88213", "H-2290")]
        assert (totals, found["2026-31"].on("555")) == ([114640, -24200, 6000, 21400], 8640)


class Exports:
    def __init__(self, office):
        self.office, self.count = office, 0

    def __call__(self, format="sage", quarter="2026-Q3", **options):
        self.count += 1
        self.folder = self.office.place / f"export-{self.count}"
        self.result = self.office.inbox.export(self.folder, OWN, quarter, format=format, **options)
        self.found = READERS[format](self.folder) if self.result.files else []
        return sorted(read.number for read in self.found)

    @property
    def changes(self):
        return {each.invoice_number: each.kind for each in self.result.changes}


@pytest.fixture
def export(office):
    office.add({"a.pdf": bill(), "v.pdf": sale()})
    return Exports(office)


def test_new_gives_the_rest_after_files_move_and_the_index_is_rebuilt(office, export):
    assert export() == ["F-1", "V-1"]
    assert export.result.ready
    invented = {each.use: each.account for each in export.result.invented_accounts}
    assert set(invented.values()) == {account for read in export.found for account in read.postings}
    (office.folder / "a.pdf").rename(office.folder / "moved.pdf")
    for path in office.home.glob("index.db*"):
        path.unlink()
    office.add({"b.pdf": bill("F-2", 5000), "copy.pdf": bill(layout="grid")})
    assert export(new=True) == ["F-2"]
    assert (export.result.exported_before, export.changes) == (2, {})
    assert set(export.found[0].postings) < set(invented.values())
    second = export.result.decision
    assert (export(new=True), export.folder.exists(), export.result.decision) == ([], False, None)
    assert export("holded", new=True) == ["F-1", "F-2", "V-1"]
    office.inbox.undo(second)
    assert export(new=True, trial=True) == export(new=True) == ["F-2"]
    assert len(export()) == 3
    assert any("booked twice: 3" in notice for notice in export.result.notices)


def test_what_changed_or_went_is_listed_and_not_written_again(office, export):
    inbox = office.add({"b.pdf": bill("F-2", 5000), "c.pdf": bill("F-3", 7000)})
    export()
    inbox.record_decision("a.pdf", deductible=50)
    inbox.record_decision("b.pdf", fields={"invoice_number": "G-77"})
    (office.folder / "c.pdf").unlink()
    assert export(new=True) == []
    assert export.changes == {"F-1": "changed", "G-77": "changed", "F-3": "gone"}
    assert "IVA deducted 21.00 → 10.50" in export.result.changes[0].reason
    assert (export(quarter="2026-Q2", new=True), export.changes) == ([], {})
    export()
    assert (export(new=True), export.changes) == ([], {"F-3": "gone"})


def test_takings_are_known_again_when_their_sheet_grows_and_entries_need_no_file(office):
    days = ["Fecha;Base imponible;% IVA;Cuota IVA;Total", "01/07/2026;100,00;10;10,00;110,00"]
    inbox, export = office.add({"caja.csv": csv(*days)}), Exports(office)
    inbox.add_client(OWN, CLIENT.name, [office.folder])
    inbox.record_decision("caja.csv", as_="takings")
    inbox.enter(OWN, {"issue_date": "2026-08-01", "total": 550, "vat_rate": 10})
    inbox.enter(OWN, {"issue_date": "2026-08-02", "total": 294, "type": "social_security"})
    export()
    assert [read.total for read in export.found] == [11000, 55000, 29400]
    assert export.found[2].postings == {"64200000": 29400, "47600000": -29400}
    office.add({"caja.csv": csv(*days, "02/07/2026;100,00;10;10,00;110,00")})
    export(new=True)
    assert ([read.day for read in export.found], export.changes) == (["2026-07-02"], {})


def test_a_closed_quarter_is_as_filed_with_the_categories_of_today(office, export):
    inbox = office.inbox
    inbox.close_quarter(OWN, "2026-Q3")
    export(trial=True)
    assert export.result.missing_categories == 2
    inbox.record_decision("a.pdf", category="fuel", deductible=0)
    office.add({"late.pdf": sale("V-2"), "late purchase.pdf": bill("F-9", 300)})
    assert export() == ["F-1", "V-1"]
    assert [(read.on("628"), read.on("472")) for read in export.found if read.number == "F-1"] == [
        (10000, 2100)
    ]
    assert (export.result.missing_categories, export.result.excluded_counts) == (
        1,
        {"after_close": 1},
    )
    assert export(quarter="2026-Q4") == ["F-9"]


def test_what_waits_or_does_not_fit_is_listed_and_stays_new(office, export):
    office.add({"wrong.pdf": bill("F-2", total=99999), "long.pdf": bill("FE-2026-0001234", 300)})
    assert export("contasol") == ["F-1", "V-1"]
    listed = [(Path(each.path).name, each.code) for each in export.result.excluded]
    assert listed == [("long.pdf", "not_carried"), ("wrong.pdf", "needs_review")]
    assert (export.result.ready, export.result.blockers[0].code) == (False, "waiting")
    office.add({"wrong.pdf": bill("F-2", 400)})
    assert export("contasol", new=True) == ["F-2"]
    assert export.result.excluded_counts == {"not_carried": 1}
    assert [row["A"] for row in lettered(export.folder / "IVS.xlsx")] == [50003]
    with pytest.raises(FacturasError, match="would pass 99999"):
        export("contasol", first_number=99998)
    assert len(export("contasol", first_number=99997)) == 3


def test_a_file_that_fails_marks_nothing_and_leaves_no_other(office, export, monkeypatch):
    def full_at_the_second(path, tables, *rest):
        if "IVS" in tables:
            raise OSError(28, "No space left on device")
        write(path, tables, *rest)

    write = sheets.write_xlsx
    with monkeypatch.context() as patched, pytest.raises(FacturasError, match="No space"):
        patched.setattr(sheets, "write_xlsx", full_at_the_second)
        export("contasol")
    assert not export.folder.exists()
    assert office.inbox.decisions().decisions == []


def test_of_two_exports_at_once_only_one_is_kept(office, export, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(handover, "_record", record)
        office.inbox.export(office.place / "other", OWN, format="sage", new=True)
        return record(*arguments)

    record = handover._record
    monkeypatch.setattr(handover, "_record", overtaken)
    with pytest.raises(FacturasError, match="changed meanwhile"):
        export(new=True)
    assert not export.folder.exists()


def test_the_commands(office, export, run):
    (sheet := office.place / "plan.csv").write_bytes(CHART)
    assert "Would load 2 subaccounts of 9" in run(
        "accounts", sheet, "--own-tax-id", OWN, "--dry-run"
    )
    assert "2 new" in run("accounts", sheet, "--own-tax-id", OWN)
    assert office.inbox.load_accounts(sheet, OWN).decision is None
    command = ["export", office.folder, "--own-tax-id", OWN, "--quarter", "2026-Q3", "--output"]
    path = office.place / "SUENLACE.DAT"
    assert "--company-code" in run(*command, path, "--format", "a3", status=1)
    assert "go with --format" in run(*command, office.place / "a.csv", "--new", status=2)
    assert "ends in .dat" in run(*command, office.place / "a.csv", "--format", "a3", status=2)
    run("profile", OWN, "--year", 2026, "--company-code", 31)
    shown = run(*command, path, "--format", "a3")
    assert "Invented accounts" in shown and "477000021" in shown
    bought = next(read for read in READERS["a3"](office.place) if read.number == "F-1")
    assert bought.postings == {"410000007": -12100, "472000000": 2100, "629000000": 10000}
    assert "never overwritten" in run(*command, path, "--format", "a3", status=1)
    named = json.loads(run(*command, office.place / "3T.csv", "--format", "holded", "--json"))
    assert [Path(file["path"]).name for file in named["files"]] == ["3T.csv", "3T-ventas.csv"]
    assert "\nF-1;15/08/2026;" in Path(named["output_path"]).read_text(encoding="utf-8")
    assert "export holded" in run("decisions", office.folder)
    run("profile", OWN, "--year", 2026, "--account-digits", 8)
    assert "Load the right list" in run(*command, office.place / "x", "--format", "sage", status=1)


def test_exports_among_the_invoices_are_no_documents(office, export):
    inbox = office.add({"b.pdf": bill("F-2", 300, issuer=Party("Otra, S.L.", "B99900029"))})
    inbox.set_profile(OWN, 2026, company_code=1)
    before = office.vat().model_dump(exclude={"index"})
    for format in READERS:
        assert inbox.export_accounting(format, format, OWN).files
    assert office.vat().model_dump(exclude={"index"}) == before
    with pytest.raises(UsageError, match="would be read as one more"):
        inbox.export_accounting("3T.csv", "holded", OWN)


def test_a_tool_records_an_export_only_if_it_may_decide(office, export):
    asked = {"format": "sage", "own_tax_id": OWN, "year": 2026, "new": True}
    server = Stdio(office, office.folder)
    assert "There is no tool" in server.error("export_accounting", output_path="a", **asked)
    assert "allowed" in server.error("try_accounting_export", output_path="../a", **asked)
    assert server.call("try_accounting_export", output_path="a", **asked)["decision"] is None
    assert office.inbox.decisions().decisions == []
    office.put("plan.csv", CHART)
    server = Stdio(office, office.folder, "--allow-decisions")
    assert server.call("load_accounts", path="plan.csv", own_tax_id=OWN)["new"] == 2
    entries = [server.call("export_accounting", output_path=n, **asked)["entries"] for n in "bc"]
    assert entries == [2, 0]
    assert office.vat().ready
