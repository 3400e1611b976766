"""Each check at its limits, with the values that its message quotes."""

from datetime import date

import pytest

from facturas.domain.checks import rounding_allowance
from facturas.domain.findings import Finding
from facturas.domain.invoice import VatLine
from tests.books.records import BUYER, IRISH, SELLER, TAXED, UNTAXED, reading

REDUCED = VatLine(1000, 5000, 500)
RIGHT, ROUNDED, WRONG = (True, "product_right"), (True, "product_rounded"), (False, "product_wrong")


def outcome(check, kind="invoice", **fields):
    """Whether it passed, what it says, and the values. None if the check does not apply."""
    found = [each for each in reading(kind, **fields).checks if each.id == check]
    assert len(found) <= 1
    return (found[0].passed, found[0].says, *found[0].values) if found else None


def test_a_sound_invoice_passes_these():
    assert reading().checks == (
        Finding("issuer_tax_id", True, "id_valid", (SELLER,)),
        Finding("recipient_tax_id", True, "id_valid", (BUYER,)),
        Finding("issue_date", True, "date_found", ("2026-08-15",)),
        Finding("invoice_number", True, "number_found", ("F-1",)),
        Finding("vat_rate_standard", True, "rates_legal", ("IVA",)),
        Finding("vat_math", True, "product_right", ("21", 10000, 2100)),
        Finding("total_math", True, "total_right", (12100,)),
    )


