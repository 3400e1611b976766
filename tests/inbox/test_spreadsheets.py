"""Spreadsheets in a client's folder, from their cells to the quarter's figures."""

import random
from datetime import date, timedelta
from fractions import Fraction

import openpyxl
import pytest

import facturas
from facturas.domain.errors import UsageError
from facturas.inbox.settling import DecisionRequest, Settling
from tests.papers import CLIENT, OTHER, bill, sale, zipped
from tests.workbooks import SALES, csv, sale_row, xlsx

ROWS = [sale_row(f"V-{n}", f"{12 + n}/08/2026", 10000 * n) for n in (1, 2, 3)]  # 126,00 of IVA
TAKINGS = "Fecha;Ventas 10 %;Total"
NEUTRAL = "Fecha;Doc;Tercero;Base;IVA;Total"


@pytest.fixture
def office(office):
    for party, name in ((CLIENT, "demo"), (OTHER, "nube")):
        (office.folder / name).mkdir()
        office.inbox.add_client(party.tax_id, party.name, [office.folder / name])
    return office


def decide(office, name, kind=None, **arguments):
    return office.inbox.record_decision(office.folder / name, as_=kind, **arguments)


def takings(*days):
    """Each a day of August and its euros."""
    return csv(TAKINGS, *(f"{day}/08/2026;{amount};{amount}" for day, amount in days))


def charged(office, *arguments):
    return office.vat(*arguments).repercutido.vat_amount


def queue(office, *arguments):
    return [(item.part, item.code) for item in office.inbox.review_queue(*arguments).documents]


def test_a_bars_quarter_from_its_takings(office):
    chance, tabs, expected = random.Random(1), {}, {10: [0, 0], 21: [0, 0]}
    for month, name in ((7, "Julio"), (8, "Agosto"), (9, "Septiembre"), (10, "Octubre")):
        rows = [["Bar - caja diaria"], [], ["Día", "Ventas 10 %", "Ventas 21 %", "Total"]]
        days = (date(2026, month, 1) + timedelta(n) for n in range(31))
        for day in (day for day in days if day.month == month):
            if day.weekday() == 0:
                rows.append([day, "cerrado"])
                continue
            taken = {10: chance.randrange(20000, 400000), 21: chance.randrange(0, 9000)}
            rows.append([day, taken[10] / 100, taken[21] / 100, sum(taken.values()) / 100])
            for rate, cents in taken.items() if month < 10 else ():
                base = int(Fraction(cents * 100, 100 + rate) + Fraction(1, 2))
                expected[rate][0] += base
                expected[rate][1] += cents - base
        sums = [sum(row[n] for row in rows[3:] if len(row) == 4) for n in (1, 2, 3)]
        tabs[name] = [*rows, [], ["TOTAL", *sums]]
    office.add({"demo/caja.xlsx": xlsx(tabs), "demo/compra.pdf": bill()})
    summary = office.vat()
    by_rate = {
        r.rate: [round(100 * r.base_amount), round(100 * r.vat_amount)]
        for r in summary.repercutido.by_rate
    }
    assert by_rate == expected
    assert round(100 * summary.net_vat) == expected[10][1] + expected[21][1] - 2100
    assert (summary.ready, summary.excluded, queue(office)) == (True, [], [])


def test_a_firms_quarter_from_its_list_and_some_of_its_pdfs(office):
    listed = [
        "Facturas emitidas", "", SALES,
        sale_row("V-1", "15/08/2026", 10000),
        sale_row("2", "15/08/2026", 20000, "Nube;"),  # its PDF has the series, and the buyer's id
        sale_row("V-3", "15/08/2026", 30000),  # its PDF withholds, which the list leaves out
        sale_row("V-4", "20/09/2026", 40000),
        sale_row("R-1", "21/09/2026", -5000),
        sale_row("V-5", "01/10/2026", 50000),
    ]  # fmt: skip
    pdfs = {"demo/1.pdf": sale("V-1"), "demo/2.pdf": sale("V-2026-002", 20000)}
    pdfs |= {"demo/3.pdf": sale("V-3", 30000, irpf=15), "demo/6.pdf": sale("W-6", 7000)}
    office.add({"demo/ventas.csv": csv(*listed), **pdfs})
    summary = office.vat()
    sold = summary.repercutido
    assert (sold.documents, sold.base_amount, sold.vat_amount) == (6, 1020, 214.2)
    assert sold.irpf_amount == 45
    assert [(e.part, e.code) for e in summary.excluded] == [
        (f"row {n}", "duplicate") for n in (4, 5, 6)
    ]
    assert (summary.ready, queue(office)) == (True, [])
    # The buyer deducts only what it has an invoice for.
    assert office.vat(tax_id=OTHER.tax_id).soportado.base_amount == 670
    office.assert_as_if_rebuilt()


