"""A scheme is a fact about the taxpayer, whichever quarter's documents show it."""

import pytest

from examples.paper import Item
from facturas.domain.errors import FacturasError
from tests.papers import CLIENT, bill, sale

ID, Q3, Q4 = CLIENT.tax_id, "2026-Q3", "2026-Q4"
EXEMPT = {"rate": 0, "notes": ["Operación exenta de IVA, art. 20 LIVA"]}
AUTUMN = {"luz.pdf": bill("L-1", day="2026-11-02"), "v.pdf": sale("V-9", day="2026-11-02")}


def stock(day="2026-08-15"):
    return bill(f"S-{day}", day=day, items=[Item("Pan", 10000, 21, 5.2)])


def scheme(answer):
    return next((b.detail for b in answer.blockers if b.code == "scheme"), "")


@pytest.mark.parametrize(
    ("day", "blocks"),
    [("2025-09-30", False), ("2025-10-01", True), ("2026-12-31", True), ("2027-01-01", False)],
)
def test_recargo_holds_back_its_year_and_from_the_last_quarter_the_next(office, day, blocks):
    inbox = office.add({"género.pdf": stock(day), "luz.pdf": bill(), "v.pdf": sale()})
    for answer in (office.vat(), inbox.tax_return(303, ID, Q3)):
        assert (f"género.pdf, of {day}" in scheme(answer)) == blocks
    assert inbox.tax_return(115, ID, Q3).ready
    assert office.vat("2026-Q1").ready  # it has no figure to change
    inbox.record_decision("género.pdf", exclude=True)
    assert office.vat().ready


def test_a_document_outside_the_folder_asked_about_is_not_named(office):
    office.add({"a/género.pdf": stock(), "b/luz.pdf": AUTUMN["luz.pdf"]})
    assert not scheme(office.vat(Q4, folder=office.folder / "b"))


def test_exempt_sales_hold_back_deductions_until_the_client_has_a_percentage(office):
    inbox = office.add({"piso.pdf": sale(**EXEMPT), "local.pdf": sale("V-2"), **AUTUMN})
    assert office.vat(Q3).ready  # it deducts nothing
    assert "prorrata" in scheme(office.vat(Q4))
    inbox.record_decision("luz.pdf", deductible=50, applies_to="supplier")
    assert scheme(office.vat(Q4))
    number = inbox.record_decision("luz.pdf", deductible=100, applies_to="client").decision.number
    office.add({"piso 2.pdf": sale("V-3", day="2026-12-01", **EXEMPT)})
    assert (office.vat(Q4).ready, office.vat(Q4).dismissed) == (True, [])
    inbox.undo(number)
    assert scheme(office.vat(Q4))


def test_a_dismissal_covers_later_documents_of_that_scheme_and_period_alone(office):
    inbox = office.add({"género.pdf": stock(), **AUTUMN})
    inbox.dismiss_blocker("scheme", ID, Q3)
    assert "--year" in scheme(office.vat(Q4))
    inbox.dismiss_blocker("scheme", ID, year=2026)
    office.add({"más.pdf": stock("2026-12-01"), "enero.pdf": bill("L-2", day="2027-01-10")})
    assert (office.vat(Q4).ready, [b.code for b in office.vat(Q4).dismissed]) == (True, ["scheme"])
    assert "recargo" in scheme(office.vat("2027-Q1"))
    office.add({"m.pdf": sale("V-2", notes=["Régimen simplificado del IVA"])})
    assert "módulos" in scheme(office.vat(Q4))
    assert "recargo" not in scheme(office.vat(Q4))


def test_a_capital_good_is_a_fact_about_one_document(office):
    van = {"items": [Item("Furgoneta", 1800000, 21)]}
    inbox = office.add({"a.pdf": bill(**van), **AUTUMN})
    assert office.vat(Q4).ready
    inbox.dismiss_blocker("scheme", ID, year=2026)
    office.add({"b.pdf": bill("F-2", day="2026-12-01", **van)})
    assert "dismiss" in scheme(office.vat(Q4))


@pytest.mark.parametrize(
    ("paper", "command", "settings"),
    [
        (stock(), "--scheme surcharge", {"scheme": "surcharge"}),
        (sale(**EXEMPT), "--prorrata P", {"prorrata": 50, "final_prorrata": 50}),
    ],
)
def test_what_the_profile_has_answered_is_not_asked_again(office, paper, command, settings):
    inbox = office.add({"a.pdf": paper, **AUTUMN, "z.pdf": bill("L-2", day="2027-01-10")})
    assert f"facturas profile {ID} --year 2026 {command}" in scheme(office.vat(Q4))
    inbox.set_profile(ID, 2026, **settings)
    for quarter in (Q3, Q4, "2027-Q1"):
        assert (scheme(office.vat(quarter)), office.vat(quarter).dismissed) == ("", [])


def test_last_years_recargo_says_nothing_against_this_years_profile(office):
    inbox = office.add({"a.pdf": stock("2025-12-01"), **AUTUMN})
    inbox.set_profile(ID, 2025, scheme="surcharge")
    inbox.set_profile(ID, 2026, scheme="general")
    assert office.vat(Q4).ready
    office.add({"b.pdf": stock()})
    assert "--scheme surcharge" in scheme(office.vat(Q4))


def test_a_scheme_that_is_not_covered_cannot_be_dismissed(office):
    inbox = office.add({"m.pdf": sale(notes=["Régimen simplificado del IVA"])})
    inbox.add_client(ID, "Taxi")
    for says in ("módulos", "Its profile puts it"):
        with pytest.raises(FacturasError, match=f"cannot be dismissed.*{says}"):
            inbox.dismiss_blocker("scheme", ID, year=2026)
        rows = inbox.clients_overview(Q3).clients
        assert not any(each.ready for each in (office.vat(), inbox.tax_return(303, ID, Q3), *rows))
        inbox.set_profile(ID, 2026, scheme="other")
    assert not office.vat("2030-Q1").ready
    assert inbox.tax_return(111, ID, Q3).ready
    inbox.set_profile(ID, 2026, scheme="general")  # the document misleads
    inbox.dismiss_blocker("scheme", ID, year=2026)
    assert office.vat().ready
    inbox.set_profile(ID, 2026, scheme="other")
    assert not office.vat().ready


def test_a_client_on_the_cash_basis_says_so_on_its_sales(office):
    inbox = office.add({"v.pdf": sale()})
    inbox.set_profile(ID, 2026, cash_basis=True)
    assert "--no-cash-basis" in scheme(office.vat())
    office.add({"v.pdf": sale(notes=["Régimen especial del criterio de caja"])})
    inbox.record_decision("v.pdf", paid="2026-09-01")
    assert office.vat().ready
