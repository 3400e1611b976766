"""What an invoice in another currency counts as."""

from typing import Literal

from facturas.inbox.results import Result


class InEuros(Result):
    source: Literal["ecb", "printed", "given"]
    exchange_rate: float  # units of the invoice's currency for one euro
    rate_date: str | None  # of the ECB's rate
    base_amount: float
    vat_total: float
    total: float | None
    formula: str
