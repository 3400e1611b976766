"""A receipt counts once, and whatever holds back a return is in the queue."""

from pathlib import Path

from tests.papers import CLIENT, SUPPLIER, bill, sale, text

ID, Q4 = CLIENT.tax_id, "2026-Q4"
WITHHELD = "Retención IRPF 19 % 190,00 / Total 810,00"
INVOICE = text(f"Alquiler local / Base imponible 1.000,00 / Exenta de IVA / {WITHHELD}")


def rent(day, body=f"Renta 1.000,00 / {WITHHELD}"):
    paper = text(f"Alquiler del local / {body}", "RECIBO DE ALQUILER", "L-1")
    return paper.replace(b"15/11/", day.encode() + b"/")


def withheld(inbox):
    draft = inbox.tax_return(115, ID, Q4)
    return draft.boxes["03"], draft.ready


def queued(inbox, *arguments):
    queue = inbox.review_queue(*arguments)
    assert queue.total == len(queue.documents)
    return {Path(item.path).name: item.code for item in queue.documents}


def test_an_accepted_receipt_gives_way_to_its_invoice(office):
    inbox = office.add({"r.txt": rent("20/11")})
    inbox.record_decision("r.txt", accept=True)
    assert withheld(inbox) == withheld(office.add({"f.txt": INVOICE})) == (190, True)
    assert (office.vat(Q4).soportado.base_amount, office.vat(Q4).not_invoices) == (1000, 1)
    assert queued(inbox) == queued(inbox, ID, Q4) == {}
    inbox.record_decision("f.txt", exclude=True)
    assert withheld(inbox) == (190, True)


def test_the_347_counts_it_once_too(office):
    inbox = office.add({"r.txt": rent("01/08", "Total 4.840,00"), "v.pdf": sale()})
    inbox.record_decision("r.txt", accept=True)
    year = office.add({"f.pdf": bill(cents=400000)}).tax_return(347, ID, year=2026)
    assert ([row.amount for row in year.rows], year.ready) == ([4840], True)


def test_one_of_another_month_waits_and_its_exclusion_unsettles_no_other(office):
    inbox = office.add({"a.txt": rent("01/12"), "b.txt": rent("31/12")})
    for name in ("a.txt", "b.txt"):
        inbox.record_decision(name, accept=True)
    assert withheld(office.add({"f.txt": INVOICE})) == (380, False)
    assert queued(inbox) == queued(inbox, ID, Q4) == {"a.txt": "receipt_invoiced"}
    inbox.record_decision("a.txt", exclude=True)
    assert (withheld(inbox), queued(inbox)) == ((380, True), {})


def test_one_that_is_said_to_be_another_operation_counts_and_explains_no_other(office):
    inbox = office.add({"a.txt": rent("01/10"), "b.txt": rent("28/10")})
    for name in ("a.txt", "b.txt"):
        inbox.record_decision(name, accept=True)
    assert queued(office.add({"f.txt": INVOICE})) == {"b.txt": "receipt_invoiced"}
    inbox.record_decision("b.txt", fields={"type": "invoice"}, accept=True)
    assert (withheld(inbox), queued(inbox)) == ((570, True), {})


def test_a_receipt_is_in_every_queue_if_it_holds_back_a_figure(office):
    inbox = office.add({f"{n}.txt": rent(f"05/{n}", "Total 900,00") for n in (10, 11, 12)})
    inbox.add_client(ID, "Inquilino", [office.folder])
    assert queued(inbox) == queued(inbox, ID) == {}  # a small expense with no IVA
    inbox.add_client(SUPPLIER.tax_id, "Casero", [])
    assert len(queued(inbox)) == 3
    assert queued(inbox) == queued(inbox, SUPPLIER.tax_id, Q4)
    assert [row.to_review for row in inbox.clients_overview(Q4).clients] == [3, 0]
    assert [b.count for b in office.vat(Q4, SUPPLIER.tax_id).blockers] == [3]


def test_receipts_over_the_threshold_are_paged_with_the_rest(office):
    receipts = {f"{n}.txt": rent(f"05/0{n}", "Total 900,00") for n in (1, 4, 7, 9)}
    inbox = office.add({**receipts, "5.xlsx": b"x", "z.pdf": bill(total=1)})
    names, cursor = [], None
    for _ in range(3):
        page = inbox.review_queue(limit=2, cursor=cursor)
        names += [Path(item.path).name for item in page.documents]
        cursor = page.next_cursor
    assert (names, cursor) == (list(queued(inbox, ID)), None)
    assert len(names) == 6


def test_takings_hold_back_no_347_but_a_full_invoice_with_no_buyer_is_queued(office):
    inbox = office.add({"caja 3T.xlsx": b"x"})
    takings = {"type": "simplified_invoice", "issuer_tax_id": ID, "invoice_number": "CAJA-3T"}
    amounts = {"issue_date": "2026-09-30", "base_amount": 40000, "vat_total": 4000, "total": 44000}
    inbox.record_decision("caja 3T.xlsx", fields=takings | amounts)
    year = inbox.tax_return(347, ID, year=2026)
    assert (year.ready, year.excluded_counts, queued(inbox, ID)) == (True, {"no_party": 1}, {})
    inbox.record_decision("caja 3T.xlsx", fields={"type": "invoice"}, accept=True)
    assert not inbox.tax_return(347, ID, year=2026).ready
    assert queued(inbox, ID) == {"caja 3T.xlsx": "recipient_unknown"}
