"""A sole trader's year, from invoices to modelo 130, its file and the unified ledger."""

from collections import Counter
from decimal import Decimal

import openpyxl
import pytest

from examples.paper import Item, Party
from facturas.domain.errors import FacturasError, UsageError
from tests.inbox.years import DAYS, QUARTERS, boxes, held, said
from tests.papers import CLIENT, OTHER, bill

ANA = Party("Ana Prueba Ficticia", "99900003D")
ID = ANA.tax_id
Q1, Q2, _, Q4 = QUARTERS
NAMED = ("01", "02", "03", "04", "05", "06", "07", "12", "13", "15", "19")


def sale(name, euros, day, **changes):
    return {f"{name}.pdf": bill(name.upper(), euros * 100, day, ANA, OTHER, **changes)}


def purchase(name, euros, day, recipient=ANA, **changes):
    return {f"{name}.pdf": bill(name.upper(), euros * 100, day, recipient=recipient, **changes)}


def pay(inbox, day, total=900, **fields):
    return inbox.enter(
        ID, {"issue_date": day, "total": total} | (fields or {"type": "social_security"})
    )


def trader(office, files, **profile):
    inbox = office.add(files)
    inbox.add_client(ID, ANA.name, [office.folder], "A05731")
    names = {"surnames": "Prueba Ficticia", "given_name": "Ana"}
    usual = {"income_tax": "simplified", "previous_income": 10_500}
    inbox.set_profile(ID, 2026, **names | usual | profile)
    return inbox


def half_year(office, withheld_on=4_000):
    """Income of 10,000 and 14,000, with expenses of 4,000 and 5,000."""
    files = sale("v-1", withheld_on, DAYS[0], irpf=15) | sale("v-2", 10_000 - withheld_on, DAYS[0])
    files |= sale("v-3", 6_000, DAYS[1], irpf=15) | sale("v-4", 8_000, DAYS[1])
    inbox = trader(
        office, files | purchase("c-1", 3_100, DAYS[0]) | purchase("c-2", 3_900, DAYS[1])
    )
    inbox.record_decision("c-1.pdf", category="stock", applies_to="supplier")
    pay(inbox, "2026-03-31")
    pay(inbox, "2026-06-30", category="social_security")
    pay(inbox, "2026-06-30", 200, type="depreciation")
    return inbox


def page_of(inbox, path, quarter):
    inbox.export_return(path, 130, ID, quarter, anywhere=True)
    text = path.read_bytes().decode("iso-8859-1")
    tag = f"T13002026{quarter[-1]}T0000>"
    assert (text[:328], text[928:]) == (f"<{tag}<AUX>{' ' * 300}</AUX>", f"</{tag}")
    return text[328:928]


def rows_of(inbox, path, quarter):
    result = inbox.export_unified_ledger(path, ID, quarter, anywhere=True)
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["EXPEDIDAS_INGRESOS", "RECIBIDAS_GASTOS"]
    assert [sheet.max_column for sheet in book] == [36, 42]
    issued, received = (
        [{cell.column_letter: cell.value for cell in row} for row in sheet.iter_rows(min_row=4)]
        for sheet in book
    )
    # AEAT's validations 13 and 33.
    assert all(row["G"] in (None, "I05") or row["H"] == row["V"] for row in issued)
    assert all(row["G"] in (None, "G25") or abs(row["H"]) <= abs(row["AA"]) for row in received)
    assert not any(row["AD"] for row in received if row["G"] == "G25" and row["F"] != "SF")
    return result, issued, received


def total(rows, column):
    return float(sum(Decimal(str(row[column] or 0)) for row in rows))


def by_concept(rows):
    return {
        code: total([r for r in rows if r["G"] == code], "H") for code in {r["G"] for r in rows}
    }


def test_two_quarters_from_invoices_to_boxes_and_file(office):
    inbox = half_year(office)
    first, second = (inbox.tax_return(130, ID, quarter) for quarter in (Q1, Q2))
    assert boxes(first, *NAMED) == [10_000, 4_300, 5_700, 1_140, 0, 600, 540, 540, 50, 0, 490]
    assert boxes(second, *NAMED) == [24_000, 9_750, 14_250, 2_850, 540, 1_500, 810, 810, 50, 0, 760]
    assert (held(first), held(second)) == ({}, {})
    assert (len(first.documents), first.out_of_period, first.not_invoices) == (4, 5, 0)
    assert (len(second.documents), second.out_of_period, second.not_invoices) == (9, 0, 0)
    assert len(inbox.tax_return(130, ID, Q2, box="06").documents) == 2
    # The costs move no IVA figure, and are in what was spent.
    assert office.vat(Q2, ID).net_vat == 2_121
    assert inbox.totals(ID, quarter=Q2, by="category").base_amount == 5_000
    # By the positions of AEAT's design: box n starts at 109 + 17 x (n - 1).
    figures = [
        24_000,
        9_750,
        14_250,
        2_850,
        540,
        1_500,
        810,
        0,
        0,
        0,
        0,
        810,
        50,
        760,
        0,
        0,
        760,
        0,
        760,
    ]
    assert page_of(inbox, office.place / "130.txt", Q2) == (
        f"<T13001000> I{ID}{'PRUEBA FICTICIA':60}{'ANA':20}20262T"
        + "".join(f"{euros * 100:017}" for euros in figures)
        + f"{'':157}</T13001000>"
    )
    (row,) = inbox.clients_overview(Q4).clients
    assert [f.due for f in row.forms if f.form == "130"] == ["2027-02-01"]  # the 30th is a Saturday


