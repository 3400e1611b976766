"""Suppliers whose captions are nonsense, settled by one decision each."""

from collections import Counter

import pytest

from facturas.reader import lexicon
from tests.lessons.measure import first_lesson, outcomes, taught
from tests.papers import content_of
from tests.reader import harness
from tests.reader.disturbances import iva_on_each_line
from tests.suppliers import Supplier


def test_one_decision_settles_later_invoices_of_any_length_but_no_altered_one():
    tally = Counter(outcome for seed in range(20) for outcome, _ in outcomes(seed, 5))
    assert tally == {"settled": 100, "altered and caught": 40}


def test_a_disturbed_page_keeps_its_values_or_goes_to_review():
    documents, teach = harness.with_suppliers({}, 12)
    done = list(harness.trials(documents, 200, teach=teach))
    assert [trial for trial in done if trial.outcome in harness.FAULTS] == []
    assert sum(trial.outcome == "same" for trial in done) > 100


@pytest.mark.parametrize("seed", ["1232-160", "1232-1346"])
def test_the_iva_that_is_printed_wins_over_the_sum_of_the_rows(seed):
    """Its rows' IVA is a cent off that of its breakdown, whose captions nobody knows."""
    content, lesson = content_of(Supplier(53).invoice(1, 4)[0], "a.pdf"), first_lesson(Supplier(53))
    changed = harness.disturbed(content.members[0], content.readings[0], iva_on_each_line, seed)
    (reading,) = harness.read_members([changed], lexicon.load())
    assert [line.amount for line in taught(reading, lesson).invoice.vat] == [11547, 7348]
