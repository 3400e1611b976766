"""Doubts about which tax is charged, or why none is."""

from facturas.domain import rates, taxid
from facturas.reader.choose.choices import Choices
from facturas.reader.choose.treatment import SAME_GENERAL_RATE, charged_rates, issued_abroad
from facturas.reader.doubts.grounds import Ground, Grounds


def no_tax_shown(choices: Choices) -> Grounds:
    if choices.invoice.tax_system == "none" and choices.invoice.total is not None:
        yield Ground()


def two_taxes(choices: Choices) -> Grounds:
    """IPSI has rates of 10 % and 4 % too."""
    names, charged = choices.amounts.tax_names(), charged_rates(choices.invoice)
    either = charged & {rates.REDUCED_IVA, rates.SUPER_REDUCED_IVA}
    if choices.invoice.tax_system == "IVA" and either and len(names) > 1 and "ipsi" in names:
        yield Ground()


def tax_unnamed(choices: Choices) -> Grounds:
    charged = charged_rates(choices.invoice)
    could_be_another = charged and rates.GENERAL_IVA not in charged
    named = choices.amounts.tax_names() or _says_iva_included(choices)
    if choices.invoice.tax_system == "IVA" and could_be_another and not named:
        yield Ground()


def _says_iva_included(choices: Choices) -> bool:
    labels = choices.text.labelled("gross", "net")[:20]
    return any("iva" in label.text.lower().replace(".", "") for label in labels)


def whose_vat(choices: Choices) -> Grounds:
    invoice = choices.invoice
    seller, buyer = (
        x and taxid.country(x) for x in (invoice.issuer_tax_id, invoice.recipient_tax_id)
    )
    at_home = not invoice.recipient_tax_id or buyer == "ES"
    like_iva = rates.GENERAL_IVA in charged_rates(invoice) and seller not in SAME_GENERAL_RATE
    if invoice.tax_system == "foreign" and issued_abroad(invoice) and at_home and like_iva:
        yield Ground()
