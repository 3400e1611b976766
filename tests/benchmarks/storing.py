"""The size of the index, and what renaming the folder at its top costs."""

import shutil

from tests.benchmarks.indexing import invoices
from tests.benchmarks.measure import cost, report
from tests.office import Office
from tests.papers import CLIENT


def bytes_of(office):
    return sum(path.stat().st_size for path in office.home.glob("index.db*"))


def run(place, options):
    shutil.rmtree(place / "stored", ignore_errors=True)
    office = Office(place / "stored")
    for n, data in enumerate(invoices(options)):
        office.put(f"top/{n // 1000}/{n // 100}/{n}.pdf", data)

    def index(python=None):
        command = office.command("index", office.folder)
        if python:  # away from this checkout, which it would import
            command[:1] = [python.absolute(), "-m", "facturas"]
        return cost(command, cwd=office.place)[1]

    if options.baseline:
        index(options.baseline)
        baseline = bytes_of(office)
        shutil.rmtree(office.home)
        office = Office(office.place)
    first = index()
    size, documents = bytes_of(office), office.status().documents
    report(f"index of {options.files:,} PDFs, for each document", size / documents, "bytes")
    if options.baseline:
        report("  the baseline release's", baseline / documents, "bytes")
        report("  smaller by", 100 - 100 * size / baseline, "%", 40, at_least=True)

    def against_the_first(what, target=0.1):
        report(f"{what}: CPU, against the first index", index() / first, "times", target)
        assert office.status().documents == documents

    report("first index, CPU", first, "s")
    against_the_first("nothing changed", None)
    (office.folder / "top").rename(office.folder / "renamed")
    against_the_first("top folder renamed")
    office.folder = office.folder.rename(office.place / "elsewhere")
    against_the_first("the indexed folder itself renamed")
    office.inbox.add_client(CLIENT.tax_id, CLIENT.name, ["renamed"])
    (office.folder / "renamed").rename(office.folder / "top")
    against_the_first("renamed so that every file leaves its client")
