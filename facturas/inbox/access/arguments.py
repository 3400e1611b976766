"""Checks on the arguments that many calls share."""

import getpass
from contextlib import suppress
from datetime import date

from facturas.domain import taxid
from facturas.domain.errors import Sentence, Term, UsageError
from facturas.domain.periods import Period, parse_period
from facturas.inbox.access.paths import printable
from facturas.inbox.results.documents import TaxIdVerdict
from facturas.inbox.wording import Wording


def checked_text(name: str, text: str, longest: int = 500) -> str:
    if len(text) > longest:
        raise UsageError(
            "{name} is over the limit of {longest} characters.", name=Term(name), longest=longest
        )
    return printable(text)


def period_between(
    quarter: str | None, first: str | date | None, last: str | date | None
) -> Period:
    return parse_period(quarter, str(first or ""), str(last or ""))


def author(who: str | None) -> str:
    """Who the journal says did it: the given name, else the account's."""
    with suppress(OSError, KeyError, ImportError):  # a service's account may have no name
        return checked_text("who", who or getpass.getuser(), 200)
    return "unknown"


def _fault(verdict: taxid.Verdict) -> Sentence:
    if verdict.control:
        return Sentence(
            "The control character should be {control}, not {last}.",
            control=verdict.control,
            last=verdict.normalized[-1],
        )
    if verdict.kind:
        return Sentence("All its digits are zero: programs print this when they have no id.")
    if taxid.is_valid(verdict.normalized):
        return Sentence("It is a well-formed foreign VAT number, not a Spanish tax id.")
    return Sentence(
        "It is not shaped like a DNI (12345678Z), a NIE (Y1234567X) or a CIF (B12345674)."
    )


def verdict_on(tax_id: str, wording: Wording) -> TaxIdVerdict:
    tax_id = checked_text("tax_id", tax_id, 100)
    verdict = taxid.check_spanish(tax_id)
    return TaxIdVerdict(
        input=tax_id,
        normalized=verdict.normalized,
        valid=verdict.valid,
        kind=verdict.kind,
        reason=None if verdict.valid else wording.sentence(_fault(verdict)),
    )


def own_id(tax_id: str) -> str:
    """A taxpayer's id, normalised. Raises unless it is a valid Spanish one."""
    typed = checked_text("tax_id", tax_id, 100)
    verdict = taxid.check_spanish(typed)
    if not verdict.valid:
        raise UsageError(
            "{typed!r} is not a valid Spanish tax id. {fault}",
            "bad_tax_id",
            typed=typed,
            fault=_fault(verdict),
        )
    return verdict.normalized
