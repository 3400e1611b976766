"""What a lesson chooses, and where it stops."""

import json
from dataclasses import replace
from datetime import date

import pytest

from examples.paper import Mark, money, pdf
from facturas.books.lessons import HARMLESS, Lesson, parties_of
from facturas.books.taught import holds_for
from facturas.domain.findings import failed, passed
from facturas.reader.doubts import DOUBTS
from tests.lessons.measure import learnt, taught
from tests.lessons.pages import odd, page
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, read, said, text

NUMBER = {"invoice_number": "1"}
UNTITLED = {"title": "Documento", "total": "Total"}
TWO_DATES = "Número: F-{} / Pilmo: {} / Nortusa: {}"


def lesson_on(data, fields=None, **options):
    lesson = learnt(read(data), fields, **options)
    assert lesson
    return lesson


def after(data, *lessons, **options):
    return taught(read(data), *lessons, **options)


def test_a_number_under_an_unknown_caption():
    assert read(odd(2)).status == "needs_review"
    later = after(odd(2), lesson_on(odd(1), NUMBER, accept=False))
    assert (later.status, later.invoice.number) == ("ok", "2")


def test_a_lesson_is_the_same_once_it_is_stored():
    lesson = lesson_on(odd(1, title="Documento", total="Pilmo"), NUMBER)
    assert lesson.picks and lesson.waived
    assert Lesson.from_stored(json.loads(json.dumps(lesson.as_stored())), 1) == lesson


def test_a_lesson_holds_no_amount_number_or_date():
    data = page("Zarvel: F-7731 / Pilmo: 19/08/2026", 864200, total="Nortusa")
    stored = json.dumps(lesson_on(data, {"invoice_number": "F-7731"}).as_stored())
    assert [value for value in ("7731", "8642", "10456", "2026") if value in stored] == []


def test_it_overrules_a_number_that_the_reader_was_sure_of():
    head = "Número: 5512 / Fecha: 15/08/2026 / Zarvel: F-{}"
    assert (read(page(head.format(2))).status, read(page(head.format(2))).invoice.number) == (
        "ok",
        "5512",
    )
    lesson = lesson_on(page(head.format(1)), {"invoice_number": "F-1"})
    assert after(page(head.format(2)), lesson).invoice.number == "F-2"
    lost = after(page("Número: 5512 / Fecha: 15/08/2026"), lesson)
    assert said(lost) == ["lesson_not_found"]


def test_the_date_among_two():
    first = page(TWO_DATES.format(1, "01/08/2026", "15/08/2026"))
    later = page(TWO_DATES.format(2, "01/09/2026", "17/09/2026"))
    for day, expected in (("2026-08-15", 17), ("2026-08-01", 1)):
        reading = after(later, lesson_on(first, {"issue_date": day}))
        assert (reading.status, reading.invoice.issue_date) == ("ok", date(2026, 9, expected))


def test_two_dates_that_were_equal_settle_nothing_once_they_differ():
    lesson = lesson_on(page(TWO_DATES.format(1, "15/08/2026", "15/08/2026"), **UNTITLED))
    later = page(TWO_DATES.format(2, "01/09/2026", "17/09/2026"), **UNTITLED)
    assert after(later, lesson).status == "needs_review"
    narrower = lesson_on(later, {"issue_date": "2026-09-17"}, number=2)
    last = after(
        page(TWO_DATES.format(3, "01/10/2026", "19/10/2026"), **UNTITLED), lesson, narrower
    )
    assert (last.status, last.invoice.issue_date) == ("ok", date(2026, 10, 19))


def test_a_lost_date_is_not_replaced_by_the_one_beside_it():
    first = page("Zarvel: F-1 / Pilmo: 01/08/2026 /  /  /  /  /  / Nortusa: 15/08/2026")
    lesson = lesson_on(first, {"invoice_number": "F-1", "issue_date": "2026-08-01"})
    later = read(page("Zarvel: F-2 / Pilmo: / Nortusa: 15/09/2026"))
    sure = replace(
        later, checks=(), doubts=(), invoice=replace(later.invoice, issue_date=date(2026, 9, 15))
    )
    assert "lesson_not_found" in said(taught(sure, lesson))


