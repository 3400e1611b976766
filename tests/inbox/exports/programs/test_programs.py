"""Vouchers through each writer, and back through a reader that knows only the layout."""

import tempfile
from pathlib import Path
from typing import get_args

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facturas.books.entry import Line
from facturas.books.handover.chart import Chart
from facturas.books.handover.vouchers import prorrata_voucher, voucher_of
from facturas.books.returns import Filing
from facturas.books.returns.iva import from_documents
from facturas.domain.categories import shipped
from facturas.domain.money import percent_of
from facturas.domain.periods import Quarter
from facturas.inbox.exports.programs import Batch
from facturas.inbox.exports.programs.table import PROGRAMS
from facturas.inbox.results.handover import ProgramName
from facturas.inbox.wording import catalogue
from tests.books.records import BUYER, IRISH, SELLER, THIRD, credit_note, entry, line, sale
from tests.inbox.exports.programs.readers import READERS, at, records

SURCHARGES = {2100: 520, 1000: 140, 400: 50}
HOSTILE = [
    '=HYPERLINK("http://x";"y")',
    "Línea\r\nnueva\x00\x1a\tS.L.",
    "Łódź 東京 ﬁ ½ € 😀 \u202e",
    "Cafe\u0301 " + "ñ" * 300,
    '";@SUM(A1)',
]


def voucher(each, **more):
    return voucher_of(each, shipped().get(each.category), **more)


def written(format, vouchers, folder):
    program = PROGRAMS[format]
    batch = Batch(vouchers, Chart(8, {}, {}), 7, 1, program.endings[0])
    for file in program.files(batch):
        file.write(str(folder / file.name))
    return READERS[format](folder)


def refusal(format, each):
    return next(iter(PROGRAMS[format].refusals(voucher(each))), None)


@st.composite
def entries(draw, number):
    is_sale, is_correction = draw(st.booleans()), draw(st.integers(0, 4)) == 0
    usual = ["domestic"] * 4 + ["eu_goods", "eu_services", "outside_eu", "reverse_charge"]
    regime = draw(
        st.sampled_from(usual + (["export", "exempt"] if is_sale else ["import", "farm"]))
    )
    with_surcharge, lines = draw(st.integers(0, 4)) == 0, []
    for rate in draw(st.lists(st.sampled_from([2100, 1000, 400, 0]), min_size=1, max_size=3)):
        base = draw(st.integers(100, 10**7)) * (-1 if is_correction else 1)
        rate = 0 if is_sale and regime != "domestic" else rate
        own = bool(rate) and regime not in ("domestic", "import", "farm")
        extra = SURCHARGES.get(rate, 0) * (with_surcharge and regime == "domestic")
        lines.append(Line(rate, base, percent_of(base, rate), extra, percent_of(base, extra), own))
    base = sum(each.base for each in lines)
    irpf_rate = draw(st.sampled_from([0, 0, 1500, 1900])) * (regime == "domestic")
    irpf, other = percent_of(base, irpf_rate), draw(st.sampled_from([0, 0, 0, 1, -1, 4250]))
    codes = [""] * 5 + (["igic", "retailer_sale"] if is_sale else ["igic", "no_buyer"])
    return entry(
        f"F-{number}",
        side="issued" if is_sale else "received",
        type="credit_note" if is_correction else "invoice",
        code=draw(st.sampled_from(codes)) if regime == "domestic" else "",
        regime=regime,
        lines=tuple(lines),
        total=sum(each.charged for each in lines) - irpf + other,
        irpf=irpf,
        irpf_base=base * bool(irpf),
        irpf_rate=irpf_rate,
        counterparty=IRISH if regime.startswith("eu_") else draw(st.sampled_from([SELLER, THIRD])),
        name=draw(st.sampled_from(["Vende, S.L.", *HOSTILE]) | st.text(min_size=1, max_size=120)),
        deductible=10000
        if is_sale
        else draw(st.sampled_from([10000, 10000, 10000, 5000, 3333, 0])),
        prorrata=10000 if is_sale else draw(st.sampled_from([10000, 10000, 10000, 5500])),
        capital_good=draw(st.integers(0, 6)) == 0,
        category=draw(st.sampled_from(["", "sales"] if is_sale else ["", "stock", "fuel"])),
    )


