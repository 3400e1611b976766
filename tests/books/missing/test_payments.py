import pytest

from facturas.books.missing.debits import to_explain
from facturas.books.missing.payments import Payments
from facturas.domain.periods import Quarter
from facturas.sources.norma43 import accounts_in
from tests.books.records import THIRD, credit_note, entry, sale
from tests.statements import SAVINGS, Move, statement

NAME = "Suministros Ficticios, S.L."
PAID = "RECIBO SUMINISTROS FICTIC"


def bill(number, day, total, **fields):
    return entry(number, day=f"2026-{day}", total=total, **{"name": NAME} | fields)


def debit(day, cents, text=PAID, kind="03", **more):
    return Move(f"2026-{day}", -cents, text, kind, **more)


def left(entries, *moves, others=(), slips=()):
    accounts = [a for data in (statement(*moves), *others) for a in accounts_in(data)]
    found = Payments(entries, Quarter(2026, 3).period).unexplained(
        *to_explain(accounts, "Gestoría Demo, S.L.", slips)
    )
    return [(f"{each.day:%m-%d}", each.cents) for each in found]


@pytest.mark.parametrize(
    "text, kind",
    [
        ("", "15"),
        ("", "17"),
        ("", "11"),
        ("", "05"),
        ("A.E.A.T. MODELO 303", "03"),
        ("Impuestos - Tributos", "99"),
        ("TGSS. COTIZACION 005 R.E.AUTONOMOS", "03"),
        ("NÓMINA JULIO ANA", "04"),
        ("COMISION MANTENIMIENTO", "99"),
        ("TRASPASO", "04"),
        ("TRANSF A ANA EJEMPLO NOMINA JULIO", "04"),
        ("DISPOSICION EN CAJERO 0042", "99"),
        ("TRANSFERENCIA A FAVOR DE GESTORIA DEMO SL", "04"),
    ],
)
def test_what_needs_no_invoice(text, kind):
    assert left([], debit("07-20", 5000, text, kind)) == []


@pytest.mark.parametrize(
    "text, kind",
    [
        ("", "03"),
        ("COMPRA FERRETERIA SOL, TARJETA 1234, COMISION 0,00", "12"),
        ("ASESORES LUNA HONORARIOS NOMINAS", "03"),
        ("TRANSF A ASESORES QUIMERA CONFECCION NOMINAS", "04"),
        ("CUOTA LEASING FURGONETA", "05"),
        ("TRANSF A PEDRO NADIE TRASPASO LOCAL", "04"),
        ("TRANSF A ALMACENES CAJERO E HIJOS", "04"),
        ("HACIENDA LOS OLIVOS SL", "04"),
        ("TRANSFERENCIA A MADERAS SOL ORDENANTE GESTORIA DEMO SL", "04"),
    ],
)
def test_what_needs_one(text, kind):
    assert left([], debit("07-20", 5000, text, kind)) == [("07-20", 5000)]


def test_wages_are_known_by_a_payslip():
    slip = sale(name="Ana Ejemplo Gil", total=120000, operation_date="2026-07-01")
    moves = debit("07-31", 120000, "", "04"), debit("08-31", 99000, "A EJEMPLO GIL ANA", "04")
    assert len(left([], *moves)) == 2
    assert left([], *moves, slips=[slip]) == []


def test_money_that_reaches_another_own_account_or_comes_back_is_no_expense():
    savings = statement(Move("2026-07-21", 70000, "", "04"), number=SAVINGS)
    moves = [debit("07-20", 70000, "", "04"), debit("07-20", 70000, "", "04"), debit("08-01", 900)]
    returned = Move("2026-08-09", 900, "DEVOLUCION RECIBO")
    assert left([], *moves, returned, others=[savings]) == [("07-20", 70000)]


def test_overlapping_statements_count_a_debit_once_and_two_equal_ones_twice():
    twice = [debit("08-10", 500)] * 2
    august = statement(*[m._replace(text="") for m in twice], first="2026-08-01", last="2026-08-31")
    assert left([], *twice, others=[august]) == [("08-10", 500)] * 2


