"""Facturae 3.1 to 3.2.2. One file may be a batch between the same two parties."""

import re
from dataclasses import replace

from facturas.domain import taxid
from facturas.domain.content import Statement
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import Corrects, DocumentType, Invoice, Legend, TaxSystem, VatLine
from facturas.sources.einvoice.fields import Node, by_rate
from facturas.sources.limits import Refused

_SYSTEMS: dict[str, TaxSystem] = {"01": "IVA", "03": "IGIC", "02": "IPSI"}
_IRPF = "04"
_VOLUME_DISCOUNT = "03"  # it reduces, whatever its sign
_EVENTS: dict[str, Legend] = {"01": "exempt", "02": "not_subject"}
# The legends that RF 6.1 prescribes word for word.
_LITERALS: dict[Legend, str] = {
    "reverse_charge": r"\binv\S{0,8} (?:del? )?(?:suj\S{0,3} pasivo|subjecte passiu)",
    "cash_basis": r"criterio de caja|criteri de caixa",
}
_DENIED = re.compile(r"\bno (?:\w{2,4} ){0,2}(?:acog|acoll|aplic)[^.;]{0,50}$")
# Taken off the amount to pay, but not off the invoice.
_ALREADY_PAID = (
    "TotalPaymentsOnAccount",
    "AmountsWithheld/WithholdingAmount",
    "Subsidies/Subsidy/SubsidyAmount",
)


def statements(root: Node) -> tuple[Statement, ...]:
    seller, buyer = root.at("Parties/SellerParty"), root.at("Parties/BuyerParty")
    parties = Invoice(
        issuer_tax_id=seller.tax_id("TaxIdentification/TaxIdentificationNumber"),
        issuer_name=_name(seller),
        recipient_tax_id=buyer.tax_id("TaxIdentification/TaxIdentificationNumber"),
        recipient_name=_name(buyer),
    )
    syntax = f"Facturae {root.text('FileHeader/SchemaVersion') or ''}".strip()
    found = []
    for node in root.all("Invoices/Invoice"):
        try:
            found.append(_statement(node, parties, syntax))
        except Refused as refused:  # the rest of the batch is still good
            found.append(Statement("invoice", syntax, parties, (refused.finding,)))
    if not found:
        raise Refused("nothing_inside")
    return tuple(found)


def _name(party: Node) -> str | None:
    person = (
        party.text(f"Individual/{part}") for part in ("Name", "FirstSurname", "SecondSurname")
    )
    return party.text("LegalEntity/CorporateName") or " ".join(filter(None, person)) or None


def _number(header: Node) -> str | None:
    return (header.text("InvoiceSeriesCode") or "") + (header.text("InvoiceNumber") or "") or None


def _statement(node: Node, parties: Invoice, syntax: str) -> Statement:
    header, issue = node.at("InvoiceHeader"), node.at("InvoiceIssueData")
    invoice = replace(
        _with_amounts(parties, node),
        number=_number(header),
        issue_date=issue.day("IssueDate"),
        operation_date=issue.day("OperationDate"),
        currency=issue.text("InvoiceCurrencyCode") or "EUR",
        legends=_legends(node),
        item_count=max(len(node.all("Items/InvoiceLine")), 8),
    )
    kind: DocumentType = (
        "simplified_invoice" if header.text("InvoiceDocumentType") == "FA" else "invoice"
    )
    doubts: list[Finding] = []
    if header.text("InvoiceClass") in ("OR", "CR") or (invoice.total or 0) < 0:
        corrective = header.at("Corrective")
        replaces = corrective.text("CorrectionMethod") == "01" and (invoice.total or 0) >= 0
        if corrective.text("CorrectionMethod") == _VOLUME_DISCOUNT and (invoice.total or 0) > 0:
            invoice = invoice.negated()
        corrects = Corrects(_number(corrective), "substitution" if replaces else "difference")
        kind, invoice = "credit_note", replace(invoice, corrects=corrects)
    if invoice.tax_system == "none":
        doubts.append(failed("amounts", "no_tax_shown"))
    return Statement(
        kind, syntax, invoice, tuple(doubts), node.words("Items/InvoiceLine/ItemDescription")
    )


