"""An invoice in another currency, in euros (LIVA 79.Once).

A rate that a person gave comes first, then the euro amounts that the invoice prints, and then the
ECB's rate of the day on which it accrued.
"""

from dataclasses import replace
from datetime import date, timedelta
from fractions import Fraction
from typing import Literal, NamedTuple

from facturas.domain.checks import expected_total
from facturas.domain.errors import FieldError, Sentence, UsageError
from facturas.domain.exchange_rates import ExchangeRates, Quote
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import Invoice
from facturas.domain.money import divide

Source = Literal["given", "printed", "ecb"]
# How far a seller's own rate may lie from the ECB's: that of the day, or else the nearest known.
_SPREAD, _DRIFT = Fraction(6, 100), Fraction(15, 100)
_RECENT = timedelta(days=120)
# Of the currencies that the ECB does not quote, these alone are worth more than a euro.
_ABOVE_THE_EURO = frozenset({"KWD", "BHD", "OMR", "JOD", "GIP", "FKP", "SHP", "KYD"})


class Conversion(NamedTuple):
    """An entry stores it as text. With only its currency, the invoice could not be converted."""

    currency: str
    source: Source | Literal[""] = ""
    rate: str = ""  # units of the currency for one euro
    day: str = ""  # of the ECB's rate

    def __str__(self) -> str:
        return "|".join(self)

    @classmethod
    def parse(cls, text: str) -> "Conversion":
        return cls._make(text.rsplit("|", 3))


class Exchanged(NamedTuple):
    invoice: Invoice  # in euros, unless it waits
    conversion: Conversion
    waits: Finding | None = None


def to_euros(invoice: Invoice, given: str | None, rates: ExchangeRates | None) -> Exchanged:
    """With no `rates`, it was read by a release that did not look for its euro amounts."""
    currency, day = invoice.currency, invoice.operation_date or invoice.issue_date

    def waiting(why: Finding) -> Exchanged:
        return Exchanged(invoice, Conversion(currency), why)

    if given:
        return Exchanged(_at(invoice, Fraction(given)), Conversion(currency, "given", given))
    if not rates:
        return waiting(failed("currency", "rate_after_reindex"))
    if not day:
        return waiting(failed("currency", "date_missing"))
    quote = rates.in_force(currency, day)
    if printed := _printed(invoice, quote or rates.nearest(currency, day), bool(quote)):
        euros, rate = _as_printed(invoice, printed, quote)
        return Exchanged(euros, Conversion(currency, "printed", f"{float(rate):.6g}"))
    if stray := next((cents for name, cents in invoice.printed_euros if name == "total"), None):
        return waiting(failed("currency", "euros_disagree", currency, stray))
    if not quote:
        return waiting(_why_no_rate(currency, day, rates))
    conversion = Conversion(currency, "ecb", quote.rate, str(quote.day))
    return Exchanged(_at(invoice, Fraction(quote.rate)), conversion)


def _why_no_rate(currency: str, day: date, rates: ExchangeRates) -> Finding:
    if rates.covers(day) or not rates.nearest(currency, day):
        return failed("currency", "rate_not_quoted", currency, str(day))
    if rates.files.unreadable:
        return failed("currency", "rates_unreadable", str(day), rates.files.unreadable[0])
    if day > rates.last_day:
        return failed("currency", "rates_end", str(day), str(rates.last_day))
    return failed("currency", "rates_gap", str(day))


def _euros(cents: int, rate: Fraction) -> int:
    return divide(cents * rate.denominator, rate.numerator)


def _at(invoice: Invoice, rate: Fraction) -> Invoice:
    """Each amount is rounded by itself, and the total is their sum."""

    def euros(cents: int | None) -> int | None:
        return cents and _euros(cents, rate)

    lines = tuple(
        replace(
            line,
            base=euros(line.base),
            amount=_euros(line.amount, rate),
            surcharge=_euros(line.surcharge, rate),
        )
        for line in invoice.vat
    )
    original = invoice.corrects
    converted = replace(
        invoice,
        currency="EUR",
        vat=lines,
        stated_vat_total=euros(invoice.stated_vat_total),
        irpf_base=euros(invoice.irpf_base),
        irpf=_euros(invoice.irpf, rate),
        other=_euros(invoice.other, rate),
        total=euros(invoice.total),
        corrects=original and replace(original, base=euros(original.base), vat=euros(original.vat)),
    )
    adds_up = invoice.total is not None and invoice.total == expected_total(invoice)
    return replace(converted, total=expected_total(converted)) if adds_up else converted


def _sums(invoice: Invoice) -> dict[str, int]:
    """Those that an invoice may repeat in euros. A base that equals the total is the total."""
    base = None if invoice.base == invoice.total else invoice.base
    sums = {"base": base, "total": invoice.total, "vat": invoice.vat_total}
    return {name: cents for name, cents in sums.items() if cents}


