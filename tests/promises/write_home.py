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
from tests.papers import CLIENT, bill

HOMES = Path(__file__).with_name("homes")
EXAMPLE = Path(__file__).parents[2] / "examples" / "inbox"
FOLDER = Path("/srv/facturas-ejemplo")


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
    return {name: a.model_dump(mode="json", exclude={"index"}) for name, a in found.items()}


def work_in(home):
    (home / "config.toml").write_text(f'folders = ["{FOLDER}"]\nocr = false\n')
    (home / "rules.toml").write_text('[wordings]\ntotal = ["Montante"]\n')
    inbox, by = facturas.Inbox(home=home), {"who": "demo"}
    inbox.add_client(CLIENT.tax_id, "Estudio Ficticio Almendro, S.L.", [FOLDER], "A05411")
    inbox.record_decision("compras/informática.pdf", fields={"total": 1210}, why="errata", **by)
    inbox.record_decision("compras/catering.pdf", deductible=50, applies_to="supplier", **by)
    inbox.record_decision("compras/asesoría.pdf", paid="2026-10-02", **by)
    inbox.record_decision("compras/gasolina.pdf", exclude=True, **by)
    mistake = inbox.record_decision("compras/papelería julio.pdf", exclude=True, **by)
    inbox.undo(mistake.decision.number, **by)
    inbox.close_quarter(CLIENT.tax_id, "2026-Q3", **by)
    (FOLDER / "compras" / "tardía.pdf").write_bytes(bill().pdf())
    inbox.sync()
    return inbox


if __name__ == "__main__":
    (kept := HOMES / facturas.__version__).mkdir(parents=True)
    shutil.copytree(EXAMPLE, FOLDER)
    with tempfile.TemporaryDirectory() as place:
        inbox = work_in(home := Path(place))
        shutil.rmtree(FOLDER)
        text = json.dumps(answers(inbox), indent=1, ensure_ascii=False)
        (kept / "answers.json").write_text(text + "\n", encoding="utf-8")
        for name in ("index.db", "decisions.db"):
            with closing(sqlite3.connect(home / name)) as db:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for name in ("index.db", "decisions.db", "config.toml", "rules.toml"):
            shutil.copy(home / name, kept)
