"""ZIP archives, opened in memory. One bad member does not lose the others."""

import io
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from facturas.domain.findings import refusal
from facturas.sources.containers import Item
from facturas.sources.formats import format_of, format_within, is_litter, office_ending
from facturas.sources.limits import Budget, Refused

_IN_UTF8 = 0x800
_ACCENTED = "áéíóúüñçàèòïºª€"


def files_in_zip(data: bytes, budget: Budget) -> Iterator[Item]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refused("zip_damaged") from error
    if {"[Content_Types].xml", "mimetype"} & {*archive.namelist()} and (own := office_ending(data)):
        raise Refused("misnamed", f".{own}")
    members = [
        info
        for info in archive.infolist()
        if not info.is_dir() and not any(map(is_litter, info.filename.encode().split(b"/")))
    ]
    budget.spend(len(members), 0)
    for info in members:
        name = _name(info)
        item = Item(name, format_of(name), former_name=info.filename)
        try:
            if info.flag_bits & 1:
                raise Refused("password")
            budget.spend(0, info.file_size)  # zipfile never unpacks more than the stated size
            content = archive.read(info)
            yield replace(item, format=format_within(name, content), data=content)
        except Refused as refused:
            yield replace(item, problem=refused.finding)
        except Exception:  # each compression method has errors of its own
            yield replace(item, problem=refusal("zip_damaged"))


def _name(info: zipfile.ZipInfo) -> str:
    """Unless a flag says UTF-8, zipfile assumes a code page that hardly any program writes."""
    if info.flag_bits & _IN_UTF8 or info.filename.isascii():
        return info.filename
    try:
        raw = info.filename.encode("cp437")
    except UnicodeError:  # newer Pythons find the true name in an extra field
        return info.filename
    try:
        return unicodedata.normalize("NFC", raw.decode())  # a Mac writes accents apart
    except UnicodeError:
        names = (raw.decode(page, "replace") for page in ("cp850", "cp1252"))
        return max(names, key=_likeness)


def _likeness(name: str) -> int:
    """To a name in the languages of Spain. `FactÚra` is what the wrong code page makes of one."""
    capitals_inside = sum(a.islower() and b.isupper() for a, b in pairwise(name))
    return sum(letter in _ACCENTED for letter in name.lower()) - capitals_inside
