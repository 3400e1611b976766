"""A list of subaccounts as an accounting program exports it: its columns, and each row's account."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from facturas.books.client_list import text_of
from facturas.books.handover.chart import Subaccount, joined
from facturas.books.handover.wanted import LONGEST_GROUP
from facturas.domain import taxid
from facturas.domain.content import NO_VALUE, Cell, Sheet
from facturas.domain.errors import Joined, UsageError
from facturas.domain.invoice import compact

MOST_ACCOUNTS = 50_000
_ROWS_ABOVE_HEADINGS = 20
# The likelier of two headings comes first.
_HEADINGS = {
    "number": """subcuenta, cuenta contable, código de cuenta, código cuenta, cód. cuenta, cta. contable,
        cód. contable, código contable, subcta, número de cuenta, núm. cuenta, nº cuenta, nº de cuenta,
        cuenta, cta, account, compte, código, cód., número, núm., code""",
    "name": """nombre fiscal, razón social, nombre o razón social, título, descripción, denominación,
        nombre de la cuenta, nombre cuenta, nombre, name, nom, descripció, proveedor, cliente, cuenta""",
    "tax_id": """nif, cif, nif/cif, cif/nif, nif/dni, dni/nif, cif/dni, dni/cif, dni, nif/nie, tax id,
        identificación fiscal, id fiscal, nif europeo, vat number""",
    "use": "uso, use",
}
_PLAIN = re.compile(r"[1-9]\d{0,11}|[1-9]\d*(?:[. -]\d+){2,}|[1-9]\d*[ -]\d+", re.ASCII)
_SHORTHAND = re.compile(r"([1-9]\d{2,5})\.(\d{1,9})", re.ASCII)  # 410.7 is 41000007
_ROUNDED = re.compile(r"\d[.,]?\d*E\+\d+", re.ASCII | re.IGNORECASE)
Rows = Sequence[Sequence[Cell]]


@dataclass(frozen=True, slots=True)
class ChartList:
    accounts: list[Subaccount]
    digits: int
    skipped: int  # rows of groups, totals and titles
    unreadable_ids: list[str]  # the accounts whose tax id fails its check, and so is not used


def chart_list(sheets: Sequence[Sheet], digits: int | None) -> ChartList:
    """`digits` is the length of the client's subaccounts, if that is known."""
    rows = [row for sheet in sheets if not sheet.hidden for row in _rows(sheet)]
    if len(rows) > MOST_ACCOUNTS:
        raise UsageError(
            "It has {count:,} rows, over the limit of {most_accounts:,}.",
            count=len(rows),
            most_accounts=MOST_ACCOUNTS,
        )
    numbered = [row for row in rows if _is_account(row.number)]
    digits = _length_of([row.number for row in numbered], digits)
    found: dict[str, Subaccount] = {}
    unreadable, kept = [], 0
    for row in numbered:
        if len(number := _whole(row.number, digits)) < digits:
            continue
        tax_id = taxid.as_in_vies(taxid.normalize(row.tax_id))
        if len(tax_id) < 5 or taxid.is_valid(tax_id) is False:
            unreadable += [number] * (len(tax_id) >= 5)
            tax_id = ""
        earlier = found.get(number)
        if earlier and tax_id and earlier.tax_id not in ("", tax_id):
            raise UsageError(
                "Account {number} is listed for {tax_id} and for {other}.",
                number=number,
                tax_id=earlier.tax_id,
                other=tax_id,
            )
        found[number] = joined(
            earlier, Subaccount(number, row.name[:200], tax_id[:30], row.use[:99])
        )
        kept += 1
    uses = Counter(each.use for each in found.values() if each.use)
    if twice := next((use for use, count in uses.items() if count > 1), None):
        raise UsageError("Two accounts are listed for the use {twice!r}. Keep one.", twice=twice)
    return ChartList(list(found.values()), digits, len(rows) - kept, unreadable)


def _is_account(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or _SHORTHAND.fullmatch(text))


def _is_subaccount(text: str) -> bool:
    return _is_account(text) and len(text) > LONGEST_GROUP


