"""Which copy counts, and how corrections and canjes are netted against their originals."""

import pytest

from facturas.books.entry import Line
from facturas.books.originals import keys_referred
from facturas.books.settle import settle
from tests.books.records import BUYER, SELLER, THIRD, credit_note, entry, line


def copy(name, **fields):
    return entry(**{"path": name.encode(), "document": name} | fields)


def codes(*entries, related=()):
    """Each entry's code, in the order given."""
    settled = settle(entries, related)
    found = {e.path: e.code for e in (*settled.counted, *settled.left_out)}
    assert len(settled.counted) + len(settled.left_out) == len(entries)
    assert all(e.code for e in settled.left_out) and not any(e.code for e in settled.counted)
    return [found[e.path] for e in entries]


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ({"rank": 2}, {"rank": 1}),
        ({"findings": "[]", "code": "needs_review"}, {"rank": 9}),
        ({"code": "no_buyer"}, {"rank": 9}),
        ({"folder_of": SELLER}, {"folder_of": BUYER}),
        ({"path": b"z"}, {}),
    ],
)
def test_the_best_copy_counts(worse, better):
    assert codes(copy("a", **worse), copy("b", **better)) == ["duplicate", ""]


def test_copies_are_named_only_where_there_are_several():
    a, b = copy("a"), copy("b")
    assert settle([a, b, entry("F2")]).copies == {a.key: [a, b]}


def test_a_copy_in_another_period_takes_part_but_is_not_listed():
    assert codes(copy("b"), related=[copy("a")]) == ["duplicate"]


def test_an_excluded_copy_takes_no_part():
    assert codes(copy("a", code="excluded", figures="other"), copy("b")) == ["excluded", ""]
    assert codes(copy("a", code="excluded"), copy("b", code="excluded")) == ["excluded"] * 2


@pytest.mark.parametrize("difference", [{"figures": "other"}, {"counterparty": THIRD}])
def test_the_same_key_with_other_figures_or_another_party_is_a_conflict(difference):
    assert codes(copy("a"), copy("b", **difference)) == ["conflict", "conflict"]


@pytest.mark.parametrize("doubt", [{"counterparty": ""}, {"counterparty": THIRD, "findings": "[]"}])
def test_a_party_that_is_missing_or_in_doubt_is_no_conflict(doubt):
    assert codes(copy("a"), copy("b", **doubt)) == ["", "duplicate"]


def test_a_copy_whose_sums_fail_waits_by_itself_unless_it_is_the_same_document():
    failing = {"figures": "", "findings": "[]", "code": "needs_review"}
    assert codes(copy("a"), copy("b", **failing)) == ["", "needs_review"]
    assert codes(copy("a"), copy("b", document="a", **failing)) == ["", "duplicate"]


def test_with_no_number_only_equal_bytes_are_one_document():
    a, b = copy("a", key="?"), copy("b", key="?")
    assert codes(a, b._replace(document="a")) == ["", "duplicate"]
    assert codes(a, b._replace(code="no_buyer")) == ["look_alike", "no_buyer"]


def test_a_decision_is_outdated_only_once_its_document_has_gone():
    changed = entry(outdated="1 2")
    assert codes(changed, entry("F2", decisions="1")) == ["decision_outdated", ""]
    assert codes(changed, related=[entry("F2", decisions="1 2")]) == [""]


def test_sound_invoices_include_those_outside_the_303():
    entries = [entry(), entry("F2", code="igic"), entry("F3", code="needs_review")]
    assert settle(entries).sound == entries[:2]


def canje(day):
    return entry("F2", day=day, refers=f"{SELLER}|{day[:4]}|F|T1")


def test_a_canje_replaces_its_ticket_unless_that_counts_in_an_earlier_quarter():
    ticket = entry("T1", day="2026-07-01")
    assert codes(ticket, canje("2026-09-30")) == ["replaced", ""]
    assert codes(ticket, canje("2026-10-01")) == ["", "ticket_counted"]
    assert codes(ticket._replace(code="vat_not_itemised"), canje("2026-10-01")) == ["replaced", ""]
    assert codes(canje("2026-10-01")) == [""]


def test_a_canje_replaces_only_the_latest_ticket_with_that_number():
    old, new = entry("T1", day="2025-12-31", path=b"old"), entry("T1", day="2026-01-02")
    assert codes(old, new, canje("2026-01-20")) == ["", "replaced", ""]


@pytest.mark.parametrize(
    ("referring", "years"),
    [
        (entry(), []),
        (canje("2026-02-01"), [2026]),
        (canje("2026-01-31"), [2026, 2025]),
        (credit_note(), [2026, 2025, 2024, 2023, 2022]),
        (canje("2026-02-01")._replace(refers=f"{SELLER}|2025|F|T1"), [2026, 2025]),
        (canje("2026-01-31")._replace(issue_date=None), [2026]),
    ],
)
def test_the_years_in_which_an_original_is_looked_for(referring, years):
    number = "F1" if referring.is_correction else "T1"
    assert keys_referred(referring) == [f"{SELLER}|{year}|F|{number}" for year in years]


def netted(*corrections, originals=()):
    settled = settle(corrections, originals)
    found = {e.key: e for e in (*settled.counted, *settled.left_out)}
    return [found[each.key] for each in corrections]


def substitution(number="R1", base=8000, **fields):
    return credit_note(number, base, **{"substitutes": "whole"} | fields)


