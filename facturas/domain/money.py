"""Money is integer cents, and a rate is integer hundredths of a percent: 21 % is 2100."""

import re
from decimal import ROUND_HALF_UP, Decimal

from facturas.domain.errors import UsageError

WHOLE = 10_000  # 100 %
# Keeps any sum of amounts inside SQLite's integers and exact in a JSON number.
LARGEST_AMOUNT = 10**13
# 1.250,00 and 1.250 as in Spain; 1250.00 and 1,250.00 as programs write them.
_TYPED = re.compile(
    r"(?P<sign>[-+]?)(?:(?P<spanish>[1-9]\d{0,2}(?:\.\d{3}){1,3}|\d{1,11})(?:,(?P<a>\d\d?))?"
    r"|(?P<english>\d{1,3}(?:,\d{3}){1,3}|\d{1,11})\.(?P<b>\d\d?))",
    re.ASCII,
)
_EXCHANGE_RATE = re.compile(
    r"(?P<whole>\d{1,7}|\d{1,3}(?:\.\d{3}(?=,)|,\d{3}(?=\.)))(?:[.,](?P<decimals>\d{1,16}))?",
    re.ASCII,
)


def divide(numerator: int, denominator: int) -> int:
    """The nearest integer, halves away from zero (Ley 46/1998 art. 11)."""
    size = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return size if (numerator < 0) == (denominator < 0) else -size


def percent_of(cents: int, rate: int) -> int:
    return divide(cents * rate, WHOLE)


def net_of(gross: int, rate: int) -> int:
    """The base inside a price that includes the tax."""
    return divide(gross * WHOLE, WHOLE + rate)


def hundredths(value: Decimal) -> int:
    """Euros as cents, or a percentage as a rate."""
    return int((value * 100).to_integral_value(ROUND_HALF_UP))


def as_typed(value: object) -> str:
    """A JSON value as text to parse.

    A float with over two decimals gets six, so that it is refused: `21.005` would be read as
    twenty-one thousand and five.
    """
    if isinstance(value, float) and round(value, 2) != round(value, 6):
        return f"{value:.6f}"
    return "" if value is None else str(round(value, 2) if isinstance(value, float) else value)


def parse_amount(typed: str) -> int:
    found = _TYPED.fullmatch(re.sub(r"\s|€|EUR", "", typed).replace("−", "-").replace("'", ","))
    if not found:
        raise UsageError(
            "{typed!r} is not an amount. Write it as 1.250,00 or 1250.00.",
            "bad_amount",
            typed=typed,
        )
    whole = int(re.sub(r"\D", "", found["spanish"] or found["english"]))
    cents = whole * 100 + int((found["a"] or found["b"] or "").ljust(2, "0"))
    return -cents if found["sign"] == "-" else cents


def parse_percent(typed: str) -> int:
    found = re.fullmatch(r"(\d{1,3}(?:[.,]\d\d?)?) ?%?", typed.strip(), re.ASCII)
    if not found or (rate := hundredths(Decimal(found[1].replace(",", ".")))) > WHOLE:
        raise UsageError("{typed!r} is not a percentage from 0 to 100.", "bad_percent", typed=typed)
    return rate


def parse_exchange_rate(typed: str) -> str:
    """As a plain decimal. A single mark, of either kind, is the decimal one."""
    found = _EXCHANGE_RATE.fullmatch(typed.strip())
    whole = re.sub(r"\D", "", found["whole"]) if found else "0"
    if not found or not (rate := Decimal(f"{whole}.{found['decimals'] or 0}")):
        raise UsageError(
            "{typed!r} is not an exchange rate. Write how much of the currency one euro buys, "
            "as the ECB does: 1.1721 for dollars.",
            "bad_exchange_rate",
            typed=typed,
        )
    return f"{rate.normalize():f}"


def rate_text(rate: int) -> str:
    return f"{rate / 100:g}"


def plain(cents: int, mark: str = ".") -> str:
    """Two decimals and no thousands mark, as programs and spreadsheets read it."""
    return f"{'-' if cents < 0 else ''}{abs(cents) // 100}{mark}{abs(cents) % 100:02}"
