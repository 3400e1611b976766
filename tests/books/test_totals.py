from facturas.books.entry import Line
from facturas.books.totals import SideTotal, Totals, totals_of
from tests.books.records import entry, line, sale


def test_each_side_is_summed_by_rate():
    surcharged = Line(2100, 10000, 2100, 520, 520)
    totals = totals_of(
        [
            sale(lines=(surcharged, line(5000, 1000)), irpf=100),
            sale(lines=(surcharged,), irpf=200),
            entry(base=1000),
        ]
    )
    assert totals == Totals(
        SideTotal(2, 1040, 300, {2100: [20000, 4200], 1000: [5000, 500]}),
        SideTotal(1, 0, 0, {2100: [1000, 210]}),
    )
    assert (totals.accrued.base, totals.accrued.vat, totals.net) == (25000, 4700, 5530)


def test_self_assessed_iva_is_owed_whole_and_deducted_in_its_share():
    totals = totals_of([entry(lines=(line(self_assessed=True),), deductible=2500)])
    assert totals.accrued.by_rate == {2100: [10000, 2100]}
    assert totals.deductible.by_rate == {2100: [2500, 525]}
