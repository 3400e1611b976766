"""One file or archive member to what is stored of it."""

import io
import zipfile
from dataclasses import replace

from facturas.domain.content import EXPORT_CREATOR, EXPORT_HEADER, Member
from facturas.sources.containers import Item
from facturas.sources.formats import FORMATS
from facturas.sources.limits import Refused


def load(item: Item) -> Member | None:
    """None for one of our own exports."""
    try:
        if item.problem:
            return Member(item.name, problem=item.problem)
        if item.format == "sheet" and _is_our_export(item.data):
            return None
        format = FORMATS[item.format]
        if not format.is_supported:
            raise Refused("unsupported")
        if not item.data:
            raise Refused("empty")
        assert format.read, "a container has been unpacked by now"
        return replace(format.read(item.data), name=item.name, covering=item.covering)
    except Refused as refused:
        return Member(item.name, problem=refused.finding, covering=item.covering)


def _is_our_export(data: bytes) -> bool:
    if data.startswith(EXPORT_HEADER.encode("utf-8-sig")):
        return True
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book, book.open("docProps/core.xml") as about:
            return f">{EXPORT_CREATOR}<".encode() in about.read(4096)
    except (zipfile.BadZipFile, KeyError, RuntimeError):
        return False
