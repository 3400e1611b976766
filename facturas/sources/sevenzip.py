"""7z archives, opened in memory. A damaged one keeps the members before the damage."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress

import py7zr
from py7zr.io import Py7zBytesIO, Py7zIO, WriterFactory

from facturas.domain.findings import refusal
from facturas.sources.containers import Item
from facturas.sources.formats import ending_by_start, format_of, format_within, is_litter
from facturas.sources.limits import ARCHIVE_MEGABYTES, MEGABYTE, Budget, Refused


class _InMemory(WriterFactory):
    def __init__(self) -> None:
        self.files: list[Py7zBytesIO] = []

    def create(self, filename: str) -> Py7zIO:
        self.files.append(Py7zBytesIO(filename, ARCHIVE_MEGABYTES * MEGABYTE))
        return self.files[-1]

    def by_checksum(self) -> dict[tuple[int, int], bytes]:
        """py7zr changes the names that repeat or that would leave a folder."""
        found = {}
        for file in self.files:
            file.seek(0)
            content = file.read()
            found[len(content), zlib.crc32(content)] = content
        return found


def files_in_7z(data: bytes, budget: Budget) -> Iterator[Item]:
    if (ending := ending_by_start(data)) not in ("", "7z"):
        raise Refused("misnamed", f".{ending}")
    try:
        archive = py7zr.SevenZipFile(io.BytesIO(data))
        listed = [info for info in archive.list() if not info.is_directory]
    except py7zr.PasswordRequired as error:
        raise Refused("password") from error
    except MemoryError:
        raise
    except Exception as error:  # each compression method has errors of its own
        raise Refused("archive_damaged") from error
    if archive.needs_password():
        raise Refused("password")
    members = [
        info
        for info in listed
        if not any(map(is_litter, info.filename.encode(errors="replace").split(b"/")))
    ]
    # Members are compressed as one stream, so none can be skipped for its size.
    budget.spend(len(members), sum(info.uncompressed for info in listed))
    written = _InMemory()
    with suppress(Exception):  # what did not come out whole is found by its checksum
        archive.extractall(factory=written)
    contents = written.by_checksum()
    for info in members:
        name = info.filename
        content = contents.get((info.uncompressed, info.crc32 or 0)) if info.uncompressed else b""
        if content is None:
            yield Item(name, format_of(name), problem=refusal("archive_damaged"))
        else:
            yield Item(name, format_within(name, content), content)
