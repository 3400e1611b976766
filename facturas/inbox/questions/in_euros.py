"""How an invoice in another currency came to its euros, or why it has none yet."""

from collections.abc import Sequence

from facturas.books.entry import Entry
from facturas.books.exchange import Conversion
from facturas.books.posting import findings_in
from facturas.inbox.results import euros
from facturas.inbox.results.exchange import InEuros
from facturas.inbox.wording import Wording


def in_euros(entries: Sequence[Entry], wording: Wording) -> InEuros | None:
    """For one document's entries. None if it is in euros, or has not been converted."""
    if not (entry := next((each for each in entries if each.conversion), None)):
        return None
    currency, source, rate, day = Conversion.parse(entry.conversion)
    if not source:
        return None
    lines = entry.lines[1:] if entry.substitutes == "stated" else entry.lines
    total = wording.amount((entry.total or 0) / 100)
    shown_rate = rate.replace(".", ",") if wording.language == "es" else rate
    return InEuros(
        source=source,
        exchange_rate=float(rate),
        rate_date=day or None,
        base_amount=sum(line.base for line in lines) / 100,
        vat_total=sum(line.vat for line in lines if not line.self_assessed) / 100,
        total=euros(entry.total),
        formula=wording.say("converted", source, total, currency, shown_rate, day),
    )


def exchange_notices(entries: Sequence[Entry], wording: Wording) -> list[str]:
    if converted := in_euros(entries, wording):
        return [converted.formula]
    waiting = [entry for entry in entries if entry.code == "currency"]
    return [wording.findings(findings_in(entry.findings)) for entry in waiting[:1]]
