"""The arguments that several tools share."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from facturas.inbox.vocabulary import (
    FORMS,
    LISTS,
    MAX_LIMIT,
)

Path = Annotated[
    str,
    Field(description="A file inside the allowed folders. A relative path starts at the first."),
]
Part = Annotated[
    str | None, Field(description="One document of a file that holds several, as a row gives it.")
]
Folder = Annotated[
    str | None, Field(description="A folder inside the allowed folders. Default: all of them.")
]
Recursive = Annotated[bool, Field(description="Whether subfolders are included.")]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT, description="Rows in each list of the answer.")]
Show = Annotated[
    str | None,
    Field(description=f"List the documents behind one count, in listed: {', '.join(LISTS)}."),
]
Cursor = Annotated[str | None, Field(description="The next_cursor of the page before.")]
Own = Annotated[str, Field(description="Whose books: a NIF, or a registered client's name.")]
_HOW_LONG = Field(description="Concise lists no documents, brief a few, and detailed a page.")
Concise = Annotated[Literal["concise", "brief", "detailed"], _HOW_LONG]
Year = Annotated[int | None, Field(description="A whole year.")]
Month = Annotated[str | None, Field(description="Such as 2026-07.")]
Quarter = Annotated[str | None, Field(description="Such as 2026-Q3.")]
From = Annotated[str | None, Field(alias="from", description="The first day, as 2026-07-01.")]
To = Annotated[str | None, Field(description="The last day, included.")]
Day = Annotated[str | None, Field(description="A date, as 2026-07-03.")]
Status = Literal["ok", "needs_review", "not_an_invoice", "unreadable", "unsupported"]
if TYPE_CHECKING:
    FormName = str | int
else:  # the schema lists the table's forms, which a type checker cannot follow
    FormName = Literal[*FORMS, *map(int, FORMS)]
YEARLY = ", ".join(name for name, form in FORMS.items() if form.yearly)
