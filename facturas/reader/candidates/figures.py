"""Amounts, each with the roles that its caption and its column heading give it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from facturas.domain import rates
from facturas.domain.money import percent_of
from facturas.reader import places
from facturas.reader.candidates.roles import TAXES, TOTALS, Role, role_of
from facturas.reader.captions import NO_CAPTION, Caption, caption_of, left_of
from facturas.reader.headings import Column, Heading, Headings
from facturas.reader.tokens import Text, Token, is_figure, is_money, is_value

_SUMS: tuple[Role, ...] = ("base", "subtotal", "vat", "irpf", *TOTALS)
_CLOSING_ROWS = 40


@dataclass(slots=True, eq=False)
class Figure:
    """A printed amount, or one worked out by `formula`."""

    cents: int
    token: Token | None = None
    left: Caption = NO_CAPTION
    head: Caption = NO_CAPTION
    beside: Role = "none"  # the role by the caption to its left
    under: Role = "none"  # the role by its column heading
    alone: bool = True  # its caption names no other amount
    first_under: bool = True  # and its heading neither
    item: bool = False
    piece: bool = False  # the end of `2 150,00`, if the 2 is something else
    formula: str | None = None
    rows: int = 0  # how many printed rows it is the sum of
    claim: Role = "none"  # the role that the page plainly gives it, outside the item lines

    def named(self, *roles: Role) -> bool:
        return self.beside in roles or self.under in roles

    def says(self, *concepts: str) -> bool:
        return self.left.has(*concepts) or self.head.has(*concepts)

    @property
    def printed(self) -> bool:
        return bool(self.token or self.rows)

    @property
    def currency(self) -> str | None:
        return self.token.amount.currency if self.token else None

    @property
    def column(self) -> object:
        """Equal for figures that stand under one heading, or have one caption on one page."""
        if self.under != "none" or not self.token:
            return self.head.phrase
        return self.token.phrase.sheet, self.left.concepts


def derived(cents: int, formula: str) -> Figure:
    return Figure(cents, formula=formula)


def added_up(rows: Sequence[Figure], formula: str) -> Figure:
    """The sum of a column. It keeps the captions of the first row."""
    cents = sum(row.cents for row in rows)
    return replace(rows[0], cents=cents, token=None, formula=formula, rows=len(rows))


def figures_in(headings: Headings) -> list[Figure]:
    text, figures = headings.text, []
    ended: set[Column | None] = set()  # the item columns under which the totals have begun
    for token in text.all("amount"):
        # Any other figure is money only as the last word of a cell, under a caption of the sums.
        if token.amount.has_unit or not (is_money(token) or token is text.of[token.phrase][-1]):
            continue
        heading = headings.over(token)
        figure = _captioned(text, token, heading)
        if not is_money(token) and not _named_as_money(figure):
            continue
        if figure.head.items:
            _place_in_items(text, figure, heading.column, ended)
        figure.alone = not _followed(text, token) and (
            not figure.left.skipped or (figure.beside in TOTALS and _sums_its_row(text, token))
        )
        figure.claim = _claim(figure)
        figures.append(figure)
        if pieces := token.amount.pieces:
            figures.append(replace(figure, cents=pieces[1], piece=True, claim="none"))
    _end_items_by_arithmetic(text, figures)
    return figures


def _end_items_by_arithmetic(text: Text, figures: list[Figure]) -> None:
    """If the tax's caption is unknown, the totals begin at a figure that the next is a rate of."""
    last, untold = figures[-_CLOSING_ROWS:], not any(f.named("vat", "tax") for f in figures)
    for start, (base, quota) in enumerate(pairwise(last)):
        if quota.item and (untold or base.claim == "base") and _is_tax_on(text, base, quota):
            column = quota.head.phrase
            for figure in [f for f in last[start:] if f.item and f.head.phrase is column]:
                figure.item, figure.head, figure.under = False, NO_CAPTION, "none"
            return


def _is_tax_on(text: Text, base: Figure, quota: Figure) -> bool:
    alone = sum(token.kind == "amount" for token in _row(text, quota)) == 1
    stated = percents_in_row(text, quota) & set(rates.USUAL_IVA)
    return alone and any(abs(percent_of(base.cents, rate) - quota.cents) <= 1 for rate in stated)


def _captioned(text: Text, token: Token, heading: Heading) -> Figure:
    left = _named_afterwards(text, token) or left_of(text, token.phrase, token.index, is_figure)
    head = NO_CAPTION if left.phrase is token.phrase and left.concepts else heading.caption
    beside, under = role_of(left.concepts), role_of(head.concepts)
    if head.concepts[:1] == ("rate",) and not head.rates and not token.amount.currency:
        under = "rate"
    if beside == "untaxed" and under in TOTALS and not (heading.row or head.items):
        left, beside = NO_CAPTION, "none"  # `Exento` is the cell under `IVA`
    if head.concepts[:1] == ("gross",):
        under = "amount"
    return Figure(
        token.amount.cents, token, left, head, beside, under, first_under=heading.rows < 2
    )


