"""Whatever happens to the files, the quarters, the decisions and the two databases, the answers
equal those of a new index, a filed result stays, and no invoice is declared twice."""

import os
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from examples.paper import Party
from facturas import FacturasError, Inbox, UsageError
from facturas.indexer import disk
from facturas.indexer.parse import parse
from facturas.indexer.rules import current_rules
from facturas.store import contents
from tests.office import Office
from tests.papers import CLIENT, OTHER, bill, sale

ID = CLIENT.tax_id
QUARTERS = "2026-Q2", "2026-Q3", "2026-Q4"
LAWYER, ABROAD = Party("Ana Ficticia", "12345678Z"), Party("Madeup Ltd", "IE9990008U")
# Each invoice has a total of its own, which tells it apart however its number is spelt.
# C-2 and X-9 alone share one: they are two invoices until a decision makes them one.
PAPERS = [
    bill("C-1", 1000).pdf(),
    bill("C-1", 1000).pdf("another copy"),
    bill("C-01", 1000).pdf(),
    bill("C-2", 2000, "2026-05-10").pdf(),
    bill("C-3", 3000, "2026-05-11", total=1).pdf(),
    bill("L-4", 4000, issuer=LAWYER, irpf=15).pdf(),
    bill("IE-5", 5000, rate=0, issuer=ABROAD, notes=["Reverse charge"]).pdf(),
    sale("V-3", 6000).pdf(),
    # One sale twice. Only one copy has the date of the operation, which is in another quarter.
    sale("V-4", 9000, day="2026-10-05", notes=["Fecha de operación: 28/09/2026"]).pdf(),
    sale("V-04", 9000, day="2026-10-05").pdf(),
    bill("X-9", 2000, "2026-05-10").pdf(),  # C-2, as one of the decisions renumbers it
    bill("C-2", 11000, "2026-11-02").pdf(),  # a number used again
    b"",
]
# These are never deleted. With no client registered, only a document can lead to a close.
KEPT = {"q2.pdf": sale("V-1", 70000, day="2026-04-01").pdf(), "q3.pdf": sale("V-2", 80000).pdf()}
DECISIONS = [
    {"exclude": True},
    {"exclude": True, "own_tax_id": ID},
    {"accept": True},
    {"deductible": 50},
    {"deductible": 30, "applies_to": "supplier"},
    {"received": "2026-10-02"},
    {"paid": "2026-10-03"},
    {"fields": {"issue_date": "2026-06-30"}},
    {"fields": {"invoice_number": "X-9"}},
]
names = st.sampled_from(["demo/a.pdf", "demo/b.pdf", "demo/c/c.pdf", "demo/d.pdf", "nube/e.pdf"])
picks = st.integers(0, 99)
closable = st.sampled_from(QUARTERS[:2])


@cache
def parsed():
    """Once, and with no workers, so that an index can be built after every step."""
    with tempfile.TemporaryDirectory() as place:
        workspace = (office := Office(Path(place))).inbox.workspace
        rules, found = current_rules(workspace.home), []
        for data in (*PAPERS, *KEPT.values()):
            loaded = disk.load(os.fsencode(office.put("a.pdf", data)), workspace.settings)
            found.append(parse(loaded.id, data, loaded.format, rules, False))
        return found


def knowing_the_papers(inbox):
    with inbox.workspace.store.writing() as writer:
        for content in parsed():
            contents.save(writer.db, content)
    return inbox


def filed_result(inbox, quarter):
    drafts = [inbox.tax_return(form, ID, quarter) for form in (303, 111, 115, 349)]
    assert all(draft.closed for draft in drafts)
    summary = inbox.vat_summary(ID, quarter)
    return summary.net_vat, [(d.boxes, d.rows, sorted(e.id for e in d.documents)) for d in drafts]


def answers(inbox):
    found = [inbox.scan_folder(), inbox.decisions(), inbox.clients_overview(QUARTERS[1])]
    found += [inbox.vat_summary(ID, quarter) for quarter in QUARTERS]
    found += [inbox.vat_summary(OTHER.tax_id, QUARTERS[1]), inbox.tax_return(111, ID, year=2026)]
    return [answer.model_dump(exclude={"index"}) for answer in found]


