"""What each release stored opens whole. Its folder is not on this machine, so no file is read."""

import json
import shutil
from pathlib import Path

import pytest

import facturas
from tests.papers import CLIENT
from tests.promises.write_home import EXAMPLE, HOMES, answers
from tests.systems import stored_on_linux

WORDING = {"reason", "message", "text", "label", "untrusted_snippet"}  # free to improve
WORDING |= {"detail", "labels", "disclaimer", "ready_covers", "due_dates"}
WORDING |= {"ready", "blockers"}  # a later release finds these readings stale


def as_known_then(now, then):
    """Later releases may add fields."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {k: v if k in WORDING else as_known_then(now.get(k), v) for k, v in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known_then, now, then))
    return now


@pytest.fixture(params=sorted(HOMES.iterdir()), ids=lambda path: path.name)
def home(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "old"))


@stored_on_linux
def test_it_gives_the_answers_that_it_gave(home):
    then = json.loads((home / "answers.json").read_text(encoding="utf-8"))
    assert (then["closed"]["closed"], then["closed"]["net_vat"]) == (True, 58.5)
    assert as_known_then(answers(facturas.Inbox(home=home)), then) == then


@stored_on_linux
def test_its_words_can_be_read_again(home):
    inbox = facturas.Inbox(home=home)
    (home / "rules.toml").write_text('[wordings]\ntotal = ["Monto final"]\n')
    assert inbox.index_status().index.stale >= 12
    inbox.reindex()
    late = inbox.vat_summary(CLIENT.tax_id, "2026-Q4")
    assert (late.net_vat, late.index.stale) == (-21, 0)


@stored_on_linux
def test_its_answers_come_from_what_it_stored_and_not_only_from_its_rows(home):
    then = json.loads((home / "answers.json").read_text(encoding="utf-8"))
    (inbox := facturas.Inbox(home=home)).reindex(full=True)
    now = answers(inbox)
    for name in (name for name, answer in then.items() if "boxes" in answer):
        assert as_known_then(now[name]["boxes"], then[name]["boxes"]) == then[name]["boxes"], name


def test_its_decisions_apply_to_a_new_index(home):
    (home / "index.db").unlink()
    assert facturas.Inbox([EXAMPLE], home).vat_summary(CLIENT.tax_id, "2026-Q3").net_vat == 58.5
