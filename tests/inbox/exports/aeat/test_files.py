"""AEAT's files, read back by retrofix and by the positions of AEAT's designs, typed apart."""

import random
from itertools import pairwise

import pytest
from retrofix import aeat111, aeat115, aeat303, aeat347, aeat349
from retrofix.record import Record

from facturas.books.profile import Profile
from facturas.books.returns import Draft, DraftRow
from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.exports.aeat import layouts
from facturas.inbox.exports.aeat.contents import Contents
from facturas.inbox.exports.aeat.records import in_capitals
from facturas.inbox.exports.aeat.writing import laid_out
from tests.books.records import BUYER, IRISH, SELLER, THIRD, credit_note, entry, line, sale
from tests.books.returns.stated import (
    ADDRESS,
    ANA,
    LUIS,
    NOA,
    SHOP,
    Books,
    fee,
    payslip,
    period,
    rent,
)

IBAN = "ES9121000418450200051332"
# Each box of the 303, under retrofix's name for it.
PAGE_1 = {
    "01 03": "accrued_vat_{}_1",
    "04 06": "accrued_vat_{}_2",
    "07 09": "accrued_vat_{}_3",
    "10 11": "intracommunity_adquisitions_{}",
    "12 13": "other_passive_subject_{}",
    "14 15": "accrued_vat_{}_modification",
    "156 158": "accrued_re_{}_4",
    "168 170": "accrued_re_{}_5",
    "19 21": "accrued_re_{}_2",
    "22 24": "accrued_re_{}_3",
    "25 26": "accrued_re_{}_modification",
    "27": "accrued_total_tax",
    "28 29": "deductible_current_domestic_operations_{}",
    "30 31": "deductible_investment_domestic_operations_{}",
    "32 33": "deductible_current_import_operations_{}",
    "34 35": "deductible_investment_import_operations_{}",
    "36 37": "deductible_current_intracommunity_operations_{}",
    "38 39": "deductible_investment_intracommunity_operations_{}",
    "40 41": "deductible_regularization_{}",
    "42": "deductible_compensations",
    "43": "deductible_investment_regularization",
    "44": "deductible_pro_rata_regularization",
    "45": "deductible_total",
    "46": "general_regime_result",
}
PAGE_3 = {
    "59": "intracommunity_deliveries",
    "60": "exports",
    "120": "not_subject_localitzation_rules",
    "122": "subject_operations_w_reverse_charge",
    "62 63": "recc_deliveries_{}",
    "74 75": "recc_adquisitions_{}",
    "64": "sum_results",
    "66": "state_administration_amount",
    "110": "previous_period_pending_amount_to_compensate",
    "78": "previous_period_amount_to_compensate",
    "87": "result_previous_period_amount_to_compensate",
    "69": "result",
    "71": "liquidation_result",
}


def contents(
    form, draft, when="2026-Q3", taxpayer=BUYER, name="Gestoría Demo, S.L.", books=None, **profile
):
    span = period(when)
    layout = layouts.layout_for(form, span.last.year)
    return Contents(layout, draft, span, taxpayer, name, Profile(**profile), books or Books())


def written(*arguments, **options):
    return laid_out(contents(*arguments, **options)).decode("iso-8859-1")


def said(*arguments, **options):
    laid_out(made := contents(*arguments, **options))
    return [each.says for each in (*made.holds, *made.warnings) if each.says != "no_contact"]


def records(form, books, when=2026, **profile):
    *found, rest = written(form, books.of(form, when), when, books=books, **profile).split("\r\n")
    assert ({len(each) for each in found}, rest) == ({500}, "")
    return found


def at(record, first, last=None):
    return record[first - 1 : last or first]


def cents(record, *names):
    return [int(getattr(record, name) * 100) for name in names]


def boxes_in(record, names):
    return {
        box: cents(record, name.format(part))[0]
        for boxes, name in names.items()
        for box, part in zip(boxes.split(), ("base", "tax"), strict=False)
    }


