"""What is listed but will not open is never taken for deleted, and the answers say so."""

import os
import shutil

import pytest

from facturas import FacturasError
from facturas.indexer import presence
from tests.office import until
from tests.papers import CLIENT, bill
from tests.systems import not_on_windows, windows_only
from tests.web.test_requests import Site


def lose(patch, lost, opens=()):
    """Every call on these paths says "no such file", as on a lost share. `opens` still work."""

    def failing(call):
        def instead(path, *arguments, **options):
            if not isinstance(path, int) and os.fsdecode(path).startswith(str(lost)):
                raise FileNotFoundError(path)
            return call(path, *arguments, **options)

        return instead

    for name in {"stat", "lstat", "scandir", "listdir"} - set(opens):
        patch.setattr(os, name, failing(getattr(os, name)))
    patch.setattr(presence, "status_of_entry", lambda entry: os.lstat(entry.path))


def literal(path):
    """By this spelling Windows takes any name."""
    return f"\\\\?\\{path}"


def said(summary):
    return " ".join(blocker.detail for blocker in summary.blockers)


@pytest.mark.parametrize("opens", [(), ("stat", "lstat")], ids=["at all", "for listing"])
def test_a_folder_that_stops_opening_keeps_its_rows_and_is_named(office, monkeypatch, run, opens):
    inbox = office.add({"a.pdf": bill(), "nas/b.pdf": bill("F-2"), "nas/3T/c.pdf": bill("F-3")})
    inbox.sync()
    lost = office.folder / "nas"
    with monkeypatch.context() as patch:
        lose(patch, lost, opens)
        summary = office.vat()
        assert (summary.net_vat, summary.ready, summary.index.complete) == (-63, False, False)
        assert summary.index.offline == [str(lost)]
        assert [(f.path, f.code) for f in summary.index.unopened] == [(str(lost), "unopenable")]
        assert f"{lost} is there but will not open" in said(summary)
        spanish = inbox.speaking("es").vat_summary(CLIENT.tax_id, "2026-Q3")
        assert f"{lost} está, pero no se puede abrir" in said(spanish)
        assert "termina en punto" in spanish.index.unopened[0].reason
        assert "will not open" in " ".join(run("status", office.folder).split())
        assert inbox.index_status(verify=True).differences == []
        with pytest.raises(FacturasError, match="cannot be closed"):
            inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    assert (office.vat().net_vat, office.vat().index.complete) == (-63, True)
    office.assert_as_if_rebuilt()


def test_a_folder_that_never_opened_is_named_until_it_is_deleted(office, monkeypatch):
    office.add({"a.pdf": bill(), "new/b.pdf": bill("F-2")})
    with monkeypatch.context() as patch:
        lose(patch, office.folder / "new")
        summary = office.vat()
        assert (summary.net_vat, summary.index.offline) == (-21, [str(office.folder / "new")])
    shutil.rmtree(office.folder / "new")
    assert (office.vat().net_vat, office.vat().index.complete) == (-21, True)


def test_a_file_that_will_not_open_is_listed_with_the_reason(office, monkeypatch):
    office.add({"a.pdf": bill(), "b.pdf": bill("F-2")})
    with monkeypatch.context() as patch:
        lose(patch, office.folder / "b.pdf")
        summary = office.vat()
        assert (summary.net_vat, summary.ready) == (-21, False)
        assert ["will not open" in each.reason for each in summary.excluded] == [True]
        assert office.inbox.sync().read == 0
    assert (office.vat().net_vat, office.vat().excluded) == (-42, [])


def test_a_name_that_changes_only_its_case_leaves_no_second_row(office):
    office.add({"compras/a.pdf": bill()}).sync()
    for old, new in (("compras/a.pdf", "compras/A.pdf"), ("compras", "Compras")):
        (office.folder / old).rename(office.folder / new)
        office.inbox.sync()
        assert office.inbox.index_status().documents == 1
    office.assert_as_if_rebuilt()


@not_on_windows("has another limit, which Wine does not keep")
def test_a_path_past_the_limit_is_named(office, monkeypatch):
    office.add({"a.pdf": bill()})
    monkeypatch.chdir(office.folder)
    for _ in range(os.pathconf(".", "PC_PATH_MAX") // 250 + 1):
        os.mkdir("x" * 250)
        os.chdir("x" * 250)
    monkeypatch.chdir(office.place)
    summary = office.vat()
    assert (summary.net_vat, summary.index.complete) == (-21, False)
    assert "will not open" in said(summary)


@windows_only
@pytest.mark.parametrize("name", ["Nube S.L.", "Nube ", "compras.", "aux"])
def test_a_folder_with_a_name_that_windows_cannot_take(office, name):
    office.add({"compras/a.pdf": bill(), "new/b.pdf": bill("F-2")}).sync()
    odd = f"{office.folder}\\{name}"
    os.rename(office.folder / "new", literal(odd))
    summary = office.vat()
    assert (summary.index.complete, summary.index.offline) == (False, [odd])
    assert "ends in a dot or a space" in said(summary)
    os.rename(literal(odd), office.folder / "mended")
    assert (office.vat().net_vat, office.vat().index.complete) == (-42, True)


@windows_only
def test_a_file_with_such_a_name_is_not_taken_for_its_namesake(office):
    office.add({"a.pdf": bill(), "b.pdf": bill("F-2")})
    os.rename(office.folder / "b.pdf", odd := literal(f"{office.folder}\\a.pdf."))
    summary = office.vat()
    os.unlink(odd)
    assert (summary.net_vat, summary.ready) == (-21, False)
    assert ["will not open" in each.reason for each in summary.excluded] == [True]


@windows_only
def test_the_page_notices_such_a_folder_as_it_comes_and_goes(office):
    site = Site(office)
    site.level()
    os.mkdir(odd := literal(f"{office.folder}\\Nube S.L."))
    until(lambda: office.status().index.unopened)
    assert "will not open" in site.ask_now("/folders", **{"Accept-Language": "en"}).text
    os.rmdir(odd)
    until(lambda: office.status().index.complete)
