"""A word processor's file as pages: its text, and any scans that were pasted into it."""

import io
import re
from dataclasses import replace

from PIL import Image

from facturas.domain.content import Page
from facturas.sources.formats import ending_by_start
from facturas.sources.limits import Refused, check_pages
from facturas.sources.office.docx import docx_sections
from facturas.sources.office.odt import odt_sections
from facturas.sources.office.packages import COMPOUND, Package, check_not_encrypted
from facturas.sources.office.typesetting import pages_of
from facturas.sources.pictures import picture_pages

_AMOUNT = re.compile(r"\d[.,]\d\d\b|€")
_PICTURE = re.compile(r"(word/media|pictures)/.*\.(jpe?g|png|tiff?|bmp|webp)")
_SCAN_SIDES = 300, 600  # in pixels, the least that holds a legible ticket


def document_pages(data: bytes) -> tuple[Page, ...]:
    return tuple(page for page, _ in pages_with_scans(data))


def pages_with_scans(data: bytes) -> list[tuple[Page, bytes]]:
    """Each page with its picture, if it is one. Beside text with amounts, a picture is a logo."""
    check_not_encrypted(data)
    if data.startswith(COMPOUND):
        raise Refused("misnamed_old_word")
    if (ending := ending_by_start(data)) and ending != "zip":
        raise Refused("misnamed", f".{ending}")
    package = Package(data)
    if (kind := package.kind) not in ("docx", "odt"):
        raise Refused("misnamed", f".{kind or 'zip'}")
    pages = pages_of(docx_sections(package) if kind == "docx" else odt_sections(package))
    found = [(page, b"") for page in pages]
    if sum(bool(_AMOUNT.search(word.text)) for page in pages for word in page.words) < 2:
        names = sorted(filter(_PICTURE.fullmatch, package.names()), key=lambda n: (len(n), n))
        for scan in filter(_may_be_a_scan, map(package.read, names)):
            check_pages(len(found) + 1)
            found.append((replace(picture_pages(scan)[0], number=len(found) + 1), scan))
    return found


def _may_be_a_scan(picture: bytes) -> bool:
    try:
        short, long = sorted(Image.open(io.BytesIO(picture)).size)
    except (OSError, ValueError):
        return False
    return short >= _SCAN_SIDES[0] and long >= _SCAN_SIDES[1]
