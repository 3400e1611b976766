"""Suppliers whose captions are nonsense, settled by one decision each."""

from collections import Counter

from tests.lessons.measure import outcomes
from tests.reader import harness


def test_one_decision_settles_later_invoices_of_any_length_but_no_altered_one():
    tally = Counter(outcome for seed in range(20) for outcome, _ in outcomes(seed, 5))
    assert tally == {"settled": 100, "altered and caught": 40}


def test_a_disturbed_page_keeps_its_values_or_goes_to_review():
    documents, teach = harness.with_suppliers({}, 12)
    done = list(harness.trials(documents, 200, teach=teach))
    assert [trial for trial in done if trial.outcome in harness.FAULTS] == []
    assert sum(trial.outcome == "same" for trial in done) > 100
