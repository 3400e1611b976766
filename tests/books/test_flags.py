import pytest

from facturas.books.flags import Flag, filing_flags, numbering_gaps
from facturas.books.settle import settle
from facturas.domain.periods import Quarter
from tests.books.records import BUYER, SELLER, THIRD, entry


@pytest.mark.parametrize(
    ("folders", "clients", "flag"),
    [
        ([BUYER], [BUYER], None),
        ([BUYER, SELLER], [BUYER, SELLER], None),
        ([THIRD], [THIRD], None),
        ([""], [BUYER], None),
        ([THIRD], [BUYER, THIRD], ("wrong_client", (THIRD,))),
        ([SELLER], [BUYER, SELLER], ("missing_copy", ("F1", BUYER))),
        ([BUYER], [BUYER, SELLER], ("missing_copy", ("F1", SELLER))),
    ],
)
def test_an_invoice_belongs_in_the_folder_of_each_party_that_has_one(folders, clients, flag):
    copies = [entry(folder_of=folder, ordinal=n) for n, folder in enumerate(folders)]
    found = list(filing_flags(settle([entry("F0"), *copies]), [], clients))
    assert found == ([Flag(flag[0], b"/F1.pdf", flag[1])] if flag else [])


def test_a_misfiled_invoice_is_flagged():
    assert list(filing_flags(settle([]), [entry()], [])) == [
        Flag("wrong_client", b"/F1.pdf", (BUYER,))
    ]


def gaps(*numbers, day="2026-08-15"):
    sales = [(number, day, number.encode()) for number in numbers]
    flags = list(numbering_gaps(sales, Quarter(2026, 3).period))
    assert all((f.code, f.path.decode()) == ("numbering_gap", f.values[2]) for f in flags)
    return [flag.values for flag in flags]


@pytest.mark.parametrize(
    ("numbers", "missing"),
    [
        (("A-9", "A-10"), None),
        (("A-9", "A-11"), "1"),
        (("A-1", "A-51"), "49"),
        (("A-1", "A-52"), None),
        (("A-1", "B-3"), None),
        (("1-A", "3-B"), None),
        (("sin número", "A-3"), None),
        (("4/2026", "7/2026"), "2"),
        (("4/26", "7/26"), "2"),
        (("2026/24", "2026/26"), "1"),
        (("26/24", "26/26"), "1"),
        (("24", "26"), "1"),
        (("1-2-4/2026", "1-2-7/2026"), "2"),
    ],
)
def test_a_gap_in_a_series(numbers, missing):
    assert gaps(*reversed(numbers)) == ([(missing, *numbers)] if missing else [])


def test_a_gap_is_reported_in_the_period_of_the_sale_after_it():
    days = "2026-06-30", "2026-07-01", "2026-09-30", "2026-10-01"
    assert [len(gaps("1", "3", day=day)) for day in days] == [0, 1, 1, 0]
