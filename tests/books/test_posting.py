from dataclasses import replace
from datetime import date

import pytest

from facturas.books.entry import ANYONE, BLANK, UNDATED, Entry, Line
from facturas.books.posting import findings_in, findings_text
from facturas.domain.findings import failed, refusal
from facturas.domain.invoice import Corrects, Reading, VatLine
from tests.books.records import BUYER, IRISH, SELLER, THIRD, UNTAXED, line, posted, reading

WITHHELD = {"irpf": 1500, "irpf_rate": 1500}


def owners(found, *arguments, **choices):
    entries = posted(found, *arguments, **choices)
    return {side: (entry.taxpayer, entry.code) for side, entry in entries.items()}


def test_an_invoice_is_a_sale_in_one_book_and_a_purchase_in_the_other():
    surcharged = VatLine(2100, 10000, 2100, 520, 520)
    found = reading(vat=(surcharged,), operation_date=date(2026, 6, 30), **WITHHELD)
    entries = posted(replace(found, part="p2"), BUYER, (4, 7), (1, 2), deductible=5000)
    purchase = Entry(
        taxpayer=BUYER, day="2026-08-15", path=b"/a.pdf", ordinal=3, side="received",
        document="doc", part="p2", code="", key="B12345674|2026|F|F1",
        figures="2026-08-15|10000|2100|11120", rank=2, type="invoice", number="F-1",
        issue_date="2026-08-15", operation_date="2026-06-30", counterparty=SELLER, name="Vende",
        total=11120, lines=(Line(2100, 10000, 2100, 520, 520),), deductible=5000, irpf=1500,
        irpf_base=10000, irpf_rate=1500, withheld_on="2026-08-15", notes="paid_assumed", decisions="4 7",
        outdated="1 2", folder_of=BUYER,
    )  # fmt: skip
    sale = purchase._replace(
        taxpayer=SELLER, day="2026-06-30", side="issued", counterparty=BUYER, name="Compra",
        deductible=10000, withheld_on=None, notes="",
    )  # fmt: skip
    assert entries == {"issued": sale, "received": purchase}


@pytest.mark.parametrize(
    ("says", "excluded_by", "code"),
    [("empty", (), "unreadable"), ("unsupported", (), "unsupported"), ("empty", [""], "excluded")],
)
def test_a_file_that_is_not_read_belongs_to_its_folder_on_no_day(says, excluded_by, code):
    (found,) = posted(Reading(problem=refusal(says)), BUYER, excluded_by=excluded_by).values()
    findings = findings_text([refusal(says)])
    assert found == Entry(
        BUYER, BLANK, b"/a.pdf", 3, "received", "doc", None, code, findings, "#doc", folder_of=BUYER
    )


def test_failed_checks_are_stored_with_their_values():
    failures = [failed("total_math", "total_wrong", 12200, 12100), failed("signs", "x")]
    assert findings_in(findings_text(failures)) == failures
    assert (findings_text([]), findings_in("")) == ("", [])
    purchase = posted(reading(total=12200))["received"]
    assert (purchase.code, findings_in(purchase.findings)) == ("needs_review", failures[:1])


def test_a_proforma_with_iva_is_listed_for_both_parties():
    entries = posted(reading("proforma", total=1))
    assert {(e.side, e.taxpayer) for e in entries.values()} == {
        ("issued", SELLER),
        ("received", BUYER),
    }
    assert {(e.code, e.day, e.number, e.total, e.findings) for e in entries.values()} == {
        ("not_an_invoice", "2026-08-15", "F-1", 1, "")
    }
    assert posted(reading("proforma", issue_date=None))["issued"].day == UNDATED


@pytest.mark.parametrize(
    "found",
    [
        Reading(),
        reading("proforma", vat=(UNTAXED,)),
        reading("proforma", issuer_tax_id=IRISH, recipient_tax_id=None),
        *map(reading, ("payroll", "tax_form", "bank_statement")),
    ],
)
def test_other_papers_are_their_clients_own_and_in_no_period_s_books(found):
    assert [(e.taxpayer, e.code, e.day) for e in posted(found, BUYER).values()] == [
        (BUYER, "paper", BLANK)
    ]


def test_a_customs_document_is_listed_even_if_it_names_nobody():
    customs = reading("tax_form", legends=("customs",), issuer_tax_id=None, recipient_tax_id=None)
    assert owners(customs, THIRD) == {"received": (THIRD, "customs")}
    assert owners(customs, excluded_by=[""]) == {"received": (ANYONE, "excluded")}