def test_an_american_date():
    def invoice(day):
        head = f"Acme Cloud Inc. / United States /  / INVOICE / Invoice number: A-1 / Invoice date: {day}"
        rest = (
            f"Bill to: {CLIENT.name} / VAT ID ES{CLIENT.tax_id} /  / Subtotal $20.00 / Total $20.00"
        )
        return f"{head} /  / {rest}".replace(" / ", "\n").encode()

    assert "two_dates" in said(read(invoice("07/08/2026")))
    lesson = lesson_on(invoice("07/08/2026"), {"issue_date": "2026-07-08"})
    for printed, day in (("09/10/2026", date(2026, 9, 10)), ("09/25/2026", date(2026, 9, 25))):
        reading = after(invoice(printed), lesson)
        assert (reading.status, reading.invoice.issue_date) == ("ok", day)


@pytest.mark.parametrize("off", [2, -2, 1000, -12000])
@pytest.mark.parametrize("foot", ["", "Recibo 242,00"])
def test_an_altered_total_is_never_ok(off, foot):
    lesson = lesson_on(odd(1, total="Pilmo"), NUMBER)
    assert after(odd(2, total="Pilmo", foot=foot), lesson).status == "ok"
    assert after(odd(2, total="Pilmo", foot=foot, off=off), lesson).status == "needs_review"


def test_accepting_a_failed_check_waives_none():
    lesson = lesson_on(odd(1, off=500), NUMBER)
    assert said(after(odd(2, off=500), lesson)) == ["total_wrong"]


def test_a_misprinted_id_is_not_mended_for_the_next_invoice():
    wrong = {"seller": f"{SUPPLIER.name} / CIF B12345675"}
    assert not learnt(read(odd(1, **wrong)), NUMBER | {"issuer_tax_id": SUPPLIER.tax_id})
    assert "id_control" in said(after(odd(2, **wrong), lesson_on(odd(1, **wrong), NUMBER)))


def test_a_value_that_is_not_printed_is_not_learnt():
    assert not learnt(read(odd(1)), {"invoice_number": "F-999"})


def test_amounts_that_were_wrong_without_a_doubt_teach_nothing():
    assert not learnt(read(odd(1)), NUMBER | {"irpf_amount": "15", "total": "106"})


def test_a_doubt_is_harmless_only_under_its_own_caption():
    lesson = lesson_on(odd(1, foot="Total a pagar 171,00"), NUMBER)
    assert after(odd(2, foot="Total a pagar 292,00"), lesson).status == "ok"
    assert said(after(odd(2, foot="Importe total 292,00"), lesson)) == ["two_totals"]


def test_a_correction_alone_leaves_the_other_doubts():
    lesson = lesson_on(odd(1, foot="Total a pagar 171,00"), NUMBER, accept=False)
    assert said(after(odd(2, foot="Total a pagar 292,00"), lesson)) == ["two_totals"]


def test_what_is_said_of_one_document_is_never_harmless():
    lesson = lesson_on(odd(1, foot=" / ANULADA"), NUMBER)
    assert said(after(odd(2, foot=" / ANULADA"), lesson)) == ["cancelled"]
    never = {"cancelled", "ocr_unsure", "sign_unclear", "advance_invoiced", "buyers_id_lost"}
    assert never.isdisjoint(HARMLESS) and never | HARMLESS <= {says for _, says, _ in DOUBTS}


@pytest.mark.parametrize(
    "changes",
    [
        {"seller": f"{OTHER.name} / CIF {OTHER.tax_id}"},
        {"buyer": f"Cliente: {OTHER.name} / NIF {OTHER.tax_id}"},
        {"buyer": ""},
    ],
    ids=["supplier", "client", "no buyer"],
)
def test_it_leaves_other_parties_alone(changes):
    assert after(odd(2, **changes), lesson_on(odd(1), NUMBER)) == read(odd(2, **changes))


def test_a_ticket_teaches_only_in_its_clients_folders():
    lesson = lesson_on(odd(1, buyer=""), NUMBER)
    assert after(odd(2, buyer=""), lesson).invoice.number == "2"
    assert after(odd(2, buyer=""), lesson, client=OTHER.tax_id).invoice.number is None


def test_a_buyer_that_she_added_is_not_added_to_the_next():
    lesson = lesson_on(odd(1, buyer=""), NUMBER | {"recipient_tax_id": CLIENT.tax_id})
    assert after(odd(2, buyer=""), lesson).invoice.recipient_tax_id is None


