"""OCR: invoices printed to poor pictures, against what their own text gives.

Each invoice gets one kind of damage, in turn; another `--seed` deals them anew. With
`--baseline`, that release reads each picture straight after this one.
"""

import os
import pickle
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, nullcontext
from pathlib import Path

from facturas.domain.invoice import compact
from tests.benchmarks.measure import report
from tests.damage import DAMAGES, damaged_pdf
from tests.layouts import Generated
from tests.papers import read_all, said


def substance(reading):
    invoice = reading.invoice
    return (
        *(reading.type, compact(invoice.number or ""), invoice.issue_date),
        *(
            invoice.issuer_tax_id,
            invoice.recipient_tax_id,
            invoice.base,
            invoice.irpf,
            invoice.total,
        ),
        sorted((line.rate, line.base, line.amount) for line in invoice.vat if line.amount),
    )


@contextmanager
def scanner(python):
    """A function from a PDF to what `scanning.py` answers. It has one thread, as a worker has."""
    command = [python, Path(__file__).with_name("scanning.py")]
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONPATH": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=settings, **pipes) as process:

        def scan(data):
            pickle.dump(data, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)

        yield scan


def run(place, options):
    with (
        scanner(sys.executable) as scan,
        scanner(options.baseline) if options.baseline else nullcontext() as baseline,
    ):
        compare(scan, baseline, options)


def compare(scan, baseline, options):
    if options.corpus:
        originals = {path.name: path.read_bytes() for path in sorted(options.corpus.glob("*.pdf"))}
    else:
        originals = {str(seed): Generated(seed).pdf() for seed in range(25)}
    bookable, untouched = Counter(), Counter()
    wrong = pages = cpu = baseline_cpu = 0
    for seed, (name, data) in enumerate(originals.items(), options.seed):
        truth = [substance(r) for r in read_all(data) if r.status == "ok"]
        if not truth:  # nothing to compare with
            continue
        damage = list(DAMAGES)[seed % len(DAMAGES)]
        picture = damaged_pdf(data, damage, seed)
        seconds, count, packed = scan(picture)
        cpu, pages, readings = cpu + seconds, pages + count, pickle.loads(packed)
        baseline_cpu += baseline(picture)[0] if baseline else 0
        passed = [substance(r) for r in readings if r.status == "ok"]
        bookable[damage] += len(truth)
        untouched[damage] += sum(found in passed for found in truth)
        wrong += sum(found not in truth for found in passed)
        if passed != truth:
            print(f"  {name}, {damage}: {[said(r) or substance(r) for r in readings]}")
    for damage, count in bookable.items():
        report(f"  {damage}: untouched, of {count}", untouched[damage], "")
    share = 100 * untouched.total() / bookable.total()
    report(f"scans untouched, of {bookable.total()}", share, "%", 80, at_least=True)
    report("scans wrong but ok", wrong, "", 0)
    report("OCR, CPU for each page", cpu / pages, "s", 6)
    if baseline:
        report("OCR, CPU for each page in the baseline", baseline_cpu / pages, "s")
        report("OCR, CPU against the baseline", cpu / baseline_cpu, "times", 0.5)
