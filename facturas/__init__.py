"""Reads a Spanish bookkeeper's invoice folders once, and answers IVA questions at once.

What this module exports is offered and kept. Everything else in the package is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from facturas.domain.errors import FacturasError, UsageError

if TYPE_CHECKING:
    from facturas.inbox.api import Inbox, read

__version__ = "1.1.0"
__all__ = ["FacturasError", "Inbox", "UsageError", "__version__", "read"]


def __getattr__(name: str) -> Any:
    # On first use, since every worker process imports this package and needs none of it.
    if name in __all__:
        return getattr(import_module("facturas.inbox.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
