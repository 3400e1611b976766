"""Which till a sheet of takings is of, as far as the names of its folder, file and tab say."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from facturas.books.entry import Entry

TILL = "till"  # a note: its name is that of one of several tills, whose sales are each their own
_POINTS_OF_SALE = frozenset(
    """barra terraza comedor salon sala restaurante cafeteria tienda obrador quiosco kiosco web
    online domicilio reparto mostrador chiringuito""".split()  # noqa: SIM905
)
# What changes from one month's file to the next, or from one copy to another.
_TELLS_NOTHING = frozenset(
    """enero febrero marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre
    diciembre ene feb mar abr may jun jul ago sep sept set oct nov dic gener febrer marc maig juny
    juliol agost setembre novembre desembre january february march april june july august september
    october november december jan apr aug dec t q trim trimestre er primer segundo tercer cuarto
    semana mes mensual ano anual dia diario diaria resumen total totales de del la el y a al hoja
    sheet full caja cajas caixa ventas recaudacion ingresos cierre cierres copia copy v version
    final definitivo definitiva corregido corregida nuevo nueva bis ok xlsx xlsm xls ods csv tsv
    zip eml msg""".split()  # noqa: SIM905
)
_WORD = re.compile(r"\b(?:caja|caixa|tpv|barra|local|tienda)[ _-]?[1-9](?![\da-z])|[a-z]+")


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    words = (re.sub("[ _-]", "", word) for word in _WORD.findall(text.replace("_", " ")))
    return [word for word in words if word not in _TELLS_NOTHING]


@lru_cache(maxsize=1024)
def name_of(path: bytes, prefix: str) -> str:
    """The same for a till's sheets of any month. `prefix` is that of its rows' parts."""
    *folders, file = os.fsdecode(path).split(os.sep)
    folder = next(filter(None, map(_words, reversed(folders))), [])
    return " ".join(dict.fromkeys([*folder, *_words(file), *_words(prefix)]))


def table_of(row: Entry) -> tuple[bytes, str] | None:
    """Its file and its tab. Takings that were typed in are all of one table."""
    return (row.path, row.part.rpartition("row ")[0]) if row.part else None


def till_of(row: Entry) -> str | None:
    """Its till's name, if it is known to be of one of several."""
    table = table_of(row)
    return name_of(*table) if table and row.has(TILL) else None


def _points_of_sale(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word for word in words if word in _POINTS_OF_SALE or word[-1].isdigit())


def plain_tills(tabs: Iterable[str]) -> set[str]:
    """The tabs of one workbook that are named for different tills, as `Barra` and `Terraza` are."""
    named = {tab: found for tab in tabs if len(found := _points_of_sale(_words(tab))) == 1}
    return set(named) if len(set(named.values())) > 1 else set()


def _may_be_two_tills(one: Entry, other: Entry) -> bool:
    first, second = table_of(one), table_of(other)
    if not first or not second or name_of(*first) == name_of(*second):
        return False
    if None not in (till_of(one), till_of(other)):
        return True
    if first[0] == second[0] and _words(first[1]) and _words(second[1]):
        return True
    points = [_points_of_sale(name_of(*table).split()) for table in (first, second)]
    return all(points) and points[0] != points[1]


def told_apart(entries: list[Entry], rows: Sequence[Entry]) -> list[Entry]:
    """The same entries, but two tills that took the same amount on one day have different keys.

    `rows` are those with no number.
    """
    firsts: dict[str, Entry] = {}
    keys = {}
    for row in sorted(rows, key=lambda row: (till_of(row) is None, row.place)):
        first = firsts.setdefault(row.key, row)
        if first is not row and _may_be_two_tills(first, row) and (table := table_of(row)):
            keys[row.place] = f"{row.key}|{name_of(*table)}"
    if not keys:
        return entries
    return [e._replace(key=keys[e.place]) if e.place in keys else e for e in entries]


def rivals_of(table: tuple[bytes, str], left_out: Iterable[Entry]) -> dict[str, bool]:
    """The names of the other tables that wait on its days, and whether each is a known till's."""
    waiting = [row for row in left_out if row.code == "look_alike" and row.listed]
    days = {row.issue_date for row in waiting if table_of(row) == table}
    return {
        name_of(*other): till_of(row) is not None
        for row in waiting
        if row.issue_date in days and (other := table_of(row)) and other != table
    }