NO_BUYER, NO_ISSUER = {"recipient_tax_id": None}, {"issuer_tax_id": None}
TICKET, ABROAD = {"type": "simplified_invoice"}, {"legends": ("outside_eu",)}
SOLD, BOUGHT = (SELLER, ""), (BUYER, "")


@pytest.mark.parametrize(
    ("fields", "client", "accept", "sale", "purchase"),
    [
        (NO_BUYER, "", False, SOLD, (ANYONE, "recipient_unknown")),
        (NO_BUYER, BUYER, False, SOLD, (BUYER, "recipient_unknown")),
        (NO_BUYER, SELLER, False, SOLD, None),
        (NO_BUYER | TICKET, BUYER, False, SOLD, (BUYER, "no_buyer")),
        (TICKET, BUYER, False, SOLD, BOUGHT),
        ({"recipient_tax_id": "B87654320"}, BUYER, True, SOLD, (BUYER, "recipient_unknown")),
        (NO_ISSUER, "", True, (ANYONE, "no_issuer"), BOUGHT),
        (NO_ISSUER | TICKET, SELLER, True, (SELLER, "issuer_unknown"), BOUGHT),
        (NO_ISSUER | NO_BUYER, THIRD, False, None, (THIRD, "needs_review")),
        ({"issuer_tax_id": IRISH}, "", False, None, BOUGHT),
        (ABROAD | NO_ISSUER | {"vat": (UNTAXED,)}, "", False, None, BOUGHT),
        (ABROAD | NO_ISSUER, "", False, (ANYONE, "needs_review"), (BUYER, "needs_review")),
        (ABROAD | {"issuer_tax_id": IRISH}, "", False, None, BOUGHT),
    ],
)
def test_whose_books_it_goes_in(fields, client, accept, sale, purchase):
    found = owners(reading(**fields), client, accept=accept)
    assert (found.pop("issued", None), found.pop("received", None), found) == (sale, purchase, {})


def test_an_invoice_between_others_is_misfiled_in_a_clients_folder():
    misfiled = posted(reading(), THIRD)["misfiled"]
    assert (misfiled.taxpayer, misfiled.day) == (THIRD, "2026-08-15")
    assert {e.day for e in posted(reading(issue_date=None), THIRD).values()} == {UNDATED}


@pytest.mark.parametrize(
    ("folder", "excluded_by", "codes"),
    [
        (BUYER, BUYER, ["excluded", "excluded"]),
        (SELLER, BUYER, ["", "excluded"]),
        (SELLER, ANYONE, ["excluded", "excluded"]),
    ],
)
def test_what_a_buyer_excludes_still_counts_from_the_sellers_own_copy(folder, excluded_by, codes):
    assert [e.code for e in posted(reading(), folder, excluded_by=[excluded_by]).values()] == codes


def test_documents_with_no_number_share_a_key_until_one_is_accepted():
    ticket = reading("simplified_invoice", number=None)
    assert posted(ticket)["issued"].key == "?B12345674|2026-08-15|12100"
    assert posted(ticket, accept=True)["issued"].key == "#doc"
    assert posted(reading(issue_date=None))["issued"].key == "#doc"
    assert posted(reading(number=None, issuer_tax_id=None))["received"].key == "#doc"


def test_only_a_copy_whose_sums_fail_has_no_figures():
    assert posted(reading(total=1))["issued"].figures == ""
    assert posted(reading(doubts=(failed("parties", "x"),)))["issued"].figures != ""


def test_a_decided_copy_ranks_first_then_a_sound_one_and_within_each_the_best_source():
    ranks = [
        posted(reading(origin=origin, total=total), applied=applied)["issued"].rank
        for total in (12100, 1)
        for applied in ((1,), ())
        for origin in ("typed", "xml", "text", "ocr", "sheet")
    ]
    assert ranks == list(range(20))


@pytest.mark.parametrize(
    ("fields", "nature", "rent", "notes"),
    [
        ({}, None, False, ""),
        ({}, "rent", True, ""),
        (WITHHELD, None, False, ""),
        ({"legends": ("rent",)}, None, True, ""),
        ({"legends": ("rent",)}, "services", False, ""),
        ({"legends": ("rent",), **WITHHELD}, None, False, "rent_mentioned"),
        ({"legends": ("rent",), "irpf": 700, "irpf_rate": 700}, None, False, "rent_mentioned"),
        ({"legends": ("rent",), **WITHHELD}, "rent", True, ""),
    ],
)
def test_what_is_rent(fields, nature, rent, notes):
    sale = posted(reading(**fields), nature=nature)["issued"]
    assert (sale.rent, sale.notes) == (rent, notes)


