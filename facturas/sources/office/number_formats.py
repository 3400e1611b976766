"""A cell's value as its number format prints it on a Spanish computer."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_ACCOUNTING = "#,##0.00 €;-#,##0.00 €"
# The formats that a file names by number alone. Their dates and currency are the computer's.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    49: "@",
    **dict.fromkeys((5, 6, 42), "#,##0 €;-#,##0 €"),
    **dict.fromkeys((7, 8, 44), _ACCOUNTING),
    14: "dd/mm/yyyy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    22: "dd/mm/yyyy h:mm",
    18: "h:mm",
    19: "h:mm:ss",
    20: "h:mm",
    21: "h:mm:ss",
    45: "mm:ss",
    46: "h:mm:ss",
    **dict.fromkeys((37, 38, 41), "#,##0"),
    **dict.fromkeys((39, 40, 43), "#,##0.00"),
}
_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
_DAYS = "lunes martes miércoles jueves viernes sábado domingo"
_LONG_DATE = 'dddd", "d" de "mmmm" de "yyyy'
_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[+-]0+|y+|m+|d+|h+|s+|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_DIGITS = ("0", "#", "?")
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def printed(value: float | str, code: str, from_1904: bool = False) -> str:
    sections = _sections(code[:255] or "General")
    if isinstance(value, str):
        tokens = sections[3] if len(sections) > 3 else sections[0] if "@" in sections[0] else ["@"]
        return "".join(value if token == "@" else _literal(token) for token in tokens)
    tokens, signed = _section_for(value, sections)
    if any(token[0].lower() in "ymdhs" for token in tokens):
        return _moment(value, tokens, from_1904)
    number = Decimal(f"{abs(value):.15g}")  # Excel keeps 15 digits, so 1.005 rounds up
    text = _number(number, tokens).strip()
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text) else text


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    if "[$-f800]" in code.lower() or "sysdate" in code:
        code = _LONG_DATE
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """And whether a minus has to be added, which it also has if only a colour would show it."""
    numeric = [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]
    if any(_CONDITION.fullmatch(token) for tokens in numeric for token in tokens):
        chosen = next((tokens for tokens in numeric if _admits(tokens, value)), numeric[-1])
    elif value < 0 and len(numeric) > 1:
        chosen = numeric[1]
    else:
        chosen = numeric[2] if not value and len(numeric) > 2 else numeric[0]
    shows_sign = chosen is not numeric[0] and {"-", "("} & set("".join(map(_literal, chosen)))
    return chosen, not shows_sign


def _admits(tokens: list[str], value: float) -> bool:
    for found in filter(None, map(_CONDITION.fullmatch, tokens)):
        limit = float(found[2])
        return ("<" if value < limit else ">" if value > limit else "=") in found[1]
    return True


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in '"\\':
        return token[1:-1] if token[0] == '"' else token[1]
    if len(token) > 1 and token[0] in "[_*":  # a colour, a blank, or what fills the cell
        return "" if token[0] == "[" else " "
    return token


def _number(number: Decimal, tokens: list[str]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    general = format(Context(prec=11, rounding=ROUND_HALF_UP).normalize(number), "f")
    general = (str(int(number)) if number >= 10**11 else general).replace(".", ",")
    if not places:
        return "".join(general if t.lower() == "general" else _literal(t) for t in tokens)
    if ("/" in tokens and "?" in tokens) or any(t[:2].lower() in ("e+", "e-") for t in tokens):
        return general
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_places, decimal_places = (
        [i for i in places if i < point],
        [i for i in places if i > point],
    )
    commas = [index for index, token in enumerate(tokens) if token == "," and index > places[0]]
    grouped = any(index < max(whole_places, default=0) for index in commas)
    number = number.scaleb(2 * tokens.count("%") - 3 * sum(i > places[-1] for i in commas))
    rounded = _WIDE.quantize(number, Decimal(1).scaleb(-len(decimal_places)))
    whole, _, decimals = format(rounded, "f").partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[index] == "0" for index in whole_places))
    decimals = decimals.rstrip("0").ljust(sum(tokens[i] == "0" for i in decimal_places), "0")
    shown = ["" if i in places or i in commas else _literal(t) for i, t in enumerate(tokens)]
    if grouped:
        shown[whole_places[0]] = re.sub(r"(?<=\d)(?=(\d{3})+$)", ".", whole)
    else:  # other characters may stand between the digits, as in 0000"/"00
        for index in reversed(whole_places):
            cut = 0 if index == whole_places[0] else max(len(whole) - 1, 0)
            shown[index], whole = whole[cut:], whole[:cut]
    if point < len(tokens):
        shown[point] = ("" if whole_places else whole) + (f",{decimals}" if decimals else "")
    return "".join(shown)


def _moment(serial: float, tokens: list[str], from_1904: bool) -> str:
    if not 0 <= serial < 2_900_000:
        return "###"
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    moment = epoch + timedelta(seconds=round(serial * 86400))
    codes = {i: token.lower() for i, token in enumerate(tokens) if token[0].lower() in "ymdhs"}
    order = list(codes)
    for before, index, after in zip([-1, *order], order, [*order[1:], -1], strict=False):
        beside_time = codes.get(before, " ")[0] == "h" or codes.get(after, " ")[0] == "s"
        if codes[index] in ("m", "mm") and beside_time:
            codes[index] = "nn"
    # The reader takes 07/03 for the 7th of March, so the day goes first, and a year that leads is whole.
    numeric = [i for i in order if codes[i] in ("d", "dd", "m", "mm") or codes[i][0] == "y"]
    if (kinds := "".join(codes[index][0] for index in numeric)) == "mdy":
        codes[numeric[0]], codes[numeric[1]] = codes[numeric[1]], codes[numeric[0]]
    elif kinds == "ymd":
        codes[numeric[0]] = "yyyy"
    return "".join(
        _part(moment, codes[index]) if index in codes else _literal(token)
        for index, token in enumerate(tokens)
        if token.lower() not in ("am/pm", "a/p")
    )


def _part(moment: datetime, code: str) -> str:
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) < 3 else 0 :]
    if code[0] in "md" and len(code) > 2:
        month, day = _MONTHS.split()[moment.month - 1], _DAYS.split()[moment.weekday()]
        return (month if code[0] == "m" else day)[: 3 if len(code) == 3 else None]
    values = {"m": moment.month, "d": moment.day, "h": moment.hour, "n": moment.minute}
    return str((values | {"s": moment.second})[code[0]]).zfill(min(len(code), 2))
