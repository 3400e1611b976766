"""The account that an amount calls for, before the client's chart gives it a number."""

from typing import Literal, NamedTuple

from facturas.books.entered import is_cost
from facturas.books.entry import Entry, Regime
from facturas.domain import taxid
from facturas.domain.categories import OTHER_ASSETS, Category
from facturas.domain.invoice import compact
from facturas.domain.money import rate_text

LONGEST_GROUP = 5  # digits. A longer account is a subaccount, with its company's length
# The PGC's names, shortened to fit every program.
_NAMES = {
    "206": "Aplicaciones informáticas",
    "213": "Maquinaria",
    "214": "Utillaje",
    "216": "Mobiliario",
    "217": "Equipos informáticos",
    "218": "Elementos de transporte",
    "219": "Otro inmovilizado material",
    "281": "Amortización acumulada",
    "472": "H.P. IVA soportado",
    "473": "H.P. retenciones",
    "4750": "H.P. acreedora por IVA",
    "4751": "H.P. acreedora retenciones",
    "4759": "Otros impuestos repercutidos",
    "476": "Seguridad Social acreedora",
    "477": "H.P. IVA repercutido",
    "555": "Partidas pendientes",
    "600": "Compras de mercaderías",
    "602": "Otros aprovisionamientos",
    "607": "Trabajos de otras empresas",
    "608": "Devoluciones de compras",
    "621": "Arrendamientos y cánones",
    "622": "Reparaciones y conservación",
    "623": "Servicios de profesionales",
    "624": "Transportes",
    "625": "Primas de seguros",
    "626": "Servicios bancarios",
    "627": "Publicidad y propaganda",
    "628": "Suministros",
    "629": "Otros servicios",
    "631": "Otros tributos",
    "6341": "Ajustes negativos en IVA",
    "6391": "Ajustes positivos en IVA",
    "640": "Sueldos y salarios",
    "642": "Seguridad Social",
    "662": "Intereses de deudas",
    "681": "Amortización del inmovilizado",
    "700": "Ventas de mercaderías",
    "705": "Prestaciones de servicios",
    "708": "Devoluciones de ventas",
    "752": "Ingresos por arrendamientos",
    "759": "Ingresos diversos",
}
_RETURNS = {"600": "608", "601": "608", "602": "608", "700": "708", "705": "708"}
# Expenses that are entered with no creditor, and what they are credited to.
_CREDITED_TO = {"depreciation": "281", "social_security": "476", "staff_social_security": "476"}
_IVA_TOPICS = {"eu_goods": "eu", "eu_services": "eu", "import": "import", "farm": "farm"}


class Wanted(NamedTuple):
    use: str  # what it is for, the same in every export: `supplier B12345674`, `input 21`
    kind: Literal["party", "tax", "category", "group"]
    group: str  # the PGC's account that it belongs to
    name: str
    tax_id: str = ""
    rate: int | None = None
    topic: str = ""  # which kind of tax, if not the usual one
    otherwise: "Wanted | None" = None  # what to take if the chart has no such account


def group(number: str, name: str = "") -> Wanted:
    """The general subaccount of one of the PGC's accounts, or a subaccount given whole."""
    return Wanted(f"account {number}", "group", number, _NAMES.get(number) or name or number)


def party(entry: Entry) -> Wanted:
    tax_id, name = taxid.as_in_vies(entry.counterparty), entry.name or ""
    sale, whose = entry.side == "issued", tax_id or compact(name)
    if not whose:
        return group("430", "Clientes varios") if sale else group("410", "Acreedores varios")
    role, number = ("customer", "430") if sale else ("supplier", "410")
    if not sale and entry.capital_good:
        role, number = "asset supplier", "523"
    return Wanted(f"{role} {whose}", "party", number, name or tax_id, tax_id)


def creditor(entry: Entry, ledger: Wanted) -> Wanted:
    """Of a purchase. Stock is owed to a `proveedor`, and all else to an `acreedor`."""
    if is_cost(entry.path, entry.type) and entry.category in _CREDITED_TO:
        return group(_CREDITED_TO[entry.category])
    found = party(entry)
    is_stock = found.kind == "party" and ledger.group.startswith("60")
    return found._replace(group="400") if is_stock else found


def customs(is_deferred: bool) -> Wanted:
    """Deferred, an import's IVA is paid with the 303 (RIVA 74.1)."""
    return group("4750") if is_deferred else Wanted("customs", "party", "410", "Aduana")


def ledger(entry: Entry, category: Category | None, is_equipment: bool = False) -> Wanted:
    """The account of its expense, its income or its asset."""
    if entry.capital_good:  # no invoice gives the book value that a sale takes off the books
        bought = category.asset if category else OTHER_ASSETS
        return group("555" if entry.side == "issued" else bought)
    if is_equipment and entry.irpf_share == 0:  # its depreciation is the expense
        return group(category.asset if category else OTHER_ASSETS)
    account = category.account if category else "700" if entry.side == "issued" else "629"
    if entry.is_correction and entry.base < 0 and account in _RETURNS:
        return group(_RETURNS[account])
    if not category:
        return group(account)
    general = group(account, category.name)
    return Wanted(category.name, "category", account, general.name, otherwise=general)


def iva(is_input: bool, rate: int | None, regime: Regime, self_assessed: bool) -> Wanted:
    use, general = ("input", group("472")) if is_input else ("output", group("477"))
    if not rate:
        return general
    percent = rate_text(rate)
    name = f"{general.name} {percent.replace('.', ',')} %"
    usual = Wanted(f"{use} {percent}", "tax", general.group, name, rate=rate)
    topic = _IVA_TOPICS.get(regime, "reverse" if self_assessed else "")
    if not topic or not (is_input or self_assessed):
        return usual
    return usual._replace(use=f"{use} {topic} {percent}", topic=topic, otherwise=usual)


def surcharge(rate: int) -> Wanted:
    percent = rate_text(rate)
    name = f"Recargo de equivalencia {percent.replace('.', ',')} %"
    return Wanted(f"recargo {percent}", "tax", "477", name, rate=rate, topic="recargo")


def withholding(entry: Entry) -> Wanted:
    if entry.side == "issued":
        return group("473")
    general, topic = (
        Wanted("withheld", "tax", "4751", _NAMES["4751"]),
        "rent" if entry.rent else "fees",
    )
    return general._replace(use=f"withheld {topic}", topic=topic, otherwise=general)
