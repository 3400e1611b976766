from pathlib import Path

import facturas
from tests.papers import CLIENT, SUPPLIER, bill, sale


def monthly():
    return {f"old/{n}.pdf": bill(f"F26-04{n}0", 10000 + n, f"2026-0{n}-15") for n in range(1, 6)}


def flags(inbox, quarter="2026-Q3"):
    found = inbox.review_queue(CLIENT.tax_id, quarter).flags
    return [(Path(flag.path).name, flag.code) for flag in found]


def test_odd_invoices_are_flagged_until_she_answers_and_still_count_as_read(office):
    inbox = office.add(
        monthly()
        | {
            "new/big.pdf": bill("F26-0700", 1_000_000),
            "new/number.pdf": bill("28004", 10010),
            "new/sale.pdf": sale(recipient=SUPPLIER),
        }
    )
    inbox.add_client(CLIENT.tax_id, "Demo")
    expected = [
        ("big.pdf", "odd_amount"),
        ("number.pdf", "odd_number"),
        ("sale.pdf", "odd_direction"),
    ]
    assert flags(inbox) == flags(inbox, None) == expected
    assert flags(inbox, "2026-Q2") == []
    assert inbox.clients_overview("2026-Q3").clients[0].flags == {code: 1 for _, code in expected}
    assert (office.vat().soportado.base_amount, office.vat().ready) == (10100.10, True)
    first = inbox.speaking("es").review_queue(CLIENT.tax_id, "2026-Q3").flags[0]
    assert "12.100,00, y los otros 6 de este proveedor van de 121,01 a 121,12" in first.reason
    assert flags(facturas.Inbox([office.folder / "new"], office.home)) == []  # out of its sight

    inbox.record_decision("new/number.pdf", deductible=50)
    assert flags(inbox) == expected
    inbox.record_decision("new/number.pdf", fields={"invoice_number": "28005"})
    accepted = inbox.record_decision("new/big.pdf", accept=True).decision.number
    assert flags(inbox) == expected[2:]
    inbox.undo(accepted)
    assert flags(inbox) == [expected[0], expected[2]]


def test_documents_in_doubt_excluded_or_long_ago_make_no_habit(office):
    four = dict(list(monthly().items())[:4])
    inbox = office.add(
        four
        | {
            "big.pdf": bill("F26-0700", 1_000_000),
            "doubt.pdf": bill("F26-0600", total=1),
            "ago.pdf": bill("F25-0300", day="2025-03-31"),
        }
    )
    assert flags(inbox) == flags(inbox, None) == []
    inbox = office.add({"fifth.pdf": bill("F25-0400", day="2025-04-01")})
    assert flags(inbox) == [("big.pdf", "odd_amount")]
    inbox.record_decision("fifth.pdf", exclude=True)
    assert flags(inbox) == []
