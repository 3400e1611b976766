"""Tables as people save them, read with no index."""

from datetime import date

import pytest

from facturas.domain.errors import UsageError
from facturas.reader.lists.columns import parse_chosen
from facturas.reader.lists.listing import read_table
from facturas.reader.lists.tables import books_in
from facturas.sources.spreadsheet import sheets_in
from tests.workbooks import SALES, csv, sale_row, xlsx

OWNER = "B87654323"
ONE, TWO = sale_row("F-1", "15/07/2026", 123400), sale_row("F-2", "16/07/2026", 5000)
TAKINGS = "Fecha;Ventas 10 %;Ventas 21 %;Total"


def listings(data, name="hoja.csv", kind=None, **columns):
    tables, _ = books_in(sheets_in(data))
    return [
        read_table(table, OWNER, ["2026", name], kind, parse_chosen(table, kind, columns))
        for table in tables
    ]


def listing(*lines, **options):
    (found,) = listings(csv(*lines), **options)
    return found


def doubts(found):
    return [doubt.says for doubt in found.doubts]


def lines(found):
    """Of a table in which nothing is in doubt."""
    assert not found.doubts
    assert not [failure for row in found.rows for failure in row.failures()]
    return [[(v.rate, v.base, v.amount) for v in row.invoice.vat] for row in found.rows]


def causes(found):
    return [[failure.says for failure in row.failures()] for row in found.rows]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (SALES, ONE),
        ("FECHA;N.º FRA.;CLIENTE;BASE;I.V.A.;TOTAL", "15-7-26;F-1;Ana;1234;259,14;1.493,14 €"),
        ("fecha;factura;cliente;base;iva;total", "2026-07-15;F-1;Ana;1234.00;21;1,493.14"),
        ("Fecha;Número;Cliente;Base;IVA;IVA", "15 jul 2026;F-1;Ana;1 234,00;21 %;259,14"),
        ("Fecha;Factura;Cliente;Tipo;Total", "15 de julio de 2026;F-1;Ana;0,21;1493,14"),
        ("Fecha;Factura;Cliente;Importe;IVA;Total", "mié, 15/07/2026;F-1;Ana;1.234;259,14;1493,14"),
        ("Fecha;Factura;Cliente;Base;Total", "15/07/2026 10:31;F-1;Ana;1234;1493,14"),
        ("Fecha;Factura;Cliente;Base;IVA 21%", "20260715;F-1;Ana;1.234,00;259,14"),
        ("Fecha;Factura;Cliente;Base;IVA 10%;IVA 21%;Total", "46218;F-1;Ana;1234;;259,14;1493,14"),
        ("Date;Invoice no;Customer;Net;VAT;Total", "07/15/2026;F-1;Ana;1234;259.14;1493.14"),
        ("Data;Núm. factura;Client;BaseImposable;Quota IVA", "15.07.2026;F-1;Ana;1234;259'14"),
    ],
)
def test_one_sale_in_many_spellings(header, row):
    found = listing(header, row)
    assert lines(found) == [[(2100, 123400, 25914)]]
    invoice = found.rows[0].invoice
    assert (invoice.number, invoice.issue_date, invoice.total) == ("F-1", date(2026, 7, 15), 149314)


@pytest.mark.parametrize(
    "table",
    [
        ["Fecha;Factura;Cliente;Base 21%;IVA 21%;Base 10%;IVA 10%;Total",
         "15/07/2026;7;Ana;100;21;50;5;176"],
        ["Fecha;Factura;Cliente;Base 1;% IVA 1;Cuota 1;Base 2;% IVA 2;Cuota 2;Total",
         "15/07/2026;7;Ana;100;21;21;50;10;5;176"],
        [";;;IVA 21 %;;IVA 10 %;;", "Fecha;Factura;Cliente;Base;Cuota;Base;Cuota;Total",
         "15/07/2026;7;Ana;100;21;50;5;176"],
        ["Fecha;Factura;Cliente;Base 21;Base 10;IVA;Total", "15/07/2026;7;Ana;100;50;26;176"],
        [SALES, "15/07/2026;7;Ana;;100;21;21;121", "15/07/2026;7;Ana;;50;10;5;55"],
        [SALES, "15/07/2026;7;Ana;;100;21;21;176", "15/07/2026;7;Ana;;50;10;5;176"],
        [SALES, "15/07/2026;7;Ana;;100;21;21;176", ";;;;50;10;5;"],
    ],
)  # fmt: skip
def test_an_invoice_with_two_rates(table):
    found = listing(*table)
    assert lines(found) == [[(2100, 10000, 2100), (1000, 5000, 500)]]
    assert found.rows[0].invoice.total == 17600


