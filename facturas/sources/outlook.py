"""Outlook's MSG: the same parts as an EML has."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from olefile import OleFileIO  # type: ignore[import-untyped]
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.storage import Storage

from facturas.domain.findings import refusal
from facturas.sources import limits, mail
from facturas.sources.containers import Item
from facturas.sources.limits import Budget, Refused
from facturas.sources.office.packages import COMPOUND
from facturas.sources.text import decoded

_HTML, _CONTENT_ID, _SHORT_NAME, _DISPLAY_NAME = 0x1013, 0x3712, 0x3704, 0x3001
_PROPERTIES, _FORWARDED = "__properties_version1.0", "__substg1.0_3701000D"


def files_in_msg(data: bytes, budget: Budget) -> list[Item]:
    if not data.startswith(COMPOUND):  # some programs save an EML under this ending
        return mail.files_in_mail(data, budget)
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            # Streams may share their sectors, and so be far larger than the file.
            budget.spend(0, size := sum(file.get_size(name) for name in file.listdir()))
            if not file.exists(_PROPERTIES):
                raise Refused("not_mail" if size and not file.parsing_issues else "mail_damaged")
            root = Storage.from_ole(file)
        if _size(root) < size:  # olefile gives what there is of a file that is cut short
            raise Refused("mail_damaged")
        parts = list(_parts(root, 1))
    except (Refused, MemoryError):
        raise
    except Exception as error:  # neither library has one class of errors
        raise Refused("mail_damaged") from error
    budget.spend(len(parts), 0)
    return parts


def _size(storage: Storage) -> int:
    return sum(len(stream.bytes_) for stream in storage.streams) + sum(map(_size, storage.storages))


def _parts(storage: Storage, depth: int) -> Iterator[Item]:
    """One bad attachment does not lose the others."""
    message = Message(_with_whole_header(storage) if depth > 1 else storage)
    held = sorted(storage.iter_attachment_storages(), key=lambda each: each.name)
    if len(held) < message.attachment_count:
        raise Refused("mail_damaged")
    html = ""
    with suppress(Refused):  # the code page that Outlook notes is not always the true one
        raw = message.properties.binary_prop_value(_HTML)
        html = decoded(raw) if raw else message.html_body or ""
    yield from mail.body((message.body or "").rstrip("\0"), html)
    for each in held:
        try:
            yield from _attached(each, depth)
        except (KeyError, ValueError, Refused):
            yield Item("attachment", "unsupported", problem=refusal("mail_damaged"))


def _with_whole_header(storage: Storage) -> Storage:
    """The header of a forwarded message's properties lacks the last 8 bytes."""
    streams = tuple(
        replace(s, bytes_=s.bytes_[:24] + bytes(8) + s.bytes_[24:]) if s.name == _PROPERTIES else s
        for s in storage.streams
    )
    return replace(storage, streams=streams)


def _attached(storage: Storage, depth: int) -> Iterator[Item]:
    attachment = Attachment(storage)
    text = attachment.properties.str_prop_value
    name = attachment.file_name or text(_SHORT_NAME) or text(_DISPLAY_NAME)
    name = name and name.rstrip("\0")
    inner = next((each for each in storage.storages if each.name == _FORWARDED), None)
    if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
        name = name or "message.msg"
        if depth >= limits.ARCHIVE_DEPTH:
            yield Item(name, "outlook", problem=refusal("nested_too_deep", str(depth)))
        else:
            yield from (replace(p, name=f"{name}/{p.name}") for p in _parts(inner, depth + 1))
    elif (content := attachment.file_bytes) is None:
        yield Item(name or "attachment", "unsupported", problem=refusal("attachment_elsewhere"))
    elif (kind := (attachment.mime_type or "").rstrip("\0").lower()) == "multipart/signed":
        yield Item(name or "message.eml", "mail", content)  # the whole message, with its signature
    elif not (text(_CONTENT_ID) and kind.startswith("image/") and mail.is_logo(content)):
        yield mail.attachment(name, kind, content)
