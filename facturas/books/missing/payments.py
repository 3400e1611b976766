"""Which debits pay which invoices. An invoice is paid once, so it explains no second debit."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, combinations

from facturas.books.entry import TO_REVIEW, UNDATED, Entry
from facturas.books.exchange import Conversion
from facturas.books.missing.debits import Debit, folded, name_words, names_someone
from facturas.books.missing.suppliers import supplier_of
from facturas.domain.invoice import compact
from facturas.domain.periods import Period

# How many days after its invoice a debit may come, if it names the supplier and if it does not.
SOONEST, LATEST = -45, 190
_UNNAMED_SOONEST, _UNNAMED_LATEST = -10, 125
_CARD_LATEST = 10  # a card pays on the spot, though it may show only a trade name
_SAME_TERM = 20  # days by which the payments of a fixed fee may differ in their delay
# Among more invoices than these, some would add up to a debit by chance.
_MOST_COMBINED, _LONGEST_RUN, _LONGEST_UNNAMED = 10, 40, 6
_EXCHANGE_MARGIN = 0.06  # between the ECB's rate and a card's, with its commission
_MOST_INSTALMENTS = 12
_MOST_NAMESAKES = 20  # a word in more suppliers' names tells none of them
_NO_DEBT = ("duplicate", "not_an_invoice", "replaced", "cancelled")


@dataclass(eq=False, slots=True)
class _Bill:
    entry: Entry
    party: str
    day: date | None
    owed: int  # net of withholding; negative for a supplier's credit note
    paid: bool = False

    def delay(self, debit: Debit) -> int:
        return (debit.day - self.day).days if self.day else _UNNAMED_LATEST


def party_of(entry: Entry) -> str:
    """Whom it is paid to. One that names nobody is a party by itself."""
    return (entry.counterparty if entry.side == "issued" else supplier_of(entry)) or entry.key


def is_unconverted(entry: Entry) -> bool:
    """Its amounts are still in another currency."""
    return bool(entry.conversion) and not Conversion.parse(entry.conversion).source


def _bills(entries: Iterable[Entry]) -> Iterator[_Bill]:
    """Purchases, and the credit notes by which the client refunds a customer."""
    for entry in {(e.key, e.total): e for e in entries if e.code not in _NO_DEBT}.values():
        owed = (entry.total or 0) * (-1 if entry.side == "issued" else 1)
        if entry.side != "issued" or owed > 0:
            day = (
                None if entry.day == UNDATED else date.fromisoformat(entry.issue_date or entry.day)
            )
            yield _Bill(entry, party_of(entry), day, owed)


class Parties:
    """Finds the suppliers that a bank's text names, in capitals, cut short and among other words."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        names = {(party_of(e), name_words(e.name or "")) for e in entries}
        self._ids = {party for party, _ in names}
        self._by_word: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
        for party, words in names:
            for word in set(words):
                self._by_word.setdefault(word, []).append((party, words))
        self._known: dict[str, frozenset[str]] = {}

    def named_in(self, text: str) -> frozenset[str]:
        if text not in self._known:
            self._known[text] = frozenset(self._find(folded(text).split()))
        return self._known[text]

    def _find(self, words: list[str]) -> Iterable[str]:
        # A SEPA creditor's id ends in its tax id.
        if by_id := self._ids.intersection(word[-9:] for word in words if len(word) >= 9):
            return by_id
        scores: Counter[str] = Counter()
        telling = (own for w in words if len(own := self._by_word.get(w, [])) <= _MOST_NAMESAKES)
        for party, name in {each for own in telling for each in own if each[1][0] in words}:
            met = sum(any(len(w) > 2 and own.startswith(w) for w in words) for own in name)
            if met >= min(2, len(name)) or self._is_brand(name[0], words):
                scores[party] = max(scores[party], met)
        return [party for party, met in scores.items() if met == max(scores.values())]

    def _is_brand(self, word: str, words: Sequence[str]) -> bool:
        """`IBERDROLA` alone names its firm. `TALLERES` does not, with another name after it."""
        following = words[words.index(word) + 1 :][:1]
        return len(word) > 4 and not any(each.isalpha() and len(each) > 3 for each in following)


