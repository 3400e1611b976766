import os
from datetime import UTC, datetime

import pytest

from facturas.books.spans import parsed, span_of
from facturas.domain.periods import Quarter

QUARTERS = [Quarter(year, number) for year in (2025, 2026) for number in range(1, 5)]
ANY = "2025: 1234, 2026: 1234"


def named_for(path, part=None):
    span = parsed(str(span_of(os.fsencode(os.path.normpath(f"/clientes/{path}")), part, 0)))
    found = [quarter for quarter in QUARTERS if span.is_named_for(quarter.period)]
    by_year = {q.year: "".join(str(p.number) for p in found if p.year == q.year) for q in found}
    return ", ".join(f"{year}: {numbers}" for year, numbers in by_year.items())


@pytest.mark.parametrize(
    ("path", "quarters"),
    [
        ("caja.xlsx", ANY),
        ("caja 2026.xlsx", "2026: 1234"),
        ("inventario_2019.ods", ""),
        ("caja 3T 2026.xlsx", "2026: 3"),
        ("caja-2026Q3.csv", "2026: 3"),
        ("ventas 3T26.xls", "2026: 3"),
        ("ventas T3 2026.xls", "2026: 3"),
        ("Ventas 3er trimestre.xls", "2025: 3, 2026: 3"),
        ("caja 2º trimestre 2026.xls", "2026: 2"),
        ("caja tercer trimestre de 2026.xls", "2026: 3"),
        ("caja julio 2026.xlsx", "2026: 3"),
        ("caja octubre 2026.xlsx", "2026: 4"),
        ("caja jul-sep.xlsx", "2025: 3, 2026: 3"),
        ("caja de enero a septiembre 2026.xlsx", "2026: 123"),
        ("caja 2026-08.csv", "2026: 3"),
        ("caja 08-2026.csv", "2026: 3"),
        ("caja 202608.csv", "2026: 3"),
        ("2026/3T/caja.xlsx", "2026: 3"),
        ("Facturas 2025/ventas/caja.xlsx", "2025: 1234"),
        ("2026/agosto/caja.xlsx", "2026: 3"),
        ("2026-08/caja.xlsx", "2026: 3"),
    ],
)
def test_a_name_narrows_the_periods(path, quarters):
    assert named_for(path) == quarters


@pytest.mark.parametrize(
    ("path", "quarters"),
    [
        ("Bar 2020/caja.xlsx", ANY),
        ("Julio Pérez/caja.xlsx", ANY),
        ("factura Julio Pérez.docx", ANY),
        ("IMG_2019.heic", ANY),
        ("factura 2019.docx", ANY),
        ("2026/F-2019.docx", "2026: 1234"),
        ("2026-03.docx", "2026: 1234"),
        ("caja desde 2024.xlsx", ANY),
        ("caja desde abril.xlsx", ANY),
        ("caja 2025-26.xlsx", ANY),
        ("caja 2024-2026.xlsx", ANY),
        ("caja noviembre-abril.xlsx", ANY),
        ("caja noviembre 2025 a abril 2026.xlsx", ANY),
        ("caja 1T-3T 2026.xlsx", "2026: 123"),
        ("caja 1T 2T 3T 2026.xlsx", "2026: 123"),
        ("caja 01-09 2026.docx", "2026: 123"),
        ("caja 1-3T 2026.xlsx", "2026: 123"),
        ("caja mar-jul 2026.xlsx", "2026: 123"),
        ("caja Bar del Mar.xlsx", ANY),
        ("2026/1T/caja 2026.xlsx", "2026: 1234"),
        ("2026/4T/caja septiembre.xlsx", "2026: 34"),
        ("2025/caja 3T 2026.xlsx", "2025: 3, 2026: 3"),
        ("2026/caja 4T.xlsx", "2026: 4"),
        ("2026/octubre/caja.xlsx", "2026: 34"),
        ("2026/enero/caja.xlsx", "2025: 4, 2026: 1"),
        ("scan 2026-10-02.heic", "2026: 34"),
        ("scan_20260102.heic", "2025: 4, 2026: 1"),
        ("export 20.10.2026.csv", ANY),
        ("export 2026-05-02.csv", "2025: 1234, 2026: 12"),
        ("caja 2026-07-01 2026-09-30.csv", "2026: 23"),
        ("caja anual 2026-12-31.xlsx", ANY),
        ("resumen anual 2026-08-15.docx", "2026: 1234"),
        ("2026/1T/caja anual.xlsx", "2026: 1234"),
        ("ventas 2026 a 31-12-2026.xlsx", "2026: 1234"),
        ("caja 2026 actualizada 15-07-2026.xlsx", "2026: 1234"),
        ("ventas 31-12-2026.docx", "2026: 1234"),
        ("ventas_20260101_20261231.csv", "2025: 4, 2026: 1234"),
        ("ventas 2026 a septiembre.xlsx", "2026: 123"),
        ("caja 3T 2026 15-10-2026.xlsx", "2026: 34"),
        ("caja 2T 2026-10-02.csv", "2026: 234"),
        ("caja 2025 2026-07-02.csv", ANY),
        ("caja 2025-11-01 2026-08-31.csv", ANY),
    ],
)
def test_a_name_that_can_be_read_two_ways_rules_out_neither(path, quarters):
    assert named_for(path) == quarters


def test_a_member_is_named_by_its_archive_too():
    assert named_for("2T 2026.zip", "ventas/caja.xlsx") == "2026: 2"


@pytest.mark.parametrize(("month", "too_old"), [(5, True), (8, False)])
def test_a_file_may_be_written_up_to_a_year_ahead(month, too_old):
    span = span_of(b"caja.xlsx", None, datetime(2025, month, 15, tzinfo=UTC).timestamp())
    assert span.is_older_than(Quarter(2026, 3).period) == too_old
    assert not span.of_any_age().is_older_than(Quarter(2099, 4).period)
