"""Processes killed, a full disk, and many processes at once."""

import json
import os
import random
import re
import sqlite3
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

import facturas
from facturas.store import schema
from tests.mcp.client import Stdio
from tests.office import until, workers_of
from tests.papers import bill, plain_invoice
from tests.systems import not_on_windows


def fill(office, count, folder=""):
    for n in range(count):
        office.put(f"{folder}{n % 5}/{n}.txt", plain_invoice(n) + folder.encode())


@pytest.mark.parametrize("command", ["index", "watch", "reindex"])
def test_kill_9_at_random_moments(office, command):
    rng = random.Random(command)
    fill(office, 400)
    if command == "reindex":
        office.inbox.sync()
        (office.home / "rules.toml").write_text('[wordings]\nproforma = ["factura"]')
    for _ in range(3):
        process = office.start(command, office.folder)
        children = until(
            lambda p=process: (
                workers_of(p)
                or p.poll() is not None
                or (office.status().index.complete and command != "reindex")
            )
        )
        time.sleep(rng.uniform(0.3, 0.9))
        process.kill()
        for child in children if isinstance(children, list) else ():
            until(lambda c=child: not c.is_running() or c.status() == psutil.STATUS_ZOMBIE)
    office.run("reindex" if command == "reindex" else "index", office.folder)
    (office.home / "rules.toml").unlink(missing_ok=True)
    if command == "reindex":
        assert office.status().counts.by_type == {"proforma": 400}
        office.inbox.reindex()
    office.assert_as_if_rebuilt()


def test_a_killed_worker_loses_no_file(office):
    fill(office, 400)
    process, rng = office.start("index", office.folder), random.Random(1)
    for _ in range(3):
        workers = until(lambda: workers_of(process) or process.poll() is not None)
        time.sleep(rng.uniform(0.2, 1.0))
        with suppress(psutil.Error, TypeError):
            rng.choice(workers).kill()
    assert (process.wait(120), office.status().counts.by_status) == (0, {"ok": 400})
    office.assert_as_if_rebuilt()


DIE_IN_MIGRATION = """
import os, sqlite3, sys
connect, seen = sqlite3.connect, []
def trace(sql):
    seen.append("CREATE" in sql)
    if sum(seen) == {}:
        os.kill(os.getpid(), 9)
def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(trace)
    return db
sqlite3.connect = traced
from facturas.cli import main; main()
"""


@pytest.mark.parametrize("statement", [5, 30])
def test_kill_9_in_a_migration(office, statement):
    office.put("a.pdf", bill())
    command = [
        sys.executable,
        "-c",
        DIE_IN_MIGRATION.format(statement),
        *office.command("index", office.folder)[1:],
    ]
    assert office.start(command=command).wait(60) in (-9, 9)  # a signal, or on Windows a status
    assert office.vat().net_vat == -21


@not_on_windows("has no limit on a file's size")
def test_a_full_disk_is_an_error_that_leaves_the_index_sound(office):
    import resource

    office.inbox.sync()
    fill(office, 200)
    full = office.run(
        "index",
        office.folder,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000)),
    )
    assert "Free some disk space" in full.stderr
    office.inbox.sync()
    office.assert_as_if_rebuilt()


def test_a_service_two_servers_and_the_cli_share_one_home(office):
    separate = office.place / "separate"
    for folder in ("a/", "b/", f"{separate}/"):
        fill(office, 60, folder)
    office.start("watch", office.folder)
    servers = [Stdio(office, folder) for folder in (office.folder / "a", separate)]
    commands = [office.start("index", office.folder, "--json") for _ in range(2)]
    read = sum(json.loads(process.communicate()[0])["read"] for process in commands)
    for server, folder in zip(servers, (office.folder / "a", separate), strict=True):
        scan = until(
            lambda s=server: (r := s.call("scan_folder", limit=200))["index"]["complete"] and r
        )
        assert [row["path"].startswith(f"{folder}{os.sep}") for row in scan["documents"]] == [
            True
        ] * 60
    # Each process says how many contents it parsed: together, each one once.
    until(lambda: read + sum(map(int, re.findall(r"(\d+) of them new", office.log))) >= 180)
    assert read + sum(map(int, re.findall(r"(\d+) of them new", office.log))) == 180
    assert "ERROR" not in office.log and "locked" not in office.log
    office.assert_as_if_rebuilt()


@pytest.mark.parametrize("name", ["index.db", "decisions.db"])
def test_a_database_from_a_newer_release_is_refused_untouched(office, name):
    office.inbox.sync()
    with closing(sqlite3.connect(office.home / name)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (office.home / name).read_bytes()
    for command in ("index", "watch"):
        assert "newer facturas" in office.run(command, office.folder, status=1).stderr
    assert (office.home / name).read_bytes() == before


def test_a_damaged_journal_is_never_deleted(office):
    office.inbox.sync()
    (office.home / "decisions.db").write_bytes(damaged := b"garbage!" * 999)
    with pytest.raises(facturas.FacturasError, match="backups"):
        office.inbox.sync()
    assert (office.home / "decisions.db").read_bytes() == damaged


def test_a_migration_backs_up_the_journal_first(office, monkeypatch):
    office.add({"a.pdf": bill()}).record_decision("a.pdf", deductible=50)
    (later := office.place / "002_later.sql").write_text("CREATE TABLE later (x);")
    shipped = schema.migrations
    monkeypatch.setattr(
        schema, "migrations", lambda name: shipped(name) + [later] * (name == "decisions")
    )
    assert office.vat().net_vat == -10.5
    (backup,) = (office.home / "backups").glob("decisions-2*.db")
    with closing(sqlite3.connect(backup)) as db:
        assert db.execute(
            "SELECT count(*), (SELECT * FROM pragma_user_version) FROM decisions"
        ).fetchone() == (1, len(shipped("decisions")))
