"""Whether each clue earns its place: switched off, it must change some document's result."""

from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

from facturas.reader import clues, lexicon
from facturas.reader.member import read_members
from tests import papers
from tests.benchmarks.measure import report
from tests.layouts import Generated

TABLES = [clues.TITLE, clues.PAIR, clues.TOTAL, clues.NUMBER, clues.DATE, clues.PARTY]
TESTS = Path(__file__).parents[1] / "reader"


def documents(options):
    """Those of the reader's tests, of the generator and of the corpus, as stored words."""
    parse, found = papers.parse, []

    def keeping(*arguments):
        found.append((content := parse(*arguments)).members)
        return content

    with mock.patch.object(papers, "parse", keeping):
        assert pytest.main(["-qq", str(TESTS), "--ignore", str(TESTS / "test_properties.py")]) == 0
        for path in sorted(options.corpus.rglob("*.pdf")) if options.corpus else ():
            papers.content_of(path.read_bytes())
        for seed in range(500):
            papers.content_of(Generated(seed).pdf())
    return found


def result(members):
    """Without the explanation, which names the clues and so would always change."""
    return [
        replace(reading, evidence={}, confidence=0, signals=(), alternative=None)
        for reading in read_members(members, lexicon.load())
    ]


def run(place, options):
    expected = [(members, result(members)) for members in documents(options)]
    idle = 0
    for table in TABLES:
        for position, clue in enumerate(list(table)):
            del table[position]
            if all(result(members) == readings for members, readings in expected):
                print(f"  {clue.name} changes nothing")
                idle += 1
            table.insert(position, clue)
    report(f"clues that change no result, of {sum(map(len, TABLES))}", idle, "", 0)
