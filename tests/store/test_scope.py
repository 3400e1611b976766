import os
import sqlite3
from contextlib import closing

import pytest

from facturas.store.scope import Scope, ancestors, is_within, outermost


def native(text):
    return os.fsencode(text.replace("/", os.sep))


def scope(*folders, recursive=True):
    return Scope(tuple(map(native, folders)), recursive)


# Beside `clientes` lie names that begin with it, and that sort just before and after its files.
BESIDE = ["/clientes-2/a.pdf", "/clientes.pdf", "/clientes0", "/clientes0/a.pdf", "/cliente/a.pdf"]
PATHS = ["/clientes/a.pdf", "/clientes/ñ", "/clientes/b/a.pdf", "/otros/a.pdf", *BESIDE]


@pytest.mark.parametrize("path", BESIDE)
def test_a_folder_does_not_hold_what_only_begins_with_its_name(path):
    assert not is_within(native(path), native("/clientes"))
    assert not scope("/clientes").touches(native(path))


def test_a_folder_is_within_itself_and_the_root():
    assert is_within(native("/clientes"), native("/clientes"))
    assert is_within(native("/clientes"), native("/"))


@pytest.mark.parametrize(
    ("allowed", "held"),
    [
        (scope("/clientes"), PATHS[:3]),
        (scope("/clientes", "/otros"), PATHS[:4]),
        (scope("/clientes", recursive=False), PATHS[:2]),
        (scope("/"), PATHS),
        (scope(), []),
    ],
)
def test_python_and_sql_agree_on_what_a_scope_holds(allowed, held):
    assert [path for path in PATHS if allowed.holds(native(path))] == held
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE files (path BLOB)")
        db.executemany("INSERT INTO files VALUES (?)", [(native(path),) for path in PATHS])
        found = db.execute(f"SELECT path FROM files WHERE {allowed.sql()} ORDER BY rowid")
        assert [path for (path,) in found] == list(map(native, held))


def test_a_scope_touches_the_folders_above_it_and_those_that_it_reaches():
    folders = list(map(native, ("/a", "/a/b", "/a/b/c", "/a/c")))
    assert list(map(scope("/a/b").touches, folders)) == [True, True, True, False]
    assert list(map(scope("/a/b", recursive=False).touches, folders)) == [True, True, False, False]


def test_folders_inside_others_are_dropped_and_their_neighbours_kept():
    folders = map(native, ("/b/c", "/a/b", "/a-2", "/a", "/b", "/a"))
    assert outermost(folders) == tuple(map(native, ("/a-2", "/a", "/b")))
    assert list(ancestors(native("/a/b/c"))) == list(map(native, ("/a/b", "/a", "/")))


def test_thousands_of_folders_make_one_condition():
    folders = [os.fsencode(os.path.abspath(f"/clientes/{n}")) for n in range(3000)]
    query = f"SELECT {Scope(tuple(folders)).sql()} FROM (SELECT ? AS path)"
    with closing(sqlite3.connect(":memory:")) as db:
        paths = os.path.join(folders[-1], b"a.pdf"), folders[-1] + b"0.pdf"
        assert [db.execute(query, (path,)).fetchone() for path in paths] == [(1,), (0,)]
