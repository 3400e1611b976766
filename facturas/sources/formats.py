"""The table of file formats, and the names of the files that are no documents at all."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from facturas.domain.content import Member
from facturas.sources.limits import Budget

if TYPE_CHECKING:
    from facturas.sources.containers import Item

Format = Literal["pdf", "text", "xml", "picture", "zip", "mail", "sheet", "unsupported"]


@dataclass(frozen=True, slots=True)
class FileFormat:
    endings: tuple[str, ...]
    read: Callable[[bytes], Member] | None = None
    unpack: "Callable[[bytes, Budget], Iterable[Item]] | None" = None  # if it holds other files
    drawable: bool = False  # whether its pages can be shown as pictures

    @property
    def is_supported(self) -> bool:
        return bool(self.read or self.unpack)


# These import their modules when called, since the process that only lists files needs none.


def _read_pdf(data: bytes) -> Member:
    from facturas.sources.attachments import pdf_with_invoices

    return pdf_with_invoices(data)


def _read_text(data: bytes) -> Member:
    from facturas.sources.text import text_pages

    return Member(pages=text_pages(data))


def _read_xml(data: bytes) -> Member:
    from facturas.sources.einvoice import statements_in

    return Member(statements=statements_in(data))


def _read_picture(data: bytes) -> Member:
    from facturas.sources.pictures import picture_pages

    return Member(pages=picture_pages(data))


def _unpack_zip(data: bytes, budget: Budget) -> "Iterable[Item]":
    from facturas.sources.archives import files_in_zip

    return files_in_zip(data, budget)


def _unpack_mail(data: bytes, budget: Budget) -> "Iterable[Item]":
    from facturas.sources.mail import files_in_mail

    return files_in_mail(data, budget)


# A format's name is part of each stored content's id, so it never changes.
FORMATS: dict[Format, FileFormat] = {
    "pdf": FileFormat(("pdf",), _read_pdf, drawable=True),
    "text": FileFormat(("txt",), _read_text),
    "xml": FileFormat(("xml", "xsig"), _read_xml),
    "picture": FileFormat(
        ("jpg", "jpeg", "png", "tif", "tiff", "webp", "bmp"), _read_picture, drawable=True
    ),
    "zip": FileFormat(("zip",), unpack=_unpack_zip),
    "mail": FileFormat(("eml",), unpack=_unpack_mail),
    "sheet": FileFormat(("csv", "xlsx")),  # opened only to recognise our own exports
    "unsupported": FileFormat(()),
}
_BY_ENDING = {ending: name for name, format in FORMATS.items() for ending in format.endings}
_BY_START: tuple[tuple[bytes, Format], ...] = (
    (b"%PDF-", "pdf"),
    (b"<?xml", "xml"),
    (b"PK\x03\x04", "zip"),
    (b"\xff\xd8\xff", "picture"),
    (b"\x89PNG", "picture"),
    (b"II*\x00", "picture"),
    (b"MM\x00*", "picture"),
)
# What file servers, sync clients and editors leave beside the real files.
_LITTER = frozenset(
    {b"@eadir", b"#recycle", b"#snapshot", b"@recycle", b"$recycle.bin", b"__macosx", b".ds_store"}
    | {b"system volume information", b".stversions", b".stfolder", b".trashes", b".snapshot"}
    | {b"thumbs.db", b"desktop.ini", b".git", b".dropbox", b".dropbox.cache", b".facturas"}
)
_LITTER_STARTS = (b"._", b"~$", b".~lock.", b".trash-", b".syncthing.", b".facturas-")
_UNFINISHED_ENDS = (b".crdownload", b".part", b".partial", b".tmp", b".swp")


def format_of(name: str) -> Format:
    return _BY_ENDING.get(name.rpartition(".")[2].strip().lower(), "unsupported")


def format_within(name: str, data: bytes) -> Format:
    """For an attachment, whose name may have no ending. A `.docx` is a ZIP too, but has one."""
    if (format := format_of(name)) != "unsupported":
        return format
    has_ending = re.search(r"\.[A-Za-z][A-Za-z\d]{2,4}$", name) and not name.endswith(".bin")
    start = data[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    found: Format = next(
        (format for mark, format in _BY_START if start.startswith(mark)), "unsupported"
    )
    return found if found == "pdf" or not has_ending else "unsupported"


def is_litter(name: bytes) -> bool:
    name = name.lower()
    return name in _LITTER or name.startswith(_LITTER_STARTS) or name.endswith(_UNFINISHED_ENDS)
