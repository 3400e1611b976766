"""The command line: a thin face over the inbox."""

# ruff: noqa: E402

import gc
import sys

# Neither the imports nor an answer's thousands of records leave cycles, so collections are wasted.
gc.set_threshold(50_000)

from facturas.cli import (
    books,
    clients,
    decisions,
    documents,
    entries,
    filing,
    index,
    missing,
    running,
    setup,
    spending,
)
from facturas.cli.options import Commands

gc.freeze()  # or leaving would go through all that was imported once more

main = Commands(
    help="Reads a bookkeeper's invoice folders once, and answers IVA questions at once.",
    commands=[
        *index.COMMANDS,
        *documents.COMMANDS,
        *books.COMMANDS,
        *spending.COMMANDS,
        *missing.COMMANDS,
        *decisions.COMMANDS,
        *entries.COMMANDS,
        *clients.COMMANDS,
        *filing.COMMANDS,
        *running.COMMANDS,
        *setup.COMMANDS,
    ],
)


def serve_main() -> None:
    """`facturas-inbox-mcp FOLDER...`, the name that existing MCP settings use."""
    main(["serve", *sys.argv[1:]], prog_name="facturas")