def test_a_substitution_counts_as_new_minus_original():
    original = entry(irpf=1500, irpf_base=10000)
    new = substitution(irpf=1200, irpf_base=8000)
    assert netted(new, originals=[original]) == [
        new._replace(lines=(line(-10000), line(8000)), irpf=-300, irpf_base=-2000)
    ]


@pytest.mark.parametrize(
    "original",
    [
        entry("F2"),
        entry(day="2026-09-02"),
        entry(day="2021-08-15"),
        entry(counterparty=THIRD),
        entry(code="needs_review"),
        entry(code="igic"),
    ],
)
def test_what_cannot_be_a_substitutions_original(original):
    assert codes(substitution(), related=[original]) == ["original_unknown"]


@pytest.mark.parametrize(
    "original", [entry(day="2026-09-01"), entry(day="2022-01-01"), entry(counterparty="")]
)
def test_what_can(original):
    assert [(e.code, e.base) for e in netted(substitution(), originals=[original])] == [("", -2000)]


def test_of_several_years_the_latest_is_taken_unless_the_operation_date_says_which():
    originals = [entry(base=5000, day="2025-03-01", path=b"old"), entry()]
    (guessed,) = netted(substitution(), originals=originals)
    (dated,) = netted(substitution(operation_date="2025-03-01"), originals=originals)
    assert [(e.base, e.notes) for e in (guessed, dated)] == [(-2000, "latest_original"), (3000, "")]
    originals[0] = originals[0]._replace(operation_date="2025-02-01")
    assert netted(substitution(operation_date="2025-02-01"), originals=originals)[0].base == 3000


def test_a_substitution_allows_for_the_corrections_before_it():
    original = entry(irpf=1500, irpf_base=10000)
    discount = credit_note("R8", -1000, irpf=-150, irpf_base=-1000)
    stated = (line(-9000), line(7000))
    first = substitution("R9", lines=stated, substitutes="stated", irpf=1050, irpf_base=7000)
    second = substitution("R10", 4000, irpf=600, irpf_base=4000)
    found = netted(second, first, discount, originals=[original])
    assert [(e.base, e.irpf, e.irpf_base) for e in found] == [
        (-3000, -450, -3000),
        (-2000, -300, -2000),
        (-1000, -150, -1000),
    ]
    assert netted(discount, second, originals=[original])[1].base == -5000


def test_a_missing_original_is_taken_to_have_withheld_alike():
    stated = substitution(substitutes="stated", lines=(line(-10000), line(8000)))
    assert netted(stated) == [stated]
    (found,) = netted(stated._replace(irpf=1200, irpf_base=8000))
    assert (found.irpf, found.irpf_base, found.notes) == (-300, -2000, "withheld_alike")


@pytest.mark.parametrize(
    ("later", "code"),
    [({}, ""), ({"of": "F2"}, "original_unknown"), ({"counterparty": THIRD}, "original_unknown")],
)
def test_a_second_substitution_of_a_missing_original_follows_the_first(later, code):
    first = substitution(substitutes="stated", lines=(line(-10000), line(8000)))
    second = netted(first, substitution("R2", 5000, **later))[1]
    assert (second.code, second.base) == (code, 5000 if code else -3000)


def test_corrections_that_name_no_original_do_not_follow_each_other():
    stated = {"substitutes": "stated", "lines": (line(-10000), line(8000)), "of": None}
    both = [substitution(n, irpf=1200, irpf_base=8000, **stated) for n in ("R1", "R2")]
    assert [e.irpf for e in netted(*both)] == [-300, -300]


@pytest.mark.parametrize(
    ("original", "own", "inherited"),
    [
        ({}, {"notes": "late cash_paid"}, {}),
        ({"deductible": 5000}, {}, {"deductible": 5000, "notes": "original_share"}),
        ({"deductible": 5000}, {"deductible": 2000}, {}),
        ({"rent": True}, {}, {"rent": True}),
        ({"rent": True}, {"decisions": "1"}, {}),
        (
            {"regime": "eu_goods"},
            {"regime": "eu_services", "notes": "services_assumed"},
            {"regime": "eu_goods", "notes": ""},
        ),
        (
            {"regime": "export"},
            {"regime": "exempt", "notes": "no_box"},
            {"regime": "export", "notes": ""},
        ),
        ({"regime": "not_subject", "notes": "no_box"}, {"regime": "exempt", "notes": "no_box"}, {}),
        ({}, {"regime": "exempt", "notes": "no_box"}, {}),
        ({"regime": "export"}, {}, {}),
    ],
)
def test_a_correction_takes_from_its_original_what_was_only_assumed(original, own, inherited):
    note = credit_note(**own)
    assert netted(note, originals=[entry(**original)]) == [note._replace(**inherited)]


def test_a_correction_is_self_assessed_at_its_originals_one_decided_rate():
    def lines(*rates, notes="", own_notes="self_assessed"):
        original = entry(lines=tuple(line(rate=r, self_assessed=True) for r in rates), notes=notes)
        note = credit_note(lines=assumed, notes=own_notes)
        (found,) = netted(note, originals=[original])
        return found.lines, found.notes

    assumed = (line(-1000, self_assessed=True), line(-100))
    assert lines(1000) == ((Line(1000, -1000, -100, self_assessed=True), line(-100)), "")
    assert lines(1000, 400) == lines(1000, notes="self_assessed") == (assumed, "self_assessed")
    assert lines(1000, own_notes="") == (assumed, "")