class Payments:
    """`covered` are the days of the statements, outside which an invoice may have been paid unseen."""

    def __init__(self, entries: Iterable[Entry], covered: Period) -> None:
        self._bills = sorted(_bills(entries), key=lambda b: (b.day or date.max, b.entry.key))
        self._covered = covered
        self.parties = Parties(bill.entry for bill in self._bills)
        self._by_party: dict[str, list[_Bill]] = {}
        for bill in self._bills:
            self._by_party.setdefault(bill.party, []).append(bill)

    def unexplained(self, debits: Sequence[Debit], others: Sequence[Debit] = ()) -> list[Debit]:
        """`others` need no invoice, but use up one if they name its supplier."""
        named = [
            debit
            for debit in others
            if debit.why != "returned" and self.parties.named_in(debit.text)
        ]
        wanted = set(debits)
        left = [debit for debit in self._one_for_one([*debits, *named]) if debit in wanted]
        for explains in (self._pays_several, self._pays_roughly):
            left = [debit for debit in left if not explains(debit)]
        return self._unnamed_sums(self._instalments(left))

    def _one_for_one(self, debits: Sequence[Debit]) -> list[Debit]:
        """The surest pairs first, so that of three equal rents the right one lacks its invoice."""
        by_amount: dict[int, list[int]] = {}
        for n, bill in enumerate(self._bills):
            # The client may have forgotten to withhold.
            for amount in {bill.owed, bill.owed + bill.entry.irpf}:
                by_amount.setdefault(amount, []).append(n)
        pairs = sorted(
            (*rank, d, b)
            for d, debit in enumerate(debits)
            for b in by_amount.get(debit.cents, ())
            if (rank := self._rank(debit, self._bills[b]))
        )
        explained: set[int] = set()
        terms: dict[tuple[str, int], int] = {}
        for sureness, _, d, b in pairs:
            debit, bill = debits[d], self._bills[b]
            if d in explained or bill.paid:
                continue
            term = terms.setdefault((bill.party, bill.owed), bill.delay(debit))
            if sureness == 0 or not self._was_due_unseen(bill, debit, term):
                bill.paid = True
                explained.add(d)
        return [debit for d, debit in enumerate(debits) if d not in explained]

    def _rank(self, debit: Debit, bill: _Bill) -> tuple[int, int] | None:
        delay, named = bill.delay(debit), self.parties.named_in(debit.text)
        if not SOONEST <= delay <= LATEST:
            return None
        distance = delay if delay >= 0 else -3 * delay  # an advance is the rarer case
        if _quotes(debit, bill):
            return 0, distance
        if bill.party in named:
            return 1, distance
        if debit.is_by_card and bill.day and delay > _CARD_LATEST:
            return None
        is_anothers = named and bill.entry.counterparty and bill.entry.code not in TO_REVIEW
        return None if is_anothers or not _in_unnamed_term(delay) else (2, distance)

    def _was_due_unseen(self, bill: _Bill, debit: Debit, term: int) -> bool:
        """June's rent was paid in June, though the statements begin in July."""
        if not bill.day or abs(bill.delay(debit) - term) <= _SAME_TERM:
            return False
        return not self._covered.first <= bill.day + timedelta(term) <= self._covered.last

    def _open_for(self, debit: Debit) -> Iterator[list[_Bill]]:
        """The unpaid invoices of each supplier that it names."""
        for party in sorted(self.parties.named_in(debit.text)):
            own = self._by_party[party]
            yield [b for b in own if not b.paid and SOONEST <= b.delay(debit) <= LATEST]

    def _pays_several(self, debit: Debit) -> bool:
        for bills in self._open_for(debit):
            issued = [bill for bill in bills if bill.delay(debit) >= _UNNAMED_SOONEST]
            for group in _groups(debit, issued):
                if len(group) > 1 and sum(bill.owed for bill in group) == debit.cents:
                    return _pay(group)
        return False

    def _pays_roughly(self, debit: Debit) -> bool:
        """An invoice in another currency, or one whose total is still in doubt."""
        for bills in self._open_for(debit):
            for bill in sorted(bills, key=lambda b: abs(b.delay(debit))):
                entry, is_recent = bill.entry, _UNNAMED_SOONEST <= bill.delay(debit) <= 25
                in_doubt = entry.code == "needs_review" and not (entry.figures and entry.total)
                is_close = abs(debit.cents - bill.owed) <= _EXCHANGE_MARGIN * bill.owed
                unconverted = is_unconverted(entry)
                if unconverted and debit.foreign_cents:
                    is_close = debit.foreign_cents == bill.owed
                elif unconverted:
                    is_close = is_recent
                if (in_doubt and (is_recent or not bill.day)) or (entry.conversion and is_close):
                    return _pay([bill])
        return False

    def _instalments(self, debits: Sequence[Debit]) -> list[Debit]:
        """Debits to one supplier that add up to an invoice, or are equal parts of it."""
        towards: dict[_Bill, list[int]] = {}
        for n, debit in enumerate(debits):
            for bill in (b for bills in self._open_for(debit) for b in bills):
                if debit.cents < bill.owed:
                    towards.setdefault(bill, []).append(n)
        explained: set[int] = set()
        for bill, positions in towards.items():
            parts = {n: debits[n] for n in positions if n not in explained}
            if found := _parts_of(bill, parts):
                explained.update(found)
                bill.paid = True
        return [debit for n, debit in enumerate(debits) if n not in explained]

    def _unnamed_sums(self, debits: Sequence[Debit]) -> list[Debit]:
        """A transfer that names nobody may pay a few invoices in a row of any one supplier."""
        unnamed = {
            debit
            for debit in debits
            if not (
                debit.is_by_card or names_someone(debit.text) or self.parties.named_in(debit.text)
            )
        }
        amounts = {debit.cents for debit in unnamed}
        runs: dict[int, list[Sequence[_Bill]]] = {}
        for own in self._by_party.values() if amounts else ():
            unpaid = [bill for bill in own if not bill.paid]
            for total, run in _runs(unpaid, _LONGEST_UNNAMED, amounts):
                runs.setdefault(total, []).append(run)

        def pays_a_run(debit: Debit) -> bool:
            for run in runs.get(debit.cents, ()) if debit in unnamed else ():
                if all(not b.paid and _in_unnamed_term(b.delay(debit)) for b in run):
                    return _pay(run)
            return False

        return [debit for debit in debits if not pays_a_run(debit)]