def test_withholding_goes_by_the_day_of_payment():
    def withholding(found, **choices):
        purchase = posted(found, **choices)["received"]
        return purchase.withheld_on, purchase.irpf_base, purchase.notes

    assert withholding(reading()) == (None, 0, "")
    assert withholding(reading(**WITHHELD), paid="2026-10-02") == ("2026-10-02", 10000, "")
    undated = reading(issue_date=None, irpf_base=5000, **WITHHELD)
    assert withholding(undated) == (UNDATED, 5000, "paid_assumed")
    assert withholding(reading(vat=(), **WITHHELD)) == ("2026-08-15", 0, "paid_assumed")
    for method, day in (("substitution", "2026-08-15"), ("difference", None)):
        assert withholding(reading("credit_note", corrects=Corrects("F-0", method)))[0] == day


JUNE = {"operation_date": date(2026, 6, 30)}
CASH = {"legends": ("cash_basis",)}


@pytest.mark.parametrize(
    ("fields", "choices", "sale", "purchase"),
    [
        (JUNE, {"received": "2026-10-01"}, "2026-06-30", "2026-10-01"),
        (JUNE | {"corrects": Corrects("F-0", "difference")}, {}, "2026-08-15", "2026-08-15"),
        (JUNE | {"total": -1}, {}, "2026-08-15", "2026-08-15"),
        (JUNE | {"total": 0}, {}, "2026-06-30", "2026-08-15"),
        ({}, {"paid": "2026-10-01"}, "2026-08-15", "2026-08-15"),
        (CASH, {}, "2026-08-15", "2026-08-15"),
        (CASH, {"paid": "2027-12-30"}, "2027-12-30", "2027-12-30"),
        (CASH, {"paid": "2028-01-01"}, "2027-12-31", "2027-12-31"),
        (
            CASH | {"operation_date": date(2025, 12, 31)},
            {"paid": "2027-01-01"},
            "2026-12-31",
            "2026-12-31",
        ),
    ],
)
def test_the_day_and_the_limit_of_the_cash_basis(fields, choices, sale, purchase):
    assert [entry.day for entry in posted(reading(**fields), **choices).values()] == [
        sale,
        purchase,
    ]


F0 = "B12345674|2026|F|F0"


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("invoice", {"replaces": "F-0"}, (F0, "", "")),
        (
            "invoice",
            {"replaces": "F-0", "operation_date": date(2025, 12, 31)},
            ("B12345674|2025|F|F0", "", ""),
        ),
        ("invoice", {"corrects": Corrects("F-0", "difference")}, (None, "", "")),
        ("credit_note", {}, (None, "", "")),
        ("credit_note", {"corrects": Corrects("F-0", "difference")}, (F0, "", "")),
        ("credit_note", {"corrects": Corrects("F-0", "substitution")}, (F0, "whole", "")),
        ("credit_note", {"corrects": Corrects("F-0", "substitution", 1)}, (F0, "whole", "")),
        (
            "credit_note",
            {"corrects": Corrects(None, "substitution")},
            (None, "whole", "original_unknown"),
        ),
        ("credit_note", {"corrects": Corrects(None, "substitution", 1, 1)}, (None, "stated", "")),
    ],
)
def test_what_a_document_refers_to(kind, fields, expected):
    sale = posted(reading(kind, **fields))["issued"]
    assert (sale.refers, sale.substitutes, sale.code) == expected


def test_a_stated_original_is_taken_off_at_the_new_invoices_rate_if_it_has_only_one():
    def lines(*vat):
        original = Corrects("F-0", "substitution", 20000, 4200)
        return posted(reading("credit_note", vat=vat, corrects=original))["issued"].lines

    surcharged = VatLine(2100, 10000, 2100, 520, 520)
    new = Line(2100, 10000, 2100, 520, 520)
    assert lines(surcharged) == (Line(2100, -20000, -4200, 520, -1040), new)
    assert lines(surcharged, UNTAXED) == (Line(None, -20000, -4200), new, line(rate=0))
