"""The 349's corrections of earlier periods, and the 347's provinces and properties."""

from facturas.books.returns import Draft
from tests.books.records import BUYER, IRISH, SELLER, credit_note, entry, line, sale
from tests.books.returns.stated import Books, amounts, held, period

ROW = f"E:{IRISH}"
EU = {"side": "issued", "counterparty": IRISH, "regime": "eu_goods"}


def sold(number, cents, day):
    return entry(number, cents, day, lines=(line(cents, 0),), **EU)


def credited(number, cents, day, of="V1", **fields):
    return credit_note(number, cents, day, of, lines=(line(cents, 0),), **EU, **fields)


def corrections(draft):
    return {row.id: (row.parts["before"], row.amount) for row in draft.rows if row.details}


def test_a_correction_of_an_earlier_period_gives_that_period_s_old_and_new_total():
    books = Books([sold("V1", 100000, "2026-02-10"), sold("V2", 50000, "2026-03-31")])
    books.entries += [credited("R1", -20000, "2026-04-01"), sold("V3", 7000, "2026-05-01")]
    books.entries += [
        credited("R2", -1000, "2026-06-01", "V3"),
        credited("R3", -5000, "2026-11-01"),
    ]
    second = books.of("349", "2026-Q2")
    assert amounts(second) == {ROW: 6000, f"{ROW}:2026-Q1": 130000}
    assert (corrections(second), second.holds) == ({f"{ROW}:2026-Q1": (150000, 130000)}, [])
    assert corrections(books.of("349", "2026-Q4")) == {f"{ROW}:2026-Q1": (130000, 125000)}
    assert corrections(books.of("349", "2026-04")) == {f"{ROW}:2026-02": (100000, 80000)}
    assert amounts(books.of("349", 2026)) == {ROW: 131000}


def test_what_was_declared_is_what_was_filed_and_not_a_recount():
    books = Books([sold("V1", 100000, "2025-12-10"), credited("R1", -20000, "2026-01-20")])
    books.close("2025-Q4")
    books.entries.append(sold("V2", 50000, "2025-12-11"))
    assert corrections(books.of("349", "2026-Q1")) == {f"{ROW}:2025-Q4": (100000, 80000)}
    books.filed["349", "2025-Q4"] = {ROW: 99000}
    assert corrections(books.of("349", "2026-Q1")) == {f"{ROW}:2025-Q4": (99000, 79000)}


def test_a_correction_whose_original_is_missing_asks_for_its_period_and_then_for_the_total():
    books = Books([sold("V9", 90000, "2026-02-01"), credited("R1", -20000, "2026-04-01")])
    assert held(books.of("349", "2026-Q2")) == ["corrected_period"]
    books.entries[1] = credited("R1", -20000, "2026-04-01", operation_date="2026-03-31")
    (hold,) = books.of("349", "2026-Q2").holds
    command = f"facturas filed 349 --own-tax-id {BUYER} --quarter 2026-Q1 --box {ROW}=EUROS"
    assert hold.values == ("2026-Q1", command)
    books.filed["349", "2026-Q1"] = {ROW: 190000}
    draft = books.of("349", "2026-Q2")
    assert (corrections(draft), draft.holds) == ({f"{ROW}:2026-Q1": (190000, 170000)}, [])


def test_a_monthly_return_corrects_the_quarter_if_that_is_what_was_filed():
    books = Books([sold("V1", 100000, "2026-02-10"), credited("R1", -20000, "2026-07-01")])
    books.filed["349", "2026-Q1"] = {ROW: 100000}
    assert corrections(books.of("349", "2026-07")) == {f"{ROW}:2026-Q1": (100000, 80000)}


def test_the_month_that_passes_50000_says_that_the_one_before_goes_with_it():
    books = Books([sold("V1", 100, "2026-07-10"), sold("V2", 4999900, "2026-08-10")])
    assert held(books.of("349", "2026-08")) == []
    books.entries.append(sold("V3", 1, "2026-08-11"))
    assert held(books.of("349", "2026-08")) == ["two_months_349"]
    books.entries.append(sold("V0", 5000001, "2025-07-01"))
    assert held(books.of("349", "2026-08")) == []


def test_a_quarter_that_was_closed_with_no_349_stored_stays_netted():
    books = Books([sold("V1", 100000, "2026-02-10"), credited("R1", -20000, "2026-04-01")])
    books.frozen["111", period("2026-Q2")] = Draft()
    assert amounts(books.of("349", "2026-Q2")) == {ROW: -20000}


def test_a_party_of_the_347_has_the_province_that_any_of_its_invoices_prints():
    books = Books([entry("F1", 400000)])
    command = f"facturas payee {SELLER} --own-tax-id {BUYER} --province PROVINCE"
    assert books.of("347").remarks == [("provinces_347", ("1", command))]
    books.entries.append(sale("V1", 100, province="53"))
    draft = books.of("347")
    assert ([row.details for row in draft.rows], draft.remarks) == ([{"province": "38"}], [])


def test_the_cash_basis_has_a_row_of_its_own():
    books = Books([entry("F1", 400000), entry("F2", notes="cash_paid")])
    assert amounts(books.of("347")) == {f"A:{SELLER}": 484000, f"A:{SELLER}:cash_basis": 12100}