def test_two_thirds_of_the_captions_make_a_layout():
    reading, lesson = read(odd(2)), lesson_on(odd(1), NUMBER)

    def holds(ours, theirs):
        ours = replace(reading, layout=replace(reading.layout, captions=tuple(ours)))
        theirs = replace(lesson, layout=replace(lesson.layout, captions=tuple(theirs)))
        return holds_for(theirs, ours, CLIENT.tax_id)

    assert holds("abcdef", "abcdxy") and holds("abcdefghij", "abc")
    assert not holds("abcdef", "abcxyz") and not holds("", "abc")


def test_a_proper_caption_that_is_new_contradicts_it():
    later = page("Fecha: 15/08/2026 / Número: F-88 / Zarvel: 2")
    assert said(after(later, lesson_on(odd(1), NUMBER))) == ["lesson_contradicted"]


def test_lessons_that_disagree_send_it_to_review():
    first = page(TWO_DATES.format(1, "01/08/2026", "15/08/2026"))
    lessons = [lesson_on(first, {"issue_date": f"2026-08-{day:02}"}, number=day) for day in (1, 15)]
    later = after(page(TWO_DATES.format(2, "01/09/2026", "17/09/2026")), *lessons)
    assert failed("issue_date", "lessons_differ", "1", "15") in later.failures


def test_a_tax_code_that_agrees_with_the_reader_outweighs_it():
    head = "Número: 5512 / Fecha: 15/08/2026 / Zarvel: F-{}"
    lesson, later = (
        lesson_on(page(head.format(1)), {"invoice_number": "F-1"}),
        read(page(head.format(2))),
    )
    coded = taught(replace(later, checks=(passed("qr_code", "qr_agrees"), *later.checks)), lesson)
    assert (coded.invoice.number, said(coded)) == ("5512", ["lesson_contradicted"])


def test_a_value_that_ocr_is_not_sure_of_is_not_chosen():
    later = read(odd(2))
    blurred = {
        "invoice_number": tuple(replace(o, blurred=True) for o in later.options["invoice_number"])
    }
    reading = taught(replace(later, options=later.options | blurred), lesson_on(odd(1), NUMBER))
    assert (reading.status, reading.invoice.number) == ("needs_review", None)


def test_the_kind_holds_for_its_title_alone():
    lesson = lesson_on(odd(1, **UNTITLED), NUMBER | {"type": "simplified_invoice"})
    later = after(odd(2, **UNTITLED), lesson)
    assert (later.status, later.type) == ("ok", "simplified_invoice")
    assert after(odd(2, title="PRESUPUESTO"), lesson).type == "quote"
    assert after(odd(2), lesson).type == "invoice"


def test_only_a_paper_in_doubt_teaches_that_it_is_no_invoice():
    assert not learnt(read(odd(1)), {"type": "quote"}, accept=False)
    lesson = lesson_on(odd(1, **UNTITLED), {"type": "quote"}, accept=False)
    assert after(odd(2, **UNTITLED), lesson).type == "quote"
    assert after(odd(2), lesson).type == "invoice"


def test_a_credit_note_that_is_printed_positive_still_waits():
    lesson = lesson_on(odd(1, **UNTITLED), NUMBER | {"type": "credit_note"})
    assert said(after(odd(2, **UNTITLED), lesson)) == ["sign_unclear"]


def unheaded(n, first, second):
    return odd(
        n, seller=f"{first.name} / NIF {first.tax_id}", buyer=f"{second.name} / NIF {second.tax_id}"
    )


def test_who_sold_goes_by_the_order_of_the_ids():
    sides = {"issuer_tax_id": SUPPLIER.tax_id, "recipient_tax_id": CLIENT.tax_id}
    assert read(unheaded(2, CLIENT, SUPPLIER)).invoice.issuer_tax_id == CLIENT.tax_id
    lesson = lesson_on(unheaded(1, CLIENT, SUPPLIER), NUMBER | sides)
    later = after(unheaded(2, CLIENT, SUPPLIER), lesson)
    assert later.status == "ok"
    assert (later.invoice.issuer_tax_id, later.invoice.issuer_name) == (
        SUPPLIER.tax_id,
        SUPPLIER.name,
    )
    assert after(unheaded(2, SUPPLIER, CLIENT), lesson).status == "needs_review"


