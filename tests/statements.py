"""Norma 43 statements, written by position as a bank would."""

from datetime import date
from typing import NamedTuple

ACCOUNT, SAVINGS = "999900010000001234", "999900010000005678"


class Move(NamedTuple):
    day: str
    cents: int  # negative for a debit
    text: str = ""
    kind: str = "03"
    foreign: int = 0


def _day(iso):
    return f"{date.fromisoformat(iso):%y%m%d}"


def _signed(cents):
    return f"{1 if cents < 0 else 2}{abs(cents):014}"


def account(
    moves,
    first="2026-07-01",
    last="2026-09-30",
    number=ACCOUNT,
    holder="GESTORIA DEMO SL",
    money=978,
):
    opening = 100000
    lines = [f"11{number}{_day(first)}{_day(last)}{_signed(opening)}{money}3{holder}"]
    for move in moves:
        lines.append(f"22    0001{_day(move.day) * 2}{move.kind}000{_signed(move.cents)}{0:022}")
        for n, start in enumerate(range(0, len(move.text), 76), 1):
            lines.append(f"23{n:02}{move.text[start : start + 76]}")
        lines += [f"2401840{move.foreign:014}"] * bool(move.foreign)
    out, received = (
        [-m.cents for m in moves if m.cents < 0],
        [m.cents for m in moves if m.cents > 0],
    )
    sums = f"{len(out):05}{sum(out):014}{len(received):05}{sum(received):014}"
    lines.append(f"33{number}{sums}{_signed(opening - sum(out) + sum(received))}{money}")
    return lines


def records(*accounts):
    lines = [line for each in accounts for line in each]
    return [line.ljust(80) for line in (*lines, f"88{'9' * 18}{len(lines):06}")]


def saved(lines, encoding="latin-1", end="\r\n"):
    return "".join(line + end for line in lines).encode(encoding)


def statement(*moves, **options):
    return saved(records(account(moves, **options)))