@pytest.mark.parametrize("format", PROGRAMS)
@settings(max_examples=25)
@given(st.tuples(*map(entries, range(10))))
def test_every_export_balances_agrees_with_the_303_and_gives_each_invoice_back(format, drawn):
    kept = [each for each in drawn if not refusal(format, each)]
    if format in ("sage", "contasol"):
        assert len(kept) == len(drawn)
    with tempfile.TemporaryDirectory() as folder:
        found = (
            {r.number: r for r in written(format, list(map(voucher, kept)), Path(folder))}
            if kept
            else {}
        )
    assert sorted(found) == sorted(each.number for each in kept)
    for each in kept:
        read = found[each.number]
        assert sum(read.postings.values()) == 0
        assert (read.side, read.day, read.withheld) == (each.side, each.day, each.irpf)
        assert read.total == (each.vat if each.regime == "import" else each.total)
        if not each.code and not (format == "sage" and each.deducted(10000) < 10000):
            assert read.tax_id == each.counterparty
            for rate in SURCHARGES:
                assert read.bases[rate] == sum(n.base for n in each.lines if n.rate == rate)
    boxes = from_documents(Filing([e for e in kept if not e.code], Quarter(2026, 3).period)).boxes
    assert sum(read.on("472") for read in found.values()) == boxes["45"]
    assert -sum(read.on("477") for read in found.values()) == boxes["27"]


THOUSAND = line(100000)
OWN = THOUSAND._replace(self_assessed=True)
WITH_SURCHARGE = THOUSAND._replace(surcharge_rate=520, surcharge=5200)
WITHHELD = {"irpf": 15000, "irpf_base": 100000, "irpf_rate": 1500}
# In euros, with debits positive.
CASES = {
    "purchase": (entry(base=100000, category="stock"), {600: 1000, 472: 210, 400: -1210}),
    "sale": (sale(base=100000, category="sales"), {430: 1210, 700: -1000, 477: -210}),
    "fee paid": (
        entry(base=100000, category="professionals", **WITHHELD),
        {623: 1000, 472: 210, 475: -150, 410: -1060},
    ),
    "fee charged": (
        sale(base=100000, category="services", **WITHHELD),
        {430: 1060, 473: 150, 705: -1000, 477: -210},
    ),
    "recargo charged": (sale(lines=(WITH_SURCHARGE,)), {430: 1262, 700: -1000, 477: -262}),
    "a retailer's purchase": (
        entry(lines=(WITH_SURCHARGE,), deductible=0, category="stock"),
        {600: 1262, 400: -1262},
    ),
    "a retailer's sale": (sale(base=100000, code="retailer_sale"), {430: 1210, 700: -1210}),
    "reverse charge": (
        entry(lines=(OWN,), regime="reverse_charge"),
        {629: 1000, 472: 210, 410: -1000, 477: -210},
    ),
    "not deductible": (entry(base=100000, deductible=0), {629: 1210, 410: -1210}),
    "half": (
        entry(base=100000, deductible=5000, category="repairs"),
        {622: 1105, 472: 105, 410: -1210},
    ),
    "ticket": (entry(base=100000, code="no_buyer", category="meals"), {629: 1210, 410: -1210}),
    "IGIC charged": (
        sale(lines=(line(100000, 700),), code="igic"),
        {430: 1070, 700: -1000, 475: -70},
    ),
    "credit note": (
        credit_note(base=-100000, category="stock"),
        {400: 1210, 608: -1000, 472: -210},
    ),
    "substitution": (
        credit_note(lines=(THOUSAND.negated(), line(80000)), substitutes="whole", total=96800),
        {410: 242, 629: -200, 472: -42},
    ),
    "capital good": (
        entry(base=100000, category="machinery", capital_good=True),
        {213: 1000, 472: 210, 523: -1210},
    ),
    "customs": (entry(base=100000, regime="import", total=21000), {472: 210, 410: -210}),
    "deferred": (
        entry(base=100000, regime="import", notes="deferred_import"),
        {472: 210, 475: -210},
    ),
    "suplidos": (entry(base=100000, total=126000), {629: 1000, 472: 210, 555: 50, 410: -1260}),
    "depreciation": (
        entry(lines=(Line(0, 30000, 0),), category="depreciation", type="other")._replace(
            path=str(Path("entered", BUYER, "2026-08-15-depreciation-a")).encode(),
            counterparty="",
            name=None,
            number=None,
        ),
        {681: 300, 281: -300},
    ),
}


