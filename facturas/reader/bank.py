"""A Norma 43 statement as a document. It is never an invoice, even if it is damaged."""

from facturas.domain.bank import REFUSED
from facturas.domain.content import Member
from facturas.domain.invoice import Invoice, Reading


def bank_reading(member: Member) -> Reading | None:
    """It is dated on its last day, and its operation date is its first."""
    if member.problem and member.problem.says.startswith(REFUSED):
        return Reading(type="bank_statement", problem=member.problem)
    if not member.accounts:
        return None
    days = Invoice(
        issue_date=max(account.last for account in member.accounts),
        operation_date=min(account.first for account in member.accounts),
    )
    return Reading(type="bank_statement", confidence=1.0, signals=("Norma 43",), invoice=days)
