"""The result of writing a return's file."""

from pydantic import Field

from facturas.inbox.results import Result
from facturas.inbox.results.books import TaxReturn


class FileWarning(Result):
    code: str
    detail: str


class ReturnFile(TaxReturn):
    """The draft that was written. Its blockers include what only the file needs."""

    path: str
    design: str = Field(description="Which of AEAT's record designs the file follows.")
    warnings: list[FileWarning] = Field(description="Tell the user each of them.")
