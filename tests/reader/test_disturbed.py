"""The harness on generated pages. By hand it runs on any folder: see `harness`."""

from dataclasses import replace

import pytest

from tests.layouts import Generated
from tests.papers import bill, read
from tests.reader.disturbances import DISTURBANCES
from tests.reader.harness import FAULTS, judge, share_sent_to_review, trials


@pytest.fixture(scope="module")
def done():
    return list(trials({f"{seed}.pdf": Generated(seed).pdf() for seed in range(60)}, 800))


def test_a_disturbed_page_gives_the_same_values_or_goes_to_review(done):
    assert {trial.disturbance for trial in done} == {each.__name__ for each in DISTURBANCES}
    assert [trial for trial in done if trial.outcome in FAULTS] == []


def test_harmless_stamps_seldom_send_a_page_to_review(done):
    assert share_sent_to_review(done) < 0.05


def test_the_harness_sees_a_changed_value_and_a_lost_invoice():
    before = read(bill().pdf())
    renumbered = replace(before, invoice=replace(before.invoice, number="F-2"))
    outcomes = [
        judge(before, [after])[0] for after in (before, renumbered, replace(before, type="quote"))
    ]
    assert outcomes == ["same", "wrong but ok", "lost"]
