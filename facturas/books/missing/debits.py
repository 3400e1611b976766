"""The debits of a client's bank statements that an invoice should explain."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from facturas.books.entry import Entry
from facturas.domain.bank import BankAccount, Movement
from facturas.domain.periods import Period

# The banks' common codes for loans, bills discounted, securities, cash machines, returned items,
# wages and social security, stamp duty, interest and fees, and reversals.
_NO_INVOICE = frozenset({"05", "06", "07", "08", "09", "11", "14", "15", "16", "17", "98"})
_CARD, _UNDONE = "12", ("14", "98")
_NO_INVOICE_WORDS = re.compile(
    r"""\b(?: A\ ?E\ ?A\ ?T | AGENCIA\ (?:ESTATAL|TRIBUTARIA) | TESORO\ PUBLICO | IMPUESTOS?
    | HACIENDA\ (?:PUBLICA|FORAL|ESTATAL) | HACIENDA$ | TRIBUTOS? | AUTOLIQUIDACION | I\ ?R\ ?P\ ?F
    | MOD(?:ELO)?\ ?(?:100|11[15]|123|13[01]|20[02]|30[39]) | AYUNTAMIENTO | AYTO | AJUNTAMENT
    | DIPUTACION | RECAUDACION | IBI | IVTM | IAE | EMBARGO
    | T\ ?G\ ?S\ ?S | TESORERIA\ (?:GENERAL|GRAL) | SEG(?:URIDAD|UROS)?\ SOC(?:IAL|IALES)?
    | COTIZACION(?:ES)? | (?:CUOTA|R\ ?E|REGIMEN\ ESPECIAL)\ (?:DE\ )?AUTONOMOS?
    | NOMINAS? | FINIQUITO | SALARIOS? | SUELDOS?
    | COMISION(?:ES)?(?!\ 0\ 00) | INTERESES | (?:LIQUIDACION|LIQ|MANTENIMIENTO)\ (?:DEL?\ )?(?:CUENTA|CONTRATO)
    | CUOTA\ (?:ANUAL\ |DE\ )?TARJETA | TRASPASOS? | ENTRE\ CUENTAS | CUENTA\ PROPIA
    | PRESTAMO | HIPOTECA | AMORTIZACION | CAJERO | REINTEGRO | (?:RETIRADA|DISPOSICION)\ (?:DE\ )?EFECTIVO
    )\b""",
    re.VERBOSE,
)
# An adviser's fee may mention wages or a tax, and a purchase by card its commission.
_INVOICE_WORDS = re.compile(r"\b(?:FACTURAS?|FRAS?|HONORARIOS|MINUTA|COMPRA)\b")
_UNDONE_WORDS = re.compile(r"\b(?:DEVOLUCION|DEVUELTO|ANULACION|RETROCESION)\b")
_TRANSFER_WORDS = frozenset(
    """TRANSFERENCIA TRANSFERENCIAS TRANSF TRF TRANS EMITIDA INMEDIATA REALIZADA ORDEN SEPA FAVOR
    BENEFICIARIO CONCEPTO PAGO BIZUM""".split()  # noqa: SIM905
)
_FILLERS = frozenset({"DEL", "LOS", "LAS", "SLU", "SAU", "SLP", "SLL", "COOP", "INC", "LTD"})
_TRANSFER_DAYS, _RETURN_DAYS = 3, 60  # a direct debit can be returned for eight weeks


class Debit(NamedTuple):
    account: str
    day: date
    cents: int  # positive
    kind: str
    text: str
    foreign_cents: int
    source: int  # the position of its account among those given


def folded(text: str) -> str:
    """Capitals, digits and single blanks."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[A-Z0-9]+", plain.upper()))


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(w for w in folded(name).split() if len(w) > 2 and w not in _FILLERS)


def _once_each(accounts: Sequence[BankAccount]) -> Iterator[tuple[int, Movement]]:
    """Nothing identifies a movement. Two equal ones are both real if one statement has both."""
    seen: Counter[tuple[str, date, int]] = Counter()
    for source, account in enumerate(accounts):
        here: Counter[tuple[str, date, int]] = Counter()
        for movement in account.movements:
            here[mark := (account.number, movement.day, movement.cents)] += 1
            if here[mark] > seen[mark]:
                seen[mark] += 1
                yield source, movement