@pytest.mark.parametrize("lines", [(TAXED,), (TAXED, REDUCED)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_total_may_be_off_by_one_cent_for_each_rate_and_no_more(lines, sign):
    vat = sum(line.amount for line in lines)
    total = sum(line.base for line in lines) + vat
    near, far = sign * len(lines), sign * (len(lines) + 1)
    assert outcome("total_math", vat=lines, total=total + near) == (
        True,
        "total_right",
        total + near,
    )
    assert outcome("total_math", vat=lines, total=total + far) == (
        False,
        "total_wrong",
        total + far,
        total,
    )
    assert outcome("vat_total_math", vat=lines, stated_vat_total=vat + near) == (
        True,
        "vat_total_right",
        vat + near,
        vat,
    )
    assert outcome("vat_total_math", vat=lines, stated_vat_total=vat + far) == (
        False,
        "vat_total_wrong",
        vat + far,
        vat,
    )


def test_the_total_adds_recargo_and_outlays_and_takes_off_withholding():
    lines = (VatLine(2100, 10000, 2100, 520, 520),)
    assert outcome("total_math", vat=lines, other=7, irpf=1500, total=11127)[0]


def test_the_allowance_for_rounding_each_line():
    assert [rounding_allowance(n) for n in (None, 0, 2, 3, 10, 100, 1000)] == [
        5,
        1,
        1,
        2,
        6,
        61,
        605,
    ]


def surcharged(cents, rate=520):
    return {"vat": (VatLine(2100, 10000, 2100, rate, cents),)}


def taxed(cents, rate=2100):
    return {"vat": (VatLine(rate, 10000, cents),)}


UNKNOWN, FOREIGN = "123456789", {"tax_system": "foreign"}
FROM_ABROAD = {"issuer_tax_id": None, "legends": ("outside_eu",), "vat": (UNTAXED,)}
TEMPORARY = taxed(750, 750)  # until 31 December 2024


@pytest.mark.parametrize(
    ("check", "fields", "expected"),
    [
        ("issuer_tax_id", {"issuer_tax_id": None}, (False, "id_missing")),
        ("issuer_tax_id", {"issuer_tax_id": "B12345670"}, (False, "id_control", "B12345670", "4")),
        ("issuer_tax_id", {"issuer_tax_id": IRISH}, (True, "id_valid", IRISH)),
        ("issuer_tax_id", {"issuer_tax_id": UNKNOWN}, (False, "id_invalid", UNKNOWN)),
        ("issuer_tax_id", {"issuer_tax_id": UNKNOWN, **FOREIGN}, (True, "id_unchecked", UNKNOWN)),
        ("issuer_tax_id", {"issuer_tax_id": "IE9990008A", **FOREIGN}, (False, "id_invalid", "IE9990008A")),
        ("issuer_tax_id", FROM_ABROAD, (True, "id_not_needed")),
        ("issuer_tax_id", FROM_ABROAD | {"issuer_name": None}, (False, "id_missing")),
        ("issuer_tax_id", FROM_ABROAD | taxed(2100), (False, "id_missing")),
        ("recipient_tax_id", {"recipient_tax_id": None, "issuer_tax_id": None}, None),
        ("recipient_tax_id", {"recipient_tax_id": SELLER}, (False, "id_same", SELLER)),
        ("recipient_tax_id", {"recipient_tax_id": UNKNOWN}, (False, "id_invalid", UNKNOWN)),
        ("recipient_tax_id", {"recipient_tax_id": UNKNOWN, **FOREIGN}, (True, "id_unchecked", UNKNOWN)),
        ("recipient_tax_id", {"recipient_tax_id": UNKNOWN, "vat": (UNTAXED,)}, (True, "id_unchecked", UNKNOWN)),
        ("issue_date", {"issue_date": None}, (False, "date_missing")),
        ("invoice_number", {"number": None}, (False, "number_missing")),
        ("invoice_number", {"number": None, "kind": "simplified_invoice"}, None),
        ("vat_rate_standard", {"vat": (UNTAXED,)}, None),
        ("vat_rate_standard", FOREIGN, None),
        ("vat_rate_standard", {"tax_system": "none"}, None),
        ("vat_rate_standard", taxed(2100, None), (False, "rate_missing")),
        ("vat_rate_standard", taxed(0, 2000), (False, "rate_illegal", "20", "IVA")),
        ("vat_rate_standard", TEMPORARY | {"issue_date": date(2025, 2, 15)}, (True, "rates_legal", "IVA")),
        ("vat_rate_standard", TEMPORARY | {"issue_date": date(2025, 2, 16)}, (False, "rate_illegal", "7.5", "IVA")),
        ("vat_rate_standard", TEMPORARY | {"operation_date": date(2024, 12, 31)}, (True, "rates_legal", "IVA")),
        ("vat_rate_standard", TEMPORARY | {"operation_date": date(2025, 1, 1)}, (False, "rate_illegal", "7.5", "IVA")),
        ("vat_rate_standard", TEMPORARY | {"kind": "credit_note"}, (True, "rates_legal", "IVA")),
        ("vat_math", taxed(2101), (*RIGHT, "21", 10000, 2101)),
        ("vat_math", taxed(2098), (*ROUNDED, "21", 10000, 2100, 2098)),
        ("vat_math", taxed(2105), (*ROUNDED, "21", 10000, 2100, 2105)),
        ("vat_math", taxed(2106), (*WRONG, "21", 10000, 2100, 2106)),
        ("vat_math", taxed(2102) | {"item_count": 1}, (*WRONG, "21", 10000, 2100, 2102)),
        ("vat_math", taxed(1, 0), (*WRONG, "0", 10000, 0, 1)),
        ("vat_math", taxed(2100, None), None),
        ("vat_math", {"vat": (UNTAXED, TAXED)}, (*RIGHT, "21", 10000, 2100)),
        ("vat_math", {"vat": (TAXED, VatLine(1000, 100, 12))}, (*ROUNDED, "10", 100, 10, 12)),
        ("vat_math", {"vat": (VatLine(1000, 100, 12), VatLine(400, 100, 99))}, (*WRONG, "4", 100, 4, 99)),
        ("vat_math", {"vat": (TAXED, VatLine(1000, None, 5))}, (False, "base_missing")),
        ("vat_math", {"derived": ("vat",)}, (False, "vat_not_printed")),
        ("vat_math", {"derived": ("vat",), "kind": "simplified_invoice"}, None),
        ("vat_math", {"derived": ("vat",), "stated_vat_total": 2100}, None),
        ("surcharge_math", surcharged(520), (*RIGHT, "5.2", 10000, 520)),
        ("surcharge_math", surcharged(522) | {"item_count": 1}, (*WRONG, "5.2", 10000, 520, 522)),
        ("surcharge_math", surcharged(140, 140), (False, "surcharge_illegal", 140)),
        ("irpf_math", {"irpf": 1500, "irpf_rate": 1500}, (*RIGHT, "15", 10000, 1500)),
        ("irpf_math", {"irpf": 750, "irpf_rate": 1500, "irpf_base": 5000}, (*RIGHT, "15", 5000, 750)),
        ("irpf_math", {"irpf": 1502, "irpf_rate": 1500, "item_count": 1}, (*WRONG, "15", 10000, 1500, 1502)),
        ("irpf_math", {"irpf": 1400, "irpf_rate": 1400}, (False, "rate_illegal", "14", "IRPF")),
        ("irpf_math", {"irpf": 1500}, (False, "irpf_unexplained", 1500)),
        ("irpf_math", {"irpf": 1500, "irpf_rate": 1500, "vat": ()}, (False, "irpf_unexplained", 1500)),
        ("total_math", {"total": None}, (False, "total_missing")),
        ("total_math", {"vat": (), "total": 1}, None),
        ("total_math", {"derived": ("base",)}, None),
        ("total_math", {"derived": ("total",)}, None),
        ("signs", {"vat": (VatLine(2100, 1, -1),)}, (False, "signs_disagree")),
        ("signs", {"vat": (VatLine(2100, -100, -21), VatLine(2100, None, -1), UNTAXED)}, None),
        ("reverse_charge", {"legends": ("reverse_charge",)}, (False, "reverse_charge_taxed")),
        ("reverse_charge", {"legends": ("reverse_charge",), "vat": (TAXED, UNTAXED)}, None),
        ("reverse_charge", {"legends": ("reverse_charge",), "vat": ()}, None),
    ],
)  # fmt: skip
def test_each_check(check, fields, expected):
    assert outcome(check, **fields) == expected