def test_a_row_that_disagrees_with_its_pdf_is_a_conflict(office):
    cancelled = f"{ROWS[1]};Anulada", f"{ROWS[2]};Anulada"
    office.add({"demo/v.csv": csv(f"{SALES};Estado", ROWS[0], *cancelled)})
    assert (charged(office), office.vat().excluded_counts, queue(office)) == (
        21,
        {"cancelled": 2},
        [],
    )
    office.add(
        {
            "demo/1.pdf": sale("V-1", 11000, day="2026-08-13"),
            "demo/2.pdf": sale("V-2", 20000, day="2026-08-14"),
        }
    )
    assert (charged(office), office.vat().excluded_counts) == (0, {"cancelled": 1, "conflict": 4})
    assert len(queue(office)) == 4


def test_the_same_rows_in_other_files_count_once(office):
    days = (13, 110), (14, 220), (14, 220)
    cells = [[date(2026, 8, day), amount, amount] for day, amount in (*days, (14, 55), (15, 330))]
    invoice = [date(2026, 8, 20), "V-1", "Nube", OTHER.tax_id, 100, 0.21, 21, 121]
    office.add({
        "demo/agosto.csv": takings(*days),
        "demo/año.xlsx": xlsx([TAKINGS.split(";"), *cells[::-1]]),
        "demo/v.csv": csv(SALES, sale_row("V-1", "20/08/2026", 10000)),
        "demo/v.zip": zipped({"v.xlsx": xlsx([SALES.split(";"), invoice])}),
    })  # fmt: skip
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.excluded_counts) == (85 + 21, {"duplicate": 4})
    assert queue(office) == []


def test_two_sheets_that_differ_on_a_day_wait_until_one_is_accepted(office):
    office.add(
        {
            "demo/barra.csv": takings((13, 110), (14, 220)),
            "demo/terraza.csv": takings((13, 55), (15, 11)),
        }
    )
    waiting = [("row 2", "look_alike")] * 2
    assert (charged(office), queue(office), queue(office, CLIENT.tax_id)) == (21, waiting, waiting)
    decide(office, "demo/terraza.csv", accept=True)
    assert (charged(office), queue(office)) == (36, [])


def test_takings_beside_the_list_of_their_tickets_wait(office):
    tickets = csv("Ventas", "Fecha;Nº ticket;Base;IVA", "13/08/2026;1;60;6", "13/08/2026;2;41;4,10")
    office.add(
        {"demo/caja.csv": takings((13, 110), (15, 11)), "demo/t.csv": tickets, "demo/1.pdf": sale()}
    )
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.excluded_counts) == (32.1, {"look_alike": 1})
    assert "beside_takings" in [each.code for each in summary.assumptions]


def test_an_unclear_sheet_is_one_item_and_is_settled_once(office):
    def sheet(month, *title):
        return csv(
            *title, NEUTRAL, *(f"2{n}/{month}/2026;{month}-{n};Ana;100;21;121" for n in (1, 2, 3))
        )

    office.add({"demo/a.csv": sheet("08")})
    assert queue(office) == queue(office, CLIENT.tax_id) == [(None, "needs_review")]
    assert "--as" in office.vat().excluded[0].reason
    assert [office.vat(q).ready for q in ("2026-Q2", "2026-Q3", "2026-Q4")] == [True, False, True]
    with pytest.raises(UsageError, match="--as"):
        decide(office, "demo/a.csv", accept=True)
    recorded = decide(office, "demo/a.csv", "sales")
    assert [(q.quarter, q.effect) for q in recorded.quarters] == [("2026-Q3", 63)]
    assert "3 rows are read as sales" in recorded.notices[0]
    office.add(
        {"demo/b.csv": sheet("09"), "demo/c.csv": sheet("07", "Gastos"), "nube/a.csv": sheet("09")}
    )
    assert charged(office) == 126
    paths = {item.path for item in office.inbox.review_queue().documents}
    assert paths == {str(office.folder / name) for name in ("demo/c.csv", "nube/a.csv")}
    office.assert_as_if_rebuilt()
    office.inbox.undo(recorded.decision.number)
    assert (charged(office), len(queue(office))) == (0, 4)


