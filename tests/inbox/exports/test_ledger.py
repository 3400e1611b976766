"""AEAT's ledger, read back as Pre303 reads it."""

from collections import Counter

import pytest
from openpyxl import load_workbook

from examples.paper import Party
from facturas import FacturasError
from tests.inbox.worked_quarter import BREZO, worked_quarter
from tests.papers import CLIENT, bill, sale


def boxes_by_aeats_mapping(book, period):
    boxes = Counter()

    def add(pair, *amounts):
        boxes.update(dict(zip(pair.split(), amounts, strict=False)))

    def rows(sheet):
        found = (
            {cell.column_letter: cell.value for cell in row}
            for row in book[sheet].iter_rows(min_row=4)
        )
        return [row for row in found if row["B"] == period]

    for r in rows("EXPEDIDAS"):
        untaxed = {"E5": "59", "E2": "60"}.get(r["T"])
        add(
            untaxed
            or ("14 15" if r["F"][0] == "R" else {4: "01 03", 10: "04 06", 21: "07 09"}[r["W"]]),
            r["V"],
            r["X"],
        )
        add({5.2: "22 24", 0.5: "168 170", None: ""}[r["Y"]], r["V"], r["Z"])
    for r in rows("RECIBIDAS"):
        add("10 11" if r["T"] == "09" else "12 13" if r["V"] == "S" else "", r["AA"], r["AC"])
        add(
            "40 41" if r["F"][0] == "R" else "36 37" if r["T"] == "09" else "28 29",
            r["AA"],
            r["AD"],
        )
    return {box: round(amount, 2) for box, amount in boxes.items()}


def test_the_ledger_sums_back_to_the_draft_303(office):
    inbox = office.add(worked_quarter())
    with pytest.raises(FacturasError, match=f"facturas clients add {BREZO} --name NAME --activity"):
        inbox.export_ledger("libros.xlsx", BREZO, "2026-Q3")
    inbox.add_client(BREZO, "Brezo", activity="A03 612.1")
    book = load_workbook(inbox.export_ledger("libros.xlsx", BREZO, "2026-Q3").output_path)
    assert [(sheet.title, sheet.max_column) for sheet in book] == [
        ("EXPEDIDAS", 36),
        ("RECIBIDAS", 42),
    ]
    assert [cell.value for cell in book["RECIBIDAS"][4][:6]] == [
        2026,
        "2T",
        "A",
        "03",
        "6121",
        "F1",
    ]
    for period, quarter in (("2T", "2026-Q2"), ("3T", "2026-Q3")):
        sums = ("27", "45", "46", "64", "66", "110", "78", "87", "69", "71", "72")
        assert boxes_by_aeats_mapping(book, period) == {
            k: v for k, v in inbox.tax_return(303, BREZO, quarter).boxes.items() if k not in sums
        }


def test_it_names_the_rows_that_aeat_would_refuse_and_says_whether_it_is_ready(office, run):
    inbox = office.add({"a.pdf": bill(), "b.pdf": sale()})
    inbox.add_client(CLIENT.tax_id, CLIENT.name, activity="A036533")
    ordinary = inbox.export_ledger("a.xlsx", CLIENT.tax_id, "2026-Q3")
    assert (ordinary.ready, ordinary.warnings) == (True, [])
    buyer = Party("Imaginary Inc.", "", ("1 Example Street", "Dover, DE 19901", "Estados Unidos"))
    abroad = sale("V-2", 400000, buyer, rate=0, notes=["No sujeta a IVA"])
    office.add({"us.pdf": abroad, "wrong.pdf": bill("F-2", total=1)})
    result = inbox.export_ledger("b.xlsx", CLIENT.tax_id, "2026-Q3")
    assert (result.ready, [blocker.code for blocker in result.blockers]) == (False, ["waiting"])
    assert [(w.path[-6:], w.code) for w in result.warnings] == [("us.pdf", "buyer_id")]
    row = {c.column_letter: c.value for c in load_workbook(result.output_path)["EXPEDIDAS"][5]}
    assert [row[column] for column in "FNOST"] == ["F1", "06", "US", "N2", None]
    printed = run(
        *("ledger", office.folder, "--own-tax-id", CLIENT.tax_id, "--quarter", "2026-Q3"),
        *("--output", office.place / "c.xlsx"),
    )
    assert "not ready" in printed.splitlines()[0].lower() and "requires an id" in printed
