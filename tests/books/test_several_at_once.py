"""What goes wrong only with several invoices, corrections or rows together."""

import pytest

from facturas.books.corrections import one_of
from facturas.books.ledger import received_rows
from facturas.books.settle import settle
from facturas.domain.errors import UsageError
from facturas.domain.invoice import VatLine
from tests.books.records import TAXED, credit_note, entry, posted, reading


def substitution(number, base, **fields):
    return credit_note(number, base, substitutes="whole", **fields)


def bases(corrections, originals):
    return [each.base for each in settle(corrections, originals).sound]


def test_each_invoice_loses_its_own_duplicate():
    copies = [entry(number, ordinal=n) for number in ("F1", "F2") for n in (0, 1)]
    assert settle(copies).counted == copies[::2]


def test_a_second_substitution_replaces_the_first():
    assert bases([substitution("R1", 8000), substitution("R2", 5000)], [entry()]) == [-2000, -3000]


def test_substitutions_of_one_number_in_two_years_do_not_follow_each_other():
    originals = [entry(base=5000, day="2025-03-01", path=b"old"), entry()]
    corrections = [substitution("R1", 4000, operation_date="2025-03-01"), substitution("R2", 8000)]
    assert bases(corrections, originals) == [-1000, -2000]


def test_a_substitution_and_its_original_are_both_inside_the_303_or_both_outside():
    outside = substitution("R1", 8000, code="igic")
    assert bases([outside], [entry(code="igic")]) == [-2000]
    assert [each.code for each in settle([outside], [entry()]).left_out] == ["original_unknown"]


def test_a_days_purchases_keep_their_order_in_the_ledger_wherever_their_files_lie():
    rows = received_rows([entry("F2", path=b"a"), entry("F1", path=b"b")], "A036533")
    assert [row[10] for row in rows] == ["F1", "F2"]


def test_a_line_with_no_base_adds_nothing_to_the_others():
    assert posted(reading(vat=(TAXED, VatLine(1000, None, 5))))["received"].base == 10000


def test_one_of_several_options_is_chosen_in_any_case():
    choose = one_of("IVA", "none")
    assert (choose("iva"), choose("None")) == ("IVA", "none")
    with pytest.raises(UsageError, match=r"^'x' is not one of: IVA, none\.$") as caught:
        choose("x")
    assert caught.value.says == "bad_choice"
