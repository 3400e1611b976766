"""The same invoices as LibreOffice saves and prints them."""

import random

import docx
import pytest

from tests import handmade
from tests.handmade import Invoice, add_xml, converted, fields, needs_libreoffice, saved
from tests.papers import content_of, read, read_all, said
from tests.sources.against_print import written

pytestmark = [needs_libreoffice, pytest.mark.slow]
SEEDS = range(100, 104)


def with_changes():
    document = docx.Document()
    paragraph = document.add_paragraph("Total ")
    change = 'w:author="a" w:date="2026-08-03T10:00:00Z"'
    add_xml(paragraph, f'<w:del w:id="1" {change}><w:r><w:delText>999</w:delText></w:r></w:del>')
    add_xml(paragraph, f'<w:ins w:id="2" {change}><w:r><w:t>121</w:t></w:r></w:ins>')
    paragraph.add_run("777").font.hidden = True
    document.add_comment(paragraph.runs[0], "555")
    return document


def with_formulas():
    page = handmade.sheet(Invoice(withheld=15), random.Random(1), formulas=True)
    page["A40"], page["E3"] = "Total 999,00", "Factura nº 7"
    page.row_dimensions[40].hidden = page.column_dimensions["E"].hidden = True
    page["D9"].number_format = page["D10"].number_format = page["B10"].number_format = "mm/dd/yy"
    other = handmade.sheet(Invoice("2026-015"), page=page.parent.create_sheet())
    next(cell for row in other.rows for cell in row if cell.data_type == "d").value = "=TODAY()"
    return page.parent


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libreoffice")
    invoices, found = written(folder / "made", SEEDS)
    for ending, more in (("docx", with_changes()), ("xlsx", with_formulas())):
        found[ending].append(path := folder / "made" / f"more-{ending}.{ending}")
        path.write_bytes(saved(more))
    for source, ending in (("docx", "odt"), ("xlsx", "ods")):
        found[ending] = converted(found[source], ending, folder / ending)
        found[f"its {source}"] = converted(found[ending], source, folder / source)
    found["pdf"] = converted(found["docx"], "pdf", folder / "pdf")
    return invoices, found


@pytest.mark.parametrize("kind", ["odt", "ods", "its docx", "its xlsx", "pdf"])
def test_they_read_the_same(files, kind):
    invoices, found = files
    readings = [read(path.read_bytes(), path.name) for path in found[kind][:-1]]
    assert [(said(r), fields(r)) for r in readings] == [([], each.truth) for each in invoices]


@pytest.mark.parametrize("kind", ["odt", "its docx"])
def test_deleted_changes_hidden_text_and_comments_are_not_read(files, kind):
    path = files[1][kind][-1]
    assert content_of(path.read_bytes(), path.name).texts == ("Total 121",)


@pytest.mark.parametrize("kind", ["ods", "its xlsx"])
def test_formulas_hidden_cells_american_dates_and_today(files, kind):
    path = files[1][kind][-1]
    typed, automatic = read_all(path.read_bytes(), path.name)
    assert (said(typed), fields(typed)) == ([], Invoice(withheld=15).truth)
    assert said(automatic) == ["date_automatic"]
