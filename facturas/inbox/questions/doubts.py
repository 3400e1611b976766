"""Which fields of a document are in doubt, and the other values that it prints for them."""

from collections.abc import Sequence

from facturas.books.corrections import FIELDS
from facturas.books.decisions import DecidedDocument
from facturas.domain.findings import Finding
from facturas.domain.invoice import Option
from facturas.inbox.results.settling import Doubts, Standing

_MOST_OPTIONS = 4
_WITH_OPTIONS = ("invoice_number", "issue_date", "total", "issuer_tax_id", "recipient_tax_id")
_OF_SIDES = ("one_party", "sides_unclear", "self_billed")
# The field that mends a finding, by what it says or else by its check.
_FIELD_OF = {
    "two_recipients": "recipient_tax_id",
    "buyers_id_lost": "recipient_tax_id",
    "id_left_over": "recipient_tax_id",
    "base_missing": "base_amount",
    "base_left_over": "base_amount",
    "irpf_left_over": "irpf_amount",
    "withholding_unnamed": "irpf_amount",
    "surcharge_left_over": "surcharge_amount",
    "document_type": "type",
    "parties": "issuer_tax_id",
    "amounts": "vat_total",
    "vat_math": "vat_total",
    "vat_total_math": "vat_total",
    "signs": "vat_total",
    "reverse_charge": "vat_total",
    "vat_rate_standard": "vat_rate",
    "surcharge_math": "surcharge_amount",
    "irpf_math": "irpf_amount",
    "total_math": "total",
    "sign": "total",
}
# And the one that a sound document waits for, by the code of its entry.
_WANTED_BY = {
    "currency": "exchange_rate",
    "cash_basis": "paid",
    "customs": "base_amount",
    "margin_scheme": "vat_total",
    "recipient_unknown": "recipient_tax_id",
    "issuer_unknown": "issuer_tax_id",
    "original_unknown": "original_base",
}


def _field_of(finding: Finding) -> str | None:
    own = finding.id if finding.id in FIELDS else None
    return _FIELD_OF.get(finding.says) or _FIELD_OF.get(finding.id) or own


def _distinct(options: Sequence[Option]) -> list[tuple[str, str]]:
    captions: dict[str, str] = {}
    for option in options:
        captions.setdefault(option.value, option.anchor.caption)
    return list(captions.items())[:_MOST_OPTIONS]


def doubts_of(document: DecidedDocument, standings: Sequence[Standing]) -> Doubts:
    reading = document.reading
    failures = document.failures if document.status == "needs_review" else []
    named = [*map(_field_of, failures), *(_WANTED_BY.get(each.code) for each in standings)]
    fields = list(dict.fromkeys(filter(None, named)))
    offered = (name for name in fields if name in _WITH_OPTIONS)
    return Doubts(
        fields=fields,
        options={name: _distinct(reading.options.get(name, ())) for name in offered},
        sides_in_doubt=any(failure.says in _OF_SIDES for failure in failures),
        may_confirm=bool(failures)
        and all(failure in reading.doubts and _field_of(failure) for failure in failures),
    )
