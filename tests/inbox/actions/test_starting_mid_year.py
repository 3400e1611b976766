"""The first quarters were filed from other books. Nothing of theirs is deducted again."""

import pytest

from tests.papers import CLIENT, bill, sale

ID, Q2, Q3 = CLIENT.tax_id, "2026-Q2", "2026-Q3"
SUMMER = {"compra.pdf": bill(), "venta.pdf": sale(cents=500000)}  # 1,050 less 21
SPRING = {"mayo.pdf": bill("F-5", 100000, "2026-05-10")}


def q3(inbox):
    return inbox.tax_return(303, ID, Q3)


@pytest.mark.parametrize("closed_here", [False, True])
def test_an_earlier_purchase_stays_in_the_return_that_was_filed_elsewhere(office, closed_here):
    inbox = office.add(SUMMER)
    inbox.set_profile(ID, 2026, since=Q3)
    inbox.record_filed(303, ID, {"45": 210, "71": 100}, Q2)
    if closed_here:
        inbox.close_quarter(ID, Q2)
    office.add(SPRING)
    assert (q3(inbox).boxes["45"], q3(inbox).ready) == (21, True)
    inbox.record_decision("mayo.pdf", received="2026-07-01")  # it was not deducted then
    assert q3(inbox).boxes["45"] == 231
    office.assert_as_if_rebuilt()


def test_the_opening_credit_is_not_carried_over_returns_that_nobody_has_given(office):
    inbox = office.add(SUMMER)
    inbox.set_profile(ID, 2026, since=Q3, opening_credit=300)
    assert (q3(inbox).boxes["78"], q3(inbox).ready) == (0, False)
    assert "facturas filed 303" in q3(inbox).blockers[0].detail
    inbox.record_filed(303, ID, {"110": 100, "78": 0, "87": 100, "71": -50}, Q2)
    assert (q3(inbox).boxes["78"], q3(inbox).boxes["71"], q3(inbox).ready) == (150, 879, True)


@pytest.mark.parametrize(
    ("known_then", "filed", "asks"),
    [
        (False, {}, True),
        (False, {"45": 0, "71": 0}, False),
        (True, {}, False),
        (True, {"45": 21, "71": 500}, False),
        (True, {"45": 21.01, "71": 500}, True),
        (True, {"71": 84}, False),
        (True, {"71": 83.99}, True),
    ],
)
def test_a_late_purchase_is_asked_about_if_the_return_may_have_had_it(
    office, known_then, filed, asks
):
    april = {"a.pdf": bill("F-4", day="2026-04-10"), "b.pdf": sale("V-4", 50000, day="2026-04-10")}
    inbox = office.add(SUMMER | (april if known_then else {}))
    inbox.close_quarter(ID, Q2)
    if filed:
        inbox.record_filed(303, ID, filed, Q2)
    office.add(SPRING)
    assert ["--since" in each.detail for each in office.vat().blockers] == [True] * asks
    inbox.set_profile(ID, 2026, since=Q3)
    assert office.vat().soportado.vat_amount == 21
