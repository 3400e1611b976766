"""The service over 100,000 unchanged files."""

import os
import shutil
import subprocess
import time
from datetime import date
from statistics import median

import psutil

from facturas.indexer import disk
from facturas.indexer.rules import current_rules
from facturas.indexer.sweep import sweep
from tests.benchmarks.filling import reading, store, tax_id
from tests.benchmarks.measure import median_ms, report, seconds
from tests.mcp.client import Stdio
from tests.office import Office, until
from tests.papers import CLIENT, bill

FILES = 100_000


def fill(office):
    """Empty files, 100 to a folder, that the index holds as read."""
    workspace = office.inbox.workspace
    rules = current_rules(workspace.home).version
    for first in range(0, FILES, 10_000):
        with workspace.store.writing() as writer:
            for n in range(first, first + 10_000):
                path = office.put(f"{n // 1000}/{n // 100}/factura {n}.pdf", b"")
                found = reading(f"F-{n}", date(2026, 1 + n % 12, 5), tax_id(999), tax_id(n // 1000))
                store(writer, os.fsencode(path), found, rules, stamp=disk.stamp_of(path.stat()))


def bare_walk(folder):
    with os.scandir(folder) as entries:
        for entry in entries:
            bare_walk(entry.path) if entry.is_dir() else entry.stat()


def run(place, options):
    shutil.rmtree(place / "service", ignore_errors=True)
    fill(office := Office(place / "service"))
    workspace, root = office.inbox.workspace, os.fsencode(office.folder)
    ratio = median_ms(lambda: sweep(workspace.store, root), 5) / median_ms(
        lambda: bare_walk(root), 5
    )
    report(f"sweep of {FILES:,} files, against a bare scandir and stat", ratio, "times", 3)
    try:
        service = psutil.Process(office.watch().pid)
        idle(service, options.idle_seconds)
        vat = office.command(
            "vat", office.folder, "--own-tax-id", tax_id(7), "--quarter", "2026-Q3"
        )
        took = median_ms(lambda: subprocess.run(vat, check=True, stdout=subprocess.DEVNULL), 9)
        report("facturas vat beside the service", took / 1000, "s", 0.4)
        report(
            "file dropped to answer changed", median(dropped(office, n) for n in range(5)), "s", 2
        )
        report("serve to its first reply", median(first_reply(office) for _ in range(5)), "s", 1.5)
    finally:
        office.close()


def idle(service, duration):
    time.sleep(5)
    before = sum(service.cpu_times()[:2])
    time.sleep(duration)
    share = 100 * (sum(service.cpu_times()[:2]) - before) / duration
    report(f"idle service, over {duration} s", share, "% core", 0.5)
    report("idle service, memory", service.memory_info().rss / 2**20, "MB", 120)
    report("idle service, other processes", len(service.children()), "", 0)


def dropped(office, n):
    time.sleep(2)  # until its workers have gone
    inbox, data = office.inbox, bill(f"N-{n}").pdf()
    began = time.perf_counter()
    (office.folder / f"new {n}.pdf").write_bytes(data)
    until(lambda: inbox.vat_summary(CLIENT.tax_id, "2026-Q3").soportado.documents == n + 1)
    return time.perf_counter() - began


def first_reply(office):
    took = seconds(lambda: Stdio(office, office.folder))
    office.processes[-1].terminate()
    office.processes[-1].wait()
    return took
