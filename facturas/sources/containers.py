"""ZIP archives and e-mails, opened in memory. One bad member does not lose the others."""

import email
import email.policy
import io
import mimetypes
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message

from facturas.domain.findings import Finding, refusal
from facturas.sources import limits
from facturas.sources.formats import Format, format_of, is_litter
from facturas.sources.limits import Refused

# A picture this small inside an e-mail's body is a logo or a signature, not a document.
_LOGO_BYTES = 30_000
_NOT_DOCUMENTS = ("application/pkcs7-signature", "application/x-pkcs7-signature", "text/html")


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
    message = email.message_from_bytes(data, policy=email.policy.default)
    if not message.keys():
        raise Refused("not_mail")
    parts = list(_leaves(message))
    budget.spend(len(parts), 0)
    for part in parts:
        kind, name = part.get_content_type(), part.get_filename()
        content = part.get_payload(decode=True)
        if kind == "message/rfc822":
            forwarded = part.get_payload(0)
            assert isinstance(forwarded, Message)
            yield Item(name or "message.eml", "mail", forwarded.as_bytes())
        elif not isinstance(content, bytes) or _is_decoration(part, len(content)):
            continue
        elif kind == "text/plain" and not name:
            yield Item("body.txt", "text", content, covering=True)
        else:
            ending = mimetypes.guess_extension(kind) or ""
            name = name or "attachment" + ending
            format = format_of(name if "." in name else ending)
            yield Item(name, format, content)


def _leaves(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    for child in part.get_payload():
        assert isinstance(child, Message)
        yield from _leaves(child)


def _is_decoration(part: Message, size: int) -> bool:
    kind, attached = part.get_content_type(), part.get_content_disposition() == "attachment"
    if part.get_content_maintype() == "image":
        return not attached and "Content-ID" in part and size < _LOGO_BYTES
    return kind in _NOT_DOCUMENTS and not (attached and kind == "text/html")
