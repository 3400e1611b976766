import pytest
from hypothesis import given
from hypothesis import strategies as st

from facturas.sources.office.number_formats import BUILT_IN, printed

ACCOUNTING = '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-;_-* "-"??\\ "€"_-;_-@_-'
THIRD_OF_AUGUST = 46237.0


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1234.5, "General", "1234,5"),
        (0.1 + 0.2, "General", "0,3"),
        (20260000123456.0, "", "20260000123456"),
        (1234567.891, "#,##0.00", "1.234.567,89"),
        (1.005, "0.00", "1,01"),
        (-0.001, "0.00", "0,00"),
        (0.5, "#.##", ",5"),
        (1234.5, ACCOUNTING, "1.234,50 €"),
        (-1234.5, ACCOUNTING, "- 1.234,50 €"),
        (0.0, ACCOUNTING, "- €"),
        (-15.0, "#,##0.00 [$€-C0A]", "-15,00 €"),
        (15.0, "[$$-409]#,##0.00", "$15,00"),
        (-15.0, "0.00;(0.00)", "(15,00)"),
        (-15.0, "0.00;[Red]0.00", "-15,00"),
        (15.0, "\\-0.00", "-15,00"),
        (15.0, ";;;", ""),
        (0.21, "0%", "21%"),
        (0.052, "0.00%", "5,20%"),
        (21.0, '0"%"', "21%"),
        (0.21, '"IVA "0%', "IVA 21%"),
        (14.0, '"F26-"0000', "F26-0014"),
        (2026014.0, '0000"/"000', "2026/014"),
        (14.0, '000"/2026"', "014/2026"),
        (14.0, "000/26", "014/26"),
        (150.0, '[>100]0.0;"poco"', "150,0"),
        (THIRD_OF_AUGUST, BUILT_IN[14], "03/08/2026"),
        (THIRD_OF_AUGUST, "mm/dd/yy", "03/08/26"),
        (THIRD_OF_AUGUST, "yy-mm-dd", "2026-08-03"),
        (THIRD_OF_AUGUST + 0.5, "d/m/yyyy h:mm", "3/8/2026 12:00"),
        (THIRD_OF_AUGUST, '[$-C0A]d\\ "de"\\ mmmm\\ "de"\\ yyyy;@', "3 de agosto de 2026"),
        (THIRD_OF_AUGUST, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "lunes, 3 de agosto de 2026"),
        ("B12345674", '"CIF "@', "CIF B12345674"),
        ("Total", "0.00", "Total"),
        ("oculto", ";;;", ""),
    ],
)
def test_a_cell_shows_as_its_format_prints_it(value, code, shown):
    assert printed(value, code) == shown


def test_a_workbook_may_count_its_days_from_1904():
    assert printed(THIRD_OF_AUGUST - 1462, "dd/mm/yyyy", from_1904=True) == "03/08/2026"


@given(
    st.floats(allow_nan=False, allow_infinity=False),
    st.text('0#?.,%;"\\[]$-/dmyhsE+@_* ', max_size=12),
)
def test_no_format_makes_it_fail(value, code):
    assert len(printed(value, code)) < 500
