"""Totals, modelo 130, the unified ledger and the exports agree on what each expense is."""

from pathlib import Path

import pytest

from facturas.domain.errors import UsageError
from tests.inbox.exports.programs.readers import READERS
from tests.inbox.test_income_tax import ANA, ID, Q1, Q2, pay, rows_of, total, trader
from tests.papers import SUPPLIER
from tests.statements import Move, statement


def paper(number, day, base, item="Concepto", title="FACTURA", note=""):
    buyer = "" if "SIMPLIFICADA" in title else f"Cliente: {ANA.name}\nNIF: {ID}"
    amounts = (f"{base * percent / 100:.2f} €".replace(".", ",") for percent in (100, 21, 121))
    net, iva, gross = amounts
    text = f"""{title}\n{SUPPLIER.name}\nNIF: {SUPPLIER.tax_id}\n
Número de factura: {number}\nFecha: {day}\n\n{buyer}\n
Descripción                      Importe\n{item}          {net}\n
Base imponible: {net}\nIVA 21%: {iva}\nTotal factura: {gross}\n{note}\n"""
    return {f"{number}.txt": text.encode()}


TICKET = paper("T-55", "12/02/2026", 100, title="FACTURA SIMPLIFICADA")
CREDIT = paper(
    "R-1", "12/03/2026", -200, title="FACTURA RECTIFICATIVA", note="Rectifica la factura P-1"
)


def books(office, files):
    profile = {"income_tax": "normal", "social_security": False, "company_code": 3}
    return trader(office, files, **profile)


def expenses(inbox, quarter=Q1):
    draft = inbox.tax_return(130, ID, quarter)
    return draft.boxes["02"], [
        says for b in draft.blockers for says, _ in b.subjects if "130" in says
    ]


def exported(office, name, quarter=Q1, format="sage", **options):
    result = office.inbox.export(office.place / name, ID, quarter, format=format, **options)
    found = READERS[format](office.place / name)
    return result, lambda account: sum(read.on(account) for read in found) / 100


@pytest.mark.parametrize(
    ("day", "note", "quarter"),
    [
        ("12/02/2026", "", Q1),
        ("14/04/2026", "Factura emitida en sustitución de la factura simplificada T-55", Q2),
    ],
)
def test_an_invoice_replaces_its_ticket(office, day, note, quarter):
    inbox = books(office, TICKET | paper("P-0", "02/01/2026", 10))
    inbox.record_decision("P-0.txt", irpf_share=0, category="office")
    inbox.record_decision("T-55.txt", irpf_share=100)
    assert (expenses(inbox)[0], exported(office, "first")[1]("6")) == (121, 131)
    office.add(paper("F-10", day, 100, note=note))
    spent = inbox.totals(ID, "category", year=2026)
    assert (spent.total, spent.excluded_counts) == (133.1, {"replaced": 1})
    assert expenses(inbox, quarter) == (100, [])
    result, on = exported(office, "second", quarter, new=True)
    assert (on("6"), [(c.invoice_number, c.kind) for c in result.changes]) == (
        100,
        [("T-55", "gone")],
    )
    assert [read.number for read in READERS["sage"](office.place / "second")] == ["F-10"]
    assert any("from 3 to 3" in notice for notice in result.notices)


def test_the_same_total_on_another_day_counts_and_is_asked_about(office):
    inbox = books(office, TICKET | paper("F-10", "20/03/2026", 100))
    assert expenses(inbox) == (100, [])
    inbox.record_decision("T-55.txt", irpf_share=100)
    assert expenses(inbox) == (221, ["130_swap"])
    spent = inbox.totals(ID, "category", quarter=Q1)
    assert spent.total == 242 and any("may replace" in notice for notice in spent.notices)
    assert exported(office, "a")[0].warning_counts == {"maybe_replaced": 1}


def test_a_credit_note_follows_its_original_unless_it_has_its_own_decision(office):
    inbox = books(office, paper("P-1", "12/02/2026", 1_000) | CREDIT)
    inbox.record_decision("P-1.txt", irpf_share=100, category="office", applies_to="supplier")
    inbox.record_decision("P-1.txt", irpf_share=30, category="repairs")
    assert expenses(inbox) == (240, [])
    groups = inbox.totals(ID, "category", quarter=Q1).groups
    assert [(group.key, group.base_amount) for group in groups] == [("repairs", 800)]
    _, _, rows = rows_of(inbox, office.place / "t.xlsx", Q1)
    assert [(row["G"], row["H"]) for row in rows] == [("G13", 300), ("G13", -60)]
    inbox.record_decision("R-1.txt", irpf_share=50)
    assert expenses(inbox) == (200, [])


def test_equipment_is_asked_about_and_then_costs_only_its_depreciation(office):
    inbox = books(office, paper("P-1", "12/02/2026", 2_800, "Zeta Pro 16") | CREDIT)
    assert expenses(inbox) == (2_600, ["130_large"])
    inbox.record_decision("P-1.txt", category="computers")
    assert expenses(inbox) == (0, ["130_durable"])
    inbox.record_decision("P-1.txt", irpf_share=0)
    pay(inbox, "2026-03-31", 100, type="depreciation")
    assert expenses(inbox) == (100, [])
    for format in ("a3", "sage", "contasol"):
        result, on = exported(office, format, format=format)
        assert (on("217"), on("6"), on("281"), result.excluded) == (2_600, 100, -100, [])


