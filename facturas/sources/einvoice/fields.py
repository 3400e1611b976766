"""What the three syntaxes share: typed values by path, and the rules of EN 16931."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal, InvalidOperation
from xml.etree.ElementTree import Element

from facturas.domain import rates, taxid
from facturas.domain.content import Statement
from facturas.domain.findings import failed
from facturas.domain.invoice import Corrects, DocumentType, Invoice, Legend, TaxSystem, VatLine
from facturas.domain.money import LARGEST_AMOUNT, hundredths, percent_of
from facturas.domain.periods import YEARS
from facturas.sources.limits import Refused

# UNTDID 5305 tax categories, and the UNTDID 1001 document types that are no plain invoice.
_LEGENDS: dict[str, Legend] = {
    "E": "exempt",
    "AE": "reverse_charge",
    "K": "eu_goods",
    "G": "export",
    "O": "not_subject",
}
_SYSTEMS: dict[str, TaxSystem] = {"L": "IGIC", "M": "IPSI"}
_CREDIT_NOTES = ("381", "261", "396", "81", "83")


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
        try:
            if (day := date.fromisoformat(text[:10])).year in YEARS:
                return day
        except ValueError:
            pass
        raise Refused("xml_value", self._name(paths), text[:40])

    def tax_id(self, *paths: str) -> str | None:
        return taxid.normalize(self.text(*paths) or "")[:30] or None

    def _name(self, paths: tuple[str, ...]) -> str:
        return paths[0] if paths else self.element.tag.rpartition("}")[2]


def by_rate(lines: Iterable[VatLine]) -> tuple[VatLine, ...]:
    """One line for each rate, highest first."""
    merged: dict[int | None, VatLine] = {}
    for line in lines:
        old = merged.get(line.rate, VatLine(line.rate, 0, 0))
        merged[line.rate] = VatLine(
            line.rate,
            (old.base or 0) + (line.base or 0),
            old.amount + line.amount,
            line.surcharge_rate or old.surcharge_rate,
            old.surcharge + line.surcharge,
        )
    kept = [line for line in merged.values() if line.base or line.amount] or merged.values()
    return tuple(sorted(kept, key=lambda line: -(line.rate or 0)))


def only_totals(base: int | None, tax: int) -> tuple[VatLine, ...]:
    """For e-invoices that give totals but no rates. A rate is set only if it explains the tax."""
    if base is None:
        return ()
    fitting = (r for r in sorted(rates.ever("IVA")) if abs(percent_of(base, r) - tax) <= bool(r))
    return (VatLine(next(fitting, None), base, tax),)


def european(
    syntax: str,
    invoice: Invoice,
    code: str,
    categories: set[str],
    country: str | None,
    refers: str | None,
    items: str,
) -> Statement:
    """A UBL or CII invoice, with what its type code and tax categories mean."""
    legends = {_LEGENDS[c] for c in categories if c in _LEGENDS}
    issuer = (taxid.country(invoice.issuer_tax_id) if invoice.issuer_tax_id else None) or country
    system: TaxSystem = next((_SYSTEMS[c] for c in sorted(categories) if c in _SYSTEMS), "IVA")
    if issuer not in ("ES", None):
        system = "foreign"
        if issuer not in taxid.EU_PREFIXES and issuer != "GR":
            legends.add("outside_eu")
    invoice = replace(invoice, tax_system=system, legends=tuple(sorted(legends)))
    if code in _CREDIT_NOTES and (invoice.total or 0) > 0:
        invoice = invoice.negated()
    kind: DocumentType = "proforma" if code == "325" else "invoice"
    if code in (*_CREDIT_NOTES, "384") or (invoice.total or 0) < 0:
        kind, replaces = "credit_note", code == "384" and (invoice.total or 0) > 0
        invoice = replace(
            invoice, corrects=Corrects(refers, "substitution" if replaces else "difference")
        )
    # The untaxed rows are one base, which the buyer would self-assess whole.
    mixed = "AE" in categories and categories & {"E", "O", "Z"}
    doubts = (failed("reverse_charge", "partly_reversed"),) if mixed else ()
    return Statement(kind, syntax, invoice, doubts, items)
