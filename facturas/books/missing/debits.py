"""The debits of a client's bank statements that an invoice should explain."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from facturas.books.entry import Entry
from facturas.domain.bank import BankAccount, Movement
from facturas.domain.periods import Period

Reason = Literal["taxes", "social_security", "wages", "bank", "loan", "cash", "own", "returned"]
# By the banks' common codes.
_BY_CODE: dict[str, Reason] = {
    "05": "loan",
    **dict.fromkeys(("06", "07", "08", "09", "17"), "bank"),  # bills, securities, interest, fees
    "11": "cash",
    "15": "wages",  # with their social security
    "16": "taxes",  # stamp duty
    **dict.fromkeys(("14", "98"), "returned"),
}
_CARD, _UNDONE = "12", ("14", "98")


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.VERBOSE)


# These say what a debit is wherever they stand.
_ANYWHERE: dict[Reason, re.Pattern[str]] = {
    "social_security": _any_of(
        r"""T\ ?G\ ?S\ ?S | TESORERIA\ (?:GENERAL|GRAL) | SEG(?:URIDAD|UROS)?\ SOC(?:IAL|IALES)?
        | (?:CUOTA|R\ ?E|REGIMEN\ ESPECIAL)\ (?:DE\ )?AUTONOMOS?"""
    ),
    "taxes": _any_of(
        r"""A\ ?E\ ?A\ ?T | AGENCIA\ (?:ESTATAL|TRIBUTARIA) | TESORO\ PUBLICO | AUTOLIQUIDACION
        | HACIENDA\ (?:PUBLICA|FORAL|ESTATAL) | MOD(?:ELO)?\ ?(?:100|11[15]|123|13[01]|20[02]|30[39])
        | AYUNTAMIENTO | AYTO | AJUNTAMENT | IVTM"""
    ),
    "wages": _any_of("NOMINAS? | FINIQUITO | SALARIOS? | SUELDOS?"),
    "bank": _any_of(
        r"""(?:LIQUIDACION|LIQ|MANTENIMIENTO)\ (?:DEL?\ )?(?:CUENTA|CONTRATO)
        | CUOTA\ (?:ANUAL\ |DE\ )?TARJETA"""
    ),
    "own": _any_of(r"ENTRE\ CUENTAS | CUENTA\ PROPIA"),
    "loan": _any_of("PRESTAMO | HIPOTECA"),
    "cash": _any_of(r"(?:RETIRADA|DISPOSICION)\ (?:DE\ )?EFECTIVO"),
}
# These only before any name, since they may be part of one, or say what a supplier is paid for.
_FIRST: dict[Reason, re.Pattern[str]] = {
    "social_security": _any_of("COTIZACION(?:ES)?"),
    "taxes": _any_of(
        r"""IMPUESTOS? | HACIENDA$ | TRIBUTOS? | I\ ?R\ ?P\ ?F | DIPUTACION | RECAUDACION | IBI | IAE
        | EMBARGO"""
    ),
    "bank": _any_of(r"COMISION(?:ES)?(?!\ 0\ 00) | INTERESES"),
    "own": _any_of(r"TRASPASOS?(?!\ (?:DEL?\ )?(?:LOCAL|NEGOCIO|BAR|TIENDA|LICENCIA))"),
    "loan": _any_of("AMORTIZACION"),
    "cash": _any_of("CAJERO | REINTEGRO"),
}
_LEASE_WORDS = _any_of("LEASING | RENTING | ARRENDAMIENTO")  # coded as a loan, but invoiced
# An adviser's fee may mention wages or a tax, and a purchase by card its commission.
_INVOICE_WORDS = _any_of(
    r"""FACTURAS? | FRAS? | HONORARIOS | MINUTA | COMPRA | CONFECCION | ASESOR\w* | GESTORIA
    | CONSULTOR\w* | ABOGADOS? | GRADUADO | (?:GESTION|PROGRAMA|SOFTWARE)\ (?:DE\ )?NOMINAS"""
)
_UNDONE_WORDS = re.compile(r"\b(?:DEVOLUCION|DEVUELTO|ANULACION|RETROCESION)\b")
_TRANSFER_WORDS = frozenset(
    """TRANSFERENCIA TRANSFERENCIAS TRANSF TRF TRANS EMITIDA INMEDIATA REALIZADA ORDEN SEPA FAVOR
    BENEFICIARIO CONCEPTO PAGO BIZUM""".split()  # noqa: SIM905
)
# With those, all that a bank writes which is nobody's name.
_BANK_WORDS = _TRANSFER_WORDS | frozenset(
    """RECIBO RECIBOS ADEUDO CARGO CARGOS POR PARA CON DOMICILIACION DOMICILIADO CUOTA ABONO REMESA
    LIQUIDACION LIQ COBRO TARJETA TARJ EFECTIVO RETIRADA DISPOSICION DISP EXTRACCION DEBITO FACTURA
    FACTURAS FRA FRAS REF ONLINE INTERNET ORDINARIA NACIONAL PROVEEDOR PENDIENTES""".split()  # noqa: SIM905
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
    why: Reason | None = None  # it needs no invoice

    @property
    def is_by_card(self) -> bool:
        return self.kind == _CARD or "COMPRA TARJ" in folded(self.text)


def folded(text: str) -> str:
    """Capitals, digits and single blanks."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[A-Z0-9]+", plain.upper()))


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(w for w in folded(name).split() if len(w) > 2 and w not in _FILLERS)


