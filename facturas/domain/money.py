"""Money is integer cents, and a rate is integer hundredths of a percent: 21 % is 2100."""

from decimal import ROUND_HALF_UP, Decimal

WHOLE = 10_000  # 100 %
# Keeps any sum of amounts inside SQLite's integers and exact in a JSON number.
LARGEST_AMOUNT = 10**13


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


def rate_text(rate: int) -> str:
    return f"{rate / 100:g}"


def plain(cents: int, mark: str = ".") -> str:
    """Two decimals and no thousands mark, as programs and spreadsheets read it."""
    return f"{'-' if cents < 0 else ''}{abs(cents) // 100}{mark}{abs(cents) % 100:02}"