def test_a_late_purchase_is_an_expense_of_its_own_year(office):
    inbox = books(office, paper("P-1", "12/11/2026", 100))
    inbox.close_quarter(ID, "2026-Q4")
    office.add(paper("P-2", "12/12/2026", 300))
    inbox.set_profile(ID, 2027, previous_income=20_000)
    assert expenses(inbox, "2027-Q1") == (0, [])
    then, now = (inbox.totals(ID, "month", year=year) for year in (2026, 2027))
    assert [(g.key, g.base_amount) for g in then.groups] == [("2026-11", 100), ("2026-12", 300)]
    assert (now.total, now.excluded_counts, now.previous.total) == (0, {"earlier_year": 1}, 484)
    # Its expense is in one year's ledger, and its IVA in the other's.
    for quarter, expense, iva in (("2026-Q4", 400, 21), ("2027-Q1", 0, 63)):
        _, _, rows = rows_of(inbox, office.place / f"{quarter}.xlsx", quarter)
        assert (total(rows, "H"), total(rows, "AD")) == (expense, iva)
    assert exported(office, "a", "2027-Q1")[0].warning_counts == {"earlier_year": 1}


def test_entered_costs_that_need_a_word_are_named(office):
    inbox = books(office, {})
    pay(inbox, "2026-01-31", 300)
    quarter = pay(inbox, "2026-03-31", 900).document.path
    machine = pay(inbox, "2026-01-31", 5_000, category="machinery").document.path
    assert expenses(inbox) == (1_200, ["130_durable_unnamed", "130_total_too"])
    said = " ".join(blocker.detail for blocker in inbox.tax_return(130, ID, Q1).blockers)
    assert f"decide {machine} --irpf-share 0" in said and f"decide {quarter} --exclude" in said
    assert exported(office, "a")[0].warning_counts == {"equipment": 1, "total_too": 1}


@pytest.mark.parametrize(
    ("day", "expected", "holds"), [("15", 300, []), ("28", 600, ["130_invoiced"])]
)
def test_an_entered_cost_gives_way_to_its_invoice(office, day, expected, holds):
    inbox = books(office, paper("P-1", "15/02/2026", 300))
    pay(inbox, f"2026-02-{day}", 300, category="insurance", issuer_tax_id=SUPPLIER.tax_id)
    assert expenses(inbox) == (expected, holds)
    assert inbox.totals(ID, "category", quarter=Q1).base_amount == expected
    result, on = exported(office, "a")
    assert on("6") == expected
    assert (result.excluded_counts or result.warning_counts) == {
        "maybe_invoiced" if holds else "cost_invoiced": 1
    }


def test_an_export_says_what_it_was_not_given(office):
    inbox = books(office, TICKET)
    with pytest.raises(UsageError, match=r"^Say whose books"):
        inbox.export(office.place / "a", format="sage")
    assert exported(office, "a", None)[0].notices[0].startswith("No period was given")


def test_missing_keeps_to_the_month_and_counts_the_debits_set_aside(office):
    moves = [Move(f"2026-{day}", -5_000, "NOMINA ANA", "04") for day in ("07-01", "07-31", "08-31")]
    names = "factura-agosto-2026.pdf", "factura-julio-2026.pdf", "hasta agosto.pdf"
    files = {name: b"%PDF-1.4 " + name.encode() for name in names}
    found = books(office, files | {"b.n43": statement(*moves)}).missing(ID, month="2026-07")
    unread = {Path(item.path).name for item in found.items if item.code == "unread"}
    assert unread == set(names[1:])
    assert [note.detail for note in found.notes if note.code == "set_aside"] == [
        "Debits taken for wages, which need no invoice: 2, for 100.00."
    ]


def test_an_undone_change_of_a_category_leaves_the_ledger(office):
    inbox = books(office, paper("P-1", "12/02/2026", 100))
    inbox.record_decision("P-1.txt", category="repairs")
    changed = inbox.add_category("repairs", "629", "G37")
    assert rows_of(inbox, office.place / "a.xlsx", Q1)[2][0]["G"] == "G37"
    inbox.undo(changed.decision.number)
    assert rows_of(inbox, office.place / "b.xlsx", Q1)[2][0]["G"] == "G13"


def test_an_entry_refuses_the_corrections_that_it_would_ignore(office):
    inbox = books(office, {})
    cost = pay(inbox, "2026-03-15", 1_000, category="professionals").document.path
    wages = {"type": "payroll", "base_amount": 2_000, "irpf_amount": 200, "employees": 2}
    payroll = pay(inbox, "2026-04-30", 1_700, **wages).document.path
    for path, field, value in (
        *((each, "currency", "USD") for each in (cost, payroll)),
        *((each, "type", "proforma") for each in (cost, payroll)),
        *((each, "vat_21", "210") for each in (cost, payroll)),
        (cost, "irpf_amount", "150"),
        (cost, "issuer_tax_id", ID),
    ):
        with pytest.raises(UsageError, match=f"^{field}: (this entry has only|that is who)"):
            inbox.record_decision(path, fields={field: value})
    inbox.record_decision(cost, fields={"base_amount": "800", "issuer_tax_id": SUPPLIER.tax_id})
    assert expenses(inbox) == (800, [])


def test_the_books_as_a_spreadsheet_count_the_costs_that_they_leave_out(office):
    inbox = books(office, paper("P-1", "12/02/2026", 100))
    pay(inbox, "2026-03-31")
    pay(inbox, "2026-04-30")
    result = inbox.export(office.place / "a.csv", ID, Q1)
    assert (result.rows, result.excluded_counts) == (1, {"entered_cost": 1})
    asked = "--own-tax-id", ID, "--quarter", Q1, "--output", office.place / "b.csv"
    assert "no invoice are left out: 1" in office.run("export", office.folder, *asked).stdout