def test_a_negative_first_quarter_is_taken_off_the_second(office):
    inbox = half_year(office, withheld_on=8_000)
    assert boxes(inbox.tax_return(130, ID, Q1), "06", "07", "12", "19") == [1_200, -60, 0, -50]
    assert boxes(inbox.tax_return(130, ID, Q2), "05", "07", "15", "19") == [0, 750, 50, 650]
    page = page_of(inbox, office.place / "130.txt", Q1)
    assert (page[12], page[210:227], page[414:431]) == ("B", f"N{6000:016}", f"N{5000:016}")


def test_a_close_freezes_it_and_the_next_quarter_makes_up(office):
    inbox = half_year(office)
    assert inbox.close_quarter(ID, Q1).ready
    office.add(sale("v-9", 1_000, DAYS[0]) | purchase("c-9", 200, DAYS[0]))
    first, second = (inbox.tax_return(130, ID, quarter) for quarter in (Q1, Q2))
    assert (first.closed, first.boxes["19"], first.excluded_counts) == (True, 490, {"next_130": 1})
    assert "680.00" in said(first)["130_moved"]
    assert (second.closed, boxes(second, "01", "02", "05")) == (False, [25_000, 9_990, 540])
    assert inbox.list_filed(130, ID, Q1).returns[0].boxes["07"] == 540
    inbox.record_filed(130, ID, {"7": 500, "19": 450}, Q1)
    assert inbox.tax_return(130, ID, Q2).boxes["05"] == 500
    result, issued, _ = rows_of(inbox, office.place / "t.xlsx", Q2)
    assert (total(issued, "H"), result.changes_since_close) == (25_000, 1)


def test_it_waits_for_what_it_lacks(office):
    files = sale("v-1", 1_000, DAYS[0]) | sale("v-2", 1_000, DAYS[1])
    inbox = office.add(
        files | purchase("c-1", 100, DAYS[0], total=99_900) | {"1T 2026/caja.rar": b"Rar!"}
    )
    inbox.add_client(ID, ANA.name, [office.folder])
    unknown = inbox.tax_return(130, ID, Q2)
    assert (unknown.boxes, "--income-tax" in held(unknown)["data"]) == ({}, True)
    inbox.set_profile(ID, 2026, income_tax="Directa normal")
    with pytest.raises(FacturasError, match="--previous-income"):
        inbox.export_return(office.place / "130.txt", 130, ID, Q2, force=True, anywhere=True)
    inbox.set_profile(ID, 2026, first_year=True)
    found = held(inbox.tax_return(130, ID, Q2))
    assert found.keys() == {"waiting", "unread", "data"}
    assert "2026-Q1, 2026-Q2" in found["data"]
    with pytest.raises(FacturasError, match="social security"):
        inbox.dismiss_blocker("data", ID, Q2)
    # What was answered for the first quarter is not asked again for the second.
    inbox.dismiss_blocker("waiting", ID, Q1)
    inbox.dismiss_blocker("unread", ID, Q1)
    inbox.set_profile(ID, 2026, social_security=False)
    assert held(inbox.tax_return(130, ID, Q2)) == {}
    with pytest.raises(UsageError, match="2026-Q4"):
        inbox.tax_return(130, ID, year=2026)


def test_a_company_gets_no_figure_and_no_file(office):
    inbox, own = office.add({"a.pdf": bill()}), CLIENT.tax_id
    draft = inbox.tax_return(130, own, "2026-Q3")
    assert (draft.boxes, "modelo 202" in held(draft)["scheme"]) == ({}, True)
    for refused in (
        lambda: inbox.set_profile(own, 2026, income_tax="normal"),
        lambda: inbox.export_return(office.folder / "a.130", 130, own, "2026-Q3", force=True),
        lambda: inbox.export_unified_ledger(office.folder / "a.xlsx", own, "2026-Q3"),
    ):
        with pytest.raises(FacturasError, match="not a person"):
            refused()
    assert [path.name for path in office.folder.iterdir()] == ["a.pdf"]


