"""The draft returns, most of them from examples/worked-quarter."""

import pytest

from examples.paper import Item, Party
from facturas import UsageError
from tests.inbox.worked_quarter import BREZO, worked_quarter
from tests.papers import CLIENT, OTHER, bill, sale, text

BOXES = {
    "01": 810.25, "03": 32.41, "04": 845.5, "06": 84.55, "07": 4100, "09": 861, "10": 300, "11": 63,
    "12": 180, "13": 37.8, "14": -200, "15": -42, "168": 500, "170": 2.5, "22": 1200, "24": 62.4,
    "27": 1101.66, "28": 5380, "29": 1129.84, "36": 300, "37": 63, "40": -250, "41": -52.5,
    "45": 1140.34, "46": -38.68, "71": -38.68, "59": 3500, "60": 1400,
    "64": -38.68, "66": -38.68, "110": 0, "78": 0, "87": 0, "69": -38.68, "72": 38.68,
}  # fmt: skip


@pytest.fixture
def inbox(office):
    return office.add(worked_quarter())


def draft(inbox, form, quarter="2026-Q3", **arguments):
    return inbox.tax_return(form, BREZO, quarter, **arguments)


def test_modelo_303(inbox):
    assert draft(inbox, 303).boxes["46"] == inbox.vat_summary(BREZO, "2026-Q3").net_vat == 213.36
    inbox.record_decision("EQ-5512.pdf", received="2026-07-03")
    result = draft(inbox, 303)
    assert (result.boxes, result.excluded_counts) == (BOXES, {"igic": 1, "no_buyer": 1})
    assert {a.code: a.documents for a in result.assumptions}["self_assessed"] == 2
    for box in ("07", "29", "14", "59"):
        assert (
            round(sum(d.boxes[box] for d in draft(inbox, 303, box=box).documents), 2) == BOXES[box]
        )


def test_the_year_by_quarter(inbox):
    year = draft(inbox, 303, None, year=2026)
    assert ([row.amount for row in year.rows], year.boxes["46"]) == (
        [0, -252.04, 213.36, 0],
        -38.68,
    )


def test_withholding_goes_by_the_day_of_payment(inbox):
    before = draft(inbox, 111)
    assert (before.boxes["09"], before.assumptions[-1].code) == (192, "paid_assumed")
    for name, day in (
        ("2026-31", "2026-07-30"),
        ("ALQ-3T", "2026-07-05"),
        ("4-2026", "2026-10-09"),
    ):
        inbox.record_decision(f"{name}.pdf", paid=day)
    assert draft(inbox, 111).boxes == {"07": 1, "08": 1000, "09": 150, "28": 150, "30": 150}
    assert draft(inbox, 111, "2026-Q4").boxes == {"07": 1, "08": 600, "09": 42, "28": 42, "30": 42}
    assert draft(inbox, 115).boxes == {"01": 1, "02": 2400, "03": 456, "05": 456}


def test_19_percent_alone_does_not_make_a_persons_invoice_rent(office):
    inbox = office.add({"a.pdf": bill(irpf=19, issuer=Party("Ana Ficticia Gil", "12345678Z"))})
    rents = inbox.tax_return(115, CLIENT.tax_id, "2026-Q3")
    assert (rents.boxes["03"], rents.excluded_counts) == (0, {"not_rent": 1})
    inbox.record_decision("a.pdf", nature="rent")
    assert inbox.tax_return(115, CLIENT.tax_id, "2026-Q3").boxes["03"] == 19


def test_modelo_349(inbox):
    assert [(r.key, r.tax_id, r.amount) for r in draft(inbox, 349).rows] == [
        ("E", "PT599900008", 3500),
        ("I", "IE9990008U", 300),
    ]
    assert [d.invoice_number for d in draft(inbox, 349, box="E:PT599900008").documents] == ["A-103"]


def test_modelo_347_is_over_the_threshold_by_side_and_follows_its_setting(office):
    office.add(
        {
            "a.pdf": sale(cents=248352),
            "b.pdf": bill(issuer=OTHER, cents=248351),
            "c.pdf": bill(cents=300000, irpf=15, day="2026-01-05"),
        }
    )
    result = office.inbox.tax_return(347, CLIENT.tax_id, year=2026)
    assert (result.rows, result.excluded_counts, result.assumptions[1].code) == (
        [],
        {"under_threshold": 2, "withheld": 1},
        "withheld_left_out",
    )
    office.configure(withheld_in_347=True)
    rows = (
        office.add({"d.pdf": sale("V-2", 1, day="2026-12-01", rate=0, notes=["Exenta"])})
        .tax_return(347, CLIENT.tax_id, year=2026)
        .rows
    )
    assert [(r.key, r.amount, list(r.parts.values())) for r in rows] == [
        ("A", 3630, [3630, 0, 0, 0]),
        ("B", 3005.07, [0, 0, 3005.06, 0.01]),
    ]


def test_untaxed_sales_and_domestic_reverse_charge(office):
    legend = ["Inversión del sujeto pasivo"]
    abroad = Party("Imaginary Ltd", "GB999999973", ("London",))
    inbox = office.add(
        {
            "a.pdf": sale("1", 100, rate=0, notes=legend),
            "b.pdf": sale("2", 200, abroad, rate=0, notes=["No sujeta"]),
            "c.pdf": sale("3", 400, rate=0, notes=["Exenta, art. 20 LIVA"]),
            "d.pdf": bill(rate=0, notes=legend),
        }
    )
    boxes = inbox.tax_return(303, CLIENT.tax_id, "2026-Q3").boxes
    assert boxes == dict.fromkeys(("64", "66", "110", "78", "87", "69"), 0) | {
        "122": 1,
        "120": 2,
        "12": 100,
        "13": 21,
        "28": 100,
        "29": 21,
        "27": 21,
        "45": 21,
        "46": 0,
        "71": 0,
    }


