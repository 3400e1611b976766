"""Whatever the cells hold, no sale is lost without a word."""

import random

from facturas.domain.content import NO_VALUE, Member, Sheet
from facturas.reader.lists.documents import MOST_TABLES, stored_reading
from facturas.reader.lists.listing import read_table
from facturas.reader.lists.tables import books_in

OWNER = "B87654323"
HEADINGS = [
    *("Fecha", "Día", "Nº factura", "Serie", "Cliente", "NIF", "Base", "Base 21%", "Base 1", "IVA"),
    *(
        "% IVA",
        "IVA 10%",
        "Cuota",
        "RE",
        "% RE",
        "RE 5,2%",
        "IRPF",
        "Total",
        "Ventas 10%",
        "Exento",
    ),
    *("Importe", "Tipo", "Estado", "País", "CP", "Moneda", "Concepto", "Fecha operación", "", 0.21),
]
CELLS = [
    *(
        "",
        "",
        "15/07/2026",
        "2026-08-01",
        "01/02/26",
        "31/02/2026",
        "15",
        "F-1",
        "Total",
        "Anulada",
    ),
    *(
        "B99900029",
        "1.234",
        "12,50",
        "-3",
        "(4)",
        "21 %",
        "x",
        "²",
        "٣",
        "9" * 60,
        "1e99",
        NO_VALUE,
    ),
    *(0.0, 21.0, 100.0, 121.0, -121.0, 0.21, 46218.0, 1e300, float("nan"), "Julio 2026", "35001"),
]


def tables_of(rows):
    return books_in([Sheet("Ventas", tuple(map(tuple, rows)))])[0]


def test_any_cells_are_read_without_a_fault():
    chance, read = random.Random(0), 0
    for _ in range(300):
        header = ["Fecha", *chance.choices(HEADINGS, k=chance.randint(1, 8))]
        rows = [chance.choices(CELLS, k=chance.randint(0, 10)) for _ in range(chance.randint(1, 8))]
        for table in tables_of([header, *rows]):
            kind = chance.choice([None, "sales", "takings", "purchases"])
            listing = read_table(table, OWNER, ["", "a.xlsx"], kind)
            for row in listing.rows:
                read += 1
                sound = row.type in ("invoice", "simplified_invoice") and not row.doubts
                if sound and not row.failures():
                    assert None not in (row.invoice.issue_date, row.invoice.base, row.invoice.total)
    assert read > 100


def test_a_changed_cell_never_changes_the_sum_without_a_word():
    chance = random.Random(1)
    for _ in range(300):
        bases = [100.0 * chance.randint(1, 50) for _ in range(5)]
        rows = [[f"2{n}/07/2026", f"F-{n}", b, b * 0.21, b * 1.21] for n, b in enumerate(bases)]
        rows.append(["Total", "", *(sum(row[n] for row in rows) for n in (2, 3, 4))])
        chance.choice(rows)[chance.randrange(5)] = chance.choice(CELLS)
        (table,) = tables_of([["Fecha", "Factura", "Base", "IVA", "Total"], *rows])
        listing = read_table(table, OWNER, ["", "a.xlsx"])
        if not listing.doubts and not any(row.doubts or row.failures() for row in listing.rows):
            assert sum(row.invoice.vat_total for row in listing.rows) == round(21 * sum(bases))


def test_the_limit_on_tables():
    def stored(count):
        sheet = Sheet("", (("Fecha", "Total"), ("15/07/2026", 1.5)))
        return stored_reading(Member(sheets=(sheet,) * count))[0]

    assert stored(MOST_TABLES).problem is None
    assert stored(MOST_TABLES + 1).problem.says == "too_many_tables"