def test_columns_are_named_once_and_found_again_by_their_headings(office):
    office.add({"demo/a.csv": csv("Cuándo;Barra;Mesas", "13/08/2026;60,50;49,50")})
    with pytest.raises(UsageError, match="No column of amounts"):
        decide(office, "demo/a.csv", "takings")
    decide(office, "demo/a.csv", "takings", columns={"total": "barra+C", "vat_rate": "10"})
    office.add({"demo/b.csv": csv("MESAS;CUÁNDO;BARRA", "200;14/08/2026;20")})
    assert (charged(office), queue(office)) == (30, [])


def test_a_sheet_in_no_clients_folder_waits_until_it_has_an_owner(office):
    office.add({"sueltos/v.csv": csv(SALES, *ROWS)})
    assert (charged(office), queue(office)) == (0, [(None, "needs_review")])
    with pytest.raises(UsageError, match="no client's folder"):
        decide(office, "sueltos/v.csv", "sales")
    decide(office, "sueltos/v.csv", "sales", own_tax_id=CLIENT.tax_id)
    assert (charged(office), queue(office)) == (126, [])


def test_a_total_that_disagrees_holds_the_quarter_back_until_it_is_accepted(office):
    office.add({"demo/v.csv": csv(SALES, *ROWS, "Total;;;;700,00")})
    assert (charged(office), office.vat().ready, len(queue(office))) == (126, False, 1)
    decide(office, "demo/v.csv", accept=True)
    assert (charged(office), office.vat().ready, queue(office)) == (126, True, [])
    office.add({"demo/v.csv": csv(SALES, *ROWS[:2], "Total;;;;700,00")})
    assert len(queue(office)) == 1


def test_a_hidden_row_counts_with_a_note_and_a_hidden_tab_waits(office):
    def hide(book):
        book["Ventas"].row_dimensions[2].hidden = True
        book["Antiguo"].sheet_state = "hidden"

    header, *rows = (line.split(";") for line in (SALES, *ROWS))
    office.add(
        {"demo/v.xlsx": xlsx({"Ventas": [header, *rows[:2]], "Antiguo": [header, rows[2]]}, hide)}
    )
    assert [(e.part, e.notes) for e in office.vat().included] == [
        ("Ventas!row 2", ["hidden_row"]),
        ("Ventas!row 3", []),
    ]
    assert queue(office) == [("Antiguo!rows 2-2", "needs_review")]
    decide(office, "demo/v.xlsx", part="Antiguo", accept=True)
    assert (charged(office), queue(office)) == (126, [])


def test_an_edited_sheet_keeps_the_decisions_on_its_unchanged_rows(office):
    path = office.folder / "demo/caja.csv"
    office.add(
        {
            "demo/caja.csv": csv(
                TAKINGS, "13/08/2026;110;110", "13/08/2026;110;110", "14/08/2026;220;221,50"
            )
        }
    )
    office.inbox.record_decision(path, "row 3", exclude=True)
    office.inbox.record_decision(path, "row 4", {"total": "220"})
    assert (charged(office), queue(office)) == (30, [])
    office.assert_as_if_rebuilt()
    office.add(
        {
            "demo/caja.csv": csv(
                "Caja",
                TAKINGS,
                "14/08/2026;220;221,50",
                "20/08/2026;55;55",
                "13/08/2026;110;110",
                "13/08/2026;110;110",
            )
        }
    )
    assert (charged(office), queue(office)) == (35, [])
    assert [(e.part, e.code) for e in office.vat().excluded] == [("row 6", "excluded")]


