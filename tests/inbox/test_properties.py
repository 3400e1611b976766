import random
from collections import Counter

import pytest

from examples.paper import Party
from tests.office import Office
from tests.papers import CLIENT, OTHER, SUPPLIER, bill

QUARTERS = [f"2026-Q{n}" for n in range(1, 5)]
ID = CLIENT.tax_id
SEEDS = range(4)


def documents(seed):
    """Few numbers and amounts, so that copies and conflicts are common."""
    rng, found = random.Random(seed), {}
    for n in range(24):
        other = rng.choice([SUPPLIER, OTHER, Party("Madeup Ltd", "IE9990008U")])
        issuer, recipient = rng.choice([(other, CLIENT), (other, CLIENT), (CLIENT, other)])
        number = rng.randint(1, 9)
        changes = rng.choice(
            [{}, {}, {}, {"total": 1}, {"irpf": 15}, {"currency": "USD"}, {"title": "ABONO"}]
        )
        changes |= {"rate": 0, "notes": ["Reverse charge"]} if other.tax_id.startswith("IE") else {}
        day = f"2026-{rng.choice([number, number, number, 12]):02}-15"
        found[f"{rng.choice('ab')}/{n}.pdf"] = bill(
            f"F-{number}", rng.choice([3333, 3333, 777]), day, issuer, recipient, **changes
        ).pdf(str(n))
    return found


def figures(inbox):
    return [
        inbox.vat_summary(ID, quarter).model_dump_json(exclude={"index"}) for quarter in QUARTERS
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_document_is_accounted_for_once_and_quarters_sum_to_the_year(office, seed):
    files = documents(seed)
    inbox = office.add(files)
    for name in sorted(files)[::5]:
        inbox.record_decision(name, deductible=33)
    summaries = [inbox.vat_summary(ID, quarter) for quarter in QUARTERS]
    for quarter, summary in zip(QUARTERS, summaries, strict=True):
        assert len(summary.included) + len(summary.excluded) + summary.out_of_period == len(files)
        assert inbox.tax_return(303, ID, quarter).boxes["46"] == summary.net_vat
    listed = Counter(
        row.path for summary in summaries for row in summary.included + summary.excluded
    )
    assert (len(listed), set(listed.values())) == (len(files), {1})
    year = inbox.vat_summary(ID, None, "2026-01-01", "2026-12-31")
    assert round(sum(summary.net_vat for summary in summaries), 2) == year.net_vat


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_arrival_changes_nothing(tmp_path, seed):
    files, answers = list(documents(seed).items()), []
    for place in ("one", "two"):
        office = Office(tmp_path.resolve() / place)
        random.Random(place).shuffle(files)
        for first in range(0, len(files), 5):
            office.add(dict(files[first : first + 5])).sync()
        answers.append(
            [
                text.replace(f"{place}/", "").replace(f"{place}\\\\", "")
                for text in figures(office.inbox)
            ]
        )
    assert answers[0] == answers[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_decision_and_its_undo_change_nothing(office, seed):
    files = documents(seed)
    inbox, rng = office.add(files), random.Random(seed)
    before = figures(inbox)
    choices = [
        {"exclude": True},
        {"accept": True},
        {"received": "2026-12-31"},
        {"fields": {"invoice_number": "F-1"}},
        {"deductible": 5},
    ]
    numbers = [
        inbox.record_decision(rng.choice(list(files)), **choice).decision.number
        for choice in choices
    ]
    assert figures(inbox) != before
    for number in rng.sample(numbers, len(numbers)):
        inbox.undo(number)
    assert figures(inbox) == before
