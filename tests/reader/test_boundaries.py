from examples.paper import HEIGHT, WIDTH, Mark, Picture, lines, pdf
from tests.papers import OTHER, bill, picture_of, read_all, said


def split(*pages):
    return [(r.part, r.status, r.invoice and r.invoice.total) for r in read_all(pdf(*pages))]


def test_each_invoice_keeps_its_own_amounts_and_pages():
    second = bill("A-102", 20000, "2026-10-02").page()
    head, tail = [m for m in second if m.y < 300], [m for m in second if m.y >= 300]
    assert split(bill("A-101", day="2026-09-29").page(), head, tail) == [
        ("page 1", "ok", 12100),
        ("pages 2-3", "ok", 24200),
    ]


def test_two_suppliers_may_use_one_number():
    assert split(bill().page(), bill(issuer=OTHER).page()) == [
        ("page 1", "ok", 12100),
        ("page 2", "ok", 12100),
    ]


def test_copies_terms_and_annexes_are_no_new_documents():
    terms = lines(50, 60, ["Condiciones generales", "El pago se hará a 30 días."])
    note = bill("77", 5000, title="ALBARÁN").page()
    assert split(bill().page(), bill().page(), terms, note) == [(None, "ok", 12100)]


def test_a_number_without_a_total_leaves_the_boundary_in_doubt():
    readings = read_all(pdf(bill().page(), [m for m in bill("F-2").page() if m.y < 250]))
    assert ["boundary_unclear" in said(reading) for reading in readings] == [True, True]


def test_two_tickets_without_numbers_are_not_taken_for_one():
    pages = [bill("", cents, layout="roll", recipient=None).page() for cents in (1000, 3000)]
    assert [total for _, _, total in split(*pages)] == [1210, 3630]


def test_a_scanned_page_in_a_text_pdf_is_not_passed_over():
    scan = [
        Picture(0, 0, WIDTH, HEIGHT, picture_of(bill("F-2").pdf(), 30)),
        Mark(20, 20, "Escaneado"),
    ]
    assert split(bill().page(), scan) == [("page 1", "ok", 12100), ("page 2", "unreadable", None)]


def test_one_number_on_two_dates_is_two_invoices():
    first, copied = bill(day="2026-08-03").page(), bill(day="2026-09-03").page()
    assert [r.invoice.issue_date.month for r in read_all(pdf(first, copied))] == [8, 9]
    assert len(read_all(pdf(first, first))) == 1
