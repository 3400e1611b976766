"""Which entries count: each invoice once, from its best copy among those in an answer's scope."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from facturas.books import originals, overlaps, tills, twins
from facturas.books.entered import is_entered
from facturas.books.entry import OUTSIDE_IVA, Entry
from facturas.books.listed import LISTED_ONLY
from facturas.books.period_totals import gross, period_totals
from facturas.books.posting import findings_text
from facturas.domain import taxid
from facturas.domain.findings import Finding, failed

# The codes of an invoice that a correction can refer to.
_STANDS = OUTSIDE_IVA | {""}
# A copy with one of these codes comes last, since a reprint may have what it lacks.
_LACKING = frozenset({"no_buyer", "recipient_unknown", "vat_not_itemised"})
# Codes of copies that take no part in choosing the one that counts. One that comes in as a
# conflict reuses the number of a filed invoice, which stands.
_APART = frozenset(
    {"excluded", "unreadable", "unsupported", "not_an_invoice", "customs", "conflict"}
)


@dataclass(slots=True)
class Settled:
    counted: list[Entry] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)  # each with its code
    copies: dict[str, list[Entry]] = field(default_factory=dict)  # by key, where there are several

    @property
    def sound(self) -> list[Entry]:
        """Every invoice that stands, whether or not modelo 303 has a place for it."""
        return self.counted + [entry for entry in self.left_out if entry.code in OUTSIDE_IVA]


def settle(entries: Iterable[Entry], related: Iterable[Entry] = ()) -> Settled:
    """`related` are entries outside the period that share a key or a reference with others."""
    groups: dict[str, list[Entry]] = {}
    own = list(entries)
    outside = list(related)
    if has_rows := any(entry.listed for entry in (*own, *outside)):
        own = tills.told_apart(own, list(filter(overlaps.is_unnumbered, own)))
    for entry in (*own, *outside):
        groups.setdefault(entry.key, []).append(entry)
    spared = _unite_twins(groups, own + outside, has_rows)
    settled = Settled(copies={key: group for key, group in groups.items() if len(group) > 1})
    codes: dict[int, str] = {}
    for group in settled.copies.values():
        codes |= _among_copies(group)

    @cache
    def in_force() -> set[str]:
        return {number for entry in (*own, *outside) for number in entry.decisions.split()}

    def code_of(entry: Entry) -> str:
        # A decision is not out of date while the document that it was taken on is still here.
        stray = entry.outdated and not in_force().issuperset(entry.outdated.split())
        return codes.get(id(entry)) or entry.code or ("decision_outdated" if stray else "")

    causes: dict[int, Finding] = {}
    if has_rows:
        of_rows, causes = _among_lists(own, outside, code_of, settled.copies)
        codes |= of_rows
    if any(is_entered(entry.path) for entry in (*own, *outside)):
        standing_now = [entry for entry in (*own, *outside) if code_of(entry) in _STANDS]
        for spare, other, cause in _entered_twice(standing_now, settled.copies):
            codes[id(spare)] = "needs_review" if cause else "duplicate"
            causes.update({id(spare): cause} if cause else {})
            settled.copies[spare.key] = [*settled.copies.get(spare.key, [spare]), other]
    netted: dict[int, Entry] = {}
    if referring := [e for e in (*own, *outside) if e.refers or e.substitutes]:
        wanted = {key for e in referring for key in (e.key, *originals.keys_referred(e))}
        standing = {k: e for k in wanted for e in groups.get(k, ()) if code_of(e) in _STANDS}
        referring = [e for e in referring if standing.get(e.key) is e]
        corrections = [e for e in referring if e.is_correction]
        netted = dict(
            zip(map(id, corrections), originals.netted(corrections, standing), strict=True)
        )
        for canje in [e for e in referring if not e.is_correction]:
            for ticket in originals.originals_of(canje, standing)[:1]:
                if not ticket.code and originals.ticket_counts(canje, ticket):
                    codes[id(canje)] = "ticket_counted"
                else:
                    codes[id(ticket)] = "replaced"
    for entry in own:
        code = code_of(entry) if codes or entry.outdated else entry.code
        if netted and id(entry) in netted:
            entry = netted[id(entry)]
            code = entry.code
        if causes and id(entry) in causes:
            entry = entry._replace(findings=findings_text([causes[id(entry)]]))
        if code:
            settled.left_out.append(entry if code == entry.code else entry._replace(code=code))
        elif spared and entry.key in spared:
            settled.counted.append(entry.noting("twin_excluded"))
        else:
            settled.counted.append(entry)
    if has_rows:
        settled.counted = overlaps.beside_takings(settled.counted)
    return settled


def _among_lists(
    own: list[Entry],
    outside: list[Entry],
    code_of: Callable[[Entry], str],
    copies: dict[str, list[Entry]],
) -> tuple[dict[int, str], dict[int, Finding]]:
    """Codes for rows that share no key with what they repeat, and why some of them wait.

    What they repeat is added to their `copies`.
    """
    by_code: dict[str, list[Entry]] = {"": [], "duplicate": [], LISTED_ONLY: []}
    for entry in own:
        by_code.setdefault(code_of(entry), []).append(entry)
    codes: dict[int, str] = {}
    causes: dict[int, Finding] = {}

    def leave_out(row: Entry, other: Entry, why: str | Finding) -> None:
        if row.rank >= 0 and id(row) not in codes:  # a filed row stands
            codes[id(row)] = why if isinstance(why, str) else "needs_review"
            causes.update({} if isinstance(why, str) else {id(row): why})
            copies[row.key] = [*copies.get(row.key, [row]), other]

    sales = [entry for entry in by_code[""] if entry.side == "issued"]
    for row, other, is_sure in list(overlaps.renumbered_rows(sales, copies)):
        doubt = failed("duplicate", "row_renumbered", other.number or "", _file_of(other))
        leave_out(row, other, "duplicate" if is_sure else doubt)
    if rows := list(filter(overlaps.is_unnumbered, sales)):
        numbered = [sale for sale in sales if not overlaps.is_unnumbered(sale)]
        for total in period_totals(rows, numbered):
            first, last = total.parts[0], total.parts[-1]
            days = first.issue_date or "", last.issue_date or ""
            doubt = failed(
                "duplicate", "row_period_total", *days, _file_of(first), gross(total.parts)
            )
            for row in total.rows:
                leave_out(row, first, "duplicate" if total.is_sure else doubt)
            for part in total.parts if total.is_sure and total.rows[0].rank < 0 else ():
                leave_out(part, total.rows[0], "duplicate")  # their total was filed
        standing = [sale for sale in sales if id(sale) not in codes]
        for row, other in overlaps.rival_rows(standing, by_code["duplicate"]):
            leave_out(row, other, "look_alike")
    for row, other in overlaps.purchases_found(by_code[LISTED_ONLY], (*own, *outside)):
        leave_out(row, other, "duplicate")
    return codes, causes


def _entered_twice(
    entries: list[Entry], copies: dict[str, list[Entry]]
) -> list[tuple[Entry, Entry, Finding | None]]:
    """What was typed in gives way to its file, unless it was filed. None is for a sure copy."""
    found = []
    for entry, file, is_sure in overlaps.entered_with_files(entries, copies):
        spare, other = (file, entry) if entry.rank < 0 else (entry, file)
        if spare.rank >= 0:
            doubt = failed("duplicate", overlaps.TYPED_AND_FILE, _file_of(other))
            found.append((spare, other, None if is_sure else doubt))
    return found


def _file_of(entry: Entry) -> str:
    return os.path.basename(entry.path).decode(errors="replace")


def _unite_twins(groups: dict[str, list[Entry]], entries: list[Entry], has_rows: bool) -> set[str]:
    """Gives the keys of one invoice one group. Returns those that have an excluded twin.

    An exclusion that did not reach the other twin was of a spare copy, so the other still counts.
    """
    united = set()
    rows = overlaps.rows_with_invoices(groups) if has_rows else ()
    for key, other in chain(twins.twin_keys(entries), rows):
        if groups[key] is not groups[other]:
            group = groups[key] + groups[other]
            groups.update((entry.key, group) for entry in group)
            united |= {key, other}
    return {k for k in united if any(e.code == "excluded" and e.key != k for e in groups[k])}


def _lies_in_another_folder(entry: Entry) -> bool:
    return entry.folder_of != entry.taxpayer


def _among_copies(group: list[Entry]) -> dict[int, str]:
    """A code for each copy that does not count, under the copy's `id()`."""
    copies = [entry for entry in group if entry.code not in _APART]
    copies.sort(
        key=lambda e: (
            e.rank >= 0,  # a filed copy comes first, or another could count in a later quarter
            bool(e.findings),
            e.code in _LACKING,
            -len(e.decisions.split()),  # a decision may not reach every twin
            not e.counterparty,
            e.rank,
            _lies_in_another_folder(e),
            e.place,
        )
    )
    if not copies:
        return {}
    best = copies[0]
    if best.key.startswith("?") and len({e.document for e in copies}) > 1:
        return {id(e): "look_alike" for e in copies if not e.code}
    # A copy whose own sums fail causes no conflict: it is already waiting for review.
    believable = [e for e in copies if e.figures]
    parties = {
        taxid.as_in_vies(e.counterparty) for e in believable if e.counterparty and not e.findings
    }
    differ = len({e.figures for e in believable}) > 1
    if (differ and not overlaps.agree_but_for_withholding(believable)) or len(parties) > 1:
        return {id(e): "conflict" for e in believable}
    return {
        id(e): "duplicate"
        for e in copies[1:]
        if e.figures == best.figures or e.document == best.document or (e.figures and best.figures)
    }
