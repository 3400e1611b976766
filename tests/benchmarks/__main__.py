"""Run as `python -m tests.benchmarks`. They need Linux, about 6 GB of disk and an idle machine."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = [
    "answers",
    "indexing",
    "reindexing",
    "storing",
    "service",
    "scans",
    "spreadsheets",
    "lessons",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", choices=NAMES, action="append")
parser.add_argument("--corpus", type=Path, help="a folder of PDF invoices; default: generated ones")
parser.add_argument("--baseline", type=Path, help="the Python of another release, to compare with")
parser.add_argument("--keep", type=Path, help="work here, and reuse the large index next time")
parser.add_argument("--documents", type=int, default=1_000_000, help="in the large index")
parser.add_argument("--files", type=int, default=10_000, help="in the first index")
parser.add_argument("--idle-seconds", type=int, default=300, help="300 takes in one timed sweep")
parser.add_argument("--seed", type=int, default=0, help="of the damage done to the scans")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as temporary:
    for name in options.only or NAMES:
        place = (options.keep or Path(temporary)).resolve()
        import_module(f"tests.benchmarks.{name}").run(place, options)
