"""OCR: invoices printed to poor pictures, against what their own text gives."""

import random
import time

import numpy
import pypdfium2
from PIL import Image

from facturas.domain.invoice import compact
from tests.benchmarks.measure import report
from tests.layouts import Generated
from tests.papers import picture_of, read_all, said, saved


def scanned(data, seed):
    """At 200 dpi, skewed by up to 2 degrees, noisy, as JPEG of quality 60; one in three turned."""
    rng, pages = random.Random(seed), []
    turn = rng.choice([0] * 6 + [90, 180, 270])
    for number in range(len(pypdfium2.PdfDocument(data))):
        page = picture_of(data, 200, number).convert("L")
        page = page.rotate(turn + rng.uniform(-2, 2), Image.Resampling.BICUBIC, True, fillcolor=255)
        noise = numpy.random.default_rng(seed).normal(0, 8, page.size[::-1])
        pages.append(Image.fromarray((numpy.asarray(page) + noise).clip(0, 255).astype("uint8")))
    pdf = saved(pages[0], "PDF", save_all=True, append_images=pages[1:], resolution=200, quality=60)
    return pdf, len(pages)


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
    bookable = untouched = wrong = pages = cpu = 0
    for seed, (name, data) in enumerate(originals.items(), options.seed):
        truth = [substance(r) for r in read_all(data) if r.status == "ok"]
        picture, count = scanned(data, seed)
        began = time.process_time()
        readings = read_all(picture, ocr=True)
        cpu, pages = cpu + time.process_time() - began, pages + count
        passed = [substance(r) for r in readings if r.status == "ok"]
        bookable += len(truth)
        untouched += sum(found in passed for found in truth)
        wrong += sum(found not in truth for found in passed)
        if passed != truth:
            print(f"  {name}: {[said(r) or substance(r) for r in readings]}")
    report(f"scans untouched, of {bookable}", 100 * untouched / bookable, "%", 80, at_least=True)
    report("scans wrong but ok", wrong, "", 0)
    report("OCR, CPU for each page", cpu / pages, "s", 6)
