import re
from pathlib import Path

import facturas
from facturas.books.choices import SETTINGS
from facturas.books.entry import OUTSIDE_IVA, TO_REVIEW
from facturas.books.returns import Filing
from facturas.books.returns.forms import FORMS
from facturas.domain.periods import Quarter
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
        "excluded": used(r'[^_]code="(\w+)"') - catalogue()["listed"].keys()
        | TO_REVIEW
        | OUTSIDE_IVA,
        "blocker": used(r'(?:_once|_on_documents|Cause)\(\s*"\w+",\s*"(\w+)"'),
        "assumption": used(r'noting\("(\w+)"'),
        "page": used(r"""\bt\(["'](\w+)["'][,)]""", "*.html"),
    }
    assert all(wanted.values())
    assert {name: keys - catalogue()[name].keys() for name, keys in wanted.items()} == {
        name: set() for name in wanted
    }


def test_every_box_of_a_draft_has_its_label():
    boxes = set()
    for name, form in FORMS.items():
        draft = form.draft(Filing([], Quarter(2026, 3).period))
        boxes |= {f"{name}_{box}" for box in (*draft.boxes, *draft.counts)}
        boxes |= {f"{name}_{tax or base}" for base, tax in form.rows}
    assert boxes == catalogue()["box"].keys()


def test_every_setting_of_a_decision_has_its_label():
    labels = {*SETTINGS, *(f"{n}_{o}" for n, s in SETTINGS.items() for o in s.options)}
    assert labels - catalogue()["page"].keys() == set()
