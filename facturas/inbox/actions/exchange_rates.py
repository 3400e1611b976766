"""Taking a newer file of the ECB's rates into the home."""

import hashlib
from datetime import date
from pathlib import Path

from facturas.domain.errors import FacturasError, UsageError, cause_of
from facturas.store import replacing
from facturas.store.exchange_rates import table_in
from facturas.store.home import Home


def add_rates(home: Home, path: Path) -> date:
    """Returns its last day. Earlier files stay, since this one may hold a single day."""
    ending = path.suffix.lower()
    if ending not in (".zip", ".csv") or not (table := table_in(path)):
        raise UsageError(
            "This is not the ECB's file of rates, or another program has saved it again. "
            "Download eurofxref-hist.zip from the ECB, and choose it as it is."
        )
    data = path.read_bytes()
    name = f"eurofxref-{table.last_day}-{hashlib.sha256(data).hexdigest()[:8]}"
    try:
        (unfinished := home.path / f"{name}.part").write_bytes(data)
        replacing.replace(unfinished, home.path / f"{name}{ending}")
    except OSError as error:
        raise FacturasError(
            "The rates could not be saved: {cause}.", cause=cause_of(error)
        ) from error
    return table.last_day
