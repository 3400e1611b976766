"""When capital goods call for box 43 of the 303, which is not worked out here (LIVA 107 to 110)."""

from collections.abc import Iterator

from facturas.books import prorrata
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Filing
from facturas.domain.money import WHOLE
from facturas.domain.periods import YEARS, year_period

_YEARS_WATCHED = 9  # after its purchase, for a building. Other goods are watched for four
_MARGIN = 1000  # ten points


def adjustments_due(filing: Filing) -> Iterator[Hold]:
    """For a filing that ends its year."""
    history, year = filing.history, filing.period.last.year
    now = filing.year_end.percentage if filing.year_end else WHOLE
    for bought in range(max(YEARS[0], year - _YEARS_WATCHED), year):
        profile = history.profile(bought)
        then = profile.final_prorrata if profile.deducts else 0
        then = prorrata.provisional(profile) if then is None else then
        if abs(now - then) > _MARGIN and any(
            entry.capital_good and entry.side == "received"
            for entry in history.counted(year_period(bought))
        ):
            values = str(bought), prorrata.as_text(then), prorrata.as_text(now)
            yield Hold("scheme", "box_43", values, f"box_43:{bought}")


def deducted_in_full(filing: Filing) -> list[Remark]:
    """No invoice tells a car from a van, so all get the reminder."""
    bought = (e for e in filing.entries if e.capital_good and e.side == "received" and e.vat > 0)
    return [Remark("capital_in_full")] * any(entry.deductible == WHOLE for entry in bought)


def sales_to_adjust(filing: Filing) -> Iterator[Hold]:
    """A taxed sale changes nothing for a business that deducted the good in full."""
    for sale in filing.entries:
        if sale.capital_good and sale.side == "issued":
            exempt = sale.regime == "exempt" and not sale.vat
            if exempt or prorrata.applies(filing.profile):
                values = ((sale.number or sale.day)[:40],)
                yield Hold("scheme", "box_43_sale", values, f"box_43:{sale.document}")