def _with_amounts(invoice: Invoice, node: Node) -> Invoice:
    totals, outputs = node.at("InvoiceTotals"), node.all("TaxesOutputs/Tax")
    codes = [tax.text("TaxTypeCode") for tax in outputs]
    main = next((code for code in _SYSTEMS if code in codes), None)
    lines = [_line(tax) for tax, code in zip(outputs, codes, strict=True) if code == main]
    levies = [_line(t) for t, code in zip(outputs, codes, strict=True) if code not in (main, _IRPF)]
    before_taxes = totals.number("TotalGrossAmountBeforeTaxes")
    lines = lines or [VatLine(0, before_taxes, 0)]
    # A recargo on a second tax still has to be seen, and the checks will question it.
    lines.append(VatLine(lines[0].rate, 0, 0, 0, sum(levy.surcharge for levy in levies)))
    other = sum(levy.amount for levy in levies)
    other += sum(
        totals.number(name) or 0 for name in ("TotalReimbursableExpenses", "TotalFinancialExpenses")
    )
    charges = totals.number("TotalGeneralSurcharges") or 0
    if before_taxes is not None and before_taxes - sum(line.base or 0 for line in lines) == charges:
        other += charges
    total = totals.number("TotalExecutableAmount")
    paid = sum(found.number() or 0 for found in totals.all(*_ALREADY_PAID))
    foreign = taxid.country(invoice.issuer_tax_id or "") not in ("ES", None)
    invoice = replace(
        invoice,
        tax_system="foreign" if foreign else _SYSTEMS[main] if main else "none",
        vat=by_rate(lines),
        stated_vat_total=_unexplained_total(totals, outputs, lines),
        other=other,
        total=totals.number("InvoiceTotal") if total is None else total + paid,
    )
    as_output = [tax for tax, code in zip(outputs, codes, strict=True) if code == _IRPF]
    return _with_withholding(
        invoice, [_line(tax) for tax in node.all("TaxesWithheld/Tax") + as_output]
    )


def _unexplained_total(totals: Node, outputs: list[Node], lines: list[VatLine]) -> int | None:
    """The stated total of taxes, unless it adds up. Programs differ on what it takes in."""
    every = [_line(tax) for tax in outputs]
    sums = {sum(line.amount for line in group) for group in (lines, every)}
    sums |= {amount + sum(line.surcharge for line in every) for amount in sums}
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


def _line(tax: Node) -> VatLine:
    return VatLine(
        tax.number("TaxRate"),
        tax.number("TaxableBase/TotalAmount"),
        tax.number("TaxAmount/TotalAmount") or 0,
        tax.number("EquivalenceSurcharge") or 0,
        tax.number("EquivalenceSurchargeAmount/TotalAmount") or 0,
    )


def _legends(node: Node) -> tuple[Legend, ...]:
    events = node.all("Items/InvoiceLine/SpecialTaxableEvent")
    found = {
        _EVENTS[code]
        for event in events
        if (code := event.text("SpecialTaxableEventCode")) in _EVENTS
    }
    texts = node.all(
        "LegalLiterals/LegalReference",
        "AdditionalData/InvoiceAdditionalInformation",
        "Items/InvoiceLine/SpecialTaxableEvent/SpecialTaxableEventReason",
    )
    said = ". ".join(" ".join((text.element.text or "").split()) for text in texts).lower()
    found |= {
        legend
        for legend, pattern in _LITERALS.items()
        for words in re.finditer(pattern, said)
        if not _DENIED.search(said[max(0, words.start() - 80) : words.start()])
    }
    return tuple(sorted(found))
