"""The documents that a lesson may reach, and those that it has settled."""

from collections.abc import Iterable
from sqlite3 import Connection

from facturas.books.lessons import Lesson
from facturas.store import sql
from facturas.store.queue import each_in
from facturas.store.scope import Scope


def paths_within_reach(db: Connection, lessons: Iterable[Lesson]) -> list[bytes]:
    query = "SELECT path FROM documents WHERE parties = ?"
    keys = {lesson.parties for lesson in lessons}
    return [path for key in keys for (path,) in db.execute(query, (key,))]


def times_applied(db: Connection, scope: Scope, lesson: Lesson) -> int:
    """Copies of a file count once."""
    query = f"""SELECT count(DISTINCT document) FROM documents d, {each_in("d", "lessons")} used
        WHERE parties = ? AND used.value = ? AND {scope.sql("+d.path")}"""
    return int(sql.value(db, query, (lesson.parties, lesson.number)))
