"""A long list of sales: its first index, and opening and deciding one of its rows."""

import random
import shutil
import subprocess
import time
from contextlib import suppress
from datetime import date, timedelta
from statistics import median

import psutil
from stdnum.es import cif

from tests.benchmarks.measure import cost, report
from tests.office import Office
from tests.papers import CLIENT
from tests.workbooks import SALES, xlsx

ROWS = 50_000


def sales(count):
    """A year's, to 2,000 customers."""
    chance = random.Random(0)
    ids = [f"B{9_000_000 + n}" for n in range(2000)]
    ids = [each + cif.calc_check_digits(each)[0] for each in ids]
    yield SALES.split(";")
    for n in range(count):
        day = date(2026, 1, 1) + timedelta(365 * n // count)
        buyer, base = chance.randrange(len(ids)), chance.randrange(100, 500_000)
        rate = chance.choice((21, 21, 10, 4))
        tax = (base * rate + 50) // 100
        party = f"Cliente {buyer}, S.L.", ids[buyer]
        yield [day, f"F-{n + 1}", *party, base / 100, rate, tax / 100, (base + tax) / 100]


def peak_with_workers(command):
    """The most megabytes that a command and its workers hold at one time."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    assert process.returncode == 0
    return peak / 2**20


def office_with(place, count):
    shutil.rmtree(place / f"sheet-{count}", ignore_errors=True)
    office = Office(place / f"sheet-{count}")
    office.inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])
    office.put("ventas.xlsx", xlsx(list(sales(count))))
    return office


def first_index(office, measure):
    for path in office.home.glob("index.db*"):
        path.unlink()
    return measure(office.command("index", office.folder))


def run(place, options):
    tiny, small, large = (office_with(place, count) for count in (1, ROWS // 10, ROWS))
    start, small_cpu = (median(first_index(x, cost)[1] for _ in range(3)) for x in (tiny, small))
    wall, cpu = first_index(large, cost)
    report(f"first index of a sheet of {ROWS:,} rows", wall, "s", 20)
    report("  its CPU time", cpu, "s", 20)
    report("  CPU time of a tenth of the rows", small_cpu, "s")
    report("  CPU time of one row, which is that of starting", start, "s")
    report(
        "  against a tenth, both without starting", (cpu - start) / (small_cpu - start), "times", 12
    )
    report("  peak memory, with the worker", first_index(large, peak_with_workers), "MB", 300)
    year = large.inbox.vat_summary(CLIENT.tax_id, None, "2026-01-01", "2026-12-31")
    assert year.repercutido.documents == ROWS
    row = large.folder / "ventas.xlsx", "--part", f"row {ROWS // 2}"
    for what, command in (
        ("a quarter of it", ("vat", "--own-tax-id", CLIENT.tax_id, "--quarter", "2026-Q3")),
        ("deciding one of its rows", ("decide", *row, "--exclude")),
    ):
        report(f"CPU time of {what}", cost(large.command(*command))[1], "s")
