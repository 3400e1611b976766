from datetime import date

import pytest

from facturas.domain.bank import BankAccount, Movement
from facturas.inbox.wording import Wording
from facturas.sources import norma43
from facturas.sources.formats import is_bank_statement
from tests.papers import content_of, mail, plain_invoice, read, zipped
from tests.statements import ACCOUNT, SAVINGS, Move, account, records, saved, statement

MOVES = [
    Move("2026-07-03", -12100, "COREPAPELERÍA MUÑOZ SL"),
    Move("2026-08-10", 50000, "ABONO", "04"),
    Move("2026-09-30", -8650, "NIMBUS INC", "12", 10000),
]
LINES = records(account(MOVES))
EXPECTED = BankAccount(
    ACCOUNT,
    "GESTORIA DEMO SL",
    date(2026, 7, 1),
    date(2026, 9, 30),
    True,
    (
        Movement(date(2026, 7, 3), -12100, "03", "PAPELERÍA MUÑOZ SL"),
        Movement(date(2026, 8, 10), 50000, "04", "ABONO"),
        Movement(date(2026, 9, 30), -8650, "12", "NIMBUS INC", 10000),
    ),
)
AS_SAVED = {
    **{name: saved(LINES, name) for name in ("latin-1", "cp850", "utf-8", "utf-8-sig", "utf-16")},
    "unix": saved(LINES, end="\n"),
    "old mac": saved(LINES, end="\r"),
    "no line ends": saved(LINES, end=""),
    "trimmed": saved([line.rstrip() for line in LINES]),
    "ctrl-z": saved(LINES) + b"\x1a",
    "blank lines": b"\r\n" + saved(LINES, end="\r\n\r\n"),
    "header": saved(["009999260930".ljust(80), *LINES]),
    "header and no line ends": saved(["009999260930".ljust(80), *LINES], end=""),
    "no last record": saved(LINES[:-1]),
}


@pytest.mark.parametrize("how", AS_SAVED)
@pytest.mark.parametrize("name", ["a.N43", "a.txt"])
def test_a_statement_reads_the_same_however_it_was_saved(how, name):
    content = content_of(AS_SAVED[how], name)
    assert content.members[0].accounts == (EXPECTED,)
    assert [(r.type, r.status) for r in content.readings] == [("bank_statement", "not_an_invoice")]


@pytest.mark.parametrize("pack, name", [(zipped, "a.zip"), (mail, "a.eml")])
def test_inside_another_file_it_is_known_by_its_first_record(pack, name):
    content = content_of(pack({"TT300926.017": saved(LINES)}), name)
    assert [a for member in content.members for a in member.accounts] == [EXPECTED]


@pytest.mark.parametrize("encoding", ["latin-1", "cp850", "utf-8"])
@pytest.mark.parametrize("text", ["NÓMINA", "ESPAÑA", "JOSÉ", "Nº 4", "Gestoría Peña", "A\x1bÑ"])
def test_one_accent_is_enough_to_tell_the_encoding(text, encoding):
    data = saved(records(account([Move("2026-07-03", -100, text)])), encoding)
    assert norma43.accounts_in(data)[0].movements[0].text == text


def test_other_text_is_no_statement():
    assert not is_bank_statement(plain_invoice(1))
    assert not is_bank_statement(b"11/08/2026 Factura 11\n" * 9)


def test_several_accounts_and_joined_files():
    dollars = account([], number=SAVINGS, money=840)
    found = norma43.accounts_in(saved(records(account(MOVES), dollars)) + saved(LINES))
    assert [(a.number, a.in_euros) for a in found] == [
        (ACCOUNT, True),
        (SAVINGS, False),
        (ACCOUNT, True),
    ]


def test_an_overdraft_balances():
    assert norma43.accounts_in(statement(Move("2026-07-03", -900000)))[0].movements[0].cents < 0


def changed(line, start, text):
    lines = list(LINES)
    lines[line] = lines[line][:start] + text + lines[line][start + len(text) :]
    return saved(lines)


@pytest.mark.parametrize(
    "data, says",
    [
        (saved(LINES[:4]), "cut short"),
        (saved(LINES[:1] + LINES[3:]), "a balance of 1,413.50, and the statement says 1,292.50"),
        (changed(-2, 38, "1"), "do not add up"),
        (changed(1, 12, "13"), "at line 2"),
        (changed(3, 30, "x"), "at line 4"),
        (changed(3, 27, "7"), "at line 4"),
        (changed(2, 0, "57"), "at line 3"),
        (saved(LINES[:1] + LINES[2:]), "at line 2"),
        (b"<html>Su sesion ha caducado</html>", "is not one"),
        (bytes(range(256)), "is not one"),
    ],
)
def test_a_damaged_statement_says_why(data, says):
    reading = read(data, "a.q43")
    assert (reading.type, reading.status) == ("bank_statement", "unreadable")
    assert says in Wording().finding(reading.problem)


def test_the_limits(monkeypatch):
    monkeypatch.setattr(norma43, "MOVEMENTS", 3)
    assert not read(saved(LINES), "a.n43").problem
    assert read(statement(*MOVES, MOVES[0]), "a.n43").problem.says == "bank_too_many"
    assert read(saved(LINES).ljust(20 * 2**20 + 1), "a.txt").problem.says == "bank_too_large"
