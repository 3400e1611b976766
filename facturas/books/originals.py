"""Documents that refer to an earlier one: corrections, and the canje of a ticket."""

from collections.abc import Mapping, Sequence

from facturas.books.entry import UNDATED, Entry, Line
from facturas.domain.money import WHOLE, divide, percent_of
from facturas.domain.periods import Quarter

_YEARS_BACK = 4  # LIVA 89


def keys_referred(entry: Entry) -> list[str]:
    """A reference gives a number but no year, so earlier years are tried too. The latest first."""
    if not entry.refers:
        return []
    issuer, year, rest = entry.refers.split("|", 2)
    issued = entry.issue_date or year
    back = _YEARS_BACK if entry.is_correction else issued[5:7] == "01"
    years = range(max(int(year), int(issued[:4])), int(year) - back - 1, -1)
    return [f"{issuer}|{each}|{rest}" for each in years]


def originals_of(entry: Entry, standing: Mapping[str, Entry]) -> list[Entry]:
    """The invoices that it may refer to, latest first. Numbers may repeat from year to year."""
    found = [
        other
        for other in map(standing.get, keys_referred(entry))
        if other
        and other is not entry
        and _order(other)[0] <= _order(entry)[0]
        and len({other.counterparty, entry.counterparty} - {""}) < 2
    ]
    # The operation date on a correction is that of its original, so it picks among the years.
    dated = [e for e in found if entry.operation_date == (e.operation_date or e.issue_date)]
    return dated or found


def ticket_counts(canje: Entry, ticket: Entry) -> bool:
    """A canje is no new operation (RF 15.6), so it adds nothing to a quarter already declared."""
    return Quarter.of_text(ticket.day) < Quarter.of_text(canje.day)


def netted(corrections: Sequence[Entry], standing: Mapping[str, Entry]) -> list[Entry]:
    """Each correction as the difference that it makes, after the earlier ones of its original."""
    results = {}
    invoices: dict[object, Entry | None] = {}  # as each stands after the corrections so far
    for entry in sorted(corrections, key=_order):
        originals = originals_of(entry, standing)
        first = originals[0] if originals else None
        chain = first.key if first else _unseen_original(entry)
        before = invoices.get(chain, first)
        result = _treated_like(entry, before) if before else entry
        if entry.substitutes:
            lines = entry.lines[1:] if entry.substitutes == "stated" else entry.lines
            invoices[chain] = result._replace(lines=lines)
            result = _minus_original(
                result.noting("latest_original") if originals[1:] else result, before
            )
        elif before:
            invoices[chain] = _with_change(before, entry)
        results[entry.key] = result
    return [results[entry.key] for entry in corrections]


def _treated_like(entry: Entry, original: Entry) -> Entry:
    """Where a correction's treatment was only assumed, it takes that of its original."""
    notes = entry.notes.split()
    if entry.deductible == WHOLE != original.deductible:
        entry = entry._replace(deductible=original.deductible)
        notes.append("original_share")
    if original.rent and not entry.decisions:
        entry = entry._replace(rent=True)
    if original.capital_good:
        entry = entry._replace(capital_good=True)
    for guess in ("services_assumed", "no_box"):
        if guess in notes and not original.has(guess) and original.regime != "domestic":
            entry = entry._replace(regime=original.regime)
            notes.remove(guess)
    rates = {line.rate or 0 for line in original.lines if line.self_assessed}
    if "self_assessed" in notes and not original.has("self_assessed") and len(rates) == 1:
        rate = rates.pop()
        lines = [
            x._replace(rate=rate, vat=percent_of(x.base, rate)) if x.self_assessed else x
            for x in entry.lines
        ]
        entry = entry._replace(lines=tuple(lines))
        notes.remove("self_assessed")
    return entry._replace(notes=" ".join(notes))


def _unseen_original(entry: Entry) -> object:
    """What the corrections of one missing original have in common."""
    issuer, _, number = entry.refers.split("|", 2) if entry.refers else (entry.key, "", "")
    return issuer, number, entry.counterparty


def _order(entry: Entry) -> tuple[str, int, str]:
    return entry.issue_date or UNDATED, len(entry.key), entry.key  # R-9 comes before R-10


def _with_change(invoice: Entry, change: Entry) -> Entry:
    return invoice._replace(
        lines=(*invoice.lines, *change.lines),
        irpf=invoice.irpf + change.irpf,
        irpf_base=invoice.irpf_base + change.irpf_base,
    )


def _minus_original(entry: Entry, original: Entry | None) -> Entry:
    taken_off: tuple[Line, ...] = ()
    if entry.substitutes == "whole":
        # If only one of the two has a place in modelo 303, their difference has none.
        if not original or bool(original.code) != bool(entry.code):
            return entry._replace(code="original_unknown")
        taken_off = tuple(line.negated() for line in original.lines)
    if original:
        irpf, irpf_base = original.irpf, original.irpf_base
    else:  # it states the original's base, but not its withholding
        irpf_base = -entry.lines[0].base if entry.irpf else 0
        irpf = divide(irpf_base * entry.irpf, entry.irpf_base or 1)
        entry = entry.noting("withheld_alike") if entry.irpf else entry
    return entry._replace(
        lines=(*taken_off, *entry.lines),
        irpf=entry.irpf - irpf,
        irpf_base=entry.irpf_base - irpf_base,
    )
