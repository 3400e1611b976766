"""The quarter's page shows the return that the client files, and what holds it back."""

from tests.inbox.years import DAYS, ID, purchase, sales
from tests.web.test_requests import Site


def test_the_page_has_the_credit_and_a_retailers_309(office):
    inbox = office.add(purchase("c-1", 100, DAYS[0]) | sales(1000, DAYS[1:2]))
    inbox.sync()
    site = Site(office)
    page = site.ask(f"/client/{ID}?quarter=2026-Q2&box=71").text
    assert ("<span>110</span>" in page, "189" in page, "record what was" in page) == (True,) * 3
    inbox.set_profile(ID, 2026, scheme="surcharge")
    page = site.ask(f"/client/{ID}?quarter=2026-Q2").text
    assert ("modelo 309" in page, "<span>110</span>" in page) == (True, False)