def test_withholding_and_surcharge():
    header = "Fecha;Factura;Cliente;Base;IVA;R.E.;IRPF;Total"
    found = listing(header, "15/07/2026;1;Ana;1000;210;;-150;1060", "16/07/2026;2;Eva;1000;210;52;;1262",
                    "17/07/2026;3;Ana;200;42;;30;242")  # fmt: skip
    assert lines(found)
    assert [(r.invoice.irpf, r.invoice.surcharge, r.invoice.total) for r in found.rows] == [
        (15000, 0, 106000),
        (0, 5200, 126200),
        (3000, 0, 21200),
    ]


@pytest.mark.parametrize(
    "table",
    [
        [TAKINGS, "15/07/2026;110;121;231", "16/07/2026;CERRADO;;", "17/07/2026;0;0;0"],
        ["Caja", "Fecha;IVA 10%;IVA 21%;Total", "15/07/2026;110;121;231"],
        ["Recaudación", "Día;10%;21%", "15/07/2026;110;121"],
        ["Caja de julio de 2026", "Día;Total 10%;Total 21%", "15;110;121"],
        ["Caja 2026", "Fecha;Base 10%;Cuota 10%;Base 21%;Cuota 21%", "15-jul;100;10;100;21"],
    ],
)
def test_takings_include_their_iva(table):
    found = listing(*table)
    assert found.kind == "takings"
    assert lines(found) == [[(2100, 10000, 2100), (1000, 10000, 1000)]]
    assert found.rows[0].invoice.issue_date == date(2026, 7, 15)


def test_a_rate_in_the_title_or_from_a_person():
    rows = "Fecha;Efectivo;Tarjeta;Total", "15/07/2026;60;50;110"
    assert lines(listing("Caja diaria (IVA 10 % incluido)", *rows)) == [[(1000, 10000, 1000)]]
    assert doubts(listing("Caja diaria", *rows)) == ["sheet_lacks_vat_rate"]
    told = listing(*rows, kind="takings", vat_rate="10%", total="Efectivo+C")
    assert lines(told) == [[(1000, 10000, 1000)]]


def test_bare_days_follow_the_titles_of_their_months():
    rows = ["Caja 2026", "Julio", "Día;Ventas 10%", "30;11", "31;22", "Agosto", "2;33", "1;55"]
    days = [row.invoice.issue_date for row in listing(*rows).rows]
    assert days == [date(2026, 7, 30), date(2026, 7, 31), date(2026, 8, 2), None]


def test_titles_gaps_repeated_headers_and_totals_are_no_sales():
    found = listing(
        "Gestoría Demo, S.L. - B87654323", "Desde;01/07/2026;Hasta;30/09/2026", "", SALES, ONE, ";;;",
        "Total julio;;;;1.234,00;;259,14;1.493,14", "Página 2", SALES, TWO,
        ";;TOTAL;;1.284,00;;269,64;1.553,64", ";;;;1.284,00;;269,64;1.553,64",
        "Total IVA;;;;269,64", "Emitido por el programa",
    )  # fmt: skip
    assert lines(found) == [[(2100, 123400, 25914)], [(2100, 5000, 1050)]]


def test_a_total_that_disagrees_is_named():
    found = listing(SALES, ONE, TWO, "Total;;;;1.284,00;;269,64;1.553,65")
    assert [d.values for d in found.doubts] == [("H4", 155365, 155364)]
    assert len(found.rows) == 2


def test_a_customer_named_total_is_a_sale():
    found = listing(SALES, ONE, sale_row("F-2", "16/07/2026", 5000, "Total;"))
    assert len(lines(found)) == 2


def test_an_undated_row_is_never_dropped_for_a_total():
    found = listing(TAKINGS, "15/07/2026;110;;110", ";110;;110", "16/07/2026;11;;11")
    assert causes(found) == [[], ["date_missing"], []]
    days = [f"{day}/07/2026;11;;11" for day in range(20, 25)]
    assert causes(listing(TAKINGS, *days, "31/07/2026;55;;55"))[-1] == ["row_is_sum"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("17/07/2026;F-3;Ana;;100;21;21;122", "total_wrong"),
        ("17/07/2026;F-3;Ana;;100;21;12;112", "product_wrong"),
        ("17/07/2026;F-3;Ana;;cien;21;21;121", "cell_unreadable"),
        ("17/07/2026;F-3;Ana;;100;21;21;$121", "cell_unreadable"),
        ("31/06/2026;F-3;Ana;;100;21;21;121", "cell_no_date"),
        ("07/17/2026;F-3;Ana;;100;21;21;121", None),
        ("17/07/2026;;Ana;;100;21;21;121", "number_missing"),
        ("17/07/2026;F-3;Ana;B99900020;100;21;21;121", "id_control"),
        ("17/07/2026;F-3;Ana;;;;;", "base_missing"),
        ("17/07/2026;F-3;Ana;;100;21;21;121;50", "cell_beyond"),
        (TWO, "row_repeated"),
    ],
)
def test_a_row_that_fails_says_why(row, cause):
    found = listing(SALES, ONE, TWO, row)
    assert not found.doubts
    assert causes(found)[0] == []
    assert causes(found)[-1][:1] == ([cause] if cause else [])


