"""`reindex` after a new wording, against the first index and on the large one."""

import json
import shutil
from argparse import Namespace

from tests.benchmarks.filling import large_office
from tests.benchmarks.indexing import invoices
from tests.benchmarks.measure import cost, report
from tests.office import Office

DOCUMENTS = 2000
HELD_BY_NONE = '[wordings]\ntotal = ["Montante definitivo a liquidar"]'


def run(place, options):
    against_the_first_index(place, options)
    on_the_large_index(place, options)


def reindexed(office):
    """Its wall-clock and CPU seconds, and how many documents it read again."""
    (office.home / "rules.toml").write_text(HELD_BY_NONE)
    assert office.status().index.stale
    with (output := office.place / "reindexed.json").open("w") as file:
        wall, cpu = cost(office.command("reindex", office.folder, "--json"), stdout=file)
    assert not office.status().index.stale
    return wall, cpu, json.loads(output.read_text())["read_again"]


def against_the_first_index(place, options):
    shutil.rmtree(place / "reindexing", ignore_errors=True)
    office = Office(place / "reindexing")
    for n, data in enumerate(invoices(Namespace(corpus=options.corpus, files=DOCUMENTS))):
        office.put(f"{n // 100}/{n}.pdf", data)
    office.status()  # the digests of new code are worked out once, and that is no part of either
    _, first = cost(office.command("index", office.folder))
    _, cpu, read = reindexed(office)
    report(f"reindex of {DOCUMENTS:,} for a wording that none holds, CPU", cpu, "s")
    report("  the first index, against it", first / cpu, "times", 10, at_least=True)
    report("  documents read again", read, "")


def on_the_large_index(place, options):
    office = large_office(place, options)
    try:
        wall, cpu, read = reindexed(office)
    finally:
        (office.home / "rules.toml").unlink()
        office.inbox.reindex()
    count = office.status().documents
    report(f"reindex of {count:,} for a wording that none holds", wall, "s", 10)
    report("  CPU", cpu, "s")
    report("  documents read again", read, "")
