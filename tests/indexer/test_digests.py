"""Which changes to our own files make readings stale, and which only entries."""

import ast

import pytest

from facturas.indexer import digests
from facturas.indexer.digests import FOR_THE_BOOKS, Code, code_of, files_now
from facturas.indexer.rules import rules_of

FILES = {
    "books/posting.py": b"RATE = 21\n",
    "domain/due_dates.toml": b"day = 20\n",
    "domain/rates.toml": b"rate = 21\n",
    "reader/lexicon/es.toml": b'places = "Soria"\n[wordings]\ntotal = "suma"\n',
    "reader/pieces.py": b'def cut(text):\n    """Cuts."""\n    return text.split("#")  # why\n',
}


@pytest.mark.parametrize(
    ("name", "old", "new", "changed"),
    [
        ("reader/pieces.py", b"# why", b"# another reason", []),
        ("reader/pieces.py", b'"""Cuts."""', b'"""Cuts\n    it."""', []),
        ("reader/pieces.py", b'("#")', b"(\n        '#',\n    )", []),
        ("reader/pieces.py", b"\n", b"\r\n", []),
        ("domain/rates.toml", b"21", b"21  # LIVA 90", []),
        ("reader/pieces.py", b'"#"', b'"# "', ["reading"]),
        ("reader/pieces.py", b"def", b"\0", ["reading"]),
        ("domain/rates.toml", b"21", b"22", ["reading"]),
        ("reader/lexicon/es.toml", b"Soria", b"Teruel", ["reading"]),
        ("reader/lexicon/es.toml", b"suma", b"suma, montante", ["wordings"]),
        ("books/posting.py", b"21", b"22", ["books"]),
        ("domain/due_dates.toml", b"20", b"25", ["books"]),
    ],
)
def test_a_change_alters_only_its_own_digest(name, old, new, changed):
    before, after = code_of(FILES), code_of(FILES | {name: FILES[name].replace(old, new)})
    assert old in FILES[name]
    assert [
        part for part in Code._fields if getattr(before, part) != getattr(after, part)
    ] == changed


def test_comments_in_the_users_rules_make_no_new_version():
    def version(wordings):
        return rules_of(code_of(FILES), wordings).version

    own = '[wordings]\ntotal = ["Montante"]'
    assert version("") == version("# Nothing yet\n[wordings]\n") != version(own)
    assert version(own) == version(f"# For the bakery\n{own}  # since May")


def test_nothing_that_reads_imports_what_counts_as_the_books():
    modules = tuple("facturas." + name.replace("/", ".") for name in FOR_THE_BOOKS)
    reading = {n: d for n, d in files_now().items() if not n.startswith(FOR_THE_BOOKS)}
    imported = [
        (name, f"{getattr(node, 'module', '')}.{alias.name}.".lstrip("."))
        for name, data in reading.items()
        if name.endswith(".py") and b"facturas" in data
        for node in ast.walk(ast.parse(data))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    assert ("reader/member.py", "facturas.domain.checks.run_checks.") in imported
    assert [pair for pair in imported if pair[1].startswith(modules)] == []


def test_digests_are_kept_in_the_home_if_the_installation_is_read_only(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "cache_from_source", lambda _: tmp_path / "out/of/reach.pyc")
    monkeypatch.setattr(digests, "running_files", lambda: FILES)
    code, spare = digests.running_code.__wrapped__, tmp_path / "digests.json"
    spare.write_text('{"cut sh')
    assert code(spare) == code_of(FILES)
    monkeypatch.setattr(digests, "code_of", None)
    assert code(spare) == code_of(FILES)
