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
from html.parser import HTMLParser

from PIL import Image

from facturas.sources.containers import Item
from facturas.sources.formats import format_of, format_within
from facturas.sources.limits import Budget, Refused

_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature")
_LOGO_BYTES, _LOGO_HEIGHT = 30_000, 400
_AMOUNT = re.compile(r"\d[.,]\d\d\b")
_BLOCKS = frozenset({"br", "p", "div", "li", "tr", "table", "h1", "h2", "h3", "h4", "h5", "h6"})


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
            ending = mimetypes.guess_extension(kind) or ""
            name = name or "attachment" + ending
            format = format_of(name)  # `Factura S.L. 12` has no ending, though it has dots
            format = format_of(ending) if format == "unsupported" else format
            format = format_within(name, content) if format == "unsupported" else format
            found.append(Item(name, format, content))
    # The plain and the HTML body usually agree, but one may be a stub. Take the one with amounts.
    texts = bodies["text/plain"], _PlainText.of(bodies["text/html"])
    body = max(texts, key=lambda text: (len(_AMOUNT.findall(text)), bool(text.strip())))
    return (
        [Item("body.txt", "text", body.encode(errors="replace"), covering=True), *found]
        if body.strip()
        else found
    )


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
    """A small picture in the body is a logo, unless it is shaped like a page or a screenshot."""
    if (
        part.get_content_maintype() != "image"
        or part.get_content_disposition() == "attachment"
        or "Content-ID" not in part
        or len(content) >= _LOGO_BYTES
    ):
        return False
    try:
        width, height = Image.open(io.BytesIO(content)).size
    except (OSError, Image.DecompressionBombError):
        return True
    return height < _LOGO_HEIGHT or width == height


class _PlainText(HTMLParser):
    """A line for each block or table row, with tabs between cells."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []

    @classmethod
    def of(cls, html: str) -> str:
        parser = cls()
        parser.feed(html)
        parser.close()
        lines = (line.strip() for line in "".join(parser._pieces).split("\n"))
        return "\n".join(filter(None, lines))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._pieces.append("\n" if tag in _BLOCKS else "\t" if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # a script or a style sheet
            self._pieces.append(re.sub(r"\s+", " ", data))
