"""The table of file formats, and the names of the files that are no documents at all."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from facturas.domain.content import Member
from facturas.sources.limits import Budget, Refused

if TYPE_CHECKING:
    from facturas.sources.containers import Item

Format = Literal[
    "pdf", "text", "xml", "picture", "document", "html", "sheet", "bank",
    "zip", "7z", "mail", "outlook", "unsupported",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class FileFormat:
    endings: tuple[str, ...]
    read: Callable[[bytes], Member] | None = None
    unpack: "Callable[[bytes, Budget], Iterable[Item]] | None" = None  # if it holds other files

    @property
    def is_supported(self) -> bool:
        return bool(self.read or self.unpack)


# These import their modules when called, since the process that only lists files needs none.


def _read_pdf(data: bytes) -> Member:
    from facturas.sources.attachments import pdf_with_invoices

    return pdf_with_invoices(data)


def _read_text(data: bytes) -> Member:
    from facturas.sources.text import text_pages

    return _read_bank(data) if is_bank_statement(data) else Member(pages=text_pages(data))


def _read_bank(data: bytes) -> Member:
    from facturas.sources.norma43 import accounts_in

    return Member(accounts=accounts_in(data))


def _read_xml(data: bytes) -> Member:
    from facturas.sources.einvoice import statements_in

    return Member(statements=statements_in(data))


def _read_picture(data: bytes) -> Member:
    from facturas.sources.pictures import picture_pages

    return Member(pages=picture_pages(data))


def _read_document(data: bytes) -> Member:
    from facturas.sources.office.documents import document_pages

    return Member(pages=document_pages(data))


def _read_html(data: bytes) -> Member:
    from facturas.sources.office.html import web_pages

    return Member(pages=web_pages(data))


def _read_sheet(data: bytes) -> Member:
    from facturas.sources.office.workbooks import workbook_member

    return workbook_member(data)


def _unpack_zip(data: bytes, budget: Budget) -> "Iterable[Item]":
    from facturas.sources.archives import files_in_zip

    return files_in_zip(data, budget)


def _unpack_mail(data: bytes, budget: Budget) -> "Iterable[Item]":
    from facturas.sources.mail import files_in_mail

    return files_in_mail(data, budget)


def _unpack_7z(data: bytes, budget: Budget) -> "Iterable[Item]":
    from facturas.sources.sevenzip import files_in_7z

    return files_in_7z(data, budget)


def _unpack_msg(data: bytes, budget: Budget) -> "Iterable[Item]":
    from facturas.sources.outlook import files_in_msg

    return files_in_msg(data, budget)


# A format's name is part of each stored content's id, so it never changes.
FORMATS: dict[Format, FileFormat] = {
    "pdf": FileFormat(("pdf",), _read_pdf),
    "text": FileFormat(("txt",), _read_text),
    "xml": FileFormat(("xml", "xsig"), _read_xml),
    "picture": FileFormat(
        ("jpg", "jpeg", "png", "tif", "tiff", "webp", "bmp", "heic", "heif", "jfif"), _read_picture
    ),
    "document": FileFormat(("docx", "docm", "odt"), _read_document),
    "html": FileFormat(("html", "htm", "xhtml"), _read_html),
    "7z": FileFormat(("7z",), unpack=_unpack_7z),
    "outlook": FileFormat(("msg",), unpack=_unpack_msg),
    "zip": FileFormat(("zip",), unpack=_unpack_zip),
    "mail": FileFormat(("eml",), unpack=_unpack_mail),
    "sheet": FileFormat(("csv", "tsv", "xlsx", "xlsm", "xls", "ods"), _read_sheet),
    "bank": FileFormat(("n43", "q43", "c43", "aeb43", "csb43"), _read_bank),
    "unsupported": FileFormat(()),
}
_BY_ENDING = {ending: name for name, format in FORMATS.items() for ending in format.endings}
_BY_START = {
    b"%PDF-": "pdf",
    b"<?xml": "xml",
    b"PK\x03\x04": "zip",
    b"7z\xbc\xaf": "7z",
    b"Rar!": "rar",
    b"{\\rtf": "rtf",
    b"\xff\xd8\xff": "jpg",
    b"\x89PNG": "png",
    b"II*\x00": "tif",
    b"MM\x00*": "tif",
}
# A Norma 43 statement's first account: its number, two dates and a balance. A header may precede it.
_BANK_START = re.compile(rb"\s*(?:00.{0,80}\s*)?11[0-9 ]{18}[0-9]{12}[012 ][0-9 ]{13}[0-9]")
# The kinds of file that are not read, each with advice of its own in the messages.
_UNREAD = {
    "word": ("doc", "dot", "rtf", "wps", "wpd", "pages"),
    "sheet": ("numbers", "xlsb"),
    "archive": ("rar", "tar", "gz", "tgz", "bz2", "xz", "zipx"),
    "picture": ("gif", "avif", "dng", "svg", "xps", "oxps", "mht", "mhtml", "webarchive"),
    "mailbox": ("pst", "ost", "mbox", "olm"),
    "signed": ("p7m", "csig"),
    "online": ("gdoc", "gsheet"),
}
_UNREAD_BY_ENDING = {ending: kind for kind, endings in _UNREAD.items() for ending in endings}
# What file servers, sync clients and editors leave beside the real files.
_LITTER = frozenset(
    {b"@eadir", b"#recycle", b"#snapshot", b"@recycle", b"$recycle.bin", b"__macosx", b".ds_store"}
    | {b"system volume information", b".stversions", b".stfolder", b".trashes", b".snapshot"}
    | {b"thumbs.db", b"desktop.ini", b".git", b".dropbox", b".dropbox.cache", b".facturas"}
)
_LITTER_STARTS = (b"._", b"~$", b".~lock.", b".trash-", b".syncthing.", b".facturas-")
_UNFINISHED_ENDS = (b".crdownload", b".part", b".partial", b".tmp", b".swp")
# The files that A3 and Sage import. They repeat the invoices, and are none themselves.
_IMPORT_FILE_ENDS = (b"suenlace.dat", b"xdiario.txt", b"xsubcta.txt")


def _ending(name: str) -> str:
    return name.rpartition(".")[2].strip().lower()


def format_of(name: str) -> Format:
    return _BY_ENDING.get(_ending(name), "unsupported")


def unread_kind(name: str) -> str | None:
    return _UNREAD_BY_ENDING.get(_ending(name))


def ending_by_start(data: bytes) -> str:
    """What a file's first bytes say that it is. Empty if they say nothing."""
    start = data[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if data[4:11] in (b"ftyphei", b"ftypmif"):
        return "heic"
    if re.match(rb"(?i)<!doctype html|<html", start):
        return "html"
    return next((ending for mark, ending in _BY_START.items() if start.startswith(mark)), "")


def is_bank_statement(data: bytes) -> bool:
    """Banks name them `.txt`, `.dat`, `.aeb`, with a number for an ending, or with none."""
    return bool(_BANK_START.match(data[:512].translate(None, b"\0\xef\xbb\xbf\xfe\xff")))


def format_within(name: str, data: bytes) -> Format:
    """For an attachment, whose name may have no ending. A `.pptx` is a ZIP too, but has one."""
    if (format := format_of(name)) != "unsupported":
        return format
    if is_bank_statement(data):
        return "bank"
    has_ending = re.search(r"\.[A-Za-z][A-Za-z\d]{2,4}$", name) and not name.endswith(".bin")
    if (ending := ending_by_start(data)) == "zip":
        ending = office_ending(data) or ending
    return format_of(ending) if ending == "pdf" or not has_ending else "unsupported"


def office_ending(data: bytes) -> str:
    """Of a ZIP that is really a Word file or a workbook. Empty for any other."""
    from facturas.sources.office.packages import Package

    try:
        return Package(data).kind or ""
    except Refused:
        return ""


def is_litter(name: bytes) -> bool:
    name = name.lower()
    return (
        name in _LITTER
        or name.startswith(_LITTER_STARTS)
        or name.endswith(_UNFINISHED_ENDS + _IMPORT_FILE_ENDS)
    )
