"""The ZIP of XML parts that a DOCX, ODT, XLSX or ODS file is."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Literal
from xml.etree.ElementTree import Element

from facturas.sources import limits
from facturas.sources.limits import MEGABYTE, Refused

Kind = Literal["docx", "odt", "xlsx", "ods"]
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # how DOC, XLS, MSG and encrypted files begin
EMU = 1 / 12700  # the unit of drawings, in points
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_OPEN_DOCUMENT: dict[bytes, Kind] = {b"text": "odt", b"spreadsheet": "ods"}
_POINTS = {"pt": 1, "px": 0.75, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "in": 72, "pc": 12}
_LENGTH = re.compile(r"\s*(-?\d{0,9}\.?\d{1,20})\s*([a-z]*)\s*")
_LONGEST = 10_000  # points


class Package:
    """Tags and attributes lose their namespaces, which differ between versions and programs."""

    def __init__(self, data: bytes) -> None:
        check_not_encrypted(data)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise Refused("office_damaged") from error
        self._parts = {i.filename.replace("\\", "/").lower(): i for i in self._zip.infolist()}
        # zipfile never unpacks more than the stated size.
        limits.Budget().spend(0, sum(info.file_size for info in self._parts.values()))
        manifest = self.read("META-INF/manifest.xml")
        if b"encryption-data" in manifest or any(i.flag_bits & 1 for i in self._parts.values()):
            raise Refused("password")

    @property
    def kind(self) -> Kind | None:
        if found := re.search(rb"opendocument\.([a-z]+)", self.read("mimetype")[:100]):
            return _OPEN_DOCUMENT.get(found[1])
        folders: dict[str, Kind] = {"word": "docx", "xl": "xlsx"}
        return folders.get(self.main_part.partition("/")[0])

    @property
    def main_part(self) -> str:
        return next(iter(self.related("", "officeDocument").values()), "")

    def names(self) -> list[str]:
        return sorted(self._parts)

    def size(self, name: str) -> int:
        return info.file_size if (info := self._parts.get(name.lower())) else 0

    def read(self, name: str) -> bytes:
        """Empty if there is no such part."""
        try:
            return self._zip.read(info) if (info := self._parts.get(name.lower())) else b""
        except MemoryError:
            raise
        except Exception as error:  # each compression method has errors of its own
            raise Refused("office_damaged") from error

    def xml(self, name: str, needed: bool = False) -> Element:
        from lxml import etree  # type: ignore[import-untyped]

        if self.size(name) > limits.MARKUP_MEGABYTES * MEGABYTE:
            raise Refused("too_much_markup", str(limits.MARKUP_MEGABYTES))
        if not (data := self.read(name)) and not needed:
            return Element("none")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            parsed = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            raise Refused("office_damaged") from error
        if (dtd := parsed.getroottree().docinfo.internalDTD) is not None and dtd.entities():
            raise Refused("xml_entities")
        return _plain(parsed)

    def related(self, part: str, kind: str = "") -> dict[str, str]:
        """The parts that one refers to, by their ids. Links to the outside are never followed."""
        folder, name = posixpath.split(part)
        return {
            each.get("Id", ""): posixpath.normpath(
                posixpath.join(folder, each.get("Target", ""))
            ).lstrip("/")
            for each in self.xml(posixpath.join(folder, "_rels", name + ".rels"))
            if each.get("Type", "").endswith(kind) and each.get("TargetMode") != "External"
        }

    def related_xml(self, part: str, kind: str) -> Element:
        return self.xml(next(iter(self.related(part, kind).values()), ""))


def check_not_encrypted(data: bytes) -> None:
    if data.startswith(COMPOUND) and _ENCRYPTED in data:
        raise Refused("password")


def _plain(parsed: Element) -> Element:
    attributes = {name.rpartition("}")[2]: value for name, value in parsed.items()}
    element = Element(str(parsed.tag).rpartition("}")[2], attributes)
    element.text, element.tail = parsed.text, parsed.tail
    element.extend([_plain(child) for child in parsed])
    return element


def child(element: Element, path: str) -> Element:
    """An empty element stands in for one that is missing."""
    found = element.find(path)
    return Element("none") if found is None else found


def outermost(element: Element, *tags: str, skipping: tuple[str, ...] = ()) -> Iterator[Element]:
    """The descendants with these tags, through whatever wraps them."""
    for each in element:
        if each.tag in tags:
            yield each
        elif each.tag not in skipping:
            yield from outermost(each, *tags, skipping=skipping)


def points(text: str | None, default: float = 0, unit: float = 1) -> float:
    """A length such as `2.5cm`. A bare number is in `unit` points."""
    if not (found := _LENGTH.fullmatch(text or "")) or (found[2] and found[2] not in _POINTS):
        return default
    return max(-_LONGEST, min(_LONGEST, float(found[1]) * _POINTS.get(found[2], unit)))


def count(text: str | None, default: int = 1) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else default
