"""`reindex` does no more than a change of rules calls for, and ends as a full one would."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import facturas
from facturas.indexer import rules
from facturas.indexer.parse import parse
from facturas.reader import lexicon
from facturas.reader.tokens import tokenize
from facturas.store import contents, documents, entries
from facturas.store.home import shipped
from tests.layouts import Generated
from tests.papers import CLIENT, bill, facturae, facturae_invoice, mail, plain_invoice, zipped

CORRELATIVO = '[wordings]\nnumber = ["Correlativo"]\n'
CONCEPTS = ["total", "number", "customer", "proforma", "quote", "due", "irpf", "filler"]


def captioned(n, caption="Correlativo"):
    return plain_invoice(n).replace("Número".encode(), caption.encode())


def word(office, wordings):
    (office.home / "rules.toml").write_text(wordings, encoding="utf-8")


def work(report):
    return report.read_again, report.derived_again


def stored(inbox):
    """Each file's readings, documents and entries."""
    with inbox.workspace.store.reading() as (db, _):
        return {
            path: (
                contents.of_file(db, path).readings,
                [row.substance for row in documents.of_file(db, path)],
                sorted(entries.of_file(db, path)),
            )
            for (path,) in db.execute("SELECT path FROM files").fetchall()
        }


def test_a_wording_reads_only_the_documents_that_hold_it(office):
    office.add({"a.txt": captioned(1), "b.txt": plain_invoice(2), "c.pdf": bill()}).sync()
    word(office, '[wordings]\ntotal = ["Montante definitivo"]')
    assert work(office.inbox.reindex(dry_run=True)) == (0, 0)
    assert office.status().index.stale == 3
    report = office.inbox.reindex()
    assert (work(report), report.documents, office.status().index.stale) == ((0, 0), 3, 0)
    assert "stale" not in [blocker.code for blocker in office.vat("2026-Q4").blockers]
    for wordings, net in (CORRELATIVO, -1.05), ("", -0.63):
        word(office, wordings)
        assert work(office.inbox.reindex()) == (1, 0)
        summary = office.vat("2026-Q4")
        assert (summary.net_vat, summary.index.stale) == (net, 0)
    word(office, "# Nothing yet\n[wordings]\n")
    assert office.status().index.stale == 0


def test_what_a_slow_process_stores_under_the_old_rules_is_stale(office):
    office.add({"a.txt": plain_invoice(1)}).sync()
    old = rules.current_rules(office.inbox.workspace.home)
    word(office, CORRELATIVO)
    office.inbox.reindex()
    with pytest.MonkeyPatch.context() as slow:
        slow.setattr("tests.office.current_rules", lambda home: old)
        office.add({"b.txt": captioned(2)})
    assert office.vat("2026-Q4").index.stale
    assert work(office.inbox.reindex()) == (1, 0)
    assert office.status().counts.by_status == {"ok": 2}


def test_a_file_that_was_away_comes_back_under_the_new_rules(office):
    office.add({"a.txt": captioned(1), "b.txt": plain_invoice(2)}).sync()
    away = (office.folder / "a.txt").rename(office.place / "a.txt")
    office.inbox.sync()
    word(office, CORRELATIVO)
    office.inbox.reindex()
    away.rename(office.folder / "a.txt")
    assert office.inbox.scan_folder().counts.by_status == {"ok": 2}


def test_another_folder_stays_stale_if_the_wording_concerns_it(office):
    office.add({"one/a.txt": plain_invoice(1), "two/b.txt": captioned(2)}).sync()
    word(office, CORRELATIVO)
    one = facturas.Inbox([office.folder / "one"], office.home)
    assert one.reindex().read_again == 0
    assert (one.index_status().index.stale, office.status().index.stale) == (0, 1)
    assert work(office.inbox.reindex()) == (1, 0)
    assert office.status().counts.by_status == {"ok": 2}


def test_an_e_invoice_that_was_away_at_an_upgrade_is_read_by_the_next_reindex(office, monkeypatch):
    code = rules.running_code
    with monkeypatch.context() as then:
        then.setattr(rules, "running_code", lambda spare: code(spare)._replace(reading="older"))
        office.add({"a.xml": facturae(facturae_invoice()), "b.pdf": bill()}).sync()
    away = office.folder.rename(office.place / "away")
    assert work(office.inbox.reindex()) == (2, 0)
    away.rename(office.folder)
    assert [work(office.inbox.reindex()) for _ in range(2)] == [(1, 0), (0, 0)]