def _claim(figure: Figure) -> Role:
    left, head = figure.left, figure.head
    if figure.item:
        return "none"
    plain_left = not left.lead and left.noise <= (0 if figure.beside in TOTALS else 2)
    if figure.beside != "none" and plain_left and figure.alone:
        return figure.beside
    if head.noise or head.items or figure.beside in TOTALS:
        return "none"
    return "none" if figure.under in TOTALS and not figure.first_under else figure.under


def _named_afterwards(text: Text, token: Token) -> Caption | None:
    """The tax's name follows it in `(incluye 21,00 € IVA)`, and in a till's `0,71 IVA 10%`."""
    phrase = token.phrase
    _, bracket, before = phrase.text[max(0, token.start - 60) : token.start].rpartition("(")
    opens_row = not token.index and phrase is phrase.row[0]
    if not is_money(token) or not (opens_row or (bracket and ")" not in before)):
        return None
    if any(t.concept not in ("", *TAXES, "gross") for t in text.before(token, 1)):
        return None
    following = text.after(token, 2) or text.within(phrase.rightwards()[:1] * opens_row, 2)
    after = list(takewhile(lambda t: not is_value(t), following))
    if opens_row and not (after and after[0].concept in TAXES and not _has_heading(token)):
        return None
    return caption_of(after, phrase) if any(t.concept in TAXES for t in after) else None


def _has_heading(token: Token) -> bool:
    """Whether it is the first cell of a table's row: then it is the base, and the tax comes later."""
    return len(token.phrase.row) > 3 or any(
        len(cell.row) > 2 for cell in token.phrase.stacked(-1, token.span, 1)[:1]
    )


def _named_as_money(figure: Figure) -> bool:
    """A whole number, or one with more decimals than cents, as phone companies print their base."""
    assert figure.token
    token, left = figure.token, figure.left
    if not token.amount.places and (len(token.text) > 7 or token.text[0] == "0" != token.text):
        return False
    directly = not left.noise and not any(map(is_value, left.tokens))
    if figure.beside in _SUMS and directly and not left.has("rate", "law"):
        return True
    return figure.under in _SUMS and token.text == token.phrase.text


def _place_in_items(
    text: Text, figure: Figure, column: Column | None, ended: set[Column | None]
) -> None:
    """The totals often go on in the columns of the items, each with a caption of its own."""
    advanced = (
        figure.under == "outlay" and figure.beside == "vat"
    )  # import IVA, paid for the client
    figure.item = advanced or not _has_own_caption(text, figure, column in ended)
    if figure.item:
        return
    if figure.beside in ("base", "subtotal", "total"):
        ended.add(column)
    # In `TOTAL  100,00  21,00  121,00` the headings still say which figure is which.
    assert figure.token
    in_a_row = figure.beside in TOTALS and (figure.left.skipped or _followed(text, figure.token))
    if in_a_row and figure.under in ("base", "vat", "tax"):
        figure.head = figure.head._replace(items=False)
    else:
        figure.head, figure.under = NO_CAPTION, "none"


def _has_own_caption(text: Text, figure: Figure, ended: bool) -> bool:
    left = figure.left
    if figure.beside in ("none", "aside", "amount", "rate") or left.lead or not left.phrase:
        return False
    if ended:
        return True
    if figure.beside in ("vat", "untaxed") and any(text.of[p] for p in left.phrase.leftwards()):
        return False  # an item's own `IVA 21 %` cell: the tax never comes before the base
    return not left.noise or (left.noise < 3 and not left.skipped)


def _followed(text: Text, token: Token) -> bool:
    """Whether the next thing in the row is another amount, which shares its caption."""
    after = text.after(token, 2) + text.within(token.phrase.rightwards()[:2], 2)
    following = next((t for t in after if t.kind != "percent"), None)
    return following is not None and is_money(following)


def _sums_its_row(text: Text, token: Token) -> bool:
    """`Total factura  100,00  21,00  121,00`: the caption is the last one's."""
    before = text.within(token.phrase.leftwards()[:6], 4)
    amounts = [t.amount.cents for t in before if is_money(t)]
    return len(amounts) > 1 and sum(amounts) == token.amount.cents


def _row(text: Text, figure: Figure) -> list[Token]:
    return text.within(figure.token.phrase.row, 12) if figure.token else []


def rates_in_row(text: Text, figure: Figure) -> set[int]:
    """Every number in a figure's row or heading that could be a rate."""
    found = set(figure.head.rates + figure.left.rates)
    for token in _row(text, figure):
        if token.kind == "percent":
            found.add(token.rate)
        elif token.kind == "amount" and not token.amount.currency:
            if token.amount.pieces:
                found.add(token.amount.pieces[0])
            elif token is not figure.token:
                found.add(abs(token.amount.cents))
    return found


def percents_in_row(text: Text, figure: Figure) -> set[int]:
    return {token.rate for token in _row(text, figure) if token.kind == "percent"}


def same_row(one: Figure, other: Figure) -> bool:
    return bool(one.token and other.token and other.token.phrase in one.token.phrase.row)


def lines_apart(one: Figure, other: Figure) -> float:
    """Between two printed figures; far, for derived ones and across pages."""
    if not one.token or not other.token:
        return 1000
    return places.lines_between(one.token.phrase, other.token.phrase)


def comes_before(one: Figure, other: Figure) -> bool:
    return bool(one.token and other.token and one.token.place < other.token.place)
