"""The taxes and totals of a Facturae invoice."""

from dataclasses import replace
from itertools import combinations

from facturas.domain import rates
from facturas.domain.checks import expected_total
from facturas.domain.invoice import Invoice, TaxSystem, VatLine
from facturas.domain.money import percent_of
from facturas.sources.einvoice.fields import Node, by_rate

_SYSTEMS: dict[str, TaxSystem] = {"01": "IVA", "03": "IGIC", "02": "IPSI"}
_IRPF, _OTHER_TAX = "04", "05"
# Taken off the amount to pay, but not off the invoice.
_ALREADY_PAID = (
    "TotalPaymentsOnAccount",
    "AmountsWithheld/WithholdingAmount",
    "Subsidies/Subsidy/SubsidyAmount",
    "PaymentInKind/PaymentInKindAmount",
)
_AS_BILLED, _IN_EUROS = "TotalAmount", "EquivalentInEuros"
_MOST_LEVIES = 6


def with_amounts(invoice: Invoice, node: Node) -> Invoice:
    billed = _read(invoice, node, _AS_BILLED)
    sums = node.all(*(f"Taxes{group}/Tax/*" for group in ("Outputs", "Withheld")))
    converted = all(s.text(_IN_EUROS) for s in sums if s.number(_AS_BILLED))
    sound = billed.total is not None and billed.total == expected_total(billed)
    # Only bases and taxes have an equivalent, so the total in euros has to follow from them.
    if billed.currency == "EUR" or not sums or not converted or not sound or billed.other:
        return billed
    euros = replace(_read(invoice, node, _IN_EUROS), other=0, stated_vat_total=None)
    derived = (*euros.derived, "total")
    return replace(euros, currency="EUR", total=expected_total(euros), derived=derived)


def _read(invoice: Invoice, node: Node, column: str) -> Invoice:
    totals, outputs = node.at("InvoiceTotals"), node.all("TaxesOutputs/Tax")
    taxes = [(tax.text("TaxTypeCode"), _line(tax, column)) for tax in outputs]
    main = next((code for code in _SYSTEMS if code in dict(taxes)), None)
    before_taxes = totals.number("TotalGrossAmountBeforeTaxes")
    lines = [line for code, line in taxes if code == main] or [VatLine(0, before_taxes, 0)]
    levies = []
    for code, levy in taxes:
        if code == _OTHER_TAX and (surcharge := _as_surcharge(levy, lines)):
            lines.append(surcharge)
        elif code not in (main, _IRPF):
            levies.append(levy)
    # A recargo on a second tax still has to be seen, and the checks will question it.
    lines.append(VatLine(lines[0].rate, 0, 0, 0, sum(levy.surcharge for levy in levies)))
    other = sum(
        totals.number(name) or 0 for name in ("TotalReimbursableExpenses", "TotalFinancialExpenses")
    )
    charges = totals.number("TotalGeneralSurcharges") or 0
    if before_taxes is not None and before_taxes - sum(line.base or 0 for line in lines) == charges:
        other += charges
    total = totals.number("TotalExecutableAmount")
    paid = sum(found.number() or 0 for found in totals.all(*_ALREADY_PAID))
    invoice = replace(
        invoice,
        tax_system=_SYSTEMS[main] if main else "none",
        vat=by_rate(lines),
        stated_vat_total=_unexplained_total(totals, [line for _, line in taxes], lines),
        other=other + sum(levy.amount for levy in levies),
        total=totals.number("InvoiceTotal") if total is None else total + paid,
    )
    if any(map(_lacks_amount, outputs)) and totals.number("TotalTaxOutputs") is None:
        invoice = replace(invoice, derived=("vat",))
    withheld = [_line(tax, column) for tax in node.all("TaxesWithheld/Tax")]
    invoice = _with_withholding(invoice, withheld + [t for code, t in taxes if code == _IRPF])
    return _without_excises(invoice, [levy.amount for levy in levies])


def _as_surcharge(levy: VatLine, lines: list[VatLine]) -> VatLine | None:
    """Some programs write the recargo as an `other` tax on the same base."""
    fitting = (line for line in lines if levy.rate in rates.surcharges(line.rate or 0))
    line = next(fitting, None)
    return VatLine(line.rate, 0, 0, levy.rate, levy.amount) if line and levy.rate else None


def _without_excises(invoice: Invoice, levies: list[int]) -> Invoice:
    """An excise is part of the IVA base (LIVA 78.Dos.4). The total shows which levies are so."""
    expected = expected_total(invoice)
    if expected is None or invoice.total is None:
        return invoice
    some = levies[:_MOST_LEVIES]
    sums = [sum(chosen) for count in range(len(some) + 1) for chosen in combinations(some, count)]
    inside = min(sums, key=lambda amount: abs(expected - amount - (invoice.total or 0)))
    closes = abs(expected - inside - invoice.total) <= len(invoice.vat)
    return replace(invoice, other=invoice.other - inside) if closes else invoice


def _unexplained_total(totals: Node, every: list[VatLine], lines: list[VatLine]) -> int | None:
    """The stated total of taxes, unless it adds up. Programs differ on what it takes in."""
    sums = {sum(line.amount for line in group) for group in (lines, every)}
    sums |= {n + sum(line.surcharge for line in group) for n in sums for group in (lines, every)}
    stated = totals.number("TotalTaxOutputs")
    return None if stated is None or any(abs(stated - n) <= len(every) for n in sums) else stated


def _with_withholding(invoice: Invoice, lines: list[VatLine]) -> Invoice:
    lines = [line for line in lines if line.amount]
    if not lines:
        return invoice
    sign = -1 if (invoice.base or 0) < 0 else 1
    stated = {abs(line.rate or 0) for line in lines}
    return replace(
        invoice,
        irpf=sign * sum(abs(line.amount) for line in lines),
        irpf_rate=stated.pop() if len(stated) == 1 else None,
        irpf_base=sign * sum(abs(line.base or 0) for line in lines),
    )


def _lacks_amount(tax: Node) -> bool:
    return bool(tax.number("TaxRate")) and tax.number(f"TaxAmount/{_AS_BILLED}") is None


def _line(tax: Node, column: str) -> VatLine:
    """The amounts are optional. One that is left out follows from its base and rate."""
    base = tax.number(f"TaxableBase/{column}")

    def amount(name: str, rate: int | None) -> int:
        stated = tax.number(f"{name}/{column}")
        return percent_of(base or 0, rate or 0) if stated is None else stated

    rate, surcharge_rate = tax.number("TaxRate"), tax.number("EquivalenceSurcharge") or 0
    surcharge = amount("EquivalenceSurchargeAmount", surcharge_rate)
    return VatLine(rate, base, amount("TaxAmount", rate), surcharge_rate, surcharge)
