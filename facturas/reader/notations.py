"""How values are written: amounts, rates, dates, times, page markers and tax ids.

The patterns never describe a value's surroundings. Every repeat is bounded, so that matching
takes linear time. The text is already folded.
"""

import re
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from facturas.domain.money import divide
from facturas.domain.periods import YEARS

_SIGNS = {
    "€": "EUR",
    "euros": "EUR",
    "euro": "EUR",
    "$": "USD",
    "us$": "USD",
    "£": "GBP",
    "ca$": "CAD",
    "can$": "CAD",
    "au$": "AUD",
    "a$": "AUD",
    "nz$": "NZD",
    "mx$": "MXN",
    "r$": "BRL",
    "hk$": "HKD",
    "rmb": "CNY",
    "₹": "INR",
}
CURRENCIES = _SIGNS | {
    code.lower(): code
    for code in (
        *("EUR", "USD", "GBP", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "CAD", "AUD"),
        *("JPY", "CNY", "MXN", "PEN", "CLP", "ARS", "BRL", "INR", "HKD", "SGD", "AED"),
        *("NZD", "ZAR", "KRW", "ILS", "ISK", "THB", "MYR", "IDR", "UYU", "COP"),
    )
}
# Those that cannot be taken for a word when they stand alone, as in `TOTAL USD`.
CURRENCY_CODES = frozenset({"eur", "euro", "euros", "usd", "gbp", "chf", "dkk", "pln", "mxn"})
_CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))

_SPANISH_ID = (
    r"(?:es[ -]?)?(?:(?<![cn]\.i\.)(?<![cn]\. i\. )[abcdefghjnpqrsuvw][-./ ]{0,3}\d(?:[-./ ]?\d){6}[-./ ]?[0-9a-j]"
    r"|[xyzklm][-. ]?\d(?:\.?\d){6,7}[-. ]?[a-z]|\d{1,2}[. ]?\d{3}[. ]?\d{3}[-./ ]{0,3}[a-z])"
)
_FOREIGN_ID = (
    r"(?:at ?u|dk|fi|hu|lu|mt|si)[ -]?\d(?:[ .]?\d){7}"
    r"|(?:de|ee|el|gr|pt|eu|gb|xi)[ -]?\d(?:[ .]?\d){8}"
    r"|(?:be|pl|sk|bg)[ -]?\d(?:[ .-]?\d){8,9}|(?:it|hr|lv)[ -]?\d(?: ?\d){10}"
    r"|(?:se|lt|cz|ro)[ -]?\d{6,12}|fr ?[0-9a-z]{2}(?: ?\d){9}|cy ?\d{8}[a-z]"
    r"|nl ?\d(?:[ .]?\d){8}[ .]?b ?\d\d|ie[ -]?\d[0-9a-z+*]\d{5} ?[a-z]{1,2}"
    r"|che[ -]?\d{3}\.?\d{3}\.?\d{3}|no ?\d{9} ?mva"
)
# A scanner's text layer leaves a blank after the marks, hence the optional ones.
_FIGURE = (
    r"\d{1,3}(?:\. ?\d{3}){1,4}(?:,\d{3,8}|[,'] ?\d{2})|\d{1,3}(?:[,']\d{3}){1,4}\.\d{1,8}"
    r"|(?P<spaced>\d{1,3}(?: \d{3}){1,3}[.,]\d{2,3})"
    r"|\d{1,3}(?:\.\d{3}){1,4}(?:,\d)?|\d{1,3}(?:,\d{3}){1,4}"
    r"|\d{1,11}(?:[.,]\d{3,10}|[.,'] ?\d{2}|[.,]\d)?"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3}){0,3}")
_NO_DIGIT = re.compile(r"\D")
_DECIMALS = re.compile(r"([.,']) ?(\d{1,10})$")
_UNIT = re.compile(r" ?(?:kwh?|kvarh|kgs?|kms?|m[23]|lts?|litros|dias|horas|uds?)\b| ?/ ?[a-z]")


