"""A client's quarter."""

import tempfile
from pathlib import Path

from starlette.responses import Response

from facturas.domain.errors import FacturasError
from facturas.domain.periods import Quarter
from facturas.inbox.vocabulary import FORMS, own_id
from facturas.web.chart import chart_of
from facturas.web.pages import Screens, Visit, download, see

_CHART_QUARTERS = 6


def _neighbours(quarter: Quarter) -> dict[str, str]:
    return {
        "quarter": str(quarter),
        "earlier": str(quarter.plus(-1)),
        "later": str(quarter.plus(1)),
    }


def quarter(visit: Visit, problem: str | None = None) -> Response:
    inbox, tax_id, box = visit.inbox, own_id(visit.part("tax_id")), visit.query("box")
    revision = visit.review.revision()
    client, usual = visit.review.client_and_quarter(tax_id)
    wanted = Quarter.parse(visit.query("quarter") or str(usual))
    show, cursor = visit.query("show"), visit.query("cursor")
    summary = inbox.vat_summary(tax_id, str(wanted), cursor=None if box or show else cursor)
    behind = inbox.vat_summary(tax_id, str(wanted), cursor=cursor, show=show) if show else None
    draft = None
    if wanted.year >= FORMS["303"].first_year:
        draft = inbox.tax_return("303", tax_id, str(wanted), limit=1)
        if not draft.boxes:  # its scheme rules out the 303
            draft = inbox.tax_return("309", tax_id, str(wanted), limit=1)
        if box:
            after = None if show else cursor
            draft = inbox.tax_return(
                draft.form, tax_id, str(wanted), box=box, limit=50, cursor=after
            )
    history = visit.review.quarterly_results(
        tax_id, wanted.plus(1 - _CHART_QUARTERS), wanted.plus(-1)
    )
    accrued = summary.repercutido.vat_amount + summary.repercutido.surcharge_amount
    deducted = summary.soportado.vat_amount + summary.prorrata_adjustment
    return visit.render(
        "quarter",
        409 if problem else 200,
        tax_id=tax_id,
        client=client,
        summary=summary,
        behind=behind,
        draft=draft,
        form_rows=FORMS[draft.form].rows if draft else (),
        box=box,
        queue=inbox.review_queue(tax_id, str(wanted), limit=20),
        chart=chart_of([*history, (str(wanted), accrued, deducted, summary.net_vat)]),
        revision=revision,
        problem=problem,
        **_neighbours(wanted),
    )


def close(visit: Visit) -> Response:
    tax_id, wanted = own_id(visit.part("tax_id")), visit.query("quarter") or ""
    reopening = visit.form.get("action") == "reopen"
    try:
        (visit.inbox.reopen_quarter if reopening else visit.inbox.close_quarter)(tax_id, wanted)
    except FacturasError:
        return quarter(
            visit, visit.wording.say("page", "cannot_reopen" if reopening else "cannot_close")
        )
    return see(f"/client/{tax_id}", quarter=wanted)


def export(visit: Visit) -> Response:
    tax_id, wanted = own_id(visit.part("tax_id")), Quarter.parse(visit.query("quarter") or "")
    kind = visit.form.get("format")
    client, _ = visit.review.client_and_quarter(tax_id)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.csv" if kind == "csv" else "export.xlsx")
        if kind != "ledger":
            visit.inbox.export(path, tax_id, str(wanted))
            return download(f"{tax_id} {wanted}{path.suffix}", path.read_bytes())
        if not client or not client.activity:
            return quarter(visit, visit.wording.say("page", "needs_activity"))
        visit.inbox.export_ledger(path, tax_id, str(wanted), anywhere=True)
        holder = "".join(c for c in client.name.upper() if c.isalnum() or c == " ")
        return download(f"{wanted.year}{tax_id}C{holder}.xlsx", path.read_bytes())


SCREENS: Screens = [
    ("GET", "/client/{tax_id}", quarter),
    ("POST", "/client/{tax_id}/close", close),
    ("POST", "/client/{tax_id}/export", export),
]