def test_a_decision_on_a_pdf_reaches_its_row(office):
    office.add({"demo/v.csv": csv(SALES, *ROWS), "demo/1.pdf": sale("V-1", day="2026-08-13")})
    recorded = office.inbox.record_decision(office.folder / "demo/1.pdf", exclude=True)
    assert (charged(office), office.vat().excluded_counts) == (105, {"excluded": 2})
    office.assert_as_if_rebuilt()
    office.inbox.undo(recorded.decision.number)
    assert charged(office) == 126


def test_an_excluded_sheet_stays_out_when_it_is_edited_but_its_copy_counts(office):
    office.add({"demo/v.csv": csv(SALES, *ROWS[:2]), "demo/copia.csv": csv(SALES, *ROWS[:2])})
    decide(office, "demo/v.csv", exclude=True)
    office.add({"demo/v.csv": csv(SALES, *ROWS)})
    assert (charged(office), office.codes(), queue(office)) == (63, {"v.csv": "excluded"}, [])


def test_a_sheet_that_was_typed_in_counts_as_typed_and_not_by_its_rows_too(office):
    office.add({"demo/a.csv": csv("Mes;Ventas", "Agosto;110")})
    fields = {"type": "simplified_invoice", "issuer_tax_id": CLIENT.tax_id, "issue_date": "2026-08-31",
              "base_amount": "100", "vat_total": "10", "total": "110"}  # fmt: skip
    office.inbox.record_decision(office.folder / "demo/a.csv", fields=fields, accept=True)
    assert (charged(office), queue(office)) == (10, [])


def test_a_closed_quarter_does_not_move(office):
    office.add({"demo/caja.csv": takings((13, 110), (14, 220)), "demo/v.csv": csv(SALES, ROWS[2])})
    office.inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    office.add({"demo/año.csv": takings((14, 220), (13, 110)), "demo/3.pdf": sale("V-003", 30000)})
    assert (charged(office), office.vat().changes_since_close) == (93, [])
    (office.folder / "demo/caja.csv").unlink()
    office.add({"demo/año.csv": takings((13, 110), (14, 330), (20, 11))})
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.changes_effect) == (93, 11)
    assert charged(office, "2026-Q4") == 0


def test_a_list_of_purchases_deducts_nothing_and_names_what_is_missing(office):
    party = "Suministros Ficticios;B12345674"
    rows = [sale_row(number, "15/08/2026", 10000, party) for number in ("F-1", "F-2")]
    rows.append(sale_row("17", "20/08/2026", 5000, "Suministros;"))
    office.add({
        "demo/lista.csv": csv(SALES.replace("Cliente", "Proveedor"), *rows),
        "demo/2.pdf": bill("F-2"),
        "demo/9.pdf": bill("F-9", 5000, "2026-08-20"),
    })  # fmt: skip
    assert len(queue(office)) == 1
    decide(office, "demo/lista.csv", "purchases")
    summary = office.vat()
    assert (summary.soportado.vat_amount, queue(office)) == (31.5, [])
    (missing,) = [each for each in summary.excluded if each.code == "listed_only"]
    assert "Invoice F-1 of Suministros Ficticios, dated 2026-08-15, for 121.00" in missing.reason
    assert charged(office, "2026-Q3", "B12345674") == 31.5


def test_exports_ledgers_statements_and_price_lists_never_count(office):
    statement = csv("Fecha;Concepto;Importe;Saldo", "13/08/2026;Ventas TPV;121,00;900,00")
    prices = xlsx([["Artículo", "Precio", "IVA"], ["Café", 1.2, 10]])
    inbox = office.add(
        {"demo/1.pdf": sale(), "demo/banco.csv": statement, "demo/precios.xlsx": prices}
    )
    inbox.add_client(CLIENT.tax_id, activity="A036533")
    inbox.export(office.folder / "demo/todo.xlsx")
    inbox.export_ledger(office.folder / "demo/libro.xlsx", CLIENT.tax_id, "2026-Q3")
    for name in ("todo", "libro"):
        book = openpyxl.load_workbook(office.folder / f"demo/{name}.xlsx")
        book.properties.creator = "someone who saved it again"
        book.save(office.folder / f"demo/{name} 2.xlsx")
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.ready, queue(office)) == (21, True, [])
    assert summary.not_invoices == 4
    with pytest.raises(UsageError, match="never count"):
        decide(office, "demo/banco.csv", "sales")


