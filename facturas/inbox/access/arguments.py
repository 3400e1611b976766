"""Checks on the arguments that many calls share."""

import getpass
from contextlib import suppress
from datetime import date

from facturas.domain import taxid
from facturas.domain.errors import UsageError
from facturas.domain.periods import Period, parse_period
from facturas.inbox.access.paths import printable
from facturas.inbox.results.documents import TaxIdVerdict


def checked_text(name: str, text: str, longest: int = 500) -> str:
    if len(text) > longest:
        raise UsageError(f"{name} is over the limit of {longest} characters.")
    return printable(text)


def period_between(
    quarter: str | None, first: str | date | None, last: str | date | None
) -> Period:
    return parse_period(quarter, str(first or ""), str(last or ""))


def author(who: str | None) -> str:
    """Who the journal says did it: the given name, else the account's."""
    with suppress(OSError, KeyError):  # a service may run under an account with no name
        return checked_text("who", who or getpass.getuser(), 200)
    return "unknown"


def verdict_on(tax_id: str) -> TaxIdVerdict:
    tax_id = checked_text("tax_id", tax_id, 100)
    verdict = taxid.check_spanish(tax_id)
    if verdict.control:
        reason = f"The control character should be {verdict.control}, not {verdict.normalized[-1]}."
    elif verdict.kind:
        reason = "All its digits are zero: programs print this when they have no id."
    else:
        reason = "It is not shaped like a DNI (12345678Z), a NIE (Y1234567X) or a CIF (B12345674)."
        if taxid.is_valid(verdict.normalized):
            reason = "It is a well-formed foreign VAT number, not a Spanish tax id."
    return TaxIdVerdict(
        input=tax_id,
        normalized=verdict.normalized,
        valid=verdict.valid,
        kind=verdict.kind,
        reason=None if verdict.valid else reason,
    )


def own_id(tax_id: str) -> str:
    """A taxpayer's id, normalised. Raises unless it is a valid Spanish one."""
    verdict = verdict_on(tax_id)
    if not verdict.valid:
        raise UsageError(
            f"{verdict.input!r} is not a valid Spanish tax id. {verdict.reason}", "bad_tax_id"
        )
    return verdict.normalized
