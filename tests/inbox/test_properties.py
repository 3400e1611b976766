import random
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from examples.paper import Party
from tests.office import Office
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, text, zipped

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


def everything_else(seed):
    """What lies beside a client's invoices, in folders that may or may not name a period."""
    rng, found = random.Random(seed), {}
    for n in range(20):
        month = rng.randint(1, 12)
        day, dated = f"2026-{month:02}-15", b"15/%02d/2026" % month
        ending, data = rng.choice(
            [
                ("xlsx", b"%d" % n),
                ("pdf", b"%%PDF-1.4 %d" % n),
                ("txt", b"Aviso %d" % n),
                ("zip", zipped({"hoja.ods": b"%d" % n})),
                ("pdf", bill(f"P-{n}", day=day, title="PROFORMA")),
                ("pdf", bill(f"P-{n}", day=day, title="PROFORMA", recipient=OTHER)),
                ("pdf", bill(f"A-{n}", day=day, title="ALBARÁN", rate=0)),
                ("pdf", bill(f"O-{n}", day=day, recipient=OTHER)),
                ("pdf", bill(f"T-{n}", day=day, recipient=None, layout="roll")),
                ("txt", text("Total 40,33", "RECIBO", f"R-{n}").replace(b"15/11/2026", dated)),
                ("txt", text("Base 1,00 / IVA 21% 0,21", number=n).replace(b"15/11/2026", b"")),
            ]
        )
        found[f"{rng.choice(['a', 'b/2024', 'b/2026/3T'])}/otro-{n}.{ending}"] = data
    return found


def every_place(ask):
    """The file of each document that an answer counts, leaves out or lists, page by page."""
    found = []
    for show in (None, "out_of_period", "not_invoices", "misfiled", "not_on_form"):
        paths, cursor = [], None
        while True:
            page = ask(limit=17, cursor=cursor, show=show)
            counted = page.included if hasattr(page, "included") else page.documents
            paths += [row.path for row in (page.listed if show else counted + page.excluded)]
            if not (cursor := page.next_cursor):
                break
        if show:
            assert len(paths) == getattr(page, show, 0), show
        found += paths
    return sorted(map(Path, found))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_file_of_a_client_is_in_exactly_one_place_of_every_answer(office, seed):
    files, rng = documents(seed) | everything_else(seed), random.Random(seed)
    inbox = office.add(files | {"c/caja.xlsx": b"theirs", "c/nota.txt": b"Aviso"})
    inbox.add_client(ID, "Ours", ["a", "b"])
    inbox.add_client(OTHER.tax_id, "Theirs", ["c"])
    invoices = sorted(documents(seed))
    inbox.record_decision(rng.choice(invoices), paid="2026-12-31")
    if seed % 2:
        inbox.close_quarter(ID, rng.choice(QUARTERS[:3]))
    inbox.record_decision(rng.choice(invoices), received="2026-12-31")
    for name in rng.sample(sorted(files), 4):
        inbox.record_decision(name, exclude=True)
    expected = sorted(office.folder / name for name in files)
    with inbox.watching():
        for quarter in QUARTERS:
            assert every_place(partial(inbox.vat_summary, ID, quarter)) == expected
            waiting = [b for b in inbox.vat_summary(ID, quarter).blockers if b.code == "unread"]
            queued = inbox.review_queue(ID, quarter, limit=200).documents
            assert sum(b.count for b in waiting) == sum(q.code == "unsupported" for q in queued)
        for form, quarter in zip((303, 111, 115, 349), rng.sample(QUARTERS, 4), strict=True):
            assert every_place(partial(inbox.tax_return, form, ID, quarter)) == expected, form
        assert every_place(partial(inbox.tax_return, 347, ID, year=2026)) == expected
