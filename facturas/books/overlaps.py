"""Where a spreadsheet's rows tell of the same thing as an invoice, or as another sheet's rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from facturas.books import twins
from facturas.books.entered import is_entered
from facturas.books.entry import Entry
from facturas.books.listed import APART
from facturas.books.tills import table_of, till_of
from facturas.domain import taxid
from facturas.domain.invoice import compact

Pairs = Iterator[tuple[Entry, Entry]]
TYPED_AND_FILE = "entry_and_file"  # a finding
_MOST_ALIKE = 200  # sales of one day and amount that a row is compared with


def _parties_agree(one: Entry, other: Entry) -> bool:
    return len({taxid.as_in_vies(e.counterparty) for e in (one, other) if e.counterparty}) < 2


def _has_numbers_alike(one: Entry, other: Entry) -> bool:
    return bool(one.number and other.number and twins.numbers_alike(one.number, other.number))


def _counters(sale: Entry) -> set[str]:
    """Also without a year that is joined to it, as in `FV261043`, or short, as in `1043/26`."""
    year, runs = (sale.issue_date or "")[:4], re.findall(r"\d+", sale.number or "")
    found = twins.counters(sale)
    if runs[1:] and runs[-1] == year[2:]:
        found.add(runs[-2].lstrip("0"))
    elif runs and year and (joined := re.fullmatch(rf"(?:{year}|{year[2:]})(\d{{3,}})", runs[-1])):
        found.add(joined[1].lstrip("0"))
    return found


def _is_the_counter_of(row: Entry, invoice: Entry) -> bool:
    """Whether the list leaves out all of the number but its counter."""
    number = row.number or ""
    return number.isdecimal() and number.lstrip("0") in _counters(invoice) - {invoice.day[2:4]}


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
            for counter in _counters(sale):
                invoices[counter, sale.is_correction].append(sale)
    paired = set()
    for row in rows if invoices else ():
        for invoice in (i for c in sorted(_counters(row)) for i in invoices[c, row.is_correction]):
            agree = row.issue_date == invoice.issue_date, row.base == invoice.base
            is_same = all(agree) or (
                any(agree)
                and (_has_numbers_alike(row, invoice) or _is_the_counter_of(row, invoice))
            )
            if is_same and _parties_agree(row, invoice) and invoice.key not in paired:
                paired.add(invoice.key)
                yield invoice.key, row.key
                break


def renumbered_rows(
    counted: Sequence[Entry], copies: Mapping[str, Sequence[Entry]]
) -> Iterator[tuple[Entry, Entry, bool]]:
    """Rows with the customer, date and amounts of a sale that their list does not have.

    Each comes with that sale, and with whether their numbers show that they are one.
    """
    sales = [e for e in counted if e.side == "issued" and e.number and not is_unnumbered(e)]
    if len({sale.path for sale in sales}) < 2:
        return
    alike: dict[object, list[Entry]] = defaultdict(list)
    for sale in sales:
        if sale.counterparty or sale.name:
            alike[sale.issue_date, sale.base, sale.vat].append(sale)
    for group in (group for group in alike.values() if group[1:]):
        styles: dict[str, list[Entry]] = defaultdict(list)
        for sale in sorted(group, key=lambda e: (bool(e.listed), e.place)):
            styles[re.sub(r"\d+", "9", sale.number or "")].append(sale)
        # Numbers of one style are of one series, and so of different invoices.
        for earlier, later in combinations(styles.values(), 2):
            for row, other in _unlisted_pairs(later, earlier, copies):
                yield row, other, not _counters(row).isdisjoint(_counters(other))


def _unlisted_pairs(
    rows: Sequence[Entry], others: Sequence[Entry], copies: Mapping[str, Sequence[Entry]]
) -> Pairs:
    def files(sale: Entry) -> set[bytes]:
        return {copy.path for copy in copies.get(sale.key, [sale])}

    free = list(others[:_MOST_ALIKE])
    for row in rows:
        has_its_invoice = not all(copy.listed for copy in copies.get(row.key, [row]))
        if has_its_invoice or row.has(APART):
            continue
        fitting = (x for x in free if _is_one_party(row, x) and files(row).isdisjoint(files(x)))
        if other := next(fitting, None):
            free.remove(other)
            yield row, other


def _is_one_party(one: Entry, other: Entry) -> bool:
    if one.counterparty and other.counterparty:
        return _parties_agree(one, other)
    short, long = sorted((compact(one.name or ""), compact(other.name or "")), key=len)
    return len(short) > 2 and short in long


def entered_with_files(
    entries: Sequence[Entry], copies: Mapping[str, Sequence[Entry]]
) -> Iterator[tuple[Entry, Entry, bool]]:
    """Invoices that were typed in, each with a file that has its day and total, but another key.

    The last value says whether their numbers show that they are one.
    """
    typed = [e for e in entries if is_entered(e.path) and not e.listed]
    files = [
        file
        for file in twins.alike(entries, typed)
        if file.listed in ("", "sales")
        and not any(is_entered(copy.path) for copy in copies.get(file.key, [file]))
    ]
    # By their numbers first, so that of two equal purchases the right one is taken.
    for is_sure in (True, False):
        for entry in typed.copy():
            for file in twins.alike(files, [entry]):
                fits = (
                    _has_numbers_alike(entry, file)
                    if is_sure
                    else not (entry.number and file.number)
                )
                if fits and entry.side == file.side and _parties_agree(entry, file):
                    typed.remove(entry)
                    files.remove(file)
                    yield entry, file, is_sure and _is_one_party(entry, file)
                    break


def agree_but_for_withholding(copies: Sequence[Entry]) -> bool:
    """Whether the figures differ only in the total of a row."""
    if not any(entry.listed for entry in copies):
        return False
    printed = {entry.figures for entry in copies if not entry.listed}
    return len(printed) < 2 and len({e.figures.rpartition("|")[0] for e in copies}) == 1


def is_unnumbered(entry: Entry) -> bool:
    return entry.listed == "takings" or (entry.listed == "sales" and not entry.number)


def rival_rows(counted: Sequence[Entry], spare: Iterable[Entry]) -> Pairs:
    """Each counted row with no number that may be another's sale, with that other.

    `spare` are the copies that do not count. A month's sheet and the year's have the same rows,
    or one has all that the other has. If neither does, a figure was changed or there are two tills.
    """
    days: dict[str | None, list[Entry]] = defaultdict(list)
    for row in counted:
        if is_unnumbered(row) and not row.has(APART):
            days[row.issue_date].append(row)
    copies: dict[str | None, list[Entry]] = defaultdict(list)
    for row in spare:
        if row.issue_date in days and is_unnumbered(row):
            copies[row.issue_date].append(row)
    others = _numbered_sales(counted) if days else {}
    for day, rows in days.items():
        rivals = [pair for till in _by_till(rows, copies[day]) for pair in _among_tables(*till)]
        yield from rivals or _among_numbered(rows, others.get(day, []))


def _by_till(rows: list[Entry], spare: list[Entry]) -> list[tuple[list[Entry], list[Entry]]]:
    """A day's rows and their spare copies. One row of no known till may be any till's, or all's."""
    tills = {row.key: till for row in (*spare, *rows) if (till := till_of(row)) is not None}
    if any(row.key not in tills for row in rows):
        return [(rows, spare)]
    return [
        ([x for x in rows if tills[x.key] == till], [x for x in spare if tills.get(x.key) == till])
        for till in sorted({tills[row.key] for row in rows})
    ]


def _among_tables(rows: Sequence[Entry], spare: Sequence[Entry]) -> Pairs:
    tables: dict[object, set[str]] = defaultdict(set)
    for row in (*rows, *spare):
        tables[table_of(row)].add(row.key)
    keys = {row.key for row in rows}
    if not any(keys <= own for own in tables.values()):
        shared = set.intersection(*tables.values())
        odd = [row for row in rows if row.key not in shared]
        firsts = list({table_of(row): row for row in reversed(odd)}.values())
        for row in odd:
            yield row, next((x for x in firsts if table_of(x) != table_of(row)), row)


def _numbered_sales(counted: Iterable[Entry]) -> dict[str | None, list[Entry]]:
    days: dict[str | None, list[Entry]] = defaultdict(list)
    for sale in counted:
        if sale.side == "issued" and not is_unnumbered(sale):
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
