"""Lessons in the index and the journal: their reach, their end, and what each answer says of them."""

from pathlib import Path

import pytest

from facturas.domain.errors import FacturasError, UsageError
from tests.lessons.pages import odd, page
from tests.papers import CLIENT, OTHER, SUPPLIER

NUMBER = {"invoice_number": "1"}
ELSEWHERE = {"seller": f"{OTHER.name} / CIF {OTHER.tax_id}"}


def statuses(inbox):
    return {Path(row.path).stem: row.status for row in inbox.scan_folder().documents}


def waiting(inbox):
    return sorted(name for name, status in statuses(inbox).items() if status != "ok")


@pytest.fixture
def inbox(office):
    files = {f"{n}.txt": odd(n) for n in (1, 2, 3)} | {"other.txt": odd(4, **ELSEWHERE)}
    inbox = office.add(files)
    inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])
    assert len(waiting(inbox)) == 4
    return inbox


def test_it_settles_the_queue_and_what_comes_later(office, inbox):
    recorded = inbox.record_decision("1.txt", fields=NUMBER)
    assert (recorded.lesson.fields, recorded.lesson.applied) == (["invoice_number"], 2)
    assert [(q.quarter, q.effect) for q in recorded.quarters] == [("2026-Q3", -126)]
    assert [d.invoice_number for d in recorded.other_documents] == ["2", "3"]
    office.put("5.txt", odd(5))
    assert waiting(inbox) == ["other"] and office.vat().net_vat == -231
    office.assert_as_if_rebuilt()


def test_each_field_says_which_lesson_chose_it(inbox):
    number = inbox.record_decision("1.txt", fields=NUMBER).decision.number
    later = inbox.extract_invoice("2.txt", "detailed")
    assert (later.lessons, later.decisions) == ({"invoice_number": number}, [])
    assert (later.evidence["invoice_number"].lesson, later.evidence["total"].lesson) == (
        number,
        None,
    )
    assert f"decisión {number}: Número" in inbox.speaking("es").extract_invoice("2.txt").warnings[0]
    assert inbox.extract_invoice("1.txt").lessons == {}


def test_lessons_are_listed_and_undone(office, inbox):
    office.run("decide", office.folder / "1.txt", "--set", "invoice_number=1")
    (lesson,) = office.json("lessons")["lessons"]
    assert (lesson["issuer_tax_id"], lesson["applied"]) == (SUPPLIER.tax_id, 2)
    assert "zarvel" in office.run("lessons").stdout
    assert inbox.lessons(OTHER.tax_id).lessons == []
    assert inbox.undo(lesson["decision"]).other_documents_total == 2
    assert (len(waiting(inbox)), inbox.lessons().lessons) == (4, [])
    office.assert_as_if_rebuilt()


def test_once_teaches_nothing_even_through_a_later_accept(inbox):
    assert inbox.record_decision("1.txt", fields=NUMBER, once=True).lesson is None
    assert inbox.record_decision("1.txt", accept=True).lesson is None
    assert waiting(inbox) == ["2", "3", "other"]


@pytest.mark.parametrize("choice", [{"exclude": True}, {"deductible": 50}])
def test_only_corrections_and_accepts_teach(inbox, choice):
    assert inbox.record_decision("1.txt", **choice).lesson is None


def test_an_accepted_value_outlives_the_lesson_that_chose_it(office, inbox):
    first = inbox.record_decision("1.txt", fields=NUMBER)
    assert inbox.record_decision("2.txt", accept=True).lesson is None
    inbox.undo(first.decision.number)
    assert inbox.extract_invoice("2.txt").invoice.invoice_number == "2"
    assert waiting(inbox) == ["1", "3", "other"]
    office.assert_as_if_rebuilt()


def test_a_setting_keeps_the_lesson_and_follows_a_copy(office, inbox):
    inbox.record_decision("1.txt", fields=NUMBER)
    inbox.record_decision("2.txt", deductible=50)
    office.add({"copy of 1.txt": odd(1) + b" ", "copy of 2.txt": odd(2) + b" "})
    assert office.vat().net_vat == -105
    (office.folder / "2.txt").unlink()
    assert office.vat().net_vat == -105
    office.assert_as_if_rebuilt()


