"""The example office against sums that are worked out here, from what its papers print."""

import shutil
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from pathlib import Path

import openpyxl
import pytest

import facturas
from examples import make_office

EXAMPLE = Path(make_office.__file__).parent / "office"
ARCHITECT, BAR, FIRM = "99900020A", "B99900201", "B99900219"
RETAILER, ACADEMY = "99900021G", "B99900227"
QUARTERS = [f"2026-Q{n}" for n in (1, 2, 3, 4)]


@pytest.fixture(scope="module")
def inbox(tmp_path_factory):
    place = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "office")
    inbox = facturas.Inbox([place / "clientes"], place / "home")
    facturas.Inbox(None, place / "home").load_clients(place / "clientes.csv", 2026)
    inbox.record_decision("Talleres Utopia/compras/2T/MF-88.pdf", capital_good=True)
    return inbox


def boxes(inbox, form, taxpayer, *names):
    drafts = [inbox.tax_return(form, taxpayer, quarter) for quarter in QUARTERS]
    return [tuple(draft.boxes.get(name, 0) for name in names) for draft in drafts]


def test_the_code_writes_the_same_files_each_time_and_they_are_those_in_the_folder():
    files = make_office.office()
    assert files == make_office.office()
    there = {path.relative_to(EXAMPLE).as_posix() for path in EXAMPLE.rglob("*.*")}
    assert there == {*files, "README.md"}


def test_nothing_waits_and_each_quarter_is_ready(inbox):
    assert inbox.review_queue().documents == []
    blockers = {
        (taxpayer, quarter): [blocker.detail for blocker in found]
        for taxpayer in (ARCHITECT, BAR, FIRM, ACADEMY)
        for quarter in QUARTERS[:3]
        if (found := inbox.tax_return("303", taxpayer, quarter).blockers)
    }
    assert blockers == {}


def test_the_architect(inbox):
    # 100 dollars at 1.1721, at Maundy Thursday's 1.1525 and at 1.1448; then 90.00, as printed.
    subscription = [(85.32, 17.92), (86.77, 18.22), (87.35, 18.34), (90, 18.9)]
    assert boxes(inbox, "303", ARCHITECT, "12", "13") == subscription
    # 21 % of fees of 6,000 to 9,000, less 21 % of three rents of 600.
    results = [(fee * 21 / 100 - 378,) for fee in (6000, 7000, 8000, 9000)]
    assert boxes(inbox, "303", ARCHITECT, "46") == results
    assert boxes(inbox, "115", ARCHITECT, "02", "03") == [(1800, 342)] * 4


def takings_of(quarter):
    """The base and the IVA at 10 %, and at 21 %. Each day's base is rounded to the cent."""
    sheet = openpyxl.load_workbook(EXAMPLE / f"clientes/Bar La Quimera/ventas/{quarter}T/caja.xlsx")
    days = list(sheet.active.iter_rows(min_row=4, values_only=True))[:-1]
    sums = []
    for column, factor in ((1, Decimal("1.10")), (2, Decimal("1.21"))):
        taken = [Decimal(str(day[column])) for day in days]
        base = sum((each / factor).quantize(Decimal("0.01"), ROUND_HALF_UP) for each in taken)
        sums += [float(base), float(sum(taken) - base)]
    return sums


def test_the_bar(inbox):
    # 10 % of food of 8,500 to 10,000, and 21 % of drinks of 3,000.
    expected = [(*takings_of(n), 800 + 50 * n + 630) for n in (1, 2, 3, 4)]
    assert boxes(inbox, "303", BAR, "04", "06", "07", "09", "29") == expected


def test_the_firm_counts_each_sale_once_and_its_machine_apart(inbox):
    sales = [sum(2000 + 100 * n for n in range(first, first + 6)) for first in (1, 7, 13, 19)]
    expected = [
        (base, base * 21 / 100, 840, machine)
        for base, machine in zip(sales, (0, 3780, 0, 0), strict=True)
    ]
    assert boxes(inbox, "303", FIRM, "07", "09", "29", "31") == expected


def test_the_retailer_deducts_nothing(inbox):
    summaries = [inbox.vat_summary(RETAILER, quarter) for quarter in QUARTERS]
    assert [(s.net_vat, [e.total for e in s.included]) for s in summaries] == [(0, [3155])] * 4


def test_what_a_change_is_said_to_move_is_what_moves_under_a_prorrata(inbox):
    def results():
        return [Decimal(str(inbox.vat_summary(ACADEMY, each).net_vat)) for each in QUARTERS]

    def checked(change):
        before, recorded = results(), change()
        moved = {q: now - then for q, now, then in zip(QUARTERS, results(), before, strict=True)}
        said = {each.quarter: Decimal(str(each.effect)) for each in recorded.quarters}
        assert said == {quarter: effect for quarter, effect in moved.items() if effect}
        assert "2026-Q4" in said
        return recorded.decision.number

    sale = inbox.search_documents(number="AE-02").documents[0].path
    changes = [
        lambda: inbox.set_profile(ACADEMY, 2026, prorrata=80),
        lambda: inbox.record_decision(sale, exclude=True),
        lambda: inbox.set_profile(ACADEMY, 2026, final_prorrata=61),
    ]
    for number in reversed(list(map(checked, changes))):
        checked(partial(inbox.undo, number))


def test_the_academy_deducts_by_its_prorrata(inbox):
    # It charges 21 % of 5,500 and bears 210, of which it deducts 60 %. In the year, 22,000 of
    # 40,000 are taxed. So the last quarter deducts 55 %, and pays back 5 % of the other three.
    expected = [(1155, 126, 0)] * 3 + [(1155, 115.5, -31.5)]
    assert boxes(inbox, "303", ACADEMY, "09", "29", "44") == expected
