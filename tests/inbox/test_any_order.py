"""Whatever she does, in whatever order, the index is a function of the files and the journal."""

import random
from contextlib import closing, suppress
from sqlite3 import connect

import pytest

import facturas
from facturas.store import contents, revisions
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale
from tests.suppliers import Supplier
from tests.workbooks import SALES, csv, sale_row

ID, ODD = CLIENT.tax_id, Supplier(3)
LATER = {f"a/odd-{n}.pdf": ODD.invoice(n, items=2) for n in (100, 190, 200, 290)}
OTHERS = {
    "a/compra.pdf": bill(),
    "b/compra.pdf": bill(),
    "a/octubre.pdf": bill("F-2", day="2026-10-15"),
    "a/venta.pdf": sale("F-2026-012", 100000, day="2026-09-30"),
    "a/ventas.csv": csv(
        SALES, sale_row("12", "30/09/2026", 100000), sale_row("13", "01/10/2026", 5000)
    ),
    "a/caja.csv": csv("Fecha;Ventas 10% IVA incluido", "01/07/2026;110,00", "02/10/2026;110,00"),
    "b/lista.csv": csv("Fecha;Importe;Base;IVA", "01/07/2026;121,00;100,00;21,00"),
}
DECISIONS = [
    {"exclude": True},
    {"accept": True},
    {"category": "fuel", "applies_to": "supplier"},
    {"deductible": 50, "applies_to": "supplier"},
    {"capital_good": True},
    {"fields": {"issue_date": "2026-10-03"}},
    {"fields": {"invoice_number": "F-01"}},
    {"received": "2026-10-05"},
    {"as_": "sales", "own_tax_id": ID},
    {"as_": "other"},
]
PROFILES = [
    {"prorrata": 60},
    {"final_prorrata": 70},
    {"monthly": True},
    {"scheme": "surcharge"},
    {"scheme": "general"},
    {"since": "2026-07-01"},
]
ENTRIES = [
    {"total": "121", "vat_rate": "21", "issuer_tax_id": SUPPLIER.tax_id, "invoice_number": "F-1"},
    {"total": "110", "vat_rate": "10", "type": "takings"},
]


def stored_entries(office):
    with closing(connect(office.home / "index.db")) as db:
        return set(db.execute("SELECT * FROM entries"))


def assert_as_if_derived_again(office, done):
    before = stored_entries(office)
    with office.inbox.workspace.store.writing() as writer:
        for name in LATER | OTHERS:
            path = bytes(office.folder / name)
            if content := contents.of_file(writer.db, path):
                writer.attach(path, content)
    assert before and stored_entries(office) == before, done


def actions(inbox, rng):
    def teach():
        name = rng.choice(list(LATER))
        truth = LATER[name][1]
        fields = {"invoice_number": truth.number, "issue_date": str(truth.day)}
        inbox.record_decision(name, fields=fields, accept=True)

    def decide():
        inbox.record_decision(rng.choice(list(OTHERS)), **rng.choice(DECISIONS))

    def enter():
        inbox.enter(ID, {"issue_date": "2026-08-15", **rng.choice(ENTRIES)})

    def undo():
        inbox.undo(rng.randint(1, 8))

    def close():
        inbox.close_quarter(ID, rng.choice(["2026-Q2", "2026-Q3"]))

    def reopen():
        inbox.reopen_quarter(ID, rng.choice(["2026-Q2", "2026-Q3"]))

    def profile():
        inbox.set_profile(ID, 2026, **rng.choice(PROFILES))

    def register():
        inbox.add_client(OTHER.tax_id, OTHER.name, ["b"])

    def remove():
        inbox.remove_client(OTHER.tax_id)

    return [teach, decide, decide, decide, enter, undo, close, reopen, profile, register, remove]


@pytest.fixture
def books(office):
    office.add(OTHERS | {name: data for name, (data, _) in LATER.items()}).sync()
    office.inbox.add_client(ID, CLIENT.name, ["a"])
    return office


@pytest.mark.parametrize("seed", range(3))
def test_each_action_derives_again_all_that_it_changes(books, seed):
    rng, done = random.Random(seed), []
    for action in rng.choices(actions(books.inbox, rng), k=25):
        with suppress(facturas.FacturasError, ValueError):  # such as reopening an open quarter
            action()
            done.append(action.__name__)
        assert_as_if_derived_again(books, done)
    assert len(done) > 12


@pytest.mark.parametrize("seed", range(3))
def test_the_overview_keeps_no_row_that_has_changed(books, seed):
    rng, inbox, seen = random.Random(seed), books.inbox, set()
    inbox.add_client(SUPPLIER.tax_id, SUPPLIER.name)

    def dismiss():
        inbox.dismiss_blocker(rng.choice(["waiting", "no_sales"]), ID, "2026-Q3")

    def state_what_was_filed():
        inbox.record_filed("303", ID, {"71": rng.randint(1, 99)}, "2026-Q3")

    def hand_in():
        data = rng.choice([bill(f"N-{rng.randrange(9)}"), bill(recipient=None), b"?"])
        books.put(f"{rng.choice('ab')}/nueva.pdf", data)

    more = [dismiss, state_what_was_filed, hand_in, hand_in]
    for action in rng.sample(2 * (actions(inbox, rng) + more), 30):
        with suppress(facturas.FacturasError, ValueError):
            action()
        rows = inbox.clients_overview("2026-Q3").clients
        anew = facturas.Inbox([books.folder], books.home).clients_overview("2026-Q3").clients
        assert rows == anew, action.__name__
        seen.add(repr(rows))
        rows[0].blockers.clear()
    assert len(seen) > 10


def test_a_clients_mark_changes_only_with_its_own_books(books):
    def marks():
        with books.inbox.workspace.store.reading() as (db, _):
            return [revisions.of(db, tax_id) for tax_id in (ID, OTHER.tax_id)]

    books.inbox.add_client(OTHER.tax_id, OTHER.name)
    before = marks()
    books.inbox.record_decision("a/octubre.pdf", exclude=True)
    assert [now == then for now, then in zip(marks(), before, strict=True)] == [False, True]


def test_filing_by_the_month_takes_the_final_prorrata_off_october(books):
    books.inbox.set_profile(ID, 2026, prorrata=50, final_prorrata=90)
    books.inbox.set_profile(ID, 2026, monthly=True)
    assert_as_if_derived_again(books, "monthly")
