"""Deciding from the page, by the links that it gives."""

import html
import os
import re

import pytest

from facturas import UsageError
from facturas.inbox.settling import Settling
from facturas.web import form
from tests.papers import CLIENT, SUPPLIER, bill
from tests.web.test_requests import Site


def link_to(site, name):
    page = site.ask(f"/client/{CLIENT.tax_id}?quarter=2026-Q3").text
    name = re.escape(os.path.normpath(name))
    return html.unescape(re.search(rf'href="(/document/[^"]+)" title="[^"]*{name}"', page)[1])


def test_the_page_acts_for_its_client_says_what_moved_and_keeps_a_default(office):
    inbox = office.add({"a/f.pdf": bill(), "b/f.pdf": bill(), "b/g.pdf": bill("F-2", 20000)})
    inbox.add_client(SUPPLIER.tax_id, "Seller", ["a"])
    inbox.add_client(CLIENT.tax_id, "Buyer", ["b"])
    inbox.record_decision("b/f.pdf", deductible=50, applies_to="supplier")
    site = Site(office)
    assert site.ask(link_to(site, "g.pdf"), {"action": "undo", "decision": "1"}).status == 409
    saved = site.ask(link_to(site, "b/f.pdf"), {"action": "exclude"})
    assert "changes by +10.50 €" in site.ask(saved.getheader("location")).text
    assert (office.vat().net_vat, office.vat(tax_id=SUPPLIER.tax_id).net_vat) == (-21, 63)


def test_two_rows_of_one_rate_are_left_alone_unless_she_edits_them(office):
    inbox = office.add({"a.pdf": bill()})
    shown = form.values_of(Settling(inbox).document(inbox.extract_invoice("a.pdf").id))
    shown |= {"rate.1": "0", "base.1": "10,00", "rate.2": "0", "base.2": "20,00"}
    assert form.changes_in({"recipient_country": "US"}, shown).fields == {"recipient_country": "US"}
    assert form.changes_in({"vat.0": "22"}, shown).fields == {
        "base_21": "100,00",
        "vat_21": "22",
        "surcharge_21": "0",
    }
    with pytest.raises(UsageError, match="one row"):
        form.changes_in({"base.1": "11"}, shown)
