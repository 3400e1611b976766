import pytest

from examples.paper import Item, Party
from facturas import UsageError
from facturas.inbox.questions import search
from tests.office import Office
from tests.papers import CLIENT, OTHER, bill, facturae, facturae_invoice, plain_invoice, sale

IRISH = Party("Cloud Ltd", "IE9990008U", ("1 Sample Quay", "Dublin, Ireland"))
DIESEL = [Item("Gasóleo", 40000)]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("sums").resolve())
    office.add(
        {
            "ours/a.pdf": bill("F-1", 10000),
            "ours/copy of a.pdf": bill("F-1", 10000),
            "ours/b.pdf": bill("F-2", 20000, "2026-02-01"),
            "ours/doubt.pdf": bill("F-3", 30000, total=1),
            "ours/sale.pdf": sale("V-1", 50000),
            "ours/misfiled.pdf": bill("F-4", 70000, recipient=OTHER),
            "ours/diesel.pdf": bill("F26-0450", day="2026-11-15", items=DIESEL),
            "ours/diesel.xml": facturae(facturae_invoice()),
            "theirs/c.pdf": bill("F-5", 90000, recipient=OTHER),
        }
    ).add_client(CLIENT.tax_id, "Gestoría Demo", ["ours"])
    return office


def sums(hits):
    return [(s.direction, s.documents, s.base_amount, s.vat_amount, s.total) for s in hits.sums]


def test_every_match_is_summed_once_or_counted_under_its_reason(filled):
    hits = filled.inbox.search_documents("material", own_tax_id=CLIENT.tax_id, limit=1)
    assert (hits.total_documents, len(hits.documents)) == (6, 1)
    assert sums(hits) == [("issued", 1, 500, 105, 605), ("received", 2, 300, 63, 363)]
    assert hits.not_summed == {"duplicate": 1, "misfiled": 1, "needs_review": 1}
    later = filled.inbox.search_documents(
        "material", own_tax_id=CLIENT.tax_id, cursor=hits.next_cursor
    )
    assert (later.total_documents, len(later.documents), later.sums) == (6, 5, hits.sums)


def test_an_invoice_is_summed_though_the_copy_that_counts_lacks_the_word(filled):
    hits = filled.inbox.search_documents("gasoleo", own_tax_id="gestoria demo")
    assert (hits.total_documents, sums(hits)) == (1, [("received", 1, 400, 84, 484)])
    assert hits.not_summed == {}


@pytest.mark.parametrize(
    ("period", "base"),
    [({"year": 2026}, 700), ({"quarter": "2026-Q1"}, 200), ({"month": "2026-11"}, 400)],
)
def test_a_taxpayer_and_a_period_are_enough(filled, period, base):
    hits = filled.inbox.search_documents(
        own_tax_id=CLIENT.tax_id, response_format="concise", **period
    )
    assert (hits.sums[-1].base_amount, hits.documents, hits.omitted) == (base, [], ["documents"])


def test_two_periods_are_refused(filled):
    with pytest.raises(UsageError, match="one period"):
        filled.inbox.search_documents("a", quarter="2026-Q1", to="2026-02-01")


def test_with_no_taxpayer_there_is_only_a_count(filled):
    hits = filled.inbox.search_documents("material")
    assert (hits.total_documents, hits.sums) == (7, None)


@pytest.mark.parametrize(("most", "total"), [(6, 6), (5, None)])
def test_past_the_limit_nothing_is_counted_or_summed(filled, monkeypatch, most, total):
    monkeypatch.setattr(search, "MOST_COUNTED", most)
    hits = filled.inbox.search_documents("material", own_tax_id=CLIENT.tax_id)
    assert (hits.total_documents, bool(hits.sums), len(hits.documents)) == (total, bool(total), 6)
    assert ("Narrow the search" in hits.notices[0]) == (not total)


def test_tax_that_the_buyer_works_out_was_not_charged(office):
    inbox = office.add({"a.pdf": bill("IE-1", 10000, issuer=IRISH, rate=0)})
    assert office.vat().repercutido.vat_amount == 21
    assert sums(inbox.search_documents(own_tax_id=CLIENT.tax_id)) == [("received", 1, 100, 0, 100)]


def test_sums_come_with_a_count_of_what_could_not_have_matched(office):
    undated = plain_invoice(1).replace(b"Fecha: 15/11/2026", b"")
    inbox = office.add({"a.pdf": bill(), "damaged.pdf": b"%PDF-1.4", "undated.txt": undated})
    inbox.add_client(CLIENT.tax_id, "Demo", ["."])
    for asked, count in (({"query": "factura"}, 1), ({"year": 2026}, 2)):
        notices = inbox.search_documents(own_tax_id=CLIENT.tax_id, **asked).notices
        assert notices[-1].endswith(f"missing from the sums: {count}.")


def test_the_command_prints_the_count_and_the_sums(filled):
    printed = filled.run("search", "material", "--own-tax-id", CLIENT.tax_id, "--concise").stdout
    assert "6 documents found" in printed and "363.00" in printed and "a.pdf" not in printed
    assert "Not summed: 1 duplicate, 1 misfiled, 1 needs review." in printed
