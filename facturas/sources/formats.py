"""Which files are read, by their endings, and which names are litter."""

from typing import Literal

Format = Literal["pdf", "text", "xml", "picture", "zip", "mail", "sheet", "unsupported"]

_BY_ENDING: dict[str, Format] = {
    "pdf": "pdf",
    "txt": "text",
    "xml": "xml",
    "xsig": "xml",
    "jpg": "picture",
    "jpeg": "picture",
    "png": "picture",
    "tif": "picture",
    "tiff": "picture",
    "webp": "picture",
    "bmp": "picture",
    "zip": "zip",
    "eml": "mail",
    "csv": "sheet",  # never read, but our own exports are told from other people's
    "xlsx": "sheet",
}
# What file servers, sync clients and editors leave beside the real files.
_LITTER = frozenset(
    {b"@eadir", b"#recycle", b"#snapshot", b"@recycle", b"$recycle.bin", b"__macosx", b".ds_store"}
    | {b"system volume information", b".stversions", b".stfolder", b".trashes", b".snapshot"}
    | {b"thumbs.db", b"desktop.ini", b".git", b".dropbox", b".dropbox.cache", b".facturas"}
)
_LITTER_STARTS = (b"._", b"~$", b".~lock.", b".trash-", b".syncthing.", b".facturas-")
_UNFINISHED_ENDS = (b".crdownload", b".part", b".partial", b".tmp", b".swp")


def format_of(name: str) -> Format:
    return _BY_ENDING.get(name.rpartition(".")[2].strip().lower(), "unsupported")


def is_litter(name: bytes) -> bool:
    name = name.lower()
    return name in _LITTER or name.startswith(_LITTER_STARTS) or name.endswith(_UNFINISHED_ENDS)
