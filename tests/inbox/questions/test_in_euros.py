"""Other currencies from the page to the return. Dates of 2029 are past any shipped table."""

import io
import sqlite3
import zipfile
from contextlib import closing

import pytest

import facturas
from facturas.domain.errors import UsageError
from tests.papers import CLIENT, bill, read

HISTORY = "Date,USD,GBP,\n2029-01-16,1.25,0.8,\n2029-01-15,1.2,0.8,\n"
INVOICE = """Nimbus Cloud Inc.
{address}

INVOICE
Invoice number: NC-1001
Date of issue: {day}

Bill to: Gestoría Demo, S.L.
VAT ESB87654323

Subscription      $100.00
Subtotal      $100.00
Total      $100.00
{more}
"""


def subscription(day="January 3, 2026", more="", address="San Francisco, CA 94105, United States"):
    return INVOICE.format(day=day, more=more, address=address).encode()


def zipped(text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("eurofxref-hist.csv", text)
    return buffer.getvalue()


def test_it_counts_at_the_shipped_rate_and_shows_it(office):
    inbox = office.add({"a.txt": subscription()})
    summary = office.vat("2026-Q1")
    assert (summary.soportado.base_amount, summary.soportado.vat_amount) == (85.32, 17.92)
    assert "ecb_rate" in [each.code for each in summary.assumptions]
    (unindexed,) = facturas.read(office.folder / "a.txt", home=office.home)
    for found in (inbox.extract_invoice("a.txt"), unindexed):
        assert (found.invoice.currency, found.invoice.total) == ("USD", 100)
        shown = found.in_euros
        assert (shown.total, shown.exchange_rate, shown.rate_date) == (85.32, 1.1721, "2026-01-02")
        assert shown.formula in found.warnings


@pytest.mark.parametrize(
    "more", ["Total in EUR      €86.40", "Total (EUR)      86.40", "Charged 86,40 € to your card"]
)
def test_the_euros_that_it_prints_win(office, more):
    office.add({"a.txt": subscription(more=more)})
    assert office.vat("2026-Q1").soportado.base_amount == 86.4


@pytest.mark.parametrize(
    ("address", "more", "doubted"),
    [
        ("Albuquerque, New Mexico, United States", "", False),
        ("Toronto, ON, Canada", "", True),
        ("Toronto, ON, Canada", "All amounts are in US dollars", False),
        ("1 Example Street", "All amounts are in AUD", True),
    ],
)
def test_a_bare_dollar_sign_is_doubted_where_it_may_be_another(address, more, doubted):
    reading = read(subscription(address=address, more=more), "a.txt")
    assert ("which_dollar" in [doubt.says for doubt in reading.doubts]) == doubted


def test_naming_the_dollar_settles_it(office):
    inbox = office.add({"a.txt": subscription(address="Toronto, ON, Canada")})
    found = inbox.record_decision("a.txt", fields={"currency": "CAD"}).document
    assert (found.status, round(found.in_euros.exchange_rate, 1)) == ("ok", 1.6)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("eurofxref-hist (1).zip", zipped(HISTORY)),
        ("eurofxref-hist.csv", HISTORY.encode()),
        ("eurofxref.csv", b"Date, USD, GBP, \n16 January 2029, 1.25, 0.8, \n"),
    ],
    ids=["zip", "csv", "one day"],
)
def test_it_waits_past_the_table_until_a_newer_file_is_in_the_home(office, name, data):
    inbox = office.add({"a.pdf": bill(day="2029-01-16", currency="USD")})
    (waiting,) = office.vat("2029-Q1").excluded
    assert waiting.code == "currency"
    for reason in (waiting.reason, inbox.review_queue().documents[0].reason):
        assert "eurofxref-hist.zip" in reason and "--exchange-rate" in reason
    (office.home / name).write_bytes(data[:-9] if name.endswith("csv") else data[:50])
    assert name in office.vat("2029-Q1").excluded[0].reason
    (office.home / name).write_bytes(data)
    assert (office.vat("2029-Q1").net_vat, inbox.review_queue().total) == (-16.8, 0)
    office.assert_as_if_rebuilt()
    (office.home / name).unlink()
    assert office.vat("2029-Q1").net_vat == 0


def test_a_given_rate_wins_unless_it_is_upside_down_and_moves_no_closed_quarter(office):
    """21 dollars of IVA are 18.02 euros at that day's 1.1654."""
    inbox = office.add({"a.pdf": bill(day="2026-01-13", currency="USD")})
    inbox.close_quarter(CLIENT.tax_id, "2026-Q1")
    with pytest.raises(UsageError, match=r"upside down.*1\.17"):
        inbox.record_decision("a.pdf", exchange_rate="0,8532")
    assert inbox.record_decision("a.pdf", exchange_rate="1,2").document.in_euros.vat_total == 17.5
    summary = office.vat("2026-Q1")
    assert (summary.net_vat, summary.changes_effect) == (-18.02, 0.52)


def test_what_the_first_release_read_counts_only_after_a_reindex_that_says_so(office):
    inbox = office.add({"a.pdf": bill(day="2026-01-13", currency="USD")})
    inbox.sync()
    with closing(sqlite3.connect(office.home / "index.db")) as db, db:
        db.execute("UPDATE contents SET rules = '0123456789ab'")
        db.execute("INSERT OR REPLACE INTO meta VALUES ('derive_again', '00')")
    assert "facturas reindex" in office.vat("2026-Q1").excluded[0].reason
    moved = {q.own_tax_id: (q.before, q.after) for q in inbox.reindex().quarters}
    assert (moved[CLIENT.tax_id], office.vat("2026-Q1").net_vat) == ((0, -18.02), -18.02)
