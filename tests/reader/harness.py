"""Disturbs documents' stored words, and counts the outcomes. The property: the same values, or review.

    python -m tests.reader.harness FOLDER... [--count 5000] [--seed 1] [--lessons] [--verbose]

It exits with 1 if a disturbed document is `ok` with other values, or no longer counts as an invoice.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from facturas.domain.invoice import INVOICE_TYPES, compact
from facturas.reader import lexicon
from facturas.reader.member import read_members
from tests.lessons.measure import first_lesson, learnt, taught
from tests.papers import content_of
from tests.reader.disturbances import DISTURBANCES, STAMPS
from tests.suppliers import Supplier

FAULTS = ("wrong but ok", "lost")
OUTCOMES = ("same", "review", "as before", *FAULTS)


class Trial(NamedTuple):
    document: str
    disturbance: str
    seed: str
    outcome: str
    detail: str


def values_of(reading):
    invoice = reading.invoice
    return {
        "type": reading.type,
        "number": compact(invoice.number or ""),
        "date": invoice.issue_date,
        "issuer": invoice.issuer_tax_id,
        "recipient": invoice.recipient_tax_id,
        "currency": invoice.currency,
        "tax system": invoice.tax_system,
        "lines": [(v.rate, v.base, v.amount, v.surcharge) for v in invoice.vat],
        "withholding": invoice.irpf,
        "total": invoice.total,
    }


def judge(before, readings):
    """The outcome, and what differs or is doubted."""
    for reading in [r for r in readings if r.status == "ok"]:
        was, now = values_of(before), values_of(reading)
        changed = {name: now[name] for name in now if now[name] != was[name]}
        # The books put a purchase with no buyer's id in the queue, whatever its status.
        if changed == {"recipient": None}:
            return "review", "no buyer's id"
        if changed:
            return "wrong but ok", str(changed)
    if [r.status for r in readings] == ["ok"]:
        return "same", ""
    if before.type in INVOICE_TYPES and not any(r.type in INVOICE_TYPES for r in readings):
        return "lost", readings[0].type
    said = " ".join(f"{f.says}{list(f.values)}" for r in readings for f in r.failures)
    return "review" if before.status == "ok" else "as before", said


def disturbed(member, before, disturbance, seed):
    pages = disturbance(member.pages, before, random.Random(seed))
    return pages and replace(member, pages=pages)


def accepted(name, reading):
    return learnt(reading)


def with_suppliers(documents, count):
    """More documents, from generated suppliers, and what teaches each document's lesson."""
    lessons = {f"supplier {seed}": first_lesson(Supplier(seed)) for seed in range(count)}
    later = {f"supplier {seed}.pdf": Supplier(seed).invoice(1, 4)[0] for seed in range(count)}
    return documents | later, lambda name, r: lessons.get(name[:-4]) or accepted(name, r)


def trials(documents, count, seed=1, teach=None):
    """`documents` are files' bytes by name. Each disturbance in turn, on documents drawn at random.

    `teach` gives the lesson in force on a document. Those that have none are then left out.
    """
    usable = []
    for name, data in documents.items():
        content = content_of(data, name)
        first = content.readings[0]
        upright = any(not word.angle for page in content.members[0].pages for word in page.words)
        if len(content.readings) == 1 and first.origin == "text" and first.invoice and upright:
            lesson = teach and teach(name, first)
            if lesson or not teach:
                usable.append((name, content.members[0], first, lesson))
    if not usable:
        raise ValueError("No file holds one document with a text layer.")
    rng = random.Random(seed)
    for disturbance in cycle(DISTURBANCES):
        if not count:
            return
        name, member, before, lesson = rng.choice(usable)
        own_seed = f"{seed}-{count}"
        if changed := disturbed(member, before, disturbance, own_seed):
            count -= 1
            readings = read_members([changed], lexicon.load())
            outcome = judge(taught(before, lesson), [taught(each, lesson) for each in readings])
            yield Trial(name, disturbance.__name__, own_seed, *outcome)


def share_sent_to_review(done):
    """Of the documents that were `ok`, by harmless stamps."""
    stamps = {stamp.__name__ for stamp in STAMPS}
    counts = Counter(t.outcome for t in done if t.disturbance in stamps)
    return counts["review"] / max(1, counts["review"] + counts["same"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="also list what went to review")
    parser.add_argument(
        "--lessons",
        action="store_true",
        help="with 60 generated suppliers, and all doubts accepted",
    )
    options = parser.parse_args()
    paths = sorted(path for folder in options.folders for path in folder.rglob("*.pdf"))
    documents, teach = {str(path): path.read_bytes() for path in paths}, None
    if options.lessons:
        documents, teach = with_suppliers(documents, 60)
    done = list(trials(documents, options.count, options.seed, teach))
    tallies = defaultdict(Counter)
    for trial in done:
        tallies[trial.disturbance][trial.outcome] += 1
        if trial.outcome in FAULTS or (options.verbose and trial.outcome == "review"):
            print(trial.outcome, Path(trial.document).name, *trial[1:3], trial.detail)
    print(f"{'':18}" + "".join(f"{outcome:>14}" for outcome in OUTCOMES))
    for name, tally in (*tallies.items(), ("all", sum(tallies.values(), Counter()))):
        print(f"{name:18}" + "".join(f"{tally[outcome]:>14}" for outcome in OUTCOMES))
    print(f"Harmless stamps sent {share_sent_to_review(done):.1%} to review.")
    return int(any(trial.outcome in FAULTS for trial in done))


if __name__ == "__main__":
    sys.exit(main())
