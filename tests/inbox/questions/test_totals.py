"""What was spent and sold: categories, and sums that agree however they are grouped."""

from pathlib import Path

import pytest

from examples.paper import Item, Party
from facturas.domain.errors import UsageError
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale

GARAGE = Party("Estación de Servicio Niebla, S.L.", "B99900011")
CANARIAN = Party("Atlántica Supuesta, S.L.", "B99900037")
LAWYER = Party("Marta Ejemplo Ruiz", "12345678Z")
GROUPINGS = ("party", "month", "category", "rate")


def bought(number, text, cents, rate=21, **changes):
    return bill(number, items=[Item(text, cents, rate)], **changes)


def ticket(number="T-1", **changes):
    return bought(
        number, "Gasóleo A", 5000, issuer=GARAGE, recipient=None, layout="roll", **changes
    )


@pytest.fixture
def inbox(office):
    mixed = [Item("Cosa", 10000, 21), Item("Otra cosa", 20000, 10)]
    inbox = office.add(
        {
            "fuel.pdf": bought("G-1", "Gasolina 95", 10000, issuer=GARAGE, day="2026-07-03"),
            "copy of fuel.pdf": bought(
                "G-1", "Gasolina 95", 10000, issuer=GARAGE, day="2026-07-03", layout="grid"
            ),
            "ticket.pdf": ticket(),
            "igic.pdf": bought("C-1", "Hotel", 30000, 7, issuer=CANARIAN, tax="IGIC"),
            "fee.pdf": bought("M-1", "Dictamen", 100000, issuer=LAWYER, irpf=15, outlay=4000),
            "mixed.pdf": bill("F-1", items=mixed),
            "wrong.pdf": bill("F-2", total=99900),
            "last year.pdf": bought("G-0", "Diésel", 8000, issuer=GARAGE, day="2025-08-20"),
            "sale.pdf": sale("V-1", 70000),
        }
    )
    inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])
    return inbox


def asked(inbox, by="category", **arguments):
    return inbox.totals(CLIENT.tax_id, by, **{"quarter": "2026-Q3"} | arguments)


def groups(inbox, by="category", **arguments):
    return {group.key: group.total for group in asked(inbox, by, **arguments).groups}


def test_every_grouping_adds_up_to_what_was_charged(inbox):
    # 121 + 60.50 of fuel, 321 with IGIC, 1,210 of fees, 121 + 220.
    for by in GROUPINGS:
        result = asked(inbox, by)
        assert (result.documents, result.base_amount, result.total) == (5, 1750, 2053.5)
        assert sum(group.total for group in result.groups) == 2053.5
    assert groups(inbox) == {"professionals": 1210, "none": 341, "travel": 321, "fuel": 181.5}
    assert groups(inbox, "month") == {"2026-07": 121, "2026-08": 1932.5}
    assert groups(inbox, "rate") == {"21": 1512.5, "igic 7": 321, "10": 220}
    assert groups(inbox, "party")[GARAGE.tax_id] == 181.5
    assert groups(inbox, "party", direction="issued") == {OTHER.tax_id: 847}


def test_what_was_left_out_is_listed(office, inbox):
    office.add({"bad ticket.pdf": ticket("T-2", total=9999), "scan.doc": b"x"})
    left_out = {Path(each.path).stem: each.code for each in asked(inbox).excluded}
    codes = {"wrong": "needs_review", "bad ticket": "needs_review", "scan": "unsupported"}
    assert left_out == codes | {"fuel": "duplicate"}
    assert asked(inbox).total == 2053.5 and sum(asked(inbox).excluded_counts.values()) == 4


def test_filters_and_the_year_before(inbox):
    fuel = asked(inbox, "month", category="Combustible")
    assert [(g.name, g.total, g.previous_total) for g in fuel.groups] == [
        ("July 2026", 121, 0),
        ("August 2026", 60.5, 96.8),
    ]
    assert (fuel.previous.total, fuel.previous.period.to) == (96.8, "2025-09-30")
    assert any("may belong here too: 1" in notice for notice in fuel.notices)
    assert (
        asked(inbox, party="estacion niebla").total
        == asked(inbox, party=GARAGE.tax_id).total
        == 181.5
    )
    assert (asked(inbox, rate=10).total, asked(inbox, category="none").total) == (220, 341)


