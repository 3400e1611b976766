"""An entry with no file: where it lies, and of which kind it is. `entering` makes it.

It is a fact of the journal. The index holds it under the path `entered/TAX ID/NAME`, which is
relative, so that no folder holds it and no sweep or `forget` can take it away.
"""

import os
import re
from dataclasses import replace

from facturas.books.facts import Fact
from facturas.domain.invoice import Invoice, Payslip

KIND = "entry"
ROOT = b"entered"
_START = ROOT + os.sep.encode()
_TYPED_PATH = re.compile(r"(?:^|[/\\])entered[/\\]([A-Z0-9]{9})[/\\]([\w-]+)$", re.ASCII)
# The costs that have no invoice, each with its category unless another is given.
COSTS = {"social_security": "social_security", "depreciation": "depreciation", "expense": ""}


def folder_of(taxpayer: str) -> bytes:
    return _START + taxpayer.encode()


def path_of(fact: Fact) -> bytes:
    return os.path.join(folder_of(fact.taxpayer), fact.name.encode())


def is_entered(path: bytes) -> bool:
    return path.startswith(_START)


def owner_and_name(path: bytes) -> tuple[str, str]:
    taxpayer, _, name = path.removeprefix(_START).decode().partition(os.sep)
    return taxpayer, name


def is_cost(path: bytes, type: str) -> bool:
    """Whether a document of this type was entered as one of `COSTS`."""
    return type == "other" and is_entered(path) and owner_and_name(path)[1].split("-")[3] in COSTS


def path_typed(text: str) -> bytes | None:
    """The entry that a path names. The command line may have put a folder before it."""
    found = _TYPED_PATH.search(text)
    return os.path.join(folder_of(found[1]), found[2].encode()) if found else None


def folders_of(fact: Fact) -> list[bytes]:
    return [bytes.fromhex(folder) for folder in fact.value["folders"]]


def is_takings(taxpayer: str, invoice: Invoice) -> bool:
    """A sale with no number and no buyer."""
    named = invoice.number or invoice.recipient_tax_id or invoice.recipient_name
    return invoice.issuer_tax_id == taxpayer and not named


def with_payslip(taxpayer: str, payroll: Invoice) -> Invoice:
    """Entered payroll as a payslip. It is made from the fields, so a correction reaches it."""
    gross, day = payroll.base or 0, payroll.issue_date
    employee, name = payroll.recipient_tax_id or "", payroll.recipient_name
    month = day and day.replace(day=1)
    slip = Payslip(taxpayer, employee, name, month, gross, payroll.irpf, payroll.total or 0)
    return replace(payroll, payslip=slip)
