"""What an e-invoice's parties, notes and items say of its tax, in any syntax."""

from dataclasses import dataclass, replace

from facturas.domain import legends, places, taxid
from facturas.domain.categories import topic_of
from facturas.domain.invoice import Invoice, Legend
from facturas.domain.particulars import with_particulars
from facturas.sources.einvoice.fields import by_rate

# UN/ECE Recommendation 20 and 21: weights, volumes and packages; and lengths of time.
_OF_GOODS = frozenset({"KGM", "GRM", "TNE", "LTR", "XBX", "XCT", "XPX", "XBO", "XBA", "XSA"})
_OF_SERVICES = frozenset({"MIN", "HUR", "DAY", "WEE", "MON", "ANN"})
_CARRIAGE = ("transport", "porte", "flete", "freight")


@dataclass(frozen=True, slots=True)
class Said:
    notes: list[str]
    items: list[str]  # the description of each
    units: set[str]  # in which they are billed
    shipped: bool = False  # it states delivery terms or a country of origin


def interpreted(invoice: Invoice, coded: set[Legend], said: Said) -> Invoice:
    """With its legends, beside those that its codes give, and with whose tax it charges."""
    invoice = replace(invoice, topic=topic_of(said.items))
    found = coded | legends.schemes_in(said.notes) | legends.of_items(said.items)
    found |= legends.of_items(said.notes) & {"rent"}
    if all(line.amount for line in invoice.vat):
        found -= {"goods"}  # it chooses a box only for a base with no tax
    else:
        found |= legends.reasons_in(said.notes) | _nature(said)
    if len({line.legend for line in invoice.vat} - {None}) == 1:
        # The legends of the whole invoice say more than the code of its one untaxed base.
        invoice = replace(invoice, vat=by_rate(replace(v, legend=None) for v in invoice.vat))
    registered = taxid.country(invoice.issuer_tax_id or "")
    seller = registered or invoice.issuer_country
    in_the_eu = taxid.in_other_eu_state(invoice.issuer_tax_id)
    if seller and seller not in places.SPAIN:
        # Another country's cash basis does not defer a Spanish buyer's deduction.
        found -= {"cash_basis"}
        # `EU` begins the number of a seller from outside it, in the one-stop shop.
        if registered == "EU" or (places.outside_eu(seller) and not in_the_eu):
            found.add("outside_eu")
        return replace(invoice, tax_system="foreign", legends=legends.fitting(found, invoice))
    invoice = replace(invoice, legends=legends.fitting(found, invoice))
    return legends.with_one_stop_shop(with_particulars(invoice, (*said.notes, *said.items)))


def _nature(said: Said) -> set[Legend]:
    """A haulier bills by the tonne too."""
    carriage = any(item.lower().startswith(_CARRIAGE) for item in said.items)
    if not carriage and (said.shipped or said.units & _OF_GOODS):
        return {"goods"}
    return {"services"} if said.units and said.units <= _OF_SERVICES else set()
