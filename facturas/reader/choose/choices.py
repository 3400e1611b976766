"""All that the searches chose, for the doubts to look at."""

from dataclasses import dataclass

from facturas.domain import taxid
from facturas.domain.invoice import DocumentType, Invoice
from facturas.reader.candidates.dates import Dated
from facturas.reader.candidates.mentions import Party
from facturas.reader.candidates.numbers import Number
from facturas.reader.choose.amounts import Amounts
from facturas.reader.choose.dates import ChosenDates
from facturas.reader.choose.kind import ChosenKind
from facturas.reader.choose.number import ChosenNumber
from facturas.reader.choose.parties import ChosenParties
from facturas.reader.tokens import Text


@dataclass(slots=True)
class Choices:
    text: Text
    type: DocumentType
    invoice: Invoice
    kind: ChosenKind
    amounts: Amounts
    number: ChosenNumber
    dates: ChosenDates
    parties: ChosenParties
    sign_is_certain: bool
    all_numbers: list[Number]
    all_dates: list[Dated]
    all_parties: list[Party]

    @property
    def may_be_month_first(self) -> bool:
        """An American seller's dates, if none of them shows the order."""
        exporter = taxid.country(self.invoice.issuer_tax_id or "") == "ES"
        american = self.parties.outside_eu or (self.invoice.currency == "USD" and not exporter)
        return american and self.dates.month_first is None
