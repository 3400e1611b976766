"""Clocks, and the line that each figure is printed on."""

import resource
import subprocess
import time
from contextlib import suppress
from statistics import median

import psutil


def report(what, figure, unit, target=None, at_least=False):
    verdict = ""
    if target is not None:
        met = figure >= target if at_least else figure <= target
        verdict = (
            f"{'at least' if at_least else 'at most'} {target:g}: {'met' if met else 'MISSED'}"
        )
    print(f"{what:<68}{figure:>9.2f} {unit:<8}{verdict}", flush=True)


def seconds(job):
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def median_ms(job, times=21):
    """The first run is not counted: it fills the operating system's cache."""
    job()
    return 1000 * median(seconds(job) for _ in range(times))


def cost(command, **options):
    """A command's wall-clock seconds, and the CPU seconds of it and its workers."""

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, began = spent(), time.perf_counter()
    process = psutil.Popen(command, **{"stdout": subprocess.DEVNULL} | options)
    workers = {}
    # Workers are killed, not waited for, so their time would not reach the parent's account.
    while process.poll() is None:
        try:
            workers |= {child.pid: sum(child.cpu_times()[:2]) for child in process.children()}
            own = sum(process.cpu_times()[:2])
        except psutil.Error:
            pass
        with suppress(psutil.TimeoutExpired):  # seldom, since looking takes a core's time too
            process.wait(0.2)
    assert process.returncode == 0
    return time.perf_counter() - began, max(spent() - before, own + sum(workers.values()))


def peak_megabytes(command):
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    assert process.returncode == 0
    return peak / 2**20
