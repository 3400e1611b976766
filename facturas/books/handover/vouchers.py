"""Each document as one balanced entry of the daybook, which every program's file is written from.

It is called a voucher here, since an `Entry` is a document's place in the IVA books.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from facturas.books.entered import is_cost
from facturas.books.entry import OTHER_TAXES, Entry, Regime
from facturas.books.handover import wanted
from facturas.books.handover.wanted import Wanted
from facturas.books.income import is_durable
from facturas.books.returns.payee_rows import withholding_rate
from facturas.books.totals import booked_total
from facturas.domain.categories import Category
from facturas.domain.income_tax import figures_for
from facturas.domain.money import divide

Role = Literal["party", "ledger", "input", "output", "surcharge", "withheld"]


class Item(NamedTuple):
    """What a voucher has on one account at one rate. A correction's amounts have their sign."""

    # Only the first three are in the IVA book. `borne` IVA is not deducted, and so is a cost.
    kind: Literal["charged", "deducted", "borne", "outside", "outlay"]
    account: Wanted
    base: int
    rate: int | None = 0
    vat: int = 0
    surcharge_rate: int = 0
    surcharge: int = 0
    regime: Regime = "domestic"
    self_assessed: bool = False
    withheld: int = 0

    @property
    def in_book(self) -> bool:
        return self.kind in ("charged", "deducted", "borne")

    @property
    def owed(self) -> int:
        """Between the two parties."""
        return self.base + (0 if self.self_assessed else self.vat + self.surcharge) - self.withheld

    def iva_account(self, is_input: bool) -> Wanted:
        return wanted.iva(is_input, self.rate, self.regime, self.self_assessed)


class Posting(NamedTuple):
    role: Role
    account: Wanted
    debit: int  # negative for a credit
    items: tuple[Item, ...] = ()  # those whose IVA or recargo it is


@dataclass(frozen=True, slots=True)
class Voucher:
    entry: Entry
    party: Wanted
    items: tuple[Item, ...]
    total: int  # owed by the customer, or to the supplier
    is_invoice: bool = True
    original: Entry | None = None  # of a correction, if the books hold it
    payee_key: str = ""  # modelo 190's, if it is known

    @property
    def is_sale(self) -> bool:
        return self.entry.side == "issued"

    @property
    def booked(self) -> list[Item]:
        return [item for item in self.items if item.in_book]

    @property
    def withholding_rate(self) -> int:
        return withholding_rate(self.entry) if self.entry.irpf else 0

    def description(self, room: int) -> str:
        """Only a label. The number is in it whole or not at all."""
        entry = self.entry
        if entry.listed == "takings" and not entry.is_correction:
            return "Ventas del día"
        start = f"{'Rect.' if entry.is_correction else 'Fra.'} {entry.number} "
        return ((start if entry.number and len(start) <= room else "") + self.name)[:room].strip()

    @property
    def name(self) -> str:
        return self.entry.name or (self.party if self.is_invoice else self.items[0].account).name

    def postings(self) -> list[Posting]:
        """An untaxed sale keeps its empty posting of IVA, which puts it in the IVA book."""
        merged: dict[object, Posting] = {}
        for each in self._postings():
            about = [(item.rate, item.surcharge_rate, item.regime) for item in each.items]
            before = merged.get(key := (each.role, each.account.use, *about))
            if before:
                each = each._replace(
                    debit=before.debit + each.debit, items=before.items + each.items
                )
            merged[key] = each
        return [p for p in merged.values() if p.debit or p.role in ("party", "output")]

    def _postings(self) -> Iterator[Posting]:
        sign = 1 if self.is_sale else -1
        yield Posting("party", self.party, sign * self.total)
        for item in self.items:
            cost = 0 if self.is_sale else item.surcharge + item.vat * (item.kind == "borne")
            yield Posting("ledger", item.account, -sign * (item.base + cost))
        for item in self.booked:
            if item.kind == "deducted":
                yield Posting("input", item.iva_account(True), item.vat, (item,))
            if self.is_sale or item.self_assessed:
                yield Posting("output", item.iva_account(False), -item.vat, (item,))
                account = wanted.surcharge(item.surcharge_rate)
                yield Posting("surcharge", account, -item.surcharge, (item,))
        yield Posting("withheld", wanted.withholding(self.entry), sign * self.entry.irpf)


