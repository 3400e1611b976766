"""What one table comes to: its rows, and why the whole of it may have to wait for a person."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from facturas.domain import taxid
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import ListKind
from facturas.domain.periods import LIKELY_YEARS
from facturas.reader.lists.columns import Chosen, Columns, ways_to_read
from facturas.reader.lists.headings import heading_of, told_by
from facturas.reader.lists.invoices import Row
from facturas.reader.lists.rows import RowReader
from facturas.reader.lists.tables import Table, cell_at
from facturas.reader.lists.values import cents_of, day_in_column, is_amount

# The doubts that leave the rows in the books. Any other keeps them all out.
BESIDE_THE_ROWS = frozenset({"totals_differ", "sheet_of_purchases"})
# Those that accepting the sheet settles. The others need to be told something.
ACCEPTABLE = frozenset({"totals_differ", "sheet_hidden", "sheet_of_another", "sheet_rows_fail"})
_TRIED = 40  # rows, to choose between the ways of reading the headings
_SPANISH_ID = re.compile(r"\b[A-Z]?[- ]?\d{7,8}-?[A-Z\d]\b")


@dataclass(slots=True)
class Listing:
    kind: ListKind
    rows: list[Row] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    notes: tuple[str, ...] = ()  # what was assumed of every row
    columns: Columns = field(default_factory=Columns)
    days: tuple[date, ...] = ()  # the first and the last, if they are sure
    total: int | None = None  # of its sales, as far as that is known

    @property
    def is_unnumbered(self) -> bool:
        """Whether it lists sales that no number tells from those of another sheet."""
        numbered = "invoice_number" in self.columns.of
        return self.kind == "takings" or (self.kind == "sales" and not numbered)


def side_of(table: Table, names: Sequence[str]) -> str:
    """`sales` or `purchases` if its words say which, `mixed` if they say both, else empty.

    `names` are its folder's and its file's. The nearest words that say anything decide.
    """
    for told in (table.told_above | told_by(table.labels), *(told_by([n]) for n in names[::-1])):
        sells, buys = bool(told & {"sales", "takings"}), "purchases" in told
        if sells or buys:
            return "mixed" if sells and buys else "sales" if sells else "purchases"
    return ""


def _evident_kind(table: Table, names: Sequence[str]) -> ListKind | None:
    """What the sheet itself plainly says. A file's name can only raise a doubt."""
    meanings = {meaning for label in table.labels for meaning in heading_of(label).meanings}
    told, side = table.told_above | told_by(table.labels), side_of(table, names)
    if "unbilled" in table.told_above | told_by(names[-1:]) or side == "mixed":
        return None
    if side == "purchases":
        return None if "customer" in meanings or "purchases" not in told else "purchases"
    if told_by(names[-1:]) & {"sales", "takings", "purchases"} == {"purchases"}:
        return None
    sells = told & {"sales", "takings"}
    if "invoice_number" in table.fields and ("takings" not in told or "invoice" in meanings):
        # A bare `Tickets` in a bar's sheet counts them, and numbers none.
        numbers = [heading_of(x) for x in table.labels if "invoice_number" in heading_of(x).fields]
        if any("ticket" not in heading.meanings for heading in numbers) or not _is_daily(table):
            return "sales" if sells or "customer" in meanings else None
    return "takings" if sells and not table.fields & {"name", "tax_id"} else None


def _is_daily(table: Table) -> bool:
    days = [cell_at(row, column) for row in table.sample for column in table.dated_columns[:1]]
    return len(set(days)) == len(days)