def _printed(invoice: Invoice, known: Quote | None, of_its_day: bool) -> dict[str, int]:
    """Which of the page's euro amounts are its base, its total and its IVA, with their signs.

    Each is known by its size at the ECB's rate. With no such rate, only a caption can tell.
    """
    sums, found = _sums(invoice), []
    for caption, cents in invoice.printed_euros if sums else ():
        if not known:
            name = "total" if caption == "base" and caption not in sums else caption
            found += [(False, 0, name, cents)] if name in sums else []
            continue
        expected = {name: abs(_euros(own, Fraction(known.rate))) for name, own in sums.items()}
        gaps = {name: abs(cents - euros) for name, euros in expected.items()}
        near = [n for n in gaps if gaps[n] <= expected[n] * (_SPREAD if of_its_day else _DRIFT) + 1]
        if near:
            name = caption if caption in near else min(near, key=gaps.__getitem__)
            found.append((not caption, gaps[name], name, cents))
    best_last = sorted(found, reverse=True)
    return {name: cents if sums[name] > 0 else -cents for _, _, name, cents in best_last}


def _as_printed(
    invoice: Invoice, printed: dict[str, int], quote: Quote | None
) -> tuple[Invoice, Fraction]:
    """The IVA is always the printed one. What is not printed follows at the same rate."""
    sums = _sums(invoice)
    implied = {name: Fraction(sums[name], cents) for name, cents in printed.items()}
    # The larger the amount, the more exactly it shows the rate.
    offers = [implied.get("base"), implied.get("total"), quote and Fraction(quote.rate)]

    def fits(name: str, rate: Fraction) -> bool:
        return name in printed and abs(_euros(sums[name], rate) - printed[name]) <= len(invoice.vat)

    fitting = (r for r in offers if r and ("vat" not in printed or fits("vat", r)))
    rate = next(fitting, None) or implied["vat"]
    euros = _at(invoice, rate)
    if euros.base is None or euros.total is None:
        return euros, rate
    base = printed["base"] if fits("base", rate) else euros.base
    vat = printed.get("vat", euros.vat_total)
    rest = euros.total - euros.base - euros.vat_total
    if fits("total", rate):  # the odd cent goes to what is not printed
        if "base" not in printed:
            base = printed["total"] - vat - rest
        elif vat and "vat" not in printed:
            vat = printed["total"] - base - rest
    lines = list(euros.vat)
    n = max(range(len(lines)), key=lambda n: (abs(lines[n].amount), abs(lines[n].base or 0)))
    lines[n] = replace(
        lines[n],
        base=(lines[n].base or 0) + base - euros.base,
        amount=lines[n].amount + vat - euros.vat_total,
    )
    return replace(euros, vat=tuple(lines), total=base + vat + rest), rate


def check_given(invoice: Invoice, given: str, rates: ExchangeRates) -> None:
    """Refuses a rate that is upside down, or too far from the ECB's to be anything but a slip."""
    currency, rate = invoice.currency, Fraction(given)

    def refuse(message: Sentence, says: str) -> FieldError:
        return FieldError("exchange_rate", UsageError(message, says))

    if currency == "EUR":
        raise refuse(
            Sentence("this invoice is in euros. If it is not, set currency too."), "bad_in_euros"
        )
    way_round = Sentence(
        "Give how many {currency} one euro buys, as the ECB does.", currency=currency
    )
    upside_down = Sentence(
        "{given} looks upside down. {way_round} Did you mean {inverse:.5g}?",
        given=given,
        way_round=way_round,
        inverse=float(1 / rate),
    )
    day = invoice.operation_date or invoice.issue_date or rates.last_day
    if not (known := rates.nearest(currency, day)):
        if (rate < 1) != (currency in _ABOVE_THE_EURO) and _apart(rate, Fraction(1)) > _DRIFT:
            raise refuse(upside_down, "bad_upside_down")
        return
    off, inverted = (_apart(each, Fraction(known.rate)) for each in (rate, 1 / rate))
    if off > _SPREAD and inverted < min(off, _DRIFT):
        raise refuse(upside_down, "bad_upside_down")
    if off > (2 * _DRIFT if abs(day - known.day) <= _RECENT else 4):
        raise refuse(
            Sentence(
                "{given} is far from the ECB's {rate} of {day}. {way_round}",
                given=given,
                rate=known.rate,
                day=known.day,
                way_round=way_round,
            ),
            "bad_far_rate",
        )


def _apart(one: Fraction, other: Fraction) -> Fraction:
    return max(one, other) / min(one, other) - 1
