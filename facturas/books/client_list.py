"""A spreadsheet with one client in each row: its headings, in English or Spanish, and its cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from facturas.books.profile import SETTING_NAMES
from facturas.domain.content import NO_VALUE, Cell, Sheet
from facturas.domain.errors import FieldError, Joined, Sentence, Term, UsageError
from facturas.domain.invoice import compact

MOST_ROWS = 5000
_ROWS_ABOVE_HEADINGS = 20
# Each column is also known by its own name.
_ALIASES = {
    "tax_id": "id, nif, cif, dni, nif/cif, cif/nif, nif/dni, dni/nif, dni/cif, cif/dni, own tax id",
    "name": "client, nombre, cliente, razón social, nombre o razón social, nombre fiscal",
    "folder": "folders, carpeta, carpetas, ruta, directorio",
    "activity": "actividad, código de actividad",
    "year": "año, ejercicio",
    "scheme": "régimen, régimen de IVA, régimen IVA",
    "monthly": "mensual, periodicidad",
    "prorrata": "prorrata provisional",
    "final_prorrata": "prorrata definitiva",
    "opening_credit": "a compensar, saldo a compensar, cuotas a compensar, saldo inicial",
    "credit_from": "origen del saldo",
    "refund": "devolución",
    "since": "desde",
    "cash_basis": "criterio de caja",
    "exempt_from_390": "exonerado 390, exonerado del 390",
    "company_code": "código de empresa, código empresa",
    "account_digits": "dígitos, dígitos de cuenta",
    "surnames": "apellidos",
    "given_name": "nombre de pila",
    "contact": "contacto",
    "phone": "teléfono",
    "email": "correo, correo electrónico",
    "direct_debit": "domiciliación",
    "income_tax": "IRPF, estimación, régimen de IRPF, régimen IRPF",
    "previous_income": "rendimiento anterior, rendimiento neto anterior",
    "previous_withheld": "porcentaje con retención",
    "first_year": "primer año",
    "home_loan": "préstamo vivienda",
    "ceuta_melilla": "Ceuta o Melilla",
    "letting_business": "alquiler como actividad",
    "social_security": "cotiza",
}
_COLUMNS = {
    compact(heading): name
    for name in (*_ALIASES, *SETTING_NAMES)
    for heading in (name, *filter(None, _ALIASES.get(name, "").split(", ")))
}
_PERCENTAGES = ("prorrata", "final_prorrata", "previous_withheld")


@dataclass(frozen=True, slots=True)
class Row:
    place: Sentence  # as a message names it
    cells: Sequence[tuple[str, Cell]]  # those that hold something, each with its column's name

    def values(self) -> dict[str, Cell]:
        """All but the folders. Raises if a cell cannot be taken at its word."""
        return {name: _value(name, cell) for name, cell in self.cells if name != "folder"}

    def folders(self) -> list[str]:
        """From any number of columns, with a semicolon or a new line between two in one cell."""
        cells = [text_of(_value(name, cell)) for name, cell in self.cells if name == "folder"]
        parts = (part for cell in cells for line in cell.splitlines() for part in line.split(";"))
        # Windows puts quotes around a path that is copied.
        return [part.strip().strip('"') for part in parts if part.strip()]


@dataclass(slots=True)
class ClientList:
    rows: list[Row] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # the headings of the other columns
    skipped: list[str] = field(default_factory=list)  # the sheets that are hidden, or hold no list

    def needs_a_year(self) -> bool:
        """Whether it holds profiles, and no row says from when."""
        filled = {name for row in self.rows for name, _ in row.cells}
        return "year" not in filled and not filled.isdisjoint(SETTING_NAMES)


def client_list(sheets: Sequence[Sheet]) -> ClientList:
    found = ClientList()
    for sheet in filter(lambda each: any(each.rows), sheets):
        top = enumerate(sheet.rows[:_ROWS_ABOVE_HEADINGS])
        start = next((n for n, row in top if "tax_id" in map(_column, row)), None)
        if start is None or sheet.hidden:
            found.skipped.append(sheet.name)
            continue
        headings = sheet.rows[start]
        found.ignored += [text_of(cell) for cell in headings if text_of(cell) and not _column(cell)]
        found.rows += _rows(sheet, start, named=len(sheets) > 1)
    if not found.rows:
        raise UsageError(
            "It holds no list of clients. Give it a row of headings with at least NIF and "
            "Nombre (or tax_id and name), and one client in each row below."
        )
    if len(found.rows) > MOST_ROWS:
        raise UsageError(
            "It has {count:,} rows, over the limit of {most_rows:,}.",
            count=len(found.rows),
            most_rows=MOST_ROWS,
        )
    return found


def text_of(cell: Cell) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else cell.strip()


def _column(heading: Cell) -> str | None:
    """Several columns of folders may be numbered."""
    folded = compact(text_of(heading))
    return (
        "folder" if _COLUMNS.get(folded.rstrip("0123456789")) == "folder" else _COLUMNS.get(folded)
    )


def _rows(sheet: Sheet, start: int, named: bool) -> Iterator[Row]:
    headings = sheet.rows[start]
    columns = list(map(_column, headings))
    for name in dict.fromkeys(columns):
        if name not in (None, "folder") and columns.count(name) > 1:
            both = [text_of(cell) for cell in headings if _column(cell) == name]
            raise UsageError(
                "The columns {both} both hold the {name}. Keep one.",
                both=Joined(" and ", both),
                name=Term(name or ""),
            )
    for number, row in enumerate(sheet.rows[start + 1 :], start + 2):
        pairs = zip(columns, row, strict=False)
        if cells := [(name, cell) for name, cell in pairs if name and text_of(cell)]:
            yield Row(
                Sentence("{name}, row {number}", name=sheet.name, number=number)
                if named
                else Sentence("Row {number}", number=number),
                cells,
            )


def _value(name: str, cell: Cell) -> Cell:
    if cell == NO_VALUE:
        raise FieldError(name, UsageError("Its formula gives no value."))
    if name not in _PERCENTAGES or not isinstance(cell, float) or cell > 1:
        return cell
    if cell == 1:  # a cell that shows 80 % holds 0.8
        raise FieldError(name, UsageError("It may mean 1 % or 100 %. Type it as text, or as 100."))
    return round(cell * 100, 6)
