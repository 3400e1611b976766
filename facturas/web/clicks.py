"""What a click on a word of the page puts in a field."""

import re
from datetime import date

from starlette.responses import JSONResponse, Response

from facturas.domain.money import rate_text
from facturas.inbox.settling import Wanted, value_at
from facturas.inbox.wording import Wording
from facturas.web.pages import Screens, Visit, spanish_day

_LONGEST = 200
_AMOUNTS = ("base", "vat", "surcharge", "irpf_amount", "other_amount", "total")
_WANTED: dict[str, Wanted] = {
    **dict.fromkeys((*_AMOUNTS, "original_base", "original_vat"), "amount"),
    **dict.fromkeys(("rate", "deductible", "irpf_share"), "percent"),
    **dict.fromkeys(("issue_date", "operation_date", "received", "paid"), "date"),
    **dict.fromkeys(("issuer_tax_id", "recipient_tax_id"), "tax_id"),
    "currency": "currency",
}
_CAPTION = re.compile(r"^.*:|^(?:[Nn]\.?[º°]\.?|#)|[,;.]$")


def filling(field: str, before: str, word: str, after: str, is_refund: bool) -> str:
    """Empty if the word holds nothing that the field could take."""
    if field.endswith("_name") or field == "why":
        return word
    wanted = _WANTED.get(field)
    value = value_at(before, word, after, wanted) if wanted else None
    if isinstance(value, date):
        return spanish_day(str(value))
    if isinstance(value, int) and wanted == "percent":
        return rate_text(value).replace(".", ",")
    if isinstance(value, int):
        if field == "irpf_amount":  # printed with a minus because it is taken off
            value = -abs(value) if is_refund else abs(value)
        return Wording("es").amount(value / 100)
    # A foreign id may have any shape.
    bare = _CAPTION.sub("", word) if wanted in (None, "tax_id") else ""
    return value or (bare if re.search(r"\d" if wanted else r"\w", bare) else "")


def clicked(visit: Visit) -> Response:
    field, before, word, after = (
        (visit.query(name) or "")[:_LONGEST] for name in ("field", "before", "word", "after")
    )
    field = field.partition(".")[0]
    value = filling(field, before, word, after, bool(visit.query("refund")))
    refusal = visit.wording.say("decide", f"no_{_WANTED.get(field, 'text')}", word)
    return JSONResponse({"value": value, "error": "" if value else refusal})


SCREENS: Screens = [("GET", "/review/word", clicked)]
