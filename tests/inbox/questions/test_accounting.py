from pathlib import Path

import pytest

from examples.paper import Party
from facturas import FacturasError, UsageError
from facturas.domain.periods import Quarter
from facturas.inbox.questions.accounting import Account
from facturas.store.periods import books_of
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale, text

ID, Q4 = CLIENT.tax_id, "2026-Q4"
PREMIUM = text("Prima neta 3.800,00 / Total recibo 4.120,00", "RECIBO DE PRIMA", "P-77")
CUSTOMS = f"""DOCUMENTO ÚNICO ADMINISTRATIVO (DUA)
Declaración de importación
Aduana de despacho: Valencia
MRN: 26ES00461130012345
Fecha de levante: 15/11/2026
8 Destinatario: Gestoría Demo, S.L. ES{ID}
14 Declarante: Suministros Ficticios, S.L. ES{SUPPLIER.tax_id}
Valor en aduana 10.000,00
""".encode()


def rent(month, body="Total 900,00"):
    paper = text(f"Alquiler del local / {body}", "RECIBO DE ALQUILER", "L-1")
    return paper.replace(b"15/11/", b"05/%02d/" % month)


def note(number, day, recipient=CLIENT):
    return bill(number, day=day, recipient=recipient, rate=0, title="ALBARÁN")


def shown(answer):
    return {Path(each.path).name: each.code for each in answer.listed}


def test_each_count_is_the_taxpayer_s_own_and_can_be_listed(office):
    inbox = office.add(
        {
            "a/now.pdf": note("A-1", "2026-11-02"),
            "a/spring.pdf": note("A-2", "2026-04-02"),
            "a/undated.txt": b"Horario de verano",
            "a/july.pdf": bill(day="2026-07-02"),
            "a/theirs.pdf": bill("F-2", day="2026-11-02", recipient=OTHER),
            "a/theirs in may.pdf": bill("F-3", day="2026-05-02", recipient=OTHER),
            "b/now.pdf": note("A-3", "2026-11-02", OTHER),
            "stray.txt": b"Claves del wifi",
        }
    )
    inbox.add_client(ID, "A", ["a"])
    inbox.add_client(OTHER.tax_id, "B", ["b"])
    summary = office.vat(Q4)
    assert (summary.not_invoices, summary.out_of_period, summary.misfiled) == (2, 3, 1)
    assert summary.listed == []
    assert shown(office.vat(Q4, show="not_invoices")) == {
        "now.pdf": "paper",
        "undated.txt": "paper",
    }
    assert shown(office.vat(Q4, show="misfiled")) == {"theirs.pdf": "misfiled"}
    others = office.vat(Q4, show="out_of_period")
    assert set(shown(others)) == {"spring.pdf", "july.pdf", "theirs in may.pdf"}
    assert "2026-07-02" in others.listed[0].reason
    assert office.vat(Q4, OTHER.tax_id).not_invoices == 1
    asked = ("vat", office.folder, "--own-tax-id", ID, "--quarter", Q4, "--show", "not_invoices")
    assert "undated.txt" in office.run(*asked).stdout
    with pytest.raises(UsageError, match="out_of_period"):
        office.vat(Q4, show="everything")


def test_with_no_client_a_paper_is_counted_for_those_whom_it_names(office):
    office.add({"a.pdf": note("A-1", "2026-11-02"), "b.pdf": note("A-2", "2026-11-02", OTHER)})
    counts = [office.vat(Q4, party.tax_id).not_invoices for party in (CLIENT, OTHER, SUPPLIER)]
    assert counts == [1, 1, 2]


def test_a_receipt_is_listed_and_can_be_accepted_as_exempt(office):
    inbox = office.add(
        {"v.pdf": sale(day="2026-11-02"), "rent.txt": rent(11), "prima.txt": PREMIUM}
    )
    assert office.codes(Q4) == {"rent.txt": "receipt", "prima.txt": "receipt"}
    assert office.vat(Q4).ready  # neither can move a box of the 303
    year = inbox.tax_return(347, ID, year=2026)
    assert [(b.code, b.count) for b in year.blockers] == [("waiting", 2)]
    inbox.record_decision("prima.txt", accept=True)
    inbox.record_decision("rent.txt", exclude=True)
    summary, year = office.vat(Q4), inbox.tax_return(347, ID, year=2026)
    assert (summary.soportado.base_amount, summary.net_vat, summary.ready) == (4120, 21, True)
    assert ([(row.id, row.amount) for row in year.rows], year.ready) == (
        [(f"A:{SUPPLIER.tax_id}", 4120)],
        True,
    )
    office.add({"prima otra vez.txt": PREMIUM + b"\n"})
    assert office.codes(Q4)["prima otra vez.txt"] == "duplicate"


def test_a_receipt_that_withholds_holds_back_its_form_until_it_is_accepted(office):
    inbox = office.add({"r.txt": rent(11, "Renta 900,00 / IRPF 19% 171,00 / Total 729,00")})
    assert [inbox.tax_return(form, ID, Q4).ready for form in (111, 115)] == [True, False]
    inbox.record_decision("r.txt", accept=True)
    filed = inbox.tax_return(115, ID, Q4)
    assert (filed.boxes["03"], filed.ready) == (171, True)