def value_pattern(months: Mapping[str, int]) -> re.Pattern[str]:
    """The lookaheads before a month and a code only spare trying every plain word as one."""
    month = "|".join(sorted(months, key=len, reverse=True))
    return re.compile(
        rf"""(?:(?<![a-z0-9])|(?<=[cn]if)|(?<=[/.-]20\d\d)(?=\d\d:\d\d))(?:
        (?P<iban>[a-z]{{2}}\d\d(?:[ -]?[0-9*x]{{4}}){{4,7}}(?:[ -]?\d{{1,3}})?(?![0-9]))
        |(?P<tax_id>(?:{_SPANISH_ID}|{_FOREIGN_ID})(?![a-z0-9]|[/,-]\d))
        |(?P<date>(?:\d{{1,2}}(?P<mark>[/.-])\d{{1,2}}(?P=mark)(?:\d{{4}}|\d\d)
            |\d{{1,2}} ?[/-] ?\d{{1,2}} ?[/-] ?\d{{4}}
            |\d{{4}}[/.-]\d{{1,2}}[/.-]\d{{1,2}}
            |\d{{1,2}}(?:st|nd|rd|th|er|o)?[ ./-]{{0,2}}(?:de |d'|of )?(?:{month})[ ,./'-]{{0,2}}
                (?:del? )?(?:2\.?\d{{3}}|\d\d)
            |(?=\S{{1,20}} \d)(?:{month})\.? \d{{1,2}}(?:st|nd|rd|th)?,? \d{{4}}
            |\d{{4}}(?:e?ko)? (?:{month}) \d{{1,2}}(?:a|an|ean)?)
            (?:(?![0-9]|[/,.]\d)|(?<=\d{{4}})(?=\d\d:\d\d)))
        |(?P<time>(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?(?: ?[ap]m| ?h)?(?![a-z0-9]|[/:-]\d))
        |(?P<page>(?:[1-9] ?/ ?[1-9]|\d\d? (?:de|of|von|di|sur) \d\d?)(?![a-z0-9]| ?[/.,-] ?\d| de ))
        |(?P<percent>\d{{1,3}}(?:[.,'] ?\d{{1,8}})? ?%|%\d{{1,2}}(?:,\d\d?)?(?![0-9.,]))
        |(?P<amount>(?P<minus>(?:^|(?<=[:=(]\s)|(?<=%\s)(?!-\s))-\s?|-(?=\S))?
            (?:(?P<before>{_CURRENCY})\s?(?P<minus_inside>-\s?)?)?
            (?P<figure>{_FIGURE})(?P<minus_after>-(?![a-z0-9])|(?<=[.,]\d\d) ?cr\b\.?)?
            (?:\s?(?P<after>{_CURRENCY})(?P<minus_last>-$| ?cr\b)?(?![a-z0-9])
                |(?![a-z0-9%]|[/.,:'-]\d|[/-][a-z])))
        |(?P<code>(?=[a-z/_-]{{0,52}}\d)(?:[a-z]{{1,12}}[/_-]?){{0,4}}\d(?:[a-z0-9]|[/.,_-](?=[a-z0-9])){{0,60}})
        )|(?P<glued_percent>(?<=[a-z])\d{{1,2}}(?:[.,]\d\d?)?\s?%)""".replace("\n", "")
        .replace("        ", "")
        .replace("    ", "")
    )


WEB_ADDRESS = re.compile(
    r"(?<![a-z0-9._-])(?:[a-z0-9._-]{1,64}@|https?://|www\.)([a-z0-9._-]{1,80})\S{0,200}"
)
# An invoice number: up to two short series in capitals, then a code, perhaps in spaced pieces.
_PIECE = r"[^\W_](?:[^\W_]|[/._#()-]{1,3}(?=[^\W_])){0,59}"
DOCUMENT_NUMBER = re.compile(
    rf"(?:[A-Z]{{1,4}}(?: ?[/-] ?| )){{0,2}}(?=\S{{0,30}}\d){_PIECE}"
    rf"(?:(?: ?/ ?| ?- ?)(?:(?=\S{{0,9}}\d){_PIECE}|[A-Z]{{1,3}}\b)| \d[\d/-]{{0,11}}(?=$| \d)){{0,3}}"
)
# How a line may end in the middle of a tax id, a number or a date, and how the next goes on.
_WRAPPED = (
    (r"(?<![^\W_])[A-Z]-", re.compile(r"\d\d\.?\d{3}\.?\d\d[0-9A-J]")),
    (r"\d[/-]", re.compile(r"\d[\d/-]{0,11}$")),
    (
        r"\d de|\d (?:de )?[^\W\d]{3,10}(?: del?)?",
        re.compile(r"(?:[^\W\d]{4,10} )?(?:del? )?20\d\d(?![\d/.,-]\d|\d)"),
    ),
)
_CUT_SHORT = re.compile(r"(?=[A-Z\d])(?:" + "|".join(f"({end})" for end, _ in _WRAPPED) + ")$")
PROFORMA_NUMBER = re.compile(r"(?:PF|FPF|FPRO|PROF)(?![A-Z])", re.IGNORECASE)
# How a sheet of takings opens: with its name, or with columns by day, month or quarter.
TAKINGS = re.compile(
    r"recaudaci[oó]n?\b(?! (?:municipal|ejecutiva|voluntaria|provincial|tributaria|de tributos))"
    r"|(?:cierre|hoja|arqueo|libro|resumen) de (?:caja|ventas)|(?:informe|cierre) z\b"
    r"|(?:caja|ventas|ingresos) (?:diari|del (?:d[ií]a|mes|trimestre|[1-4])|[1-4][tº])"
    r"|(?:mes|d[ií]a|trimestre) .{0,40}\b(?:efectivo|iva|ventas)\b.{0,40}\btotal",
    re.IGNORECASE,
)
SERIES = re.compile(r"[A-Z0-9][A-Z0-9/-]{0,9}(?![^\W_])")
IBAN = re.compile(r"IBAN|\bES\d\d(?: ?\d{4}){5}")
TELEPHONE = re.compile(r"(?:\+34 ?)?[6-9]\d(?:[ .]?\d){7}")
POSTCODE = re.compile(r"(?<![\d/.,])\d{5}(?![\d/.]\d|\d)")
SERIAL = re.compile(r"[A-Z]{1,12}[/-]?\d{2,4}[/-]\d{2,8}")


