from dataclasses import replace

import pytest

from facturas.books.applying import apply_decisions, apply_defaults
from facturas.books.choices import Choices
from facturas.books.corrections import corrected
from facturas.books.decisions import DecidedDocument
from facturas.domain.findings import refusal
from facturas.domain.invoice import Reading
from tests.books.records import BUYER, SELLER, THIRD, decision, reading

SOUND, WRONG = reading(), reading(total=12200)


def after(found, *decisions):
    return apply_decisions("doc", found, decisions)


def test_with_no_decision_a_document_is_as_it_was_read():
    assert after(SOUND) == DecidedDocument(SOUND)
    found = SOUND, WRONG, reading("quote"), Reading(type="invoice", problem=refusal("empty"))
    statuses = ["ok", "needs_review", "not_an_invoice", "unreadable"]
    assert [after(each).status for each in found] == statuses


def test_an_accept_waives_the_failed_checks():
    document = after(WRONG, decision(1, WRONG, accept=True))
    assert (document.status, document.failures, document.applied) == ("ok", [], (1,))
    assert document.choices == Choices(accept=True)


@pytest.mark.parametrize("fields", [{"total": 12300}, {"issuer_name": "Otro"}])
def test_an_accept_does_not_outlive_a_later_edit(fields):
    document = after(WRONG, decision(1, WRONG, accept=True), decision(2, WRONG, fields=fields))
    assert (document.status, document.applied, document.outdated) == ("needs_review", (1, 2), ())


def test_an_accept_holds_with_its_own_edit_and_through_a_later_setting():
    first = decision(1, WRONG, accept=True, fields={"total": 12300})
    document = after(WRONG, first, decision(2, WRONG, deductible=5000))
    assert (document.status, document.reading.invoice.total) == ("ok", 12300)
    assert document.choices == Choices(accept=True, fields={"total": 12300}, deductible=5000)


def test_an_accept_lapses_when_the_same_file_is_read_with_other_figures():
    document = after(reading(total=99900), decision(1, WRONG, accept=True))
    assert (document.status, document.applied, document.outdated) == ("needs_review", (), (1,))


def test_a_decision_reaches_a_copy_but_not_an_invoice_that_has_changed():
    elsewhere = decision(1, SOUND, "other", deductible=0)
    assert after(SOUND, elsewhere).applied == (1,)
    assert after(WRONG, elsewhere) == DecidedDocument(WRONG, outdated=(1,))
    again = after(WRONG, elsewhere, decision(2, WRONG, nature="goods"))
    assert (again.applied, again.outdated, again.choices.deductible) == ((2,), (), None)


def test_documents_with_no_key_are_not_copies():
    ticket = reading("simplified_invoice", number=None)
    assert after(ticket, decision(1, ticket, "other", exclude=True)).applied == ()


@pytest.mark.parametrize(
    ("ours", "theirs", "fields", "applied"),
    [
        (BUYER, THIRD, {}, ()),
        (BUYER, THIRD, {"recipient_tax_id": BUYER}, (1,)),
        (None, THIRD, {}, (1,)),
        (BUYER, None, {}, (1,)),
    ],
)
def test_a_copy_made_out_to_another_buyer_is_no_copy(ours, theirs, fields, applied):
    elsewhere = decision(1, reading(recipient_tax_id=theirs), "other", fields=fields)
    assert after(reading(recipient_tax_id=ours), elsewhere).applied == applied


def test_a_copy_corrected_to_match_takes_the_decisions_on_the_other():
    mend = decision(1, WRONG, fields={"total": 12100})
    on_either = [decision(n, each, "other", nature="rent") for n, each in ((2, SOUND), (3, WRONG))]
    assert after(WRONG, mend, *on_either).applied == (1, 2, 3)
    assert after(WRONG, mend).reading == corrected(WRONG, {"total": 12100})
    twice = [decision(n, WRONG, fields={"total": n}) for n in (4, 5)]
    assert after(WRONG, mend, *twice, on_either[0]).applied == (1, 4, 5, 2)


@pytest.mark.parametrize(
    ("accepted_by", "still_excluded_by"), [(BUYER, {SELLER}), (THIRD, {BUYER, SELLER}), ("", set())]
)
def test_an_accept_takes_back_only_its_own_clients_exclusion(accepted_by, still_excluded_by):
    exclusions = [decision(1, SOUND, taxpayer=who, exclude=True) for who in ("", BUYER, SELLER)]
    assert after(SOUND, *exclusions).choices == Choices(exclude=True)
    document = after(SOUND, *exclusions, decision(2, SOUND, taxpayer=accepted_by, accept=True))
    assert document.excluded_by == still_excluded_by
    assert document.choices.exclude is bool(still_excluded_by)


def default(number, reach, **choices):
    return decision(number, SOUND, "other", BUYER, reach, **choices)


@pytest.mark.parametrize("reach", ["supplier", "client"])
@pytest.mark.parametrize("order", [list, reversed])
def test_the_newer_of_two_defaults_wins(reach, order):
    defaults = [default(1, reach, deductible=1000), default(2, reach, deductible=2000)]
    document = apply_defaults(after(SOUND), order(defaults))
    assert (document.choices.deductible, document.applied) == (2000, (2,))


def test_the_document_comes_before_the_defaults_whose_percentages_multiply():
    supplier = default(1, "supplier", deductible=1000)
    client = default(2, "client", deductible=2000, nature="goods")
    document = apply_defaults(after(SOUND), [client, supplier])
    assert (document.choices, document.applied) == (
        Choices(deductible=200, nature="goods"),
        (1, 2),
    )
    own = after(SOUND, decision(3, SOUND, deductible=0))
    assert apply_defaults(own, [supplier, client]) == replace(
        own, choices=Choices(deductible=0, nature="goods"), applied=(2, 3)
    )


@pytest.mark.parametrize(("own", "nature"), [(1, "goods"), (3, "rent")])
def test_a_default_set_on_an_invoice_outranks_only_what_is_older(own, nature):
    document = after(SOUND, decision(own, SOUND, nature="rent"))
    defaults = [default(0, "supplier", nature="services"), default(2, "client", nature="goods")]
    assert apply_defaults(document, defaults, [2]).choices.nature == nature
    assert apply_defaults(after(SOUND), defaults).choices.nature == "services"


def test_an_accept_holds_when_only_its_number_is_read_in_another_way():
    accepted = decision(1, WRONG, accept=True)
    assert after(reading(total=12200, number="A/77"), accepted).status == "ok"
    assert after(reading(total=12200, issuer_tax_id=THIRD), accepted).outdated == (1,)