def test_a_damaged_or_huge_sheet_loses_nothing_beside_it(office):
    sound = xlsx([line.split(";") for line in (SALES, *ROWS)])
    inside = {
        "cut.xlsx": sound[:-200],
        "noise.xls": bytes(range(256)) * 8,
        "long.csv": b"1;2\n" * 100_001,
        "far.xlsx": xlsx([["a"]], lambda book: book.active.cell(1_000_000, 16_000, 1)),
        "quote.csv": csv(SALES, '13/08/2026;"V-9', *ROWS * 10),
        "v.xlsx": sound,
    }
    office.put("demo/todo.zip", zipped(inside))
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.ready) == (126, False)
    causes = {"cut.xlsx": "damaged", "noise.xls": "damaged", "long.csv": "limit of 100,000 rows",
              "far.xlsx": "WQJ1000000", "quote.csv": "never closed"}  # fmt: skip
    assert {e.part: causes[e.part] in e.reason for e in summary.excluded} == dict.fromkeys(
        causes, True
    )


def test_the_page_shows_a_row_and_settles_a_sheet(office):
    inbox = office.add({"demo/v.csv": csv(SALES, *ROWS, "Total;;;;700,00")})
    review = Settling(inbox.speaking("es"))
    (item,) = inbox.review_queue().documents
    assert (
        review.document(office.vat().included[1].id).view.extraction.invoice.invoice_number == "V-2"
    )
    assert review.document(item.id).view.extraction.status == "needs_review"
    assert (
        "Se leen 3 filas"
        in review.decide(item.id, DecisionRequest(accept=True)).recorded[0].notices[0]
    )
    assert queue(office) == []


def test_takings_are_summary_entries_in_the_ledger(office):
    header = "Fecha;Primer ticket;Último ticket;Ventas 10 %"
    inbox = office.add({"demo/caja.csv": csv(header, "13/08/2026;101;350;3.300,00")})
    inbox.add_client(CLIENT.tax_id, activity="A036732")
    written = inbox.export_ledger(office.folder / "libro.xlsx", CLIENT.tax_id, "2026-Q3")
    *_, row = openpyxl.load_workbook(office.folder / "libro.xlsx")["EXPEDIDAS"].values
    assert (row[5], *row[11:13], *row[21:24]) == ("F4", "101", "350", 3000, 10, 300)
    assert written.warnings == []


def test_accepting_a_sheet_never_accepts_its_rows(office):
    office.add({"demo/v.csv": csv(SALES, *ROWS, "20/08/2026;V-9;Ana;;100;21;12;112")})
    with pytest.raises(UsageError, match="'row 5'"):
        decide(office, "demo/v.csv", accept=True)


def test_a_sheet_stays_excluded_when_its_folder_becomes_a_clients(office):
    office.add({"sueltos/v.csv": csv(SALES, *ROWS)})
    decide(office, "sueltos/v.csv", exclude=True)
    office.inbox.add_client(CLIENT.tax_id, folders=[office.folder / "sueltos"])
    assert (charged(office), office.codes()) == (0, {"v.csv": "excluded"})


def test_a_fault_in_reading_the_rows_loses_nothing_beside_them(office, monkeypatch):
    monkeypatch.setattr("facturas.store.tables.read_table", lambda *_: 1 / 0)
    office.add({"demo/v.csv": csv(SALES, *ROWS), "demo/1.pdf": sale()})
    assert (charged(office), office.codes()) == (21, {"v.csv": "unreadable"})


def test_with_no_index_the_rows_are_read_but_lack_their_seller(office):
    rows = facturas.read(office.put("v.csv", csv(SALES, *ROWS)))
    assert [(row.part, row.invoice.total) for row in rows] == [
        (f"row {n + 1}", 121 * n) for n in (1, 2, 3)
    ]
    assert {row.status for row in rows} == {"needs_review"}