def by_group(read):
    groups = {account[:3] for account in read.postings}
    return {int(group): read.on(group) / 100 for group in groups if read.on(group)}


@pytest.mark.parametrize("format", ["a3", "sage", "contasol"])
def test_each_kind_of_entry_has_the_postings_of_ordinary_practice(format, tmp_path):
    # A supplier keeps the account of its first invoice, so each case has its own.
    cases = enumerate(each for each, _ in CASES.values())
    vouchers = [voucher(e._replace(counterparty=e.counterparty and f"B{n}")) for n, e in cases]
    vouchers += [prorrata_voucher(BUYER, 2026, cents) for cents in (-5000, 700)]
    *invoices, less, more = map(by_group, written(format, vouchers, tmp_path))
    assert dict(zip(CASES, invoices, strict=True)) == {
        name: case[1] for name, case in CASES.items()
    }
    assert (less, more) == ({634: 50, 472: -50}, {472: 7, 639: -7})


def test_holded_takes_only_what_its_templates_can_say():
    refused = {name: why for name, case in CASES.items() if (why := refusal("holded", case[0]))}
    assert refused == {
        **dict.fromkeys(("a retailer's purchase", "not deductible", "half"), "not_deducted"),
        **dict.fromkeys(("ticket", "credit note", "substitution"), "own_template"),
        **dict.fromkeys(("customs", "deferred"), "operation"),
        "depreciation": "only_invoices",
    }


@pytest.mark.parametrize(
    ("format", "fits", "does_not", "why"),
    [
        ("a3", entry("9" * 60), entry("9" * 61), "number"),
        ("a3", entry("Ñ–1?"), entry("Ж-1"), "number"),
        ("a3", entry(counterparty="N" * 14), entry(counterparty="N" * 15), "tax_id"),
        (
            "a3",
            entry(lines=(OWN,), regime="eu_goods"),
            entry(lines=(OWN,), regime="eu_goods", deductible=5000),
            "self_assessed_borne",
        ),
        (
            "a3",
            sale(lines=(line(rate=0, regime="not_subject"),)),
            sale(lines=(line(rate=0, regime="not_subject"), line(rate=0, regime="outside_eu"))),
            "mixed_regimes",
        ),
        ("sage", entry("9" * 40), entry("9" * 41), "number"),
        ("sage", entry(counterparty="N" * 15), entry(counterparty="N" * 16), "tax_id"),
        (
            "sage",
            entry(lines=(Line(None, 100, 0),)),
            entry(lines=(Line(None, 100, 15),)),
            "no_rate",
        ),
        ("contasol", entry("9" * 12), entry("9" * 13), "number"),
        (
            "contasol",
            entry(counterparty="NL999999999B01"),
            sale(counterparty="NL999999999B01"),
            "tax_id",
        ),
        (
            "contasol",
            entry(lines=tuple(line(rate=r) for r in SURCHARGES)),
            entry(lines=tuple(line(rate=r) for r in (0, *SURCHARGES))),
            "many_rates",
        ),
        ("holded", entry(), entry(lines=(line(vat=2101),)), "worked_out_otherwise"),
        ("holded", entry(), entry(counterparty=""), "unidentified"),
    ],
)
def test_what_a_format_cannot_carry_is_refused_at_its_limit(format, fits, does_not, why, tmp_path):
    assert (refusal(format, fits), refusal(format, does_not)) == (None, why)
    assert why in catalogue()["not_carried"]
    assert written(format, [voucher(fits)], tmp_path)[0].number == fits.number.replace("–", "-")


