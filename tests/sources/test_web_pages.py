"""Invoices saved as HTML, and sent as the body of an e-mail."""

import random
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facturas.sources.office.html import html_pages
from tests.handmade import Invoice, fields, web_page
from tests.papers import bill, read, read_all, said


def words_of(html):
    return {word.text: word for page in html_pages(html) for word in page.words}


@pytest.mark.parametrize("seed", range(12))
def test_an_ordinary_invoice_needs_no_review(seed):
    invoice = Invoice.drawn(rng := random.Random(seed))
    reading = read(web_page(invoice, rng), "a.html")
    assert (said(reading), fields(reading)) == ([], invoice.truth)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_bytes_say_the_encoding_whatever_the_page_declares(encoding):
    reading = read(web_page(Invoice()).decode().encode(encoding), "a.htm")
    assert (said(reading), reading.invoice.recipient_name) == ([], "Gestoría Demo, S.L.")


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>document.write('no')</script><!-- no --><template>no</template>",
        '<p hidden>no</p><input type="hidden" value="no"><del>no</del>',
        '<div style="DISPLAY: none"><b>no</b></div>',
        '<span style="visibility:hidden">no</span><span style="font-size:0">no</span>',
        '<div style="max-height:0px;overflow:hidden">no</div><i style="opacity:0">no</i>',
        '<p style="position:absolute;left:-9999px">no</p>',
        '<style>div > .a, #b {display:none}</style><div><p class="x a">no</div><p id="b">no',
        '<style>.a {display:none !important}</style><p class="a" style="display:block">no',
        '<style>@media print {.a {display:none}}</style><p class="a">no',
        '<table><tr style="display:none"><td>no<tr><td hidden>no</table>',
    ],
)
def test_what_is_not_printed_is_not_read(hidden):
    assert list(words_of(f"<p>sí</p>{hidden}")) == ["sí"]


def test_rules_for_screens_and_for_other_elements_hide_nothing():
    rules = "@media (max-width: 600px) {p {display:none}} p:hover, li p, div > p {display:none}"
    assert list(words_of(f"<style>{rules}</style><div><section><p>sí")) == ["sí"]


def test_a_page_may_have_no_body_tag():
    assert list(words_of("<title>no</title><style></style><main><section>sí")) == ["sí"]


def test_text_astray_in_a_table_is_not_lost():
    assert set(words_of("<table>a <style></style>b <tr>c <td>d</td>e </tr></table>")) == set(
        "abcde"
    )


def test_cells_keep_their_columns_past_merged_ones():
    at = words_of("<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f</table>")
    assert (at["b"].x0, at["c"].x0) == (at["d"].x0, at["f"].x0)
    assert at["a"].x1 < at["d"].x0 < at["e"].x0 < at["f"].x0


def test_text_that_is_placed_by_coordinates_stands_there():
    places = (("121,00", 300, 40), ("Base", 0, 10), ("Total", 0, 40))
    at = words_of(
        "".join(
            f'<div style="position:absolute;left:{x}px;top:{y}px">{t}</div>' for t, x, y in places
        )
    )
    assert at["Base"].top < at["Total"].top == at["121,00"].top
    assert at["Total"].x1 < at["121,00"].x0


def test_markup_inside_a_word_does_not_cut_it():
    assert list(words_of("<p>1.210,<sup>00</sup>&nbsp;&euro; F<b>-1</b>")) == [
        "1.210,00",
        "€",
        "F-1",
    ]


def test_the_table_in_a_mails_body_is_read_and_not_the_text_made_of_it():
    page = web_page(invoice := Invoice(), random.Random(5)).decode()
    message = EmailMessage()
    message["Subject"] = "Su factura"
    message.set_content("\n".join(sorted(word.text for p in html_pages(page) for word in p.words)))
    message.add_alternative(page, "html")
    (reading,) = read_all(message.as_bytes(), "a.eml")
    assert (reading.part, said(reading), fields(reading)) == ("body.txt", [], invoice.truth)


def test_a_body_that_cannot_be_laid_out_loses_no_attachment():
    message = EmailMessage()
    message.set_content("<div>" * 500, "html")
    message.add_attachment(bill().pdf(), "application", "pdf", filename="a.pdf")
    found = {r.part: said(r) for r in read_all(message.as_bytes(), "a.eml")}
    assert found == {"body.txt": ["markup_too_deep"], "a.pdf": []}


_TAGS = "div p span table tr td tbody br pre input select li"
_RULES = """display:flex display:grid display:table display:table-cell display:table-row float:left
display:inline-block float:right width:0 width:-5% width:900% width:30% position:absolute;top:0 right:9px
font-size:0 font-size:99em margin:auto margin: flex-wrap:wrap page-break-before:always white-space:pre"""
_OPENING = st.builds(
    '<{0} style="{1};{2}" colspan={3} rowspan={3}>'.format,
    st.sampled_from(_TAGS.split()),
    *[st.sampled_from(_RULES.split())] * 2,
    st.sampled_from([0, 1, 3, "x"]),
)
_CLOSING = st.sampled_from(_TAGS.split()).map("</{}>".format)
_STYLE = st.text("p.#[]=>*:\\@{}, ", max_size=8).map("<style>{}{{color:red}}</style>".format)


@given(st.lists(_OPENING | _CLOSING | _STYLE | st.sampled_from(["a ", "\n", "1,00"]), max_size=25))
def test_any_markup_is_laid_out_inside_its_page(pieces):
    for page in html_pages("".join(pieces)):
        assert all(0 <= w.x0 <= w.x1 <= page.width for w in page.words)
        assert all(0 <= w.top < w.bottom <= page.height for w in page.words)