def test_invoices_with_one_misread_number_and_equal_figures_stay_apart(office):
    head = "Número: 5512 / Fecha: 15/08/2026 / Zarvel: F-{}"
    inbox = office.add({f"{n}.txt": page(head.format(n)) for n in (1, 2, 3)})
    assert office.vat().net_vat == -21
    inbox.record_decision("1.txt", fields={"invoice_number": "F-1"})
    assert (office.vat().net_vat, office.codes(), inbox.review_queue().total) == (-63, {}, 0)
    office.assert_as_if_rebuilt()


def test_a_closed_quarter_gains_nothing_until_it_is_reopened(office, inbox):
    office.add({"5.txt": odd(5, "15/10/2026"), "6.txt": odd(6, "16/10/2026")})
    inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    recorded = inbox.record_decision("5.txt", fields={"invoice_number": "5"})
    assert [(q.quarter, q.effect) for q in recorded.quarters] == [("2026-Q4", -231)]
    assert waiting(inbox) == ["1", "2", "3", "other"] and not office.vat().changes_since_close
    office.assert_as_if_rebuilt()
    inbox.reopen_quarter(CLIENT.tax_id, "2026-Q3")
    assert (office.vat().net_vat, office.vat("2026-Q4").net_vat) == (-126, -231)
    office.assert_as_if_rebuilt()


def test_what_was_filed_by_a_lesson_stays_so(office, inbox):
    inbox.record_decision("1.txt", fields=NUMBER)
    inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    assert (office.vat().net_vat, office.vat().changes_since_close) == (-126, [])
    office.assert_as_if_rebuilt()


def test_a_filed_invoice_keeps_a_date_that_a_later_lesson_would_change(office):
    head = "Número: F-{} / Fecha: {} / Pilmo: {}"
    files = {"1.txt": page(head.format(1, "20/09/2026", "02/10/2026"))}
    inbox = office.add(files | {"2.txt": page(head.format(2, "20/10/2026", "02/11/2026"))})
    inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    assert inbox.record_decision("2.txt", fields={"issue_date": "2026-11-02"}).lesson
    assert inbox.extract_invoice("1.txt").invoice.issue_date == "2026-09-20"


def test_a_decision_against_a_lesson_says_so(office):
    head = "Número: F-{} / Pilmo: 01/08/2026 / Nortusa: 15/08/2026"
    inbox = office.add({f"{n}.txt": page(head.format(n)) for n in (1, 2, 3)})
    first = inbox.record_decision("1.txt", fields={"issue_date": "2026-08-01"})
    second = inbox.record_decision("2.txt", fields={"issue_date": "2026-08-15"})
    assert any("disagrees" in notice for notice in second.notices) and waiting(inbox) == ["3"]
    inbox.undo(first.decision.number)
    assert inbox.extract_invoice("3.txt").invoice.issue_date == "2026-08-15"


def rent(month):
    lines = [
        *("Marta Ejemplo Ruiz", "NIF 12345678Z", "", "RECIBO", f"Fecha: 01/{month:02}/2026", ""),
        *(f"Cliente: {CLIENT.name}", f"NIF {CLIENT.tax_id}", "", "Alquiler de vivienda"),
        "Total 600,00",
    ]
    return "\n".join(lines).encode()


def test_one_accept_books_a_landlords_later_receipts(office):
    inbox = office.add({f"{month}.txt": rent(month) for month in (7, 8, 9)})
    assert list(office.codes().values()) == ["receipt"] * 3
    assert inbox.record_decision("7.txt", accept=True).lesson.applied == 2
    assert office.codes() == {}
    office.assert_as_if_rebuilt()


@pytest.mark.parametrize("whose", [{}, {"own_tax_id": CLIENT.tax_id}], ids=["everyone", "client"])
def test_the_queue_puts_the_group_with_most_at_stake_first(office, inbox, whose):
    office.add({"large.txt": odd(7, off=500), "middle.txt": odd(5, off=500)})
    queue = inbox.review_queue(**whose)
    names = ["large", "3", "2", "1", "middle", "other"]
    assert [Path(item.path).stem for item in queue.documents] == names
    (group,) = queue.groups
    assert (group.documents, group.vat_at_stake, Path(group.path).stem) == (3, 126, "3")
    assert [item.group for item in queue.documents] == [None, *[group.id] * 3, None, None]
    paged, cursor = [], None
    while (one := inbox.review_queue(**whose, limit=1, cursor=cursor)).documents:
        paged += one.documents
        if not (cursor := one.next_cursor):
            break
    assert paged == queue.documents
    inbox.record_decision(group.path, fields={"invoice_number": "3"})
    assert inbox.review_queue(**whose).total == 3