def test_a_figure_that_may_be_thousands_or_decimals():
    assert causes(listing(TAKINGS, "15/07/2026;1.100;;1.100")) == [["cell_two_ways"] * 2]
    proved = listing(TAKINGS, "15/07/2026;1.100;;1.100", "16/07/2026;5,5;;5,5")
    assert lines(proved)[0] == [(1000, 100000, 10000)]


def test_the_order_of_day_and_month():
    def dated(*days, **options):
        return listing(TAKINGS, *(f"{day}/2026;11;;11" for day in days), **options)

    assert dated("01/07", "13/07").notes == ()
    assert dated("07/01", "07/13").days == (date(2026, 7, 1), date(2026, 7, 13))
    assert dated("02/07", "03/07").notes == ("day_first",)
    assert doubts(dated("01/07", "01/08", "01/09")) == []
    assert doubts(dated("07/01", "07/02", "07/03")) == ["sheet_date_order"]
    assert doubts(dated("13/07", "07/14", "02/07")) == ["sheet_date_order"]
    assert dated("07/01", "07/02", kind="takings", date_order="mdy").days[1] == date(2026, 7, 2)


def test_dates_that_a_program_took_for_other_months():
    found = listing(
        TAKINGS, *(f"{day};11;;11" for day in ("2026-02-07", "2026-07-07", "13/07/2026"))
    )
    assert causes(found) == [["cell_swapped"], [], []]


def test_a_day_whose_total_was_not_filled_in():
    rows = (
        "Fecha;Efectivo;Tarjeta;Total",
        "15/07/2026;60;50;110",
        "16/07/2026;70;80;",
        "17/07/2026;;;",
    )
    assert [bool(each) for each in causes(listing("Caja, IVA 10 %", *rows))] == [False, True]


def test_an_operation_date_is_read_or_named():
    found = listing(f"{SALES};Fecha operación", f"{ONE};30/06/2026", f"{TWO};junio")
    assert found.rows[0].invoice.operation_date == date(2026, 6, 30)
    assert causes(found) == [[], ["cell_no_date"]]


def test_a_formula_with_no_value_is_named_but_not_in_the_totals_row():
    rows = [TAKINGS.split(";"), [date(2026, 7, 1), 110, 0, 110], [date(2026, 7, 2), "=5+6", 121, 132],
            ["Total", "=SUM(B2:B3)"]]  # fmt: skip
    (found,) = listings(xlsx(rows))
    assert (doubts(found), causes(found)) == ([], [[], ["cell_no_value"]])


def test_what_a_row_says_of_itself():
    def row(number, cents, status):
        return f"{sale_row(number, '15/07/2026', cents)};{status}"

    found = listing(
        f"{SALES};Estado", row(1, 100, "Cobrada"), row(2, 200, "ANULADA"), row(3, 300, "Cancelada"),
        row(4, 400, "Proforma"), row(5, 500, "Anulada"), row("R-1", -500, ""), row("R-2", 700, "Abono"),
    )  # fmt: skip
    assert [(r.type, [d.says for d in r.doubts]) for r in found.rows] == [
        ("invoice", []),
        ("invoice", ["row_cancelled"]),
        ("invoice", ["row_says"]),
        ("proforma", []),
        ("invoice", ["row_undone_twice"]),
        ("credit_note", []),
        ("credit_note", ["row_sign"]),
    ]


