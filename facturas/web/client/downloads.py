"""Every file that a client's books give. Each is first prepared, to say what it leaves out."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from starlette.responses import Response

from facturas.domain import taxid
from facturas.domain.errors import FacturasError, FieldError, NotFound, UsageError
from facturas.domain.periods import Period, Quarter, filing_periods
from facturas.inbox.client import returns, stated
from facturas.inbox.results.filing import ReturnFile
from facturas.inbox.results.upkeep import Exported
from facturas.inbox.vocabulary import FORMS
from facturas.web.client.frame import Done, Frame, Kept
from facturas.web.client.returns import PERIODIC, YEARLY
from facturas.web.pages import Screens, Visit, download, see
from facturas.web.when import When

# Writes into an empty folder, and gives the answer and the days that it covers.
Writer = Callable[[Frame, Path], tuple[Exported | ReturnFile, Period]]


@dataclass(frozen=True, slots=True)
class Prepared:
    kind: str
    period: Period
    result: Exported | ReturnFile
    files: list[tuple[str, bytes]]


_PREPARED: Kept[Prepared] = Kept(12)


def _rows(frame: Frame, folder: Path) -> tuple[Exported, Period]:
    form, when = frame.visit.form, frame.when
    path = folder / f"{frame.tax_id} {when}.{'csv' if form.get('format') == 'csv' else 'xlsx'}"
    by_rate = bool(form.get("by_rate"))
    return frame.visit.inbox.export(path, frame.tax_id, by_rate=by_rate, **when.query), when.period


def _ledger(frame: Frame, folder: Path) -> tuple[Exported, Period]:
    inbox, quarter, client = frame.visit.inbox, frame.when.quarter, frame.client
    if not client or not client.activity:
        raise FacturasError("The ledgers need the client's activity. Give it in its profile.")
    unified = frame.visit.form.get("format") == "unified"
    holder = "".join(c for c in client.name.upper() if c.isalnum() or c == " ")[:100]
    path = folder / f"{quarter.year}{frame.tax_id}{'T' if unified else 'C'}{holder}.xlsx"
    write = inbox.export_unified_ledger if unified else inbox.export_ledger
    result = write(path, frame.tax_id, str(quarter), anywhere=True)
    return result, Period(date(quarter.year, 1, 1), quarter.period.last)


def _aeat(frame: Frame, folder: Path) -> tuple[ReturnFile, Period]:
    """Even if it is not ready: the screen then says so, with all that the file itself lacks."""
    name, when = frame.visit.form.get("form", ""), frame.when
    path = folder / f"{frame.tax_id}-{when}.{name if name in FORMS else 'txt'}"
    result = frame.visit.inbox.export_return(
        path, name, frame.tax_id, force=True, anywhere=True, limit=1, **when.query
    )
    return result, when.period


def _accounting(frame: Frame, folder: Path) -> tuple[Exported, Period]:
    form, first = frame.visit.form, frame.visit.form.get("first_number", "").strip()
    if first and not (first.isdecimal() and len(first) < 10):
        raise FieldError("first_number", UsageError("Write a whole number."))
    result = frame.visit.inbox.export_accounting(
        folder,
        form.get("program", ""),
        frame.tax_id,
        new=bool(form.get("new")),
        trial=bool(form.get("trial")),
        first_number=int(first) if first else None,
        anywhere=True,
        **frame.when.query,
    )
    return result, frame.when.period


_WRITERS: dict[str, Writer] = {
    **dict.fromkeys(("xlsx", "csv"), _rows),
    **dict.fromkeys(("ledger", "unified"), _ledger),
    "aeat": _aeat,
    "accounting": _accounting,
}


def _prepared(frame: Frame, kind: str) -> Prepared:
    if kind not in _WRITERS:
        raise UsageError("{typed!r} is not one of the options.", typed=kind[:40])
    with tempfile.TemporaryDirectory() as name:
        result, period = _WRITERS[kind](frame, folder := Path(name))
        files = [(path.name, path.read_bytes()) for path in sorted(folder.iterdir())]
    return Prepared(kind, period, result, files)


def show(visit: Visit) -> Response:
    frame = Frame(visit, "downloads")
    quarter = Quarter.parse(frame.quarter)
    profile = frame.profile
    months = [m for m in filing_periods(quarter.year, True) if Quarter.of(m.first) == quarter]

    def periods(name: str) -> list[When]:
        if FORMS[name].yearly:
            return [frame.when.as_a("year")]
        return list(map(When, months if returns.is_by_month(profile, name) else [quarter.period]))

    return frame.render(
        "downloads",
        files=[
            (name, when)
            for name in (*PERIODIC, *YEARLY)
            for when in periods(name)
            if profile.files(name) and returns.has_file(name, when.period)
        ],
        is_person=taxid.is_person(frame.tax_id),
        programs=stated.PROGRAM_NAMES,
        accounting=frame.desk.ask_journal(stated.accounting_of),
    )


def prepare(visit: Visit) -> Response:
    frame = Frame(visit, "downloads")
    try:
        prepared = _prepared(frame, visit.form.get("format", ""))
    except FacturasError as error:
        return visit.refuse(error, show)
    return see(f"{frame.path}/{_PREPARED.put(frame.tax_id, prepared)}", **frame.when.query)


def report(visit: Visit) -> Response:
    frame = Frame(visit, f"downloads/{visit.part('id')}")
    prepared = _PREPARED.get(frame.tax_id, visit.part("id"))
    if not prepared:
        gone = Done(frame.say("download_gone"), tone="note")
        return frame.tell(gone, f"{frame.base}/downloads?{frame.when.span}={frame.when}")
    return frame.render("prepared", prepared=prepared, programs=stated.PROGRAM_NAMES)


def file(visit: Visit) -> Response:
    prepared = _PREPARED.get(Frame(visit).tax_id, visit.part("id"))
    if not prepared or visit.part("number") >= len(prepared.files):
        raise NotFound
    return download(*prepared.files[visit.part("number")])


def export(visit: Visit) -> Response:
    """The file at once, as release 1.0.0 gave it."""
    Quarter.parse(visit.query("quarter") or "")
    kind = visit.form.get("format", "")
    try:
        prepared = _prepared(Frame(visit), kind if kind in ("csv", "ledger") else "xlsx")
    except FacturasError as error:
        return visit.refuse(error, show)
    return download(*prepared.files[0])


def load_accounts(visit: Visit) -> Response:
    frame = Frame(visit, "downloads")
    try:
        with visit.upload("accounts") as path:
            loaded = visit.inbox.load_accounts(path, frame.tax_id)
    except FacturasError as error:
        return visit.refuse(error, show)
    counts = loaded.accounts, loaded.account_digits, loaded.with_tax_id, loaded.new, loaded.changed
    return frame.tell(Done(frame.say("accounts_loaded", *counts), loaded.notices, loaded.decision))


SCREENS: Screens = [
    ("GET", "/client/{tax_id}/downloads", show),
    ("POST", "/client/{tax_id}/downloads", prepare),
    ("GET", "/client/{tax_id}/downloads/{id}", report),
    ("GET", "/client/{tax_id}/downloads/{id}/{number:int}", file),
    ("POST", "/client/{tax_id}/export", export),
    ("POST", "/client/{tax_id}/accounts", load_accounts),
]
