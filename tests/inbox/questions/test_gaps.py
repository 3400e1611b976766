import shutil

import pytest

import facturas
from facturas.domain.errors import FacturasError
from tests.inbox.questions.test_readiness import FORMS, ID, Q3, codes, draft, held_back, row
from tests.papers import OTHER, bill, sale

NEW_RULES = '[wordings]\ntotal = ["Monto final"]\n'


@pytest.fixture
def bar(office):
    files = {"a/v1.pdf": sale(), "a/3T/c.pdf": bill(), "otra/v2.pdf": sale("V-2")}
    office.add(files).add_client(ID, "Bar", ["a", "otra"])
    office.inbox.sync()
    return office


def test_readings_under_older_rules_hold_back_all_but_what_was_filed(bar):
    bar.inbox.close_quarter(ID, Q3)
    (bar.home / "rules.toml").write_text(NEW_RULES)
    later = bar.vat("2026-Q4")
    assert (codes(later), later.index.complete) == ({"incomplete": 3}, True)
    assert "facturas reindex" in later.blockers[0].detail
    assert (codes(bar.vat()), codes(row(bar.inbox)), held_back(bar.inbox)) == ({}, {}, "347")
    with pytest.raises(FacturasError, match=r"cannot be dismissed.*reindex"):
        bar.inbox.dismiss_blocker("incomplete", ID, "2026-Q4")
    bar.inbox.reindex()
    assert bar.vat("2026-Q4").ready


def test_another_client_s_older_readings_count_only_if_they_are_in_the_answer(bar):
    (bar.home / "rules.toml").write_text(NEW_RULES)
    bar.add({"nube/v.pdf": bill("N-1", recipient=OTHER)}).add_client(OTHER.tax_id, "Nube", ["nube"])
    assert "incomplete" not in codes(bar.vat("2026-Q1", OTHER.tax_id))
    bar.add({"a/n.pdf": bill("N-2", issuer=OTHER, day="2026-02-01")}).sync()
    (bar.home / "rules.toml").unlink()
    assert codes(bar.vat("2026-Q1", OTHER.tax_id))["incomplete"] == 2


def test_an_answer_on_a_part_of_a_client_s_folders_is_incomplete(bar):
    narrow = facturas.Inbox([bar.folder / "a"], bar.home)
    assert held_back(narrow) == " ".join(FORMS)
    assert codes(row(narrow)) == {"incomplete": 1}
    assert "otra" not in narrow.vat_summary(ID, Q3).model_dump_json()
    assert codes(bar.vat(folder="a/3T"))["incomplete"] == 2
    both = facturas.Inbox([bar.folder / "a", bar.folder / "otra"], bar.home)
    assert codes(both.vat_summary(ID, Q3)) == codes(bar.vat()) == {}
    assert codes(both.vat_summary(ID, Q3, recursive=False)) == {"incomplete": 1}
    narrow.dismiss_blocker("incomplete", ID, Q3)
    assert (narrow.vat_summary(ID, Q3).ready, bar.vat(folder="otra").ready) == (True, False)
    bar.inbox.close_quarter(ID, Q3)
    assert bar.vat(folder="otra").ready


@pytest.mark.parametrize("asked", [[""], ["a", "otra"], ["a"]])
def test_a_dismissal_covers_one_absence_of_a_folder(bar, asked):
    inbox = facturas.Inbox([bar.folder / name for name in asked], bar.home)
    inbox.sync()
    shutil.move(bar.folder / "otra", bar.place / "away")
    inbox.dismiss_blocker("incomplete", ID, Q3)
    assert [inbox.vat_summary(ID, Q3).ready for _ in range(2)] == [True, True]
    shutil.move(bar.place / "away", bar.folder / "otra")
    inbox.sync()
    shutil.move(bar.folder / "otra", bar.place / "away")
    assert codes(inbox.vat_summary(ID, Q3)) == {"incomplete": 1}


def test_a_moved_folder_is_mended_as_its_blocker_says(bar):
    shutil.move(bar.folder / "otra", bar.folder / "nueva")
    assert "facturas forget" in bar.vat().blockers[0].detail
    bar.inbox.add_client(ID, None, ["nueva"])
    bar.run("forget", bar.folder / "otra")
    assert (bar.vat().net_vat, codes(bar.vat())) == (21, {})


def test_a_dismissal_covers_the_decisions_that_were_missing_then(bar):
    def lose(**choices):
        shutil.copy(bar.home / "decisions.db", older := bar.place / "older.db")
        bar.inbox.record_decision("a/3T/c.pdf", **choices)
        shutil.copy(older, bar.home / "decisions.db")

    lose(deductible=50)
    bar.inbox.dismiss_blocker("journal", ID, Q3)
    assert bar.vat().ready
    bar.inbox.restore()
    lose(exclude=True)
    assert codes(bar.vat()) == {"journal": 1}


def test_modelo_347_is_never_closed_and_says_why(bar):
    def says_so():
        return "not_frozen" in [each.code for each in draft(bar.inbox, "347").assumptions]

    assert not says_so()
    for number in "1234":
        bar.inbox.close_quarter(ID, f"2026-Q{number}")
    assert bar.inbox.tax_return("303", ID, year=2026).closed
    assert (draft(bar.inbox, "347").closed, says_so()) == (False, True)
