import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from examples.paper import Item, Party
from facturas.store import search
from tests.office import Office
from tests.papers import OTHER, bill, facturae, facturae_invoice, text


@pytest.fixture(scope="module")
def inbox(tmp_path_factory):
    return Office(tmp_path_factory.mktemp("search").resolve()).add(
        {
            "x/a.pdf": bill(
                "PE-2026/0455", 125000, issuer=Party("Papelería Muñoz, S.L.", "B-12.345.674")
            ),
            "y/b.pdf": bill(
                "77", day="2025-12-31", issuer=OTHER, items=[Item("Cóctel NOT incluido", 500)]
            ),
        }
    )


def found(inbox, *arguments, **options):
    return "".join(
        Path(hit.path).stem for hit in inbox.search_documents(*arguments, **options).documents
    )


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"query": "papeleria MUNOZ"}, "a"),
        ({"query": "papel"}, "a"),
        ({"query": "PE-2026/0455"}, "a"),
        ({"query": "b 12345674"}, "a"),
        ({"query": "1512.50"}, "a"),
        ({"query": "coctel NOT"}, "b"),
        ({"query": "factura"}, "ab"),
        ({"query": "factura", "folder": "y"}, "b"),
        ({"party": "nube"}, "b"),
        ({"party": "ES-B87654323"}, "ab"),
        ({"number": "pe20260455"}, "a"),
        ({"amount": "1.250,00"}, "a"),
        ({"to": "2025-12-31"}, "b"),
        ({"from_": "2026-01-01", "to": "2026-08-15"}, "a"),
        ({"from_": "2026-08-16"}, ""),
    ],
    ids=str,
)
def test_searches(inbox, asked, expected):
    assert found(inbox, **asked) == expected


@pytest.mark.parametrize(
    "typed",
    [
        '"',
        "*",
        "zzz OR factura",
        "tags:zzz*",
        "NEAR(a b)",
        "'; DROP TABLE search; --",
        "(",
        "\0",
        "^-{}",
    ],
)
def test_what_is_typed_is_never_syntax(inbox, typed):
    assert found(inbox, typed) == found(inbox, party=typed) == found(inbox, number=typed) == ""


def test_pages_go_on_past_a_window(inbox, monkeypatch):
    monkeypatch.setattr(search, "WINDOW", 1)
    first = inbox.search_documents("factura")
    assert {
        first.documents[0].path,
        inbox.search_documents("factura", cursor=first.next_cursor).documents[0].path,
    } == {hit.path for hit in inbox.scan_folder().documents}
    assert "FACTURA" in first.documents[0].untrusted_snippet


def test_search_finds_what_is_printed_in_another_way(office):
    fee = text("Base 1.000,00 / IVA 21% 210,00 / IRPF 15% -150,00 / Total 1.060,00")
    xml = facturae_invoice().replace(
        "<InvoiceLine>", "<InvoiceLine><ItemDescription>Tóner</ItemDescription>"
    )
    inbox = office.add({"a.txt": fee, "b.xml": facturae(xml)})
    for query, count in (
        ({"amount": 1210}, 1),
        ({"party": "Ficticios SL"}, 2),
        ({"query": "toner"}, 1),
    ):
        assert len(inbox.search_documents(**query).documents) == count, query


@pytest.mark.parametrize(
    "damage",
    [
        "INSERT OR REPLACE INTO texts SELECT id, CAST(x'ff' AS TEXT) FROM documents",
        "UPDATE words SET text = x'ffff'",
        "DELETE FROM words",
        "DELETE FROM search_config",
    ],
)
def test_a_damaged_search_table_is_built_again(office, damage):
    inbox = office.add({"a.pdf": bill()})
    inbox.sync()
    with closing(sqlite3.connect(office.home / "index.db")) as db, db:
        db.execute(damage)
    (hit,) = inbox.search_documents("Material").documents
    assert "Material" in hit.untrusted_snippet
    assert inbox.index_status().rebuilt_at
