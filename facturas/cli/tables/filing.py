"""A return's file: its draft, and then what was written."""

from facturas.cli.language import say
from facturas.cli.screen import line
from facturas.cli.tables.books import show_tax_return
from facturas.cli.tables.parts import ShownBy
from facturas.inbox.results.filing import ReturnFile


def show_return_file(result: ReturnFile) -> None:
    show_tax_return(result)
    line()
    line(say("Wrote {path}", path=result.path), "bold")
    line(result.design)
    for warning in result.warnings:
        line(say("Warning: {detail}", detail=warning.detail), "yellow")


SHOWN_BY: ShownBy = {ReturnFile: show_return_file}
