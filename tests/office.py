"""A folder of invoices with its own home, driven as a user would drive it."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import facturas
from examples.paper import Bill
from facturas.indexer import disk
from facturas.indexer.parse import parse
from facturas.indexer.rules import current_rules
from facturas.store import contents
from tests.papers import CLIENT
from tests.systems import WINDOWS, WINE

PROGRAM = os.environ.get("FACTURAS_PROGRAM") or shutil.which(
    "facturas", path=Path(sys.executable).parent
)
LONG_AGO = 1_700_000_000
_WRITES, _STARTS = itertools.count(), itertools.count()


def until(condition, seconds=60):
    """Waits for something that must happen. How long it takes is the benchmarks' business."""
    deadline = time.monotonic() + seconds * (3 if WINE else 1)
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def kill(process):
    """On Windows the program is a child of its launcher, and outlives it for a moment."""
    children = psutil.Process(process.pid).children() if WINDOWS else []
    process.kill()
    process.wait()
    psutil.wait_procs(children, 60)


def workers_of(process):
    with suppress(psutil.Error, OSError):  # one may end while it is looked at
        children = psutil.Process(process.pid).children(recursive=True)
        return [child for child in children if "spawn_main" in " ".join(child.cmdline())]
    return []


def every_row(inbox):
    rows, cursor = [], None
    while True:
        page = inbox.scan_folder(limit=200, cursor=cursor)
        rows += [row.model_dump() for row in page.documents]
        if not (cursor := page.next_cursor):
            return rows, page.counts, page.total_documents


class Office:
    def __init__(self, place, **settings):
        self.place, self.folder, self.home = place, place / "clientes", place / "home"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.home.mkdir(exist_ok=True)
        self.processes = []
        self.configure(**settings)

    def configure(self, **settings):
        settings = {"ocr": False, "settle_seconds": 1.5} | settings
        (self.home / "config.toml").write_text(
            "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items())
        )

    @property
    def inbox(self):
        return facturas.Inbox([self.folder], self.home)

    def put(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.pdf() if isinstance(data, Bill) else data)
        # Windows shows no time of change, so there each write needs a time of its own.
        modified = LONG_AGO * 10**9 + (next(_WRITES) * 1000 if WINDOWS else 0)
        os.utime(path, ns=(modified, modified))
        return path

    def add(self, files):
        """As `put`, but parsed here beforehand, which spares a test of the books its workers."""
        workspace = self.inbox.workspace
        with workspace.store.writing() as writer:
            current_rules(workspace.home).remember(writer.db)
            for name, data in files.items():
                loaded = disk.load(os.fsencode(self.put(name, data)), workspace.settings)
                if not loaded.cause:
                    contents.save(
                        writer.db,
                        parse(
                            loaded.id,
                            loaded.data,
                            loaded.format,
                            current_rules(workspace.home),
                            False,
                        ),
                    )
        return self.inbox

    def vat(self, quarter="2026-Q3", tax_id=CLIENT.tax_id, **arguments):
        return self.inbox.vat_summary(tax_id, quarter, **arguments)

    def codes(self, *arguments, **options):
        return {Path(e.path).name: e.code for e in self.vat(*arguments, **options).excluded}

    def command(self, *arguments):
        return [PROGRAM, *map(str, arguments), "--home", str(self.home)]

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            self.command(*arguments), capture_output=True, encoding="utf-8", timeout=150, **options
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def start(self, *arguments, command=None, **options):
        # One each, since on Windows processes would write over each other's lines.
        with (self.place / f"stderr-{next(_STARTS):06}.log").open("w") as log:
            process = subprocess.Popen(
                command or self.command(*arguments),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **options,
            )
        self.processes.append(process)
        return process

    @property
    def log(self):
        logs = sorted(self.place.glob("stderr-*.log"))
        return "".join(path.read_text(encoding="utf-8") for path in logs)

    def watch(self, **options):
        process = self.start("watch", self.folder, **options)
        until(lambda: (status := self.status()).index.complete and status.folders[0].watched)
        return process

    def status(self):
        """Never syncs, so what it shows is the service's own work."""
        return self.inbox.index_status()

    def holds(self, documents):
        return until(
            lambda: (status := self.status()).documents == documents and status.index.complete
        )

    def assert_as_if_rebuilt(self):
        """The index, as it stands, equals one built from nothing but the folder and the journal."""
        fresh = self.place / f"home-{time.monotonic_ns()}"
        fresh.mkdir()
        shutil.copy(self.home / "config.toml", fresh)
        for rates in self.home.glob("eurofxref*"):
            shutil.copy(rates, fresh)
        self.inbox.backup(fresh / "decisions.db")
        assert self.inbox.index_status(verify=True).differences == []
        inboxes = self.inbox, facturas.Inbox([self.folder], fresh)
        assert every_row(inboxes[0]) == every_row(inboxes[1])
        ours, theirs = (
            i.vat_summary(CLIENT.tax_id, None, "2020-01-01", "2030-01-01").model_dump(
                exclude={"index"}
            )
            for i in inboxes
        )
        assert ours == theirs

    def close(self):
        while self.processes:
            with self.processes.pop() as process:
                process.kill()
