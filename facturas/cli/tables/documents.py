"""Documents as tables."""

from facturas.cli.screen import Names, footer, line, many, table
from facturas.cli.tables.parts import ShownBy, as_text, counts_text
from facturas.inbox.results import Result
from facturas.inbox.results.documents import Extraction, Hits, Scan, TaxIdVerdict


def show_scan(result: Scan) -> None:
    name = Names([result.folder + "/", *(row.path for row in result.documents)])
    line(
        f"{many(result.total_documents, 'document')}: {counts_text(result.counts.by_status) or 'none'}",
        "bold",
    )
    table(
        "",
        ["File", "Type", "Status", "Number", "Date", "Total"],
        [
            (name(r.path, r.part), r.type, r.status, r.invoice_number, r.issue_date, r.total)
            for r in result.documents
        ],
    )
    table(
        "Failed checks",
        ["File", "Check"],
        [(name(r.path, r.part), check) for r in result.documents for check in r.failed_checks],
    )
    if result.counts.unsupported:
        line(
            f"{result.counts.unsupported} files are of kinds that are not read. List them with --status unsupported."
        )
    footer(result.index, result.next_cursor)


def show_hits(result: Hits) -> None:
    name = Names(hit.path for hit in result.documents)
    table(
        "",
        ["File", "Number", "Date", "Issuer", "Total"],
        [
            (name(h.path, h.part), h.invoice_number, h.issue_date, h.issuer_name, h.total)
            for h in result.documents
        ],
    )
    if not result.documents:
        line("Nothing was found.")
    name.explain()
    footer(result.index, result.next_cursor)


def show_extraction(result: Extraction) -> None:
    line(
        f"{result.path}{f' ({result.part})' if result.part else ''}: {result.document_type}, {result.status}",
        "bold",
    )
    if invoice := result.invoice:
        fields = [
            (name, value)
            for name, value in invoice
            if value and name not in ("vat", "checks", "status")
        ]
        table(
            "",
            ["", ""],
            [
                (
                    n,
                    f"{v:,.2f}"
                    if isinstance(v, float)
                    else as_text(dict(v) if isinstance(v, Result) else v),
                )
                for n, v in fields
            ],
        )
        table(
            "",
            ["Rate", "Base", "Tax", "Recargo"],
            [(v.rate, v.base, v.amount, v.surcharge) for v in invoice.vat],
        )
        table(
            "",
            ["Check", "", "Detail"],
            [(c.id, "passed" if c.passed else "FAILED", c.detail) for c in invoice.checks],
        )
    table(
        "Evidence",
        ["Field", "Printed", "Page", "Box", "Clues", "Runner-up"],
        [
            (
                name,
                e.text or f"= {e.formula}",
                e.page,
                " ".join(f"{x:.0f}" for x in e.box or ()),
                ", ".join(f"{c} {w:+}" for c, w in e.clues.items()),
                e.runner_up,
            )
            for name, e in (result.evidence or {}).items()
        ],
    )
    table(
        "Options",
        ["Field", "Value", "Caption", "Where", "Score"],
        [
            (name, o.value, o.untrusted_caption, o.relation, o.score)
            for name, options in (result.options or {}).items()
            for o in options
        ],
    )
    for text in (*result.warnings, *(result.signals or ())):
        line(text)
    line()


def show_verdict(result: TaxIdVerdict) -> None:
    line(
        f"{result.normalized} is a valid {result.kind}."
        if result.valid
        else f"{result.normalized} is not valid. {result.reason}"
    )


SHOWN_BY: ShownBy = {
    Scan: show_scan,
    Hits: show_hits,
    Extraction: show_extraction,
    TaxIdVerdict: show_verdict,
}
