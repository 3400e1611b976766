"""A payslip as a person's decisions leave it, and which of a taxpayer's payslips count."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from facturas.books.entry import Entry
from facturas.domain.invoice import Payslip

# The notes of one that does not count. It stays a paper, since it is in no list of invoices.
EXCLUDED = "excluded"
MISFILED = "misfiled"  # it names another employer than the folder's client: its `counterparty`


def counting(slips: Iterable[Entry]) -> list[Entry]:
    """Whoever keeps books may be someone else's employee too."""
    return [
        slip
        for slip in slips
        if slip.counterparty != slip.taxpayer and not (slip.has(EXCLUDED) or slip.has(MISFILED))
    ]


def misfiled(slips: Iterable[Entry]) -> list[Entry]:
    return [slip for slip in slips if slip.has(MISFILED) and not slip.has(EXCLUDED)]


def corrected(read: Payslip | None, typed: Mapping[str, Any]) -> Payslip | None:
    """With the fields that were typed. It has amounts only if it `lacks` nothing."""
    if not typed:
        return read
    slip = _with_fields(read, typed)
    return replace(slip, gross=0, withheld=0, net=0) if lacks(read, typed) else slip


def lacks(read: Payslip | None, typed: Mapping[str, Any]) -> list[str]:
    """The fields that are unknown, or that do not fit the others."""
    slip = _with_fields(read, typed)
    has_withholding = "irpf_amount" in typed or bool(read and read.gross)
    sound = {
        "issuer_tax_id": slip.employer,
        "recipient_tax_id": slip.employee and slip.employee != slip.employer,
        "operation_date": slip.day,
        "base_amount": slip.gross > 0,
        "irpf_amount": has_withholding and (slip.gross <= 0 or 0 <= slip.withheld < slip.gross),
        "total": not slip.net or 0 < slip.net <= slip.gross - slip.withheld,
    }
    return [name for name, is_sound in sound.items() if not is_sound]


def _with_fields(read: Payslip | None, typed: Mapping[str, Any]) -> Payslip:
    slip = read or Payslip(None, "", None, None)
    gross = typed.get("base_amount", slip.gross) or 0
    withheld = typed.get("irpf_amount", slip.withheld) or 0
    # Social security is what the net pay leaves, so the old net would make up a figure for it.
    net = slip.net if (gross, withheld) == (slip.gross, slip.withheld) else 0
    # It may be issued in the month after the one that it pays.
    day = typed.get("operation_date") or (None if slip.day else typed.get("issue_date"))
    return Payslip(
        typed.get("issuer_tax_id", slip.employer),
        typed.get("recipient_tax_id", slip.employee) or "",
        typed.get("recipient_name", slip.name),
        date.fromisoformat(day).replace(day=1) if day else slip.day,
        gross,
        withheld,
        typed.get("total", net) or 0,
    )