class Books(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.office = Office(Path(tempfile.mkdtemp()).resolve())
        self.filed, self.moves, self.registered = {}, 0, False
        self.older = self.office.place / "older.db"

    @property
    def inbox(self):
        return self.office.inbox

    def pick(self, n):
        files = sorted(p for p in self.office.folder.rglob("*.pdf") if p.name not in KEPT)
        return files[n % len(files)] if files else None

    def register(self):
        for tax_id, name in ((ID, "demo"), (OTHER.tax_id, "nube")):
            self.inbox.add_client(tax_id, name, [name])

    @initialize(registered=st.booleans(), first=st.permutations(PAPERS))
    def start(self, registered, first):
        for name, data in (*KEPT.items(), *zip(("a.pdf", "b.pdf", "d.pdf"), first, strict=False)):
            self.office.put(f"demo/{name}", data)
        (self.office.folder / "nube").mkdir()
        knowing_the_papers(self.inbox).backup(self.older)
        self.registered = registered
        if registered:
            self.register()

    @rule(name=names, data=st.sampled_from(PAPERS))
    def write(self, name, data):
        self.office.put(name, data)

    @rule(n=picks, name=names | st.none())
    def move_or_delete(self, n, name):
        if (path := self.pick(n)) and name:
            (self.office.folder / name).parent.mkdir(exist_ok=True)
            path.replace(self.office.folder / name)
        elif path:
            path.unlink()

    @rule(leave_the_old_root=st.booleans())
    def move_the_tree(self, leave_the_old_root):
        self.moves += 1
        old = self.office.folder
        self.office.folder = old.rename(self.office.place / f"tree {self.moves}")
        if leave_the_old_root:
            old.mkdir()
        if self.registered:
            self.register()
            Inbox(None, self.office.home).forget(old / "demo")
            Inbox(None, self.office.home).forget(old / "nube")

    @rule(quarter=closable)
    def close_or_reopen(self, quarter):
        if self.filed.pop(quarter, None):
            assert not self.inbox.reopen_quarter(ID, quarter).closed
        else:
            draft = self.office.vat(quarter).net_vat
            assert self.inbox.close_quarter(ID, quarter).net_vat == draft
            self.filed[quarter] = filed_result(self.inbox, quarter)

    @precondition(lambda self: not self.filed)
    @rule(quarter=closable)
    def close_early(self, quarter):
        self.close_or_reopen(quarter)

    @rule(n=picks, decision=st.sampled_from(DECISIONS))
    def decide(self, n, decision):
        if path := self.pick(n):
            with suppress(UsageError):  # an empty file cannot be accepted, say
                self.check_what_it_says(lambda: self.inbox.record_decision(path, **decision))

    @rule(n=picks)
    def undo(self, n):
        if standing := [d for d in self.inbox.decisions().decisions if not d.undone]:
            self.check_what_it_says(lambda: self.inbox.undo(standing[n % len(standing)].number))

    def check_what_it_says(self, action):
        before = {q: self.office.vat(q).net_vat for q in QUARTERS if q not in self.filed}
        said = {q.quarter: q.effect for q in action().quarters if q.own_tax_id == ID}
        assert {q: round(net + said.get(q, 0), 2) for q, net in before.items()} == {
            q: self.office.vat(q).net_vat for q in before
        }

    @rule(garbled=st.booleans())
    def lose_the_index(self, garbled):
        index = self.office.home / "index.db"
        index.write_bytes(b"garbage!" * 999) if garbled else index.unlink()
        self.inbox.index_status()
        knowing_the_papers(self.inbox)

    @precondition(lambda self: self.filed or self.registered)
    @rule(how=st.sampled_from(["deleted", "emptied", "older"]), with_the_index=st.booleans())
    def lose_the_journal(self, how, with_the_index):
        journal = self.office.home / "decisions.db"
        journal.unlink()
        if how != "deleted":
            journal.write_bytes(self.older.read_bytes() if how == "older" else b"")
        if with_the_index:
            (self.office.home / "index.db").unlink()
        try:
            knowing_the_papers(self.inbox)
            said = [blocker.detail for blocker in self.office.vat().blockers]
        except FacturasError as refusal:
            said = [str(refusal)]
        assert any("facturas restore" in words for words in said)
        assert self.inbox.restore().missing == 0
        knowing_the_papers(self.inbox)

    @invariant()
    def the_answers_are_those_of_a_new_index(self):
        with tempfile.TemporaryDirectory() as home:
            for name in ("decisions.db", "config.toml"):
                shutil.copy(self.office.home / name, home)
            fresh = knowing_the_papers(Inbox([self.office.folder], home))
            assert answers(self.inbox) == answers(fresh)

    @invariant()
    def what_was_filed_stays(self):
        assert {quarter: filed_result(self.inbox, quarter) for quarter in self.filed} == self.filed

    @invariant()
    def nothing_is_declared_twice(self):
        for form in (303, 111):
            totals = Counter(
                (d.total, d.total == 24.2 and d.invoice_number)
                for d in self.inbox.tax_return(form, ID, year=2026).documents
            )
            assert set(totals.values()) <= {1}

    def teardown(self):
        shutil.rmtree(self.office.place)


TestBooks = Books.TestCase
TestBooks.settings = settings(
    max_examples=int(os.environ.get("FACTURAS_EXAMPLES", 5)), stateful_step_count=20
)
