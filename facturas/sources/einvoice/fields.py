"""What the three syntaxes share: typed values by path, and the lines of tax."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from xml.etree.ElementTree import Element

from facturas.domain import rates, taxid
from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import Legend, VatLine
from facturas.domain.money import LARGEST_AMOUNT, hundredths, percent_of
from facturas.domain.periods import YEARS, Quarter
from facturas.sources.limits import Refused


@dataclass(frozen=True, slots=True)
class Node:
    """An element. A path names each child in turn, since the same names recur deeper down."""

    element: Element

    def all(self, *paths: str) -> "list[Node]":
        wild = ("/".join("{*}" + step for step in path.split("/")) for path in paths)
        return [Node(found) for path in wild for found in self.element.findall(path)]

    def first(self, *paths: str) -> "Node | None":
        return next(iter(self.all(*paths)), None)

    def at(self, *paths: str) -> "Node":
        return self.first(*paths) or Node(Element("absent"))

    def text(self, *paths: str) -> str | None:
        nodes = self.all(*paths) if paths else [self]
        texts = (" ".join((node.element.text or "").split())[:200] for node in nodes)
        return next(filter(None, texts), None)

    def texts(self, *paths: str) -> list[str]:
        """Free text, in which a legend may come late."""
        return [text[:2500] for node in self.all(*paths)[:200] if (text := node.element.text)]

    def words(self, *paths: str) -> str:
        return " ".join(filter(None, (node.text() for node in self.all(*paths)[:200])))

    def number(self, *paths: str) -> int | None:
        """An amount in cents, or a percentage in hundredths."""
        if (text := self.text(*paths)) is None:
            return None
        try:
            if abs(Decimal(text)) * 100 < LARGEST_AMOUNT:
                return hundredths(Decimal(text))
        except (InvalidOperation, ArithmeticError):
            pass
        raise Refused("xml_value", self._name(paths), text[:40])

    def day(self, *paths: str) -> date | None:
        if (text := self.text(*paths)) is None:
            return None
        try:  # CII writes 20261115, and may go on with the time
            if (day := date.fromisoformat(text[: 8 if text[:8].isdigit() else 10])).year in YEARS:
                return day
        except ValueError:
            pass
        raise Refused("xml_value", self._name(paths), text[:40])

    def operation_day(self, issued: date | None, *paths: str) -> tuple[date | None, list[Finding]]:
        """The first of some optional dates. A faulty one is a doubt, as it may decide the quarter."""
        node = next((node for node in self.all(*paths) if node.text()), None)
        if not node:
            return None, []
        try:
            return node._last_day(issued) or node.day(), []
        except Refused:
            return None, [failed("operation_date", "operation_date_unread", node.text() or "")]

    def _last_day(self, issued: date | None) -> date | None:
        """Of a month or a week within one quarter (UNTDID 2379), but not after the day of issue."""
        text, format = self.text() or "", self.element.get("format")
        try:
            year, number = int(text[:4]), int(text[4:])
            if format == "610":
                first = date(year, number, 1)
                last = first.replace(day=monthrange(year, number)[1])
            elif format == "616":
                first, last = (date.fromisocalendar(year, number, day) for day in (1, 7))
            else:
                return None
        except (ValueError, OverflowError):
            return None
        if year not in YEARS or Quarter.of(first) != Quarter.of(last):
            return None
        return issued if issued and first <= issued <= last else last

    def tax_id(self, *paths: str) -> str | None:
        return taxid.normalize(self.text(*paths) or "")[:30] or None

    def _name(self, paths: tuple[str, ...]) -> str:
        return paths[0] if paths else self.element.tag.rpartition("}")[2]


def vat_in_euros(totals: Iterable[Node], currency: str) -> tuple[tuple[str, int], ...]:
    """An invoice in another currency must state its IVA in euros too (RD 1619/2012, art. 12)."""
    stated = (t.number() for t in totals if currency != "EUR" == t.element.get("currencyID"))
    return tuple(("vat", abs(cents)) for cents in stated if cents)


def by_rate(lines: Iterable[VatLine]) -> tuple[VatLine, ...]:
    """One line for each rate, highest first, and for each reason to charge none."""
    merged: dict[tuple[int | None, Legend | None], VatLine] = {}
    for line in lines:
        old = merged.get((line.rate, line.legend), VatLine(line.rate, 0, 0))
        merged[line.rate, line.legend] = VatLine(
            line.rate,
            (old.base or 0) + (line.base or 0),
            old.amount + line.amount,
            line.surcharge_rate or old.surcharge_rate,
            old.surcharge + line.surcharge,
            line.legend,
        )
    kept = [line for line in merged.values() if line.base or line.amount] or merged.values()
    return tuple(sorted(kept, key=lambda line: -(line.rate or 0)))


def only_totals(base: int | None, tax: int) -> tuple[VatLine, ...]:
    """For e-invoices that give totals but no rates. A rate is set only if it explains the tax."""
    if base is None:
        return ()
    fitting = (r for r in sorted(rates.ever("IVA")) if abs(percent_of(base, r) - tax) <= bool(r))
    return (VatLine(next(fitting, None), base, tax),)


def is_tax_id(text: str) -> bool:
    """For fields that may as well hold a number in the trade register, such as `HRB 123456`."""
    return taxid.country(text) == "ES" or bool(taxid.is_valid(text))
