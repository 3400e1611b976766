"""Files inside files: archives, e-mails and PDF portfolios, opened to a limited depth."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from facturas.domain.findings import Finding, refusal
from facturas.sources import limits
from facturas.sources.formats import FORMATS, Format
from facturas.sources.limits import Budget, Refused


@dataclass(frozen=True, slots=True)
class Item:
    name: str | None  # None for the file itself
    format: Format
    data: bytes = b""
    problem: Finding | None = None
    covering: bool = False  # the text of an e-mail, which seldom is a document itself
    # The name that release 1.0.0 gave it, if that was another. Decisions go by that one.
    former_name: str | None = None


def has_attachments(pdf: bytes) -> bool:
    """`/EmbeddedFile` is never compressed, so searching for it spares parsing every PDF twice."""
    return b"/EmbeddedFile" in pdf or b"/FileAttachment" in pdf


def holds_files(data: bytes, format: Format) -> bool:
    return bool(FORMATS[format].unpack) or (format == "pdf" and has_attachments(data))


def unpack(data: bytes, format: Format) -> list[Item]:
    """The file itself, or every file inside it."""
    return _opened(Item(None, format, data), Budget(), 0)


def _opened(item: Item, budget: Budget, depth: int) -> list[Item]:
    if item.format == "pdf" and has_attachments(item.data):
        return [item, *_members(item, list(_embedded(item.data, budget, depth)), budget, depth)]
    if not (unpack_one := FORMATS[item.format].unpack) or not item.data:
        return [item]
    try:
        if depth >= limits.ARCHIVE_DEPTH:
            raise Refused("nested_too_deep", str(limits.ARCHIVE_DEPTH))
        inside = list(unpack_one(item.data, budget))
        if not inside:
            raise Refused("nothing_inside")
    except Refused as refused:
        return [replace(item, data=b"", problem=refused.finding)]
    except MemoryError:
        raise
    except Exception as error:  # a fault of ours on one member must not lose the others
        return [replace(item, data=b"", problem=refusal("fault", type(error).__name__))]
    return _members(item, inside, budget, depth)


def _members(item: Item, inside: list[Item], budget: Budget, depth: int) -> list[Item]:
    found, seen = [], Counter[str]()
    for member in inside:
        name = _joined(item.name, member.name)
        former = _joined(item.former_name or item.name, member.former_name or member.name)
        seen[name] += 1
        copy = f" ({seen[name]})" if seen[name] > 1 else ""
        name, former = (name + copy)[-300:], (former + copy)[-300:]
        named = replace(member, name=name, former_name=former if former != name else None)
        found += _opened(named, budget, depth + 1)
    return found


def _joined(*names: str | None) -> str:
    return "/".join(filter(None, names)).encode(errors="replace").decode()


def without_copy_number(name: str) -> tuple[str, str]:
    """`a.pdf (2)`, the second member of its name, as `a.pdf` and ` (2)`."""
    found = re.fullmatch(r"(.+)( \(\d+\))", name, re.DOTALL)
    return (found[1], found[2]) if found else (name, "")


def _embedded(data: bytes, budget: Budget, depth: int) -> Iterator[Item]:
    """As in a PDF portfolio. An attached e-invoice is read with the pages that it belongs to."""
    from facturas.sources.attachments import pdf_attachments

    for item in pdf_attachments(data, ("pdf", "zip", "7z", "mail", "outlook")):
        try:
            if depth >= limits.ARCHIVE_DEPTH:
                raise Refused("nested_too_deep", str(limits.ARCHIVE_DEPTH))
            budget.spend(1, len(item.data))
            yield item
        except Refused as refused:
            yield Item(item.name, item.format, problem=refused.finding)
            if refused.finding.says != "nested_too_deep":
                return
