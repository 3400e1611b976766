"""Each form's draft from entries, and the table that offers them."""

from datetime import date

import pytest

from facturas.books.entry import Line
from facturas.books.returns import DraftRow, Filing
from facturas.books.returns.forms import FORMS, period_for
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period, Quarter, year_period
from tests.books.records import IRISH, SELLER, THIRD, credit_note, entry, line, sale

Q3 = Quarter(2026, 3).period
UNTAXED, ASSESSED = (line(rate=0),), (line(self_assessed=True),)
MACHINE = {"lines": (line(400000, self_assessed=True),), "capital_good": True}
CORRECTION = {"type": "credit_note"}


def draft(form, *entries, period=Q3, **options):
    return FORMS[form].draft(Filing(list(entries), period, **options))


def left_out(found):
    return [(each.number, each.code) for each in found.left_out]


def test_a_form_is_drafted_for_a_quarter_or_a_year():
    assert period_for("303", "2025-Q1", None) == Period(date(2025, 1, 1), date(2025, 3, 31))
    assert period_for("347", None, 2020) == period_for("111", None, 2020) == year_period(2020)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (("999", None, 2026), "no draft of modelo '999'. Use one of: 303, 111"),
        (("303", None, None), "either a quarter"),
        (("303", "2026-Q3", 2026), "either a quarter"),
        (("347", "2026-Q3", None), "Modelo 347 is yearly"),
        (("303", "2026-Q3", None, "2026-07"), "either a quarter"),
        (("390", None, None, "2026-07"), "Give a year, not a month"),
        (("309", None, None, "2026-07"), "not filed by the month"),
        (("303", None, None, "2026-13"), "is not a month"),
        (("303", "2024-Q4", None), "before 2025. Use the IVA summary"),
    ],
)
def test_an_unknown_form_or_a_wrong_period_is_refused(arguments, hint):
    with pytest.raises(UsageError, match=hint):
        period_for(*arguments)


@pytest.mark.parametrize(
    ("found", "share"),
    [
        (sale(lines=(line(), line(1000))), {"07": 11000, "09": 2310}),
        (sale(lines=(Line(2100, 2, 0),)), {"07": 2, "09": 0}),
        (sale(lines=(Line(2100, 10000, 2100, 520, 520),)), {"07": 10000, "09": 2100, "22": 10000, "24": 520}),
        (sale(lines=(Line(2100, 10000, 2100, 175, 175),)), {"07": 10000, "09": 2100, "156": 10000, "158": 175}),
        (sale(lines=(Line(1000, 10000, 1000, 140, 140),)), {"04": 10000, "06": 1000, "19": 10000, "21": 140}),
        (sale(lines=(Line(400, 10000, 400, 50, 50),)), {"01": 10000, "03": 400, "168": 10000, "170": 50}),
        (sale(lines=(Line(2100, -100, -21, 520, -5),), **CORRECTION), {"14": -100, "15": -21, "25": -100, "26": -5}),
        (sale(lines=UNTAXED, regime="exempt"), {}),
        (sale(lines=UNTAXED, regime="eu_goods"), {"59": 10000}),
        (sale(lines=UNTAXED, regime="eu_services"), {"59": 10000}),
        (sale(lines=UNTAXED, regime="export"), {"60": 10000}),
        (sale(lines=UNTAXED, regime="outside_eu"), {"120": 10000}),
        (sale(lines=UNTAXED, regime="reverse_charge"), {"122": 10000}),
        (entry(), {"28": 10000, "29": 2100}),
        (entry(deductible=5000), {"28": 5000, "29": 1050}),
        (entry(deductible=0), {}),
        (entry(deductible=5000, prorrata=8000), {"28": 5000, "29": 840}),
        (entry(base=300506, capital_good=True), {"30": 300506, "31": 63106}),
        (entry(base=400000, capital_good=True, regime="import"), {"34": 400000, "35": 84000}),
        (entry(**MACHINE, regime="eu_goods"), {"10": 400000, "11": 84000, "38": 400000, "39": 84000}),
        (entry(**MACHINE, regime="reverse_charge"), {"12": 400000, "13": 84000, "30": 400000, "31": 84000}),
        (entry(capital_good=True, **CORRECTION), {"40": 10000, "41": 2100}),
        (entry(lines=UNTAXED, regime="farm"), {}),
        (entry(regime="farm"), {"42": 2100}),
        (entry(regime="import"), {"32": 10000, "33": 2100}),
        (entry(lines=ASSESSED, regime="eu_goods"), {"10": 10000, "11": 2100, "36": 10000, "37": 2100}),
        (entry(lines=ASSESSED, regime="eu_services"), {"10": 10000, "11": 2100, "36": 10000, "37": 2100}),
        (entry(lines=ASSESSED, regime="outside_eu"), {"12": 10000, "13": 2100, "28": 10000, "29": 2100}),
        (entry(lines=ASSESSED, **CORRECTION), {"14": 10000, "15": 2100, "40": 10000, "41": 2100}),
    ],
)  # fmt: skip
def test_the_boxes_of_the_303(found, share):
    result = draft("303", found)
    fills_none = found.side == "issued" and not share
    assert result.shares == ([] if fills_none else [(found, share)])
    assert left_out(result) == [("F1", "no_box")] * fills_none
    owed = sum(
        line.vat + line.surcharge
        for line in found.lines
        if found.side == "issued" or line.self_assessed
    )
    deducted = (
        found.vat * found.deductible * found.prorrata // 10**8 if found.side == "received" else 0
    )
    results = dict.fromkeys(("46", "64", "66", "69", "71"), owed - deducted)
    no_credit = {"110": 0, "78": 0, "87": 0}
    carried = {"72": deducted - owed} if deducted > owed else {}
    assert result.boxes == share | {"27": owed, "45": deducted} | results | no_credit | carried


