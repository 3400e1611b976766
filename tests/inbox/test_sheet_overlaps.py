"""Rows that may repeat other sales: totals, second tills, and invoices under another number."""

from datetime import date

import pytest

from tests.inbox.test_spreadsheets import TAKINGS, charged, decide, office, queue, takings
from tests.papers import CLIENT, SUPPLIER, bill, sale
from tests.workbooks import SALES, csv, sale_row, xlsx

__all__ = ["office"]
DAYS = (13, 110), (14, 220), (15, 440)  # 70,00 of IVA


def tab(*days):
    return [TAKINGS.split(";"), *([date(2026, 8, day), euros, euros] for day, euros in days)]


def waiting(office):
    return queue(office, CLIENT.tax_id)


def test_lists_with_odd_dates_are_lists(office):
    def sheet(series, day):
        parties = enumerate(("B99900029", "B12345674"))
        rows = ([day, f"{series}-{n}", "Ana", id, 100, 21, 21, 121] for n, id in parties)
        return xlsx([SALES.split(";"), *rows])

    days = {"A": "3 Jul 2026", "B": "Jul 4, 2026", "C": 46208, "D": 20260706, "E": "07/07"}
    office.add({f"demo/{series}.xlsx": sheet(series, day) for series, day in days.items()})
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.ready) == (168, False)
    assert ["no year" in each.reason for each in summary.excluded] == [True, True]


def test_a_months_total_is_not_added_to_its_days(office):
    office.add({"demo/caja.xlsx": xlsx({"Agosto": tab(*DAYS), "Resumen": tab((31, 770))})})
    assert (charged(office), office.vat().excluded_counts, waiting(office)) == (
        70,
        {"duplicate": 1},
        [],
    )
    office.add({"demo/caja.xlsx": xlsx({"Agosto": tab(*DAYS), "Resumen": tab((31, 880))})})
    assert (charged(office), waiting(office)) == (70, [("Resumen!row 2", "needs_review")])
    assert queue(office) == waiting(office)
    assert "which add up to 770.00" in office.vat().excluded[0].reason
    decide(office, "demo/caja.xlsx", part="Resumen!row 2", accept=True)
    assert (charged(office), waiting(office)) == (150, [])


def test_a_typed_total_is_not_added_but_a_typed_day_is(office):
    inbox = office.add({"demo/caja.csv": takings(*DAYS)})
    inbox.enter(CLIENT.tax_id, {"issue_date": "31/08/2026", "total": "770", "vat_rate": 10})
    assert (charged(office), waiting(office)) == (70, [])
    inbox.enter(CLIENT.tax_id, {"issue_date": "20/08/2026", "total": "330", "vat_rate": 10})
    assert charged(office) == 100


def test_days_that_come_after_their_total_was_filed_change_nothing(office):
    office.inbox.enter(CLIENT.tax_id, {"issue_date": "31/08/2026", "total": "770", "vat_rate": 10})
    office.inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    office.add({"demo/caja.csv": takings(*DAYS)})
    assert (charged(office), office.vat().changes_since_close) == (70, [])


def test_a_weeks_total_waits(office):
    later = (20, 1100), (21, 1100)
    office.add({"demo/caja.csv": takings(*DAYS, *later), "demo/semanas.csv": takings((16, 770))})
    assert (charged(office), waiting(office)) == (270, [("row 2", "needs_review")])


def test_two_tills_that_take_the_same_both_count(office):
    tabs = {"Barra": tab(*DAYS), "Terraza": tab((13, 110), (14, 55))}
    office.add({"demo/caja.xlsx": xlsx(tabs), "demo/caja copia.xlsx": xlsx(tabs | {"x": []})})
    assert (charged(office), waiting(office), queue(office)) == (85, [], [])
    office.inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    assert (charged(office), office.vat().changes_since_close) == (85, [])


def test_a_tab_that_adds_up_the_tills_is_not_added_to_them(office):
    tabs = {"Barra": tab((13, 110)), "Terraza": tab((13, 55)), "Total": tab((13, 165))}
    office.add({"demo/caja.xlsx": xlsx(tabs)})
    assert (charged(office), waiting(office)) == (15, [])


def test_tabs_that_may_be_two_tills_wait(office):
    office.add({"demo/caja.xlsx": xlsx({"Getafe": tab(*DAYS), "Parla": tab((13, 110))})})
    assert (charged(office), len(waiting(office))) == (60, 2)
    assert sorted(queue(office)) == sorted(waiting(office))
    decide(office, "demo/caja.xlsx", accept=True)
    assert (charged(office), waiting(office)) == (80, [])


def test_a_second_till_is_accepted_once_and_a_corrected_copy_still_waits(office):
    def other(*days):
        return csv("Día;Recaudación 10 %", *(f"{day}/08/2026;{euros}" for day, euros in days))

    office.add({"demo/caja 07.csv": takings((13, 110)), "demo/playa julio.csv": other((13, 55))})
    recorded = decide(office, "demo/playa julio.csv", accept=True)
    office.add({"demo/caja 08.csv": takings((20, 220)), "demo/playa agosto.csv": other((20, 220))})
    assert (charged(office), waiting(office), queue(office)) == (55, [], [])
    office.assert_as_if_rebuilt()
    office.add({"demo/playa julio v2.csv": other((13, 66))})
    assert (charged(office), len(waiting(office))) == (50, 2)
    office.inbox.undo(recorded.decision.number)
    assert charged(office) == 20  # what is equal in two sheets counts once
    office.assert_as_if_rebuilt()


