"""Payslips that are excluded, corrected or misfiled."""

import pytest

from tests.papers import CLIENT, OTHER
from tests.payslips import payslip

ID, Q3, NOA = CLIENT.tax_id, "2026-Q3", "Y9990011K"
SUMMER = {f"{m}.txt": payslip(f"{m} de 2026").encode() for m in ("julio", "agosto", "septiembre")}
WHOLE = (4800, 480, [])


def filed_in(office, folder="demo", **more):
    inbox = office.inbox
    for name, party in (("demo", CLIENT), ("otra", OTHER)):
        (office.folder / name).mkdir(exist_ok=True)
        inbox.add_client(party.tax_id, party.name, [office.folder / name])
    files = SUMMER | {f"{name}.txt": text.encode() for name, text in more.items()}
    return office.add({f"{folder}/{name}": data for name, data in files.items()})


def wages(inbox, whose=ID):
    draft = inbox.tax_return("111", whose, Q3)
    held = [says for blocker in draft.blockers for says, _ in blocker.subjects]
    return draft.boxes.get("02"), draft.boxes.get("03"), held


def owes_111(inbox):
    rows = inbox.clients_overview(Q3).clients
    return [row.tax_id for row in rows if any(due.form == "111" for due in row.forms)]


def test_excluded_payslips_leave_the_returns_which_say_so(office):
    inbox = filed_in(office)
    made = [inbox.record_decision(f"demo/{name}", exclude=True) for name in SUMMER]
    assert made[0].notices == ["This pay is left out of modelos 111, 190 and 130."]
    assert (wages(inbox), owes_111(inbox)) == ((None, None, []), [])
    for draft in (inbox.tax_return("111", ID, Q3), inbox.tax_return("190", ID, year=2026)):
        assert draft.ready and not draft.rows
        assert any(each.detail.endswith("excludes: 3.") for each in draft.assumptions)
    inbox.undo(made[0].decision.number)
    assert wages(inbox) == (None, None, ["pay_in_part"])


@pytest.mark.parametrize("other", [payslip(net="1.000,00"), "NÓMINA\nRecibo de salarios\n"])
def test_excluding_a_superseded_or_unread_payslip_lifts_its_blocker(office, other):
    inbox = filed_in(office, old=other)
    assert wages(inbox)[2]
    inbox.record_decision("demo/old.txt", exclude=True)
    assert wages(inbox) == WHOLE


def test_excluding_a_spare_copy_leaves_the_payslip(office):
    inbox = filed_in(office, copy=payslip())
    (notice,) = inbox.record_decision("demo/copy.txt", exclude=True).notices
    assert ("julio.txt" in notice, wages(inbox)) == (True, WHOLE)
    inbox.record_decision("demo/julio.txt", exclude=True)
    assert wages(inbox) == (None, None, ["pay_in_part"])


def test_an_entered_payroll_that_is_excluded_holds_nothing_back(office):
    inbox = filed_in(office)
    total = {"type": "payroll", "base_amount": 900, "irpf_amount": 90, "employees": 1}
    path = inbox.enter(ID, total | {"issue_date": "2026-07-31"}).document.path
    inbox.record_decision(path, exclude=True)
    assert wages(inbox) == WHOLE


def test_a_correction_reaches_the_111_and_makes_up_no_social_security(office):
    inbox = filed_in(office)
    inbox.record_payroll(ID, 0, employee=NOA, quarter="2026-Q4")
    made = inbox.record_decision("demo/julio.txt", fields={"base_amount": 1700, "irpf_amount": 200})
    assert "1,700.00 gross, with 200.00 withheld" in made.notices[0] and not made.lesson
    assert wages(inbox) == (4900, 520, [])
    assert not inbox.tax_return("190", ID, year=2026).rows
    inbox.record_decision("demo/julio.txt", fields={"total": 1390})
    (row,) = inbox.tax_return("190", ID, year=2026).rows
    assert (row.amount, row.details["social_security"]) == (4900, "310.00")


@pytest.mark.parametrize(
    ("fields", "lacking"),
    [
        ({"irpf_amount": 1600}, "irpf_amount"),
        ({"total": 1500}, "total"),
        ({"base_amount": ""}, "base_amount"),
        ({"recipient_tax_id": ""}, "recipient_tax_id"),
    ],
)
def test_a_correction_that_does_not_fit_is_named_and_blocks(office, fields, lacking):
    inbox = filed_in(office)
    (notice,) = inbox.record_decision("demo/julio.txt", fields=fields).notices
    assert f"do not fit: {lacking}." in notice
    assert wages(inbox)[:2] == (None, None) and wages(inbox)[2]


def test_a_payslip_that_was_not_read_is_typed_in(office):
    inbox = filed_in(office, scan="ilegible")
    inbox.record_decision("demo/julio.txt", exclude=True)
    whose = {"type": "payroll", "issuer_tax_id": ID, "recipient_tax_id": NOA}
    typed = whose | {"operation_date": "2026-07-31", "base_amount": 1000}
    assert "fit: irpf_amount." in inbox.record_decision("demo/scan.txt", fields=typed).notices[0]
    inbox.record_decision("demo/scan.txt", fields={"irpf_amount": 0})
    assert wages(inbox) == (4200, 320, [])


def test_a_payslip_in_another_clients_folder_counts_for_its_employer_alone(office):
    inbox = filed_in(office, "otra")
    assert (wages(inbox), wages(inbox, OTHER.tax_id)) == (WHOLE, (None, None, []))
    assert owes_111(inbox) == [ID]
    inbox.record_decision("otra/julio.txt", exclude=True, own_tax_id=OTHER.tax_id)
    assert wages(inbox) == WHOLE
    office.add({"demo/agosto.txt": SUMMER["agosto.txt"]})
    inbox.record_decision("otra/agosto.txt", exclude=True)
    assert wages(inbox) == WHOLE
    inbox.record_decision("otra/septiembre.txt", exclude=True, own_tax_id=ID)
    assert wages(inbox) == (None, None, ["pay_in_part"])


def test_a_payslip_of_an_employer_who_is_no_client_may_be_the_folders_own(office):
    inbox = office.add(SUMMER)
    inbox.add_client(OTHER.tax_id, OTHER.name, [office.folder])
    assert wages(inbox, OTHER.tax_id) == (None, None, ["payslips_misfiled"])
    assert owes_111(inbox) == [OTHER.tax_id]
    for name in SUMMER:
        inbox.record_decision(name, fields={"issuer_tax_id": OTHER.tax_id})
    assert (wages(inbox, OTHER.tax_id), wages(inbox)) == (WHOLE, (None, None, []))


def test_a_year_s_pay_alone_holds_back_the_130(office):
    inbox, person = office.inbox, "12345678Z"
    inbox.add_client(person, "Marta Ejemplo", [office.folder])
    inbox.set_profile(person, 2026, income_tax="normal", previous_income=30000)
    inbox.record_payroll(person, 0, employee=NOA, quarter=Q3)
    inbox.record_payroll(
        person, 18000, withheld=1800, social_security=1100, employee=NOA, year=2026
    )
    draft = inbox.tax_return("130", person, "2026-Q4")
    asked = [values[1] for b in draft.blockers for says, values in b.subjects if "by_year" in says]
    assert asked == ["2026-Q1", "2026-Q2", "2026-Q4"]
