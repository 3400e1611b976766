"""The folders of this machine, for choosing one where there is no file dialog."""

import os
import string
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from facturas.domain.errors import UsageError, cause_of
from facturas.inbox.access.paths import resolved, shown

_MOST = 300


@dataclass(frozen=True, slots=True)
class Place:
    trail: list[tuple[str, str]]  # each folder down to this one, as its name and its path
    inside: list[tuple[str, str]]
    more: int  # the folders inside that are not listed
    starts: list[tuple[str, str]]  # her own folder, and where disks and shares are


def _named(path: Path) -> tuple[str, str]:
    return shown(os.fsencode(path.name or path)), shown(os.fsencode(path))


def place_at(typed: str | None) -> Place:
    path = Path(os.fsdecode(resolved(typed or Path.home())))
    try:
        with os.scandir(path) as found:
            names = [each.name for each in found if _is_listed(each)]
    except OSError as error:
        raise UsageError(
            "Cannot open {path}: {cause}.", path=_named(path)[1], cause=cause_of(error)
        ) from error
    disks = [f"{c}:\\" for c in string.ascii_uppercase] if os.name == "nt" else []
    starts = [Path.home(), *map(Path, disks or ["/Volumes", "/media", "/mnt", "/srv"])]
    return Place(
        trail=[_named(each) for each in (*reversed(path.parents), path)],
        inside=[_named(path / name) for name in sorted(names, key=str.casefold)[:_MOST]],
        more=max(0, len(names) - _MOST),
        starts=[_named(each) for each in starts if os.path.isdir(each)],
    )


def _is_listed(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir() and not entry.name.startswith((".", "$", "@"))
    return False
