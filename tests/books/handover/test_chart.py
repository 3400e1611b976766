"""Reading a list of subaccounts, and choosing among them."""

import pytest

from facturas.books.handover import wanted
from facturas.books.handover.chart import Chart, Subaccount
from facturas.books.handover.chart_list import chart_list
from facturas.domain.categories import shipped
from facturas.domain.errors import FacturasError, UsageError
from facturas.sources.spreadsheet import sheets_in
from tests.books.records import IRISH, SELLER, THIRD, entry, sale
from tests.workbooks import csv, xlsx

NAME = "Papelería Muñoz, S.L."
TWO = [Subaccount("41000007", NAME, SELLER), Subaccount("62900000", "Otros servicios")]


def chart(*rows, earlier=(), parties=(), digits=8):
    listed = {row[0]: Subaccount(*row) for row in rows}
    return Chart(digits, listed, {each.use: each for each in earlier}, parties)


def supplier(tax_id=SELLER, name=NAME):
    return wanted.party(entry(counterparty=tax_id, name=name))


def expense(category):
    return wanted.ledger(entry(), shipped()[category])


@pytest.mark.parametrize(
    "data",
    [
        csv("Cuenta;Descripción;N.I.F.", f"41000007;{NAME};B-12345674", "62900000;Otros servicios;"),
        f'Listado\nCódigo,Título,CIF\n4,ACREEDORES\n4100,Grupo\n41000007,"{NAME}",ES{SELLER}\n'
        "Código,Título,CIF\n62900000,Otros servicios\nTotal,2\n".encode("cp1252"),
        f"41000007\t{NAME}\t{SELLER}\r\n62900000\tOtros servicios\r\n".encode("utf-16"),
        csv("Subcuenta;Nombre;Doc", f"410.7;{NAME};{SELLER}", "629.0.0.000;Otros servicios"),
        xlsx([["Plan"], [], ["Código", "Razón social", "NIF", "Cuenta contable"],
              [7, NAME, SELLER, 41000007], [8, "Otros servicios", None, 62900000]]),
        xlsx({"a": [["Número", "Cuenta", "NIF"], ["41000007", NAME, SELLER]],
              "b": [["Cuenta", "Nombre", "Saldo"], ["62900000", "Otros servicios", 1234567]]}),
    ],
)  # fmt: skip
def test_a_list_gives_the_same_accounts_however_it_was_saved(data):
    found = chart_list(sheets_in(data), None)
    assert (found.accounts, found.digits) == (TWO, 8)