@pytest.mark.parametrize("format", PROGRAMS)
def test_hostile_names_stay_text_and_shift_nothing(format, tmp_path):
    hostile = [entry(f"={n}+1", name=name) for n, name in enumerate(HOSTILE)]
    found = written(format, list(map(voucher, hostile)), tmp_path)
    assert [(r.number, r.tax_id, r.total) for r in found] == [
        (e.number, SELLER, 12100) for e in hostile
    ]
    assert [r.name for r in found[:2]] == [HOSTILE[0], "Línea nueva S.L."]
    assert found[3].name.startswith("Café ñññ")
    for path in tmp_path.glob("*.xlsx"):
        cells = (cell for row in openpyxl.load_workbook(path).active for cell in row)
        assert "f" not in {cell.data_type for cell in cells}
    warned = [list(PROGRAMS[format].warnings(voucher(each))) for each in hostile[2:4]]
    assert warned == [[] if format == "holded" else ["name_changed"]] * 2


def test_the_codes_of_a3(tmp_path):
    original = entry("2025/000123-A", day="2026-07-02")
    vouchers = [
        voucher(credit_note("RECT-2026/00001"), original=original),
        voucher(entry(lines=(OWN,), regime="eu_services", counterparty=IRISH)),
        voucher(entry(base=100000, capital_good=True, **WITHHELD), payee_key="G01"),
        voucher(entry(base=100000, rent=True, **WITHHELD)),
        voucher(sale(lines=(line(rate=0),), regime="reverse_charge")),
        voucher(sale(lines=(line(rate=0),), regime="export", country="IC")),
    ]
    note, service, asset, rent, works, canary = (r.raw for r in written("a3", vouchers, tmp_path))
    assert (at(note[0], 2, 6), at(note[0], 15), at(note[0], 100, 113)) == (
        "00007",
        "2",
        "+0000000012.10",
    )
    assert (at(note[0], 237, 244), at(note[0], 245, 252)) == ("20260702", "20260901")
    assert (at(note[2], 59, 66), at(note[2], 67, 126), at(note[2], 157)) == (
        "20260702",
        original.number,
        "T",
    )
    assert (at(service[0], 374, 377), at(service[1], 100, 101), at(service[1], 173, 174)) == (
        "IE02",
        "08",
        "11",
    )
    assert (at(asset[0], 58), at(asset[1], 154, 158), at(asset[1], 173, 174)) == (
        "3",
        "15.00",
        "05",
    )
    assert at(rent[1], 173, 174) == "03"
    assert (at(works[1], 100, 101), at(works[2], 355), at(canary[1], 100, 101)) == ("08", "I", "05")


def test_sage_gets_its_new_accounts_and_no_letter_that_is_not_known(tmp_path):
    vouchers = [voucher(entry("F-2026/00123")), voucher(entry(lines=(OWN,), regime="eu_goods"))]
    usual, abroad = (read.raw for read in written("sage", vouchers, tmp_path))
    assert (at(usual[2], 96, 103), at(usual[2], 869, 870)) == ("123", "RO")
    assert [at(each, 869, 870) for each in abroad[2:]] == ["R", "E"]
    assert [list(PROGRAMS["sage"].warnings(each)) for each in vouchers] == [
        [],
        ["kind_of_operation"],
    ]
    accounts = records(tmp_path / "XSubCta.txt", 161, "cp1252")
    assert {at(each, 1, 12) for each in accounts} == {at(each, 15, 26) for each in usual + abroad}
    assert (at(accounts[0], 13, 52), at(accounts[0], 53, 67)) == ("Vende", SELLER)


def test_the_faces_offer_every_program():
    assert get_args(ProgramName) == tuple(PROGRAMS)