def test_a_capital_good_under_the_threshold_is_noted():
    ((noted, share),) = draft("303", entry(base=300505, capital_good=True)).shares
    assert (noted.notes, list(share)) == ("small_capital_good", ["30", "31"])


def test_a_rate_with_no_row_goes_among_the_corrections_and_says_so():
    ((noted, share),) = draft("303", sale(lines=(Line(500, 10000, 500, 62, 62),))).shares
    assert (noted.notes, share) == ("odd_rate", {"14": 10000, "15": 500, "25": 10000, "26": 62})


def test_a_303_of_several_quarters_has_a_row_for_each():
    entries = (
        sale(lines=(Line(2100, 10000, 2100, 520, 520),)),
        entry(base=1000),
        entry(day="2026-10-01"),
    )
    half_year = Period(date(2026, 7, 1), date(2026, 12, 31))
    assert draft("303", *entries, period=half_year).rows == [
        DraftRow("2026-Q3", 2410, parts={"27": 2620, "45": 210, "46": 2410}),
        DraftRow("2026-Q4", -2100, parts={"27": 0, "45": 2100, "46": -2100}),
    ]
    assert draft("303", entry()).rows == []


def test_the_documents_behind_a_box():
    def behind(form, box):
        shares = draft(form, sale("V1"), entry(irpf=1)).shares
        return [e.number for e, share in shares if FORMS[form].is_behind(box, e, share)]

    assert behind("303", "07") == behind("303", "27") == ["V1"]
    assert behind("303", "29") == behind("303", "45") == ["F1"]
    assert behind("303", "46") == behind("303", "71") == behind("303", "2026-Q3") == ["V1", "F1"]
    assert behind("303", "2026-Q4") == []
    assert behind("111", "30") == ["V1", "F1"]
    assert [FORMS["347"].is_behind(row, entry(), {"A:1": 1}) for row in ("A:1", "B:1")] == [
        True,
        False,
    ]


def test_what_each_form_assumes():
    assert {name: draft(name).assumptions for name in ("303", "111", "115", "349", "347")} == {
        "303": ["in_full", "no_credit"],
        "111": ["invoices_only"],
        "115": [],
        "349": [],
        "347": ["over_threshold", "withheld_left_out"],
    }
    assert draft("347", withheld_in_347=True).assumptions == ["over_threshold", "withheld_included"]


def withheld(number, irpf, **fields):
    return entry(number, irpf=irpf, irpf_base=10000, **fields)


PAID = (
    withheld("F1", 1500),
    withheld("F2", 1900),
    withheld("F3", 700, counterparty=THIRD),
    withheld("F4", 1900, rent=True),
    withheld("F5", 2400, counterparty=IRISH),
)


def test_the_111_takes_all_withholding_but_that_on_rent():
    result = draft("111", *PAID)
    assert (result.counts, result.boxes) == (
        {"07": 2},
        {"08": 30000, "09": 4100, "28": 4100, "30": 4100},
    )
    assert [each.notes for each, _ in result.shares] == ["", "not_rent", ""]
    assert left_out(result) == [("F5", "non_resident")]


def test_the_115_takes_rent_and_names_what_only_looks_like_it():
    result = draft("115", *PAID, withheld("F6", 1900, rent=True, counterparty=IRISH))
    assert (result.counts, result.boxes) == ({"01": 1}, {"02": 10000, "03": 1900, "05": 1900})
    assert left_out(result) == [("F6", "non_resident"), ("F2", "not_rent")]
    assert draft("115").boxes == {"02": 0, "03": 0, "05": 0}


