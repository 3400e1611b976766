"""A sketch may rule out only the wordings that make no difference to a reading."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facturas.reader import lexicon
from facturas.reader.member import MemberReader, read_members
from facturas.reader.sketch import holding_any, letters_of, sketch_of
from tests.layouts import Generated
from tests.papers import content_of, text

KNOWN = lexicon.load()


def sketch(*texts):
    return sketch_of([letters_of(texts)])


def with_wordings(concepts):
    beginnings = frozenset(w[:end] for w in concepts for end in range(1, len(w) + 1))
    return replace(KNOWN, concepts=concepts, beginnings=beginnings)


@given(st.text(max_size=40), st.data())
def test_it_holds_every_stretch_of_its_texts(printed, data):
    start = data.draw(st.integers(0, len(printed)))
    if wording := lexicon.squash(printed[start : data.draw(st.integers(start, len(printed)))]):
        assert holding_any(["zzzzzzzz", wording])(sketch("Factura", printed))


def test_it_rules_out_what_is_not_there():
    holds = holding_any([lexicon.squash("Núm. correlativo")])
    assert holds(sketch("NUM CORRELATIVO: 7"))
    assert not holds(sketch("Número", "relativo"))
    assert not holding_any(["a"])(sketch("121,00"))


@pytest.mark.parametrize("seed", range(12))
def test_a_reading_does_not_depend_on_the_wordings_that_are_ruled_out(seed):
    """They are all dropped, and then all given other meanings."""
    content, rng = content_of(Generated(seed).pdf()), random.Random(seed)
    kept = {w: names for w, names in KNOWN.concepts.items() if holding_any([w])(content.sketch)}
    assert len(kept) < len(KNOWN.concepts) / 2
    meanings = list(KNOWN.concepts.values())
    jumbled = {wording: rng.choice(meanings) for wording in KNOWN.concepts} | kept
    expected = read_members(content.members, KNOWN)
    for concepts in kept, jumbled:
        assert read_members(content.members, with_wordings(concepts)) == expected


def test_it_holds_the_caption_that_ocr_meant():
    (member,) = content_of(text("Total 121,00", title="FACTURR"), "a.txt").members
    (page,) = member.pages
    scanned = replace(page, words=tuple(word._replace(confidence=90) for word in page.words))
    for each, holds in (page, False), (scanned, True):
        letters = MemberReader(replace(member, pages=(each,)), KNOWN).letters
        assert (b"factura" in letters) == holds
