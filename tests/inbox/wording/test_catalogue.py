import re
from pathlib import Path

import facturas
from facturas.books.entry import OUTSIDE_IVA, TO_REVIEW
from facturas.inbox.wording import catalogue

PACKAGE = Path(facturas.__file__).parent


def used(pattern, files="*.py"):
    return {
        key
        for path in PACKAGE.rglob(files)
        for key in re.findall(pattern, path.read_text(encoding="utf-8"))
    }


def test_both_languages_take_the_same_values():
    for section in catalogue().values():
        for key, (english, spanish) in section.items():
            assert set(re.findall(r"\{\d", english)) == set(re.findall(r"\{\d", spanish)), key


def test_every_key_in_the_code_has_its_words():
    wanted = {
        "finding": used(r'(?:failed|passed|doubt)\(\s*[\w"]+,\s*"(\w+)"')
        | used(r'(?:Refused|refusal)\("(\w+)"'),
        "excluded": used(r'[^_]code="(\w+)"') | TO_REVIEW | OUTSIDE_IVA,
        "assumption": used(r'noting\("(\w+)"'),
        "error": used(r'"(bad_\w+)"'),
        "page": used(r"""\bt\(["'](\w+)["'][,)]""", "*.html"),
    }
    assert all(wanted.values())
    assert {name: keys - catalogue()[name].keys() for name, keys in wanted.items()} == {
        name: set() for name in wanted
    }
