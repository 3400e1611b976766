"""Corrections and canjes against the documents that they refer to."""

import csv

import pytest

from tests.papers import CLIENT, SUPPLIER, bill, sale

ID = CLIENT.tax_id
STATED = {"original_base": 1000, "original_vat": 210}


def correction(make, number, cents, day, of="A-1", notes=("Por sustitución",), **changes):
    details = [("Factura rectificada", of)]
    return make(
        number,
        cents,
        day=day,
        title="FACTURA RECTIFICATIVA",
        details=details,
        notes=notes,
        **changes,
    )


def withheld(inbox):
    boxes = inbox.tax_return(111, ID, "2026-Q3").boxes
    return boxes["08"], boxes["09"]


def test_the_original_is_no_later_invoice_and_no_other_customers(office):
    office.add(
        {
            "original.pdf": sale("15", 100000, day="2024-11-10"),
            "another customer.pdf": sale("15", 300000, SUPPLIER, day="2025-11-10"),
            "r.pdf": correction(sale, "R-1", 80000, "2026-01-10", "15"),
            "later.pdf": sale("15", 500000, day="2026-05-10"),
        }
    )
    assert office.vat("2026-Q1").net_vat == -42
    office.add({"another customer.pdf": sale("15", 300000, day="2025-11-10")})
    assert office.vat("2026-Q1").included[0].notes == ["latest_original"]


@pytest.mark.parametrize("first", ["whole", "stated", "difference"])
def test_a_substitution_allows_for_earlier_corrections(office, first):
    earlier = correction(sale, "R-1", 80000, "2025-12-01")
    if first == "difference":
        earlier = correction(sale, "R-1", -20000, "2025-12-01", notes=())
    inbox = office.add(
        {
            "a.pdf": sale("A-1", 100000, day="2025-07-01"),
            "r1.pdf": earlier,
            "r2.pdf": correction(sale, "R-2", 70000, "2026-09-01"),
        }
    )
    if first == "stated":
        inbox.record_decision("r1.pdf", fields=STATED)
    assert [office.vat(q).net_vat for q in ("2025-Q3", "2025-Q4", "2026-Q3")] == [210, -42, -21]


def test_a_substitution_outside_the_303_is_netted_too(office):
    igic = {"tax": "IGIC", "rate": 7, "irpf": 15}
    inbox = office.add(
        {
            "a.pdf": bill("A-1", 500000, "2026-07-01", **igic),
            "r.pdf": correction(bill, "R-1", 400000, "2026-08-01", **igic),
        }
    )
    assert withheld(inbox) == (4000, 600)


@pytest.mark.parametrize("stated", [False, True])
@pytest.mark.parametrize(("before", "after"), [(15, 0), (0, 15)])
def test_a_substitution_adds_or_removes_a_withholding(office, before, after, stated):
    inbox = office.add(
        {
            "a.pdf": bill("A-1", 100000, "2026-07-01", irpf=before),
            "r.pdf": correction(bill, "R-1", 100000, "2026-08-01", irpf=after),
        }
    )
    if stated:
        inbox.record_decision("r.pdf", fields=STATED)
    assert withheld(inbox) == ((1000, 150) if after else (0, 0))


def test_a_correction_is_deducted_in_its_originals_proportion(office):
    inbox = office.add(
        {
            "a.pdf": bill("A-1", 100000, "2026-04-01"),
            "r.pdf": correction(bill, "R-1", -20000, "2026-08-01", notes=()),
        }
    )
    inbox.record_decision("a.pdf", deductible=50)
    assert (office.vat().net_vat, office.vat().included[0].notes) == (21, ["original_share"])


def test_an_exported_substitution_adds_up(office):
    inbox = office.add(
        {"a.pdf": sale("A-1", 100000), "r.pdf": correction(sale, "R-1", 80000, "2026-10-01")}
    )
    inbox.export(output := office.place / "x.csv", ID, "2026-Q4")
    (row,) = csv.DictReader(output.read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (row["base_amount"], row["vat_total"], row["total"]) == ("-200,00", "-42,00", "-242,00")


@pytest.mark.parametrize(("day", "filed"), [("2026-10-25", "t.pdf"), ("2026-09-25", "f.pdf")])
def test_a_ticket_and_its_canje_are_deducted_once_across_a_close(office, day, filed):
    files = {
        "t.pdf": bill("T-9", title="FACTURA SIMPLIFICADA", day="2026-09-20"),
        "f.pdf": bill("F-9", day=day, notes=["Sustituye a la factura simplificada T-9"]),
    }
    office.add({filed: files[filed]}).close_quarter(ID, "2026-Q3")
    office.add(files)
    assert (office.vat().net_vat, office.vat().changes_since_close) == (-21, [])
    assert office.vat("2026-Q4").net_vat == 0


def test_a_tickets_reprint_with_the_buyer_counts(office):
    ticket = {"title": "FACTURA SIMPLIFICADA"}
    office.add({"c/a.pdf": bill(recipient=None, **ticket), "c/b.pdf": bill(**ticket)}).add_client(
        ID, "Demo", ["c"]
    )
    assert (office.vat().net_vat, office.codes()) == (-21, {"a.pdf": "duplicate"})