@pytest.mark.parametrize(
    ("month", "earlier"),
    [("2028-02", ("2027-02-01", "2027-02-28")), ("2029-02", ("2028-02-01", "2028-02-29"))],
)
def test_february_is_compared_with_all_of_february(inbox, month, earlier):
    period = asked(inbox, quarter=None, month=month).previous.period
    assert (period.from_, period.to) == earlier


def test_tax_that_nobody_was_paid_is_not_spent(office):
    inbox = office.add(
        {"eu.pdf": bought("9", "Hosting", 10000, 0, issuer=Party("Wolke GmbH", "DE999000119"))}
    )
    inbox.record_decision("eu.pdf", accept=True)
    assert office.vat().soportado.vat_amount == 21
    assert (asked(inbox).total, groups(inbox, "rate")) == (100, {"0": 100})


def test_a_proposal_is_marked_until_a_person_sets_the_category(office, inbox):
    def fuel():
        return next((g.documents, g.proposed) for g in asked(inbox).groups if g.key == "fuel")

    assert fuel() == (2, 2) and inbox.extract_invoice("fuel.pdf").category_proposed
    inbox.record_decision("fuel.pdf", category="fuel", applies_to="supplier")
    office.add({"later.pdf": bought("G-2", "Lavado", 1000, issuer=GARAGE)})
    assert fuel() == (3, 0)
    inbox.record_decision("later.pdf", category="cleaning")
    assert (fuel(), groups(inbox)["cleaning"]) == ((2, 0), 12.1)
    inbox.record_decision("later.pdf", category="repairs", applies_to="supplier")
    assert groups(inbox)["repairs"] == 193.6
    office.assert_as_if_rebuilt()


def test_a_category_can_be_set_after_the_close(office, inbox):
    filed = inbox.close_quarter(CLIENT.tax_id, "2026-Q3").net_vat
    inbox.record_decision("mixed.pdf", category="stock")
    assert groups(inbox)["stock"] == 341
    assert (office.vat().net_vat, office.vat().changes_since_close) == (filed, [])


def test_a_sale_takes_an_income_and_a_purchase_an_expense(office, inbox):
    for path, category in (("sale.pdf", "fuel"), ("fuel.pdf", "sales")):
        with pytest.raises(UsageError, match="that is an"):
            inbox.record_decision(path, category=category)
    inbox.record_decision("sale.pdf", category="services", applies_to="client")
    office.add({"sale 2.pdf": sale("V-2", recipient=SUPPLIER)})
    assert groups(inbox, direction="issued") == {"services": 968}
    assert "services" not in groups(inbox)
    assert inbox.totals(OTHER.tax_id, quarter="2026-Q3").groups[0].key == "professionals"
    office.assert_as_if_rebuilt()


def test_she_can_add_her_own(office, inbox):
    with pytest.raises(UsageError, match="no category 'juguetes de niño'"):
        inbox.record_decision("mixed.pdf", category="Juguetes de niño")
    office.run("categories", "add", "Juguetes de niño", "--account", "60000007", "--code", "g01")
    office.run("decide", office.folder / "mixed.pdf", "--category", "juguetes de nino")
    added = office.json("categories")["categories"][-1]
    assert (added["name"], added["account"], added["code"], added["own"]) == (
        "juguetes_de_nino",
        "60000007",
        "G01",
        True,
    )
    shown = office.run("totals", "--own-tax-id", CLIENT.tax_id, "--year", "2026").stdout
    assert "Juguetes de nino" in shown and "Fuel (2 proposed)" in shown
    inbox.undo(1)
    assert groups(inbox)["juguetes_de_nino"] == 341
    office.assert_as_if_rebuilt()


@pytest.mark.parametrize(
    "arguments",
    [
        ("toys", "430", "G01"),
        ("toys", "600", "I01"),
        ("toys", "600", "G21"),
        ("toys", "600"),
        ("=1", "600", "G01"),
        ("fuel", "700", "I01"),
        ("toys", "600", "G01", "600"),
    ],
)
def test_a_category_that_makes_no_sense_is_refused(office, arguments):
    names = "name", "account", "code", "asset_account"
    with pytest.raises(UsageError):
        office.inbox.add_category(**dict(zip(names, arguments, strict=False)))
