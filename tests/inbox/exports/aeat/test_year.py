"""From invoices and payslips on disk to the files, as a user gets there."""

import os
import re
import shlex
from pathlib import Path

import pytest
from retrofix import aeat303
from retrofix.record import Record

from examples.paper import Item, Party
from facturas.domain.errors import FacturasError, UsageError
from tests.books.returns.stated import ADDRESS, ANA, LUIS, NOA, SHOP
from tests.papers import CLIENT, SUPPLIER, bill, sale
from tests.payslips import payslip

ID = CLIENT.tax_id
LAWYER = Party("Ana Prueba Sol", ANA, ("Calle Larga, 2", "41001 Sevilla"))
LANDLORD = Party("Luis Paz Mora", LUIS, ())
IRISH = Party("Madeup Cloud Ltd", "IE9990008U", ("1 Fiction Quay", "Dublin 2, Ireland"))
EU = {"recipient": IRISH, "rate": 0, "notes": ["Entrega intracomunitaria exenta, art. 25 LIVA"]}


def fee(number, day, irpf=15):
    return bill(number, 100000, day, LAWYER, irpf=irpf)


def data_blocker(answer):
    return " ".join(blocker.detail for blocker in answer.blockers if blocker.code == "data")


def test_the_190_is_squared_against_a_closed_111_with_its_payslips(office):
    months = {"octubre": 10, "noviembre": 11, "diciembre": 12}
    slips = {f"n{n}.txt": payslip(f"{name} de 2026").encode() for name, n in months.items()}
    inbox = office.add({"f1.pdf": fee("F-1", "2026-10-05"), **slips})
    quarter = inbox.tax_return(111, ID, "2026-Q4")
    assert quarter.ready
    assert quarter.boxes == {"01": 1, "07": 1, "02": 4800, "03": 480, "08": 1000, "09": 150} | {
        "28": 630,
        "30": 630,
    }
    inbox.close_quarter(ID, "2026-Q4")
    office.add({"f2.pdf": fee("F-2", "2026-11-05", irpf=7)})
    assert inbox.tax_return(111, ID, "2026-Q4").boxes == quarter.boxes
    year = inbox.tax_return(190, ID, year=2026)
    assert [(d.box, d.amount, d.invoice_number) for d in year.differences] == [
        ("08", 1000, "F-2"),
        ("09", 70, "F-2"),
    ]
    assert f"facturas payee {ANA} --own-tax-id {ID} --key G03|" in data_blocker(year)
    inbox.set_payee(ANA, ID, key="G03", name="Prueba Sol, Ana")
    said = inbox.set_payee(NOA, ID, province="Madrid", birth_year=1990, family=3, contract=1)
    written = inbox.export_return("año.190", 190, ID, year=2026)
    assert (written.ready, written.boxes) == (True, {"01": 3, "02": 6800, "03": 700})
    assert [w.code for w in written.warnings] == ["design_not_seen", "name_order", "no_contact"]
    rows = (office.folder / "año.190").read_bytes().split(b"\r\n")[1:-1]
    assert [(row[35:49], row[75:80]) for row in rows] == [
        (b"NOA PRUEBA REY", b"28A00"),
        (b"PRUEBA SOL ANA", b"41G01"),
        (b"PRUEBA SOL ANA", b"41G03"),
    ]
    assert inbox.tax_return(190, ID, year=2026).ready  # its own file is no unread invoice
    inbox.undo(said.decision.number)
    assert NOA in data_blocker(inbox.tax_return(190, ID, year=2026))


def test_the_commands_that_a_blocker_gives_make_the_180_ready(office):
    items = [Item(f"Alquiler del local, ref. catastral {SHOP}", 90000)]
    office.add({"a.pdf": bill(issuer=LANDLORD, irpf=19, items=items)})
    output = office.place / "180"
    command = "modelo", 180, office.folder, "--own-tax-id", ID, "--year", 2026, "--output", output
    refusal = office.run(*command, status=1).stderr
    assert not output.exists()
    answers = {"--province": "Lugo"} | {f"--{n.replace('_', '-')}": v for n, v in ADDRESS.items()}
    for asked in re.findall("`facturas (.*?)`", refusal):
        words = shlex.split(asked)
        office.run(
            *(answers.get(before, word) for before, word in zip(["", *words], words, strict=False))
        )
    assert "follows that for 2023" in office.run(*command).stdout
    row = output.read_bytes().split(b"\r\n")[1].decode()
    assert (row[75:77], row[92:134]) == ("27", f"1900000000001710000001{SHOP}")