def _in_unnamed_term(delay: int) -> bool:
    return _UNNAMED_SOONEST <= delay <= _UNNAMED_LATEST


def _pay(bills: Iterable[_Bill]) -> bool:
    for bill in bills:
        bill.paid = True
    return True


def _quotes(debit: Debit, bill: _Bill) -> bool:
    """A number as short as `12` could be anything."""
    number = compact(bill.entry.number or "")
    return len(number) >= (5 if number.isdigit() else 3) and number in compact(debit.text)


def _runs(
    bills: Sequence[_Bill], longest: int, totals: Container[int]
) -> Iterator[tuple[int, Sequence[_Bill]]]:
    """Invoices in a row that come to one of the totals."""
    sums = [0, *accumulate(bill.owed for bill in bills)]
    for start in range(len(bills)):
        for end in range(start + 2, min(len(bills), start + longest) + 1):
            if (total := sums[end] - sums[start]) in totals:
                yield total, bills[start:end]


def _groups(debit: Debit, bills: Sequence[_Bill]) -> Iterator[Sequence[_Bill]]:
    """Those that it quotes, then any in a row, then any few of the latest."""
    yield [bill for bill in bills if _quotes(debit, bill)]
    yield from (run for _, run in _runs(bills, _LONGEST_RUN, [debit.cents]))
    for count in range(2, 6):
        yield from combinations(bills[-_MOST_COMBINED:], count)


def _parts_of(bill: _Bill, debits: dict[int, Debit]) -> list[int]:
    quoting = [n for n, debit in debits.items() if _quotes(debit, bill)]
    if quoting and sum(debits[n].cents for n in quoting) <= bill.owed:
        return quoting
    first = list(debits)[:_MOST_COMBINED]
    for group in (each for count in (2, 3, 4) for each in combinations(first, count)):
        if sum(debits[n].cents for n in group) == bill.owed:
            return list(group)
    for count in range(2, _MOST_INSTALMENTS + 1):  # the last ones may be still to come
        equal = [n for n, d in debits.items() if abs(d.cents * count - bill.owed) < count]
        if len(equal := [n for n in equal if bill.delay(debits[n]) >= 0]) > 1:
            return equal[:count]
    return []