@pytest.mark.parametrize(
    ("name", "table", "expected"),
    [
        ("a.csv", ["Fecha;Doc;Tercero;Base;IVA;Total", "15/07/2026;1;Ana;100;21;121"], "sheet_unclear"),
        ("ventas.csv", ["Fecha;Base;IVA;Total", "15/07/2026;100;21;121"], "sheet_unclear"),
        ("a.csv", ["Cuándo;Quién;Cuánto", "15/07/2026;Ana;121,50"], "sheet_unclear"),
        ("a.csv", ["15/07/2026;121,50", "16/07/2026;12"], "sheet_unclear"),
        ("a.csv", ["Mes;Ventas", "Julio;1200", "Agosto;900"], "sheet_lacks_issue_date"),
        ("a.csv", ["Fecha;Paciente;Precio", "15/07/2026;Ana;40,50", "16/07/2026;Eva;40"], "sheet_unclear"),
        ("a.csv", ["Fecha;Ventas;Pagos;Saldo", "15/07/2026;110;10;100"], "sheet_lacks_vat_rate"),
        ("a.csv", ["Presupuestos", SALES, ONE], "sheet_unclear"),
        ("compras.csv", [SALES, ONE], "sheet_unclear"),
        ("a.csv", ["Fecha;Ventas 10%;Gastos;Total", "15/07/2026;110;10;100"], "sheet_unclear"),
        ("a.csv", ["Fecha;Ventas 10%;Terraza", "15/07/2026;110;55"], "sheet_unclear"),
        ("a.csv", ["Fecha;Factura;Cliente;Importe;% IVA", "15/07/2026;1;Ana;121;21"], "sheet_two_ways"),
        ("a.csv", ["Ventas de B12345674", SALES, ONE], "sheet_of_another"),
        ("a.csv", [SALES.replace("Cliente", "Proveedor"), ONE], "sheet_of_purchases"),
        ("a.csv", [SALES, *(f"15/07/2026;{n};Ana;;100;21;21;130" for n in "123")], "sheet_rows_fail"),
    ],
)  # fmt: skip
def test_a_table_that_is_not_plain_waits(name, table, expected):
    assert expected in doubts(listing(*table, name=name))


@pytest.mark.parametrize(
    ("table", "nature"),
    [
        (["Fecha;Fecha valor;Concepto;Importe;Saldo", "15/07/2026;15/07/2026;TPV;121;900"], "bank_statement"),
        (["Movimientos", "Fecha;Concepto;Importe", "15/07/2026;Recibo;-60,50"], "bank_statement"),
        (["Fecha;Concepto;Ingresos;Gastos;Saldo", "15/07/2026;Recibo;;60,50;10"], "bank_statement"),
        (["Caja Ficticia, cuenta 0123", "Fecha;Concepto;Importe", "15/07/2026;TPV;60,50"], "bank_statement"),
        (["Artículo;Precio de venta;IVA;Total", "Café;1,20;10;1,32"], "other"),
        (["Tarifa", "Código;Fecha;Base;IVA;PVP", "A1;01/01/2026;1,20;10;1,32"], "other"),
        (["Nombre;NIF;Teléfono", "Ana;B99900029;600000000"], "other"),
        (["path,type,status,invoice_number,issue_date,total,failed_checks", "a,,ok,1,15/07/2026,121,"], "other"),
        ([SALES], "other"),
    ],
)  # fmt: skip
def test_what_is_no_books(table, nature):
    assert books_in(sheets_in(csv(*table))) == ([], nature)


def test_purchases_below_the_sales_are_another_table():
    header, row = "Fecha;Factura;Nombre;Base;IVA", "15/07/2026;{};Ana;100;21"
    for between in (["", "Compras", header], ["Compras"]):
        found = listings(csv("Ventas", header, row.format(1), *between, row.format(2)))
        assert [(each.kind, len(each.rows)) for each in found] == [("sales", 1), ("purchases", 1)]


def test_a_summary_tab_beside_a_list_is_not_asked_about():
    tabs = {
        "Ventas": [SALES.split(";"), ONE.split(";")],
        "Resumen": [["Mes", "Base", "IVA"], ["Julio", 1234, 259.14]],
    }
    assert len(listings(xlsx(tabs))) == 1


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"colour": "A"}, "There is no field"),
        ({"total": "Suma"}, "A 'Fecha'"),
        ({"vat_rate": "12%"}, "not an IVA rate"),
        ({"date_order": "ymd"}, "dmy"),
    ],
)
def test_columns_that_make_no_sense(columns, message):
    with pytest.raises(UsageError, match=message):
        listing(SALES, ONE, kind="sales", **columns)


@pytest.mark.parametrize("day", ["3rd July 2026", "Jul 3, 2026", "mar, 3 jul 2026", "mar 3/7/2026"])
def test_dates_with_words(day):
    assert listing(SALES, sale_row("F-1", day, 100)).rows[0].invoice.issue_date == date(2026, 7, 3)


def test_a_list_in_which_nothing_is_understood_is_still_a_list():
    found = listing("Fecha;Factura;Cliente;Base;IVA", "ayer;F-1;Ana;US$ 100;US$ 21")
    assert causes(found)[0][:2] == ["cell_no_date", "cell_unreadable"]


