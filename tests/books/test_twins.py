"""One invoice under two spellings of its number."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facturas.books import flags, twins
from facturas.books.settle import settle
from facturas.domain.invoice import compact
from tests.books.records import SELLER, THIRD, credit_note, entry, line


def copy(number, **fields):
    """`A+412` is the number 412 of an e-invoice's series A."""
    series, _, rest = number.rpartition("+")
    fields = {"total": 12100, "series": series, "number": series + rest} | fields
    return entry(compact(series + rest))._replace(**fields)


def counted(*entries):
    return sorted(each.number for each in settle(entries).counted)


ONE = [
    ("01+2026/155", "2026/155"), ("012026/155", "2026/155"), ("A+412", "A/0412"), ("C-1", "C-01"),
    ("A+412", "412"), ("A+412", "412/A"), ("2026+155", "155/2026"), ("F26+0450", "F26-450"),
    ("1+12", "12"), ("FV26-000457", "457"), ("0", "00"),
]  # fmt: skip
TWO = [
    ("112", "12"), ("A-12", "B-12"), ("11/2026", "1/2026"), ("A-1", "FA-1"), ("A-10", "A-100"),
    ("412", "412-BIS"), ("7/2026", "2026"), ("A+412", "B+412"),
]  # fmt: skip


@pytest.mark.parametrize("numbers", ONE)
def test_numbers_that_differ_by_zeros_or_a_series_are_one_invoice(numbers):
    first, second = map(copy, numbers)
    settled = settle([first, second])
    assert (len(settled.counted), [e.code for e in settled.left_out]) == (1, ["duplicate"])
    assert not list(flags.filing_flags(settled, [], ()))
    assert (twins.twin_among(first, [second]), twins.twin_among(second, [first])) == (second, first)


@pytest.mark.parametrize("numbers", TWO)
def test_other_numbers_both_count_and_are_flagged(numbers):
    first, second = map(copy, numbers)
    settled = settle([first, second])
    assert len(settled.counted) == 2 and not twins.twin_among(first, [second])
    (flag,) = flags.filing_flags(settled, [], ())
    assert (flag.code, set(flag.values)) == ("same_amount", {first.number, second.number})


@pytest.mark.parametrize(
    "other",
    [
        {"total": 12101},
        {"issue_date": "2026-08-16"},
        {"counterparty": THIRD},
        {"type": "credit_note"},
        {"side": "issued"},
    ],
)
def test_twins_agree_on_parties_date_total_and_kind(other):
    settled = settle([copy("C-1"), copy("C-01", **other)])
    assert len(settled.counted) == 2 and not list(flags.filing_flags(settled, [], ()))


def test_a_bare_number_never_unites_two_series():
    assert len(counted(copy("A-412"), copy("B-412"), copy("412"))) == 2


def test_a_shops_tickets_are_neither_merged_nor_flagged():
    tickets = [copy(number, side="issued", counterparty="") for number in ("12", "B-12", "13")]
    settled = settle(tickets)
    assert len(settled.counted) == 3 and not list(flags.filing_flags(settled, [], ()))


def test_a_receipt_or_a_proforma_is_no_twin():
    papers = (
        copy("R-12", type="other", code="receipt", figures=""),
        copy("12", type="proforma", code="excluded"),
    )
    (kept,) = settle([*papers, copy("R-012", rank=1), copy("R-0012", rank=2)]).counted
    assert (kept.number, kept.notes) == ("R-012", "")


def test_a_canje_replaces_its_ticket_although_their_numbers_are_alike():
    ticket = copy("12", side="issued", type="simplified_invoice", counterparty="")
    settled = settle([ticket, copy("F-12", side="issued", refers=ticket.key)])
    assert [(e.number, e.code) for e in settled.left_out] == [("12", "replaced")]


def test_one_copy_of_a_sale_may_lack_its_buyer():
    xml = copy("A+412", side="issued")
    assert counted(xml, copy("A/0412", side="issued", counterparty="")) == ["A412"]
    assert len(counted(xml, copy("A/0412", side="issued", counterparty=THIRD))) == 2


def test_twins_with_other_amounts_are_a_conflict():
    settled = settle([copy("C-1"), copy("C-01", figures="other", lines=(line(11000, 1000),))])
    assert [e.code for e in settled.left_out] == ["conflict"] * 2


def test_the_twin_that_was_decided_on_counts():
    assert counted(copy("A+412", rank=1), copy("A/0412", rank=2)) == ["A412"]
    halved = copy("A/0412", rank=2, decisions="1 2", deductible=5000)
    assert counted(copy("A+412", rank=1, decisions="1"), halved) == ["A/0412"]


def test_an_excluded_twin_leaves_the_other_and_says_so():
    (kept,) = settle([copy("A+412"), copy("A/0412", code="excluded")]).counted
    assert (kept.number, kept.notes) == ("A412", "twin_excluded")


def test_a_correction_finds_its_original_under_either_number():
    note = credit_note(base=8000, of="A0412", substitutes="whole")
    settled = settle([copy("A+412", rank=1), copy("A/0412", rank=2), note])
    assert sorted(e.vat for e in settled.counted) == [-420, 2100]


def test_two_files_of_one_customs_document_count_once():
    fields = {"regime": "import", "counterparty": "", "name": None}
    assert len(counted(*(copy("26ES1", key=f"#{n}", document=n, **fields) for n in "ab"))) == 1


def test_a_greek_supplier_is_one_under_both_prefixes():
    copies = [
        copy("7", counterparty=i, key=f"{i}|2026|F|7") for i in ("GR094259216", "EL094259216")
    ]
    assert len(counted(*copies)) == 1


@given(st.permutations(["A+412", "A/0412", "412", "B-412", "B-00412", "1412", "C-1", "C-01"]))
def test_the_order_of_the_files_changes_nothing(numbers):
    assert counted(*map(copy, numbers)) == counted(*map(copy, sorted(numbers)))
    assert len(counted(*map(copy, numbers))) == 4


def test_numbers_alone():
    for one, other in (("C1", "C01"), ("A412", "412"), ("012026155", "2026155"), ("X", "x")):
        assert twins.numbers_alike(one, other) and twins.numbers_alike(other, one)
    for one, other in (("112", "12"), ("A12", "B12"), ("", "1"), (SELLER, "B")):
        assert not twins.numbers_alike(one, other)
