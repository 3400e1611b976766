import csv

import openpyxl
import pytest

import facturas
from examples.paper import Party
from tests.papers import CLIENT, OTHER, SUPPLIER, bill

SLIP = Party("Suministros Fictisios, S.L.", SUPPLIER.tax_id)
TYPED = "Suministros Ficticios del Norte, S.L."


@pytest.fixture
def inbox(office):
    inbox = office.add(
        {
            "a/1.pdf": bill("F-1", 100_000, "2026-02-01"),
            "a/2.pdf": bill("F-2", 100_000, "2026-05-01", SLIP),
            **{f"a/copy {n}.pdf": bill("F-2", 100_000, "2026-05-01", SLIP) for n in (1, 2)},
            "a/3.pdf": bill("F-3", 100_000, "2026-08-01"),
            "b/other.pdf": bill("F-4", 400_000, "2026-08-02", SLIP, OTHER),
        }
    )
    inbox.add_client(CLIENT.tax_id, "Demo", ["a"], "A036533")
    return inbox


def exported(inbox, path):
    inbox.export(path, CLIENT.tax_id)
    with open(path, encoding="utf-8-sig") as file:
        rows = sorted(csv.DictReader(file, delimiter=";"), key=lambda row: row["issue_date"])
    path.unlink()
    return [row["issuer_name"] for row in rows]


def in_ledger(inbox, path):
    inbox.export_ledger(path, CLIENT.tax_id, "2026-Q4", anywhere=True)
    rows = openpyxl.load_workbook(path)["RECIBIDAS"].values
    path.unlink()
    return [cell for row in rows for cell in row if str(cell).startswith("Suministros")]


def in_347(inbox, taxpayer=CLIENT.tax_id):
    return [row.name for row in inbox.tax_return(347, taxpayer, year=2026).rows]


def test_most_invoices_name_a_party_and_copies_do_not_vote(inbox, tmp_path):
    assert exported(inbox, tmp_path / "a.csv") == [SUPPLIER.name] * 3
    assert inbox.extract_invoice("a/2.pdf").invoice.issuer_name == SLIP.name


@pytest.mark.parametrize(
    ("day", "name"), [("2023-12-31", SUPPLIER.name), ("2024-01-01", SLIP.name)]
)
def test_invoices_vote_from_two_years_before(office, day, name):
    old = {f"{n}.pdf": bill(f"F-{n}", 100 + n, day, SLIP) for n in (1, 2)}
    assert in_347(office.add(old | {"new.pdf": bill("F-3", 400_000)})) == [name]


def test_the_name_that_she_typed_last_wins_for_every_client_in_sight(inbox, office, tmp_path):
    inbox.record_decision("a/3.pdf", fields={"issuer_name": "Suministros Antiguos"})
    last = inbox.record_decision("a/1.pdf", fields={"issuer_name": TYPED}).decision.number
    assert exported(inbox, tmp_path / "a.csv") == [TYPED] * 3
    assert in_347(inbox) == in_347(inbox, OTHER.tax_id) == [TYPED]
    assert in_347(facturas.Inbox([office.folder / "b"], office.home), OTHER.tax_id) == [SLIP.name]
    inbox.undo(last)
    assert in_347(inbox) == ["Suministros Antiguos"]


def test_a_name_that_a_model_gave_and_the_page_lacks_does_not_spread(inbox):
    inbox.record_decision("a/1.pdf", fields={"issuer_name": "Inventada, S.A."}, who="mcp")
    assert in_347(inbox, OTHER.tax_id) == [SLIP.name]
    assert in_347(inbox) != ["Inventada, S.A."]


def test_a_typed_name_follows_its_document_to_a_mended_id(inbox):
    inbox.record_decision("b/other.pdf", fields={"issuer_name": "Otra, S.A."})
    inbox.record_decision("b/other.pdf", fields={"issuer_tax_id": "12345678Z"})
    assert (in_347(inbox), in_347(inbox, OTHER.tax_id)) == ([SUPPLIER.name], ["Otra, S.A."])


def test_a_closed_quarter_keeps_the_name_that_it_was_filed_with(inbox, tmp_path):
    inbox.close_quarter(CLIENT.tax_id, "2026-Q2")
    inbox.record_decision("a/2.pdf", fields={"issuer_name": TYPED})
    expected = [TYPED, SUPPLIER.name, TYPED]
    assert exported(inbox, tmp_path / "a.csv") == in_ledger(inbox, tmp_path / "a.xlsx") == expected
    assert inbox.vat_summary(CLIENT.tax_id, "2026-Q2").changes_since_close == []
    assert in_347(inbox) == [TYPED]  # it is filed after the year, and no close stores it
