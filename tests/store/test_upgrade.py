"""An index written by release 1.0.0 gains what readiness needs. Its files are not on this machine."""

import shutil
from pathlib import Path

import pytest

import facturas
from facturas.store import upgrade
from facturas.store.writer import IndexWriter
from tests.papers import CLIENT
from tests.promises.write_home import HOMES
from tests.systems import stored_on_linux


@pytest.fixture
def home(tmp_path):
    return Path(shutil.copytree(HOMES / "1.0.0", tmp_path / "old"))


def assert_whole(home):
    summary = facturas.Inbox(home=home).vat_summary(CLIENT.tax_id, "2026-Q3", show="not_invoices")
    assert [(b.code, b.count) for b in summary.blockers] == [("incomplete", 1), ("waiting", 1)]
    assert [Path(paper.path).stem for paper in summary.listed] == ["modelo 303 2T", "nómina julio"]
    listed = len(summary.included) + len(summary.excluded)
    assert listed + summary.out_of_period + summary.not_invoices == 12


@stored_on_linux
def test_its_first_answer_accounts_for_every_file(home):
    assert_whole(home)


@stored_on_linux
def test_an_upgrade_that_is_stopped_goes_on_from_its_last_batch(home, monkeypatch):
    attach, done = IndexWriter.attach, []

    def stopping(writer, path, content):
        done.append(path)
        if len(done) == 8:
            raise KeyboardInterrupt
        attach(writer, path, content)

    monkeypatch.setattr(upgrade, "_BATCH", 3)
    monkeypatch.setattr(IndexWriter, "attach", stopping)
    with pytest.raises(KeyboardInterrupt):
        facturas.Inbox(home=home).index_status()
    assert_whole(home)
    assert (len(set(done)), len(done)) == (12, 14)  # only the batch that was cut short is repeated
