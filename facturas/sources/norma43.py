"""Norma 43 (AEB 43, Cuaderno 43): the statement that Spanish banks give for accounting programs.

Records have 80 characters. An account is a record 11, its movements (22, each with its text in
23 and its foreign amount in 24), and a record 33 with its sums.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from datetime import date

from charset_normalizer import CharsetMatch, from_bytes

from facturas.domain.bank import BankAccount, Movement
from facturas.sources.limits import MEGABYTE, Refused

MEGABYTES, MOVEMENTS = 20, 50_000
_WIDTH = 80
_EURO = ("978", "EUR", "000", "   ")
_ENCODINGS = ["utf_8", "utf_16", "latin_1", "cp850"]
Record = tuple[int, str]  # with its line's number


def accounts_in(data: bytes) -> tuple[BankAccount, ...]:
    if len(data) > MEGABYTES * MEGABYTE:
        raise Refused("bank_too_large", str(MEGABYTES))
    records = _records(_decoded(data))
    if not records or records[0][1][:2] not in ("00", "11"):
        raise Refused("bank_not_statement")
    if sum(record.startswith("22") for _, record in records) > MOVEMENTS:
        raise Refused("bank_too_many", f"{MOVEMENTS:,}")
    if not (accounts := tuple(map(_account, _blocks(records)))):
        raise Refused("bank_cut_short")
    return accounts


def _decoded(data: bytes) -> str:
    """The norm asks for code page 850, and most banks write Latin-1. Only the accents differ."""
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(max(found, key=_likeliness, default=""))


def _likeliness(match: CharsetMatch) -> tuple[bool, int, bool]:
    letters = sum(map(str(match).count, "ÑÁÉÍÓÚÇÜñáéíóúçüºª"))
    return match.encoding.startswith("utf"), letters, match.encoding == "latin_1"


def _records(text: str) -> list[Record]:
    """Editors trim the lines, DOS ends a file with Ctrl-Z, and a mainframe writes no line ends."""
    lines = re.split(r"\r*\n|\r", re.sub("[\0\x1a]", " ", text).replace("\ufeff", "").strip())
    if len(lines) == 1:
        lines = [lines[0][start : start + _WIDTH] for start in range(0, len(lines[0]), _WIDTH)]
    return [(n, line.ljust(_WIDTH)) for n, line in enumerate(lines, 1) if line.strip()]


def _blocks(records: list[Record]) -> Iterator[list[Record]]:
    """Each account's records. Several files may have been joined into one."""
    block: list[Record] = []
    for number, record in records:
        kind = record[:2]
        if kind in ("00", "88") and not block:
            continue
        if kind not in (("22", "23", "24", "33") if block else ("11",)):
            raise Refused("bank_damaged", str(number))
        block.append((number, record))
        if kind == "33":
            yield block
            block = []
    if block:
        raise Refused("bank_cut_short")


def _account(block: list[Record]) -> BankAccount:
    (number, head), *body, (last_line, foot) = block
    movements: list[Movement] = []
    try:
        first, last, opening = _day(head[20:26]), _day(head[26:32]), _signed(head[32:47])
        for number, record in body:  # noqa: B007 (the refusal names it)
            movements.append(
                _movement(record) if record[1] == "2" else _with(movements.pop(), record)
            )
        number = last_line
        stated = -_cents(foot[25:39]), _cents(foot[44:58]), _signed(foot[58:73])
    except (ValueError, IndexError):
        raise Refused("bank_damaged", str(number)) from None
    _check_sums(head[16:20], opening, movements, stated)
    days = [first, last, *(movement.day for movement in movements)]
    tidied = tuple([movement._replace(text=_tidy(movement.text)) for movement in movements])
    holder = _tidy(head[51:77])
    return BankAccount(head[2:20], holder, min(days), max(days), head[47:50] in _EURO, tidied)


def _check_sums(
    account: str, opening: int, movements: list[Movement], stated: tuple[int, int, int]
) -> None:
    debits = sum(movement.cents for movement in movements if movement.cents < 0)
    credits = sum(movement.cents for movement in movements if movement.cents > 0)
    if (closing := opening + debits + credits) != stated[2]:
        raise Refused("bank_balance", account, closing, stated[2])
    if (debits, credits) != stated[:2]:
        raise Refused("bank_sums", account)


def _movement(record: str) -> Movement:
    # The second reference is free text, and the only text at the lowest level of detail.
    reference = record[64:80] if re.search(r"[^\W\d]", record[64:80]) else ""
    return Movement(_day(record[10:16]), _signed(record[27:42]), record[22:24], "\n" + reference)


def _with(movement: Movement, record: str) -> Movement:
    if record.startswith("24"):
        return movement._replace(foreign_cents=_cents(record[7:21]))
    text, _, reference = movement.text.rpartition("\n")
    # A SEPA debit begins with its scheme, joined to the creditor's name.
    more = re.sub(r"^(?:CORE|COR1|B2B )", "", record[4:]) if record[2:4] == "01" else record[4:]
    return movement._replace(text=f"{text} {more}\n{reference}")


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _cents(field: str) -> int:
    if not re.fullmatch(r" *[0-9]+", field):
        raise ValueError(field)
    return int(field)


def _signed(field: str) -> int:
    """Its first digit is 1 for money out or owed, and 2 otherwise. A zero may have neither."""
    if (cents := _cents(field[1:])) and field[0] not in "12":
        raise ValueError(field)
    return -cents if field[0] == "1" else cents


def _day(field: str) -> date:
    return date(2000 + _cents(field[:2]), _cents(field[2:4]), _cents(field[4:]))
