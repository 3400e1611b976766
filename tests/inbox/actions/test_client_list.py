"""Many clients from one spreadsheet."""

import json

import openpyxl
import pytest

import facturas
from facturas.books.client_list import MOST_ROWS
from facturas.domain.errors import FacturasError, UsageError
from facturas.store.journal import Journal
from tests.papers import CLIENT, OTHER

ID, SHOP = CLIENT.tax_id, OTHER.tax_id
LIST = f"""Clientes del despacho

N.I.F.;Razón social;Carpeta;Actividad;Régimen;Prorrata;Saldo a compensar;Notas
{ID.lower()};Gestoría Muñoz;clientes/a;A03 653.3;General;60 %;1.234,56;paga tarde
;;;;;;;
{SHOP};La Tienda;"clientes/b; clientes/c";;Recargo de equivalencia;;;
"""


@pytest.fixture
def sheet(office):
    for name in "abc":
        (office.folder / name).mkdir()

    def write(text, encoding="utf-8", folder=office.place):
        (path := folder / "clientes.csv").write_text(text, encoding)
        return path

    return write


def clients(office):
    return {c.tax_id: c for c in office.inbox.clients_overview("2026-Q3").clients}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_list_brings_clients_folders_and_profiles(office, sheet, run, encoding):
    path = sheet(LIST, encoding)
    assert "Would load 2 clients" in run("clients", "load", path, "--year", 2026, "--dry-run")
    assert clients(office) == {}
    assert "left out: Notas." in run("clients", "load", path, "--year", 2026)
    first, shop = (clients(office)[each] for each in (ID, SHOP))
    assert (first.name, first.activity) == ("Gestoría Muñoz", "A036533")
    assert (shop.scheme, shop.folders) == ("surcharge", [str(office.folder / n) for n in "bc"])
    profile = office.inbox.client_profile(ID, 2026)
    assert (profile.prorrata, profile.opening_credit) == (60, 1234.56)


def test_loading_it_again_records_only_what_changed(office, sheet, run):
    office.inbox.load_clients(sheet(LIST), 2026)
    assert office.inbox.load_clients(sheet(LIST), 2026).unchanged == 2
    again = run("clients", "load", sheet(LIST.replace("60 %", "70")), "--year", 2026, "--json")
    assert [(c["new"], c["settings"]) for c in json.loads(again)["clients"]] == [
        (False, ["prorrata"])
    ]
    assert len(office.inbox.decisions().decisions) == 3


def test_every_bad_row_is_named_and_nothing_is_loaded(office, sheet):
    rows = f"""tax_id,name,folder,scheme,year
{ID},Buena,clientes/a,general,2026
B87654324,Errata,,,
,Sin NIF,,,
{SHOP},,,,
{SHOP},Tienda,clientes/z,,
{SHOP},Tienda,clientes/a,,
{SHOP},Tienda,,módulos,2026
{SHOP},Tienda,,exempt,
{ID},Otra,,,
{ID},,,exempt,2026
{ID},,clientes/b,exempt,2027
"""
    with pytest.raises(UsageError) as raised:
        office.inbox.load_clients(sheet(rows))
    head, *faults = str(raised.value).splitlines()
    causes = "control character|no tax id|a name|not a folder|already the one|not one of|--year"
    causes = [*causes.split("|"), "name: An earlier row", "scheme: An earlier row"]
    assert head == "Nothing was loaded. Rows to mend: 9."
    for number, (fault, cause) in enumerate(zip(faults, causes, strict=True), 3):
        assert fault.startswith(f"Row {number}") and cause in fault
    assert (clients(office), office.inbox.decisions().decisions) == ({}, [])


def test_a_failure_halfway_stores_nothing(office, sheet, monkeypatch):
    def fail(journal, decisions):
        raise FacturasError("The disk is full.")

    monkeypatch.setattr(Journal, "add_decisions", fail)
    with pytest.raises(FacturasError, match="disk is full"):
        office.inbox.load_clients(sheet(LIST), 2026)
    assert clients(office) == {}


def test_a_workbooks_numbers_are_taken_as_they_show(office):
    book = openpyxl.Workbook()
    book.active.append(
        ["NIF", "Nombre", "Año", "Prorrata", "Teléfono", "Mensual", "Código empresa"]
    )
    book.active.append([ID, 1492, 2026, 0.57, 600112233, True, 7])
    book.create_sheet("Tarifas").append(["Cuota", 90])
    book.save(path := office.place / "clientes.xlsx")
    assert "Tarifas" in office.inbox.load_clients(path).notices[0]
    found = facturas.Inbox(None, office.home).client_profile(ID, 2026)
    assert (found.name, found.prorrata, found.phone) == ("1492", 57, "600112233")
    assert (found.monthly, found.company_code) == (True, 7)
    book.active["D2"] = 1
    book.save(path)
    with pytest.raises(UsageError, match=r"Sheet, row 2 \(1492\): prorrata: .*1 % or 100 %"):
        office.inbox.load_clients(path)
    book.active["D2"].number_format = "0%"
    book.save(path)
    office.inbox.load_clients(path)
    assert facturas.Inbox(None, office.home).client_profile(ID, 2026).prorrata == 100


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Nombre;Carpeta\nBar;a", "no list of clients"),
        (f"NIF;Nombre;Régimen\n{ID};Bar;General", "^Say from which year"),
        (f"NIF;CIF\n{ID};{ID}", "NIF and CIF both hold"),
        ("NIF;Nombre\n" + f"{ID};Bar\n" * (MOST_ROWS + 1), "over the limit"),
    ],
    ids=["no ids", "no year", "two columns of ids", "too long"],
)
def test_a_sheet_that_cannot_be_used_is_refused_once(office, sheet, text, says):
    with pytest.raises(UsageError, match=says):
        office.inbox.load_clients(sheet(text))


def test_a_confined_load_stays_inside_its_folders(office, sheet):
    office.inbox.add_client(SHOP, "La Tienda", ["b"])
    narrow = facturas.Inbox(inside := office.folder / "a", office.home)
    with pytest.raises(FacturasError, match="no such file"):
        narrow.load_clients(sheet(LIST), 2026, confined=True)
    rows = f"NIF;Nombre;Carpeta\n{ID};Bar;../c\n{SHOP};Otro nombre;"
    with pytest.raises(UsageError, match=r"(?s)no such folder.*cannot be registered") as raised:
        narrow.load_clients(sheet(rows, folder=inside), confined=True)
    assert "Tienda" not in str(raised.value)
