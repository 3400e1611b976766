import pytest

from facturas.books.namesakes import one_slip_apart, same_name


@pytest.mark.parametrize(
    ("printed", "registered", "same"),
    [
        ("GESTORIA DEMO, S.L.U.", "Gestoría Demo", True),
        ("Pérez Ruiz, Ana", "Ana Pérez Ruiz", True),
        ("Gestoría Demo Norte SL", "Gestoría Demo SL", False),
        ("Bar Rosa", "Bar Ro", False),
        (None, "-", False),
    ],
)
def test_names_compare_without_legal_form_or_order(printed, registered, same):
    assert same_name(printed, registered) == same


def test_a_slip_is_one_character_or_a_swap_of_neighbours():
    near, far = ["A87654323", "B78654323"], ["B67854323", "B87654331", "B8765432", None]
    assert [id for id in near + far if one_slip_apart(id, "B87654323")] == near