@pytest.mark.parametrize("text", [PAID, ""])
def test_of_equal_rents_the_one_with_no_invoice_is_found(text):
    rents = [bill(f"A{m}", f"{m:02}-01", 61200, irpf=11400) for m in (5, 6, 7, 9, 10)]
    moves = [debit(f"{m:02}-03", 61200, text) for m in (7, 8, 9)]
    assert left(rents, *moves) == [("08-03", 61200)]


@pytest.mark.parametrize(
    "day, text, explained",
    [
        ("03-24", PAID, 1),
        ("03-23", PAID, 0),
        ("05-28", "", 1),
        ("05-27", "", 0),
        ("11-14", PAID, 1),
        ("11-15", PAID, 0),
        ("10-10", "", 1),
        ("10-11", "", 0),
    ],
)
def test_how_far_a_debit_may_be_from_its_invoice(day, text, explained):
    assert len(left([bill("F1", day, 12100)], debit("09-30", 12100, text))) == 1 - explained


def test_another_suppliers_invoice_explains_nothing():
    other = bill("X1", "07-01", 5000, counterparty=THIRD, name="Maderas Sol", key="x")
    assert left([other, bill("F1", "07-01", 100)], debit("07-20", 5000)) == [("07-20", 5000)]


def test_one_debit_pays_several_invoices_less_a_credit_note():
    bills = [bill(f"F{n}", f"06-1{n}", total) for n, total in enumerate((12100, 7731, 24200, 999))]
    bills.append(credit_note(day="2026-06-30", total=-1210, name=NAME))
    assert left(bills, debit("08-20", 12100 + 24200 - 1210)) == []
    assert left(bills, debit("08-20", 12100 + 7731, "TRANSFERENCIA", "04")) == []
    assert left(bills, debit("08-20", 19831), debit("08-21", 12100 + 999 + 7731)) != []


def test_a_debit_that_names_someone_else_pays_no_old_invoices():
    bills = [bill("F1", "06-05", 6050), bill("F2", "07-05", 6050)]
    for text, kind in (("COMPRA TARJ RESTAURANTE NADIE", "12"), ("TRANSF A PEDRO NADIE", "04")):
        assert left(bills, debit("08-22", 12100, text, kind)) == [("08-22", 12100)]
    assert left(bills, debit("07-15", 6050, "LA TIENDA", "12")) == []
    assert left(bills, debit("07-16", 6050, "LA TIENDA", "12")) == [("07-16", 6050)]


def test_several_debits_pay_one_invoice():
    machine = [bill("F1", "07-01", 100000)]
    assert left(machine, debit("07-02", 30000), debit("09-02", 70000)) == []
    assert left(machine, debit("08-01", 33333), debit("09-01", 33333)) == []
    assert left(machine, debit("08-01", 25000)) == [("08-01", 25000)]


def test_a_card_pays_a_foreign_invoice_at_its_own_rate():
    fields = {"name": "Nimbus Imaginary Inc.", "counterparty": "", "conversion": "USD|ecb|1.17|"}
    dollars = [bill("N1", "07-03", 8532, **fields)]
    assert left(dollars, debit("07-04", 8790, "NIMBUS* 4417", "12")) == []
    assert left(dollars, debit("07-04", 9500, "NIMBUS* 4417", "12")) != []


def test_a_refund_and_an_invoice_in_doubt_explain_but_a_sale_and_a_proforma_do_not():
    move = debit("07-20", 5000)
    assert left([sale("R1", day="2026-07-15", total=-5000)], move) == []
    assert left([bill("F1", "07-15", None, code="needs_review")], move) == []
    assert left([sale("V1", day="2026-07-15", total=5000)], move) != []
    assert left([bill("P1", "07-15", 5000, code="not_an_invoice")], move) != []