@pytest.mark.parametrize(
    ("data", "digits", "says"),
    [
        (csv("Cuenta;Nombre", "41000007;A", "410000008;B"), None, "differ in length"),
        (csv("Cuenta;Nombre", "41000007;A"), 9, "have 8 digits, and this client's have 9"),
        (csv("Cuenta;Nombre", "410.7;A"), None, "may be short for"),
        (xlsx([["Cuenta", "Nombre"], [410.7, "A"]]), 8, "saved as a figure"),
        (csv("Cuenta;Nombre", "4,1E+11;A"), None, "saved as a figure"),
        (csv("Cuenta;NIF", f"41000007;{SELLER}", f"41000007;{THIRD}"), None, "listed for B1"),
        (csv("Cuenta;Nombre;Uso", "62800001;A;fuel", "62800002;B;fuel"), None, "Two accounts"),
        (csv("Fecha;Total", "01/02/2026;12,50"), None, "no list of subaccounts"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(data, digits, says):
    with pytest.raises(UsageError, match=says):
        chart_list(sheets_in(data), digits)


def test_a_wrong_tax_id_is_named_and_leaves_the_name_to_match():
    found = chart_list(sheets_in(csv("Cuenta;Nombre;NIF", f"41000007;{NAME};B12345670")), None)
    assert found.unreadable_ids == ["41000007"]
    assert chart(*found.accounts).number(supplier()) == "41000007"


def test_a_party_is_found_by_its_tax_id_on_its_own_side_whatever_its_name():
    hers = chart(
        ("40000003", "Otro nombre", SELLER),
        ("40700003", "Anticipos", SELLER),
        ("41000001", NAME),
        ("43000009", NAME, SELLER),
        ("41000002", "Cloud", IRISH[2:]),
    )
    parties = (
        supplier(),
        wanted.party(sale()),
        supplier(IRISH),
        wanted.party(entry(capital_good=True)),
    )
    assert list(map(hers.number, parties)) == ["40000003", "43000009", "41000002", "40000003"]
    assert {choice.found for choice in hers.chosen.values()} == {"tax_id"}


@pytest.mark.parametrize(
    ("rows", "others", "is_matched"),
    [
        ([("41000001", "MUÑOZ PAPELERIA SL")], [], True),
        ([("41000001", NAME), ("41000002", "Papelería Muñoz, S.A.")], [], True),
        ([("41000001", NAME), ("41000002", NAME)], [], False),
        ([("41000001", "Papelería Muñoz Hermanos")], [], False),
        ([("41000001", "Papelería")], [], False),
        ([("41000001", NAME, THIRD)], [], False),
        ([("41000001", NAME)], [supplier(THIRD)], False),
    ],
)
def test_a_name_matches_only_if_it_can_mean_nobody_else(rows, others, is_matched):
    hers = chart(*rows, parties=[supplier(), *others])
    assert (hers.number(supplier()) == "41000001") == is_matched
    assert bool(hers.invented) != is_matched


def test_a_name_that_was_matched_is_not_given_to_a_later_namesake():
    first = chart(("41000001", NAME), parties=[supplier()])
    first.number(supplier())
    later = chart(("41000001", NAME), earlier=first.to_remember, parties=[supplier(THIRD)])
    assert later.number(supplier(THIRD)) != "41000001"


def test_taxes_and_expenses_go_to_her_accounts_by_their_names_and_numbers():
    hers = chart(
        *[
            ("47200000", "IVA soportado"),
            ("47200021", "H.P. soportado"),
            ("47200002", "IVA sop. 10%"),
        ],
        *[("47200121", "IVA intracomunitario 21 %"), ("47700021", "IVA repercutido 21")],
        *[("47700052", "Recargo equiv. 5,2%"), ("47510000", "Retenciones nóminas")],
        *[("47510001", "Retenciones alquileres"), ("47510002", "Retenciones profesionales")],
        *[("62800000", "Luz"), ("62800002", "Gasoil"), ("62100001", "Local de la calle Mayor")],
        ("62900005", "Varios", "", "meals"),
    )
    asked = {
        wanted.iva(True, 2100, "domestic", False): "47200021",
        wanted.iva(True, 1000, "domestic", False): "47200002",
        wanted.iva(True, 400, "domestic", False): "47200000",
        wanted.iva(True, 2100, "eu_goods", True): "47200121",
        wanted.iva(False, 2100, "eu_goods", True): "47700021",
        wanted.surcharge(520): "47700052",
        wanted.withholding(entry(rent=True)): "47510001",
        wanted.withholding(entry()): "47510002",
        expense("electricity"): "62800000",
        expense("fuel"): "62800002",
        expense("rent"): "62100001",
        expense("meals"): "62900005",
    }
    assert {each: hers.number(each) for each in asked} == asked
    assert hers.invented == []
    assert hers.number(wanted.iva(False, 1000, "domestic", False)) == "47700010"
    assert hers.number(expense("water")).startswith("6289")
    assert len(hers.invented) == 2


def test_invented_accounts_collide_with_nothing_until_the_group_is_full():
    hers = chart(*[(f"4109{n:02}", "Suya", THIRD) for n in range(90)], digits=6)
    numbers = {hers.number(supplier(f"X{n}", "Nueva")) for n in range(909)}
    assert numbers == {f"410{n:03}" for n in (*range(1, 900), *range(990, 1000))}
    with pytest.raises(FacturasError, match="no free subaccount"):
        hers.number(supplier())


def test_an_invented_account_stays_until_her_list_says_otherwise():
    blocker = chart().number(supplier())
    first = chart((blocker, "Otra", THIRD))
    ours, earlier = first.number(supplier()), first.to_remember
    assert ours != blocker
    assert chart(earlier=earlier).number(supplier(name="Otro nombre")) == ours
    created = chart((ours, NAME[:12]), earlier=earlier)
    assert (created.number(supplier()), created.invented) == (ours, [])
    for rows in ([(ours, "Ajena", THIRD)], [("41000001", NAME, SELLER)]):
        later = chart(*rows, earlier=earlier)
        assert later.number(supplier()) != ours
        assert [choice.replaces for choice in later.chosen.values()] == [ours]


def test_a_category_may_name_a_whole_subaccount_of_the_right_length():
    assert chart().number(wanted.group("62900014")) == "62900014"
    fits = [chart().has_room_for(wanted.group("6290000000"[:n])) for n in (5, 6, 8, 9)]
    assert fits == [True, False, True, False]
