"""Which of a period's vouchers go into an accounting program's files, and on which accounts."""

from collections.abc import Iterator
from dataclasses import dataclass

from facturas.books.handover import chart, marks
from facturas.books.handover.chart import Chart
from facturas.books.handover.marks import Mark
from facturas.books.handover.vouchers import Voucher
from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.periods import Period
from facturas.inbox.access.workspace import View
from facturas.inbox.exports.programs import Batch, Program
from facturas.inbox.exports.programs.table import PROGRAMS
from facturas.inbox.questions.vouchers import daybook_of
from facturas.store.journal import Journal
from facturas.store.profiles import Profiles

USUAL_DIGITS = 8
_LAST_NUMBER = 99_999  # Contasol's have five digits
_TOO_LARGE = 10**12  # cents, for A3's ten digits of euros


@dataclass(frozen=True, slots=True)
class Asked:
    taxpayer: str
    period: Period
    format: str
    new: bool = False
    trial: bool = False
    first_number: int | None = None

    def __post_init__(self) -> None:
        if self.format not in PROGRAMS:
            raise UsageError(
                "{format!r} is not a format. Use {programs}.",
                format=self.format[:40],
                programs=", ".join(PROGRAMS),
            )
        if self.first_number is not None and not 0 < self.first_number <= _LAST_NUMBER:
            raise UsageError(
                "The first number is from 1 to {last_number}.", last_number=_LAST_NUMBER
            )

    @property
    def program(self) -> Program:
        return PROGRAMS[self.format]


def facts_relied_on(journal: Journal, taxpayer: str) -> list[int]:
    kinds = chart.KIND, marks.KIND
    return [fact.number for kind in kinds for fact in journal.facts(kind, taxpayer)]


class Selection:
    def __init__(self, view: View, asked: Asked) -> None:
        self.asked, journal, taxpayer = asked, view.journal, asked.taxpayer
        self.relied_on = facts_relied_on(journal, taxpayer)
        self.profile = Profiles(journal).of(taxpayer, asked.period.last.year)
        accounts = journal.facts(chart.KIND, taxpayer)
        self.listed = chart.listed_in(accounts)
        digits = self.profile.account_digits or len(next(reversed(self.listed), "")) or USUAL_DIGITS
        self._check_company(digits)
        self.listed = {number: a for number, a in self.listed.items() if len(number) == digits}
        self.daybook = daybook_of(view, taxpayer, asked.period)
        vouchers = self.daybook.vouchers
        parties = (voucher.party for voucher in vouchers)
        self.chart = Chart(digits, self.listed, chart.assigned_in(accounts), parties)

        self._exports = journal.facts(marks.KIND, taxpayer, asked.format)
        today = list(map(marks.mark_of, vouchers))
        copies = self.daybook.account.books.settled.copies
        compared = marks.compare(today, marks.marks_in(self._exports), copies)
        days = str(asked.period.first), str(asked.period.last)
        replaced = self.daybook.replaced | self.daybook.invoiced
        self.gone = [
            m for m in compared.unmatched if days[0] <= m.day <= days[1] or m.key in replaced
        ]
        self.changed: list[tuple[Voucher, Mark, Mark]] = []  # as it was, and as it is
        self.refused: list[tuple[Voucher, str]] = []
        self.vouchers: list[Voucher] = []
        self.marks: list[Mark] = []
        self.replaced: list[str] = []  # the keys under which some of them were exported before
        self.exported_before = 0
        for voucher, now in zip(vouchers, today, strict=True):
            self._place(voucher, now, compared.before.get(now.key))

    def _check_company(self, digits: int) -> None:
        program, allowed = self.asked.program, self.asked.program.digits
        days = self.asked.period.first.year, self.asked.period.last.year
        command = f"facturas profile {self.asked.taxpayer} --year "
        command += str(days[0]) if days[0] == days[1] else "YEAR"
        if program.needs_company and not self.profile.company_code:
            raise FacturasError(
                "{name} books each record in the company that it names. Give this client's code"
                " with: {command} --company-code N.",
                name=program.name,
                command=command,
            )
        if self.listed and all(len(number) != digits for number in self.listed):
            raise FacturasError(
                "The profile says that subaccounts have {digits} digits, and those that were "
                "loaded do not. Load the right list, or run: {command} --account-digits N.",
                digits=digits,
                command=command,
            )
        if digits not in allowed:
            raise FacturasError(
                "Subaccounts have {allowed} to {most} digits in {name}, and this "
                "client's have {digits}. They are never renumbered.",
                allowed=allowed[0],
                most=allowed[-1],
                name=program.name,
                digits=digits,
            )

    def _place(self, voucher: Voucher, now: Mark, before: Mark | None) -> None:
        if before and before.differences(now):
            self.changed.append((voucher, before, now))
        if before and self.asked.new:
            self.exported_before += 1
        elif refusal := next(self._refusals(voucher), None):
            self.refused.append((voucher, refusal))
        else:
            self.vouchers.append(voucher)
            self.marks.append(now)
            self.exported_before += bool(before)
            self.replaced += [before.key] if before and before.key != now.key else []

    def _refusals(self, voucher: Voucher) -> Iterator[str]:
        postings = voucher.postings()
        if not any(each.debit for each in postings):
            yield "no_amount"
        if any(sum(map(abs, (i.base, i.vat, voucher.total))) >= _TOO_LARGE for i in voucher.items):
            yield "too_large"
        if not all(self.chart.has_room_for(each.account) for each in postings):
            yield "account_length"
        yield from self.asked.program.refusals(voucher)

    @property
    def numbers(self) -> range:
        """Those that this export uses up in the program."""
        first, taken = self.asked.first_number, self.asked.program.numbers_taken
        if not taken:
            return range(first or 1, (first or 1) + len(self.vouchers))
        first = first or (
            self._exports[-1].value["next"] if self._exports else self.asked.program.first_number
        )
        numbers = range(first, first + sum(map(taken, self.vouchers)))
        if numbers and numbers[-1] > _LAST_NUMBER:
            raise FacturasError(
                "The entries' numbers would pass {last_number}. Give a lower one that is free "
                "with --first-number.",
                last_number=_LAST_NUMBER,
            )
        return numbers

    def batch(self, ending: str) -> Batch:
        company = self.profile.company_code or 0
        return Batch(self.vouchers, self.chart, company, self.numbers.start, ending)