def test_a_spanish_sheet_has_the_day_first():
    found = listing(SALES, sale_row("F-1", "03/07/2026", 100), sale_row("F-2", "03/08/2026", 100))
    assert (doubts(found), found.days) == ([], (date(2026, 7, 3), date(2026, 8, 3)))
    assert listing(SALES, sale_row("F-1", "03/07/2026", 100)).notes == ()


@pytest.mark.parametrize(
    "table",
    [
        *([f"Tipo;{SALES}", f"Factura;{ONE}", f"{word};{TWO}"]
          for word in ("Abono", "Nota de crédito", "Rectificativa", "N/C", "Credit note")),
        [f"Tipo de operación;{SALES}", f"Venta;{ONE}", f"Abono;{TWO}"],
        [f"{SALES};Rectificativa", f"{ONE};No", f"{TWO};Sí"],
        [f"{SALES};Concepto", f"{ONE};Abono mensual", f"{TWO};Abono de la factura F-1"],
        [SALES, ONE, "", "Abonos", TWO],
        ["Facturas y abonos", SALES, ONE, "Notas de crédito", SALES, TWO],
    ],
)  # fmt: skip
def test_a_credit_note_in_positive_is_no_sale(table):
    assert causes(listing(*table)) == [[], ["row_sign"]]
    told = listing(*table, kind="sales", credit_notes="subtract")
    assert lines(told) == [[(2100, 123400, 25914)], [(2100, -5000, -1050)]]
    assert lines(listing(*table, kind="sales", credit_notes="add"))[1] == [(2100, 5000, 1050)]


def test_credit_notes_by_a_title_or_a_series():
    assert causes(listing("Abonos emitidos", SALES, ONE)) == [["row_sign"]]
    assert causes(listing(SALES, ONE, name="rectificativas.csv")) == [["row_sign"]]
    assert causes(listing(SALES, ONE, TWO, sale_row("R-1", "17/07/2026", 100)))[2] == ["row_sign"]
    assert lines(listing(SALES, *(sale_row(f"R-{n}", "17/07/2026", 100) for n in "123")))


@pytest.mark.parametrize(
    ("row", "kind", "cause"),
    [
        ("Ventas del día;110", "simplified_invoice", []),
        ("Pagos con tarjeta;110", "simplified_invoice", []),
        ("Devolución;-11", "credit_note", []),
        ("Fondo de caja;220", "other", []),
        ("Pago proveedor;55", "other", []),
        ("Ingreso en banco;-330", "other", []),
        ("Ingreso en banco;330", "simplified_invoice", ["row_not_takings"]),
        ("Hielo;-11", "credit_note", ["row_negative"]),
    ],
)
def test_what_a_cash_book_has_besides_takings(row, kind, cause):
    found = listing("Caja", "Fecha;Concepto;Total 10 %", f"15/07/2026;{row}")
    assert (found.rows[0].type, causes(found)) == (kind, [cause])


def test_each_months_unlabelled_total_waits():
    days = [f"{day}/{month}/2026;{x};;{x}" for month in (7, 8) for day, x in
            ((13, 11), (14, 22), (15, 44), (31, 77 if month == 7 else 55))]  # fmt: skip
    assert [n for n, found in enumerate(causes(listing(TAKINGS, *days))) if found] == [3]


@pytest.mark.parametrize("second", [";;;;50;10;5;55", ";;Ana;;50;10;5;55"])
def test_a_second_rate_with_its_own_total_and_no_number(second):
    found = listing(SALES, "15/07/2026;7;Ana;;100;21;21;121", second, TWO)
    assert lines(found) == [[(2100, 10000, 2100), (1000, 5000, 500)], [(2100, 5000, 1050)]]
    assert found.rows[0].invoice.total == 17600


def test_a_summary_by_rate_is_no_second_rate():
    rows = "14/07/2026;6;Eva;;50;10;5;55", "15/07/2026;7;Ana;;100;21;21;121"
    found = listing(SALES, *rows, ";;;;50;10;5;55", ";;;;100;21;21;121")
    assert lines(found) == [[(1000, 5000, 500)], [(2100, 10000, 2100)]]


def test_a_days_second_rate_with_no_date():
    found = listing("Caja", "Fecha;% IVA;Total", "15/07/2026;10;110", ";21;242", "16/07/2026;10;11")
    assert lines(found)[1] == [(2100, 20000, 4200)]
    assert found.rows[1].invoice.issue_date == date(2026, 7, 15)
