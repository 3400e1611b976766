"""What is packed comes back whole, and search keeps no word of a document that has gone."""

import hashlib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facturas.domain.content import Member, Page, Word, text_of
from facturas.store import contents, packing
from facturas.store.contents import Content
from tests.papers import bill, content_of, plain_invoice, zipped
from tests.store.rows import rows_of

places = st.integers(-9000, 9000) | st.sampled_from([28_000, 10**6, -(10**12)])
angles = st.sampled_from([0.0, 90.0, -1.37])
words = st.builds(Word, st.text(max_size=6), *[places] * 4, angles, st.integers(0, 100))
near = st.builds(Word, st.text("añ€\n1"), *[st.integers(-30_000, 30_000)] * 4, angles)
pages = st.lists(words, max_size=3) | st.lists(near, max_size=8)


@settings(max_examples=80)
@given(st.lists(st.lists(st.tuples(pages, pages), max_size=3), max_size=3))
def test_any_words_come_back(files):
    members = tuple(
        Member(
            pages=tuple(
                Page(n, 5950, 8420, tuple(own), layer=tuple(layer))
                for n, (own, layer) in enumerate(file, 1)
            )
        )
        for file in files
    )
    assert packing.unpack_members(packing.pack_members(members)) == members


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.pdf", bill().pdf()), ("a.zip", zipped({f"{n}.txt": plain_invoice(n) for n in (1, 2)}))],
    ids=["pdf", "zip"],
)
def test_a_stored_content_has_the_texts_that_were_read(name, data):
    read = content_of(data, name)
    stored = Content(read.id, read.rules, read.ocr, read.packed_readings, read.packed_members)
    assert stored.packed_members.boxes
    assert stored.texts == read.texts == tuple(text_of(stored.members, r) for r in stored.readings)


def test_what_stored_indexes_depend_on_has_not_changed():
    """To change a dictionary, add another beside it."""
    digest = hashlib.sha256()
    for path in sorted(Path(packing.__file__).with_name("dictionaries").iterdir()):
        digest.update(b"\n".join(path.read_bytes().splitlines()))
    assert digest.hexdigest()[:16] == "a434d89758055fba"


def test_the_tags_of_a_search_row_have_not_changed(office):
    """A row is removed by its tags, so other tags need a migration that fills `search` again."""
    office.add({"a.pdf": bill("F-007")}).sync()
    tags = {term for _, _, term, column, _ in rows_of(office.home)["search"] if column == "tags"}
    assert (
        " ".join(sorted(tags))
        == "a10000 a12100 a2100 d2026 d202608 d20260815 nf007 pb12345674 pb87654323 z7 zf7"
    )


def test_an_invoice_has_one_copy_of_its_text(office):
    office.add({"a.pdf": bill(), "b.txt": plain_invoice(1)}).sync()
    assert rows_of(office.home)["texts"] == set()


def test_nothing_stays_of_words_that_were_replaced(office):
    office.add({"a.pdf": bill(), "copy.pdf": bill()}).sync()
    other = content_of(plain_invoice(5), "a.txt")
    with office.inbox.workspace.store.writing() as writer:
        first = contents.of_file(writer.db, bytes(office.folder / "a.pdf"))
        writer.replace_content(replace(other, id=first.id))
    assert len(office.inbox.search_documents(other.readings[0].invoice.number).documents) == 2
    assert office.inbox.search_documents("Material").documents == []
    office.inbox.forget(office.folder)
    assert not any(rows_of(office.home).values())