def pages_of_303(text):
    # retrofix cannot read the blank that the design has where there is no date of insolvency.
    first = [field for field in aeat303.RECORD if field[2] != "auto_bankruptcy_date"]
    tables = aeat303.HEADER_RECORD, first, aeat303.GENERAL_RECORD
    tables += aeat303.BANK_DATA_RECORD, aeat303.FOOTER_RECORD
    starts = 0, 328, 328 + 1581, 328 + 1581 + 1017, 328 + 1581 + 1017 + 823
    assert len(text) == starts[-1] + 18
    return [
        Record.extract(text[start:], table) for start, table in zip(starts, tables, strict=True)
    ]


@pytest.mark.parametrize("layout", layouts.every_layout(), ids=lambda each: each.form)
def test_no_field_overlaps_another_or_leaves_its_record(layout):
    for record in layout.records.values():
        assert all(a.start + a.length <= b.start for a, b in pairwise(record.fields))
        assert record.fields[-1].start + record.fields[-1].length - 1 <= record.length
        assert all(len(f.name) == f.length for f in record.fields if f.kind == "is")


@pytest.mark.parametrize("seed", range(5))
def test_retrofix_reads_every_box_of_the_303_back(seed):
    dice, signed = random.Random(seed), "14 15 25 26 27 40 41 44 45 46 59 64 66 69 71"
    boxes = {
        box: dice.randrange(-(10**12) if box in signed.split() else 0, 10**12)
        for box in " ".join([*PAGE_1, *PAGE_3]).split()
    }
    head, first, third, _, foot = pages_of_303(written("303", Draft(boxes)))
    assert boxes_in(first, PAGE_1) | boxes_in(third, PAGE_3) == boxes
    assert {(each.year, each.period) for each in (head, first, foot)} == {("2026", "3T")}
    assert (first.company_vat, first.company_name.strip()) == (BUYER, "GESTORIA DEMO SL")
    assert cents(first, *(f"accrued_vat_percent_{n}" for n in "123")) == [400, 1000, 2100]
    assert third.state_administration_percent == 100


@pytest.mark.parametrize(
    ("boxes", "profile", "kind", "account", "lacks"),
    [
        ({"71": 1}, {"iban": IBAN}, "I", "0", []),
        ({"71": 1}, {"iban": IBAN, "direct_debit": True}, "U", f"{IBAN}0", []),
        ({"71": 1}, {"direct_debit": True}, "U", "0", ["iban"]),
        ({"71": 0}, {"direct_debit": True}, "N", "0", []),
        ({"71": -1, "72": 1}, {"iban": IBAN, "direct_debit": True}, "C", "0", []),
        ({"71": -1, "73": 1}, {"iban": IBAN}, "D", f"{IBAN}1", []),
        ({"71": -1, "73": 1}, {}, "D", "1", ["iban"]),
        ({"71": -1, "73": 1}, {"iban": "NL91ABNA0417164300"}, "X", None, ["refund_abroad"]),
    ],
)
def test_the_kind_of_return_follows_from_its_result_and_the_profile(
    boxes, profile, kind, account, lacks
):
    _, first, _, bank, _ = pages_of_303(written("303", Draft(boxes), "2026-Q4", **profile))
    assert (first.type, said("303", Draft(boxes), "2026-Q4", **profile)) == (kind, lacks)
    assert account in (None, bank.bank_account.strip() + bank.return_sepa_check)


@pytest.mark.parametrize(
    ("when", "boxes", "profile", "marks"),
    [
        ("2026-Q1", {}, {}, "1T223222222         2000"),
        ("2026-Q4", {"74": 1}, {}, "4T223221222         2200"),
        ("2026-01", {}, {"redeme": True}, "01213222222         2000"),
        ("2026-02", {}, {"cash_basis": True, "sii": True}, "02223212222         1002"),
    ],
)
def test_the_303_s_marks(when, boxes, profile, marks):
    assert at(written("303", Draft(boxes), when, **profile)[328:], 107, 130) == marks


def test_a_303_says_when_there_was_no_activity_and_when_it_lacks_the_last_pages():
    idle, busy = Draft({"110": 5, "87": 5}), Draft({"27": 5, "45": 5})
    assert [pages_of_303(written("303", d))[2].without_activity for d in (idle, busy)] == [
        True,
        False,
    ]
    assert said("303", busy, "2026-Q3", exempt_from_390=True) == []
    assert said("303", busy, "2026-Q4", exempt_from_390=True) == ["last_303_pages"]


