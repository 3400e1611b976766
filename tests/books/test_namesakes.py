import pytest

from facturas.books.namesakes import Spelling, one_slip_apart, same_name, usual_name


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


def test_the_usual_name_is_on_most_invoices_whatever_its_spelling():
    printed = [
        Spelling("Madrid", 3, "2026-09-01"),
        Spelling("Bruma, S.L.", 2, "2026-01-01"),
        Spelling("BRUMA SL", 1, "2026-02-01"),
        Spelling("Bruma", 1, "2026-03-01"),
    ]
    assert usual_name(printed) == "Bruma, S.L."
    assert usual_name(printed[2:]) == "Bruma"  # between equals, the latest


def test_a_registered_name_chooses_among_those_printed_and_is_never_preferred_to_them():
    printed = [Spelling("Madrid", 3, "2026-09-01"), Spelling("Bruma, S.L.", 1, "2026-01-01")]
    assert usual_name(printed, "bruma") == "Bruma, S.L."
    assert usual_name(printed[1:], "El bar de Pepe") == "Bruma, S.L."
    assert (usual_name([], "Bruma"), usual_name([])) == ("Bruma", "")
