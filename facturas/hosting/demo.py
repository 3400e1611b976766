"""The demo inbox, on a throw-away copy."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from facturas.inbox.api import Inbox
from facturas.store.home import shipped

TAX_ID, NAME, QUARTER = "B87654323", "Estudio Ficticio Almendro, S.L.", "2026-Q3"


@contextmanager
def demo_inbox() -> Iterator[Inbox]:
    with tempfile.TemporaryDirectory(prefix="facturas-demo-", ignore_cleanup_errors=True) as place:
        folder = shutil.copytree(shipped("examples") / "inbox", Path(place) / "inbox")
        inbox = Inbox([folder], Path(place) / "home")
        inbox.add_client(TAX_ID, NAME, [folder], "A05411")
        yield inbox
