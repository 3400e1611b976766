from pathlib import Path

import pytest

from examples.paper import Item, Party
from facturas import UsageError
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, facturae, facturae_invoice, mail, sale, text

CORRECTION = {"title": "FACTURA RECTIFICATIVA"}


def test_an_invoice_counts_once_from_its_best_source_and_names_the_others(office):
    paper = bill("F26-0450", 40000, "2026-11-15")
    office.add(
        {
            "m.eml": mail(
                {"F26-0450.pdf": paper.pdf(), "F26-0450.xsig": facturae(facturae_invoice())}
            ),
            "copia (1).pdf": paper.pdf("other"),
        }
    )
    summary = office.vat("2026-Q4")
    (counted,) = summary.included
    assert (summary.soportado.vat_amount, counted.part, len(counted.other_sources)) == (
        84,
        "F26-0450.xsig",
        2,
    )
    assert summary.excluded_counts == {"duplicate": 2}


def test_a_payment_receipt_is_not_a_second_purchase(office):
    sums = "Base 100,00 / IVA 21% 21,00"
    receipt = text(f"Factura K7-0031 / {sums} / Pagado 121,00", "Recibo 5520").replace(
        b"N\xc3\xbamero: F-1\n", b""
    )
    office.add({"a.txt": text(f"{sums} / Total 121,00", number="K7-0031"), "b.txt": receipt})
    assert office.vat("2026-Q4").soportado.vat_amount == 21


def test_one_key_with_other_figures_is_a_conflict_even_across_quarters(office):
    office.add(
        {
            "a.pdf": bill(),
            "b.pdf": bill(cents=20000),
            "c.pdf": bill("F-2"),
            "d.pdf": bill("F 2", day="2026-11-02"),
        }
    )
    assert office.codes() == {"a.pdf": "conflict", "b.pdf": "conflict", "c.pdf": "conflict"}
    assert office.inbox.review_queue().total == 4
    office.inbox.record_decision("b.pdf", exclude=True)
    assert (office.vat().net_vat, office.inbox.review_queue().total) == (-21, 2)


def test_the_copy_that_counts_is_chosen_among_those_in_scope(office):
    office.add({"a/x.pdf": bill(), "b/x.pdf": bill(), "b/deep/y.pdf": bill("F-2")})
    assert [office.vat(folder=f).net_vat for f in (None, "a", "b")] == [-42, -21, -42]
    assert office.vat(folder="b", recursive=False).net_vat == -21


def test_tickets(office):
    office.add(
        {
            "anonymous.pdf": bill("T-1", recipient=None, layout="roll"),
            "named.pdf": bill("T-2", layout="roll"),
            "own.pdf": sale("T-3", 50000, None, layout="roll"),
            "gross.txt": text("TOTAL 11,00 / IVA 10% incluido", "FACTURA SIMPLIFICADA").replace(
                b"/11/", b"/08/"
            ),
        }
    )
    summary = office.vat()
    assert (summary.repercutido.vat_amount, summary.soportado.vat_amount) == (105, 21)
    assert office.codes() == {"anonymous.pdf": "no_buyer", "gross.txt": "vat_not_itemised"}


def test_tickets_without_a_number_merge_only_when_their_bytes_are_equal(office):
    ticket = sale("", recipient=None, layout="roll")
    office.add({"a.pdf": ticket, "b.pdf": ticket})
    assert office.codes() == {"b.pdf": "duplicate"}
    office.add({"c.pdf": ticket.pdf("again")})
    assert set(office.codes().values()) == {"look_alike"}
    office.inbox.record_decision("c.pdf", accept=True)
    assert office.vat().net_vat == 42


@pytest.mark.parametrize(
    ("day", "codes"), [("2026-08-20", {"t.pdf": "replaced"}), ("2026-10-02", {})]
)
def test_a_canje_invoice_is_no_new_sale(office, day, codes):
    office.add(
        {
            "t.pdf": sale("T-9", recipient=None, layout="roll"),
            "f.pdf": sale("F-9", day=day, notes=["Sustituye a la factura simplificada T-9"]),
        }
    )
    assert (office.vat().net_vat, office.vat("2026-Q4").net_vat, office.codes()) == (21, 0, codes)


