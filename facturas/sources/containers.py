"""Files inside files: archives, e-mails and PDF portfolios, opened to a limited depth."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from facturas.domain.findings import Finding
from facturas.sources import limits
from facturas.sources.attachments import pdf_attachments
from facturas.sources.formats import FORMATS, Format, format_of
from facturas.sources.limits import Budget, Refused


@dataclass(frozen=True, slots=True)
class Item:
    name: str | None  # None for the file itself
    format: Format
    data: bytes = b""
    problem: Finding | None = None
    covering: bool = False  # the text of an e-mail, which seldom is a document itself


def unpack(data: bytes, format: Format) -> list[Item]:
    """The file itself, or every file inside it."""
    return _opened(Item(None, format, data), Budget(), 0)


def _opened(item: Item, budget: Budget, depth: int) -> list[Item]:
    # `/EmbeddedFile` is never compressed, so searching for it spares parsing every PDF twice.
    if item.format == "pdf" and b"/EmbeddedFile" in item.data and depth < limits.ARCHIVE_DEPTH:
        return [item, *_members(item, list(_embedded(item.data, budget)), budget, depth)]
    if not (unpack_one := FORMATS[item.format].unpack) or not item.data:
        return [item]
    try:
        if depth == limits.ARCHIVE_DEPTH:
            raise Refused("nested_too_deep", str(limits.ARCHIVE_DEPTH))
        inside = list(unpack_one(item.data, budget))
        if not inside:
            raise Refused("nothing_inside")
    except Refused as refused:
        return [Item(item.name, item.format, problem=refused.finding)]
    return _members(item, inside, budget, depth)


def _members(item: Item, inside: list[Item], budget: Budget, depth: int) -> list[Item]:
    found, seen = [], Counter[str]()
    for member in inside:
        name = "/".join(filter(None, (item.name, member.name))).encode(errors="replace").decode()
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        named = Item(name[-300:], member.format, member.data, member.problem, member.covering)
        found += _opened(named, budget, depth + 1)
    return found


def _embedded(data: bytes, budget: Budget) -> Iterator[Item]:
    """As in a PDF portfolio. An attached e-invoice is read with the pages that it belongs to."""
    for name, content in pdf_attachments(data, ("pdf", "zip", "mail")):
        try:
            budget.spend(1, len(content))
            yield Item(name, format_of(name), content)
        except Refused as refused:
            yield Item(name, format_of(name), problem=refused.finding)
            return