def test_retrofix_reads_the_111_back():
    books = Books([fee("F1", "2026-08-01")], [payslip("2026-08")])
    profile = {"surnames": "Muñoz Paz", "given_name": "Luis", "direct_debit": True, "iban": IBAN}
    text = written("111", books.of("111", "2026-08"), "2026-08", LUIS, **profile)
    assert text[:328] == "<T11102026080000><AUX>" + " " * 300 + "</AUX>"
    # retrofix expects the 115's closing tag here, which AEAT's design does not.
    assert text[328 + 988 :] == "</T11101000></T11102026080000>"
    page = Record.extract(text[328:], aeat111.RECORD[:-1])
    names = page.company_surname.strip(), page.company_name.strip(), page.bank_account.strip()
    assert (page.type, *names) == ("U", "MUÑOZ PAZ", "LUIS", IBAN)
    for group, figures in (("work", [160000, 16000]), ("economic_activities", [100000, 15000])):
        name = f"{group}_productivity_monetary_"
        assert int(getattr(page, name + "parties")) == 1
        assert cents(page, name + "payments", name + "withholdings_amount") == figures
    assert cents(page, "withholdings_payments_amount", "result") == [31000, 31000]


def test_retrofix_reads_the_115_back():
    books = Books([rent("A1", "2026-08-01"), rent("A2", "2026-09-01", party=LUIS)])
    text = written("115", books.of("115", "2026-Q3"))
    page = Record.extract(text[328:], aeat115.RECORD)
    assert (page.type, int(page.parties), text[828:]) == ("I", 2, "</T115020263T0000>")
    names = "withholdings_payments_base", "withholdings_payments_amount", "result"
    assert cents(page, *names) == [200000, 38000, 38000]


def test_a_person_s_name_is_never_split_by_guessing():
    assert said("111", Draft(), taxpayer=LUIS, name="Luis Paz") == ["filer_surnames"]
    assert said("303", Draft(), taxpayer=LUIS, name="Luis Paz") == ["filer_name_order"]
    assert said("303", Draft(), name="") == ["filer_name"]


def test_retrofix_reads_the_347_back():
    charged = {"lines": (line(100000, self_assessed=True),), "regime": "reverse_charge"}
    books = Books(
        [
            entry("F1", 400000, "2026-02-01", province="08"),
            entry("F2", 100000, "2026-12-31"),
            entry("F3", **charged),
            entry("F4", 1000, notes="cash_paid"),
            sale("V1", 300000, counterparty=THIRD, province="28", rent=True, premises=SHOP),
            sale("V2", 1000, counterparty=THIRD),
            sale("V3", counterparty=THIRD, lines=(line(500, 0),), regime="reverse_charge"),
        ]
    )
    books.premises(THIRD, SHOP, **ADDRESS)
    first, *rows, let = records("347", books, phone="910000000", contact="Paz Luis")
    head = Record.extract(first, aeat347.PRESENTER_HEADER_RECORD)
    assert (head.party_count, head.property_count, head.support_type) == (5, 1, "T")
    assert cents(head, "party_amount", "property_amount") == [1070920, 363000]
    assert at(first, 59, 75) + at(first, 108, 135) == "910000000PAZ LUIS3472026000001  " + "0" * 13
    quarters = [f"{n}_quarter_amount" for n in ("first", "second", "third", "fourth")]
    assert [
        (
            r.operation_key + r.party_nif + r.province_code,
            [r.business_premises_rent, r.cash_vat_operation, r.tax_person_operation],
            cents(r, "amount", *quarters, "cash_vat_criteria"),
        )
        for r in (Record.extract(row, aeat347.PARTY_RECORD) for row in rows)
    ] == [
        (f"A{SELLER}08", [False, False, False], [605000, 484000, 0, 0, 121000, 0]),
        (f"A{SELLER}08", [False, True, False], [1210, 0, 0, 0, 0, 1210]),
        (f"A{SELLER}08", [False, False, True], [100000, 0, 0, 100000, 0, 0]),
        (f"B{THIRD}28", [False, False, False], [1710, 0, 0, 1710, 0, 0]),
        (f"B{THIRD}28", [True, False, False], [363000, 0, 0, 363000, 0, 0]),
    ]
    shop = Record.extract(let, aeat347.PROPERTY_RECORD)
    names = "party_nif situation cadaster_number road_type street number_type number"
    names += " municipality municipality_code province_code zip"
    assert [getattr(shop, name).strip() for name in names.split()] == (
        f"{THIRD} 1 {SHOP} CL MAYOR NUM 3 MADRID 28079 28 28013".split()
    )


