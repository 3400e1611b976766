"""The entries of a taxpayer that deducts no IVA: a retailer under recargo, or an exempt business."""

from facturas.books.decisions import DecidedDocument
from facturas.books.entry import Entry, Line
from facturas.books.profile import Profile
from facturas.books.treatment import is_goods
from facturas.domain import rates
from facturas.domain.money import percent_of


def under_scheme(entry: Entry, profile: Profile, document: DecidedDocument) -> Entry:
    """The scheme outweighs any percentage that was decided for a purchase."""
    if profile.deducts or entry.side == "misfiled":
        return entry
    is_retailer = profile.scheme == "surcharge"
    if entry.side == "received":
        durable = entry.has("capital_good")
        notes = " ".join(note for note in entry.notes.split() if note != "capital_good")
        entry = entry._replace(deductible=0, notes=notes)
        entry = _retailers_purchase(entry, document) if is_retailer else entry
        return entry.noting("equipment") if durable and entry.has("for_resale") else entry
    if entry.code or not entry.vat:
        return entry
    if not is_retailer:
        return entry.noting("taxed_sale")
    # The scheme covers only goods that are sold on as they are (LIVA 149).
    if entry.irpf or entry.rent or document.choices.nature == "services":
        return entry.noting("other_trade")
    return entry._replace(code="retailer_sale")  # it keeps the IVA that it charges (LIVA 154.Dos)


def _retailers_purchase(entry: Entry, document: DecidedDocument) -> Entry:
    if entry.code == "surcharge_regime":
        entry = entry._replace(code="")
    invoice = document.reading.invoice
    if entry.capital_good or not invoice or not is_goods(invoice, document.choices):
        return entry  # the recargo is only for goods that are bought to be sold (LIVA 157)
    lines = tuple(_with_surcharge(entry, line) for line in entry.lines)
    return entry if lines == entry.lines else entry._replace(lines=lines).noting("for_resale")


def _with_surcharge(entry: Entry, line: Line) -> Line:
    """Who works out the IVA of its goods works out their recargo too (LIVA 158)."""
    known = rates.surcharges(line.rate or 0)
    if not (line.self_assessed and known) or entry.regime_of(line) == "eu_services":
        return line
    return line._replace(surcharge_rate=known[0], surcharge=percent_of(line.base, known[0]))