def _best_way(
    table: Table, kind: ListKind, chosen: Chosen, owner: str, file_name: str
) -> tuple[Columns, bool]:
    """The one under which most rows add up, and whether another gives as many with other sums."""
    ways = list(ways_to_read(table, kind, chosen))
    if not (whole := [way for way in ways if not way.lacking(kind)])[1:]:
        return (whole or ways)[0], False
    few = replace(table, body=table.body[:: 1 + len(table.body) // _TRIED])
    tried = []
    for way in whole:
        rows = RowReader(few, way, "sales" if kind == "purchases" else kind, owner, file_name)
        sound = [row.invoice for row in rows.read() if not _sums_fail(row)]
        # A way that leaves a column unused has less to fail, so it proves less.
        used = {n for found in way.of.values() for n in found} & set(table.figure_columns)
        unused = set(way.of.get("type", ())) & set(table.figure_columns)
        score = 2 * len(sound) > len(few.sample), len(used - unused), len(sound)
        tried.append((score, way, [(each.vat, each.irpf) for each in sound]))
    best, columns, sums = max(tried, key=lambda each: each[0])
    return columns, any(score == best and other != sums for score, _, other in tried)


def _sums_fail(row: Row) -> bool:
    """What a row says of itself is no fault of a way of reading it, or the deafest would win."""
    others = {"issuer_tax_id", "recipient_tax_id", "issue_date", "invoice_number", "document_type"}
    others |= {"sign", "parties"}
    return any(failure.id not in others for failure in row.failures())


def _is_plain(table: Table, columns: Columns, kind: ListKind) -> bool:
    """With no total to check them by, figures in a column that is not understood may be sales."""
    used = {column for found in columns.of.values() for column in found}
    checked = "total" in columns.of or kind == "sales"
    guessed = any(
        "vat" in (meanings := heading_of(table.labels[column]).meanings) and len(meanings) == 1
        for own in columns.by_rate.values()
        for column in columns.of.get(own.get("total", ""), ())
    )
    understood = used.issuperset(table.figure_columns) and not guessed
    return not columns.rivals and "issue_date" in table.fields and (checked or understood)


def read_table(
    table: Table,
    owner: str,
    names: Sequence[str],
    told: ListKind | None = None,
    chosen: Chosen | None = None,
) -> Listing:
    """`told` and `chosen` are what a person said of the tables with these headings."""
    evident = told or _evident_kind(table, names)
    listing = Listing(evident or ("sales" if "invoice_number" in table.fields else "takings"))
    columns, two_ways = _best_way(table, listing.kind, chosen or {}, owner, names[-1])
    listing.columns, doubts = columns, listing.doubts
    if not owner:
        doubts.append(failed("sheet", "sheet_no_client"))
    if not told and not (evident and _is_plain(table, columns, evident)):
        doubts.append(failed("sheet", "sheet_unclear"))
    if lacking := columns.lacking(listing.kind):
        doubts += [failed("sheet", f"sheet_lacks_{name}") for name in lacking]
        listing.days = _span(table, table.dated_columns)
        listing.total = _sum_of_dated_rows(table, columns)
        return listing
    if two_ways and listing.kind != "purchases":
        doubts.append(failed("sheet", "sheet_two_ways"))
    reader = RowReader(table, columns, listing.kind, owner, names[-1])
    listing.rows = reader.read()
    if reader.dates.in_doubt:
        doubts.append(failed("sheet", "sheet_date_order", reader.dates.in_doubt))
    elif all(days := [row.invoice.issue_date for row in listing.rows]):
        listing.days = _ends([day for day in days if day])
    if listing.kind == "purchases":
        doubts += [] if told or doubts else [failed("sheet", "sheet_of_purchases")]
        return listing
    listing.total = sum(row.invoice.total or 0 for row in listing.rows if row.type != "other")
    if not doubts:
        doubts += _on_the_whole(table, listing.rows, owner)
    doubts += reader.doubts
    listing.notes = ("day_first",) * reader.dates.is_assumed
    return listing


def _on_the_whole(table: Table, rows: Sequence[Row], owner: str) -> list[Finding]:
    doubts = [failed("sheet", "sheet_hidden")] if table.sheet.hidden else []
    above = map(taxid.check_spanish, _SPANISH_ID.findall(" ".join(table.titles).upper()))
    if (named := [each.normalized for each in above if each.valid]) and owner not in named:
        doubts.append(failed("sheet", "sheet_of_another", named[0]))
    tried = rows[:: 1 + len(rows) // 500]
    failing = [(row, found[0]) for row in tried if (found := row.failures())]
    dated = Counter((i.number, i.issue_date.year) for r in rows if (i := r.invoice).issue_date)
    if not failing:
        reused = [r for r in tried if r.invoice.number and r.invoice.issue_date]
        failing = [
            (row, failed("invoice_number", "row_number_reused", i.number or ""))
            for row in reused
            if dated[(i := row.invoice).number, (i.issue_date or date.min).year] > 1
        ]
    if len(failing) > max(2, len(tried) / 2):
        row, cause = failing[0]
        doubts += [
            failed("sheet", "sheet_rows_fail", str(row.numbers[0])),
            replace(cause, id="row"),
        ]
    return doubts


def _sum_of_dated_rows(table: Table, columns: Columns) -> int | None:
    days, totals = columns.of.get("issue_date"), columns.of.get("total")
    if not days or not totals:
        return None
    rows = (row for row in map(table.row, table.body) if day_in_column(cell_at(row, days[0])))
    cells = (cell_at(row, column) for row in rows for column in totals)
    return sum(cents_of(cell, ",") or 0 for cell in cells if is_amount(cell))


def _span(table: Table, columns: Sequence[int]) -> tuple[date, ...]:
    """Wide enough for either order of day and month."""
    cells = {cell_at(table.row(number), column) for number in table.body for column in columns}
    days = [day for cell in cells if (day := day_in_column(cell))]
    is_day_first = any(day.month_first is None for day in days)
    return _ends([each for day in days for each in day[: 2 - is_day_first] if each])


def _ends(days: Sequence[date]) -> tuple[date, ...]:
    likely = days and all(day.year in LIKELY_YEARS for day in days)
    return (min(days), max(days)) if likely else ()