def test_a_303_is_written_once_and_inside_the_folders_and_if_not_ready_only_on_request(office):
    inbox = office.add({"c.pdf": bill()})
    with pytest.raises(FacturasError, match=r"not ready.*\(no_sales\)"):
        inbox.export_return("a.txt", 303, ID, "2026-Q3")
    forced = inbox.export_return("a.txt", 303, ID, "2026-Q3", force=True)
    assert (forced.ready, forced.warnings[0].code) == (False, "forced")
    office.add({"v.pdf": sale(cents=50000)})
    written = inbox.export_return("b.303", 303, ID, "2026-Q3")
    assert (written.ready, written.warnings, written.boxes["71"]) == (True, [], 84)
    text = (office.folder / "b.303").read_text(encoding="iso-8859-1")
    assert Record.extract(text[328 + 1581 :], aeat303.GENERAL_RECORD).liquidation_result == 84
    assert text[328 + 12 : 328 + 38] == f"I{ID}GESTORIA DEMO SL"
    for path, why in (
        ("b.303", "never overwritten"),
        ("../c.303", "allowed"),
        ("c.sh", "must end"),
    ):
        with pytest.raises(FacturasError, match=why):
            inbox.export_return(path, 303, ID, "2026-Q3")
    with pytest.raises(UsageError, match="for a quarter or a month"):
        inbox.export_return("c.303", 303, ID, year=2026)
    with pytest.raises(UsageError, match="no file for modelo 390"):
        inbox.export_return("c.390", 390, ID, year=2026)
    inbox.set_profile(ID, 2026, monthly=True)
    with pytest.raises(FacturasError, match="has no box 110"):
        inbox.export_return("c.303", 303, ID, "2026-Q3")
    inbox.set_profile(ID, 2026, scheme="surcharge")
    with pytest.raises(FacturasError, match="files no modelo 303"):
        inbox.export_return("c.303", 303, ID, "2026-Q3", force=True)
    assert sorted(os.listdir(office.folder)) == ["a.txt", "b.303", "c.pdf", "v.pdf"]


def test_a_credit_note_finds_its_original_in_an_earlier_349(office):
    note = {"title": "FACTURA RECTIFICATIVA", "details": [("Factura rectificada", "V-1")]}
    inbox = office.add(
        {
            "v.pdf": sale("V-1", 100000, day="2026-05-01", **EU),
            "r.pdf": sale("R-1", -20000, **EU, **note),
        }
    )
    (row,) = inbox.export_return("a.349", 349, ID, "2026-Q3").rows
    assert (row.amount, row.parts["before"], row.details) == (800, 1000, {"corrects": "2026-Q2"})


def test_the_347_s_file_has_the_cash_basis_as_accrued_and_as_paid(office):
    cash = bill(cents=400000, day="2026-12-01", notes=["Régimen especial del criterio de caja"])
    inbox = office.add({"c.pdf": cash, "v.pdf": sale()})
    inbox.record_decision("c.pdf", paid="2026-12-31")
    (row,) = inbox.export_return("a.347", 347, ID, year=2026).rows
    assert (row.id, row.details) == (f"A:{SUPPLIER.tax_id}:cash_basis", {"province": "28"})
    inbox.record_decision("c.pdf", paid="2027-01-01")
    for year, amounts in ((2026, [484000, 0]), (2027, [0, 484000])):
        path = inbox.export_return(f"{year}.347", 347, ID, year=year, force=True).path
        _, party = Path(path).read_text(encoding="latin-1").splitlines()
        assert [int(party[82:98]), int(party[283:299])] == amounts


def test_payroll_totals_that_were_entered_are_in_the_111_and_the_190_asks_for_their_employees(
    office,
):
    inbox = office.add({"v.pdf": sale()})
    for month in (10, 11, 12):
        totals = {"base_amount": 3000, "irpf_amount": 300, "employees": 2}
        inbox.enter(ID, {"type": "payroll", "issue_date": f"2026-{month}-28", **totals})
    boxes = inbox.tax_return(111, ID, "2026-Q4").boxes
    assert [boxes[box] for box in ("01", "02", "03", "30")] == [2, 9000, 900, 900]
    assert "--year 2026 --employee ID" in data_blocker(inbox.tax_return(190, ID, year=2026))
