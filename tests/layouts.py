"""A seeded generator of invoices that combines printing conventions at random, and knows the truth."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta

from stdnum.es import cif, dni

from examples.paper import Mark, pdf
from facturas.domain.money import percent_of

# Alternatives are parted by `|`.
WORDS = {
    "es": {
        "invoice": "FACTURA|Factura|FACTURA ORIGINAL",
        "credit": "FACTURA RECTIFICATIVA|ABONO|Nota de crédito",
        "number": "Nº factura|Número|Factura nº|Núm. factura|N.º de factura",
        "date": "Fecha|Fecha factura|Fecha de emisión|Fecha expedición",
        "due": "Vencimiento|Fecha vto.|Fecha de cargo",
        "order": "Nº pedido|Albarán|Su referencia",
        "customer": "Cliente|Datos del cliente|Facturar a|Destinatario",
        "supplier": "Emisor|Proveedor",
        "id": "NIF|CIF|N.I.F.|C.I.F.|NIF/CIF",
        "items": "Descripción,Cantidad,Precio,Importe|Concepto,Uds.,Precio,Total",
        "base": "Base imponible|Base|B. Imponible|Total sin IVA|Importe neto",
        "vat": "IVA|I.V.A.|Cuota IVA",
        "total": "TOTAL|Total factura|Total a pagar|TOTAL FACTURA",
        "irpf": "IRPF|Retención|Retención IRPF",
        "surcharge": "R.E.|Recargo de equivalencia|Rec. Equiv.",
        "outlay": "Suplidos|Gastos suplidos",
        "months": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    },
    "ca": {
        "number": "Núm. factura|Factura núm.",
        "date": "Data|Data factura",
        "due": "Venciment",
        "customer": "Client|Dades del client",
        "supplier": "Proveïdor",
        "base": "Base imposable",
        "items": "Descripció,Quantitat,Preu,Import",
        "total": "Total factura|Import total",
        "irpf": "Retenció IRPF",
        "vat": "IVA|Quota IVA",
        "surcharge": "Recàrrec d'equivalència",
    },
    "gl": {
        "date": "Data",
        "due": "Vencemento",
        "base": "Base impoñible",
        "vat": "IVE|Cota IVE",
        "supplier": "Provedor",
    },
    "eu": {
        "invoice": "FAKTURA",
        "credit": "FAKTURA ZUZENTZAILEA",
        "number": "Faktura zenbakia",
        "date": "Data",
        "due": "Mugaeguna",
        "customer": "Bezeroa",
        "supplier": "Hornitzailea",
        "id": "IFZ|IFK",
        "base": "Zerga-oinarria",
        "vat": "BEZ",
        "total": "GUZTIRA",
        "irpf": "Atxikipena",
    },
    "en": {
        "invoice": "INVOICE|Invoice",
        "credit": "CREDIT NOTE",
        "number": "Invoice number|Invoice No.",
        "date": "Invoice date|Date of issue",
        "due": "Due date",
        "order": "Order number",
        "customer": "Bill to|Customer",
        "supplier": "Supplier|From",
        "id": "VAT ID|Tax ID",
        "items": "Description,Qty,Unit price,Amount",
        "base": "Subtotal|Net amount",
        "vat": "VAT",
        "total": "Total|Amount due",
        "irpf": "Withholding",
    },
}
NAMES = [
    "Talleres Bruma",
    "Gráficas Ocaso",
    "Suministros Vega Falsa",
    "Frutas Quimera",
    "Obras Ilusión",
]
GOODS = ["Tornillo zincado", "Caja de cartón", "Revisión anual", "Papel continuo", "Filtro de aire"]
SMALL_PRINT = [
    "Según presupuesto aceptado. Esta factura no acredita el pago.",
    "Capital social: 60.101,21 euros.",
    "IBAN ES00 0000 0000 0000 0000 0000",
    "No se admiten reclamaciones pasados 15 días de la entrega del pedido.",
]


def fictional_id(rng, person=False):
    digits = f"999{rng.randrange(10**5):05}"
    return (
        digits + dni.calc_check_digit(digits)
        if person
        else f"B{digits[:7]}" + cif.calc_check_digits(f"B{digits[:7]}")[0]
    )


@dataclass
class Truth:
    type: str
    number: str
    day: date
    issuer: str
    recipient: str
    lines: list  # rate, base, tax, surcharge
    irpf: int
    outlay: int

    @property
    def total(self):
        return (
            sum(base + tax + extra for _, base, tax, extra in self.lines) + self.outlay - self.irpf
        )

    def matches(self, reading):
        i = reading.invoice
        lines = sorted((v.rate, v.base, v.amount, v.surcharge) for v in i.vat)
        found = (
            reading.type,
            i.number,
            i.issue_date,
            i.issuer_tax_id,
            i.recipient_tax_id,
            lines,
            i.irpf,
            i.other,
            i.total,
        )
        return found == (
            self.type,
            self.number,
            self.day,
            self.issuer,
            self.recipient,
            sorted(self.lines),
            self.irpf,
            self.outlay,
            self.total,
        )


@dataclass
class Generated:
    """`alter` prints one wrong digit in the `total`, the `tax` or the `issuer`."""

    seed: int
    alter: str = ""
    pages: list = field(default_factory=lambda: [[]])

    def __post_init__(self):
        self.rng = rng = random.Random(self.seed)
        self.words = WORDS["es"] | WORDS[rng.choice(["es", "es", "es", *WORDS])]
        self.font = rng.choice(["Helvetica", "Times-Roman", "Courier", "Helvetica-Oblique"])
        self.size = rng.choice([8, 9]) if self.font == "Courier" else rng.choice([8, 9, 10])
        self.style = rng.choice(["1.234,56", "1.234,56", "1,234.56", "1234,56", "1 234,56"])
        self.currency = rng.choice(["{}", "{} €", "{}€", "€{}", "{} EUR"])
        self.truth = self._truth()
        self._parties()
        self._identity()
        y = self._items()
        if rng.random() < 0.15:  # the tax table on a later page
            self.put(380, y + 20, "Suma y sigue")
            self.put(545, y + 20, self.money(sum(line[1] for line in self.truth.lines)), right=True)
            self.pages.append([])
            y = 60
        rng.choice([self._column, self._table])(y + rng.choice([45, 200]))
        for n, text in enumerate(rng.sample(SMALL_PRINT, rng.randrange(3))):
            self.put(50, 720 + 14 * n, text, size=7)
        if rng.random() < 0.1:  # an original and its copy in one file
            self.pages += [list(page) for page in self.pages]

    def pdf(self):
        return pdf(*self.pages)

    def word(self, concept):
        return self.rng.choice(self.words[concept].split("|"))

    def put(self, x, y, text, size=None, right=False, angle=0):
        self.pages[-1].append(Mark(x, y, text, size or self.size, self.font, right, angle))

    def money(self, cents, currency=False):
        marks = self.style[1] if len(self.style) == 8 else "", self.style[-3]
        text = f"{cents / 100:,.2f}".translate(str.maketrans(dict(zip(",.", marks, strict=True))))
        return self.currency.format(text) if currency else text

    def percent(self, rate):
        return f"{rate / 100:g}".replace(".", self.style[-3]) + self.rng.choice(["%", " %"])

    def dated(self, day):
        month = WORDS["es"]["months"].split()[day.month - 1]
        return self.date_style.format(day, month=month, short=month[:3])

    def _truth(self):
        rng = self.rng
        self.date_style = rng.choice(
            [
                "{0:%d/%m/%Y}",
                "{0:%d-%m-%y}",
                "{0:%d.%m.%Y}",
                "{0:%Y-%m-%d}",
                "{0.day} de {month} de {0.year}",
                "{0:%d}-{short}-{0:%Y}",
            ]
        )
        kind = rng.choice(["plain"] * 4 + ["professional", "retailer", "credit"])
        sign = -1 if kind == "credit" else 1
        rates = (
            [2100]
            if kind == "professional"
            else rng.sample([2100, 1000, 400], rng.choice([1, 1, 2, 3]))
        )
        self.items = [
            (rate, rng.randint(1, 9), sign * rng.randint(300, 60000))
            for rate in rates
            for _ in range(rng.randint(1, 3))
        ]
        lines = []
        for rate in rates:
            base = sum(count * price for r, count, price in self.items if r == rate)
            extra = (
                percent_of(base, {2100: 520, 1000: 140, 400: 50}[rate]) if kind == "retailer" else 0
            )
            lines.append((rate, base, percent_of(base, rate), extra))
        day = date(2025, 1, 1) + timedelta(rng.randrange(700))
        counter = rng.randint(1, 9999)
        number = rng.choice(
            [
                f"F{day:%y}-{counter:04}",
                f"{day.year}/{counter}",
                f"A/{counter:06}",
                f"{counter + 1000}",
                f"FV-{day.year}-{counter}",
            ]
        )
        person = kind == "professional"
        issuer, recipient = fictional_id(rng, person), fictional_id(rng)
        self.irpf_rate = rng.choice([1500, 700])
        irpf = percent_of(lines[0][1], self.irpf_rate) if person else 0
        outlay = rng.choice([0, rng.randint(1000, 9000)]) if person else 0
        return Truth(
            "credit_note" if sign < 0 else "invoice",
            number,
            day,
            issuer,
            recipient,
            lines,
            irpf,
            outlay,
        )

    def _spelt(self, tax_id):
        cut = 1 if tax_id[0] == "B" else 8
        return self.rng.choice([tax_id, f"{tax_id[:cut]}-{tax_id[cut:]}", f"ES{tax_id}"])

    def _block(self, x, y, texts):
        for n, text in enumerate(filter(None, texts)):
            self.put(x, y + 1.3 * self.size * n, text)

    def _parties(self):
        rng, issuer = self.rng, self.truth.issuer
        if self.alter == "issuer":
            issuer = issuer[:5] + str((int(issuer[5]) + 1) % 10) + issuer[6:]
        seller, buyer = (f"{name}, S.L." for name in rng.sample(NAMES, 2))
        seller = seller if issuer[0] == "B" else "Marta Ejemplo Ruiz"
        own = f"{self.word('id')}: {self._spelt(issuer)}"
        theirs = [
            buyer,
            "Avenida Supuesta, 40",
            "08001 Barcelona",
            rng.choice([f"{self.word('id')}: ", ""]) + self._spelt(self.truth.recipient),
        ]
        address = [
            "Calle Inventada, 3",
            "28001 Madrid",
            rng.choice(
                ["", "Tel. 910 000 000", f"www.{seller.split()[1].strip(',').lower()}.example"]
            ),
        ]
        place = rng.choice(
            ["letterhead", "letterhead", "footer", "margin", "headed", "recipient first"]
        )
        if place in ("headed", "recipient first"):
            left, right = (50, 320) if place == "headed" else (320, 50)
            self._block(left, 70, [self.word("supplier"), seller, *address, own])
            self._block(right, 70, [self.word("customer"), *theirs])
            return
        self.put(50, 50, seller, size=rng.choice([self.size, 14]))
        self._block(50, 64, [*address, own if place == "letterhead" else ""])
        small = f"{seller} {rng.choice(['Inscrita en el Registro Mercantil, tomo 9.', ''])} {own}".replace(
            "  ", " "
        )
        if place != "letterhead":
            self.put(
                *((50, 805) if place == "footer" else (24, 640)),
                small,
                size=7,
                angle=90 * (place == "margin"),
            )
        heading = rng.choice(["", self.word("customer")])
        self._block(rng.choice([50, 330]) if heading else 330, 135, [heading, *theirs])

    def _identity(self):
        rng, truth = self.rng, self.truth
        title = self.word("credit" if truth.type == "credit_note" else "invoice")
        self.put(
            50,
            222,
            " ".join(title) if title == "FACTURA" and rng.random() < 0.3 else title,
            size=rng.choice([self.size, 12, 18]),
        )
        pairs = [(self.word("number"), truth.number), (self.word("date"), self.dated(truth.day))]
        rivals = [
            (self.word("due"), self.dated(truth.day + timedelta(30))),
            (self.word("order"), str(rng.randint(100, 99999))),
        ]
        pairs += rng.sample(rivals, rng.randrange(3))
        rng.shuffle(pairs)
        way = rng.choice(["inline", "beside", "above"])
        for n, (label, value) in enumerate(pairs):
            if way == "above":
                self._block(50 + 130 * n, 246, [label, value])
            elif way == "beside":
                self.put(50, 242 + 13 * n, label)
                self.put(175, 242 + 13 * n, value)
            else:
                self.put(50, 242 + 13 * n, f"{label}: {value}")

    def _items(self):
        rows = [self.word("items").split(",")]
        rows += [
            [self.rng.choice(GOODS), str(count), self.money(price), self.money(count * price)]
            for _, count, price in self.items
        ]
        for n, row in enumerate(rows):
            for x, cell in zip((50, 370, 455, 545), row, strict=True):
                self.put(x, 320 + 15 * n, cell, right=x > 50)
        return 320 + 15 * len(rows)

    def _printed(self):
        """The rate rows and the total, with the digit that was to be altered."""
        lines, total = [list(line) for line in self.truth.lines], self.truth.total
        lines[0][2] += 100 * (self.alter == "tax")
        return lines, total + 1000 * (self.alter == "total")

    def _closing_rows(self):
        rows = [
            (
                f"{self.word('irpf')} {self.percent(self.irpf_rate)}",
                self.rng.choice([1, -1]) * self.truth.irpf,
            )
        ] * bool(self.truth.irpf)
        return rows + [(self.word("outlay"), self.truth.outlay)] * bool(self.truth.outlay)

    def _rows(self, y, rows):
        for n, (label, cents) in enumerate(rows):
            self.put(290, y + 15 * n, label)
            self.put(545, y + 15 * n, self.money(cents, True), right=True)

    def _column(self, y):
        (lines, total), rows = self._printed(), []
        base, vat, surcharge = (self.word(concept) for concept in ("base", "vat", "surcharge"))
        for rate, net, tax, extra in lines:
            rows += [
                (f"{base} {self.percent(rate)}" if len(lines) > 1 else base, net),
                (f"{vat} {self.percent(rate)}", tax),
            ]
            rows += [(surcharge, extra)] * bool(extra)
        self._rows(y, [*rows, *self._closing_rows(), (self.word("total"), total)])

    def _table(self, y):
        lines, total = self._printed()
        rows = [[self.word("base"), "%", self.word("vat"), "R.E."]]
        rows += [
            [self.money(net), f"{rate // 100}", self.money(tax), self.money(extra) if extra else ""]
            for rate, net, tax, extra in lines
        ]
        for n, row in enumerate(rows):
            for x, cell in zip((140, 200, 290, 370), row, strict=True):
                if cell:
                    self.put(x, y + 14 * n, cell, right=True)
        closing = self._closing_rows()
        if closing or self.rng.random() < 0.5:
            self._rows(y + 14 * len(rows) + 20, [*closing, (self.word("total"), total)])
        else:
            self.put(545, y, self.word("total"), right=True)
            self.put(545, y + 14, self.money(total, True), right=True)