def test_a_landlord_s_own_receipts_are_income_that_the_iva_must_not_miss(office):
    office.add({"r.txt": rent(11), "f.pdf": bill(day="2026-11-02")})
    assert [b.code for b in office.vat(Q4, SUPPLIER.tax_id).blockers] == ["waiting"]


def test_a_receipt_that_pays_an_invoice_is_no_second_expense(office):
    invoice = bill("F-7", 90000, "2026-09-25", rate=0, notes=["Exenta de IVA, art. 20 LIVA"])
    inbox = office.add({"f.pdf": invoice, **{f"{month}.txt": rent(month) for month in (10, 11)}})
    assert office.codes(Q4) == {"11.txt": "receipt"}
    assert shown(office.vat(Q4, show="not_invoices")) == {"10.txt": "payment"}
    with pytest.raises(FacturasError, match="F-7"):
        inbox.record_decision("10.txt", accept=True)
    inbox.record_decision("11.txt", accept=True)
    office.add({"12.txt": rent(12)})
    assert shown(office.vat(Q4, show="not_invoices")) == {"10.txt": "payment"}
    assert (office.codes(Q4), office.vat(Q4).soportado.documents) == ({}, 2)


def test_a_customs_document_waits_in_the_importer_s_lists_and_never_in_the_agent_s(office):
    inbox = office.add({"dua.txt": CUSTOMS, "f.pdf": bill(day="2026-11-02", total=1)})
    assert office.codes(Q4)["dua.txt"] == "customs"
    assert "dua.txt" not in office.codes(Q4, SUPPLIER.tax_id)
    for queue in (inbox.review_queue(), inbox.review_queue(ID, Q4)):
        assert [item.code for item in queue.documents] == ["customs", "needs_review"]


def test_a_customs_document_in_a_client_s_folder_waits_for_it_whomever_it_names(office):
    inbox = office.add({"dua.txt": CUSTOMS})
    inbox.add_client(OTHER.tax_id, "Nube", [office.folder])
    assert office.codes(Q4, OTHER.tax_id) == {"dua.txt": "customs"}


def test_a_return_counts_and_lists_what_it_is_not_about(office):
    irish = Party("Madeup Ltd", "IE9990008U")
    inbox = office.add(
        {
            "home.pdf": sale(),
            "eu.pdf": sale("V-2", recipient=irish, rate=0, notes=["Reverse charge"]),
            "may.pdf": sale("V-0", day="2026-05-02"),
        }
    )
    answer = inbox.tax_return(349, ID, "2026-Q3", show="not_on_form")
    assert (len(answer.documents), answer.not_on_form, answer.out_of_period) == (1, 1, 1)
    assert shown(answer) == {"home.pdf": "not_on_form"}


@pytest.mark.parametrize("box", ["27", "45", "46", "71"])
def test_the_documents_behind_a_box_that_sums_others_add_up_to_it(office, box):
    irish = Party("Madeup Ltd", "IE9990008U")
    assessed = bill("I-1", 30000, issuer=irish, rate=0, notes=["Reverse charge"])
    inbox = office.add({"v.pdf": sale(cents=90000), "c.pdf": bill(), "i.pdf": assessed})
    inbox.record_decision("c.pdf", deductible=50)
    answer = inbox.tax_return(303, ID, "2026-Q3", box=box)
    assert sum(share.boxes[box] for share in answer.documents) == answer.boxes[box] != 0
    asked = ("modelo", 303, office.folder, "--own-tax-id", ID, "--quarter", "2026-Q3", "--box", box)
    assert f"In {box}" in office.run(*asked).stdout


def test_a_part_payment_is_known_by_the_number_that_it_prints(office):
    part = text("A cuenta de K7-0031 / Importe 50,00", "RECIBO", "5520")
    office.add({"r.txt": part, "f.pdf": bill("K7-0031", day="2026-10-02")})
    assert shown(office.vat(Q4, show="not_invoices")) == {"r.txt": "payment"}


def test_an_undated_paper_is_of_the_periods_that_its_folder_allows(office):
    payslip = "NÓMINA\nRecibo de salarios\nTotal devengado 1.500,00\nLíquido a percibir 1.200,00\n"
    office.add({"2026/2T/nomina.txt": payslip.encode(), "2026/3T/v.pdf": sale()})
    for quarter, count in (("2026-Q2", "not_invoices"), ("2026-Q3", "out_of_period")):
        summary = office.vat(quarter, show=count)
        assert (summary.not_invoices, summary.out_of_period) == (count == "not_invoices", 1)
        assert [Path(each.path).name for each in summary.listed] == ["nomina.txt"]
    assert office.vat(show="not_invoices").listed == []


def test_an_account_leaves_the_books_that_it_is_given_as_they_were(office):
    undated = text("Base 100,00 / IVA 21% 21,00 / Total 121,00").replace(b"15/11/2026", b"")
    workspace = office.add({"2024/sin fecha.txt": undated}).workspace

    def left_out(view):
        period = Quarter(2026, 3).period
        books = books_of(view.db, view.journal, view.scope, CLIENT.tax_id, period)
        account = Account(view, CLIENT.tax_id, period, books)
        return len(books.settled.left_out), len(account.books.settled.left_out)

    assert workspace.answer(workspace.scope, left_out) == (1, 0)
