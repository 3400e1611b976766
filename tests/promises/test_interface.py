from tests.promises.interface import facts, promised


def test_nothing_that_a_release_offered_is_gone_or_changed():
    assert sorted(promised() - facts()) == []


def test_the_snapshot_holds_all_that_is_offered():
    assert sorted(facts() - promised()) == [], "run: python -m tests.promises.interface"