def names_someone(text: str) -> bool:
    return any(word.isalpha() and word not in _BANK_WORDS for word in name_words(text))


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
    """The debits, in order: those that should pay an invoice, and the others, each with why."""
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
        if debit.cents > 0:
            text = folded(debit.text)
            why = _came_back(debit, credits.get(debit.cents, []))
            why = why or _needs_no_invoice(debit, text, own.words) or own.is_paid(debit, text)
            (others if why else wanted).append(debit._replace(why=why))
    return wanted, others


def _needs_no_invoice(debit: Debit, text: str, own_words: frozenset[str]) -> Reason | None:
    if _LEASE_WORDS.search(text):
        return None
    by_code = _BY_CODE.get(debit.kind)
    if own_words.issuperset(_INVOICE_WORDS.findall(text)):  # the client may be an adviser itself
        for why, words in _ANYWHERE.items():
            if words.search(text):
                return why
        for why, words in _FIRST.items():
            if (found := words.search(text)) and not names_someone(text[: found.start()]):
                return why
    return by_code


def _came_back(debit: Debit, credits: list[tuple[str, Movement]]) -> Reason | None:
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
            return "returned" if account == debit.account else "own"
    return None


class _Own:
    """The client itself and its employees, who send no invoice for what they are paid."""

    def __init__(
        self, accounts: Sequence[BankAccount], name: str, payslips: Iterable[Entry]
    ) -> None:
        self._numbers = {account.number[-10:] for account in accounts}
        self._names = {
            frozenset(name_words(each)) for each in (name, *(a.holder for a in accounts))
        }
        self.words = frozenset(word for name in self._names for word in name)
        slips = list(payslips)
        self._employees = {frozenset(name_words(slip.name or "")) for slip in slips}
        self._pay: dict[int | None, list[str]] = {}
        for slip in slips:
            self._pay.setdefault(slip.total, []).append(slip.operation_date or "")

    def is_paid(self, debit: Debit, text: str) -> Reason | None:
        if debit.kind in ("03", _CARD):
            return None
        digits, words = text.replace(" ", ""), set(name_words(text))
        if any(number in digits for number in self._numbers - {debit.account[-10:]}):
            return "own"
        # A transfer to a supplier may name the payer too, so the name must be all that it says.
        said = {word for word in words - _TRANSFER_WORDS if not word.isdigit()}
        if any(said and said <= name and len(said) >= min(2, len(name)) for name in self._names):
            return "own"
        if any(len(name & words) >= max(2, len(name) - 1) for name in self._employees):
            return "wages"
        soonest = str(debit.day - timedelta(days=62))
        months = self._pay.get(debit.cents, ())
        return "wages" if any(soonest <= month <= str(debit.day) for month in months) else None


def days_not_covered(accounts: Iterable[BankAccount], period: Period) -> list[Period]:
    """For the statements of one account. A bank may leave out a weekend between two."""
    found, first = [], period.first
    for start, end in sorted((account.first, account.last) for account in accounts):
        found.append(Period(first, min(start - timedelta(days=1), period.last)))
        first = max(first, end + timedelta(days=1))
    return [gap for gap in (*found, Period(first, period.last)) if (gap.last - gap.first).days >= 4]
