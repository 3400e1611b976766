"""Invented invoices as PDFs, for the example inboxes and for the tests."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from facturas.domain.money import percent_of

WIDTH, HEIGHT = 595, 842


class Mark(NamedTuple):
    """Some text, placed in points from the top left corner."""

    x: float
    y: float
    text: str
    size: float = 9.5
    font: str = "Helvetica"
    right: bool = False
    angle: float = 0


class Rule(NamedTuple):
    """A shaded band behind the text."""

    x: float
    y: float
    width: float
    height: float


class Picture(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    image: object  # a Pillow image


Drawn = Mark | Rule | Picture


def pdf(*pages: Iterable[Drawn], title: str = "", encrypt: str | None = None) -> bytes:
    canvas = Canvas(buffer := io.BytesIO(), (WIDTH, HEIGHT), invariant=True, encrypt=encrypt)
    canvas.setTitle(title)
    for page in pages:
        for item in page:
            canvas.saveState()
            if isinstance(item, Mark):
                canvas.translate(item.x, HEIGHT - item.y)
                canvas.rotate(item.angle)
                canvas.setFont(item.font, item.size)
                (canvas.drawRightString if item.right else canvas.drawString)(0, 0, item.text)
            elif isinstance(item, Rule):
                canvas.setFillColorRGB(0.9, 0.92, 0.94)
                canvas.rect(item.x, HEIGHT - item.y - item.height, item.width, item.height, 0, 1)
            else:
                canvas.drawImage(
                    ImageReader(item.image),
                    item.x,
                    HEIGHT - item.y - item.height,
                    item.width,
                    item.height,
                )
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def lines(
    x: float, y: float, texts: Iterable[str], size: float = 9.5, font: str = "Helvetica"
) -> list[Mark]:
    return [
        Mark(x, y + 1.35 * size * n, text, size, font) for n, text in enumerate(filter(None, texts))
    ]


def money(cents: int) -> str:
    return f"{cents / 100:,.2f}".translate(str.maketrans(",.", ".,"))


def percent(rate: float) -> str:
    return f"{rate:g} %".replace(".", ",")


class Party(NamedTuple):
    name: str
    tax_id: str = ""
    address: tuple[str, ...] = ("Calle de la Muestra, 12", "28004 Madrid")

    def block(self) -> list[str]:
        label = "VAT" if self.tax_id[:2].isalpha() else "NIF"
        return [self.name, *self.address, f"{label}: {self.tax_id}" if self.tax_id else ""]


class Item(NamedTuple):
    text: str
    cents: int
    rate: float = 21
    surcharge: float = 0


@dataclass(frozen=True)
class Bill:
    number: str
    day: date
    issuer: Party
    recipient: Party | None
    items: Sequence[Item]
    title: str = "FACTURA"
    tax: str = "IVA"
    irpf: float = 0
    outlay: int = 0
    total: int | None = None  # to print one that is wrong
    round_each_line: bool = False
    details: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()
    currency: str = "€"
    layout: Literal["letter", "grid", "roll"] = "letter"
    extras: Sequence[Drawn] = field(default=())

    def groups(self) -> list[tuple[float, int, int, float, int]]:
        """Each rate with its base, its tax, and its recargo's rate and amount."""
        found = []
        for rate, surcharge in dict.fromkeys((item.rate, item.surcharge) for item in self.items):
            amounts = [item.cents for item in self.items if item.rate == rate]
            rounded = amounts if self.round_each_line else [sum(amounts)]
            tax = sum(percent_of(cents, round(rate * 100)) for cents in rounded)
            found.append(
                (
                    rate,
                    sum(amounts),
                    tax,
                    surcharge,
                    percent_of(sum(amounts), round(surcharge * 100)),
                )
            )
        return found

    def sums(self) -> list[tuple[str, int]]:
        """The rows of the totals box, the total last."""
        base = sum(item.cents for item in self.items)
        rows = [("Base imponible", base)]
        for rate, part, tax, surcharge, extra in self.groups():
            rows += [(f"{self.tax} {percent(rate)} sobre {money(part)}", tax)] * bool(rate)
            rows += [(f"Recargo de equivalencia {percent(surcharge)}", extra)] * bool(extra)
        rows += [
            (f"Retención IRPF {percent(self.irpf)}", -percent_of(base, round(self.irpf * 100)))
        ] * bool(self.irpf)
        rows += [("Suplidos", self.outlay)] * bool(self.outlay)
        return [
            *rows,
            ("TOTAL", sum(cents for _, cents in rows) if self.total is None else self.total),
        ]

    def page(self) -> list[Drawn]:
        return [*{"letter": _letter, "grid": _grid, "roll": _roll}[self.layout](self), *self.extras]

    def pdf(self, title: str = "") -> bytes:
        return pdf(self.page(), title=title)


