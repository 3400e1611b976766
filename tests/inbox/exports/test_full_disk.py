"""A workbook on a disk with no room, as a limit on the size of a process's files makes it."""

import os
import subprocess
import sys

import pytest

WRITE = """
import gc, os, resource, signal, sys, tempfile
from facturas import FacturasError
from facturas.inbox.exports import sheets
from facturas.inbox.exports.output import new_file

folder, room, rows = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
tempfile.tempdir = folder
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
try:
    with new_file(os.fsencode(folder + "/a.xlsx")) as name:
        sheets.write_xlsx(name, {"a": [["x" * 40]] * rows, "b": [["y"]]}, 1, [9])
except FacturasError as error:
    print(error)
gc.collect()
print(os.listdir(folder))
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize(("room", "rows"), [(10, 1), (2000, 1), (2000, 5000)])
def test_it_is_refused_in_one_line_and_leaves_nothing_behind(tmp_path, room, rows):
    command = [sys.executable, "-B", "-c", WRITE, str(tmp_path), str(room), str(rows)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [f"Cannot write {tmp_path}/a.xlsx: File too large.", "[]"]
