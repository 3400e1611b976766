import csv
import os
from datetime import datetime
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from examples.paper import Item, Party
from facturas import FacturasError
from facturas.inbox.exports import rows as exported_rows
from tests.inbox.worked_quarter import BREZO, worked_quarter
from tests.papers import CLIENT, bill, sale

AWKWARD = Party("Muñoz; Peña e Hijos, S.L.", "B12345674")


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def test_csv_is_as_a_spanish_spreadsheet_wants_it(office):
    inbox = office.add({"a.pdf": bill("R-1", -3000, issuer=AWKWARD), "b.pdf": b""})
    result = inbox.export_csv("all.csv")
    data = (office.folder / "all.csv").read_bytes()
    columns = (
        "path;type;status;invoice_number;issue_date;issuer_tax_id;"
        "recipient_tax_id;base_amount;vat_total;irpf_amount;total;failed_checks;"
    )
    assert (
        data.startswith(columns.encode("utf-8-sig"))
        and data.count(b"\r\n") == data.count(b"\n") == 3
    )
    row = rows_of(result.output_path)[0]
    assert (row["total"], row["issuer_name"], result.by_status) == (
        "-36,30",
        AWKWARD.name,
        {"ok": 1, "unreadable": 1},
    )
    assert os.name == "nt" or os.stat(result.output_path).st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["=1+1", "+34", "-2", "@SUM(A1)"])
def test_text_never_becomes_a_formula(office, name):
    inbox = office.add({"a.pdf": bill()})
    inbox.record_decision("a.pdf", fields={"issuer_name": name})
    assert rows_of(inbox.export_csv("a.csv").output_path)[0]["issuer_name"] == "'" + name
    cell = load_workbook(inbox.export(office.place / "a.xlsx").output_path).active["N2"]
    assert (cell.value, cell.data_type) == (name, "s")


def test_xlsx_keeps_numbers_as_text_dates_as_dates_and_amounts_as_numbers(office):
    numbers = ["26100000004471920385", "000482", "12/26"]
    inbox = office.add(
        {f"{n}.pdf": bill(number, -3000, issuer=AWKWARD) for n, number in enumerate(numbers)}
    )
    sheet = load_workbook(
        inbox.export(office.place / "a.xlsx", CLIENT.tax_id, "2026-Q3").output_path
    ).active
    found = [
        (row[3], row[4], row[10], row[13]) for row in sheet.iter_rows(min_row=2, values_only=True)
    ]
    assert found == [(number, datetime(2026, 8, 15), -36.3, AWKWARD.name) for number in numbers]


def test_a_clients_export_has_each_invoice_once_and_sums_by_rate(office):
    two_rates = bill(items=[Item("a", 10000), Item("b", 5000, 10)], irpf=15)
    inbox = office.add(
        {"a.pdf": two_rates, "copy.pdf": two_rates, "spring.pdf": bill("F-2", day="2026-04-01")}
    )
    result = inbox.export(office.place / "a.csv", CLIENT.tax_id, "2026-Q3", by_rate=True)
    found = [
        (r["vat_rate"], r["vat_total"], r["irpf_amount"], r["total"], r["direction"])
        for r in rows_of(result.output_path)
    ]
    assert found == [
        ("21,00", "21,00", "22,50", "153,50", "received"),
        ("10,00", "5,00", "", "", "received"),
    ]
    assert result.excluded_counts == {"duplicate": 1}


@pytest.mark.parametrize("by_rate", [False, True])
def test_a_clients_export_sums_to_the_summary(office, by_rate):
    inbox = office.add(worked_quarter())
    bought = next(d for d in office.vat(tax_id=BREZO).included if "self_assessed" in d.notes)
    inbox.record_decision(bought.path, deductible=33)
    rows = rows_of(
        inbox.export(office.place / "a.csv", BREZO, "2026-Q3", by_rate=by_rate).output_path
    )
    summary = office.vat(tax_id=BREZO)
    expected = {
        "accrued_base": summary.repercutido.base_amount,
        "accrued_vat": summary.repercutido.vat_amount,
        "deductible_base": summary.soportado.base_amount,
        "deductible_vat": summary.soportado.vat_amount,
        "net_vat": summary.net_vat,
    }
    assert expected == {
        column: float(sum(Decimal(row[column].replace(",", ".") or 0) for row in rows))
        for column in expected
    }


def test_a_clients_export_says_whether_it_is_ready(office):
    def exported(name, *whose):
        result = office.inbox.export(office.place / name, *whose)
        return result.ready, [blocker.code for blocker in result.blockers]

    office.add({"a.pdf": bill()})
    assert exported("a.csv", CLIENT.tax_id, "2026-Q3") == (False, ["no_sales"])
    assert exported("all.csv") == (None, [])
    office.add({"b.pdf": sale()})
    assert exported("b.csv", CLIENT.tax_id, "2026-Q3") == (True, [])


def test_nothing_is_overwritten_or_left_half_written(office, monkeypatch):
    inbox = office.add({"a.pdf": bill(), "old.csv": b"mine"})
    with pytest.raises(FacturasError, match="never overwritten"):
        inbox.export_csv("old.csv")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(exported_rows, "_cells", full_disk)
    with pytest.raises(FacturasError, match="No space left"):
        inbox.export_csv("new.csv")
    assert sorted(os.listdir(office.folder)) == ["a.pdf", "old.csv"]


def test_our_own_exports_are_not_taken_for_documents(office):
    inbox = office.add({"a.pdf": bill()})
    inbox.export_csv("a.csv")
    inbox.export(office.folder / "a.xlsx")
    scan = inbox.scan_folder()
    assert (scan.total_documents, scan.counts.unsupported, office.codes()) == (1, 0, {})