def test_the_347_s_file_waits_for_each_province_and_for_each_property_however_small_its_rent():
    books = Books([entry("F1", 400000), sale("V1", 10000, counterparty=THIRD, rent=True)])
    assert said("347", books.of("347"), 2025, books=books) == ["premises_unknown", "province"]
    books.payee(SELLER, province="Madrid")
    books.premises(THIRD, "none", **ADDRESS | {"number": "s/n"})
    assert said("347", books.of("347"), 2025, books=books) == []
    let = records("347", books)[-1]
    assert (at(let, 99, 140).rstrip(), at(let, 196, 203)) == (" 0000000000121003", "S/N     ")


def test_a_negative_row_of_the_347_has_its_sign_apart():
    """retrofix cannot read this sign."""
    first, row = records("347", Books([credit_note(base=-400000, province="28")]))
    assert at(first, 145, 160) == at(row, 83, 98) == at(row, 200, 215) == "N000000000484000"


def test_retrofix_reads_the_349_back():
    def eu(made, number, amount, day, **fields):
        where = {"side": "issued", "counterparty": IRISH, "regime": "eu_goods"} | fields
        return made(number, amount, day, lines=(line(amount, 0),), **where)

    books = Books(
        [eu(entry, "F1", 100000, "2025-11-01"), eu(credit_note, "R1", -300, "2026-08-01")]
    )
    books.entries.append(eu(entry, "F2", 7000, "2026-07-01", counterparty="GR094259216"))
    first, operator, correction = records("349", books, "2026-Q3")
    head = Record.extract(first, aeat349.PRESENTER_HEADER_RECORD)
    assert (head.period, head.operation_count, head.ammendment_count) == ("3T", 1, 1)
    assert (cents(head, "operation_amount", "ammendment_amount"), at(first, 58)) == (
        [7000, 99700],
        " ",
    )
    row = Record.extract(operator, aeat349.OPERATOR_RECORD)
    assert (row.party_vat.strip(), row.operation_key, row.base) == ("EL094259216", "E", 70)
    row = Record.extract(correction, aeat349.AMMENDMENT_RECORD)
    assert (row.party_vat.strip(), row.ammendment_fiscalyear, row.ammendment_period) == (
        IRISH,
        "2025",
        "4T",
    )
    assert (cents(row, "base", "original_base"), at(correction, 134, 146)) == (
        [99700, 100000],
        " " * 13,
    )


def test_the_190_s_positions():
    books = Books(
        [
            fee("F1", "2026-02-01"),
            fee("F0", "2025-12-01", 5000, 600, LUIS, withheld_on="2026-01-09"),
        ]
    )
    books.papers = [payslip(f"2026-{month}") for month in (10, 11, 12)]
    books.payee(NOA, birth_year=1990, family=2, spouse=LUIS, contract=1, province="La Palma")
    first, employee, late, fees = records("190", books, email="a@example.org")
    assert at(first, 1, 33) + at(first, 58) == f"11902026{BUYER}GESTORIA DEMO SLT"
    assert at(first, 136, 175) == "000000003" + " 000000000585000" + "000000000063300"
    assert at(first, 176, 500).rstrip() == "a@example.org"
    assert at(fees, 1, 75) == f"21902026{BUYER}{ANA}{' ' * 9}{'ANA PRUEBA':40}"
    assert at(fees, 76, 107) == "28G01" + " 0000000100000" + "0000000015000"
    blanks = {108, *range(158, 167), 255, 282, *range(395, 501)}
    assert at(fees, 108, 500) == "".join(" " if n in blanks else "0" for n in range(108, 501))
    assert at(late, 148, 152) == "20251"
    assert at(employee, 76, 107) == "53A00" + " 0000000480000" + "0000000048000"
    assert (at(employee, 153, 168), at(employee, 184, 196)) == (f"19902{LUIS}01", "0000000030000")


