"""The cells of a spreadsheet that a person names."""

import os

from facturas.domain.content import Sheet
from facturas.domain.errors import FacturasError, cause_of
from facturas.inbox.access.paths import shown
from facturas.inbox.access.workspace import Workspace
from facturas.sources.limits import MEGABYTE, Refused


def sheets_at(workspace: Workspace, path: bytes) -> tuple[Sheet, ...]:
    from facturas.sources.percentages import with_whole_percentages
    from facturas.sources.spreadsheet import sheets_in

    if not os.path.isfile(path):
        raise FacturasError("{path} is not a file. Check its spelling.", path=shown(path))
    try:
        if os.path.getsize(path) > workspace.settings.max_file_mb * MEGABYTE:
            raise Refused("too_large", f"{workspace.settings.max_file_mb:g}")
        with open(path, "rb") as file:
            data = file.read()
        return with_whole_percentages(data, sheets_in(data))
    except OSError as error:
        raise FacturasError(
            "Cannot read {path}: {cause}.", path=shown(path), cause=cause_of(error)
        ) from error
    except Refused as refused:
        cause = workspace.wording.finding(refused.finding)
        raise FacturasError(
            "Cannot read {path}. {cause}", path=shown(path), cause=cause
        ) from refused
