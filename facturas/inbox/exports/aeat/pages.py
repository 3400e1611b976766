"""The returns that are pages of boxes, such as the 303. All that is one form's own is in its layout."""

from collections.abc import Mapping

from facturas.books.cash_basis import is_under_the_scheme
from facturas.domain.errors import FacturasError
from facturas.domain.periods import is_month
from facturas.inbox.exports.aeat.contents import Contents, period_code
from facturas.inbox.exports.aeat.records import Line

_TO_PAY, _DEBITED, _NIL, _REFUND, _REFUND_ABROAD = "I", "U", "N", "D", "X"
_YES, _NO, _NOT_ASKED = "1", "2", "0"


def lines(contents: Contents) -> list[Line]:
    layout, boxes = contents.layout, _boxes(contents)
    values = {**boxes, **contents.filer(), **_payment(contents, boxes)}
    if layout.has("exempt_from_390"):
        values |= _iva_marks(contents, boxes)
    return [Line(page, values, f"modelo {layout.form}") for page in layout.records]


def joined(contents: Contents, pages: list[str]) -> str:
    """AUX is for a software firm's version and tax id, and may be left blank."""
    tag = f"T{contents.layout.form}0{contents.year}{period_code(contents.period)}0000"
    return f"<{tag}><AUX>{' ' * 300}</AUX>{''.join(pages)}</{tag}>"


def _boxes(contents: Contents) -> dict[str, int]:
    layout, drafted = contents.layout, contents.draft.counts | contents.draft.boxes
    placed = (box for box in drafted if layout.has(box) or box in layout.not_written)
    if lost := [box for box in sorted(drafted.keys() - set(placed)) if drafted[box]]:
        raise FacturasError(
            "No file was written: the design of modelo {form} for {year}, as far as we cover "
            "it, has no place for box {lost}.",
            form=layout.form,
            year=layout.year,
            lost=", ".join(lost),
        )
    return {box: drafted.get(other, 0) for box, other in layout.same_as.items()} | drafted


def _payment(contents: Contents, boxes: Mapping[str, int]) -> dict[str, int | str]:
    """The kind of return, and the account if money moves through one."""
    layout, iban = contents.layout, contents.profile.iban or ""
    if (result := boxes.get(layout.result, 0)) == 0:
        return {"kind": _NIL}
    if result > 0 and not contents.profile.direct_debit:
        return {"kind": _TO_PAY}
    if result < 0 and not boxes.get(layout.refund):
        at_year_end = contents.period.last.month == 12 and layout.negative_at_year_end
        return {"kind": at_year_end or layout.negative}
    if not iban:
        contents.lacks("iban", contents.profile_command)
    if result > 0:
        return {"kind": _DEBITED, "iban": iban}
    if iban and not iban.startswith("ES"):
        contents.lacks("refund_abroad")
        return {"kind": _REFUND_ABROAD, "iban": iban}
    return {"kind": _REFUND, "iban": iban, "refund_account": 1}


def _iva_marks(contents: Contents, boxes: Mapping[str, int]) -> dict[str, str]:
    profile, period = contents.profile, contents.period
    sides = {entry.side for entry, _ in contents.draft.shares if is_under_the_scheme(entry)}
    answers = {
        "redeme": profile.redeme,
        "sii": profile.sii,
        "cash_basis": profile.cash_basis or "issued" in sides or boxes.get("62"),
        "buys_on_cash_basis": "received" in sides or (boxes.get("74") and not profile.cash_basis),
    }
    marks = {name: _YES if answer else _NO for name, answer in answers.items()}
    marks["fuel_depot"] = _NO if is_month(period) and period.last.month > 1 else _NOT_ASKED
    marks["has_turnover"] = marks["exempt_from_390"] = _NOT_ASKED
    if period.last.month == 12:
        if not_filed := profile.exempt_from_390 or profile.sii:
            contents.lacks("last_303_pages")
        marks["exempt_from_390"] = _YES if not_filed else _NO
    is_idle = not contents.draft.shares and not boxes.get("27") and not boxes.get("45")
    return marks | {"no_activity": "X" * (is_idle and not boxes.get("71"))}
