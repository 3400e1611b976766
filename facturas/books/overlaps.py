"""Where a spreadsheet's rows tell of the same thing as an invoice, or as another sheet's rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from facturas.books import twins
from facturas.books.entry import Entry
from facturas.books.listed import APART
from facturas.domain import taxid

Pairs = Iterator[tuple[Entry, Entry]]


def _parties_agree(one: Entry, other: Entry) -> bool:
    return len({taxid.as_in_vies(e.counterparty) for e in (one, other) if e.counterparty}) < 2


def _has_numbers_alike(one: Entry, other: Entry) -> bool:
    return bool(one.number and other.number and twins.numbers_alike(one.number, other.number))


def rows_with_invoices(groups: Mapping[str, Sequence[Entry]]) -> Iterator[tuple[str, str]]:
    """Pairs of keys that are one sale: a list may number it `12` where its PDF has `F-2026-012`.

    Their totals need not agree, since a list may leave out the withholding.
    """
    invoices: dict[object, list[Entry]] = defaultdict(list)
    rows = []
    for key, group in groups.items():
        sale = group[0]
        if sale.side != "issued" or not sale.number or sale.key != key:
            continue
        if all(entry.listed == "sales" for entry in group):
            rows.append(sale)
        elif not any(entry.listed for entry in group):
            for counter in twins.counters(sale):
                invoices[counter, sale.is_correction].append(sale)
    paired = set()
    for row in rows if invoices else ():
        for invoice in (i for c in twins.counters(row) for i in invoices[c, row.is_correction]):
            agree = row.issue_date == invoice.issue_date, row.base == invoice.base
            is_same = all(agree) or (any(agree) and _has_numbers_alike(row, invoice))
            if is_same and _parties_agree(row, invoice) and invoice.key not in paired:
                paired.add(invoice.key)
                yield invoice.key, row.key
                break


def agree_but_for_withholding(copies: Sequence[Entry]) -> bool:
    """Whether the figures differ only in the total of a row."""
    if not any(entry.listed for entry in copies):
        return False
    printed = {entry.figures for entry in copies if not entry.listed}
    return len(printed) < 2 and len({e.figures.rpartition("|")[0] for e in copies}) == 1


def _is_unnumbered(entry: Entry) -> bool:
    return entry.listed == "takings" or (entry.listed == "sales" and not entry.number)


def _table_of(row: Entry) -> object:
    """Takings that were typed in have no part, and are all of one table."""
    return (row.path, row.part.rpartition("row ")[0]) if row.part else None


def rival_rows(counted: Sequence[Entry], spare: Iterable[Entry]) -> Pairs:
    """Each counted row with no number that may be another's sale, with that other.

    `spare` are the copies that do not count. A month's sheet and the year's have the same rows,
    or one has all that the other has. If neither does, a figure was changed or there are two tills.
    """
    days: dict[str | None, list[Entry]] = defaultdict(list)
    for row in counted:
        if _is_unnumbered(row) and APART not in row.notes.split():
            days[row.issue_date].append(row)
    tables: dict[str | None, dict[object, set[str]]] = {day: defaultdict(set) for day in days}
    for row in (*(row for rows in days.values() for row in rows), *spare):
        if row.issue_date in days and _is_unnumbered(row):
            tables[row.issue_date][_table_of(row)].add(row.key)
    others = _numbered_sales(counted) if days else {}
    for day, rows in days.items():
        keys = {row.key for row in rows}
        if not any(keys <= own for own in tables[day].values()):
            shared = set.intersection(*tables[day].values())
            odd = [row for row in rows if row.key not in shared]
            firsts = list({_table_of(row): row for row in reversed(odd)}.values())
            for row in odd:
                yield row, next((x for x in firsts if _table_of(x) != _table_of(row)), row)
        else:
            yield from _among_numbered(rows, others.get(day, []))


def _numbered_sales(counted: Iterable[Entry]) -> dict[str | None, list[Entry]]:
    days: dict[str | None, list[Entry]] = defaultdict(list)
    for sale in counted:
        if sale.side == "issued" and not _is_unnumbered(sale):
            days[sale.issue_date].append(sale)
    return days


def _among_numbered(rows: Sequence[Entry], sales: Sequence[Entry]) -> Pairs:
    """A day's takings beside the list of its tickets, or a row beside its own invoice."""
    charged = {sale.base + sale.vat: sale for sale in sales}
    ticket = next((x for x in sales if x.listed and x.type == "simplified_invoice"), None)
    is_their_sum = sales and sum(x.base + x.vat for x in sales) == sum(x.base + x.vat for x in rows)
    for row in rows if sales else ():
        if is_their_sum or (ticket and row.listed == "takings"):
            yield row, ticket or sales[0]
        elif (sale := charged.get(row.base + row.vat)) and _parties_agree(row, sale):
            yield row, sale


def beside_takings(counted: list[Entry]) -> list[Entry]:
    """The same entries, with a note on the invoices that a day's takings may include."""
    if not (days := {entry.issue_date for entry in counted if entry.listed == "takings"}):
        return counted
    return [
        e.noting("beside_takings")
        if e.side == "issued" and e.listed != "takings" and e.issue_date in days and not e.rent
        else e
        for e in counted
    ]


def purchases_found(rows: Sequence[Entry], entries: Iterable[Entry]) -> Pairs:
    """Each row of a list of purchases whose invoice is here, with that invoice.

    A list may have its own numbers, the day of booking, or no tax ids, so any two facts will do.
    """
    invoices: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries if rows else ():
        if entry.side == "received" and not entry.listed and entry.total is not None:
            for amount in {entry.total, entry.total + entry.irpf}:
                invoices[amount].append(entry)
            invoices[entry.counterparty, entry.issue_date].append(entry)
    taken: set[str] = set()
    # By their numbers first, so that of two equal purchases the right one is missed.
    for agrees in (_has_numbers_alike, _has_day_and_total):
        for row in [row for row in rows if row.key not in taken]:
            same_day = invoices[row.counterparty, row.issue_date] if row.counterparty else []
            for invoice in (*invoices[row.total], *same_day):
                if (
                    invoice.key not in taken
                    and _parties_agree(row, invoice)
                    and agrees(row, invoice)
                ):
                    taken |= {invoice.key, row.key}
                    yield row, invoice
                    break


def _has_day_and_total(row: Entry, invoice: Entry) -> bool:
    totals = invoice.total, (invoice.total or 0) + invoice.irpf
    return row.issue_date == invoice.issue_date and row.total in totals
