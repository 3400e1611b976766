import pytest

import facturas
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale


@pytest.fixture
def two(office):
    office.add(
        {
            "demo/a.pdf": bill(),
            "nube/cut.pdf": b"",
            "nube/ticket.pdf": bill("T-1", recipient=None, layout="roll"),
        }
    )
    office.inbox.add_client(CLIENT.tax_id, "Demo", ["demo"])
    office.inbox.add_client(OTHER.tax_id, "Nube", ["nube"])
    return office


def flags(office, tax_id):
    return sorted(
        (flag.code, flag.reason) for flag in office.inbox.review_queue(tax_id, "2026-Q3").flags
    )


def test_a_clients_folder_takes_its_tickets_and_unreadable_files(two):
    assert (two.codes(), two.codes(tax_id=OTHER.tax_id)) == (
        {},
        {"cut.pdf": "unreadable", "ticket.pdf": "no_buyer"},
    )
    two.inbox.remove_client(OTHER.tax_id)
    assert len(two.codes()) == 2


def test_the_overview_has_a_row_for_each_client(two):
    rows = two.add({"demo/b.pdf": bill("F-2", 50000, total=1)}).clients_overview("2026-Q3").clients
    assert [(r.name, r.net_vat, r.to_review, r.vat_at_stake) for r in rows] == [
        ("Demo", -21, 1, 105),
        ("Nube", 0, 1, 0),
    ]


def test_a_document_under_the_wrong_client_is_flagged_and_still_counts(two):
    two.add({"nube/b.pdf": bill("F-2", day="2026-08-16")})
    assert [code for code, _ in flags(two, CLIENT.tax_id) + flags(two, OTHER.tax_id)] == [
        "wrong_client"
    ] * 2
    assert (two.vat().net_vat, "b.pdf" in two.codes(tax_id=OTHER.tax_id)) == (-42, False)


def test_a_sale_missing_from_the_other_clients_folder(two):
    two.add({"demo/v.pdf": sale()})
    assert flags(two, OTHER.tax_id) == [
        ("missing_copy", f"Invoice V-1 is missing from the folder of {OTHER.tax_id}.")
    ]
    two.add({"nube/v.pdf": sale()})
    assert flags(two, OTHER.tax_id) == flags(two, CLIENT.tax_id) == []


def test_gaps_in_each_series_of_sales(two):
    numbers = {
        "1/2026": "2026-06-30",
        "4/2026": "2026-07-01",
        "5/2026": "2026-07-02",
        "B-09": "2026-07-03",
        "B-10": "2026-07-04",
    }
    two.add(
        {
            f"demo/{n}.pdf": sale(number, recipient=None, day=day)
            for n, (number, day) in enumerate(numbers.items())
        }
    )
    assert flags(two, CLIENT.tax_id) == [
        ("numbering_gap", "Sales numbers missing between 1/2026 and 4/2026: 2.")
    ]


def test_the_queue_puts_the_most_iva_first_on_every_page(two):
    inbox = two.add(
        {f"demo/{cents}.pdf": bill(f"F-{cents}", cents, total=1) for cents in (100, 900, 500)}
        | {"demo/cut.pdf": b""}
    )
    for tax_id in (None, CLIENT.tax_id):
        first = inbox.review_queue(tax_id, folder="demo", limit=2)
        rest = inbox.review_queue(tax_id, folder="demo", limit=2, cursor=first.next_cursor)
        assert [d.vat_at_stake for d in first.documents + rest.documents] == [1.89, 1.05, 0.21, 0]
        assert (first.total, rest.next_cursor) == (4, None)


def test_an_answer_sees_no_client_decision_or_closing_of_other_folders(two):
    two.inbox.record_decision("demo/a.pdf", deductible=50)
    demo, nube = (facturas.Inbox([two.folder / name], two.home) for name in ("demo", "nube"))
    demo.close_quarter(CLIENT.tax_id, "2026-Q3")
    assert [client.name for client in nube.clients_overview().clients] == ["Nube"]
    assert (nube.decisions().decisions, nube.vat_summary(CLIENT.tax_id, "2026-Q3").closed) == (
        [],
        False,
    )
    assert "demo" not in nube.index_status().model_dump_json().replace(str(two.place), "")
    with pytest.raises(facturas.FacturasError, match="no decision 1"):
        nube.undo(1)


def test_with_no_client_the_frequent_ids_are_offered(office):
    overview = office.add({"a.pdf": bill(), "b.pdf": sale()}).clients_overview()
    assert (overview.suggestions[0].tax_id, overview.suggestions[0].name, overview.quarter) == (
        *CLIENT[1::-1],
        "2026-Q3",
    )


def test_what_a_buyer_excludes_its_seller_still_declares(office):
    inbox = office.add({"buyer/a.pdf": bill(), "seller/a.pdf": bill()})
    inbox.add_client(CLIENT.tax_id, "Buyer", ["buyer"])
    inbox.add_client(SUPPLIER.tax_id, "Seller", ["seller"])
    inbox.record_decision("buyer/a.pdf", exclude=True)
    assert (office.vat().net_vat, office.vat(tax_id=SUPPLIER.tax_id).net_vat) == (0, 21)


def test_a_summary_counts_what_is_made_out_to_someone_else(office):
    office.add({"c/a.pdf": bill(recipient=OTHER)}).add_client(CLIENT.tax_id, "Demo", ["c"])
    assert (office.vat().misfiled, office.codes()) == (1, {})


def test_a_tax_id_that_no_document_names_is_said_so_and_not_closed(office):
    inbox = office.add({"a.pdf": bill()})
    assert office.vat(tax_id=OTHER.tax_id).assumptions[0].code == "no_documents"
    with pytest.raises(facturas.FacturasError, match="No document"):
        inbox.close_quarter(OTHER.tax_id, "3T26")


def test_a_clients_folder_that_was_renamed_is_flagged(office):
    office.add({"c/a.pdf": bill()}).add_client(CLIENT.tax_id, "Demo", ["c"])
    (office.folder / "c").rename(office.folder / "d")
    assert office.inbox.clients_overview("2026-Q3").clients[0].flags == {"folder_gone": 1}