def test_days_with_several_rows_and_takings_beside_tickets_are_in_everyones_queue(office):
    tickets = csv("Ventas", "Fecha;Nº ticket;Base;IVA", "20/08/2026;1;60;6", "20/08/2026;2;10;1")
    office.add({
        "demo/a.csv": takings((13, 110), (13, 55), (20, 110)),
        "demo/b.csv": takings((13, 220), (13, 11)),
        "demo/t.csv": tickets,
    })  # fmt: skip
    assert len(waiting(office)) == 5
    assert sorted(queue(office)) == sorted(waiting(office))


def test_cash_that_only_moves_is_named_and_not_counted(office):
    rows = "13/08/2026;Ventas;110", "14/08/2026;Pago proveedor;-55", "15/08/2026;Fondo de caja;220"
    office.add({"demo/caja.csv": csv("Caja", "Fecha;Concepto;Total 10 %", *rows)})
    summary = office.vat()
    assert (charged(office), summary.ready, summary.excluded_counts) == (
        10,
        True,
        {"not_an_invoice": 2},
    )


@pytest.mark.parametrize(
    ("listed", "printed", "cents", "vat", "left_out"),
    [
        ("1043", "FV261043", 10000, 21, {"duplicate": 1}),
        ("1043", "1043/26", 10000, 21, {"duplicate": 1}),
        ("1043", "FV261043", 11000, 0, {"conflict": 2}),
        ("88", "FV-1043", 10000, 21, {"needs_review": 1}),
        ("FV-1042", "FV-1043", 10000, 42, {}),
    ],
)
def test_a_row_and_a_pdf_under_two_numbers(office, listed, printed, cents, vat, left_out):
    row = sale_row(listed, "15/08/2026", 10000)
    office.add({"demo/v.csv": csv(SALES, row), "demo/1.pdf": sale(printed, cents)})
    assert (charged(office), office.vat().excluded_counts) == (vat, left_out)
    if "needs_review" in left_out:
        decide(office, "demo/v.csv", part="row 2", accept=True)
        assert charged(office) == 42


def test_two_lists_that_number_one_sale_differently(office):
    rows = {name: sale_row(name, "15/08/2026", 10000) for name in ("1043", "FV261043")}
    office.add({f"demo/{name}.csv": csv(SALES, row) for name, row in rows.items()})
    assert (charged(office), office.vat().excluded_counts) == (21, {"duplicate": 1})


def test_credit_notes_in_positive_are_settled_once(office):
    def sheet(month):
        sold, back = (sale_row(f"{month}-{n}", f"15/{month}/2026", 10000 * n) for n in (3, 1))
        return csv(f"Tipo;{SALES}", f"Factura;{sold}", f"Abono;{back}")

    office.add({"demo/a.csv": sheet("08")})
    assert (charged(office), len(queue(office))) == (63, 1)
    decide(office, "demo/a.csv", columns={"credit_notes": "subtract"})
    office.add({"demo/b.csv": sheet("09")})
    assert (charged(office), queue(office)) == (84, [])


def test_a_row_and_its_pdf_in_two_quarters_are_a_conflict_in_both(office):
    listed = csv(SALES, sale_row("12", "30/09/2026", 10000), sale_row("13", "30/09/2026", 10000))
    office.add({"demo/v.csv": listed, "demo/1.pdf": sale("F-2026-012", day="2026-10-01", irpf=15)})
    assert (charged(office), office.codes()) == (21, {"v.csv": "conflict"})
    assert (charged(office, "2026-Q4"), office.codes("2026-Q4")) == (0, {"1.pdf": "conflict"})


def test_a_default_category_reaches_the_rows(office):
    office.add({"demo/v.csv": csv(SALES, sale_row("V-2", "20/08/2026", 100)), "demo/1.pdf": sale()})
    assert charged(office) == 21.21
    decide(office, "demo/1.pdf", category="rental_income", applies_to="supplier")
    groups = office.inbox.totals(CLIENT.tax_id, direction="issued", year=2026).groups
    assert [(group.key, group.base_amount) for group in groups] == [("rental_income", 101)]
    office.assert_as_if_rebuilt()


def entered_purchase(office, **fields):
    typed = {"issue_date": "2026-08-15", "total": "121", "vat_rate": "21", **fields}
    recorded = office.inbox.enter(CLIENT.tax_id, typed)
    if recorded.document.status != "ok":
        office.inbox.record_decision(recorded.decision.path, accept=True)
    return recorded.decision.path


def test_a_purchase_typed_with_no_number_waits_beside_a_file_until_it_has_one(office):
    path = entered_purchase(office, issuer_tax_id=SUPPLIER.tax_id)
    office.add({"demo/1.pdf": bill()})
    assert (office.vat().soportado.vat_amount, office.vat().ready) == (21, False)
    assert waiting(office) == queue(office) == [(None, "needs_review")]
    office.inbox.record_decision(path, fields={"invoice_number": "F-2"})
    assert (office.vat().soportado.vat_amount, queue(office)) == (42, [])


def test_a_purchase_typed_with_its_suppliers_name_gives_way_to_its_file(office):
    entered_purchase(office, issuer_name="Suministros Ficticios", invoice_number="F-1")
    office.add({"demo/1.pdf": bill()})
    summary = office.vat()
    assert (summary.soportado.vat_amount, summary.excluded_counts) == (21, {"duplicate": 1})


def test_the_file_of_a_typed_purchase_that_was_filed_is_not_deducted_later(office):
    entered_purchase(office, issuer_tax_id=SUPPLIER.tax_id)
    office.inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    office.add({"demo/1.pdf": bill()})
    assert [office.vat(q).soportado.vat_amount for q in ("2026-Q3", "2026-Q4")] == [21, 0]
    assert queue(office) == [(None, "needs_review")]
