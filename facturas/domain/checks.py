"""The checks. They see only the chosen values and the dated rates, whoever supplied the values."""

from collections.abc import Iterator
from datetime import date, timedelta

from facturas.domain import rates, taxid
from facturas.domain.findings import Finding, failed, passed
from facturas.domain.invoice import DocumentType, Invoice
from facturas.domain.money import percent_of, rate_text
from facturas.domain.periods import LIKELY_YEARS

# A business may be invoiced until the 15th of the month after the operation (RF 11), at the
# rate of the operation's day.
_INVOICING_DELAY = timedelta(days=46)
# An operation is invoiced at most a year ahead, and can be corrected for four years (LIVA 89).
_INVOICED_AHEAD, _INVOICED_LATE = timedelta(days=366), timedelta(days=5 * 366)


def rounding_allowance(item_count: int | None) -> int:
    """The most cents by which rounding each line on its own can move one rate's cuota."""
    return 5 if item_count is None else max(1, (605 * item_count + 500) // 1000)


def run_checks(invoice: Invoice, kind: DocumentType) -> tuple[Finding, ...]:
    return (
        *_issuer(invoice),
        *_recipient(invoice),
        *_number_and_date(invoice, kind),
        *_rates(invoice, kind),
        *_vat(invoice, kind),
        *_surcharge(invoice),
        *_irpf(invoice),
        *_total(invoice),
        *_consistency(invoice),
    )


def _tax_id(check: str, tax_id: str, may_be_foreign: bool) -> Finding:
    valid = taxid.is_valid(tax_id)
    if valid:
        return passed(check, "id_valid", tax_id)
    if control := taxid.check_spanish(tax_id).control:
        return failed(check, "id_control", tax_id, control)
    if valid is None and may_be_foreign:
        return passed(check, "id_unchecked", tax_id)
    return failed(check, "id_invalid", tax_id)


def _issuer(invoice: Invoice) -> Iterator[Finding]:
    if invoice.issuer_tax_id:
        yield _tax_id("issuer_tax_id", invoice.issuer_tax_id, invoice.tax_system == "foreign")
    elif "customs" in invoice.legends:
        return
    elif "outside_eu" in invoice.legends and invoice.issuer_name and not invoice.vat_total:
        yield passed("issuer_tax_id", "id_not_needed")
    else:
        yield failed("issuer_tax_id", "id_missing")


def _recipient(invoice: Invoice) -> Iterator[Finding]:
    recipient = invoice.recipient_tax_id
    if recipient and recipient == invoice.issuer_tax_id:
        yield failed("recipient_tax_id", "id_same", recipient)
    elif recipient:
        abroad = invoice.tax_system == "foreign" or not invoice.vat_total
        yield _tax_id("recipient_tax_id", recipient, abroad)


def _number_and_date(invoice: Invoice, kind: DocumentType) -> Iterator[Finding]:
    issued, operated = invoice.issue_date, invoice.operation_date
    if not issued:
        yield failed("issue_date", "date_missing")
    elif issued.year not in LIKELY_YEARS:
        yield failed("issue_date", "date_absurd", str(issued))
    elif operated and not -_INVOICED_AHEAD <= issued - operated <= _INVOICED_LATE:
        yield failed("issue_date", "date_absurd", str(operated))
    else:
        yield passed("issue_date", "date_found", str(issued))
    if invoice.number:
        yield passed("invoice_number", "number_found", invoice.number)
    elif kind != "simplified_invoice" and "customs" not in invoice.legends:
        yield failed("invoice_number", "number_missing")


def _rates(invoice: Invoice, kind: DocumentType) -> Iterator[Finding]:
    taxed = [line.rate for line in invoice.vat if line.amount or line.rate]
    if invoice.tax_system in ("foreign", "none") or not taxed:
        return
    first, last = date.min, date.max
    day = invoice.operation_date or invoice.issue_date
    if day and kind != "credit_note":  # a correction repeats the original's rate
        first, last = day if invoice.operation_date else day - _INVOICING_DELAY, day
    odd = [r for r in taxed if r is None or not rates.in_force(invoice.tax_system, r, first, last)]
    if not odd:
        yield passed("vat_rate_standard", "rates_legal", invoice.tax_system)
    elif odd[0] is None:
        yield failed("vat_rate_standard", "rate_missing")
    else:
        yield failed("vat_rate_standard", "rate_illegal", rate_text(odd[0]), invoice.tax_system)


def _product(check: str, base: int, rate: int, amount: int, allowance: int) -> Finding:
    expected = percent_of(base, rate)
    gap = abs(amount - expected)
    if gap > allowance or (gap and not rate):
        return failed(check, "product_wrong", rate_text(rate), base, expected, amount)
    if gap > 1:
        return passed(check, "product_rounded", rate_text(rate), base, expected, amount)
    return passed(check, "product_right", rate_text(rate), base, amount)


def _one_of(findings: list[Finding]) -> Finding:
    """A check is reported once: its failure, else its rounding note, else its first pass."""
    return min(findings, key=lambda f: (f.passed, f.says != "product_rounded"))


def _vat(invoice: Invoice, kind: DocumentType) -> Iterator[Finding]:
    if invoice.base is None:
        yield failed("vat_math", "base_missing")
    elif "vat" not in invoice.derived:
        allowance = rounding_allowance(invoice.item_count)
        findings = [
            _product("vat_math", line.base, line.rate, line.amount, allowance)
            for line in sorted(invoice.vat, key=lambda line: not line.amount)
            if line.base is not None and line.rate is not None
        ]
        if findings:
            yield _one_of(findings)
    elif kind != "simplified_invoice" and invoice.stated_vat_total is None:
        yield failed("vat_math", "vat_not_printed")
    if invoice.stated_vat_total is not None:
        agrees = abs(invoice.stated_vat_total - invoice.vat_total) <= len(invoice.vat)
        says = "vat_total_right" if agrees else "vat_total_wrong"
        yield Finding("vat_total_math", agrees, says, (invoice.stated_vat_total, invoice.vat_total))


def _surcharge(invoice: Invoice) -> Iterator[Finding]:
    allowance = rounding_allowance(invoice.item_count)
    findings = [
        _product("surcharge_math", line.base or 0, line.surcharge_rate, line.surcharge, allowance)
        if line.surcharge_rate in rates.surcharges(line.rate or 0)
        else failed("surcharge_math", "surcharge_illegal", line.surcharge)
        for line in invoice.vat
        if line.surcharge
    ]
    if findings:
        yield _one_of(findings)


def _irpf(invoice: Invoice) -> Iterator[Finding]:
    if not invoice.irpf:
        return
    base = invoice.base if invoice.irpf_base is None else invoice.irpf_base
    if base is None or invoice.irpf_rate is None:
        yield failed("irpf_math", "irpf_unexplained", invoice.irpf)
    elif invoice.irpf_rate not in rates.ever("IRPF"):
        yield failed("irpf_math", "rate_illegal", rate_text(invoice.irpf_rate), "IRPF")
    else:
        allowance = rounding_allowance(invoice.item_count)
        yield _product("irpf_math", base, invoice.irpf_rate, invoice.irpf, allowance)


def expected_total(invoice: Invoice) -> int | None:
    if invoice.base is None:
        return None
    return invoice.base + invoice.vat_total + invoice.surcharge + invoice.other - invoice.irpf


def _total(invoice: Invoice) -> Iterator[Finding]:
    expected = expected_total(invoice)
    if invoice.total is None:
        yield failed("total_math", "total_missing")
    elif expected is not None and abs(expected - invoice.total) > len(invoice.vat):
        yield failed("total_math", "total_wrong", invoice.total, expected)
    elif expected is not None and not {"base", "total"} & set(invoice.derived):
        yield passed("total_math", "total_right", invoice.total)


def _consistency(invoice: Invoice) -> Iterator[Finding]:
    if any((line.base or 0) * line.amount < 0 for line in invoice.vat):
        yield failed("signs", "signs_disagree")
    if "reverse_charge" in invoice.legends and invoice.vat and all(v.amount for v in invoice.vat):
        yield failed("reverse_charge", "reverse_charge_taxed")
