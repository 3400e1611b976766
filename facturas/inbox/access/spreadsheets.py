"""The cells of a spreadsheet that a person names."""

import os

from facturas.domain.content import Sheet
from facturas.domain.errors import FacturasError
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import Workspace
from facturas.sources.limits import MEGABYTE, Refused


def sheets_at(workspace: Workspace, path: bytes) -> tuple[Sheet, ...]:
    from facturas.sources.spreadsheet import sheets_in

    if not os.path.isfile(path):
        raise FacturasError(f"{shown(path)} is not a file. Check its spelling.")
    try:
        if os.path.getsize(path) > workspace.settings.max_file_mb * MEGABYTE:
            raise Refused("too_large", f"{workspace.settings.max_file_mb:g}")
        with open(path, "rb") as file:
            return sheets_in(file.read())
    except OSError as error:
        raise FacturasError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    except Refused as refused:
        cause = workspace.wording.finding(refused.finding)
        raise FacturasError(f"Cannot read {shown(path)}. {cause}") from refused