def test_a_substitution_counts_as_new_minus_original(office):
    def correction(number, cents, day):
        return sale(
            number,
            cents,
            day=day,
            details=[("Factura rectificada", "A-88")],
            notes=["Por sustitución"],
            **CORRECTION,
        )

    office.add({"r.pdf": correction("R-1", 80000, "2026-08-01")})
    assert office.codes() == {"r.pdf": "original_unknown"}
    office.add({"a.pdf": sale("A-88", 100000, day="2025-12-01")})
    assert office.vat().net_vat == -42
    office.add({"r2.pdf": correction("R-2", 70000, "2026-11-01")})
    assert office.vat("2026-Q4").net_vat == -21


def test_whatever_is_left_out_is_listed_but_other_taxpayers_invoices_are_not(office):
    office.add(
        {
            "theirs.pdf": bill("O-1", recipient=OTHER),
            "undated.txt": text("Base 100,00 / IVA 21% 21,00 / Total 121,00").replace(
                b"Fecha: 15/11/2026", b""
            ),
            "nobody.pdf": bill("F-2", recipient=None),
            "cut.pdf": b"%PDF-1.4",
            "word.doc": b"x",
            "proforma.pdf": bill("P-1", title="PROFORMA"),
            "pesos.pdf": bill("F-3", currency="ARS"),
            "cash.pdf": bill("F-4", notes=["Régimen especial del criterio de caja"]),
            "goods.pdf": bill(
                "F-5",
                rate=0,
                issuer=Party("Toys Ltd", "", ("Ningbo, China",)),
                notes=["Incoterm FOB"],
            ),
            "french.pdf": bill(
                "F-6", rate=20, tax="TVA", issuer=Party("Hôtel Faux SARL", "FR11999999998")
            ),
            "retailer.pdf": bill("F-7", items=[Item("Pan", 10000, 21, 5.2)]),
            "spring.pdf": bill("F-8", day="2026-04-01"),
        }
    )
    assert office.codes() == {
        "undated.txt": "needs_review", "nobody.pdf": "recipient_unknown", "cut.pdf": "unreadable",
        "word.doc": "unsupported", "proforma.pdf": "not_an_invoice", "pesos.pdf": "currency",
        "cash.pdf": "cash_basis", "goods.pdf": "import_goods", "french.pdf": "foreign_vat",
        "retailer.pdf": "surcharge_regime",
    }  # fmt: skip
    assert (office.vat().net_vat, office.vat().out_of_period) == (0, 1)
    assert Path(office.vat(tax_id=SUPPLIER.tax_id).included[0].path).name == "nobody.pdf"


def test_pages_cover_every_document_once_with_the_same_totals(office):
    office.add(
        {f"{n}.pdf": bill(f"F-{n}", recipient=CLIENT if n % 2 else None) for n in range(9)}
        | {f"{n}.doc": b"x" for n in range(4)}
    )
    paths, cursor = [], None
    while cursor or not paths:
        page = office.vat(limit=2, cursor=cursor)
        assert (page.net_vat, sum(page.excluded_counts.values())) == (-84, 9)
        paths, cursor = (
            paths + [row.path for row in page.included + page.excluded],
            page.next_cursor,
        )
    assert len(paths) == len(set(paths)) == 13


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ({"own_tax_id": "B87654321", "quarter": "2026-Q3"}, "should be 3"),
        ({"quarter": "2026-Q5"}, "2026-Q3"),
        ({}, "either a quarter"),
        ({"quarter": "2026-Q3", "to": "2026-09-30"}, "either a quarter"),
        ({"from_": "2026-02-30", "to": "2026-09-30"}, "not a date"),
        ({"from_": "2026-10-01", "to": "2026-09-30"}, "is after"),
        ({"quarter": "2026-Q3", "cursor": "nonsense"}, "next_cursor"),
        ({"quarter": "2026-Q3", "limit": 0}, "from 1 to 200"),
    ],
)
def test_a_bad_call_says_how_to_mend_it(office, arguments, hint):
    with pytest.raises(UsageError, match=hint):
        office.inbox.vat_summary(**{"own_tax_id": CLIENT.tax_id} | arguments)
