"""Opening one of the user's files, without getting in her way."""

import os
import sys
from typing import BinaryIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _GENERIC_READ, _SHARE_ALL, _OPEN_EXISTING = 0x80000000, 0x7, 3
    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.restype = wintypes.HANDLE
    _create_file.argtypes = (
        *(wintypes.LPCWSTR, wintypes.DWORD, wintypes.DWORD, wintypes.LPVOID),
        *(wintypes.DWORD, wintypes.DWORD, wintypes.HANDLE),
    )

    def _descriptor(path: str, flags: int) -> int:
        # A file that Python has opened cannot be renamed or deleted until it is closed.
        handle = _create_file(path, _GENERIC_READ, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, flags)

else:

    def _descriptor(path: str, flags: int) -> int:
        # The path may have become a link or a pipe since it was listed.
        return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def open_to_read(path: bytes) -> BinaryIO:
    return open(os.fsdecode(path), "rb", opener=_descriptor)
