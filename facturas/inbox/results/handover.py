"""The results of loading a client's subaccounts, and of exporting to an accounting program."""

from typing import Literal

from pydantic import Field

from facturas.books.handover.chart import Found
from facturas.inbox.results import Notice, Result
from facturas.inbox.results.upkeep import Exported

ProgramName = Literal["a3", "sage", "contasol", "holded"]


class WrittenFile(Result):
    path: str
    rows: int


class UsedAccount(Result):
    account: str
    name: str
    tax_id: str | None
    use: str
    found: Found


class ChangedSince(Result):
    path: str | None = Field(description="Null for one that is gone.")
    part: str | None = None
    invoice_number: str | None
    name: str
    kind: Literal["changed", "gone"]
    reason: str


class HandedOver(Exported):
    """`output_path` is the first of `files`, or what was asked for if nothing was written."""

    format: str
    own_tax_id: str
    files: list[WrittenFile]
    entries: int = Field(description="The balanced entries that were written.")
    debit: float
    credit: float
    input_vat: float = Field(description="Debited to the accounts of IVA borne.")
    output_vat: float = Field(description="Credited to those of IVA and recargo charged.")
    exported_before: int = Field(description="Left out with `new`, and else written again.")
    decision: int | None = Field(description="Undo it if the import fails. Null for a trial.")
    invented_accounts: list[UsedAccount] = Field(description="Not in the client's chart.")
    matched_accounts: list[UsedAccount] = Field(description="Hers, but not found by a tax id.")
    proposed_categories: int
    missing_categories: int
    excluded: list[Notice] = Field(
        description="Not in the files. Those to enter by hand are first."
    )
    changes: list[ChangedSince] = Field(description="Since they were exported. Mend these by hand.")
    notices: list[str] = Field(description="Tell the user each of them.")


class LoadedAccounts(Result):
    own_tax_id: str
    dry_run: bool
    decision: int | None = Field(description="Null if nothing was recorded.")
    account_digits: int
    accounts: int = Field(description="The subaccounts in the list.")
    with_tax_id: int
    new: int
    changed: int
    skipped_rows: int = Field(description="Groups, totals and titles.")
    notices: list[str]
