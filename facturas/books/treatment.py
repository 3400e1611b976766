"""How a sound invoice is taxed: its regime, any self-assessed IVA, or why it stays out."""

from collections.abc import Callable
from dataclasses import replace

from facturas.books.choices import Choices
from facturas.books.entry import Entry, Line, Regime
from facturas.domain import rates, taxid
from facturas.domain.invoice import CANARIES, CEUTA_MELILLA, SOME_EU_STATE, Invoice, Legend
from facturas.domain.money import percent_of

_CAPITAL_GOOD = 300_506  # LIVA 108.Dos: anything cheaper is a current good
_OUTSIDE_IVA_AREA = (CANARIES, CEUTA_MELILLA)  # Spanish, with Spanish tax ids (LIVA 3)
_GOODS = frozenset({"goods", "eu_goods", "export"})
# The seller's schemes that are not covered, each with its note. `schemes` reports them.
_SELLERS_SCHEMES: dict[Legend, str] = {
    "simplified_scheme": "simplified_scheme",
    "retailer_scheme": "retailer_scheme",
    "investment_gold": "investment_gold",
    "group_scheme": "group_scheme",
    "triangular": "triangular",
    "ticketbai": "foral",
}


def treat_sale(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    """The regime matters only for the untaxed lines. Taxed lines find their box by their rate."""
    entry = _described(entry, invoice, choices, invoice.recipient_country)
    legends = invoice.legends
    if _is_one_stop_shop(entry, invoice, choices):
        return entry._replace(code="oss")
    if code := _left_out(invoice, choices) or ("farm_scheme" in legends and "farm_scheme"):
        return entry._replace(code=code)
    for legend in legends:
        if legend in _SELLERS_SCHEMES:
            entry = entry.noting(_SELLERS_SCHEMES[legend])
    if "cash_basis" in legends:
        entry = entry.noting("cash_paid")
    if all(line.vat for line in entry.lines):
        return entry
    if "margin_scheme" in legends:
        if invoice.vat_total and any(name.startswith("vat_") for name in choices.fields):
            return entry._replace(regime="not_subject")  # the price less its margin, typed in
        entry = entry.noting("margin_scheme")
    return _line_by_line(_untaxed_sale, entry, invoice, choices)


def treat_purchase(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    entry = _purchase(_described(entry, invoice, choices, invoice.issuer_country), invoice, choices)
    deducts_much = entry.base >= _CAPITAL_GOOD and entry.vat and entry.deductible
    if deducts_much and may_be_capital_good(entry, invoice, choices):
        return entry.noting("capital_good")
    return entry


def may_be_capital_good(entry: Entry, invoice: Invoice, choices: Choices) -> bool:
    """It names a durable thing, and nobody has said whether that is one."""
    durable = "asset" in invoice.legends and choices.nature != "services" and not entry.rent
    return durable and choices.capital_good is None and not (entry.code or entry.is_correction)


def _described(entry: Entry, invoice: Invoice, choices: Choices, address: str | None) -> Entry:
    """With its series, the other party's country, and whether its withholding shows a rent."""
    country = taxid.iso_country(entry.counterparty) if entry.counterparty else None
    if not country or (country == "ES" and address in _OUTSIDE_IVA_AREA):
        country = address
    if invoice.series or country not in (None, "ES"):
        entry = entry._replace(
            series=invoice.series or "", country="" if country == "ES" else country or ""
        )
    # No fee of a company's is withheld at the rate of rents, as a person's may be (RIRPF 100, 101).
    at_rent_rate = invoice.irpf and invoice.irpf_rate in rates.RENT_IRPF_RATES
    company = at_rent_rate and taxid.check_spanish(invoice.issuer_tax_id or "").kind == "CIF"
    if company and not entry.rent and not choices.nature:
        return entry._replace(rent=True).noting("rent_assumed")
    return entry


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


def _is_one_stop_shop(sale: Entry, invoice: Invoice, choices: Choices) -> bool:
    """A shop may name the scheme on all its invoices, also on those that charge Spanish IVA."""
    if "one_stop_shop" not in invoice.legends or not invoice.vat_total:
        return False
    if choices.fields.get("tax_system") == "IVA":
        return False
    buyer_is_in = invoice.recipient_country or taxid.country(sale.counterparty)
    return invoice.tax_system == "foreign" or buyer_is_in != "ES"


def is_goods(invoice: Invoice, choices: Choices) -> bool:
    if choices.nature:
        return choices.nature == "goods"
    return bool(choices.capital_good) or not _GOODS.isdisjoint(invoice.legends)


def _in_the_eu(entry: Entry, invoice: Invoice, choices: Choices) -> bool:
    """Northern Ireland is in the EU's VAT area for goods alone."""
    if entry.counterparty.startswith("XI"):
        return is_goods(invoice, choices)
    return taxid.in_other_eu_state(entry.counterparty)


def _abroad(
    entry: Entry, invoice: Invoice, choices: Choices, goods: Regime, services: Regime
) -> Entry:
    if is_goods(invoice, choices):
        return entry._replace(regime=goods)
    entry = entry._replace(regime=services)
    stated = choices.nature or "services" in invoice.legends
    return entry if stated else entry.noting("services_assumed")


def _line_by_line(
    treat: Callable[[Entry, Invoice, Choices], Entry],
    entry: Entry,
    invoice: Invoice,
    choices: Choices,
) -> Entry:
    """Treats each untaxed line as an invoice of its own, if they bear no tax for different reasons."""
    reasons = list(dict.fromkeys(line.legend for line in invoice.vat if not line.amount))
    if len(reasons) < 2:
        return treat(entry, invoice, choices)
    treated: dict[Legend | None, Entry] = {}
    for reason in reasons:
        legends = (reason,) if reason else invoice.legends
        if reason == "reverse_charge" and "eu_goods" in reasons:
            legends += ("services",)
        if reason == "exempt":
            treated[reason] = entry._replace(regime="exempt").noting("no_box")
        else:
            treated[reason] = treat(entry, replace(invoice, legends=legends), choices)
    parts = sorted(treated.values(), key=lambda part: (not part.code, part.regime == "exempt"))
    # A substitution's first line may be its original, which `invoice` does not have.
    lines = list(parts[0].lines[: -len(invoice.vat)])
    for position, printed in enumerate(invoice.vat, len(lines)):
        own = None if printed.amount else treated[printed.legend]
        lines.append(
            own.lines[position]._replace(regime=own.regime) if own else entry.lines[position]
        )
    notes = dict.fromkeys(note for part in parts for note in part.notes.split())
    return parts[0]._replace(lines=tuple(lines), notes=" ".join(notes))


def _untaxed_sale(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    customer, legends = entry.counterparty, invoice.legends
    if "eu_goods" in legends and not customer:  # exempt only with the buyer's VAT number
        return entry._replace(code="recipient_unknown")
    if _in_the_eu(entry, invoice, choices) and "export" not in legends:
        return _abroad(entry, invoice, choices, "eu_goods", "eu_services")
    if "export" in legends or (customer and taxid.country(customer) != "ES"):
        return _abroad(entry, invoice, choices, "export", "outside_eu")
    # A rent is taxed where the property is, wherever its tenant lives (LIVA 70.Uno.1).
    seller_outside = invoice.issuer_country in _OUTSIDE_IVA_AREA
    if entry.country and not entry.rent and not seller_outside and "margin_scheme" not in legends:
        if entry.country not in taxid.EU_COUNTRIES and entry.country != SOME_EU_STATE:
            entry = _abroad(entry, invoice, choices, "export", "outside_eu")
            return entry.noting("buyer_abroad") if _says_only_exempt(invoice) else entry
        if not _says_only_exempt(invoice):  # box 59 and modelo 349 need the buyer's VAT number
            return entry._replace(code="recipient_unknown")
    if "located_abroad" in legends:
        return entry._replace(regime="outside_eu")
    if "reverse_charge" in legends:
        return entry._replace(regime="reverse_charge" if customer else "outside_eu")
    if "not_subject" in legends:
        return entry._replace(regime="not_subject").noting("no_box")
    return entry._replace(regime="exempt").noting("no_box")


def _says_only_exempt(invoice: Invoice) -> bool:
    others = {"not_subject", "located_abroad", "reverse_charge"} | _GOODS
    return "exempt" in invoice.legends and others.isdisjoint(invoice.legends)


def _purchase(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    if code := _left_out(invoice, choices):
        if code == "currency":  # nobody need convert what would then be left out
            converted = _purchase(entry, replace(invoice, currency="EUR"), choices)
            if converted.code == "import_goods":
                return converted
        imported = code in ("igic", "ipsi") and is_goods(invoice, choices)
        return entry._replace(code=code, regime="import" if imported else entry.regime)
    # The IVA must be printed (LIVA 97.Tres).
    if "vat" in invoice.derived and invoice.stated_vat_total is None:
        return entry._replace(code="vat_not_itemised")
    entry = _booked_purchase(entry, invoice, choices)
    if invoice.surcharge and choices.deductible is None:  # a retailer deducts nothing (LIVA 154)
        return entry._replace(code=entry.code or "surcharge_regime")
    return entry


def _booked_purchase(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    legends, supplier = invoice.legends, entry.counterparty
    if "cash_basis" in legends:
        entry = entry.noting("cash_paid")
    if "customs" in legends:
        entry = entry._replace(regime="import")
        return entry.noting("deferred_import") if "deferred_import" in legends else entry
    if "farm_scheme" in legends:
        return entry._replace(regime="farm")
    foreign = bool(supplier) and taxid.country(supplier) != "ES"
    if invoice.vat_total and foreign:
        # That scheme is for sales to consumers. A business must ask for an invoice with no tax.
        as_consumer = "one_stop_shop" in legends or taxid.country(supplier) == "EU"
        if as_consumer and not choices.accept:
            return entry._replace(code="oss_purchase")
        return entry.noting("foreign_id_iva")
    if invoice.tax_system == "foreign" or foreign or _is_from_outside_the_area(entry, invoice):
        return _line_by_line(_purchase_from_abroad, entry, invoice, choices)
    if "reverse_charge" in legends:
        return _line_by_line(_reverse_charge, entry, invoice, choices)
    return entry


def _is_from_outside_the_area(purchase: Entry, invoice: Invoice) -> bool:
    """A supplier in the Canaries, Ceuta or Melilla that leaves the tax to a buyer in the IVA area."""
    return (
        purchase.country in _OUTSIDE_IVA_AREA
        and invoice.recipient_country == "ES"
        and not invoice.vat_total
        and not {"not_subject", "located_abroad", "export"}.isdisjoint(invoice.legends)
    )


def _purchase_from_abroad(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    if _in_the_eu(entry, invoice, choices):
        return _self_assessed(_abroad(entry, invoice, choices, "eu_goods", "eu_services"), choices)
    entry = _abroad(entry, invoice, choices, "import", "outside_eu")
    if entry.regime == "import":
        return entry._replace(code="import_goods")
    return _self_assessed(entry, choices)


def _reverse_charge(entry: Entry, invoice: Invoice, choices: Choices) -> Entry:
    if "reverse_charge" not in invoice.legends:
        return entry
    return _self_assessed(entry._replace(regime="reverse_charge"), choices)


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
