"""Files that release 1.0.0 did not read, and those that still are not read."""

import os
from datetime import date

import pytest

from facturas.indexer import disk, rules
from facturas.sources import formats
from facturas.store import meta
from tests import office as offices
from tests.handmade import Invoice, saved, sheet, web_page, word
from tests.outlook import Msg
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, zipped
from tests.sources.test_ocr import needs_ocr
from tests.sources.test_office_faults import HEIC
from tests.statements import Move, statement

ID = CLIENT.tax_id
_THEN = "pdf txt xml xsig jpg jpeg png tif tiff webp bmp zip eml csv xlsx"


def as_indexed_then(office, monkeypatch, files):
    """With the formats and the kind of version of release 1.0.0, and then upgraded."""
    office.inbox.add_client(ID, CLIENT.name, [office.folder])
    with monkeypatch.context() as then:
        then.setattr(formats, "_BY_ENDING", {e: formats.format_of(e) for e in _THEN.split()})
        then.setitem(formats.FORMATS, "sheet", formats.FileFormat(("csv", "xlsx")))
        for module in (rules, offices):
            then.setattr(module, "current_rules", lambda home: rules.Rules("", "0123456789ab"))
        office.add(files).sync()
    with office.inbox.workspace.store.writing() as writer:
        meta.put(writer.db, derive_again="00")


def purchase(number, month=8):
    return Invoice(number, date(2026, month, 3), (("Material", 1, 10000),))


def moves(report):
    own = (q for q in report.quarters if q.own_tax_id == ID)
    return [(q.quarter, q.before, q.after, q.documents_before, q.documents_after) for q in own]


def test_they_count_only_after_reindex_which_reports_the_quarters(office, monkeypatch):
    sales = "Nº factura;Fecha;Cliente;NIF;Base;IVA;Total\n"
    sales += f"V-1;05/10/2026;{OTHER.name};{OTHER.tax_id};1000,00;210,00;1210,00"
    unread = {
        "a.docx": (first := saved(word(purchase("A-1")))),
        "b.xlsx": saved(sheet(purchase("A-2")).parent),
        "c.msg": Msg({"c.pdf": bill("A-3").pdf()}).saved(),
        "d.zip": zipped({"d.html": web_page(purchase("A-4", 5))}),
        "ventas.csv": f"Facturas emitidas\n{sales}".encode(),
    }
    as_indexed_then(office, monkeypatch, unread | {"e.pdf": bill("A-5"), "a.bak": first})
    os.utime(office.folder / "a.docx", (1_600_000_000, 1_600_000_000))
    (office.folder / "c.msg").rename(office.folder / "movido.msg")
    before = office.vat()
    assert (before.net_vat, before.ready, before.index.stale) == (-21, False, 6)
    told = [item for item in office.inbox.review_queue().documents if "reindex" in item.reason]
    assert len(told) == len(unread)
    assert office.inbox.index_status(verify=True).differences == []

    trial = office.inbox.reindex(dry_run=True)
    assert office.vat().net_vat == -21
    report = office.inbox.reindex()
    assert (
        moves(trial)
        == moves(report)
        == [
            ("2026-Q2", 0, -21, 0, 1),
            ("2026-Q3", -21, -84, 1, 4),
            ("2026-Q4", 0, 210, 0, 1),
        ]
    )
    assert (office.vat().net_vat, office.vat().index.stale) == (-84, 0)
    assert office.codes() == {"a.bak": "unsupported"}
    office.assert_as_if_rebuilt()


def test_one_that_was_away_at_a_reindex_is_read_by_the_next(office, monkeypatch):
    as_indexed_then(office, monkeypatch, {"a.docx": saved(word(purchase("A-1")))})
    away = office.folder.rename(office.place / "away")
    assert moves(office.inbox.reindex()) == []
    away.rename(office.folder)
    assert "reindex" in office.vat().excluded[0].reason
    assert moves(office.inbox.reindex()) == [("2026-Q3", 0, -21, 0, 1)]


def test_what_she_decided_of_them_holds(office, monkeypatch):
    files = {f"{n}.docx": saved(word(purchase(f"A-{n}"))) for n in (1, 2)}
    as_indexed_then(office, monkeypatch, files)
    typed = {"invoice_number": "A-1", "issue_date": "2026-08-03", "total": 121, "base_21": 100}
    typed |= {"vat_21": 21, "issuer_tax_id": SUPPLIER.tax_id, "recipient_tax_id": ID}
    office.inbox.record_decision("1.docx", fields=typed)
    office.inbox.record_decision("2.docx", exclude=True)
    assert moves(office.inbox.reindex()) == []
    assert (office.vat().net_vat, office.codes()) == (-21, {"2.docx": "excluded"})


def test_an_invoice_in_dollars_waits_too(office, monkeypatch):
    dollars = web_page(purchase("A-1"), more="<p>Moneda: USD").replace("€".encode(), b"$")
    mail = b"Subject: a\nContent-Type: text/html; charset=utf-8\n\n" + dollars
    as_indexed_then(office, monkeypatch, {"a.eml": mail})
    assert (office.vat().net_vat, "reindex" in office.vat().excluded[0].reason) == (0, True)
    assert [move[3:] for move in moves(office.inbox.reindex())] == [(0, 1)]


@needs_ocr
def test_the_report_has_what_ocr_reads_in_a_photo(office, monkeypatch):
    as_indexed_then(office, monkeypatch, {"IMG_0001.HEIC": HEIC})
    office.configure(ocr=True)
    assert moves(office.inbox.reindex()) == [("2026-Q3", 0, -42, 0, 1)]


@pytest.mark.parametrize(
    ("language", "advice"),
    [
        ("en", ["DOCX or PDF", "Unpack it", "as PDF"]),
        ("es", ["DOCX o PDF", "Descomprímalo", "como PDF"]),
    ],
)
def test_what_still_is_not_read_says_what_to_do(office, language, advice):
    inbox = office.add({"a.doc": b"x", "b.zip": zipped({"b.RAR": b"x"}), "c.xyz": b"x"})
    inbox.workspace.language = language
    reasons = [item.reason for item in sorted(inbox.review_queue().documents, key=lambda i: i.path)]
    assert [words in reason for words, reason in zip(advice, reasons, strict=True)] == [True] * 3


def test_bank_statements_are_read_by_reindex_and_under_other_endings_by_a_full_one(
    office, monkeypatch
):
    names = "a.n43", "b.txt", "c.dat"
    files = {name: statement(Move("2026-08-03", -n)) for n, name in enumerate(names, 1)}
    with monkeypatch.context() as then:
        for module in (formats, disk):
            then.setattr(module, "is_bank_statement", lambda data: False)
        as_indexed_then(office, monkeypatch, files | {"d.doc": b"x"})

    def debits():
        return [item.amount for item in office.inbox.missing(ID, "2026-Q3").items if item.amount]

    assert "reindex" in office.inbox.missing(ID, "2026-Q3").items[0].detail
    office.inbox.reindex()
    assert debits() == [0.01]
    office.inbox.reindex(full=True)
    assert sorted(debits()) == [0.01, 0.02, 0.03]
