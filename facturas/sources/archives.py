"""ZIP archives, opened in memory. One bad member does not lose the others."""

import io
import zipfile
from collections.abc import Iterator

from facturas.domain.findings import refusal
from facturas.sources.containers import Item
from facturas.sources.formats import format_of, is_litter
from facturas.sources.limits import Budget, Refused


def files_in_zip(data: bytes, budget: Budget) -> Iterator[Item]:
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