def test_a_dry_run_gives_the_effect_and_stores_nothing(office, inbox):
    arguments = "decide", office.folder / "1.txt", "--set", "invoice_number=1"
    tried = office.json(*arguments, "--dry-run")
    assert (tried["dry_run"], tried["document"]["status"]) == (True, "ok")
    assert (inbox.decisions().decisions, len(waiting(inbox))) == ([], 4)
    assert not inbox.index_status().journal_missing
    assert "-126.00" in office.run(*arguments, "--dry-run").stdout
    done = office.json(*arguments)
    assert all(tried[name] == done[name] for name in ("quarters", "other_documents"))
    office.assert_as_if_rebuilt()


def test_several_files_take_one_decision_or_none(office, inbox):
    files = [office.folder / name for name in ("1.txt", "other.txt")]
    done = office.json("decide", *files, "--accept")
    assert ([each["decision"]["number"] for each in (done, *done["also"])]) == [1, 2]
    assert [quarter["effect"] for quarter in done["quarters"]] == [-105]
    office.add({"letter.txt": b"Estimado cliente"})
    with pytest.raises(UsageError, match=r"letter\.txt.*Nothing was stored"):
        inbox.record_decision("2.txt", paths=["letter.txt"], accept=True)
    with pytest.raises(FacturasError, match=r"nope\.txt: There is no such file"):
        inbox.record_decision("2.txt", paths=["nope.txt"], accept=True)
    with pytest.raises(UsageError, match="One number"):
        inbox.record_decision("2.txt", paths=["3.txt"], fields=NUMBER)
    assert len(inbox.decisions().decisions) == 2


def test_like_files_decided_together_leave_one_lesson(office):
    head = "Número: F-{} / Fecha: 15/08/2026"
    inbox = office.add(
        {f"{n}.txt": page(head.format(n), title="Documento", total="Total") for n in (1, 2, 3)}
    )
    inbox.record_decision("1.txt", paths=["2.txt"], accept=True)
    assert (len(inbox.lessons().lessons), waiting(inbox)) == (1, [])


def test_each_value_is_said_to_be_printed_or_not(inbox):
    fields = {
        "issue_date": "2026-08-15",
        "operation_date": "2026-08-16",
        "total": 121,
        "type": "invoice",
    }
    fields |= {
        "other_amount": 12,
        "issuer_name": "suministros ficticios sl",
        "invoice_number": "Nort",
    }
    printed = inbox.record_decision("1.txt", fields=fields, dry_run=True).printed
    assert {name for name, found in printed.items() if found} == {
        "issue_date",
        "total",
        "issuer_name",
    }
    assert printed.keys() == fields.keys() - {"type"}


def test_a_models_value_that_is_not_printed_counts_but_is_flagged(office, inbox):
    guessed = NUMBER | {"operation_date": "2026-08-14"}
    recorded = inbox.record_decision("1.txt", fields=guessed, who="mcp")
    assert (recorded.lesson, recorded.decision.unprinted) == (None, ["operation_date"])
    assert office.vat().net_vat == -21

    def flags(*whose):
        return [flag.code for flag in inbox.review_queue(*whose).flags]

    assert flags() == flags(CLIENT.tax_id, "2026-Q3") == ["not_printed"]
    assert flags(CLIENT.tax_id, "2026-Q4") == []
    assert inbox.record_decision("1.txt", accept=True, who="mcp").lesson is None
    assert flags() == ["not_printed"]
    inbox.record_decision("1.txt", accept=True)
    assert flags() == []


def test_a_models_printed_value_teaches(inbox):
    assert inbox.record_decision("1.txt", fields=NUMBER, who="mcp").lesson.applied == 2
    assert inbox.review_queue().flags == []


@pytest.mark.parametrize("choice", [{"accept": True}, {"fields": {"invoice_number": "F-999"}}])
def test_it_says_what_later_invoices_will_still_wait_for(inbox, choice):
    notices = inbox.record_decision("1.txt", **choice).notices
    assert any("will still wait, for: Number" in notice for notice in notices)