def voucher_of(
    entry: Entry, category: Category | None, original: Entry | None = None, payee_key: str = ""
) -> Voucher:
    """From a settled entry. One with a code is outside modelo 303, but was paid all the same."""
    account = wanted.ledger(entry, category, is_equipment(original or entry))
    is_invoice = not is_cost(entry.path, entry.type)
    items = (_by_rate if is_invoice and not entry.code else _outside_iva)(entry, account)
    items = _with_withholding(entry, [item for item in items if item.base or item.vat], account)
    party = wanted.party(entry) if entry.side == "issued" else wanted.creditor(entry, account)
    total, owed = booked_total(entry), sum(item.owed for item in items)
    if entry.regime == "import" and not entry.code:
        # A customs document's base is the value of goods that have an invoice of their own.
        party, total = wanted.customs(entry.has("deferred_import")), owed - entry.base
        items.append(Item("outside", account, -entry.base))
    elif total is None:
        total = owed
    elif abs(total - owed) > len(entry.lines):  # more than the rounding that the checks allow
        items.append(Item("outlay", wanted.group("555"), total - owed))
    elif total != owed:
        items.append(Item("outside", account, total - owed))
    return Voucher(entry, party, tuple(items), total, is_invoice, original, payee_key)


def is_equipment(entry: Entry) -> bool:
    return entry.side == "received" and is_durable(entry, low_value(entry))


def low_value(entry: Entry) -> int:
    """Up to which equipment is an expense at once."""
    return figures_for(int(entry.day[:4]) if entry.day[:4].isdigit() else 0).low_value


def prorrata_voucher(taxpayer: str, year: int, cents: int) -> Voucher:
    """Box 44: what the year's final prorrata adds to its deductions (LIVA 105.Cuatro)."""
    name, day, key = f"Ajuste de la prorrata {year}", f"{year}-12-31", f"prorrata|{year}"
    entry = Entry(taxpayer, day, b"", 0, "received", key, None, "", key=key, name=name)
    item = Item("outside", wanted.group("472"), cents)
    return Voucher(entry, wanted.group("6391" if cents > 0 else "6341"), (item,), cents, False)


def _outside_iva(entry: Entry, account: Wanted) -> list[Item]:
    charged = sum(line.charged for line in entry.lines)
    # That tax is owed, though not in modelo 303. On the other sales outside it, it is income.
    if entry.side == "issued" and entry.code in OTHER_TAXES:
        tax = Item("outside", wanted.group("4759"), charged - entry.base)
        return [Item("outside", account, entry.base), tax]
    return [Item("outside", account, charged if entry.lines else (entry.total or 0) + entry.irpf)]


def _by_rate(entry: Entry, account: Wanted) -> list[Item]:
    """Each line's deduction is rounded by itself, as in modelo 303, before lines are added up."""
    sums: dict[Item, Counter[str]] = {}
    for line in entry.lines:
        is_taxed_sale = entry.side == "issued" and (line.vat or line.rate)
        blank = Item(
            "charged" if entry.side == "issued" else "deducted",
            account,
            base=0,
            rate=line.rate if line.vat else line.rate or 0,
            surcharge_rate=line.surcharge_rate,
            regime="domestic" if is_taxed_sale else entry.regime_of(line),
            self_assessed=line.self_assessed,
        )
        whole = kept = {"base": line.base, "vat": line.vat, "surcharge": line.surcharge}
        if entry.side == "received" and line.vat:
            kept = {name: entry.deducted(cents) for name, cents in whole.items()}
        sums.setdefault(blank, Counter()).update(kept)
        borne = {name: whole[name] - kept[name] for name in whole}
        sums.setdefault(blank._replace(kind="borne"), Counter()).update(borne)
    return [
        blank._replace(base=each["base"], vat=each["vat"], surcharge=each["surcharge"])
        for blank, each in sums.items()
    ]


def _with_withholding(entry: Entry, items: list[Item], account: Wanted) -> list[Item]:
    """Programs withhold on each line, so it is shared among those that make up its base."""
    if not entry.irpf:
        return items
    items = items or [Item("outside", account, 0)]  # a correction of the withholding alone
    own = [item for item in items if item.account == account] or items
    at_rate = [[item for item in own if item.rate == each.rate] for each in own]
    choices: Sequence[list[Item]] = [own, [item for item in own if item.vat], *at_rate]
    bearing = next((c for c in choices if c and sum(i.base for i in c) == entry.irpf_base), own)
    base = sum(item.base for item in bearing) or 1
    shares = {item: divide(entry.irpf * item.base, base) for item in bearing}
    shares[bearing[0]] += entry.irpf - sum(shares.values())
    return [item._replace(withheld=shares.get(item, 0)) for item in items]