def _items(bill: Bill, y: float, font: str) -> list[Drawn]:
    drawn: list[Drawn] = [
        Rule(46, y - 12, 503, 18),
        Mark(52, y, "Concepto", font=font),
        Mark(543, y, "Importe", font=font, right=True),
    ]
    for n, item in enumerate(bill.items, 1):
        drawn += [
            Mark(52, y + 6 + 16 * n, item.text, font=font),
            Mark(543, y + 6 + 16 * n, money(item.cents), font=font, right=True),
        ]
    return drawn


def _letter(bill: Bill) -> list[Drawn]:
    """A letterhead, labels beside their values, and the totals in a column."""
    details = [("Número", bill.number), ("Fecha", f"{bill.day:%d/%m/%Y}"), *bill.details]
    drawn = [
        Mark(50, 66, bill.issuer.name, 13, "Helvetica-Bold"),
        *lines(50, 82, bill.issuer.block()[1:], 9),
        Mark(350, 66, bill.title, 15, "Helvetica-Bold"),
        *lines(350, 86, [f"{label}: {value}" for label, value in details]),
        *_items(bill, 260, "Helvetica"),
    ]
    if bill.recipient:
        drawn += [
            Mark(50, 165, "Cliente", font="Helvetica-Bold"),
            *lines(50, 179, bill.recipient.block()),
        ]
    y = 310 + 16 * len(bill.items)
    for label, cents in bill.sums():
        font = "Helvetica-Bold" if label == "TOTAL" else "Helvetica"
        drawn += [
            Mark(320, y, label, font=font),
            Mark(543, y, f"{money(cents)} {bill.currency}", font=font, right=True),
        ]
        y += 17
    return [*drawn, *lines(50, y + 40, bill.notes, 8.5)]


def _grid(bill: Bill) -> list[Drawn]:
    """An address window, labels above their values, and the issuer's id in the footer."""
    font = "Times-Roman"
    drawn = [
        Mark(50, 70, bill.issuer.name, 16, "Times-Bold"),
        *lines(50, 86, bill.issuer.address, font=font),
    ]
    drawn += lines(330, 130, bill.recipient.block() if bill.recipient else [], 10, font)
    drawn += [Mark(50, 195, bill.title, 14, "Times-Bold")]
    for n, (label, value) in enumerate(
        [("Nº factura", bill.number), ("Fecha", f"{bill.day:%d-%m-%Y}"), *bill.details]
    ):
        drawn += lines(52 + 125 * n, 218, [label, value], 10, font)
    table: list[Drawn] = [Rule(46, 628, 503, 18)]
    headings = [
        "Base imponible",
        f"% {bill.tax}",
        f"Cuota {bill.tax}",
        "% R.E.",
        "Cuota R.E.",
        "Total factura",
    ]
    rows = [
        [
            money(b),
            f"{r:g}",
            money(t),
            f"{s:g}".replace(".", ",") if s else "",
            money(e) if e else "",
            "",
        ]
        for r, b, t, s, e in bill.groups()
    ]
    rows[-1][-1] = f"{money(bill.sums()[-1][1])} {bill.currency}"
    for n, row in enumerate([headings, *rows]):
        table += [
            Mark(130 + 82.5 * c, 640 + 18 * n, cell, 10, font, True)
            for c, cell in enumerate(row)
            if cell
        ]
    footer = f"{bill.issuer.name} · NIF {bill.issuer.tax_id} · Inscrita en el Registro Mercantil, tomo 1, folio 1"
    return [
        *drawn,
        *_items(bill, 270, font),
        *table,
        *lines(50, 730, bill.notes, 9, font),
        Mark(50, 800, footer, 7.5, font),
    ]


def _roll(bill: Bill) -> list[Drawn]:
    """A till's ticket, with the tax inside its prices."""

    def row(label: str, cents: int) -> str:
        return f"{label:<24}{money(cents):>10}"

    texts = [
        *bill.issuer.block(),
        " ",
        f"FACTURA SIMPLIFICADA {bill.number}",
        f"{bill.day:%d/%m/%Y} 10:42",
        " ",
    ]
    texts += ["Cliente", *bill.recipient.block(), " "] if bill.recipient else []
    texts += [
        row(item.text, item.cents + percent_of(item.cents, round(item.rate * 100)))
        for item in bill.items
    ]
    texts += [" ", row("TOTAL", bill.sums()[-1][1]), " "]
    for rate, base, tax, _, _ in bill.groups():
        texts += [row("Base imponible", base), row(f"IVA {percent(rate)}", tax)]
    return [*lines(60, 60, [*texts, " ", *bill.notes, "GRACIAS POR SU VISITA"], 9, "Courier")]
