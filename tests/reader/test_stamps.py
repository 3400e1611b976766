import pytest

from examples.paper import Mark
from facturas.reader.layout import sheets_of, stamps_of
from tests.papers import bill, content_of


def page_with(*extras):
    return content_of(bill(extras=extras).pdf()).members[0].pages[0]


@pytest.mark.parametrize("angle", [20, 45, -30, 135])
@pytest.mark.parametrize(
    ("printed", "stamp"),
    [
        ("ANULADA", "ANULADA"),
        ("A N U L A D A", "ANULADA"),
        ("FACTURA ANULADA", "FACTURA ANULADA"),
        ("N O    V Á L I D A", "NO VÁLIDA"),
    ],
)
def test_diagonal_text_is_a_stamp_and_no_part_of_a_sheet(printed, stamp, angle):
    page = page_with(Mark(250, 500, printed, 30, angle=angle))
    assert stamps_of(page) == [stamp]
    assert len(sheets_of(page)) == 1


def test_each_stamp_is_given_apart():
    page = page_with(Mark(100, 600, "PAGADO", 30, angle=30), Mark(300, 500, "COPIA", 30, angle=-20))
    assert sorted(stamps_of(page)) == ["COPIA", "PAGADO"]


def test_text_up_a_margin_is_no_stamp():
    assert stamps_of(page_with(Mark(20, 600, "Registro Mercantil", angle=90))) == []