@pytest.mark.parametrize(
    ("reference", "postcode", "situation"),
    [
        (SHOP, "28013", "1"),
        ("U1234567", "48001", "2"),
        ("310000000001", "31001", "3"),
        ("none", "38700", "4"),
    ],
)
def test_the_180_s_positions(reference, postcode, situation):
    books = Books([rent("A1", "2026-02-01", premises="")])
    books.premises(ANA, reference, **ADDRESS | {"postcode": postcode, "floor": "2º", "door": "b"})
    first, row = records("180", books)
    assert at(first, 136, 500).rstrip() == "000000001" + " 000000000100000" + "000000000019000"
    assert at(row, 76, 113) == "281" + " 0000000100000" + "1900" + "0000000019000" + "0000"
    assert at(row, 114, 134).rstrip() == situation + reference.replace("none", "")
    assert at(row, 135, 215) == f"CL   {'MAYOR':50}NUM3    {' ' * 12}2O B  "
    province = "53" if postcode == "38700" else postcode[:2]
    assert at(row, 286, 500).rstrip() == f"{'MADRID':30}28079{province}{postcode}"


@pytest.mark.parametrize(
    ("given", "spelt", "is_whole"),
    [
        ("Peña d'Açò, S.L.", "PEÑA DAÇO SL", True),
        ("Pen\u0303a\r\nStraße Łódź", "PEÑA STRASSE LODZ", True),
        ("</T30301000>", "T30301000", False),
        ("Black & White 東京", "BLACK WHITE", False),
    ],
)
def test_text_is_written_in_the_letters_that_the_designs_allow(given, spelt, is_whole):
    assert in_capitals(given) == (spelt, is_whole)


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("A" * 40, []),
        ("A" * 41, ["text_cut"]),
        ("ß" * 21, ["text_cut"]),
        ("Ωμέγα 😀", ["text_unwritable"]),
    ],
)
def test_no_name_moves_a_field_and_what_is_lost_is_said(name, warning):
    def draft(name):
        return Draft(
            rows=[DraftRow(f"A:{SELLER}", 400000, "A", SELLER, name, details={"province": "28"})]
        )

    ours, plain = (written("347", draft(each), 2025) for each in (name, "X"))
    assert (ours[:537], ours[577:]) == (plain[:537], plain[577:])
    assert said("347", draft(name), 2025) == warning


@pytest.mark.parametrize(
    ("boxes", "why"),
    [
        ({"07": 10**17}, "box 07 .* does not fit the 17 digits"),
        ({"46": -(10**16)}, "box 46 .* does not fit the 16 digits"),
        ({"29": -1}, "box 29 of modelo 303 is -0.01, and AEAT's design takes no negative"),
        ({"58": 1}, "no place for box 58"),
    ],
)
def test_an_amount_that_does_not_fit_is_refused(boxes, why):
    written("303", Draft({"07": 10**17 - 1, "46": 1 - 10**16, "29": 0, "58": 0}))
    with pytest.raises(FacturasError, match=why):
        written("303", Draft(boxes))


def test_a_year_whose_design_was_not_seen_is_warned_of_or_refused_if_it_is_known_to_differ():
    laid_out(made := contents("303", Draft(), "2027-Q1"))
    assert made.warnings == [("design_not_seen", ("303", "2027", "2026"))]
    years = {year: said("111", Draft(), f"{year}-Q1") for year in (2018, 2019, 2026, 2027)}
    assert years == {2018: ["design_not_seen"], 2019: [], 2026: [], 2027: ["design_not_seen"]}
    with pytest.raises(UsageError, match="that of 2025 puts the boxes elsewhere"):
        layouts.layout_for("303", 2025)


def test_another_form_of_boxes_needs_only_its_layout(tmp_path):
    (path := tmp_path / "130-2019.toml").write_text(
        """shape = "pages"
        seen_until = 2026
        result = "19"
        negative = "B"
        negative_at_year_end = "N"
        records.page_1 = { length = 18, fields = [[1, 1, "code", "kind"], [2, 17, "signed", "19"]] }"""
    )
    for when, kind in (("2026-Q3", "B"), ("2026-Q4", "N")):
        made = contents("111", Draft({"19": -1234}), when)
        made.layout = layouts.load(path)
        assert laid_out(made)[328:].startswith(f"{kind}N0000000000001234</T1300".encode())