def awaited_after(line: str) -> re.Pattern[str] | None:
    """How the next line must start, if this one ends in the middle of a value."""
    if line[-1:] not in "-/" and (" " not in line or line[-1].isdecimal()):
        return None
    cut = _CUT_SHORT.search(line, len(line) - 24)
    return _WRAPPED[(cut.lastindex or 1) - 1][1] if cut else None


class Amount(NamedTuple):
    cents: int = 0  # rounded, if it has more than two decimals
    places: int = 0  # decimals printed
    mark: str = ""  # the decimal mark that it shows its document to use
    currency: str | None = None
    is_money: bool = False  # by its own shape; a caption can make money of any other figure
    has_unit: bool = False  # a quantity or a unit price
    # `2 150,00` may also be a quantity and a price: the 2 as hundredths, and the 150,00.
    pieces: tuple[int, int] | None = None
    # In `12,300` the separator may mark thousands or decimals. It is kept until that is settled.
    open_mark: str = ""

    def as_decimals(self) -> "Amount":
        """`12,300` as twelve and three tenths."""
        exact = self.cents % 1000 == 0 and not self.has_unit
        return self._replace(cents=divide(self.cents, 1000), places=3, is_money=exact)


def amount_of(found: re.Match[str]) -> Amount:
    figure = found["figure"]
    digits, places, mark, open_mark = int(_NO_DIGIT.sub("", figure)), 0, "", ""
    if grouped := _THOUSANDS.fullmatch(figure):
        open_mark = grouped[1] if len(figure) < 8 else ""
    elif decimals := _DECIMALS.search(figure):
        mark, places = decimals[1].replace("'", ","), len(decimals[2])
    cents = divide(digits * 100, 10**places)
    pieces = None
    if found["spaced"]:
        head, tail = figure.split(" ", 1)
        pieces = int(head) * 100, divide(int(re.sub(r"\D", "", tail)) * 100, 10**places)
    if any(found.group("minus", "minus_inside", "minus_after", "minus_last")):
        cents = -cents
    currency = CURRENCIES.get(found["after"] or found["before"])
    has_unit = bool(places or open_mark) and bool(_UNIT.match(found.string, found.end()))
    whole_cents = places in (1, 2) or (places == 3 and figure.endswith("0"))
    is_money = (whole_cents or (bool(currency) and not places)) and not has_unit
    return Amount(cents, places, mark, currency, is_money, has_unit, pieces, open_mark)


def is_page_marker(text: str) -> bool:
    page, pages = map(int, re.findall(r"\d+", text))
    return 0 < page <= pages


def percent_in(text: str) -> int:
    return round(float(re.sub(r"[,']", ".", re.sub(r"[% ]", "", text))) * 100)


class Day(NamedTuple):
    """A date as read in Europe, and as read in the United States. Either may be impossible."""

    day_first: date | None = None
    month_first: date | None = None


def day_of(text: str, months: Mapping[str, int]) -> Day | None:
    numbers = re.findall(r"\d+", re.sub(r"(?<=[ -]2)\.(?=\d{3}$)", "", text))
    named = [months[word] for word in re.findall(r"[a-z]+", text) if word in months]
    if len(numbers[0]) == 4:
        numbers.reverse()
        named = named or [int(numbers[1])]
    first, year = int(numbers[0]), int(numbers[-1])
    year += 2000 if year < 100 else 0
    if named:
        day = Day(_date(year, named[0], first), None)
    elif len(numbers) == 3:
        day = Day(_date(year, int(numbers[1]), first), _date(year, first, int(numbers[1])))
    else:
        return None
    return day if any(day) else None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in YEARS else None
    except ValueError:
        return None
