"""Documents as tables."""

import os

from facturas.cli.language import code, field, many, say, when, wording
from facturas.cli.screen import Names, footer, line, table
from facturas.cli.tables.parts import ShownBy, as_text, counts_text
from facturas.inbox.results import Result
from facturas.inbox.results.documents import (
    Check,
    Extraction,
    FieldOption,
    Hits,
    InvoiceFields,
    Scan,
    TaxIdVerdict,
)
from facturas.inbox.results.pages import DocumentPage


def show_scan(result: Scan) -> None:
    name = Names([os.path.join(result.folder, ""), *(row.path for row in result.documents)])
    line(
        f"{many(result.total_documents, 'document')}: {counts_text(result.counts.by_status) or say('none')}",
        "bold",
    )
    table(
        "",
        ["File", "Type", "Status", "Number", "Date", "Total"],
        [
            (
                name(r.path, r.part),
                code(r.type),
                code(r.status),
                r.invoice_number,
                when(r.issue_date),
                r.total,
            )
            for r in result.documents
        ],
    )
    table(
        say("Failed checks"),
        ["File", "Check"],
        [(name(r.path, r.part), check) for r in result.documents for check in r.failed_checks],
    )
    if result.counts.unsupported:
        line(
            say(
                "{unsupported} files are of kinds that are not read. List them with --status unsupported.",
                unsupported=result.counts.unsupported,
            )
        )
    footer(result.index, result.next_cursor)


def show_hits(result: Hits) -> None:
    name = Names(hit.path for hit in result.documents)
    table(
        "",
        ["File", "Number", "Date", "Issuer", "Total"],
        [
            (name(h.path, h.part), h.invoice_number, when(h.issue_date), h.issuer_name, h.total)
            for h in result.documents
        ],
    )
    name.explain()
    if result.total_documents is not None:
        count = result.total_documents
        line(
            say("{documents} found.", documents=many(count, "document"))
            if count
            else say("Nothing was found."),
            "bold",
        )
    table(
        "",
        ["", "Invoices", "Base", "Tax", "IRPF", "Total"],
        [
            (
                wording().term(s.direction, capital=True),
                s.documents,
                s.base_amount,
                s.vat_amount,
                s.irpf_amount,
                s.total,
            )
            for s in result.sums or ()
        ],
    )
    if result.not_summed:
        line(say("Not summed: {not_summed}.", not_summed=counts_text(result.not_summed)))
    for text in result.notices:
        line(text)
    footer(result.index, result.next_cursor)


def _show_invoice(invoice: InvoiceFields, checks: list[Check]) -> None:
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
                field(n),
                wording().amount(v)
                if isinstance(v, float)
                else as_text(dict(v) if isinstance(v, Result) else v, n),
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
        [(code(c.id), say("passed") if c.passed else say("FAILED"), c.detail) for c in checks],
    )


def _show_heading(result: Extraction | DocumentPage) -> None:
    part = f" ({wording().part(result.part)})" if result.part else ""
    line(f"{result.path}{part}: {code(result.document_type)}, {code(result.status)}", "bold")


def _show_options(by_field: dict[str, list[FieldOption]]) -> None:
    table(
        say("Options"),
        ["Field", "Value", "Caption", "Where", "Score"],
        [
            (field(name), as_text(o.value, name), o.untrusted_caption, code(o.relation), o.score)
            for name, options in by_field.items()
            for o in options
        ],
    )


def show_page(result: DocumentPage) -> None:
    _show_heading(result)
    if result.invoice:
        _show_invoice(result.invoice, result.failed_checks)
    _show_options(result.options)
    line()
    for text in (*result.left_out, *result.flags, *result.warnings):
        line(text)
    if result.output_path:
        line(
            say("Page {page} is in {output_path}", page=result.page, output_path=result.output_path)
        )


def show_extraction(result: Extraction) -> None:
    _show_heading(result)
    if result.invoice:
        _show_invoice(result.invoice, result.invoice.checks)
    table(
        say("Evidence"),
        ["Field", "Printed", "Page", "Place", "Clues", "Runner-up"],
        [
            (
                field(name),
                e.text or f"= {wording().formula(e.formula)}",
                e.page,
                " ".join(f"{x:.0f}" for x in e.box or ()),
                ", ".join(f"{c} {w:+}" for c, w in e.clues.items()),
                e.runner_up,
            )
            for name, e in (result.evidence or {}).items()
        ],
    )
    _show_options(result.options or {})
    for text in (*result.warnings, *(result.signals or ())):
        line(text)
    line()


def show_verdict(result: TaxIdVerdict) -> None:
    line(
        say("{normalized} is a valid {kind}.", normalized=result.normalized, kind=result.kind)
        if result.valid
        else say(
            "{normalized} is not valid. {reason}",
            normalized=result.normalized,
            reason=result.reason,
        )
    )


SHOWN_BY: ShownBy = {
    Scan: show_scan,
    Hits: show_hits,
    Extraction: show_extraction,
    DocumentPage: show_page,
    TaxIdVerdict: show_verdict,
}