def some_wording(rng, pages):
    """A caption that a reading rests on, any words that a page prints, or those of none."""
    page = rng.choice(pages)
    labels = tokenize(page, lexicon.load()).labelled("total", "number", "date", "invoice", "base")
    caption = rng.choice([label.text for label in labels if len(label.text) > 3] or ["Factura"])
    words = [each.text for each in page.words if each.text.isalpha()]
    start = rng.randrange(len(words))
    printed = " ".join(words[start : start + rng.randint(1, 3)])
    return rng.choice([caption, caption, caption.replace(" ", ""), printed, "Montante definitivo"])


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_of_wordings_end_as_a_full_reindex_does(office, seed):
    rng = random.Random(seed)
    pdfs = [Generated(100 * seed + n).pdf() for n in range(12)]
    files = {f"{n % 2}/{n}.pdf": data for n, data in enumerate(pdfs[:6])} | {
        "0/copy.pdf": pdfs[1],
        "0/both.zip": zipped({"a.pdf": pdfs[6], "b.txt": captioned(1)}),
        "1/mail.eml": mail({"a.pdf": pdfs[7]}),
        "1/a.xml": facturae(facturae_invoice()),
        "1/notes.xyz": b"?",
    }
    office.add(files).sync()
    plain = rules.Rules("", "test")
    pages = [parse("id", data, "pdf", plain, False).members[0].pages[0] for data in pdfs]
    own, spared, changed = {}, 0, 0
    for turn in range(4):
        if own and rng.random() < 0.4:
            del own[rng.choice(sorted(own))]
        for concept in rng.sample(CONCEPTS, 2):
            own[concept] = some_wording(rng, pages)
        lines = [f"{concept} = {json.dumps([wording])}" for concept, wording in own.items()]
        word(office, "\n".join(["[wordings]", *lines]))
        office.add({f"{turn % 2}/new {turn}.pdf": pdfs[8 + turn]}).sync()
        if turn == 1:  # so that three versions are in use, and one folder is ahead of the other
            facturas.Inbox([office.folder / "0"], office.home).reindex()
            continue
        twin = facturas.Inbox(
            [office.folder], shutil.copytree(office.home, office.place / str(turn))
        )
        report, full = office.inbox.reindex(), twin.reindex(full=True)
        assert stored(office.inbox) == stored(twin)
        counts = {"read_again", "derived_again"}
        assert report.model_dump(exclude=counts) == full.model_dump(exclude=counts)
        assert office.status().index.stale == 0
        spared += full.read_again - report.read_again
        changed += len(report.changed)
    assert spared and changed


def test_an_upgrade_costs_what_it_changes(office):
    package = shutil.copytree(Path(facturas.__file__).parent, office.place / "code" / "facturas")
    shutil.copytree(shipped("migrations"), package / "migrations", dirs_exist_ok=True)
    office.add({"a.txt": captioned(1), "b.txt": plain_invoice(2)}).sync()
    office.inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])

    def upgraded(name, old, new, command="reindex"):
        source = (package / name).read_text(encoding="utf-8")
        assert old in source
        (package / name).write_text(source.replace(old, new, 1), encoding="utf-8")
        arguments = [sys.executable, "-m", "facturas", *office.command(command, "--json")[1:]]
        return json.loads(subprocess.check_output(arguments, cwd=package.parent))

    status = upgraded("reader/member.py", "\nclass ", "\n# A remark.\nclass ", "status")
    assert status["index"]["stale"] == 0
    more = '[wordings]\n"number number" = "correlativo"\n'
    report = upgraded("reader/lexicon/es.toml", "[wordings]\n", more)
    assert (report["read_again"], report["derived_again"]) == (1, 0)
    assert [(q["before"], q["after"]) for q in report["quarters"]][-1] == (-0.63, -1.05)
    report = upgraded("books/totals.py", "\nfrom ", "\nUNUSED = 1\nfrom ")
    assert (report["read_again"], report["derived_again"], report["returns"]) == (0, 2, [])
    report = upgraded("reader/member.py", "\nfrom ", "\nUNUSED = 1\nfrom ")
    assert (report["read_again"], report["derived_again"]) == (2, 0)