def test_an_id_that_is_only_in_a_logo():
    lesson = lesson_on(odd(1, seller=SUPPLIER.name), NUMBER | {"issuer_tax_id": SUPPLIER.tax_id})
    later = after(odd(2, seller=SUPPLIER.name), lesson)
    assert (later.status, later.invoice.issuer_tax_id) == ("ok", SUPPLIER.tax_id)
    for seller in (OTHER.name, "", f"{SUPPLIER.name} / CIF {OTHER.tax_id}"):
        assert after(odd(2, seller=seller), lesson) == read(odd(2, seller=seller))


def test_a_logo_with_no_printed_name_teaches_nothing():
    assert not learnt(read(odd(1, seller="")), NUMBER | {"issuer_tax_id": SUPPLIER.tax_id})


def test_an_invoice_that_was_right_teaches_nothing():
    sound = read(page("Número: F-1 / Fecha: 15/08/2026"))
    assert parties_of(sound, "") and not learnt(sound)


def test_which_dollar_is_asked_once():
    def invoice(n, money):
        head = f"Arce Cloud Inc. / Toronto, Canada /  / INVOICE / Invoice number: A-{n} / Invoice date: 2026-08-15"
        rest = f"Bill to: {CLIENT.name} / VAT ID ES{CLIENT.tax_id} /  / Subtotal {money} / Total {money}"
        return f"{head} /  / {rest}".replace(" / ", "\n").encode()

    lesson = lesson_on(invoice(1, "$20.00"), {"currency": "CAD"})
    later = after(invoice(2, "$30.00"), lesson)
    assert (later.status, later.invoice.currency) == ("ok", "CAD")
    assert after(invoice(3, "30.00 USD"), lesson).invoice.currency == "USD"


@pytest.mark.parametrize(
    ("payable", "passes"), [("212,00", False), ("284,00", False), ("211,98", True)]
)
def test_another_total_is_never_harmless_when_a_tax_would_explain_it(payable, passes):
    lesson = lesson_on(odd(1, foot="Total a pagar 171,00"), NUMBER)
    assert (
        "two_totals" not in said(after(odd(2, foot=f"Total a pagar {payable}"), lesson))
    ) == passes


@pytest.mark.parametrize(
    "sentence", ["Este presupuesto vale 30 días", "Documento sin validez fiscal"]
)
def test_an_untitled_paper_that_speaks_of_a_quote_is_not_passed(sentence):
    lesson = lesson_on(odd(1, **UNTITLED), NUMBER)
    assert after(odd(2, **UNTITLED), lesson).status == "ok"
    assert after(odd(2, **UNTITLED, foot=sentence), lesson).status != "ok"


def test_a_number_on_the_last_page():
    def invoice(n):
        body = bill("x", 10000 * n, layout="letter").page()
        first = [mark for mark in body if "Número" not in getattr(mark, "text", "")]
        return pdf(
            first, [Mark(50, 60, "Condiciones generales"), Mark(50, 780, f"Zarvel: 26-004{n}")]
        )

    later = after(invoice(2), lesson_on(invoice(1), {"invoice_number": "26-0041"}))
    assert (later.status, later.invoice.number) == ("ok", "26-0042")


def test_a_total_among_the_items_beside_a_known_caption():
    def invoice(base, off=0):
        total = base * 121 // 100
        rows = [("Concepto", "Cantidad", "Importe"), ("Tornillos", "1", money(base))]
        sums = [("Base imponible", base), ("IVA 21%", total - base), ("Pilmo", total + off)]
        sums += [("Saldo anterior", 5000), ("Total", total + 5000)]
        rows += [(caption, "", money(cents)) for caption, cents in sums]
        return text("\n".join(f"{a:<30}{b:>10}{c:>14}" for a, b, c in rows))

    lesson = lesson_on(invoice(10000), {"total": "121"})
    later = after(invoice(20000), lesson)
    assert (later.status, later.invoice.total) == ("ok", 24200)
    assert after(invoice(20000, off=1000), lesson).status == "needs_review"


def test_a_code_of_letters_and_digits_may_have_only_digits():
    head = "Fecha: 15/08/2026 / Obra: Norte / Zarvel: {}"
    lesson = lesson_on(page(head.format("7F3A21")), {"invoice_number": "7F3A21"})
    assert after(page(head.format("123456")), lesson).invoice.number == "123456"
