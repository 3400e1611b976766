"""A journal of release 1.0.0 holds, also where today's reader gives another number than it did."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from examples.paper import Party
from facturas.store import schema
from tests.papers import CLIENT, bill, sale

ID = CLIENT.tax_id
_ENTRY_FIELDS, _LINE_FIELDS = 33, 6


def as_first_release(office, read_then=None):
    """Rewrites the journal in that release's tables. `read_then` is how it read the number A-412."""
    journal = office.home / "decisions.db"
    today = journal.rename(office.place / "today.db")
    for name in ("index.db", "decisions.seen"):
        (office.home / name).unlink()
    shutil.rmtree(office.home / "backups")
    first = schema.migrations("decisions")[:1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "migrations", lambda name: first)
        schema.migrate(journal)

    def then(value):
        if isinstance(value, str) and value.startswith('{"fields": ["taxpayer"'):
            stored = json.loads(value)
            rows = [row[:_ENTRY_FIELDS] for row in stored["rows"]]
            for row in rows:
                row[19] = [line[:_LINE_FIELDS] for line in row[19]]
            value = json.dumps({"fields": stored["fields"][:_ENTRY_FIELDS], "rows": rows})
        if isinstance(value, str) and read_then:
            return value.replace("|A412", f"|{read_then}").replace('"A-412"', f'"{read_then}"')
        return value

    with closing(sqlite3.connect(journal)) as db, closing(sqlite3.connect(today)) as source, db:
        for table in ("events", "decisions", "clients", "closings", "closed_keys"):
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            for row in source.execute(f"SELECT {', '.join(columns)} FROM {table}"):
                db.execute(
                    f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", [*map(then, row)]
                )


@pytest.mark.parametrize(
    ("read_then", "replaced"), [("412", False), ("412", True), ("15082026", False)]
)
def test_its_close_still_holds_the_invoice(office, read_then, replaced):
    office.add({"a.pdf": bill("A-412"), "v.pdf": sale(cents=100000)}).close_quarter(ID, "2026-Q3")
    as_first_release(office, read_then)
    office.add({"a.pdf": bill("A-412").pdf("again")} if replaced else {})
    summary = office.vat()
    assert (summary.closed, summary.net_vat, summary.changes_effect) == (True, 189, 0)
    assert office.inbox.tax_return(303, ID, "2026-Q3").boxes["46"] == 189
    assert (office.vat("2026-Q4").net_vat, office.inbox.list_closes(ID).closes[0].boxes) == (0, {})


@pytest.mark.parametrize(
    ("read_then", "replaced"), [("412", False), ("412", True), ("15082026", False)]
)
@pytest.mark.parametrize(("choices", "net"), [({"accept": True}, -21), ({"exclude": True}, 0)])
def test_its_decisions_still_hold(office, read_then, replaced, choices, net):
    wrong = bill("A-412", total=12500)
    office.add({"a.pdf": wrong}).record_decision("a.pdf", **choices)
    as_first_release(office, read_then)
    office.add({"a.pdf": wrong.pdf("again")} if replaced else {})
    assert (office.vat().net_vat, office.inbox.review_queue().total) == (net, 0)
    assert office.inbox.decisions().decisions[0].state == "in_force"
    office.inbox.undo(1)
    assert office.codes() == {"a.pdf": "needs_review"}


def test_a_twin_that_she_excluded_by_hand_does_not_take_the_other_along(office):
    office.add({"a.pdf": bill("C-1")}).record_decision("a.pdf", exclude=True)
    as_first_release(office)
    office.add({"b.pdf": bill("C-01")})
    assert (office.vat().net_vat, office.codes()) == (-21, {"a.pdf": "excluded"})


def test_its_111_and_115_are_drafted_from_what_it_froze(office):
    lawyer = Party("Ana Ficticia", "12345678Z")
    office.add({"a.pdf": bill(issuer=lawyer, irpf=19)}).close_quarter(ID, "2026-Q3")
    as_first_release(office)
    office.inbox.record_decision("a.pdf", nature="rent")
    fees, rents = (office.inbox.tax_return(form, ID, "2026-Q3") for form in (111, 115))
    assert (fees.closed, fees.boxes["09"], fees.changes_effect) == (True, 19, -19)
    assert (rents.closed, rents.boxes["03"], rents.changes_effect) == (True, 0, 19)
