"""ZIP archives, e-mails and PDF portfolios, opened in memory. One bad member does not lose the others."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from facturas.domain.findings import Finding, refusal
from facturas.sources import limits
from facturas.sources.formats import Format, format_of, is_litter
from facturas.sources.limits import Refused


@dataclass(frozen=True, slots=True)
class Item:
    name: str | None  # None for the file itself
    format: Format
    data: bytes = b""
    problem: Finding | None = None
    covering: bool = False  # the text of an e-mail, which seldom is a document itself


@dataclass(slots=True)
class _Budget:
    """Shared by all levels, so that nesting cannot multiply the limits."""

    members: int = limits.ARCHIVE_MEMBERS
    size: int = limits.ARCHIVE_MEGABYTES * limits.MEGABYTE

    def spend(self, members: int, size: int) -> None:
        if members > self.members:
            raise Refused("too_many_members", str(limits.ARCHIVE_MEMBERS))
        if size > self.size:
            raise Refused("unpacks_too_large", str(limits.ARCHIVE_MEGABYTES))
        self.members -= members
        self.size -= size


def unpack(data: bytes, format: Format) -> list[Item]:
    """The file itself, or every file inside it."""
    return _opened(Item(None, format, data), _Budget(), 0)


def _opened(item: Item, budget: _Budget, depth: int) -> list[Item]:
    # A stream's dictionary is never compressed, so a search spares parsing every PDF twice.
    if item.format == "pdf" and b"/EmbeddedFile" in item.data and depth < limits.ARCHIVE_DEPTH:
        return [item, *_members(item, list(_embedded(item.data, budget)), budget, depth)]
    if item.format not in ("zip", "mail") or not item.data:
        return [item]
    try:
        if depth == limits.ARCHIVE_DEPTH:
            raise Refused("nested_too_deep", str(limits.ARCHIVE_DEPTH))
        inside = list((_zipped if item.format == "zip" else _attached)(item.data, budget))
        if not inside:
            raise Refused("nothing_inside")
    except Refused as refused:
        return [Item(item.name, item.format, problem=refused.finding)]
    return _members(item, inside, budget, depth)


def _members(item: Item, inside: list[Item], budget: _Budget, depth: int) -> list[Item]:
    found, seen = [], Counter[str]()
    for member in inside:
        name = "/".join(filter(None, (item.name, member.name))).encode(errors="replace").decode()
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        named = Item(name[-300:], member.format, member.data, member.problem, member.covering)
        found += _opened(named, budget, depth + 1)
    return found


def _zipped(data: bytes, budget: _Budget) -> Iterator[Item]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refused("zip_damaged") from error
    members = [
        info
        for info in archive.infolist()
        if not info.is_dir() and not any(map(is_litter, info.filename.encode().split(b"/")))
    ]
    budget.spend(len(members), 0)
    for info in members:
        name, format = info.filename, format_of(info.filename)
        try:
            if info.flag_bits & 1:
                raise Refused("password")
            budget.spend(0, info.file_size)  # zipfile never unpacks more than the stated size
            yield Item(name, format, archive.read(info))
        except Refused as refused:
            yield Item(name, format, problem=refused.finding)
        except Exception:  # each compression method has errors of its own
            yield Item(name, format, problem=refusal("zip_damaged"))


def _attached(data: bytes, budget: _Budget) -> Iterator[Item]:
    from facturas.sources.mail import parts_of

    parts = parts_of(data)
    budget.spend(len(parts), 0)
    for part in parts:
        yield Item(part.name, part.format, part.data, covering=part.covering)


def _embedded(data: bytes, budget: _Budget) -> Iterator[Item]:
    """As in a PDF portfolio. An attached e-invoice is read with the pages that it belongs to."""
    for name, content in pdf_attachments(data, ("pdf", "zip", "mail")):
        try:
            budget.spend(1, len(content))
            yield Item(name, format_of(name), content)
        except Refused as refused:
            yield Item(name, format_of(name), problem=refused.finding)
            return


def pdf_attachments(data: bytes, formats: tuple[Format, ...]) -> Iterator[tuple[str, bytes]]:
    """If they cannot be read, the printed pages still can."""
    from pypdf import PdfReader

    with suppress(Exception):  # pypdf's errors share no base class
        for attachment in PdfReader(io.BytesIO(data)).attachment_list:
            if format_of(name := attachment.alternative_name or attachment.name) in formats:
                yield name, attachment.content