def test_the_rate_of_rents_is_known_to_the_cent():
    near = [withheld(str(irpf), irpf) for irpf in (1898, 1899, 1901, 1902, 760)]
    assert [number for number, _ in left_out(draft("115", *near))] == ["1899", "1901", "760"]


def test_the_349_has_a_row_for_each_party_and_kind():
    irish = {"counterparty": IRISH}
    result = draft(
        "349",
        sale("V1", lines=(*UNTAXED, line(500)), regime="eu_goods", **irish),
        sale("V2", lines=UNTAXED, regime="eu_services", **irish),
        entry("F1", lines=ASSESSED, regime="eu_goods", **irish),
        entry("F2", lines=ASSESSED, regime="eu_services", **irish),
        credit_note(lines=(line(-1000, self_assessed=True),), regime="eu_services", **irish),
        entry("F3"),
    )
    amounts = {"A": 10000, "E": 10000, "I": 9000, "S": 10000}
    assert result.rows == [
        DraftRow(f"{k}:{IRISH}", a, k, IRISH, "Vende") for k, a in amounts.items()
    ]
    assert [each.notes for each, _ in result.shares] == ["", "", "", "", "correction_netted"]
    assert result.boxes == {}


def worth(cents, number="F1", **fields):
    return entry(number, lines=(Line(0, cents, 0),), **fields)


def rows_347(*entries, **options):
    return {row.id: row.amount for row in draft("347", *entries, **options).rows}


def test_the_347_lists_a_party_over_3005_06_on_one_side():
    assert rows_347(worth(300506)) == rows_347(worth(300000), worth(507, side="issued")) == {}
    assert rows_347(worth(300000), worth(507, counterparty=THIRD)) == {}
    assert rows_347(worth(300000), worth(507)) == {f"A:{SELLER}": 300507}
    assert rows_347(worth(-300507, side="issued")) == {f"B:{SELLER}": -300507}


def test_rent_and_reverse_charge_have_their_own_rows_but_share_the_threshold():
    rent = entry(lines=(Line(2100, 100, 21),), rent=True)
    entries = worth(300000), rent, entry(lines=ASSESSED, regime="reverse_charge")
    assert rows_347(*entries) == {
        f"A:{SELLER}": 300000,
        f"A:{SELLER}:rent": 121,
        f"A:{SELLER}:reverse_charge": 10000,
    }


def test_a_rent_with_no_iva_is_not_marked_as_business_premises():
    housing = sale(lines=(Line(None, 400000, 0),), rent=True, regime="exempt")
    assert rows_347(housing) == {f"B:{SELLER}": 400000}
    assert [e.notes for e, _ in draft("347", housing).shares] == ["exempt_rent"]
    withheld = housing._replace(irpf=76000)
    assert rows_347(withheld, withheld_in_347=True) == {f"B:{SELLER}:rent": 400000}


def test_a_row_of_the_347_has_its_quarters_and_the_latest_name():
    later = worth(1, day="2026-10-01", name="Nuevo")
    unnamed = worth(2, day="2026-12-31", name=None)
    result = draft("347", later, unnamed, entry(base=300000, day="2026-03-31"))
    parts = {"Q1": 363000, "Q2": 0, "Q3": 0, "Q4": 3}
    assert result.rows == [DraftRow(f"A:{SELLER}", 363003, "A", SELLER, "Nuevo", parts)]


@pytest.mark.parametrize(
    ("found", "code"),
    [
        (worth(400000, counterparty=IRISH), "party_abroad"),
        (worth(400000, irpf=1), "withheld"),
        (entry(base=400000, regime="import"), "goods_abroad"),
        (worth(400000, regime="export", side="issued"), "goods_abroad"),
        (sale(lines=(Line(2100, 300000, 507),), counterparty=""), "recipient_unknown"),
        (sale(lines=(Line(2100, 300000, 506),), counterparty=""), "no_party"),
        (worth(400000, counterparty=""), "no_party"),
        (worth(4400000, side="issued", counterparty="", type="simplified_invoice"), "no_party"),
        (worth(400000, side="issued", counterparty="", regime="export"), "goods_abroad"),
        (worth(400000, side="issued", counterparty="", regime="outside_eu"), "party_abroad"),
    ],
)
def test_what_the_347_leaves_out(found, code):
    result = draft("347", found, worth(400000, "F2", counterparty=THIRD))
    assert [row.tax_id for row in result.rows] == [THIRD]
    assert left_out(result) == [("F1", code)]


def test_the_347_takes_the_taxed_part_of_an_export_and_withheld_invoices_if_asked():
    export = sale(lines=(line(400000), *UNTAXED), regime="export")
    assert rows_347(export) == {f"B:{SELLER}": 484000}
    assert rows_347(worth(400000, irpf=1), withheld_in_347=True) == {f"A:{SELLER}": 400000}
