"""The first index of real PDF files."""

import os
import shutil
import sys
from itertools import cycle

from tests.benchmarks.measure import cost, report
from tests.layouts import Generated
from tests.office import Office

FETCH_WORDS = """
import sys, pathlib, pypdfium2
from facturas.sources.pdf_words import page_words
for path in pathlib.Path(sys.argv[1]).rglob("*.pdf"):
    with pypdfium2.PdfDocument(path.read_bytes()) as document:
        for page in document:
            page_words(page, page.get_textpage())
"""


def invoices(options):
    """The corpus over and over, each copy with other bytes, or else generated layouts."""
    if options.corpus:
        originals = cycle([path.read_bytes() for path in sorted(options.corpus.glob("*.pdf"))])
        return (next(originals) + b"\n%%%d\n" % n for n in range(options.files))
    return (Generated(seed).pdf() for seed in range(options.files))


def run(place, options):
    shutil.rmtree(place / "first", ignore_errors=True)
    office, tenth = Office(place / "first"), options.files // 10
    for n, data in enumerate(invoices(options)):
        office.put(f"{n // tenth}/{n // 100}/{n}.pdf", data)

    def first_index(folder, cores=2, python=None):
        shutil.rmtree(office.home)
        office.home.mkdir()
        office.configure()
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        command = office.command("index", folder)
        if python:  # away from this checkout, which it would import
            command[:1] = [python.absolute(), "-m", "facturas"]
        return cost(command, cwd=office.place, preexec_fn=lambda: os.sched_setaffinity(0, allowed))

    def words_alone(python):
        return cost([python, "-c", FETCH_WORDS, office.folder], cwd=office.place)[1]

    fetching = words_alone(sys.executable)
    small, _ = first_index(office.folder / "0")
    on_one_core, _ = first_index(office.folder, cores=1)
    baseline = options.baseline and first_index(office.folder, python=options.baseline)[1]
    wall, cpu = first_index(office.folder)
    report(f"first index of {options.files:,} PDFs", wall, "s")
    report(
        "  CPU for each file, from its bytes to its stored row",
        1000 * cpu / options.files,
        "ms",
        15,
    )
    report("  CPU, against pypdfium2 fetching the words alone", cpu / fetching, "times", 3)
    if baseline:
        report("  CPU, against the baseline release", cpu / baseline, "times", 1)
        fetching = words_alone(options.baseline.absolute())
        report("  CPU, against the baseline release's words alone", cpu / fetching, "times")
    report("  two cores against one", on_one_core / wall, "times", 1.7, at_least=True)
    report("  against a tenth of the files", wall / small, "times", 11)
