"""What release 1.0.0 read, or could not. It counts as it did then, until `reindex` reads it again."""

import os
import re
from dataclasses import replace

from facturas.domain.findings import refusal
from facturas.domain.invoice import Reading
from facturas.sources.containers import without_copy_number
from facturas.sources.formats import FORMATS, format_of, unread_kind
from facturas.store.contents import Content

_UNREAD, _UNTIL_REINDEX = refusal("unsupported"), refusal("unsupported", "until_reindex")


def read_by_first_release(content: Content) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{12}", content.rules))


def _unread_name(reading: Reading, path: bytes) -> str:
    """Empty unless the reading says that its kind of file is not read."""
    if reading.problem not in (_UNREAD, _UNTIL_REINDEX):
        return ""
    return without_copy_number(reading.part)[0] if reading.part else os.fsdecode(path)


def awaits_reindex(reading: Reading, path: bytes) -> bool:
    """Its kind of file was not read when it was indexed, and is now."""
    name = _unread_name(reading, path)
    return bool(name) and FORMATS[format_of(name)].is_supported


def with_advice(reading: Reading, path: bytes) -> Reading:
    """What to do with an unread file depends on its name, which its content does not know."""
    if not (name := _unread_name(reading, path)):
        return reading
    if awaits_reindex(reading, path):
        return replace(reading, problem=_UNTIL_REINDEX)
    kind = unread_kind(name)
    return replace(reading, problem=refusal("unsupported", kind)) if kind else reading
