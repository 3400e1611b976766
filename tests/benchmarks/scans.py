"""OCR: invoices printed to poor pictures, against what their own text gives.

Each invoice gets one kind of damage, in turn; another `--seed` deals them anew.
"""

import time
from collections import Counter

from facturas.domain.invoice import compact
from tests.benchmarks.measure import report
from tests.damage import DAMAGES, damaged_pdf
from tests.layouts import Generated
from tests.papers import content_of, read_all, said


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


def run(place, options):
    if options.corpus:
        originals = {path.name: path.read_bytes() for path in sorted(options.corpus.glob("*.pdf"))}
    else:
        originals = {str(seed): Generated(seed).pdf() for seed in range(25)}
    bookable, untouched = Counter(), Counter()
    wrong = pages = cpu = 0
    for seed, (name, data) in enumerate(originals.items(), options.seed):
        truth = [substance(r) for r in read_all(data) if r.status == "ok"]
        if not truth:  # nothing to compare with
            continue
        damage = list(DAMAGES)[seed % len(DAMAGES)]
        picture = damaged_pdf(data, damage, seed)
        began = time.process_time()
        content = content_of(picture, ocr=True)
        cpu, pages = cpu + time.process_time() - began, pages + len(content.members[0].pages)
        passed = [substance(r) for r in content.readings if r.status == "ok"]
        bookable[damage] += len(truth)
        untouched[damage] += sum(found in passed for found in truth)
        wrong += sum(found not in truth for found in passed)
        if passed != truth:
            print(f"  {name}, {damage}: {[said(r) or substance(r) for r in content.readings]}")
    for damage, count in bookable.items():
        report(f"  {damage}: untouched, of {count}", untouched[damage], "")
    share = 100 * untouched.total() / bookable.total()
    report(f"scans untouched, of {bookable.total()}", share, "%", 80, at_least=True)
    report("scans wrong but ok", wrong, "", 0)
    report("OCR, CPU for each page", cpu / pages, "s", 6)
