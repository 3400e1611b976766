"""Whether a path is there. Only the listing of its folder proves that it is not.

"No such file" proves nothing: a lost share says so too, and so does Windows of a path that is too
long, or of a name that it cannot take.
"""

import os
import re
import stat
import sys
from contextlib import suppress

NOT_FOUND = (FileNotFoundError, NotADirectoryError)
_JUNCTION = 0xA0000003
_LONGEST_PATH = 259  # on Windows, unless long paths have been switched on
_FORBIDDEN = re.compile(rb'[\0-\x1f<>:"|?*]')


def is_misnamed(path: bytes) -> bool:
    """Whether Windows would refuse this name, or open something else by it.

    It drops a final dot or space, takes `aux` for a device, and `a:b` for a hidden stream of `a`.
    """
    if sys.platform != "win32":
        return False
    name = os.path.basename(path)
    return bool(_FORBIDDEN.search(name)) or os.path.basename(os.path.abspath(path)) != name


def status_of(path: bytes) -> os.stat_result:
    if is_misnamed(path):
        raise FileNotFoundError(path)
    return os.lstat(path)


def status_of_entry(entry: "os.DirEntry[bytes]") -> os.stat_result:
    """Windows answers from the listing, which is quick, but does not show that the name opens."""
    if sys.platform == "win32" and (len(entry.path) > _LONGEST_PATH or is_misnamed(entry.path)):
        return status_of(entry.path)
    return entry.stat(follow_symlinks=False)


def names_in(folder: bytes) -> set[bytes] | None:
    """There are none in a folder that is gone. None if there is no telling."""
    try:
        return None if is_misnamed(folder) else set(os.listdir(folder))
    except NOT_FOUND:
        return set() if is_a_folder(folder) is False else None
    except OSError:
        return None


def is_listed(path: bytes) -> bool | None:
    """None if there is no telling."""
    folder, name = os.path.split(path)
    names = names_in(folder) if name else None
    return None if names is None else name in names


def is_a_folder(path: bytes) -> bool | None:
    """Of one that did not open: whether it is still there. None if there is no telling."""
    with suppress(OSError):
        status = status_of(path)
        return stat.S_ISDIR(status.st_mode) and not is_link(status)
    return is_listed(path)


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION
