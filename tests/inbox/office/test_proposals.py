"""Which clients the folders suggest, however an office has arranged them."""

import os

import pytest

from examples.paper import Party
from facturas.inbox.office.proposals import folders_of_nobody, proposals
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale

THIRD = Party("Papeles Lejanos, S.L.", "B99900201")
A, B = CLIENT.tax_id, OTHER.tax_id


def papers(folder, client):
    return {
        f"{folder}{n}.pdf": bill(f"{client.tax_id}-{n}", issuer=issuer, recipient=client)
        for n, issuer in enumerate([SUPPLIER, THIRD])
    }


def found(office):
    return [
        (
            p.tax_id,
            [os.path.relpath(f, office.folder).replace(os.sep, "/") for f in p.folders],
            p.sure,
        )
        for p in proposals(office.inbox)
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (papers("1/", CLIENT) | papers("1 b/x/", OTHER), [(A, ["1"], True), (B, ["1 b"], True)]),
        (papers("1/x/", CLIENT), [(A, ["1"], True)]),
        (papers("1/", CLIENT) | {"2/a.doc": b"x"}, [(A, ["1"], True), ("", ["2"], False)]),
        (
            papers("2025/a/", CLIENT)
            | papers("2025/b/", OTHER)
            | papers("2026/a/", CLIENT)
            | papers("2026/b/", OTHER),
            [(A, ["2025/a", "2026/a"], True), (B, ["2025/b", "2026/b"], True)],
        ),
        (papers("compras/", CLIENT) | {"ventas/v.pdf": sale()}, [(A, ["."], True)]),
        ({"7/v.pdf": sale()}, [(B, ["7"], False), (A, [], False)]),
        ({f"{A}/v.pdf": sale()}, [(A, [A], True)]),
    ],
    ids=["by client", "one so far", "no id", "by year", "one business", "a tie", "id in its name"],
)
def test_a_folder_is_the_party_that_its_invoices_share(office, files, expected):
    office.add(files)
    assert found(office) == expected


def test_papers_that_lie_together_give_ids_but_no_folder(office):
    office.add(papers("a", CLIENT) | papers("b", OTHER))
    assert {(A, False), (B, False)} <= {
        (id, sure) for id, folders, sure in found(office) if not folders
    }


def test_a_clients_new_folder_is_offered_under_its_own_name(office):
    inbox = office.add(papers("viejo/", CLIENT) | {"Demo 2/v.pdf": sale()})
    inbox.add_client(A, "Como la llamo", ["viejo"])
    (only,) = proposals(inbox)
    assert (only.name, only.registered) == ("Como la llamo", True)
    assert only.folders == folders_of_nobody(inbox) == [str(office.folder / "Demo 2")]
