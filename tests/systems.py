"""Marks for the tests that some system cannot run, each with its reason."""

import ctypes
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")

windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows: see tests/windows/run")


def linux_only(needs):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"needs Linux, for {needs}")


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows {reason}")


def not_under_wine(reason):
    return pytest.mark.skipif(WINE, reason=f"Wine {reason}")


stored_on_linux = not_on_windows("cannot name the folders of a home that was written on Linux")
needs_links = not_under_wine("makes no symbolic links")
