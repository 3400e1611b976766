"""The parts of an e-mail that may be documents: its attachments, and its own text."""

import base64
import codecs
import email
import email.policy
import io
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message

from PIL import Image

from facturas.domain.findings import refusal
from facturas.sources.containers import Item
from facturas.sources.formats import format_of, format_within
from facturas.sources.limits import Budget, Refused
from facturas.sources.office.html import html_pages

_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature")
_LOGO_BYTES, _LOGO_HEIGHT = 30_000, 400
_AMOUNT = re.compile(r"\d[.,]\d\d\b")
_BODY = "body.txt"


def files_in_mail(data: bytes, budget: Budget) -> list[Item]:
    parts = _parts(data)
    budget.spend(len(parts), 0)
    return parts


def _parts(data: bytes) -> list[Item]:
    message = email.message_from_bytes(
        data.removeprefix(codecs.BOM_UTF8), policy=email.policy.default
    )
    if not message.keys():
        raise Refused("not_mail")
    found = []
    bodies = {"text/plain": "", "text/html": ""}
    for part in _leaves(message):
        kind, name = part.get_content_type(), part.get_filename()
        content = part.get_payload(decode=True)
        if kind == "message/rfc822":
            found.append(Item(name or "message.eml", "mail", _forwarded(part)))
        elif not isinstance(content, bytes) or kind in _SIGNATURES or _is_logo(part, content):
            continue
        elif kind in bodies and not name:
            bodies[kind] += _decoded(part, content) + "\n"
        else:
            found.append(attachment(name, kind, content))
    return [*body(bodies["text/plain"], bodies["text/html"]), *found]


def attachment(name: str | None, kind: str, content: bytes) -> Item:
    ending = mimetypes.guess_extension(kind) or ""
    name = name or "attachment" + ending
    format = format_of(name)  # `Factura S.L. 12` has no ending, though it has dots
    format = format_of(ending) if format == "unsupported" else format
    format = format_within(name, content) if format == "unsupported" else format
    return Item(name, format, content)


def body(plain: str, html: str) -> list[Item]:
    """The two bodies usually agree, but one may be a stub. Take the one with more amounts.

    Either is named `body.txt`, by which decisions know it.
    """
    try:
        words = [word.text for page in html_pages(html) for word in page.words]
    except MemoryError:
        raise
    except Exception as error:  # whatever is wrong with the body must not lose the attachments
        cause = (
            error.finding if isinstance(error, Refused) else refusal("fault", type(error).__name__)
        )
        if not plain.strip():
            return [Item(_BODY, "html", problem=cause, covering=True)]
        words = []
    in_html, in_plain = (len(_AMOUNT.findall(text)) for text in (" ".join(words), plain))
    # The plain text that a program makes of a table has lost its columns.
    keeps_columns = in_html == in_plain > 0 and "<table" in html.lower()
    if words and (in_html > in_plain or keeps_columns or not plain.strip()):
        return [Item(_BODY, "html", html.encode(errors="replace"), covering=True)]
    data = plain.encode(errors="replace")
    return [Item(_BODY, "text", data, covering=True)] if plain.strip() else []


def _leaves(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    for child in part.get_payload():
        assert isinstance(child, Message)
        yield from _leaves(child)


def _decoded(part: Message, content: bytes) -> str:
    try:
        return content.decode(part.get_content_charset("utf-8"))
    except (LookupError, ValueError):  # it names no charset, or not its own
        return content.decode("cp1252", "replace")


def _forwarded(part: Message) -> bytes:
    inner = part.get_payload(0)
    assert isinstance(inner, Message)
    # RFC 2046 forbids base64 here, so the parser leaves it; mail programs use it all the same.
    if not inner.keys() and str(part.get("Content-Transfer-Encoding")).lower() == "base64":
        with suppress(ValueError):
            return base64.b64decode(str(inner.get_payload()))
    return inner.as_bytes()


def _is_logo(part: Message, content: bytes) -> bool:
    in_body = part.get_content_disposition() != "attachment" and "Content-ID" in part
    return part.get_content_maintype() == "image" and in_body and is_logo(content)


def is_logo(content: bytes) -> bool:
    """A small picture in the body is a logo, unless it is shaped like a page or a screenshot."""
    if len(content) >= _LOGO_BYTES:
        return False
    try:
        width, height = Image.open(io.BytesIO(content)).size
    except (OSError, Image.DecompressionBombError):
        return True
    return height < _LOGO_HEIGHT or width == height
