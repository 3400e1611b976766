from dataclasses import replace

from facturas.domain.content import Member, Page, Statement, Word, text_of
from facturas.domain.findings import Finding, refusal
from facturas.domain.invoice import Invoice, Reading, VatLine, compact


def test_negating_an_invoice_turns_every_amount_and_no_rate():
    def invoice(sign):
        amounts = {"stated_vat_total": 21, "irpf_base": 100, "irpf": 15, "other": 3, "total": 114}
        line = VatLine(2100, sign * 100, sign * 21, 520, sign * 5)
        return Invoice(vat=(line,), irpf_rate=1500, **{k: sign * v for k, v in amounts.items()})

    assert invoice(1).negated() == invoice(-1)
    unknown = Invoice(vat=(VatLine(None, None, 0),))
    assert unknown.negated() == unknown


def test_numbers_and_names_compare_by_letters_and_digits():
    assert compact("Papelería_Muñoz, s.l. 7") == "PAPELERIAMUNOZSL7"


def test_a_refusal_is_a_failed_finding():
    assert refusal("too_large", "20") == Finding("readable", False, "too_large", ("20",))


def test_a_documents_text_is_that_of_its_own_pages():
    pages = tuple(Page(n, 1, 1, (Word(f"p{n}", 0, 0, 1, 1),)) for n in (1, 2, 3))
    found = Reading(member=1, pages=(2, 3), invoice=Invoice("F-1"))
    assert text_of([Member(), Member(pages=pages)], found) == "p2 p3"


def test_an_einvoices_text_is_its_number_and_its_own_items():
    statements = (
        Statement("other", "ubl"),
        *(Statement("invoice", "ubl", Invoice(n), items=f"de {n}") for n in ("F-1", "F-2")),
    )
    members, found = [Member(statements=statements)], Reading(invoice=Invoice("F-2"))
    assert text_of(members, found) == "F-2 de F-2"
    assert text_of(members, replace(found, invoice=Invoice())) == text_of(members, Reading()) == ""