def to_explain(
    accounts: Sequence[BankAccount], own_name: str, payslips: Iterable[Entry]
) -> tuple[list[Debit], list[Debit]]:
    """The debits that may pay an invoice, in order: those that should, and those that need not."""
    movements = sorted(_once_each(accounts), key=lambda pair: (pair[1].day, pair[0]))
    credits: dict[int, list[tuple[str, Movement]]] = {}
    for source, movement in movements:
        if movement.cents > 0:
            credits.setdefault(movement.cents, []).append((accounts[source].number, movement))
    own = _Own(accounts, own_name, payslips)
    wanted: list[Debit] = []
    others: list[Debit] = []
    for source, m in movements:
        debit = Debit(
            accounts[source].number, m.day, -m.cents, m.kind, m.text, m.foreign_cents, source
        )
        if debit.cents > 0 and not _came_back(debit, credits.get(debit.cents, [])):
            text = folded(debit.text)
            needs_none = _needs_no_invoice(debit, text) or own.is_paid(debit, text)
            (others if needs_none else wanted).append(debit)
    return wanted, others


def _needs_no_invoice(debit: Debit, text: str) -> bool:
    if debit.kind in _NO_INVOICE:
        return True
    return bool(_NO_INVOICE_WORDS.search(text)) and not _INVOICE_WORDS.search(text)


def _came_back(debit: Debit, credits: list[tuple[str, Movement]]) -> bool:
    """It was returned, or went into another of the client's accounts. That uses up the credit."""
    for n, (account, credit) in enumerate(credits):
        days = (credit.day - debit.day).days
        if account == debit.account:
            undoes = credit.kind in _UNDONE or _UNDONE_WORDS.search(folded(credit.text))
            is_its_own = undoes and 0 <= days <= _RETURN_DAYS
        else:
            is_its_own = debit.kind not in ("03", _CARD) and 0 <= days <= _TRANSFER_DAYS
        if is_its_own:
            del credits[n]
            return True
    return False


class _Own:
    """The client itself and its employees, who send no invoice for what they are paid."""

    def __init__(
        self, accounts: Sequence[BankAccount], name: str, payslips: Iterable[Entry]
    ) -> None:
        self._numbers = {account.number[-10:] for account in accounts}
        self._names = {
            frozenset(name_words(each)) for each in (name, *(a.holder for a in accounts))
        }
        slips = list(payslips)
        self._employees = {frozenset(name_words(slip.name or "")) for slip in slips}
        self._pay: dict[int | None, list[str]] = {}
        for slip in slips:
            self._pay.setdefault(slip.total, []).append(slip.operation_date or "")

    def is_paid(self, debit: Debit, text: str) -> bool:
        if debit.kind in ("03", _CARD):
            return False
        digits, words = text.replace(" ", ""), set(name_words(text))
        if any(number in digits for number in self._numbers - {debit.account[-10:]}):
            return True
        # A transfer to a supplier may name the payer too, so the name must be all that it says.
        said = {word for word in words - _TRANSFER_WORDS if not word.isdigit()}
        if any(said and said <= name and len(said) >= min(2, len(name)) for name in self._names):
            return True
        if any(len(name & words) >= max(2, len(name) - 1) for name in self._employees):
            return True
        soonest = str(debit.day - timedelta(days=62))
        return any(soonest <= month <= str(debit.day) for month in self._pay.get(debit.cents, ()))


def days_not_covered(accounts: Iterable[BankAccount], period: Period) -> list[Period]:
    """For the statements of one account. A bank may leave out a weekend between two."""
    found, first = [], period.first
    for start, end in sorted((account.first, account.last) for account in accounts):
        found.append(Period(first, min(start - timedelta(days=1), period.last)))
        first = max(first, end + timedelta(days=1))
    return [gap for gap in (*found, Period(first, period.last)) if (gap.last - gap.first).days >= 4]
