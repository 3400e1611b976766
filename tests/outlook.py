"""Writes Outlook's MSG, by [MS-OXMSG] and [MS-CFB], as no library under a free licence does."""

import struct
from dataclasses import dataclass, field

_END, _FREE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
_SECTOR, _SMALL, _CUTOFF = 512, 64, 4096


@dataclass
class Msg:
    """An attachment is bytes, another `Msg`, or its properties by their ids."""

    attachments: dict = field(default_factory=dict)
    body: str = "Le adjunto la factura."
    html: bytes | None = None

    def storage(self, forwarded=False):
        count = len(self.attachments)
        header = bytes(8) + struct.pack("<4I", 0, count, 0, count) + bytes(0 if forwarded else 8)
        found = _properties(header, {0x1A: "IPM.Note", 0x1000: self.body, 0x1013: self.html})
        for index, (name, content) in enumerate(self.attachments.items()):
            own = content if isinstance(content, dict) else {0x3701: content}
            if isinstance(content, Msg):
                own = {0x3705: 5, 0x3707: None, 0x3001: name}
            held = _properties(bytes(8), {0x3705: 1, 0x3707: name} | own)
            if isinstance(content, Msg):
                held["__substg1.0_3701000D"] = content.storage(forwarded=True)
            found[f"__attach_version1.0_#{index:08X}"] = held
        return found

    def saved(self):
        return compound_file(self.storage())


def _properties(header, values):
    streams = {}
    for id, value in values.items():
        if isinstance(value, int):
            header += struct.pack("<HHIQ", 3, id, 6, value)
        elif value is not None:
            kind, data = (
                (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            )
            streams[f"__substg1.0_{id:04X}{kind:04X}"] = data
            header += struct.pack("<HHIQ", kind, id, 6, len(data))
    return streams | {"__properties_version1.0": header}


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.table = size, b"", []

    def add(self, data):
        first, count = len(self.table), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.table += [*range(first + 1, first + count), _END][:count]
        return first if count else _END

    def packed_table(self):
        entries = self.table + [_FREE] * (-len(self.table) % 128)
        return struct.pack(f"<{len(entries)}I", *entries)


def compound_file(root):
    """From a dict of streams, which are bytes, and storages, which are such dicts."""
    large, small, entries = _Sectors(_SECTOR), _Sectors(_SMALL), []

    def add(name, content):
        entries.append(
            entry := {"name": name, "right": _FREE, "child": _FREE, "start": 0, "size": 0}
        )
        index, entry["kind"] = len(entries) - 1, 1 if isinstance(content, dict) else 2
        if isinstance(content, dict):
            for each in sorted(content, key=lambda n: (len(n), n.upper()), reverse=True):
                child = add(each, content[each])
                entries[child]["right"], entry["child"] = entry["child"], child
        else:
            entry["start"] = (small if len(content) < _CUTOFF else large).add(content)
            entry["size"] = len(content)
        return index

    add("Root Entry", root)
    entries[0] |= {"kind": 5, "start": large.add(small.data), "size": len(small.data)}
    small_table = large.add(small.packed_table())
    directory = large.add(b"".join(map(_entry, entries)))
    tables = range(len(large.table), len(large.table) + len(large.table) // 127 + 1)
    large.table += [_TABLE] * len(tables)
    header = (
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack("<5H6x", 62, 3, 0xFFFE, 9, 6)
    )
    small_count = len(small.packed_table()) // _SECTOR
    header += struct.pack(
        "<9I", 0, len(tables), directory, 0, _CUTOFF, small_table, small_count, _END, 0
    )
    header += struct.pack("<109I", *tables, *[_FREE] * (109 - len(tables)))
    return header + large.data + large.packed_table()


def _entry(entry):
    name = entry["name"].encode("utf-16-le") + b"\0\0"
    links = entry["kind"], 1, _FREE, entry["right"], entry["child"]
    return struct.pack("<64sHBB3I36xIQ", name, len(name), *links, entry["start"], entry["size"])
