"""A document's figures, arranged for the search: by size, with the item lines and the stated rates."""

from bisect import bisect_left, bisect_right

from facturas.domain import rates
from facturas.domain.checks import rounding_allowance
from facturas.domain.money import rate_text
from facturas.reader.candidates.figures import Figure, derived, percents_in_row
from facturas.reader.candidates.roles import TAXES
from facturas.reader.headings import Headings
from facturas.reader.tokens import Token, is_money

HIGHEST_RATE = 2700  # of any country's VAT


class Sums:
    def __init__(self, headings: Headings, figures: list[Figure]) -> None:
        self.text, self.headings, self.figures = headings.text, headings, figures
        lines = self._item_lines()
        # Few lines counted may mean few found, so the count only ever widens the allowance.
        self.item_count = len(lines) if len(lines) > 8 else None
        self.allowance = rounding_allowance(self.item_count)
        self.stated_rates = self._stated_rates()  # printed beside the name of the tax
        self.by_rate: dict[int, Figure] = {}  # the item lines, added up
        for line in lines:
            if (rate := self._line_rate(line)) is not None:
                nothing = derived(0, f"item lines at {rate_text(rate)} %")
                self.by_rate.setdefault(rate, nothing).cents += line.cents
        self._sorted = sorted((*figures, *self.by_rate.values()), key=lambda f: f.cents)
        self._sizes = [figure.cents for figure in self._sorted]

    def between(self, low: int, high: int) -> list[Figure]:
        first = bisect_left(self._sizes, low)
        return self._sorted[first : min(bisect_right(self._sizes, high), first + 40)]

    def printed(self, cents: int, slack: int = 0) -> list[Figure]:
        """The figures outside the item lines that print an amount, with either sign."""
        near = [f for c in {cents, -cents} for f in self.between(c - slack, c + slack)]
        return [figure for figure in near if figure.token and not figure.item]

    def _item_lines(self) -> list[Figure]:
        """The last amount of each."""
        lines = {
            figure.token.phrase.row[0]: figure
            for figure in self.figures
            if figure.item and figure.token and is_money(figure.token) and not figure.piece
            if figure.under not in ("rate", "vat", "tax", "surcharge", "irpf")
        }
        return list(lines.values())

    def _stated_rates(self) -> set[int]:
        found = {token.rate for token in self.text.all("percent") if self._is_tax_rate(token)}
        for token in self.text.all("amount"):
            heading = self.headings.over(token).caption
            names_rate = heading.has("rate") and heading.has(*TAXES, "tax") and not heading.rates
            if names_rate and not token.index:
                found.add(token.amount.cents)
        return {rate for rate in found if 0 <= rate <= HIGHEST_RATE}

    def _is_tax_rate(self, percent: Token) -> bool:
        names = (*TAXES, "tax", "gross")
        near = self.text.before(percent, 3) + self.text.after(percent, 2)
        near = near or self.text.within(percent.phrase.leftwards()[:1], 4)
        return self.headings.over(percent).caption.has(*names) or any(
            token.concept in names for token in near
        )

    def _line_rate(self, line: Figure) -> int | None:
        assert line.token
        legal = rates.ever("IVA")
        for token in self.text.within(line.token.phrase.row, 6):
            heading = self.headings.over(token).caption
            if token.concept in ("exempt", "not_subject"):
                return 0
            if heading.has(*TAXES, "tax") or heading.concepts == ("rate",):
                if token.kind == "percent":
                    return token.rate
                if token.kind == "amount" and token.amount.cents in legal:
                    return token.amount.cents
        percents = percents_in_row(self.text, line) & legal
        return percents.pop() if len(percents) == 1 else None
