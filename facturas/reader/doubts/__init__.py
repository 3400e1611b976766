"""The table of the reader's doubts. Any one of them sends a document to review.

Doubt falls where nothing proves. Sums prove amounts, so a figure that they explain raises none.
Nothing proves the kind, the number, the date, the sides or the sign, so each needs positive evidence.
"""

from facturas.domain.findings import Finding
from facturas.reader.choose.choices import Choices
from facturas.reader.doubts import amounts, currency, identity, kind, parties, tax
from facturas.reader.doubts.grounds import Test

# The check that a doubt fails (typing that field settles it), its message, and its test.
DOUBTS: list[tuple[str, str, Test]] = [
    ("document_type", "untitled", kind.untitled),
    ("document_type", "takings", kind.takings),
    ("document_type", "two_types", kind.close_to_another_kind),
    ("document_type", "two_types", kind.marked_proforma),
    ("cancelled", "cancelled", kind.cancelled),
    ("sign", "two_types", kind.hints_at_a_correction),
    ("sign", "sign_unclear", kind.sign_unclear),
    ("invoice_number", "two_numbers", identity.two_numbers),
    ("invoice_number", "number_unsure", identity.number_unsure),
    ("invoice_number", "number_is_something_else", identity.number_has_another_role),
    ("invoice_number", "caption_without_value", identity.number_caption_is_empty),
    ("invoice_number", "number_missing", identity.ticket_number_lost),
    ("invoice_number", "ocr_unsure", identity.number_illegible),
    ("issue_date", "two_dates", identity.two_dates),
    ("issue_date", "date_unsure", identity.date_unsure),
    ("issue_date", "caption_without_value", identity.date_caption_is_empty),
    ("issue_date", "ocr_unsure", identity.date_illegible),
    ("operation_date", "ocr_unsure", identity.operation_date_illegible),
    ("parties", "one_party", parties.one_party),
    ("parties", "sides_unclear", parties.sides_unclear),
    ("parties", "two_issuers", parties.two_issuers),
    ("parties", "two_recipients", parties.two_recipients),
    ("parties", "country_unknown", parties.country_unknown),
    ("parties", "caption_without_value", parties.id_caption_is_empty),
    ("parties", "buyers_id_lost", parties.buyers_id_lost),
    ("parties", "id_left_over", parties.id_left_over),
    ("parties", "self_billed", parties.self_billed),
    ("total", "two_totals", amounts.two_totals),
    ("total", "total_unsure", amounts.total_unsure),
    ("total", "ocr_unsure", amounts.total_illegible),
    ("amounts", "two_breakdowns", amounts.two_breakdowns),
    ("amounts", "vat_unsure", amounts.vat_unsure),
    ("amounts", "vat_left_over", amounts.vat_left_over),
    ("amounts", "base_left_over", amounts.base_left_over),
    ("amounts", "irpf_left_over", amounts.irpf_left_over),
    ("amounts", "surcharge_left_over", amounts.surcharge_left_over),
    ("amounts", "withholding_unnamed", amounts.withholding_unnamed),
    ("amounts", "advance_invoiced", amounts.advance_invoiced),
    ("amounts", "scale_unclear", amounts.scale_unclear),
    ("amounts", "no_tax_shown", tax.no_tax_shown),
    ("currency", "may_not_be_euros", currency.may_not_be_euros),
    ("currency", "which_dollar", currency.which_dollar),
    ("tax_system", "two_taxes", tax.two_taxes),
    ("tax_system", "tax_unnamed", tax.tax_unnamed),
    ("tax_system", "whose_vat", tax.whose_vat),
]


def doubts_about(choices: Choices) -> tuple[Finding, ...]:
    found = (
        Finding(check, False, says, ground.values, ground.anchor)
        for check, says, test in DOUBTS
        for ground in test(choices)
    )
    return tuple({(f.id, f.says, f.values): f for f in found}.values())
