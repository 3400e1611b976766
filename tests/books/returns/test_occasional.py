from facturas.books.returns import Filing
from facturas.books.returns.occasional import draft_309
from facturas.domain.periods import Quarter
from tests.books.records import entry, line


def bought(*lines, regime="eu_goods"):
    return entry(regime=regime, lines=tuple(each._replace(self_assessed=True) for each in lines))


def draft(*entries):
    return draft_309(Filing(list(entries), Quarter(2026, 3).period))


def test_each_rate_has_its_row():
    found = draft(
        bought(line(10000, 400, surcharge_rate=50, surcharge=50)),
        bought(line(20000, 1000, surcharge_rate=140, surcharge=280), line(30000, 500)),
        entry(),
    )
    assert found.boxes == {
        "01": 10000,
        "03": 400,
        "04": 20000,
        "06": 2000,
        "25": 30000,
        "27": 1500,
        "10": 10000,
        "12": 50,
        "13": 20000,
        "15": 280,
        "22": 4230,
        "24": 4230,
    }
    assert (found.remarks, found.holds) == ([("309_rate", ("26", "5"))], [])


def test_what_the_form_cannot_hold_keeps_it_from_being_ready():
    assert [hold.says for hold in draft(bought(line(-100))).holds] == ["309_negative"]
    assert draft(bought(line(-100), line(100))).holds == []
    assert [h.says for h in draft(bought(line(100, 500), line(100, 200))).holds] == ["309_rates"]


def test_it_says_when_none_is_due_and_when_it_has_two_taxable_events():
    assert [remark.says for remark in draft(entry()).remarks] == ["309_not_due"]
    both = draft(bought(line(10000)), bought(line(20000), regime="eu_services"))
    assert both.remarks == [("309_two_events", (2100, 4200))]
