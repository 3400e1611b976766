from datetime import date, timedelta

import pytest

from facturas.books.entry import Entry
from facturas.books.receipts import invoices_paid

DAY = date(2026, 8, 15)


def invoice(number, total, days=0, **changes):
    day = str(DAY + timedelta(days))
    blank = Entry("B87654323", day, b"/a", 0, "received", number, None, "", key=number)
    fields = {"type": "invoice", "number": number, "issue_date": day, "total": total}
    return blank._replace(**fields | {"counterparty": "B12345674"} | changes)


def receipt(key, total, days=0, **changes):
    return invoice(key, total, days, type="other", code="receipt", **changes)


def paid(*entries, text=""):
    return {key: each.number for key, each in invoices_paid(entries, lambda _: text).items()}


@pytest.mark.parametrize(("days", "pays"), [(-32, False), (-31, True), (180, True), (181, False)])
def test_a_payment_comes_near_its_invoice(days, pays):
    assert paid(invoice("F-1", 900), receipt("r", 900, days)) == ({"r": "F-1"} if pays else {})


@pytest.mark.parametrize(
    "changes",
    [{"total": 901}, {"counterparty": "B99900029"}, {"side": "issued"}, {"code": "excluded"}],
)
def test_it_pays_only_a_standing_invoice_of_the_same_parties_and_amount(changes):
    assert paid(invoice("F-1", 900)._replace(**changes), receipt("r", 900)) == {}


def test_an_invoice_explains_one_receipt_and_a_later_one_before_an_advance():
    receipts = [receipt(name, 900, days) for name, days in (("a", -20), ("b", 10), ("c", 40))]
    assert paid(invoice("F-1", 900), *receipts) == {"b": "F-1"}


def test_each_month_s_receipt_pays_its_month_s_invoice_however_late():
    entries = [invoice(f"F-{n}", 900, 30 * n) for n in range(3)]
    entries += [receipt(f"r{n}", 900, 30 * n + 60) for n in range(3)]
    assert paid(*entries) == {f"r{n}": f"F-{n}" for n in range(3)}


def test_one_receipt_may_pay_a_run_of_invoices():
    invoices = [invoice(f"F-{n}", total, n) for n, total in enumerate((50, 100, 200, 400))]
    assert paid(*invoices, receipt("r", 300, 30), receipt("s", 200, 31)) == {"r": "F-1"}


def test_instalments_pay_the_invoice_whose_number_they_print():
    instalments = receipt("a", 450, 30), receipt("b", 450, issue_date=None)
    assert paid(invoice("F-17", 900), *instalments, text="Pago de F/17.") == {
        "a": "F-17",
        "b": "F-17",
    }
    assert paid(invoice("2026", 900), *instalments, text="Agosto de 2026") == {}


def test_a_receipt_for_more_than_the_invoice_with_its_number_does_not_pay_it():
    assert paid(invoice("F-1", 121), receipt("r", 122), text="Recibo F-1") == {}


def test_an_accepted_or_excluded_receipt_takes_its_invoice_too():
    first, second = (receipt(f"receipt|{days}", 900, days)._replace(code="") for days in (1, 31))
    for code in ("", "excluded"):
        assert paid(invoice("F-1", 900), first._replace(code=code), second) == {first.key: "F-1"}