def test_the_old_form_is_refused(office):
    with pytest.raises(UsageError, match="before 2025"):
        office.inbox.tax_return(303, CLIENT.tax_id, "2024-Q4")


def test_a_lawyers_fee_for_a_lease_is_no_rent(office):
    items = [Item("Redacción de contrato de alquiler de nave", 20000)]
    draft = office.add({"a.pdf": bill(items=items, irpf=15)}).tax_return(
        111, "B87654323", "2026-Q3"
    )
    assert (draft.boxes["09"], draft.documents[0].notes[0]) == (30, "rent_mentioned")


def issued(body, buyer="Cliente: Nube, S.L.\nNIF B99900029", title="FACTURA", number="F-1"):
    head = f"Emisor: Demo, S.L.\nCIF B87654323\n\n{title}\nNúmero: {number}\nFecha: 15/11/2026\n\n"
    return f"{head}{buyer}\n\n{body}".replace(" / ", "\n").encode()


def credit(body):
    return text(f"Rectifica la factura F-1 /  / {body}", "FACTURA RECTIFICATIVA", "R-1")


def own(inbox, form, quarter="2026-Q4"):
    period = {"year": 2026} if form == 347 else {"quarter": quarter}
    return inbox.tax_return(form, CLIENT.tax_id, **period)


def test_a_credit_note_is_rent_if_its_original_is(office):
    rent = "Alquiler del local / Base 1.000,00 / IVA 21% 210,00 / IRPF 19% -190,00 / Total 1.020,00"
    less = "Base -200,00 / IVA 21% -42,00 / IRPF 19% 38,00 / Total -204,00"
    inbox = office.add({"a.txt": text(rent), "b.txt": credit(less)})
    assert (own(inbox, 115).boxes["03"], own(inbox, 111).boxes["09"]) == (152, 0)


def test_a_credit_note_is_self_assessed_like_its_original(office):
    files = {
        "a.txt": text("Base 5.000,00 / Total 5.000,00 / Reverse charge"),
        "b.txt": credit("Base -1.000,00 / Total -1.000,00 / Reverse charge"),
    }
    inbox = office.add({n: d.replace(b"B12345674", b"IE9990008U") for n, d in files.items()})
    inbox.record_decision("a.txt", nature="goods", fields={"self_assessed_rate": 10})
    assert [(row.key, row.amount) for row in own(inbox, 349).rows] == [("A", 4000)]
    assert office.vat("2026-Q4").repercutido.vat_amount == 400


@pytest.mark.parametrize(
    ("data", "form", "rows", "left_out"),
    [
        (
            issued("Base 4.000,00 / IVA 21% 840,00 / Base exenta 500,00 / Total 5.340,00 / Exportación"),
            347, [4840], {},
        ),
        (issued("Base 9.000,00 / Total 9.000,00 / Exportación"), 347, [], {"goods_abroad": 1}),
        (
            issued("Base 4.000,00 / IVA 21% 840,00 / Total 4.840,00", "Cliente: Juan Ejemplo"),
            347, [], {"recipient_unknown": 1},
        ),
        (
            issued("Base 5.000,00 / Total 5.000,00 / Entrega intracomunitaria", "Cliente: Muster GmbH"),
            349, [], {"recipient_unknown": 1},
        ),
        (
            text("Base 1.000,00 / Retención 19% -190,00 / Total 810,00 / Reverse charge").replace(
                b"B12345674", b"IE9990008U"
            ),
            111, [], {"non_resident": 1},
        ),
    ],
    ids=["taxed beside an export", "export", "no buyer", "no EU buyer", "non-resident"],
)  # fmt: skip
def test_what_a_return_does_not_take_is_listed(office, data, form, rows, left_out):
    result = own(office.add({"a.txt": data}), form)
    assert ([row.amount for row in result.rows], result.excluded_counts) == (rows, left_out)


def test_a_cash_basis_invoice_paid_next_year_is_declared_in_its_own(office):
    body = "Base 4.000,00 / IVA 21% 840,00 / Total 4.840,00 / Criterio de caja"
    inbox = office.add({"a.txt": text(body)})
    with pytest.raises(UsageError, match="over a year before"):
        inbox.record_decision("a.txt", paid="2017-01-20")
    inbox.record_decision("a.txt", paid="2027-01-20")
    assert [(row.amount, row.parts["cash_amount"]) for row in own(inbox, 347).rows] == [(4840, 0)]


def test_returns_and_exports_report_changes_since_the_close(office):
    fee = text("Base 1.000,00 / IVA 21% 210,00 / IRPF 15% -150,00 / Total 1.060,00")
    inbox = office.add({"a.txt": fee, "b.pdf": bill("F-2", 400000, "2026-11-02")})
    inbox.close_quarter(CLIENT.tax_id, "2026-Q4")
    (office.folder / "a.txt").unlink()
    inbox.record_decision("b.pdf", fields={"recipient_tax_id": OTHER.tax_id})
    assert (own(inbox, 111).changes_effect, own(inbox, 347).rows) == (-150, [])
    assert inbox.export(office.place / "a.csv", CLIENT.tax_id, "2026-Q4").changes_since_close == 2