def test_the_ledger_adds_up_to_the_130_and_the_303(office):
    day = DAYS[3]
    rent = [Item("Alquiler del local", 50_000)]
    files = sale("v-1", 10_000, day, irpf=15) | sale("v-2", 0, day, irpf=19, items=rent)
    files |= (
        purchase("c-0", 1_000, DAYS[2]) | purchase("c-1", 1_000, day) | purchase("m-1", 4_000, day)
    )
    files |= purchase("g-1", 200, day) | purchase("i-1", 100, day, tax="IGIC", rate=7)
    files |= purchase("t-1", 10, day, None, title="FACTURA SIMPLIFICADA")
    profile = {"first_year": True, "previous_income": None, "prorrata": 80, "final_prorrata": 90}
    inbox = trader(office, files, **profile)
    inbox.record_decision(office.folder / "m-1.pdf", capital_good=True)
    inbox.record_decision(office.folder / "g-1.pdf", deductible=50, irpf_share=50, category="fuel")
    inbox.record_decision(office.folder / "t-1.pdf", irpf_share=100, category="travel")
    pay(inbox, "2026-09-30", 0)
    pay(inbox, "2026-12-20")
    pay(inbox, "2026-12-20", 600, category="staff_social_security")
    inbox.record_payroll(ID, 2_000, withheld=100, people=1, quarter=Q4)
    result, issued, received = rows_of(inbox, office.place / "t.xlsx", Q4)
    # G25: 42 and 21 by the prorrata, 2.10 of the car, 7 of IGIC, 2.10 of the ticket, less 21 in box 44.
    expenses = {
        "G37": 2_100,
        "G18": 100,
        "G22": 10,
        "G25": 53.20,
        "G45": 900,
        "G05": 600,
        "G04": 2_000,
    }
    assert by_concept(received) == expenses | {None: 0}
    assert by_concept(issued) == {"I01": 10_000, None: 0}
    assert (result.income, result.expenses, result.withheld) == (10_000, 5_763.20, 1_500)
    assert (held(result), result.warning_counts) == ({}, {})
    assert boxes(inbox.tax_return(130, ID, Q4), "01", "02", "06") == [
        10_000,
        5_975.04,
        total(issued, "AF"),
    ]
    iva = inbox.tax_return(303, ID, Q4)
    last = [row for row in received if row["B"] == "4T"]
    assert [total(issued, "X"), total(last, "AD")] == boxes(iva, "27", "45") == [2_205, 984.90]
    apart = [row["N"] for row in received if row["F"] == "SF"]
    assert apart == ["SF-1", "SF-2", "SF-3", "SF-4"]
    assert Counter(row["F"] for row in received)["F2"] == 2  # the ticket, and its IVA


def test_the_ledger_waits_for_what_holds_back_the_iva_alone(office):
    machine = [Item("Maquinaria de envasado", 800_000)]
    files = sale("v-1", 1_000, DAYS[0]) | purchase("m-1", 0, DAYS[0], items=machine)
    inbox = trader(office, files, social_security=False)
    inbox.record_decision(office.folder / "m-1.pdf", irpf_share=0)
    assert inbox.tax_return(130, ID, Q1).ready
    assert "capital good" in held(rows_of(inbox, office.place / "t.xlsx", Q1)[0])["scheme"]


def test_a_retailers_ledger(office):
    stock = [Item("Mercadería", 100_000, 21, 5.2)]
    inbox = trader(office, purchase("c-1", 0, DAYS[0], items=stock), scheme="surcharge")
    inbox.enter(ID, {"issue_date": DAYS[0], "total": 2_420, "vat_rate": 21})
    pay(inbox, "2026-03-31")
    result, issued, received = rows_of(inbox, office.place / "t.xlsx", Q1)
    assert by_concept(issued) == {"I01": 2_000, "I05": 420}
    assert by_concept(received) == {"G01": 1_000, "G25": 262, "G45": 900}
    assert ({row["R"] for row in issued}, received[0]["T"], total(received, "AD")) == (
        {"18"},
        "18",
        0,
    )
    draft = inbox.tax_return(130, ID, Q1)
    assert (boxes(draft, "01", "02"), held(draft), result.ready) == ([2_420, 2_174.90], {}, True)


def test_an_entered_cost_is_corrected_excluded_and_rebuilt(office):
    inbox = trader(office, sale("v-1", 5_000, DAYS[0]), income_tax="normal")

    def spent():
        return inbox.tax_return(130, ID, Q1).boxes["02"]

    path = pay(inbox, "31/03/2026", "1.200,50", type="depreciation").document.path
    assert spent() == 1_200.50
    inbox.record_decision(path, fields={"base_amount": 800})
    inbox.record_decision(path, irpf_share=50)
    assert spent() == 400
    inbox.record_decision(path, category="social_security")
    office.home.joinpath("index.db").unlink()
    assert (spent(), inbox.tax_return(130, ID, Q1).ready) == (400, True)
    inbox.record_decision(path, exclude=True)
    assert spent() == 0
    fuel = {"issuer_tax_id": OTHER.tax_id, "invoice_number": "9", "vat_rate": 21}
    pay(inbox, DAYS[0], 121, category="Combustible", **fuel)
    (group,) = inbox.totals(ID, quarter=Q1, by="category").groups
    assert (group.key, group.proposed, spent()) == ("fuel", 0, 100)
    for fields, words in (
        ({"type": "social_security", "vat_rate": 21}, "has only"),
        ({"type": "expense"}, "category"),
        ({"category": "wages"}, "type=payroll"),
        ({"category": "fuel", "vat_rate": 21}, "is an expense"),
        ({"type": "depreciation", "category": "sales"}, "is an income"),
        ({"category": "toys"}, "no category"),
    ):
        with pytest.raises(UsageError, match=words):
            pay(inbox, DAYS[0], **fields)
