import pytest

from facturas import FacturasError, Inbox, UsageError
from tests.papers import CLIENT, OTHER, bill, sale

ID, Q3 = CLIENT.tax_id, "2026-Q3"


def blockers(answer):
    return [(blocker.code, blocker.count) for blocker in answer.blockers]


@pytest.fixture
def waiting(office):
    office.add({"demo/sale.pdf": sale(), "demo/a.pdf": bill(total=1)})
    assert blockers(office.vat()) == [("waiting", 1)]
    return office


def test_a_dismissal_is_a_decision_that_can_be_undone(waiting, run):
    said = run("dismiss", "waiting", "--own-tax-id", ID, "--quarter", Q3, "--why", "asked for")
    assert "Decision 1 recorded: dismiss waiting" in said
    (waiting.home / "index.db").unlink()
    assert (waiting.vat().ready, waiting.vat().dismissed[0].code) == (True, "waiting")
    (listed,) = waiting.inbox.decisions().decisions
    assert (listed.applies_to, listed.why, listed.choices["to"]) == (
        "period",
        "asked for",
        "2026-09-30",
    )
    run("undo", 1)
    assert blockers(waiting.vat()) == [("waiting", 1)]


def test_it_does_not_hide_what_turns_up_later(waiting):
    waiting.inbox.dismiss_blocker("waiting", ID, year=2026)
    waiting.add({"demo/b.pdf": bill("F-2", total=2)})
    assert blockers(waiting.vat()) == [("waiting", 1)]


def test_other_folders_neither_list_nor_undo_it(waiting):
    waiting.inbox.dismiss_blocker("waiting", ID, Q3)
    waiting.add({"nube/n.pdf": bill("N-1", recipient=OTHER)})
    inbox = Inbox([waiting.folder / "nube"], waiting.home)
    assert inbox.decisions().decisions == []
    with pytest.raises(FacturasError, match="no decision 1"):
        inbox.undo(1)


def test_only_a_blocker_that_is_there_can_be_dismissed(waiting):
    with pytest.raises(FacturasError, match="has no blocker"):
        waiting.inbox.dismiss_blocker("waiting", ID, "2026-Q2")
    with pytest.raises(UsageError, match="Use one of"):
        waiting.inbox.dismiss_blocker("everything", ID, Q3)
    with pytest.raises(UsageError, match="one period"):
        waiting.inbox.dismiss_blocker("waiting", ID, Q3, 2026)


def test_a_quarter_that_is_not_ready_closes_and_says_so(waiting):
    done = waiting.run("close", waiting.folder, "--own-tax-id", ID, "--quarter", Q3)
    assert ("NOT READY" in done.stdout, "Closed, although" in done.stderr) == (True, True)
    waiting.inbox.record_decision("demo/a.pdf", fields={"total": 121})
    assert ("waiting", 1) in blockers(waiting.vat("2026-Q4"))


def test_a_month_is_a_period(waiting, run):
    run("dismiss", "waiting", "--own-tax-id", ID, "--month", "2026-08")
    assert waiting.inbox.decisions().decisions[0].choices["to"] == "2026-08-31"
    assert "not a month" in run(
        "dismiss", "waiting", "--own-tax-id", ID, "--month", "2026-13", status=2
    )
