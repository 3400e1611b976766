"""Writes a home as this release stores it, and its answers, for later releases to open.

Run it once for a release that changes a format. It needs the right to make FOLDER, which it removes.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import facturas
from examples.paper import Party
from tests.papers import CLIENT, SUPPLIER, bill
from tests.suppliers import Supplier
from tests.workbooks import csv

HOMES = Path(__file__).with_name("homes")
EXAMPLE = Path(__file__).parents[2] / "examples" / "inbox"
FOLDER = Path("/srv/facturas-ejemplo")
TRADER = Party("Marta Ejemplo Ruiz", "99900020A")


def answers(inbox):
    found = {
        "documents": inbox.scan_folder(),
        "closed": inbox.vat_summary(CLIENT.tax_id, "2026-Q3"),
        "open": inbox.vat_summary(CLIENT.tax_id, "2026-Q4"),
        "303": inbox.tax_return(303, CLIENT.tax_id, "2026-Q3"),
        "111": inbox.tax_return(111, CLIENT.tax_id, "2026-Q4"),
        "clients": inbox.clients_overview("2026-Q3"),
        "decisions": inbox.decisions(),
        "search": inbox.search_documents("catering"),
    }
    if TRADER.tax_id in {client.tax_id for client in found["clients"].clients}:  # since 1.1
        found |= {
            "lessons": inbox.lessons(),
            "categories": inbox.categories(),
            "profile": inbox.client_profile(TRADER.tax_id, 2026),
            "filed": inbox.list_filed(303, TRADER.tax_id, year=2026),
            "closes": inbox.list_closes(CLIENT.tax_id),
            "totals": inbox.totals(TRADER.tax_id, year=2026),
            **{f"its {n}": inbox.tax_return(n, TRADER.tax_id, "2026-Q3") for n in (303, 130, 111)},
            **{f"its {n}": inbox.tax_return(n, TRADER.tax_id, year=2026) for n in (190, 180)},
        }
    return {name: a.model_dump(mode="json", exclude={"index"}) for name, a in found.items()}


def work_in(home):
    (home / "config.toml").write_text(f'folders = ["{FOLDER}"]\nocr = false\n')
    (home / "rules.toml").write_text('[wordings]\ntotal = ["Montante"]\n')
    inbox, by = facturas.Inbox(home=home), {"who": "demo"}
    inbox.add_client(CLIENT.tax_id, "Estudio Ficticio Almendro, S.L.", [FOLDER], "A05411", **by)
    inbox.record_decision("compras/informática.pdf", fields={"total": 1210}, why="errata", **by)
    inbox.record_decision("compras/catering.pdf", deductible=50, applies_to="supplier", **by)
    inbox.record_decision("compras/asesoría.pdf", paid="2026-10-02", **by)
    inbox.record_decision("compras/gasolina.pdf", exclude=True, **by)
    mistake = inbox.record_decision("compras/papelería julio.pdf", exclude=True, **by)
    inbox.undo(mistake.decision.number, **by)
    inbox.close_quarter(CLIENT.tax_id, "2026-Q3", **by)
    (FOLDER / "compras" / "tardía.pdf").write_bytes(bill().pdf())
    teach(inbox, by)
    state_facts(inbox, home, by)
    inbox.sync()
    return inbox


def teach(inbox, by):
    (first, truth), (later, _) = (Supplier(3).invoice(n, items=2) for n in (1, 30))
    (FOLDER / "compras" / "rara 1.pdf").write_bytes(first)
    (FOLDER / "compras" / "rara 2.pdf").write_bytes(later)
    fields = {"invoice_number": truth.number, "issue_date": str(truth.day)}
    inbox.record_decision("compras/rara 1.pdf", fields=fields, accept=True, **by)


def state_facts(inbox, home, by):
    """One of each kind, for a second client."""
    (folder := FOLDER / "marta").mkdir()
    files = {
        "lista.csv": csv("Fecha;Importe;Base;IVA", "01/07/2026;1210,00;1000,00;210,00"),
        "dólares.pdf": bill("D-1", recipient=TRADER, currency="USD").pdf(),
        "local.pdf": bill("A-1", 60000, recipient=TRADER, irpf=19).pdf(),
        "viejo.doc": b"x",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    her, day = TRADER.tax_id, {"issue_date": "2026-08-01"}
    inbox.add_client(her, TRADER.name, [folder], "A05411", **by)
    inbox.set_profile(her, 2026, prorrata=80, income_tax="simplified", opening_credit=50, **by)
    inbox.record_filed(303, her, {"71": -20}, "2026-Q2", **by)
    inbox.add_category("Maquetas", "629", "G03", **by)
    inbox.record_decision("marta/lista.csv", as_="sales", own_tax_id=her, **by)
    inbox.record_decision("marta/dólares.pdf", exchange_rate="1.25", category="Maquetas", **by)
    inbox.record_decision("marta/local.pdf", nature="rent", irpf_share=50, **by)
    inbox.enter(her, day | {"type": "takings", "total": "110", "vat_rate": "10"}, **by)
    inbox.record_payroll(
        her, 3000, withheld=300, social_security=190, employee="99900021G", quarter="2026-Q3", **by
    )
    inbox.set_payee("99900021G", her, name="Modelo Gil, Pilar", province="Sevilla", **by)
    inbox.set_premises(SUPPLIER.tax_id, her, "none", street="Mayor", postcode="28013", **by)
    inbox.dismiss_blocker("unread", her, "2026-Q4", **by)
    (chart := home / "plan.csv").write_bytes(
        csv("Cuenta;Nombre;NIF", "41000077;Ficticios;B12345674")
    )
    inbox.load_accounts(chart, her, **by)
    with tempfile.TemporaryDirectory() as place:
        inbox.export_accounting(place, "sage", her, "2026-Q3", anywhere=True, **by)


if __name__ == "__main__":
    shutil.copytree(EXAMPLE, FOLDER)
    with tempfile.TemporaryDirectory() as place:
        try:
            inbox = work_in(home := Path(place))
        finally:
            shutil.rmtree(FOLDER)
        (kept := HOMES / facturas.__version__).mkdir()
        text = json.dumps(answers(inbox), indent=1, ensure_ascii=False)
        (kept / "answers.json").write_text(text + "\n", encoding="utf-8")
        for name in ("index.db", "decisions.db"):
            with closing(sqlite3.connect(home / name)) as db:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for name in ("index.db", "decisions.db", "config.toml", "rules.toml"):
            shutil.copy(home / name, kept)
