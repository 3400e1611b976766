"""Which entries count: each invoice once, from its best copy among those in an answer's scope."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from facturas.books.entry import OUTSIDE_IVA, UNDATED, Entry
from facturas.domain.periods import Quarter

_YEARS_BACK = 5  # a correction is issued within four years (LIVA 89)
# Codes of copies that take no part in choosing the one that counts.
_APART = frozenset({"excluded", "unreadable", "unsupported", "not_an_invoice", "customs"})


@dataclass(slots=True)
class Settled:
    counted: list[Entry] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)  # each with its code
    copies: dict[str, list[Entry]] = field(default_factory=dict)  # by key, where there are several

    @property
    def sound(self) -> list[Entry]:
        """Every invoice that stands, whether or not modelo 303 has a place for it."""
        return self.counted + [entry for entry in self.left_out if entry.code in OUTSIDE_IVA]


def keys_referred(entry: Entry) -> list[str]:
    """A reference gives a number but no year, so earlier years are tried in turn."""
    if not entry.refers:
        return []
    issuer, year, rest = entry.refers.split("|", 2)
    back = _YEARS_BACK if entry.is_correction else 1 + ((entry.issue_date or "")[5:7] == "01")
    return [f"{issuer}|{int(year) - n}|{rest}" for n in range(back)]


def settle(entries: Iterable[Entry], related: Iterable[Entry] = ()) -> Settled:
    """`related` are entries outside the period that share a key or a reference with others."""
    groups: dict[str, list[Entry]] = {}
    own = list(entries)
    outside = list(related)
    for entry in (*own, *outside):
        groups.setdefault(entry.key, []).append(entry)
    settled = Settled(copies={key: group for key, group in groups.items() if len(group) > 1})
    codes: dict[int, str] = {}
    for group in settled.copies.values():
        codes |= _among_copies(group)

    def code_of(entry: Entry) -> str:
        return (
            codes.get(id(entry))
            or entry.code
            or ("decision_outdated" if entry.outdated and id(entry) not in codes else "")
        )

    standing = {e.key: e for e in (*own, *outside) if e.refers and not code_of(e)}
    netted = {}
    for entry in standing.values():
        referred = (
            e for key in keys_referred(entry) for e in groups.get(key, ()) if not code_of(e)
        )
        target = next(referred, None)
        if entry.is_correction:
            earlier = [
                e for e in standing.values() if e.refers == entry.refers and _before(e, entry)
            ]
            target = max(earlier, key=_order, default=target)
            netted[id(entry)] = (
                _less(entry, target) if target else entry._replace(code="original_unknown")
            )
        elif target and entry.side == "issued" and _quarter(target) != _quarter(entry):
            netted[id(entry)] = entry._replace(code="ticket_counted")  # no new sale (RF 15.6)
        elif target:
            codes[id(target)] = "replaced"
    for entry in own:
        code = code_of(entry) if codes or entry.outdated else entry.code
        if not code and netted:
            entry = netted.get(id(entry), entry)
            code = entry.code
        if code:
            settled.left_out.append(entry if code == entry.code else entry._replace(code=code))
        else:
            settled.counted.append(entry)
    return settled


def _among_copies(group: list[Entry]) -> dict[int, str]:
    """A code for each copy, by identity. An empty one leaves the copy its own."""
    copies = sorted((e for e in group if e.code not in _APART), key=lambda e: (e.rank, e.place))
    if not copies:
        return {}
    best = copies[0]
    if best.key.startswith("?") and len({e.document for e in copies}) > 1:
        return {id(e): "look_alike" for e in copies if not e.code}
    # A copy whose own sums fail contradicts nobody: it is for review by itself.
    believable = [e for e in copies if e.figures]
    parties = {e.counterparty for e in believable if e.counterparty and not e.findings}
    if len({e.figures for e in believable}) > 1 or len(parties) > 1:
        return {id(e): "conflict" for e in believable}
    codes = {
        id(e): "duplicate"
        for e in copies[1:]
        if e.figures == best.figures or e.document == best.document
    }
    # A decision is not out of date while the document that it was taken on is still here.
    in_force = {number for entry in group for number in entry.decisions.split()}
    if in_force.issuperset(best.outdated.split()):
        codes[id(best)] = ""
    return codes


def _order(entry: Entry) -> tuple[str, str]:
    return entry.issue_date or UNDATED, entry.key


def _before(one: Entry, other: Entry) -> bool:
    return one.is_correction and _order(one) < _order(other)


def _quarter(entry: Entry) -> Quarter:
    return Quarter.of_text(entry.day)


def _less(entry: Entry, original: Entry) -> Entry:
    return entry._replace(
        lines=(*(line.negated() for line in original.lines), *entry.lines),
        irpf=entry.irpf - original.irpf,
        irpf_base=entry.irpf_base - original.irpf_base,
    )
