"""How a sound invoice is taxed: its regime, any self-assessed IVA, or why it stays out."""

from facturas.books.choices import Choices
from facturas.books.entry import Entry, Line, Regime
from facturas.domain import rates, taxid
from facturas.domain.invoice import Invoice
from facturas.domain.money import percent_of


def _left_out(invoice: Invoice, choices: Choices) -> str:
    if invoice.tax_system == "foreign" and invoice.vat_total:
        return "foreign_vat"
    if invoice.currency != "EUR":
        return "currency"
    if invoice.tax_system in ("IGIC", "IPSI"):
        return invoice.tax_system.lower()
    if "cash_basis" in invoice.legends and not choices.paid:
        return "cash_basis"
    if "margin_scheme" in invoice.legends and not invoice.vat_total and not choices.accept:
        return "margin_scheme"
    return ""


def _is_goods(invoice: Invoice, choices: Choices) -> bool:
    if choices.nature:
        return choices.nature == "goods"
    return any(legend in invoice.legends for legend in ("goods", "eu_goods", "export"))


def _abroad(
    entry: Entry, invoice: Invoice, choices: Choices, goods: Regime, services: Regime
) -> Entry:
    if _is_goods(invoice, choices):
        return entry._replace(regime=goods)
    entry = entry._replace(regime=services)
    return entry if choices.nature else entry.noting("services_assumed")


def treat_sale(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    """The regime matters only for the untaxed lines. Taxed lines find their box by their rate."""
    if code := _left_out(invoice, choices) or ("farm_scheme" in invoice.legends and "farm_scheme"):
        return entry._replace(code=code)
    if "cash_basis" in invoice.legends:
        entry = entry.noting("cash_paid")
    if all(line.vat for line in entry.lines):
        return entry
    customer, legends = entry.counterparty, invoice.legends
    if "eu_goods" in legends and not customer:  # exempt only with the buyer's VAT number
        return entry._replace(code="recipient_unknown")
    if taxid.in_other_eu_state(customer) and "export" not in legends:
        return _abroad(entry, invoice, choices, "eu_goods", "eu_services")
    if "export" in legends or (customer and taxid.country(customer) != "ES"):
        return _abroad(entry, invoice, choices, "export", "outside_eu")
    if "reverse_charge" in legends:
        return entry._replace(regime="reverse_charge" if customer else "outside_eu")
    if "not_subject" in legends:
        return entry._replace(regime="not_subject").noting("no_box")
    return entry._replace(regime="exempt").noting("no_box")


def treat_purchase(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    if code := _left_out(invoice, choices):
        imported = code in ("igic", "ipsi") and _is_goods(invoice, choices)
        return entry._replace(code=code, regime="import" if imported else entry.regime)
    if (
        "vat" in invoice.derived and invoice.stated_vat_total is None
    ):  # the IVA must be printed (LIVA 97.Tres)
        return entry._replace(code="vat_not_itemised")
    if invoice.surcharge and choices.deductible is None:  # a retailer deducts nothing (LIVA 154)
        return entry._replace(code="surcharge_regime")
    if "cash_basis" in invoice.legends:
        entry = entry.noting("cash_paid")
    if "customs" in invoice.legends:
        return entry._replace(regime="import")
    if "farm_scheme" in invoice.legends:
        return entry._replace(regime="farm")
    supplier = entry.counterparty
    if invoice.vat_total and supplier and taxid.country(supplier) != "ES":
        return entry.noting("foreign_id_iva")
    if invoice.tax_system == "foreign" or (supplier and taxid.country(supplier) != "ES"):
        if taxid.in_other_eu_state(supplier):
            return _self_assessed(
                _abroad(entry, invoice, choices, "eu_goods", "eu_services"), choices
            )
        entry = _abroad(entry, invoice, choices, "import", "outside_eu")
        return (
            entry._replace(code="import_goods")
            if entry.regime == "import"
            else _self_assessed(entry, choices)
        )
    if "reverse_charge" in invoice.legends:
        return _self_assessed(entry._replace(regime="reverse_charge"), choices)
    return entry


def _self_assessed(entry: Entry, choices: Choices) -> Entry:
    rate = choices.fields.get("self_assessed_rate")
    if not isinstance(rate, int):
        rate, entry = rates.GENERAL_IVA, entry.noting("self_assessed")
    lines = (
        line
        if line.vat
        else Line(rate, line.base, percent_of(line.base, rate), self_assessed=bool(rate))
        for line in entry.lines
    )
    return entry._replace(lines=tuple(lines))
