"""Spreadsheets for tests, from rows of cells."""

import io

import openpyxl

SALES = "Fecha;Nº factura;Cliente;NIF;Base imponible;% IVA;Cuota IVA;Total"


def csv(*lines):
    return "\r\n".join([*lines, ""]).encode()


def xlsx(tabs, change=None):
    """`tabs` are rows by each tab's name, or just one tab's rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (tabs if isinstance(tabs, dict) else {"Hoja1": tabs}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def euros(cents):
    return f"{cents / 100:,.2f}".translate(str.maketrans(",.", ".,"))


def sale_row(number, day, cents, party="Hostelería Nube, S.L.;B99900029"):
    """Under `SALES`, at 21 %."""
    tax = round(cents * 0.21)
    return f"{day};{number};{party};{euros(cents)};21;{euros(tax)};{euros(cents + tax)}"
