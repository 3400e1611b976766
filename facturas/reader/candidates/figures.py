"""Amounts, each with the role that its caption and its column heading give it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from facturas.reader.captions import (
    NO_HEADING,
    NONE,
    Caption,
    Headings,
    caption_of,
    is_figure,
    is_money,
    is_value,
    left_of,
)
from facturas.reader.tokens import Text, Token

Role = Literal[
    "none",
    "base",
    "subtotal",
    "other_base",  # of the withholding or the surcharge
    "vat",
    "tax",  # some tax, or several together
    "rate",
    "surcharge",
    "irpf",
    "untaxed",
    "outlay",
    "fee",
    "total",
    "invoice_total",
    "payable",
    "amount",
    "prepaid",
    "original",  # a figure of the invoice that this one corrects
    "aside",
]
TAXES = ("vat", "igic", "ipsi")
TOTALS: tuple[Role, ...] = ("total", "invoice_total", "payable")
_UNTAXED = ("exempt", "not_subject", "reverse_charge")
_INVOICE = ("invoice", "document", "simplified", "correction", "refund")
_SECTIONS = ("delivery_note", "order", "quote", "contract", "page", "due", "other_date", "item")
_PLAIN: dict[str, Role] = {
    "surcharge": "surcharge",
    "irpf": "irpf",
    "outlay": "outlay",
    "fee": "fee",
    "payable": "payable",
    "in_your_favour": "payable",
    "prepaid": "prepaid",
    "discount": "aside",
    "aside": "aside",
    "till": "aside",
    "capital": "aside",
    "net": "base",
}


@lru_cache(maxsize=4096)
def role_of(concepts: tuple[str, ...]) -> Role:
    """The first specific concept decides; `total`, `importe` and `cuota` wait for one."""

    def has(*wanted: str) -> bool:
        return any(concept in concepts for concept in wanted)

    if has("guarantee"):  # a builder's `retención` is money held back, not tax
        return "prepaid"
    for position, concept in enumerate(concepts):
        if concept == "base":
            if has("gross"):
                return "invoice_total" if has("total") else "amount"
            if has("irpf", "surcharge") and not has(*TAXES):
                return "other_base"
            return "outlay" if has("outlay") else "untaxed" if has(*_UNTAXED) else "base"
        if concept in TAXES:
            if has(*_UNTAXED):
                return "untaxed"
            if has("gross") and concepts[0] in ("total", "amount"):  # `Total (IVA 21 % incl.)`
                return "invoice_total"
            return "tax" if has("surcharge") else "vat"
        if concept in _UNTAXED:
            return "outlay" if has("outlay") else "fee" if has("fee") else "untaxed"
        if concept == "gross":  # `Total IVA incluido`, but `IVA incluido: 2,10`
            return "aside" if has("item") else "invoice_total" if position else "vat"
        if concept == "corrected" and position:
            return "original"
        if concept in _PLAIN:
            return "outlay" if concept == "fee" and has("outlay") else _PLAIN[concept]
    if has("rate") and not has("quota", "amount", "total"):
        return "rate"
    if has("tax", "quota"):
        return "tax"
    if has(*_SECTIONS) and not has(*_INVOICE):
        return "aside"
    if has("subtotal"):
        return "subtotal"
    if has("total", "amount") and has(*_INVOICE):
        return "invoice_total"
    return "total" if has("total") else "amount" if has("amount") else "none"


@dataclass(slots=True, eq=False)
class Figure:
    """A printed amount, or one worked out by `formula`."""

    cents: int
    token: Token | None = None
    left: Caption = NONE
    head: Caption = NONE
    beside: Role = "none"  # the role by the caption to its left
    under: Role = "none"  # the role by its column heading
    alone: bool = True  # its caption names no other amount
    first_under: bool = True  # and its heading neither
    item: bool = False
    piece: bool = False  # the end of `2 150,00`, if the 2 is something else
    formula: str | None = None

    def named(self, *roles: Role) -> bool:
        return self.beside in roles or self.under in roles

    @property
    def claim(self) -> Role:
        """The role that the page plainly gives it, outside the item lines."""
        if self.item or self.piece:
            return "none"
        plain_left = not self.left.lead and self.left.noise <= (0 if self.beside in TOTALS else 2)
        if self.beside != "none" and plain_left and self.alone:
            return self.beside
        if self.under != "none" and not self.head.noise and not self.head.items:
            summed = self.under in TOTALS and not self.first_under
            return "none" if summed or self.beside in TOTALS else self.under
        return "none"

    def says(self, *concepts: str) -> bool:
        return self.left.has(*concepts) or self.head.has(*concepts)

    @property
    def currency(self) -> str | None:
        return self.token.value.currency if self.token else None


def derived(cents: int, formula: str) -> Figure:
    return Figure(cents, formula=formula)


def figures_in(text: Text, headings: Headings) -> list[Figure]:
    figures = []
    ended: set[int] = set()  # the item columns under which the totals have begun
    for token in text.all("amount"):
        amount, heading = token.value, headings.of.get(token, NO_HEADING)
        tokens = text.of[token.phrase]
        # A whole number is money only as a cell or a line's last word, after a money label.
        if not is_money(token) and token is not tokens[-1]:
            continue
        left = _in_brackets(tokens, token) or left_of(text, token.phrase, token.index, is_figure)
        own_caption = left.phrase is token.phrase and left.concepts
        head = NONE if own_caption else heading.caption
        beside, under = role_of(left.concepts), role_of(head.concepts)
        if head.concepts[:1] == ("rate",) and not head.rates and not amount.currency:
            under = "rate"
        if not is_money(token) and not _may_be_whole(token, left, beside, under):
            continue
        if beside == "untaxed" and under in TOTALS and not (heading.row or head.items):
            left, beside = NONE, "none"  # `Exento` is the cell under `IVA`
        if head.concepts[:1] == ("gross",):
            under = "amount"
        item = head.items and not _below_the_items(text, left, beside, id(heading.column) in ended)
        item |= head.items and under == "outlay" and beside == "vat"  # import IVA, advanced
        if head.items and not item:
            head, under = NONE, "none"
            ended |= {id(heading.column)} if beside in ("base", "subtotal", "total") else set()
        figure = Figure(amount.cents, token, left, head, beside, under, item=item)
        figure.alone = not _followed(text, token) and (
            not left.skipped or (beside in TOTALS and _sums_its_row(text, token))
        )
        figure.first_under = heading.rows < 2
        figures.append(figure)
        if amount.pieces:
            figures.append(
                Figure(
                    amount.pieces[1], token, left, head, beside, under, item=figure.item, piece=True
                )
            )
    return figures


def _in_brackets(tokens: list[Token], token: Token) -> Caption | None:
    """In a shop's `Total 121,00 (incluye 21,00 € IVA 21%)`, the tax's name follows it."""
    _, bracket, before = token.phrase.text[max(0, token.start - 60) : token.start].rpartition("(")
    if not bracket or ")" in before or not is_money(token):
        return None
    previous = tokens[max(0, token.index - 1) : token.index]
    if any(t.kind == "label" and t.value not in (*TAXES, "gross") for t in previous):
        return None
    after = list(takewhile(lambda t: not is_value(t), tokens[token.index + 1 : token.index + 3]))
    return caption_of(after, token.phrase) if any(t.value in TAXES for t in after) else None


def _below_the_items(text: Text, left: Caption, beside: Role, ended: bool) -> bool:
    """The totals often go on in the last column of the items, each with a caption of its own."""
    if beside in ("none", "aside", "amount", "rate") or left.lead or not left.phrase:
        return False
    if ended:
        return True
    if beside in ("vat", "untaxed") and any(text.of[p] for p in left.phrase.leftwards()):
        return False  # an item's own `IVA 21 %` cell: the tax never comes before the base
    return not left.noise or (left.noise < 3 and not left.skipped)


def _may_be_whole(token: Token, left: Caption, beside: Role, under: Role) -> bool:
    roles = ("base", "subtotal", "vat", "irpf", *TOTALS)
    if len(token.text) > 7 or (token.text[0] == "0" and len(token.text) > 1):
        return False
    return (beside in roles and not left.noise and not left.has("rate", "law")) or (
        under in roles and token.text == token.phrase.text
    )


def _followed(text: Text, token: Token) -> bool:
    """Whether the next thing in the row is another amount, which shares its caption."""
    after = text.of[token.phrase][token.index + 1 : token.index + 3]
    for cell in token.phrase.rightwards()[:2]:
        after += text.of[cell][:2]
    following = next((t for t in after if t.kind != "percent"), None)
    return following is not None and is_money(following)


def _sums_its_row(text: Text, token: Token) -> bool:
    """`Total factura  100,00  21,00  121,00`: the caption is the last one's."""
    cells = token.phrase.leftwards()[:6]
    amounts = [t.value.cents for cell in cells for t in text.of[cell][:4] if is_money(t)]
    return len(amounts) > 1 and bool(sum(amounts) == token.value.cents)


def rates_in_row(text: Text, figure: Figure) -> set[int]:
    """Every number in a figure's row or heading that could be a rate."""
    if figure.token is None:
        return set()
    found = set(figure.head.rates + figure.left.rates)
    for cell in figure.token.phrase.row:
        for token in text.of[cell][:12]:
            if token.kind == "percent":
                found.add(token.value)
            elif token.kind == "amount" and not token.value.currency:
                if token.value.pieces:
                    found.add(token.value.pieces[0])
                elif token is not figure.token:
                    found.add(abs(token.value.cents))
    return found


def percents_in_row(text: Text, figure: Figure) -> set[int]:
    if figure.token is None:
        return set()
    cells = figure.token.phrase.row
    return {t.value for cell in cells for t in text.of[cell][:12] if t.kind == "percent"}


def same_row(one: Figure, other: Figure) -> bool:
    return bool(one.token and other.token and other.token.phrase in one.token.phrase.row)


def lines_apart(one: Figure, other: Figure) -> float:
    """Between two printed figures; far, for derived ones and across pages."""
    if not one.token or not other.token or one.token.phrase.sheet is not other.token.phrase.sheet:
        return 1000
    return abs(one.token.phrase.top - other.token.phrase.top) / one.token.phrase.sheet.size
