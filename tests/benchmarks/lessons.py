"""What a lesson costs when it is taught, and what many cost a first index."""

import shutil
from dataclasses import replace
from statistics import median

from facturas.books.decisions import without_document
from tests.benchmarks.filling import tax_id
from tests.benchmarks.measure import cost, report, seconds
from tests.lessons.measure import first_lesson
from tests.office import Office
from tests.papers import CLIENT, read_all
from tests.suppliers import Supplier, corrections

LESSONS = 10_000


def run(place, options):
    shutil.rmtree(place / "lessons", ignore_errors=True)
    one_lesson(Office(place / "lessons" / "one"))
    many_lessons(Office(place / "lessons" / "many"), options.files)


def one_lesson(office):
    supplier = Supplier(4)
    for n in range(1001):
        office.put(f"{n}.pdf", supplier.invoice(n, items=1 + n % 9)[0])
    inbox = office.inbox
    inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])
    data, truth = supplier.invoice(0, items=1)
    fields, times = corrections(read_all(data)[0], truth), []
    for _ in range(5):
        assert inbox.review_queue().total == 1001
        times.append(seconds(lambda: inbox.record_decision("0.pdf", fields=fields, accept=True)))
        (lesson,) = inbox.lessons().lessons
        assert lesson.applied == 1000
        inbox.undo(lesson.decision)
    report("a lesson over 1,000 documents", median(times), "s", 2)


def many_lessons(office, files):
    """The worst case: a lesson applies to every file."""
    suppliers = [Supplier(seed) for seed in range(max(1, files // 20))]
    for n in range(files):
        office.put(f"{n // 100}/{n}.pdf", suppliers[n % len(suppliers)].invoice(n, 1 + n % 9)[0])
    lessons = list(filter(None, map(first_lesson, suppliers)))
    lessons += [
        replace(lessons[0], parties=f"{tax_id(n)}|{CLIENT.tax_id}", issuer=tax_id(n))
        for n in range(LESSONS - len(lessons))
    ]
    blank = replace(without_document("fact", "", b"/", "benchmark", ""), reach="document")
    with office.inbox.workspace.store.writing() as writer:
        writer.journal.add_decisions(
            [replace(blank, document=f"{n}", lesson=each) for n, each in enumerate(lessons)]
        )
    journal = office.place / "lessons.db"
    office.inbox.backup(journal)

    def first_index(taught):
        shutil.rmtree(office.home)
        office.home.mkdir()
        office.configure()
        if taught:
            shutil.copy(journal, office.home / "decisions.db")
        spent = cost(office.command("index", office.folder))
        assert (office.inbox.review_queue().total < files / 20) == taught
        return spent

    # In turn, and the best of each, since a machine's speed drifts by more than is looked for.
    runs = [(first_index(False), first_index(True)) for _ in range(3)]
    for which, name in enumerate(("time", "CPU")):
        without, having = (min(run[side][which] for run in runs) for side in (0, 1))
        slower = 100 * (having / without - 1)
        report(
            f"first index of {files:,} PDFs with {LESSONS:,} lessons, more {name}", slower, "%", 5
        )
