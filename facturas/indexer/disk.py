"""What the disk says of a path: its real name, its stamp, its bytes."""

import hashlib
import os
import stat
import sys
import time
from dataclasses import dataclass

from facturas.indexer import presence
from facturas.indexer.opening import open_to_read
from facturas.indexer.presence import is_link
from facturas.indexer.settings import Settings
from facturas.sources.formats import FORMATS, Format, format_of, is_bank_statement
from facturas.sources.limits import MEGABYTE
from facturas.store.files import Noticed
from facturas.store.scope import is_within

QUIET = 0.3  # seconds without a change before a file is read
_IN_THE_CLOUD = ":cloud"
UNOPENABLE = (
    "unopenable"  # the cause, and the stamp, of what is listed but is not found by its name
)
# Windows: offline, recall on open, recall on data access. macOS: dataless.
_RECALL_ATTRIBUTES, _DATALESS_FLAG = 0x1000 | 0x40000 | 0x400000, 0x40000000
_REMOTE = (
    "nfs",
    "cifs",
    "smb",
    "afp",
    "webdav",
    "davfs",
    "9p",
    "ceph",
    "gluster",
    "vboxsf",
    "virtiofs",
    "drvfs",
    "fuse.",
    "macfuse",
)


def real_path(path: str | os.PathLike[str]) -> bytes:
    """The one spelling of a path. On Windows this also turns a mapped drive into its UNC name."""
    real = os.fsencode(os.path.realpath(os.path.expanduser(path)))
    if sys.platform == "darwin" and os.path.exists(real):  # realpath keeps the case as typed
        import fcntl

        descriptor = os.open(real, os.O_EVTONLY)
        try:
            real = fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")
        finally:
            os.close(descriptor)
    return real


def is_local(folder: bytes) -> bool:
    """Whether file events can be trusted there: a share tells nobody of other machines' writes."""
    import psutil

    mounts = [
        m for m in psutil.disk_partitions(all=True) if is_within(folder, os.fsencode(m.mountpoint))
    ]
    if not mounts:  # a UNC name
        return False
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint))
    return not mount.fstype.lower().startswith(_REMOTE) and "remote" not in mount.opts.split(",")


def leads_elsewhere(link: bytes) -> bool:
    """A link into its own folder hides no file, and one to a folder above it is only a way back."""
    target, folder = os.path.realpath(link), os.path.dirname(link)
    return not is_within(target, folder) and not is_within(folder, target)


def is_placeholder(status: os.stat_result) -> bool:
    """A cloud file with no bytes here. Opening it would download it, or hang."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & _RECALL_ATTRIBUTES or flags & _DATALESS_FLAG)


def stamp_of(status: os.stat_result) -> str:
    # On Windows ctime is the time of creation, and a listing may give another than stat does.
    changed = 0 if sys.platform == "win32" else status.st_ctime_ns
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{changed}"
    return stamp + _IN_THE_CLOUD if sys.platform != "linux" and is_placeholder(status) else stamp


def noticed(path: bytes, status: os.stat_result) -> Noticed:
    changed = min(max(status.st_mtime, status.st_ctime), time.time())
    return Noticed(path, stamp_of(status), status.st_mtime, changed + QUIET)


def look(path: bytes) -> Noticed | None:
    """None if neither a file nor a link to elsewhere is there. Any other error is raised: it does
    not mean deleted."""
    try:
        status = presence.status_of(path)
    except presence.NOT_FOUND:
        now = time.time()
        return Noticed(path, UNOPENABLE, now, now) if presence.is_listed(path) else None
    listed = leads_elsewhere(path) if is_link(status) else stat.S_ISREG(status.st_mode)
    return noticed(path, status) if listed else None


@dataclass(frozen=True, slots=True)
class Loaded:
    """A file's bytes, or the cause for which there are none. Either way it has a content id."""

    id: str
    format: Format
    data: bytes = b""
    cause: tuple[str, ...] = ()


def without_bytes(path: bytes, *cause: str) -> Loaded:
    return Loaded(
        f"{hashlib.sha256(path).hexdigest()}:{':'.join(cause)}", "unsupported", cause=cause
    )


def load(path: bytes, settings: Settings) -> Loaded:
    """Raises OSError if the file cannot be read just now."""
    format, limit = format_of(os.fsdecode(path)), int(settings.max_file_mb * MEGABYTE)
    try:
        status = presence.status_of(path)
    except FileNotFoundError:
        if presence.is_listed(path):
            return without_bytes(path, UNOPENABLE)
        raise
    if is_link(status):
        return without_bytes(path, "link")
    if is_placeholder(status):
        return without_bytes(path, "not_available")
    with open_to_read(path) as file:
        size = os.fstat(file.fileno()).st_size
        data = file.read(min(size, MEGABYTE) if size > limit else size)
    if format == "unsupported" and is_bank_statement(data):
        format = "bank"
    if size > limit:  # hash only its size and its beginning, enough to recognise it after a move
        cause = (
            ("unsupported",)
            if not FORMATS[format].is_supported
            else ("too_large", f"{settings.max_file_mb:g}")
        )
        return Loaded(
            f"{hashlib.sha256(b'%d %b' % (size, data)).hexdigest()}:{':'.join(cause)}",
            format,
            cause=cause,
        )
    id = f"{hashlib.sha256(data).hexdigest()}:{format}"
    return (
        Loaded(id, format, cause=("unsupported",))
        if format == "unsupported"
        else Loaded(id, format, data)
    )


def cause_of(error: OSError) -> tuple[str, ...]:
    if isinstance(error, PermissionError):
        return ("no_permission",)
    return "cannot_open", error.strerror or type(error).__name__
