"""One decision on each generated supplier's first invoice, and what becomes of its later ones.

    python -m tests.lessons.measure [--suppliers 100] [--invoices 10] [--seed 0] [--verbose]

It exits with 1 if one is `ok` with a wrong value, or with an altered total or id.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace

from facturas.books.choices import parse_choices
from facturas.books.corrections import corrected
from facturas.books.lessons import parties_of
from facturas.books.taught import holds_for, with_lessons
from facturas.books.teaching import lesson_from
from tests.papers import CLIENT, read_all
from tests.suppliers import Supplier, corrections

FAULTS = ("wrong but ok", "altered but ok")


def learnt(reading, fields=None, accept=True, number=1, client=CLIENT.tax_id):
    choices = parse_choices(fields or {}, {}, accept, False)
    lesson = lesson_from(reading, corrected(reading, choices.fields), choices, client)
    return lesson and replace(lesson, number=number)


def taught(reading, *lessons, client=CLIENT.tax_id):
    parties = parties_of(reading, client)
    holding = [x for x in lessons if x and x.parties == parties and holds_for(x, reading, client)]
    return with_lessons(reading, holding).reading


def first_lesson(supplier):
    data, truth = supplier.invoice(0)
    first = read_all(data)[0]
    return learnt(first, corrections(first, truth))


def outcomes(seed, invoices):
    """For each later invoice, its outcome and what failed. One in four is also altered."""
    supplier = Supplier(seed)
    lesson = first_lesson(supplier)
    for n in range(1, invoices + 1):
        data, truth = supplier.invoice(n)
        readings = [taught(reading, lesson) for reading in read_all(data)]
        said = f"{seed}-{n}: {[(f.says, f.values) for r in readings for f in r.failures]}"
        if any(r.status == "ok" and not truth.matches(r) for r in readings):
            yield "wrong but ok", said
        else:
            yield "settled" if [r.status for r in readings] == ["ok"] else "review", said
        if n % 4 == 1:
            alter = ("total", "issuer")[(seed + n // 4) % 2]
            altered = read_all(supplier.invoice(n, alter=alter)[0])
            passed = any(taught(reading, lesson).status == "ok" for reading in altered)
            yield "altered but ok" if passed else "altered and caught", f"{seed}-{n}: {alter}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--suppliers", type=int, default=100)
    parser.add_argument("--invoices", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="also list what went to review")
    options, tally = parser.parse_args(), Counter()
    for seed in range(options.seed, options.seed + options.suppliers):
        for outcome, detail in outcomes(seed, options.invoices):
            tally[outcome] += 1
            if outcome in FAULTS or (options.verbose and outcome == "review"):
                print(outcome, detail)
    print(*(f"{outcome}: {count}" for outcome, count in sorted(tally.items())), sep="\n")
    return int(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