def _whole(text: str, digits: int) -> str:
    if not (short := _SHORTHAND.fullmatch(text)):
        return re.sub(r"\D", "", text)
    if len(text) - 1 > digits:
        raise UsageError("Account {text} has more than {digits} digits.", text=text, digits=digits)
    return short[1] + short[2].zfill(digits - len(short[1]))


def _length_of(numbers: Sequence[str], known: int | None) -> int:
    """A chart lists its groups too, which are shorter."""
    short = [number for number in numbers if _SHORTHAND.fullmatch(number)]
    whole = [re.sub(r"\D", "", number) for number in numbers if not _SHORTHAND.fullmatch(number)]
    examples = {len(n): n for n in whole if len(n) > LONGEST_GROUP or len(n) == known}
    if len(examples) > 1:
        raise UsageError(
            "Its subaccounts differ in length, as {examples} do. Export one company's, at their full length.",
            examples=Joined(" and ", examples.values()),
        )
    if examples and known and known not in examples:
        raise UsageError(
            "Its subaccounts have {examples} digits, and this client's have {known}. If the "
            "list is right, set --account-digits in the profile, and undo any earlier list.",
            examples=min(examples),
            known=known,
        )
    if examples or (short and known):
        return known or min(examples)
    if short:
        raise UsageError(
            "{short} may be short for a longer account. Give their length first, with `facturas"
            " profile ID --year YEAR --account-digits N`.",
            short=short[0],
        )
    raise UsageError(
        "It holds no list of subaccounts. Give it a row of headings with Cuenta, Nombre and NIF, "
        "and one subaccount, such as 41000007, in each row below."
    )


def _rows(sheet: Sheet) -> Iterator[Subaccount]:
    """With their cells as typed."""
    start, columns = _columns(sheet.rows)
    for row in filter(any, sheet.rows[start:]) if columns else ():
        cells = {name: _at(row, column) for name, column in columns.items()}
        number = cells["number"]
        if (isinstance(number, float) and number % 1) or _ROUNDED.fullmatch(text_of(number)):
            raise UsageError(
                "The account {number} was saved as a figure, and may have lost digits. Format "
                "that column as text, and export it again.",
                number=text_of(number),
            )
        yield Subaccount(**{"name": ""} | {name: text_of(cell) for name, cell in cells.items()})


def _at(row: Sequence[Cell], column: int) -> Cell:
    return "" if column >= len(row) or row[column] == NO_VALUE else row[column]


def _columns(rows: Rows) -> tuple[int, dict[str, int]]:
    """The first row of data, and each field's column: by its heading, else by what it holds."""
    start = next((n for n, row in enumerate(rows[:_ROWS_ABOVE_HEADINGS]) if _has_headings(row)), -1)
    headings, data = rows[start] if start >= 0 else (), rows[start + 1 :]
    every = range(max(map(len, data), default=0))
    columns: dict[str, int] = {}

    def take(field: str, fits: Callable[[str], object], among: Sequence[int]) -> None:
        free = [column for column in among if column not in columns.values()]
        counts = {c: sum(bool(fits(text_of(_at(row, c)))) for row in data) for c in free}
        if any(counts.values()):
            columns[field] = max(counts, key=counts.__getitem__)

    # A list of suppliers may have its own codes, or bank accounts, under much the same heading.
    take("number", _is_subaccount, _headed(headings, "number") or every[:2])
    if not columns:
        take("number", lambda text: text[:1].isdigit(), _headed(headings, "number"))
    if not columns:
        return 0, {}
    take("tax_id", bool, _headed(headings, "tax_id"))
    if "tax_id" not in columns:
        take("tax_id", lambda text: taxid.check_spanish(text).valid, every)
    worded = re.compile(r"[^\W\d]{2}").search
    for column in _headed(headings, "name") or every:
        if "name" not in columns:
            take("name", worded, [column])
    take("use", bool, _headed(headings, "use"))
    return start + 1, columns


def _has_headings(row: Sequence[Cell]) -> bool:
    numbers = _headed(row, "number")
    return bool(numbers) and len({*numbers, *_headed(row, "name"), *_headed(row, "tax_id")}) > 1


def _headed(headings: Sequence[Cell], field: str) -> list[int]:
    folded = [compact(text_of(cell)) for cell in headings]
    known = map(compact, _HEADINGS[field].split(","))
    return [column for each in known for column, heading in enumerate(folded) if heading == each]
