"""LibreOffice's ODT as a section."""

from facturas.sources.office.blocks import Block, Gap, Section
from facturas.sources.office.odf import SHAPES, UNREAD, Styles, Text, master_page
from facturas.sources.office.packages import Package, child, count, outermost


def odt_sections(package: Package) -> list[Section]:
    common, content = package.xml("styles.xml"), package.xml("content.xml", needed=True)
    body, text = child(content, "body/text"), Text(Styles(common, content))
    first = next(outermost(body, "p", "h", "table", skipping=(*UNREAD, *SHAPES)), body)
    family = "table" if first.tag == "table" else "paragraph"
    master = text.styles.get(family, first.get("style-name")).get("master-page-name")
    section = master_page(common, master or "Standard")
    text.top_margin = section.top
    # Boxes that are anchored to a page come before all the text, whichever their page.
    anchored = [each for each in body if each.tag in SHAPES]
    body[:] = [each for each in body if each.tag not in SHAPES]
    pages = _by_page(text.blocks(body))
    for shape in anchored:
        number = min(count(shape.get("anchor-page-number")) or 1, len(pages))
        pages[number - 1].insert(1, Gap(boxes=list(text.boxes(shape))))
    section.body = [block for page in pages for block in page] + text.asides
    section.stamps += text.stamps
    section.breaks_known = body.find(".//soft-page-break") is not None
    return [section]


def _by_page(blocks: list[Block]) -> list[list[Block]]:
    """Each begins with its break."""
    pages: list[list[Block]] = [[Gap(new_page=True)]]
    for block in blocks:
        if not (isinstance(block, Gap) and block.new_page):
            pages[-1].append(block)
        elif len(pages[-1]) > 1:
            pages.append([block])
    return pages
